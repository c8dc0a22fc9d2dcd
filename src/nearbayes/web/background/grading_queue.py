"""Grades the site's attempts in other processes, so that pytest never competes with the pages."""

import asyncio
import logging
import time

from nearbayes.classroom.grading import grading_job, needs_grading, save_outcome
from nearbayes.classroom.locating import locating_job, needs_locating, save_located
from nearbayes.grading.pool import available_cores, cores_for, warm_up
from nearbayes.report import Fault
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.learner import Store
from nearbayes.store.records import OWNER, Attempt
from nearbayes.web.background.process import GradingProcess
from nearbayes.web.background.process_queue import ProcessQueue
from nearbayes.web.site_mode import SiteMode

log = logging.getLogger(__name__)


class GradingQueue:
    """Scores attempts, and afterwards searches them for the lines of their mistakes.

    The attempts are in the database before they are asked for, so a kill loses none of them.
    """

    def __init__(self, mode: SiteMode) -> None:
        self._mode = mode
        self._failed: dict[int, str] = {}  # by attempt, the version of the grader that broke
        # One more than the cores, so that homework which loops does not hold up the rest.
        count = min(available_cores() + 1, 4) if mode.is_class else 1
        cores = cores_for(count) if mode.is_class else []
        self._scores = ProcessQueue([GradingProcess(mode, cores[n : n + 1]) for n in range(count)])
        self._searches = ProcessQueue([GradingProcess(mode)])

    def start(self) -> None:
        """Queue whatever has been left ungraded."""
        with self._mode.open_database() as database:
            for attempt in attempts.select(database):
                if not attempt.report:
                    self.request(attempt.learner, attempt.assignment)

    def close(self) -> None:
        self._scores.close()
        self._searches.close()

    def request(self, learner: str, assignment: str) -> None:
        """Have the learner's attempts at this assignment graded."""
        self._scores.add(self._grade, learner, assignment)

    def warm_up(self, learner: str, assignment: str) -> None:
        """Have a process load this grader, since a submission is likely to follow."""
        if not any(process.has_loaded(assignment) for process in self._scores.processes):
            self._scores.add(_load_grader, learner, assignment)

    def is_locating(self, learner: str) -> bool:
        return self._searches.last_of(learner) is not None

    async def wait(self, learner: str, seconds: float, locate: bool = False) -> None:
        """Wait this long at most for the learner's scores or, with `locate`, for their searches."""
        if done := (self._searches if locate else self._scores).last_of(learner):
            await asyncio.wait([asyncio.wrap_future(done)], timeout=seconds)

    def _grade(self, process: GradingProcess, learner: str, name: str) -> bool:
        """Grade the learner's oldest attempt that waits, and return whether another does.

        A student's stored scores move only when staff regrade. Others' latest work follows edits.
        """
        version, is_student = process.version(name), self._mode.is_class and learner != OWNER
        with self._mode.open_database() as database:
            own = attempts.select(database, learner=learner, assignment=name)
            pending = [
                attempt
                for attempt in own
                if not attempt.report or (attempt is own[-1] and not is_student)
                if needs_grading(attempt, version) and self._failed.get(attempt.id) != version
            ]
            while pending and not self._scores.closed:
                self._grade_one(process, database, pending[0], version)
                used, version = version, process.version(name)
                if used == version:  # or else the grader was edited meanwhile
                    break
            if self._needs_search(database, learner, name, version):
                self._searches.add(self._search, learner, name)
        return len(pending) > 1

    def _grade_one(
        self, process: GradingProcess, database: Database, attempt: Attempt, version: str
    ) -> None:
        name, job = attempt.assignment, grading_job(database, attempt)
        try:
            outcome = process.run(name, version, job)
        except Exception as error:  # a fault is never a score, and never stops the queue
            outcome = Fault(attempt.learner, name, str(error) or repr(error))
        if isinstance(outcome, Fault):
            if self._scores.closed:
                return
            log.error("%s, %r: %s", name, attempt.learner, outcome.detail)
            self._failed[attempt.id] = version
        with self._mode.changing(database, attempt.learner, name):
            save_outcome(database, attempt, outcome, version)

    def _search(self, process: GradingProcess, learner: str, name: str) -> None:
        """Search the learner's latest attempt, once scoring can spare the processor."""
        while self._scores.is_busy and not self._scores.closed:
            time.sleep(0.05)
        version = process.version(name)
        with self._mode.open_database() as database:
            if attempt := self._needs_search(database, learner, name, version):
                located = process.run(name, version, locating_job(database, attempt))
                save_located(database, attempt, located)

    def _needs_search(
        self, database: Database, learner: str, name: str, version: str
    ) -> Attempt | None:
        """Return the learner's latest attempt, if it has a mistake and has not been searched."""
        assignment = self._mode.course.assignment(name)
        latest = Store(database, learner).attempts(name)[-1:]
        return next((each for each in latest if needs_locating(each, assignment, version)), None)


def _load_grader(process: GradingProcess, _: str, name: str) -> None:
    process.run(name, process.version(name), warm_up)
