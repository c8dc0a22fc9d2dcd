"""Turns a result into a report for its student, with the points, marks and penalty that count."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from msgspec.structs import replace

from nearbayes.classroom.times import show_time
from nearbayes.locale import tr
from nearbayes.report import Report, TaskResult
from nearbayes.scoring import Result, TaskGrade, task_grades
from nearbayes.scoring.policy import feedback_shown
from nearbayes.store.records import Attempt, Policy
from nearbayes.text import Language, Text

BY_HAND = tr("Your instructor set this score.")
COMMENT_ON = tr("Instructor's comment on {cell}: {comment}")
UNMARKED = tr("Not marked yet.")
UNANSWERED = tr("There is no answer yet.")
BONUS = tr("Bonus: {points:g}")
PENALTY = tr("Late penalty")
LATE = tr("Handed in {submitted}; due {due}.")
NEWLINE = Text.verbatim("\n")


def final_report(result: Result, report: Report | None, language: Language, zone: tzinfo) -> Report:
    """Return the `report` of the attempt that counts, changed to agree with the result."""
    grades = result.tasks
    if result.answers and not result.attempts:  # no code waits for a mark, as none has come in
        done = {t.name for t in grades if t.score is not None} | result.answers.keys()
        grades = tuple(t if t.name in done else replace(t, status="missing") for t in grades)
    report = with_grades(report or Report(result.student, result.assignment, ()), grades)
    names = {task.name for task in result.tasks}
    notes = [
        COMMENT_ON.format(cell=mark.task, comment=mark.comment)
        for mark in result.marks
        if mark.comment and mark.task not in names
    ]
    tasks = list(report.tasks)
    at, due = replace(result, waiting=()).last_handed_in, result.policy.due
    if result.penalty:
        why = tr("The LMS says that it was late.")
        if at and due and at > due:
            why = LATE.format(submitted=show_time(at, zone), due=show_time(due, zone))
        tasks.append(TaskResult(PENALTY[language], -result.penalty, 0, "failed", explanation=why))
    return replace(report, tasks=tuple(tasks), notes=(*notes, *report.notes))


def attempt_report(result: Result, attempt: Attempt, report: Report | None) -> Report | None:
    """Return any attempt's `report` with the release's points and its marks, but no penalty."""
    return report and with_grades(report, task_grades(result, attempt))


def with_grades(report: Report, grades: Iterable[TaskGrade]) -> Report:
    """Return the report with these tasks and points, and without its notebooks."""
    automatic = {task.name: task for task in report.tasks}
    tasks = tuple(_task(grade, automatic.get(grade.name)) for grade in grades)
    return replace(report, tasks=tasks, notebooks={})


def shown_report(report: Report | None, policy: Policy, now: datetime) -> Report | None:
    """Return as much of a report as the student may see at this time."""
    shown = feedback_shown(policy, now)
    if not report or shown != "score":
        return report if shown == "full" else None
    tasks = (
        TaskResult(t.name, t.score, t.max_score, "failed" if t.needs_work else t.status)
        for t in report.tasks
    )
    return Report(report.student, report.assignment, tuple(tasks), file=report.file)


def _task(grade: TaskGrade, automatic: TaskResult | None) -> TaskResult:
    task = automatic or TaskResult(grade.name, 0, grade.max_score, "missing")
    is_explained = task.explanation.en and (grade.auto is not None or grade.is_held)
    lines = [task.explanation] if is_explained else []
    status = grade.status or "unmarked"
    if status == "missing" and (grade.by_hand or grade.score is None):
        lines, status = lines or [UNANSWERED], "unmarked"
    elif grade.score is None and not grade.is_held:
        lines.append(UNMARKED)
    elif grade.manual is not None and not grade.items:
        lines.append(BY_HAND)
    lines += [Text.verbatim(f"{item.points:+g}  {item.text}") for item in grade.items]
    if grade.bonus:
        lines.append(BONUS.format(points=grade.bonus))
    return replace(
        task,
        score=grade.score or 0,
        max_score=grade.max_score,
        status=status,
        explanation=NEWLINE.join(lines),
        comment=grade.comment,
    )
