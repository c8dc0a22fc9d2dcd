"""What homework may use and do in one test, which follows from what the solution uses and does."""

from typing import Literal, get_args

from msgspec import Struct

from nearbayes.course import Assignment
from nearbayes.course.listing import Scoring
from nearbayes.sandbox.wire import MAX_BYTES

Permission = Literal["changes arguments", "meets plain values", "equals anything", "starts Python"]
"""Something that homework may do only where the solution does it too."""

TIMES_SLOWER, TIMES_LARGER = 10, 4


class Limits(Struct, frozen=True):
    """Processor time, the size of a reply, and permissions: as they are allowed, or were used."""

    seconds: float = 0.0
    max_bytes: int = MAX_BYTES
    permissions: frozenset[Permission] = frozenset()


NOTHING_USED = Limits(max_bytes=0)
_MUTATING: set[Permission] = {"changes arguments"}
_FOR_THE_SOLUTION = Limits(120.0, 2**28, frozenset(get_args(Permission)))


def limits_for(
    assignment: Assignment,
    used: Limits | None,
    scoring: Scoring | None = None,
    least: float = 1.0,
) -> Limits:
    """Return the limits of a test in which the solution `used` so much, or else the solution's own.

    The author may have stated the test's `seconds`, or the assignment's. Otherwise the time is a
    multiple of the solution's, and at least the share `least` of the default.
    """
    stated = assignment.seconds if assignment.seconds_stated else None
    stated = (scoring and scoring.seconds) or stated
    if not used:
        generous = _FOR_THE_SOLUTION
        return Limits(stated or generous.seconds, generous.max_bytes, generous.permissions)
    seconds = stated or max(least * assignment.seconds, TIMES_SLOWER * used.seconds)
    permissions = used.permissions | (_MUTATING if scoring and scoring.may_mutate else set())
    return Limits(seconds, max(MAX_BYTES, TIMES_LARGER * used.max_bytes), permissions)
