"""Writes rows as a table that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

Value = str | float | None


def rows_bytes(rows: Sequence[Sequence[Value]], suffix: str = ".csv") -> bytes:
    """Return a workbook for the suffix .xlsx, and else CSV. In neither can text be a formula."""
    return _workbook(rows) if suffix.lower() == ".xlsx" else _csv(rows)


def _csv(rows: Sequence[Sequence[Value]]) -> bytes:
    # Without the byte-order mark, Excel garbles Chinese names.
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(value: Value) -> str:
    if isinstance(value, str):
        # Where `;` is the list separator, a spreadsheet starts a new cell after each one.
        return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", value)
    return "" if value is None else f"{value:.12g}"


def _workbook(rows: Sequence[Sequence[Value]]) -> bytes:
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
