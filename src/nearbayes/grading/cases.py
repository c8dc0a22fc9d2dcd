"""The calls that a task's checks make of the solution: valid inputs that suit every student."""

import pickle
from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property
from typing import Any, NamedTuple, cast

from nearbayes.course import Assignment, Course
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.proxy import Exchange
from nearbayes.grading.runners.suite import Suite
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Call, Reply, Request
from nearbayes.submission.reader import Submission, parse_submission

MAX_BYTES, MAX_CASES = 8000, 200

Load = Callable[[Submission], LoadedSubmission]


class Case(NamedTuple):
    """A call of a top-level function, with plain data for arguments."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @classmethod
    def of(cls, call: Call) -> "Case | None":
        """Copy a call, unless an argument is a callback or stands for an object in a worker."""
        try:
            data = cls(call.name, tuple(call.args), call.kwargs).pickled()
            return None if b"nearbayes." in data else cls(*pickle.loads(data))
        except (pickle.PicklingError, TypeError, AttributeError):
            return None

    def pickled(self) -> bytes:
        return pickle.dumps(tuple(self))

    def ask(self, loaded: LoadedSubmission) -> Exchange:
        call = Call(loaded.assignment.seconds, self.name, self.args, self.kwargs)
        return Exchange(call, loaded.worker.ask(call))


class RecordingSubmission(LoadedSubmission):
    """A loaded submission that notes which calls it gets, and how much processor time they take.

    `cases` has the calls that can be made again in another worker, by their pickles, and `refused`
    has the pickles of those that raised. `names` has every name that was called.
    """

    def __init__(self, loaded: LoadedSubmission) -> None:
        vars(self).update(vars(loaded))
        self.cases: dict[bytes, Case] = {}
        self.refused: set[bytes] = set()
        self.names: set[str] = set()
        self.seconds = 0.0

    @property
    def worker(self) -> Worker:
        return cast(Worker, _RecordingWorker(super().worker, self))

    def _load(self, worker: Worker, spent: float) -> float:
        total = super()._load(worker, spent)
        self.seconds += total - spent
        return total

    def note(self, request: Request, reply: Reply) -> None:
        self.seconds += request.seconds if reply.limit else reply.seconds
        if isinstance(request, Call) and request.owner is None:
            self.names.add(request.name)
            case = Case.of(request)
            if case and len(self.cases) < MAX_CASES and len(key := case.pickled()) <= MAX_BYTES:
                self.cases[key] = case
                self.refused.update([key] if reply.error else [])


class _RecordingWorker:
    def __init__(self, worker: Worker, recording: RecordingSubmission) -> None:
        self._worker, self._recording = worker, recording

    def __getattr__(self, name: str) -> Any:
        return getattr(self._worker, name)

    def ask(self, request: Request) -> Reply:
        reply = self._worker.ask(request)
        self._recording.note(request, reply)
        return reply


class SolutionCases:
    """Runs a task's checks on the solution, once, the first time that its calls are needed."""

    def __init__(self, course: Course, assignment: Assignment, suite: Suite, load: Load) -> None:
        self._course, self._assignment, self._suite, self._load = course, assignment, suite, load
        self._record = cache(self._run_checks)

    @cached_property
    def solution(self) -> Submission:
        path = self._course.solution_path(self._assignment.name)
        return parse_submission("", path.name, path.read_bytes(), self._assignment)

    def load_solution(self) -> LoadedSubmission:
        return self._load(self.solution)

    def of(self, task: str) -> list[Case]:
        return list(self._record(task).cases.values())

    def returning(self, task: str) -> list[Case]:
        """Return the cases that the solution answers with a value, and not with an error."""
        recording = self._record(task)
        return [case for key, case in recording.cases.items() if key not in recording.refused]

    def names(self, task: str) -> set[str]:
        """Return the top-level names that a task is about: its own, or those its test calls."""
        return {task} if self.solution.bindings(task) else self._record(task).names

    def _run_checks(self, task: str) -> RecordingSubmission:
        with closing(RecordingSubmission(self.load_solution())) as recording:
            self._suite.run(task, recording)
        return recording
