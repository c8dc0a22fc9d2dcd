"""A report as HTML. Everything in it is escaped, and styles are inline so that it fits any page."""

import os
import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from nearbayes.files.write import cannot_write
from nearbayes.locale import tr
from nearbayes.report import PRINTED, Example, Report, TaskResult
from nearbayes.text import Language, Text, UserError

_PASSED, _PARTLY, _FAILED, _QUIET = "#1a7f37", "#9a6700", "#c62828", "#59636e"
_CODE = "font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.9em"
_WRAP = "white-space:pre-wrap;overflow-wrap:anywhere"
_COMMENT = tr("Instructor's comment")

Advice = Callable[[TaskResult], Text | None]
"""A function that gives a last line for a task, such as what to read."""


def points(score: float, maximum: float) -> str:
    return f"{score:g}/{maximum:g}" if maximum else f"{score:g}"


def sign(task: TaskResult) -> str:
    return "✗" if task.needs_work else "✓" if task.status == "passed" else "…"


def _plain(text: str) -> str:
    return f'<div style="{_WRAP}">{escape(text)}</div>'


def task_html(
    task: TaskResult,
    language: Language,
    advice: Text | None = None,
    prose: Callable[[str], str] = _plain,
) -> str:
    """Return one task's box. `prose` turns the Markdown of staff's comment into safe HTML."""
    colours = {"passed": _PASSED, "unmarked": _QUIET}
    colour = colours.get(task.status, _PARTLY if task.score else _FAILED)
    waits = task.status == "unmarked"
    score = f"–/{task.max_score:g}" if waits else points(task.score, task.max_score)
    parts = [
        f'<div><b style="color:{colour}">{sign(task)}</b> '
        f'<b style="{_CODE}">{escape(task.name)}</b>'
        f'<b style="float:right;color:{colour}">{score}</b></div>'
    ]
    if explanation := task.explanation[language]:
        parts.append(f'<div style="margin-top:.4em;{_WRAP}">{escape(explanation)}</div>')
    if task.comment:
        label = f"<b>{escape(_COMMENT[language])}</b>"
        parts.append(
            f'<div class="prose" style="margin-top:.4em">{label}{prose(task.comment)}</div>'
        )
    if task.example:
        parts.append(_example_html(task.example, language))
    line = f' data-line="{task.line:d}"' if task.line else ""
    if task.repair:
        found = escape(task.repair.message[language])
        parts.append(f'<div{line} style="font-weight:bold;{_WRAP}">{found}</div>')
    elif place := task.location[language]:
        parts.append(f'<div{line} style="color:{_QUIET};font-size:.85em">{escape(place)}</div>')
    if advice:
        parts.append(
            f'<div style="color:{_QUIET};font-size:.85em">{escape(advice[language])}</div>'
        )
    style = f"border-left:4px solid {colour};background:#f6f8fa;color:#1f2328;padding:.7em 1em"
    # `tex2jax_ignore` keeps a notebook page's MathJax away from dollar signs in students' text.
    return (
        f'<div class="tex2jax_ignore" style="{style};margin:.6em 0;border-radius:4px">'
        f"{''.join(parts)}</div>"
    )


def report_html(
    report: Report, title: Text, language: Language, advice: Advice = lambda task: None
) -> str:
    """Return a whole page that needs no other file."""
    heading = escape(f"{title[language]} · {report.student}")
    notes = "".join(f"<li>{escape(note[language])}</li>" for note in report.notes)
    return f"""<!doctype html>
<html lang="{"zh-Hans" if language == "zh" else "en"}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';style-src 'unsafe-inline'">
<title>{heading}</title>
<body style="font:16px/1.55 system-ui,sans-serif;max-width:46em;margin:2em auto;padding:0 1em">
<h1 style="font-size:1.4em;{_WRAP}">{heading}</h1>
<p style="font-size:2em;margin:.2em 0"><b>{points(report.score, report.max_score)}</b></p>
{"".join(task_html(task, language, advice(task)) for task in report.tasks)}
<ul style="color:{_QUIET};overflow-wrap:anywhere">{notes}</ul>
</body>
</html>
"""


class Pages:
    """A folder with one page per student, named after the student."""

    def __init__(
        self, folder: Path, title: Text, language: Language, advice: Advice = lambda task: None
    ) -> None:
        self._folder, self._title, self._language = folder, title, language
        self._advice = advice
        self._taken: set[str] = set()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = tr("Cannot make the folder {folder}: {cause}.")
            raise UserError(problem.format(folder=folder, cause=error.strerror)) from None

    def write(self, report: Report) -> None:
        stem = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", report.student)
        stem = stem.encode(errors="replace")[:200].decode(errors="ignore")
        while stem.casefold() in self._taken:  # some file systems ignore case
            stem += "_"
        self._taken.add(stem.casefold())
        page = report_html(report, self._title, self._language, self._advice)
        path = os.fsencode(self._folder) + f"/{stem}.html".encode()  # UTF-8 in any locale
        try:
            Path(os.fsdecode(path)).write_text(page, encoding="utf-8", errors="replace")
        except OSError as error:
            raise cannot_write(error.filename, error) from None


def _example_html(example: Example, language: Language) -> str:
    parts = example.outcomes()
    if printed := example.printed_lines():
        parts.append((PRINTED, "".join(f"\n{line}" for line in printed)))
    outcomes = "".join(
        f'\n<span style="color:{_QUIET}">{label[language]}</span> {escape(value)}'
        for label, value in parts
    )
    style = f"{_CODE};{_WRAP};background:#fff;padding:.5em .7em;margin:.5em 0;border-radius:4px"
    return f'<div style="{style}">{escape(example.call)}{outcomes}</div>'
