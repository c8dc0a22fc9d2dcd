"""Keeps nbgrader's files and a served class's record in step, and follows edits to the class."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from nearbayes.adapters.nbgrader import folders, submitted
from nearbayes.adapters.nbgrader.config import exchange_folder, late_plugin, load_config
from nearbayes.adapters.nbgrader.sync import Scope, sync
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.learning.policy import LateRule
from nearbayes.store.database import Database
from nearbayes.text import Text, UserError

QUIET_SECONDS, MAX_DELAY_SECONDS = 0.5, 120.0

log = logging.getLogger(__name__)


class Mirror:
    """Writes changed results to nbgrader's files in the background, and takes in edits there.

    `folder` and `late_rule` are the class as it was last read without an error. `problem` is the
    error, while there is one. The next sync, `class` command or start makes good what failed.
    """

    def __init__(self, folder: ClassFolder, late_rule: LateRule) -> None:
        self.folder, self.late_rule, self._language = folder, late_rule, folder.settings.language
        self.problem: Text | None = None
        self._outbound = exchange_folder(load_config(folder), "outbound")
        self._synced = self._loaded = self._stamps()
        self._scope: dict[str, set[str] | None] = {}
        self._first_change = self._last_change = 0.0
        self._noting, self._syncing = threading.Lock(), threading.Lock()
        self._closing, self._thread = threading.Event(), threading.Thread(target=self._write)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def changed(self, assignment: str, learner: str | None) -> None:
        """Note that this learner's result, or with None everyone's, has to be written."""
        with self._noting:
            self._last_change = time.monotonic()
            if not self._scope:
                self._first_change = self._last_change
            if learner is None:
                self._scope[assignment] = None
            elif (learners := self._scope.setdefault(assignment, set())) is not None:
                learners.add(learner)

    def take_edits(self) -> None:
        """Take in what others have changed, unless a sync is doing so just now."""
        if self._stamps() != self._synced and self._syncing.acquire(blocking=False):
            try:
                self._sync({})
            finally:
                self._syncing.release()

    def find_new_assignments(self) -> None:
        """Read the course again if an assignment has been added to it, or removed."""
        if ClassFolder(self.folder.root).course.names != self.folder.course.names:
            with self._syncing:
                self._loaded = []
                self._sync({})

    def _write(self) -> None:
        """Write when the changes pause, so that a rush of submissions need not wait for it."""
        closing = False
        while not closing:
            closing, scope = self._closing.wait(QUIET_SECONDS), {}
            with self._noting:
                due = min(self._last_change + QUIET_SECONDS, self._first_change + MAX_DELAY_SECONDS)
                if closing or time.monotonic() >= due:
                    scope, self._scope = self._scope, {}
            if scope:
                with self._syncing:
                    self._sync(scope)
                    self._sync({})  # or the next page would take our writing for nbgrader's

    def _sync(self, scope: Scope) -> None:
        stamps, folder, plugin = self._stamps(), self.folder, self.late_rule.plugin
        try:
            if stamps[1:] != self._loaded[1:]:
                folder = ClassFolder(folder.root)
                plugin = late_plugin(load_config(folder))
                folder.course.assignments  # noqa: B018 (a broken one must not reach the pages)
            with Database(folder.store_path, create=False) as database:
                sync(book := Gradebook(folder, database, plugin), scope)
            self.folder, self.late_rule, self._loaded = folder, book.late_rule, stamps
            self.problem = None
        except UserError as error:
            log.error("%s", error.text[self._language])
            self.problem = error.text
        except Exception:
            log.exception("Cannot update nbgrader's files.")
        self._synced = stamps

    def _stamps(self) -> list[int]:
        """Return when the gradebook, and then the settings and the releases, last changed."""
        folder, stamps = self.folder, []
        watched = folder.gradebook_path, folder.config_path, folder.settings_path
        for path in (*watched, folder.released(""), self._outbound or folder.config_path):
            stamps.append(0)
            with suppress(OSError):
                stamps[-1] = path.stat().st_mtime_ns
        return stamps


def take_new_folders(book: Gradebook, names: Iterable[str]) -> None:
    """Take in nbgrader's gradebook, and what others have put into `submitted/` for these names.

    A whole sync would also look at every result, and hold up submissions meanwhile.
    """
    students, scope = folders.submitters(book), dict[str, list[str]]()
    for name in names:
        known = {s: each.listing for s, each in folders.read_shown(book, name, students).items()}
        found = {s: submitted.listing(book.folder.submitted(s, name)) for s in students}
        scope[name] = [student for student in students if found[student] != known.get(student, "")]
    sync(book, scope)
