"""Lays out a class's results as rows for a spreadsheet, or as columns for an LMS's sheet."""

from collections.abc import Sequence

from nearbayes.classroom.export.sheet import TOTAL, Scores
from nearbayes.classroom.export.table import Value
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.mark_sheet import WORK_ID
from nearbayes.classroom.marks import work_id
from nearbayes.locale import tr
from nearbayes.scoring import course_total

HEADER = (
    *("student_id", "name", "email", "assignment", "status", "score", "max_score"),
    *("raw_score", "late_penalty", "submitted", "due"),
)
UNSCORED = {"missing": tr("missing"), "ungraded": tr("ungraded"), "unmarked": tr("unmarked")}


def totals(book: Gradebook) -> dict[str, float | None]:
    """Return each student's course total in percent, or None while their work awaits a score."""
    people = book.people()
    results = [book.results(name, people.values()) for name in book.graded_assignments()]
    return {student: course_total(each[student] for each in results) for student in people}


def grade_rows(book: Gradebook, names: Sequence[str], total: bool = False) -> list[list[Value]]:
    """Return a header, and a row for each student and assignment.

    Missing work scores 0, and ungraded work nothing. With `total`, the course totals follow.
    """
    people = book.people()
    tasks = list(dict.fromkeys(task for name in names for task in book.release(name).points))
    rows: list[list[Value]] = [[*HEADER, *tasks, "section", WORK_ID]]
    for name in names:
        for student, result in book.results(name, people.values()).items():
            known = result.status != "ungraded"
            score, raw, penalty = (
                value if known else None
                for value in (result.score, result.raw_score, result.penalty)
            )
            times = [
                time.astimezone(book.zone).isoformat(" ", "seconds") if time else None
                for time in (result.submitted, result.policy.due)
            ]
            scores = {task.name: task.score for task in result.tasks if known}
            who = student, people[student].name, people[student].email
            row = [*who, name, result.status, score, result.max_score, raw, penalty, *times]
            rows.append([*row, *map(scores.get, tasks), people[student].section, work_id(result)])
    for student, percent in totals(book).items() if total else ():
        who = student, people[student].name, people[student].email
        row = [*who, "total", "ungraded" if percent is None else "graded", percent, 100]
        rows.append([*row, *[None] * (len(rows[0]) - len(row) - 2), people[student].section, None])
    return rows


def sheet_column(book: Gradebook, name: str) -> Scores:
    results, title = book.results(name), book.title(name)
    unscored = {s: UNSCORED[r.status] for s, r in results.items() if r.status in UNSCORED}
    scores = {student: r.score for student, r in results.items() if student not in unscored}
    maximum = sum(book.release(name).points.values())
    return Scores(name, maximum, scores, (title.en, title.zh), unscored)


def total_column(book: Gradebook) -> Scores:
    every = totals(book)
    unscored = {student: UNSCORED["ungraded"] for student in every if every[student] is None}
    scores = {student: total for student, total in every.items() if total is not None}
    return Scores(TOTAL, 100, scores, unscored=unscored)
