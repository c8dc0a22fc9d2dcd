"""Adds the line of each mistake to a report, after its score has been stored."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Any

from msgspec.structs import replace

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.grading import OnProgress, class_graders
from nearbayes.classroom.sources import grader_version
from nearbayes.course import Assignment
from nearbayes.grading.pool import GraderCall, open_pool, or_fault
from nearbayes.report import Fault, Report
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.records import Attempt, TaskScore
from nearbayes.submission.pick import read_files


def needs_locating(attempt: Attempt, assignment: Assignment, version: str) -> bool:
    searchable = assignment.runner == "pytest" and attempt.grader == version
    return searchable and attempt.located != attempt.report and _has_failures(attempt.scores)


def locating_job(database: Database, attempt: Attempt) -> GraderCall[Report | Fault]:
    found = attempts.files(database, attempt), attempts.report(database, attempt)
    return partial(or_fault, attempt.learner, partial(_locate, attempt, *found))


def save_located(database: Database, attempt: Attempt, outcome: Report | Fault) -> None:
    """Keep the located report, unless the attempt has been regraded meanwhile."""
    with database.transaction():
        if [each.report for each in attempts.select(database, id=attempt.id)] == [attempt.report]:
            if isinstance(outcome, Report):
                source = attempts.source(database, attempt)
                attempt = attempts.save_report(database, attempt, outcome, source, attempt.grader)
            attempts.update(database, attempt, located=attempt.report)


def locate_class(book: Gradebook, name: str, progress: OnProgress) -> None:
    """Search each attempt that counts, and has not been searched yet."""
    folder, database = book.folder, book.database
    known = folder.course.assignment(name), grader_version(folder.course, name, folder.seed)
    counting = (result.attempt for result in book.results(name).values())
    pending = [attempt for attempt in counting if attempt and needs_locating(attempt, *known)]
    if pending and (book.settings.trust or not why_unconfinable()):
        with closing(open_pool(class_graders(book), None, len(pending))) as pool:
            outcomes = pool.map(name, (locating_job(database, attempt) for attempt in pending))
            for done, (attempt, outcome) in enumerate(zip(pending, outcomes, strict=True), 1):
                save_located(database, attempt, outcome)
                progress(done, len(pending))


def _has_failures(scores: Iterable[TaskScore]) -> bool:
    return any(score.status in ("failed", "error", "timeout") for score in scores)


def _locate(
    attempt: Attempt, files: dict[str, bytes], report: Any, grader: Any, assignment: Assignment
) -> Report:
    own = tuple(task for task in report.tasks if task.name in assignment.task_names)
    submission = read_files(attempt.learner, files, assignment, attempt.notes)
    located: Report = grader.locate(submission, replace(report, tasks=own))
    return replace(located, tasks=(*located.tasks, *(t for t in report.tasks if t not in own)))
