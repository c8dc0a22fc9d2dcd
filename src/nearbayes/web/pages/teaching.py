"""The instructor's pages: grades, mistakes, attempts, missed questions and sign-in links."""

import base64
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, Form
from fastapi.responses import Response

from nearbayes.classroom.export import Value, grade_rows, write_rows
from nearbayes.classroom.people import Person
from nearbayes.classroom.recording import final_report
from nearbayes.classroom.standings import standings, summary
from nearbayes.course import Assignment
from nearbayes.learning.quiz.bank import Bank
from nearbayes.learning.quiz.draw import Asked
from nearbayes.locale import tr
from nearbayes.store import inbox, logins, overview
from nearbayes.store.learner import Store
from nearbayes.web.class_venue import ClassVenue
from nearbayes.web.context import CurrentContext, RequestContext, redirect
from nearbayes.web.pages.assignments import EVERY_ATTEMPT
from nearbayes.web.refusal import Refusal

router = APIRouter()

QUESTIONS_SHOWN = 10
NOT_FOR_STUDENTS = tr("Only the instructor can see this page.")


async def _own_class(context: CurrentContext) -> ClassVenue:
    if not (context.is_instructor and isinstance(context.site.venue, ClassVenue)):
        raise Refusal(403, NOT_FOR_STUDENTS)
    return context.site.venue


OwnClass = Annotated[ClassVenue, Depends(_own_class)]


@router.get("/class")
def dashboard(context: CurrentContext, venue: OwnClass) -> Response:
    return context.page(
        "class.html",
        summaries=[summary(venue.folder, name) for name in venue.register.dues],
        missed=list(islice(_missed_questions(context), QUESTIONS_SHOWN)),
        parcels=inbox.parcels(context.store.database),
        size=len(venue.register.people),
    )


@router.get("/class/grades/{name}")
def grades(context: CurrentContext, venue: OwnClass, name: str) -> Response:
    assignment, overall = _released(venue, name), summary(venue.folder, name)
    reports = [standing.report for standing in overall.standings if standing.report]
    return context.page(
        "grades.html",
        assignment=assignment,
        summary=overall,
        heat=Counter((t.mistake, t.name) for r in reports for t in r.tasks if t.status != "passed"),
        attempts=overview.attempt_counts(context.store.database, name),
    )


@router.get("/class/export/{name}")
def export(venue: OwnClass, name: str) -> Response:
    rows = grade_rows(standings(venue.folder, _released(venue, name).name))
    headers = {"content-disposition": f'attachment; filename="{name}-grades.csv"'}
    return Response(_csv(rows), headers=headers, media_type="text/csv")


@router.get("/class/grades/{name}/{student}")
def attempts(context: CurrentContext, venue: OwnClass, name: str, student: str) -> Response:
    assignment = _released(venue, name)
    (standing,) = standings(venue.folder, name, [_enrolled(venue, student).id])
    return context.page(
        "student.html",
        assignment=assignment,
        standing=standing,
        report=final_report(standing, context.language),
        checks=Store(context.store.database, student).checks(name, EVERY_ATTEMPT),
    )


@router.get("/students")
def students(context: CurrentContext, venue: OwnClass) -> Response:
    people = venue.register.people.values()
    return context.page(
        "students.html", people=people, issued=logins.issued(context.store.database)
    )


@router.post("/students/links")
def issue(
    context: CurrentContext, venue: OwnClass, student: Annotated[str, Form()] = ""
) -> Response:
    """A new link for one student or, by default, for all who have none. They are shown once."""
    database, people = context.store.database, venue.register.people
    without = sorted(people.keys() - logins.issued(database))
    tokens = logins.issue(database, [_enrolled(venue, student).id] if student else without)
    links = [(people[id], context.site.link(token)) for id, token in tokens.items()]
    rows: list[list[Value]] = [[p.id, p.name, p.email, link] for p, link in links]
    sheet = _csv([["student_id", "name", "email", "link"], *rows])
    return context.page("links.html", links=links, sheet=base64.b64encode(sheet).decode())


@router.post("/students/revoke")
def revoke(context: CurrentContext, venue: OwnClass, student: Annotated[str, Form()]) -> Response:
    logins.revoke(context.store.database, _enrolled(venue, student).id)
    return redirect("/students")


def _missed_questions(context: RequestContext) -> Iterator[tuple[overview.Misses, Bank, Asked]]:
    """Those that are still in their banks, each with one draw of its numbers."""
    known = {(bank.id, q.id): (bank, q) for bank in context.study.banks for q in bank.questions}
    for misses in overview.most_missed(context.store.database):
        if found := known.get((misses.bank, misses.question)):
            yield misses, found[0], context.site.library.ask(*found, seed=0)


def _released(venue: ClassVenue, name: str) -> Assignment:
    if name not in venue.register.dues:
        raise Refusal(404)
    return venue.course.assignment(name)


def _enrolled(venue: ClassVenue, student: str) -> Person:
    if student not in venue.register.people:
        raise Refusal(404)
    return venue.register.people[student]


def _csv(rows: list[list[Value]]) -> bytes:
    with TemporaryDirectory() as scratch:
        write_rows(path := Path(scratch, "table.csv"), rows)
        return path.read_bytes()
