"""The pytest plugin: the graders' fixtures, and `--submission` for running them by hand."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

from nearbayes.course import PUBLIC_SEED, Course
from nearbayes.grading.apart.proxy import Student, StudentProxy
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Failure, Scoring
from nearbayes.grading.feedback.wording import COMMON_MISTAKES
from nearbayes.grading.loading import Given, LoadedSubmission
from nearbayes.grading.opening import sandbox_for
from nearbayes.grading.runners.usage import SOLUTION_SECONDS
from nearbayes.locale import tr
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.sandbox.protocol import EVERY_PERMISSION
from nearbayes.text import UserError
from nearbayes.uploads.folders import Upload, guess_assignment, read_upload


@dataclass
class CheckContext:
    """What the fixtures of one check are made from. `digest` is the submission's."""

    check: str
    proxy: StudentProxy
    reference: Reference
    seed: int
    digest: int


# The engine leaves the check_context here before each check. Under plain pytest there is none.
CHECK_CONTEXT = pytest.StashKey[CheckContext]()


def scoring(item: pytest.Item) -> Scoring | None:
    marker = item.get_closest_marker("task")
    rules = marker.args[0] if marker and marker.args else None
    return rules if isinstance(rules, Scoring) else None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("nearbayes")
    group.addoption("--submission", type=Path, metavar="FILE", help="grade this, not the solution")
    group.addoption("--seed", type=int, default=PUBLIC_SEED, help="seed of the random inputs")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "task: counts towards a task's points")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """One file answers one assignment, so the other assignments' checks are left out."""
    path = config.getoption("submission")
    checks = [item for item in items if scoring(item)]
    if not path or not items:
        return
    if not checks:
        raise pytest.UsageError(
            tr("--submission needs tests with @task. For these, use `nearbayes check`.").en
        )
    course = _course_of(checks[0].path)
    try:
        grader = course.grader_path(guess_assignment(path, course).name)
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    config.hook.pytest_deselected(items=[item for item in items if item.path.resolve() != grader])
    items[:] = [item for item in items if item.path.resolve() == grader]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Under plain pytest, say which call failed, and fail a check whose inputs were changed."""
    __tracebackhide__ = True
    check_context = getattr(item, "funcargs", {}).get("check_context")
    if not check_context or CHECK_CONTEXT in item.config.stash:
        return (yield)
    try:
        yield
    except BaseException as error:
        error.add_note(f"The last call was {check_context.proxy.last}")
        raise
    if check_context.proxy.mutation:
        raise Failure(COMMON_MISTAKES["mutates-input"])
    return None


@pytest.fixture(scope="module")
def _context_of(request: pytest.FixtureRequest) -> Iterator[Callable[[pytest.Item], CheckContext]]:
    """Under plain pytest, give each check the limits and the permissions that grading would."""
    from nearbayes.grading.apart.runner import CheckRunner

    course, seed = _course_of(request.path), request.config.getoption("seed")
    assignment = course.assignment(request.path.stem.removeprefix("test_"))
    given = request.config.getoption("submission")
    path = given or course.solution_path(assignment.name)
    submission = read_upload(Upload("", path.resolve()), assignment)
    reference = Reference(course, assignment)
    with sandbox_for(course, assignment, confined=not why_unconfinable()) as box:
        load = partial(LoadedSubmission, box, assignment, given=Given.of(course, assignment))
        loaded = load(submission)
        runner = CheckRunner(course, assignment, seed, load, reference) if given else None

        def context_of(item: pytest.Item) -> CheckContext:
            proxy = StudentProxy(loaded, SOLUTION_SECONDS, reference, EVERY_PERMISSION)
            for check in chain(*runner.checks.values()) if runner else ():
                if runner and _within_file(check.item) == _within_file(item):
                    proxy = runner.proxy(check, loaded, runner.usage_of(check))
            return CheckContext(item.name, proxy, reference, seed, submission.digest)

        yield context_of
        loaded.close()


@pytest.fixture
def check_context(request: pytest.FixtureRequest) -> CheckContext:
    if CHECK_CONTEXT in request.config.stash:
        return request.config.stash[CHECK_CONTEXT]
    context: CheckContext = request.getfixturevalue("_context_of")(request.node)
    return context


@pytest.fixture
def student(check_context: CheckContext) -> Student:
    return Student(check_context.proxy)


@pytest.fixture
def examiner(check_context: CheckContext) -> StudentProxy:
    return check_context.proxy


@pytest.fixture
def reference(check_context: CheckContext) -> Reference:
    return check_context.reference


@pytest.fixture
def seed(check_context: CheckContext) -> int:
    """The seed alone, for costly inputs that are cached and so are the same for every source."""
    return check_context.seed


@pytest.fixture
def rng(check_context: CheckContext) -> np.random.Generator:
    """A generator whose numbers depend on the seed, the check and the submitted code.

    One source always gets the same inputs, and no source can hold the answers to its own.
    """
    key = f"{check_context.seed} {check_context.digest} {check_context.check}"
    return np.random.default_rng(np.frombuffer(sha256(key.encode()).digest(), "<u4"))


def _within_file(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


def _course_of(grader: Path) -> Course:
    return Course(grader.parents[1])
