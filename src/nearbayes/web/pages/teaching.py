"""The staff's pages: grades, mistakes, attempts and the quiz questions that are missed most."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends
from fastapi.responses import Response

from nearbayes.adapters.nbgrader.sync import sync
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.feedback import attempt_report, final_report
from nearbayes.classroom.gradebook import Gradebook, person_of
from nearbayes.classroom.grades import grade_rows
from nearbayes.classroom.summary import summary
from nearbayes.course import Assignment
from nearbayes.learning.quiz.bank import Bank
from nearbayes.learning.quiz.draw import Asked
from nearbayes.locale import tr
from nearbayes.store import attempts, overview
from nearbayes.web.class_mode import ClassMode
from nearbayes.web.context import CurrentContext, RequestContext
from nearbayes.web.refusal import Refusal

router = APIRouter()

QUESTIONS_SHOWN = 10
NOT_FOR_STUDENTS = tr("Only staff can see this page.")


def _staff_gradebook(context: CurrentContext) -> Gradebook:
    if not (context.is_staff and isinstance(context.site.mode, ClassMode)):
        raise Refusal(403, NOT_FOR_STUDENTS)
    return context.site.mode.gradebook(context.database)


StaffGradebook = Annotated[Gradebook, Depends(_staff_gradebook)]


@router.get("/class")
def dashboard(context: CurrentContext, book: StaffGradebook) -> Response:
    people = book.people()
    summaries = [summary(book, name, people) for name in book.graded_assignments()]
    results = [result for each in summaries for result in each.results]
    return context.page(
        "class.html",
        summaries=summaries,
        missed=list(islice(_missed_questions(context), QUESTIONS_SHOWN)),
        waiting=[attempt for result in results for attempt in result.waiting],
        lapsed=[result for result in results if result.lapsed],
        size=len(people),
    )


@router.get("/class/grades/{name}")
def grades(context: CurrentContext, book: StaffGradebook, name: str) -> Response:
    assignment, figures = _released(book, name), summary(book, name)
    tasks = (task for result in figures.results if result.has_score for task in result.tasks)
    return context.page(
        "grades.html",
        assignment=assignment,
        summary=figures,
        task_names=list(book.release(name).points),
        heat=Counter((t.mistake, t.name) for t in tasks if t.status not in ("passed", None)),
    )


@router.get("/class/export/{name}")
def export(book: StaffGradebook, name: str) -> Response:
    sync(book, {_released(book, name).name: None})  # it stops if the gradebook is an old copy
    headers = {"content-disposition": "attachment; filename*=UTF-8''" + quote(f"{name}-grades.csv")}
    return Response(rows_bytes(grade_rows(book, [name])), headers=headers, media_type="text/csv")


@router.get("/class/grades/{name}/{student}")
def work(context: CurrentContext, book: StaffGradebook, name: str, student: str) -> Response:
    assignment, database, user = _released(book, name), book.database, book.user(student)
    if not user or user.role != "student":
        raise Refusal(404)
    person = person_of(user)
    result = book.results(name, [person])[student]
    report = attempts.report(database, result.attempt)
    return context.page(
        "student.html",
        assignment=assignment,
        person=person,
        result=result,
        report=final_report(result, report, context.language, book.zone),
        attempts=[
            (
                attempt,
                attempt_report(result, attempt, attempts.report(database, attempt)),
                attempts.source(database, attempt),
            )
            for attempt in reversed(result.attempts)
        ],
    )


def _missed_questions(context: RequestContext) -> Iterator[tuple[overview.Misses, Bank, Asked]]:
    """Yield those that are still in their banks, each with one draw of its numbers."""
    known = {(bank.id, q.id): (bank, q) for bank in context.study.banks for q in bank.questions}
    for misses in overview.most_missed(context.database):
        if found := known.get((misses.bank, misses.question)):
            yield misses, found[0], context.site.library.ask(*found, seed=0)


def _released(book: Gradebook, name: str) -> Assignment:
    if name not in book.releases():
        raise Refusal(404)
    return book.folder.course.assignment(name)
