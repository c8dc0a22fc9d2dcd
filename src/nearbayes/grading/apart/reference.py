"""The `reference` fixture, which runs the solution in the grader."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from copy import deepcopy
from functools import cached_property
from io import StringIO
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from nearbayes.course import Assignment, Course
from nearbayes.submission.pick import read_solution
from nearbayes.submission.reader import Submission


class Reference:
    """The `reference` fixture: the solution's functions, classes and variables.

    A function gets a copy of its arguments.
    """

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._has_handouts = course.handout_folder(assignment.name).is_dir() or assignment.modules

    @cached_property
    def __solution__(self) -> ModuleType:
        with redirect_stdout(StringIO()):
            return self._course.solution(self._assignment.name)

    @cached_property
    def __source__(self) -> Submission:
        return read_solution(self._course.layout(self._assignment.name), self._assignment)

    def __reduce__(self) -> NoReturn:
        raise TypeError("`reference` cannot be passed to homework, which could then read it")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self.__solution__, name)
        if not isinstance(value, FunctionType):
            return value if callable(value) or isinstance(value, ModuleType) else deepcopy(value)

        def call(*args: object, **kwargs: object) -> Any:
            args, kwargs = deepcopy((args, kwargs))
            with running(self):
                return value(*args, **kwargs)

        return call


@contextmanager
def running(reference: Reference) -> Iterator[ModuleType]:
    """Give the solution itself, to be run beside the handouts and without printing."""
    name, solution = reference._assignment.name, reference.__solution__
    beside = reference._has_handouts and reference._course.beside_handouts(name)
    with beside or nullcontext(), redirect_stdout(StringIO()):
        yield solution


def is_function(reference: Reference, name: str) -> bool:
    """Whether a name is no class or variable of the solution. A plain `def` need not be run."""
    if any(each.source.startswith("def ") for each in reference.__source__.bindings(name)[-1:]):
        return True
    return isinstance(vars(reference.__solution__).get(name, is_function), FunctionType)
