"""The table of attempts, with their files and reports. Files and reports are only ever added."""

import hashlib
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from nearbayes.report import Report
from nearbayes.store.records import Attempt, Origin, TaskScore, now

if TYPE_CHECKING:
    from nearbayes.store.database import Database


def digest(files: Mapping[str, bytes]) -> str:
    listing = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in files.items())
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


def select(database: "Database", **where: object) -> list[Attempt]:
    """Return the attempts with this `id`, `learner`, `assignment` or `digest`, oldest first."""
    return sorted(database.records(Attempt, "attempts", **where), key=lambda attempt: attempt.id)


def add(
    database: "Database",
    learner: str,
    assignment: str,
    files: Mapping[str, bytes],
    at: datetime | None,
    origin: Origin,
    **details: Any,
) -> tuple[Attempt, bool]:
    """Record a hand-in, and return its attempt and whether that is new.

    The same files again are the same attempt, and its earliest hand-in time stands.
    """
    with database.transaction():
        same = select(database, learner=learner, assignment=assignment, digest=digest(files))
        if not same:
            return insert(database, learner, assignment, files, at, origin, **details), True
        attempt = same[-1]
        if at and not attempt.time_corrected and all(at not in other.times for other in same):
            at = at.astimezone(UTC)
            times = tuple(sorted({*attempt.times, at}))
            secret = (times[-1] == at and details.get("secret")) or attempt.secret
            attempt = update(
                database, attempt, at=min(attempt.at or at, at), times=times, secret=secret
            )
        return attempt, False


def insert(
    database: "Database",
    learner: str,
    assignment: str,
    files: Mapping[str, bytes],
    at: datetime | None,
    origin: Origin,
    **details: Any,
) -> Attempt:
    """Add a row, even if another has the same files. Call it inside a transaction."""
    at = at and at.astimezone(UTC)
    number = database.add("attempts", learner=learner, assignment=assignment, digest="", value="")
    details["secret"] = details.get("secret") or secrets.token_hex(32)
    attempt = Attempt(number, learner, assignment, origin, at, (at,) if at else (), **details)
    set_files(database, attempt, files)
    _save(database, attempt)
    return attempt


def set_files(database: "Database", attempt: Attempt, files: Mapping[str, bytes]) -> None:
    database.run("DELETE FROM files WHERE attempt = ?", attempt.id)
    for path, data in files.items():
        database.add("files", attempt=attempt.id, path=path, data=data)
    database.run("UPDATE attempts SET digest = ? WHERE id = ?", digest(files), attempt.id)


def update(database: "Database", attempt: Attempt, **fields: Any) -> Attempt:
    """Change these fields of the attempt as it is stored now."""
    with database.transaction():
        stored = select(database, id=attempt.id)  # empty if the learner has just reset
        attempt = replace(stored[0] if stored else attempt, **fields)
        _save(database, attempt)
    return attempt


def _save(database: "Database", attempt: Attempt) -> None:
    value = msgspec.json.encode(attempt).decode()
    database.run("UPDATE attempts SET value = ? WHERE id = ?", value, attempt.id)


def save_report(
    database: "Database", attempt: Attempt, report: Report, source: str, grader: str
) -> Attempt:
    """Make `report` the attempt's current one. `source` is the code that its lines refer to."""
    data = msgspec.json.encode(report)
    scores = tuple(
        TaskScore(
            t.name, t.score, t.max_score, t.status, t.mistake, t.answer, t.behaviour, t.claimed
        )
        for t in report.tasks
    )
    with database.transaction():
        number = database.add(
            "reports", attempt=attempt.id, grader=grader, at=now(), source=source, report=data
        )
        summary = {"scores": scores, "missing_packages": report.missing_packages, "fault": ""}
        return update(database, attempt, report=number, grader=grader, **summary)


def files(database: "Database", attempt: Attempt) -> dict[str, bytes]:
    return dict(database.run("SELECT path, data FROM files WHERE attempt = ?", attempt.id))


def report(database: "Database", attempt: Attempt | None) -> Report | None:
    rows = database.run("SELECT report FROM reports WHERE id = ?", attempt and attempt.report)
    with database.readable():
        return msgspec.json.decode(rows[0][0], type=Report) if rows else None


def source(database: "Database", attempt: Attempt) -> str:
    """Return the graded code as one script. It is empty until the attempt has been graded."""
    rows = database.run("SELECT source FROM reports WHERE id = ?", attempt.report)
    return str(rows[0][0]) if rows else ""


def completed(partial: Report, earlier: Report | None) -> Report:
    """Fill in the tasks that `check --task` left out, from an earlier report."""
    tasks = {task.name: task for task in (*(earlier.tasks if earlier else ()), *partial.tasks)}
    return replace(partial, tasks=tuple(tasks.values()))
