"""Scores written into the instructor's own sheet from Canvas, Moodle or elsewhere."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nearbayes.classroom.export import csv_bytes, inert_csv, save
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Person, Roster, Unmatched
from nearbayes.classroom.roster import read_people_table, read_person, row_ids
from nearbayes.classroom.standings import Standing, standings
from nearbayes.course import Assignment
from nearbayes.files.table import WORKBOOK, Row, Table, heading_key
from nearbayes.files.text import decode
from nearbayes.submission.lms import Sender, System
from nearbayes.text import UserError

GRADE_HEADINGS = ("Grade", "成绩")
MAXIMUM_HEADINGS = ("Maximum Grade", "最高分", "最高成绩")
EXCUSED = ("EX", "N/A")
CANVAS_COLUMN = re.compile(r"[(（]\d+[)）]\s*$")


@dataclass
class Filling:
    filled: int = 0
    notes: list[str] = field(default_factory=list)


def fill_sheet(
    folder: ClassFolder,
    assignments: Sequence[str],
    sheet: Path,
    target: Path,
    column: str | None = None,
) -> Filling:
    """Copy `sheet` to `target` with these assignments' scores in it, and no other cell changed."""
    table = read_people_table(sheet)
    if len(assignments) > 1 and (column or "participant" in table.columns):
        raise UserError("Name the one assignment whose scores go into this column.")
    if target.suffix.lower() == ".xlsx" or target.resolve() == sheet.resolve():
        raise UserError("The filled sheet is a new CSV file. Give --output another name.")
    grid = {row.line: list(row.cells) for row in table.grid}
    filling = Filling()
    for name in assignments:
        results = {standing.student.id: standing for standing in standings(folder, name)}
        _fill(table, grid, folder.course.assignment(name), results, column, filling)
    save(target, _written_like(sheet.read_bytes(), list(grid.values()), table.separator))
    if table.more_sheets:
        filling.notes.append(f"Only the first list in {sheet.name} was filled in.")
    filling.notes = list(dict.fromkeys(filling.notes))
    return filling


def _written_like(original: bytes, rows: list[list[str]], separator: str) -> bytes:
    if original.startswith(WORKBOOK):  # whose text could turn into a formula in a CSV
        return inert_csv(rows)
    # Whatever was not plain UTF-8 came from a spreadsheet, which needs the mark to read it back.
    mark = b"" if decode(original).encode() == original else codecs.BOM_UTF8
    return mark + csv_bytes(rows, separator, "\r\n" if b"\r\n" in original else "\n")


def _fill(
    table: Table,
    grid: dict[int, list[str]],
    assignment: Assignment,
    results: dict[str, Standing],
    column: str | None,
    filling: Filling,
) -> None:
    header = grid[table.grid[table.header_at].line]
    maxima = (row for row in table.rows if "pointspossible" in map(heading_key, row.cells))
    possible = next((grid[row.line] for row in maxima), None)
    most = max((standing.max_score for standing in results.values()), default=assignment.points)
    at = _column(header, assignment, column, moodle="participant" in table.columns)
    if at is None:
        at = max(len(header), *(len(grid[row.line]) for row in table.rows), 0)
        for row in table.rows:
            _put(grid[row.line], at, f"{most:g}" if grid[row.line] is possible else "")
        _put(header, at, assignment.name)
        filling.notes.append(
            f"Added the column {assignment.name!r}. To fill another, use --column."
        )
    maximum_at = _find(header, MAXIMUM_HEADINGS)

    owners = _owners(table, Roster(standing.student for standing in results.values()), filling)
    for student, standing in results.items():
        if standing.status not in ("graded", "late"):
            filling.notes.append(
                f"{assignment.name}: left {standing.student.label} as it was ({standing.status})."
            )
        elif student not in owners:
            filling.notes.append(f"{standing.student.label} has a score but no row in the sheet.")
        elif _get(cells := grid[owners[student].line], at).upper() in EXCUSED:
            filling.notes.append(
                f"{assignment.name}: left {standing.student.label} as {cells[at]}."
            )
        else:
            stated = _get(possible, at) if possible else _get(cells, maximum_at)
            out_of = _maximum(stated) or most
            if out_of != most:
                filling.notes.append(
                    f"{assignment.name}: scaled from {most:g} to the sheet's {out_of:g} points."
                )
            score = f"{round(standing.score * out_of / (most or 1), 2):g}"
            _put(cells, at, score.replace(".", ",") if re.search(r",\d+$", stated) else score)
            filling.filled += 1


def _column(
    header: list[str], assignment: Assignment, chosen: str | None, moodle: bool
) -> int | None:
    bare = [CANVAS_COLUMN.sub("", heading) for heading in header]
    names = (
        [chosen]
        if chosen
        else GRADE_HEADINGS
        if moodle
        else (assignment.name, assignment.title.en, assignment.title.zh)
    )
    keys = set(map(heading_key, names))
    found = [
        at
        for at, heading in enumerate(header)
        if keys & {heading_key(heading), heading_key(bare[at])}
    ]
    if len(found) > 1 or (not found and (chosen or moodle)):
        choices = ", ".join(repr(header[at]) for at in found or range(len(header)))
        raise UserError(
            f"Say with --column which of the sheet's columns is for {assignment.name}: {choices}."
        )
    return found[0] if found else None


def _owners(table: Table, roster: Roster, filling: Filling) -> dict[str, Row]:
    """Each student's row. An id or an email outranks a name; of two equal rows, neither counts."""
    sure: dict[str, list[Row]] = defaultdict(list)
    likely: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        person = read_person(table, row)
        known = (roster.people.get(student) for student in row_ids(table, row))
        if student := next(filter(None, known), None) or roster.with_email(person.email):
            sure[student.id].append(row)
        elif person.id or person.email or person.lms_user_id:
            try:
                likely[roster.match(_sender(table, person, roster)).id].append(row)
            except Unmatched as reason:
                filling.notes.append(f"Line {row.line}, {person.label.strip()}: {reason}.")
    owners = {}
    for student_id, rows in {**likely, **sure}.items():
        lines = ", ".join(str(row.line) for row in rows)
        if len(rows) > 1:
            filling.notes.append(f"Lines {lines} all fit {student_id}.")
            continue
        owners[student_id] = rows[0]
        if student_id not in sure and (other := row_ids(table, rows[0])):
            filling.notes.append(f"Line {lines} has the id {other[0]}; taken for {student_id}.")
    return owners


def _sender(table: Table, person: Person, roster: Roster) -> Sender:
    if not person.lms_user_id or roster.lookalikes(person.id):
        return Sender(id=person.id or person.email)
    system: System = "Canvas" if "canvas" in table.columns else "Moodle"
    return Sender(system, name=person.name, number=person.lms_user_id)


def _find(header: list[str], names: Sequence[str]) -> int | None:
    keys = set(map(heading_key, names))
    return next((at for at, heading in enumerate(header) if heading_key(heading) in keys), None)


def _get(cells: list[str], at: int | None) -> str:
    return (
        unicodedata.normalize("NFKC", cells[at]).strip()
        if at is not None and at < len(cells)
        else ""
    )


def _put(cells: list[str], at: int, value: str) -> None:
    cells += [""] * (at + 1 - len(cells))
    cells[at] = value


def _maximum(text: str) -> float | None:
    """The last point or comma is the decimal one: Canvas writes 1,000.00 and Moodle 100.000."""
    match = re.fullmatch(r"([\d.,]+?)(?:[.,](\d+))?", text)
    if text and not match:
        raise UserError(
            f"The sheet gives {text!r} as the column's maximum. Make it a plain number."
        )
    return float(f"{re.sub('[.,]', '', match[1]) or 0}.{match[2] or 0}") if match else None
