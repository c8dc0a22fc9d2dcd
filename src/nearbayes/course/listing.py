"""Lists an assignment's tests, and finds the task that each one counts towards.

A test without `@task` counts towards the function, class or variable of the solution that it uses.
"""

import ast
import io
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from inspect import unwrap
from types import CodeType, ModuleType
from typing import Any, NamedTuple
from warnings import catch_warnings

import numpy as np
import pytest

from nearbayes.course import Course, Task, read_course_file
from nearbayes.course.blanks import defined_names
from nearbayes.course.imports import importing
from nearbayes.course.pytest_session import Session, fixture_functions, is_left_out
from nearbayes.locale import tr
from nearbayes.text import UserError

# A test function's node id, and which of its parametrized cases this is.
Key = tuple[str, int]


class Listed(NamedTuple):
    key: Key
    item: pytest.Function
    task: str
    weight: float


def keyed(items: Iterable[pytest.Function]) -> dict[Key, pytest.Function]:
    """Key each test by its function and place, since its id may show a value of the student's."""
    seen: Counter[str] = Counter()
    found = {}
    for item in items:
        function = item.nodeid.partition("[")[0]
        found[function, seen[function]] = item
        seen[function] += 1
    return found


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make the global random generators repeatable for a while."""
    states = random.getstate(), np.random.get_state()
    random.setstate(random.Random(seed).getstate())
    np.random.set_state(np.random.RandomState(seed % 2**32).get_state())
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def list_tests(course: Course, name: str, tasks: Iterable[str] = ()) -> list[Listed]:
    """List the tests that count, in pytest's order. Each goes to one of `tasks`, if given."""
    path, handouts = course.grader_path(name), course.handout_folder(name)
    if not path.is_file():
        problem = tr("The course has no grader {path}. Write it, or check --course.")
        raise UserError(problem.format(path=path))
    with importing([handouts], {}, handouts), redirect_stdout(io.StringIO()):
        solution = course.solution(name)
        names = list(tasks) or _solution_names(course, name)
        with (
            importing([handouts, path.parent], {name: solution}),
            seeded(0),
            catch_warnings(action="ignore"),
        ):
            session = Session(path, ordinary=True)
            try:
                if session.errors:
                    problem = tr("The grader {path} cannot be loaded:\n{error}")
                    raise UserError(problem.format(path=path, error=session.errors[0]))
                counted = {k: i for k, i in keyed(session.items).items() if not is_left_out(i)}
            finally:
                session.close()
    if not counted or not names:
        raise UserError(tr("{path} has no test of its solution that counts.").format(path=path))
    used = {key: _used(item, solution, names) for key, item in counted.items()}
    usual = Counter(task for task in used.values() if task).most_common(1) or [(names[-1], 0)]
    listed = []
    for key, item in counted.items():
        marker = item.get_closest_marker("task")
        rules = marker.args[0] if marker and marker.args else None
        task = getattr(rules, "task", None) or used[key] or usual[0][0]
        listed.append(Listed(key, item, task, getattr(rules, "weight", 1)))
    return listed


def tasks_of(course: Course, name: str) -> tuple[Task, ...]:
    """Make the tasks of an assignment whose settings list none. Each test is worth its weight."""
    tests = list_tests(course, name)
    points: dict[str, Any] = dict.fromkeys(_solution_names(course, name), 0)
    for test in tests:
        points[test.task] = points.get(test.task, 0) + test.weight
    return tuple(Task(task, worth) for task, worth in points.items() if worth)


def _solution_names(course: Course, name: str) -> list[str]:
    """List the functions, classes and variables that the solution defines at its top level."""
    nodes = ast.parse(read_course_file(course.solution_path(name))).body
    names = (name for node in nodes for name in sorted(defined_names(node)))
    return [name for name in dict.fromkeys(names) if not name.startswith("__")]


def global_names(function: Any) -> Iterator[str]:
    """Yield the globals and attributes that a function's code mentions."""
    codes = [getattr(unwrap(function), "__code__", None)]
    for code in codes:
        if isinstance(code, CodeType):
            yield from code.co_names
            codes += code.co_consts


def _used(item: pytest.Function, solution: ModuleType, names: list[str]) -> str | None:
    """Pick a test's task from the names that it uses.

    Functions and classes come first, then one that is in the test's own name, then the last.
    """
    title = item.nodeid.partition("::")[2].partition("[")[0].lower().replace("_", "")

    def merit(name: str) -> tuple[bool, int, int]:
        value, word = vars(solution).get(name), name.lower().replace("_", "")
        is_error = isinstance(value, type) and issubclass(value, BaseException)
        return callable(value) and not is_error, len(word) * (word in title), names.index(name)

    helpers = [getattr(item.cls, n, None) for n in ("setUp", "setUpClass", "setup_method")]
    for word in global_names(item.function):
        helpers += [getattr(item.cls, word, None), vars(item.module).get(word)]
    helpers = [
        h for h in helpers if callable(h) and getattr(h, "__module__", 0) != solution.__name__
    ]
    for functions in ([item.function], [*fixture_functions(item), *helpers]):
        if found := _mentioned(item, functions, solution).intersection(names):
            return max(found, key=merit)
    return None


def _mentioned(item: pytest.Function, functions: list[Any], solution: ModuleType) -> set[str]:
    """Return the solution's names that these functions, or the test's parameters, refer to."""
    words = {word for function in functions for word in global_names(function)}
    theirs = {word: vars(item.module)[word] for word in words & vars(item.module).keys()}
    cases = getattr(item, "callspec", None)
    values = [*theirs.values(), *(cases.params.values() if cases else ())]
    dotted = "student" in item.fixturenames or any(value is solution for value in values)
    return {
        name
        for name, value in vars(solution).items()
        if (name in words and (dotted or theirs.get(name, ...) is value))
        or (callable(value) and any(other is value or type(other) is value for other in values))
    }
