"""The reference solution: remembered for the checks, and lent to a student's worker."""

import pickle
from collections.abc import Callable
from functools import cached_property, lru_cache
from inspect import signature
from types import ModuleType
from typing import Any

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.sandbox.client import Sandbox, Worker
from nearbayes.sandbox.protocol import Call, Reply


class Reference:
    """The `reference` fixture. Each distinct call is computed once, on a copy of its arguments."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._compute = lru_cache(maxsize=4096)(self._compute_afresh)

    @cached_property
    def _module(self) -> ModuleType:
        return self._course.solution(self._assignment.name)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: pickle.loads(
            self._compute(pickle.dumps((name, args, kwargs)))
        )

    def _compute_afresh(self, call: bytes) -> bytes:
        name, args, kwargs = pickle.loads(call)
        return pickle.dumps(getattr(self._module, name)(*args, **kwargs))


class ReferenceLender:
    """Answers a student's calls of a helper from a worker of its own.

    The arguments are the student's, so they must meet the limits, and the source must stay out of
    the student's process: hence neither here nor there.
    """

    def __init__(self, sandbox: Sandbox, course: Course, assignment: Assignment) -> None:
        self._sandbox, self._course, self._assignment = sandbox, course, assignment
        self._worker: Worker | None = None

    def __call__(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Reply:
        seconds = self._assignment.seconds
        if not (self._worker and self._worker.alive):
            self._worker = self._sandbox.worker(megabytes=self._assignment.megabytes)
            source = read_course_file(self._course.solution_path(self._assignment.name))
            self._worker.run(source, seconds=10 * seconds)
        # The student's version may take extra, optional arguments. The solution does not.
        known = self._parameters[name]
        kwargs = {key: value for key, value in kwargs.items() if key in known}
        return self._worker.ask(
            Call(seconds, name, tuple(args[: len(known)]), kwargs, pickled=True)
        )

    @cached_property
    def _parameters(self) -> dict[str, list[str]]:
        solution = vars(self._course.solution(self._assignment.name))
        return {n: list(signature(solution[n]).parameters) for n in self._assignment.task_names}

    def close(self) -> None:
        if self._worker:
            self._worker.close()
