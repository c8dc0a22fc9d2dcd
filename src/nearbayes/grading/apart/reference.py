"""The `reference` fixture, which runs the solution in the grader."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from copy import deepcopy
from functools import cached_property, lru_cache
from inspect import signature
from io import StringIO
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from nearbayes.course import Assignment, Course, read_course_file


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
    def __functions__(self) -> dict[str, tuple[str, ...]]:
        """The parameters of each plain function, found without importing any library."""
        tree = ast.parse(read_course_file(self._course.solution_path(self._assignment.name)))
        plain = [n for n in tree.body if isinstance(n, ast.FunctionDef) and not n.decorator_list]
        others = (node for other in tree.body if other not in plain for node in ast.walk(other))
        rebound = {n.id for n in others if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        return {n.name: _parameter_names(n.args) for n in plain if n.name not in rebound}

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


def _parameter_names(spec: ast.arguments) -> tuple[str, ...]:
    parameters = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
    return tuple(parameter.arg for parameter in parameters if parameter)


def is_function(reference: Reference, name: str) -> bool:
    """Whether the solution has a function of this name."""
    return name in reference.__functions__ or isinstance(
        vars(reference.__solution__).get(name), FunctionType
    )


@lru_cache(maxsize=256)
def parameters_of(reference: Reference, name: str, method: str = "") -> tuple[str, ...]:
    """Name the parameters of the solution's function or class, or of a method of that class."""
    if not method and name in reference.__functions__:
        return reference.__functions__[name]
    try:
        found = getattr(reference.__solution__, name)
        names = tuple(signature(getattr(found, method) if method else found).parameters)
    except (AttributeError, TypeError, ValueError):
        return ()
    return names[1:] if method and names[:1] == ("self",) else names
