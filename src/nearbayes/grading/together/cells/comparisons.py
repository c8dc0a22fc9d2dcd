"""Remembers both sides of `assert a == b` inside the worker, so that feedback can show them."""

import ast
import builtins
import reprlib
from typing import TypeVar

T = TypeVar("T")

_NAME = "__nearbayes_compared__"
_short = reprlib.Repr()
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxdict = 20
_short.maxstring = _short.maxother = _short.maxlong = 200


class Comparisons(ast.NodeTransformer):
    """Rewrites a test cell so that each side passes, unchanged, through `_keep`."""

    def __init__(self) -> None:
        self._sides: dict[tuple[int, int], object] = {}
        self._expected_first: set[int] = set()
        setattr(builtins, _NAME, self._keep)

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        test = node.test
        if isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.Eq]:
            if not any(isinstance(part, ast.Name) for part in ast.walk(test.left)):
                self._expected_first.add(test.lineno)
            test.left = _through_keep(test.left, test.lineno, 0)
            test.comparators = [_through_keep(test.comparators[0], test.lineno, 1)]
        return node

    def sides(self, line: int) -> tuple[str, str] | None:
        """Return the actual and the expected value that were last compared on this line."""
        try:
            left, right = (_short.repr(self._sides[line, side]) for side in (0, 1))
        except Exception:
            return None
        return (right, left) if line in self._expected_first else (left, right)

    def _keep(self, value: T, line: int, side: int) -> T:
        if side == 0:
            self._sides.clear()
        self._sides[line, side] = value
        return value


def _through_keep(value: ast.expr, line: int, side: int) -> ast.expr:
    arguments = [value, ast.Constant(line), ast.Constant(side)]
    return ast.copy_location(ast.Call(ast.Name(_NAME, ast.Load()), arguments, []), value)
