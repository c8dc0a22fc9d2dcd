"""Runs edited code on many inputs at once. This runs inside a worker.

It is given inputs and never an expected value: it only sums up what each call did, and the
search compares those summaries outside the worker.
"""

import __future__

import pickle
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from nearbayes.sandbox import importing
from nearbayes.sandbox.interrupts import Interrupted, within, within_lines

RAISED, ENDLESS, OPAQUE = "!", "!endless", "?"
# Counting lines ends a loop at the same point on every machine. The timer is for slow single lines.
CALL_SECONDS = 0.25
MAX_ITEMS = 2000


class _OpaqueError(Exception):
    """A result is not plain data, so it cannot be compared here."""


def summaries(
    versions: list[list[tuple[str, str]]],
    calls: list[tuple[bytes, int]],
    exact: bool,
    guarded: bool,
    count: bool,
) -> list[list[str]]:
    """Return, for each version of the code, a summary of each call, which may run so many lines.

    A version is the statements to execute first, each after the name that it defines. With `exact`,
    a tuple differs from a list. With `guarded`, changing an argument shows. With `count`, a summary
    ends in the number of lines that the call ran.
    """
    results = []
    before = [(vars(module), dict(vars(module))) for module in importing.modules.values()]
    for statements in versions:
        try:
            for name, statement in statements:
                exec(_compiled(statement), importing.names_with(name))
            results.append([_summary(c, n, exact, guarded, count) for c, n in calls])
        except Exception:
            results.append([ENDLESS] * len(calls))
        for names, old in before:
            names.clear()
            names.update(old)
    return results


def _is_homework(frame: FrameType) -> bool:
    return frame.f_code.co_filename in importing.offsets


def _summary(call: bytes, limit: int, exact: bool, guarded: bool, count: bool) -> str:
    lines: list[int] = []
    try:
        name, args, kwargs, module = pickle.loads(call)
        function = importing.names_with(name, module)[name]
        with within(CALL_SECONDS):
            with within_lines(limit, _is_homework) as lines:
                value = importing.call(function, name, args, kwargs)
                value = list(islice(value, MAX_ITEMS)) if isinstance(value, Iterator) else value
            # A function that returns nothing is there to change its arguments.
            text = f"None {_written(args, exact)}" if value is None else _written(value, exact)
            if guarded and _written(args, True) != _written(pickle.loads(call)[1], True):
                text += " changed"
        summary = blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
    except (Interrupted, MemoryError, RecursionError):
        summary = ENDLESS
    except _OpaqueError:
        summary = OPAQUE
    except BaseException as error:
        summary = RAISED + type(error).__name__
    return f"{summary} {len(lines)}" if count else summary


@cache
def _compiled(text: str) -> CodeType:
    lazy = __future__.annotations.compiler_flag
    code: CodeType = compile(text, importing.FILENAME, "exec", lazy, True)
    return code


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
