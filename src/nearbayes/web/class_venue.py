"""A class folder as the site's venue: its roster, due dates, `submitted/` and gradebook."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from time import monotonic

from msgspec import Struct
from nbgrader.api import Gradebook

from nearbayes.classroom.config import gradebook_url, nbgrader_config
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Book, opened_book
from nearbayes.classroom.people import Person
from nearbayes.classroom.recording import final_report
from nearbayes.classroom.standings import page_standings
from nearbayes.classroom.submitted import read_timestamp
from nearbayes.store import inbox
from nearbayes.store.database import Database
from nearbayes.web.venue import OWNER, Terms, Venue

FRESH_SECONDS = 2


class Register(Struct, frozen=True):
    """The roster, and each released assignment's due date before any extension."""

    people: dict[str, Person]
    dues: dict[str, datetime | None]


class ClassVenue(Venue):
    """Students see what has been released, and the instructor sees everything."""

    folder: ClassFolder

    def __init__(self, folder: ClassFolder) -> None:
        super().__init__(
            folder.course, folder.store_path, folder.seed, confined=True, language=folder.language
        )
        self.folder = folder
        with opened_book(folder) as book:  # which explains a missing or damaged one
            course_id = nbgrader_config(book.folder).CourseDirectory.get("course_id", "")
        self._gradebook = Gradebook(gradebook_url(folder), course_id)
        self._reading, self._refreshing = threading.Lock(), threading.Lock()
        self._read_register()

    @property
    def register(self) -> Register:
        """Every request needs it and the gradebook is slow to open, so it may be a moment old."""
        if monotonic() - self._read_at > FRESH_SECONDS and self._refreshing.acquire(blocking=False):
            try:
                self._read_register()
            finally:
                self._refreshing.release()
        return self._register

    def name(self, learner: str) -> str | None:
        if learner == OWNER:
            return ""
        person = self.register.people.get(learner)
        return (person.name or person.id) if person else None

    def assignments(self, learner: str) -> list[str]:
        return super().assignments(learner) if learner == OWNER else list(self.register.dues)

    def terms(self, learner: str, assignments: list[str]) -> dict[str, Terms]:
        if learner == OWNER:
            return {name: Terms(self.register.dues.get(name)) for name in assignments}
        with self._book() as book:
            standings = [page_standings(book.page(name), [learner])[0] for name in assignments]
        return {
            s.assignment: Terms(
                s.due, s.submitted, s.late, final_report(s, self.language) if s.has_score else None
            )
            for s in standings
        }

    def replaces_timely_work(self, learner: str, assignment: str, at: datetime) -> bool:
        if learner == OWNER or at <= (self.register.dues[assignment] or at):
            return False
        due = self.terms(learner, [assignment])[assignment].due or at
        # The inbox first: work leaves it only after it has reached the folder.
        with Database(self.store_path) as database:
            times = [p.at for p in inbox.parcels(database, learner) if p.assignment == assignment]
        if (work := self.folder.submitted(learner, assignment)).is_dir():
            times.append(read_timestamp(work) or due)  # to nbgrader, undated work is on time
        return bool(times) and max(times) <= due < at

    def _read_register(self) -> None:
        with self._book() as book:
            dues = {name: book.page(name).due for name in book.released()}
            self._register, self._read_at = Register(book.people(), dues), monotonic()

    @contextmanager
    def _book(self) -> Iterator[Book]:
        """For reading. Most of what `opened_book` costs is compiling queries, which this keeps."""
        with self._reading, self._gradebook:
            yield Book(self.folder, self._gradebook, nbgrader_config(self.folder))
