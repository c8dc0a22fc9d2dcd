"""How often one person may ask. Only strangers are counted by address: a class may share one."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from nearbayes.text import Text
from nearbayes.web.refusal import Refusal

PER_MINUTE = {"request": 1200, "lab": 6000, "submission": 20, "run": 60, "stranger": 1200}

TOO_OFTEN = Text(
    "That is too many requests for one minute. Wait a moment and try again.",
    "一分钟内的请求太多了，请稍等片刻再试。",
)


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, kind: str, who: str) -> None:
        if not self._limiter.hit(RateLimitItemPerMinute(PER_MINUTE[kind]), kind, who):
            raise Refusal(429, TOO_OFTEN)
