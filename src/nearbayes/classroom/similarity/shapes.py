"""Describes Python statements in ways that renaming, comments and reordering do not change.

A statement's shape is its syntax tree without the names of variables. Its features are that shape
alone and in several contexts, each of which is rarer than the shape and so says more.
"""

import ast
import builtins
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from nearbayes.classroom.similarity.simplify import BLOCKS, Simplifier, meaning

_BUILTINS = frozenset(dir(builtins))
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NOT_SHAPE = {"ctx", "annotation", "returns", "simple", "type_comment", "type_params", "name"}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_SYMMETRIC = (ast.Add, ast.Mult, ast.And, ast.Or, ast.Eq, ast.NotEq)
_MAX_SYNTAX_ERRORS = 3
_LONG_TEXT = 12  # a longer string is a message, which a copier rewords


@dataclass
class Line:
    """One simple statement, or the header of a compound one. `features[0]` is its shape."""

    first: int
    last: int
    variables: list[str]
    features: list[int] = field(default_factory=list)


def _parsed(lines: list[str]) -> ast.Module:
    """Parse the lines without those that have a syntax error, which would else hide a copy."""
    for _ in range(_MAX_SYNTAX_ERRORS):
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
        own, below = _margin(lines[at : at + 1]), _margin(lines[at + 1 :])
        if len(below) <= len(own):
            lines[at] = f"{own}pass"
        else:
            lines[at] = f"{own}{'def _():' if 'def ' in lines[at] else 'while _:'}"
    return ast.parse("\n".join(lines))


def _margin(lines: list[str]) -> str:
    """Return the indentation of the first line that is not blank."""
    line = next(filter(str.strip, lines), "")
    return line.removesuffix(line.lstrip())


def describe(source: str, tasks: Collection[str]) -> list[Line]:
    """Describe each statement in `source`. Code with many syntax errors has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parsed(source.split("\n"))
        lines = list(_Describer(tree, tasks).block(tree.body, 0))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    # A variable is known by the statement that introduces it, and by all that use it.
    origins: dict[str, int] = {}
    uses: dict[str, set[int]] = defaultdict(set)
    for line in lines:
        for place, name in enumerate(line.variables):
            origins.setdefault(name, hash((line.features[0], place)))
            uses[name].add(line.features[0])
    roles = {name: hash(frozenset(shapes)) for name, shapes in uses.items()}
    for line in lines:
        for known_by in (origins, roles):
            variables = sorted(known_by[name] for name in line.variables)
            line.features.append(hash((line.features[0], *variables)))
    return lines


class _Describer:
    def __init__(self, tree: ast.Module, tasks: Collection[str]) -> None:
        self._tasks, self._known = tasks, _BUILTINS.union(tasks)
        self._simplifier = Simplifier(tree)

    def block(self, statements: list[ast.stmt], parent: int) -> Iterator[Line]:
        previous = parent
        for node in self._simplifier.block(statements, local=bool(parent)):
            text, variables = self._header(node)
            shape = hash((text, len(set(variables))))
            blocks = [block for name in BLOCKS if (block := getattr(node, name, None))]
            start = getattr(node, "pattern", node).lineno
            end = getattr(blocks[0][0], "lineno", start) - 1 if blocks else node.end_lineno
            features = [shape, hash((shape, parent)), hash((previous, shape, "next"))]
            yield Line(start, max(start, end or 0), variables, features)
            previous = shape
            for block in blocks:
                yield from self.block(block, shape)

    def _header(self, node: ast.AST) -> tuple[str, list[str]]:
        text, variables = self._fields(node, BLOCKS)
        is_task = isinstance(node, _FUNCTIONS) and node.name in self._tasks
        return text + getattr(node, "name", "") if is_task else text, variables

    def _shape(self, node: object) -> tuple[str, list[str]]:
        """Return the node without its variables, and then those in the order of the shape."""
        match node:
            case ast.Name() if expression := meaning(node):
                return self._shape(expression)
            case ast.Name(name) | ast.arg(name):
                return "v", [name]
            case ast.Constant(value):
                is_message = isinstance(value, str | bytes) and len(value) > _LONG_TEXT
                return "text" if is_message else _constant(value), []
            case ast.Call(ast.Name(name), args, keywords) if name in self._known:
                return self._joined(name, [*args, *keywords])
            case ast.Compare(left, [op], [right]) if type(op) in _MIRRORED:
                return self._shape(ast.Compare(right, [_MIRRORED[type(op)]()], [left]))
            case ast.Compare(a, [op], [b]) | ast.BinOp(a, op, b) if isinstance(op, _SYMMETRIC):
                return self._joined(type(op).__name__, [a, b], unordered=True)
            case ast.BoolOp(op, values):
                return self._joined(type(op).__name__, values, unordered=True)
            case ast.AST():
                return self._fields(node, ())
            case list():
                return self._joined("", node)
        return str(node), []

    def _fields(self, node: ast.AST, skipped: Collection[str]) -> tuple[str, list[str]]:
        names = (name for name in node._fields if name not in _NOT_SHAPE and name not in skipped)
        return self._joined(type(node).__name__, [getattr(node, name, None) for name in names])

    def _joined(
        self, head: str, nodes: Collection[object], unordered: bool = False
    ) -> tuple[str, list[str]]:
        parts = [self._shape(node) for node in nodes]
        if unordered:
            parts.sort(key=lambda part: part[0])
        variables = [name for _, names in parts for name in names]
        return f"{head}({','.join(text for text, _ in parts)})", variables


def _constant(value: object) -> str:
    return hex(value) if type(value) is int else repr(value)  # repr refuses a huge integer
