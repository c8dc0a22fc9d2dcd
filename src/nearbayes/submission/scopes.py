"""Chooses the statements to run, where some stand under a main guard or in a cell of their own."""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath

from nearbayes.submission.ipython import CellMagic
from nearbayes.submission.statements import Statement

_AS_MAIN = Statement("__name__ = '__main__'", 1)


def without_side_cells(
    statements: Sequence[Statement], assignment: str, tasks: Collection[str]
) -> list[Statement]:
    """Leave out cells such as `%%timeit` and `%%writefile`, whose names Jupyter keeps apart.

    Such a cell does run if it has a task or a name that nothing else provides.
    """
    cells: dict[CellMagic | None, list[Statement]] = defaultdict(list)
    for statement in statements:
        cells[statement.side_cell].append(statement)
    outside = cells.pop(None, [])
    if not cells:
        return outside
    bound, kept = _bound(outside), set(outside)
    needed = {*tasks, *_words(outside)} - set(vars(builtins))
    wanted = {assignment, *_words(s for s in outside if s.kind == "import")}
    # Of two versions, the one that is imported comes first, and then the later one.
    for cell in sorted(cells, key=lambda cell: _module(cell) in wanted)[::-1]:
        new = [statement for statement in cells[cell] if bound.isdisjoint(statement.assigns)]
        if any(needed.intersection(statement.assigns) for statement in new):
            kept.update(new)
            bound |= _bound(new)
            needed |= _words(new) - set(vars(builtins))
    return [statement for statement in statements if statement in kept and statement.source]


def written_files(statements: Iterable[Statement]) -> dict[str, bytes]:
    """Return the files that `%%writefile` cells leave behind, by their relative paths."""
    files: dict[str, bytes] = {}
    for cell in (s.side_cell for s in statements if s.side_cell and not s.source):
        path = PurePosixPath(cell.file or "")
        if path.is_absolute() or ".." in path.parts:  # such as Colab's /content/helpers.py
            path = PurePosixPath(path.name)
        if re.fullmatch(r"\w[\w./ -]{0,60}", name := str(path)):
            earlier = files.get(name, b"") if cell.appends else b""
            files[name] = earlier + cell.body.removesuffix("\n").encode() + b"\n"
    return files


def as_module(statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """From under `if __name__ == "__main__":`, keep only the definitions that the rest needs."""
    outside = [s for s in statements if not s.under_main_guard]
    if len(outside) == len(statements):
        return tuple(statements)
    bound = _bound(outside)
    inside = [
        s
        for s in statements
        if s.under_main_guard and s.kind != "other" and bound.isdisjoint(s.assigns)
    ]
    code = (s.source for s in (*outside, *inside) if s.kind != "import")
    needed = set(re.findall(r"\w+", "\n".join(code))) - bound
    kept = {*outside, *(s for s in inside if needed.issuperset(s.assigns))}
    return tuple(s for s in statements if s in kept)


def as_script(statements: Sequence[Statement], tasks: Collection[str]) -> tuple[Statement, ...]:
    """Run the main guard too, as `python FILE` does, but let no demo replace a task."""
    if not any(s.under_main_guard or "__main__" in s.source for s in statements):
        return ()
    written = _bound(s for s in statements if not s.under_main_guard).intersection(tasks)
    kept = (s for s in statements if not s.under_main_guard or written.isdisjoint(s.assigns))
    return (_AS_MAIN, *kept)


def _bound(statements: Iterable[Statement]) -> set[str]:
    return {name for s in statements if s.kind != "stub" for name in s.assigns}


def _words(statements: Iterable[Statement]) -> set[str]:
    """Return every word that may be a variable's name."""
    return {word for s in statements for word in re.findall(r"(?<![.\w])\w+", s.source)}


def _module(cell: CellMagic | None) -> str:
    return PurePosixPath((cell and cell.file) or "").stem
