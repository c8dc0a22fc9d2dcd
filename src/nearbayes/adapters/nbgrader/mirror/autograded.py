"""Makes the notebook under `autograded/`, which formgrader and nbgrader's feedback show.

It is built afresh from the release, so no damage to the student's copy can reach nbgrader.
Only the text of their cells comes across, and none of it as HTML.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from nearbayes.classroom.added_cells import CHECK_PREFIX
from nearbayes.course.handout import Json, new_cell, notebook_bytes
from nearbayes.course.notebooks import SourceCell
from nearbayes.files.notebook import Cell, read_notebook
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.report import Report, TaskResult
from nearbayes.report.html import task_html
from nearbayes.submission.reader import MAX_CODE_BYTES, source_suffix
from nearbayes.submission.statements import MAX_STATEMENTS
from nearbayes.text import Language

ELSEWHERE = tr("(no cell of its own)")
MAX_SHOWN = 100_000


def graded_notebook(release: bytes, handed_in: bytes, report: Report, language: Language) -> bytes:
    """Put the student's cells, and each task's result, into the released notebook."""
    released = _released_cells(release)
    results = {task.name: task for task in report.tasks}
    answers, extras, kept = _arranged(released, _cells(report.file, handed_in), list(results))
    cells = []
    for index, cell in enumerate(released):
        if cell.solution:
            text = answers[cell.name].text if cell.name in answers else f"# {ELSEWHERE[language]}"
            cells.append(_shown(cell.kind, text, cell.cell.metadata))
        elif cell.name or cell.kind != "code" or index in kept:
            cells.append(new_cell(cell.kind, cell.cell.text, cell.cell.metadata))
            result = results.get(cell.name.removeprefix(CHECK_PREFIX)) or results.get(cell.name)
            if result and cell.is_test:
                cells[-1]["outputs"] = _outputs(result, language)
        cells += [_shown(extra.cell_type, extra.text) for extra in extras[index]]
    if report.notes:
        cells.insert(0, _shown("markdown", "\n".join(note[language] for note in report.notes)))
    return notebook_bytes(cells)


@lru_cache(1)
def _released_cells(release: bytes) -> list[SourceCell]:
    flagged = ((cell, cell.section("nbgrader").get) for cell in read_notebook(release).cells)
    return [
        SourceCell(cell, _name(cell), grade=bool(flag("grade")), solution=bool(flag("solution")))
        for cell, flag in flagged
    ]


def _name(cell: Cell) -> str:
    name = cell.section("nbgrader").get("grade_id")
    return name if isinstance(name, str) else ""


def _outputs(result: TaskResult, language: Language) -> list[Json]:
    """Return a test cell's feedback and its score, without which nbgrader gives full marks."""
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
    escaped = re.sub(r"[^\w ]|_", lambda found: f"&#{ord(found[0])};", text)
    block = f'<pre class="tex2jax_ignore" style="white-space:pre-wrap">{escaped}</pre>'
    return new_cell("markdown", block, metadata)


def _cells(file: str, data: bytes) -> list[Cell]:
    """Return the graded file's cells. A script is cut before each `def`."""
    if source_suffix(file) == ".py":
        return [Cell("code", piece) for piece in _pieces(decode(data)[:MAX_CODE_BYTES])]
    try:
        return read_notebook(data).cells[:MAX_STATEMENTS]
    except ValueError:
        return []


def _pieces(script: str) -> Iterator[str]:
    pieces = re.split(r"^(?=def )", script, maxsplit=MAX_STATEMENTS, flags=re.M)
    return (piece.rstrip() for piece in pieces if piece.strip())


def _arranged(
    released: list[SourceCell], written: list[Cell], tasks: list[str]
) -> tuple[dict[str, Cell], dict[int, list[Cell]], set[int]]:
    """Match the student's cells to the released ones.

    Returns their answer to each answer cell; their other cells, by the released cell that they
    follow; and the released cells that they left as they were.
    """
    slots = {cell.name: index for index, cell in enumerate(released) if cell.solution}
    fixed = {cell.cell.text: index for index, cell in enumerate(released) if not cell.solution}
    answers = {name: cell for cell in written if (name := _name(cell)) in slots}
    for cell in written:  # as in Python, the last definition counts
        defined = re.findall(r"^def\s+(\w+)", cell.text if cell.cell_type == "code" else "", re.M)
        if task := next((name for name in defined if name in tasks and name in slots), None):
            answers[task] = cell
    places = {id(cell): slots[name] for name, cell in answers.items()}
    extras: dict[int, list[Cell]] = defaultdict(list)
    kept, place = set(), 0
    for cell in written:
        if id(cell) in places:
            place = places[id(cell)]
        elif cell.text in fixed:
            kept.add(place := fixed[cell.text])
        elif cell.text.strip():
            extras[place].append(cell)
    return answers, extras, kept
