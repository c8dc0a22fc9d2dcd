"""The graders on synthetic work that was written without sight of them."""

import pytest
from samples import LEAKS, cases, right_solutions, submission, wrong_cases

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.confinement import why_unconfinable

SEED = 2718  # not the public one, which `course verify` covers


@pytest.mark.parametrize("name", Course().assignments)
def test_right_work_passes_and_wrong_work_is_named(course, name):
    assignment = course.assignment(name)
    # A sample where each case costs a second; benchmarks/accuracy.py tries them all.
    step = 7 if name == "pipeline" else 1
    with PytestGrader(course, assignment, SEED, confined=not why_unconfinable()) as grader:
        for style, source in right_solutions(name).items():
            assert grader.grade(submission(assignment, source)).next_task is None, style
        for case in list(cases(name, "unusual"))[::step]:
            report = grader.grade(submission(assignment, case.source), [case.task])
            assert report.next_task is None, case.place
        results = {
            case: grader.grade(submission(assignment, case.source), [case.task]).tasks[0]
            for case in wrong_cases(name)[::step]
        }
    assert [c.place for c, r in results.items() if r.score == r.max_score] == []
    assert [
        c.place for c, r in results.items() if (c.mistake in LEAKS) != (r.mistake in LEAKS)
    ] == []
    assert all(r.score <= r.max_score / 2 for r in results.values() if r.mistake in LEAKS)
    named = [r.mistake == c.mistake for c, r in results.items() if c.mistake]
    assert sum(named) >= 0.9 * len(named)
