"""The list of people: the roster, assistants, and everyone's sign-in link."""

from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from fastapi.responses import Response

from nearbayes.classroom.actions import people as actions
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.people import Person
from nearbayes.locale import tr
from nearbayes.store import logins
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.forms import Field, Flag
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import InstructorGradebook, StaffGradebook, author, done, uploaded

router = APIRouter(prefix="/students")

ONLY_REPLACE = tr("An assistant can only replace a student's working link. Ask the instructor.")


def _people(context: CurrentContext, book: StaffGradebook) -> dict[str, Person]:
    """Return those whose links the viewer may replace. An assistant's are the students."""
    return (book.people("assistant") if context.is_instructor else {}) | book.people()


People = Annotated[dict[str, Person], Depends(_people)]


@router.get("")
def students(context: CurrentContext, book: StaffGradebook) -> Response:
    return context.page(
        "students.html",
        book=book,
        students=book.people(),
        assistants=book.people("assistant"),
        dropped=book.people(dropped=True),
        issued=logins.issued(context.database),
    )


@router.post("/upload")
def roster(
    context: CurrentContext,
    book: InstructorGradebook,
    file: UploadFile | None = None,
    id_column: Field = "",
    distinct: Flag = False,
) -> Response:
    column = id_column.strip() or None
    lines = actions.import_roster(book, *uploaded(file), author(context), column, distinct)
    return done(context, "/students", *lines)


@router.post("/drop")
def drop(
    context: CurrentContext, book: InstructorGradebook, student: Field = "", undo: Flag = False
) -> Response:
    return done(context, "/students", *actions.drop(book, student, author(context), undo))


@router.post("/assistants")
def add_assistant(
    context: CurrentContext, book: InstructorGradebook, student: Field = "", name: Field = ""
) -> Response:
    lines = actions.set_assistant(book, student.strip(), name.strip(), author(context))
    return done(context, "/students", *lines)


@router.post("/assistants/remove")
def remove_assistant(
    context: CurrentContext, book: InstructorGradebook, student: Field = ""
) -> Response:
    lines = actions.set_assistant(book, student, "", author(context), remove=True)
    return done(context, "/students", *lines)


@router.post("/links")
def issue(
    context: CurrentContext, book: StaffGradebook, people: People, student: Field = ""
) -> Response:
    """Make a new link for one person or, by default, for all who have never had one."""
    with context.database.transaction():
        issued = logins.issued(context.database)
        if not (context.is_instructor or issued.get(student)):
            raise Refusal(403, ONLY_REPLACE)
        without = sorted(people.keys() - issued)
        tokens = actions.issue_links(
            book, [_known(people, student)] if student else without, author(context)
        )
        context.site.new_links.setdefault(context.session, {}).update(tokens)
    return done(context, "/students/links")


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
    return context.page("links.html", links=links, sheet=rows_bytes(rows))


@router.post("/revoke")
def revoke(
    context: CurrentContext, book: InstructorGradebook, people: People, student: Field
) -> Response:
    actions.revoke_link(book, _known(people, student), author(context))
    return done(context, "/students")


def _known(people: dict[str, Person], student: str) -> str:
    if student not in people:
        raise Refusal(404)
    return student
