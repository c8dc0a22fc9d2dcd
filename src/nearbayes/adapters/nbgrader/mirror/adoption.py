"""Takes in the graded work of a course that stock nbgrader, or nearbayes 0.1, has been running."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.adapters.nbgrader.mirror import submitted, tables
from nearbayes.adapters.nbgrader.mirror.folders import BY, STOCK, Shown, save_shown, submitters
from nearbayes.classroom import changes
from nearbayes.classroom.answers import released_source
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.marks import save_mark
from nearbayes.classroom.people import Person
from nearbayes.report import Report, Status, TaskResult
from nearbayes.store import attempts
from nearbayes.store.records import Attempt, Mark, Release
from nearbayes.submission.notebooks.answers import with_answers
from nearbayes.text import UserError


class _Graded(Struct):
    report: Report


class _Metadata(Struct):
    nearbayes: _Graded


class _GradedNotebook(Struct):
    """Version 0.1 kept the report that counted in the autograded notebook's metadata."""

    metadata: _Metadata


def adopt(book: Gradebook, release: Release) -> None:
    """Make attempts of an assignment's folders, so that every score stays what it is."""
    database, folder, name = book.database, book.folder, release.name
    if not (row := tables.read_assignment(book, name)):
        return
    submissions = tables.read_submissions(database, row)
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for student, task, score in tables.read_column(database, row, "grade", "auto_score"):
        scores[student][task] = score
    for student in sorted({*submitters(book), *scores}):
        if not (listing := submitted.listing(folder.submitted(student, name))):
            for task, score in scores.get(student, {}).items():  # they cannot be earned again
                save_mark(book, name, None, Mark(student, task, None, score, by=BY), BY)
            continue
        if not book.user(student):
            changes.enrol(book, [Person(student)], BY)
        attempt, graded = _attempts(book, student, name), folder.autograded(student, name)
        save_shown(book, name, Shown(student, attempt.id, listing, foreign=True))
        graded_at, _ = submissions.get(student, (None, None))
        if report := _stored_report(graded / f"{name}.ipynb"):
            _keep(book, release, attempt, report, "format 1")
        elif student in scores and graded.is_dir() and graded_at == attempt.at:
            report = _stock_report(student, release, scores[student])
            with suppress(UserError):  # the source may be broken, and a regrade will say so
                if release.manual and (source := released_source(book, name)):
                    report = with_answers(report, source, attempts.files(database, attempt))
            _keep(book, release, attempt, report, STOCK)


def _keep(book: Gradebook, release: Release, attempt: Attempt, report: Report, grader: str) -> None:
    """Store the report that has been counting. Even a stub's counts until staff regrade it."""
    database = book.database
    source = attempts.source(database, attempt)
    attempt = attempts.save_report(database, attempt, report, source, grader)
    own = attempts.select(database, learner=attempt.learner, assignment=release.name)
    if attempt.is_blank and len(own) > 1:
        scores = (
            score if score.name in release.manual else replace(score, status="failed")
            for score in attempt.scores
        )
        attempts.update(database, attempt, scores=tuple(scores))


def _attempts(book: Gradebook, student: str, name: str) -> Attempt:
    """Add the student's earlier folders and then the present one, which is returned."""
    database, made = book.database, []
    on_site = {a.at: a for a in attempts.select(database, learner=student, assignment=name)}
    earlier = book.folder.earlier(student, name).glob("[0-9]*")
    paths = sorted(earlier, key=lambda path: path.name.zfill(9))
    for path in (*paths, book.folder.submitted(student, name)):
        work = submitted.read_work(path)
        if work.at and (attempt := on_site.pop(work.at, None)):
            attempts.set_files(database, attempt, work.files)  # the site kept only their code
            attempt = attempts.update(
                database, attempt, secret=work.details["secret"] or attempt.secret
            )
        else:
            attempt = attempts.insert(
                database, student, name, work.files, work.at, "folder", **work.details
            )
        made.append(attempt)
    # Whatever their hand-in times say, the one in `submitted/` has been counting as the last.
    for attempt in made[:-1]:
        if not attempt.times:
            attempts.update(database, attempt, times=(tables.EPOCH,))
    before = [*made[:-1], *(attempt for attempt in on_site.values() if attempt.report)]
    latest = max((time for attempt in before for time in attempt.times), default=tables.EPOCH)
    if not made[-1].at or made[-1].at <= latest:
        return attempts.update(database, made[-1], times=(latest + timedelta(microseconds=1),))
    return made[-1]


def _stored_report(path: Path) -> Report | None:
    try:
        notebook = msgspec.json.decode(path.read_bytes(), type=_GradedNotebook)
    except (OSError, msgspec.DecodeError):
        return None
    return notebook.metadata.nearbayes.report


def _stock_report(student: str, release: Release, scores: dict[str, float]) -> Report:
    tasks = []
    for task, points in release.points.items():
        if (score := scores.get(task)) is not None:
            status: Status = "passed" if score >= points else "failed"
            # nbgrader scores a hand-marked cell only when it has no answer.
            tasks.append(
                TaskResult(task, score, points, "missing" if task in release.manual else status)
            )
        elif task in release.manual:
            tasks.append(TaskResult(task, 0, points, "unmarked"))
    return Report(student, release.name, tuple(tasks))
