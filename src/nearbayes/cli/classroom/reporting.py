"""`class report`, `class export`, `class log` and `class backup`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.classroom.shared import FILE, class_folder, opened
from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import Text, UserError

if TYPE_CHECKING:
    from nearbayes.classroom.gradebook import Gradebook


@click.command()
@click.argument("assignment")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.pass_obj
def report(settings: Settings, assignment: str, as_json: bool) -> None:
    """Show scores, hard tasks, common mistakes, and who is missing or late."""
    with opened(assignment) as book:
        from nearbayes.classroom.summary import summary
        from nearbayes.cli.classroom.report import report_json, report_lines

        figures = summary(book, assignment)
        if as_json:
            click.echo(report_json(book, figures, settings.language))
        else:
            say(*report_lines(book, figures, settings.language))


@click.command()
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT]...")
@click.option(
    "--output", "-o", type=FILE, metavar="FILE", help=".csv or .xlsx [default: grades.csv]."
)
@click.option(
    "--into", "sheet", type=FILE, metavar="SHEET", help="Fill in a copy of this LMS sheet."
)
@click.option("--column", metavar="HEADING", help="The column of SHEET to fill in.")
@click.option("--total", is_flag=True, help="Add the course total; with --column, write only that.")
def export(
    assignments: tuple[str, ...],
    output: Path | None,
    sheet: Path | None,
    column: str | None,
    total: bool,
) -> None:
    """Write the grades of some assignments, or of all, to a file."""
    if column and not sheet:
        raise UserError(tr("--column names a column of the sheet that you give with --into."))
    with opened(
        *(assignments if assignments and not total else class_folder().course.names)
    ) as book:
        names = list(dict.fromkeys(assignments or book.graded_assignments()))
        if not names:
            raise UserError(tr("No assignment has been released, so there are no grades."))
        if sheet:
            names = [] if total and column and not assignments else names
            lines = _fill(book, names, total, sheet, output, column)
        else:
            lines = _write(book, names, total, output or Path("grades.csv"))
    say(*lines)


@click.command()
@click.argument("file", type=FILE)
def backup(file: Path) -> None:
    """Write the class and its course to a .zip or .tar.gz FILE. The server may be running."""
    with opened() as book:
        from nearbayes.classroom.backup import write_backup

        say(*write_backup(book.folder, file))


@click.command()
@click.argument("assignment", required=False)
@click.option("--student", metavar="ID", help="Only this student.")
def log(assignment: str | None, student: str | None) -> None:
    """Show who changed which mark, date or rule, and when."""
    with opened() as book:
        from nearbayes.classroom.lines import COLON
        from nearbayes.classroom.log import describe
        from nearbayes.classroom.times import show_time

        changes = book.changes(assignment, student)
        for change in changes:
            what, old, new = describe(change, book.zone)
            subject = " ".join(filter(None, (change.assignment, change.learner)))
            columns = show_time(change.at, book.zone), change.by, subject
            changed = COLON.join([what, Text.verbatim(" → ").join([old, new])])
            say(Text.verbatim("  ").join([*columns, changed]))
    if not changes:
        say(tr("No such change is on record."))


def _write(book: "Gradebook", names: list[str], total: bool, output: Path) -> list[Text]:
    from nearbayes.classroom.export.grades import grade_rows
    from nearbayes.classroom.export.table import rows_bytes
    from nearbayes.classroom.lines import unfinished_lines
    from nearbayes.files.write import write_file

    rows = grade_rows(book, names, total)
    write_file(output, rows_bytes(rows, output.suffix), private=True)
    statuses = [(name, [row[4] for row in rows if row[3] == name]) for name in names]
    return [
        tr("Wrote {path}. Rows: {count}.").format(path=output, count=len(rows) - 1),
        *(line for each in statuses for line in unfinished_lines(*each)),
    ]


def _fill(
    book: "Gradebook",
    names: list[str],
    total: bool,
    sheet: Path,
    output: Path | None,
    column: str | None,
) -> list[Text]:
    from nearbayes.classroom.export.lms_sheet import fill_lms_sheet
    from nearbayes.files.table import table_bytes
    from nearbayes.files.write import write_file

    if output and (output.suffix.lower() == ".xlsx" or output.resolve() == sheet.resolve()):
        raise UserError(tr("The filled sheet is a new CSV file. Give --output another name."))
    filled = fill_lms_sheet(book, names, total, sheet.name, table_bytes(sheet), column)
    output = output or sheet.with_name(f"{sheet.stem}-filled{filled.suffix}")
    write_file(output, filled.data, private=True)
    done = tr("Wrote {path}. Scores filled in: {count}.").format(path=output, count=filled.filled)
    return [done, *filled.notes]
