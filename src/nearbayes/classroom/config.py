"""nbgrader's own settings and API, for a class folder."""

import logging
from typing import Any

from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from nearbayes.classroom.folder import ClassFolder
from nearbayes.text import UserError

STEPS = ("source", "release", "submitted", "autograded", "feedback")
LAYOUT = ("db_url", "directory_structure", *(f"{step}_directory" for step in STEPS))


def quiet_log() -> logging.Logger:
    log = logging.Logger("nbgrader", logging.WARNING)
    log.addHandler(logging.NullHandler())
    return log


def nbgrader_config(folder: ClassFolder) -> Config:
    try:
        config: Config = PyFileConfigLoader(str(folder.config_path)).load_config()
    except Exception as error:  # the file is the instructor's own Python
        raise UserError(f"Cannot load {folder.config_path}: {error!r}") from None
    config.CourseDirectory.root = str(folder.root)
    chosen, usual = CourseDirectory(config=config), CourseDirectory(root=str(folder.root))
    for setting in LAYOUT:
        if getattr(chosen, setting) != getattr(usual, setting):
            raise UserError(
                f"{folder.config_path} sets CourseDirectory.{setting}. "
                "nearbayes needs nbgrader's usual layout: remove that line."
            )
    return config


def gradebook_url(folder: ClassFolder) -> URL:
    return URL.create("sqlite", database=str(folder.gradebook_path), query={"timeout": "60"})


def nbgrader_api(folder: ClassFolder) -> NbGraderAPI:
    return NbGraderAPI(config=nbgrader_config(folder), log=quiet_log(), log_level="WARN")


def succeed(action: str, outcome: dict[str, Any]) -> None:
    """The API returns its failures; this raises them."""
    if not outcome["success"]:
        lines = (outcome.get("log") or outcome["error"]).strip().splitlines()
        causes = [line for line in lines if not line.startswith((" ", "Traceback", "[WARNING]"))]
        raise UserError(
            "\n  ".join([f"nbgrader could not {action}:", *filter(None, causes or lines)])
        )
