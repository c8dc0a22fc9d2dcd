"""`nearbayes class`: run a class in an nbgrader course folder."""

import math
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.class_report import report_json, report_lines, standing_line
from nearbayes.cli.display import printable
from nearbayes.cli.settings import Settings
from nearbayes.text import UserError

if TYPE_CHECKING:
    from nearbayes.classroom.folder import ClassFolder

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)


@click.group("class")
@click.option(
    "-C",
    "--dir",
    "start",
    type=PATH,
    default=".",
    metavar="DIR",
    help="The class folder [default: here].",
)
def classroom(start: Path) -> None:
    """Run a class: release, collect, grade, return, export."""


@classroom.command()
@click.argument("directory", type=PATH, metavar="DIR")
@click.option(
    "--course-id", metavar="ID", help="The course's name in the exchange [default: DIR's]."
)
@click.option(
    "--exchange", type=PATH, metavar="DIR", help="A shared exchange [default: DIR/exchange]."
)
@click.option(
    "--late-penalty",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="What each late day costs [default: 0].",
)
@click.pass_obj
def init(
    settings: Settings,
    directory: Path,
    course_id: str | None,
    exchange: Path | None,
    late_penalty: float,
) -> None:
    """Make an nbgrader course folder."""
    _require_nbgrader()
    from nearbayes.classroom.creation import init_class

    folder = init_class(
        directory,
        settings.course_root,
        settings.language,
        course_id=course_id,
        exchange=exchange,
        late_percent=late_penalty,
    )
    names = list(folder.course.assignments)
    _say(
        f"{folder.root} is ready, with source notebooks for: {', '.join(names)}.",
        "Next, in that folder:",
        f"  nearbayes class release {next(iter(names), 'ASSIGNMENT')} --due 'YYYY-MM-DD HH:MM'",
    )


@classroom.command()
@click.argument("file", type=FILE, required=False)
@click.option("--id-column", metavar="HEADING", help="The column that holds the student ids.")
@click.option(
    "--distinct", is_flag=True, help="Add ids that differ from known ones only by case or zeros."
)
def roster(file: Path | None, id_column: str | None, distinct: bool) -> None:
    """Add the students in a CSV or xlsx FILE, or list the roster."""
    folder = _folder()
    from nearbayes.classroom.roster import import_roster, roster

    if not file:
        people = roster(folder).people.values()
        _say(
            *(f"{person.label} {person.email}".strip() for person in people),
            f"{len(people)} on the roster.",
        )
        return
    change = import_roster(folder, file, id_column, distinct)
    _say(f"{len(change.added)} added, {len(change.known)} already on the roster.", *change.warnings)


@classroom.command()
@click.argument("assignment")
@click.option(
    "--due", metavar="TIME", help="Such as '2027-03-05 23:59'; local unless it has a zone."
)
def release(assignment: str, due: str | None) -> None:
    """Release an assignment, or change its due date."""
    folder = _folder()
    from nearbayes.classroom.release import release
    from nearbayes.classroom.times import parse_time, show_time

    when = release(folder, assignment, parse_time(due) if due is not None else None)
    _say(f"Released {assignment}: {folder.released_notebook(assignment)}")
    if not when:
        _say("It has no due date.")
        return
    percent = folder.settings.late_percent_per_day
    _say(
        f"Due {show_time(when)}." + (" That is in the past." if when < datetime.now(UTC) else ""),
        f"Late penalty: {percent:g}% a day (late_percent_per_day in nearbayes.toml).",
    )


@classroom.command()
@click.argument("assignment")
@click.argument("download", type=PATH, required=False, metavar="[ZIP or FOLDER]")
@click.option("--student", metavar="ID", help="All of it is this student's work.")
@click.option("--at", metavar="TIME", help="When it was handed in, if the download does not say.")
@click.option("--enrol", "--enroll", is_flag=True, help="Add unknown senders to the roster.")
def collect(
    assignment: str, download: Path | None, student: str | None, at: str | None, enrol: bool
) -> None:
    """Collect from the exchange, or from an LMS download."""
    folder = _folder()
    from nearbayes.classroom.collect import collect_download, collect_exchange
    from nearbayes.classroom.times import parse_time

    if download:
        time = parse_time(at) if at else None
        taken = collect_download(
            folder, assignment, download, student=student, time=time, enrol=enrol
        )
    elif student or at or enrol:
        raise UserError(
            "--student, --at and --enrol describe a download. Name a zip, folder or file."
        )
    else:
        taken = collect_exchange(folder, assignment)
    counts = Counter(taken.outcomes.values())
    _say(
        f"{assignment}: {counts['new']} new, {counts['updated']} updated, "
        f"{counts['unchanged']} collected before.",
        *(
            f"{s}: kept the later submission. To make this one count, collect it with --student."
            for s, outcome in taken.outcomes.items()
            if outcome == "older"
        ),
        *taken.warnings,
    )
    if taken.unmatched:
        _say(f"Not collected ({len(taken.unmatched)}):")
        _say(*(f"  {name}: {reason}" for name, reason in taken.unmatched.items()))
        if download:
            _say("Collect one with --student ID, or add new students with --enrol.")


@classroom.command()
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
    folder = _folder()
    from nearbayes.classroom.autograde import grade_class

    def progress(done: int, total: int) -> None:
        if sys.stderr.isatty():
            click.echo(
                f"\rGrading {done}/{total}" if done < total else "\r\x1b[K", nl=False, err=True
            )

    run = grade_class(
        folder,
        assignment,
        students=students,
        force=force,
        jobs=jobs,
        trust=trust,
        progress=progress,
    )
    _say(f"{assignment}: {len(run.graded)} graded, {len(run.unchanged)} unchanged.")
    if run.graded or run.unchanged:
        _say(f"Feedback: {folder.feedback_page('STUDENT', assignment)}")
    elif not run.faults and not run.overtaken:
        _say(f"Nothing has been collected. Run: nearbayes class collect {assignment}")
    _say(*(f"{student} handed in again meanwhile. Grade once more." for student in run.overtaken))
    for fault in run.faults:
        _say(*f"{fault.student} was not graded: {fault.detail}".splitlines(), err=True)
    if run.faults:
        raise SystemExit(1)


@classroom.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("task")
@click.argument("score", type=float, required=False)
@click.option("--comment", "-m", metavar="TEXT", help="A comment for the student's feedback.")
@click.option("--clear", is_flag=True, help="Go back to the automatic score, with no comment.")
def mark(
    assignment: str, student: str, task: str, score: float | None, comment: str | None, clear: bool
) -> None:
    """Set a task's score or comment by hand. Both survive regrading."""
    if score is None and comment is None and not clear:
        raise UserError("Give a SCORE, a --comment or --clear.")
    folder = _folder()
    from nearbayes.classroom.marks import mark
    from nearbayes.classroom.standings import standings

    mark(folder, assignment, student, task, score=score, comment=comment, clear=clear)
    _say(*map(standing_line, standings(folder, assignment, [student])))


@classroom.command()
@click.argument("assignment")
@click.argument("student")
@click.option(
    "--days",
    type=click.FloatRange(0, 3650),
    metavar="N",
    help="After the class's due date; 0 removes it.",
)
@click.option("--until", "--due", metavar="TIME", help="The student's own due date.")
def extend(assignment: str, student: str, days: float | None, until: str | None) -> None:
    """Give a student more time, before or after they hand in."""
    if (days is None) == (until is None) or math.isnan(days or 0):
        raise UserError("Give either --days N or --until TIME.")
    folder = _folder()
    from nearbayes.classroom.marks import extend
    from nearbayes.classroom.standings import standings
    from nearbayes.classroom.times import parse_time

    extend(
        folder, assignment, student, parse_time(until or "") if days is None else timedelta(days)
    )
    _say(*map(standing_line, standings(folder, assignment, [student])))


@classroom.command("return")
@click.argument("assignment")
def return_(assignment: str) -> None:
    """Put the feedback into the exchange."""
    folder = _folder()
    from nearbayes.classroom.release import return_feedback

    pages = return_feedback(folder, assignment)
    _say(f"Feedback returned: {pages}. Students run: nbgrader fetch_feedback {assignment}")


@classroom.command()
@click.argument("assignment")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.pass_obj
def report(settings: Settings, assignment: str, as_json: bool) -> None:
    """Scores, hard tasks, common mistakes, and who is missing or late."""
    folder = _folder()
    from nearbayes.classroom.standings import summary

    figures = summary(folder, assignment)
    if as_json:
        click.echo(report_json(figures, settings.language))
    else:
        _say(*report_lines(figures, settings.language))


@classroom.command()
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT]...")
@click.option(
    "--output", "-o", type=FILE, metavar="FILE", help=".csv or .xlsx [default: grades.csv]."
)
@click.option(
    "--into",
    "sheet",
    type=FILE,
    metavar="SHEET",
    help="Fill in a copy of this Canvas or Moodle sheet.",
)
@click.option("--column", metavar="HEADING", help="The column of SHEET to fill in.")
def export(
    assignments: tuple[str, ...], output: Path | None, sheet: Path | None, column: str | None
) -> None:
    """Write the grades of some assignments, or of all, to a file."""
    if column and not sheet:
        raise UserError("--column names a column of the sheet that you give with --into.")
    folder = _folder()
    from nearbayes.classroom.export import grade_rows, write_rows
    from nearbayes.classroom.sheets import fill_sheet
    from nearbayes.classroom.standings import released, standings

    names = list(dict.fromkeys(assignments or released(folder)))
    if not names:
        raise UserError("No assignment has been released, so there are no grades.")
    if sheet:
        output = output or sheet.with_name(f"{sheet.stem}-filled.csv")
        filling = fill_sheet(folder, names, sheet, output, column)
        _say(f"Wrote {output}. Scores filled in: {filling.filled}.", *filling.notes)
        return
    output = output or Path("grades.csv")
    results = [standing for name in names for standing in standings(folder, name)]
    write_rows(output, grade_rows(results))
    _say(f"Wrote {output}. Rows: {len(results)}.")
    for name, count in Counter(s.assignment for s in results if s.status == "ungraded").items():
        _say(f"{name}: {count} ungraded, with no score. Run: nearbayes class grade {name}")


def _require_nbgrader() -> None:
    from nearbayes.classroom.extra import require_nbgrader

    require_nbgrader()


def _folder() -> "ClassFolder":
    """The class folder. A command imports the rest of `nearbayes.classroom` only after this."""
    _require_nbgrader()
    from nearbayes.classroom.folder import ClassFolder

    group = click.get_current_context().parent
    return ClassFolder.open(group.params["start"] if group else Path())


def _say(*lines: str, err: bool = False) -> None:
    for line in lines:
        click.echo(printable(line), err=err)
