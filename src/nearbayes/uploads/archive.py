"""Reads one student's files into memory, within limits, opening the zips among them."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path

from nearbayes.course import Assignment
from nearbayes.files.walk import BROKEN, MAX_DEPTH, Entry, is_safe_path, zip_entries
from nearbayes.locale import tr
from nearbayes.submission.pick import MAX_CANDIDATES
from nearbayes.submission.reader import MAX_FILE_BYTES, source_suffix
from nearbayes.text import Text, UserError

MEGABYTE = 2**20
MAX_STUDENT_BYTES = 128 * MEGABYTE
MAX_STUDENT_FILES = 200
MAX_CLASS_BYTES = 4096 * MEGABYTE
MAX_NOTES = 5

FilesByParts = dict[tuple[str, ...], bytes]

SKIPPED = tr("Left out {name}: {why}")
UNSAFE = tr("its path is not allowed.")
TOO_DEEP = tr("it is more than {count} folders deep.").format(count=MAX_DEPTH - 1)
NOT_A_FILE = tr("it is a link or a special file.")
FORBIDDEN = tr("there is no permission to read it.")
DAMAGED = tr("it is damaged, encrypted or oddly compressed.")
TOO_LARGE = tr("it is larger than {size} MB.").format(size=MAX_FILE_BYTES // MEGABYTE)
TOO_MUCH = tr("a submission may hold {count} files and {size} MB.").format(
    count=MAX_STUDENT_FILES, size=MAX_STUDENT_BYTES // MEGABYTE
)


def may_be_work(entry: Entry) -> bool:
    """Whether the file is a script, a notebook or a zip."""
    return bool(source_suffix(entry.parts[-1])) or entry.is_zip


@dataclass
class Contents:
    """One student's files in memory, and notes on those that were left out."""

    files: FilesByParts = field(default_factory=dict)
    skipped: list[Text] = field(default_factory=list)
    opened: int = 0
    spent: int = 0

    @property
    def by_path(self) -> dict[str, bytes]:
        return {"/".join(parts): data for parts, data in self.files.items()}

    @property
    def notes(self) -> tuple[Text, ...]:
        more = tr("Left out {count} more files.")
        extra = len(self.skipped) - MAX_NOTES
        return (*self.skipped[:MAX_NOTES], *([more.format(count=extra)] if extra > 0 else []))

    def add(self, parts: tuple[str, ...], data: bytes) -> None:
        """Add a file. A different one of the same name is kept too, in a folder of its own."""
        places = chain([parts], ((f"same-name-{n}", *parts) for n in count(1)))
        free = next(place for place in places if self.files.get(place, data) == data)
        self.files[free] = data

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for parts, data in self.files.items():
            path = folder.joinpath(*parts)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            except (FileExistsError, IsADirectoryError, NotADirectoryError, UnicodeError):
                self.skip("/".join(parts), UNSAFE)

    def skip(self, name: str, why: Text) -> None:
        self.skipped.append(SKIPPED.format(name=name[:200], why=why))


def read_entries(
    entries: Iterable[Entry], assignment: Assignment | None = None, unzip: bool = True
) -> Contents:
    """Read one student's files, and those in their zips of work. A zip of data stays whole.

    The limits go to code first. Copies of the data of the `assignment`'s tests are passed over.
    """
    contents = Contents()
    _read_into(contents, list(entries), assignment, zips=2 if unzip else 0)
    return contents


def _without_test_data(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    """Leave out the files that lie, as seen from the main module, where the tests' data does."""
    mains = (entry.name for entry in entries if f"/{entry.name}".endswith(f"/{assignment.file}"))
    tops = [name.removesuffix(assignment.file) for name in islice(mains, MAX_CANDIDATES)]
    data = {top + path for top in tops for path in assignment.test_files if not source_suffix(path)}
    return [entry for entry in entries if entry.name not in data]


def _read_into(
    contents: Contents, entries: list[Entry], assignment: Assignment | None, zips: int
) -> None:
    entries = _without_test_data(entries, assignment) if assignment else entries
    alone = sum(map(may_be_work, entries)) == 1
    for entry in sorted(entries, key=lambda e: (not may_be_work(e), len(e.parts))):
        if why := _refusal(entry, contents):
            contents.skip(entry.name, why)
        elif entry.open is None:
            contents.skip(entry.name, NOT_A_FILE)
        else:
            contents.opened += 1
            contents.spent += entry.size
            try:
                with entry.open() as file:
                    data = file.read(entry.size)
                if entry.is_zip and zips:
                    # Beside other work, a zip becomes a folder, so that neither hides the other.
                    above = entry.parts[:-1] if alone else entry.parts
                    with zipfile.ZipFile(io.BytesIO(data)) as archive:
                        inner = [e.at(*above, *e.parts) for e in zip_entries(archive)]
                        if alone or any(map(may_be_work, inner)):
                            _read_into(contents, inner, assignment, zips - 1)
                            continue
                contents.add(entry.parts, data)
            except PermissionError:
                contents.skip(entry.name, FORBIDDEN)
            except BROKEN:
                contents.skip(entry.name, DAMAGED)


def _refusal(entry: Entry, contents: Contents) -> Text | None:
    if len(entry.parts) > MAX_DEPTH:
        return TOO_DEEP
    if not is_safe_path(entry.parts):
        return UNSAFE
    if entry.size > MAX_FILE_BYTES:
        return TOO_LARGE
    if contents.opened >= MAX_STUDENT_FILES or contents.spent + entry.size > MAX_STUDENT_BYTES:
        return TOO_MUCH
    return None


def read_class(students: Iterable[Iterable[Entry]], assignment: Assignment) -> Iterator[Contents]:
    """Read each student's files in turn, up to the limit for a whole class."""
    total = 0
    for entries in students:
        contents = read_entries(entries, assignment)
        total += contents.spent
        if total > MAX_CLASS_BYTES:
            message = tr(
                "The submissions unpack to more than {size} MB. Split them into several parts."
            )
            raise UserError(message.format(size=MAX_CLASS_BYTES // MEGABYTE))
        yield contents
