"""Grades the cells that an instructor has added to the source notebook of a pytest assignment."""

from msgspec.structs import replace

from nearbayes.grading.runners.cells.grader import CellGrader
from nearbayes.report import Report
from nearbayes.submission.reader import Submission, source_suffix


def with_added_cells(report: Report, grader: CellGrader, files: dict[str, bytes]) -> Report:
    """Extend the pytest runner's report by the added tasks. `files` are all that was handed in."""
    is_script = source_suffix(report.file) == ".py"
    if is_script:  # another notebook beside it is not the work that was graded
        files = {name: data for name, data in files.items() if source_suffix(name) != ".ipynb"}
    added = grader.grade(Submission(report.student, report.file, files=files))
    tasks = added.tasks
    if is_script and all(task.status == "missing" for task in report.tasks):
        tasks = tuple(replace(task, status="missing") for task in tasks)
    return replace(
        report,
        tasks=report.tasks + tasks,
        missing_packages=tuple(sorted({*report.missing_packages, *added.missing_packages})),
        notebooks=added.notebooks,
    )
