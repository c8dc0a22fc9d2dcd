"""What the checks of one task found, and the share of its points that this earns."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nearbayes.course.listing import Check
from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Failure, Leak
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.limits import Limits

# The most that a task earns if it leaks, and if it is right only on inputs that anyone can look up.
LEAK_SHARE, KNOWN_INPUTS_SHARE = 0.5, 0.1
# What is left of a task's points if it rounds its results, whichever checks happen to notice.
ROUNDED_SHARE = 0.75
_MAX_CASES, _MAX_CASE_BYTES = 200, 8000


@dataclass(frozen=True)
class Miss:
    """A check that failed. Without a `failure`, the student's code raised or an `assert` did."""

    check: Check
    exchange: Exchange
    failure: Failure | None = None

    @property
    def blames(self) -> str | None:
        return (self.failure and self.failure.mistake) or self.check.scoring.blames

    @property
    def rounded(self) -> float | None:
        return self.failure.rounded if self.failure else None


@dataclass
class TaskRun:
    """How one task did on its checks. `fresh_left` counts the fresh checks not yet passed.

    If it `fails_hidden` tests, there is nothing to show of those. `used` is what each check needed,
    and `names` are the definitions that they used. A run of the solution has its `cases`, by their
    pickles, each with whether it raised.
    """

    weight: float
    fresh_left: int = 0
    passed: float = 0.0
    right_value: bool = False
    right_fresh_value: bool = False
    misses: list[Miss] = field(default_factory=list)
    mutation: Exchange | None = None
    stop: Exchange | None = None
    fails_hidden: bool = False
    used: dict[Check, Limits] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    cases: dict[bytes, tuple[Case, bool]] = field(default_factory=dict)

    def add_cases(self, cases: Iterable[tuple[Case, bool]]) -> None:
        for case, raised in cases:
            if len(self.cases) < _MAX_CASES and len(key := case.pickled()) <= _MAX_CASE_BYTES:
                self.cases[key] = case, raised

    def leave_out(self, check: Check) -> None:
        """Share a check's weight among the others."""
        self.weight -= check.scoring.weight
        self.fresh_left -= check.is_fresh

    def add_part(self, weight: float) -> None:
        """Count what a failed check has earned by its own reckoning."""
        self.passed += weight
        self.right_value |= weight > 0

    def add_pass(self, check: Check, returned: bool, weight: float | None = None) -> None:
        """Count a check that passed. `returned` is false if every call in it raised."""
        self.passed += weight or check.scoring.weight
        self.fresh_left -= check.is_fresh
        self.right_value |= returned and not check.scoring.property_only
        self.right_fresh_value |= returned and check.is_fresh

    @property
    def flawless(self) -> bool:
        return not (self.misses or self.mutation or self.stop or self.fails_hidden)

    @property
    def raised(self) -> bool:
        return any(miss.exchange.reply.error for miss in self.misses)

    @property
    def disqualified(self) -> bool:
        """Whether there is no such function, or it ran a forbidden library."""
        return bool(self.stop and not self.stop.reply.limit)

    @property
    def leaks(self) -> list[Miss]:
        return [miss for miss in self.misses if isinstance(miss.failure, Leak)]

    @property
    def share(self) -> float:
        """The part of the task's points that is earned: from 0 to 1, or more with extra credit.

        Changing an input counts as one more check, failed. Leaving it alone earns nothing.
        """
        if self.flawless:
            return max(1.0, round(self.passed / self.weight, 9))
        if self.disqualified:
            return 0.0
        share = KNOWN_INPUTS_SHARE if self.may_be_a_table else self._share_of(self.passed)
        share = max(share if self.right_value else 0.0, self._share_despite_rounding)
        return min(share, LEAK_SHARE) if self.leaks else share

    @property
    def may_be_a_table(self) -> bool:
        """Whether it passes more than a table of answers may earn, and nothing on new inputs."""
        is_unproven = self.fresh_left > 0 and not self.right_fresh_value
        return is_unproven and self._share_of(self.passed) > KNOWN_INPUTS_SHARE

    @property
    def _share_despite_rounding(self) -> float:
        """A rounded number is close enough on some draws and not on others, so both count alike.

        A guess may be near one new answer by chance, so two of them must be near.
        """
        rounded = [miss for miss in self.misses if miss.rounded is not None]
        near = sum(miss.check.is_fresh and bool((miss.rounded or 0) % 1) for miss in rounded)
        if near + self.right_fresh_value < 2:
            return 0.0
        forgiven = sum(miss.check.scoring.weight for miss in rounded)
        return ROUNDED_SHARE * self._share_of(self.passed + forgiven)

    def _share_of(self, weight: float) -> float:
        return weight / (self.weight + bool(self.mutation))
