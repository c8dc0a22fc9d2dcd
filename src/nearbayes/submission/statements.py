"""Splits source text into top-level statements, so that one broken statement costs only itself."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.submission.blocks import blocks
from nearbayes.submission.ipython import PYLAB, CellMagic, cell_magic, exported_cell

MAX_STATEMENTS = 5000

_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


class Statement(Struct, frozen=True):
    """One top-level statement.

    `assigns` are the names that it binds. A `def` that only holds a placeholder is a `stub`.
    `side_cell` is the cell magic that it stands under, if that keeps its names to itself.
    """

    source: str
    line: int
    kind: Literal["function", "stub", "import", "other"] = "other"
    assigns: tuple[str, ...] = ()
    syntax_error: str | None = None
    error_line: int = 0
    under_main_guard: bool = False
    side_cell: CellMagic | None = None

    @property
    def last_line(self) -> int:
        return self.line + self.source.count("\n")


def split(text: str, first_line: int = 1) -> list[Statement]:
    """Split a script or a cell into statements. It stops soon after `MAX_STATEMENTS`."""
    if cell := cell_magic(text):
        return _in_cell(cell, first_line)
    return _split(text, first_line)


def docstring(text: str) -> str | None:
    """Return the docstring of a script, even if later statements do not parse."""
    with warnings.catch_warnings(action="ignore"):
        parsed = (block.parsed for block in blocks(text))
        first = next((tree for tree in parsed if getattr(tree, "body", True)), None)
    return ast.get_docstring(first, clean=False) if isinstance(first, ast.Module) else None


def _split(text: str, first_line: int) -> list[Statement]:
    if re.match(r"\s*?^[ \t]+\S", text, re.M):  # Jupyter runs a cell that is indented as a whole
        text = textwrap.dedent(text)

    def found() -> Iterator[Statement]:
        for start, lines, parsed in blocks(text):
            if isinstance(parsed, SyntaxError):
                yield _broken(parsed, lines, first_line + start)
            else:
                yield from _statements(parsed.body, lines, first_line + start)

    with warnings.catch_warnings(action="ignore"):  # about escapes such as "\d"
        return list(islice(found(), MAX_STATEMENTS + 1))


def _in_cell(cell: CellMagic, line: int) -> list[Statement]:
    """Split the body of a cell magic. An empty statement stands for the file that it writes."""
    statements = _split(cell.body, line + cell.offset) if cell.is_python else []
    if cell.shares_scope:
        return statements
    return [replace(statement, side_cell=cell) for statement in (Statement("", line), *statements)]


def _broken(error: SyntaxError, lines: list[str], line: int) -> Statement:
    head = next((text for text in lines if text.strip()[:1] not in ("", "#", "@")), "")
    names = (match[1],) if (match := _DEFINITION.match(head)) else ()
    message = re.sub(r" (?:\(detected at|on) line \d+\)?", "", error.msg)
    return Statement(
        "\n".join(lines),
        line,
        "function" if names else "other",
        names,
        f"{type(error).__name__}: {message}",
        line + min(error.lineno or 1, len(lines)) - 1,
    )


def _statements(nodes: list[ast.stmt], lines: list[str], first_line: int) -> Iterator[Statement]:
    for node in nodes:
        first = (getattr(node, "decorator_list", None) or [node])[0].lineno
        line = first_line + first - 1
        if isinstance(node, ast.ImportFrom) and node.module in ("pylab", "matplotlib.pylab"):
            yield from split(PYLAB, line)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from _single_imports(node, line)
        elif cell := exported_cell(node):
            yield from _in_cell(cell, line)
        elif isinstance(node, ast.If) and _is_main_guard(node):
            for statement in _statements(node.body, lines, first_line):
                yield replace(statement, under_main_guard=True)
        elif not _does_nothing(node):
            yield _statement(node, _source(node, lines, first), line)


def _source(node: ast.stmt, lines: list[str], first: int) -> str:
    """Return a statement's text from line `first` on, moved to the left margin."""
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1].encode()[: node.end_col_offset].decode()
    before = own[0].encode()[: node.col_offset].decode()
    if not before or before.strip():  # it is at the margin, or follows a semicolon
        return "\n".join(own).removeprefix(before)
    strings = (part for part in ast.walk(node) if isinstance(part, ast.Constant | ast.JoinedStr))
    quoted = {n for part in strings for n in range(part.lineno + 1, (part.end_lineno or 0) + 1)}
    numbered = enumerate(own, first)
    return "\n".join(text if n in quoted else text.removeprefix(before) for n, text in numbered)


def _is_main_guard(node: ast.If) -> bool:
    match node.test:
        case ast.Compare(ast.Name() | ast.Constant(), _, [ast.Name() | ast.Constant()]):
            return not node.orelse and ast.unparse(node.test) in _MAIN_GUARDS
    return False


def _statement(node: ast.stmt, source: str, line: int) -> Statement:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        stub = all(_does_nothing(part) or _is_placeholder(part) for part in node.body)
        return Statement(source, line, "stub" if stub else "function", (node.name,))
    if isinstance(node, ast.ClassDef):
        return Statement(source, line, "function", (node.name,))
    return Statement(source, line, "other", tuple(dict.fromkeys(_assigned(node))))


def _assigned(statement: ast.stmt) -> Iterator[str]:
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif not isinstance(node, ast.Lambda | ast.comprehension | ast.Call):
            nodes += ast.iter_child_nodes(node)


def _single_imports(node: ast.Import | ast.ImportFrom, line: int) -> Iterator[Statement]:
    """Yield one statement for each name, so that `import missing, math` still imports math."""
    for alias in list(node.names):
        node.names = [alias]
        name = alias.asname or alias.name.partition(".")[0]
        yield Statement(ast.unparse(node), line, "import", (name,))


def _does_nothing(node: ast.stmt) -> bool:
    """Whether it is `pass`, `...` or a docstring."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _is_placeholder(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Raise):
        return False
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
