"""The staff's pages for marking one question across the class, and for a sheet of marks."""

from typing import Annotated
from urllib.parse import urlencode
from zlib import crc32

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import Response

from nearbayes.classroom import marks
from nearbayes.classroom.actions import marking
from nearbayes.classroom.answers import questions, read_answer
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.mark_sheet import blank_sheet, import_marks, parse_points
from nearbayes.classroom.summary import held_reports
from nearbayes.locale import tr
from nearbayes.scoring import Result
from nearbayes.scoring.answers import answers_in
from nearbayes.store.records import Answer, Rubric
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext
from nearbayes.web.request.forms import Field, Flag, attachment
from nearbayes.web.request.markdown import answer_html
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import (
    StaffGradebook,
    address,
    author,
    done,
    released,
    uploaded,
)

router = APIRouter(prefix="/class/marking/{name}")


CHANGED = tr(
    "Your mark was not saved: this answer or its mark changed after you opened it. "
    "Look at it again, and save if your mark still holds."
)
RUBRIC_CHANGED = tr(
    "Your mark was not saved: the rubric changed after you opened this page. "
    "Look at it again, and save if your mark still holds."
)
ITEM_CHANGED = tr("Someone else has just changed this item. Reload the page to see it.")


@router.get("")
def overview(context: CurrentContext, book: StaffGradebook, name: str) -> Response:
    release, results = book.release(released(book, name)), book.results(name)
    asked = [
        (task, _address(name, task), list(_states(results, task).values()))
        for task in release.points
        if task in release.manual
    ]
    held = [(report, results[report.student]) for report in held_reports(book, results.values())]
    return context.page(
        "marking.html", book=book, name=name, asked=asked, held=held, version=marks.version
    )


@router.get("/answer")
def show(
    context: CurrentContext, book: StaffGradebook, name: str, task: str, student: str = ""
) -> Response:
    """Show this student's answer, or else the first that waits for a mark."""
    question = questions(book, released(book, name), context.language).get(task)
    people = book.people()
    results = book.results(name, people.values())
    states = _states(results, task)
    student = student or _next_waiting(states, "") or next(iter(states or people), "")
    if not question or student not in results:
        raise Refusal(404)
    result = results[student]
    answer = result.answers.get(task)
    order = [other for other in results if other in states or other == student]
    at, rubric = order.index(student), marks.rubric(book, name, task)
    return context.page(
        "mark_answer.html",
        book=book,
        release=book.release(name),
        title=book.title(name),
        task=task,
        question=question,
        people=people,
        states=states,
        result=result,
        answer=answer,
        written=answer_html(read_answer(book, name, answer)),
        undated=[answer_html(read_answer(book, name, each)) for each in _undated(result, task)],
        mark=next((m for m in (*result.marks, *result.all_marks[::-1]) if m.task == task), None),
        rubric=rubric,
        seen=marks.version(result, task),
        rubric_seen=_rubric_version(rubric),
        before=_address(name, task, order[at - 1]),
        after=_address(name, task, order[(at + 1) % len(order)]),
    )


@router.post("/answer")
def save(
    context: CurrentContext,
    book: StaffGradebook,
    name: str,
    task: Field,
    student: Field,
    seen: Field,
    item: Annotated[tuple[int, ...], Form()] = (),
    score: Field = "",
    bonus: Field = "",
    comment: Field = "",
    rubric_seen: Field = "",
) -> Response:
    """Replace the mark by the form's, and go on to the next answer that waits."""
    if task not in book.release(released(book, name)).manual:
        raise Refusal(404)
    edit = marks.Edit(parse_points(score), item, parse_points(bonus) or 0, comment.strip())
    with book.database.transaction():
        result = book.result(name, student)
        if marks.version(result, task) != seen:
            return done(context, _address(name, task, student), CHANGED)
        if set(rubric_seen.split()) - set(_rubric_version(marks.rubric(book, name, task)).split()):
            return done(context, _address(name, task, student), RUBRIC_CHANGED)
        is_scored = edit.score is not None or bool(item)
        if not (is_scored or _states({student: result}, task).get(student) == "marked"):
            raise UserError(tr("Tick an item, or give points. To pass over this answer, press →."))
        marking.mark(book, name, student, author(context), {task: edit})
    if not is_scored:
        here = f"{_address(name, task, student)}&{urlencode({'saved': student})}"
        return done(context, here, tr("The score is removed, and this answer waits for a mark."))
    following = _next_waiting(_states(book.results(name), task), student)
    url = f"{_address(name, task, following or student)}&{urlencode({'saved': student})}"
    return done(context, url, *[] if following else [tr("Saved. No other answer is waiting.")])


@router.post("/rubric")
def change_rubric(
    context: CurrentContext,
    book: StaffGradebook,
    name: str,
    task: Field,
    student: Field = "",
    item: Annotated[int | None, Form()] = None,
    seen: Field = "",
    text: Field = "",
    points: Field = "",
    remove: Flag = False,
) -> Response:
    with book.database.transaction():
        for old in marks.rubric(book, released(book, name), task).items:
            if old.id == item and seen != f"{old.points:g} {old.text}":
                raise UserError(ITEM_CHANGED)
        where = book, name, task, author(context)
        lines = marking.change_rubric(*where, item, text, parse_points(points), remove)
    return done(context, _address(name, task, student), *(lines if item else ()))


@router.get("/sheet")
def sheet(book: StaffGradebook, name: str) -> Response:
    data = rows_bytes(blank_sheet(book, released(book, name)), ".xlsx")
    return attachment(f"{name}-marks.xlsx", data)


@router.post("/upload")
def upload(
    context: CurrentContext, book: StaffGradebook, name: str, file: UploadFile | None = None
) -> Response:
    lines = import_marks(book, released(book, name), *uploaded(file), author(context))
    return done(context, address("marking", name), *lines)


def _states(results: dict[str, Result], task: str) -> dict[str, str]:
    """Say "marked", "waiting" or "changed" of each student who has an answer or a mark."""
    states = {}
    for student, result in results.items():
        if any(mark.task == task and mark.score is not None for mark in result.marks):
            states[student] = "marked"
        elif task in result.answers:
            states[student] = "changed" if task in result.marked_elsewhere else "waiting"
    return states


def _rubric_version(rubric: Rubric) -> str:
    """Return a word for each item, which changes when the item does."""
    return " ".join(f"{i.id}:{crc32(marks.described(i).encode())}" for i in rubric.items)


def _undated(result: Result, task: str) -> list[Answer]:
    """Return the other answers that may be newer, since nobody knows when they came in."""
    found = {
        digest: Answer(result.student, task, digest, None, attempt.id)
        for attempt in result.attempts
        if not attempt.at and (digest := answers_in(attempt).get(task))
    }
    return [each for digest, each in found.items() if digest != result.answers[task].digest]


def _next_waiting(states: dict[str, str], student: str) -> str | None:
    waiting = [other for other in states if states[other] != "marked" and other != student]
    return min(waiting, key=lambda other: (other < student, other), default=None)


def _address(name: str, task: str, student: str = "") -> str:
    return f"{address('marking', name, 'answer')}?{urlencode({'task': task, 'student': student})}"
