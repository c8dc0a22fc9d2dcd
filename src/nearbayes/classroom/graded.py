"""The notebook under `autograded/`, which formgrader and `nbgrader generate_feedback` show.

It is built afresh from the release, so no damage to the student's copy can reach nbgrader.
Only the text of their cells comes across, and none of it as HTML.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from nearbayes.classroom.notebooks import CHECK_PREFIX
from nearbayes.course.handout import Json, new_cell, notebook_bytes
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.report import Report, TaskResult
from nearbayes.report.html import task_html
from nearbayes.submission.notebook import Cell
from nearbayes.submission.reader import (
    MAX_CODE_BYTES,
    MAX_FILE_BYTES,
    source_suffix,
)
from nearbayes.submission.statements import MAX_STATEMENTS
from nearbayes.text import Language

ELSEWHERE = tr("(no cell of its own)")
MAX_SHOWN = 100_000


class Graded(Struct, frozen=True):
    """A report, with fingerprints of the work and of the grader that it came from."""

    report: Report
    work: str
    grader: str


class _Metadata(Struct):
    nearbayes: Graded


class _GradedNotebook(Struct):
    metadata: _Metadata


class _Cell(Cell):
    metadata: Any = None

    @property
    def name(self) -> str | None:
        marks = self.metadata.get("nbgrader") if isinstance(self.metadata, dict) else None
        name = marks.get("grade_id") if isinstance(marks, dict) else None
        return name if isinstance(name, str) else None

    def has(self, flag: str) -> bool:
        return bool(self.name and self.metadata["nbgrader"].get(flag))


class _Notebook(Struct):
    cells: list[_Cell]


def read_graded(path: Path) -> Graded | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_GradedNotebook).metadata.nearbayes
    except (OSError, msgspec.DecodeError):
        return None


def graded_notebook(release: bytes, submission: Path, graded: Graded, language: Language) -> bytes:
    released = msgspec.json.decode(release, type=_Notebook).cells
    results = {task.name: task for task in graded.report.tasks}
    answers, extras, kept = _arranged(
        released, _cells(submission / graded.report.file), list(results)
    )
    cells = []
    for index, cell in enumerate(released):
        if cell.has("solution"):
            answer = answers.get(cell.name or "")
            text = answer.text if answer else f"# {ELSEWHERE[language]}"
            cells.append(_shown(cell.cell_type, text, cell.metadata))
        elif cell.name or cell.cell_type != "code" or index in kept:
            cells.append(new_cell(cell.cell_type, cell.text, cell.metadata))
            if result := cell.has("grade") and results.get(
                (cell.name or "").removeprefix(CHECK_PREFIX)
            ):
                cells[-1]["outputs"] = _outputs(
                    result, cell.metadata["nbgrader"]["points"], language
                )
        cells += [_shown(extra.cell_type, extra.text) for extra in extras[index]]
    if graded.report.notes:
        cells.insert(0, _shown("markdown", "\n".join(n[language] for n in graded.report.notes)))
    return notebook_bytes(cells, nearbayes=graded)


def rescaled(result: TaskResult, points: float) -> TaskResult:
    """The instructor may have changed a task's points in the source notebook."""
    if points == result.max_score:
        return result
    score = min(round(result.score / result.max_score * points, 2), points)
    return msgspec.structs.replace(result, score=score, max_score=points)


def _outputs(result: TaskResult, points: float, language: Language) -> list[Json]:
    """nbgrader reads a cell's score from its result, and gives full marks if there is none."""
    result = rescaled(result, points)
    explained = {"text/html": task_html(result, language), "text/plain": result.message(language)}
    score = {"text/plain": repr(float(result.score))}
    return [
        {"output_type": "display_data", "data": explained, "metadata": {}},
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None},
    ]


def _shown(kind: str, text: str, metadata: Json | None = None) -> Json:
    text = text[:MAX_SHOWN]
    if kind == "code":
        return new_cell("code", text, metadata)
    # Formgrader does not sanitise Markdown. Inside one line of <pre>, it is not parsed at all.
    escaped = "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in text)
    block = f'<pre class="tex2jax_ignore" style="white-space:pre-wrap">{escaped}</pre>'
    return new_cell("markdown", block, metadata)


def _cells(path: Path) -> list[_Cell]:
    """The graded file's cells. A script is cut before each `def`; an unreadable file has none."""
    try:
        if path.is_symlink() or path.stat().st_size > MAX_FILE_BYTES:
            return []
        text = decode(path.read_bytes())
        if source_suffix(path.name) == ".py":
            return [_Cell("code", piece) for piece in _pieces(text[:MAX_CODE_BYTES])]
        return msgspec.json.decode(text, type=_Notebook).cells[:MAX_STATEMENTS]
    except (OSError, msgspec.DecodeError, RecursionError):
        return []


def _pieces(script: str) -> Iterator[str]:
    pieces = re.split(r"^(?=def )", script, maxsplit=MAX_STATEMENTS, flags=re.M)
    return (piece.rstrip() for piece in pieces if piece.strip())


def _arranged(
    released: list[_Cell], written: list[_Cell], tasks: list[str]
) -> tuple[dict[str, _Cell], dict[int, list[_Cell]], set[int]]:
    """The student's answer to each answer cell; their other cells, by the released cell that
    they follow; and the released cells that they left as they were."""
    slots = {cell.name: index for index, cell in enumerate(released) if cell.has("solution")}
    fixed = {cell.text: index for index, cell in enumerate(released) if not cell.has("solution")}
    answers = {cell.name: cell for cell in written if cell.name and cell.name in slots}
    for cell in written:  # as in Python, the last definition counts
        defined = re.findall(r"^def\s+(\w+)", cell.code, re.M)
        if task := next((name for name in defined if name in tasks and name in slots), None):
            answers[task] = cell
    places = {id(cell): slots[name] for name, cell in answers.items()}
    extras: dict[int, list[_Cell]] = defaultdict(list)
    kept, place = set(), 0
    for cell in written:
        if id(cell) in places:
            place = places[id(cell)]
        elif cell.text in fixed:
            kept.add(place := fixed[cell.text])
        elif cell.text.strip():
            extras[place].append(cell)
    return answers, extras, kept
