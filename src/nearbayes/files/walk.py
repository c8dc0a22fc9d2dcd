"""Lists the files in a folder or a zip alike, without following links."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.text import UserError

MAX_ZIP_ENTRIES = 200_000
MAX_DEPTH = 12
_UTF8_NAMES = 0x800
_HIDDEN = r"\.(?!\.$).*|~\$.*|__MACOSX|__pycache__|(?i:thumbs\.db|desktop\.ini)"
_CLUTTER = re.compile(rf"{_HIDDEN}|#.*#|.*~|site-packages|node_modules|.*-checkpoint\.ipynb")

BROKEN = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
"""What opening or reading an entry raises if it is damaged, encrypted or oddly compressed."""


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

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


@contextmanager
def listed(path: Path) -> Iterator[list[Entry]]:
    """List a folder or a zip, or else the file itself, without hidden files, backups and caches."""
    if path.is_dir():
        yield list(_folder_entries(path, ()))
    elif not path.is_file():
        raise UserError(tr("There is no file or folder {path}.").format(path=path))
    elif path.suffix.lower() != ".zip":
        yield [file_entry(path.resolve()).at(readable_name(path.name))]
    else:
        with _opened_zip(path) as archive:
            yield zip_entries(archive)


def file_entry(path: Path) -> Entry:
    """Describe one file. If that fails, so will reading it, which is when it is reported."""
    parts, opener = (readable_name(path.name),), partial(io.FileIO, path)
    try:
        status = path.lstat()
    except OSError:
        return Entry(parts, 0, opener)
    return Entry(parts, status.st_size, opener if stat.S_ISREG(status.st_mode) else None)


def files_in(folder: Path) -> dict[str, bytes]:
    """Read every regular file that can be read, by its path from the folder.

    A worker may be changing the folder. So no link is followed, even one that is made meanwhile.
    """
    if not hasattr(os, "fwalk"):  # on Windows, where every worker is trusted
        paths = filter(Path.is_file, folder.rglob("*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    files = {}
    for parent, folders, names, descriptor in os.fwalk(folder):
        above = Path(parent).relative_to(folder).parts
        if len(above) >= MAX_DEPTH:
            folders.clear()
        for name in names:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with suppress(OSError), io.FileIO(os.open(name, flags, dir_fd=descriptor)) as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
                    files["/".join((*above, name))] = file.read(status.st_size)
    return files


def zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        # Without the UTF-8 flag, zipfile reads a name as cp437; Chinese Windows wrote GBK.
        flagged = info.flag_bits & _UTF8_NAMES or info.filename != info.orig_filename
        name = info.filename if flagged else decode(info.filename.encode("cp437"))
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if parts and not name.endswith(("/", "\\")) and not any(map(_CLUTTER.fullmatch, parts)):
            link = stat.S_ISLNK(info.external_attr >> 16)
            opener = None if link else partial(_open_member, archive, info)
            entries.append(Entry(parts, info.file_size, opener))
    return entries


def is_hidden(name: str) -> bool:
    """Whether the system, and not a person, made the file or folder of this name."""
    return re.fullmatch(_HIDDEN, name) is not None


def is_safe_name(name: str) -> bool:
    """Whether `name` is one file's name, which cannot lead to another folder on any system."""
    leads_away = re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:|^[. ]*$", name)
    return not leads_away and len(name.encode(errors="replace")) <= 255


def is_safe_path(parts: tuple[str, ...]) -> bool:
    """Whether a file can be written at this path inside a folder, on any system."""
    return len(parts) <= MAX_DEPTH and len("/".join(parts)) <= 250 and all(map(is_safe_name, parts))


def readable_name(name: str) -> str:
    """Decode a file's name, which Python gives as escaped bytes if it is in a legacy encoding."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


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


def _folder_entries(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    try:
        with os.scandir(folder) as scan:
            children = [(child.name, child.is_dir(follow_symlinks=False)) for child in scan]
    except OSError:
        yield Entry((*above, "*"), 0, partial(io.FileIO, folder))  # reported when it is read
        return
    for name, is_folder in sorted(children):
        parts = (*above, readable_name(name))
        if _CLUTTER.fullmatch(name):
            continue
        if is_folder and len(parts) <= 2 * MAX_DEPTH:  # the first few may be a class's own
            yield from _folder_entries(folder / name, parts)
        else:
            yield file_entry(folder / name).at(*parts)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile puts no bound on the memory that the other methods take to unpack a few bytes.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unusual compression")
    return archive.open(info)
