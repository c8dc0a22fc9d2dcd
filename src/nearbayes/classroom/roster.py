"""The class list, read from a registrar's or an LMS's sheet."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from nearbayes.classroom.folder import ClassFolder, is_student_id
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.people import Person, Roster, split_name
from nearbayes.files.table import Row, Table, heading_key, read_table
from nearbayes.text import UserError

# fmt: off
STUDENT_IDS = (
    "Student ID", "学号", "SIS User ID", "ID number", "Student number", "Student No", "学生学号",
    "学号/工号", "学生编号", "学籍号", "學號", "Student ID number", "Student #", "SID",
    "Matriculation number",
)
LOGINS = ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "User ID", "用户名", "账号")
EMAILS = ("Email", "Email address", "Mail", "邮箱", "电子邮箱", "电子邮件", "电子邮件地址")
PARTICIPANTS = ("Identifier", "标识符")
COLUMNS = {
    "id": STUDENT_IDS,
    "login": LOGINS,
    "bare_id": ("ID",),
    "canvas": ("SIS Login ID", "SIS User ID"),
    "participant": PARTICIPANTS,
    "email": EMAILS,
    "name": ("Full name", "Name", "Student name", "Student", "姓名", "学生姓名", "全名", "学生"),
    "first": ("First name", "Given name", "Forename", "First", "名", "名字"),
    "last": ("Last name", "Surname", "Family name", "Last", "姓", "姓氏"),
}
# fmt: on
ID_COLUMNS = ("id", "login", "bare_id")
FOOTER = re.compile(r"[^!-~]|^Total$")  # words, where an id would be


@dataclass
class RosterChange:
    added: list[Person] = field(default_factory=list)
    known: list[Person] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def roster(folder: ClassFolder) -> Roster:
    with opened_book(folder) as book:
        return book.roster()


def read_people_table(path: Path, id_column: str | None = None) -> Table:
    table = _table(path, id_column)
    for column in table.columns.keys() & {"id", "any"}:
        heading = table.header[table.columns[column]]
        if list(map(heading_key, table.header)).count(heading_key(heading)) > 1:
            raise UserError(
                f"{path} has more than one column headed {heading!r}. "
                "Put the students in one list, one below the other."
            )
    return table


def _table(path: Path, id_column: str | None) -> Table:
    if id_column:
        return read_table(path, {"id": [id_column]}, COLUMNS)
    with suppress(UserError):  # first, since a title above the header may say `Email` or `ID` too
        return read_table(path, {"id": STUDENT_IDS}, COLUMNS)
    return read_table(path, {"any": (*STUDENT_IDS, *LOGINS, "ID", *EMAILS, *PARTICIPANTS)}, COLUMNS)


def read_person(table: Table, row: Row) -> Person:
    """What one row says. The id is empty if the row has none."""

    def cell(column: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", table.cell(row, column)).split())

    first, last = cell("first"), cell("last")
    if not (first and last):
        first, last = split_name(cell("name")) if cell("name") else (first, last)
    if "canvas" in table.columns:  # whose ID column is its own number
        number = cell("bare_id")
    else:
        number = "".join(re.findall(r"\d+$", cell("participant")))
    student = next(iter(row_ids(table, row)), number if "canvas" in table.columns else "")
    return Person(student, first, last, cell("email"), number)


def row_ids(table: Table, row: Row) -> list[str]:
    """The row's ids, best first. Only Canvas leaves the best one blank for some students."""
    columns = [column for column in ID_COLUMNS if column in table.columns]
    usable = [c for c in columns if c != "bare_id"] if "canvas" in table.columns else columns[:1]
    return list(filter(None, (_bare(table.cell(row, column)) for column in usable)))


def _bare(cell: str) -> str:
    """Undo the ways in which people keep an id as text, and a float's `.0`."""
    text = unicodedata.normalize("NFKC", cell).strip().strip("\u200b\ufeff").removeprefix("'")
    wrapped = re.fullmatch(r'="(.*)"|(\d+)\.0+', text)
    return (wrapped[1] or wrapped[2] or "") if wrapped else text


def import_roster(
    folder: ClassFolder, path: Path, id_column: str | None = None, distinct: bool = False
) -> RosterChange:
    """Add and update the students in `path`; nobody is removed. On an error, nothing changes."""
    table = read_people_table(path, id_column)
    change = RosterChange()
    if table.more_sheets:
        change.warnings.append(
            f"Only the first list in {path.name} was read; {table.more_sheets} more of its sheets "
            "hold one. Save each as a file of its own, and import it too."
        )
    with folder.lock(), opened_book(folder) as book:
        before = book.roster()
        people = _people(path, table, before, change.warnings)
        for person in people.values():
            (change.known if person.id in before.people else change.added).append(person)
        clashes = [
            f"{person.label} and {other.label}"
            for person in change.added
            for other in before.lookalikes(person.id)
            if other.id not in people
        ]
        if clashes and not distinct:
            raise UserError(
                f"{path}: these ids differ from ids on the roster only by case or leading zeros, "
                "so nothing was imported:\n  " + "\n  ".join(clashes) + "\nA spreadsheet may have "
                "dropped the zeros. If they really are other people, add --distinct."
            )
        book.enrol(people.values())
        after = book.roster()
    pairs = {
        tuple(sorted((p.label, o.label))) for p in people.values() for o in after.lookalikes(p.id)
    }
    change.warnings += [
        f"{one} and {other} differ only by case or leading zeros. They are kept as two students."
        for one, other in sorted(pairs)
    ]
    change.warnings += [
        f"{person.label} was added, though {other.id} on the roster has the same name."
        for person in change.added
        for other in before.named(person.name)
        if other.id not in people
    ]
    return change


def _people(path: Path, table: Table, before: Roster, warnings: list[str]) -> dict[str, Person]:
    people: dict[str, Person] = {}
    by_email = not table.columns.keys() & set(ID_COLUMNS)
    has_names = bool(table.columns.keys() & {"name", "first", "last"})
    for row in table.rows:
        person = read_person(table, row)
        if "canvas" in table.columns and (not person.id or person.name == "Test Student"):
            continue  # Canvas's own rows: Points Possible, Manual Posting, its trial student
        if known := not person.id and before.with_email(person.email):
            person = replace(person, id=known.id)
        elif by_email:
            person = replace(person, id=person.email.partition("@")[0])
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", person.id, re.IGNORECASE):
            raise UserError(
                f"{path}, line {row.line}: a spreadsheet has rounded the id to {person.id}. "
                "Export the list again, with the id column as text."
            )
        footer = has_names and not person.name and FOOTER.search(person.id)
        if footer or not (is_student_id(person.id) and re.search(r"\w", person.id)):
            shown = " ".join(filter(None, row.cells))[:80]
            warnings.append(f"Skipped line {row.line}, which has no usable student id: {shown}")
        elif (first := people.setdefault(person.id, person)).name != person.name:
            raise UserError(
                f"{path}, line {row.line}: the id {person.id} belongs to both {first.name!r} and "
                f"{person.name!r}. Nothing was imported."
            )
    if not people:
        raise UserError(f"{path} has no students with an id below its header.")
    return people
