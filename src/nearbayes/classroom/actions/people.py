"""Changes who is in a class. An id is a student's or an assistant's for good."""

from msgspec.structs import asdict

from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.folder import is_student_id
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people import Person, split_name
from nearbayes.classroom.people.roster import read_roster
from nearbayes.locale import tr
from nearbayes.store import logins
from nearbayes.store.records import User, now
from nearbayes.text import Text, UserError

INSTRUCTOR = "instructor"
"""The name under which the audit trail records what the owner of the site does."""

OUTSIDE = tr("{id} has been dropped, or is staff, and stays so.")
DROPPED = tr("{id} has been dropped. Their work is kept.")
TAKEN_BACK = tr("{id} is in the class again. Make them a new link on the site's Students page.")
ADDED = tr("{id} is an assistant. Make their link on the site's Students page.")


def import_roster(
    book: Gradebook,
    filename: str,
    data: bytes,
    by: str,
    id_column: str | None = None,
    distinct: bool = False,
) -> list[Text]:
    """Add and update the students in a CSV or xlsx file. Nobody is removed or taken back."""
    with action(book, by) as moves:
        change = read_roster(filename, data, book.roster(), id_column, distinct)
        changes.enrol(book, listed := [*change.added, *change.known], by)
    students, counts = book.people(), tr("{added} added, {known} already on the roster.")
    return [
        counts.format(added=len(change.added), known=len(change.known)),
        *change.warnings,
        *(OUTSIDE.format(id=person.id) for person in listed if person.id not in students),
        *moves,
    ]


def drop(book: Gradebook, student: str, by: str, undo: bool = False) -> list[Text]:
    """Take a student out of the class, or back in. Their work is kept."""
    with action(book, by, students=[student]) as moves:
        changes.set_dropped(book, book.roster().person(student).id, by, dropped=not undo)
    return [(TAKEN_BACK if undo else DROPPED).format(id=student), *moves]


def set_assistant(
    book: Gradebook, assistant: str, name: str, by: str, remove: bool = False
) -> list[Text]:
    """Add an assistant, or end their access."""
    with book.database.transaction():
        user = book.user(assistant)
        if not is_student_id(assistant) or (assistant == INSTRUCTOR and not remove):
            raise UserError(tr("{id!r} cannot be used as an id.").format(id=assistant))
        was = bool(user and user.role == "assistant" and not user.dropped)
        if remove and not was:
            raise UserError(tr("{id} is not an assistant.").format(id=assistant))
        if user and user.role == "student":
            message = tr("{id} is a student's id. Choose another for the assistant.")
            raise UserError(message.format(id=assistant))
        person = user.person if user and not name else asdict(Person(assistant, *split_name(name)))
        changes.log_change(book, by, "", assistant, "assistant", was, not remove)
        changes.save_user(book, User(assistant, person, "assistant", dropped=remove))
    return [(tr("{id} is no longer an assistant.") if remove else ADDED).format(id=assistant)]


def issue_links(book: Gradebook, people: list[str], by: str) -> dict[str, str]:
    """Give each of these people a new link, and return the tokens."""
    with book.database.transaction():
        issued = logins.issued(book.database)
        for person in people:
            changes.log_change(book, by, "", person, "link", issued.get(person), now())
        return logins.issue(book.database, people)


def revoke_link(book: Gradebook, person: str, by: str) -> None:
    with book.database.transaction():
        issued = logins.issued(book.database).get(person)
        changes.log_change(book, by, "", person, "link", issued, None)
        logins.revoke(book.database, person)
