"""The course total for staff and for each student, exports, backups and the audit trail."""

import logging
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Query, UploadFile
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from nearbayes.adapters.nbgrader.mirror.sync import try_sync
from nearbayes.classroom.actions import totals as actions
from nearbayes.classroom.backup import write_backup
from nearbayes.classroom.export.grades import grade_rows
from nearbayes.classroom.export.lms_sheet import fill_lms_sheet
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.log import describe
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.locale import tr
from nearbayes.scoring import Result, as_shown, course_total
from nearbayes.store.records import Category, now
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, Flag, attachment, redirect
from nearbayes.web.staff.shared import (
    InstructorGradebook,
    author,
    class_mode,
    done,
    number,
    released,
    uploaded,
)

router = APIRouter()

CHANGES_SHOWN = 200
TOTAL_ONLY = "/total"  # a choice that no assignment's name can equal


@router.get("/total")
def own_total(context: CurrentContext) -> Response:
    if context.is_staff:
        return redirect("/class/totals" if context.is_instructor else "/class")
    book = class_mode(context).gradebook(context.database)
    hand_in_closed(book, context.learner)
    results = (book.result(name, context.learner) for name in book.graded_assignments())
    return _arithmetic(context, book, [as_shown(result, now()) for result in results])


@router.get("/class/totals")
def totals(context: CurrentContext, book: InstructorGradebook) -> Response:
    people, names, categories = book.people(), book.graded_assignments(), book.categories()
    columns, rows = [book.results(name, people.values()) for name in names], []
    for person in people.values():
        total = course_total(results := [each[person.id] for each in columns], categories)
        cells = [(_cell(result), result.assignment in total.dropped) for result in results]
        rows.append((person, cells, total.percent))
    return context.page(
        "totals.html",
        book=book,
        releases=[book.release(name) for name in names],
        rows=rows,
        category_lines=actions.category_lines(book),
        total_only=TOTAL_ONLY,
    )


@router.get("/class/totals/{student}")
def students_total(context: CurrentContext, book: InstructorGradebook, student: str) -> Response:
    person = book.student(student)
    results = [book.result(name, student) for name in book.graded_assignments()]
    return _arithmetic(context, book, results, person.label)


@router.post("/class/categories")
def category(
    context: CurrentContext, book: InstructorGradebook, name: Field = "", remove: Flag = False
) -> Response:
    labels = {"weight": tr("Weight"), "drop": tr("Lowest scores left out")}
    edited = {
        f: number(text, labels[f]) for f, text in context.edited.items() if f in labels and text
    }
    actions.set_category(
        book, name, author(context), edited.get("weight"), edited.get("drop"), remove
    )
    return done(context, "/class/totals", tr("Saved."))


@router.post("/class/excused/upload")
def import_excuses(
    context: CurrentContext,
    book: InstructorGradebook,
    file: UploadFile | None = None,
    name: Field = "",
    column: Field = "",
) -> Response:
    where = name.removeprefix(TOTAL_ONLY), column.strip() or None
    lines = actions.import_excuses(book, *uploaded(file), author(context), *where)
    return done(context, "/class/totals", *lines)


@router.get("/class/backup")
def backup(context: CurrentContext, book: InstructorGradebook) -> Response:
    scratch = TemporaryDirectory(dir=book.folder.private)  # it also goes if anything fails
    path = Path(scratch.name, f"{book.folder.root.name}-{now().astimezone(book.zone):%Y-%m-%d}.zip")
    for line in write_backup(book.folder, path)[1:]:
        logging.getLogger(__name__).warning("%s", line[context.language])
    return FileResponse(path, filename=path.name, background=BackgroundTask(scratch.cleanup))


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


def _arithmetic(
    context: RequestContext, book: Gradebook, results: list[Result], whose: str = ""
) -> Response:
    """Show how a total comes about, with each category's work and then the rest."""
    categories = {category.name: category for category in book.categories()}
    groups: dict[Category | None, list[Result]] = {
        each: [] for each in (*categories.values(), None)
    }
    for result in results:
        groups[categories.get(result.policy.category)].append(result)
    total = course_total(results, categories.values())
    return context.page("total.html", book=book, groups=groups, total=total, whose=whose)


def _cell(result: Result) -> str:
    if result.excused:
        return "EX"
    if result.status == "unmarked":
        return f"{result.score:g}…"
    return {"missing": "–", "ungraded": "…"}.get(result.status) or f"{result.score:g}"


def _up_to_date(book: Gradebook, name: str) -> list[str]:
    """Return this assignment or all, after taking in what is new in nbgrader's files."""
    try_sync(book, dict.fromkeys([released(book, name)] if name else book.releases()), write=False)
    if not (names := [name] if name else book.graded_assignments()):
        raise UserError(tr("No assignment has been released, so there are no grades."))
    return names
