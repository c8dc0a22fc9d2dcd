"""One SQLite file: opened only if it is ours and sound, and changed only in whole transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from nearbayes.locale import tr
from nearbayes.store.schema import APPLICATION_ID, SCHEMA, VERSION
from nearbayes.text import UserError

WAIT_SECONDS = 30

DAMAGED = tr(
    "The progress file {path} is damaged, or is not ours ({cause}). It has been left as it is."
    " Restore it from a backup, or move it elsewhere to start afresh."
)
NEWER = tr(
    "The progress file {path} comes from a newer nearbayes (format {found}; this one reads"
    " {known}). It has been left as it is. Upgrade nearbayes."
)
BUSY = tr("Another program has locked the progress file {path} ({cause}). Close it and try again.")
UNUSABLE = tr(
    "Cannot use the progress file {path} ({cause}). Check the folder's permissions and free"
    " space, or set NEARBAYES_HOME to another folder."
)
FAILURES = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_ERROR: DAMAGED,
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: UNUSABLE,
    sqlite3.SQLITE_READONLY: UNUSABLE,
    sqlite3.SQLITE_FULL: UNUSABLE,
    sqlite3.SQLITE_IOERR: UNUSABLE,
}

# Files that this process has read through and found sound.
_sound: set[Path] = set()


class Database:
    """Cheap to open. Use each from one thread at a time: a server opens one per request."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path, WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows."""
        stored = [value.isoformat() if isinstance(value, datetime) else value for value in values]
        with self._explained():
            return self._connection.execute(sql, stored).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock. All that is run inside is on disk when the outermost block ends."""
        if self._connection.in_transaction:
            yield
            return
        self._require_sound()
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def damaged(self, cause: object) -> UserError:
        return UserError(DAMAGED.format(path=self.path, cause=cause))

    def _prepare(self) -> None:
        # SQLite takes a file of one byte for an empty one, and would write over it.
        if self._stamp() == (0, 0, 0) and self.path.stat().st_size != 1:
            with self.transaction():
                if self._stamp() == (0, 0, 0):  # another process may have got here first
                    for statement in SCHEMA.split(";"):
                        self.run(statement)
                    self.run(f"PRAGMA application_id = {APPLICATION_ID}")
                    self.run(f"PRAGMA user_version = {VERSION}")
        application, version, _ = self._stamp()
        if application == APPLICATION_ID and version > VERSION:
            raise UserError(NEWER.format(path=self.path, found=version, known=VERSION))
        if (application, version) != (APPLICATION_ID, VERSION):
            raise self.damaged("unknown format")

    def _stamp(self) -> tuple[int, ...]:
        """Whose file this is, its format's version, and how many tables and indexes it has."""
        (stamp,) = self.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        return tuple(stamp)

    def _require_sound(self) -> None:
        """Damage can hide in pages that no query has read. Look before the first write."""
        if self.path not in _sound:
            ((verdict,),) = self.run("PRAGMA quick_check(1)")
            if verdict != "ok":
                raise self.damaged(verdict.splitlines()[-1])
            _sound.add(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UserError(UNUSABLE.format(path=self.path, cause=error.strerror)) from None
        except sqlite3.Error as error:
            message = FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if message is None:
                raise
            raise UserError(message.format(path=self.path, cause=error)) from None
