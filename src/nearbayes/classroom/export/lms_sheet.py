"""Puts a class's scores into the sheet that its LMS gave."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from nearbayes.classroom.export.grades import empty_column, sheet_column, total_column
from nearbayes.classroom.export.sheet import FilledSheet, fill_sheet, read_excused
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people.worksheet import hand_in_times
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError, command

UNUSED_TIMES = tr(
    "The sheet has hand-in times for {count} whose work has none, so these scores may lack a late "
    "penalty. To use them, collect the download again with this worksheet."
)
EXCUSED_THERE = tr(
    "The sheet excuses work that the class does not: {cases}. The totals in the sheet leave it "
    "out. To leave it out here too, read the excused work from the sheet."
)


def excused_in(
    book: Gradebook,
    names: Sequence[str],
    filename: str,
    data: bytes,
    column: str | None,
    notes: list[Text],
) -> set[tuple[str, str]]:
    """Return each assignment and student that the sheet excuses. Add to `notes` what was unread."""
    columns, people = [empty_column(book, name) for name in names], book.people()
    found = read_excused(filename, data, book.roster(), columns, column, notes)
    return {(name, student) for name, student in found if student in people}


def fill_lms_sheet(
    book: Gradebook,
    names: Sequence[str],
    total: bool,
    filename: str,
    data: bytes,
    column: str | None,
) -> FilledSheet:
    """Fill in these assignments, and the course `total`."""
    roster = book.roster()
    columns = [sheet_column(book, name) for name in names]
    excused, unread = set[tuple[str, str]](), list[Text]()
    with suppress(UserError):  # columns that cannot be told say nothing
        if total:
            excused = excused_in(book, book.graded_assignments(), filename, data, None, unread)
        else:
            excused = excused_in(book, names, filename, data, column, [])
    columns += [total_column(book, excused)] if total else []
    filled = fill_sheet(filename, data, roster, columns, column)
    filled.notes.extend(unread)
    if new := sorted(f"{s} ({name})" for name, s in excused if not book.result(name, s).excused):
        how = command(f"nearbayes class excuse --sheet {shlex.quote(filename)}")
        filled.notes.extend([EXCUSED_THERE.format(cases=COMMA.join(new)), how])
    if len(names) == 1 and (times := hand_in_times(filename, data, roster, book.zone)):
        results = book.results(names[0]).values()
        if count := sum(r.student in times and bool(r.work) and not r.submitted for r in results):
            how = command(f"nearbayes class collect {names[0]} FILE --sheet WORKSHEET")
            return replace(filled, notes=[UNUSED_TIMES.format(count=count), how, *filled.notes])
    return filled
