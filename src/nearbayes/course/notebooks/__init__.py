"""A source notebook and its cells, read with the settings that nbgrader gives them."""

import math
from pathlib import Path
from typing import Any

from msgspec import Struct

from nearbayes.files.notebook import Cell, read_notebook
from nearbayes.locale import tr
from nearbayes.text import UserError


class SourceCell(Struct, frozen=True):
    """A cell with nbgrader's settings for it. `name` is its grade_id, and is empty if it has none.

    `task` is the name of the task whose points the cell holds, if it holds any. `solved` is the
    instructor's text. `restored` has stubs in place of the solutions. `released` also lacks the
    hidden tests and the mark scheme, and is what students were given. A test that has a
    `question` is otter's or okpy's, and runs after the last cell that checks that question.
    """

    cell: Cell
    name: str = ""
    task: str = ""
    points: float = 0
    grade: bool = False
    solution: bool = False
    solved: str = ""
    restored: str = ""
    released: str = ""
    question: str = ""

    @property
    def kind(self) -> str:
        return self.cell.cell_type

    @property
    def is_test(self) -> bool:
        return self.grade and not self.solution and self.kind == "code"

    @property
    def is_manual(self) -> bool:
        return bool(self.task) and not self.is_test

    @property
    def locked(self) -> bool:
        """Whether the source's text replaces whatever the student's copy holds."""
        return bool(self.name) and not self.solution

    @property
    def nbgrader_settings(self) -> dict[str, Any]:
        """The metadata by which nbgrader knows a cell that has a name."""
        return {
            "schema_version": 3,
            "grade_id": self.name,
            "grade": self.grade,
            "solution": self.solution,
            "locked": self.locked,
            "task": bool(self.task) and not self.grade,
        } | ({"points": self.points} if self.task else {})


class SourceNotebook(Struct, frozen=True):
    """One notebook in `source/NAME/`."""

    path: Path
    cells: list[SourceCell]
    metadata: dict[str, Any]

    @property
    def kernel(self) -> dict[str, Any]:
        return kernel if isinstance(kernel := self.metadata.get("kernelspec"), dict) else {}

    @property
    def language(self) -> str:
        return str(self.kernel.get("language") or "python")

    @property
    def is_python(self) -> bool:
        return self.language.lower().startswith("python")


def task_prefix(assignment: str, notebook: str, notebooks: int) -> str:
    """Return what precedes a cell's ID in its task's name: nothing in the main or only notebook."""
    return "" if notebooks == 1 or notebook == assignment else f"{notebook}/"


def read_source_notebook(path: Path, prefix: str = "") -> SourceNotebook:
    """Read one notebook, whose tasks' names start with `prefix`."""
    try:
        notebook = read_notebook(path.read_bytes())
    except (OSError, ValueError) as error:
        message = tr("The source notebook {path} cannot be read: {error}")
        raise UserError(message.format(path=path, error=error)) from None
    cells: list[SourceCell] = []
    names: set[str] = set()
    for number, cell in enumerate(notebook.cells, 1):
        settings = cell.section("nbgrader")
        grade, solution, locked, task = (
            bool(settings.get(flag)) for flag in ("grade", "solution", "locked", "task")
        )
        if not (grade or solution or locked or task):
            cells.append(SourceCell(cell))
            continue
        name = str(settings.get("grade_id") or "")
        points = read_points(settings.get("points")) if grade or task else 0
        if not name or name in names:
            message = tr("Cell {number} of {path} needs an nbgrader ID that no other cell has.")
            raise UserError(message.format(number=number, path=path))
        if points is None:
            message = tr("The points of cell {number} of {path} are not a number.")
            raise UserError(message.format(number=number, path=path))
        names.add(name)
        task_name = prefix + name if grade or task else ""
        cells.append(SourceCell(cell, name, task_name, points, grade, solution))
    return SourceNotebook(path, cells, notebook.metadata)


def read_points(value: Any) -> float | None:
    """Read points as nbgrader does: they may be text, and blank or negative ones are 0."""
    try:
        points = max(float(value or 0), 0.0)
    except (TypeError, ValueError):
        return None
    if not math.isfinite(points):
        return None
    return int(points) if points.is_integer() else points
