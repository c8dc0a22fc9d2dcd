"""A class folder as the site's venue: its roster, due dates, `submitted/` and gradebook."""

import threading
from datetime import datetime
from time import monotonic

from msgspec import Struct

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.people import Person
from nearbayes.classroom.recording import final_report, record_report
from nearbayes.classroom.standings import page_standings
from nearbayes.classroom.submitted import read_timestamp, submit_file
from nearbayes.report import Report
from nearbayes.store import inbox
from nearbayes.store.database import Database
from nearbayes.web.venue import OWNER, Terms, Venue

FRESH_SECONDS = 2


class Register(Struct, frozen=True):
    """The roster, and each released assignment's due date before any extension."""

    people: dict[str, Person]
    dues: dict[str, datetime | None]


class ClassVenue(Venue):
    """The instructor's own submissions are trials, and stay out of the gradebook."""

    is_class = True

    def __init__(self, folder: ClassFolder) -> None:
        super().__init__(
            folder.course, folder.store_path, folder.seed, confined=True, language=folder.language
        )
        self.folder = folder
        self._lock = threading.Lock()
        self._read_register()

    @property
    def register(self) -> Register:
        """Every request needs it and the gradebook is slow to open, so it may be a moment old."""
        with self._lock:
            if monotonic() - self._read_at > FRESH_SECONDS:
                self._read_register()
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
        with opened_book(self.folder) as book:
            standings = [page_standings(book.page(name), [learner])[0] for name in assignments]
        return {
            s.assignment: Terms(
                s.due, s.late, final_report(s, self.language) if s.has_score else None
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

    def hand_in(self, parcel: inbox.Parcel, data: bytes) -> str:
        if parcel.learner == OWNER:
            return ""
        where = (self.folder, parcel.learner, parcel.assignment)
        return submit_file(*where, parcel.filename, data, parcel.at)

    def record(self, report: Report, receipt: str) -> None:
        if report.student != OWNER:
            record_report(self.folder, report, receipt)

    def _read_register(self) -> None:
        with opened_book(self.folder) as book:
            dues = {name: book.page(name).due for name in book.released()}
            self._register, self._read_at = Register(book.people(), dues), monotonic()
