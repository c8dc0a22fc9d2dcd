"""Runs staff's slow actions one after another, each in a process of its own.

nbgrader changes the working directory, and graders must never run in the server's process. The
class's record keeps each page's latest jobs, so that their outcomes outlast the server.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.adapters.nbgrader.mirror.sync import open_class, try_sync
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.grading import grade_class
from nearbayes.classroom.similarity.evidence import Passage
from nearbayes.classroom.similarity.report import compared_code, describe_pair, pairs_in_class
from nearbayes.locale import tr
from nearbayes.store.database import Database
from nearbayes.store.records import now
from nearbayes.text import Text, UserError, for_site
from nearbayes.web.request.refusal import BROKEN

JOBS_KEPT = 10
PAIRS_SHOWN = 30
INTERRUPTED = tr("This was interrupted before it had finished. Nothing is lost: start it again.")


class ShownPair(Struct, frozen=True):
    """Two students whose work is alike, with each one's code by file as it was compared."""

    students: tuple[str, str]
    passages: tuple[tuple[Passage, Passage], ...]
    who: Text
    evidence: Text
    code: list[dict[str, str]]
    score: float | None = None


class JobResult(Struct, frozen=True):
    """What a job has to say, or the `error` that stopped it."""

    lines: list[Text] = []
    pairs: list[ShownPair] = []
    error: Text | None = None


class Job(Struct, frozen=True):
    """One action, known by the time `at` which it was asked for. It ends with an outcome."""

    label: Text
    at: datetime
    outcome: JobResult | None = None


JobAction = Callable[..., list[Text] | JobResult]
"""It takes a gradebook, an assignment's name and its own options."""


class _Page(Struct):
    jobs: list[Job] = []


class Jobs:
    def __init__(self, folder: ClassFolder) -> None:
        self._folder = folder
        self._queue, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._started: dict[datetime, tuple[object, Future[JobResult]]] = {}
        self._process: BaseProcess | None = None

    def on(self, database: Database, page: str) -> list[Job]:
        """Return the latest jobs that this page shows, newest first."""
        lost = JobResult(error=INTERRUPTED)
        with self._lock:
            return [
                job if job.outcome or job.at in self._started else replace(job, outcome=lost)
                for job in _stored(database, page)
            ]

    def start(
        self, page: str, label: Text, action: JobAction, name: str, **options: Any
    ) -> Future[JobResult]:
        """Queue an action on an assignment, unless the same call is still waiting."""
        call = _act, self._folder.root, action, name, options
        with self._lock:
            for other, future in self._started.values():
                if other == call and not (future.running() or future.done()):
                    return future
            self._save(page, job := Job(label, now()))
            future = self._queue.submit(self._finish, page, job, call)
            self._started[job.at] = call, future
        return future

    def keep(self, page: str, label: Text, lines: list[Text]) -> None:
        """Keep the report of an action that has been done already."""
        self._save(page, Job(label, now(), JobResult(for_site(lines))))

    def close(self) -> None:
        """Stop at once. Every action can be run again after an interruption."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.terminate()

    def _finish(self, page: str, job: Job, call: tuple[Any, ...]) -> JobResult:
        try:
            outcome = self._run(*call)
            self._save(page, replace(job, outcome=outcome))
            return outcome
        finally:
            with self._lock:
                del self._started[job.at]

    def _run(self, *call: Any) -> JobResult:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        with receiver:
            with sender:
                process = context.Process(target=_answer, args=(sender, *call))
                process.start()
            self._process = process
            try:
                outcome: JobResult | None = receiver.recv()
            except EOFError:
                outcome = None
            process.join()
        was_killed = (process.exitcode or 0) < 0
        return outcome or JobResult(error=INTERRUPTED if was_killed else BROKEN)

    def _save(self, page: str, job: Job) -> None:
        with Database(self._folder.store_path, create=False) as database, database.transaction():
            jobs = {each.at: each for each in (*_stored(database, page), job)}
            latest = [jobs[at] for at in sorted(jobs, reverse=True)[:JOBS_KEPT]]
            database.put("state", key=f"jobs{page}", value=_Page(latest))


def grade(book: Gradebook, name: str, by: str, force: bool) -> list[Text]:
    run = grade_class(book, name, by, force=force, meanwhile=lambda: try_sync(book))
    return [*run.lines(), *run.fault_lines()]


def compare(book: Gradebook, name: str) -> JobResult:
    pairs = [
        ShownPair(
            p.students, p.passages, *describe_pair(p, book), compared_code(book, name, p), p.score
        )
        for p in pairs_in_class(book, name, PAIRS_SHOWN)
    ]
    return JobResult(pairs=pairs)


def _act(root: Path, action: JobAction, name: str, options: dict[str, Any]) -> JobResult:
    with open_class(ClassFolder(root), name) as book:
        said = action(book, name, **options)
    return said if isinstance(said, JobResult) else JobResult(for_site(said))


def _stored(database: Database, page: str) -> list[Job]:
    return (database.record(_Page, "state", key=f"jobs{page}") or _Page()).jobs


def _answer(sender: Connection, function: Callable[..., JobResult], *arguments: Any) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as on Ctrl-C
    try:
        sender.send(function(*arguments))
    except UserError as error:
        sender.send(JobResult(error=error.text))
    except KeyboardInterrupt:
        sender.send(JobResult(error=INTERRUPTED))
