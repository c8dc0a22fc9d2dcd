"""The rules of an assignment as they apply to one student: dates, lateness and feedback."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.store.records import Dates, Extension, Policy

DAY = timedelta(days=1)


class LateRule(Struct, frozen=True):
    """What lateness costs: a percentage for each started calendar day in the class's zone.

    As in nbgrader, a `plugin` gets the student, the score and the seconds late for each notebook.
    It decides unless it returns None.
    """

    percent_per_day: float = 0
    zone: tzinfo = UTC
    plugin: Callable[[str, float, float], float | None] | None = None

    def under(self, policy: Policy) -> "LateRule":
        """Return the rule with the assignment's own rate, if it has one."""
        own = policy.late_percent
        return self if own is None else replace(self, percent_per_day=own)

    def penalty(
        self, student: str, scores: Mapping[str, float], at: datetime | None, due: datetime | None
    ) -> float:
        """Return what is taken from these tasks' scores."""
        if not (at and due and at > due):
            return 0
        share, total = self.percent_per_day / 100 * days_late(due, at, self.zone), 0.0
        notebooks: dict[str, float] = defaultdict(float)
        for task, score in scores.items():
            notebooks[task.rpartition("/")[0] if self.plugin else ""] += score
        for score in (round(each, 2) for each in notebooks.values()):
            points = self.plugin and self.plugin(student, score, (at - due).total_seconds())
            total += min(max(score * share if points is None else float(points), 0), max(score, 0))
        return round(total, 2)


def add_days(moment: datetime, days: float, zone: tzinfo) -> datetime:
    """Return the same time of day, `days` later, even if the clocks change in between."""
    return (moment.astimezone(zone) + days * DAY).astimezone(UTC)


def days_between(start: datetime, end: datetime, zone: tzinfo) -> float:
    """Return the days from `start` to `end` by the wall clock."""
    return (end.astimezone(zone) - start.astimezone(zone)) / DAY


def days_late(due: datetime, at: datetime, zone: tzinfo) -> int:
    return max(math.ceil(days_between(due, at, zone)), 1) if at > due else 0


def own_policy(policy: Policy, section: str, extension: Extension | None, zone: tzinfo) -> Policy:
    """Return the policy with one student's own `due`, `closes` and `minutes`.

    The class's closing time shuts no section out before its own due date. An extension keeps the
    assignment open until the extension ends, and more minutes move both dates by as much.
    """
    if not (extension or section in policy.sections):
        return policy
    dates = policy.sections.get(section, Dates())
    due = dates.due or policy.due
    closes = dates.closes or (policy.closes and max(policy.closes, dates.due or policy.closes))
    extension = extension or Extension("")
    end = extension.until or (extension.days and due and add_days(due, extension.days, zone))
    extra = timedelta(minutes=extension.minutes)
    due, closes = (time and max(time + extra, end or time) for time in (due, closes))
    minutes = policy.minutes and policy.minutes + extension.minutes
    return replace(policy, due=due, closes=closes, minutes=minutes)


def closing_time(policy: Policy, began: datetime | None) -> datetime | None:
    """Return when a quiz paper closes: with the quiz, or once its minutes have run out."""
    limit = began + timedelta(minutes=policy.minutes) if began and policy.minutes else None
    return min(filter(None, (limit, policy.closes)), default=None)


def is_closed(policy: Policy, at: datetime | None) -> bool:
    return bool(policy.closes and at and at > policy.closes)


def feedback_shown(policy: Policy, at: datetime) -> str:
    """Return how much the student may see at this time: "full", "score" or "none"."""
    return "full" if is_closed(policy, at) else policy.feedback
