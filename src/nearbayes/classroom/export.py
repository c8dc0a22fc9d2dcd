"""Grades as a table of our own that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from nearbayes.classroom.folder import write_if_changed
from nearbayes.classroom.standings import Standing
from nearbayes.text import UserError

Value = str | float | None


def grade_rows(results: Sequence[Standing]) -> list[list[Value]]:
    """One row per student and assignment. Missing work scores 0, and ungraded work nothing."""
    tasks = list(dict.fromkeys(mark.name for standing in results for mark in standing.marks))
    header = ["student_id", "name", "email", "assignment", "status", "score", "max_score"]
    rows: list[list[Value]] = [[*header, "raw_score", "late_penalty", "submitted", "due", *tasks]]
    for s in results:
        known = s.status != "ungraded"
        score, raw, penalty = (v if known else None for v in (s.score, s.raw_score, s.penalty))
        times = [
            t.astimezone().isoformat(" ", "seconds") if t else None for t in (s.submitted, s.due)
        ]
        scores = {mark.name: mark.score for mark in s.marks}
        who = s.student.id, s.student.name, s.student.email
        row = [*who, s.assignment, s.status, score, s.max_score, raw, penalty, *times]
        rows.append([*row, *map(scores.get, tasks)])
    return rows


def write_rows(path: Path, rows: list[list[Value]]) -> None:
    """As a workbook if `path` ends in .xlsx, else as CSV. In neither can a name be a formula."""
    save(path, _workbook(rows) if path.suffix.lower() == ".xlsx" else inert_csv(rows))


def inert_csv(rows: Sequence[Sequence[Value]]) -> bytes:
    # Without the byte-order mark, Excel garbles Chinese names.
    return codecs.BOM_UTF8 + csv_bytes([[_inert(value) for value in row] for row in rows])


def _inert(value: Value) -> str:
    if isinstance(value, str):
        # Where `;` is the list separator, a spreadsheet starts a new cell after each one.
        return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", value)
    return "" if value is None else f"{value:g}"


def csv_bytes(rows: list[list[str]], separator: str = ",", newline: str = "\r\n") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(errors="replace")


def _workbook(rows: list[list[Value]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("grades")

    def text(value: str) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def save(path: Path, data: bytes) -> None:
    try:
        write_if_changed(path, data)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
