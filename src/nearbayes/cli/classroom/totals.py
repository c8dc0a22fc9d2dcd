"""`class total`, `class category` and `class excuse`."""

import json
from pathlib import Path

import click

from nearbayes.cli.classroom.shared import FILE, account, class_folder, opened
from nearbayes.cli.display import say
from nearbayes.locale import tr
from nearbayes.text import Text, UserError


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the totals as JSON, by student id.")
def total(as_json: bool) -> None:
    """Show each student's course total, in percent."""
    with opened(*class_folder().course.names) as book:
        from nearbayes.classroom.export.grades import totals

        every, people = totals(book), book.people()
    if as_json:
        click.echo(json.dumps(every, ensure_ascii=False))
        return
    for student, percent in every.items():
        shown = tr("no total yet") if percent is None else f"{percent:g}%"
        say(Text.verbatim(": ").join([people[student].label, shown]))


@click.command()
@click.argument("name", metavar="[CATEGORY]", required=False)
@click.option("--weight", type=float, metavar="W", help="Its weight in the course total.")
@click.option("--drop", type=int, metavar="N", help="How many lowest scores are left out.")
@click.option("--remove", is_flag=True, help="Let its work count by its own weights again.")
def category(name: str | None, weight: float | None, drop: int | None, remove: bool) -> None:
    """Add or change a category of the course total, or list them."""
    with opened() as book:
        from nearbayes.classroom.actions.totals import category_lines, set_category

        if (name, weight, drop, remove) == (None, None, None, False):
            say(*category_lines(book))
        else:
            say(*set_category(book, name or "", account(), weight, drop, remove))


@click.command()
@click.argument("assignment", required=False)
@click.argument("student", metavar="[ID]", required=False)
@click.option("--undo", is_flag=True, help="Count it again.")
@click.option("--sheet", type=FILE, help="Excuse whatever this LMS sheet marks EX.")
@click.option("--column", metavar="HEADING", help="The assignment's column in the sheet.")
def excuse(
    assignment: str | None, student: str | None, undo: bool, sheet: Path | None, column: str | None
) -> None:
    """Leave an assignment out of a student's total."""
    if bool(student) == bool(sheet) or (undo and sheet) or (column and not sheet):
        raise UserError(tr("Give either ASSIGNMENT ID [--undo], or [ASSIGNMENT] --sheet FILE."))
    with opened() as book:
        from nearbayes.classroom.actions import totals
        from nearbayes.files.table import table_bytes

        if sheet:
            data, name = table_bytes(sheet), assignment or ""
            say(*totals.import_excuses(book, sheet.name, data, account(), name, column))
        else:
            say(*totals.excuse(book, assignment or "", student or "", account(), undo))
