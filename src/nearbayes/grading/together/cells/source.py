"""An assignment's source folder, prepared once for grading a whole class."""

import re
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from msgspec import Struct

from nearbayes.course import Task
from nearbayes.course.imports import imported_modules, plotting_modules
from nearbayes.course.notebooks import (
    SourceCell,
    SourceNotebook,
    nbgrader_settings,
    notebook_assignment,
    notebook_tasks,
    read_source_notebook,
)
from nearbayes.grading.together.cells.released import released_cells, released_notebooks
from nearbayes.grading.together.cells.settings import Settings, read_settings
from nearbayes.locale import tr
from nearbayes.text import UserError

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_REMOVED = tr(
    "{path} was released with the graded cell {cell!r}, and no longer has it. Put it back, or "
    "release the assignment again."
)


class Original(Struct, frozen=True):
    """A source cell in three versions.

    `solved` is the instructor's text. `restored` has stubs in place of the solutions. `released`
    also lacks the hidden tests and the mark scheme, and is what students were given.
    """

    source: SourceCell
    solved: str
    restored: str
    released: str

    @property
    def kind(self) -> str:
        return self.source.cell.cell_type


class Source:
    """The notebooks' cells by file name, and the other files of the folder.

    With `as_released`, the cells are those of the last release, if there has been one.
    """

    def __init__(self, folder: Path, as_released: bool = False) -> None:
        self.folder = folder
        self.settings = read_settings(folder.parents[1])
        self._released = released_cells(folder) if as_released else {}
        self.header, footer = map(self._shared_cells, (self.settings.header, self.settings.footer))
        notebooks = released_notebooks(folder, self._released)
        self.notebooks = {each.path.name: each for each in notebooks}
        self.cells = {
            name: [*self.header, *(self._original(notebook, c) for c in notebook.cells), *footer]
            for name, notebook in self.notebooks.items()
        }
        self.files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted(folder.rglob("*"))
            if path.is_file() and path.suffix != ".ipynb" and not self._ignores(path)
        }

    @property
    def tasks(self) -> tuple[Task, ...]:
        return notebook_tasks(self.notebooks.values())

    def require_released_cells(self) -> None:
        """Raise a `UserError` if a graded cell has been removed or renamed since the release."""
        for name, notebook in self.notebooks.items():
            # A header's cells have IDs in nbgrader's gradebook, but are no tasks of ours.
            cells = (o.source for o in self.cells[name] if o.source.task or not o.source.name)
            present = {nbgrader_settings(cell.cell).get("grade_id") for cell in cells}
            for cell, stored in self._released.get(notebook.path.stem, {}).items():
                if stored.points is not None and cell not in present:
                    raise UserError(_REMOVED.format(path=notebook.path, cell=cell))

    def is_edited(self) -> bool:
        """Whether the folder has tests or points that have not been released."""
        cells = (each for cells in self.cells.values() for each in cells if each.source.is_test)
        tests = (each for each in cells if not self._is_autotest(each.source))
        return bool(self._released) and (
            self.tasks != notebook_assignment(self.folder).tasks
            or any(each.source.cell.text.split() != each.restored.split() for each in tests)
        )

    def files_for(self, handed_in: dict[str, bytes]) -> dict[str, bytes]:
        """Put the source's files over a student's, except over those that they may edit."""
        editable = self.settings.exclude_overwriting.get(self.folder.name, ())
        files = self.files | {name: handed_in[name] for name in editable if name in handed_in}
        own = handed_in.keys() - files.keys()
        folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
        return {
            name: handed_in[name]
            for name in sorted(own - folders)
            if not any(str(parent) in files for parent in PurePosixPath(name).parents)
        } | files

    def own_modules(self, files: dict[str, bytes]) -> bytes:
        """Return the Python files that are not the source's, as one string of bytes."""
        own = [(n, d) for n, d in files.items() if n.endswith(".py") and self.files.get(n) != d]
        return ascii(sorted(own)).encode() if own else b""

    def imports(self) -> list[str]:
        """Name what the notebooks, and the modules beside them, import from elsewhere."""
        texts = [c.solved for cells in self.cells.values() for c in cells if c.kind == "code"]
        texts += [
            data.decode(errors="replace") for n, data in self.files.items() if n.endswith(".py")
        ]
        code = "\n".join(texts)
        own = {name.partition("/")[0].removesuffix(".py") for name in self.files}
        own |= {"antigravity", "this", "nearbayes"}  # importing the first two has a visible effect
        names = [name for name in imported_modules(code) if name.partition(".")[0] not in own]
        return list(dict.fromkeys([*names, *plotting_modules(code)]))

    def _shared_cells(self, name: str) -> list[Original]:
        """Read the header or footer that nbgrader adds to every notebook at release."""
        path = self.folder.parents[1] / name
        cells = read_source_notebook(path).cells if path.is_file() else ()
        return [Original(SourceCell(c.cell), c.cell.text, c.cell.text, c.cell.text) for c in cells]

    def _ignores(self, path: Path) -> bool:
        parts = path.relative_to(self.folder).parts
        return any(fnmatch(part, pattern) for part in parts for pattern in self.settings.ignore)

    def _original(self, notebook: SourceNotebook, cell: SourceCell) -> Original:
        solved, settings = cell.cell.text, self.settings
        if stored := self._released.get(notebook.path.stem, {}).get(cell.name):
            restored = stored.text
            solved = solved if cell.solution else restored
        elif self._is_autotest(cell):
            solved = restored = self._generated_test(notebook, cell)
        else:
            restored = _without_solutions(solved, cell, notebook.language, settings)
        released = without_secrets(restored, settings)
        return Original(cell, solved, restored, released)

    def _is_autotest(self, cell: SourceCell) -> bool:
        comment = rf"^\s*#.*{re.escape(self.settings.autotest_delimiter)}"
        return cell.is_test and bool(re.search(comment, cell.cell.text, re.M))

    def _generated_test(self, notebook: SourceNotebook, cell: SourceCell) -> str:
        """Return the test that nbgrader made of AUTOTEST comments at release."""
        if stored := released_cells(self.folder).get(notebook.path.stem, {}).get(cell.name):
            return stored.text
        message = tr(
            "The AUTOTEST lines in {path} are not tests yet. Release the assignment first."
        )
        raise UserError(message.format(path=notebook.path))


def without_secrets(text: str, settings: Settings) -> str:
    """Return a cell's text without its hidden tests and its mark scheme."""
    text = _replaced(text, settings.begin_test_delimeter, settings.end_test_delimeter)
    return _replaced(text, settings.begin_mark_scheme_delimeter, settings.end_mark_scheme_delimeter)


def _without_solutions(text: str, cell: SourceCell, language: str, settings: Settings) -> str:
    is_code = cell.cell.cell_type == "code"
    stub = settings.code_stub.get(language, _CODE_STUB) if is_code else settings.text_stub
    if cell.solution and settings.begin_solution_delimeter not in text:
        return stub
    return _replaced(text, settings.begin_solution_delimeter, settings.end_solution_delimeter, stub)


def _replaced(text: str, begin: str, end: str, stub: str | None = None) -> str:
    """Return the text with `stub`, or with nothing, in place of each marked region."""
    lines, inside = [], False
    for line in text.split("\n"):
        if begin in line:
            inside, indent = True, line[: len(line) - len(line.lstrip())]
            lines += [] if stub is None else [indent + part for part in stub.split("\n")]
        elif end in line:
            inside = False
        elif not inside:
            lines.append(line)
    return "\n".join(lines)
