"""Runs edited code on many inputs at once. This file's text is executed inside a worker.

It is given inputs and never an expected value: it only sums up what each call did, and the
search compares those summaries outside the worker.
"""

import __future__

import pickle
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from itertools import islice
from types import CodeType, FrameType
from typing import Any

RAISED, ENDLESS, OPAQUE = "!", "!endless", "?"
# Counting lines ends a loop at the same point on every machine. The timer is for slow single lines.
CALL_SECONDS = 0.25
MAX_ITEMS = 2000


class _EndlessError(BaseException):
    """A call has used up its lines or its time."""


class _OpaqueError(Exception):
    """A result is not plain data, so it cannot be compared here."""


class Trials:
    """`names` is the namespace of the code under test.

    With `exact`, a tuple differs from a list. With `guarded`, changing an argument shows.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        self._names, self._lines_left = names, 0
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, self._interrupt)

    def __call__(self, request: bytes) -> list[list[str]]:
        """Return, for each version of the code, a summary of each call.

        A version is the statements to execute first. With `count`, a summary ends in the number
        of lines that the call ran.
        """
        versions, calls, exact, guarded, count = pickle.loads(request)
        results = []
        before = dict(self._names)
        for statements in versions:
            try:
                for statement in statements:
                    exec(_compiled(statement), self._names)
                results.append([self._summary(c, n, exact, guarded, count) for c, n in calls])
            except Exception:
                results.append([ENDLESS] * len(calls))
            self._names.clear()
            self._names.update(before)
        return results

    def _summary(self, call: bytes, lines: int, exact: bool, guarded: bool, count: bool) -> str:
        self._lines_left = lines
        try:
            name, args, kwargs = pickle.loads(call)
            _set_timer(CALL_SECONDS)
            sys.settrace(self._enter)
            try:
                value = self._names[name](*args, **kwargs)
                value = list(islice(value, MAX_ITEMS)) if isinstance(value, Iterator) else value
            finally:
                sys.settrace(None)
            # A function that returns nothing is there to change its arguments.
            text = f"None {_written(args, exact)}" if value is None else _written(value, exact)
            if guarded and _written(args, True) != _written(pickle.loads(call)[1], True):
                text += " changed"
            summary = blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
        except (_EndlessError, MemoryError, RecursionError):
            summary = ENDLESS
        except _OpaqueError:
            summary = OPAQUE
        except BaseException as error:
            summary = RAISED + type(error).__name__
        finally:
            _set_timer(0)
        return f"{summary} {lines - self._lines_left}" if count else summary

    def _enter(self, frame: FrameType, *_: object) -> Any:
        return self._step if frame.f_globals is self._names else None

    def _step(self, *_: object) -> Any:
        self._lines_left -= 1
        if self._lines_left < 0:
            raise _EndlessError
        return self._step

    def _interrupt(self, *_: object) -> None:
        raise _EndlessError


@cache
def _compiled(text: str) -> CodeType:
    lazy = __future__.annotations.compiler_flag
    code: CodeType = compile(text, "<submission>", "exec", lazy, True)
    return code


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


def _written(value: Any, exact: bool) -> str:
    """Write plain data so that equal values read the same, and numbers to six digits."""
    kind = type(value)
    if kind is str or value is None:
        return repr(value)
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if isinstance(value, float):
        # The odd factor keeps short binary fractions away from the points where rounding flips.
        near = round(value, 9)
        return str(int(near)) if near.is_integer() else f"{value * 1.00000003:.6g}"
    with suppress(TypeError):
        if len(value) > MAX_ITEMS:
            raise _OpaqueError
    if isinstance(value, list | tuple):
        items = ",".join([_written(item, exact) for item in value])
        return f"({items})" if exact and isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, Mapping | set | frozenset):
        entries = value.items() if isinstance(value, Mapping) else value
        return "{" + ",".join(sorted(_written(entry, exact) for entry in entries)) + "}"
    for method in ("toarray", "tolist", "to_dict"):
        if hasattr(kind, method):
            return _written(getattr(value, method)(), exact)
    raise _OpaqueError
