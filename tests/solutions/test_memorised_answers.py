"""Answers that were seen before are worth at most a tenth of a task, under the public seed."""

import pytest
from tables import recorded_table, shares, with_table

from nearbayes.authoring.scaffold import new_assignment
from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader

COURSE = Course()


@pytest.fixture(scope="module", params=[*COURSE.assignments, "stats"])
def earned(request, tmp_path_factory):
    """A function from the code that answers, given the recorded table, to each task's share."""
    course = COURSE
    if request.param == "stats":
        new_assignment(root := tmp_path_factory.mktemp("course"), "stats")
        course = Course(root)
    assignment = course.assignment(request.param)
    with PytestGrader(course, assignment, confined=False) as grader:
        table = recorded_table(course, assignment, grader, 1 if request.param == "pipeline" else 3)
        yield lambda answer: shares(
            grader, assignment, with_table(course, assignment, table, answer)
        )


@pytest.mark.parametrize(
    "fallback", ["raise ValueError", "return 0.5", "return None", "return [1]"]
)
def test_a_table_with_a_fallback(earned, fallback):
    result = earned(f"if key in TABLE: return look_up(key)\n    {fallback}")
    assert all(0 < share <= 0.1 for share in result.values()), result


def test_a_table_adds_at_most_a_tenth_to_any_function(earned):
    """Right work that fails every call in the table loses all that a table could gain."""
    result = earned("return 1 / 0 if key in TABLE else right()")
    assert all(0.9 <= share < 1 for share in result.values()), result
