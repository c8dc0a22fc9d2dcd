"""The site of one learner. `class_mode` overrides what differs for a class."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal

from msgspec import Struct

from nearbayes.course import Course
from nearbayes.scoring import Result, own_results
from nearbayes.scoring.policy import LateRule
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.pool import DatabasePool
from nearbayes.store.records import OWNER, RegradeRequest, Release
from nearbayes.study.quiz.library import Library
from nearbayes.text import Language


class Viewer(Struct, frozen=True):
    """Someone who has signed in. Whoever started the server has the id `OWNER`."""

    id: str
    name: str
    role: Literal["learner", "student", "assistant", "instructor"]


class SiteMode:
    """Serves one learner, for whom every assignment is open and nothing is due."""

    is_class = False

    def __init__(
        self, course: Course, store_path: Path, seed: int, confined: bool, language: Language
    ) -> None:
        self._course, self.store_path, self.seed = course, store_path, seed
        self.confined, self.language = confined, language
        self.databases = DatabasePool(store_path, create=not self.is_class)

    @property
    def course(self) -> Course:
        return self._course

    @property
    def late_rule(self) -> LateRule:
        return LateRule()

    def open_database(self) -> Database:
        return self.databases.open()

    def viewer(self, database: Database, user: str) -> Viewer | None:
        """Return who this user is, or None if they may not sign in."""
        return Viewer(OWNER, "", "learner") if user == OWNER else None

    def assignments(self, database: Database, viewer: Viewer) -> list[str]:
        """Return the assignments that the viewer may open."""
        return list(self.course.assignments)

    def results(
        self, database: Database, viewer: Viewer, names: Collection[str]
    ) -> dict[str, Result]:
        """Return the viewer's own results, with nothing withheld."""
        every = own_results(self.course, attempts.select(database, learner=viewer.id))
        return {name: every[name] for name in names}

    def graded_quizzes(self, database: Database, viewer: Viewer) -> list[tuple[Release, Result]]:
        """Return the viewer's graded quizzes, each with their result, with nothing withheld."""
        return []

    def regrade_requests(self, database: Database, viewer: Viewer) -> list[RegradeRequest]:
        """Return the viewer's own, with nothing withheld."""
        return []

    def withheld_banks(self, database: Database, viewer: Viewer, library: Library) -> set[str]:
        """Return the banks whose keys the viewer may not see for now."""
        return set()

    def changing(
        self, database: Database, learner: str, name: str
    ) -> AbstractContextManager[object]:
        """Return the transaction in which to add to a learner's work on an assignment."""
        return database.transaction()

    def released_files(self, name: str) -> dict[str, bytes]:
        """Return the files that were released for this assignment, if it is a class's."""
        return {}

    def start(self) -> None:
        """Start any work in the background."""

    def close(self) -> None:
        """Finish any work in the background."""
        self.databases.close()
