"""Marks that staff give by hand, and the rubrics that they give them with."""

import math
from collections.abc import Callable, Collection, Iterable
from hashlib import sha256

import msgspec
from msgspec.structs import asdict, replace

from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.learning.answers import answers_in
from nearbayes.learning.results import Result
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Mark, Release, ReplacedMark, Rubric, RubricItem
from nearbayes.text import COMMA, UserError

MAX_ITEM_LENGTH = 500

NO_SUCH_TASK = tr("{name} has no task {task!r}. Choose one of: {known}.")
OUT_OF_RANGE = tr(
    "{task} is marked from 0 to {points:g}, so {score:g} cannot be. Give more as a bonus."
)
BAD_BONUS = tr("A bonus is from 0 to the assignment's {points:g} points, so {bonus:g} cannot be.")
NO_SUCH_ITEM = tr("The rubric of {task} has no item {item}.")
BAD_ITEM = tr(
    "An item needs a text of up to {length} characters, and from -{points:g} to {points:g} points."
)
NOT_HELD = tr(
    "There is nothing to accept: {task} is not held in the work of {student} that counts, or newer "
    "work has not been graded yet."
)
ITEM_SAVED = tr("The rubric is saved. Marks that changed with it: {count}.")
WOULD_EXCEED = tr("That would give {students} more than the {points:g} points of {task}.")


def mark(
    book: Gradebook,
    name: str,
    student: str,
    task: str,
    by: str,
    *,
    score: float | None = None,
    items: Collection[int] = (),
    bonus: float | None = None,
    comment: str | None = None,
    clear: bool = False,
    result: Result | None = None,
) -> None:
    """Change a task's mark, after removing it if `clear`. What is left out keeps its value.

    `score` and the rubric's `items` are added together, and replace the earlier score and items.
    Pass the student's `result` if it has been read in this transaction.
    """
    _require_unicode(comment or "")
    with book.database.transaction():
        release, result = book.release(name), result or book.result(name, student)
        points = max(task_points(release, task), _claimed(result, task))  # with extra credit
        new = _current_mark(result, task, clear)
        if score is not None and not abs(score) <= points:
            raise UserError(OUT_OF_RANGE.format(task=task, points=points, score=score))
        if items:
            known = {item.id: item for item in rubric(book, name, task).items}
            if unknown := set(items) - known.keys():
                raise UserError(NO_SUCH_ITEM.format(task=task, item=min(unknown)))
            chosen = (item for item in known.values() if item.id in items)
            new = _with_items(replace(new, adjustment=score or 0), chosen)
        elif score is not None:
            new = replace(new, score=score, items=(), adjustment=0)
        if (items or score is not None) and not 0 <= (new.score or 0) <= points:
            raise UserError(OUT_OF_RANGE.format(task=task, points=points, score=new.score))
        if bonus is not None:
            if not 0 <= bonus <= (most := sum(release.points.values())):
                raise UserError(BAD_BONUS.format(points=most, bonus=bonus))
            auto = next(grade.auto for grade in result.tasks if grade.name == task)
            if bonus and new.score is None and auto is None:
                raise UserError(tr("Give {task} a score as well as a bonus.").format(task=task))
            new = replace(new, extra=bonus)
        new = new if comment is None else replace(new, comment=comment)
        save_mark(book, name, new, by, clear=clear)


def claimed_score(result: Result, task: str) -> float:
    """Return the score that accepting a held task gives it."""
    if result.waiting or not (claimed := _claimed(result, task)):
        raise UserError(NOT_HELD.format(task=task, student=result.student))
    return claimed


def save_mark(
    book: Gradebook, name: str, new: Mark, by: str, marker: str = "", clear: bool = False
) -> None:
    """Store a mark without checking it.

    An empty one gives way to the last mark for another answer or, with `clear`, removes them all.
    `marker` is whose mark it remains, if not that of whoever changes it.
    """
    key = {"assignment": name, "learner": new.learner, "task": new.task}
    with book.database.transaction():
        old = book.database.record(Mark, "marks", **key) or Mark("", "", None, None)
        new = replace(new, replaced=_replaced(book, name, old, new) if old.task else ())
        if new.is_empty and new.replaced and not clear:
            *earlier, last = new.replaced
            restored = Mark(new.learner, new.task, **asdict(last), replaced=tuple(earlier))
            new = old if (old.attempt, old.score) == (last.attempt, last.score) else restored
        before, after = _logged(old), _logged(new)
        is_changed = old != replace(new, by=old.by)
        if old.task and is_changed and before == after:  # the same mark, for other work
            log_change(book, by, name, new.learner, f"{new.task} confirmed", False, True)
        for field in after:
            what = f"{new.task} {field}"
            log_change(book, by, name, new.learner, what, before[field], after[field])
        if new.is_empty:
            book.database.remove("marks", **key)
        elif is_changed:
            book.database.put("marks", **key, value=replace(new, by=marker or by))


def version(result: Result, task: str) -> str:
    """Return a text that changes whenever the task's mark or its written answer does."""
    marks = [each for each in (*result.marks, *result.lapsed) if each.task == task]
    state = [(m.adjustment, [i.id for i in m.items]) if m.items else m.score for m in marks]
    answer = result.answers.get(task)
    parts = state, [(m.comment, m.extra) for m in marks], answer and answer.digest
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def task_points(release: Release, task: str) -> float:
    if task not in release.points:
        known = COMMA.join(release.points)
        raise UserError(NO_SUCH_TASK.format(name=release.name, task=task, known=known))
    return release.points[task]


def rubric(book: Gradebook, name: str, task: str) -> Rubric:
    return book.database.record(Rubric, "rubrics", assignment=name, task=task) or Rubric()


def change_rubric(
    book: Gradebook,
    name: str,
    task: str,
    by: str,
    number: int | None,
    text: str | None = None,
    points: float | None = None,
    remove: bool = False,
) -> list[str]:
    """Change or remove an item, in every mark too, or add one if it has no `number`.

    Returns the students who had it. What is left out keeps its value.
    """
    with book.database.transaction():
        most, old = task_points(book.release(name), task), rubric(book, name, task)
        item = next((item for item in old.items if item.id == number), None)
        if not item and (remove or number is not None):
            raise UserError(NO_SUCH_ITEM.format(task=task, item=number or "–"))
        new = item or RubricItem(old.last_id + 1, "", math.nan)
        new = new if text is None else replace(new, text=" ".join(text.split()))
        new = new if points is None else replace(new, points=round(points, 2))
        _require_unicode(new.text)
        if not (remove or (0 < len(new.text) <= MAX_ITEM_LENGTH and abs(new.points) <= most)):
            raise UserError(BAD_ITEM.format(length=MAX_ITEM_LENGTH, points=most))

        def changed(items: Iterable[RubricItem]) -> tuple[RubricItem, ...]:
            return tuple(new if i == item else i for i in items if not (remove and i == item))

        given = book.database.records(Mark, "marks", assignment=name, task=task)
        marks = [_rescored(m, changed) for m in given if any(item in p.items for p in m.history)]
        if over := [m.learner for m in marks if any((p.score or 0) > most for p in m.history)]:
            students = COMMA.join([*over[:10], *["…"] * (len(over) > 10)])
            raise UserError(WOULD_EXCEED.format(students=students, points=most, task=task))
        before, after = item and _described(item), None if remove else _described(new)
        log_change(book, by, name, "", f"{task} rubric", before, after)
        edited = (
            Rubric(changed(old.items), old.last_id) if item else Rubric((*old.items, new), new.id)
        )
        book.database.put("rubrics", assignment=name, task=task, value=edited)
        stored = {each.learner: each for each in given}
        for each in marks:
            # `save_mark` takes the replaced marks from the stored one.
            key = {"assignment": name, "learner": each.learner, "task": task}
            value = replace(stored[each.learner], replaced=each.replaced)
            book.database.put("marks", **key, value=value)
            save_mark(book, name, each, by, each.by)
    return [each.learner for each in marks]


def _claimed(result: Result, task: str) -> float:
    return next((grade.claimed for grade in result.tasks if grade.name == task), 0)


def _current_mark(result: Result, task: str, clear: bool) -> Mark:
    """Return the task's mark, or an empty one, as a mark for the work that staff now see."""
    current = (*result.marks, *(old for old in result.lapsed if _is_for_waiting(old, result)))
    kept = (old for old in current if old.task == task and not clear)
    found = next(kept, Mark(result.student, task, None, None))
    if answer := result.answers.get(task):
        digest = "" if answer.attempt else answer.digest
        return replace(found, attempt=answer.attempt, answer=digest)
    return replace(found, attempt=result.work.id if result.work else None, answer="")


def _with_items(old: Mark, items: Iterable[RubricItem]) -> Mark:
    """Return the mark with these items and their sum. With nothing left, it has no score."""
    if not (items := tuple(items)):
        return replace(old, items=(), adjustment=0, score=None)
    return replace(old, items=items, score=_total(items, old.adjustment))


def _total(items: Iterable[RubricItem], adjustment: float) -> float:
    return max(round(sum(item.points for item in items) + adjustment, 2), 0)


def _rescored(old: Mark, changed: Callable[[Iterable[RubricItem]], tuple[RubricItem, ...]]) -> Mark:
    """Return the mark, and those that it replaced, with their items `changed`."""
    replaced = []
    for each in old.replaced:
        if items := changed(each.items):
            replaced.append(replace(each, items=items, score=_total(items, each.adjustment)))
        elif not each.items:
            replaced.append(each)
    new = _with_items(old, changed(old.items)) if old.items else old
    return replace(new, replaced=tuple(replaced))


def _replaced(book: Gradebook, name: str, old: Mark, new: Mark) -> tuple[ReplacedMark, ...]:
    """List the earlier scores that still stand, because `new` gives their answers no other."""
    if new.task in book.release(name).manual:  # the latest answer counts, whatever its mark
        return ()
    own = attempts.select(book.database, learner=new.learner, assignment=name)
    answers = {attempt.id: answers_in(attempt).get(new.task) for attempt in own}
    others = {number for number in answers if answers[number] != answers.get(new.attempt or 0)}
    kept = {m.attempt: m for m in old.replaced if m.attempt in others or new.score is None}
    if old.attempt and old.attempt in others and old.score is not None:
        kept[old.attempt] = ReplacedMark(old.attempt, old.score, old.items, old.adjustment)
    return tuple(kept.values())


def _is_for_waiting(lapsed: Mark, result: Result) -> bool:
    return lapsed.task not in result.answers and lapsed.attempt in {a.id for a in result.waiting}


def _logged(given: Mark) -> dict[str, object]:
    items = [_described(item) for item in given.items]
    return {"score": given.score, "extra": given.extra, "comment": given.comment, "items": items}


def _described(item: RubricItem) -> str:
    return f"{item.points:+g} {item.text}"


def _require_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        message = tr("The comment is not valid UTF-8. Check your terminal's encoding.")
        raise UserError(message) from None
