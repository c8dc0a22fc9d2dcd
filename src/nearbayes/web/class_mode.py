"""The site of a class: its roster and releases, and nbgrader's files kept in step behind it."""

import logging
import threading
from collections.abc import Collection
from contextlib import ExitStack, suppress

from nearbayes.adapters.nbgrader.config import exchange_folder, late_plugin, load_config
from nearbayes.adapters.nbgrader.sync import Scope, open_class, sync
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Gradebook, person_of
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.classroom.quizzes import withheld_banks
from nearbayes.classroom.sources import files_under
from nearbayes.learning.policy import LateRule
from nearbayes.learning.results import Result
from nearbayes.store.database import Database
from nearbayes.store.records import OWNER, Release
from nearbayes.text import Text, UserError
from nearbayes.web.cached_gradebook import Cache, CachedGradebook
from nearbayes.web.site_mode import SiteMode, Viewer

MIRROR_SECONDS = 1.0

log = logging.getLogger(__name__)


class ClassMode(SiteMode):
    """Students see what has been released. Staff see everything, and their own work is a trial.

    `problem` says why nbgrader's files cannot be kept in step, while they cannot.
    """

    is_class = True

    def __init__(self, folder: ClassFolder) -> None:
        with open_class(folder, *folder.course.names) as book:
            self.late_rule: LateRule = book.late_rule
        super().__init__(
            folder.course, folder.store_path, folder.seed, True, book.settings.language
        )
        self.folder = folder
        self.problem: Text | None = None
        self._outbound = exchange_folder(load_config(folder), "outbound")
        self._seen = self._stamps()
        self._changed: dict[str, set[str] | None] = {}
        self._cache: Cache = {}
        self._noting, self._syncing = threading.Lock(), threading.Lock()
        self._closing, self._thread = threading.Event(), threading.Thread(target=self._mirror)

    def open_database(self) -> Database:
        """Open the record, after taking in whatever nbgrader has changed since the last time."""
        self.folder.settings  # noqa: B018 (it explains a folder that has been moved)
        if self._stamps() != self._seen and self._syncing.acquire(blocking=False):
            try:
                self._sync({})
            finally:
                self._syncing.release()
        with ExitStack() as on_failure:
            database = on_failure.enter_context(Database(self.store_path, create=False))
            for name, students in hand_in_closed(self.gradebook(database)).items():
                for student in students:
                    self.changed(name, student)
            on_failure.pop_all()
        return database

    def gradebook(self, database: Database, cached: bool = False) -> Gradebook:
        """Return the gradebook. A `cached` one is for pages that show the whole class."""
        if not cached:
            return Gradebook(self.folder, database, self.late_rule.plugin)
        book = CachedGradebook(self.folder, database, self.late_rule.plugin)
        book.cache = self._cache
        return book

    def viewer(self, database: Database, user: str) -> Viewer | None:
        if user == OWNER:
            return Viewer(OWNER, "", "instructor")
        found = self.gradebook(database).user(user)
        return (
            Viewer(user, person_of(found).name or user, found.role)
            if found and not found.dropped
            else None
        )

    def assignments(self, database: Database, viewer: Viewer) -> list[str]:
        if viewer.role != "student":
            return super().assignments(database, viewer)
        releases = self.gradebook(database).releases().values()
        return [release.name for release in releases if release.visible and not release.bank]

    def results(
        self, database: Database, viewer: Viewer, names: Collection[str]
    ) -> dict[str, Result]:
        if viewer.role != "student":
            return super().results(database, viewer, names)
        book = self.gradebook(database)
        return {name: book.result(name, viewer.id) for name in names}

    def graded_quizzes(self, database: Database, viewer: Viewer) -> list[tuple[Release, Result]]:
        book = self.gradebook(database)
        quizzes = book.quizzes().values() if viewer.role == "student" else ()
        return [(quiz, book.result(quiz.name, viewer.id)) for quiz in quizzes if quiz.visible]

    def withheld_banks(self, database: Database, viewer: Viewer) -> set[str]:
        return withheld_banks(self.gradebook(database)) if viewer.role == "student" else set()

    def released_files(self, name: str) -> dict[str, bytes]:
        folder = self.folder.released(name)
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files_under(folder)}

    def start(self) -> None:
        with self.open_database() as database:  # so that the first staff page is quick too
            book = self.gradebook(database, cached=True)
            for name in book.releases():
                book.results(name)
        self._thread.start()

    def changed(self, assignment: str, learner: str | None) -> None:
        with self._noting:
            if learner is None:
                self._changed[assignment] = None
            elif (learners := self._changed.setdefault(assignment, set())) is not None:
                learners.add(learner)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _mirror(self) -> None:
        """Write the changed results to nbgrader's files in batches, so that no page waits."""
        closing = False
        while not closing:
            closing = self._closing.wait(MIRROR_SECONDS)
            with self._noting:
                scope, self._changed = self._changed, {}
            if scope:
                with self._syncing:
                    self._sync(scope)
                    self._sync({})  # or the next page would take our writing for nbgrader's

    def _sync(self, scope: Scope) -> None:
        """Sync this scope. What fails here is made good by the next `class` command or start."""
        before = self._stamps()
        try:
            folder = self.folder if before[1:] == self._seen[1:] else ClassFolder(self.folder.root)
            config = load_config(folder)
            with Database(self.store_path, create=False) as database:
                book = Gradebook(folder, database, late_plugin(config))
                sync(book, scope)
            self.folder, self.course, self.late_rule = folder, folder.course, book.late_rule
            self.problem = None
        except UserError as error:
            log.error("%s", error.text[self.language])
            self.problem = error.text
        except Exception:
            log.exception("Cannot update nbgrader's files.")
        self._seen = before

    def _stamps(self) -> list[int]:
        """Return when the gradebook, the settings and the list of releases last changed."""
        folder, stamps = self.folder, []
        watched = folder.gradebook_path, folder.config_path, folder.settings_path
        for path in (*watched, folder.released(""), self._outbound or folder.config_path):
            stamps.append(0)
            with suppress(OSError):
                stamps[-1] = path.stat().st_mtime_ns
        return stamps
