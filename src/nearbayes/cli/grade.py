from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.course import PUBLIC_SEED


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One JSON report per line.")
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=PUBLIC_SEED,
    help="The seed that the random inputs are drawn from.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), help="How many to grade at once [default: one per core]."
)
@click.option(
    "--feedback",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write a feedback page for each student.",
)
@click.option("--trust", is_flag=True, help="Run the homework without confinement.")
@click.pass_obj
def grade(
    settings: Settings,
    name: str,
    path: Path,
    as_json: bool,
    seed: int,
    jobs: int | None,
    feedback: Path | None,
    trust: bool,
) -> None:
    """Grade a class's submissions.

    PATH is one file, a folder with one subfolder or file per student, or an LMS zip.
    """
    from contextlib import closing

    from nearbayes.cli import display
    from nearbayes.grading.pool import grade_uploads
    from nearbayes.report import Fault
    from nearbayes.report.html import Pages
    from nearbayes.sandbox.confinement import require_confinement
    from nearbayes.submission.lms import opened_uploads

    course, language = settings.course, settings.language
    assignment = course.assignment(name)
    reports = []
    with opened_uploads(path, assignment) as uploads:
        confined = require_confinement(trust)
        pages = Pages(feedback, assignment.title, language) if feedback else None
        with closing(grade_uploads(course, assignment, uploads, seed, jobs, confined)) as results:
            for result in display.with_progress(results, len(uploads), name):
                if isinstance(result, Fault):
                    click.echo(f"No score for {result.student!r}: {result.detail}", err=True)
                    continue
                reports.append(result)
                if pages:
                    pages.write(result)
                if as_json:
                    display.print_json(result, language)
    if reports and not as_json:
        if len(uploads) == 1:
            display.print_report(reports[0], language)
            click.echo()
        display.print_class(reports, assignment, language)
    if len(reports) < len(uploads):
        raise SystemExit(1)
