"""Reads rosters, and matches the rows of a sheet and the files of a download to students."""

from pathlib import Path
from types import SimpleNamespace

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.people import Roster
from nearbayes.classroom.roster.reader import read_roster
from nearbayes.files.table import table_bytes


def roster(folder: ClassFolder) -> Roster:
    with opened_book(folder) as book:
        return book.roster()


def import_roster(
    folder: ClassFolder, path: Path, id_column: str | None = None, distinct: bool = False
) -> SimpleNamespace:
    """Add and update the students in `path`; nobody is removed. On an error, nothing changes."""
    with folder.lock(), opened_book(folder) as book:
        change = read_roster(str(path), table_bytes(path), book.roster(), id_column, distinct)
        book.enrol([*change.added, *change.known])
    warnings = [warning.en for warning in change.warnings]
    return SimpleNamespace(added=change.added, known=change.known, warnings=warnings)
