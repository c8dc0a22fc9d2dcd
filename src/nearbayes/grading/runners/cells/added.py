"""Grades the cells that an instructor has added to the source notebook of a pytest assignment."""

from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.course.notebooks import notebook_assignment
from nearbayes.grading.runners.cells.grader import CellGrader
from nearbayes.report import Report
from nearbayes.submission.reader import Submission, source_suffix


def added_assignment(folder: Path, own: Collection[str]) -> Assignment | None:
    """The graded cells in `source/NAME/` whose IDs are not among our `own`, if there are any."""
    if not (folder / f"{folder.name}.ipynb").is_file():
        return None
    whole = notebook_assignment(folder)
    tasks = [t for t in whole.tasks if t.name.removeprefix(f"{folder.name}/") not in own]
    return replace(whole, tasks=tuple(tasks)) if tasks else None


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
