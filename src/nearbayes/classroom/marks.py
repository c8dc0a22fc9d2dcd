"""Marks that staff give by hand, and the rubrics that they give them with."""

from collections.abc import Collection, Iterable
from hashlib import sha256

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from nearbayes.classroom.changes import log_change
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.locale import tr
from nearbayes.scoring import Result, answers_in, scorer_of
from nearbayes.store.records import Attempt, Mark, Release, Rubric, RubricItem
from nearbayes.text import COMMA, UserError

NO_SUCH_TASK = tr("{name} has no task {task!r}. Choose one of: {known}.")
OUT_OF_RANGE = tr(
    "{task} is marked from 0 to {points:g}, so {score:g} cannot be. Give more as a bonus."
)
BAD_BONUS = tr("A bonus is from 0 to the assignment's {points:g} points, so {bonus:g} cannot be.")
NO_SUCH_ITEM = tr("The rubric of {task} has no item {item}.")
NOT_HELD = tr(
    "There is nothing to accept: {task} is not held in the work of {student} that counts, or newer "
    "work has not been graded yet."
)


class Edit(Struct, frozen=True):
    """A change to a task's mark. What is unset keeps its value, and a score of None is no score.

    The `score` and the rubric's `items` are added together. To `accept` a held task is to give
    it the score that its tests gave.
    """

    score: float | UnsetType | None = UNSET
    items: Collection[int] = ()
    bonus: float | UnsetType = UNSET
    comment: str | UnsetType = UNSET
    accept: bool = False


def edit_mark(
    book: Gradebook, result: Result, attempt: Attempt | None, task: str, edit: Edit, by: str
) -> None:
    """Check an edit, and make it in the attempt. A written question has one answer that counts."""
    release, scorer = book.release(result.assignment), scorer_of(result)
    points = task_points(release, task)
    grade = next(grade for grade in scorer.grades(attempt) if grade.name == task)
    if edit.accept:
        if not grade.claimed:
            raise UserError(NOT_HELD.format(task=task, student=result.student))
        edit = replace(edit, score=grade.claimed)
    old = scorer.mark(task, attempt)
    new = old or _new_mark(result, attempt, task)
    if edit.items or edit.score is not UNSET:
        new = _scored(new, edit, rubric(book, release.name, task), max(points, grade.claimed))
        new = scored_in(new, result, attempt)
    if edit.bonus is not UNSET:
        if not 0 <= edit.bonus <= (most := sum(release.points.values())):
            raise UserError(BAD_BONUS.format(points=most, bonus=edit.bonus))
        if edit.bonus and new.score is None and grade.auto is None:
            raise UserError(tr("Give {task} a score as well as a bonus.").format(task=task))
        new = replace(new, bonus=edit.bonus)
    if edit.comment is not UNSET:
        require_unicode(edit.comment)
        new = replace(new, comment=edit.comment)
    if new != old:
        save_mark(book, release.name, old, replace(new, by=by), by)


def scored_in(mark: Mark, result: Result, attempt: Attempt | None) -> Mark:
    """Note that the mark's score has just been given in this attempt, which may count."""
    counted = attempt.id if attempt and attempt == result.attempt else mark.counted
    return replace(mark, counted=0 if mark.score is None else counted)


def answered_elsewhere(result: Result, attempt: Attempt | None) -> set[str]:
    """Return the written questions whose answer that counts is not in this attempt."""
    own = answers_in(attempt)
    return {t for t, answer in result.answers.items() if attempt and own.get(t) != answer.digest}


def save_mark(book: Gradebook, name: str, old: Mark | None, new: Mark, by: str) -> None:
    """Store a mark in place of the `old` one, without checking it. An empty one is not kept."""
    database = book.database
    with database.transaction():
        before = _logged(old or Mark("", "", None, None))
        for field, value in _logged(new).items():
            log_change(book, by, name, new.learner, f"{new.task} {field}", before[field], value)
        if old:
            database.remove("marks", id=old.id)
        if not new.is_empty:
            ((newest,),) = database.run("SELECT coalesce(max(id), 0) FROM marks")
            new = replace(new, id=new.id or newest + 1)
            key = {"assignment": name, "learner": new.learner, "task": new.task}
            database.add("marks", id=new.id, **key, value=new)


def version(result: Result, task: str, attempt: Attempt | None = None) -> str:
    """Return a text that changes whenever the task's mark or its written answer does."""
    mark = scorer_of(result).mark(task, attempt) or Mark("", "", None, None)
    score = (mark.adjustment, [item.id for item in mark.items]) if mark.items else mark.score
    answer = result.answers.get(task)
    return _digest(score, mark.comment, mark.bonus, answer and answer.digest)


def work_id(result: Result) -> str:
    """Return a text that changes whenever the work that counts, or an automatic score, does."""
    answers = sorted((task, answer.digest) for task, answer in result.answers.items())
    scores = [task.auto for task in result.tasks]
    return "w" + _digest(result.work and result.work.id, answers, scores)[:8]


def task_points(release: Release, task: str) -> float:
    if task not in release.points:
        known = COMMA.join(release.points)
        raise UserError(NO_SUCH_TASK.format(name=release.name, task=task, known=known))
    return release.points[task]


def rubric(book: Gradebook, name: str, task: str) -> Rubric:
    return book.database.record(Rubric, "rubrics", assignment=name, task=task) or Rubric()


def with_items(old: Mark, items: Iterable[RubricItem]) -> Mark:
    """Return the mark with these items and their sum. With nothing left, it has no score."""
    if not (items := tuple(items)):
        return replace(old, items=(), adjustment=0, score=None)
    total = round(sum(item.points for item in items) + old.adjustment, 2)
    return replace(old, items=items, score=max(total, 0))


def described(item: RubricItem) -> str:
    return f"{item.points:+g} {item.text}"


def require_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        message = tr("The comment is not valid UTF-8. Check your terminal's encoding.")
        raise UserError(message) from None


def _new_mark(result: Result, attempt: Attempt | None, task: str) -> Mark:
    """Return an empty mark for the written answer that counts, or else for the attempt."""
    answer = result.answers.get(task)
    number = answer.attempt if answer else (attempt.id if attempt else None)
    digest = answer.digest if answer and not number else ""
    return Mark(result.student, task, number, None, answer=digest)


def _scored(old: Mark, edit: Edit, known: Rubric, points: float) -> Mark:
    """Return the mark with the edit's score and items, which may come to `points` at most."""
    score, task = None if edit.score is UNSET else edit.score, old.task
    if unknown := set(edit.items) - {item.id for item in known.items}:
        raise UserError(NO_SUCH_ITEM.format(task=task, item=min(unknown)))
    if score is not None and not abs(score) <= points:
        raise UserError(OUT_OF_RANGE.format(task=task, points=points, score=score))
    chosen = [item for item in known.items if item.id in edit.items]
    new = with_items(replace(old, adjustment=score or 0), chosen)
    new = new if chosen else replace(new, score=score)
    if not 0 <= (new.score or 0) <= points:
        raise UserError(OUT_OF_RANGE.format(task=task, points=points, score=new.score))
    return new


def _logged(given: Mark) -> dict[str, object]:
    items = [described(item) for item in given.items]
    return {"score": given.score, "extra": given.bonus, "comment": given.comment, "items": items}


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]
