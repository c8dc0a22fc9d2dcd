"""`nearbayes class`: run a class in an nbgrader course folder."""

from pathlib import Path

import click

from nearbayes.cli.classroom import grading, marking, people, releasing, reporting, similar
from nearbayes.cli.classroom.shared import PATH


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


for command in (
    *(releasing.init, releasing.release, releasing.return_),
    *(people.roster, people.drop, people.staff),
    *(grading.collect, grading.grade, grading.extend),
    *(marking.mark, marking.choose, marking.answers, marking.rubric, marking.marks),
    *(reporting.report, reporting.export, reporting.total, reporting.log, similar.similar),
):
    classroom.add_command(command)
