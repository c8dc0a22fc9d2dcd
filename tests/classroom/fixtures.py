"""Classes at several stages of a term, each as a copy of its own."""

import shutil
import time

import pytest
from classroom.kit import DUE, NO_MANHATTAN, RIGHT, ROSTER, InstantGrader, Instructor, written


@pytest.fixture(scope="session")
def released_class(tmp_path_factory):
    root = tmp_path_factory.mktemp("released") / "ml101"
    run = Instructor(root)
    run("init", root, "--late-penalty", 10, "--timezone", "UTC")
    run("release", "distances", "--due", DUE)
    return root


@pytest.fixture(scope="session")
def graded_class(released_class, tmp_path_factory):
    """00429 is right and on time, bob lacks a task and is 25 hours late, and 张三 is missing."""
    run = copy_of(released_class, tmp_path_factory.mktemp("graded"))
    run("roster", written(run.root.parent / "roster.csv", ROSTER))
    run.hand_in("00429", RIGHT)
    run.hand_in("bob", NO_MANHATTAN, at="2030-03-06 13:00 UTC")
    run("grade", "distances", "--jobs", 1)
    return run.root


def copy_of(root, folder):
    return Instructor(shutil.copytree(root, folder / root.name))


@pytest.fixture
def empty(released_class, tmp_path):
    return copy_of(released_class, tmp_path)


@pytest.fixture
def enrolled(empty, tmp_path):
    empty("roster", written(tmp_path / "roster.csv", ROSTER))
    return empty


@pytest.fixture
def graded(graded_class, tmp_path):
    return copy_of(graded_class, tmp_path)


@pytest.fixture
def instant(monkeypatch):
    grader = InstantGrader()
    monkeypatch.setattr("nearbayes.classroom.grading.open_class_grader", lambda *_: grader)
    monkeypatch.setattr("nearbayes.grading.pool.available_cores", lambda: 1)
    return grader


@pytest.fixture
def run(enrolled, instant):
    """A class with a roster and no work, whose grader is `instant`."""
    return enrolled


@pytest.fixture
def in_shanghai():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Asia/Shanghai")
        time.tzset()
        yield
    time.tzset()
