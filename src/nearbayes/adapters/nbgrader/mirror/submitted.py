"""Reads and writes a student's folder in nbgrader's layout."""

import hashlib
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from nearbayes.classroom.collect import parse_timestamp
from nearbayes.classroom.intake import SECRET, STAND_IN, TIMESTAMP, without_bookkeeping
from nearbayes.course import Assignment
from nearbayes.course.handout import new_cell, notebook_bytes
from nearbayes.files.walk import listed
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.store.records import Attempt
from nearbayes.text import Text, UserError
from nearbayes.uploads.archive import read_entries


class Work(Struct, frozen=True):
    """A folder's files and hand-in time, and the `details` that an `Attempt` keeps of it."""

    files: dict[str, bytes]
    at: datetime | None
    details: dict[str, Any]


def read_work(path: Path, assignment: Assignment | None = None, at: datetime | None = None) -> Work:
    """Read a folder. Its `timestamp.txt` gives the time, unless `at` does."""
    with listed(path) as entries:
        contents = read_entries(entries, assignment)
    every, notes = contents.by_path, contents.notes
    with suppress(KeyError, msgspec.DecodeError):  # version 0.1 kept its notes in a file
        notes += () if at else msgspec.json.decode(every["left_out.json"], type=tuple[Text, ...])
    secret = every.get(SECRET, b"")
    details = {
        "notes": notes,
        "secret": secret.decode() if secret.isalnum() else "",
        "late_in_lms": "late_in_lms.txt" in every,
    }
    return Work(without_bookkeeping(every), at or read_timestamp(path), details)


def read_timestamp(path: Path) -> datetime | None:
    try:
        return parse_timestamp((path / TIMESTAMP).read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError, OverflowError):
        message = tr("{path} must hold a time such as 2027-03-05 15:59:00 UTC.")
        raise UserError(message.format(path=path / TIMESTAMP)) from None


def listing(path: Path | str) -> str:
    """Return a digest of the names, sizes and times of a folder's files; empty if it has none."""
    try:
        with os.scandir(path) as entries:
            found = sorted(
                (e.name, listing(e.path))
                if e.is_dir(follow_symlinks=False)
                else (e.name, f"{(s := e.stat(follow_symlinks=False)).st_size} {s.st_mtime_ns}")
                for e in entries
            )
    except OSError:
        return ""
    return hashlib.sha256(ascii(found).encode()).hexdigest()[:16] if found else ""


def write_work(
    path: Path, files: Mapping[str, bytes], attempt: Attempt, earlier: Path | None
) -> None:
    """Replace a folder by an attempt's files. A reader never finds only some of them."""
    draft = path.with_name(f".{path.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for name, data in without_bookkeeping(files).items():
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError, UnicodeError):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
        write_time_and_secret(draft, attempt)
        remove(path, earlier)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def complete(path: Path, attempt: Attempt) -> None:
    """Add what stock commands need to find in a student's folder under `submitted/`."""
    if read_timestamp(path) != attempt.at or not (path / SECRET).exists():
        write_time_and_secret(path, attempt)
    if not any(name.endswith(".ipynb") for name in os.listdir(path)):  # noqa: PTH208
        why = "Without a notebook here, `nbgrader autograde` would pass over this work."
        write_file(path / STAND_IN, notebook_bytes([new_cell("markdown", why)]))


def write_time_and_secret(path: Path, attempt: Attempt) -> None:
    """Write the two files without which `nbgrader release_feedback` stops."""
    write_file(path / SECRET, attempt.secret.encode())
    time = f"{attempt.at:%Y-%m-%d %H:%M:%S.%f} UTC" if attempt.at else ""
    write_file(path / TIMESTAMP, time.encode())


def remove(path: Path, earlier: Path | None = None) -> None:
    """Take a folder away in one step. With `earlier`, it is kept there."""
    if not path.exists():
        return
    if earlier:
        earlier.mkdir(parents=True, exist_ok=True)
        names = (earlier / f"{path.parents[1].name}-{number}" for number in count(1))
        shutil.move(path, next(name for name in names if not name.exists()))
    else:
        shutil.rmtree(old := path.with_name(f".{path.name}.old"), ignore_errors=True)
        shutil.rmtree(path.rename(old), ignore_errors=True)
