"""Grades the site's attempts in other processes, so that pytest never competes with the pages."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

from nearbayes.classroom.grading import grading_job, needs_grading, save_outcome
from nearbayes.classroom.locating import locating_job, needs_locating, save_located
from nearbayes.grading.pool import available_cores, warm_up
from nearbayes.report import Fault
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.learner import Store
from nearbayes.store.records import OWNER, Attempt
from nearbayes.web.site_mode import SiteMode
from nearbayes.web.worker import Worker

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Request:
    learner: str
    assignment: str
    locate: bool = False
    done: Future[None] = field(default_factory=Future)
    started: bool = False


class GradingQueue:
    """Workers grade side by side, but for each learner only one at a time.

    The attempts are in the database before they are asked for, so a kill loses none of them.
    """

    def __init__(self, mode: SiteMode) -> None:
        self._mode, self._closed = mode, False
        self._changed = threading.Condition()
        self._requests: list[_Request] = []
        self._wanted: dict[Worker, str] = {}
        self._failed: dict[int, str] = {}  # by attempt, the version of the grader that broke
        # One more than the cores, so that homework which loops does not hold up the rest.
        count = min(available_cores() + 1, 4) if mode.is_class else 1
        self._scorers, self._spare = [Worker(mode) for _ in range(count)], Worker(mode)
        self._threads = {
            worker: threading.Thread(target=self._work, args=[worker])
            for worker in (*self._scorers, self._spare)
        }

    def start(self) -> None:
        """Start, with whatever an earlier server left ungraded."""
        with self._mode.open_database() as database:
            for attempt in attempts.select(database):
                if not attempt.report and attempt.origin == "site":
                    self.request(attempt.learner, attempt.assignment)
        for thread in self._threads.values():
            thread.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker, thread in self._threads.items():
            while thread.is_alive():
                worker.close()
                thread.join(0.1)
            worker.close()

    def request(self, learner: str, assignment: str, locate: bool = False) -> None:
        """Have the learner's attempts graded or, with `locate`, the latest searched for mistakes.

        Searches have a worker of their own, and start only while no score is waiting.
        """
        with self._changed:
            queued = ((r.learner, r.assignment, r.locate) for r in self._requests if not r.started)
            if (learner, assignment, locate) not in queued:
                self._requests.append(_Request(learner, assignment, locate))
                self._changed.notify_all()

    def is_locating(self, learner: str) -> bool:
        with self._changed:
            return any(request.locate and request.learner == learner for request in self._requests)

    def warm_up(self, assignment: str) -> None:
        """Have idle workers load this grader, since a submission is likely to follow."""
        with self._changed:
            self._wanted = dict.fromkeys(self._scorers, assignment)
            self._changed.notify_all()

    async def wait(self, learner: str, seconds: float, locate: bool = False) -> None:
        """Wait this long at most for the learner's scores or, with `locate`, for their searches."""
        with self._changed:
            own = [r.done for r in self._requests if (r.learner, r.locate) == (learner, locate)]
        if own:
            await asyncio.wait([asyncio.wrap_future(own[-1])], timeout=seconds)

    def _work(self, worker: Worker) -> None:
        while work := self._take(worker):
            try:
                if isinstance(work, str):
                    worker.run(work, warm_up)
                else:
                    (self._locate if work.locate else self._grade)(worker, work)
                    self._mode.changed(work.assignment, work.learner)
            except Exception as error:
                if not self._closed:
                    log.error("%s", error)
            if isinstance(work, _Request):
                with self._changed:
                    self._requests.remove(work)
                    self._changed.notify_all()
                work.done.set_result(None)

    def _take(self, worker: Worker) -> _Request | str | None:
        """Wait for a request, or an assignment to warm up for. Return None once it is closed."""
        with self._changed:
            while not self._closed:
                scores = [request for request in self._requests if not request.locate]
                busy = {request.learner for request in scores if request.started}
                ready = [request for request in scores if request.learner not in busy]
                if worker is self._spare:
                    ready = [] if scores else self._requests
                if ready:
                    ready[0].started = True
                    return ready[0]
                if worker in self._wanted:
                    return self._wanted.pop(worker)
                self._changed.wait()
        return None

    def _locate(self, worker: Worker, request: _Request) -> None:
        name, assignment = request.assignment, self._mode.course.assignment(request.assignment)
        with self._mode.open_database() as database:
            for attempt in Store(database, request.learner).attempts(name)[-1:]:
                if needs_locating(attempt, assignment, worker.version(name)):
                    save_located(
                        database, attempt, worker.run(name, locating_job(database, attempt))
                    )

    def _grade(self, worker: Worker, request: _Request) -> None:
        """Grade new work, and again if the grader is edited meanwhile.

        A student's stored scores move only when staff regrade. Others' latest work follows edits.
        """
        name, seen = request.assignment, dict[int, str]()
        is_student = self._mode.is_class and request.learner != OWNER
        with self._mode.open_database() as database:
            while True:
                version = worker.version(name)
                own = attempts.select(database, learner=request.learner, assignment=name)
                pending = [
                    attempt
                    for attempt in own
                    if needs_grading(attempt, version) and seen.get(attempt.id) != version
                    if self._failed.get(attempt.id) != version
                    if not attempt.report
                    or attempt.id in seen
                    or (attempt is own[-1] and not is_student)
                ]
                if not pending or self._closed:
                    break
                attempt = min(pending, key=lambda attempt: bool(attempt.report))
                seen[attempt.id] = version
                self._grade_one(worker, database, attempt, version)
        latest = max(own, key=Attempt.position, default=None)
        if latest and needs_locating(latest, self._mode.course.assignment(name), version):
            self.request(request.learner, name, locate=True)

    def _grade_one(
        self, worker: Worker, database: Database, attempt: Attempt, version: str
    ) -> None:
        job = grading_job(database, attempt)
        try:
            outcome = worker.run(attempt.assignment, job)
        except Exception as error:  # a fault is never a score, and never stops the queue
            outcome = Fault(attempt.learner, attempt.assignment, str(error) or repr(error))
        if isinstance(outcome, Fault):
            if self._closed:
                return
            log.error("%s, %r: %s", attempt.assignment, attempt.learner, outcome.detail)
            self._failed[attempt.id] = version
        save_outcome(database, attempt, outcome, version)
