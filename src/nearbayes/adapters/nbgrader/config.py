"""Reads the configuration that nbgrader has in a class's folder, without importing nbgrader."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from traitlets.config import Config

from nearbayes.classroom.folder import ClassFolder
from nearbayes.course.notebooks.config import read_config
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.text import UserError

HAS_EXCHANGE = sys.platform != "win32"
DEFAULT_EXCHANGE = "/usr/local/share/nbgrader/exchange"
STEPS = ("source", "release", "submitted", "autograded", "feedback")
LAYOUT = {
    "directory_structure": str(Path("{nbgrader_step}", "{student_id}", "{assignment_id}")),
    **{f"{step}_directory": step for step in STEPS},
}
PLUGIN = "nearbayes.adapters.nbgrader.plugin"
GUARDS = {
    b"WithoutSecrets": f"""
# Keep hidden tests and mark schemes out of nbgrader's own feedback pages.
c.GenerateFeedback.preprocessors.append("{PLUGIN}.WithoutSecrets")
""",
    b"RefuseOtter": f"""
# nbgrader does not know otter's markers, and would publish the answers of such a notebook.
c.GenerateAssignment.preprocessors.append("{PLUGIN}.RefuseOtter")
""",
}


def load_config(folder: ClassFolder) -> Config:
    config = read_config(folder.root)
    chosen = config.CourseDirectory
    changed = [setting for setting, usual in LAYOUT.items() if chosen.get(setting, usual) != usual]
    database = str(chosen.pop("db_url", "")).removeprefix("sqlite:///") or "gradebook.db"
    if (folder.root / database).resolve() != folder.gradebook_path.resolve():
        changed.append("db_url")
    if changed:
        message = tr(
            "{path}, or a file in Jupyter's configuration path, sets CourseDirectory.{setting}. "
            "nearbayes needs nbgrader's usual layout: move the files there, and remove that line."
        )
        raise UserError(message.format(path=folder.config_path, setting=changed[0]))
    chosen.root = str(folder.root)
    for outdated in (config.NbGrader, config.Exchange):  # nbgrader lets these overrule
        if "course_id" in outdated:
            chosen.course_id = outdated.pop("course_id")
    config.Exchange.root = str(folder.root / config.Exchange.get("root", DEFAULT_EXCHANGE))
    return config


def update_config(folder: ClassFolder) -> None:
    """Add the guards that the file lacks, and replace the addresses that version 0.1 wrote."""
    path = folder.config_path.resolve()
    text = re.sub(rb"nearbayes\.classroom\.(plugin|collect)\b", PLUGIN.encode(), path.read_bytes())
    text += "".join(lines for name, lines in GUARDS.items() if name not in text).encode()
    if text != path.read_bytes():
        write_file(path, text, private=not path.stat().st_mode & 0o044)


def exchange_folder(config: Config, part: str) -> Path | None:
    """Return the course's `inbound` or `outbound` folder, or None if there is no exchange here."""
    root, elsewhere = Path(config.Exchange.root), "release_assignment" in config.ExchangeFactory
    if not HAS_EXCHANGE or elsewhere or not root.is_dir():
        return None
    return root / str(config.CourseDirectory.get("course_id", "")) / part


def late_plugin(config: Config) -> Callable[[str, float, float], float | None] | None:
    """Return nbgrader's rule for late penalties, if the class has set one."""
    if "plugin_class" in config.AssignLatePenalties:
        from nearbayes.adapters.nbgrader.commands import custom_late_plugin

        return custom_late_plugin(config)
    if config.LateSubmissionPlugin.get("penalty_method") == "zero":
        return lambda student, score, seconds: score
    return None
