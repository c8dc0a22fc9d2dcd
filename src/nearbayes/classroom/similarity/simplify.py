"""Undoes the small edits with which a copy is disguised, in a syntax tree."""

import ast
from collections import Counter
from collections.abc import Iterator

BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
REACH = 5
_IGNORED = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)


class Simplifier:
    """Simplifies the blocks of one top-level statement, and changes their nodes as it does."""

    def __init__(self, tree: ast.AST) -> None:
        self._reads: Counter[str] = Counter()
        self._writes: Counter[str] = Counter()
        nodes = [tree]
        for node in nodes:
            nodes += filter(_does_something, ast.iter_child_nodes(node))
            if isinstance(node, ast.Name):
                (self._reads if isinstance(node.ctx, ast.Load) else self._writes)[node.id] += 1
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                self._reads[node.target.id] += 2

    def block(self, statements: list[ast.stmt], local: bool) -> list[ast.stmt]:
        """Leave out `local` variables that are unused, or used once and soon."""
        kept: list[ast.stmt] = []
        for node in map(_plain, filter(_does_something, statements)):
            if local and (name := _assigned(node)) and not self._reads[name]:
                continue
            for at in reversed(range(max(len(kept) - REACH, 0), len(kept))) if local else ():
                if self._inlined(kept[at], node):
                    inlined = kept.pop(at)
                    node.lineno = inlined.lineno if at == len(kept) else node.lineno
            kept.append(node)
        return kept

    def _inlined(self, previous: ast.stmt, node: ast.stmt) -> bool:
        name = _assigned(previous)
        if (
            not (isinstance(previous, ast.Assign) and name)
            or self._reads[name] > self._writes[name]
        ):
            return False
        uses = [use for use in _names_in_header(node) if use.id == name]
        if len(uses) != 1 or not isinstance(uses[0].ctx, ast.Load):
            return False
        vars(uses[0])["stands_for"] = previous.value
        return True


def meaning(name: ast.Name) -> ast.expr | None:
    """Return the expression that a variable stands for, if its assignment has been left out."""
    return vars(name).get("stands_for")


def _names_in_header(node: ast.AST) -> Iterator[ast.Name]:
    for field, value in ast.iter_fields(node):
        for part in [] if field in BLOCKS else value if isinstance(value, list) else [value]:
            if isinstance(part, ast.AST):
                yield from (inner for inner in ast.walk(part) if isinstance(inner, ast.Name))


def _assigned(node: ast.stmt) -> str | None:
    match node:
        case ast.Assign([ast.Name(name)]):
            return name
    return None


def _plain(node: ast.stmt) -> ast.stmt:
    """Spell out `+=`, drop an annotation, and drop the `not` with which branches are swapped."""
    match node:
        case ast.AugAssign(target, op, value):
            return ast.copy_location(ast.Assign([target], ast.BinOp(target, op, value)), node)
        case ast.AnnAssign(target, _, ast.expr() as value):
            return ast.copy_location(ast.Assign([target], value), node)
        case ast.If(ast.UnaryOp(ast.Not(), test), _, [_, *_]):
            node.test = test
            return _plain(node)
    return node


def _does_something(node: ast.AST) -> bool:
    """Imports, docstrings and printing say nothing about who wrote the solution."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return False
    return not isinstance(node, _IGNORED)
