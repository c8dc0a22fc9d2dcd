"""Reads hand-in times from Moodle's grading worksheet, since Moodle's download has none."""

from datetime import datetime, tzinfo

from nearbayes.classroom.people import Roster
from nearbayes.classroom.people.rows import StudentSheet
from nearbayes.locale import tr
from nearbayes.text import UserError
from nearbayes.uploads.lms_names import written_time


def hand_in_times(
    name: str, data: bytes, roster: Roster, zone: tzinfo | None
) -> dict[str, datetime]:
    """Return when each student last changed their submission. Other sheets give no times."""
    sheet, times = StudentSheet(name, data), {}
    for student, row in sheet.rows_by_student(roster, []).items():
        text = sheet.table.cell(row, "handed_in")
        if time := written_time(text, zone):
            times[student] = time
        elif text.strip("-"):
            message = tr(
                "{path}, line {line}: cannot read the time {text!r}. Download the worksheet again "
                "with Moodle set to English or Chinese, and do not save it from a spreadsheet."
            )
            raise UserError(message.format(path=name, line=row.line, text=text))
    return times
