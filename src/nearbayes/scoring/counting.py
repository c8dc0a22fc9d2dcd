"""Chooses the attempt that counts, and works out its late penalty and its status."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from nearbayes.course import Course
from nearbayes.scoring.answers import answers_in, counted_answers
from nearbayes.scoring.policy import LateRule, is_closed
from nearbayes.scoring.records import Exclusion, Result, ResultStatus, TaskGrade
from nearbayes.scoring.tasks import Scorer
from nearbayes.store.records import (
    EARLIEST,
    OWNER,
    Answer,
    Attempt,
    ChosenAttempt,
    Mark,
    Policy,
    Release,
)

Times = Mapping[int, datetime | None]
"""By id, the time that each attempt is charged for."""


def result(
    student: str,
    release: Release,
    policy: Policy,
    attempts: Iterable[Attempt],
    marks: Sequence[Mark] = (),
    late_rule: LateRule = LateRule(),  # noqa: B008
    extended: bool = False,
    saved: Iterable[Answer] = (),
    choice: ChosenAttempt | None = None,
    excused: bool = False,
) -> Result:
    """Choose the attempt that counts, and score it. `policy` is the student's own.

    The order in which attempts were collected plays no part. `saved` are the answers that were
    written on the site. In a class, an attempt whose held tasks could make it the best counts, so
    that staff see them. A learner alone has no staff to wait for.
    """
    late_rule = late_rule.under(policy)
    ordered = sorted(attempts, key=lambda attempt: attempt.position(policy.closes))
    times = {attempt.id: _time(attempt, policy, extended) for attempt in ordered}
    excluded = _excluded(ordered, times, policy, release)
    if choice:
        excluded.pop(choice.attempt, None)
    admitted = [each for each in ordered if excluded.get(each.id) not in ("closed", "undated")]
    answers = counted_answers(release, admitted, saved, policy.closes)
    scorer = Scorer(release, marks, ordered, answers)

    def rivals(among: Sequence[Attempt]) -> list[Attempt]:
        found = _candidates(among, excluded, policy, choice)
        for lowered in filter(scorer.was_lowered, found):
            if lowered in found:
                found = [each for each in found if not _is_earlier(each, lowered, policy)]
        return found

    def merit(attempt: Attempt) -> tuple[float, bool]:
        earned, claimed = scorer.code_scores(attempt)
        scores = earned if student == OWNER else earned | claimed
        penalty = late_rule.penalty(student, scores, times[attempt.id], policy.due)
        return round(sum(scores.values()) - penalty, 2), student == OWNER or not claimed

    scored = rivals(ordered)
    if waiting := [attempt for attempt in scored if not scorer.can_score(attempt)]:
        scored = rivals([attempt for attempt in ordered if scorer.can_score(attempt)])
    best = max(reversed(scored), key=merit, default=None)  # on a tie, the later
    tasks = scorer.grades(best)
    charged = {task.name: times[best.id] if best else None for task in tasks}
    charged |= {task: _answer_time(each, admitted, times) for task, each in answers.items()}
    late = _is_late(waiting[-1] if waiting else best, answers, policy.due, extended)
    return Result(
        student,
        release.name,
        "ungraded" if waiting else _status(tasks, best, answers, late),
        policy,
        tasks,
        raw_score=round(sum(task.score or 0 for task in tasks), 2),
        penalty=_penalty(student, tasks, charged, late_rule, policy.due),
        late=late,
        attempt=best,
        attempts=tuple(ordered),
        waiting=tuple(waiting),
        excluded=excluded,
        marks=scorer.marks(best),
        all_marks=tuple(sorted(marks, key=lambda mark: mark.id)),
        extended=extended,
        answers=answers,
        chosen=choice.attempt if choice else None,
        excused=excused,
    )


def _own_release(course: Course, name: str) -> Release:
    """Return an assignment with the course's own points and no rules, as a learner has it."""
    tasks = course.assignment(name).tasks
    manual = frozenset(task.name for task in tasks if task.manual)
    return Release(name, {task.name: task.points for task in tasks}, manual)


def own_results(course: Course, attempts: Sequence[Attempt]) -> dict[str, Result]:
    """Return the results of a learner who is in no class."""
    return {
        name: result(
            OWNER,
            _own_release(course, name),
            Policy(),
            [a for a in attempts if a.assignment == name],
        )
        for name in course.assignments
    }


def _excluded(
    ordered: Sequence[Attempt], times: Times, policy: Policy, release: Release
) -> dict[int, Exclusion]:
    """Say by id why each attempt that cannot count cannot."""
    excluded: dict[int, Exclusion] = {}
    for attempt in ordered:
        if is_closed(policy, times[attempt.id]):
            excluded[attempt.id] = "closed"
        elif not attempt.at and _may_follow_feedback(attempt, release):
            excluded[attempt.id] = "undated"
        elif policy.minutes:
            continue  # whoever has begun a timed quiz has seen its questions
        elif attempt.is_blank or _lacks_code(attempt, release):
            excluded[attempt.id] = "blank"
    if policy.attempts is not None:
        used = (attempt for attempt in ordered if attempt.id not in excluded)
        dated = sorted((at, a.id) for a in used if (at := a.at or a.collected))
        excluded |= {number: "limit" for _, number in dated[policy.attempts :]}
    return excluded


def _may_follow_feedback(attempt: Attempt, release: Release) -> bool:
    """Whether undated work came in after the feedback had gone back."""
    return bool(attempt.collected and release.returned and attempt.collected > release.returned)


def _lacks_code(attempt: Attempt, release: Release) -> bool:
    """Whether it has nothing but written answers, though the assignment asks for code too."""
    asks_for_both = release.manual and release.points.keys() - release.manual
    return bool(asks_for_both and attempt.scores) and answers_in(attempt).keys() <= release.manual


def _candidates(
    ordered: Sequence[Attempt],
    excluded: Mapping[int, Exclusion],
    policy: Policy,
    choice: ChosenAttempt | None,
) -> list[Attempt]:
    """Return the attempts of which the best counts. Blank ones count only if there is no other.

    Under `last`, attempts with no hand-in time cannot be put in order, so each of them competes
    with the last dated one.
    """
    real = [attempt for attempt in ordered if attempt.id not in excluded]
    if choice:
        real = [each for each in real if each.id == choice.attempt or each.id > choice.newest]
        if chosen := next((each for each in real if each.id == choice.attempt), None):
            real = [each for each in real if not _is_earlier(each, chosen, policy)]
    candidates = real or [attempt for attempt in ordered if excluded.get(attempt.id) == "blank"]
    if policy.counts == "best":
        return candidates
    dated = [attempt for attempt in candidates if attempt.times]
    return [attempt for attempt in candidates if not attempt.times] + dated[-1:]


def _is_earlier(attempt: Attempt, other: Attempt, policy: Policy) -> bool:
    """Compare two attempts by their hand-in times or, lacking those, as they were collected."""
    if attempt.times and other.times:
        return attempt.position(policy.closes) < other.position(policy.closes)
    return attempt.id < other.id


def _time(attempt: Attempt, policy: Policy, extended: bool) -> datetime | None:
    """Return the time that an attempt is charged for. An LMS's "late" is the least lateness."""
    if attempt.late_in_lms and attempt.collected and policy.due and not extended:
        return attempt.at or policy.due + timedelta(seconds=1)
    return attempt.at


def _answer_time(answer: Answer, attempts: Iterable[Attempt], times: Times) -> datetime | None:
    """Return the time that an answer is charged for: its own, or its earliest attempt's."""
    holding = (times[a.id] for a in attempts if answers_in(a).get(answer.task) == answer.digest)
    return answer.at or min(holding, key=lambda at: at or EARLIEST, default=None)


def _status(
    tasks: Sequence[TaskGrade], attempt: Attempt | None, answers: Mapping[str, Answer], late: bool
) -> ResultStatus:
    unscored = [task for task in tasks if task.score is None]
    if not (attempt or answers) and len(unscored) == len(tasks):
        return "missing"
    if any(task.max_score and (attempt or task.name in answers) for task in unscored):
        return "unmarked"
    return "late" if late else "graded"


def _is_late(
    work: Attempt | None, answers: Mapping[str, Answer], due: datetime | None, extended: bool
) -> bool:
    if work and not work.at and work.late_in_lms and not extended:  # an LMS does not say how late
        return True
    return any(part and part.at and due and part.at > due for part in (work, *answers.values()))


def _penalty(
    student: str,
    tasks: Iterable[TaskGrade],
    charged: Mapping[str, datetime | None],
    late_rule: LateRule,
    due: datetime | None,
) -> float:
    """Charge the code, and each written answer, for its own lateness.

    Together they cost no more than if all had come in with the last of them.
    """
    late: dict[datetime, dict[str, float]] = defaultdict(dict)
    for task in tasks:
        if (at := charged[task.name]) and due and at > due:
            late[at][task.name] = task.score or 0
    if not late:
        return 0
    apart = sum(late_rule.penalty(student, scores, at, due) for at, scores in late.items())
    together = late_rule.penalty(student, ChainMap(*late.values()), max(late), due)
    return round(min(apart, together), 2)
