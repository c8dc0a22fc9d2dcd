"""Interrupts a piece of homework inside a worker, so that the worker can go on to the next."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


class Interrupted(BaseException):
    """The code has used up its time. If it swallows this, the request's own limit still holds."""


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise `Interrupted` in this block after so much processor time."""
    if sys.platform == "win32":
        yield
        return
    _listen()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def _listen() -> None:
    signal.signal(signal.SIGVTALRM, _interrupt)


def _interrupt(*_: object) -> None:
    raise Interrupted
