"""An assignment's figures as lines for the terminal, or as JSON."""

import json
import math
import textwrap
from collections.abc import Iterator, Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import CLAUSE, COLON, HOW_TO_ACCEPT, WAITING, lateness, mark_warnings
from nearbayes.classroom.summary import Summary, counted_reports
from nearbayes.classroom.times import show_time
from nearbayes.locale import tr
from nearbayes.report import Report
from nearbayes.report.groups import example_line, held_lines, missing_tests, mistake_groups
from nearbayes.text import Language, Text

BAR_WIDTH = 40
MISTAKES_SHOWN = 10


def report_lines(book: Gradebook, summary: Summary, language: Language) -> Iterator[Text | str]:
    results, people = summary.results, summary.people
    due = [tr("due {time}").format(time=show_time(summary.due, book.zone))] if summary.due else []
    yield CLAUSE.join([summary.assignment, *due])
    counts = tr("{scored} of {students} students have a score.")
    yield counts.format(scored=summary.scored, students=len(results))
    if summary.scored:
        yield from _score_lines(summary)
    reports = list(counted_reports(book, results))
    yield from _mistake_lines(reports, language)
    yield from _section(tr("Missing tests"), [test.line for test in missing_tests(reports)])
    late = [COLON.join([people[r.student].label, lateness(r)]) for r in results if r.late]
    yield from _section(tr("Late"), late)
    for status, heading in (*WAITING.items(), ("excused", tr("Excused"))):
        listed = (r for r in results if ("excused" if r.excused else r.status) == status)
        yield from _section(heading, [people[r.student].label for r in listed])
    refused = [r for r in results if set(r.excluded.values()) - {"blank"}]
    heading = tr("Have work that came after closing, over the limit, or undated after the feedback")
    yield from _section(heading, [people[r.student].label for r in refused])
    yield from _section(tr("Held tasks"), held := list(held_lines(reports)))
    yield from [HOW_TO_ACCEPT.format(name=summary.assignment)] if held else ()
    yield from _section(tr("Marks to look at again"), list(mark_warnings(results)))
    if book.release(name := summary.assignment).bank:
        yield from (
            "",
            tr("To see how each question was answered:"),
            f"  nearbayes class key {name}",
        )


def report_json(book: Gradebook, summary: Summary, language: Language) -> str:
    figures = to_builtins(replace(summary, results=(), people={}))
    del figures["results"], figures["people"]
    for mistake in figures["mistakes"]:
        mistake["explanation"] = mistake["explanation"][language]
    reports = list(counted_reports(book, summary.results))
    figures["missing_tests"] = to_builtins(missing_tests(reports))
    figures["held"] = [
        {"student": report.student, "task": task.name, "evidence": task.evidence[language]}
        for report in reports
        for task in report.tasks
        if task.is_held
    ]
    figures["students"] = [
        {
            "student": result.student,
            "name": summary.people[result.student].name,
            "status": result.status,
            "late": result.late,
            "excused": result.excused,
            "score": result.score if result.has_score else None,
            "penalty": result.penalty if result.has_score else 0,
            "tasks": {task.name: task.score if result.has_score else None for task in result.tasks},
            "attempts": len(result.attempts),
            "lapsed_marks": result.marked_elsewhere,
        }
        for result in summary.results
    ]
    return json.dumps(figures, ensure_ascii=False)


def _section(heading: Text, lines: Sequence[Text | str]) -> Iterator[Text | str]:
    if lines:
        yield from ("", Text.verbatim(" ").join([heading, f"({len(lines)})"]))
        yield from (Text.verbatim("  ").join(["", line]) for line in lines)


def _score_lines(summary: Summary) -> Iterator[Text | str]:
    figures = tr("Scores out of {points:g}: mean {mean:g}, median {median:g}")
    yield from (
        "",
        figures.format(points=summary.max_score, mean=summary.mean, median=summary.median),
    )
    step, tallest = summary.max_score / len(summary.distribution), max(summary.distribution)
    for tenth, count in reversed(list(enumerate(summary.distribution))):
        bar = "█" * math.ceil(BAR_WIDTH * count / tallest)
        yield f"  {tenth * step:>5.4g}+ {count:>5} {bar}".rstrip()
    yield from ("", tr("Tasks, hardest first"))
    width = max((len(task.name) for task in summary.hardest_tasks), default=0)
    for task in summary.hardest_tasks:
        yield tr("  {task}  mean {mean:.2f}/{points:g}  {count:>4} with full marks").format(
            task=task.name.ljust(width),
            mean=task.mean,
            points=task.max_score,
            count=task.full_marks,
        )


def _mistake_lines(reports: list[Report], language: Language) -> Iterator[Text | str]:
    if groups := mistake_groups(reports)[:MISTAKES_SHOWN]:
        yield from ("", tr("Commonest mistakes"))
    for group in groups:
        yield f"  {group.heading[language]}"
        details = [group.explanation[language]]
        details += [example_line(group.example)[language]] if group.example else []
        for text in details:
            width, indent = 44 if language == "zh" else 80, " " * 6
            yield from textwrap.wrap(text, width, initial_indent=indent, subsequent_indent=indent)
