"""Scores written into the instructor's own sheet from Canvas, Moodle or elsewhere."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nearbayes.classroom.export import csv_bytes, save
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Person, Roster, Unmatched
from nearbayes.classroom.roster import read_people_table, read_person, row_ids
from nearbayes.classroom.standings import Standing, standings
from nearbayes.course import Assignment
from nearbayes.submission.lms import Sender, System
from nearbayes.submission.table import Row, Table, heading_key
from nearbayes.text import UserError

GRADE_HEADINGS = ("Grade", "成绩")
MAXIMUM_HEADINGS = ("Maximum Grade", "最高分", "最高成绩")
EXCUSED = ("EX", "N/A")
CANVAS_COLUMN = re.compile(r"\s*\(\d+\)$")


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
    original = sheet.read_bytes()
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    newline = "\r\n" if b"\r\n" in original else "\n"
    save(target, mark + csv_bytes(list(grid.values()), table.separator, newline))
    filling.notes = list(dict.fromkeys(filling.notes))
    return filling


def _fill(
    table: Table,
    grid: dict[int, list[str]],
    assignment: Assignment,
    results: dict[str, Standing],
    column: str | None,
    filling: Filling,
) -> None:
    header = grid[table.grid[table.header_at].line]
    possible = next(
        (grid[r.line] for r in table.rows if heading_key(r.cells[0]) == "pointspossible"), None
    )
    most = max((standing.max_score for standing in results.values()), default=assignment.points)
    at = _column(header, assignment, column, moodle="participant" in table.columns)
    if at is None:
        at = len(header)
        for row in table.rows:
            _put(grid[row.line], at, f"{most:g}" if grid[row.line] is possible else "")
        header.append(assignment.name)
        filling.notes.append(
            f"Added the column {assignment.name!r}. To fill another, use --column."
        )
    maximum_at = _find(header, MAXIMUM_HEADINGS)

    owners = _owners(table, Roster(standing.student for standing in results.values()), filling)
    for student, standing in results.items():
        if not standing.has_score:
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
            out_of = _number(stated) or most
            if out_of != most:
                filling.notes.append(
                    f"{assignment.name}: scaled from {most:g} to the sheet's {out_of:g} points."
                )
            score = f"{round(standing.score * out_of / most, 2):g}"
            _put(cells, at, score.replace(".", ",") if re.search(r",\d\d?$", stated) else score)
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
    """Each student's row. A student whom two rows fit gets neither."""
    claims: dict[str, list[Row]] = {}
    for row in table.rows:
        person = read_person(table, row)
        if person.id or person.email or person.lms_user_id:
            try:
                claims.setdefault(_student(table, row, person, roster).id, []).append(row)
            except Unmatched as reason:
                filling.notes.append(f"Line {row.line}, {person.label.strip()}: {reason}.")
    for student, rows in claims.items():
        if len(rows) > 1:
            filling.notes.append(
                f"Lines {', '.join(str(row.line) for row in rows)} all fit {student}."
            )
    return {student: rows[0] for student, rows in claims.items() if len(rows) == 1}


def _student(table: Table, row: Row, person: Person, roster: Roster) -> Person:
    for student in row_ids(table, row):
        if student in roster.people:
            return roster.people[student]
    if by_email := roster.with_email(person.email):
        return by_email
    if not person.lms_user_id or roster.lookalikes(person.id):
        return roster.match(Sender(id=person.id or person.email))
    system: System = "Canvas" if "canvas" in table.columns else "Moodle"
    return roster.match(Sender(system, name=person.name, number=person.lms_user_id))


def _find(header: list[str], names: Sequence[str]) -> int | None:
    keys = set(map(heading_key, names))
    return next((at for at, heading in enumerate(header) if heading_key(heading) in keys), None)


def _get(cells: list[str], at: int | None) -> str:
    return cells[at].strip() if at is not None and at < len(cells) else ""


def _put(cells: list[str], at: int, value: str) -> None:
    cells += [""] * (at + 1 - len(cells))
    cells[at] = value


def _number(text: str) -> float | None:
    """A sheet's maximum, in a locale with a decimal point or a decimal comma."""
    match = re.fullmatch(r"([\d.,]+?)(?:[.,](\d\d?))?", text)
    return float(f"{re.sub('[.,]', '', match[1]) or 0}.{match[2] or 0}") if match else None
