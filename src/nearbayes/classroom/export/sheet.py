"""Fills scores into a copy of the instructor's own sheet, and changes nothing else in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import PurePath

from nearbayes.classroom.export.columns import find_column, maximum_in_heading, parse_maximum
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.people import Roster
from nearbayes.classroom.people.rows import StudentSheet
from nearbayes.files.edit_csv import with_cells
from nearbayes.files.table import WORKBOOK, Row
from nearbayes.locale import tr
from nearbayes.text import Text, UserError, command

TOTAL = "nearbayes total"
"""The heading for the course total. Each LMS has a `Total` of its own, which it will not import."""

_WORKSHEET_GRADE = ("Grade", "成绩")
_EXCUSED = ("EX", "EXCUSED", "EXEMPT")
_KEPT = (*_EXCUSED, "N/A")  # Canvas also writes N/A for a score that is hidden from staff
_NO_SIGN = tr("excused, which this sheet has no sign for; excuse them in the LMS")
_UNREAD = tr(
    "The column {heading!r} also marks work as excused, and was not read. If it is one of this "
    "class's assignments, read its excused work with the assignment's name and that heading."
)
_LEFT = tr("{name}: left {student} as it was ({why}).")


@dataclass(frozen=True)
class Scores:
    """One column's scores by student id. `unscored` says why other students have none.

    The column is found by `name` or by one of the `titles`. The `excused` have no score.
    """

    name: str
    maximum: float
    scores: Mapping[str, float]
    titles: tuple[str, ...] = ()
    unscored: Mapping[str, Text | str] = field(default_factory=dict)
    excused: Collection[str] = ()


@dataclass(frozen=True)
class FilledSheet:
    """The new file, the suffix for its name, and the number of scores that were written."""

    data: bytes
    suffix: str
    filled: int
    notes: list[Text]


def fill_sheet(
    name: str, data: bytes, roster: Roster, columns: Sequence[Scores], column: str | None = None
) -> FilledSheet:
    """Fill in the sheet in `data`, scaling scores to the maximum that it states.

    `column` is the heading to fill, where the scores' own names do not find it. A text file
    keeps its encoding, separator and quoting; a workbook becomes a CSV file.
    """
    filler = _Filler(StudentSheet(name, data), roster)
    table = filler.table
    if len(columns) > 1 and (column or filler.is_worksheet):
        raise UserError(tr("Name the one assignment whose scores go into this column."))
    if filler.is_worksheet and "scale" in table.columns:
        message = tr(
            "Moodle grades the assignment in {path} on a scale, which takes words, not scores. "
            "Set its grade type to Point, and download the worksheet again."
        )
        raise UserError(message.format(path=name))
    for scores in columns:
        filler.fill(scores, column)
    if table.more_sheets:
        filler.notes.append(tr("Only the first list in {path} was filled in.").format(path=name))
    notes = list(dict.fromkeys(filler.notes))
    changes, new = filler.changes()
    if not data.startswith(WORKBOOK):
        suffix = PurePath(name).suffix or ".csv"
        return FilledSheet(with_cells(data, table, changes, new), suffix, filler.filled, notes)
    rows = []
    for row in table.grid:
        cells = [*row.cells, *[""] * (filler.width - len(row.cells))]
        cells[new.start : new.start] = [""] * len(new)
        rows.append([changes.get(row.line, {}).get(at, cell) for at, cell in enumerate(cells)])
    return FilledSheet(rows_bytes(rows), ".csv", filler.filled, notes)


def read_excused(
    name: str,
    data: bytes,
    roster: Roster,
    columns: Sequence[Scores],
    column: str | None,
    notes: list[Text],
) -> set[tuple[str, str]]:
    """Return the name and student of each cell of these columns that the sheet marks as excused."""
    filler, found = _Filler(StudentSheet(name, data), roster), set()
    if filler.is_worksheet and columns[1:]:
        raise UserError(tr("Name the one assignment whose scores go into this column."))
    excused: dict[int, list[str]] = defaultdict(list)
    for student, row in filler.rows.items():
        for at in (at for at in range(len(row.cells)) if _cell(row, at).upper() in _EXCUSED):
            excused[at].append(student)
    for scores in columns:
        # Among several assignments, one whose column cannot be told is only left unread.
        with suppress(UserError) if columns[1:] else nullcontext():
            if (own := filler.find(scores, column)) is not None:
                found |= {(scores.name, student) for student in excused.pop(own, ())}
    notes += [_UNREAD.format(heading=_cell(filler.header, at)) for at in excused]
    notes += filler.notes
    return found


class _Filler:
    """Collects the cells to write. New columns are numbered from `width` until `changes`."""

    def __init__(self, sheet: StudentSheet, roster: Roster) -> None:
        self.table, self.system, self.roster = sheet.table, sheet.system, roster
        self.is_worksheet = "participant" in self.table.columns
        self.notes: list[Text] = []
        self.filled = self.added = 0
        self.rows = sheet.rows_by_student(roster, self.notes)
        self.header = self.table.grid[self.table.header_at]
        self.width = max(len(row.cells) for row in (self.header, *self.table.rows))
        self.points_row = sheet.points_row
        self.values: dict[int, dict[int, str]] = defaultdict(dict)

    def find(self, scores: Scores, column: str | None) -> int | None:
        own = _WORKSHEET_GRADE if self.is_worksheet else (scores.name, *scores.titles)
        required = bool(column) or self.is_worksheet
        return find_column(self.header.cells, [column] if column else own, required)

    def fill(self, scores: Scores, column: str | None) -> None:
        at = self.find(scores, column)
        at = self._add_column(scores) if at is None else at
        signed = scores.excused if self.system == "Canvas" else ()
        unsigned = {student: _NO_SIGN for student in scores.excused if student not in signed}
        for student, why in {**scores.unscored, **unsigned}.items():
            self.notes.append(_LEFT.format(name=scores.name, student=self._label(student), why=why))
        for student, score in {**scores.scores, **dict.fromkeys(signed)}.items():
            if not (row := self.rows.get(student)):
                note = tr("{student} has a score but no row in the sheet.")
                self.notes.append(note.format(student=self._label(student)))
            elif (mark := _cell(row, at)).upper() in _KEPT:
                label = self._label(student)
                self.notes.append(_LEFT.format(name=scores.name, student=label, why=mark))
            elif at in self.values[row.line]:
                message = tr("Two assignments fit the column {heading!r}. Export one at a time.")
                raise UserError(message.format(heading=self.header.cells[at]))
            else:
                text = _EXCUSED[0] if score is None else self._scaled(score, scores, row, at)
                self.values[row.line][at] = text
                self.filled += 1

    def changes(self) -> tuple[dict[int, dict[int, str]], range]:
        """Return the values by line and column, and where the new columns go."""
        start = self.table.columns.get("end", self.width)  # Brightspace's last column stays last
        lines = (row.line for row in (self.header, *self.table.rows))
        moved = {self.width + number: start + number for number in range(self.added)}
        changes = {
            line: {moved.get(at, at): value for at, value in self.values[line].items()}
            for line in lines
        }
        return changes, range(start, start + self.added)

    def _add_column(self, scores: Scores) -> int:
        at, heading, maximum = self.width + self.added, scores.name, _number(scores.maximum)
        self.added += 1
        if self.system == "Brightspace":
            heading += f" Points Grade <Numeric MaxPoints:{maximum}>"
        self.values[self.header.line][at] = heading
        if self.points_row:
            self.values[self.points_row.line][at] = maximum
        note = tr("Added the column {heading!r}. To fill another, name it.")
        self.notes += [note.format(heading=heading), command("--column HEADING")]
        if self.system == "Blackboard":
            note = tr("Blackboard imports a new column as text. Make it a score out of {maximum}.")
            self.notes.append(note.format(maximum=maximum))
        return at

    def _scaled(self, score: float, scores: Scores, row: Row, at: int) -> str:
        if at >= self.width:
            return _number(score)
        if self.points_row:
            stated = _cell(self.points_row, at)
        else:
            in_row = _cell(row, self.table.columns.get("maximum", self.width))
            stated = maximum_in_heading(_cell(self.header, at)) or in_row
        out_of = parse_maximum(stated)
        fields = {"name": scores.name, "ours": _number(scores.maximum), "theirs": _number(out_of)}
        if not out_of and (self.system or self.points_row):
            note = tr(
                "{name}: the sheet does not say how many points its column is out of, so the "
                "scores are out of {ours}. Check that the LMS agrees."
            )
            self.notes.append(note.format(**fields))
        elif out_of and out_of != scores.maximum:
            note = tr("{name}: scaled from {ours} to the sheet's {theirs} points.")
            self.notes.append(note.format(**fields))
            score *= out_of / (scores.maximum or 1)
        return _number(score).replace(".", "," if re.search(r",\d+$", stated) else ".")

    def _label(self, student: str) -> str:
        person = self.roster.people.get(student)
        return person.label if person else student


def _cell(row: Row, at: int) -> str:
    return unicodedata.normalize("NFKC", row.cells[at]).strip() if at < len(row.cells) else ""


def _number(value: float) -> str:
    return f"{round(value, 2):.12g}"
