"""Bringing work into `submitted/`, from the exchange or from a download."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import find_owner

from nearbayes.classroom.config import nbgrader_api
from nearbayes.classroom.folder import ClassFolder, is_student_id
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.people import Person, Roster, Unmatched, split_name
from nearbayes.classroom.submitted import (
    SECRET,
    TIMESTAMP,
    Outcome,
    deposit,
    parse_timestamp,
    read_timestamp,
)
from nearbayes.classroom.times import from_gradebook
from nearbayes.course import Assignment
from nearbayes.submission.archive import Contents, listed, read_class, read_entries
from nearbayes.submission.lms import Delivery, Sender, opened_deliveries
from nearbayes.submission.reader import source_suffix
from nearbayes.text import Text, UserError


@dataclass
class Collection:
    """What became of each student's work, and of each file that matched no student."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add(self, student: str, outcome: Outcome, notes: Iterable[Text] = ()) -> None:
        """Of several attempts, the first that changed the submission describes them all."""
        if self.outcomes.get(student) not in ("new", "updated"):
            self.outcomes[student] = outcome
        self.warnings += [f"{student}: {note.en}" for note in notes]


class KeepingCollect(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's `collect`, except that it keeps what it replaces and follows no links."""

    def _path_to_record(self, path: str) -> dict[str, Any]:
        # Anyone can write to the inbound folder, and one bad name must not stop the class.
        try:
            return dict(super()._path_to_record(path))
        except (ValueError, OverflowError):
            name = Path(path).name
            return {"username": f"?{name}", "filename": name, "timestamp": datetime.min}

    def copy_files(self) -> None:
        self.collection = Collection()
        folder, name = ClassFolder.open(Path(self.coursedir.root)), self.coursedir.assignment_id
        if name not in folder.course.assignments:
            super().copy_files()
            return
        for record in self.src_records:
            source = Path(self.inbound_path, record["filename"])
            try:
                self._collect(folder, name, source, record["username"], record["timestamp"])
            except (UserError, OSError) as error:
                self.collection.unmatched[source.name] = str(error)
                self.log.warning("Not collected: %s: %s", source.name, error)
        for student, outcome in self.collection.outcomes.items():
            self.log.info("%s %s: %s", student, name, outcome)
        for warning in self.collection.warnings:
            self.log.warning("%s", warning)

    def _collect(
        self, folder: ClassFolder, name: str, source: Path, student: str, stamp: datetime
    ) -> None:
        if not is_student_id(student) or source.is_symlink() or not source.is_dir():
            raise UserError("`nbgrader submit` did not make this")
        if not (source / TIMESTAMP).exists():
            raise UserError("it has no timestamp; it may still be arriving")
        time, current = from_gradebook(stamp), folder.submitted(student, name)
        may_replace = self.update or self.before_duedate
        if current.is_dir() and (not may_replace or read_timestamp(current) == time):
            self.collection.add(student, "unchanged")
            return
        with listed(source) as entries:
            contents = read_entries(entries)
        secret = contents.files.get((SECRET,), b"")
        outcome = deposit(
            folder,
            student,
            name,
            contents,
            time,
            secret=secret if secret.isalnum() else None,
            insist=self.before_duedate,
        )
        self.collection.add(student, outcome, contents.notes)
        with suppress(KeyError):
            if self.check_owner and (owner := find_owner(str(source))) != student:
                self.collection.warnings.append(f"{student}: submitted by the account {owner}.")


def collect_exchange(folder: ClassFolder, assignment: str) -> Collection:
    """Take each student's last submission. Those who are not on the roster are collected too."""
    if sys.platform == "win32":
        raise UserError("nbgrader has no exchange on Windows. Name a zip or a folder to collect.")
    with opened_book(folder) as book:
        book.page(assignment)
        roster = book.roster()
    api = nbgrader_api(folder)
    api.coursedir.assignment_id = assignment
    collector = KeepingCollect(coursedir=api.coursedir, parent=api, log=api.log, update=True)
    try:
        collector.start()
    except ExchangeError as error:
        raise UserError(f"Cannot collect from the exchange: {error}") from None
    collection = collector.collection
    for student in collection.outcomes if roster.people else ():
        try:
            roster.match(Sender(id=student))
        except Unmatched as reason:
            collection.warnings.append(f"{student}: collected, though {reason}.")
    return collection


def collect_download(
    folder: ClassFolder,
    assignment: str,
    path: Path,
    *,
    student: str | None = None,
    time: datetime | None = None,
    enrol: bool = False,
) -> Collection:
    """Take the work in a zip, folder or file. With `student`, all of it is that student's.

    `time` stands in where the download gives none. With `enrol`, or while the roster is empty,
    senders who resemble nobody on it are added.
    """
    with opened_book(folder) as book:
        due, roster = book.page(assignment).due, book.roster()
    collection, enrol = Collection(), enrol or not roster.people
    undated = 0
    with _opened(path, folder.course.assignment(assignment), student) as deliveries:
        matches = list(_matched(deliveries, roster, enrol, collection))
        if student is not None and not matches:
            raise UserError(f"Student {student!r}: {collection.unmatched[student]}.")
        with folder.lock(), opened_book(folder) as book:
            book.enrol({person for person, _ in matches if person.id not in roster.people})
        attempts = read_class(delivery.entries for _, delivery in matches)
        for (person, delivery), contents in zip(matches, attempts, strict=True):
            when = delivery.time or time or _own_timestamp(delivery, contents, assignment)
            late = delivery.late and not when
            outcome = deposit(
                folder, person.id, assignment, contents, when, late=late, insist=bool(student)
            )
            collection.add(person.id, outcome, contents.notes)
            undated += not when and outcome in ("new", "updated")
            if not any(source_suffix(parts[-1]) for parts in contents.files):
                collection.warnings.append(f"{person.id}: there is no .py file or notebook.")
            if late:
                collection.warnings.append(f"{person.id}: Canvas says LATE, but not how late.")
    if due and undated:
        collection.warnings.append(
            f"No hand-in time for {undated}, so no late penalty. To apply one, collect that "
            "student's file with --student ID --at TIME."
        )
    return collection


@contextmanager
def _opened(path: Path, assignment: Assignment, student: str | None) -> Iterator[list[Delivery]]:
    if student is None:
        with opened_deliveries(path, assignment) as deliveries:
            yield deliveries
    else:
        with listed(path) as entries:
            yield [Delivery(Sender(id=student), tuple(entries), student)]


def _own_timestamp(delivery: Delivery, contents: Contents, assignment: str) -> datetime | None:
    """A folder laid out by nbgrader has one. In an LMS's download, the student wrote it."""
    stamp = contents.files.get((TIMESTAMP,)) or contents.files.get((assignment, TIMESTAMP))
    with suppress(ValueError, OverflowError):
        return parse_timestamp(stamp) if stamp and not delivery.sender.system else None
    return None


def _matched(
    deliveries: list[Delivery], roster: Roster, enrol: bool, collection: Collection
) -> Iterator[tuple[Person, Delivery]]:
    claims: dict[str, list[tuple[Person, Delivery]]] = defaultdict(list)
    for delivery in deliveries:
        try:
            person = _owner(delivery, roster, enrol)
            claims[person.id].append((person, delivery))
        except Unmatched as reason:
            collection.unmatched[delivery.origin] = str(reason)
    for student, claimed in claims.items():
        if len({delivery.sender for _, delivery in claimed}) == 1:
            yield from claimed
        else:
            for _, delivery in claimed:
                collection.unmatched[delivery.origin] = f"more than one sender matches {student}"


def _owner(delivery: Delivery, roster: Roster, enrol: bool) -> Person:
    sender = delivery.sender
    if delivery.stray:
        raise Unmatched("not a .py file, a notebook or a zip")
    try:
        return roster.match(sender)
    except Unmatched as reason:
        if not (enrol and reason.stranger):
            raise
    if not is_student_id(sender.label):
        raise Unmatched("nbgrader cannot use this name as a student id")
    return Person(sender.label, *split_name(sender.name), lms_user_id=sender.number)
