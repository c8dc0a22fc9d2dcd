"""Dates a request by when it reached this machine, however busy the server was then."""

import asyncio
import time
from collections import deque
from datetime import datetime, timedelta

from nearbayes.store.records import now

TICK_SECONDS = 0.05
TURNS = 5  # of the event loop, from a new connection to its first request


class Clock:
    """Measures how late the event loop has been: a request may have lain unread for as long."""

    def __init__(self) -> None:
        self._delays: deque[float] = deque(maxlen=TURNS)
        self._due: float | None = None

    async def run(self) -> None:
        while True:
            self._due = time.monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            self._delays.append(time.monotonic() - self._due)

    def arrival(self) -> datetime:
        """Return the earliest time at which a request that is read now can have arrived."""
        overdue = max(time.monotonic() - self._due, 0) if self._due else 0
        return now() - timedelta(seconds=sum(self._delays) + overdue)
