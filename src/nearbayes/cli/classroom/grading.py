"""`class collect`, `class grade` and `class extend`."""

from pathlib import Path

import click

from nearbayes.cli.classroom.shared import FILE, PATH, account, opened, show_progress
from nearbayes.cli.display import say
from nearbayes.locale import tr
from nearbayes.text import UserError


@click.command()
@click.argument("assignment")
@click.argument("download", type=PATH, required=False, metavar="[ZIP or FOLDER]")
@click.option(
    "--student", "students", metavar="ID", multiple=True, help="All of it is this student's work."
)
@click.option("--at", metavar="TIME", help="When it was handed in, if the download does not say.")
@click.option("--correct-time", is_flag=True, help="Replace the recorded time by that of --at.")
@click.option(
    "--sheet", type=FILE, help="Moodle's grading worksheet, for groups and hand-in times."
)
@click.option("--enrol", "--enroll", is_flag=True, help="Add unknown senders to the roster.")
def collect(
    assignment: str,
    download: Path | None,
    students: tuple[str, ...],
    at: str | None,
    correct_time: bool,
    sheet: Path | None,
    enrol: bool,
) -> None:
    """Collect from the exchange, or from an LMS download."""
    if not download and (students or at or correct_time or enrol or sheet):
        raise UserError(tr("These options describe a download. Name a zip, folder or file."))
    with opened(assignment) as book:
        from nearbayes.adapters.nbgrader.exchange import collect_exchange
        from nearbayes.classroom.collect import collect_download
        from nearbayes.classroom.times import parse_time
        from nearbayes.files.table import table_bytes

        if download:
            lines = collect_download(
                book,
                assignment,
                download,
                account(),
                students=students,
                time=parse_time(at, book.zone) if at else None,
                sheet=(sheet.name, table_bytes(sheet)) if sheet else None,
                correct_time=correct_time,
                enrol=enrol,
            )
        else:
            lines = collect_exchange(book, assignment, account())
    say(*lines)


@click.command()
@click.argument("assignment")
@click.option("--student", "students", metavar="ID", multiple=True, help="Only this student.")
@click.option("--force", is_flag=True, help="Regrade unchanged work too.")
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Graders at once [default: one per core]."
)
@click.option("--trust", is_flag=True, help="Run homework unconfined.")
def grade(
    assignment: str, students: tuple[str, ...], force: bool, jobs: int | None, trust: bool
) -> None:
    """Grade what has changed, and write feedback."""
    with opened(assignment, students=students or None) as book:
        from nearbayes.adapters.nbgrader.mirror.sync import try_sync
        from nearbayes.classroom.grading import grade_class

        run = grade_class(
            book,
            assignment,
            account(),
            students=students,
            force=force,
            jobs=jobs,
            trust=trust,
            progress=show_progress,
            meanwhile=lambda: try_sync(book),
        )
        headline, *lines = run.lines()
        if run.graded and not book.release(assignment).bank:
            path = book.folder.feedback("STUDENT", assignment)
            lines.insert(0, tr("Feedback: {path}").format(path=path))
    say(headline, *lines)
    say(*run.fault_lines(), err=True)
    if run.faults:
        raise SystemExit(1)


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option(
    "--days",
    type=float,
    metavar="N",
    help="Days after the usual due date; 0 removes the extension.",
)
@click.option("--until", "--due", metavar="TIME", help="The student's own due date.")
@click.option("--minutes", type=float, metavar="N", help="More time in a timed quiz; 0 removes it.")
def extend(
    assignment: str, student: str, days: float | None, until: str | None, minutes: float | None
) -> None:
    """Give a student more time, before or after they hand in."""
    if (days, until, minutes) == (None, None, None) or None not in (days, until):
        raise UserError(tr("Give either --days N or --until TIME, or --minutes N."))
    with opened(assignment, students=[student]) as book:
        from nearbayes.classroom.actions.rules import extend
        from nearbayes.classroom.times import parse_time

        time = days if until is None else parse_time(until, book.zone)
        lines = extend(book, assignment, student, account(), time, minutes)
    say(*lines)
