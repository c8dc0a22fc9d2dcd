"""Where a built-in task has a setting, some check changes only that."""

import inspect

import pytest
from samples import submission

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.confinement import why_unconfinable

SETTINGS = ("alpha", "alphas", "depth", "epsilon", "k", "ks", "p", "weights")
# The task remembers the setting that it first saw with the same other arguments.
STALE = """
import inspect, numpy
def {task}(*args, _right={task}, _first={{}}, **kwargs):
    if inspect.currentframe().f_back.f_globals is globals():
        return _right(*args, **kwargs)
    bound = inspect.signature(_right).bind(*args, **kwargs)
    bound.apply_defaults()
    others = repr([value for name, value in bound.arguments.items() if name != {setting!r}])
    bound.arguments[{setting!r}] = _first.setdefault(others, bound.arguments[{setting!r}])
    return _right(*bound.args)
"""


@pytest.mark.parametrize("name", Course().names)
def test_work_that_remembers_its_first_setting_loses_marks(course, name):
    assignment, solution = course.assignment(name), course.solution(name)
    source = course.solution_path(name).read_text(encoding="utf-8")
    pairs = [
        (task, setting)
        for task in assignment.task_names
        for setting in inspect.signature(getattr(solution, task)).parameters
        if setting in SETTINGS
    ]
    assert pairs
    with PytestGrader(course, assignment, confined=not why_unconfinable()) as grader:
        statuses = {}
        for task, setting in pairs:
            work = submission(assignment, source + STALE.format(task=task, setting=setting))
            statuses[task, setting] = grader.report_on(work, [task]).tasks[0].status
    unnoticed = [pair for pair, status in statuses.items() if status != "failed"]
    assert not unnoticed, str(unnoticed)
