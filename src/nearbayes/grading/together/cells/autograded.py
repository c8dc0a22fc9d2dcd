"""Writes the notebook that goes into `autograded/`, for formgrader and nbgrader's own feedback.

It holds no hidden test, no HTML from the student, and outputs from which nbgrader reads our scores.
"""

import re
from collections.abc import Mapping
from hashlib import md5
from typing import Any

import msgspec

from nearbayes.course.notebooks import SourceNotebook
from nearbayes.files.notebook import Json
from nearbayes.grading.together.cells.markdown import safe_markdown
from nearbayes.grading.together.cells.outcome import MAX_OUTPUTS, MAX_TEXT, Outcome, Output
from nearbayes.grading.together.cells.results import Executed
from nearbayes.report import TaskResult
from nearbayes.submission.notebooks.arrange import Step

MAX_BYTES = 8 * 2**20
"""The most that one notebook keeps of outputs and attached pictures."""

_BASE64 = re.compile(r"[A-Za-z0-9+/\n]+=*\n?")
_IMAGE_TYPES = {"iVBOR": "image/png", "/9j/": "image/jpeg", "R0lGOD": "image/gif"}


class _Room:
    """Counts down what a notebook may still keep."""

    def __init__(self) -> None:
        self._left = MAX_BYTES

    def takes(self, *texts: str) -> bool:
        size = sum(map(len, texts))
        if fits := size <= self._left:
            self._left -= size
        return fits


def autograded_notebook(
    source: SourceNotebook, notebook: Executed, results: Mapping[str, TaskResult]
) -> str:
    room, cells = _Room(), []
    for position, (step, outcome) in enumerate(zip(notebook.steps, notebook.public, strict=True)):
        result = results.get(step.original.task)
        cell = _cell(step, result, room) | {"id": f"cell-{position}"}
        if step.kind == "code":
            outputs = _outputs(outcome, result if step.original.is_test else None, room)
            cell |= {"execution_count": None, "outputs": outputs}
        cells.append(cell)
    kernel = {"name": "python3", "display_name": "Python 3"} | source.kernel
    metadata = {"kernelspec": kernel, "language_info": {"name": source.language}}
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return msgspec.json.encode(whole).decode()


def _cell(step: Step, result: TaskResult | None, room: _Room) -> Json:
    original = step.original
    kind = "code" if step.kind == "code" else "markdown"
    cell: Json = {"cell_type": kind, "metadata": {}, "source": step.public}
    if kind == "markdown" and (step.original.locked or step.is_untouched):
        # Markers need the mark scheme, which only a task's cell has.
        is_task = step.original.locked and original.task
        cell["source"] = original.restored if is_task else original.released
        if isinstance(original.cell.attachments, dict):
            cell["attachments"] = original.cell.attachments
    elif kind == "markdown":
        pictures = _pictures(step.cell.attachments if step.cell else None, room)
        cell |= {"source": safe_markdown(step.public, pictures), "attachments": pictures}
    if original.name:
        settings = original.nbgrader_settings | {"cell_type": kind}
        if step.original.solution and (result.status == "missing" if result else step.is_untouched):
            settings["checksum"] = _checksum(cell["source"], settings)
        cell["metadata"] = {"nbgrader": settings}
    return cell


def _checksum(text: str, settings: Json) -> str:
    """Return nbgrader's checksum. It takes a cell that matches to be unanswered, and gives it 0."""
    parts = [
        text,
        *(settings[key] for key in ("cell_type", "grade", "solution", "locked", "grade_id")),
    ]
    parts += [float(settings["points"])] if settings["grade"] else []
    return md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


def _image(data: Any) -> dict[str, str]:
    """Return a MIME bundle of the picture, if `data` is one in base64."""
    if isinstance(data, str) and _BASE64.fullmatch(data):
        return {kind: data for start, kind in _IMAGE_TYPES.items() if data.startswith(start)}
    return {}


def _pictures(attachments: Any, room: _Room) -> Json:
    return {
        name: picture
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        if isinstance(bundle, dict) and re.fullmatch(r"[\w.%-]+", name)
        for data in bundle.values()
        if (picture := _image(data)) and room.takes(data)
    }


def _outputs(outcome: Outcome, result: TaskResult | None, room: _Room) -> list[Json]:
    """Return a cell's outputs. A test's only result is our score, which nbgrader reads back."""
    outputs = [
        _output(output, may_fail=not (result and result.score))
        for output in outcome.outputs[: 2 * MAX_OUTPUTS]
        if room.takes(output.text, output.markdown, output.image)
    ]
    if result:
        score = {"data": {"text/plain": repr(float(result.score))}, "execution_count": None}
        outputs.append({"output_type": "execute_result", "metadata": {}} | score)
    return outputs


def _output(output: Output, may_fail: bool) -> Json:
    text = output.text[:MAX_TEXT]
    if output.kind == "error" and may_fail:
        name, _, value = text.rpartition("\n")[2].partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": [text]}
    if output.kind not in ("display", "result"):
        stream = "stderr" if output.kind == "stderr" and may_fail else "stdout"
        return {"output_type": "stream", "name": stream, "text": text}
    data = {"text/plain": text} | _image(output.image)
    if output.markdown:
        data["text/markdown"] = safe_markdown(output.markdown[:MAX_TEXT])
    return {"output_type": "display_data", "data": data, "metadata": {}}
