"""One SQLite file: opened only if it is ours and sound, and changed only in whole transactions."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from nearbayes.files.sqlite import DAMAGE_CODES, sqlite_uri
from nearbayes.locale import tr
from nearbayes.store.migrations import APPLICATION_ID, MIGRATIONS
from nearbayes.text import Text, UserError

T = TypeVar("T")

VERSION = len(MIGRATIONS)
WAIT_SECONDS = 30
AMONG = "IN (SELECT value FROM json_each(?))"
"""Follows a column in a condition, and takes a list of any length."""

DAMAGED = tr(
    "The database {path} is damaged, or is not ours ({cause}). It has been left as it is."
    " Restore it from a backup or, if it is your own progress, move it elsewhere to start afresh."
)
NEWER = tr(
    "The database {path} comes from a newer nearbayes (format {found}; this one reads"
    " {known}). It has been left as it is. Upgrade nearbayes."
)
BUSY = tr("Another program has locked the database {path} ({cause}). Close it and try again.")
UNUSABLE = tr(
    "Cannot use the database {path} ({cause}). Check that it is there, and the folder's"
    " permissions and free space. NEARBAYES_HOME moves your own progress to another folder."
)
FULL = tr("The disk is full, so nothing was saved.")
FAILURES = {
    **dict.fromkeys(DAMAGE_CODES, DAMAGED),
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: UNUSABLE,
    sqlite3.SQLITE_READONLY: UNUSABLE,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: UNUSABLE,
}

_AS_JSON = (msgspec.Struct, list)

# Files that this process has read through and found sound.
_sound: set[str] = set()


class StoreError(UserError):
    """A database cannot be used, for this `reason`. The text may name its path."""

    def __init__(self, reason: Text, **values: object) -> None:
        super().__init__(reason.format(**values))
        self.reason, self.cause = reason, values.get("cause")


class Database:
    """An open file. It is cheap to open, and is for one thread at a time.

    Without `create`, a missing or empty file is an error. An older format is backed up beside
    the file, and then brought up to date.
    """

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        with self._explained():
            if create and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                sqlite_uri(path.absolute()),
                timeout=WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        try:
            self.run("PRAGMA synchronous = EXTRA")  # a commit ends by removing the journal
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def changes(self) -> int:
        """How many rows have been written since the file was opened."""
        return self._connection.total_changes

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def run(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows."""
        try:
            return self._connection.execute(sql, [*map(_stored, values)]).fetchall()
        except sqlite3.Error:
            with self._explained():
                raise

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of plain values."""
        with self.transaction(), self._explained():
            self._connection.executemany(sql, rows)

    def add(self, table: str, **columns: object) -> int:
        """Insert a row, and return its id."""
        return self._write("INSERT", table, columns)

    def put(self, table: str, **columns: object) -> None:
        """Insert a row in place of any that has the same key."""
        self._write("REPLACE", table, columns)

    def remove(self, table: str, **where: object) -> None:
        conditions = " AND ".join(f"{column} = ?" for column in where)
        with self.transaction():
            self.run(f"DELETE FROM {table} WHERE {conditions}", *where.values())

    def records(self, kind: type[T], table: str, **where: object) -> list[T]:
        """Decode the `value` column of the rows that match.

        A condition of None is left out, and a list matches any of its items.
        """
        where = {column: value for column, value in where.items() if value is not None}
        tests = (f"{c} {AMONG if isinstance(v, list) else '= ?'}" for c, v in where.items())
        conditions = " AND ".join(tests) or "1"
        sql = f"SELECT CAST(group_concat(value) AS BLOB) FROM {table} WHERE {conditions}"
        ((joined,),) = self.run(sql, *where.values())
        with self.readable():
            return msgspec.json.decode(b"[%b]" % (joined or b""), type=list[kind])  # type: ignore[valid-type]

    def record(self, kind: type[T], table: str, **where: object) -> T | None:
        """Decode the `value` of the row with this key, if there is one."""
        return next(iter(self.records(kind, table, **where)), None)

    def _write(self, verb: str, table: str, columns: dict[str, object]) -> int:
        sql = f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self.transaction(), self._explained():
            return self._connection.execute(sql, [*map(_stored, columns.values())]).lastrowid or 0

    @contextmanager
    def readable(self) -> Iterator[None]:
        """Report a saved value that cannot be decoded inside this block as damage."""
        try:
            yield
        except (msgspec.MsgspecError, LookupError, TypeError, ValueError) as error:
            raise self.damaged(error) from None

    @contextmanager
    def transaction(self, begin: Callable[[], object] | None = None) -> Iterator[None]:
        """Hold the write lock. All that is run inside is on disk when the outermost block ends.

        `begin` may start the transaction in another way.
        """
        if self.in_transaction:
            yield
            return
        changes_before = self.changes
        try:
            begin() if begin else self.run("BEGIN IMMEDIATE")
            yield
            if self.changes != changes_before:
                self._require_sound()
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Inside a transaction, undo only this block if it raises."""
        self.run("SAVEPOINT block")
        try:
            yield
        except BaseException:
            if self.in_transaction:
                self.run("ROLLBACK TO block")
            raise
        finally:
            if self.in_transaction:
                self.run("RELEASE block")

    def damaged(self, cause: object) -> UserError:
        return StoreError(DAMAGED, path=self.path, cause=cause)

    def _prepare(self, create: bool) -> None:
        application, version, tables = self._stamp()
        # SQLite takes a file of one byte for an empty one, and would write over it.
        is_new = (application, version, tables) == (0, 0, 0) and self.path.stat().st_size != 1
        if not (create if is_new else application == APPLICATION_ID):
            raise self.damaged("empty" if is_new else "unknown format")
        if version > VERSION:
            raise StoreError(NEWER, path=self.path, found=version, known=VERSION)
        if version < VERSION:
            self._migrate()

    def _migrate(self) -> None:
        self._require_sound()
        with self.transaction(), self.readable():
            _, version, _ = self._stamp()  # another process may have got here first
            if 0 < version < VERSION:
                with self._explained():
                    back_up(self.path, self.path.with_name(f"{self.path.name}.v{version}.bak"))
            for step in MIGRATIONS[version:]:
                step(self.run)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {VERSION}")

    def _stamp(self) -> tuple[int, ...]:
        """Return whose file this is, its format's version, and its number of tables."""
        (stamp,) = self.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        return tuple(stamp)

    def _require_sound(self) -> None:
        """Read each attached file through before the first change is committed.

        Damage can hide in pages that no query has read. This takes seconds in a large class.
        """
        for _, schema, file in self.run("PRAGMA database_list"):
            if file and file not in _sound:
                ((verdict,),) = self.run(f"PRAGMA {schema}.quick_check(1)")
                if verdict != "ok":
                    path = self.path if schema == "main" else file
                    raise StoreError(DAMAGED, path=path, cause=verdict.splitlines()[-1])
                _sound.add(file)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(UNUSABLE, path=self.path, cause=error.strerror) from None
        except sqlite3.Error as error:
            message = FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if message is None:
                raise
            raise StoreError(message, path=self.path, cause=error) from None


def back_up(path: Path, target: Path) -> None:
    """Copy a SQLite file as it was last committed, for its owner's eyes only."""
    target.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def _stored(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return msgspec.json.encode(value).decode() if isinstance(value, _AS_JSON) else value
