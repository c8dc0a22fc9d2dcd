"""The result that counts: a pure function of the attempts, the policy and the manual marks."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Course
from nearbayes.learning.answers import answers_in, counted_answers, marked_answer
from nearbayes.learning.policy import LateRule, days_late, feedback_shown, is_closed
from nearbayes.report import Status
from nearbayes.store.records import (
    OWNER,
    Answer,
    Attempt,
    Mark,
    Policy,
    Release,
    RubricItem,
    TaskScore,
)

ResultStatus = Literal["missing", "ungraded", "unmarked", "late", "graded"]
Exclusion = Literal["closed", "limit", "blank"]


class TaskGrade(Struct, frozen=True, gc=False):
    """One task's points. A `manual` score replaces the automatic one, and None is no score yet."""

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


class Result(Struct, frozen=True, gc=False):
    """What one student has for one assignment, under their own `policy`.

    `attempt` is the one that counts, and `attempts` are all of them, in the order of hand-in.
    `excluded` says by id why an attempt cannot count. Those `waiting` for a grader may yet count,
    so the status is then `ungraded`. An `unmarked` result has a task that waits for staff. `marks`
    are those that apply. A mark has `lapsed` when the answer that it was given for has changed.
    `answers` are those that count for the questions that staff mark, whichever attempt counts.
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
    lapsed: tuple[Mark, ...] = ()
    extended: bool = False
    answers: dict[str, Answer] = {}

    @property
    def has_score(self) -> bool:
        return self.status not in ("missing", "ungraded")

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
    def attempts_left(self) -> int | None:
        used = sum(bool(a.at) and a.id not in self.excluded for a in self.attempts)
        return None if self.policy.attempts is None else max(self.policy.attempts - used, 0)

    def can_be_improved(self, now: datetime) -> bool:
        """Whether there is a point in handing in more work now."""
        return not (self.waiting or is_closed(self.policy, now) or self.attempts_left == 0)


def result(
    student: str,
    release: Release,
    policy: Policy,
    attempts: Iterable[Attempt],
    marks: Sequence[Mark] = (),
    late_rule: LateRule = LateRule(),  # noqa: B008
    extended: bool = False,
    saved: Iterable[Answer] = (),
) -> Result:
    """Choose the attempt that counts, and score it. `policy` is the student's own.

    The order in which attempts were collected plays no part. Under `last`, attempts with no
    hand-in time cannot be put in order, so the best of them and of the last dated one counts.
    `saved` are the answers that were written on the site.
    """
    late_rule = late_rule.under(policy)
    ordered = sorted(attempts, key=lambda attempt: attempt.position(policy.closes))
    excluded = _excluded(ordered, policy, release)
    answers = counted_answers(release, ordered, saved, policy.closes)
    candidates = [a for a in ordered if a.id not in excluded] or [
        a for a in ordered if excluded[a.id] == "blank"
    ]
    if policy.counts == "last":
        candidates = [a for a in candidates if not a.times] + [a for a in candidates if a.times][
            -1:
        ]

    by_hand = {mark.attempt for mark in marks if _marks_every_task(mark.attempt, marks, release)}
    waiting = tuple(a for a in candidates if not a.report and a.id not in by_hand)
    best, raw, penalty = None, 0.0, 0.0
    for attempt in candidates:
        if attempt.report or attempt.id in by_hand:
            points = _automatic_total(release, attempt, marks, ordered)
            cost = late_rule.penalty(student, points, attempt.at, policy.due)
            if best is None or round(points - cost, 2) >= round(raw - penalty, 2):
                best, raw, penalty = attempt, points, cost

    tasks = task_grades(release, best, marks, ordered, answers)
    if best is None or release.manual:
        raw = round(sum(task.score or 0 for task in tasks), 2)
        penalty = _penalty(student, tasks, best, answers, late_rule, policy.due)
    work = waiting[-1] if waiting else best
    late = work is not None and _is_late(work, policy, extended)
    late |= any(a.at and policy.due and a.at > policy.due for a in answers.values())
    status: ResultStatus = "late" if late else "graded"
    if waiting:
        status = "ungraded"
    elif not (best or answers) and all(task.score is None for task in tasks):
        status = "missing"
    elif any(t.score is None and t.max_score and (best or t.name in answers) for t in tasks):
        status = "unmarked"
    applied = tuple(mark for mark in marks if _applies(mark, release, best, ordered, answers))
    lapsed = tuple(mark for mark in marks if mark not in applied)
    return Result(
        *(student, release.name, status, policy, tasks, raw, penalty, late),
        *(best, tuple(ordered), waiting, excluded, applied, lapsed, extended, answers),
    )


def task_grades(
    release: Release,
    attempt: Attempt | None,
    marks: Sequence[Mark] = (),
    ordered: Sequence[Attempt] = (),
    answers: Mapping[str, Answer] = {},
) -> tuple[TaskGrade, ...]:
    """Score one of the `ordered` attempts with the release's points and the marks that apply."""
    scores = {score.name: score for score in attempt.scores} if attempt else {}
    by_task = {mark.task: mark for mark in marks}
    grades = []
    for name, points in release.points.items():
        found = scores.get(name)
        if found and (name in answers or _is_for_staff(found, release)):
            found = None
        score = auto = _scaled(found, points) if found else None
        if name in scores and not found and name not in release.manual:
            auto = 0.0  # the model answer fails this test too: it has nbgrader's 0, and waits
        status, mistake = (found.status, found.mistake) if found else (None, None)
        manual, comment, extra, items = None, "", 0.0, tuple[RubricItem, ...]()
        if (mark := by_task.get(name)) and _applies(mark, release, attempt, ordered, answers):
            manual, comment, extra, items = mark.score, mark.comment, mark.extra, mark.items
        elif mark and mark.score is not None and auto and mark.score < auto:
            manual = mark.score if attempt and _caps(mark, attempt, ordered, points) else None
        if manual is not None or (extra and auto is not None):
            score = manual = round(((auto or 0) if manual is None else manual) + extra, 2)
            status = "passed" if score >= points else "failed"
        details = comment, mistake, items, extra, name in release.manual
        grades.append(TaskGrade(name, points, score, status, auto, manual, *details))
    return tuple(grades)


def as_shown(result: Result, now: datetime) -> Result:
    """Return the result without the scores or reasons that are withheld from the student now.

    Its attempts are as they were: a page shows their reports through `shown_report`.
    """
    shown = feedback_shown(result.policy, now)
    if shown == "full":
        return result
    tasks = tuple(replace(task, mistake=None, comment="", items=()) for task in result.tasks)
    result = replace(result, tasks=tasks, marks=(), lapsed=())
    if shown == "score" or result.status == "missing":
        return result
    blank = tuple(TaskGrade(task.name, task.max_score, by_hand=task.by_hand) for task in tasks)
    # Even whether the attempt that counts is late would tell which one scored more.
    hidden = replace(result, raw_score=0, penalty=0, late=False, attempt=None)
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
    points = result.max_score or 1
    percent = round(100 * late_rule.penalty(result.student, points, now, policy.due) / points, 1)
    closed = is_closed(policy, now)
    has_work = len(result.attempts) > len(result.excluded)
    replaces = policy.counts == "last" and has_work and not closed
    return Outlook(closed, result.attempts_left, days, percent, replaces)


def own_release(course: Course, name: str) -> Release:
    """Return an assignment with the course's own points and no rules, as a learner has it."""
    tasks = course.assignment(name).tasks
    manual = frozenset(task.name for task in tasks if task.manual)
    return Release(name, {task.name: task.points for task in tasks}, manual)


def own_results(course: Course, attempts: Sequence[Attempt]) -> dict[str, Result]:
    """Return the results of a learner who is in no class."""
    return {
        name: result(
            OWNER,
            own_release(course, name),
            Policy(),
            [a for a in attempts if a.assignment == name],
        )
        for name in course.assignments
    }


def course_total(results: Iterable[Result]) -> float | None:
    """Return the weighted mean of one student's percentages, or None while work awaits a score."""
    counted = [each for each in results if each.policy.weight and each.max_score]
    if not counted or any(each.status in ("ungraded", "unmarked") for each in counted):
        return None
    earned = sum(each.policy.weight * each.score / each.max_score for each in counted)
    return round(100 * earned / sum(each.policy.weight for each in counted), 2)


def _excluded(ordered: Sequence[Attempt], policy: Policy, release: Release) -> dict[int, Exclusion]:
    """An attempt with nothing but written answers is blank, unless there is nothing else to do."""
    has_both = bool(release.manual and release.points.keys() - release.manual)
    excluded: dict[int, Exclusion] = {}
    for attempt in ordered:
        if is_closed(policy, attempt.at):
            excluded[attempt.id] = "closed"
        elif attempt.is_blank or (has_both and _has_only(attempt, release.manual)):
            excluded[attempt.id] = "blank"
    if policy.attempts is not None:
        dated = sorted((a.at, a.id) for a in ordered if a.at and a.id not in excluded)
        excluded |= {number: "limit" for _, number in dated[policy.attempts :]}
    return excluded


def _has_only(attempt: Attempt, tasks: frozenset[str]) -> bool:
    return bool(attempt.scores) and answers_in(attempt).keys() <= tasks


def _penalty(
    student: str,
    tasks: Iterable[TaskGrade],
    attempt: Attempt | None,
    answers: Mapping[str, Answer],
    late_rule: LateRule,
    due: datetime | None,
) -> float:
    """Each part of the work is as late as it came in, and costs no more than if all were last."""
    late: dict[datetime, float] = {}
    for task in tasks if due else ():
        work = answers.get(task.name) or attempt
        if work and work.at and due and work.at > due:
            late[work.at] = round(late.get(work.at, 0) + (task.score or 0), 2)
    if not late:
        return 0
    apart = sum(late_rule.penalty(student, points, at, due) for at, points in late.items())
    return round(min(apart, late_rule.penalty(student, sum(late.values()), max(late), due)), 2)


def _caps(mark: Mark, attempt: Attempt, ordered: Sequence[Attempt], points: float) -> bool:
    """Whether the mark lowered a later attempt's score, which must not bring this one's back."""
    marked = next((a for a in ordered[ordered.index(attempt) :] if a.id == mark.attempt), None)
    if not marked or (not attempt.times and attempt.id > marked.id):  # undated work may be newer
        return False
    scores = (_scaled(score, points) for score in marked.scores if score.name == mark.task)
    return any((mark.score or 0) < score for score in scores)


def _is_late(attempt: Attempt, policy: Policy, extended: bool) -> bool:
    if attempt.at:
        return bool(policy.due and attempt.at > policy.due)
    return attempt.late_in_lms and not extended  # the flag does not say how late


def _is_for_staff(score: TaskScore, release: Release) -> bool:
    """Whether a task waits for a mark by hand. One with no answer simply scores 0."""
    return score.status == "unmarked" or (
        score.name in release.manual and score.status != "missing"
    )


def _scaled(score: TaskScore, points: float) -> float:
    if points == score.max_score:
        return score.score
    share = score.score / score.max_score if score.max_score else score.status == "passed"
    return min(round(share * points, 2), points)


def _automatic_total(
    release: Release, attempt: Attempt, marks: Sequence[Mark], ordered: Sequence[Attempt]
) -> float:
    """Add up an attempt's points, without the questions that count whichever attempt does."""
    points, manual = release.points, release.manual
    if any(mark.task not in manual for mark in marks):
        grades = task_grades(release, attempt, marks, ordered)
        return round(sum(task.score or 0 for task in grades if not task.by_hand), 2)
    scores = [s for s in attempt.scores if s.name in points and s.name not in manual]
    return round(sum([_scaled(score, points[score.name]) for score in scores]), 2)


def _marks_every_task(attempt: int | None, marks: Sequence[Mark], release: Release) -> bool:
    scored = {mark.task for mark in marks if mark.attempt == attempt and mark.score is not None}
    return scored >= release.points.keys()


def _applies(
    mark: Mark,
    release: Release,
    attempt: Attempt | None,
    ordered: Sequence[Attempt],
    answers: Mapping[str, Answer],
) -> bool:
    """Whether the answer that counts is the one that was marked. Work on paper has none."""
    if mark.task in release.manual:
        answer = answers.get(mark.task)
        return (answer and answer.digest) == marked_answer(mark, ordered)
    if attempt is None or attempt.id == mark.attempt:
        return True
    return answers_in(attempt).get(mark.task) == marked_answer(mark, ordered)
