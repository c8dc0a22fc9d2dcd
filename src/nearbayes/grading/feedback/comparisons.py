"""Says what a failed `assert` compared."""

from typing import Any

from nearbayes.grading.checks import Failure
from nearbayes.grading.notation import show, show_unequal, tidy
from nearbayes.locale import tr
from nearbayes.sandbox.objects import Remote
from nearbayes.text import Text

UNEQUAL = tr("The test found {got} where it expects {expected}.")
_UNTRUE = tr("The test needs {left} {op} {right} to be true.")
_ABSENT = tr("The test looks for {left} in {right}, and does not find it.")
_SAID = tr("The test says: {message}")


def failed_comparison(operator: str, got: Any, expected: Any, is_direct: bool) -> Failure:
    """Describe a comparison. If it `is_direct`, what it got is the very result of a call."""
    if operator not in ("==", "is"):
        said = _ABSENT if operator == "in" else _UNTRUE
        return Failure(said.format(left=show(got), op=tidy(operator), right=show(expected)))

    def accepts(value: object) -> bool:
        try:
            return not isinstance(value, Remote) and bool(value == expected)
        except (TypeError, ValueError):
            return False

    failure = stating(None, *show_unequal(got, expected))
    failure.accepts = accepts if is_direct and not isinstance(expected, Remote) else None
    return failure


def said_by_test(message: str) -> Text | None:
    return _SAID.format(message=tidy(message)) if message else None


def stating(
    detail: Text | None, got: str | None, expected: str | None, mistake: str | None = None
) -> Failure:
    """Make a failure whose two values are in words already."""
    failure = Failure(detail, mistake=mistake)
    failure.got, failure.expected = got, expected
    return failure
