"""Keeps a server's connections open between requests, since opening one costs more than a page."""

from contextlib import suppress
from pathlib import Path

from nearbayes.store.database import Database

MAX_IDLE = 16


class DatabasePool:
    """Lends connections to one file. Any thread may use it."""

    def __init__(self, path: Path, create: bool) -> None:
        self._path, self._create = path, create
        self._idle: list[_Lent] = []

    def open(self) -> Database:
        """Return a connection, which goes back to the pool when it is closed."""
        with suppress(IndexError):
            while not (database := self._idle.pop()).is_current():
                Database.close(database)
            return database
        database = _Lent(self._path, self._create)
        database.idle, database.file = self._idle, _identity(self._path)
        return database

    def close(self) -> None:
        while self._idle:
            Database.close(self._idle.pop())


class _Lent(Database):
    idle: list["_Lent"] | None = None
    file: tuple[int, int] | None = None

    def is_current(self) -> bool:
        """Whether the file is still in its place, and not replaced as by restoring a backup."""
        return self.file == _identity(self.path)

    def close(self) -> None:
        if self.idle is None or len(self.idle) >= MAX_IDLE:
            super().close()
        else:
            self.idle.append(self)


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
