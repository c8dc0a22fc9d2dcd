"""Writes to a class's record, with a line in the audit trail. `actions` checks the input first."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from nearbayes.classroom.gradebook import Gradebook, person_of
from nearbayes.classroom.people import Person
from nearbayes.store import attempts, logins
from nearbayes.store.records import Attempt, Change, Extension, Release, User, now


def enrol(book: Gradebook, people: Iterable[Person], by: str) -> None:
    """Add students, or update their details. Someone who is dropped, or staff, stays so."""
    with book.database.transaction():
        for person in people:
            user = book.user(person.id)
            if user and user.role != "student":
                continue
            old = user and person_of(user)
            if old:
                log_change(book, by, "", person.id, "section", old.section, person.section)
            if old != person:
                save_user(book, replace(user or User(person.id), person=asdict(person)))


def save_user(book: Gradebook, user: User) -> None:
    """Store a user. One who leaves the class loses their link, and with it their sessions."""
    with book.database.transaction():
        book.database.put("users", learner=user.id, value=user)
        if user.dropped:
            logins.forget(book.database, user.id)


def set_dropped(book: Gradebook, student: str, by: str, dropped: bool = True) -> None:
    user = book.user(student)
    assert user
    log_change(book, by, "", student, "dropped", user.dropped, dropped)
    save_user(book, replace(user, dropped=dropped))


def save_release(book: Gradebook, release: Release, by: str) -> None:
    def logged(release: Release) -> dict[str, Any]:
        own = {"points": release.points, "visible": release.visible, "returned": release.returned}
        return asdict(release.policy) | own | {"accepted": release.accepted}

    with book.database.transaction():
        stored = book.find_release(release.name)
        before = logged(stored or Release(release.name, {}, visible=False))
        for what, value in logged(release).items():
            log_change(book, by, release.name, "", what, before[what], value)
        if release != stored:
            book.database.put("releases", assignment=release.name, value=release)


def save_extension(book: Gradebook, name: str, student: str, by: str, **fields: Any) -> None:
    """Change these fields of a student's extension. One that gives no more time is not kept."""
    key = {"assignment": name, "learner": student}
    with book.database.transaction():
        old = book.database.record(Extension, "extensions", **key) or Extension(student)
        new = replace(old, **fields)
        before, after = old.until or old.days, new.until or new.days
        log_change(book, by, name, student, "extension", before, after)
        log_change(book, by, name, student, "more minutes", old.minutes, new.minutes)
        if after or new.minutes:
            book.database.put("extensions", **key, value=new)
        else:
            book.database.remove("extensions", **key)


def correct_time(book: Gradebook, attempt: Attempt, at: datetime, by: str) -> None:
    """Set an attempt's hand-in time for good: collecting its files again will not move it."""
    at = at.astimezone(UTC)
    with book.database.transaction():
        log_change(book, by, attempt.assignment, attempt.learner, "handed in", attempt.at, at)
        attempts.update(book.database, attempt, at=at, times=(at,), time_corrected=True)


def log_change(
    book: Gradebook, by: str, name: str, student: str, what: str, old: Any, new: Any
) -> None:
    """Add a line to the audit trail, unless the value is the same."""
    if old != new:
        change = Change(now(), by, name, student, what, to_builtins(old), to_builtins(new))
        book.database.add("changes", assignment=name, learner=student, value=change)
