"""The settings in nbgrader's configuration that change how a notebook is graded."""

import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from nearbayes.course.notebooks.config import config_files, read_config


class NotebookSettings(Struct, frozen=True):
    """Each field has the name and the default of nbgrader's own setting, but for the last two.

    Those are for otter and okpy: the module that the worker stands in for, and the code that runs
    before every cell.
    """

    begin_solution_delimeter: str = "BEGIN SOLUTION"
    end_solution_delimeter: str = "END SOLUTION"
    code_stub: dict[str, str] = {}
    text_stub: str = "YOUR ANSWER HERE"
    begin_test_delimeter: str = "BEGIN HIDDEN TESTS"
    end_test_delimeter: str = "END HIDDEN TESTS"
    begin_mark_scheme_delimeter: str = "BEGIN MARK SCHEME"
    end_mark_scheme_delimeter: str = "END MARK SCHEME"
    autotest_delimiter: str = "AUTOTEST"
    ignore: tuple[str, ...] = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
    exclude_overwriting: dict[str, list[str]] = {}
    header: str = ""
    footer: str = ""
    pattern: str = ""
    timeout: float | None = None
    stand_in: str = ""
    prelude: str = ""


_SECTIONS = {
    "ClearSolutions": "begin_solution_delimeter end_solution_delimeter code_stub text_stub",
    "ClearHiddenTests": "begin_test_delimeter end_test_delimeter",
    "ClearMarkScheme": "begin_mark_scheme_delimeter end_mark_scheme_delimeter",
    "InstantiateTests": "autotest_delimiter",
    "CourseDirectory": "ignore",
    "Autograde": "exclude_overwriting",
    "IncludeHeaderFooter": "header footer",
    "IgnorePattern": "pattern",
    "ExecutePreprocessor": "timeout",
    "Execute": "timeout",
}
_MENTIONED = re.compile(rf"^[^#\n]*\b({'|'.join(NotebookSettings.__struct_fields__)})\b", re.M)


def read_settings(root: Path) -> NotebookSettings:
    """Read the settings. Files are run only if they mention one, as they may import nbgrader."""
    texts = (path.read_text("utf-8", errors="replace") for path in config_files(root))
    if not any(map(_MENTIONED.search, texts)):
        return NotebookSettings()
    from traitlets.config.loader import LazyConfigValue

    config = read_config(root)
    found: dict[str, Any] = {}
    for section, names in _SECTIONS.items():
        for name in config[section].keys() & names.split():
            value, default = config[section][name], getattr(NotebookSettings(), name)
            if isinstance(value, LazyConfigValue):  # as after `c.CourseDirectory.ignore.append`
                value = value.get_value(list(default) if name == "ignore" else default)
            found[name] = value
    if not config["IgnorePattern"].get("enabled"):
        found.pop("pattern", None)
    if isinstance(found.get("code_stub"), str):
        found["code_stub"] = {"python": found["code_stub"]}
    return NotebookSettings(**found)
