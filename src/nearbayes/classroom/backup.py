"""Writes a class, with its author's course, to one archive that can be unpacked anywhere."""

import json
import os
import re
import sqlite3
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nearbayes.classroom.folder import SETTINGS_FILE, ClassFolder
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.store.database import back_up
from nearbayes.text import COMMA, Text, UserError

FORMATS = (".zip", ".tar.gz", ".tgz", ".tar")
AUTHORS = ("source", "assignments", "solutions", "graders", "quizzes", "lessons", "labs")
TOOLS = (".git", "__pycache__", ".ipynb_checkpoints")

DONE = tr("Wrote {path}. It holds answers and students' work, so keep it private.")
FAILED = tr("No backup was written to {path}: {cause}")
LEFT_OUT = tr("Left out, because it cannot be read: {path}")


def write_backup(folder: ClassFolder, target: Path) -> list[Text]:
    """Write `class/` and `course/` to the archive, which replaces an older one only when whole.

    Students go on working meanwhile: the record is copied as it was at one commit. nbgrader's
    files are locked, so they show no later state, and catch up once the class is restored.
    """
    if not target.name.lower().endswith(FORMATS):
        raise UserError(
            tr("End the backup's name with one of: {known}.").format(known=COMMA.join(FORMATS))
        )
    unread: list[Path] = []
    try:
        with TemporaryDirectory(prefix=".backup-", dir=target.parent) as scratch:
            archive = Path(scratch, target.name.lower())
            with folder.lock(), _adding_to(archive) as add:
                for name, path in _contents(folder, Path(scratch).resolve(), unread):
                    with suppress(FileNotFoundError):  # it was only being written
                        add(path, name)
            archive.chmod(0o600)
            archive.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(FAILED.format(path=target, cause=str(error)[:500])) from None
    return [DONE.format(path=target), *(LEFT_OUT.format(path=path) for path in unread)]


@contextmanager
def _adding_to(archive: Path) -> Iterator[Callable[[Path, str], None]]:
    """Open a new archive, and yield a function that adds one file or empty folder by a name."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
            yield zipped.write
    else:
        is_plain = archive.suffix == ".tar"
        with tarfile.open(archive, "w" if is_plain else "w:gz", dereference=True) as tarred:
            yield lambda path, name: tarred.add(path, name, recursive=False)


def _contents(folder: ClassFolder, scratch: Path, unread: list[Path]) -> Iterator[tuple[str, Path]]:
    """Yield each name in the archive with its file. The settings there name the course there."""
    root = folder.root
    databases = [path for path in (folder.store_path, folder.gradebook_path) if path.exists()]

    def is_left_out(path: Path) -> bool:
        if (
            path in (root, scratch, folder.private / "lock", folder.settings_path)
            or path.name in TOOLS
        ):
            return True
        if any(
            path.parent == each.parent and path.name.partition("-")[0] == each.name
            for each in databases
        ):
            return True  # it is copied by SQLite, which needs no journal
        if path.parent == folder.private and path.name.startswith("tmp"):
            return True  # an upload or a release is under way
        if path.is_symlink() and _may_be_a_students(folder, path):
            return True
        if not (os.access(path, os.R_OK) and (path.is_file() or path.is_dir())):
            unread.append(path)
            return True
        return _is_backup(path) or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110 (it never raises)

    def walk(name: str, path: Path) -> Iterator[tuple[str, Path]]:
        yield name, path
        for child in sorted(path.iterdir()) if path.is_dir() else ():
            if not is_left_out(child):
                yield from walk(f"{name}/{child.name}", child)

    for database in databases:
        back_up(database, scratch / database.name)
    yield from walk("class", root)
    yield from ((f"class/{db.relative_to(root).as_posix()}", scratch / db.name) for db in databases)
    settings = decode(folder.settings_path.read_bytes())
    if folder.settings.course:
        course = (root / folder.settings.course).resolve()
        if not course.is_relative_to(root):
            yield from walk("course", course)
        place = course.relative_to(root).as_posix() if course.is_relative_to(root) else "../course"
        line = f"course = {json.dumps(place, ensure_ascii=False)}"
        settings = re.sub(r"(?m)^[ \t]*[\"']?course[\"']?[ \t]*=.*", lambda _: line, settings)
    (scratch / SETTINGS_FILE).write_bytes(settings.encode())
    yield f"class/{SETTINGS_FILE}", scratch / SETTINGS_FILE


def _is_backup(path: Path) -> bool:
    """Whether a file is an earlier backup, going by what it holds."""
    with suppress(Exception):  # a student's archive can be broken in any way
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                return f"class/{SETTINGS_FILE}" in zipped.namelist()
        if path.name.lower().endswith(tuple(FORMATS)):
            with tarfile.open(path) as tarred:
                is_likely = next(iter(tarred)).name == "class"  # the rest is slow to list
                return is_likely and f"class/{SETTINGS_FILE}" in tarred.getnames()
    return False


def _may_be_a_students(folder: ClassFolder, link: Path) -> bool:
    """Whether a link is where students' files go. Followed, it would hand them what it names."""
    inside = link.parent != folder.root and link.is_relative_to(folder.root)
    return inside and not any(
        link.is_relative_to(root / name) for root in folder.course.roots for name in AUTHORS
    )
