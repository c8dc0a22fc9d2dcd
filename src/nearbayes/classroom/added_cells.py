"""A pytest assignment's grader, with the graded cells that staff have added to its notebook."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nearbayes.course import Assignment, Course
from nearbayes.grading.grader import open_grader
from nearbayes.report import Report

if TYPE_CHECKING:
    from nearbayes.grading.runners.cells.source import Source

CHECK_PREFIX = "test_"
"""A task's answer cell has the task's name, and the cell that holds its points has this prefix."""


class GraderWithCells:
    """Behaves as the assignment's own grader. `add_cells` completes its report.

    That runs the added `cells`, if there are any, and reads the answers that staff mark.
    """

    def __init__(self, grader: Any, cells: Any, source: "Source") -> None:
        self._grader, self._cells, self._source = grader, cells, source

    def __getattr__(self, name: str) -> Any:
        return getattr(self._grader, name)

    def add_cells(self, report: Report, files: Mapping[str, bytes]) -> Report:
        from nearbayes.grading.runners.cells.added import with_added_cells
        from nearbayes.grading.runners.cells.answers import with_answers

        if self._cells:
            report = with_added_cells(report, self._cells, dict(files))
        return with_answers(report, self._source, dict(files))

    def close(self) -> None:
        try:
            if self._cells:
                self._cells.close()
        finally:
            self._grader.close()


def open_class_grader(
    course: Course, assignment: Assignment, seed: int, confined: bool, hidden: Iterable[Path]
) -> Any:
    """Open a grader as `open_grader` does. The course's last root is the class folder."""
    folder, added = course.roots[-1] / "source" / assignment.name, None
    has_source = any(folder.glob("[!.]*.ipynb"))
    if assignment.runner == "pytest" and has_source:
        from nearbayes.grading.runners.cells.added import added_assignment

        own = {CHECK_PREFIX + task for task in assignment.task_names}
        added = added_assignment(folder, own | {task.name for task in assignment.written})
    grader = open_grader(course, assignment, seed, confined, hidden)
    if not (
        has_source and (added or assignment.written or any(t.manual for t in assignment.tasks))
    ):
        return grader
    from nearbayes.grading.runners.cells.grader import CellGrader
    from nearbayes.grading.runners.cells.source import Source

    try:
        source = Source(folder)
        cells = added and CellGrader(course, added, seed, confined, hidden, folder=folder)
        return GraderWithCells(grader, cells, source)
    except BaseException:
        grader.close()
        raise
