from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.settings import Settings
from nearbayes.course import PUBLIC_SEED, Assignment
from nearbayes.locale import tr

if TYPE_CHECKING:
    from nearbayes.grading.opening import Grader
    from nearbayes.report import Report
    from nearbayes.uploads.folders import Upload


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
@click.option(
    "--locate",
    is_flag=True,
    help="Also find the line of each mistake, by trying small edits. This is slower.",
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
    locate: bool,
    trust: bool,
) -> None:
    """Grade a class's submissions.

    PATH is one student's work, a folder with one subfolder or file per student, or an LMS zip.
    """
    from contextlib import closing

    from nearbayes.cli import display
    from nearbayes.grading.pool import grade_upload, grade_uploads
    from nearbayes.report import Fault
    from nearbayes.report.html import Pages
    from nearbayes.sandbox.confinement import require_confinement
    from nearbayes.study.lessons import Lessons
    from nearbayes.uploads.lms import opened_uploads

    course, language = settings.course, settings.language
    assignment = course.assignment(name)
    reports = []
    with opened_uploads(path, assignment) as uploads:
        confined = require_confinement(trust)
        advice = Lessons(course).advice
        pages = Pages(feedback, assignment.title, language, advice) if feedback else None
        each = _grade_and_locate if locate else grade_upload
        results = grade_uploads(course, assignment, uploads, seed, jobs, confined, each)
        with closing(results):
            for result in display.with_progress(results, len(uploads), name):
                if isinstance(result, Fault):
                    said = tr("No score for {student!r}: {cause}")
                    said = said.format(student=result.student, cause=result.detail)
                    click.echo(said[language], err=True)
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
        display.print_class(reports, language)
    display.print_warnings(reports, assignment)
    if len(reports) < len(uploads):
        raise SystemExit(1)


def _grade_and_locate(upload: "Upload", grader: "Grader", assignment: Assignment) -> "Report":
    from nearbayes.uploads.folders import read_upload

    submission = read_upload(upload, assignment)
    return grader.locate(submission, grader.grade(submission))
