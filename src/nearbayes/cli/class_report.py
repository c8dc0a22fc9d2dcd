"""A class's figures as lines for the terminal, or as JSON."""

import json
import math
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nearbayes.text import Language

if TYPE_CHECKING:
    from nearbayes.classroom.standings import Standing, Summary

BAR_WIDTH = 40
MISTAKES_SHOWN = 10
WAITING = {
    "ungraded": "Collected but not graded",
    "unmarked": "To mark by hand",
    "missing": "Missing",
}


def standing_line(standing: "Standing") -> str:
    from nearbayes.classroom.times import show_time

    parts = [
        f"{standing.score:g}/{standing.max_score:g}" if standing.has_score else standing.status
    ]
    if standing.late:
        parts.append(_lateness(standing))
    if standing.due:
        parts.append(f"due {show_time(standing.due)}")
    return f"{standing.student.label}, {standing.assignment}: {'; '.join(parts)}"


def _lateness(standing: "Standing") -> str:
    if not (standing.submitted and standing.due):
        return "late, says the LMS"
    hours = (standing.submitted - standing.due).total_seconds() / 3600
    amount = (
        f"{hours / 24:.1f} days"
        if hours > 48
        else f"{hours:.1f} hours"
        if hours >= 1
        else f"{math.ceil(hours * 60)} min"
    )
    return f"{amount} late" + (f", penalty {standing.penalty:g}" if standing.penalty else "")


def report_lines(summary: "Summary", language: Language) -> Iterator[str]:
    from nearbayes.classroom.times import show_time

    due = f", due {show_time(summary.due)}" if summary.due else ""
    yield f"{summary.assignment}{due}"
    yield f"{summary.scored} of {len(summary.standings)} students have a score."
    if summary.scored:
        yield from _score_lines(summary)
    if summary.mistakes:
        yield from ("", "Commonest mistakes")
    for mistake in summary.mistakes[:MISTAKES_SHOWN]:
        yield f"  {mistake.students:>4}  {mistake.id} ({', '.join(mistake.tasks)})"
        width = 44 if language == "zh" else 80
        yield from textwrap.wrap(
            mistake.explanation[language], width, initial_indent=" " * 8, subsequent_indent=" " * 8
        )
    if late := [standing for standing in summary.standings if standing.late]:
        yield from ("", f"Late ({len(late)})")
        yield from (f"  {standing.student.label}: {_lateness(standing)}" for standing in late)
    for status, heading in WAITING.items():
        if names := [s.student.label for s in summary.standings if s.status == status]:
            yield from ("", f"{heading} ({len(names)})", *(f"  {name}" for name in names))


def _score_lines(summary: "Summary") -> Iterator[str]:
    yield from (
        "",
        f"Scores out of {summary.max_score:g}: mean {summary.mean:g}, median {summary.median:g}",
    )
    step, tallest = summary.max_score / len(summary.distribution), max(summary.distribution)
    for tenth, count in reversed(list(enumerate(summary.distribution))):
        bar = "█" * math.ceil(BAR_WIDTH * count / tallest)
        yield f"  {tenth * step:>5.4g}+ {count:>5} {bar}".rstrip()
    yield from ("", "Tasks, hardest first")
    width = max(len(task.name) for task in summary.hardest_tasks)
    for task in summary.hardest_tasks:
        mean = f"mean {task.mean:.2f}/{task.max_score:g}"
        yield f"  {task.name:<{width}}  {mean}  {task.full_marks:>4} with full marks"


def report_json(summary: "Summary", language: Language) -> str:
    from msgspec import to_builtins
    from msgspec.structs import replace

    figures = to_builtins(replace(summary, standings=()))
    del figures["standings"]
    for mistake in figures["mistakes"]:
        mistake["explanation"] = mistake["explanation"][language]
    figures["students"] = [
        {
            "student": s.student.id,
            "name": s.student.name,
            "status": s.status,
            "late": s.late,
            "score": s.score if s.has_score else None,
            "penalty": s.penalty,
            "tasks": {mark.name: mark.score for mark in s.marks},
        }
        for s in summary.standings
    ]
    return json.dumps(figures, ensure_ascii=False)
