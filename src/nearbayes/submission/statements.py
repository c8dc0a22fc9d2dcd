"""Source text becomes top-level statements, so that one broken statement costs only itself.

Lines never move: IPython's own transformer would renumber them, so its syntax is blanked in place.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

MAX_REPAIRS = 200
# How much text may be parsed in all while looking for the sound parts of a broken file.
MAX_REPARSED = 20 * 2**20

_IPYTHON = re.compile(r"\s*(?:[%!?]|[\w.,\s]+=\s*[%!]|[\w.*]+\?\??\s*$)")
_TIMED = re.compile(r"^(\s*(?:[\w.,\s]+=\s*)?)%time\s+")
_BLOCK_START = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_DEFINITION = re.compile(r"\s*(?:async\s+)?def\s+(\w+)")
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")


class Statement(Struct, frozen=True):
    """`assigns` are the names that it binds. A `def` that only holds a placeholder is a `stub`."""

    source: str
    line: int
    kind: Literal["function", "stub", "import", "other"] = "other"
    assigns: tuple[str, ...] = ()
    syntax_error: str | None = None
    error_line: int = 0

    @property
    def last_line(self) -> int:
        return self.line + self.source.count("\n")


class TooBrokenError(Exception):
    """So little of the text is Python that it is not worth looking for the rest."""


def split(text: str, first_line: int = 1) -> list[Statement]:
    if re.match(r"(?:[ \t]*\n)*[ \t]+\S", text):  # Jupyter runs a cell that is indented as a whole
        text = textwrap.dedent(text)
    with warnings.catch_warnings(action="ignore"):  # about escapes such as "\d"
        return list(_Splitter(text.split("\n"), first_line).statements())


class _Splitter:
    def __init__(self, lines: list[str], first_line: int) -> None:
        self._lines, self._first_line = lines, first_line
        self._repairs = self._parsed = 0

    def statements(self) -> Iterator[Statement]:
        whole = self._parse(0, len(self._lines))
        if isinstance(whole, ast.Module):
            yield from self._sound(whole, 0)
            return
        ends = self._block_ends()
        start = 0
        while ends:
            count, result = self._shortest_run(start, ends)
            end = ends[count - 1]
            del ends[:count]
            if isinstance(result, ast.Module):
                yield from self._sound(result, start)
            elif misplaced := self._misplaced_definition(result, start, end):
                ends[:0] = [misplaced, end]
                continue
            else:
                yield self._broken(result, start, end)
            start = end

    def _block_ends(self) -> list[int]:
        """A block runs from one line that starts in the first column up to the next."""
        starts = [i for i, line in enumerate(self._lines) if i and _BLOCK_START.match(line)]
        after_code = [i for i in starts if not self._lines[i - 1].startswith("@")]
        return [*after_code, len(self._lines)]

    def _shortest_run(self, start: int, ends: list[int]) -> tuple[int, ast.Module | SyntaxError]:
        """A string or bracket may span several blocks. If it never ends, blame the first."""
        first = result = self._parse(start, ends[0])
        count = 1
        while isinstance(result, SyntaxError):
            if count == len(ends) or not _UNFINISHED.search(result.msg):
                return 1, first
            result = self._parse(start, ends[count])
            count += 1
        return count, result

    def _misplaced_definition(self, error: SyntaxError, start: int, end: int) -> int | None:
        """A `def` with a stray space before it is not part of the function above."""
        index = start + (error.lineno or 1) - 1
        if start < index < end and re.match(r" {1,3}def ", self._lines[index]):
            return index
        return None

    def _parse(self, start: int, end: int) -> ast.Module | SyntaxError:
        while True:
            text = "\n".join(self._lines[start:end])
            self._parsed += len(text)
            if self._parsed > MAX_REPARSED or self._repairs > MAX_REPAIRS:
                raise TooBrokenError
            try:
                return ast.parse(text)
            except SyntaxError as error:
                if not self._blank_ipython(min(start + (error.lineno or 1), end) - 1):
                    return error
            except (ValueError, RecursionError, MemoryError):
                return SyntaxError("the code is nested too deeply, or holds a null character")

    def _blank_ipython(self, index: int) -> bool:
        """Only a line that Python has refused is touched, so `% 2` on a line of its own is safe."""
        line = self._lines[index]
        if not _IPYTHON.match(line):
            return False
        indent = line[: len(line) - len(line.lstrip())]
        self._lines[index] = _TIMED.sub(r"\1", line) if _TIMED.match(line) else f"{indent}pass"
        while line.endswith("\\") and (index := index + 1) < len(self._lines):
            line, self._lines[index] = self._lines[index], ""
        return True

    def _broken(self, error: SyntaxError, start: int, end: int) -> Statement:
        self._repairs += 1
        lines = self._lines[start:end]
        head = next((line for line in lines if line.strip()[:1] not in ("", "#", "@")), "")
        names = (match[1],) if (match := _DEFINITION.match(head)) else ()
        line = self._first_line + start
        message = re.sub(r" (?:\(detected at|on) line \d+\)?", "", error.msg)
        return Statement(
            "\n".join(lines),
            line,
            "function" if names else "other",
            names,
            f"{type(error).__name__}: {message}",
            line + min(error.lineno or 1, len(lines)) - 1,
        )

    def _sound(self, module: ast.Module, start: int) -> Iterator[Statement]:
        for node in module.body:
            decorators = getattr(node, "decorator_list", [])
            first = min([node.lineno, *(decorator.lineno for decorator in decorators)])
            line = self._first_line + start + first - 1
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from _single_imports(node, line)
            elif not _does_nothing(node):
                lines = self._lines[start + first - 1 : start + (node.end_lineno or first)]
                lines[-1] = lines[-1].encode()[: node.end_col_offset].decode()
                lines[0] = lines[0].encode()[node.col_offset :].decode()
                yield _statement(node, "\n".join(lines), line)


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
    """`import missing, math` should still bring in math."""
    for alias in list(node.names):
        node.names = [alias]
        name = alias.asname or alias.name.partition(".")[0]
        yield Statement(ast.unparse(node), line, "import", (name,))


def _does_nothing(node: ast.stmt) -> bool:
    """`pass`, `...` or a docstring."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _is_placeholder(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Raise):
        return False
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
