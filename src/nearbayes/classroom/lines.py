"""Describes a policy, a result or a grading run in lines for staff to read."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.summary import held_reports
from nearbayes.classroom.times import show_time
from nearbayes.learning.policy import own_policy
from nearbayes.learning.results import Result
from nearbayes.locale import tr
from nearbayes.report import MISSING_PACKAGE
from nearbayes.report.groups import held_lines, timeout_line
from nearbayes.store.records import Policy, now
from nearbayes.text import COMMA, Text

if TYPE_CHECKING:
    from nearbayes.classroom.grading import GradingRun
    from nearbayes.classroom.roster.reader import RosterChange

COLON, SEMICOLON, CLAUSE = Text(": ", "："), Text("; ", "；"), Text(", ", "，")
WAITING = {
    "ungraded": tr("Collected but not graded"),
    "unmarked": tr("To mark by hand"),
    "missing": tr("Missing"),
}
COUNTS = {"best": tr("The best attempt counts."), "last": tr("The last attempt counts.")}
WITHHELD = {
    "score": tr("Until it closes, students see only their scores."),
    "none": tr("Until it closes, students see neither scores nor feedback."),
}
UNFINISHED = {
    "ungraded": tr("{name}: {count} ungraded, with no score. Run: nearbayes class grade {name}"),
    "unmarked": tr("{name}: {count} with tasks to mark by hand, which add nothing until then."),
}
MOVED = tr("{student}: the score moved from {old:g} to {new:g}.")
LAPSED = tr("{student}: the mark on {task} has lapsed, because the answer changed.")
ABOVE_MAXIMUM = tr("{student}: {task} has {score:g}, which is above its maximum of {points:g}.")
HOW_TO_ACCEPT = tr(
    "Accept a held task, or give it any other mark (nearbayes class mark {name} ID TASK --accept)."
)


def policy_lines(book: Gradebook, policy: Policy) -> Iterator[Text]:
    if policy.due:
        yield tr("Due {time}.").format(time=show_time(policy.due, book.zone))
        if policy.due < now():
            yield tr("That is in the past.")
        late = tr("Late penalty: {percent:g}% a day.")
        yield late.format(percent=book.late_rule.under(policy).percent_per_day)
    else:
        yield tr("It has no due date.")
    if closes := policy.closes or policy.returned:
        yield tr("Closes {time}.").format(time=show_time(closes, book.zone))
    for section, dates in policy.sections.items():
        for label, time in ((tr("Due {time}."), dates.due), (tr("Closes {time}."), dates.closes)):
            if time:
                yield COLON.join([section, label.format(time=show_time(time, book.zone))])
    yield COUNTS[policy.counts]
    if policy.attempts:
        yield tr("Attempts allowed: {count}.").format(count=policy.attempts)
    if policy.feedback in WITHHELD:
        yield WITHHELD[policy.feedback]
    if policy.weight != 1:
        yield tr("Weight: {weight:g}.").format(weight=policy.weight)


def closing_lines(book: Gradebook, policy: Policy) -> Iterator[Text]:
    """Say what returning the feedback has closed, and what it has not."""
    if policy.closes or not policy.returned:
        return
    if policy.returned > now():
        later = tr("Some work is dated in the future, so it closes only at {time}.")
        yield later.format(time=show_time(policy.returned, book.zone))
    else:
        yield tr("It is now closed: later work does not count without an extension.")
    for section in policy.sections:
        closes = own_policy(policy, section, None, book.zone).closes
        if closes and closes > policy.returned:
            yield COLON.join(
                [section, tr("Closes {time}.").format(time=show_time(closes, book.zone))]
            )


def result_line(book: Gradebook, name: str, student: str) -> Text:
    result = book.result(name, student)
    score = f"{result.score:g}/{result.max_score:g}"
    parts = [score if result.has_score else WAITING[result.status]]
    if result.status == "unmarked":
        waiting = sum(task.score is None for task in result.tasks)
        parts.append(tr("tasks to mark by hand: {count}").format(count=waiting))
    if result.late:
        parts.append(lateness(result))
    if result.policy.due:
        parts.append(tr("due {time}").format(time=show_time(result.policy.due, book.zone)))
    return COLON.join([f"{book.student(student).label}, {name}", SEMICOLON.join(parts)])


def lateness(result: Result) -> Text:
    at, due = result.last_handed_in, result.policy.due
    if not (at and due and at > due):
        return tr("late, says the LMS")
    hours = (at - due).total_seconds() / 3600
    if hours > 48:
        late = tr("{days:.1f} days late").format(days=hours / 24)
    elif hours >= 1:
        late = tr("{hours:.1f} hours late").format(hours=hours)
    else:
        late = tr("{minutes} min late").format(minutes=math.ceil(hours * 60))
    penalty = [tr("penalty {points:g}").format(points=result.penalty)] if result.penalty else []
    return CLAUSE.join([late, *penalty])


def mark_warnings(results: Iterable[Result]) -> Iterator[Text]:
    """Name the manual marks that staff should look at again."""
    for result in results:
        for mark in result.lapsed:
            yield LAPSED.format(student=result.student, task=mark.task)
        extra = {mark.task: mark.extra for mark in result.marks}
        for task in result.tasks:
            most = round(max(task.max_score, task.claimed), 2)
            if task.manual and round(task.manual - extra.get(task.name, 0), 2) > most:
                values = {"task": task.name, "score": task.manual, "points": task.max_score}
                yield ABOVE_MAXIMUM.format(student=result.student, **values)


def unmarked_lines(results: Iterable[Result]) -> Iterator[Text]:
    """Name each task that waits for marks, with its number of students."""
    unmarked = (result for result in results if result.status == "unmarked")
    waiting = Counter(t.name for result in unmarked for t in result.tasks if t.score is None)
    for task, count in waiting.items():
        yield COLON.join([WAITING["unmarked"], f"{task} ({count})"])


def evidence_lines(book: Gradebook, name: str, results: Iterable[Result]) -> list[Text]:
    """Give the evidence against each task that is held, and say how to settle one."""
    lines = list(held_lines(held_reports(book, results)))
    return [*lines, HOW_TO_ACCEPT.format(name=name)] if lines else []


def unfinished_lines(name: str, statuses: Iterable[object]) -> Iterator[Text]:
    """Say how many of an assignment's results, given their statuses, are not final."""
    counts = Counter(statuses)
    for status, message in UNFINISHED.items():
        if counts[status]:
            yield message.format(name=name, count=counts[status])


def roster_lines(change: "RosterChange") -> list[Text]:
    counts = tr("{added} added, {known} already on the roster.")
    return [counts.format(added=len(change.added), known=len(change.known)), *change.warnings]


def drop_line(student: str, dropped: bool) -> Text:
    gone, back = tr("{id} has been dropped. Their work is kept."), tr("{id} is in the class again.")
    return (gone if dropped else back).format(id=student)


def moved_lines(before: dict[str, Result], after: dict[str, Result]) -> list[Text]:
    """Say whose score differs between two readings of an assignment's results."""
    pairs = ((old, after[student]) for student, old in before.items())
    moved = ((old, new) for old, new in pairs if old.score != new.score)
    return [MOVED.format(student=old.student, old=old.score, new=new.score) for old, new in moved]


def run_lines(book: Gradebook, name: str, run: "GradingRun") -> Iterator[Text]:
    """Describe a run in the terminal, with where the feedback is or what to do next."""
    headline, *rest = grading_lines(book, name, run)
    yield headline
    if run.has_files and (run.graded or run.unchanged):
        yield tr("Feedback: {path}").format(path=book.folder.feedback("STUDENT", name))
    elif run.has_files and not run.faults:
        nothing = tr("Nothing has been handed in or collected (nearbayes class collect {name}).")
        yield nothing.format(name=name)
    yield from rest


def notices(run: "GradingRun") -> Iterator[Text]:
    """Say whose score moved, and what is amiss with the source notebooks."""
    for student, (old, new) in run.moved.items():
        yield MOVED.format(student=student, old=old, new=new)
    yield from run.warnings


def grading_lines(book: Gradebook, name: str, run: "GradingRun") -> Iterator[Text]:
    counts = {"graded": len(run.graded), "unchanged": len(run.unchanged)}
    yield tr("{name}: {graded} graded, {unchanged} unchanged.").format(name=name, **counts)
    yield from notices(run)
    results = run.results.values()
    yield from unmarked_lines(results)
    yield from evidence_lines(book, name, results)
    yield from mark_warnings(results)
    if slow := sum(any(task.status == "timeout" for task in each.tasks) for each in results):
        yield timeout_line(slow, book.folder.course.assignment(name))
    for package, students in run.missing_packages.items():
        yield MISSING_PACKAGE.format(package=package, students=COMMA.join(students))
