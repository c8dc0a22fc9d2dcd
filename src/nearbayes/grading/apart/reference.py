"""Runs the reference solution, for the checks and on behalf of a student's worker."""

import ast
import pickle
from contextlib import nullcontext, redirect_stdout
from copy import deepcopy
from functools import cached_property, lru_cache
from inspect import signature
from io import BytesIO, StringIO
from types import FunctionType, ModuleType
from typing import Any

from numpy import ndarray

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.owner_link import reduce_array
from nearbayes.sandbox.protocol import Call, Reply
from nearbayes.sandbox.workers import Sandbox

_UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError)


class Reference:
    """The `reference` fixture: the solution's functions, classes and variables.

    A function gets a copy of its arguments, and its latest results are remembered.
    """

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._has_handouts = course.handout_folder(assignment.name).is_dir()
        self._compute = lru_cache(maxsize=1024)(self._compute_afresh)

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

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self.__solution__, name)
        if not isinstance(value, FunctionType):
            return value if callable(value) or isinstance(value, ModuleType) else deepcopy(value)

        def call(*args: object, **kwargs: object) -> Any:
            try:
                key = _pickled((name, args, kwargs))
            except _UNPICKLABLE:
                return self._call(name, *deepcopy((args, kwargs)))
            result = self._compute(key)
            return pickle.loads(result) if result else self._call(*pickle.loads(key))

        return call

    def _compute_afresh(self, call: bytes) -> bytes | None:
        result = self._call(*pickle.loads(call))
        try:
            return _pickled(result)
        except _UNPICKLABLE:
            return None

    def _call(self, name: str, args: Any, kwargs: Any) -> Any:
        beside = self._has_handouts and self._course.beside_handouts(self._assignment.name)
        with beside or nullcontext(), redirect_stdout(StringIO()):
            return getattr(self.__solution__, name)(*args, **kwargs)


class _Pickler(pickle.Pickler):
    def reducer_override(self, item: Any) -> Any:
        if type(item) is not ndarray:
            return NotImplemented
        quick = reduce_array(item)
        return item.__reduce__() if quick is NotImplemented else quick  # a copy that is writable


def _pickled(value: object) -> bytes:
    _Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


def _parameter_names(spec: ast.arguments) -> tuple[str, ...]:
    parameters = (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg)
    return tuple(parameter.arg for parameter in parameters if parameter)


def is_function(reference: Reference, name: str) -> bool:
    """Whether the solution has a function of this name."""
    return name in reference.__functions__ or isinstance(
        vars(reference.__solution__).get(name), FunctionType
    )


@lru_cache(maxsize=256)
def parameters_of(reference: Reference, name: str, of_class: str = "") -> tuple[str, ...]:
    """The names of the parameters of a function, class or method of the solution."""
    if not of_class and name in reference.__functions__:
        return reference.__functions__[name]
    owner = getattr(reference.__solution__, of_class, None) if of_class else reference.__solution__
    try:
        names = tuple(signature(getattr(owner, name)).parameters)
    except (AttributeError, TypeError, ValueError):
        return ()
    return names[1:] if of_class and names[:1] == ("self",) else names


class ReferenceLender:
    """Answers a student's calls of a helper from a worker of its own.

    It cannot run in this process, because the student chooses its arguments and they must meet the
    limits. It cannot run in the student's worker, who could then read it.
    """

    def __init__(self, sandbox: Sandbox, course: Course, assignment: Assignment) -> None:
        self._sandbox, self._course, self._assignment = sandbox, course, assignment
        self._worker: Worker | None = None
        self._reference = Reference(course, assignment)

    def __call__(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Reply:
        seconds = self._assignment.seconds
        if not (self._worker and self._worker.alive):
            self._worker = self._sandbox.worker(
                megabytes=self._assignment.megabytes,
                files=self._course.handout_files(self._assignment.name),
            )
            source = read_course_file(self._course.solution_path(self._assignment.name))
            self._worker.run(source, seconds=10 * seconds)
        # The student's version may take extra, optional arguments. The solution does not.
        known = parameters_of(self._reference, name)
        kwargs = {key: value for key, value in kwargs.items() if key in known}
        return self._worker.ask(
            Call(seconds, name, tuple(args[: len(known)]), kwargs, pickled=True)
        )

    def close(self) -> None:
        if self._worker:
            self._worker.close()
