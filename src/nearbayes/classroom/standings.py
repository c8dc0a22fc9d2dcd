"""Where each student stands on an assignment. Nothing here changes the class folder."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Entry, Mark, Page, opened_book
from nearbayes.classroom.graded import read_graded
from nearbayes.classroom.people import Person
from nearbayes.classroom.submitted import LATE_FLAG, fingerprint, read_timestamp
from nearbayes.classroom.times import from_gradebook
from nearbayes.report import Report, TaskResult
from nearbayes.text import Text, UserError

Status = Literal["missing", "ungraded", "unmarked", "late", "graded"]
BINS = 10


class Standing(Struct, frozen=True):
    """`ungraded` work waits for the grader, and `unmarked` work for a question marked by hand."""

    student: Person
    assignment: str
    status: Status
    marks: tuple[Mark, ...]
    due: datetime | None = None
    submitted: datetime | None = None
    late: bool = False
    penalty: float = 0
    report: Report | None = None

    @property
    def has_score(self) -> bool:
        return self.status not in ("missing", "ungraded")

    @property
    def raw_score(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 2)

    @property
    def score(self) -> float:
        return round(self.raw_score - self.penalty, 2)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)


class TaskSummary(Struct, frozen=True):
    name: str
    mean: float
    max_score: float
    full_marks: int


class MistakeSummary(Struct, frozen=True):
    id: str
    students: int
    tasks: tuple[str, ...]
    explanation: Text


class Summary(Struct, frozen=True):
    """`distribution` counts scores in tenths of the maximum; the last tenth includes it."""

    assignment: str
    due: datetime | None
    max_score: float
    scored: int
    mean: float | None
    median: float | None
    distribution: tuple[int, ...]
    hardest_tasks: tuple[TaskSummary, ...]
    mistakes: tuple[MistakeSummary, ...]
    standings: tuple[Standing, ...]


def released(folder: ClassFolder, student: str | None = None) -> dict[str, datetime | None]:
    """Each released assignment's due date, with `student`'s extension."""
    with opened_book(folder) as book:
        dues = {}
        for page in map(book.page, book.released()):
            entry = page.entries([student]).get(student) if student else None
            dues[page.name] = entry.due if entry else page.due
        return dues


def standings(
    folder: ClassFolder, assignment: str, students: Collection[str] | None = None
) -> list[Standing]:
    """Of these students, or of everyone who is on the roster or has handed something in."""
    with opened_book(folder) as book:
        return page_standings(book.page(assignment), students)


def page_standings(page: Page, students: Collection[str] | None = None) -> list[Standing]:
    people = page.book.people(students)
    entries = page.entries(students)
    if students is None:
        students = people.keys() | set(page.book.folder.submitters(page.name))
    return [_standing(page, people.get(s) or Person(s), entries.get(s)) for s in sorted(students)]


def _standing(page: Page, person: Person, entry: Entry | None) -> Standing:
    folder, due = page.book.folder, entry.due if entry else page.due
    work = folder.submitted(person.id, page.name)
    graded = read_graded(folder.graded_notebook(person.id, page.name))
    blank = tuple(Mark(name, points) for name, points in page.points.items())
    marks = entry.marks() if entry else blank
    current = graded and graded.work == fingerprint(work) and any(m.auto is not None for m in marks)
    if work.is_dir() and not current:
        return Standing(person, page.name, "ungraded", blank, due, *_arrival(work, due))
    if not entry or all(mark.score is None for mark in marks):
        return Standing(person, page.name, "missing", marks, due)
    submitted = from_gradebook(entry.row.timestamp)
    # An LMS's flag says nothing of how late, so any extension covers it.
    flagged = (work / LATE_FLAG).exists() and not entry.row.extension
    late = bool(submitted and due and submitted > due) or flagged
    status: Status = "late" if late else "graded"
    if graded and any(mark.score is None for mark in marks):
        status = "unmarked"
    penalty = sum(entry.penalties().values())
    report = graded.report if graded else None
    return Standing(person, page.name, status, marks, due, submitted, late, penalty, report)


def _arrival(work: Path, due: datetime | None) -> tuple[datetime | None, bool]:
    """When work that is not in the gradebook yet came, and whether that was late."""
    try:
        time = read_timestamp(work)
    except UserError:
        time = None
    return time, bool(time and due and time > due) or (work / LATE_FLAG).exists()


def summary(folder: ClassFolder, assignment: str) -> Summary:
    with opened_book(folder) as book:
        page = book.page(assignment)
        everyone, due, points = page_standings(page), page.due, page.points
    scored = [standing for standing in everyone if standing.has_score]
    scores, most = [standing.score for standing in scored], sum(points.values())
    bins = Counter(
        min(max(int(round(score / (most or 1) * BINS, 6)), 0), BINS - 1) for score in scores
    )
    return Summary(
        assignment,
        due,
        most,
        len(scored),
        round(statistics.fmean(scores), 2) if scores else None,
        round(statistics.median(scores), 2) if scores else None,
        tuple(bins[tenth] for tenth in range(BINS)),
        _hardest(scored),
        _commonest(scored),
        tuple(everyone),
    )


def _hardest(scored: list[Standing]) -> tuple[TaskSummary, ...]:
    tasks = []
    for marks in zip(*(standing.marks for standing in scored), strict=True):
        scores, most = [mark.score or 0 for mark in marks], marks[0].max_score
        mean = round(statistics.fmean(scores), 2)
        tasks.append(TaskSummary(marks[0].name, mean, most, sum(score >= most for score in scores)))
    return tuple(
        sorted(tasks, key=lambda task: task.mean / task.max_score if task.max_score else 1)
    )


def _commonest(scored: list[Standing]) -> tuple[MistakeSummary, ...]:
    made: dict[str, list[tuple[str, TaskResult]]] = defaultdict(list)
    for standing in scored:
        for task in standing.report.tasks if standing.report else ():
            if task.mistake:
                made[task.mistake].append((standing.student.id, task))
    mistakes = (
        MistakeSummary(
            mistake,
            len({student for student, _ in cases}),
            tuple(dict.fromkeys(task.name for _, task in cases)),
            cases[0][1].explanation,
        )
        for mistake, cases in made.items()
    )
    return tuple(sorted(mistakes, key=lambda mistake: (-mistake.students, mistake.id)))
