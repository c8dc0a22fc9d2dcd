"""Puts a class's scores into the sheet that its LMS gave."""

from collections.abc import Sequence
from dataclasses import replace

from nearbayes.classroom.export.grades import sheet_column, total_column
from nearbayes.classroom.export.sheet import FilledSheet, fill_sheet
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people.worksheet import hand_in_times
from nearbayes.locale import tr
from nearbayes.text import command

UNUSED_TIMES = tr(
    "The sheet has hand-in times for {count} whose work has none, so these scores may lack a late "
    "penalty. To use them, collect the download again with this worksheet."
)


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
    columns += [total_column(book)] if total else []
    filled = fill_sheet(filename, data, roster, columns, column)
    if len(names) == 1 and (times := hand_in_times(filename, data, roster, book.zone)):
        results = book.results(names[0]).values()
        if count := sum(r.student in times and bool(r.work) and not r.submitted for r in results):
            how = command(f"nearbayes class collect {names[0]} FILE --sheet WORKSHEET")
            return replace(filled, notes=[UNUSED_TIMES.format(count=count), how, *filled.notes])
    return filled
