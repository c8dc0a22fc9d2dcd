"""Reads CSV and xlsx files as people save them. Every cell is text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct

from nearbayes.files.text import ANY_LANGUAGE, decode, encoding_of
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError

MAX_BYTES = 200 * 2**20
MAX_SHEET_ROWS = 500_000
EXCEL_ROWS = 2**20
MAX_SHEET_COLUMNS = 1000
HEADER_SEARCH_ROWS = 50
SEPARATORS = ",;\t|"
HEADING = re.compile(r"[^;\t|]{1,200}")  # with a separator in it, the line was split wrongly
WORKBOOK = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Headings = Mapping[str, Sequence[str]]
"""For each wanted column, the headings that it goes by, the preferred one first."""

UNREADABLE = tr("Cannot read {path}: {cause}")
TOO_LARGE = tr("it is too large for a table.")


class Row(Struct, frozen=True):
    line: int
    cells: tuple[str, ...]

    @property
    def is_blank(self) -> bool:
        return not any(cell.strip() for cell in self.cells)


class Table(Struct, frozen=True):
    """A table's rows. `grid` holds title rows too, and `grid[header_at]` is the header.

    Of a workbook, it holds the first sheet with that header; `more_sheets` counts the others.
    """

    grid: tuple[Row, ...]
    header_at: int
    columns: dict[str, int]
    separator: str = ","
    more_sheets: int = 0
    encoding: str = "utf-8"

    @property
    def header(self) -> tuple[str, ...]:
        return self.grid[self.header_at].cells

    @property
    def rows(self) -> list[Row]:
        """The rows below the header, without blank ones and repeats of the header."""
        below = self.grid[self.header_at + 1 :]
        return [row for row in below if not row.is_blank and row.cells != self.header]

    def cell(self, row: Row, column: str) -> str:
        """Return a wanted column's value, stripped. It is empty if the file or the row lacks it."""
        index = self.columns.get(column, len(row.cells))
        return row.cells[index].strip() if index < len(row.cells) else ""


def read_table(path: Path, required: Headings, optional: Headings | None = None) -> Table:
    return parse_table(str(path), table_bytes(path), required, optional)


def table_bytes(path: Path) -> bytes:
    """Read a file, but no more of it than it takes to know that it is too large for a table."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _unreadable(str(path), error.strerror or str(error)) from None


def parse_table(
    path: str, data: bytes, required: Headings, optional: Headings | None = None
) -> Table:
    """Read the table whose header is the first row to name every `required` column.

    Headings match whatever their case, spacing and punctuation. `path` is only for messages.
    """
    if len(data) > MAX_BYTES:
        raise _unreadable(path, TOO_LARGE)
    if data.startswith(OLD_EXCEL):
        cause = tr("it is an .xls or a password-protected workbook. Save it as .xlsx or CSV.")
        raise _unreadable(path, cause)
    workbook = data.startswith(WORKBOOK)
    encoding = "utf-8" if workbook else encoding_of(data, ANY_LANGUAGE)
    readings = _sheets(path, data) if workbook else _splittings(decode(data, encoding))
    for separator, rows in readings:
        if top := _through_header(rows, required):
            columns = _locate(top[-1], {**(optional or {}), **required})
            more = sum(bool(_through_header(r, required)) for _, r in readings) if workbook else 0
            grid = (*top, *_body_rows(path, rows))
            return Table(grid, len(top) - 1, columns, separator, more, encoding)
    wanted = COMMA.join(" / ".join(names[:4]) for names in required.values())
    cause = tr("no header row has these columns: {wanted}.")
    raise _unreadable(path, cause.format(wanted=wanted))


def heading_key(heading: str) -> str:
    """Return what stays of a heading without case, spacing and punctuation."""
    spelled = unicodedata.normalize("NFKC", heading).replace(" #", " no")  # as in `Student #`
    return re.sub(r"[\W_]+", "", spelled).casefold()


def _through_header(rows: Iterator[Row], required: Headings) -> list[Row]:
    top = []
    for row in islice(rows, HEADER_SEARCH_ROWS):
        top.append(row)
        if len(_locate(row, required)) == len(required):
            return top
    return []


def _locate(row: Row, columns: Headings) -> dict[str, int]:
    keys = [heading_key(cell) if HEADING.fullmatch(cell.strip()) else "" for cell in row.cells]
    found: dict[str, int] = {}
    for column, names in columns.items():
        matches = (keys.index(key) for key in map(heading_key, names) if key in keys)
        if (index := next(matches, None)) is not None:
            found[column] = index
    return found


def _unreadable(path: str, cause: str | Text) -> UserError:
    return UserError(UNREADABLE.format(path=path, cause=cause))


def _splittings(text: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """Split the text by each separator in turn. Only the right one shows the header."""
    csv.field_size_limit(MAX_BYTES)
    for separator in SEPARATORS:
        yield separator, _csv_rows(text, separator)


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    # One more line break makes a last, empty row, unless an open quotation swallows it.
    reader = csv.reader(chain(io.StringIO(text, newline=""), ["\n"]), delimiter=separator)
    line = 1
    for cells in reader:
        yield Row(line, tuple(cells))
        line = reader.line_num + 1


def _body_rows(path: str, rows: Iterator[Row]) -> list[Row]:
    """Return the rows without the empty last one, which an unclosed quotation would swallow."""
    *body, end = list(rows) or [Row(1, ("",))]
    if end.cells:
        cause = tr("the quotation mark opened on line {line} is never closed.")
        raise _unreadable(path, cause.format(line=end.line))
    return body


def _sheets(path: str, data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    import openpyxl  # slow to import, and most tables are CSV

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise _unreadable(path, TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                grid: list[Row] = []
                for line, cells in enumerate(sheet.iter_rows(), 1):
                    if line > EXCEL_ROWS or len(grid) > MAX_SHEET_ROWS:
                        raise _unreadable(path, TOO_LARGE)
                    shown = [_shown(c.value, c.number_format) for c in cells[:MAX_SHEET_COLUMNS]]
                    while shown and not shown[-1]:  # cells that hold nothing but a format
                        shown.pop()
                    if shown:
                        grid.append(Row(line, tuple(shown)))
                yield ",", iter([*grid, Row(len(grid) + 1, ())])
    except UserError:
        raise
    except Exception:  # openpyxl raises whatever its zip and XML parsers raise
        cause = tr("it is not a sound .xlsx workbook.")
        raise _unreadable(path, cause) from None


def _shown(value: object, number_format: str | None) -> str:
    """Return a cell as the spreadsheet shows it: 429 in the format `00000` is 00429."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))
    return "" if value is None else str(value)
