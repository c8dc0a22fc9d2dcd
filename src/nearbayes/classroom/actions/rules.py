"""Changes an assignment's rules, for the class or for one student."""

import math
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import policy_lines, result_line
from nearbayes.classroom.papers import follow_opening, open_paper
from nearbayes.classroom.times import show_time
from nearbayes.locale import tr
from nearbayes.scoring.policy import own_policy
from nearbayes.store.records import Dates, Policy, Release, now
from nearbayes.text import COMMA, Text, UserError

MAX_DAYS = 3650
MAX_MINUTES = 7 * 24 * 60

NO_DUE_DATE = tr("{name} has no due date. Set one first.")
NO_SUCH_SECTION = tr("Nobody on the roster is in the section {section!r}. Sections: {known}.")
NO_PAPER = tr(
    "Their paper is finished or still out of time, and they have no attempt left. Minutes count "
    "from Begin."
)
BAD_MINUTES = tr("Give from 0 to {most} minutes.").format(most=MAX_MINUTES)
OPENS_LAST = tr("It would open at {opens}, but be due or close at {end}. Move that time too.")
CLOSES_FIRST = tr(
    "It would close at {closes}, before it is due at {due}. Move the closing time too."
)


def set_rules(book: Gradebook, name: str, by: str, section: str = "", **rules: Any) -> list[Text]:
    """Change some of an assignment's rules, and publish nothing. The others keep their values."""
    with action(book, by, name) as moves:
        old = book.release(name)
        changes.save_release(book, new := with_rules(book, old, section, **rules), by)
        begun = follow_opening(book, new)
    return [tr("Saved."), *policy_lines(book, new.policy), *begun, *moves]


def extend(
    book: Gradebook,
    name: str,
    student: str,
    by: str,
    time: datetime | float | None,
    minutes: float | None = None,
) -> list[Text]:
    """Give a student until a fixed time, or days after their usual due date, or more `minutes`.

    What is None stays as it was.
    """
    with action(book, by, name, [student]) as moves:
        release = book.release(name)
        usual = own_policy(release.policy, book.student(student).section, None, book.zone)
        fields = {} if time is None else _extension(book, name, usual, time)
        if minutes is not None:
            _require_minutes(minutes)
            if minutes and not usual.minutes:
                raise UserError(tr("{name} is not a timed quiz.").format(name=name))
            fields["minutes"] = minutes
        changes.save_extension(book, name, student, by, **fields)
    result = book.result(name, student)
    is_over = release.bank and not open_paper(book, name, student, result.policy, now())
    spent = [NO_PAPER] if is_over and result.attempts_left == 0 else []
    return [result_line(book, name, student), *spent, *moves]


def with_rules(book: Gradebook, release: Release, section: str = "", **rules: Any) -> Release:
    """Return the release with these fields of its policy, or of a section's dates, changed."""
    old = release.policy
    if section:
        if rules.keys() - {"due", "closes"}:
            raise UserError(tr("A section can have only its own due date and closing time."))
        dates = replace(old.sections.get(section, Dates()), **rules)
        rules = {"sections": {**old.sections, section: dates}}
    new = replace(old, **rules)
    known = {person.section for person in book.people().values()} - {""}
    if unknown := new.sections.keys() - old.sections.keys() - known:
        listed = COMMA.join(sorted(known) or "–")
        raise UserError(NO_SUCH_SECTION.format(section=min(unknown), known=listed))
    require_weight(new.weight)
    if not 0 <= (new.late_percent or 0) <= 100:
        raise UserError(tr("A late penalty is a percentage from 0 to 100."))
    _require_minutes(new.minutes or 0)
    if new.minutes and not release.bank:
        raise UserError(tr("Only a graded quiz can be timed."))
    for each in ("", *new.sections):
        due, closes = _dates(new, each)
        if new.opens and (end := due or closes) and max(end, now()) <= new.opens:
            times = {"opens": show_time(new.opens, book.zone), "end": show_time(end, book.zone)}
            raise UserError(OPENS_LAST.format(**times))
        if due and closes and closes < due and (due, closes) != _dates(old, each):
            times = {"closes": show_time(closes, book.zone), "due": show_time(due, book.zone)}
            raise UserError(CLOSES_FIRST.format(**times))
    return replace(release, policy=new)


def require_weight(weight: float) -> None:
    if not 0 <= weight < math.inf:
        raise UserError(tr("A weight is a number from 0 up."))


def _require_minutes(minutes: float) -> None:
    if not 0 <= minutes <= MAX_MINUTES:
        raise UserError(BAD_MINUTES)


def _dates(policy: Policy, section: str) -> tuple[datetime | None, datetime | None]:
    dates = policy.sections.get(section, Dates())
    return dates.due or policy.due, dates.closes or policy.closes


def _extension(book: Gradebook, name: str, usual: Policy, time: datetime | float) -> dict[str, Any]:
    undated = UserError(NO_DUE_DATE.format(name=name), f"nearbayes class release {name} --due TIME")
    if not isinstance(time, datetime):
        if not 0 <= time <= MAX_DAYS:
            raise UserError(tr("An extension is from 0 to {days} days long.").format(days=MAX_DAYS))
        if time and not usual.due:
            raise undated
        return {"until": None, "days": time}
    if not (usual.due or usual.closes):
        raise undated
    if usual.due and time < usual.due:
        message = tr("An extension cannot end before the usual due date, {due}.")
        raise UserError(message.format(due=show_time(usual.due, book.zone)))
    return {"until": time.astimezone(UTC), "days": 0}
