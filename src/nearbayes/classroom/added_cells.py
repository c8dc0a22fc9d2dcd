"""Opens a class's grader, with any graded cells that staff have added to the notebook."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from nearbayes.classroom.folder import ClassFolder
from nearbayes.course import Assignment, Course
from nearbayes.course.notebooks.released import is_gradebook_lost, released_cells
from nearbayes.course.notebooks.source import Source
from nearbayes.locale import tr
from nearbayes.report import Report
from nearbayes.submission.notebooks.answers import with_answers
from nearbayes.submission.reader import Submission, source_suffix
from nearbayes.text import UserError

CHECK_PREFIX = "test_"
"""A task's answer cell has the task's name, and the cell that holds its points has this prefix."""

_NO_CELLS = tr(
    "{path} is missing or damaged, and holds the tests as they were released. Restore it to grade."
)


class GraderWithCells:
    """Behaves as the assignment's own grader. `add_cells` completes its report.

    That runs the added `cells`, if there are any, and reads the answers that staff mark.
    """

    def __init__(self, grader: Any, cells: Any, source: Source) -> None:
        self._grader, self._cells, self._source = grader, cells, source
        self.warnings = getattr(cells or grader, "warnings", ())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._grader, name)

    def add_cells(self, report: Report, files: Mapping[str, bytes]) -> Report:
        if self._cells:
            added = self._cells.grade(Submission(report.student, report.file, files=dict(files)))
            report = _extended(report, added)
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
    if not any(folder.glob("[!.]*.ipynb")):
        return open_grader(course, assignment, *options)
    _require_released_cells(ClassFolder(course.roots[-1]), assignment.name, own, assignment.runner)
    if not (needs_source or _has_added_cells(folder, own)):
        return open_grader(course, assignment, *options)
    from nearbayes.grading.together.cells.grader import CellGrader

    source = Source(folder, as_released=True)
    source.require_released_cells()
    if assignment.runner == "cells":
        cells = CellGrader(course, source.assignment, *options, source)
        return GraderWithCells(cells, None, source)
    tasks = tuple(t for t in source.assignment.tasks if t.name not in own)
    added = Assignment(assignment.name, assignment.title, tasks, runner="cells")
    grader = open_grader(course, assignment, *options)
    try:
        return GraderWithCells(
            grader, tasks and CellGrader(course, added, *options, source), source
        )
    except BaseException:
        grader.close()
        raise


def _extended(report: Report, added: Report) -> Report:
    """Extend the pytest runner's report by that of the added cells."""
    tasks = added.tasks
    if source_suffix(report.file) == ".py" and all(t.status == "missing" for t in report.tasks):
        tasks = tuple(replace(task, status="missing") for task in tasks)
    lacking = tuple(sorted({*report.missing_packages, *added.missing_packages}))
    tasks = report.tasks + tasks
    return replace(report, tasks=tasks, missing_packages=lacking, notebooks=added.notebooks)


def _require_released_cells(folder: ClassFolder, name: str, own: set[str], runner: str) -> None:
    """Refuse to grade a class's cells by the source, which may have unreleased edits."""
    is_lost = folder.settings_path.exists() and is_gradebook_lost(folder.source(name))
    if is_lost and (
        runner == "cells" or {*Source(folder.source(name)).assignment.task_names} - own
    ):
        raise UserError(_NO_CELLS.format(path=folder.gradebook_path))


def _has_added_cells(folder: Path, own: Collection[str]) -> bool:
    """Whether it was released with graded cells other than its `own` checks and questions."""
    return any(
        cell.points is not None and (notebook != folder.name or name not in own)
        for notebook, cells in released_cells(folder).items()
        for name, cell in cells.items()
    )
