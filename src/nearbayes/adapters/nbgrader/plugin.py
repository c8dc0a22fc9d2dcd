"""What a class's `nbgrader_config.py` plugs into stock nbgrader."""

import atexit
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import NbGraderException
from nbgrader.exchange.default import ExchangeCollect
from traitlets import Bool
from traitlets.log import get_logger

from nearbayes.adapters.nbgrader.exchange import collect_exchange
from nearbayes.adapters.nbgrader.mirror.folders import BY
from nearbayes.adapters.nbgrader.mirror.sync import open_class
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.grading import class_graders, grade_class
from nearbayes.classroom.sources import grader_version
from nearbayes.course.handout import notebook_bytes
from nearbayes.course.notebooks import read_source_notebook
from nearbayes.course.notebooks.otter import is_otter
from nearbayes.course.notebooks.settings import read_settings
from nearbayes.course.notebooks.source import without_secrets
from nearbayes.grading.pool import Graders
from nearbayes.locale import tr
from nearbayes.text import UserError

_OTTER = tr(
    "{name} is an otter or okpy assignment, and nbgrader would publish its answers. "
    "Run: nearbayes class release {name}"
)

# Graders stay open between students, and between formgrader's requests.
_warm: dict[tuple[Path, str], Graders] = {}


@atexit.register
def _close_graders() -> None:
    while _warm:
        _warm.popitem()[1].close()


def accept_renamed(notebooks: list[str], **_: str) -> None:
    """Grade one student as `class grade` does. This is the `pre_convert_hook` of `autograde`.

    nbgrader is then given the names of the source notebooks, whatever the student called theirs.
    """
    work = Path(notebooks[0]).parent
    folder, student, name = ClassFolder.open(work.parents[2]), work.parent.name, work.name
    with open_class(folder, name, students=[student]) as book:
        key = folder.root, grader_version(folder.course, name, folder.seed)
        if key not in _warm:
            _close_graders()
            _warm[key] = class_graders(book)
        if student not in book.people():
            return
        run = grade_class(book, name, BY, students=[student], warm=_warm[key])
        for fault in run.faults:
            raise UserError(fault.detail)
        for line in run.notices:
            get_logger().warning("%s", line.en)
    sources = sorted(folder.source(name).glob("[!.]*.ipynb"))
    notebooks[:] = [str(work / path.name) for path in sources]


class ConfinedExporter(NotebookExporter):
    """Stands in for the kernel of `nbgrader autograde`, with the notebook that we have graded.

    An exporter is handed a file's name where a preprocessor needs it parsed, so even a corrupt
    notebook gets its score.
    """

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        student, name, notebook = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        folder = ClassFolder.open(Path(self.parent.coursedir.root))  # type: ignore[union-attr]
        output = folder.autograded(student, name) / f"{notebook}.ipynb"
        # nbgrader makes two passes: over the submitted notebook, then over the first's output.
        if Path(filename).resolve() != output.resolve():
            with open_class(folder, name, students=[student]):
                pass  # nbgrader has just given 0 to each notebook that it missed by name
        data = output.read_bytes() if output.exists() else notebook_bytes([])
        return data.decode(), {**resources, "output_extension": ".ipynb"}


class WithoutSecrets(Preprocessor):
    """Takes hidden tests and mark schemes out of the page of `nbgrader generate_feedback`."""

    enabled = Bool(True)

    def preprocess(self, nb: Any, resources: Any) -> Any:
        # The notebook is in autograded/STUDENT/ASSIGNMENT.
        settings = read_settings(Path(resources["metadata"]["path"]).resolve().parents[2])
        for cell in nb.cells:
            marks = cell.metadata.get("nbgrader")
            shown = without_secrets(cell.source, settings)
            if marks and not marks.get("solution") and shown != cell.source:
                cell.source = shown
                if "outputs" in cell:  # stock nbgrader's tracebacks quote the hidden tests
                    cell.outputs = []
        return nb, resources


class RefuseOtter(Preprocessor):
    """Stops `nbgrader generate_assignment` on an otter source, before it has touched any file."""

    def __init__(self, parent: Any, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)  # type: ignore[no-untyped-call]
        for folder, notebooks in parent.parent.assignments.items():
            if any(is_otter(read_source_notebook(Path(path))) for path in notebooks):
                self.log.error(said := _OTTER.format(name=Path(folder).name).en)
                raise NbGraderException(said)

    def preprocess(self, nb: Any, resources: Any) -> Any:
        return nb, resources


class KeepingCollect(ExchangeCollect):  # type: ignore[misc]
    """`nbgrader collect` as `class collect` does it: every submission is kept as an attempt."""

    def init_src(self) -> None:
        self.inbound_path = Path(self.root, self.coursedir.course_id, "inbound")

    def copy_files(self) -> None:
        name, student = self.coursedir.assignment_id, self.coursedir.student_id
        try:
            with open_class(ClassFolder.open(Path(self.coursedir.root)), name) as book:
                only = None if student in ("", "*") else student
                headline, *warnings = collect_exchange(book, name, BY, only, self.inbound_path)
        except UserError as error:
            self.fail(str(error))
        self.log.info("%s", headline.en)
        for warning in warnings:
            self.log.warning("%s", warning.en)
