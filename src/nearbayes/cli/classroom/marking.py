"""`class mark`, `class answers`, `class rubric` and `class marks`."""

from pathlib import Path
from typing import Any

import click

from nearbayes.cli.classroom.shared import FILE, PATH, account, opened
from nearbayes.cli.display import say
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.report import printable
from nearbayes.text import UserError


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("task")
@click.argument("score", type=float, required=False)
@click.option(
    "--item", "-i", "items", type=int, multiple=True, metavar="N", help="An item of the rubric."
)
@click.option("--bonus", type=float, metavar="POINTS", help="Points on top of the score.")
@click.option("--comment", "-m", metavar="TEXT", help="A comment for the student's feedback.")
@click.option("--accept", is_flag=True, help="Give a held task the score that its tests gave.")
@click.option("--clear", is_flag=True, help="Go back to the automatic score, with no comment.")
@click.option(
    "--attempt",
    "number",
    type=int,
    metavar="N",
    help="Mark this attempt [default: the one that counts].",
)
def mark(
    assignment: str,
    student: str,
    task: str,
    score: float | None,
    items: tuple[int, ...],
    bonus: float | None,
    comment: str | None,
    accept: bool,
    clear: bool,
    number: int | None,
) -> None:
    """Set a task's score or comment by hand.

    Both stay with the attempt, and hold for any other with the same answer to that task.
    """
    if (score, bonus, comment) == (None, None, None) and not (accept or clear or items):
        raise UserError(tr("Give a SCORE, an --item, a --bonus, a --comment, --accept or --clear."))
    if accept and (score is not None or items):
        raise UserError(tr("--accept sets the score, so give no SCORE or --item with it."))
    with opened(assignment, students=[student]) as book:
        from msgspec.structs import replace

        from nearbayes.classroom.actions import marking
        from nearbayes.classroom.marks import Edit

        typed: dict[str, Any] = {"score": score, "bonus": bonus, "comment": comment}
        edit = Edit(score=None, bonus=0, comment="") if clear else Edit()
        given = {field: value for field, value in typed.items() if value is not None}
        edit = replace(edit, items=items, accept=accept, **given)
        result = book.result(assignment, student)
        attempt = None if number is None else marking.numbered_attempt(result, number)
        lines = marking.mark(book, assignment, student, account(), {task: edit}, attempt)
    say(*lines)


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("number", type=int, required=False, metavar="[N]")
@click.option("--undo", is_flag=True, help="Let the rules choose again.")
def choose(assignment: str, student: str, number: int | None, undo: bool) -> None:
    """Make a student's attempt N count, or list their attempts."""
    if undo and number is not None:
        raise UserError(tr("Give either N or --undo."))
    with opened(assignment, students=[student]) as book:
        from nearbayes.classroom.actions import marking
        from nearbayes.classroom.lines import attempt_lines

        result, lines = book.result(assignment, student), []
        if undo or number is not None:
            attempt = None if number is None else marking.numbered_attempt(result, number)
            lines = marking.choose(book, assignment, student, account(), attempt)
        lines += attempt_lines(book, book.result(assignment, student))
    say(*lines)


@click.command()
@click.argument("assignment")
@click.argument("task")
@click.option("--unmarked", is_flag=True, help="Only those that wait for a mark.")
@click.option("--pictures", "folder", type=PATH, metavar="DIR", help="Save their pictures there.")
def answers(assignment: str, task: str, unmarked: bool, folder: Path | None) -> None:
    """Print the answers to a written question."""
    with opened(assignment) as book:
        from nearbayes.classroom.answers import read_answer
        from nearbayes.classroom.marks import task_points
        from nearbayes.submission.notebooks.answers import picture_type

        points = task_points(book.release(assignment), task)
        for student, result in book.results(assignment).items():
            score = next(grade.score for grade in result.tasks if grade.name == task)
            if task not in result.answers or (unmarked and score is not None):
                continue
            written = read_answer(book, assignment, result.answers[task])
            shown = "–" if score is None else f"{score:g}"
            click.secho(f"{student}  {shown}/{points:g}", bold=True)
            for line in f"{written.text}\n{written.output}".strip().splitlines():
                click.echo(f"  {printable(line.expandtabs(4))}")
            for number, picture in enumerate((*written.pictures, *written.plots), 1):
                file = f"{student}-{number}.{picture_type(picture)}"
                say(tr("  Picture: {file}").format(file=file))
                if folder:
                    write_file(folder / file, picture)


@click.command()
@click.argument("assignment")
@click.argument("task")
@click.option("--item", "-i", "number", type=int, metavar="N", help="The item to change.")
@click.option("--text", metavar="TEXT", help="What the item tells the student.")
@click.option("--points", type=float, metavar="POINTS", help="What it adds, or takes away.")
@click.option("--remove", is_flag=True, help="Take the item out of every mark.")
def rubric(
    assignment: str,
    task: str,
    number: int | None,
    text: str | None,
    points: float | None,
    remove: bool,
) -> None:
    """Show a task's rubric, add an item, or change one for everyone."""
    with opened(assignment) as book:
        from nearbayes.classroom import marks
        from nearbayes.classroom.actions.marking import change_rubric

        marks.task_points(book.release(assignment), task)
        if number is not None or remove or text is not None or points is not None:
            say(*change_rubric(book, assignment, task, account(), number, text, points, remove))
        for item in (items := marks.rubric(book, assignment, task).items):
            click.echo(f"{item.id:>3}  {item.points:>+6g}  {printable(item.text)}")
    if not items:
        say(tr("The rubric is empty. Add an item with --text and --points."))


@click.command()
@click.argument("assignment")
@click.argument("sheet", type=FILE)
@click.option("--blank", is_flag=True, help="Write a new SHEET to fill in.")
def marks(assignment: str, sheet: Path, blank: bool) -> None:
    """Import marks from a CSV or xlsx file: all of them, or none."""
    with opened(assignment) as book:
        from nearbayes.classroom.export.table import rows_bytes
        from nearbayes.classroom.mark_sheet import blank_sheet, import_marks
        from nearbayes.files.table import table_bytes

        if not blank:
            lines = import_marks(book, assignment, sheet.name, table_bytes(sheet), account())
        elif sheet.exists():
            raise UserError(tr("{path} exists already. Choose another name.").format(path=sheet))
        else:
            write_file(sheet, rows_bytes(blank_sheet(book, assignment), sheet.suffix))
            lines = [tr("Fill in {path}, and import it without --blank.").format(path=sheet)]
    say(*lines)
