"""Works out the figures of one assignment over a whole class."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person
from nearbayes.report import Report
from nearbayes.scoring import Result
from nearbayes.store import attempts
from nearbayes.text import EMPTY, Text

BINS = 10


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
    """One assignment's figures. `distribution` counts the scores in each tenth of the maximum."""

    assignment: str
    due: datetime | None
    max_score: float
    scored: int
    mean: float | None
    median: float | None
    distribution: tuple[int, ...]
    hardest_tasks: tuple[TaskSummary, ...]
    mistakes: tuple[MistakeSummary, ...]
    results: tuple[Result, ...]
    people: dict[str, Person]


def summary(book: Gradebook, name: str, people: dict[str, Person] | None = None) -> Summary:
    release, people = book.release(name), book.people() if people is None else people
    results = tuple(book.results(name, people.values()).values())
    scored = [result for result in results if result.has_score]
    scores, most = [result.score for result in scored], sum(release.points.values())
    bins = Counter(
        min(max(int(round(score / (most or 1) * BINS, 6)), 0), BINS - 1) for score in scores
    )
    return Summary(
        name,
        release.policy.due,
        most,
        len(scored),
        round(statistics.fmean(scores), 2) if scores else None,
        round(statistics.median(scores), 2) if scores else None,
        tuple(bins[tenth] for tenth in range(BINS)),
        tuple(sorted(_tasks(scored), key=lambda t: t.mean / t.max_score if t.max_score else 1)),
        tuple(sorted(_mistakes(book, scored), key=lambda m: (-m.students, m.id))),
        results,
        people,
    )


def counted_reports(book: Gradebook, results: Iterable[Result]) -> Iterator[Report]:
    """Yield the report of each attempt that counts, without the tasks that a mark has settled."""
    for result in results:
        if result.has_score and (found := attempts.report(book.database, result.attempt)):
            marked = (task for task in result.tasks if task.manual is not None)
            settled = {task.name for task in marked if task.claimed or task.status == "passed"}
            tasks = tuple(task for task in found.tasks if task.name not in settled)
            yield Report(result.student, result.assignment, tasks)


def held_reports(book: Gradebook, results: Iterable[Result]) -> list[Report]:
    """Read only those of the counted reports that have a task which is held."""
    held = (result for result in results if any(task.is_held for task in result.tasks))
    return list(counted_reports(book, held))


def _tasks(scored: list[Result]) -> Iterator[TaskSummary]:
    """Sum up each task that is fully marked. Until then, only blank answers may have a score."""
    for grades in zip(*(result.tasks for result in scored), strict=True):
        name, most = grades[0].name, grades[0].max_score
        scores = [grade.score for grade in grades if grade.score is not None]
        if len(scores) == len(grades):
            full = sum(score >= most for score in scores)
            yield TaskSummary(name, round(statistics.fmean(scores), 2), most, full)


def _mistakes(book: Gradebook, scored: list[Result]) -> Iterator[MistakeSummary]:
    made: dict[str, list[tuple[Result, str]]] = defaultdict(list)
    for result in scored:
        for task in result.tasks:
            if task.mistake:
                made[task.mistake].append((result, task.name))
    for mistake, cases in made.items():
        report = attempts.report(book.database, cases[0][0].attempt)
        named = (t.explanation for t in (report.tasks if report else ()) if t.mistake == mistake)
        students = len({result.student for result, _ in cases})
        tasks = tuple(dict.fromkeys(task for _, task in cases))
        yield MistakeSummary(mistake, students, tasks, next(named, EMPTY))
