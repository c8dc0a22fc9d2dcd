"""Interrupts a piece of homework inside a worker, so that the worker can go on to the next."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_handler: object = None


class Interrupted(BaseException):
    """The code has used up its time. If it swallows this, the request's own limit still holds."""


def _interrupt(*_: object) -> None:
    raise Interrupted


@contextmanager
def within(seconds: float, interrupt: Callable[..., None] = _interrupt) -> Iterator[None]:
    """Raise `Interrupted` in this block after so much processor time, or call `interrupt`."""
    global _handler
    if sys.platform == "win32":
        yield
        return
    if _handler is not interrupt:
        signal.signal(signal.SIGVTALRM, _handler := interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, min(seconds, 0.1))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def within_lines(limit: int, is_counted: Callable[[FrameType], bool]) -> Iterator[list[int]]:
    """Raise `Interrupted` after so many lines, which is the same on any machine. It lists them."""
    lines, earlier = list[int](), sys.gettrace()

    def step(frame: FrameType, *_: object) -> Any:
        lines.append(frame.f_lineno)
        if len(lines) > limit:
            raise Interrupted
        return step

    sys.settrace(lambda frame, *_: step if is_counted(frame) else None)
    try:
        yield lines
    finally:
        sys.settrace(earlier)
