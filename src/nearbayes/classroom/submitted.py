"""A student's folder under `submitted/`: putting work in, and telling whether it has changed."""

import hashlib
import secrets
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec
from nbgrader.utils import parse_utc, rmtree

from nearbayes.classroom.folder import ClassFolder, is_student_id
from nearbayes.classroom.times import from_gradebook
from nearbayes.course.handout import new_cell, notebook_bytes
from nearbayes.submission.archive import Contents, Files, listed
from nearbayes.submission.reader import MAX_FILE_BYTES, source_suffix
from nearbayes.text import Text, UserError

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
LATE_FLAG = "late_in_lms.txt"
LEFT_OUT = "left_out.json"
STAND_IN = "~stand-in.ipynb"
OUR_FILES = (TIMESTAMP, SECRET, LATE_FLAG, LEFT_OUT, STAND_IN)

Outcome = Literal["new", "updated", "unchanged", "older"]


def submit_file(
    folder: ClassFolder, student: str, assignment: str, filename: str, data: bytes, time: datetime
) -> str:
    """Hand in one file under the assignment's name. Returns the receipt for `record_report`."""
    contents = Contents({(assignment + (source_suffix(filename) or ".txt"),): data})
    deposit(folder, student, assignment, contents, time)
    return _receipt(_with_our_files(contents, time, late=False))


def deposit(
    folder: ClassFolder,
    student: str,
    assignment: str,
    contents: Contents,
    time: datetime | None,
    *,
    secret: bytes | None = None,
    late: bool = False,
    insist: bool = False,
) -> Outcome:
    """Make `contents` the student's submission; what it replaces moves to `folder.earlier`.

    Work that is older than the submission goes straight there, and work that was deposited
    before is passed over, unless you `insist`.
    """
    if not is_student_id(student):
        raise UserError(f"{student!r} cannot be a student id, because it cannot name a folder.")
    folder.course.assignment(assignment)
    files = _with_our_files(contents, time, late)
    receipt = _receipt(files)
    files[SECRET,] = secret or new_secret()

    current, earlier = folder.submitted(student, assignment), folder.earlier(student, assignment)
    with folder.lock():
        earlier.mkdir(parents=True, exist_ok=True)
        ledger = earlier / "collected.txt"
        seen = ledger.read_text().split() if ledger.exists() else []
        if current.is_dir() and receipt in seen and not insist:
            return "unchanged" if time or receipt == seen[-1] else "older"
        draft = earlier / "incoming"
        shutil.rmtree(draft, ignore_errors=True)
        Contents(files).write(draft)
        outcome = _settle(folder, student, assignment, draft, None if insist else time)
        with ledger.open("a") as file:
            print(receipt, file=file)
    return outcome


def _with_our_files(contents: Contents, time: datetime | None, late: bool) -> Files:
    files = {parts: data for parts, data in contents.files.items() if parts[0] not in OUR_FILES}
    if time:
        files[TIMESTAMP,] = f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    if late:
        files[LATE_FLAG,] = b"The LMS marked this work as late, and gave no time.\n"
    if not any(parts[0].endswith(".ipynb") and len(parts) == 1 for parts in files):
        why = "Without a notebook here, `nbgrader autograde` would pass over this work."
        files[STAND_IN,] = notebook_bytes([new_cell("markdown", why)])
    if contents.skipped:
        files[LEFT_OUT,] = msgspec.json.encode(contents.notes)
    return files


def _settle(
    folder: ClassFolder, student: str, assignment: str, draft: Path, time: datetime | None
) -> Outcome:
    current = folder.submitted(student, assignment)
    shelf = next(path for n in count(1) if not (path := draft.with_name(str(n))).exists())
    outcome: Outcome = "new"
    if current.is_dir():
        if time and time < (read_timestamp(current) or time):
            draft.rename(shelf)
            return "older"
        outcome = "updated"
        shutil.move(current, shelf)
    # Without these, stock nbgrader grades the new work even where it has no timestamp.
    for made in folder.graded_notebook, folder.feedback_page:
        if (stale := made(student, assignment).parent).exists():
            rmtree(str(stale))
    current.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, current)
    return outcome


def new_secret() -> bytes:
    """nbgrader names a student's returned feedback after this, and stops if there is none."""
    return secrets.token_hex(64).encode()


def parse_timestamp(data: bytes) -> datetime | None:
    text = data[:200].decode("utf-8-sig").strip()
    return from_gradebook(parse_utc(text)) if text else None


def read_timestamp(submission: Path) -> datetime | None:
    path = submission / TIMESTAMP
    try:
        return parse_timestamp(path.read_bytes()) if path.is_file() else None
    except (ValueError, OverflowError):
        raise UserError(f"{path} must hold a time such as 2027-03-05 15:59:00 UTC.") from None


def read_left_out(submission: Path) -> tuple[Text, ...]:
    """The notes on files that were refused when the work was collected."""
    try:
        return msgspec.json.decode((submission / LEFT_OUT).read_bytes(), type=tuple[Text, ...])
    except (OSError, msgspec.DecodeError):
        return ()


def fingerprint(submission: Path) -> str:
    """Changes whenever a file or the timestamp does. For work just deposited, it is the receipt."""
    digests = {}
    with suppress(UserError), listed(submission) as entries:
        for entry in entries:
            digests[entry.parts] = str(entry.size)
            if entry.open and entry.size <= MAX_FILE_BYTES:
                with suppress(OSError), entry.open() as file:
                    digests[entry.parts] = _sha(file.read())
    digests.pop((SECRET,), None)
    return _combined(digests)


def _receipt(files: Files) -> str:
    return _combined({parts: _sha(data) for parts, data in files.items()})


def _combined(digests: dict[tuple[str, ...], str]) -> str:
    return _sha(ascii(sorted(digests.items())).encode())


def _sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
