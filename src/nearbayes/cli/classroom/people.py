"""`class roster`, `class drop`, `class staff` and `class link`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.classroom.shared import FILE, account, opened
from nearbayes.cli.display import say
from nearbayes.locale import tr
from nearbayes.text import Text, UserError

if TYPE_CHECKING:
    from nearbayes.classroom.gradebook import Gradebook


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--id-column", metavar="HEADING", help="The column that holds the student ids.")
@click.option(
    "--distinct", is_flag=True, help="Add ids that differ from known ones only by case or zeros."
)
def roster(file: Path | None, id_column: str | None, distinct: bool) -> None:
    """Add the students in a CSV or xlsx FILE, or list the roster."""
    with opened() as book:
        from nearbayes.classroom.actions.people import import_roster
        from nearbayes.files.table import table_bytes

        if file:
            say(*import_roster(book, file.name, table_bytes(file), account(), id_column, distinct))
        else:
            say(*_listing(book))


@click.command()
@click.argument("student", metavar="ID")
@click.option("--undo", is_flag=True, help="Take the student back.")
def drop(student: str, undo: bool) -> None:
    """Take a student out of the class, and keep their work."""
    with opened() as book:
        from nearbayes.classroom.actions.people import drop

        say(*drop(book, student, account(), undo))


@click.command()
@click.argument("assistant", metavar="[ID]", required=False)
@click.option("--name", default="", help="The assistant's name.")
@click.option("--remove", is_flag=True, help="End this assistant's access.")
def staff(assistant: str | None, name: str, remove: bool) -> None:
    """Add an assistant, or list them.

    Make an assistant's sign-in link on the site's Students page.
    """
    if (name or remove) and not assistant:
        raise UserError(tr("Give the assistant's ID."))
    with opened() as book:
        from nearbayes.classroom.actions.people import set_assistant

        if assistant:
            say(*set_assistant(book, assistant, name, account(), remove))
        labels = [person.label for person in book.people("assistant").values()]
    say(*labels, tr("Assistants: {count}.").format(count=len(labels)))


@click.command()
@click.argument("person", metavar="ID")
@click.option("--url", required=True, help="The site's address, such as https://knn.example.edu.")
def link(person: str, url: str) -> None:
    """Print a new sign-in link for a student or an assistant. The old one stops working."""
    with opened() as book:
        from nearbayes.classroom.actions.people import issue_links
        from nearbayes.store.logins import sign_in_link, site_address

        person = person if person in book.people("assistant") else book.student(person).id
        say(sign_in_link(site_address(url), issue_links(book, [person], account())[person]))


def _listing(book: "Gradebook") -> list[Text | str]:
    people = book.people().values()
    return [
        *(" ".join(filter(None, (p.label, p.email, p.section, p.group))) for p in people),
        tr("{count} on the roster.").format(count=len(people)),
        *(tr("Dropped: {who}").format(who=p.label) for p in book.people(dropped=True).values()),
    ]
