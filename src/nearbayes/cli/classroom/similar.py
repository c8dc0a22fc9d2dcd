"""`class similar`."""

import json

import click

from nearbayes.cli.classroom.shared import opened
from nearbayes.cli.display import say
from nearbayes.locale import tr


@click.command()
@click.argument("assignment")
@click.option("--json", "as_json", is_flag=True, help="Print each pair as one line of JSON.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=30,
    metavar="N",
    help="How many pairs to list [default: 30].",
)
def similar(assignment: str, as_json: bool, top: int) -> None:
    """List the pairs of submissions that are most unusually alike."""
    with opened(assignment) as book:
        from nearbayes.classroom.similarity.report import pair_json, pair_line, pairs_in_class

        pairs = pairs_in_class(book, assignment, top)
        if as_json:
            for pair in pairs:
                click.echo(json.dumps(pair_json(pair), ensure_ascii=False))
        elif pairs:
            say(*(pair_line(pair, book) for pair in pairs))
            say(
                tr("Every class has a most alike pair. Read the work before you draw a conclusion.")
            )
        else:
            say(tr("No two submissions have anything unusual in common."))
