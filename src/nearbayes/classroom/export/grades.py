"""Lays out a class's results as rows for a spreadsheet, or as columns for an LMS's sheet."""

import dataclasses
from collections.abc import Collection, Sequence

from msgspec.structs import replace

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


def totals(book: Gradebook, excused: Collection[tuple[str, str]] = ()) -> dict[str, float | None]:
    """Return each student's course total in percent, or None while their work awaits a score.

    `excused` are assignments and students to leave out beside those that the record excuses.
    """
    people, categories = book.people(), book.categories()
    results = {name: book.results(name, people.values()) for name in book.graded_assignments()}
    for name, student in excused:
        results[name][student] = replace(results[name][student], excused=True)
    columns = results.values()
    return {s: course_total((each[s] for each in columns), categories).percent for s in people}


def grade_rows(book: Gradebook, names: Sequence[str], total: bool = False) -> list[list[Value]]:
    """Return a header, and a row for each student and assignment.

    Missing work scores 0, and ungraded or excused work nothing. With `total`, the totals follow.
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
            outcome = ("excused", None) if result.excused else (result.status, score)
            row = [*who, name, *outcome, result.max_score, raw, penalty, *times]
            rows.append([*row, *map(scores.get, tasks), people[student].section, work_id(result)])
    for student, percent in totals(book).items() if total else ():
        who = student, people[student].name, people[student].email
        row = [*who, "total", "ungraded" if percent is None else "graded", percent, 100]
        rows.append([*row, *[None] * (len(rows[0]) - len(row) - 2), people[student].section, None])
    return rows


def empty_column(book: Gradebook, name: str) -> Scores:
    """Return what an assignment's column is found by, without working out any result."""
    maximum, title = sum(book.release(name).points.values()), book.title(name)
    return Scores(name, maximum, {}, (title.en, title.zh))


def sheet_column(book: Gradebook, name: str) -> Scores:
    results = book.results(name)
    excused = [student for student, result in results.items() if result.excused]
    results = {student: result for student, result in results.items() if not result.excused}
    unscored = {s: UNSCORED[r.status] for s, r in results.items() if r.status in UNSCORED}
    scores = {student: r.score for student, r in results.items() if student not in unscored}
    column = empty_column(book, name)
    return dataclasses.replace(column, scores=scores, unscored=unscored, excused=excused)


def total_column(book: Gradebook, excused: Collection[tuple[str, str]]) -> Scores:
    every = totals(book, excused)
    unscored = {student: UNSCORED["ungraded"] for student in every if every[student] is None}
    scores = {student: total for student, total in every.items() if total is not None}
    return Scores(TOTAL, 100, scores, unscored=unscored)
