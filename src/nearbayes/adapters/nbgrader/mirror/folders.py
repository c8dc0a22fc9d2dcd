"""Keeps `submitted/`, `autograded/` and `feedback/` showing the attempt that counts."""

import hashlib
from collections.abc import Collection, Mapping
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.adapters.nbgrader.mirror import submitted
from nearbayes.adapters.nbgrader.mirror.autograded import graded_notebook
from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.feedback import final_report, with_grades
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.intake import take_work
from nearbayes.classroom.people import Person
from nearbayes.course import Assignment
from nearbayes.files.write import cannot_write, remove_drafts, write_file
from nearbayes.report import Report
from nearbayes.report.html import report_html
from nearbayes.scoring import Result, task_grades
from nearbayes.store import attempts
from nearbayes.store.records import Attempt
from nearbayes.study.lessons import Lessons
from nearbayes.text import Text, UserError

BY = "nbgrader"
"""The name under which the audit trail records what was changed in nbgrader."""

STOCK = "nbgrader"
"""The grader version of a report that was made from stock nbgrader's scores."""

_lessons = lru_cache(1)(Lessons)


class Shown(Struct, frozen=True):
    """What one student's folders held when they were last read or written.

    `attempt` is the one in `submitted/`, and `listing` a digest of that folder. A `foreign` folder
    was not written by us. `result` is a digest of what the other two were made from, and
    `graded` the attempt that they showed last.
    """

    learner: str
    attempt: int = 0
    listing: str = ""
    foreign: bool = False
    result: str = ""
    graded: int = 0


def read_shown(book: Gradebook, name: str, students: list[str] | None) -> dict[str, Shown]:
    found = book.database.records(Shown, "mirror", assignment=name, learner=students)
    return {shown.learner: shown for shown in found}


def outdated(book: Gradebook, name: str, results: Mapping[str, Result]) -> list[str]:
    """Return the students for whom formgrader has shown another attempt than now counts."""
    shown = read_shown(book, name, list(results))
    counting = {student: each.attempt.id for student, each in results.items() if each.attempt}
    return [s for s in shown.keys() & counting.keys() if shown[s].graded not in (0, counting[s])]


def save_shown(book: Gradebook, name: str, shown: Shown) -> None:
    book.database.put("mirror", assignment=name, learner=shown.learner, value=shown)


def submitters(book: Gradebook) -> list[str]:
    return sorted(path.name for path in (book.folder.root / "submitted").glob("[!.]*"))


def take_folders(book: Gradebook, name: str, students: Collection[str] | None) -> dict[str, Text]:
    """Make an attempt of each folder in `submitted/` that someone else has written.

    Returns, by student, why a folder could not be read.
    """
    known, failed = read_shown(book, name, None if students is None else list(students)), {}
    for student in submitters(book) if students is None else students:
        path, shown = book.folder.submitted(student, name), known.get(student, Shown(student))
        if (listing := submitted.listing(path)) == shown.listing:
            continue
        number = 0
        try:
            work = (
                submitted.read_work(path, book.folder.course.assignment(name)) if listing else None
            )
        except UserError as error:
            failed[student] = error.text
            continue
        if work and (work.files or work.details["notes"]):
            if not book.user(student):
                changes.enrol(book, [Person(student)], BY)
            with action(book, BY, name, [student]):
                arrival = book.database, student, name, work.files, work.at
                number = take_work(*arrival, "folder", **work.details)[0].id
        save_shown(book, name, Shown(student, number, listing, foreign=True, graded=shown.graded))
    return failed


def write_folders(
    book: Gradebook, name: str, results: Mapping[str, Result], notebooks: Collection[str]
) -> dict[str, Text]:
    """Write the folders of those students whose result is not the one that they show.

    Returns, by student, why their folders could not be written.
    """
    known, written, failed = read_shown(book, name, list(results)), [], {}
    writer = _Writer(book, name, notebooks)
    for student, result in results.items():
        shown, digest = known.get(student, Shown(student)), writer.digest(result)
        graded = result.attempt and not result.waiting
        gone = graded and not book.folder.autograded(student, name).is_dir()
        try:
            if (result.work or shown.result) and (gone or digest != shown.result):
                written.append(replace(writer.write(result, shown), result=digest))
        except UserError as error:
            failed[student] = error.text
        except OSError as error:
            failed[student] = cannot_write(error.filename or book.folder.root, error).text
    with book.database.transaction():
        for shown in written:
            save_shown(book, name, shown)
    return failed


class _Writer:
    """Writes students' folders for one assignment, which has these `notebooks`."""

    def __init__(self, book: Gradebook, name: str, notebooks: Collection[str]) -> None:
        self._book, self._name, self._notebooks = book, name, notebooks
        path = book.folder.released(name) / f"{name}.ipynb"
        self._handout = path.read_bytes() if path.is_file() else b""
        settings = f"{book.settings.language} {book.settings.timezone}"
        self._common = hashlib.sha256(self._handout + settings.encode())

    @property
    def _assignment(self) -> Assignment:
        return self._book.folder.course.assignment(self._name)

    def digest(self, result: Result) -> str:
        """Return a digest of all that the folders are made from."""
        parts = result.work, result.status, result.tasks, result.marks, result.penalty
        digest = self._common.copy()
        digest.update(msgspec.json.encode((*parts, result.policy.due if result.penalty else 0)))
        return digest.hexdigest()[:16]

    def write(self, result: Result, shown: Shown) -> Shown:
        folder, work, where = self._book.folder, result.work, (result.student, self._name)
        earlier = folder.earlier(*where) if shown.foreign else None
        if result.waiting or not work:  # stock `autograde` passes over a student who has these
            submitted.remove(folder.autograded(*where), earlier)
            submitted.remove(folder.feedback(*where), earlier)
        if not work:
            return shown
        path = folder.submitted(*where)
        for each in (path, folder.autograded(*where), folder.feedback(*where)):
            remove_drafts(each)
        if shown.attempt != work.id:
            submitted.write_work(path, attempts.files(self._book.database, work), work, earlier)
            shown = Shown(result.student, work.id, graded=shown.graded)
        submitted.complete(path, work)
        if not result.waiting:
            report = attempts.report(self._book.database, work)
            self._write_autograded(result, work, report)
            self._write_feedback(result, work, report, adopted=not shown.result)
            shown = replace(shown, graded=work.id)
        return replace(shown, listing=submitted.listing(path))

    def _write_autograded(self, result: Result, work: Attempt, report: Report | None) -> None:
        book, name = self._book, self._name
        path = book.folder.autograded(work.learner, name)
        texts = report.notebooks if report else {}
        made = {file: text.encode(errors="replace") for file, text in texts.items()}
        if (
            report
            and self._handout
            and self._assignment.runner == "pytest"
            and work.grader != STOCK
        ):
            automatic = with_grades(report, task_grades(replace(result, all_marks=()), work))
            handed_in = attempts.files(book.database, work).get(report.file, b"")
            if self._assignment.modules[1:] and report.file.endswith(".py"):
                handed_in = attempts.source(book.database, work).encode(errors="replace")
            language = book.settings.language
            made[f"{name}.ipynb"] = graded_notebook(self._handout, handed_in, automatic, language)
        for file, data in made.items():
            write_file(path / file, data)
        submitted.write_time_and_secret(path, work)

    def _write_feedback(
        self, result: Result, work: Attempt, report: Report | None, adopted: bool
    ) -> None:
        """Write the student's page. Stock nbgrader's own stays until the result changes."""
        book, language = self._book, self._book.settings.language
        final = final_report(result, report, language, book.zone)
        page = report_html(
            final, self._assignment.title, language, _lessons(book.folder.course).advice
        )
        folder = book.folder.feedback(result.student, self._name)
        names = set(self._notebooks)
        if work.origin in ("exchange", "folder"):  # they fetch it by their own notebooks' names
            own = book.folder.submitted(result.student, self._name).glob("[!.~]*.ipynb")
            names |= {path.stem for path in own}
        for path in (folder / f"{name}.html" for name in names):
            if not (adopted and work.grader == STOCK and path.exists()):
                write_file(path, page.encode(errors="replace"))
        submitted.write_time_and_secret(folder, work)
