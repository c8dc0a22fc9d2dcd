"""Grades the attempts that have no current report, and says whose score moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from time import monotonic
from typing import Any

from nearbayes.classroom.added_cells import GraderWithCells, open_class_grader
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.sources import grader_version
from nearbayes.course import Assignment
from nearbayes.grading.pool import Graders, Job, open_pool, or_fault
from nearbayes.learning.results import Result
from nearbayes.locale import tr
from nearbayes.report import Fault, Report
from nearbayes.sandbox.confinement import require_confinement
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.records import Attempt
from nearbayes.submission.pick import read_files
from nearbayes.text import COMMA, Text, UserError

BATCH_SECONDS = 0.5
MAX_STEPS = 10

_UNRELEASED = tr(
    "The tests of {tasks} do not count, since no such task was released. To count them towards the "
    "released tasks, list those under `tasks` in assignments/{name}.yaml."
)

Outcome = tuple[Report, str] | Fault
"""A report with the code that it is about, or the reason why there is none."""

Progress = Callable[[int, int], None]
"""It is told how many attempts are done, and how many there are."""


@dataclass
class GradingRun:
    """What one run did. `moved` has the old and new score of each student whose score changed."""

    results: dict[str, Result]
    graded: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)
    warnings: list[Text] = field(default_factory=list)
    has_files: bool = True  # a quiz has none to collect, and none for feedback

    def finish(self, results: dict[str, Result]) -> "GradingRun":
        """Replace the results from before the run by those after it."""
        self.moved = {
            student: (old.score, new.score)
            for student, old in self.results.items()
            if old.has_score and (new := results.get(student, old)).score != old.score
        }
        self.results = results
        return self

    @property
    def unchanged(self) -> set[str]:
        touched = self.graded | {fault.student for fault in self.faults}
        return {student for student, result in self.results.items() if result.attempts} - touched

    @property
    def missing_packages(self) -> dict[str, list[str]]:
        """Each package that this machine lacks, with the students whose work imports it."""
        needed = defaultdict(list)
        for student, result in self.results.items():
            for package in {name for a in result.attempts for name in a.missing_packages}:
                needed[package].append(student)
        return dict(sorted(needed.items()))


def needs_grading(attempt: Attempt, version: str) -> bool:
    installed = any(find_spec(name.partition(".")[0]) for name in attempt.missing_packages)
    return attempt.grader != version or bool(attempt.fault) or installed


def grading_job(database: Database, attempt: Attempt) -> Job[Outcome]:
    return partial(
        or_fault, attempt.learner, partial(_grade, attempt, attempts.files(database, attempt))
    )


def save_outcome(database: Database, attempt: Attempt, outcome: Outcome, version: str) -> None:
    """Keep a report under the `version` that was read before grading began, or note a fault."""
    if isinstance(outcome, Fault):
        attempts.update(database, attempt, fault=outcome.detail or "?")
    else:
        attempts.save_report(database, attempt, *outcome, version)


def grade_class(
    book: Gradebook,
    name: str,
    *,
    students: Collection[str] = (),
    force: bool = False,
    jobs: int | None = None,
    trust: bool = False,
    warm: Graders | None = None,
    progress: Progress = lambda done, total: None,
    meanwhile: Callable[[set[str]], None] = lambda students: None,
) -> GradingRun:
    """Grade an assignment for these students, or for all. Pass `warm` graders to reuse them.

    While others are being graded, `meanwhile` is called a few times with those who are done.
    """
    folder, database = book.folder, book.database
    people = [book.student(student) for student in students] or None
    before = book.results(name, people)
    if absent := [student for student in students if not before[student].attempts]:
        message = tr("No {name} has been collected from {students}.")
        raise UserError(message.format(name=name, students=COMMA.join(absent)))
    run = GradingRun(before, has_files=not book.release(name).bank)
    if not run.has_files:
        from nearbayes.classroom.quizzes import regrade_quiz

        run.graded, run.warnings = regrade_quiz(book, name, before.keys())
        return run.finish(book.results(name, people))
    if new := _unreleased_tasks(book, name):
        run.warnings.append(_UNRELEASED.format(tasks=COMMA.join(new), name=name))
    version = grader_version(folder.course, name, folder.seed)
    every = (attempt for result in before.values() for attempt in result.attempts)
    pending = [attempt for attempt in every if force or needs_grading(attempt, version)]
    if not pending:
        return run

    with ExitStack() as stack:
        pool = warm or open_pool(class_graders(book, trust), jobs, len(pending))
        if not warm:
            stack.callback(pool.close)
        outcomes = pool.map(name, (grading_job(database, attempt) for attempt in pending))
        done, passed_on = 0, 0
        for batch in _batches(zip(pending, outcomes, strict=True)):
            _save_batch(database, batch, version, run)
            progress(done := done + len(batch), len(pending))
            if done < len(pending) <= (done - passed_on) * MAX_STEPS:
                meanwhile({attempt.learner for attempt in pending[passed_on:done]})
                passed_on = done
        run.warnings += pool.run(name, _warnings)
    return run.finish(book.results(name, people))


def _unreleased_tasks(book: Gradebook, name: str) -> list[str]:
    if not book.folder.course.layout(name).solution:  # so that no source notebook need be read
        return []
    assignment, released = book.folder.course.assignment(name), book.release(name).points
    tasks = assignment.task_names if assignment.runner == "pytest" else ()
    return [task for task in tasks if task not in released]


def class_graders(book: Gradebook, trust: bool = False) -> Graders:
    folder, confined = book.folder, require_confinement(trust or book.settings.trust)
    return Graders(folder.course, folder.seed, confined, folder.course.roots, open_class_grader)


def _save_batch(
    database: Database, batch: Iterable[tuple[Attempt, Outcome]], version: str, run: GradingRun
) -> None:
    with database.transaction():
        for attempt, outcome in batch:
            save_outcome(database, attempt, outcome, version)
            if isinstance(outcome, Fault):
                run.faults.append(outcome)
            else:
                run.graded.add(attempt.learner)


def _warnings(grader: Any, assignment: Assignment) -> tuple[Text, ...]:
    return getattr(grader, "warnings", ())  # only notebooks' tests have any


def _grade(
    attempt: Attempt, files: dict[str, bytes], grader: Any, assignment: Assignment
) -> tuple[Report, str]:
    submission = read_files(attempt.learner, files, assignment, attempt.notes)
    report = grader.grade(submission)
    if isinstance(grader, GraderWithCells):
        report = grader.add_cells(report, files)
    return report, submission.source


def _batches(items: Iterable[tuple[Attempt, Outcome]]) -> Iterator[list[tuple[Attempt, Outcome]]]:
    """Group outcomes, so that commits are few and a kill loses little."""
    batch, started = [], monotonic()
    for item in items:
        batch.append(item)
        if monotonic() - started > BATCH_SECONDS:
            yield batch
            batch, started = [], monotonic()
    yield batch
