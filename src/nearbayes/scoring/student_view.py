"""What a student may see of their result, and what handing in again would mean for it."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.scoring.policy import LateRule, days_late, feedback_shown, is_closed
from nearbayes.scoring.records import Result, TaskGrade


def as_shown(result: Result, now: datetime) -> Result:
    """Return the result without the scores or reasons that are withheld from the student now.

    Its attempts are as they were: a page shows their reports through `shown_report`.
    """
    shown = feedback_shown(result.policy, now)
    if shown == "full":
        return result
    tasks = tuple(replace(task, mistake=None, comment="", items=()) for task in result.tasks)
    marks = tuple(replace(mark, comment="", items=()) for mark in result.all_marks)
    result = replace(result, tasks=tasks, marks=(), all_marks=marks)
    if shown == "score" or result.status == "missing":
        return result
    blank = tuple(TaskGrade(task.name, task.max_score, by_hand=task.by_hand) for task in tasks)
    # Even whether the attempt that counts is late would tell which one scored more.
    hidden = replace(result, raw_score=0, penalty=0, late=False, attempt=None, all_marks=())
    return replace(hidden, status="ungraded", tasks=blank)


class Outlook(Struct, frozen=True):
    """What handing in now would mean. Work that is `closed` out is kept, but does not count.

    `percent` of its points would be lost, and it `replaces` work that counts even if it is worse.
    """

    closed: bool
    attempts_left: int | None
    days_late: int
    percent: float
    replaces: bool


def outlook(result: Result, late_rule: LateRule, now: datetime) -> Outlook:
    policy, late_rule = result.policy, late_rule.under(result.policy)
    days = days_late(policy.due, now, late_rule.zone) if policy.due else 0
    points = {task.name: task.max_score for task in result.tasks}
    lost = late_rule.penalty(result.student, points, now, policy.due)
    percent = round(100 * lost / (result.max_score or 1), 1)
    closed = is_closed(policy, now)
    has_work = len(result.attempts) > len(result.excluded)
    replaces = policy.counts == "last" and has_work and not closed
    return Outlook(closed, result.attempts_left, days, percent, replaces)
