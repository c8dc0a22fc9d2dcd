"""Makes attempts of the work in an LMS's download, a folder or a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dateutil import parser
from dateutil.tz import gettz

from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.actions.people import import_roster
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.intake import TIMESTAMP, mix_up, take_work
from nearbayes.classroom.people.matching import match_deliveries
from nearbayes.classroom.people.worksheet import hand_in_times
from nearbayes.files.walk import listed
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, Origin
from nearbayes.submission.reader import source_suffix
from nearbayes.text import Text, UserError, command
from nearbayes.uploads.archive import read_class
from nearbayes.uploads.lms import opened_deliveries
from nearbayes.uploads.lms_names import Delivery, Sender

HEADLINE = tr("{name}: {new} new, {updated} updated, {unchanged} collected before.")
UNDATED = tr(
    "No hand-in time for {count}. To give one, collect that student's file with its time, or add "
    "Moodle's worksheet."
)
TIME_KEPT = tr("these files were handed in before, and that time stands unless you correct it.")
NEEDS_BOTH = tr("To replace a hand-in time, give both the student and the time.")
LATE_IN_LMS = tr(
    "Canvas says LATE, but not how late. It is charged for one day until you give its time."
)
WHOLE_CLASS = tr("{path} holds the work of several students, so it cannot all be one student's.")
UNMATCHED = tr("Collect each under its student's id, or add unknown senders to the roster.")
EXCLUDED = {
    "closed": tr("kept, but it came after the assignment closed, and does not count."),
    "limit": tr("kept, but it is over the limit on attempts, unless an earlier one is blank."),
    "undated": tr(
        "kept, but it has no hand-in time, and came after the feedback was returned. It counts "
        "once you give its time, or choose it."
    ),
}


@dataclass
class Collection:
    """What one run collected: the attempts that it met, and the names that matched no student."""

    book: Gradebook
    assignment: str
    added: list[Attempt] = field(default_factory=list)
    students: set[str] = field(default_factory=set)
    unmatched: dict[str, Text] = field(default_factory=dict)
    warnings: list[Text] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.book.release(self.assignment).bank:
            raise UserError(tr("Students take a quiz on the site, so there is nothing to collect."))
        before = attempts.select(self.book.database, assignment=self.assignment)
        self._had_work = {attempt.learner for attempt in before}

    def take(
        self,
        student: str,
        files: Mapping[str, bytes],
        at: datetime | None,
        origin: Origin,
        **details: Any,
    ) -> Attempt:
        """Record one student's work, and note what is amiss with it."""
        name, course = self.assignment, self.book.folder.course
        attempt, is_new = take_work(self.book.database, student, name, files, at, origin, **details)
        self.students.add(student)
        if is_new:
            self.added.append(attempt)
            mixed_up = mix_up(course, course.assignment(name), files, course.names)
            for note in filter(None, (*attempt.notes, mixed_up)):
                self.warn(student, note)
        if not any(map(source_suffix, files)):
            self.warn(student, tr("there is no .py file or notebook."))
        return attempt

    def warn(self, student: str, text: Text) -> None:
        self.warnings.append(_about(student, text))

    def lines(self) -> list[Text]:
        """Describe the run to staff. The first line has the counts."""
        changed = {attempt.learner for attempt in self.added}
        counts = {
            "new": len(changed - self._had_work),
            "updated": len(changed & self._had_work),
            "unchanged": len(self.students - changed),
        }
        lines = [HEADLINE.format(name=self.assignment, **counts), *self.warnings]
        results = self.book.results(self.assignment)
        for attempt in self.added:
            if not (result := results.get(attempt.learner)):
                lines.append(_about(attempt.learner, tr("kept, though they are dropped or staff.")))
            elif why := EXCLUDED.get(result.excluded.get(attempt.id, "")):
                lines.append(_about(attempt.learner, why))
        if self.unmatched:
            lines.append(tr("Not collected ({count}):").format(count=len(self.unmatched)))
            lines += [_about(f"  {name}", why) for name, why in self.unmatched.items()]
        return list(dict.fromkeys(lines))


def collect_download(
    book: Gradebook,
    name: str,
    path: Path,
    by: str,
    *,
    students: Sequence[str] = (),
    time: datetime | None = None,
    sheet: tuple[str, bytes] | None = None,
    correct_time: bool = False,
    enrol: bool = False,
) -> list[Text]:
    """Take the work in a zip, folder or file. With `students`, all of it is each one's.

    Where the download gives no hand-in time, that in Moodle's `sheet` or else `time` stands in.
    With `enrol`, or while the roster is empty, senders who resemble nobody on it are added.
    """
    again = f"nearbayes class collect {name} FILE"
    correction = f"{again} --student ID --at TIME --correct-time"
    if correct_time and not (time and students):
        raise UserError(NEEDS_BOTH, correction)
    policy, collection, lines, times = book.release(name).policy, Collection(book, name), [], {}
    with _deliveries(book, name, path, students) as deliveries, book.database.transaction():
        if sheet:
            lines = import_roster(book, *sheet, by)
            times = hand_in_times(*sheet, book.roster(), book.zone)
        roster = book.roster()
        matches = match_deliveries(deliveries, roster, enrol or not roster.people)
        collection.unmatched = matches.unmatched
        if students and matches.unmatched:
            raise UserError(_about(*next(iter(matches.unmatched.items()))))
        changes.enrol(book, {p for p, _ in matches.found if p.id not in roster.people}, by)
        read = read_class(
            (d.entries for _, d in matches.found), book.folder.course.assignment(name)
        )
        with action(book, by, name) as moves:
            for (person, delivery), contents in zip(matches.found, read, strict=True):
                files = contents.by_path
                stamped = _timestamp(delivery, files, name)
                at = delivery.time or times.get(person.id) or time or stamped
                at, late = time if correct_time else at, delivery.late and not at
                attempt = collection.take(
                    person.id, files, at, "download", notes=contents.notes, late_in_lms=late
                )
                if correct_time and at:
                    changes.correct_time(book, attempt, at, by)
                elif time and at == time != attempt.at:
                    collection.warnings += [_about(person.id, TIME_KEPT), command(correction)]
                if late and not attempt.at:
                    collection.warn(person.id, LATE_IN_LMS)
    undated = sum(attempt.at is None for attempt in collection.added)
    if undated and (policy.due or policy.closes):
        how = command(f"{again} [--student ID --at TIME | --sheet WORKSHEET]")
        collection.warnings += [UNDATED.format(count=undated), how]
    lines += collection.lines()
    if matches.unmatched:
        lines += [UNMATCHED, command(f"{again} [--student ID | --enrol]")]
    return [*lines, *moves]


def parse_timestamp(data: bytes) -> datetime | None:
    """Read a time as nbgrader writes it. Raises `ValueError` if it is not one."""
    text = data[:200].decode("utf-8-sig").strip()
    if not text:
        return None
    if len(parts := text.split(" ")) == 3:
        zone = gettz(parts[2]) if parts[2][0].isalpha() else parser.parse(text).tzinfo
        return parser.parse(" ".join(parts[:2])).replace(tzinfo=zone or UTC).astimezone(UTC)
    moment = parser.parse(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


@contextmanager
def _deliveries(
    book: Gradebook, name: str, path: Path, students: Iterable[str]
) -> Iterator[list[Delivery]]:
    assignment, roster = book.folder.course.assignment(name), book.roster()
    with opened_deliveries(path, assignment, book.zone, roster.members) as deliveries:
        if not students:
            yield deliveries
            return
        senders = {d.sender for d in deliveries if d.sender.system or d.sender.id in roster.people}
    if len(senders) > 1:
        raise UserError(WHOLE_CLASS.format(path=path))
    with listed(path) as entries:
        yield [Delivery(Sender(id=each), tuple(entries), each) for each in students]


def _timestamp(delivery: Delivery, files: dict[str, bytes], name: str) -> datetime | None:
    """Read the time in a folder that nbgrader laid out. In an LMS's, the student wrote it."""
    stamp = files.get(TIMESTAMP) or files.pop(f"{name}/{TIMESTAMP}", None)
    with suppress(ValueError, OverflowError):
        return parse_timestamp(stamp) if stamp and not delivery.sender.system else None
    return None


def _about(subject: str, text: Text) -> Text:
    return Text.verbatim(": ").join([subject, text])
