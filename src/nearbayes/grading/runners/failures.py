"""Finds the call and the two values behind a failed `assert` or `unittest` assertion."""

import inspect
from collections.abc import Iterable, Mapping
from traceback import walk_tb
from typing import Any, NamedTuple

import pytest

from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.notation import show, tidy
from nearbayes.locale import tr
from nearbayes.sandbox.mirrors import is_mirror
from nearbayes.text import Text

_UNEQUAL = tr("The test found {got} where it expects {expected}.")
_UNTRUE = tr("The test needs {left} {op} {right} to be true.")
_SAID = tr("The test says: {message}")
# What the libraries' assertions call the two values that they compare.
_PAIRS = """
    first,second expr1,expr2 seq1,seq2 list1,list2 tuple1,tuple2 set1,set2 d1,d2 actual,desired
    left,right
"""


class Comparison(NamedTuple):
    op: str
    left: Any
    right: Any


def title_of(item: pytest.Function) -> Text:
    """A test's docstring: an English paragraph, and perhaps a Chinese one."""
    english, _, chinese = (inspect.getdoc(item.function) or item.name).partition("\n\n")
    return Text(english.replace("\n", " "), chinese.replace("\n", "") or english)


def outcome_of(exchange: Exchange) -> str:
    """What a call returned or raised, as it is shown."""
    error = exchange.reply.error
    return tidy(str(error)) if error else show(exchange.reply.value)


def explain(
    error: BaseException,
    comparison: Comparison | None,
    recent: Iterable[Exchange],
    model: Mapping[str, str],
) -> tuple[Exchange, Failure]:
    """Return the call to show, and what to say of it.

    There must be a `recent` call. `model` has what the solution gave for each call of this test.
    """
    latest = list(recent)[::-1]
    if isinstance(error, Failure):
        return latest[0], error.with_traceback(None)
    for exchange in latest:
        if exchange.reply.error and exchange.reply.value is error:
            return exchange, _failure(None, model.get(str(exchange)))
    if comparison and _holds(comparison):  # what failed came after it, as in `a == b and c`
        comparison = None
    if comparison := _compared_by_a_library(error) or comparison:
        return _of_a_comparison(comparison, latest)
    expected = model.get(str(latest[0]))
    if expected and expected != outcome_of(latest[0]) and not is_mirror(latest[0].reply.value):
        return latest[0], _failure(None, expected)
    said = tidy(str(error).partition("\n")[0])
    message = said if isinstance(error, AssertionError) else f"{type(error).__name__}: {said}"
    return latest[0], _failure(_SAID.format(message=message) if message else None, None)


def _holds(comparison: Comparison) -> bool:
    op, left, right = comparison
    return op == "==" and type(left) is type(right) in (bool, int, float, str) and left == right


def _of_a_comparison(comparison: Comparison, latest: list[Exchange]) -> tuple[Exchange, Failure]:
    op, left, right = comparison
    if op not in ("==", "is"):
        return latest[0], Failure(_UNTRUE.format(left=show(left), op=op, right=show(right)))
    for got, expected in ((left, right), (right, left)):
        for exchange in latest:
            if exchange.reply.value is got and not exchange.reply.error:
                accepts = None if is_mirror(expected) else _equals(expected)
                if show(got) == show(expected):  # they differ in type, or beyond what is shown
                    got, expected = (_Exactly(got), _Exactly(expected))
                return exchange, Failure(got=got, expected=expected, accepts=accepts)
    return latest[0], Failure(_UNEQUAL.format(got=show(left), expected=show(right)))


class _Exactly:
    """Shows a value with all its digits and its type."""

    def __init__(self, value: object) -> None:
        self._text = f"{show(value, 17, arrays=True)} ({type(value).__name__})"

    def __repr__(self) -> str:
        return self._text


def _equals(expected: object) -> Any:
    def accepts(value: object) -> bool:
        try:
            return not is_mirror(value) and bool(value == expected)
        except (TypeError, ValueError):
            return False

    return accepts


def _compared_by_a_library(error: BaseException) -> Comparison | None:
    """The arguments of the `assertEqual`, `assert_allclose` or the like that has failed."""
    for frame, _ in walk_tb(error.__traceback__):
        name, module = frame.f_code.co_name, frame.f_globals.get("__name__", "")
        if name.startswith("assert") and module.startswith(("unittest", "numpy", "pandas")):
            for pair in _PAIRS.split():
                left, right = pair.split(",")
                if left in frame.f_locals and right in frame.f_locals:
                    op = "!=" if "Not" in name else "=="
                    return Comparison(op, frame.f_locals[left], frame.f_locals[right])
            return None
    return None


def _failure(detail: Text | None, expected: str | None) -> Failure:
    failure = Failure(detail)
    failure.expected = expected
    return failure
