"""Runs learners' code for the site, in confined workers that grading does not share."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from nearbayes.course import Assignment, Course
from nearbayes.course.imports import imported_modules
from nearbayes.grading.loading import Given, LoadedSubmission
from nearbayes.labs import recording
from nearbayes.labs.listing import script_labs
from nearbayes.labs.run import Script, ScriptRun, why_it_failed
from nearbayes.locale import tr
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.pick import read_files
from nearbayes.text import UserError

T = TypeVar("T")

MAX_RUNNING = 4
MAX_UNFINISHED = 30
KEPT_SECONDS = 120
CALL_SECONDS = 10
MAX_SOURCE = 50_000
ALWAYS_PRELOADED = (recording.__name__, "nearbayes.labs.kit")
PLOTTING = {"matplotlib", "pylab", "seaborn"}

ONE_AT_A_TIME = tr("Your last run has not finished yet.")
QUEUE_FULL = tr("Many people are running code just now. Try again in a minute.")
NO_RESULT = tr("Your {task} gave no result. {cause}")
UNDEFINED = tr("Your last submission does not define it.")
TOO_LONG = tr("The lab runs submissions of up to {limit} characters.").format(limit=MAX_SOURCE)
UNWRITTEN = tr("It is not written yet.")


@dataclass
class QueuedRun:
    """A run that a learner has started. `done` is resolved or cancelled when the run has ended."""

    run: ScriptRun
    done: Future[None]
    id: str = field(default_factory=secrets.token_hex)
    touched: float = field(default_factory=time.monotonic)

    def stop(self) -> None:
        self.run.stop()
        self.done.cancel()  # which has an effect only while it is queued


class LabRunner:
    """Runs `MAX_RUNNING` pieces of code at once, and queues the rest. Any thread may use it."""

    def __init__(self, course: Course, confined: bool) -> None:
        self._course, self._confined = course, confined
        self._threads = ThreadPoolExecutor(MAX_RUNNING)
        self._lock = threading.Lock()
        self._sandboxes: dict[bool, Sandbox] = {}
        self._jobs: dict[str, QueuedRun] = {}
        self._calls: dict[str, Future[Any]] = {}

    def warm_up(self, source: str) -> None:
        """Start importing, in the background, the libraries that this code needs."""
        with self._sandbox(source):
            pass

    def start(self, learner: str, script: Script) -> QueuedRun:
        """Queue a run. It replaces the learner's previous one, which is stopped."""
        run = ScriptRun(script)
        with self._lock:
            if previous := self._jobs.pop(learner, None):
                previous.stop()
            self._make_room()
            job = self._jobs[learner] = QueuedRun(run, self._threads.submit(self._execute, run))
        return job

    def job(self, learner: str, job_id: str) -> QueuedRun | None:
        """Return the learner's run, unless a newer one has replaced it or it is long over."""
        job = self._jobs.get(learner)
        if not job or job.id != job_id:
            return None
        job.touched = time.monotonic()
        return job

    def submit(self, learner: str, work: Callable[[], T]) -> Future[T]:
        """Queue work that uses `function`. A learner has one such piece at a time."""
        with self._lock:
            self._make_room()
            if learner in self._calls:
                raise UserError(ONE_AT_A_TIME)
            future = self._calls[learner] = self._threads.submit(work)
        return future

    @contextmanager
    def function(
        self, assignment: Assignment, source: str, files: dict[str, bytes], task: str
    ) -> Iterator[Callable[..., Any]]:
        """Load a submission as for grading. The calls of its `task` share one time limit."""
        if len(source) > MAX_SOURCE:  # it is parsed in the server, while others wait for pages
            raise UserError(NO_RESULT.format(task=task, cause=TOO_LONG))
        file = assignment.file
        files = files | {file: source.encode(errors="replace")}
        submission = read_files("", files, assignment, graded=file)
        given = Given.of(self._course, assignment)
        seconds_left: float = CALL_SECONDS

        def call(*arguments: object) -> Any:
            nonlocal seconds_left
            reply = loaded.worker.call(task, *arguments, seconds=max(seconds_left, 0.01))
            seconds_left -= reply.seconds
            cause = why_it_failed(reply)
            if reply.error and "NotImplementedError" in reply.error.kinds:
                cause = UNWRITTEN
            if cause := cause or (None if reply.uncallable is None else UNDEFINED):
                cause = cause.format(seconds=CALL_SECONDS)
                raise UserError(NO_RESULT.format(task=task, cause=cause))
            return reply.value

        with (
            self._sandbox("") as sandbox,
            closing(LoadedSubmission(sandbox, assignment, submission, given)) as loaded,
        ):
            yield call

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.stop()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for sandbox in list(self._sandboxes.values()):
            sandbox.close()

    def _make_room(self) -> None:
        """Forget finished work, and refuse more if the queue is full."""
        old = time.monotonic() - KEPT_SECONDS
        self._calls = {who: call for who, call in self._calls.items() if not call.done()}
        self._jobs = {w: j for w, j in self._jobs.items() if j.touched > old or not j.done.done()}
        unfinished = sum(not job.done.done() for job in self._jobs.values())
        if unfinished + len(self._calls) >= MAX_UNFINISHED:
            raise UserError(QUEUE_FULL)

    def _execute(self, run: ScriptRun) -> None:
        with self._sandbox(run.script.source) as sandbox:
            run.execute(sandbox)

    @cached_property
    def _slow_modules(self) -> list[str]:
        """The modules that the course preloads. Every sandbox has NumPy."""
        modules = {"matplotlib.pyplot"}
        modules.update(*(lab.preload for lab in script_labs(self._course).values()))
        modules.update(*(assignment.preload for assignment in self._course.assignments.values()))
        return sorted(module for module in modules if module.partition(".")[0] != "numpy")

    @contextmanager
    def _sandbox(self, source: str) -> Iterator[Sandbox]:
        """Yield a sandbox, which has the slow modules only if the code imports one."""
        packages = PLOTTING | {module.partition(".")[0] for module in self._slow_modules}
        is_heavy = any(name.partition(".")[0] in packages for name in imported_modules(source))
        with self._lock:
            if is_heavy not in self._sandboxes:
                preload = [*ALWAYS_PRELOADED, *(self._slow_modules if is_heavy else ())]
                self._sandboxes[is_heavy] = Sandbox(
                    preload, confined=self._confined, hidden=self._course.roots
                )
            sandbox = self._sandboxes[is_heavy]
        try:
            yield sandbox
        except SandboxError:
            with self._lock:
                if self._sandboxes.get(is_heavy) is sandbox:  # the next run gets a new one
                    self._sandboxes.pop(is_heavy).close()
            raise
