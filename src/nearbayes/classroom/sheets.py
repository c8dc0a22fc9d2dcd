"""Fills an LMS's sheet from the gradebook."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from nearbayes.classroom.export import sheet as filler
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Roster
from nearbayes.classroom.roster import roster
from nearbayes.classroom.standings import standings
from nearbayes.files.table import table_bytes
from nearbayes.files.write import write_file
from nearbayes.text import UserError


def fill_sheet(
    folder: ClassFolder,
    assignments: Sequence[str],
    sheet: Path,
    target: Path,
    column: str | None = None,
) -> SimpleNamespace:
    if target.suffix.lower() == ".xlsx" or target.resolve() == sheet.resolve():
        raise UserError("The filled sheet is a new CSV file. Give --output another name.")
    columns, people = [], dict(roster(folder).people)
    for name in assignments:
        assignment, results = folder.course.assignment(name), standings(folder, name)
        people |= {s.student.id: s.student for s in results}
        scores = {s.student.id: s.score for s in results if s.status in ("graded", "late")}
        unscored = {s.student.id: s.status for s in results if s.student.id not in scores}
        maximum = max((s.max_score for s in results), default=assignment.points)
        titles = assignment.title.en, assignment.title.zh
        columns.append(filler.Scores(name, maximum, scores, titles, unscored))
    filled = filler.fill_sheet(
        str(sheet), table_bytes(sheet), Roster(people.values()), columns, column
    )
    write_file(target, filled.data, private=True)
    return SimpleNamespace(filled=filled.filled, notes=[note.en for note in filled.notes])
