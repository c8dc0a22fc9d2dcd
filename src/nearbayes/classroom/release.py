"""Handing out: an assignment, and later its feedback."""

import sys
from datetime import datetime

from nbgrader.utils import capture_log

from nearbayes.classroom.config import nbgrader_api, succeed
from nearbayes.classroom.creation import ensure_source
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.graded import read_graded
from nearbayes.classroom.recording import record, write_feedback
from nearbayes.classroom.times import to_gradebook
from nearbayes.text import UserError

HAS_EXCHANGE = sys.platform != "win32"


def release(folder: ClassFolder, assignment: str, due: datetime | None) -> datetime | None:
    """Generate and release, or do so again. Returns the due date; None keeps the present one."""
    with folder.lock():
        ensure_source(folder, assignment)
        api = nbgrader_api(folder)
        api.config.ExchangeReleaseAssignment.force = True
        succeed(f"generate {assignment}", api.generate_assignment(assignment))
        with opened_book(folder) as book:
            page = book.page(assignment)
            page.row.duedate = to_gradebook(due or page.due)
            due = page.due
        if HAS_EXCHANGE:
            succeed(f"release {assignment}", api.release_assignment(assignment))
    # Scores, penalties and feedback follow the new points and date.
    graded = (
        read_graded(folder.graded_notebook(s, assignment)) for s in folder.submitters(assignment)
    )
    record(folder, assignment, list(filter(None, graded)))
    return due


def return_feedback(folder: ClassFolder, assignment: str) -> int:
    """Put up-to-date feedback where `nbgrader fetch_feedback` finds it. Returns how many pages."""
    if not HAS_EXCHANGE:
        raise UserError(
            "nbgrader has no exchange on Windows. Send the pages in feedback/ yourself."
        )
    with folder.lock():
        with opened_book(folder) as book:
            pages = write_feedback(book.page(assignment))
        # The API's own method passes a misspelt argument, which traitlets means to refuse.
        api = nbgrader_api(folder)
        api.coursedir.assignment_id = assignment
        app = api.exchange.ReleaseFeedback(coursedir=api.coursedir, parent=api)
        succeed("release the feedback", capture_log(app))
    return pages
