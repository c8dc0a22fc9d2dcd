"""Grades the cells that an instructor has added to the source notebook of a pytest assignment."""

from msgspec.structs import replace

from nearbayes.grading.together.cells.grader import CellGrader
from nearbayes.report import Report
from nearbayes.submission.reader import Submission, source_suffix


def with_added_cells(report: Report, grader: CellGrader, files: dict[str, bytes]) -> Report:
    """Extend the pytest runner's report by the added tasks. `files` are all that was handed in."""
    added = grader.grade(Submission(report.student, report.file, files=files))
    tasks = added.tasks
    if source_suffix(report.file) == ".py" and all(
        task.status == "missing" for task in report.tasks
    ):
        tasks = tuple(replace(task, status="missing") for task in tasks)
    return replace(
        report,
        tasks=report.tasks + tasks,
        missing_packages=tuple(sorted({*report.missing_packages, *added.missing_packages})),
        notebooks=added.notebooks,
    )
