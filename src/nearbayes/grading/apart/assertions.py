"""Finds the call and the two values behind a check's failed `assert`."""

from collections.abc import Iterable
from traceback import walk_tb
from typing import Any, NamedTuple

from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.comparisons import UNEQUAL, failed_comparison, said_by_test
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.notation import show

# What NumPy's and pandas' assertions call the two values that they compare.
_PAIRS = (("actual", "desired"), ("left", "right"))


class Comparison(NamedTuple):
    op: str
    left: Any
    right: Any


def explain(
    error: BaseException, comparison: Comparison | None, recent: Iterable[Exchange]
) -> tuple[Exchange, Failure]:
    """Return the call to show, and what to say of it. There must be a `recent` call."""
    latest = list(recent)[::-1]
    if comparison and _holds(comparison):  # what failed came after it, as in `a == b and c`
        comparison = None
    if not (comparison := _compared_by_a_library(error) or comparison):
        return latest[0], Failure(said_by_test(str(error).partition("\n")[0]))
    op, left, right = comparison
    if op not in ("==", "is"):
        return latest[0], failed_comparison(op, left, right, is_direct=False)
    for got, expected in ((left, right), (right, left)):
        for exchange in latest:
            if exchange.reply.value is got and not exchange.reply.error:
                return exchange, failed_comparison(op, got, expected, is_direct=True)
    return latest[0], Failure(UNEQUAL.format(got=show(left), expected=show(right)))


def _holds(comparison: Comparison) -> bool:
    op, left, right = comparison
    return op == "==" and type(left) is type(right) in (bool, int, float, str) and left == right


def _compared_by_a_library(error: BaseException) -> Comparison | None:
    """Return the arguments of the `assert_allclose` or the like that has failed."""
    for frame, _ in walk_tb(error.__traceback__):
        name, module = frame.f_code.co_name, frame.f_globals.get("__name__", "")
        if name.startswith("assert") and module.startswith(("numpy", "pandas")):
            names = frame.f_locals
            pairs = (pair for pair in _PAIRS if names.keys() >= set(pair))
            return next((Comparison("==", names[a], names[b]) for a, b in pairs), None)
    return None
