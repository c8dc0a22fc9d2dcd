"""The instructor's list of people, and their sign-in links."""

import base64
from typing import Annotated

from fastapi import APIRouter, Depends, Form
from fastapi.responses import Response

from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.people import Person
from nearbayes.locale import tr
from nearbayes.store import logins
from nearbayes.web.context import CurrentContext, redirect
from nearbayes.web.pages.teaching import StaffGradebook
from nearbayes.web.refusal import Refusal

router = APIRouter(prefix="/students")


def _people(context: CurrentContext, book: StaffGradebook) -> dict[str, Person]:
    if not context.is_instructor:
        raise Refusal(403, tr("Only the instructor can see this page."))
    return book.people("assistant") | book.people()


People = Annotated[dict[str, Person], Depends(_people)]


@router.get("")
def students(context: CurrentContext, book: StaffGradebook, people: People) -> Response:
    issued, assistants = logins.issued(context.database), book.people("assistant")
    return context.page(
        "students.html", people=people.values(), issued=issued, assistants=assistants
    )


@router.post("/links")
def issue(
    context: CurrentContext, people: People, student: Annotated[str, Form()] = ""
) -> Response:
    """Make a new link for one person or, by default, for all who have never had one."""
    with context.database.transaction():
        without = sorted(people.keys() - logins.issued(context.database))
        tokens = logins.issue(context.database, [_known(people, student)] if student else without)
        context.site.new_links.setdefault(context.session, {}).update(tokens)
    return redirect("/students/links")


@router.get("/links")
def new_links(context: CurrentContext, people: People) -> Response:
    """Show the working links that this session has made. Only the server's memory holds them."""
    links = [
        (people[student], context.site.link(token))
        for student, token in context.site.new_links.get(context.session, {}).copy().items()
        if student in people and logins.holder(context.database, logins.digest(token))
    ]
    rows = [
        ("student_id", "name", "email", "link"),
        *((p.id, p.name, p.email, link) for p, link in links),
    ]
    return context.page(
        "links.html", links=links, sheet=base64.b64encode(rows_bytes(rows)).decode()
    )


@router.post("/revoke")
def revoke(context: CurrentContext, people: People, student: Annotated[str, Form()]) -> Response:
    logins.revoke(context.database, _known(people, student))
    return redirect("/students")


def _known(people: dict[str, Person], student: str) -> str:
    if student not in people:
        raise Refusal(404)
    return student
