"""A fault of the machine stops the run, and is never a student's mark."""

import pytest
from homework import manhattan_that, needs_confinement, script
from samples import submission

from nearbayes.authoring.scaffold import new_assignment
from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.text import UserError

pytestmark = needs_confinement


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("__import__('os').sched_setaffinity(0, __import__('os').sched_getaffinity(0))", "Permi"),
        ("'nearbayes-' in __file__ and __import__('os').abort()", "crashed"),
    ],
    ids=["refusal", "crash"],
)
def test_a_model_answer_that_fails_in_the_sandbox_stops_the_run(tmp_path, line, said):
    new_assignment(tmp_path, "stats")
    course = Course(tmp_path)
    path, assignment = course.solution_path("stats"), course.assignment("stats")
    path.write_text(path.read_text().replace("    return ", f"    {line}\n    return "))
    with (
        PytestGrader(course, assignment) as grader,
        pytest.raises(UserError, match=said) as stopped,
    ):
        grader.grade(submission(assignment, path.read_text()))
    assert "model answer to stats_mean fails" in str(stopped.value)


def test_linear_algebra_that_crashes_stops_the_run(course, distances, monkeypatch):
    crash = "import os; os.abort()"
    monkeypatch.setattr("nearbayes.grading.grader._LINEAR_ALGEBRA", crash)
    with PytestGrader(course, distances) as grader, pytest.raises(UserError, match="NumPy"):
        grader.grade(submission(distances, script(manhattan=manhattan_that(crash))))
