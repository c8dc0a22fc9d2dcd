"""Evaluates a bank's expressions. They have no attributes, imports, loops or definitions."""

import ast
import math
import operator
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import Any

from simpleeval import (
    DEFAULT_OPERATORS,
    EvalWithCompoundTypes,
    InvalidExpression,
    OperatorNotDefined,
)

from nearbayes.locale import tr
from nearbayes.study.quiz.numbers import round_half_up
from nearbayes.text import Text, UserError

Function = Callable[..., Any]

MAX_ITEMS = 1000
TOO_LONG = tr("a value holds at most {n} items").format(n=MAX_ITEMS)
NODES = (
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Subscript, ast.Slice, ast.Call, ast.keyword),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp),
)
TESTS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn, ast.Not)
ARITHMETIC: dict[type, Function] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Function] = {
    **{f.__name__: f for f in (abs, len, max, min, sorted, sum, math.exp, math.log, math.sqrt)},
    "round": round_half_up,
}


class BadExpression(UserError):
    """An expression that cannot be evaluated. The message names it and the cause."""


class Scope:
    """Named values. `reference` finds the course's solution to a task, to be called by name."""

    def __init__(self, random: Random, reference: Callable[[str], Function | None]) -> None:
        self.values: dict[str, object] = {"inf": math.inf}
        self._reference = reference
        self._functions: dict[str, Function] = {
            **FUNCTIONS,
            "randint": random.randint,
            "choice": random.choice,
            "sample": partial(_sample, random),
        }
        operators: dict[type, Any] = {kind: DEFAULT_OPERATORS[kind] for kind in TESTS}
        operators |= {kind: partial(_calculate, f) for kind, f in ARITHMETIC.items()}
        self._evaluator = EvalWithCompoundTypes(operators, names=self.values)
        self._evaluator.nodes = {kind: self._evaluator.nodes[kind] for kind in NODES}
        self._evaluator.functions = _Functions(self._function)

    def evaluate(self, expression: str) -> Any:
        try:
            return _plain(self._evaluator.eval(expression, _parse(expression)))
        except OperatorNotDefined:
            cause = tr("The operators are + - * / // % and, for a power, **")
        except UserError as error:
            cause = error.text
        except (InvalidExpression, SyntaxError) as error:
            cause = Text.verbatim(str(error).rstrip("."))
        except Exception as error:  # a reference solution may raise anything
            cause = tr("it raised {name}: {error}").format(name=type(error).__name__, error=error)
        message = tr("cannot read `{expression}`: {cause}.")
        raise BadExpression(message.format(expression=expression, cause=cause))

    def _function(self, name: str) -> Function:
        function = self._functions.get(name) or self._reference(name)
        if function is None:
            raise KeyError(name)
        return lambda *args, **keywords: _plain(function(*args, **keywords))


class _Functions(dict[str, Function]):
    """Looks a function up when it is called, so that only the solutions in use are loaded."""

    def __init__(self, find: Callable[[str], Function]) -> None:
        self._find = find

    def __missing__(self, name: str) -> Function:
        return self._find(name)


@lru_cache(maxsize=1024)
def _parse(expression: str) -> ast.expr:
    return ast.parse(expression.strip(), mode="eval").body


def _sample(random: Random, low: int, high: int, count: int) -> list[int]:
    if count > MAX_ITEMS:
        raise UserError(TOO_LONG)
    return random.sample(range(low, high + 1), count)


def _calculate(function: Function, *operands: object) -> object:
    if not all(isinstance(operand, int | float) for operand in operands):
        raise UserError(tr("arithmetic takes numbers"))
    result = function(*operands)
    return float(result) if abs(result) > 2**53 else result


def _plain(value: object) -> object:
    """Copy a result as numbers, strings, lists and dicts, refusing anything else or too large."""
    budget = iter(range(MAX_ITEMS))

    def copy(item: Any) -> object:
        if next(budget, None) is None:
            raise UserError(TOO_LONG)
        item = item.tolist() if hasattr(item, "tolist") else item
        if isinstance(item, list | tuple):
            return [copy(part) for part in item]
        if isinstance(item, dict):
            return {key: copy(part) for key, part in item.items()}
        if item is None or isinstance(item, int | float | str):
            return item
        raise UserError(
            tr("a {kind} is not a number, text or list").format(kind=type(item).__name__)
        )

    return copy(value)
