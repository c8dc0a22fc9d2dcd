"""Grades the attempts that have no current report, and says what came of it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from itertools import groupby
from time import monotonic
from typing import Any

from nearbayes.classroom import lines
from nearbayes.classroom.actions import action
from nearbayes.classroom.added_cells import GraderWithCells, open_class_grader
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.quizzes import regrade_quiz
from nearbayes.classroom.sources import grader_version
from nearbayes.course import Assignment
from nearbayes.grading.pool import GraderCall, Graders, open_pool, or_fault
from nearbayes.locale import tr
from nearbayes.report import MISSING_PACKAGE, Fault, Report
from nearbayes.report.groups import timeout_line
from nearbayes.sandbox.confinement import require_confinement
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.records import Attempt
from nearbayes.submission.pick import read_files
from nearbayes.text import COMMA, Text, UserError, command

BATCH_SECONDS = 0.5
MAX_STEPS = 10

_UNRELEASED = tr(
    "The tests of {tasks} do not count, since no such task was released. To count them towards the "
    "released tasks, list those under `tasks` in assignments/{name}.yaml."
)
_NOTHING = tr("Nothing has been handed in or collected.")

Graded = tuple[Report, str] | Fault
"""A report with the code that it is about, or the reason why there is none."""

OnProgress = Callable[[int, int], None]
"""It is told how many attempts are done, and how many there are."""


@dataclass
class GradingRun:
    """What one run did. `notices` say whose score moved, and what is amiss with the tests."""

    book: Gradebook
    name: str
    students: Collection[str]
    graded: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)
    notices: list[Text] = field(default_factory=list)

    def lines(self) -> Iterator[Text]:
        """Describe the run to staff, apart from its faults."""
        book, name = self.book, self.name
        results = book.results(name, book.people(among=self.students).values()).values()
        touched = self.graded | {fault.student for fault in self.faults}
        unchanged = {result.student for result in results if result.attempts} - touched
        counts = {"graded": len(self.graded), "unchanged": len(unchanged)}
        yield tr("{name}: {graded} graded, {unchanged} unchanged.").format(name=name, **counts)
        has_work = any(result.attempts or result.answers for result in results)
        if not (touched or has_work or book.release(name).bank):
            yield from (_NOTHING, command(f"nearbayes class collect {name}"))
        yield from self.notices
        yield from lines.unmarked_lines(results)
        yield from lines.evidence_lines(book, name, results)
        yield from lines.mark_warnings(results)
        if slow := sum(any(task.status == "timeout" for task in each.tasks) for each in results):
            yield timeout_line(slow, book.folder.course.assignment(name))
        needed = defaultdict(list)
        for result in results:
            for package in {name for a in result.attempts for name in a.missing_packages}:
                needed[package].append(result.student)
        for package, students in sorted(needed.items()):
            yield MISSING_PACKAGE.format(package=package, students=COMMA.join(students))

    def fault_lines(self) -> Iterator[Text]:
        for fault in self.faults:
            yield tr("{student} was not graded:").format(student=fault.student)
            yield from map(Text.verbatim, fault.detail.splitlines())


def needs_grading(attempt: Attempt, version: str) -> bool:
    installed = any(find_spec(name.partition(".")[0]) for name in attempt.missing_packages)
    return attempt.grader != version or bool(attempt.fault) or installed


def grading_job(database: Database, attempt: Attempt) -> GraderCall[Graded]:
    return partial(
        or_fault, attempt.learner, partial(_grade, attempt, attempts.files(database, attempt))
    )


def save_outcome(database: Database, attempt: Attempt, outcome: Graded, version: str) -> None:
    """Keep a report under the `version` that was read before grading began, or note a fault."""
    if isinstance(outcome, Fault):
        attempts.update(database, attempt, fault=outcome.detail or "?")
    else:
        attempts.save_report(database, attempt, *outcome, version)


def grade_class(
    book: Gradebook,
    name: str,
    by: str,
    *,
    students: Collection[str] = (),
    force: bool = False,
    jobs: int | None = None,
    trust: bool = False,
    warm: Graders | None = None,
    progress: OnProgress = lambda done, total: None,
    meanwhile: Callable[[], object] = lambda: None,
) -> GradingRun:
    """Grade an assignment for these students, or for all. Pass `warm` graders to reuse them.

    While others are being graded, `meanwhile` is called a few times.
    """
    folder, database = book.folder, book.database
    people = [book.student(student) for student in students] or None
    before = book.results(name, people)
    if absent := [student for student in students if not before[student].attempts]:
        message = tr("No {name} has been collected from {students}.")
        raise UserError(message.format(name=name, students=COMMA.join(absent)))
    run = GradingRun(book, name, before.keys())
    if book.release(name).bank:
        with action(book, by, name) as moves:
            run.graded, warnings = regrade_quiz(book, name, before.keys(), by)
        run.notices += [*moves, *warnings]
        return run
    if new := _unreleased_tasks(book, name):
        run.notices.append(_UNRELEASED.format(tasks=COMMA.join(new), name=name))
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
        for batch in _batches(pending, iter(outcomes)):
            _save_batch(run, batch, version, by)
            progress(done := done + len(batch), len(pending))
            if done < len(pending) <= (done - passed_on) * MAX_STEPS:
                meanwhile()
                passed_on = done
        run.notices += pool.run(name, _warnings)
    return run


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
    run: GradingRun, batch: Collection[tuple[Attempt, Graded]], version: str, by: str
) -> None:
    with action(run.book, by, run.name, {attempt.learner for attempt, _ in batch}) as moves:
        for attempt, outcome in batch:
            save_outcome(run.book.database, attempt, outcome, version)
            if isinstance(outcome, Fault):
                run.faults.append(outcome)
            else:
                run.graded.add(attempt.learner)
    run.notices += moves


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


def _batches(
    pending: Iterable[Attempt], outcomes: Iterator[Graded]
) -> Iterator[list[tuple[Attempt, Graded]]]:
    """Group outcomes, so that commits are few and a kill loses little.

    A student's attempts stay together, so that their score moves once.
    """
    batch, started = list[tuple[Attempt, Graded]](), monotonic()
    for _, own in groupby(pending, lambda attempt: attempt.learner):
        batch += zip(list(own), outcomes, strict=False)
        if monotonic() - started > BATCH_SECONDS:
            yield batch
            batch, started = [], monotonic()
    yield batch
