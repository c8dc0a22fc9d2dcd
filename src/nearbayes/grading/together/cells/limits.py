"""How much time and memory a student's notebook gets, going by what the source notebook needs."""

import math
from collections.abc import Sequence
from time import monotonic

from msgspec import Struct

from nearbayes.grading.together.cells.outcome import Outcome

TIME_MULTIPLE, MIN_SECONDS = 20, 10.0
MEMORY_MULTIPLE = 3
SOURCE_SECONDS, SOURCE_MEGABYTES = 300.0, 8192

_PATIENCE = 3
_CRASHES_PER_LIMIT = 4
_CLOCK_MULTIPLE, _MIN_CLOCK_SECONDS = 60, 600


class CellLimits(Struct, frozen=True):
    """The processor time for one cell, normally and once its notebook has wasted much of it."""

    seconds: float
    short_seconds: float
    megabytes: int


def source_limits(timeout: float) -> CellLimits:
    seconds = max(timeout, SOURCE_SECONDS)
    return CellLimits(seconds, seconds, SOURCE_MEGABYTES)


def student_limits(source: Sequence[Outcome], timeout: float, megabytes: int) -> CellLimits:
    """Return limits that the source fits within. `timeout` is the instructor's choice, or 0."""
    times = [outcome.seconds for outcome in source if not outcome.limit]
    if timeout:
        seconds = max(timeout, 2 * max(times, default=0))
    else:
        seconds = max(MIN_SECONDS, math.ceil(TIME_MULTIPLE * sum(times)))
    return CellLimits(seconds, min(seconds, max(seconds / 10, 2 * sum(times))), megabytes)


class Budget:
    """Keeps a notebook of many runaway cells from holding up the class.

    When it has wasted three full limits, each cell gets only the short one. After six, or after a
    very long time by the clock, the cells that the student added are left out.
    """

    def __init__(self, limits: CellLimits) -> None:
        self._limits, self._wasted = limits, 0.0
        self._deadline = monotonic() + max(_CLOCK_MULTIPLE * limits.seconds, _MIN_CLOCK_SECONDS)

    @property
    def seconds(self) -> float:
        """The limit for the next cell."""
        is_hurried = self._wasted > _PATIENCE * self._limits.seconds
        return self._limits.short_seconds if is_hurried else self._limits.seconds

    @property
    def is_spent(self) -> bool:
        return self._wasted > 2 * _PATIENCE * self._limits.seconds or monotonic() > self._deadline

    def waste(self, seconds: float, crashed: bool) -> None:
        self._wasted += seconds + crashed * self._limits.seconds / _CRASHES_PER_LIMIT
