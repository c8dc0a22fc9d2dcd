"""Graders in a process of their own, so that pytest and nbgrader never compete with the pages."""

import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from nearbayes.classroom.extra import require_nbgrader
from nearbayes.classroom.folder import ClassFolder
from nearbayes.course import Course
from nearbayes.grading.grader import Grader
from nearbayes.report import Report
from nearbayes.store.inbox import Parcel
from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError
from nearbayes.web.venue import OWNER, Venue

WARM_GRADERS = 3

Answer = tuple[Report, str] | str | None
"""A report with its code, the description of a fault, or nothing after a warm-up."""


class GraderProcess:
    """Started on first use, and again if it dies or the course is edited. For one thread."""

    def __init__(self, venue: Venue) -> None:
        self._setup = (venue.course.root, venue.seed, venue.confined, venue.folder)
        self._process: multiprocessing.process.BaseProcess | None = None
        self._edits: dict[Path, float] = {}

    def warm_up(self, assignment: str) -> None:
        with suppress(UserError):  # the first submission will meet it again, and report it
            self._ask(assignment, None)

    def grade(self, parcel: Parcel, data: bytes) -> tuple[Report, str]:
        """The report, and the code that it is about. In a class, both are filed by now."""
        result = self._ask(parcel.assignment, (parcel, data))
        assert result
        return result

    def stop(self) -> None:
        """Safe from any thread. The sandbox's processes end when their owner does."""
        if self._process:
            self._process.kill()
            self._process.join()

    def _ask(self, *request: object) -> tuple[Report, str] | None:
        edits = _last_edits(self._setup[0])
        if not (self._process and self._process.is_alive() and edits == self._edits):
            self.stop()
            self._edits = edits
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs, *self._setup))
                process.start()
            self._process = process
        try:
            self._pipe.send(request)
            answer: Answer = self._pipe.recv()
        except (EOFError, OSError):
            self.stop()
            answer = "The grading process ended."
        if isinstance(answer, str):
            raise UserError(answer)
        return answer


def _last_edits(course: Path) -> dict[Path, float]:
    patterns = ("assignments/*.yaml", "solutions/*.py", "graders/**/*.py")
    edits = {}
    for path in (path for pattern in patterns for path in course.glob(pattern)):
        with suppress(OSError):  # an editor's lock file is a link to nowhere
            edits[path] = path.stat().st_mtime
    return edits


class _Desk:
    """The process's own side. Every step may be repeated after a kill."""

    def __init__(self, root: Path, seed: int, confined: bool, folder: ClassFolder | None) -> None:
        self._course, self._seed, self._confined, self._folder = (
            Course(root),
            seed,
            confined,
            folder,
        )
        self._warm: dict[str, Grader] = {}  # the most recently used comes last
        if folder:
            require_nbgrader()

    def answer(self, name: str, work: tuple[Parcel, bytes] | None) -> Answer:
        try:
            if work:
                return self._file(*work) if self._folder else self._grade(*work)
            self._grader(name)
        except Exception as error:
            if name in self._warm:
                self._warm.pop(name).close()
            return f"{type(error).__name__}: {error}"
        return None

    def _file(self, parcel: Parcel, data: bytes) -> tuple[Report, str]:
        """Grade into the class folder. The instructor's own work is a trial, and stays out."""
        from nearbayes.classroom.recording import record_report
        from nearbayes.classroom.submitted import submit_file

        if not self._folder or parcel.learner == OWNER:
            return self._grade(parcel, data)
        receipt = submit_file(
            self._folder, parcel.learner, parcel.assignment, parcel.filename, data, parcel.at
        )
        report, source = self._grade(parcel, data)
        record_report(self._folder, report, receipt)
        return report, source

    def _grade(self, parcel: Parcel, data: bytes) -> tuple[Report, str]:
        assignment = self._course.assignment(parcel.assignment)
        submission = parse_submission(parcel.learner, parcel.filename, data, assignment)
        return self._grader(assignment.name).grade(submission), submission.source

    def _grader(self, name: str) -> Grader:
        warm, assignment = self._warm, self._course.assignment(name)
        if name not in warm:
            if len(warm) == WARM_GRADERS:
                warm.pop(next(iter(warm))).close()
            warm[name] = Grader(self._course, assignment, self._seed, self._confined)
        warm[name] = warm.pop(name)
        return warm[name]


def _serve(pipe: Connection, *setup: Any) -> None:
    """Answer until the server's end of the pipe closes, as it does when the server is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    desk = _Desk(*setup)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(desk.answer(*pipe.recv()))
