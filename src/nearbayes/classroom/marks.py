"""What the instructor decides for one student: manual marks, comments and extensions."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import Entry, opened_book
from nearbayes.classroom.recording import write_feedback
from nearbayes.classroom.times import show_time
from nearbayes.text import UserError


def mark(
    folder: ClassFolder,
    assignment: str,
    student: str,
    task: str,
    *,
    score: float | None = None,
    comment: str | None = None,
    clear: bool = False,
) -> None:
    """Set a task's manual score or comment, after removing both if `clear`."""
    try:
        (comment or "").encode()
    except UnicodeEncodeError:
        raise UserError("The comment is not valid UTF-8. Check your terminal's encoding.") from None
    with _changed(folder, assignment, student) as entry:
        points = entry.page.points
        if task not in points:
            raise UserError(
                f"{assignment} has no task {task!r}. Choose one of: {', '.join(points)}."
            )
        if score is not None and not (math.isfinite(score) and 0 <= score <= points[task]):
            raise UserError(f"{task} is marked from 0 to {points[task]:g}, so {score:g} cannot be.")
        entry.ensure_cells()
        grade, remark = entry.grades[task], entry.comments.get(task)
        if clear or score is not None:
            grade.manual_score = score
            grade.needs_manual_grade = score is None and grade.auto_score is None
        if remark and (clear or comment is not None):
            remark.manual_comment = comment or None
        elif comment:
            raise UserError(f"{task} has no answer cell, and nbgrader keeps comments on those.")


def extend(folder: ClassFolder, assignment: str, student: str, by: timedelta | datetime) -> None:
    """Set the student's own due date, or how long after the class's it is. Zero removes it."""
    with _changed(folder, assignment, student) as entry:
        due = entry.page.due
        if not due:
            raise UserError(
                f"{assignment} has no due date. Set one: "
                f"nearbayes class release {assignment} --due TIME"
            )
        extension = by - due if isinstance(by, datetime) else by
        if extension < timedelta(0):
            raise UserError(
                f"An extension cannot end before the class's due date, {show_time(due)}."
            )
        entry.row.extension = extension or None


@contextmanager
def _changed(folder: ClassFolder, assignment: str, student: str) -> Iterator[Entry]:
    """The student's entry. After the change, their penalty and feedback follow it."""
    with folder.lock(), opened_book(folder) as book:
        page = book.page(assignment)
        if student not in folder.submitters(assignment):
            book.roster().person(student)
        entry = page.ensure_entries([student])[student]
        yield entry
        entry.store_penalties()
        book.db.commit()
        write_feedback(page, [student])
