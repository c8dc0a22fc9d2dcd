"""Saves many requests' small changes in one commit, since each commit waits for the disk."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.store.database import Database

T = TypeVar("T")

PAUSE_SECONDS = 0.02


class Writer:
    """Makes changes in the order of their arrival. One that fails is undone, and costs no other."""

    def __init__(
        self, open_database: Callable[[], Database], gradebook: Callable[[Database], Gradebook]
    ) -> None:
        self._open_database, self._gradebook = open_database, gradebook
        self._waiting: SimpleQueue[tuple[Callable[[Gradebook], Any], Future[Any]]] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1)

    async def run(self, change: Callable[[Gradebook], T]) -> T:
        """Return what the change returns, once it is on disk."""
        self._waiting.put((change, done := Future[T]()))
        self._thread.submit(self._commit)
        return await asyncio.shield(asyncio.wrap_future(done))

    def close(self) -> None:
        self._thread.shutdown()

    def _commit(self) -> None:
        if not (batch := [self._waiting.get() for _ in range(self._waiting.qsize())]):
            return
        started, results = time.monotonic(), {}
        try:
            with self._open_database() as database, database.transaction():
                book = self._gradebook(database)
                for change, done in batch:
                    try:
                        with database.savepoint():
                            results[done] = change(book)
                    except Exception as error:
                        if not database.in_transaction:  # as when the disk is full
                            raise
                        done.set_exception(error)
                started = time.monotonic()
            for done, result in results.items():
                done.set_result(result)
        except Exception as error:
            for done in (done for _, done in batch if not done.done()):
                done.set_exception(error)
        # Nobody can read during a commit, so the others get at least as long.
        time.sleep(min(max(PAUSE_SECONDS, time.monotonic() - started), 10 * PAUSE_SECONDS))
