"""What a class's `nbgrader_config.py` plugs into stock nbgrader."""

import atexit
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from nearbayes.classroom.autograde import upload_of
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.graded import Graded
from nearbayes.classroom.recording import grader_fingerprint, record
from nearbayes.classroom.submitted import fingerprint
from nearbayes.grading.grader import Grader
from nearbayes.sandbox.confinement import require_confinement
from nearbayes.submission.folders import read_upload


class _WarmGrader:
    """One grader stays open between students, and between formgrader's requests."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._open: dict[tuple[str, bool], Grader] = {}
        atexit.register(self._stack.close)

    def get(self, folder: ClassFolder, assignment: str, version: str) -> Grader:
        confined = require_confinement(folder.settings.trust)
        if (version, confined) not in self._open:
            self._open.clear()
            self._stack.close()
            spec = folder.course.assignment(assignment)
            grader = Grader(folder.course, spec, folder.seed, confined, hidden=[folder.root])
            self._open[version, confined] = self._stack.enter_context(grader)
        return self._open[version, confined]


_warm = _WarmGrader()


class ConfinedExporter(NotebookExporter):
    """`nbgrader autograde` with no kernel: the steps of `class grade`, for one student.

    An exporter is handed a file's name where a preprocessor needs it parsed, so even a corrupt
    notebook gets its score. Notebooks that are not the course's take nbgrader's usual path.
    """

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        ids = resources["nbgrader"]
        student, assignment = ids["student"], ids["assignment"]
        folder = ClassFolder.open(Path(self.parent.coursedir.root))  # type: ignore[union-attr]
        if ids["notebook"] != assignment or assignment not in folder.course.assignments:
            return super().from_filename(filename, resources, **kw)
        # nbgrader makes two passes: over the submitted notebook, then over the first's output.
        output = folder.graded_notebook(student, assignment)
        if Path(filename).resolve() != output.resolve():
            _grade(folder, student, assignment)
        return output.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}


def _grade(folder: ClassFolder, student: str, assignment: str) -> None:
    upload = upload_of(folder, student, assignment)
    work, version = fingerprint(upload.path), grader_fingerprint(folder, assignment)
    submission = read_upload(upload, folder.course.assignment(assignment))
    report = _warm.get(folder, assignment, version).grade(submission)
    if not record(folder, assignment, [Graded(report, work, version)], feedback=False):
        raise RuntimeError(f"{student} handed in again during grading. Run autograde once more.")


def accept_renamed(notebooks: list[str], **_: str) -> None:
    """A `pre_convert_hook`. nbgrader would refuse a renamed notebook, and keep the old score."""
    work = Path(notebooks[0]).parent
    folder, student, assignment = ClassFolder.open(work.parents[2]), work.parent.name, work.name
    usual = str(work / f"{assignment}.ipynb")
    if assignment in folder.course.assignments and usual not in notebooks:
        notebooks.append(usual)
        # nbgrader now looks for the rows of the absent notebook, which an extension lacks.
        with folder.lock(), opened_book(folder) as book:
            book.page(assignment).ensure_entries([student])[student].ensure_cells()
