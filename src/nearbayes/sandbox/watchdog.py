"""Enforces the limits from outside, on a worker that is slow to answer."""

import os
import time
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from nearbayes.sandbox.processes import POLL_SECONDS
from nearbayes.sandbox.protocol import SCRATCH_BYTES, SCRATCH_ENTRIES, THREADS, Limit

IDLE_SECONDS = 3.0
_GRACE_SECONDS = 1.0  # so that the worker's own timer, which knows the line, comes first


class Scratch:
    """A worker's folder. The `given` files, which the owner has put there, are not counted.

    An empty folder is dated back, so that one `stat` shows that nothing has been made in it since.
    A confined worker cannot set that date.
    """

    def __init__(self, folder: Path, given: Mapping[str, bytes]) -> None:
        self._folder = str(folder)
        self._given_bytes = sum(map(len, given.values()))
        paths = (accumulate(name.split("/"), "{}/{}".format) for name in given)
        self._given_entries = len({path for with_parents in paths for path in with_parents})
        self._empty_since = None if given else int(time.time()) - 60
        if self._empty_since:
            os.utime(folder, (self._empty_since, self._empty_since))

    def is_full(self) -> bool:
        try:  # after every call, so without pathlib
            if os.stat(self._folder).st_mtime == self._empty_since:  # noqa: PTH116
                return False
        except OSError:
            pass
        size, entries = -self._given_bytes, -self._given_entries
        folders = [self._folder]
        while folders:
            try:
                with os.scandir(folders.pop()) as listing:
                    for entry in listing:
                        entries += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if entries > SCRATCH_ENTRIES or size > SCRATCH_BYTES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except FileNotFoundError:  # removed while we looked
                continue
            except OSError:  # a folder that cannot be measured could hold anything
                return True
        return False


class Watchdog:
    """Watches one request. Time spent waiting for a core is never held against the worker."""

    def __init__(self, pid: int, scratch: Scratch, seconds: float, megabytes: int) -> None:
        import psutil

        self._psutil = psutil
        self._pid, self._scratch, self._megabytes = pid, scratch, megabytes
        self._seconds = seconds
        self._first: float | None = None
        self._last = self._idle = 0.0

    def exceeded(self, silent: bool) -> Limit | None:
        """Call this every `POLL_SECONDS` until the answer is in. `silent`: nothing is arriving."""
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
        if silent and used == self._last and not busy:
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
