"""`submit`: hands work in to a class's site, and prints the feedback."""

import json
import sys
from pathlib import Path
from urllib.parse import quote

import click
import msgspec

from nearbayes.cli.display import print_json, print_report, say
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.report import Report
from nearbayes.text import UserError

_NO_LINK = tr("No link is remembered. Give your personal sign-in link with --link.")
_NEEDS_YES = tr("Nothing was submitted. To hand it in all the same, add --yes.")


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--link", metavar="URL", default="", help="Your sign-in link. It is remembered.")
@click.option("--assignment", metavar="NAME", default="", help="The assignment that it is for.")
@click.option("--yes", is_flag=True, help="Send a late or last attempt without asking.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.pass_obj
def submit(
    settings: Settings, file: Path, link: str, assignment: str, yes: bool, as_json: bool
) -> None:
    """Hand work in to a class's site.

    FILE is a script, a notebook, a folder or a zip. Exits 0 only if no task is shown to need work.
    """
    from nearbayes.classroom.submit_cell import client_words
    from nearbayes.classroom.submit_client import Client, SubmitError, remembered

    language, words = settings.language, client_words(settings.language)

    def agrees() -> bool:
        if not (yes or sys.stdin.isatty()):
            raise UserError(_NEEDS_YES)
        return yes or click.confirm(words["agree"], prompt_suffix="", show_default=False, err=True)

    if not (link := next(iter(remembered(link.rstrip("/"))), link)):
        raise UserError(_NO_LINK)
    try:
        client = Client(link, words, lambda line: say(line, err=True))
        feedback = client.hand_in(file.resolve, assignment, agrees)
    except SubmitError as error:
        raise UserError(str(error)) from None
    say(*filter(None, [feedback["said"]]), err=True)
    if report := msgspec.convert(feedback["report"], Report | None):
        if as_json:
            print_json(report, language)
        else:
            page = f"{client.site}/assignments/{quote(report.assignment)}"
            print_report(report, language, page=page)
    elif as_json:
        click.echo(json.dumps({"assignment": feedback["assignment"], "score": None, "tasks": []}))
    raise SystemExit(feedback["exit"])
