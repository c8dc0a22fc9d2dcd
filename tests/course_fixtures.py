"""The built-in course, and a grader of its first assignment."""

import pytest
from msgspec.structs import replace
from samples import submission

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.confinement import why_unconfinable


@pytest.fixture(scope="session")
def course():
    return Course()


@pytest.fixture(scope="session")
def distances(course):
    """With small limits, so that runaway homework is stopped soon and is harmless if it is not."""
    return replace(course.assignment("distances"), seconds=0.5, megabytes=200)


@pytest.fixture(scope="session")
def grade(course, distances):
    with PytestGrader(course, distances, confined=not why_unconfinable()) as grader:
        yield lambda source, suffix=".py": grader.grade(submission(distances, source, suffix))
