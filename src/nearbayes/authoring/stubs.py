"""The committed stubs, which are generated from the solutions."""

from pathlib import Path

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import stub_source


def is_stale(course: Course, assignment: Assignment) -> bool:
    path = course.stub_path(assignment.name)
    return not path.exists() or read_course_file(path) != stub_source(course, assignment, "en")


def build(course: Course) -> list[Path]:
    """Rewrite the stale stubs, and return their paths."""
    written = []
    for assignment in course.assignments.values():
        if is_stale(course, assignment):
            path = course.stub_path(assignment.name)
            path.write_text(stub_source(course, assignment, "en"), encoding="utf-8", newline="\n")
            written.append(path)
    return written
