"""What staff change in a class's record. Each change goes into the audit trail, with `by` whom."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from nearbayes.classroom.folder import is_student_id
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person
from nearbayes.classroom.times import show_time
from nearbayes.learning.policy import own_policy
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, Change, Dates, Extension, Release, User, now
from nearbayes.text import COMMA, UserError

if TYPE_CHECKING:
    from nearbayes.classroom.roster.reader import RosterChange

NO_DUE_DATE = tr(
    "{name} has no due date. Set one first (nearbayes class release {name} --due TIME)."
)
NO_SUCH_SECTION = tr("Nobody on the roster is in the section {section!r}. Sections: {known}.")


def enrol(book: Gradebook, people: Iterable[Person]) -> None:
    """Add students, or update their details. Someone who has been dropped stays so."""
    with book.database.transaction():
        for person in people:
            user = book.user(person.id) or User(person.id)
            _save_user(book, replace(user, person=asdict(person)))


def import_roster(
    book: Gradebook, name: str, data: bytes, id_column: str | None = None, distinct: bool = False
) -> "RosterChange":
    """Add and update the students in a CSV or xlsx file. Nobody is removed or taken back."""
    from nearbayes.classroom.roster.reader import read_roster

    with book.database.transaction():
        change = read_roster(name, data, book.roster(), id_column, distinct)
        enrol(book, [*change.added, *change.known])
        students, outside = book.people(), tr("{id} has been dropped, or is staff, and stays so.")
        listed = (*change.added, *change.known)
        change.warnings += [outside.format(id=p.id) for p in listed if p.id not in students]
    return change


def drop(book: Gradebook, student: str, by: str, dropped: bool = True) -> None:
    """Take a student out of the class, or back in. Their work is kept."""
    with book.database.transaction():
        user = book.user(book.roster().person(student).id)
        assert user
        log_change(book, by, "", student, "dropped", user.dropped, dropped)
        _save_user(book, replace(user, dropped=dropped))


def set_assistant(book: Gradebook, person: Person, by: str, active: bool = True) -> None:
    """Add an assistant, or end their access."""
    with book.database.transaction():
        user = book.user(person.id)
        if not is_student_id(person.id):
            raise UserError(tr("{id!r} cannot be used as an id.").format(id=person.id))
        if user and user.role == "student" and not user.dropped and active:
            message = tr("{id} is a student. Drop them first (nearbayes class drop {id}).")
            raise UserError(message.format(id=person.id))
        was = bool(user and user.role == "assistant" and not user.dropped)
        if not (was or active):
            raise UserError(tr("{id} is not an assistant.").format(id=person.id))
        details = user.person if user and not person.name else asdict(person)
        log_change(book, by, "", person.id, "assistant", was, active)
        _save_user(book, User(person.id, details, "assistant", dropped=not active))


def with_policy(book: Gradebook, release: Release, section: str = "", **rules: Any) -> Release:
    """Return the release with these fields of its policy, or of a section's dates, changed."""
    policy = release.policy
    if section:
        known = sorted({person.section for person in book.people().values()} - {""})
        if section not in known:
            raise UserError(NO_SUCH_SECTION.format(section=section, known=COMMA.join(known or "–")))
        if rules.keys() - {"due", "closes"}:
            raise UserError(tr("A section can have only its own due date and closing time."))
        dates = replace(policy.sections.get(section, Dates()), **rules)
        policy = replace(policy, sections={**policy.sections, section: dates})
    else:
        policy = replace(policy, **rules)
    if not math.isfinite(policy.weight) or policy.weight < 0:
        raise UserError(tr("A weight is a number from 0 up."))
    if not 0 <= (policy.late_percent or 0) <= 100:
        raise UserError(tr("A late penalty is a percentage from 0 to 100."))
    for dates in (Dates(), *policy.sections.values()):
        due, closes = dates.due or policy.due, dates.closes or policy.closes
        if due and closes and closes < due:
            message = tr(
                "It would close at {closes}, before it is due at {due}. Move the closing time too."
            )
            times = {"closes": show_time(closes, book.zone), "due": show_time(due, book.zone)}
            raise UserError(message.format(**times))
    return replace(release, policy=policy)


def set_policy(book: Gradebook, name: str, by: str, section: str = "", **rules: Any) -> None:
    """Change some of an assignment's rules. Those that are left out keep their values."""
    with book.database.transaction():
        save_release(book, with_policy(book, book.release(name), section, **rules), by)


def save_release(book: Gradebook, release: Release, by: str) -> None:
    with book.database.transaction():
        old = book.find_release(release.name) or Release(release.name, {}, visible=False)
        before = asdict(old.policy) | {"points": old.points, "visible": old.visible}
        after = asdict(release.policy) | {"points": release.points, "visible": release.visible}
        for what in after:
            log_change(book, by, release.name, "", what, before[what], after[what])
        book.database.put("releases", assignment=release.name, value=release)


def extend(book: Gradebook, name: str, student: str, by: str, time: datetime | float) -> None:
    """Give a student until a fixed time, or a number of days after their usual due date."""
    policy, person = book.release(name).policy, book.student(student)
    usual = own_policy(policy, person.section, None, book.zone)
    if not isinstance(time, datetime):
        if time and not usual.due:
            raise UserError(NO_DUE_DATE.format(name=name))
        return save_extension(book, name, Extension(student, days=time), by)
    if not (usual.due or usual.closes):
        raise UserError(NO_DUE_DATE.format(name=name))
    if usual.due and time < usual.due:
        message = tr("An extension cannot end before the usual due date, {due}.")
        raise UserError(message.format(due=show_time(usual.due, book.zone)))
    return save_extension(book, name, Extension(student, until=time.astimezone(UTC)), by)


def save_extension(book: Gradebook, name: str, new: Extension, by: str) -> None:
    key = {"assignment": name, "learner": new.learner}
    with book.database.transaction():
        old = book.database.record(Extension, "extensions", **key) or Extension("")
        before, after = old.until or old.days, new.until or new.days
        log_change(book, by, name, new.learner, "extension", before, after)
        if after:
            book.database.put("extensions", **key, value=new)
        else:
            book.database.remove("extensions", **key)


def correct_time(book: Gradebook, attempt: Attempt, at: datetime, by: str) -> None:
    """Set an attempt's hand-in time for good: collecting its files again will not move it."""
    at = at.astimezone(UTC)
    with book.database.transaction():
        log_change(book, by, attempt.assignment, attempt.learner, "handed in", attempt.at, at)
        attempts.update(book.database, attempt, at=at, times=(at,), time_corrected=True)


def _save_user(book: Gradebook, user: User) -> None:
    book.database.put("users", learner=user.id, value=user)


def log_change(
    book: Gradebook, by: str, name: str, student: str, what: str, old: Any, new: Any
) -> None:
    """Add a line to the audit trail, unless the value is the same."""
    if old != new:
        change = Change(now(), by, name, student, what, to_builtins(old), to_builtins(new))
        book.database.add("changes", assignment=name, learner=student, value=change)
