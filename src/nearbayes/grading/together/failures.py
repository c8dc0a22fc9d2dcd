"""Puts a test's failure into words: the call, what it gave and what was expected."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.comparisons import failed_comparison, said_by_test, stating
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.notation import show, tidy
from nearbayes.grading.together.pytest_worker import Ended
from nearbayes.grading.together.watch import Use, written
from nearbayes.locale import tr
from nearbayes.sandbox import objects
from nearbayes.sandbox.protocol import Call, Reply
from nearbayes.sandbox.wire import WireError
from nearbayes.text import Text

_SKIPPED = tr("The test was skipped for your code, so it earns nothing.")
_PARTLY = tr("The test gives {score:g} of its {weight:g} points.")
_ASSERTIONS = {"AssertionError", "Failed"}


def explained(
    name: str, ended: Ended, reply: Reply, model: Iterable[Use], weight: float
) -> tuple[Exchange, Failure]:
    """Return what to show of the test `name`, and what to say. `model` are the solution's calls."""
    use, error, compared = ended.use, ended.error, ended.compared
    is_assertion = bool(error and not _ASSERTIONS.isdisjoint(error.kinds))
    has_raised = bool(
        error and (error.lines or (use.raised if use else not (is_assertion or compared)))
    )
    reply = replace(reply, value=_value(use.result) if use else None, printed=ended.printed)
    exchange = _exchange(name, ended, replace(reply, error=error if has_raised else None))
    same_call = (u for u in model if use and (u.text, u.arguments) == (use.text, use.arguments))
    right = next((u for u in same_call if use and u.result != use.result), None)
    expected = right.raised or show(_value(right.result)) if right else None
    if ended.detail or any(ended.stated):
        got, wanted = (text and tidy(text) for text in ended.stated)
        detail = Text(*map(tidy, ended.detail)) if ended.detail else None
        return exchange, stating(detail, None if has_raised else got, wanted, ended.mistake)
    if ended.is_skipped or ended.has_passed:
        partly = _PARTLY.format(score=ended.score or 0, weight=weight)
        return exchange, Failure(_SKIPPED if ended.is_skipped else partly)
    if has_raised or not error:
        return exchange, stating(None, None, expected)
    if compared:
        got, wanted = _value(compared.got), _value(compared.expected)
        failure = failed_comparison(compared.operator, got, wanted, is_direct=bool(use))
        is_bare = ended.statement.startswith("assert ")  # `unittest` puts the author's words last
        said = error.message if is_bare else error.message.partition(" : ")[2]
        failure.detail = failure.detail or said_by_test(said)
        return exchange, failure
    message = error.message.partition(" : ")[2] or error.message if is_assertion else str(error)
    return exchange, stating(said_by_test(message), None, expected if is_assertion else None)


def _exchange(name: str, ended: Ended, reply: Reply) -> Exchange:
    """Show a top-level call by itself, and anything else after the calls that led up to it."""
    use = ended.use
    if case := use and Case.read(use.name, use.arguments, use.module):
        return Exchange(case.call(0), reply)
    last = ended.compared.text if ended.compared and ended.compared.text else ended.statement
    with suppress(WireError, TypeError, ValueError, AttributeError):
        last = written(use) if use else last
    text = "; ".join(map(tidy, [*ended.story[-5:], last or name]))
    return Exchange(Call(0, use.name if use else ""), reply, text, has_value=bool(use))


def _value(snapshot: bytes) -> Any:
    try:
        return objects.decode(snapshot)
    except WireError:
        return ...
