"""Submissions that are safely on disk but not yet graded."""

from datetime import datetime

from msgspec import Struct

from nearbayes.report import Report
from nearbayes.store.database import Database
from nearbayes.store.learner import Store


class Parcel(Struct, frozen=True):
    """A submission without its bytes. `fault` says why grading broke, if it did."""

    id: int
    learner: str
    assignment: str
    filename: str
    at: datetime
    fault: str | None = None


def receive(store: Store, assignment: str, filename: str, data: bytes, at: datetime) -> Parcel:
    values = (store.learner, assignment, filename, at)
    with store.database.transaction():
        store.database.run("INSERT INTO inbox VALUES (NULL, ?, ?, ?, ?, NULL, ?)", *values, data)
        return Parcel(store.database.run("SELECT last_insert_rowid()")[0][0], *values)


def parcels(database: Database, learner: str | None = None) -> list[Parcel]:
    """One learner's, or everyone's, oldest first."""
    rows = database.run(
        "SELECT id, learner, assignment, filename, at, fault FROM inbox"
        " WHERE learner = coalesce(?, learner) ORDER BY id",
        learner,
    )
    return [
        Parcel(id, who, assignment, filename, datetime.fromisoformat(at), fault)
        for id, who, assignment, filename, at, fault in rows
    ]


def contents(database: Database, parcel: Parcel) -> bytes | None:
    """None once the parcel has been settled, as by another server on the same file."""
    rows = database.run("SELECT data FROM inbox WHERE id = ?", parcel.id)
    return bytes(rows[0][0]) if rows else None


def settle(database: Database, parcel: Parcel, report: Report, source: str) -> None:
    """Turn the parcel into an attempt, exactly once and dated by its arrival.

    Older ones that could not be graded go too, or a retry would put them after this one.
    """
    with database.transaction():
        if database.run("SELECT 1 FROM inbox WHERE id = ?", parcel.id):
            check = Store(database, parcel.learner).record_check(report, source)
            database.run("UPDATE checks SET at = ? WHERE id = ?", parcel.at, check)
            database.run(
                "DELETE FROM inbox WHERE learner = ? AND assignment = ? AND id <= ?",
                *(parcel.learner, parcel.assignment, parcel.id),
            )


def set_fault(database: Database, parcel: Parcel, fault: str | None) -> None:
    with database.transaction():
        database.run("UPDATE inbox SET fault = ? WHERE id = ?", fault, parcel.id)
