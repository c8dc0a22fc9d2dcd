"""Grades the inbox. A submission leaves it only when every record of it has been written."""

import asyncio
import logging
import os
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime

from nearbayes.store import inbox
from nearbayes.store.database import Database
from nearbayes.store.learner import Store
from nearbayes.web.grader_process import GraderProcess
from nearbayes.web.venue import Venue

# One more than the cores, so that homework which loops does not hold up the rest.
CLASS_LANES = min((os.cpu_count() or 1) + 1, 4)

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Job:
    parcel: inbox.Parcel
    done: Future[None] = field(default_factory=Future)


class GradingQueue:
    """Lanes work side by side, but a learner has one at a time: their work is graded in order."""

    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._changed = threading.Condition()
        self._jobs: list[_Job] = []
        self._being_graded: set[str] = set()
        self._wanted: dict[GraderProcess, str] = {}
        self._graders = [GraderProcess(venue) for _ in range(CLASS_LANES if venue.is_class else 1)]
        self._lanes = [threading.Thread(target=self._work, args=[g]) for g in self._graders]
        self._closed = False

    def start(self) -> None:
        """Take up what an earlier server left, whether it was waiting or had met a fault."""
        with Database(self._venue.store_path) as database:
            for parcel in inbox.parcels(database):
                inbox.set_fault(database, parcel, None)
                self._jobs.append(_Job(parcel))
        if self._venue.is_class:  # a class's lanes take seconds to import nbgrader
            self.warm_up(next(iter(self._venue.course.assignments)))
        for lane in self._lanes:
            lane.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for grader, lane in zip(self._graders, self._lanes, strict=True):
            while lane.is_alive():
                grader.stop()
                lane.join(0.1)
            grader.stop()

    def submit(
        self, store: Store, assignment: str, filename: str, data: bytes, at: datetime
    ) -> None:
        """When this returns, the submission is on disk."""
        job = _Job(inbox.receive(store, assignment, filename, data, at))
        with self._changed:
            self._jobs.append(job)
            self._jobs.sort(key=lambda job: job.parcel.id)
            self._changed.notify_all()

    def warm_up(self, assignment: str) -> None:
        """Have idle lanes load this grader, since a submission is likely to follow."""
        with self._changed:
            self._wanted = dict.fromkeys(self._graders, assignment)
            self._changed.notify_all()

    def waiting(self, learner: str) -> int:
        return len(self._jobs_of(learner))

    async def wait(self, learner: str, seconds: float) -> None:
        """Until all of their work is graded, or for this long."""
        if jobs := self._jobs_of(learner):
            await asyncio.wait([asyncio.wrap_future(jobs[-1].done)], timeout=seconds)

    def _jobs_of(self, learner: str) -> list[_Job]:
        with self._changed:
            return [job for job in self._jobs if job.parcel.learner == learner]

    def _work(self, grader: GraderProcess) -> None:
        while work := self._take(grader):
            if isinstance(work, str):
                grader.warm_up(work)
                continue
            try:
                self._grade(grader, work.parcel)
            except Exception:
                log.exception("Cannot use the store. The submission waits for a restart.")
            with self._changed:
                self._jobs.remove(work)
                self._being_graded.remove(work.parcel.learner)
                self._changed.notify_all()
            work.done.set_result(None)

    def _take(self, grader: GraderProcess) -> _Job | str | None:
        """The next job, or else an assignment to warm up for. None once the queue is closed."""
        with self._changed:
            while not self._closed:
                for job in self._jobs:
                    if job.parcel.learner not in self._being_graded:
                        self._being_graded.add(job.parcel.learner)
                        return job
                if grader in self._wanted:
                    return self._wanted.pop(grader)
                self._changed.wait()
        return None

    def _grade(self, grader: GraderProcess, parcel: inbox.Parcel) -> None:
        with Database(self._venue.store_path) as database:
            if (data := inbox.contents(database, parcel)) is None:
                return
            try:
                report, source = grader.grade(parcel, data)
            except Exception as error:  # a fault is never a score, and never stops the queue
                if not self._closed:
                    log.error("Cannot grade %s of %r: %s", parcel.assignment, parcel.learner, error)
                    inbox.set_fault(database, parcel, str(error) or repr(error))
            else:
                inbox.settle(database, parcel, report, source)
