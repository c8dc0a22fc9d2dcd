"""The instructor's list of people: the roster, assistants, and everyone's sign-in link."""

from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from fastapi.responses import Response

from nearbayes.classroom import changes
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import drop_line, roster_lines
from nearbayes.classroom.people import Person, split_name
from nearbayes.locale import tr
from nearbayes.store import logins
from nearbayes.text import UserError
from nearbayes.web.context import CurrentContext, RequestContext
from nearbayes.web.forms import Field, Flag
from nearbayes.web.refusal import Refusal
from nearbayes.web.staff import InstructorGradebook, author, done, uploaded

router = APIRouter(prefix="/students")


def _people(book: InstructorGradebook) -> dict[str, Person]:
    return book.people("assistant") | book.people()


People = Annotated[dict[str, Person], Depends(_people)]


@router.get("")
def students(context: CurrentContext, book: InstructorGradebook) -> Response:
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
    change = changes.import_roster(book, *uploaded(file), id_column.strip() or None, distinct)
    _note_change(context, book, None)
    return done(context, "/students", *roster_lines(change))


@router.post("/drop")
def drop(
    context: CurrentContext, book: InstructorGradebook, student: Field = "", undo: Flag = False
) -> Response:
    changes.drop(book, student, author(context), dropped=not undo)
    _note_change(context, book, student)
    return done(context, "/students", drop_line(student, not undo))


@router.post("/assistants")
def add_assistant(
    context: CurrentContext, book: InstructorGradebook, student: Field = "", name: Field = ""
) -> Response:
    person, by = Person(student.strip(), *split_name(name.strip())), author(context)
    if person.id == by:  # the audit trail could not tell the two apart
        raise UserError(tr("{id!r} cannot be used as an id.").format(id=person.id))
    changes.set_assistant(book, person, by)
    added = tr("{id} is an assistant. Make their link, and send it to them.")
    return done(context, "/students", added.format(id=person.id))


@router.post("/assistants/remove")
def remove_assistant(
    context: CurrentContext, book: InstructorGradebook, student: Field = ""
) -> Response:
    changes.set_assistant(book, Person(student), author(context), active=False)
    return done(context, "/students", tr("{id} is no longer an assistant.").format(id=student))


@router.post("/links")
def issue(context: CurrentContext, people: People, student: Field = "") -> Response:
    """Make a new link for one person or, by default, for all who have never had one."""
    with context.database.transaction():
        without = sorted(people.keys() - logins.issued(context.database))
        tokens = logins.issue(context.database, [_known(people, student)] if student else without)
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
def revoke(context: CurrentContext, people: People, student: Field) -> Response:
    logins.revoke(context.database, _known(people, student))
    return done(context, "/students")


def _note_change(context: RequestContext, book: Gradebook, student: str | None) -> None:
    for name in book.folder.course.names:
        context.site.mode.changed(name, student)


def _known(people: dict[str, Person], student: str) -> str:
    if student not in people:
        raise Refusal(404)
    return student
