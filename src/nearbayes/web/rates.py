"""Limits each person's requests. Only strangers are counted by address: a class may share one."""

import math
import time

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from nearbayes.locale import tr
from nearbayes.web.refusal import Refusal

LIMITS = {
    "request": parse("1200/minute"),
    "lab": parse("12000/minute"),  # dragging asks once a frame
    "run": parse("60/minute"),
    "submission": parse("20/minute"),
    "megabyte": parse("500/hour"),
    "stranger": parse("1200/minute"),
}

TOO_OFTEN = tr("That is too much in a short time. Try again in {minutes} min.")


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, kind: str, who: str, amount: int = 1) -> None:
        if amount and not self._limiter.hit(LIMITS[kind], kind, who, cost=amount):
            window = self._limiter.get_window_stats(LIMITS[kind], kind, who)
            minutes = math.ceil((window.reset_time - time.time()) / 60)
            raise Refusal(429, TOO_OFTEN.format(minutes=max(minutes, 1)))
