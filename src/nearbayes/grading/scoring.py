"""What the checks of one task found, and the share of its points that this earns."""

from dataclasses import dataclass, field

import pytest

from nearbayes.grading.checks import Failure, Leak, Scoring
from nearbayes.grading.proxy import Exchange
from nearbayes.text import Text


@dataclass(frozen=True)
class Check:
    item: pytest.Function
    scoring: Scoring
    title: Text


@dataclass(frozen=True)
class Miss:
    """A check that failed. Without a `failure`, the student's code raised or an `assert` did."""

    check: Check
    exchange: Exchange
    failure: Failure | None = None

    @property
    def blames(self) -> str | None:
        return (self.failure and self.failure.mistake) or self.check.scoring.blames


@dataclass
class TaskRun:
    """How one task did on its checks."""

    weight: float
    passed: float = 0.0
    right_value: bool = False
    misses: list[Miss] = field(default_factory=list)
    mutation: Exchange | None = None
    stop: Exchange | None = None

    @property
    def flawless(self) -> bool:
        return not (self.misses or self.mutation or self.stop)

    @property
    def raised(self) -> bool:
        return any(miss.exchange.reply.error for miss in self.misses)

    @property
    def disqualified(self) -> bool:
        """There is no such function, or it ran a forbidden library."""
        return bool(self.stop and not self.stop.reply.limit)

    @property
    def leaks(self) -> list[Miss]:
        return [miss for miss in self.misses if isinstance(miss.failure, Leak)]

    @property
    def share(self) -> float:
        """Changing an input counts as one more check, failed. Leaving it alone earns nothing."""
        if self.flawless:
            return 1.0
        if not self.right_value or self.disqualified:
            return 0.0
        share = self.passed / (self.weight + bool(self.mutation))
        return min(share, 0.5) if self.leaks else share
