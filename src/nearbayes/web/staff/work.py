"""Collecting, grading and returning an assignment's work, and looking for copies in it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, UploadFile
from fastapi.responses import Response

from nearbayes.adapters.nbgrader import release as releasing
from nearbayes.adapters.nbgrader.exchange import collect_exchange
from nearbayes.classroom.collect import collect_download
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.similarity.ranking import MODEL_ANSWER
from nearbayes.classroom.times import parse_time
from nearbayes.files.walk import is_safe_name
from nearbayes.locale import tr
from nearbayes.text import Text, UserError
from nearbayes.web.background import jobs as slow
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, Flag
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import (
    InstructorGradebook,
    address,
    author,
    class_mode,
    done,
    released,
    uploaded,
)

router = APIRouter(prefix="/class")


@router.get("/work/{name}")
def work(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    jobs = class_mode(context).jobs.on(book.database, address("work", name))
    release = book.releases().get(name)
    if not (release or jobs):
        raise Refusal(404)
    return context.page("work.html", book=book, name=name, jobs=jobs, release=release)


@router.post("/work/{name}/upload")
def collect(
    context: CurrentContext,
    book: InstructorGradebook,
    name: str,
    file: UploadFile | None = None,
    sheet: UploadFile | None = None,
    student: Field = "",
    at: Field = "",
    enrol: Flag = False,
    correct_time: Flag = False,
) -> Response:
    _assignment(book, name)
    with _saved(file, book.folder.private) as path:
        lines = collect_download(
            book,
            name,
            path,
            author(context),
            students=[student.strip()] if student.strip() else [],
            time=parse_time(at, book.zone) if at else None,
            sheet=uploaded(sheet) if sheet and sheet.filename else None,
            correct_time=correct_time,
            enrol=enrol,
        )
    return _grade(context, name, *lines)


@router.post("/work/{name}/exchange")
def exchange(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    return _grade(context, name, *collect_exchange(book, _assignment(book, name), author(context)))


@router.post("/work/{name}/grade")
def regrade(
    context: CurrentContext, book: InstructorGradebook, name: str, force: Flag = False
) -> Response:
    return _start(context, tr("Grade"), slow.grade, released(book, name), force=force)


@router.post("/work/{name}/release")
def release_again(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    return _start(context, tr("Release"), releasing.release, released(book, name))


@router.post("/work/{name}/return")
def return_feedback(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    return _start(context, tr("Return feedback"), releasing.return_feedback, released(book, name))


@router.get("/similar/{name}")
def similar(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    jobs = class_mode(context).jobs.on(book.database, address("similar", _assignment(book, name)))
    return context.page("similar.html", book=book, name=name, jobs=jobs[:1])


@router.post("/similar/{name}")
def compare(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    page = address("similar", _assignment(book, name))
    class_mode(context).jobs.start(page, tr("Compare"), slow.compare, name)
    return done(context, page)


@router.get("/similar/{name}/pair")
def pair(
    context: CurrentContext, book: InstructorGradebook, name: str, one: str = "", other: str = ""
) -> Response:
    jobs = class_mode(context).jobs.on(book.database, address("similar", _assignment(book, name)))
    pairs = (shown for job in jobs if job.outcome for shown in job.outcome.pairs)
    if not (shown := next((each for each in pairs if each.students == (one, other)), None)):
        return done(context, address("similar", name), tr("Compare the work again to see a pair."))
    matched: list[dict[tuple[str, int], int]] = [{}, {}]
    for number, passages in enumerate(shown.passages, 1):
        for side, passage in zip(matched, passages, strict=True):
            side |= {(passage.file, n): number for n in range(passage.first, passage.last + 1)}
    students = [None if student == MODEL_ANSWER else student for student in (one, other)]
    sides = zip(students, shown.code, matched, strict=True)
    return context.page("pair.html", book=book, name=name, shown=shown, sides=sides)


def _assignment(book: Gradebook, name: str) -> str:
    """Refuse a graded quiz, which has no files to collect or to compare."""
    if book.release(released(book, name)).bank:
        raise Refusal(404)
    return name


@contextmanager
def _saved(file: UploadFile | None, folder: Path) -> Iterator[Path]:
    """Keep an upload on disk under its own name, by which any error then calls it."""
    if not (file and file.filename):
        raise UserError(tr("Choose a file first."))
    filename = PureWindowsPath(file.filename).name
    if not is_safe_name(filename) or len(filename.encode()) > 255:
        raise UserError(tr("Give the file a shorter, plainer name."))
    with TemporaryDirectory(dir=folder) as scratch:
        with (path := Path(scratch, filename)).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            yield path
        except UserError as error:
            en, zh = (text.replace(str(path), filename) for text in (error.text.en, error.text.zh))
            raise UserError(Text(en, zh)) from None


def _grade(context: RequestContext, name: str, *collected: Text) -> Response:
    """Keep the report of collecting, and start to grade."""
    class_mode(context).jobs.keep(address("work", name), tr("Collect"), list(collected))
    return _start(context, tr("Grade"), slow.grade, name, force=False)


def _start(
    context: RequestContext, label: Text, action: slow.JobAction, name: str, **options: Any
) -> Response:
    page = address("work", name)
    class_mode(context).jobs.start(page, label, action, name, by=author(context), **options)
    return done(context, page)
