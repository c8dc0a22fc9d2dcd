"""Files out of a zip or a folder, within limits and never outside their destination."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import IO

from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.submission.reader import MAX_FILE_BYTES, SUFFIXES
from nearbayes.text import Text, UserError

MEGABYTE = 2**20
MAX_STUDENT_BYTES = 128 * MEGABYTE
MAX_STUDENT_FILES = 200
MAX_CLASS_BYTES = 4096 * MEGABYTE
MAX_ZIP_ENTRIES = 200_000
MAX_DEPTH = 12
MAX_NOTES = 5
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
UTF8_NAMES = 0x800

Files = dict[tuple[str, ...], bytes]

# What zipfile raises for a damaged, encrypted or oddly compressed entry.
BROKEN = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)

SKIPPED = tr("Left out {name}: {why}")
UNSAFE = tr("its path is not allowed.")
NOT_A_FILE = tr("it is a link or a special file.")
DAMAGED = tr("it is damaged, encrypted or oddly compressed.")
TOO_LARGE = tr("it is larger than {size} MB.").format(size=MAX_FILE_BYTES // MEGABYTE)
TOO_MUCH = tr("a submission may hold {count} files and {size} MB.").format(
    count=MAX_STUDENT_FILES, size=MAX_STUDENT_BYTES // MEGABYTE
)


@dataclass(frozen=True)
class Entry:
    """One file, not read yet. `open` is None for a link or a special file."""

    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]] | None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    @property
    def is_work(self) -> bool:
        return self.parts[-1].lower().endswith(SUFFIXES)

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


@contextmanager
def listed(path: Path) -> Iterator[list[Entry]]:
    """The files in a folder or a zip, or else the file itself; hidden files are passed over."""
    if path.is_dir():
        yield list(_folder_entries(path, ()))
    elif not path.is_file():
        missing = tr("There is no file or folder {path}.")
        raise UserError(missing.format(path=path))
    elif path.suffix.lower() != ".zip":
        yield [Entry((path.name,), path.stat().st_size, partial(io.FileIO, path))]
    else:
        with _opened_zip(path) as archive:
            yield _zip_entries(archive)


def _opened_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except BROKEN:
        message = tr("{path} is not a sound zip file. Download it again.")
        raise UserError(message.format(path=path)) from None
    if len(archive.infolist()) > MAX_ZIP_ENTRIES:
        archive.close()
        message = tr("{path} holds more than {limit} files.")
        raise UserError(message.format(path=path, limit=MAX_ZIP_ENTRIES))
    return archive


def _text(name: bytes) -> str:
    return name.decode() if name.isascii() else decode(name)  # the usual case, and far quicker


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or (name.startswith((".", "~$")) and name != "..")


def _folder_entries(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    try:
        with os.scandir(folder) as scan:
            children = [(c.name, c.stat(follow_symlinks=False)) for c in scan]
    except OSError:
        yield Entry((*above, "*"), 0, partial(io.FileIO, folder))  # reported when it is read
        return
    for name, status in sorted(children):
        path, parts = folder / name, (*above, _text(os.fsencode(name)))
        if _is_clutter(name):
            continue
        if stat.S_ISDIR(status.st_mode) and len(parts) <= MAX_DEPTH:
            yield from _folder_entries(path, parts)
        else:
            regular = stat.S_ISREG(status.st_mode)
            yield Entry(parts, status.st_size, partial(io.FileIO, path) if regular else None)


def _zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        # Without the UTF-8 flag, zipfile reads a name as cp437; Chinese Windows wrote GBK.
        flagged = info.flag_bits & UTF8_NAMES or info.filename != info.orig_filename
        name = info.filename if flagged else _text(info.filename.encode("cp437"))
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if parts and not name.endswith(("/", "\\")) and not any(map(_is_clutter, parts)):
            link = stat.S_ISLNK(info.external_attr >> 16)
            entries.append(
                Entry(parts, info.file_size, None if link else partial(_open_member, archive, info))
            )
    return entries


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile puts no bound on the memory that the other methods take to unpack a few bytes.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unusual compression")
    return archive.open(info)


def is_safe_name(name: str) -> bool:
    """Whether `name` is one file's name, which cannot lead to another folder on any system."""
    leads_away = re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:|^[. ]*$", name)
    return not leads_away and len(name.encode(errors="replace")) <= 255


@dataclass
class Contents:
    """One student's files in memory, and notes on those that were left out."""

    files: Files = field(default_factory=dict)
    skipped: list[Text] = field(default_factory=list)
    opened: int = 0
    spent: int = 0

    @property
    def notes(self) -> tuple[Text, ...]:
        more = tr("Left out {count} more files.")
        extra = len(self.skipped) - MAX_NOTES
        return (*self.skipped[:MAX_NOTES], *([more.format(count=extra)] if extra > 0 else []))

    def add(self, parts: tuple[str, ...], data: bytes) -> None:
        """Another file of the same name is kept too, in a folder of its own."""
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


def read_entries(entries: Iterable[Entry]) -> Contents:
    """Read one student's files, and those in their own zips. Code has first call on the limits."""
    contents = Contents()
    _read_into(contents, list(entries), zips=2)
    return contents


def _read_into(contents: Contents, entries: list[Entry], zips: int) -> None:
    alone = sum(entry.is_work or entry.is_zip for entry in entries) == 1
    for entry in sorted(entries, key=lambda e: (not (e.is_work or e.is_zip), len(e.parts))):
        if entry.open is None:
            contents.skip(entry.name, NOT_A_FILE)
        elif why := _refusal(entry, contents):
            contents.skip(entry.name, why)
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
                        inner = [e.at(*above, *e.parts) for e in _zip_entries(archive)]
                        _read_into(contents, inner, zips - 1)
                else:
                    contents.add(entry.parts, data)
            except BROKEN:
                contents.skip(entry.name, DAMAGED)


def _refusal(entry: Entry, contents: Contents) -> Text | None:
    if (
        len(entry.parts) > MAX_DEPTH
        or len(entry.name) > 250
        or not all(map(is_safe_name, entry.parts))
    ):
        return UNSAFE
    if entry.size > MAX_FILE_BYTES:
        return TOO_LARGE
    if contents.opened >= MAX_STUDENT_FILES or contents.spent + entry.size > MAX_STUDENT_BYTES:
        return TOO_MUCH
    return None


def read_class(students: Iterable[Iterable[Entry]]) -> Iterator[Contents]:
    """Read each student's files in turn, up to the limit for a whole class."""
    total = 0
    for entries in students:
        contents = read_entries(entries)
        total += contents.spent
        if total > MAX_CLASS_BYTES:
            message = tr(
                "The submissions unpack to more than {size} MB. Split them into several parts."
            )
            raise UserError(message.format(size=MAX_CLASS_BYTES // MEGABYTE))
        yield contents
