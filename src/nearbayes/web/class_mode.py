"""The site of a class: who may sign in, and what each person sees."""

from collections.abc import Collection
from contextlib import AbstractContextManager

from nearbayes.adapters.nbgrader.mirror.sync import open_class
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Cache, Gradebook, person_of
from nearbayes.classroom.moves import logging_moves
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.classroom.quizzes import withheld_banks
from nearbayes.classroom.regrade_requests import requests
from nearbayes.classroom.sources import paths_under
from nearbayes.course import Course
from nearbayes.scoring import Result
from nearbayes.scoring.policy import LateRule
from nearbayes.store.database import Database
from nearbayes.store.records import OWNER, RegradeRequest, Release, User, now
from nearbayes.study.quiz.library import Library
from nearbayes.text import Text
from nearbayes.web.background.jobs import Jobs
from nearbayes.web.background.mirror import Mirror
from nearbayes.web.background.writer import Writer
from nearbayes.web.site_mode import SiteMode, Viewer


class ClassMode(SiteMode):
    """Students see what has been released. Staff see everything, and their own work is a trial."""

    is_class = True

    def __init__(self, folder: ClassFolder) -> None:
        problems: list[Text] = []
        with open_class(folder, *folder.course.names, warn=problems.append) as book:
            self.mirror = Mirror(folder, book.late_rule, problems)
        super().__init__(
            folder.course, folder.store_path, folder.seed, True, book.settings.language
        )
        self.jobs = Jobs(folder)
        self.writer = Writer(self.databases.open, self.gradebook)
        self._cache: Cache = {}

    @property
    def folder(self) -> ClassFolder:
        return self.mirror.folder

    @property
    def course(self) -> Course:
        return self.folder.course

    @property
    def late_rule(self) -> LateRule:
        return self.mirror.late_rule

    def open_database(self) -> Database:
        """Open the record, after taking in whatever nbgrader has changed since the last time."""
        self.mirror.take_edits()
        return super().open_database()

    def gradebook(self, database: Database) -> Gradebook:
        return Gradebook(self.folder, database, self.late_rule.plugin, self._cache)

    def viewer(self, database: Database, user: str) -> Viewer | None:
        self.folder.settings  # noqa: B018 (while they cannot be read, nobody is let in)
        if user == OWNER:
            return Viewer(OWNER, "", "instructor")
        if not (found := database.record(User, "users", learner=user)) or found.dropped:
            return None
        return Viewer(user, person_of(found).name or user, found.role)

    def assignments(self, database: Database, viewer: Viewer) -> list[str]:
        if viewer.role != "student":
            return super().assignments(database, viewer)
        releases = self.gradebook(database).releases().values()
        return [each.name for each in releases if each.is_shown(now()) and not each.bank]

    def results(
        self, database: Database, viewer: Viewer, names: Collection[str]
    ) -> dict[str, Result]:
        if viewer.role != "student":
            return super().results(database, viewer, names)
        book = self.gradebook(database)
        return {name: book.result(name, viewer.id) for name in names}

    def graded_quizzes(self, database: Database, viewer: Viewer) -> list[tuple[Release, Result]]:
        if viewer.role != "student":
            return []
        hand_in_closed(book := self.gradebook(database), viewer.id)
        quizzes = (quiz for quiz in book.quizzes().values() if quiz.is_shown(now()))
        return [(quiz, book.result(quiz.name, viewer.id)) for quiz in quizzes]

    def regrade_requests(self, database: Database, viewer: Viewer) -> list[RegradeRequest]:
        return requests(self.gradebook(database), student=viewer.id)

    def withheld_banks(self, database: Database, viewer: Viewer, library: Library) -> set[str]:
        return (
            withheld_banks(self.gradebook(database), library) if viewer.role == "student" else set()
        )

    def changing(
        self, database: Database, learner: str, name: str
    ) -> AbstractContextManager[object]:
        return logging_moves(self.gradebook(database), learner, name, [learner])

    def released_files(self, name: str) -> dict[str, bytes]:
        folder = self.folder.released(name)
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths_under(folder)}

    def start(self) -> None:
        with self.open_database() as database:  # so that the first staff page is quick too
            book = self.gradebook(database)
            for name in book.releases():
                book.results(name)
        self.mirror.start()

    def close(self) -> None:
        self.jobs.close()
        self.writer.close()
        self.mirror.close()
        super().close()
