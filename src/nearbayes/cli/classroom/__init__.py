"""`nearbayes class`: run a class in an nbgrader course folder."""

from pathlib import Path

import click

from nearbayes.cli.classroom import (
    disputes,
    grading,
    marking,
    people,
    releasing,
    reporting,
    similar,
    totals,
)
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
    *(people.roster, people.drop, people.staff, people.link),
    *(grading.collect, grading.grade, grading.extend),
    *(marking.mark, marking.choose, marking.answers, marking.rubric, marking.marks),
    *(reporting.report, reporting.export, reporting.log, reporting.backup, similar.similar),
    *(disputes.requests, disputes.reply, disputes.key),
    *(totals.total, totals.category, totals.excuse),
):
    classroom.add_command(command)
