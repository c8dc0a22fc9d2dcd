"""Puts a class's scores into the sheet that its LMS gave."""

from collections.abc import Sequence
from dataclasses import replace

from nearbayes.classroom.collect import date_attempts
from nearbayes.classroom.export.sheet import FilledSheet, fill_sheet
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.grades import sheet_column, total_column
from nearbayes.classroom.roster.worksheet import hand_in_times
from nearbayes.locale import tr


def fill_lms_sheet(
    book: Gradebook,
    names: Sequence[str],
    total: bool,
    filename: str,
    data: bytes,
    column: str | None,
    by: str,
) -> FilledSheet:
    """Fill in these assignments, and the course `total`.

    A worksheet for one assignment first gives its hand-in times to the attempts that have none.
    """
    roster, notes = book.roster(), []
    with book.database.transaction():
        times = hand_in_times(filename, data, roster, book.zone) if len(names) == 1 else {}
        if times and (count := date_attempts(book, names[0], times, by)):
            notes.append(tr("Took {count} hand-in times from the sheet.").format(count=count))
        columns = [sheet_column(book, name) for name in names]
        columns += [total_column(book)] if total else []
        filled = fill_sheet(filename, data, roster, columns, column)
    return replace(filled, notes=[*notes, *filled.notes])
