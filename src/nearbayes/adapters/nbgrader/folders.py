"""Keeps `submitted/`, `autograded/` and `feedback/` showing the attempt that counts."""

import hashlib
from collections.abc import Collection, Mapping
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.adapters.nbgrader import submitted
from nearbayes.adapters.nbgrader.autograded import graded_notebook
from nearbayes.classroom import changes
from nearbayes.classroom.feedback import final_report, with_grades
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person
from nearbayes.files.write import cannot_write, write_file
from nearbayes.learning.lessons import Lessons
from nearbayes.learning.results import Result, task_grades
from nearbayes.report.html import report_html
from nearbayes.store import attempts
from nearbayes.store.records import Attempt

STOCK = "nbgrader"
"""The grader version of a report that was made from stock nbgrader's scores."""

_lessons = lru_cache(1)(Lessons)


class Shown(Struct, frozen=True):
    """What one student's folders held when we last looked.

    `attempt` is the one in `submitted/`, and `listing` a digest of that folder. A `foreign` folder
    was not written by us. `result` is a digest of what the other two were made from.
    """

    learner: str
    attempt: int = 0
    listing: str = ""
    foreign: bool = False
    result: str = ""


def read_shown(book: Gradebook, name: str) -> dict[str, Shown]:
    return {s.learner: s for s in book.database.records(Shown, "mirror", assignment=name)}


def save_shown(book: Gradebook, name: str, shown: Shown) -> None:
    book.database.put("mirror", assignment=name, learner=shown.learner, value=shown)


def submitters(book: Gradebook) -> list[str]:
    return sorted(path.name for path in (book.folder.root / "submitted").glob("[!.]*"))


def take_folders(book: Gradebook, name: str, students: Collection[str] | None) -> None:
    """Make an attempt of each folder in `submitted/` that someone else has written."""
    known = read_shown(book, name)
    for student in submitters(book) if students is None else students:
        path, shown = book.folder.submitted(student, name), known.get(student, Shown(student))
        if (listing := submitted.listing(path)) == shown.listing:
            continue
        work, number = submitted.read_work(path) if listing else None, 0
        if work and (work.files or work.details["notes"]):
            if not book.user(student):
                changes.enrol(book, [Person(student)])
            arrival = book.database, student, name, work.files, work.at
            number = attempts.add(*arrival, "folder", **work.details)[0].id
        save_shown(book, name, Shown(student, number, listing, foreign=True))


def write_folders(
    book: Gradebook, name: str, results: Mapping[str, Result], notebooks: Collection[str]
) -> None:
    """Write the folders of those students whose result is not the one that they show."""
    folder, known, written = book.folder, read_shown(book, name), []
    path = folder.released(name) / f"{name}.ipynb"
    release = path.read_bytes() if path.is_file() else b""
    common = hashlib.sha256(release + f"{book.settings.language} {book.settings.timezone}".encode())
    try:
        for student, result in results.items():
            shown, digest = known.get(student, Shown(student)), common.copy()
            parts = result.work, result.status, result.tasks, result.marks, result.penalty
            digest.update(msgspec.json.encode((*parts, result.policy.due if result.penalty else 0)))
            graded = result.attempt and not result.waiting
            gone = graded and not folder.autograded(student, name).is_dir()
            if (result.work or shown.result) and (gone or digest.hexdigest()[:16] != shown.result):
                shown = _write(book, result, shown, release, notebooks)
                written.append(replace(shown, result=digest.hexdigest()[:16]))
    except OSError as error:
        raise cannot_write(error.filename or folder.root, error) from None
    with book.database.transaction():
        for shown in written:
            save_shown(book, name, shown)


def _write(
    book: Gradebook, result: Result, shown: Shown, release: bytes, notebooks: Collection[str]
) -> Shown:
    folder, work, where = book.folder, result.work, (result.student, result.assignment)
    earlier = folder.earlier(*where) if shown.foreign else None
    if result.waiting or not work:  # stock `autograde` passes over a student who has these
        submitted.remove(folder.autograded(*where), earlier)
        submitted.remove(folder.feedback(*where), earlier)
    if not work:
        return shown
    if shown.attempt != work.id:
        files = attempts.files(book.database, work)
        submitted.write_work(folder.submitted(*where), files, work, earlier)
        shown = Shown(result.student, work.id)
    submitted.complete(folder.submitted(*where), work)
    if not result.waiting:
        _write_graded(book, result, work, release, notebooks, adopted=not shown.result)
    return replace(shown, listing=submitted.listing(folder.submitted(*where)))


def _write_graded(
    book: Gradebook,
    result: Result,
    work: Attempt,
    release: bytes,
    notebooks: Collection[str],
    adopted: bool,
) -> None:
    folder, name, language = book.folder, result.assignment, book.settings.language
    report, assignment = attempts.report(book.database, work), folder.course.assignment(name)
    autograded, feedback = (
        path(result.student, name) for path in (folder.autograded, folder.feedback)
    )
    made = (
        {file: text.encode(errors="replace") for file, text in report.notebooks.items()}
        if report
        else {}
    )
    if report and release and assignment.runner == "pytest" and work.grader != STOCK:
        automatic = with_grades(report, task_grades(book.release(name), work))
        handed_in = attempts.files(book.database, work).get(report.file, b"")
        made[f"{name}.ipynb"] = graded_notebook(release, handed_in, automatic, language)
    for file, data in made.items():
        write_file(autograded / file, data)
    page = report_html(
        final_report(result, report, language, book.zone),
        assignment.title,
        language,
        _lessons(folder.course).advice,
    )
    for path in (feedback / f"{notebook}.html" for notebook in notebooks):
        if not (adopted and work.grader == STOCK and path.exists()):
            write_file(path, page.encode(errors="replace"))
    for path in (autograded, feedback):
        submitted.write_receipts(path, work)
