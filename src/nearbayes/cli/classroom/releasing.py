"""`class init`, `class release` and `class return`."""

from pathlib import Path
from typing import Any

import click

from nearbayes.cli.classroom.shared import PATH, account, opened, require_nbgrader, show_progress
from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.text import COMMA, UserError


@click.command()
@click.argument("directory", type=PATH, metavar="DIR")
@click.option(
    "--course-id", metavar="ID", help="The course's name in the exchange [default: DIR's]."
)
@click.option(
    "--exchange", type=PATH, metavar="DIR", help="A shared exchange [default: DIR/exchange]."
)
@click.option(
    "--late-penalty",
    "late_percent",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="What each late day costs [default: 0].",
)
@click.option("--timezone", metavar="ZONE", help="Such as Asia/Shanghai [default: this machine's].")
@click.option("--builtin", is_flag=True, help="Have the built-in course beside your own.")
@click.option("--rebuild", is_flag=True, help="Go on after losing gradebook.db or the record.")
@click.pass_obj
def init(settings: Settings, /, directory: Path, rebuild: bool, **options: Any) -> None:
    """Make a class folder, or adopt an existing nbgrader course."""
    require_nbgrader()
    from nearbayes.adapters.nbgrader import creation
    from nearbayes.adapters.nbgrader.mirror.sync import open_record
    from nearbayes.classroom.folder import ClassFolder
    from nearbayes.store.overview import assignments_with_work

    if rebuild:
        creation.rebuild(ClassFolder.open(directory))
    folder = creation.init_class(directory, settings.course_root, settings.language, **options)
    names = list(folder.course.assignments)
    ready = tr("{path} is ready, with these assignments: {names}.")
    say(ready.format(path=folder.root, names=COMMA.join(names)))
    with open_record(folder) as book:
        students, worked = len(book.people()), sorted(assignments_with_work(book.database))
    if worked:
        found = tr("It has {count} students, and their work on {names}.")
        say(found.format(count=students, names=COMMA.join(worked)))
        step = f"report {worked[0]}"
    else:
        step = f"release {next(iter(names), 'ASSIGNMENT')} --due 'YYYY-MM-DD HH:MM'"
    say(tr("Next, in that folder:"), f"  nearbayes class {step}")
    say(tr("Or, to run the class in a browser:"), "  nearbayes serve")


@click.command()
@click.argument("assignment", required=False)
@click.option(
    "--quiz", "bank", metavar="BANK", help="Release this bank as a graded quiz, called quiz-BANK."
)
@click.option("--practice", is_flag=True, help="Open the bank of --quiz for self-test, ungraded.")
@click.option("--opens", metavar="TIME", help="Students see nothing of it before; 'none' opens it.")
@click.option("--due", metavar="TIME", help="Such as '2027-03-05 23:59', or 'none'.")
@click.option("--closes", metavar="TIME", help="Later work does not count; 'none' reopens it.")
@click.option(
    "--counts", type=click.Choice(["best", "last"]), help="Which attempt counts [at first: best]."
)
@click.option(
    "--attempts", type=click.IntRange(0), metavar="N", help="A limit on attempts; 0 for none."
)
@click.option(
    "--feedback",
    type=click.Choice(["full", "score", "none"]),
    help="What students see before it closes [at first: full].",
)
@click.option(
    "--weight", type=float, metavar="W", help="Its weight in the course total [at first: 1]."
)
@click.option(
    "--late-penalty",
    "late_percent",
    type=float,
    metavar="PERCENT",
    help="What each late day costs [at first: the class's rate].",
)
@click.option(
    "--minutes", type=float, metavar="N", help="A quiz's time from Begin; 0 for no limit."
)
@click.option("--category", metavar="C", help="Its category in the course total, or 'none'.")
@click.option("--section", metavar="S", default="", help="Set the dates of this section only.")
def release(
    assignment: str | None, bank: str | None, practice: bool, section: str, **options: Any
) -> None:
    """Release an assignment or a graded quiz, or change its rules.

    An option that you leave out keeps its value. Once it is released, changing a rule publishes
    nothing: release it with no option to publish your edits.
    """
    from nearbayes.classroom.quizzes import open_for_practice, quiz_name

    if bool(assignment) == bool(bank):
        raise UserError(tr("Give either an ASSIGNMENT or --quiz BANK."))
    rules = {name: value for name, value in options.items() if value is not None}
    if practice and (rules.keys() - {"opens"} or section or not bank):
        raise UserError(
            tr("--practice goes with --quiz BANK, and with no other option but --opens.")
        )
    assignment = assignment or quiz_name(bank or "")
    with opened(assignment) as book:
        from nearbayes.adapters.nbgrader.release import release
        from nearbayes.classroom.times import parse_time

        for name in rules.keys() & {"opens", "due", "closes"}:
            rules[name] = None if rules[name] == "none" else parse_time(rules[name], book.zone)
        rules |= {name: None for name in ("attempts", "minutes") if rules.get(name) == 0}
        if rules.get("category") == "none":
            rules["category"] = ""
        if practice and bank:
            lines = open_for_practice(book, bank, account(), **rules)
        else:
            lines = release(book, assignment, account(), section, bank or "", **rules)
    say(*lines)


@click.command("return")
@click.argument("assignment")
def return_(assignment: str) -> None:
    """Put the feedback into the exchange.

    An assignment that has no closing time closes now.
    """
    with opened(assignment) as book:
        from nearbayes.adapters.nbgrader.release import return_feedback

        lines = return_feedback(book, assignment, account(), show_progress)
    say(*lines)
