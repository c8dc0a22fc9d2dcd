"""One top-level statement of a student's, as text that can be edited without reformatting it."""

import ast
import builtins
import difflib
import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

_SCOPES = (ast.FunctionDef, ast.Lambda)


class Code:
    """The text and syntax tree of a statement. Each edit returns the whole new text.

    `known` are the names that the rest of the submission defines.
    """

    def __init__(self, text: str, known: frozenset[str]) -> None:
        self.text, self.known, self.lines = text, known, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        with warnings.catch_warnings(action="ignore"):  # about escapes such as "\d"
            self.tree = ast.parse(text).body[0]
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = list(self._walk(self.tree))

    def _walk(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes in the order of the text, without annotations and error messages."""
        yield node
        annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
        for child in () if isinstance(node, ast.Raise) else ast.iter_child_nodes(node):
            if child not in annotations and not is_docstring(child):
                self.parents[child] = node
                yield from self._walk(child)

    def find(self, *kinds: type) -> Iterator[Any]:
        return (node for node in self.nodes if isinstance(node, kinds))

    def blocks(self) -> Iterator[tuple[Any, list[ast.stmt]]]:
        """Yield each list of statements that has lines of its own, with the node that holds it."""
        for node in self.find(ast.stmt):
            for field in ("body", "orelse"):
                block = [s for s in getattr(node, field, ()) if not is_docstring(s)]
                if block and all(s.col_offset == len(self.indent(s)) for s in block):
                    yield node, block

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def variables(self, node: ast.AST) -> list[str]:
        """Return the parameters and variables of the functions that a node is, or is in."""
        scopes = [n for n in (node, *self.ancestors(node)) if isinstance(n, _SCOPES)]
        return self._bound[scopes[-1]] if scopes else []

    @cached_property
    def _bound(self) -> dict[ast.AST, list[str]]:
        return {scope: _bound_in(scope) for scope in self.find(*_SCOPES)}

    def is_undefined(self, name: ast.Name) -> bool:
        defined = name.id in self.known or name.id in self.variables(name)
        return not (defined or hasattr(builtins, name.id))

    def span(self, node: Any) -> tuple[int, int]:
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return self._offset(*start), self._offset(*end)

    def _offset(self, line: int, column: int) -> int:
        """Return the index in the text of a column, which the syntax tree counts in bytes."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def source(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: ast.AST) -> str:
        """Return a node's source, in brackets if an operator next to it would need them."""
        loose = isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.UnaryOp)
        return f"({self.source(node)})" if loose else self.source(node)

    def indent(self, node: Any) -> str:
        line: str = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def replace(self, node: ast.AST, new: str) -> str:
        return self.replace_all({node: new})

    def replace_all(self, changes: dict[Any, str]) -> str:
        text = self.text
        for node in sorted(changes, key=self.span, reverse=True):
            start, end = self.span(node)
            text = text[:start] + changes[node] + text[end:]
        return text

    def replace_between(self, left: ast.AST, right: ast.AST, old: str, new: str) -> str:
        """Replace the operator between two nodes."""
        start, end = self.span(left)[1], self.span(right)[0]
        return self.text[:start] + self.text[start:end].replace(old, new, 1) + self.text[end:]

    def lines_of(self, first: Any, last: Any, indent: str) -> list[str]:
        """Return the lines from one statement to another, moved to a new indentation."""
        old, lines = self.indent(first), self.lines[first.lineno - 1 : last.end_lineno]
        return [indent + line.removeprefix(old) if line.strip() else line for line in lines]

    def splice(self, after: int, until: int, new: list[str]) -> str:
        """Put new lines after line `after`, in place of those up to and including `until`."""
        return "\n".join([*self.lines[:after], *new, *self.lines[until:]])


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def changed_runs(old: str, new: str) -> list[tuple[range, list[str]]]:
    """Return each run of old lines that changed, counted from 0, and the lines in its place."""
    lines = new.split("\n")
    matcher = difflib.SequenceMatcher(None, old.split("\n"), lines, autojunk=False)
    return [
        (range(a, b), lines[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"
    ]


def lines_changed(old: str, new: str) -> int:
    """Count the lines that were replaced, added or removed. One that is moved counts twice."""
    return sum(max(len(run), len(lines)) for run, lines in changed_runs(old, new))


def _bound_in(scope: ast.AST) -> list[str]:
    names = []
    for node in ast.walk(scope):
        if isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.FunctionDef) and node is not scope:
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name)
    return list(dict.fromkeys(names))
