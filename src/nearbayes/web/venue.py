"""Whom the site serves. This one is a single learner; `class_venue` has the class."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from nearbayes.classroom.folder import ClassFolder
from nearbayes.course import Course
from nearbayes.report import Report
from nearbayes.text import Language

OWNER = ""
"""The learner id of whoever started the server: the one learner, or the instructor."""


class Terms(Struct, frozen=True):
    """One learner's due date for an assignment, and what the gradebook holds for it."""

    due: datetime | None = None
    submitted: datetime | None = None
    late: bool = False
    report: Report | None = None


class Venue:
    """Every assignment is open, nothing is due, and the store is the only record."""

    folder: ClassFolder | None = None

    def __init__(
        self, course: Course, store_path: Path, seed: int, confined: bool, language: Language
    ) -> None:
        self.language = language
        self.course, self.store_path, self.seed, self.confined = course, store_path, seed, confined

    @property
    def is_class(self) -> bool:
        return self.folder is not None

    def name(self, learner: str) -> str | None:
        """What to call them, or None if they may not sign in."""
        return "" if learner == OWNER else None

    def assignments(self, learner: str) -> list[str]:
        """Those that are open to them."""
        return list(self.course.assignments)

    def terms(self, learner: str, assignments: list[str]) -> dict[str, Terms]:
        return dict.fromkeys(assignments, Terms())

    def replaces_timely_work(self, learner: str, assignment: str, at: datetime) -> bool:
        return False
