"""Finds, among a student's files, their copy of each source notebook, even if it was renamed."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from nearbayes.course.notebooks import SourceCell
from nearbayes.course.notebooks.source import Source
from nearbayes.files.notebook import Cell, read_notebook
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.submission.notebooks.arrange import Step, arranged
from nearbayes.submission.pick import name_order
from nearbayes.submission.reader import source_suffix
from nearbayes.text import Text

MAX_CELLS = 2000
MAX_CHARACTERS = 4 * 2**20

_DAMAGED = tr("{file} is not a whole notebook. Save it again from Jupyter.")
_TOO_LONG = tr("{file} has more than {cells} cells or {size} MB of text. Remove pasted data.")


class Copy(Struct, frozen=True):
    """A student's notebook, and the path that it was handed in under."""

    file: str
    steps: list[Step]


class HandedIn(Struct, frozen=True):
    """A student's `copies` by the source notebook's name, and the `problems` of unreadable ones.

    `files` are all that lie in the notebooks' folder or below it, by their path from there.
    """

    copies: dict[str, Copy]
    problems: dict[str, Text]
    files: dict[str, bytes]


def handed_in(source: Source, files: dict[str, bytes], main: str) -> HandedIn:
    """Match a student's files to the source notebooks.

    If `main` is a script, or there is one script and no notebook, that is taken as one cell. It
    stands for the only source notebook, or for the one that bears the assignment's name.
    """
    if source_suffix(main) == ".py":
        files = {name: data for name, data in files.items() if source_suffix(name) != ".ipynb"}
    notebooks, problems = _notebooks(files)
    scripts = [n for n in files if source_suffix(n) == ".py" and n not in source.files]
    scripts = [main] if main in scripts else scripts
    candidates: dict[str, list[Copy]] = {}
    first = next(iter(source.cells)) if len(source.cells) == 1 else f"{source.folder.name}.ipynb"
    if not notebooks and not problems and len(scripts) == 1 and first in source.cells:
        cell = Cell("code", decode(files[scripts[0]]))
        candidates[first] = [Copy(scripts[0], arranged(source.cells[first], [cell]))]
    for file, cells in notebooks.items():
        if name := _source_of(file, cells, source):
            candidates.setdefault(name, []).append(Copy(file, arranged(source.cells[name], cells)))
    copies = {name: _best(name, candidates[name]) for name in source.cells if name in candidates}
    folders = (copy.file[: copy.file.rfind("/") + 1] for copy in copies.values())
    top = min(folders, key=lambda folder: folder.count("/"), default="")
    beside = {name.removeprefix(top): data for name, data in files.items() if name.startswith(top)}
    beside |= {name: files[copy.file] for name, copy in copies.items()}
    return HandedIn(copies, problems, beside)


def _notebooks(files: dict[str, bytes]) -> tuple[dict[str, list[Cell]], dict[str, Text]]:
    notebooks, problems = {}, {}
    for file in sorted(name for name in files if source_suffix(name) == ".ipynb"):
        try:
            cells = read_notebook(files[file]).cells
        except ValueError:
            problems[PurePosixPath(file).name] = _DAMAGED.format(file=file)
            continue
        if len(cells) > MAX_CELLS or sum(len(cell.text) for cell in cells) > MAX_CHARACTERS:
            problem = _TOO_LONG.format(file=file, cells=MAX_CELLS, size=MAX_CHARACTERS // 2**20)
            problems[PurePosixPath(file).name] = problem
        else:
            notebooks[file] = cells
    return notebooks, problems


def _source_of(file: str, cells: list[Cell], source: Source) -> str | None:
    """Name the source notebook of the same name, unless the cells are clearly another's."""
    marks = {cell.text.strip() for cell in cells} - {""}
    marks |= {str(cell.section("nbgrader").get("grade_id")) for cell in cells} - {""}
    shared = {name: _share(originals, marks) for name, originals in source.cells.items()}
    likest, namesake = max(shared, key=shared.__getitem__), PurePosixPath(file).name
    if namesake in shared and 2 * shared[namesake] >= shared[likest]:
        return namesake
    return likest if shared[likest] or len(shared) == 1 else None


def _share(originals: Sequence[SourceCell], marks: set[str]) -> float:
    """Say how much of a source notebook is there, going by its cells' texts and IDs."""
    found = sum((o.released.strip() in marks) + (o.name in marks) for o in originals)
    return found / max(len(originals), 1)


def _best(name: str, copies: list[Copy]) -> Copy:
    """Pick a copy by the rules that pick a script: real work first, and then the right name."""

    def merit(copy: Copy) -> tuple[bool, bool, int, int, str]:
        answers = sum(step.original.solution and step.is_written for step in copy.steps)
        known = any(step.cell and not step.is_added for step in copy.steps)
        path = PurePosixPath(copy.file)
        named = path.name == name
        return (
            bool(answers) and (known or named),
            named,
            answers,
            -len(path.parts),
            name_order(path),
        )

    return max(copies, key=merit)
