"""The pytest plugin: the graders' fixtures, and `--submission` for running them by hand."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from nearbayes.course import PUBLIC_SEED, Course
from nearbayes.course.listing import scoring_of
from nearbayes.course.pytest_session import generator_for
from nearbayes.grading.apart.examiner import Examiner
from nearbayes.grading.apart.proxy import Student, StudentProxy
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.wording import COMMON_MISTAKES
from nearbayes.grading.limits import limits_for
from nearbayes.grading.loading import Given, LoadedSubmission
from nearbayes.grading.opening import sandbox_for
from nearbayes.locale import tr
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.submission.pick import read_solution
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


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("nearbayes")
    group.addoption("--submission", type=Path, metavar="FILE", help="grade this, not the solution")
    group.addoption("--seed", type=int, default=PUBLIC_SEED, help="seed of the random inputs")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "task: counts towards a task's points")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """One file answers one assignment, so the other assignments' checks are left out."""
    path = config.getoption("submission")
    checks = [item for item in items if scoring_of(item)]
    if not path or not items:
        return
    if not checks:
        raise pytest.UsageError(
            tr("--submission needs tests with @task. For these, use `nearbayes check`.").en
        )
    course = _course_of(checks[0].path)
    try:
        files = course.layout(guess_assignment(path, course).name).checks
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    config.hook.pytest_deselected(
        items=[item for item in items if item.path.resolve() not in files]
    )
    items[:] = [item for item in items if item.path.resolve() in files]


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
    from nearbayes.grading.suite import Suite

    course, seed = _course_of(request.path), request.config.getoption("seed")
    assignment = course.assignment(_owner(request.path, course))
    given = request.config.getoption("submission")
    solution = read_solution(course.layout(assignment.name), assignment)
    submission = read_upload(Upload("", given.resolve()), assignment) if given else solution
    reference = Reference(course, assignment)
    with sandbox_for(course, assignment, confined=not why_unconfinable()) as box:
        load = partial(LoadedSubmission, box, assignment, given=Given.of(course, assignment))
        loaded = load(submission)
        suite = Suite(course, assignment, seed, load) if given else None

        def context_of(item: pytest.Item) -> CheckContext:
            rules, used = scoring_of(item), None
            if suite and rules:
                own = suite.solution_run(rules.task).used.items()
                name = getattr(item, "originalname", "")
                used = max(
                    (u for c, u in own if c.key[0].endswith(f"::{name}")), key=lambda u: u.seconds
                )
            proxy = StudentProxy(loaded, limits_for(assignment, used, rules))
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
    return Student(check_context.proxy, check_context.reference)


@pytest.fixture
def examiner(check_context: CheckContext) -> Examiner:
    return Examiner(check_context.proxy)


@pytest.fixture
def reference(check_context: CheckContext) -> Reference:
    return check_context.reference


@pytest.fixture
def seed(check_context: CheckContext) -> int:
    """The seed alone, for costly inputs that are cached and so are the same for every source."""
    return check_context.seed


@pytest.fixture
def rng(check_context: CheckContext) -> np.random.Generator:
    return generator_for(check_context.seed, check_context.digest, check_context.check)


def _course_of(test_file: Path) -> Course:
    return Course(next(folder for folder in test_file.parents if folder.name == "graders").parent)


def _owner(test_file: Path, course: Course) -> str:
    """Name the assignment that a file of checks belongs to."""
    owners = (name for name in course.names if test_file.resolve() in course.layout(name).checks)
    name = test_file.stem.removeprefix("test_")
    return name if name in course.names else next(owners, name)
