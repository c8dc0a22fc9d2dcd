"""`class init`: a new nbgrader course folder."""

import json
import re
from pathlib import Path

from nbgrader.api import Gradebook

from nearbayes.classroom.config import gradebook_url, nbgrader_config
from nearbayes.classroom.folder import SETTINGS_FILE, ClassFolder, write_if_changed
from nearbayes.classroom.notebooks import source_notebook
from nearbayes.course import Course, private_seed
from nearbayes.locale import tr
from nearbayes.text import Language, UserError

CONFIG = """\
from pathlib import Path

c = get_config()
here = Path(__file__).resolve().parent

c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = {course_id!r}
c.Exchange.root = {exchange}
c.ClearSolutions.code_stub = {{"python": {stub!r}}}

# Score with nearbayes's confined graders, and keep a submission when a newer one arrives.
c.Autograde.exporter_class = "nearbayes.classroom.plugin.ConfinedExporter"
c.Autograde.pre_convert_hook = "nearbayes.classroom.plugin.accept_renamed"
c.ExchangeFactory.collect = "nearbayes.classroom.collect.KeepingCollect"
# `nearbayes class grade` writes feedback too, which nbgrader would otherwise leave in place.
c.GenerateFeedback.force = True
"""
SETTINGS = """\
# The language of feedback, and of source notebooks that are yet to be written: "en" or "zh".
language = "{language}"

# Each started day after the due date costs this percentage of the points earned.
late_percent_per_day = {late:g}

# Whether homework runs unconfined. Only for machines that cannot confine it.
trust = false
"""
STUB = tr("# YOUR CODE HERE")
PRIVATE_FOLDERS = ("private", "source", "submitted", "autograded", "feedback")


def init_class(
    root: Path,
    course_root: Path | None,
    language: Language,
    *,
    course_id: str | None = None,
    exchange: Path | None = None,
    late_percent: float = 0,
) -> ClassFolder:
    """Make the folder, or add what an existing class folder lacks. No file is overwritten."""
    folder, course = ClassFolder(root), Course(course_root)
    settings = folder.root / SETTINGS_FILE
    if not settings.exists() and (folder.config_path.exists() or folder.gradebook_path.exists()):
        raise UserError(f"{root} is another nbgrader course. Choose a new folder.")
    if course_id and not re.fullmatch(r"\w[\w.-]*", course_id):
        raise UserError(
            f"The course id {course_id!r} may hold only letters, digits, '.', '-' and '_'."
        )
    text = SETTINGS.format(language=language, late=late_percent)
    if course_root:
        text += f"\ncourse = {json.dumps(str(course.root), ensure_ascii=False)}\n"
    config = CONFIG.format(
        course_id=course_id or re.sub(r"[^\w.-]+", "-", folder.root.name).strip("-.") or "course",
        exchange=repr(str(exchange.resolve())) if exchange else 'str(here / "exchange")',
        stub=f"{STUB[language]}\nraise NotImplementedError()",
    )
    try:
        # Students may have accounts on this machine, and must reach only the exchange.
        for name in PRIVATE_FOLDERS:
            (folder.root / name).mkdir(mode=0o700, parents=True, exist_ok=True)
        _create(settings, text.encode())
        _create(folder.config_path, config.encode())
        _create(folder.seed_path, f"{private_seed()}\n".encode())
        for assignment in folder.course.assignments:
            ensure_source(folder, assignment)
        _open_exchange(Path(nbgrader_config(folder).Exchange.root))
        folder.gradebook_path.touch(mode=0o600)
    except OSError as error:
        raise UserError(
            f"Cannot make the class folder: {error.filename}: {error.strerror}"
        ) from None
    with folder.lock():
        Gradebook(gradebook_url(folder), nbgrader_config(folder).CourseDirectory.course_id).close()
    return folder


def ensure_source(folder: ClassFolder, assignment: str) -> None:
    spec = folder.course.assignment(assignment)
    _create(
        folder.source_notebook(assignment), source_notebook(folder.course, spec, folder.language)
    )


def _create(path: Path, data: bytes) -> None:
    if not path.exists():
        write_if_changed(path, data)


def _open_exchange(path: Path) -> None:
    if not path.exists():
        path.mkdir(parents=True)
        path.chmod(0o777)  # nbgrader insists on this; the course's own folders inside are stricter
