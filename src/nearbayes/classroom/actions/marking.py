"""Marks a student's work, chooses the attempt that counts, and changes a rubric."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from nearbayes.classroom import marks
from nearbayes.classroom.actions import action
from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import evidence_lines, mark_warnings, result_line
from nearbayes.locale import tr
from nearbayes.scoring import Result
from nearbayes.store.records import Attempt, ChosenAttempt, Mark, Rubric, RubricItem
from nearbayes.text import COMMA, Text, UserError

MAX_ITEM_LENGTH = 500
NAMES_SHOWN = 10

NO_SUCH_ATTEMPT = tr("{student} has no attempt {number}. Their attempts: {count}.")
OTHER_ANSWER = tr("The answer to {task} that counts is not in that attempt. Name none to mark it.")
BAD_ITEM = tr(
    "An item needs a text of up to {length} characters, and from -{points:g} to {points:g} points."
)
ITEM_SAVED = tr("The rubric is saved. Marks that changed with it: {count}.")
WOULD_EXCEED = tr("That would give {students} more than the {points:g} points of {task}.")


def mark(
    book: Gradebook,
    name: str,
    student: str,
    by: str,
    edits: Mapping[str, marks.Edit],
    attempt: Attempt | None = None,
) -> list[Text]:
    """Change the marks of these tasks in an attempt, or else in the work that counts."""
    with action(book, by, name, [student]) as moves:
        result = book.result(name, student)
        if others := edits.keys() & marks.answered_elsewhere(result, attempt):
            raise UserError(OTHER_ANSWER.format(task=min(others)))
        for task, edit in edits.items():
            marks.edit_mark(book, result, attempt or result.attempt or result.work, task, edit, by)
    results = [book.result(name, student)]
    warnings = *evidence_lines(book, name, results), *mark_warnings(results)
    return [result_line(book, name, student), *moves, *warnings]


def choose(
    book: Gradebook, name: str, student: str, by: str, attempt: Attempt | None
) -> list[Text]:
    """Make this attempt count until a newer one beats it, or with None go back to the rules."""
    key = {"assignment": name, "learner": student}
    with action(book, by, name, [student]) as moves:
        result = book.result(name, student)
        numbers = {each.id: number for number, each in enumerate(result.attempts, 1)}
        old, new = numbers.get(result.chosen or 0), attempt and numbers[attempt.id]
        log_change(book, by, name, student, "chosen", old, new)
        if attempt:
            book.database.put(
                "choices", **key, value=ChosenAttempt(student, attempt.id, max(numbers))
            )
        else:
            book.database.remove("choices", **key)
    return [result_line(book, name, student), *moves]


def numbered_attempt(result: Result, number: int) -> Attempt:
    """Return a student's attempt by its place in the order of hand-in, which counts from 1."""
    if not 1 <= number <= (count := len(result.attempts)):
        raise UserError(NO_SUCH_ATTEMPT.format(student=result.student, number=number, count=count))
    return result.attempts[number - 1]


def change_rubric(
    book: Gradebook,
    name: str,
    task: str,
    by: str,
    number: int | None,
    text: str | None = None,
    points: float | None = None,
    remove: bool = False,
) -> list[Text]:
    """Change or remove an item, in every mark too, or add one if it has no `number`.

    What is left out keeps its value.
    """
    with action(book, by, name) as moves:
        most, old = marks.task_points(book.release(name), task), marks.rubric(book, name, task)
        item = next((item for item in old.items if item.id == number), None)
        if not item and (remove or number is not None):
            raise UserError(marks.NO_SUCH_ITEM.format(task=task, item=number or "–"))
        new = item or RubricItem(old.last_id + 1, "", math.nan)
        new = new if text is None else replace(new, text=" ".join(text.split()))
        new = new if points is None else replace(new, points=round(points, 2))
        marks.require_unicode(new.text)
        if not (remove or (0 < len(new.text) <= MAX_ITEM_LENGTH and abs(new.points) <= most)):
            raise UserError(BAD_ITEM.format(length=MAX_ITEM_LENGTH, points=most))

        def changed(items: tuple[RubricItem, ...]) -> tuple[RubricItem, ...]:
            return tuple(new if i == item else i for i in items if not (remove and i == item))

        given = book.database.records(Mark, "marks", assignment=name, task=task)
        edited = {m: marks.with_items(m, changed(m.items)) for m in given if item in m.items}
        if over := sorted({m.learner for m in edited.values() if (m.score or 0) > most}):
            students = COMMA.join([*over[:NAMES_SHOWN], *["…"] * (len(over) > NAMES_SHOWN)])
            raise UserError(WOULD_EXCEED.format(students=students, points=most, task=task))
        before, after = item and marks.described(item), None if remove else marks.described(new)
        log_change(book, by, name, "", f"{task} rubric", before, after)
        items = changed(old.items) if item else (*old.items, new)
        rubric = Rubric(items, max(old.last_id, new.id))
        book.database.put("rubrics", assignment=name, task=task, value=rubric)
        for was, now in edited.items():
            marks.save_mark(book, name, was, now, by)
    return [ITEM_SAVED.format(count=len(edited)), *moves]
