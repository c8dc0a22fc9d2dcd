"""Keeps a server's connections open between requests, since opening one costs more than a page."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock

from nearbayes.store.database import Database

MAX_IDLE = 16
TURN_SECONDS = 1  # after which SQLite's own lock decides, as it does between processes


class DatabasePool:
    """Lends connections to one file. Any thread may use it."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path, self.create = path, create
        self.idle: list[_Lent] = []
        self.turn = Lock()

    def open(self) -> Database:
        """Return a connection, which goes back to the pool when it is closed."""
        with suppress(IndexError):
            while not (database := self.idle.pop()).is_current():
                Database.close(database)
            return database
        return _Lent(self)

    def close(self) -> None:
        while self.idle:
            Database.close(self.idle.pop())


class _Lent(Database):
    def __init__(self, pool: DatabasePool) -> None:
        self._pool = pool
        self._file: tuple[int, int] | None = None
        super().__init__(pool.path, pool.create)
        self._file = _identity(pool.path)

    def is_current(self) -> bool:
        """Whether the file is still in its place, and not replaced as by restoring a backup."""
        return self._file == _identity(self.path)

    @contextmanager
    def transaction(self, begin: Callable[[], object] | None = None) -> Iterator[None]:
        """Wait for a turn. SQLite would sleep, while the file stood idle or others went first."""
        with ExitStack() as stack:
            if not self.in_transaction and self._pool.turn.acquire(timeout=TURN_SECONDS):
                stack.callback(self._pool.turn.release)
            with super().transaction(begin):
                yield

    def close(self) -> None:
        if self._file and len(self._pool.idle) < MAX_IDLE:
            self._pool.idle.append(self)
        else:
            super().close()


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
