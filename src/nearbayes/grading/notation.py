"""Values and calls written as short Python, for a student to read."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from nearbayes.sandbox.wire import Remote

WIDTH = 240
DIGITS = 7  # one more than the tolerance, so a wrong number never looks like the right one


def show(value: object, digits: int = DIGITS, arrays: bool = False, width: int = WIDTH) -> str:
    """Stops at `width` characters, however large the value."""
    text = ""
    for piece in _pieces(value, digits, arrays):
        if len(text) + len(piece) > width:
            return (text or piece[:width]) + "…"
        text += piece
    return text


def show_call(name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> str:
    """Arguments keep their precision and their kind, so that the call can be pasted and run."""
    labelled = [*(("", arg) for arg in args), *((f"{k}=", v) for k, v in kwargs.items())]
    shown = (label + show(value, 12, arrays=True) for label, value in labelled)
    return f"{name}({', '.join(shown)})"


def tidy(message: str) -> str:
    """An exception's text on one line, without control codes or what differs from run to run."""
    message = re.sub(r" at 0x[0-9a-fA-F]+|[^\s'\"]*nearbayes-\w+[/\\]*", "", message)
    return "".join(c if c.isprintable() else "?" for c in " ".join(message.split()))[:400]


def _pieces(value: object, digits: int, arrays: bool) -> Iterator[str]:
    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, np.ndarray) and value.ndim:
        opening, closing = ("np.array([", "])") if arrays else ("[", "]")
        yield from _joined(opening, (_pieces(row, digits, False) for row in value), closing)
    elif isinstance(value, list | tuple):
        # A returned tuple arrives as a list, so an expected one must not look different.
        opening, closing = "()" if arrays and isinstance(value, tuple) else "[]"
        yield from _joined(opening, (_pieces(item, digits, arrays) for item in value), closing)
    elif isinstance(value, dict):
        entries = (chain([show(k), ": "], _pieces(v, digits, arrays)) for k, v in value.items())
        yield from _joined("{", entries, "}")
    else:
        yield _scalar(value.item() if isinstance(value, np.generic | np.ndarray) else value, digits)


def _joined(opening: str, items: Iterator[Iterator[str]], closing: str) -> Iterator[str]:
    yield opening
    for index, item in enumerate(items):
        if index:
            yield ", "
        yield from item
    yield closing


def _scalar(value: object, digits: int) -> str:
    if isinstance(value, Remote):
        return f"<{tidy(value.type_name)}>"
    if isinstance(value, float) and math.isinf(value):
        return f"float('{value}')"
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, complex):
        return f"({value:.4g})"
    return tidy(repr(value)) if not isinstance(value, str) else repr(value[: 2 * WIDTH])
