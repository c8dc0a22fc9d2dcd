"""Imports marks from a sheet that has a row for each student and a column for each task."""

import re
import unicodedata
from typing import Any

from nearbayes.classroom import marks
from nearbayes.classroom.actions import action
from nearbayes.classroom.export.table import Value
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.people.rows import StudentSheet
from nearbayes.files.table import Row, heading_key
from nearbayes.locale import tr
from nearbayes.scoring import TaskGrade
from nearbayes.text import COMMA, Text, UserError

MAX_PROBLEMS = 20
SUFFIXES = {"score": ("",), "bonus": ("bonus", "加分"), "comment": ("comment", "comments", "评语")}
WORK_ID = "work_id"
NEWLINE = Text.verbatim("\n")

NOT_POINTS = tr("{text!r} is not a number of points.")
AT_LINE = tr("Line {line}: {problem}")
NO_COLUMN = tr("{path} has no column that is headed with a task's name: {tasks}.")
TWICE = tr("{path} has more than one column headed {heading!r}.")
OTHER_WORK = tr(
    "The work of {id}, or its automatic score, has changed since this sheet was made. Look at it "
    "again, and then empty this line's `work_id`."
)
OLD_EXPORT = tr(
    "{path} is an export without `work_id`, so its scores may be those of older work. Export "
    "again, or keep only the ids and the columns that you mean."
)
SHEETS = tr("{path} has more than one sheet of students. Save the one that you mean on its own.")


def parse_points(text: str) -> float | None:
    """Read a number with a decimal point or comma. Blank text is None."""
    plain = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("−", "-")
    if plain and not re.fullmatch(r"[+-]?(\d{1,6}(\.\d*|,\d\d?)?|\.\d+)([eE][+-]?\d\d?)?", plain):
        raise UserError(NOT_POINTS.format(text=text[:40]))
    return round(float(plain.replace(",", ".")), 2) if plain else None


def blank_sheet(book: Gradebook, name: str) -> list[list[Value]]:
    """Return a sheet to fill in, for the questions that staff mark, or else for every task."""
    release = book.release(name)
    tasks = [task for task in release.points if task in release.manual] or release.points
    columns = [f"{task} {words[0]}".strip() for task in tasks for words in SUFFIXES.values()]
    people, results, blanks = book.people(), book.results(name), [None] * len(columns)
    rows: list[list[Value]] = [
        [student, people[student].name, *blanks, marks.work_id(result)]
        for student, result in results.items()
    ]
    return [["student_id", "name", *columns, WORK_ID], *rows]


def import_marks(book: Gradebook, name: str, path: str, data: bytes, by: str) -> list[Text]:
    """Take every mark in a CSV or xlsx file, or none if anything is wrong, and say what was done.

    A blank cell changes nothing, and neither does a score that the task has already. A line
    with a `work_id` is taken only while that work counts.
    """
    sheet = StudentSheet(path, data)
    if sheet.table.more_sheets:
        raise UserError(SHEETS.format(path=path))
    columns = _columns(path, sheet.table.header, list(book.release(name).points))
    shortest = min((len(row.cells) for row in sheet.rows), default=0)
    width = max(len(sheet.table.header), shortest)
    problems: list[Text] = []
    changed = replaced = 0
    ids = [at for at, heading in enumerate(sheet.table.header) if heading.strip() == WORK_ID]
    if not ids and {"raw_score", "late_penalty"} <= {*sheet.table.header}:
        raise UserError(OLD_EXPORT.format(path=path))
    with action(book, by, name) as moves:
        roster, results, lines = book.roster(), book.results(name), dict[str, int]()
        for row in sheet.rows:
            try:
                # A decimal comma outside quotes would move the rest of a score into the bonus.
                if len(row.cells) > width or "".join(row.cells[len(sheet.table.header) :]).strip():
                    raise UserError(tr("It has more cells than there are headings."))
                if not (given := _given(row, columns)):
                    continue
                person = sheet.certain(row, roster) or roster.person(sheet.person(row).id)
                result = results.get(person.id) or book.result(name, person.id)
                if lines.setdefault(person.id, row.line) != row.line:
                    again = tr("{id} is on line {line} too.")
                    raise UserError(again.format(id=person.id, line=lines[person.id]))
                seen = "".join(row.cells[at] for at in ids if at < len(row.cells)).strip()
                for task in result.tasks:
                    if new := _differences(task, given.get(task.name, {})):
                        if seen not in ("", marks.work_id(result)):
                            raise UserError(OTHER_WORK.format(id=person.id))
                        marks.edit_mark(book, result, result.work, task.name, marks.Edit(**new), by)
                        changed += 1
                        replaced += "score" in new and task.manual is not None
            except UserError as error:
                problems.append(AT_LINE.format(line=row.line, problem=error.text))
        if problems:
            heading = tr("No mark was imported. Lines to correct in {path}: {count}.")
            said = heading.format(path=path, count=len(problems))
            raise UserError(NEWLINE.join([said, *problems[:MAX_PROBLEMS]]))
    done = tr("Marks changed: {changed}, of which {replaced} replaced a score given by hand.")
    used = COMMA.join(sheet.table.header[at].strip() for at in columns)
    read = tr("Columns read: {columns}.").format(columns=used)
    return [done.format(changed=changed, replaced=replaced), read, *moves]


def _columns(path: str, header: tuple[str, ...], tasks: list[str]) -> dict[int, tuple[str, str]]:
    """Return the task and the field that each column holds, by the column's position."""
    headings = {
        f"{task} {word}".strip(): (task, field)
        for field in reversed(SUFFIXES)  # so that a task's own name wins
        for word in SUFFIXES[field]
        for task in tasks
    }
    loose: dict[str, set[tuple[str, str]]] = {}
    for heading, column in headings.items():
        loose.setdefault(heading_key(heading), set()).add(column)
    columns: dict[int, tuple[str, str]] = {}
    for at, heading in enumerate(map(str.strip, header)):
        fits = {headings[heading]} if heading in headings else loose.get(heading_key(heading), ())
        if len(fits) > 1:
            unclear = tr("The heading {heading!r} fits several tasks. Spell it as the task is.")
            raise UserError(unclear.format(heading=heading))
        for column in fits:
            if column in columns.values():
                raise UserError(TWICE.format(path=path, heading=heading))
            columns[at] = column
    if not columns:
        raise UserError(NO_COLUMN.format(path=path, tasks=COMMA.join(tasks)))
    return columns


def _given(row: Row, columns: dict[int, tuple[str, str]]) -> dict[str, dict[str, Any]]:
    fields: dict[str, dict[str, Any]] = {}
    for at, (task, field) in columns.items():
        if text := "".join(row.cells[at : at + 1]).strip():
            value = text.replace("\r\n", "\n") if field == "comment" else parse_points(text)
            fields.setdefault(task, {})[field] = value
    return fields


def _differences(task: TaskGrade, given: dict[str, Any]) -> dict[str, Any]:
    """Leave out what would change nothing, so that an exported sheet can be imported again."""
    own = None if task.score is None else round(task.score - task.bonus, 2)
    same = {"score": own, "bonus": task.bonus, "comment": task.comment}
    new = {field: value for field, value in given.items() if value != same[field]}
    if task.bonus and "score" in new and "bonus" not in given:  # it may have the bonus in it
        if new["score"] != task.score:
            message = tr("{task} has a bonus. Give that too, in a column `{task} bonus`.")
            raise UserError(message.format(task=task.name))
        del new["score"]
    return new
