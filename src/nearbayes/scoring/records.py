"""A student's result for one assignment, and its grade for each task."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.report import Status
from nearbayes.scoring.policy import is_closed
from nearbayes.store.records import Answer, Attempt, Mark, Policy, RubricItem

ResultStatus = Literal["missing", "ungraded", "unmarked", "late", "graded"]
Exclusion = Literal["closed", "limit", "blank", "undated"]

EXCLUSIONS = {
    "closed": tr("After closing"),
    "limit": tr("Over the limit"),
    "blank": tr("No task answered"),
    "undated": tr("Undated, and after the feedback"),
}


class TaskGrade(Struct, frozen=True, gc=False):
    """One task's points. A score of None is no score yet.

    `auto` is the grader's score. `manual` replaces it if staff have changed it, and includes the
    `bonus`. A task that is `by_hand` has no grader. One whose pass is not confirmed has no `auto`
    score, but the one that its tests `claimed`.
    """

    name: str
    max_score: float
    score: float | None = None
    status: Status | None = None
    auto: float | None = None
    manual: float | None = None
    comment: str = ""
    mistake: str | None = None
    items: tuple[RubricItem, ...] = ()
    bonus: float = 0
    by_hand: bool = False
    claimed: float = 0

    @property
    def is_held(self) -> bool:
        """Whether its pass is not confirmed, and staff have not marked it yet."""
        return bool(self.claimed) and self.score is None


class Result(Struct, frozen=True, gc=False):
    """What one student has for one assignment, under their own `policy`.

    `attempt` is the one that counts, and `attempts` are all of them, in the order of hand-in.
    `excluded` says by id why an attempt cannot count. Those `waiting` for a grader may yet count,
    so the status is then `ungraded`. An `unmarked` result has a task that waits for staff. `marks`
    are those of the work that counts, and `all_marks` those of any work. `answers` are those that
    count for the questions that staff mark, whichever attempt counts. `chosen` is the id of the
    attempt that staff chose. `excused` work keeps its score, but is left out of the total.
    """

    student: str
    assignment: str
    status: ResultStatus
    policy: Policy
    tasks: tuple[TaskGrade, ...]
    raw_score: float = 0
    penalty: float = 0
    late: bool = False
    attempt: Attempt | None = None
    attempts: tuple[Attempt, ...] = ()
    waiting: tuple[Attempt, ...] = ()
    excluded: dict[int, Exclusion] = {}
    marks: tuple[Mark, ...] = ()
    all_marks: tuple[Mark, ...] = ()
    extended: bool = False
    answers: dict[str, Answer] = {}
    chosen: int | None = None
    excused: bool = False

    @property
    def has_score(self) -> bool:
        return self.status not in ("missing", "ungraded")

    @property
    def awaits_score(self) -> bool:
        return self.status in ("ungraded", "unmarked")

    @property
    def score(self) -> float:
        return round(self.raw_score - self.penalty, 2)

    @property
    def max_score(self) -> float:
        return round(sum(task.max_score for task in self.tasks), 2)

    @property
    def work(self) -> Attempt | None:
        """The attempt that staff look at: the latest that waits, or else the one that counts."""
        return self.waiting[-1] if self.waiting else self.attempt

    @property
    def submitted(self) -> datetime | None:
        return self.work.at if self.work else None

    @property
    def last_handed_in(self) -> datetime | None:
        """When the last part came in: the work, or a written answer."""
        times = self.submitted, *(answer.at for answer in self.answers.values())
        return max(filter(None, times), default=None)

    @property
    def to_mark(self) -> list[str]:
        """The tasks that were answered and have no score."""
        unscored = (task.name for task in self.tasks if task.score is None)
        return [task for task in unscored if self.attempt or task in self.answers]

    @property
    def marked_elsewhere(self) -> list[str]:
        """The tasks that staff have marked, but only in work that does not count."""
        return sorted({m.task for m in self.all_marks} - {m.task for m in self.marks})

    @property
    def attempts_left(self) -> int | None:
        used = sum(bool(a.at or a.collected) and a.id not in self.excluded for a in self.attempts)
        return None if self.policy.attempts is None else max(self.policy.attempts - used, 0)

    def can_be_improved(self, now: datetime) -> bool:
        """Whether there is a point in handing in more work now."""
        return not (self.waiting or is_closed(self.policy, now) or self.attempts_left == 0)
