"""Lists an assignment's tests, with the points of each and the task that it counts towards.

A test without `@task` counts towards the function, class or variable of the solution that it uses.
"""

import ast
import io
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout, suppress
from inspect import getclosurevars, getsourcelines, isfunction, unwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, ModuleType
from typing import Any
from warnings import catch_warnings

import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Course, Task
from nearbayes.course.blanks import defined_names
from nearbayes.course.imports import importing
from nearbayes.course.layout import Layout
from nearbayes.course.pytest_session import (
    CheckKey,
    PytestSession,
    fixtures_of,
    is_left_out,
    options_for,
    options_for_checks,
    seed_globally,
)
from nearbayes.files.text import decode
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.text import EMPTY, SPACE, Text, UserError

CANNOT_LOAD = tr("The tests in {path} cannot be loaded:\n{error}")
_NO_TESTS = tr(
    "{name} has no test that counts. Write tests in {path}, put `>>>` examples in the solution's "
    "docstrings, or run: nearbayes course draft {name}"
)
_CANNOT_HIDE = tr("{test} is made by other code, so it cannot be hidden. Give it a def of its own.")
_UNREAD = tr("The tests in {path} are for {tool}, whose format nearbayes does not read.")
_UNREAD_FORMATS = {
    "check50": "check50",
    "autograding.json": "GitHub Classroom",
    "pedal": "Pedal",
    "pythonwhat": "DataCamp",
    "suite.yaml": "TESTed",
}
_SECRET_FILE = tr(
    "Homework could read {file} if its tests did, so it stays out of the sandbox. To keep it "
    "secret, write those tests with the `student` fixture. Otherwise move it to graders/{name}/."
)


class Scoring(Struct, frozen=True):
    """What a test counts towards, and how. `checks.task` explains the fields."""

    task: str
    weight: float
    blames: str | None = None
    property_only: bool = False
    seconds: float | None = None
    may_mutate: bool = False


class Check(Struct, frozen=True):
    """One test. It `draws` its inputs if it has our `rng` fixture, and `is_marked` by `@task`.

    `uses` are the solution's names that it may be about, the likeliest first. A hidden test has
    the file and the lines of its function in `hidden`.
    """

    key: CheckKey
    scoring: Scoring
    draws: bool
    is_marked: bool = True
    uses: tuple[str, ...] = ()
    hidden: tuple[str, int, int] | None = None

    @property
    def is_fresh(self) -> bool:
        """Whether it tests values on inputs that no earlier source was given."""
        return self.draws and not self.scoring.property_only


def scoring_of(item: pytest.Item) -> Scoring | None:
    """Return what a test's `@task` says, if it has one."""
    marker = item.get_closest_marker("task")
    rules = marker.args[0] if marker and marker.args else None
    return rules if isinstance(rules, Scoring) else None


def list_tests(course: Course, name: str, tasks: Sequence[str] = ()) -> list[Check]:
    """List the tests that count, in pytest's order. Each goes to one of `tasks`, if given."""
    layout = course.layout(name)
    key = hash(
        (*layout.solution.items(), *layout.given.items(), *map(Path.read_bytes, layout.checks))
    )
    if key not in course.listings:
        course.listings[key] = [*_checks(course, layout), *_together(layout)]
    if not any(test.scoring.weight for test in course.listings[key]):
        raise UserError(_why_nothing(layout))
    tests = course.listings[key]
    used = [next((n for n in test.uses if n in tasks or not tasks), None) for test in tests]
    usual = Counter(filter(None, used)).most_common(1) or [(tasks[-1] if tasks else name, 0)]
    return [
        replace(test, scoring=replace(test.scoring, task=test.scoring.task or task or usual[0][0]))
        for test, task in zip(tests, used, strict=True)
    ]


def tasks_of(course: Course, name: str) -> tuple[Task, ...]:
    """Make the tasks of an assignment whose settings list none. Each test is worth its weight."""
    points = dict.fromkeys(_definitions(course.layout(name)), 0.0)
    for scoring in (test.scoring for test in list_tests(course, name)):
        points[scoring.task] = points.get(scoring.task, 0) + scoring.weight
    rounded = ((task, round(total, 9)) for task, total in points.items() if total > 0)
    return tuple(Task(task, n if n % 1 else int(n)) for task, n in rounded)


def secret_file_advice(layout: Layout, error: str) -> Text:
    """Explain an error that names a data file in `graders/`, which no worker gets."""
    folder = layout.root / "graders"
    for path in sorted(folder.rglob("*")):
        is_flat = path.is_file() and not path.is_relative_to(layout.grader_folder)
        if is_flat and path.suffix not in (".py", ".pyc") and path.name in error:
            return _SECRET_FILE.format(file=path, name=layout.name)
    return EMPTY


def _checks(course: Course, layout: Layout) -> list[Check]:
    if not layout.checks:
        return []
    folder, solution = layout.root / "graders", course.solution(layout.name)
    with (
        _isolated([folder], None),
        closing(PytestSession(folder, options_for_checks(folder, layout.checks), [])) as session,
    ):
        return _listed(session, layout.checks, layout, folder, vars(solution))


def _together(layout: Layout) -> list[Check]:
    """Collect the tests beside the solution, in a folder that is laid out as a worker's is."""
    if not layout.tests:
        return []
    with TemporaryDirectory(prefix="nearbayes-") as temporary:
        folder = Path(temporary).resolve()
        for path, data in (layout.starters | layout.solution | layout.given).items():
            write_file(folder / path, data)
        with (
            _isolated([folder], folder),
            closing(PytestSession(folder, options_for(folder, layout.tests), [])) as session,
        ):
            files = [folder / path for path in session.test_files(layout.tests)]
            return _listed(session, files, layout, folder, {}) if files else []


@contextmanager
def _isolated(folders: list[Path], cwd: Path | None) -> Iterator[None]:
    """Let a course's tests be imported here, with the random numbers that a worker would have."""
    states = random.getstate(), np.random.get_state()
    with (
        importing(folders, {}, cwd),
        redirect_stdout(io.StringIO()),
        catch_warnings(action="ignore"),
    ):
        seed_globally(0)
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])


def _listed(
    session: PytestSession, files: list[Path], layout: Layout, folder: Path, names: dict[str, Any]
) -> list[Check]:
    """Collect and describe the tests. `names` are the solution's, unless the tests import it."""
    items = session.collect(files)
    if session.errors:
        error = session.errors[0].replace(f"{folder}/", "")
        said = CANNOT_LOAD.format(path=layout.grader_path, error=_without_libraries(error))
        raise UserError(SPACE.join(filter(None, [said, secret_file_advice(layout, error)])))
    own = {str(folder / path) for path in layout.modules}
    loaded = (m for m in list(sys.modules.values()) if type(m) is ModuleType)
    modules = [module for module in loaded if vars(module).get("__file__") in own]
    names = {k: v for module in modules for k, v in vars(module).items()} | names
    tests = {
        key: item
        for key, item in items.items()
        if isinstance(item, pytest.Function) and not is_left_out(item)
        if item.function.__module__ not in (module.__name__ for module in modules)
    }
    # On Gradescope, a test without a weight earns nothing.
    unweighted = 0 if any(hasattr(item.function, "__weight__") for item in tests.values()) else 1
    definitions, listed = _definitions(layout), []
    for key, item in tests.items():
        rules, weight = scoring_of(item), getattr(item.function, "__weight__", unweighted)
        draws = "rng" in item.fixturenames and "rng" not in fixtures_of(item)
        is_hidden = getattr(item.function, "__visibility__", "visible") != "visible"
        uses, place = _uses(item, names, definitions), _place(item, folder) if is_hidden else None
        listed.append(Check(key, rules or Scoring("", weight), draws, bool(rules), uses, place))
    return listed


def _without_libraries(traceback: str) -> str:
    """Cut a traceback down to the last lines, from the first frame that is the course's own."""
    lines = traceback.strip().split("\n")
    frames = [n for n, line in enumerate(lines) if line.startswith('  File "')]
    own = [n for n in frames if not lines[n].startswith(('  File "/', '  File "<'))]
    return "\n".join([*lines[own[-1] : own[-1] + 2], lines[-1]] if own else lines[-10:])


def _place(item: Any, folder: Path) -> tuple[str, int, int]:
    """Find a test's own `def`, also behind a decorator that keeps it only in a closure."""
    functions = [unwrap(item.function)]
    for function in functions:
        if "<locals>" not in function.__code__.co_qualname:
            lines, first = getsourcelines(function)
            file = Path(function.__code__.co_filename).relative_to(folder)
            return file.as_posix(), first, len(lines)
        inner = getclosurevars(function).nonlocals.values()
        functions += [unwrap(f) for f in inner if isfunction(f) and unwrap(f) not in functions]
    raise UserError(_CANNOT_HIDE.format(test=item.name))


def _why_nothing(layout: Layout) -> Text:
    path = layout.grader_path
    for name, data in layout.tests.items():
        for sign, tool in _UNREAD_FORMATS.items():
            if name.endswith(sign) or (name.endswith(".py") and sign.encode() in data):
                return _UNREAD.format(path=path, tool=tool)
    return _NO_TESTS.format(name=layout.name, path=path)


def _definitions(layout: Layout) -> dict[str, bool]:
    """Name what the solution defines at its top level, each with whether it is a variable."""
    found: dict[str, bool] = {}
    for path in layout.modules:
        with suppress(SyntaxError, ValueError):  # running the solution will say what is wrong
            for node in ast.parse(decode(layout.solution.get(path, b""))).body:
                found |= dict.fromkeys(sorted(defined_names(node)), not hasattr(node, "body"))
    return {name: kind for name, kind in found.items() if not name.startswith("__")}


def _words(function: Any) -> Iterator[Any]:
    """Yield the globals, attributes and constants that a function's code mentions."""
    inner = unwrap(function, stop=lambda each: "__wrapped__" not in dir(each))  # a mock has any
    codes = [getattr(inner, "__code__", None)]
    for code in codes:
        if isinstance(code, CodeType):
            yield from code.co_names
            codes += code.co_consts
        elif isinstance(code, str):
            yield code


def _uses(item: Any, solution: dict[str, Any], definitions: dict[str, bool]) -> tuple[str, ...]:
    """Rank the names that a test uses: in its own code, through helpers, or only as words.

    Functions and classes come first, then one that is in the test's own name, then the last.
    """
    title = f"{item.cls.__name__ if item.cls else ''}{item.originalname}".lower().replace("_", "")
    order, theirs = {name: n for n, name in enumerate(definitions)}, vars(item.module)

    def merit(name: str) -> tuple[bool, int, int]:
        value, word = solution.get(name), name.lower().replace("_", "")
        is_error = isinstance(value, type) and issubclass(value, BaseException)
        return callable(value) and not is_error, len(word) * (word in title), order[name]

    own = set(_words(item.function))
    helpers = [getattr(item.cls, n, None) for n in ("setUp", "setUpClass", "setup_method", *own)]
    helpers += [*fixtures_of(item).values(), *map(theirs.get, own)]
    homework = {id(value) for value in solution.values()}
    helped = {w for h in helpers if callable(h) and id(h) not in homework for w in _words(h)}
    texts = {theirs[word] for word in own if type(theirs.get(word)) is str}
    found = (
        *(_mentioned(item, words, solution) for words in (own, helped)),
        {name for name in own | helped | texts if definitions.get(name) is False},
    )
    return tuple(n for names in found for n in sorted(names & order.keys(), key=merit)[::-1])


def _mentioned(item: Any, words: set[str], solution: dict[str, Any]) -> set[str]:
    """Return the solution's names that these words, or the test's parameters, refer to."""
    theirs = {word: vars(item.module)[word] for word in words & vars(item.module).keys()}
    members = [vars(item.cls)[word] for word in words & vars(item.cls).keys()] if item.cls else []
    cases = getattr(item, "callspec", None)
    values = [*theirs.values(), *members, *(cases.params.values() if cases else ())]
    modules = (value for value in values if type(value) is ModuleType)
    dotted = [vars(module) for module in modules] + [solution] * ("student" in item.fixturenames)
    return {
        name
        for name, value in solution.items()
        if (name in words and any(names.get(name, ...) is value for names in (theirs, *dotted)))
        or (callable(value) and any(other is value or type(other) is value for other in values))
    }
