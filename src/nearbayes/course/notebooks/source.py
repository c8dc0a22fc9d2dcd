"""An assignment's source folder, prepared once for grading a whole class."""

import re
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from nearbayes.course import Assignment, Task
from nearbayes.course.imports import imported_modules, plotting_modules
from nearbayes.course.notebooks import (
    SourceCell,
    SourceNotebook,
    read_points,
    read_source_notebook,
    task_prefix,
)
from nearbayes.course.notebooks.otter import OtterNotebook, checked_questions, translated
from nearbayes.course.notebooks.released import released_cells
from nearbayes.course.notebooks.settings import NotebookSettings, read_settings
from nearbayes.locale import tr
from nearbayes.text import Text, UserError

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_AUTOTEST = tr("The AUTOTEST lines in {path} are not tests yet. Release the assignment first.")
_NO_TASKS = tr(
    "{folder} has nothing to grade: no tests of nbgrader, otter or okpy, and no question to mark "
    "by hand. okpy's tests need their .ok file."
)
_REMOVED = tr(
    "{path} was released with the graded cell {cell!r}, and no longer has it. Put it back, or "
    "release the assignment again."
)


class Source:
    """The notebooks of `source/NAME/` by file name, in the order in which they run.

    With `as_released`, the cells are those of the last release, if there has been one.
    """

    def __init__(self, folder: Path, as_released: bool = False) -> None:
        self.folder = folder
        self._released = released_cells(folder) if as_released else {}
        paths = [folder / f"{stem}.ipynb" for stem in self._released]
        if not (paths := paths or list(filter(Path.is_file, folder.glob("[!.]*.ipynb")))):
            raise UserError(tr("There is no notebook in {folder}.").format(folder=folder))
        self.notebooks = {path.name: self._read(path, len(paths)) for path in sorted(paths)}
        first, *others = self.notebooks.values()
        self.otter = first if isinstance(first, OtterNotebook) else None
        if others and any(isinstance(each, OtterNotebook) for each in (first, *others)):
            problem = tr("{folder} has an otter notebook, so it cannot have any other notebook.")
            raise UserError(problem.format(folder=folder))

    @property
    def assignment(self) -> Assignment:
        """The assignment, with a task for each graded or hand-marked cell."""
        cells = list(enumerate(c for notebook in self.notebooks.values() for c in notebook.cells))
        checks = {name: at for at, each in cells for name in checked_questions(each.cell)}
        cells.sort(key=lambda each: checks.get(each[1].question, each[0]))
        tasks = tuple(Task(c.task, c.points, manual=c.is_manual) for _, c in cells if c.task)
        return Assignment(self.folder.name, Text.verbatim(self.folder.name), tasks, runner="cells")

    @cached_property
    def settings(self) -> NotebookSettings:
        settings = read_settings(self.folder.parents[1])
        if not self.otter:
            return settings
        ignore = (*settings.ignore, *self.otter.settings.ignore)
        return replace(self.otter.settings, timeout=settings.timeout, ignore=ignore)

    @cached_property
    def cells(self) -> dict[str, list[SourceCell]]:
        """Each notebook's cells with their three texts, between the course's header and footer."""
        header, footer = map(self.shared_cells, (self.settings.header, self.settings.footer))
        return {
            name: [*header, *(self._with_texts(notebook, c) for c in notebook.cells), *footer]
            for name, notebook in self.notebooks.items()
        }

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The files that homework gets, by their path from the folder."""
        folder = self.otter.path.parent if self.otter else self.folder
        paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
        patterns = ("*.ipynb", *self.settings.ignore)
        return {
            path.as_posix(): (folder / path).read_bytes()
            for path in paths
            if not any(part.match(each) for part in (path, *path.parents) for each in patterns)
        }

    def require_tasks(self) -> None:
        if not self.assignment.tasks:
            raise UserError(_NO_TASKS.format(folder=self.folder))

    def require_released_cells(self) -> None:
        """Raise a `UserError` if a graded cell has been removed or renamed since the release."""
        for name, notebook in self.notebooks.items():
            # A header's cells have IDs in nbgrader's gradebook, but are no tasks of ours.
            shared = (cell.cell.section("nbgrader") for cell in self.cells[name] if not cell.name)
            present = {each.get("grade_id") for each in shared}
            present |= {cell.name for cell in notebook.cells if cell.task}
            for cell, stored in self._released.get(notebook.path.stem, {}).items():
                if stored.points is not None and cell not in present:
                    raise UserError(_REMOVED.format(path=notebook.path, cell=cell))

    def is_edited(self) -> bool:
        """Whether the folder has tests or points that have not been released."""
        cells = (each for cells in self.cells.values() for each in cells if each.is_test)
        tests = (each for each in cells if not self._is_autotest(each))
        return bool(self._released) and (
            self.assignment != Source(self.folder).assignment
            or any(each.cell.text.split() != each.restored.split() for each in tests)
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
        own.add(self.settings.stand_in.partition(".")[0])
        names = [name for name in imported_modules(code) if name.partition(".")[0] not in own]
        return list(dict.fromkeys([*names, *plotting_modules(code)]))

    def shared_cells(self, name: str) -> list[SourceCell]:
        """Read the header or footer that nbgrader adds to every notebook at release."""
        path = self.folder.parents[1] / name
        cells = [each.cell for each in read_source_notebook(path).cells] if path.is_file() else []
        return [SourceCell(c, solved=c.text, restored=c.text, released=c.text) for c in cells]

    def _read(self, path: Path, notebooks: int) -> SourceNotebook:
        """Read a notebook, with the tasks and points that it had at its release, if that counts."""
        prefix = task_prefix(self.folder.name, path.stem, notebooks)
        notebook = translated(read_source_notebook(path, prefix))
        for index, cell in enumerate(notebook.cells if self._released else ()):
            if not (stored := self._released[path.stem].get(cell.name)):
                unnamed = replace(cell, name="", task="", points=0, grade=False, solution=False)
                notebook.cells[index] = unnamed if cell.name else cell
            elif stored.points is None:
                notebook.cells[index] = replace(cell, task="", points=0, grade=False)
            else:
                notebook.cells[index] = replace(cell, points=read_points(stored.points))
        return notebook

    def _with_texts(self, notebook: SourceNotebook, cell: SourceCell) -> SourceCell:
        is_autotest = self._is_autotest(cell)
        released = released_cells(self.folder) if is_autotest else self._released
        stored = released.get(notebook.path.stem, {}).get(cell.name)
        if is_autotest and not stored:  # nbgrader makes tests of those comments at release
            raise UserError(_AUTOTEST.format(path=notebook.path))
        if not self.otter:
            restored = _without_solutions(cell, notebook.language, self.settings)
            cell = replace(cell, solved=cell.cell.text, restored=restored)
        if stored:
            solved = cell.solved if cell.solution or cell.is_manual else stored.text
            cell = replace(cell, solved=solved, restored=stored.text)
        return replace(cell, released=without_secrets(cell.restored, self.settings))

    def _is_autotest(self, cell: SourceCell) -> bool:
        comment = rf"^\s*#.*{re.escape(self.settings.autotest_delimiter)}"
        return cell.is_test and not self.otter and bool(re.search(comment, cell.cell.text, re.M))


def without_secrets(text: str, settings: NotebookSettings) -> str:
    """Return a cell's text without its hidden tests and its mark scheme."""
    text = _replaced(text, settings.begin_test_delimeter, settings.end_test_delimeter)
    return _replaced(text, settings.begin_mark_scheme_delimeter, settings.end_mark_scheme_delimeter)


def _without_solutions(cell: SourceCell, language: str, settings: NotebookSettings) -> str:
    text, is_code = cell.cell.text, cell.kind == "code"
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
