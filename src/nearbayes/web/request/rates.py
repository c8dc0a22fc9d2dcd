"""Limits each person's requests. Only strangers are counted by address: a class may share one."""

import math
import threading
import time
from collections import OrderedDict, defaultdict

from nearbayes.locale import tr
from nearbayes.web.request.refusal import Refusal

# How many of each kind one person may use, and in how many seconds.
LIMITS = {
    "request": (1200, 60),
    "lab": (12000, 60),  # dragging asks once a frame
    "run": (60, 60),
    "submission": (20, 60),
    "unpacking": (40, 60),
    "megabyte": (500, 3600),
    "stranger": (1200, 60),
}

TOO_OFTEN = tr("That is too much in a short time. Try again in {minutes} min.")


class Rates:
    """Counts in windows, each of which starts with a person's first request after the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # For each kind, each person's window as its start and its count, the oldest first.
        self._windows: dict[str, OrderedDict[str, tuple[float, int]]] = defaultdict(OrderedDict)

    def count(self, kind: str, who: str, amount: int = 1) -> None:
        limit, seconds = LIMITS[kind]
        with self._lock:
            now, windows = time.monotonic(), self._windows[kind]
            while windows and next(iter(windows.values()))[0] + seconds <= now:
                windows.popitem(last=False)
            start, used = windows.get(who, (now, 0))
            windows[who] = start, used + amount
        if amount and used + amount > limit:
            raise Refusal(429, TOO_OFTEN.format(minutes=math.ceil((seconds - (now - start)) / 60)))
