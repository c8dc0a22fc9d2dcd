"""A pytest assignment's grader, with the graded cells that staff have added to its notebook."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from nearbayes.course import Assignment, Course
from nearbayes.grading.grader import open_grader
from nearbayes.report import Report

CHECK_PREFIX = "test_"
"""A task's answer cell has the task's name, and the cell that holds its points has this prefix."""


class GraderWithCells:
    """Behaves as the assignment's own grader, and runs the added cells in `add_cells`."""

    def __init__(self, grader: Any, cells: Any) -> None:
        self._grader, self._cells = grader, cells

    def __getattr__(self, name: str) -> Any:
        return getattr(self._grader, name)

    def add_cells(self, report: Report, files: Mapping[str, bytes]) -> Report:
        from nearbayes.grading.runners.cells.added import with_added_cells

        return with_added_cells(report, self._cells, dict(files))

    def close(self) -> None:
        try:
            self._cells.close()
        finally:
            self._grader.close()


def open_class_grader(
    course: Course, assignment: Assignment, seed: int, confined: bool, hidden: Iterable[Path]
) -> Any:
    """Open a grader as `open_grader` does. The course's last root is the class folder."""
    folder, added = course.roots[-1] / "source" / assignment.name, None
    if assignment.runner == "pytest" and any(folder.glob("[!.]*.ipynb")):
        from nearbayes.grading.runners.cells.added import added_assignment

        added = added_assignment(folder, {CHECK_PREFIX + task for task in assignment.task_names})
    grader = open_grader(course, assignment, seed, confined, hidden)
    if not added:
        return grader
    from nearbayes.grading.runners.cells.grader import CellGrader

    try:
        return GraderWithCells(
            grader, CellGrader(course, added, seed, confined, hidden, folder=folder)
        )
    except BaseException:
        grader.close()
        raise
