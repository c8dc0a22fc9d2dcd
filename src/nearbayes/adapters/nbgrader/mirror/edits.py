"""Takes into the record what formgrader or a stock command has changed in nbgrader's gradebook."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import fields, replace

from nearbayes.adapters.nbgrader.mirror import tables
from nearbayes.adapters.nbgrader.mirror.folders import BY, read_shown
from nearbayes.classroom import changes
from nearbayes.classroom.gradebook import Gradebook, person_of
from nearbayes.classroom.marks import save_mark, scored_in
from nearbayes.classroom.people import Person
from nearbayes.scoring import own_answers, scorer_of
from nearbayes.scoring.policy import days_between, own_policy
from nearbayes.store.records import Mark, Policy, Release, now

_FIELD_NAMES = {each.encode_name: each.name for each in fields(Mark)}
# These go by the names under which a mark is stored.
MARK_COLUMNS = {
    "score": ("grade", "manual_score", None),
    "extra": ("grade", "extra_credit", 0),
    "comment": ("comment", "manual_comment", ""),
}


class Editable(Struct):
    """What nbgrader lets staff change in one assignment. `marks` are by student, task and field.

    `listed` is whether it is in the exchange, or None if that cannot be seen from here.
    """

    due: datetime | None = None
    points: dict[str, float] = {}
    manual: frozenset[str] = frozenset()
    listed: bool | None = None
    extensions: dict[str, timedelta] = {}
    marks: dict[str, dict[str, dict[str, Any]]] = {}


class Snapshot(Struct):
    """Everything that nbgrader lets staff change. What differs from the last one is an edit."""

    serial: int = 0
    students: dict[str, tuple[str, ...]] = {}
    assignments: dict[str, Editable] = {}


def snapshot(book: Gradebook, outbound: Path | None) -> Snapshot:
    database = book.database
    ((serial,),) = database.run("PRAGMA nb.user_version")
    found = Snapshot(serial, tables.read_students(database))
    quizzes = book.quizzes()
    for (name,) in database.run("SELECT name FROM nb.assignment"):
        is_ours = name in book.folder.course.names or name in quizzes
        if not (row := is_ours and tables.read_assignment(book, name)):
            continue
        submissions = tables.read_submissions(database, row)
        found.assignments[name] = editable = Editable(
            row.due,
            row.points,
            row.manual,
            (outbound / name).is_dir() if outbound and name not in quizzes else None,
            {student: extension for student, (_, extension) in submissions.items() if extension},
        )
        for field, (table, column, _) in MARK_COLUMNS.items():
            for student, task, value in tables.read_column(database, row, table, column):
                editable.marks.setdefault(student, {}).setdefault(task, {})[field] = value
    return found


def take_students(book: Gradebook, old: Snapshot, new: Snapshot) -> None:
    for student, values in new.students.items():
        if values != old.students.get(student):
            user = book.user(student)
            details = dict(zip(tables.STUDENT_FIELDS, values, strict=True))
            if student not in old.students:  # a bare row, as autograde adds, erases nothing
                details = {name: value for name, value in details.items() if value}
            person = replace(person_of(user) if user else Person(student), **details)
            changes.enrol(book, [person], BY)
    for student in (old.students.keys() - new.students.keys()) & book.people().keys():
        changes.set_dropped(book, student, BY)


def take_release(
    book: Gradebook, name: str, before: Editable, after: Editable, first: bool
) -> None:
    """Take the date, the points, and whether it is in the exchange, which opens it at once."""
    policy = Policy(counts="last" if first and after.points else "best")
    new = Release(name, {}, policy=policy, visible=first and bool(after.points))
    release = book.find_release(name) or new
    if after.due != before.due:
        release = replace(release, policy=replace(release.policy, due=after.due))
    if after.listed not in (None, before.listed) and (after.listed or not release.unlisted):
        if after.listed and release.unlisted and not release.policy.has_opened(now()):
            release = replace(release, policy=replace(release.policy, opens=None))
        release = replace(release, visible=bool(after.listed), unlisted=False)
    if after.points and not release.bank:
        release = replace(release, points=after.points, manual=after.manual)
    changes.save_release(book, release, BY)


def take_marks(book: Gradebook, name: str, before: Editable, after: Editable) -> None:
    """Take marks, comments and extensions."""
    if (before.marks, before.extensions) == (after.marks, after.extensions) or not after.points:
        return
    row, people = tables.read_assignment(book, name), book.people()
    assert row
    policy = book.release(name).policy
    # A row that has been removed altogether says nothing about its marks.
    for student in tables.read_submissions(book.database, row).keys() & people.keys():
        extension = after.extensions.get(student, timedelta(0))
        if extension != before.extensions.get(student, timedelta(0)):
            days = extension / timedelta(1)
            usual = own_policy(policy, people[student].section, None, book.zone).due
            if extension and usual and after.due:
                days = days_between(usual, after.due + extension, book.zone)
            changes.save_extension(book, name, student, BY, until=None, days=max(days, 0))
        old, new = before.marks.get(student, {}), after.marks.get(student, {})
        if old != new:
            _take_tasks(book, name, student, old, new)


def _take_tasks(
    book: Gradebook, name: str, student: str, old: dict[str, Any], new: dict[str, Any]
) -> None:
    """Give the edits to the attempt that formgrader showed, which may no longer count."""
    result, shown = book.result(name, student), read_shown(book, name, [student]).get(student)
    by_id = {attempt.id: attempt for attempt in result.attempts}
    attempt = by_id.get(shown.graded if shown else 0) or result.attempt or result.work
    scorer = scorer_of(replace(result, answers=result.answers | own_answers(attempt)))
    for task in old.keys() | new.keys():
        edits = {
            _FIELD_NAMES[field]: value
            for field, (_, _, unset) in MARK_COLUMNS.items()
            if (value := new.get(task, {}).get(field, unset)) != old.get(task, {}).get(field, unset)
        }
        if edits:
            before = scorer.mark(task, attempt)
            empty = Mark(student, task, attempt.id if attempt else None, None)
            mark = replace(before or empty, by=BY, **edits)
            if "score" in edits:
                mark = scored_in(replace(mark, items=(), adjustment=0), result, attempt)
            save_mark(book, name, before, mark, BY)
