"""Reports in a terminal. Students' text is printed as text: never as markup or control codes."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text as Styled

from nearbayes.course import Assignment
from nearbayes.feedback import points
from nearbayes.report import Report, TaskResult
from nearbayes.text import Language, Text

Item = TypeVar("Item")

_NEXT = Text(
    "Next: {task}   (nearbayes hint {task})", "下一步：{task}（提示：nearbayes hint {task}）"
)
_DONE = Text("Full marks.", "满分！")
_SUMMARY = Text(
    "{n} graded; mean {mean:.2f} of {maximum:g}; {full} with full marks.",
    "共 {n} 份；平均 {mean:.2f} 分（满分 {maximum:g}）；{full} 份满分。",
)


def plain(text: str, style: str = "") -> Styled:
    return Styled("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), style)


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """A bar on stderr, if that is a terminal."""
    hidden = total < 2 or not sys.stderr.isatty()
    with click.progressbar(
        items, total, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar


def print_json(report: Report, language: Language) -> None:
    click.echo(json.dumps(report.as_json(language)))


def print_report(report: Report, language: Language, next_first: bool = False) -> None:
    console = Console(highlight=False)
    task = report.next_task
    advice = _NEXT.format(task=task.name) if task else _DONE
    lead = plain(advice[language], "bold cyan" if task else "bold green")
    if next_first:
        console.print(lead, end="\n\n")
    heading = f"{report.file or report.assignment}  {points(report.score, report.max_score)}"
    console.print(plain(heading, "bold"))
    for result in report.tasks:
        _print_task(console, result, language)
    for note in report.notes:
        console.print(plain(f"· {note[language]}", "dim"))
    if not next_first:
        console.print(lead)


def print_class(reports: Sequence[Report], assignment: Assignment, language: Language) -> None:
    """Tasks are numbered in the header, so that the table fits a narrow terminal."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(Text("student", "学生")[language], overflow="fold")
    for number in range(1, len(assignment.tasks) + 1):
        table.add_column(f"#{number}", justify="right", no_wrap=True)
    table.add_column(Text("total", "总分")[language], justify="right", no_wrap=True)
    table.add_column(Text("what went wrong", "问题")[language], overflow="fold")
    for report in reports:
        scores = (Styled(f"{task.score:g}", _colour(task)) for task in report.tasks)
        faults = dict.fromkeys(t.mistake or t.status for t in report.tasks if t.status != "passed")
        total = Styled(points(report.score, report.max_score), "bold")
        table.add_row(plain(report.student), *scores, total, plain(", ".join(faults)))
    console = Console(highlight=False)
    console.print(table)
    legend = "  ".join(f"#{i} {name}" for i, name in enumerate(assignment.task_names, 1))
    console.print(plain(legend, "dim"))
    summary = _SUMMARY.format(
        n=len(reports),
        mean=sum(report.score for report in reports) / len(reports),
        maximum=assignment.points,
        full=sum(report.next_task is None for report in reports),
    )
    console.print(plain(summary[language]))


def _print_task(console: Console, task: TaskResult, language: Language) -> None:
    mark = "✓" if task.status == "passed" else "✗"
    line = plain(f"{mark} {task.name}  {points(task.score, task.max_score)}", _colour(task))
    if place := task.location[language]:
        line = Styled.assemble(line, plain(f"   {place}", "dim"))
    console.print(line)
    body = [plain(task.explanation[language])] if task.explanation[language] else []
    if task.example:
        pieces = [plain(task.example.call, "cyan")]
        for label, value in task.example.outcomes():
            pieces.append(Styled.assemble((f"{label[language]} ", "dim"), plain(value)))
        together = Styled("   ").join(pieces)
        body += [together] if together.cell_len < console.width - 2 else pieces
    for part in body:
        console.print(Padding(part, (0, 0, 0, 2), expand=False))


def _colour(task: TaskResult) -> str:
    return "green" if task.status == "passed" else "yellow" if task.score else "red"
