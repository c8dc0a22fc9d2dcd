"""A class folder: its settings, its seed, and where each file lives."""

import os
import re
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from nearbayes.course import Course
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.submission.archive import is_safe_name
from nearbayes.text import Language, UserError

SETTINGS_FILE = "nearbayes.toml"


class ClassSettings(Struct, frozen=True, forbid_unknown_fields=True):
    language: Language = "en"
    late_percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    trust: bool = False
    course: str | None = None


class ClassFolder:
    """The folder that `class init` made. Its layout is nbgrader's, plus `private/`."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.private = self.root / "private"
        self.seed_path = self.private / "seed.txt"
        self.store_path = self.private / "nearbayes.db"
        self.gradebook_path = self.root / "gradebook.db"
        self.config_path = self.root / "nbgrader_config.py"

    @classmethod
    def find(cls, start: Path) -> "ClassFolder | None":
        """The class folder that is, or holds, `start`."""
        start = start.resolve()
        roots = (path for path in (start, *start.parents) if (path / SETTINGS_FILE).is_file())
        return next(map(cls, roots), None)

    @classmethod
    def open(cls, start: Path) -> "ClassFolder":
        if folder := cls.find(start):
            return folder
        raise UserError(
            tr(
                "{path} is not in a class folder. Go to one, or make one: nearbayes class init DIR"
            ).format(path=start.resolve())
        )

    @property
    def settings(self) -> ClassSettings:
        """Read afresh, so that a running server follows an edit."""
        path = self.root / SETTINGS_FILE
        try:
            return msgspec.toml.decode(decode(path.read_bytes()), type=ClassSettings)
        except (OSError, msgspec.DecodeError) as error:
            raise UserError(f"{path}: {error}") from None

    @property
    def language(self) -> Language:
        return self.settings.language

    @cached_property
    def course(self) -> Course:
        elsewhere = self.settings.course
        return Course(self.root / elsewhere if elsewhere else None)

    @cached_property
    def seed(self) -> int:
        try:
            return int(self.seed_path.read_bytes())
        except (OSError, ValueError):
            raise UserError(
                f"{self.seed_path} must hold the class's seed, a whole number. Restore it from a "
                "backup; a new number gives new test data, and may change scores."
            ) from None

    def lock(self) -> AbstractContextManager[object]:
        """Held around every change of ours. The system frees it if the holder is killed."""
        return FileLock(self.private / "lock")

    def source_notebook(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def released_notebook(self, assignment: str) -> Path:
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def graded_notebook(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback_page(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"

    def earlier(self, student: str, assignment: str) -> Path:
        """Where a submission goes when a newer one replaces it."""
        return self.private / "earlier" / student / assignment

    def submitters(self, assignment: str) -> list[str]:
        found = (self.root / "submitted").glob(f"[!.]*/{assignment}")
        return sorted(path.parent.name for path in found if path.is_dir())


def is_student_id(text: str) -> bool:
    """An id names a folder, and nbgrader puts it into glob patterns and exchange file names."""
    unusable = re.search(r'^[. ]|[+*?\[\]:<>|"\ud800-\udfff]| $', text)
    return is_safe_name(text) and len(text) <= 128 and not unusable


def write_if_changed(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a reader or a crash never finds half of it."""
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
