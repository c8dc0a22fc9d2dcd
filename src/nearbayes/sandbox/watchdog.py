"""Enforces the limits from outside, on a worker that is slow to answer."""

import os

from nearbayes.sandbox.processes import POLL_SECONDS
from nearbayes.sandbox.protocol import THREADS, Limit
from nearbayes.sandbox.scratch import Scratch

IDLE_SECONDS = 3.0
_GRACE_SECONDS = 1.0  # so that the worker's own timer, which knows the line, comes first


class Watchdog:
    """Watches one request. Time spent waiting for a core is never held against the worker."""

    def __init__(self, pid: int, scratch: Scratch, seconds: float, megabytes: int) -> None:
        import psutil

        self._psutil = psutil
        self._pid, self._scratch, self._megabytes = pid, scratch, megabytes
        self._seconds = seconds
        self._first: float | None = None
        self._last = self._idle = 0.0

    def exceeded(self) -> Limit | None:
        """Call this every `POLL_SECONDS` until the answer is in."""
        try:
            process = self._psutil.Process(self._pid)
            # On Windows, a virtual environment's python.exe only starts the real one.
            process = (process.children() or [process])[0] if os.name == "nt" else process
            with process.oneshot():
                used, status = sum(process.cpu_times()[:2]), process.status()
                memory, threads = process.memory_info().rss, process.num_threads()
        except self._psutil.NoSuchProcess:
            return "crash"
        if self._first is None:
            self._first = used
        # Only Linux tells a process that sleeps from one that waits for a core.
        busy = self._psutil.LINUX and status in ("running", "disk-sleep")
        if used == self._last and not busy:
            self._idle += POLL_SECONDS
        self._last = used
        exceeded: dict[Limit, bool] = {
            "time": used - self._first > self._seconds + _GRACE_SECONDS,
            "waiting": self._idle > max(IDLE_SECONDS, self._seconds),
            "memory": memory > (self._megabytes + 512) * 2**20,  # the libraries count here too
            "threads": threads > THREADS,
            "disk": self._scratch.is_full(),
        }
        return next((limit for limit, over in exceeded.items() if over), None)
