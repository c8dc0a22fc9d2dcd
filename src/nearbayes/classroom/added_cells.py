"""Opens a class's grader, with any graded cells that staff have added to the notebook."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from nearbayes.course import Assignment, Course
from nearbayes.grading.together.cells.released import released_cells
from nearbayes.report import Report

if TYPE_CHECKING:
    from nearbayes.grading.together.cells.source import Source

CHECK_PREFIX = "test_"
"""A task's answer cell has the task's name, and the cell that holds its points has this prefix."""


class GraderWithCells:
    """Behaves as the assignment's own grader. `add_cells` completes its report.

    That runs the added `cells`, if there are any, and reads the answers that staff mark.
    """

    def __init__(self, grader: Any, cells: Any, source: "Source") -> None:
        self._grader, self._cells, self._source = grader, cells, source
        self.warnings = getattr(cells or grader, "warnings", ())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._grader, name)

    def add_cells(self, report: Report, files: Mapping[str, bytes]) -> Report:
        from nearbayes.grading.together.cells.added import with_added_cells
        from nearbayes.grading.together.cells.answers import with_answers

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
    """Open a grader as `open_grader` does, but with the notebooks as they were released.

    The course's last root is the class folder.
    """
    from nearbayes.grading.opening import open_grader  # it imports NumPy

    folder, options = course.roots[-1] / "source" / assignment.name, (seed, confined, hidden)
    own = {CHECK_PREFIX + task for task in assignment.task_names}
    own |= {task.name for task in assignment.written}
    needs_source = assignment.runner == "cells" or assignment.written
    if not any(folder.glob("[!.]*.ipynb")) or not (needs_source or _has_added_cells(folder, own)):
        return open_grader(course, assignment, *options)
    from nearbayes.grading.together.cells.grader import CellGrader
    from nearbayes.grading.together.cells.source import Source

    source = Source(folder, as_released=True)
    source.require_released_cells()
    if assignment.runner == "cells":
        whole = replace(assignment, tasks=source.tasks)
        return GraderWithCells(CellGrader(course, whole, *options, source), None, source)
    tasks = tuple(t for t in source.tasks if t.name not in own)
    added = Assignment(assignment.name, assignment.title, tasks, runner="cells")
    grader = open_grader(course, assignment, *options)
    try:
        return GraderWithCells(
            grader, tasks and CellGrader(course, added, *options, source), source
        )
    except BaseException:
        grader.close()
        raise


def _has_added_cells(folder: Path, own: Collection[str]) -> bool:
    """Whether it was released with graded cells other than its `own` checks and questions."""
    return any(
        cell.points is not None and (notebook != folder.name or name not in own)
        for notebook, cells in released_cells(folder).items()
        for name, cell in cells.items()
    )
