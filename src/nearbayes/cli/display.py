"""Reports in a terminal. Students' text is printed as text: never as markup or control codes."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click

from nearbayes.course import Assignment
from nearbayes.locale import tr
from nearbayes.report import MISSING_PACKAGE, PRINTED, Example, Report, TaskResult
from nearbayes.report import printable as printable
from nearbayes.report.groups import (
    MistakeGroup,
    held_lines,
    missing_tests,
    mistake_groups,
    timeout_line,
)
from nearbayes.report.html import points, sign
from nearbayes.text import COMMA, Language, Text

Item = TypeVar("Item")

GROUPS_SHOWN = 5

_NEXT = tr("Next: {task}   (nearbayes hint {task})")
_NEXT_ON_SITE = tr("Next: {task}   (see {page})")
_DONE = tr("Full marks.")
_WAITING = tr("The rest is marked by hand.")
_HELD = tr("Next: {task}, whose pass could not be confirmed.")
_SUMMARY = tr("{n} graded; mean {mean:.2f} of {maximum:g}; {full} with full marks.")
_SUMMARY_SO_FAR = tr(
    "{n} graded; mean {mean:.2f} of {maximum:g} before marking by hand (?); "
    "{full} have lost no mark so far."
)


def say(*lines: Text | str, err: bool = False) -> None:
    """Print each line in the user's language. A string is data, and is printed as it is."""
    language = click.get_current_context().obj.language
    for line in lines:
        click.echo(printable(Text.verbatim(line)[language]), err=err)


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items, and show a progress bar if stderr is a terminal."""
    hidden = total < 2 or not sys.stderr.isatty()
    with click.progressbar(
        items, total, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar


def print_json(report: Report, language: Language) -> None:
    click.echo(json.dumps(report.as_json(language)))


def print_report(
    report: Report, language: Language, next_first: bool = False, page: str = ""
) -> None:
    """Print a report. One from a site's `page` refers to that, as its course may not be here."""
    upcoming = report.next_task or next((task for task in report.tasks if task.is_held), None)
    if page and upcoming and upcoming.is_penalty:
        advice = Text.verbatim(page)
    elif upcoming:
        advice = _HELD if upcoming.is_held else _NEXT_ON_SITE if page else _NEXT
        advice = advice.format(task=printable(upcoming.name), page=page)
    else:
        advice = _WAITING if any(task.status == "unmarked" for task in report.tasks) else _DONE
    with_options = click.get_current_context().obj.with_options
    lead = click.style(
        with_options(advice[language]), fg="cyan" if upcoming else "green", bold=True
    )
    heading = f"{report.file or report.assignment}  {points(report.score, report.max_score)}"
    lines = [click.style(printable(heading), bold=True)]
    for task in report.tasks:
        lines += _task_lines(task, language)
        if not page and (reading := _reading(task)):
            lines.append(click.style(f"  {with_options(reading[language])}", dim=True))
    for note in report.notes:
        lines.append(click.style(_wrapped(note[language], "· ", language), dim=True))
    click.echo("\n".join([lead, "", *lines] if next_first else [*lines, lead]))


def print_repairs(report: Report, language: Language) -> None:
    """Print the lines that were located, for a report whose scores are on the screen already."""
    tasks = {task.repair: task for task in reversed(report.tasks)}
    for repair in dict.fromkeys(task.repair for task in report.tasks):
        if repair:
            said = f"{tasks[repair].name}: {repair.message[language]}"
            click.secho(_wrapped(said, "→ ", language), bold=True)


def print_group(group: MistakeGroup, language: Language) -> None:
    """Print how many students share a mistake, with its explanation and one example."""
    click.secho(printable(group.heading[language]), bold=True)
    click.echo(_wrapped(group.explanation[language], "  ", language))
    for line in _example_lines(group.example, language) if group.example else ():
        click.echo(line)


def print_class(reports: Sequence[Report], language: Language) -> None:
    """Print a row for each student, then the mistakes that several share.

    Tasks are numbered in the header, so that the table fits a narrow terminal.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text as Styled

    names = [task.name for task in reports[0].tasks]  # with the written questions
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(tr("student")[language], overflow="fold")
    for number in range(1, len(names) + 1):
        table.add_column(f"#{number}", justify="right", no_wrap=True)
    table.add_column(tr("total")[language], justify="right", no_wrap=True)
    table.add_column(tr("what went wrong")[language], overflow="fold")
    for report in reports:
        scores = (Styled(_score(task), _colour(task)) for task in report.tasks)
        lost = (task for task in report.tasks if task.needs_work or task.is_held)
        faults = dict.fromkeys("held" if t.is_held else t.mistake or t.status for t in lost)
        total = Styled(points(report.score, report.max_score), "bold")
        table.add_row(Styled(printable(report.student)), *scores, total, Styled(", ".join(faults)))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    legend = "  ".join(f"#{i} {name}" for i, name in enumerate(names, 1))
    click.secho(legend, dim=True)
    by_hand = any(task.status == "unmarked" for report in reports for task in report.tasks)
    summary = (_SUMMARY_SO_FAR if by_hand else _SUMMARY).format(
        n=len(reports),
        mean=sum(report.score for report in reports) / len(reports),
        maximum=reports[0].max_score,
        full=sum(not any(t.needs_work or t.is_held for t in report.tasks) for report in reports),
    )
    for group in mistake_groups(reports)[:GROUPS_SHOWN]:
        if len(group.students) > 1:
            print_group(group, language)
    say(*(test.line for test in missing_tests(reports)))
    say(*held_lines(reports if reports[1:] else ()), summary)  # a single report has shown its own


def print_warnings(reports: Sequence[Report], assignment: Assignment) -> None:
    """Say, on stderr, where a time limit or a missing package may have cost marks."""
    if slow := sum(any(task.status == "timeout" for task in each.tasks) for each in reports):
        say(timeout_line(slow, assignment), err=True)
    for package in sorted({name for report in reports for name in report.missing_packages}):
        students = (report.student for report in reports if package in report.missing_packages)
        say(MISSING_PACKAGE.format(package=package, students=COMMA.join(students)), err=True)


def _task_lines(task: TaskResult, language: Language) -> Iterator[str]:
    score = f"?/{task.max_score:g}" if task.is_held else points(task.score, task.max_score)
    head = click.style(f"{sign(task)} {printable(task.name)}  {score}", _colour(task))
    place = printable(task.location[language])
    yield f"{head}   {click.style(place, dim=True)}" if place else head
    for text in filter(None, (task.explanation[language], task.evidence[language])):
        yield _wrapped(text, "  ", language)
    if task.example:
        yield from _example_lines(task.example, language)
    if task.repair:
        yield click.style(_wrapped(task.repair.message[language], "  ", language), bold=True)


def _reading(task: TaskResult) -> Text | None:
    """Return where the course's lessons treat the mistake that was named."""
    if not task.mistake:
        return None
    from nearbayes.study.lessons import Lessons

    return Lessons(click.get_current_context().obj.course).advice(task)


def _example_lines(example: Example, language: Language) -> Iterator[str]:
    pieces = [click.style(printable(line), "cyan") for line in example.call.splitlines()]
    for label, value in example.outcomes():
        pieces.append(f"{click.style(label[language], dim=True)} {printable(value)}")
    together = "  " + "   ".join(pieces)
    fits = len(click.unstyle(together)) < shutil.get_terminal_size().columns - 6
    yield together if fits and "\n" not in example.call else "  " + "\n  ".join(pieces)
    if printed := example.printed_lines():
        yield click.style(f"  {PRINTED[language]}", dim=True)
        yield from (click.style("  │ ", dim=True) + line for line in printed)


def _wrapped(text: str, indent: str, language: Language) -> str:
    """Indent and wrap a paragraph. Chinese may break anywhere, so the terminal wraps it."""
    if language == "zh" or not sys.stdout.isatty():
        return indent + printable(text)
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent="  ")


def _score(task: TaskResult) -> str:
    return "?" if task.status == "unmarked" else f"{task.score:g}"


def _colour(task: TaskResult) -> str:
    colours = {"passed": "green", "unmarked": "cyan"}
    return colours.get(task.status, "yellow" if task.score else "red")
