"""Opens the grader that an assignment needs. Every interface grades through one of these."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.sandbox.workers import Sandbox

if TYPE_CHECKING:
    from nearbayes.grading.grader import Grader
    from nearbayes.grading.together.cells.grader import CellGrader


def open_grader(
    course: Course,
    assignment: Assignment,
    seed: int = PUBLIC_SEED,
    confined: bool = True,
    hidden: Iterable[Path] = (),
) -> "Grader | CellGrader":
    """Return a grader of the kind that the assignment needs. Close it after use."""
    if assignment.runner == "cells":
        from nearbayes.grading.together.cells.grader import CellGrader

        return CellGrader(course, assignment, seed, confined, hidden)
    sandbox = sandbox_for(course, assignment, confined, hidden)
    # NumPy and pytest are imported only now, while the sandbox warms up on another core.
    from nearbayes.grading.grader import Grader

    return Grader(course, assignment, seed, sandbox=sandbox)


def sandbox_for(
    course: Course, assignment: Assignment, confined: bool, hidden: Iterable[Path] = ()
) -> Sandbox:
    """Start the sandbox of a pytest assignment. Its workers cannot read the course, or `hidden`."""
    return Sandbox(assignment.preload, confined=confined, hidden=[*course.roots, *hidden])
