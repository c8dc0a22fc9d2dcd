"""Graders in a process of their own, so that pytest never competes with the pages."""

import multiprocessing
import signal
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from nearbayes.course import Course
from nearbayes.report import Report
from nearbayes.store.inbox import Parcel
from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError
from nearbayes.web.venue import Venue

WARM_GRADERS = 3


class GraderProcess:
    """Started on first use, and again if it dies. Use each from one thread."""

    def __init__(self, venue: Venue) -> None:
        self._setup = (venue.course.root, venue.seed, venue.confined)
        self._process: multiprocessing.process.BaseProcess | None = None

    def warm_up(self, assignment: str) -> None:
        with suppress(UserError):  # the first submission will meet it again, and report it
            self._ask(assignment, None)

    def grade(self, parcel: Parcel, data: bytes) -> tuple[Report, str]:
        """The report, and the code that it is about."""
        result = self._ask(parcel.assignment, (parcel.learner, parcel.filename, data))
        assert result
        return result

    def stop(self) -> None:
        """Safe from any thread. The sandbox's processes end when their owner does."""
        if self._process:
            self._process.kill()
            self._process.join()

    def _ask(self, *request: object) -> tuple[Report, str] | None:
        if not (self._process and self._process.is_alive()):
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs, *self._setup))
                process.start()
            self._process = process
        try:
            self._pipe.send(request)
            answer: tuple[Report, str] | str | None = self._pipe.recv()
        except (EOFError, OSError):
            self.stop()
            answer = "The grading process ended."
        if isinstance(answer, str):
            raise UserError(answer)
        return answer


def _serve(pipe: Connection, root: Path, seed: int, confined: bool) -> None:
    """Answer until the server's end of the pipe closes, as it does when the server is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from nearbayes.grading.grader import Grader

    course = Course(root)
    warm: dict[str, Grader] = {}  # the most recently used comes last

    def answer(name: str, work: tuple[str, str, bytes] | None) -> tuple[Report, str] | None:
        assignment = course.assignment(name)
        warm[name] = warm.pop(name) if name in warm else Grader(course, assignment, seed, confined)
        if len(warm) > WARM_GRADERS:
            warm.pop(next(iter(warm))).close()
        if work is None:
            return None
        submission = parse_submission(*work, assignment)
        return warm[name].grade(submission), submission.source

    with suppress(EOFError, ConnectionError):
        while True:
            name, work = pipe.recv()
            try:
                result: object = answer(name, work)
            except Exception as error:
                result = "".join(traceback.format_exception_only(error)).strip()
                if name in warm:
                    warm.pop(name).close()
            pipe.send(result)
