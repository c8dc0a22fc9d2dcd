"""Grades a class on every core. Each process has a grader of its own."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.grading.grader import Grader
from nearbayes.report import Fault, GraderError, Report
from nearbayes.sandbox.processes import SandboxError, can_fork
from nearbayes.submission.folders import Upload, read_upload
from nearbayes.text import UserError

_make_grader: Callable[[], Grader]
_grader: Grader | None = None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_uploads(
    course: Course,
    assignment: Assignment,
    uploads: Sequence[Upload],
    seed: int = PUBLIC_SEED,
    jobs: int | None = None,
    confined: bool = True,
) -> Generator[Report | Fault, None, None]:
    """One result per upload, in order. Closing the iterator, or dying, ends every process."""
    hidden = {upload.path.parent for upload in uploads}
    make_grader = partial(Grader, course, assignment, seed, confined, hidden)
    jobs = min(jobs or available_cores(), len(uploads))
    if jobs == 1:
        with make_grader() as grader:
            yield from (_grade(grader, assignment, upload) for upload in uploads)
    elif jobs:
        yield from _in_parallel(make_grader, assignment, uploads, jobs)


def _in_parallel(
    make_grader: Callable[[], Grader], assignment: Assignment, uploads: Sequence[Upload], jobs: int
) -> Iterator[Report | Fault]:
    forkable = can_fork() and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forkable else "spawn")
    lifeline, held = context.Pipe(duplex=False)
    with (
        ProcessPoolExecutor(jobs, context, _enlist, (make_grader, lifeline, held)) as pool,
        lifeline,
        held,
    ):
        pending = [pool.submit(_grade_in_pool, assignment, upload) for upload in uploads][::-1]
        try:
            while pending:
                yield pending.pop().result()
        except BrokenExecutor:
            raise SandboxError("a grading process was killed") from None


def _enlist(make_grader: Callable[[], Grader], lifeline: Connection, held: Connection) -> None:
    global _make_grader
    _make_grader = make_grader
    for number in (signal.SIGINT, signal.SIGTERM):  # the lifeline ends it, after its sandbox
        signal.signal(number, signal.SIG_IGN)
    held.close()
    threading.Thread(target=_leave_when_cut, args=(lifeline,)).start()


def _leave_when_cut(lifeline: Connection) -> None:
    """The parent's end closes when it finishes, is interrupted or is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    try:
        if _grader:
            _grader.sandbox.close()
    finally:
        os._exit(0)


def _grade_in_pool(assignment: Assignment, upload: Upload) -> Report | Fault:
    global _grader
    _grader = _grader or _make_grader()
    return _grade(_grader, assignment, upload)


def _grade(grader: Grader, assignment: Assignment, upload: Upload) -> Report | Fault:
    try:
        return grader.grade(read_upload(upload, assignment))
    except UserError:
        raise  # no other student would fare better
    except GraderError as error:
        return Fault(upload.student, assignment.name, str(error))
    except Exception:
        return Fault(upload.student, assignment.name, traceback.format_exc(limit=-3))
