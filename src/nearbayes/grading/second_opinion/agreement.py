"""Decides whether two answers agree, more leniently than any test would."""

from contextlib import suppress
from typing import Any

from nearbayes.grading.cases import Case
from nearbayes.grading.compare import ROUNDING, plain, same
from nearbayes.grading.notation import shortened_output, show, tidy
from nearbayes.grading.second_opinion.answers import CallResult
from nearbayes.report import Example

ARGUMENT = "argument"
_RELATIVE = 0.02


def agrees(got: CallResult, right: CallResult, in_any_order: bool = False) -> bool:
    """Whether an answer does what the solution's does."""
    if got.kind in ("unknown", "timeout") or "error" in (got.kind, right.kind):
        return bool(got.raised) and right.raised in got.value[1:]
    pairs = zip(_effect(got, right), _effect(right, right), strict=True)
    return all(
        _is_near(a, b) or (in_any_order and _is_near(_sorted(a), _sorted(b))) for a, b in pairs
    )


def guess(answer: CallResult, case: Case) -> str:
    """Name the guess that would give this answer: an error, an argument, or a constant."""
    if answer.kind in ("error", "timeout"):
        return "error"
    if answer.value is not None:
        for place, argument in enumerate(case.args):
            if type(argument) is type(answer.value) and same(answer.value, argument):
                return f"{ARGUMENT} {place}"
    return show(_effect(answer, answer), width=2000)


def reversed_answer(answer: CallResult) -> CallResult:
    """Return the answer with its items in the opposite order, if it has an order."""
    is_ordered = answer.kind != "error" and type(answer.value) in (list, tuple, str)
    return answer._replace(value=answer.value[::-1]) if is_ordered else answer


def example(case: Case, got: CallResult, right: CallResult) -> Example:
    """Write a call with what it gave and what the solution gives."""
    if got.kind in ("error", "timeout"):
        return Example(str(case), raised=described(got, right), expected=described(right, right))
    return Example(str(case), described(got, right), expected=described(right, right))


def described(answer: CallResult, right: CallResult) -> str:
    """Write the part of an answer that matters, going by the solution's."""
    if answer.kind in ("error", "timeout"):
        return tidy(": ".join(filter(None, (answer.value or ["", "TimeoutError"])[1::-1])))
    if answer.kind == "unknown":
        return "…"
    if right.value is None and right.arguments:
        return show((answer.arguments or [None])[0])
    return show(
        shortened_output(answer.printed) if right.value is None and right.printed else answer.value
    )


def _effect(answer: CallResult, right: CallResult) -> tuple[Any, ...]:
    """Return an answer's value or, where the solution returns nothing, what else that does."""
    effects = [answer.arguments] if right.arguments else []
    effects += [answer.printed.split()] if right.printed.strip() else []
    return (*effects,) if right.value is None and effects else (answer.value,)


def _is_near(got: Any, expected: Any) -> bool:
    return same(got, expected) or (
        not _is_whole(expected) and same(got, expected, ROUNDING, _RELATIVE)
    )


def _is_whole(value: Any) -> bool:
    """Whether a value has no float in it, and so cannot be right but for rounding."""
    floats: list[object] = []
    with suppress(OverflowError):
        plain(value, floats.append)
    return not floats


def _sorted(value: Any) -> Any:
    def ordered(item: Any) -> Any:
        return sorted(map(ordered, item), key=show) if type(item) in (list, set) else item

    with suppress(OverflowError):
        return sorted(value) if type(value) is str else ordered(plain(value))
    return value
