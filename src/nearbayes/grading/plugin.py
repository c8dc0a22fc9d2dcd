"""The pytest plugin: the graders' fixtures, and `--submission` for running them by hand."""

import zlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from nearbayes.course import PUBLIC_SEED, Course
from nearbayes.grading.checks import Failure, Scoring
from nearbayes.grading.examiner import Examiner, Student
from nearbayes.grading.program import Program
from nearbayes.grading.reference import Reference
from nearbayes.grading.wording import COMMON_MISTAKES
from nearbayes.sandbox.client import Sandbox
from nearbayes.sandbox.confinement import obstacle
from nearbayes.submission.folders import Upload, guess_assignment, read_upload
from nearbayes.text import UserError


@dataclass
class Sitting:
    """What the fixtures of one check are made from."""

    check: str
    examiner: Examiner
    reference: Reference
    seed: int


# The engine leaves the sitting here before each check. Under plain pytest there is none.
SITTING = pytest.StashKey[Sitting]()


def scoring(item: pytest.Item) -> Scoring | None:
    marker = item.get_closest_marker("task")
    return marker.args[0] if marker else None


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
    if not path or not checks:
        return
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
    sitting = getattr(item, "funcargs", {}).get("sitting")
    if not sitting or SITTING in item.config.stash:
        return (yield)
    try:
        yield
    except BaseException as error:
        error.add_note(f"The last call was {sitting.examiner.last}")
        raise
    if sitting.examiner.mutation:
        raise Failure(COMMON_MISTAKES["mutates-input"])
    return None


@pytest.fixture(scope="module")
def _loaded(request: pytest.FixtureRequest) -> Iterator[tuple[Program, Reference]]:
    course = _course_of(request.path)
    assignment = course.assignment(request.path.stem.removeprefix("test_"))
    path = request.config.getoption("submission") or course.solution_path(assignment.name)
    submission = read_upload(Upload("", path.resolve()), assignment)
    with Sandbox(assignment.preload, confined=not obstacle(), hidden=[course.root]) as sandbox:
        program = Program(sandbox, assignment, submission)
        yield program, Reference(course, assignment)
        program.close()


@pytest.fixture
def sitting(request: pytest.FixtureRequest) -> Sitting:
    if SITTING in request.config.stash:
        return request.config.stash[SITTING]
    program, reference = request.getfixturevalue("_loaded")
    rules = scoring(request.node)
    seconds = (rules and rules.seconds) or program.assignment.seconds
    examiner = Examiner(program, seconds)
    return Sitting(request.node.name, examiner, reference, request.config.getoption("seed"))


@pytest.fixture
def student(sitting: Sitting) -> Student:
    return Student(sitting.examiner)


@pytest.fixture
def examiner(sitting: Sitting) -> Examiner:
    return sitting.examiner


@pytest.fixture
def reference(sitting: Sitting) -> Reference:
    return sitting.reference


@pytest.fixture
def seed(sitting: Sitting) -> int:
    """For inputs that are costly to make: build them in a cached function of the seed."""
    return sitting.seed


@pytest.fixture
def rng(sitting: Sitting) -> np.random.Generator:
    """The same numbers for every student, and other numbers for every check and seed."""
    return np.random.default_rng([sitting.seed, zlib.crc32(sitting.check.encode())])


def _course_of(grader: Path) -> Course:
    return Course(grader.parents[1])
