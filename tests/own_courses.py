"""Helpers for tests that write a small course and grade work on it."""

from shared_sandbox import sharing_sandboxes

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.submission.reader import parse_submission


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def grader_of(root, name):
    course = Course(root)
    with sharing_sandboxes("nearbayes.grading.opening"):
        return PytestGrader(course, course.assignment(name), confined=not why_unconfinable())


def grade(grader, source):
    assignment = grader._assignment
    return grader.grade(parse_submission("", "work.py", source.encode(), assignment))


def task(report, name):
    return next(task for task in report.tasks if task.name == name)
