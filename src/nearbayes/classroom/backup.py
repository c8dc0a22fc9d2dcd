"""Writes a class, with its author's course, to one archive that can be unpacked anywhere."""

import json
import os
import re
import shutil
import sqlite3
import tarfile
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from nearbayes.classroom.folder import SETTINGS_FILE, ClassFolder
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.store.database import back_up
from nearbayes.text import COMMA, Text, UserError

FORMATS = {".zip": "zip", ".tar.gz": "gztar", ".tgz": "gztar", ".tar": "tar"}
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
    kind = next((FORMATS[end] for end in FORMATS if target.name.lower().endswith(end)), None)
    if not kind:
        raise UserError(
            tr("End the backup's name with one of: {known}.").format(known=COMMA.join(FORMATS))
        )
    unread: list[Path] = []
    try:
        with TemporaryDirectory(prefix=".backup-", dir=target.parent) as scratch:
            copy = Path(scratch, "copy")
            with folder.lock():
                _copy_class(folder, copy, Path(scratch).resolve(), unread)
            archive = Path(shutil.make_archive(str(Path(scratch, "archive")), kind, copy))
            archive.chmod(0o600)
            archive.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(FAILED.format(path=target, cause=str(error)[:500])) from None
    return [DONE.format(path=target), *(LEFT_OUT.format(path=path) for path in unread)]


def _copy_class(folder: ClassFolder, copy: Path, scratch: Path, unread: list[Path]) -> None:
    """Copy the class and its course, and make the copy's settings name the course's copy."""
    root, own = folder.root, copy / "class"
    databases = [path for path in (folder.store_path, folder.gradebook_path) if path.exists()]

    def is_left_out(path: Path) -> bool:
        if path in (root, scratch, folder.private / "lock") or path.name in TOOLS:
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

    def left_out(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if is_left_out(Path(parent, name))]

    shutil.copytree(root, own, ignore=left_out, copy_function=shutil.copy)
    for database in databases:
        back_up(database, own / database.relative_to(root))
    if folder.settings.course:
        course = (root / folder.settings.course).resolve()
        if not course.is_relative_to(root):
            shutil.copytree(course, copy / "course", ignore=left_out, copy_function=shutil.copy)
        place = course.relative_to(root).as_posix() if course.is_relative_to(root) else "../course"
        line = f"course = {json.dumps(place, ensure_ascii=False)}"
        settings = decode(folder.settings_path.read_bytes())
        settings = re.sub(r"(?m)^[ \t]*[\"']?course[\"']?[ \t]*=.*", lambda _: line, settings)
        (own / SETTINGS_FILE).write_bytes(settings.encode())


def _is_backup(path: Path) -> bool:
    """Whether a file is an earlier backup, going by what it holds."""
    with suppress(Exception):  # a student's archive can be broken in any way
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                return f"class/{SETTINGS_FILE}" in zipped.namelist()
        if path.name.lower().endswith(tuple(FORMATS)):
            with tarfile.open(path) as tarred:
                return [member.name for member in islice(tarred, 2)] == [".", "./class"]
    return False


def _may_be_a_students(folder: ClassFolder, link: Path) -> bool:
    """Whether a link is where students' files go. Followed, it would hand them what it names."""
    inside = link.parent != folder.root and link.is_relative_to(folder.root)
    return inside and not any(
        link.is_relative_to(root / name) for root in folder.course.roots for name in AUTHORS
    )
