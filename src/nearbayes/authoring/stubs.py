"""The committed files that are generated from a solution: its stub and its notebook's checks."""

from pathlib import Path

from nearbayes.authoring.notebook_checks import checks_file
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import has_markers, stub_source
from nearbayes.course.notebook_checks import built_checks, checks_path
from nearbayes.files.write import write_file


def stale_files(course: Course, assignment: Assignment) -> list[Path]:
    """Return the generated files that are missing or out of date."""
    if assignment.runner != "pytest":
        return []
    stub, stale = course.stub_path(assignment.name), []
    if has_markers(course, assignment):
        current = stub_source(course, assignment, "en")
        stale += [] if stub.exists() and read_course_file(stub) == current else [stub]
    if course.mistakes_path(assignment.name).exists() and built_checks(course, assignment) is None:
        stale.append(checks_path(course, assignment))
    return stale


def build(course: Course, *names: str) -> list[Path]:
    """Rewrite the stale files of these assignments, or else of all, and return their paths."""
    written = []
    for assignment in map(course.assignment, names or course.assignments):
        for path in stale_files(course, assignment):
            if path == checks_path(course, assignment):
                write_file(path, checks_file(course, assignment))
            else:
                write_file(path, stub_source(course, assignment, "en").encode())
            written.append(path)
    return written
