"""Undoes what IPython and copy-and-paste add to Python, without moving a line.

IPython's own transformer would renumber the lines, and messages must point at the student's own.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

# The body of these cell magics runs as an ordinary cell does.
_SHARED_SCOPE = ("time", "capture", "prun")
# The body of these is Python too, but its names stay apart from the notebook's.
_OWN_SCOPE = ("timeit", "python", "python3")
_WRITING = ("writefile", "file")
_CELL_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+)(.*)")
_COLAB_CELL = re.compile(r"^# Commented out IPython magic.*\n(# %%.*\n(?:#.*\n?)*)", re.M)

PYLAB = "import numpy as np; from numpy import *; from builtins import abs, bool, max, min, round"
_INVISIBLE = str.maketrans("\xa0\u3000", "  ", "\u200b\ufeff")
_REPAIRS = (
    (re.compile(r"^(?:>>>|\.\.\.|In \[\d*\]:| {3,}\.\.\.:)(?: |$)"), ""),
    (re.compile(r"^(\s*(?:[\w.,\s]+=\s*)?)%time\s+"), r"\1"),
    (re.compile(r"^(\s*)%pylab.*"), rf"\1{PYLAB}"),
    (
        re.compile(r"^(\s*)%run\s+(?:-i\s+)?['\"]?([\w./-]+?)(?:\.py)?['\"]?\s*$"),
        r"\1exec(open('\2.py', 'rb').read())",
    ),
    (re.compile(r"^(\s*)(?:[%!?]|\w[\w., ]*=\s*[%!]|[\w.*]+\?\??\s*$).*"), r"\1pass"),
)


class CellMagic(NamedTuple):
    """A cell that begins with `%%name arguments`. Its body starts `offset` lines down."""

    name: str
    arguments: str
    body: str
    offset: int = 0

    @property
    def shares_scope(self) -> bool:
        return self.name in _SHARED_SCOPE

    @property
    def file(self) -> str | None:
        """The path that the cell writes its body to, if it does."""
        if self.name not in _WRITING:
            return None
        return re.sub(r"(?<!\S)(?:-a|--append)(?!\S)", "", self.arguments).strip().strip("'\"")

    @property
    def appends(self) -> bool:
        return not {"-a", "--append"}.isdisjoint(self.arguments.split())

    @property
    def is_python(self) -> bool:
        if self.file is not None:
            return self.file.endswith(".py")
        return self.name in (*_SHARED_SCOPE, *_OWN_SCOPE)


def cell_magic(text: str) -> CellMagic | None:
    match = _CELL_MAGIC.match(text)
    if not match:
        return None
    return CellMagic(match[2], match[3], text[match.end() + 1 :], match[1].count("\n") + 1)


def cell_code(text: str) -> str:
    """Return the Python in a cell that may begin with a cell magic, on its original lines."""
    magic = cell_magic(text)
    if not magic:
        return text
    return "\n" * magic.offset + magic.body if magic.is_python else ""


def script_cells(script: str) -> Iterator[tuple[str, int]]:
    """Yield the pieces of a script, each with its first line.

    Colab's .py download comments out the whole of a cell that begins with a magic. Such a cell is
    restored as a piece of its own.
    """
    line = 1
    for index, piece in enumerate(_COLAB_CELL.split(script)):
        is_cell = index % 2
        line += is_cell  # the comment that announces it
        yield (re.sub(r"^# ?", "", piece, flags=re.M) if is_cell else piece), line
        line += piece.count("\n")


def exported_cell(node: ast.stmt) -> CellMagic | None:
    """Return the cell in `get_ipython().run_cell_magic(...)`, which Jupyter's .py download has."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(name)), ast.Constant(str(arguments)), ast.Constant(str(body))],
            )
        ):
            return CellMagic(name, arguments, body.encode(errors="replace").decode())
    return None


def repaired(line: str) -> str:
    """Mend a line that did not parse. Only such lines come here, so `% 2` in brackets stays."""
    attempts = (line.translate(_INVISIBLE), *(form.sub(new, line) for form, new in _REPAIRS))
    return next((attempt for attempt in attempts if attempt != line), line)
