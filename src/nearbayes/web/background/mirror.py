"""Keeps nbgrader's files and a served class's record in step, and follows edits to the class."""

import logging
import threading
import time
from contextlib import suppress

from nearbayes.adapters.nbgrader.config import exchange_folder, late_plugin, load_config
from nearbayes.adapters.nbgrader.mirror.sync import out_of_place, try_sync
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.scoring.policy import LateRule
from nearbayes.store import revisions
from nearbayes.store.database import Database
from nearbayes.store.records import Release
from nearbayes.text import Text, UserError

QUIET_SECONDS, MAX_DELAY_SECONDS = 0.5, 120.0

log = logging.getLogger(__name__)


class Mirror:
    """Writes changed results to nbgrader's files in the background, and takes in edits there.

    `folder` and `late_rule` are the class as it was last read without an error. `problems` say
    what is out of step, while anything is. The next change, `class` command or start tries again.
    """

    def __init__(self, folder: ClassFolder, late_rule: LateRule, problems: list[Text]) -> None:
        self.folder, self.late_rule, self._language = folder, late_rule, folder.settings.language
        self._report(problems)
        self._outbound = exchange_folder(load_config(folder), "outbound")
        self._synced = self._loaded = self._stamps()
        self._syncing = threading.Lock()
        self._closing, self._thread = threading.Event(), threading.Thread(target=self._write)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def take_edits(self) -> None:
        """Take in what others have changed, unless a sync is doing so just now."""
        if self._stamps() != self._synced and self._syncing.acquire(blocking=False):
            try:
                self._sync(write=False)
            finally:
                self._syncing.release()

    def find_new_assignments(self) -> None:
        """Read the course again if an assignment has been added to it, or removed."""
        if ClassFolder(self.folder.root).course.names != self.folder.course.names:
            with self._syncing:
                self._loaded = []
                self._sync(write=False)

    def _write(self) -> None:
        """Write when the changes pause, so that a rush of submissions need not wait for it.

        The exchange does not wait when an assignment's opening time comes, or is moved.
        """
        closing, seen, written, due = False, 0, 0, time.monotonic() + MAX_DELAY_SECONDS
        misplaced: list[Release] = []
        while not closing:
            closing, before, tried = self._closing.wait(QUIET_SECONDS), seen, misplaced
            with suppress(UserError), Database(self.folder.store_path, create=False) as database:
                seen, misplaced = revisions.latest(database), out_of_place(database)
            is_urgent = misplaced not in ([], tried)
            if seen == written and not is_urgent:
                due = time.monotonic() + MAX_DELAY_SECONDS
            elif closing or is_urgent or seen == before or time.monotonic() >= due:
                with self._syncing:
                    self._sync(write=True)
                    self._sync(write=False)  # or the next page would take our writing for an edit
                written, due = seen, time.monotonic() + MAX_DELAY_SECONDS

    def _sync(self, write: bool) -> None:
        stamps, folder, plugin = self._stamps(), self.folder, self.late_rule.plugin
        try:
            if stamps[1:] != self._loaded[1:]:
                folder = ClassFolder(folder.root)
                plugin = late_plugin(load_config(folder))
                folder.course.assignments  # noqa: B018 (a broken one must not reach the pages)
            with Database(folder.store_path, create=False) as database:
                problems = try_sync(book := Gradebook(folder, database, plugin), write=write)
                is_behind = bool(revisions.unmirrored(database))
            self.folder, self.late_rule, self._loaded = folder, book.late_rule, stamps
            if problems or not is_behind:
                self._report(problems)
        except UserError as error:
            self._report([error.text])
        except Exception:
            log.exception("Cannot update nbgrader's files.")
        self._synced = stamps

    def _report(self, problems: list[Text]) -> None:
        self.problems = problems
        for problem in problems:
            log.error("%s", problem[self._language])

    def _stamps(self) -> list[int]:
        """Return when the gradebook, and then the settings and the releases, last changed."""
        folder, stamps = self.folder, []
        watched = folder.gradebook_path, folder.config_path, folder.settings_path
        for path in (*watched, folder.released(""), self._outbound or folder.config_path):
            stamps.append(0)
            with suppress(OSError):
                stamps[-1] = path.stat().st_mtime_ns
        return stamps
