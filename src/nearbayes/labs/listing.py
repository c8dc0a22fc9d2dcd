"""The labs of a course. Each is a YAML file with a Python file of the same name beside it."""

from pathlib import Path

from msgspec import Struct

from nearbayes.course import Course, read_course_file, read_record
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError


class SampleData(Struct, frozen=True, forbid_unknown_fields=True):
    """The data set that a learner may swap for another.

    `reader` and `download` name files in `labs/data/` that define `read(path)` and `download()`.
    """

    name: str
    note: Text
    reader: str = ""
    download: str = ""


class Lab(Struct, frozen=True, forbid_unknown_fields=True):
    """One lab's settings.

    `assignments` are those that it prepares for. `preload` names the modules that the web app
    imports before the first run.
    """

    path: Path
    title: Text
    summary: Text
    order: int = 0
    assignments: tuple[str, ...] = ()
    preload: tuple[str, ...] = ()
    sample: SampleData | None = None

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def url(self) -> str:
        is_interactive = self.path.parent.name == "interactive"
        return f"/labs/{self.name}" if is_interactive else f"/labs/code/{self.name}"

    @property
    def source(self) -> str:
        return read_course_file(self.path)

    @property
    def data_folder(self) -> Path:
        return self.path.parent / "data"


def script_labs(course: Course) -> dict[str, Lab]:
    """Return the scripts that a learner reads, edits and runs."""
    return _labs(course.root / "labs")


def interactive_labs(course: Course) -> dict[str, Lab]:
    """Return the labs that are web pages."""
    return _labs(course.root / "labs" / "interactive")


def script_lab(course: Course, name: str) -> Lab:
    labs = script_labs(course)
    if name not in labs:
        raise UserError(
            tr("There is no lab {name!r}. Choose one of: {known}.").format(
                name=name, known=COMMA.join(labs)
            )
        )
    return labs[name]


def _labs(folder: Path) -> dict[str, Lab]:
    paths = folder.glob("[!.]*.yaml")
    found = [read_record(path, Lab, path=path.with_suffix(".py")) for path in paths]
    return {lab.name: lab for lab in sorted(found, key=lambda lab: (lab.order, lab.name))}
