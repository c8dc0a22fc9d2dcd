"""Reads the questions that staff mark by hand, and the answers in a student's notebook."""

import base64
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course.handout import ANSWER_STUB
from nearbayes.course.notebooks import SourceCell
from nearbayes.course.notebooks.source import Source
from nearbayes.files.notebook import Cell, Json, read_notebook
from nearbayes.report import Report, TaskResult
from nearbayes.submission.notebooks.arrange import Step
from nearbayes.submission.notebooks.handed_in import handed_in
from nearbayes.submission.reader import source_suffix
from nearbayes.text import EMPTY

T = TypeVar("T")

_PICTURE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}
_PLOTTING = re.compile(r"\b(plt|sns)\.|\.(plot|hist|scatter|imshow)\b")


class Written(Struct, frozen=True):
    """An answer as Markdown, with its `pictures`. Its code made the `output` and the `plots`."""

    text: str = ""
    pictures: tuple[bytes, ...] = ()
    output: str = ""
    plots: tuple[bytes, ...] = ()

    @property
    def digest(self) -> str:
        """It leaves out what the code made, since that may differ from one run to the next."""
        return sha256(self.text.encode() + b"\0".join(self.pictures)).hexdigest()[:16]


class WrittenQuestion(Struct, frozen=True):
    """A question and its `model` answer as Markdown. If it `is_text`, the site takes answers."""

    prompt: str = ""
    model: str = ""
    is_text: bool = False


def picture_type(data: bytes) -> str | None:
    return next((kind for start, kind in _PICTURE_TYPES.items() if data.startswith(start)), None)


def questions(source: Source) -> dict[str, WrittenQuestion]:
    """Return the questions by task. A prompt is the released text above the answer's cell."""
    found = {}
    for originals in source.cells.values():
        above: list[str] = []
        for each in originals:
            if each.is_manual:
                stub = source.settings.text_stub
                own = _markdown(each.kind, each.released).replace(stub, "").strip()
                model = _markdown(each.kind, each.solved) if each.solved != each.released else ""
                prompt = "\n\n".join([*above[-2:], own] if each.solution else [own])
                is_text = each.solution and each.kind == "markdown"
                prompt = re.sub(r"<!--.*?-->", "", prompt).strip()
                found[each.task] = WrittenQuestion(prompt, model, is_text)
            is_prose = each.kind == "markdown" and not (each.solution or each.task)
            above = [*above, each.released] if is_prose else []
    return _with_short_names(found, source)


def read_answers(source: Source, files: dict[str, bytes], report: Report) -> dict[str, Written]:
    """Return the answers that are not empty, with the outputs of the run that made `report`."""
    # If the notebook asks for no code, its answers are handed in beside the graded script.
    has_code = any(c.solution and not c.is_manual for cells in source.cells.values() for c in cells)
    work, found = handed_in(source, files, report.file if has_code else ""), {}
    for name, copy in work.copies.items():
        steps = copy.steps
        run = read_notebook(report.notebooks[name]).cells if name in report.notebooks else []
        run = run if len(run) == len(steps) else [Cell()] * len(steps)
        is_notebook = source_suffix(copy.file) == ".ipynb"
        for task, places in _answer_cells(steps, source.cells[name], is_notebook):
            if places:
                found[task] = _written([(steps[at], run[at]) for at in places], work.files)
    return _with_short_names(found, source)


def with_answers(report: Report, source: Source, files: dict[str, bytes]) -> Report:
    """Say of each question in the report whether it was answered, and give the answer's digest."""
    asked, answers = questions(source), read_answers(source, files, report)

    def updated(task: TaskResult) -> TaskResult:
        if task.name not in answers:
            is_unanswered = task.status == "unmarked" and (task.name in asked or not task.answer)
            return replace(task, status="missing", explanation=EMPTY) if is_unanswered else task
        return replace(task, status="unmarked", answer=answers[task.name].digest)

    return replace(report, tasks=tuple(map(updated, report.tasks)))


def _with_short_names(found: dict[str, T], source: Source) -> dict[str, T]:
    """Add the main notebook's tasks without their prefix, as a pytest assignment names them."""
    prefix = f"{source.folder.name}/"
    return {task.removeprefix(prefix): value for task, value in found.items()} | found


def _answer_cells(
    steps: Sequence[Step], originals: Sequence[SourceCell], is_notebook: bool
) -> Iterator[tuple[str, list[int]]]:
    """Yield each question's task with the positions of the cells that answer it.

    Those are its own cell, and the text and plots that the student added right below. A task that
    has no answer cell may be about anything, so it has all that the student wrote.
    """
    written = {
        at
        for at, step in enumerate(steps)
        if (step.is_written and step.text.strip() != ANSWER_STUB) or _has_pictures(step)
    }
    originals = [each for each in originals if each.released or each.solution]
    following = dict(zip(map(id, originals), [*originals[1:], None], strict=True))
    for at, step in enumerate(steps):
        if not step.original.is_manual:
            continue
        if not step.original.solution:
            yield step.original.task, sorted(written) if is_notebook else []
            continue
        added = list(takewhile(lambda other: steps[other].is_added, range(at + 1, len(steps))))
        after = next((other.original for other in steps[at + 1 :] if not other.is_added), None)
        if after is not following[id(step.original)]:
            added = []  # they may be another version of the source's next cell
        kept = [at, *(other for other in added if _is_text_or_plot(steps[other]))]
        yield step.original.task, [place for place in kept if place in written]


def _has_pictures(step: Step) -> bool:
    is_edited_answer = step.original.solution and not step.is_untouched
    return bool(is_edited_answer and step.cell and step.cell.attachments)


def _is_text_or_plot(step: Step) -> bool:
    shown = (output.get("data") for output in (step.cell.outputs if step.cell else ()))
    return step.kind != "code" or bool(_PLOTTING.search(step.text)) or any(map(_picture, shown))


def _written(cells: list[tuple[Step, Cell]], files: dict[str, bytes]) -> Written:
    """Join the student's cells. Each comes with the same cell as the grader ran it, if it did."""
    text = "\n\n".join(_markdown(step.kind, step.text).strip() for step, _ in cells)
    pictures: list[bytes] = []
    outputs: list[Json] = []
    for step, run in cells:
        own = step.cell or Cell()
        outputs += (run.outputs or own.outputs) if step.kind == "code" else ()
        if isinstance(own.attachments, dict):
            pictures += map(_picture, own.attachments.values())
    pictures += (files.get(path, b"") for path in re.findall(r"\]\((?:\./)?([^()\n]+)\)", text))
    plots = [_picture(output.get("data")) for output in outputs]
    printed = (_printed(output) for output, plot in zip(outputs, plots, strict=True) if not plot)
    return Written(
        text,
        tuple(dict.fromkeys(filter(picture_type, pictures))),
        "\n".join(filter(None, printed)),
        tuple(filter(None, plots)),
    )


def _markdown(kind: str, text: str) -> str:
    return f"````python\n{text.strip()}\n````" if kind == "code" else text


def _text(value: object) -> str:
    """Return a text that a notebook keeps as one string or as a list of lines."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()


def _printed(output: Json) -> str:
    data = output.get("data")
    plain = data.get("text/plain") if isinstance(data, dict) else None
    return _text(output.get("text") or plain or output.get("evalue")).rstrip()


def _picture(bundle: object) -> bytes:
    """Return the picture in a MIME bundle, or nothing."""
    if isinstance(bundle, dict):
        for kind in _PICTURE_TYPES.values():
            with suppress(ValueError):
                if picture_type(data := base64.b64decode(_text(bundle.get(f"image/{kind}")))):
                    return data
    return b""
