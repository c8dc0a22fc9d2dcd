"""Runs graders in other processes, and keeps them warm between submissions."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain, cycle, islice, repeat
from multiprocessing.connection import Connection
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from typing import Any, TypeVar

from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.grading.opening import open_grader
from nearbayes.locale import tr
from nearbayes.report import Fault, GraderError, Report
from nearbayes.sandbox.processes import SandboxError, can_fork
from nearbayes.text import UserError
from nearbayes.uploads.folders import Upload, read_upload

T = TypeVar("T")
GraderCall = Callable[[Any, Assignment], T]
"""A picklable function of a warm grader and its assignment."""

WARM_GRADERS = 3
QUEUED_PER_PROCESS = 16


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cores_for(processes: int) -> list[int]:
    """Return a core for each process if they fill the machine, and otherwise none."""
    if not hasattr(os, "sched_getaffinity") or processes < available_cores():
        return []
    return list(islice(cycle(sorted(os.sched_getaffinity(0))), processes))


class Graders:
    """One process's graders. Each is opened on first use, and the least recent is closed first."""

    def __init__(
        self,
        course: Course,
        seed: int,
        confined: bool,
        hidden: Iterable[Path] = (),
        opener: Callable[..., Any] = open_grader,
    ) -> None:
        self._course, self._opener, self._options = course, opener, (seed, confined, tuple(hidden))
        self.warm: dict[str, Any] = {}

    def run(self, name: str, job: GraderCall[T]) -> T:
        assignment = self._course.assignment(name)
        if name not in self.warm:
            if len(self.warm) == WARM_GRADERS:
                self.warm.pop(next(iter(self.warm))).close()
            self.warm[name] = self._opener(self._course, assignment, *self._options)
        self.warm[name] = self.warm.pop(name)
        return job(self.warm[name], assignment)

    def map(self, name: str, jobs: Iterable[GraderCall[T]]) -> Generator[T, None, None]:
        return (self.run(name, job) for job in jobs)

    def close(self) -> None:
        while self.warm:
            self.warm.popitem()[1].close()


class Pool:
    """Processes that each have a copy of `graders`. They end when it is closed, or we die.

    Given a core for each in `cores`, a process keeps to it, and so do its workers. They take
    turns anyway, and a call costs less when it need not wake another core.
    """

    def __init__(self, graders: Graders, size: int, cores: Iterable[int] = ()) -> None:
        forkable = can_fork() and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if forkable else "spawn")
        self._lifeline, self._size = context.Pipe(duplex=False), size
        free_cores: SimpleQueue[int | None] = context.SimpleQueue()
        for core in islice(chain(cores, repeat(None)), size):
            free_cores.put(core)
        arguments = (graders, free_cores, *self._lifeline)
        self._executor = ProcessPoolExecutor(size, context, _start, arguments)

    def run(self, name: str, job: GraderCall[T]) -> T:
        (outcome,) = self.map(name, [job])
        return outcome

    def map(self, name: str, jobs: Iterable[GraderCall[T]]) -> Generator[T, None, None]:
        """Yield each job's outcome in order. Only a few jobs are held in memory at a time."""
        try:
            started = (self._executor.submit(_run, name, job) for job in jobs)
            pending: list[Future[T]] = list(islice(started, QUEUED_PER_PROCESS * self._size))
            while pending:
                yield pending.pop(0).result()
                pending += islice(started, 1)
        except BrokenExecutor:
            raise SandboxError(tr("a grading process was killed")) from None

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._executor.shutdown()


def open_pool(graders: Graders, jobs: int | None, count: int) -> Graders | Pool:
    """Return what runs `count` jobs soonest: a pool, or for one at a time, this process."""
    size = min(jobs or available_cores(), count)
    if size <= 1:
        return graders
    return Pool(graders, size, cores_for(size))


def or_fault(student: str, job: GraderCall[T], grader: Any, assignment: Assignment) -> T | Fault:
    """Run a job, and turn a grader's breaking on this student's work into a `Fault`."""
    try:
        return job(grader, assignment)
    except UserError:
        raise  # no other student would fare better
    except GraderError as error:
        return Fault(student, assignment.name, str(error))
    except Exception:
        return Fault(student, assignment.name, traceback.format_exc(limit=-3))


def warm_up(grader: Any, assignment: Assignment) -> None:
    """Do nothing. Running this job opens the grader."""


def grade_upload(upload: Upload, grader: Any, assignment: Assignment) -> Report:
    report: Report = grader.grade(read_upload(upload, assignment))
    return report


def grade_uploads(
    course: Course,
    assignment: Assignment,
    uploads: Sequence[Upload],
    seed: int = PUBLIC_SEED,
    jobs: int | None = None,
    confined: bool = True,
    grade: Callable[[Upload, Any, Assignment], Report] = grade_upload,
) -> Generator[Report | Fault, None, None]:
    """Yield one result for each upload, in order. Closing the iterator ends every process."""
    graders = Graders(course, seed, confined, {upload.path.parent for upload in uploads})
    work = (partial(or_fault, upload.student, partial(grade, upload)) for upload in uploads)
    with closing(open_pool(graders, jobs, len(uploads))) as pool:
        yield from pool.map(assignment.name, work)


_graders: Graders


def _start(
    graders: Graders, free_cores: "SimpleQueue[int | None]", lifeline: Connection, held: Connection
) -> None:
    global _graders
    _graders = graders
    if (core := free_cores.get()) is not None:
        os.sched_setaffinity(0, {core})
    for number in (signal.SIGINT, signal.SIGTERM):  # the lifeline ends it, after its sandbox
        signal.signal(number, signal.SIG_IGN)
    held.close()
    threading.Thread(target=_exit_when_closed, args=(lifeline,)).start()


def _exit_when_closed(lifeline: Connection) -> None:
    """Wait for the parent's end to close, as it does when the parent ends or is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    try:
        for grader in list(_graders.warm.values()):
            grader.sandbox.close()
    finally:
        os._exit(0)


def _run(name: str, job: GraderCall[T]) -> T:
    return _graders.run(name, job)
