"""Works out what importing a sheet of students would change in a roster."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import asdict, replace

from nearbayes.classroom.folder import is_student_id
from nearbayes.classroom.people import Person, Roster, Unmatched
from nearbayes.classroom.people.rows import StudentSheet
from nearbayes.files.table import Row
from nearbayes.files.text import ANY_LANGUAGE
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError

NAMES_SHOWN = 5

_FOOTER = re.compile(r"[^!-~]|^Total$")  # words, where an id would be
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_GUESSED = tr(
    "The file does not name its encoding, and was read as {encoding}: {names}. If these names are "
    "wrong, save it as “CSV UTF-8” or xlsx, and import it again."
)
_BOTH = tr("{one} and {other}")


@dataclass
class RosterChange:
    """The students in a sheet. Those already `known` keep whatever the sheet leaves blank."""

    added: list[Person] = field(default_factory=list)
    known: list[Person] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)


def read_roster(
    name: str, data: bytes, known: Roster, id_column: str | None = None, distinct: bool = False
) -> RosterChange:
    """Read the students in a CSV or xlsx file. Nobody is removed.

    A new id that differs from a known one only by case or leading zeros needs `distinct`.
    """
    sheet, change = StudentSheet(name, data, id_column), RosterChange()
    if more := sheet.table.more_sheets:
        warning = tr(
            "Only the first list in {path} was read; {count} more of its sheets hold one. "
            "Save each as a file of its own, and import it too."
        )
        change.warnings.append(warning.format(path=name, count=more))
    people = _people(name, sheet, known, change.warnings)
    if (encoding := sheet.table.encoding) in ANY_LANGUAGE:
        names = (person.name for person in people.values() if not person.name.isascii())
        if shown := list(islice(names, NAMES_SHOWN)):
            change.warnings.append(_GUESSED.format(encoding=encoding, names=COMMA.join(shown)))
    for person in people.values():
        if before := known.people.get(person.id):
            change.known.append(_updated(before, person))
        else:
            change.added.append(person)
    clashes = [
        _BOTH.format(one=person.label, other=other.label)
        for person in change.added
        for other in known.lookalikes(person.id)
        if other.id not in people
    ]
    if clashes and not distinct:
        message = tr(
            "{path}: these ids differ from ids on the roster only by case or leading zeros, so "
            "nothing was imported:\n  {pairs}\nA spreadsheet may have dropped the zeros. If they "
            "really are other people, add them as distinct."
        )
        pairs = Text.verbatim("\n  ").join(clashes)
        raise UserError(message.format(path=name, pairs=pairs), "--distinct")
    change.warnings += _doubts(people, change.added, known)
    return change


def _updated(before: Person, row: Person) -> Person:
    given = {key: value for key, value in asdict(row).items() if value}
    if row.name:
        given |= {"first_name": row.first_name, "last_name": row.last_name}
    return replace(before, **given)


def _doubts(people: dict[str, Person], added: list[Person], known: Roster) -> Iterator[Text]:
    """Warn of ids and names that may be one person twice."""
    after = Roster([*known.people.values(), *people.values()])
    alike = ((person, other) for person in people.values() for other in after.lookalikes(person.id))
    pairs = {tuple(sorted((person.label, other.label))) for person, other in alike}
    for one, other in sorted(pairs):
        yield tr(
            "{one} and {other} differ only by case or leading zeros. They are kept as two students."
        ).format(one=one, other=other)
    for person in added:
        for namesake in known.named(person.name):
            if namesake.id not in people:
                yield tr(
                    "{student} was added, though {other} on the roster has the same name."
                ).format(student=person.label, other=namesake.id)


def _people(
    name: str, sheet: StudentSheet, known: Roster, warnings: list[Text]
) -> dict[str, Person]:
    people: dict[str, Person] = {}
    rows = sheet.rows
    by_email = sheet.system == "Moodle" or not any(map(sheet.ids, rows))
    has_names = bool(sheet.table.columns.keys() & {"name", "first", "last"})
    for row in rows:
        person = replace(sheet.person(row), id=_student_id(sheet, row, known, by_email))
        place = tr("{path}, line {line}").format(path=name, line=row.line)
        if _ROUNDED.fullmatch(person.id):
            message = tr(
                "{place}: a spreadsheet has rounded the id to {id}. "
                "Export the list again, with the id column as text."
            )
            raise UserError(message.format(place=place, id=person.id))
        footer = has_names and not person.name and _FOOTER.search(person.id)
        if footer or not (is_student_id(person.id) and re.search(r"\w", person.id)):
            warning = tr("Skipped line {line}, which has no usable student id: {cells}")
            cells = " ".join(filter(None, row.cells))[:80]
            warnings.append(warning.format(line=row.line, cells=cells))
        elif _are_two(first := people.setdefault(person.id, person), person):
            message = tr("{place}: the id {id} belongs to both {people}. Nothing was imported.")
            one, other = (repr(f"{p.name} {p.email}".strip()) for p in (first, person))
            both = _BOTH.format(one=one, other=other)
            raise UserError(message.format(place=place, id=person.id, people=both))
    if not people:
        raise UserError(tr("{path} has no students with an id below its header.").format(path=name))
    return people


def _are_two(one: Person, other: Person) -> bool:
    emails = {person.email.casefold() for person in (one, other) if person.email}
    numbers = {person.lms_user_id for person in (one, other) if person.lms_user_id}
    return one.name != other.name or len(emails) > 1 or len(numbers) > 1


def _student_id(sheet: StudentSheet, row: Row, known: Roster, by_email: bool) -> str:
    """Return the row's student id, or else that of the known student it fits, or else make one."""
    person = sheet.person(row)
    if person.id and person.id != person.login:
        return person.id
    if found := sheet.certain(row, known):
        return found.id
    if not person.id and person.lms_user_id:
        with suppress(Unmatched):
            found = sheet.likely(row, known)
            if not (found.email and person.email):  # two addresses would have matched above
                return found.id
    from_email = person.email.partition("@")[0] if by_email else ""
    return person.id or (person.lms_user_id if sheet.system == "Canvas" else from_email)
