"""Reports go into the gradebook, `autograded/` and `feedback/`.

Every step can be repeated. The notebook is written after the gradebook's commit and says which
work it is for, so whatever a killed run left half done is seen as ungraded and done again.
"""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from nearbayes.classroom.folder import ClassFolder, write_if_changed
from nearbayes.classroom.gradebook import Entry, Mark, Page, opened_book
from nearbayes.classroom.graded import Graded, graded_notebook, read_graded, rescaled
from nearbayes.classroom.sources import course_files, engine_files
from nearbayes.classroom.standings import Standing, page_standings
from nearbayes.classroom.submitted import SECRET, TIMESTAMP, fingerprint, new_secret, read_timestamp
from nearbayes.classroom.times import show_time, to_gradebook
from nearbayes.locale import tr
from nearbayes.report import Report, TaskResult
from nearbayes.report.html import report_html
from nearbayes.text import Language, Text

MARKING = ("submission", "sandbox", "grading")

BY_HAND = tr("Your instructor set this score.")
COMMENT = tr("Instructor's comment: {comment}")
UNMARKED = tr("Not marked yet.")
PENALTY = tr("Late penalty")
LATE = tr("Handed in {submitted}; due {due}.")
NEWLINE = Text.verbatim("\n")


def grader_fingerprint(folder: ClassFolder, assignment: str) -> str:
    """Changes with anything but the work itself that could change a report or its notebook."""
    paths = [
        *engine_files(*MARKING),
        *course_files(folder.course, assignment),
        folder.released_notebook(assignment),
    ]
    digest = hashlib.sha256(f"{folder.seed} {folder.language}".encode())
    for path in paths:
        digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()


def record_report(folder: ClassFolder, report: Report, receipt: str) -> bool:
    """Record the report on the file that `submit_file` gave `receipt` for.

    Returns False, and changes nothing, if the student has handed in other work since.
    """
    graded = Graded(report, receipt, grader_fingerprint(folder, report.assignment))
    return bool(record(folder, report.assignment, [graded]))


def record(
    folder: ClassFolder, assignment: str, results: Sequence[Graded], feedback: bool = True
) -> list[str]:
    """Record those results whose work is still the student's submission, and say whose they are."""
    with folder.lock(), opened_book(folder) as book:
        page = book.page(assignment)
        current = {
            graded.report.student: graded
            for graded in results
            if graded.work == fingerprint(folder.submitted(graded.report.student, assignment))
        }
        entries = page.ensure_entries(current)
        fresh = {
            s: g
            for s, g in current.items()
            if g != read_graded(folder.graded_notebook(s, assignment))
        }
        for student, graded in current.items():
            entry = entries[student]
            entry.row.timestamp = to_gradebook(
                read_timestamp(folder.submitted(student, assignment))
            )
            _store_scores(entry, graded.report, review=student in fresh)
        book.db.commit()

        release, language = folder.released_notebook(assignment).read_bytes(), folder.language
        for student, graded in fresh.items():
            work, path = (
                folder.submitted(student, assignment),
                folder.graded_notebook(student, assignment),
            )
            _copy_receipts(work, path.parent)
            write_if_changed(path, graded_notebook(release, work, graded, language))
        if feedback:
            write_feedback(page, current)
    return list(current)


def _store_scores(entry: Entry, report: Report, review: bool) -> None:
    entry.ensure_cells()
    tasks = {task.name: task for task in report.tasks}
    for name, grade in entry.grades.items():
        if "/" in name:  # in another notebook, which nbgrader's kernel scores
            continue
        score = rescaled(tasks[name], entry.page.points[name]).score if name in tasks else None
        if review or grade.auto_score != score:
            # As in nbgrader, a manual score stays, and is flagged for a second look.
            grade.needs_manual_grade = score is None or grade.manual_score is not None
        grade.auto_score = score
    entry.store_penalties()


def _copy_receipts(source: Path, target: Path) -> None:
    """`nbgrader release_feedback` stops at a student who lacks either file."""
    for name, absent in ((TIMESTAMP, b""), (SECRET, new_secret())):
        if (source / name).is_file():
            write_if_changed(target / name, (source / name).read_bytes())
        elif name == TIMESTAMP or not (target / name).exists():
            write_if_changed(target / name, absent)


def write_feedback(page: Page, students: Collection[str] | None = None) -> int:
    """Bring these students' pages into line with the gradebook, and count them. Hold the lock."""
    folder, language = page.book.folder, page.book.folder.language
    title = folder.course.assignment(page.name).title
    reported = [standing for standing in page_standings(page, students) if standing.report]
    for standing in reported:
        student = standing.student.id
        path = folder.feedback_page(student, page.name)
        _copy_receipts(folder.graded_notebook(student, page.name).parent, path.parent)
        html = report_html(final_report(standing, language), title, language)
        write_if_changed(path, html.encode(errors="replace"))
    return len(reported)


def final_report(standing: Standing, language: Language) -> Report:
    """The report as the gradebook has it: with manual marks, comments and any late penalty."""
    report = standing.report or Report(standing.student.id, standing.assignment, ())
    automatic = {task.name: task for task in report.tasks}
    tasks = [_marked(mark, automatic.get(mark.name)) for mark in standing.marks]
    if standing.penalty and standing.submitted and standing.due:
        why = LATE.format(submitted=show_time(standing.submitted), due=show_time(standing.due))
        tasks.append(TaskResult(PENALTY[language], -standing.penalty, 0, "failed", explanation=why))
    return replace(report, tasks=tuple(tasks))


def _marked(mark: Mark, automatic: TaskResult | None) -> TaskResult:
    task = automatic or TaskResult(mark.name, 0, mark.max_score, "missing")
    lines = [task.explanation] if task.explanation.en else []
    if mark.score is None:
        lines.append(UNMARKED)
    elif mark.manual is not None or mark.extra:
        lines.append(BY_HAND)
        task = replace(task, status="passed" if mark.score >= mark.max_score else "failed")
    if mark.comment:
        lines.append(COMMENT.format(comment=mark.comment))
    return replace(
        task, score=mark.score or 0, max_score=mark.max_score, explanation=NEWLINE.join(lines)
    )
