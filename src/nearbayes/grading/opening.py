"""Opens the grader that an assignment needs. Every interface grades through one of these."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Protocol, Self

from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.report import Report
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.reader import Submission
from nearbayes.text import Text

# A confined worker cannot read this package, so it must inherit the modules that run in it.
_IN_EVERY_WORKER = ("nearbayes.grading.apart.instruments", "nearbayes.grading.repair.trials")
_TOGETHER = "nearbayes.grading.together.pytest_worker"


class Grader(Protocol):
    """Grades one assignment's submissions, for one thread at a time. Close it after use.

    `warnings` are for staff.
    """

    sandbox: Sandbox
    warnings: tuple[Text, ...]

    def grade(self, submission: Submission, only: Collection[str] = ()) -> Report:
        """Report on every task, or `only` on these.

        Raises `GraderError` if a test breaks, and `UserError` if the model answer fails too.
        """

    def locate(self, submission: Submission, report: Report) -> Report:
        """Add to a report the lines where a small change makes a failed task pass, if any can.

        This takes up to some seconds, so show the score first. It changes no score.
        """
        return report

    def close(self) -> None:
        self.sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_grader(
    course: Course,
    assignment: Assignment,
    seed: int = PUBLIC_SEED,
    confined: bool = True,
    hidden: Iterable[Path] = (),
) -> Grader:
    """Return a grader of the kind that the assignment needs."""
    if assignment.runner == "cells":
        from nearbayes.grading.together.cells.grader import CellGrader

        return CellGrader(course, assignment, seed, confined, hidden)
    sandbox = sandbox_for(course, assignment, confined, hidden)
    # NumPy and pytest are imported only now, while the sandbox warms up on another core.
    from nearbayes.grading.grader import PytestGrader

    return PytestGrader(course, assignment, seed, sandbox=sandbox)


def sandbox_for(
    course: Course, assignment: Assignment, confined: bool, hidden: Iterable[Path] = ()
) -> Sandbox:
    """Start the sandbox of a pytest assignment. Its workers cannot read the course, or `hidden`."""
    together = [_TOGETHER] if course.layout(assignment.name).tests else []
    preload = [*assignment.preload, *_IN_EVERY_WORKER, *together]
    return Sandbox(preload, confined=confined, hidden=[*course.roots, *hidden])
