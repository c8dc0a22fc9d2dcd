"""The course total for staff and for each student, exports, and the audit trail."""

from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Query, UploadFile
from fastapi.responses import Response

from nearbayes.adapters.nbgrader.mirror.sync import try_sync
from nearbayes.classroom.export.grades import grade_rows
from nearbayes.classroom.export.lms_sheet import fill_lms_sheet
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.log import describe
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.locale import tr
from nearbayes.scoring import Result, as_shown, course_total
from nearbayes.store.records import now
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.forms import Field, attachment, redirect
from nearbayes.web.staff.shared import InstructorGradebook, class_mode, done, released, uploaded

router = APIRouter()

CHANGES_SHOWN = 200
TOTAL_ONLY = "/total"  # a choice that no assignment's name can equal


@router.get("/total")
def own_total(context: CurrentContext) -> Response:
    if context.is_staff:
        return redirect("/class/totals" if context.is_instructor else "/class")
    book, at = class_mode(context).gradebook(context.database), now()
    hand_in_closed(book, context.learner)
    results = [as_shown(book.result(n, context.learner), at) for n in book.graded_assignments()]
    return context.page("total.html", book=book, results=results, total=course_total(results))


@router.get("/class/totals")
def totals(context: CurrentContext, book: InstructorGradebook) -> Response:
    people, names = book.people(), book.graded_assignments()
    columns = [book.results(name, people.values()) for name in names]
    rows = ((person, [each[person.id] for each in columns]) for person in people.values())
    return context.page(
        "totals.html",
        book=book,
        releases=[book.release(name) for name in names],
        rows=[(person, map(_cell, results), course_total(results)) for person, results in rows],
        total_only=TOTAL_ONLY,
    )


@router.get("/class/export")
@router.get("/class/export/{name}")
def export(
    context: CurrentContext,
    book: InstructorGradebook,
    name: str = "",
    kind: Literal["csv", "xlsx"] = "csv",
) -> Response:
    """Give one assignment's grades or, by default, all of them with the course total."""
    names = _up_to_date(book, name)
    data = rows_bytes(grade_rows(book, names, total=not name), f".{kind}")
    return attachment(f"{name}-grades.{kind}" if name else f"grades.{kind}", data)


@router.post("/class/totals/upload")
def fill(
    context: CurrentContext,
    book: InstructorGradebook,
    file: UploadFile | None = None,
    name: Field = "",
    column: Field = "",
) -> Response:
    filename, data = uploaded(file)
    names = _up_to_date(book, "" if name == TOTAL_ONLY else name)
    names, total = [] if name == TOTAL_ONLY else names, name in ("", TOTAL_ONLY)
    filled = fill_lms_sheet(book, names, total, filename, data, column.strip() or None)
    count = tr("Scores filled in: {count}.").format(count=filled.filled)
    copy = f"{PurePath(filename).stem}-filled{filled.suffix}", filled.data
    return done(context, "/class/totals", count, *filled.notes, file=copy)


@router.get("/class/log")
def log(
    context: CurrentContext,
    book: InstructorGradebook,
    name: str = "",
    student: str = "",
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    found = book.changes(name or None, student.strip() or None)[::-1]
    shown = found[skip : skip + CHANGES_SHOWN]
    return context.page(
        "log.html",
        book=book,
        filters={"name": name, "student": student},
        rows=[(change, *describe(change, book.zone)) for change in shown],
        older=skip + CHANGES_SHOWN if len(found) > skip + CHANGES_SHOWN else None,
    )


def _cell(result: Result) -> str:
    if result.status == "unmarked":
        return f"{result.score:g}…"
    return {"missing": "–", "ungraded": "…"}.get(result.status) or f"{result.score:g}"


def _up_to_date(book: Gradebook, name: str) -> list[str]:
    """Return this assignment or all, after taking in what is new in nbgrader's files."""
    try_sync(book, dict.fromkeys([released(book, name)] if name else book.releases()), write=False)
    if not (names := [name] if name else book.graded_assignments()):
        raise UserError(tr("No assignment has been released, so there are no grades."))
    return names
