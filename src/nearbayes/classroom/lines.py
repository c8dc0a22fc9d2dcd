"""Describes a policy, a result or a grading run in lines for staff to read."""

import math
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.summary import held_reports
from nearbayes.classroom.times import show_time
from nearbayes.locale import tr
from nearbayes.report.groups import held_lines
from nearbayes.scoring import EXCLUSIONS, Result, task_grades
from nearbayes.scoring.policy import is_closed, own_policy
from nearbayes.store.records import Policy, now
from nearbayes.text import COMMA, Text, command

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
UNGRADED = tr("{name}: {count} ungraded, with no score.")
UNMARKED = tr("{name}: {count} with tasks to mark by hand, which add nothing until then.")
ABOVE_MAXIMUM = tr("{student}: {task} has {score:g}, which is above its maximum of {points:g}.")
NO_WEIGHT = tr(
    "The category {name} has no weight yet, so its work counts as if in none. Categories: {known}."
)
HOW_TO_ACCEPT = tr("Accept a held task, or give it any other mark.")


def policy_lines(book: Gradebook, policy: Policy) -> Iterator[Text]:
    if policy.opens and policy.opens > now():
        yield tr("Opens {time}.").format(time=show_time(policy.opens, book.zone))
    if policy.due:
        yield tr("Due {time}.").format(time=show_time(policy.due, book.zone))
        if policy.due < now():
            yield tr("That is in the past.")
        late = tr("Late penalty: {percent:g}% a day.")
        yield late.format(percent=book.late_rule.under(policy).percent_per_day)
    else:
        yield tr("It has no due date.")
    if policy.closes:
        yield tr("Closes {time}.").format(time=show_time(policy.closes, book.zone))
    for section, dates in policy.sections.items():
        for label, time in ((tr("Due {time}."), dates.due), (tr("Closes {time}."), dates.closes)):
            if time:
                yield COLON.join([section, label.format(time=show_time(time, book.zone))])
    if policy.minutes:
        yield tr("It runs for {minutes:g} min from Begin.").format(minutes=policy.minutes)
    yield COUNTS[policy.counts]
    if policy.attempts:
        yield tr("Attempts allowed: {count}.").format(count=policy.attempts)
    if policy.feedback in WITHHELD:
        yield WITHHELD[policy.feedback]
    if policy.weight != 1:
        yield tr("Weight: {weight:g}.").format(weight=policy.weight)
    known = [category.name for category in book.categories()]
    if policy.category in known:
        yield tr("Category: {name}.").format(name=policy.category)
    elif policy.category:
        yield NO_WEIGHT.format(name=policy.category, known=COMMA.join(known or "–"))
        yield command(f"nearbayes class category {shlex.quote(policy.category)} --weight W")
    elif known:
        yield tr("It is in no category, so it counts beside them by its own weight.")


def closing_lines(book: Gradebook, policy: Policy) -> Iterator[Text]:
    """Say whether an assignment has closed, and which sections close at another time."""
    if is_closed(policy, now()):
        yield tr("It is now closed: later work does not count without an extension.")
    elif policy.closes:
        yield tr("Closes {time}.").format(time=show_time(policy.closes, book.zone))
    for section in policy.sections:
        closes = own_policy(policy, section, None, book.zone).closes
        if closes and closes != policy.closes:
            yield COLON.join(
                [section, tr("Closes {time}.").format(time=show_time(closes, book.zone))]
            )


def result_line(book: Gradebook, name: str, student: str) -> Text:
    result = book.result(name, student)
    score = f"{result.score:g}/{result.max_score:g}"
    parts = [score if result.has_score else WAITING[result.status]]
    if result.status == "unmarked":
        parts.append(tr("tasks to mark by hand: {count}").format(count=len(result.to_mark)))
    if result.late:
        parts.append(lateness(result))
    if result.excused:
        parts.append(tr("Excused"))
    if result.policy.minutes:
        parts.append(tr("{minutes:g} min from Begin").format(minutes=result.policy.minutes))
    if result.policy.due:
        parts.append(tr("due {time}").format(time=show_time(result.policy.due, book.zone)))
    return COLON.join([f"{book.student(student).label}, {name}", SEMICOLON.join(parts)])


def attempt_lines(book: Gradebook, result: Result) -> Iterator[Text]:
    """List a student's attempts by their numbers, each with its time and its points."""
    for number, attempt in enumerate(result.attempts, 1):
        points = round(sum(task.score or 0 for task in task_grades(result, attempt)), 2)
        parts: list[Text | str] = [
            show_time(attempt.at, book.zone) if attempt.at else tr("Collected"),
            f"{points:g}/{result.max_score:g}" if attempt.report else tr("No score yet"),
        ]
        if attempt == result.attempt:
            parts.append(tr("Counts"))
        elif attempt.id in result.excluded:
            parts.append(EXCLUSIONS[result.excluded[attempt.id]])
        yield COLON.join([str(number), SEMICOLON.join(parts)])


def lateness(result: Result) -> Text:
    at, due = result.last_handed_in, result.policy.due
    hours = (at - due).total_seconds() / 3600 if at and due else 0
    if hours <= 0:
        late = tr("late, says the LMS")
    elif hours > 48:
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
        for task in result.tasks:
            most = round(max(task.max_score, task.claimed), 2)
            if task.manual and round(task.manual - task.bonus, 2) > most:
                values = {"task": task.name, "score": task.manual, "points": task.max_score}
                yield ABOVE_MAXIMUM.format(student=result.student, **values)


def unmarked_lines(results: Iterable[Result]) -> Iterator[Text]:
    """Name each task that waits for marks, with its number of students."""
    unmarked = (result for result in results if result.status == "unmarked")
    waiting = Counter(task for result in unmarked for task in result.to_mark)
    for task, count in waiting.items():
        yield COLON.join([WAITING["unmarked"], f"{task} ({count})"])


def evidence_lines(book: Gradebook, name: str, results: Iterable[Result]) -> list[Text]:
    """Give the evidence against each task that is held, and say how to settle one."""
    lines = list(held_lines(held_reports(book, results)))
    how = command(f"nearbayes class mark {name} ID TASK --accept")
    return [*lines, HOW_TO_ACCEPT, how] if lines else []


def unfinished_lines(name: str, statuses: Iterable[object]) -> Iterator[Text]:
    """Say how many of an assignment's results, given their statuses, are not final."""
    counts = Counter(statuses)
    if counts["ungraded"]:
        yield UNGRADED.format(name=name, count=counts["ungraded"])
        yield command(f"nearbayes class grade {name}")
    if counts["unmarked"]:
        yield UNMARKED.format(name=name, count=counts["unmarked"])
