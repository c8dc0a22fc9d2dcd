"""Reads a registrar's or an LMS's sheet with one student in each row."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress

from nearbayes.classroom.people import Person, Roster, Unmatched, split_name
from nearbayes.files.table import Row, Table, heading_key, parse_table
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError
from nearbayes.uploads.lms_names import Sender, System

# fmt: off
_IDS = (
    "Student ID", "学号", "SIS User ID", "ID number", "OrgDefinedId", "Student number",
    "Student No", "学生学号", "学号/工号", "学生编号", "学籍号", "學號", "Student ID number", "SID",
    "Matriculation number", "学生 ID",
)
_LOGINS = ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "User ID", "用户名", "账号")
_EMAILS = ("Email", "Email address", "Mail", "邮箱", "电子邮箱", "电子邮件", "电子邮件地址")
_PARTICIPANTS = ("Identifier", "标识符")
_COLUMNS = {
    "id": _IDS,
    "login": _LOGINS,
    "bare_id": ("ID",),
    "participant": _PARTICIPANTS,
    "email": _EMAILS,
    "name": ("Full name", "Name", "Student name", "Student", "姓名", "学生姓名", "全名", "学生"),
    "first": ("First name", "Given name", "Forename", "First", "名", "名字"),
    "last": ("Last name", "Surname", "Family name", "Last", "姓", "姓氏"),
    "section": ("Section", "Sections", "Section Membership", "教学班", "班级"),
    "group": ("Group", "Groups", "Group name", "Team", "小组", "组别", "分组"),
    "handed_in": ("Last modified (submission)", "最后修改 (提交)", "最后修改 (作业)"),
    "maximum": ("Maximum grade", "最高分", "最高成绩"),
    "scale": ("Scale", "量表", "等级"),
    "end": ("End-of-Line Indicator",),
}
# fmt: on
_CANVAS_TEST_STUDENT = ("Test Student", "测试学生", "学生测试")


class StudentSheet:
    """A sheet of students, and the `system` that exported it, if its headings show one."""

    def __init__(self, name: str, data: bytes, id_column: str | None = None) -> None:
        self.table = table = _table(name, data, id_column)
        keys = list(map(heading_key, table.header))
        for at in (table.columns[column] for column in table.columns.keys() & {"id", "any"}):
            if keys.count(keys[at]) > 1:
                message = tr(
                    "{path} has more than one column headed {heading!r}. "
                    "Put the students in one list, one below the other."
                )
                raise UserError(message.format(path=name, heading=table.header[at]))
        self.system = _system(table, set(keys))
        self._id_columns: list[str] = [
            column for column in ("id", "login") if column in table.columns
        ]
        if not self._id_columns and self.system != "Canvas":
            self._id_columns = ["bare_id"]

    @property
    def rows(self) -> list[Row]:
        """The rows of students, without Canvas's Points Possible and its test student."""
        if self.system != "Canvas":
            return self.table.rows
        people = ((row, self.person(row)) for row in self.table.rows)
        return [r for r, p in people if (p.id or p.lms_user_id) and not _is_test_student(p)]

    @property
    def points_row(self) -> Row | None:
        """The row of each column's maximum. Canvas labels it in the teacher's language."""
        for row in self.table.rows[:3]:
            person = self.person(row)
            is_label = person.name and not (person.id or person.lms_user_id)
            if "pointspossible" in map(heading_key, row.cells) or (
                self.system == "Canvas" and is_label
            ):
                return row
        return None

    def ids(self, row: Row) -> list[str]:
        """List the row's student id and login, where it has them."""
        return list(filter(None, (self._id(row, column) for column in self._id_columns)))

    def person(self, row: Row) -> Person:
        """Return what one row says. The id is empty if the row has none."""

        def cell(column: str) -> str:
            text = re.sub(r"[\x00-\x1f]", " ", self.table.cell(row, column))
            return " ".join(unicodedata.normalize("NFKC", text).split())

        first, last = cell("first"), cell("last")
        if not (first and last) and cell("name"):
            first, last = split_name(cell("name"))
        if self.system == "Canvas":  # whose ID column is its own number
            number = self._id(row, "bare_id")
        else:
            number = "".join(re.findall(r"\d+$", cell("participant")))
        student, login = next(iter(self.ids(row)), ""), self._id(row, "login")
        email = cell("email")
        return Person(student, first, last, email, number, login, cell("section"), cell("group"))

    def certain(self, row: Row, roster: Roster) -> Person | None:
        """Find the row's student by id, login or email."""
        person = self.person(row)
        by_id = next(filter(None, map(roster.people.get, self.ids(row))), None)
        return by_id or roster.with_login(person.login) or roster.with_email(person.email)

    def likely(self, row: Row, roster: Roster) -> Person:
        """Find the row's student by the LMS's number and the name, or raise `Unmatched`."""
        person = self.person(row)
        if not person.lms_user_id or roster.lookalikes(person.id):
            return roster.match(Sender(id=person.id or person.email))
        sender = Sender(self.system, "", person.name, person.lms_user_id, anonymous=not person.name)
        return roster.match(sender)

    def rows_by_student(self, roster: Roster, notes: list[Text]) -> dict[str, Row]:
        """Find each student's row, and add to `notes` whatever is doubtful.

        An id or an email outranks a name. Of two rows that fit equally, neither counts.
        """
        certain: dict[str, list[Row]] = defaultdict(list)
        likely: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            person = self.person(row)
            if student := self.certain(row, roster):
                certain[student.id].append(row)
            elif person.id or person.email or person.lms_user_id:
                try:
                    likely[self.likely(row, roster).id].append(row)
                except Unmatched as reason:
                    note, who = tr("Line {line}, {who}: {why}."), person.label.strip()
                    notes.append(note.format(line=row.line, who=who, why=reason.text))
        owners = {}
        for student_id, rows in (likely | certain).items():
            lines = COMMA.join(str(row.line) for row in rows)
            if len(rows) > 1:
                notes.append(tr("Lines {lines} all fit {id}.").format(lines=lines, id=student_id))
                continue
            owners[student_id] = rows[0]
            if student_id not in certain and (ids := self.ids(rows[0])):
                note = tr("Line {line} has the id {other}; taken for {id}.")
                notes.append(note.format(line=lines, other=ids[0], id=student_id))
        return owners

    def _id(self, row: Row, column: str) -> str:
        """Undo the ways in which people and Brightspace keep an id as text, and a float's `.0`."""
        text = unicodedata.normalize("NFKC", self.table.cell(row, column)).strip("\u200b\ufeff ")
        text = text.removeprefix("#" if self.system == "Brightspace" else "'")
        wrapped = re.fullmatch(r'="(.*)"|(\d+)\.0+', text)
        return (wrapped[1] or wrapped[2] or "") if wrapped else text


def _table(name: str, data: bytes, id_column: str | None) -> Table:
    if id_column:
        return parse_table(name, data, {"id": [id_column]}, _COLUMNS)
    with suppress(UserError):  # first, since a title above the header may say `Email` or `ID` too
        return parse_table(name, data, {"id": _IDS}, _COLUMNS)
    any_id = (*_IDS, *_LOGINS, "ID", *_EMAILS, *_PARTICIPANTS)
    return parse_table(name, data, {"any": any_id}, _COLUMNS)


def _system(table: Table, keys: set[str]) -> System | None:
    first = list(map(heading_key, table.header[:3]))
    bare_canvas = first in (["student", "id", "section"], ["lastname", "firstname", "id"])
    numbered = any(re.search(r"\(\d+\)$", heading) for heading in table.header)
    if keys & {"sisloginid", "sisuserid"} or (bare_canvas and ("student" in first or numbered)):
        return "Canvas"
    if keys & {"endoflineindicator", "orgdefinedid"}:
        return "Brightspace"
    if "lastaccess" in keys or any(re.search(r"\]\s*\|\d+$", text) for text in table.header):
        return "Blackboard"
    if "participant" in table.columns or keys & {"lastdownloadedfromthiscourse", "idnumber"}:
        return "Moodle"
    return None


def _is_test_student(person: Person) -> bool:
    return person.name in _CANVAS_TEST_STUDENT
