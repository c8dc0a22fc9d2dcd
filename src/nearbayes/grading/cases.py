"""The calls that a task's checks make of the solution: valid inputs that suit every student."""

import pickle
import sys
from contextlib import closing
from functools import cache, cached_property
from io import BytesIO
from types import FunctionType
from typing import Any, NamedTuple, cast

from nearbayes.course import Assignment, Course
from nearbayes.grading.compare import same
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.loading import Load, LoadedSubmission, read_solution
from nearbayes.grading.notation import PRINTED, show
from nearbayes.grading.runners.suite import Suite
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.mirrors import is_mirror
from nearbayes.sandbox.protocol import Call, Reply
from nearbayes.submission.reader import Submission, parse_submission

MAX_BYTES, MAX_CASES, MAX_NEW_CALLS = 8000, 200, 20
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "pandas", "scipy"}


class Case(NamedTuple):
    """A call of a top-level function, with plain data for arguments."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @classmethod
    def of(cls, call: Call) -> "Case | None":
        """Copy a call, unless it involves a callback, or an object of a test's or a worker's."""
        if call.op != "call" or call.owner is not None:
            return None
        try:
            _PlainPickler(data := BytesIO()).dump((call.name, tuple(call.args), call.kwargs))
        except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
            return None
        return cls(*pickle.loads(data.getvalue()))

    def pickled(self) -> bytes:
        return pickle.dumps(tuple(self))

    def ask(self, loaded: LoadedSubmission) -> Exchange:
        call = Call(
            loaded.assignment.seconds, self.name, self.args, self.kwargs, printing=PRINTED + 2
        )
        return Exchange(call, loaded.worker.ask(call))


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, item: Any) -> Any:
        named = issubclass(type(item), type | FunctionType)
        if is_mirror(item) or _package(item if named else type(item)) not in _LIBRARIES:
            raise pickle.PicklingError
        return NotImplemented


def _package(named: Any) -> str:
    return str(named.__module__).partition(".")[0]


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

    def note(self, call: Call, case: Case | None, reply: Reply) -> None:
        self.seconds += call.seconds if reply.limit else reply.seconds
        if call.owner is None and call.op in ("call", "get"):
            self.names.add(call.name)
        if case and len(self.cases) < MAX_CASES and len(key := case.pickled()) <= MAX_BYTES:
            self.cases[key] = case
            self.refused.update([key] if reply.error else [])


class _RecordingWorker:
    def __init__(self, worker: Worker, recording: RecordingSubmission) -> None:
        self._worker, self._recording = worker, recording

    def __getattr__(self, name: str) -> Any:
        return getattr(self._worker, name)

    def ask(self, call: Call) -> Reply:
        case = Case.of(call)  # first, since the call may change its arguments
        reply = self._worker.ask(call)
        self._recording.note(call, case, reply)
        return reply


class SolutionCases:
    """Runs a task's checks on the solution, once, the first time that its calls are needed."""

    def __init__(self, course: Course, assignment: Assignment, suite: Suite, load: Load) -> None:
        self._course, self._assignment, self._suite, self._load = course, assignment, suite, load
        self._record = cache(lambda task: self._record_calls(task, self.solution))

    @cached_property
    def solution(self) -> Submission:
        return read_solution(self._course, self._assignment)

    def load_solution(self) -> LoadedSubmission:
        return self._load(self.solution)

    def of(self, task: str, returning: bool = False) -> list[Case]:
        """Return a task's cases or, with `returning`, those where the solution does not raise."""
        recording, names = self._recording(task), self.names(task)
        cases = (pair for pair in recording.cases.items() if pair[1].name in names)
        return [case for key, case in cases if not (returning and key in recording.refused)]

    def is_partly_right(self, task: str, loaded: LoadedSubmission) -> bool:
        """Whether it is right on half of some new calls, with two different answers among them.

        This tells a function from a table where a task's only `rng` check has failed as a whole.
        """
        unseen, right = self._drawn_for(task, loaded.submission)[:MAX_NEW_CALLS], []
        with closing(self.load_solution()) as solution:
            for case in unseen:
                got, expected = case.ask(loaded).reply, case.ask(solution).reply
                if got.limit:
                    return False
                if not (got.error or expected.error) and same(got.value, expected.value):
                    right.append(show(expected.value))
        return 2 * len(right) >= len(unseen) and len(set(right)) > 1

    def _drawn_for(self, task: str, submission: Submission) -> list[Case]:
        """Return cases that depend on a submission's code, so that it cannot hold their answers."""
        source = f"{self.solution.source}\n_drawn_for = {submission.digest}\n".encode()
        redrawn = parse_submission("", self.solution.file, source, self._assignment)
        recording, known = self._record_calls(task, redrawn), self._recording(task).cases
        old = known.keys() | recording.refused
        return [c for key, c in recording.cases.items() if key not in old and c.name == task]

    def names(self, task: str) -> set[str]:
        """Return the top-level names that a task is about: its own, or those its tests use."""
        if self.solution.bindings(task):
            return {task}
        return {name for name in self._recording(task).names if self.solution.bindings(name)}

    def _recording(self, task: str) -> RecordingSubmission:
        """An ordinary test file runs whole, whichever task is asked for."""
        return self._record(self._assignment.task_names[0] if self._suite.is_ordinary else task)

    def _record_calls(self, task: str, solution: Submission) -> RecordingSubmission:
        with closing(RecordingSubmission(self._load(solution))) as recording:
            self._suite.run(task, recording)
        return recording
