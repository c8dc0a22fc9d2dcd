"""Values and calls written as short Python, for a student to read."""

import math
import re
from collections import deque
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from fractions import Fraction
from itertools import chain, islice
from types import FunctionType
from typing import Any

import numpy as np

from nearbayes.sandbox.frames import is_table
from nearbayes.sandbox.objects import Remote

WIDTH = 240
DIGITS = 7  # one more than the tolerance, so a wrong number never looks like the right one
PRINTED, PRINTED_LINES = 1000, 20

_VARYING = r" at 0x[0-9a-fA-F]+|[^\s'\"]*nearbayes-\w+[/\\]*"


def show(value: object, digits: int = DIGITS, arrays: bool = False, width: int = WIDTH) -> str:
    """Stops at `width` characters, however large the value."""
    text = ""
    for piece in _pieces(value, digits, arrays):
        if len(text) + len(piece) > width:
            return (text or piece[:width]) + "…"
        text += piece
    return text


def show_unequal(got: object, expected: object) -> tuple[str, str]:
    """Show two values that differ, with their types and all their digits if they look alike."""
    shown = show(got), show(expected)
    if shown[0] != shown[1]:
        return shown
    got, expected = (f"{show(v, 17, arrays=True)} ({type(v).__name__})" for v in (got, expected))
    return got, expected


def show_call(name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> str:
    """Arguments keep their precision and their kind, so that the call can be pasted and run."""
    labelled = [*(("", arg) for arg in args), *((f"{k}=", v) for k, v in kwargs.items())]
    shown = (label + show(value, 12, arrays=True) for label, value in labelled)
    return f"{name}({', '.join(shown)})"


def tidy(message: str) -> str:
    """An exception's text on one line, without control codes or what differs from run to run."""
    message = re.sub(_VARYING, "", message[:4000])
    return "".join(c if c.isprintable() else "?" for c in " ".join(message.split()))[:400]


def shortened_output(output: str) -> str:
    """What a call printed, without control codes, and cut short."""
    text = "".join(
        c if c.isprintable() or c in "\n\t" else "?" for c in output.replace("\r\n", "\n")[:PRINTED]
    )
    lines = re.sub(_VARYING, "", text).rstrip().split("\n")
    is_cut = len(output.rstrip()) > PRINTED or len(lines) > PRINTED_LINES
    return "\n".join(lines[:PRINTED_LINES]) + "\n…" * is_cut


def _pieces(value: Any, digits: int, arrays: bool) -> Iterator[str]:
    def each(items: Iterable[object], arrays: bool = arrays) -> Iterator[Iterator[str]]:
        return (_pieces(item, digits, arrays) for item in items)

    kind = type(value)
    if isinstance(value, Remote):
        yield tidy(value._label if arrays else repr(value))
    elif hasattr(kind, "toarray"):
        is_small = max(value.shape) < 2000
        yield from _pieces(value.toarray(), digits, arrays) if is_small else [f"<{kind.__name__}>"]
    elif isinstance(value, np.ndarray) and value.ndim:
        opening, closing = ("np.array([", "])") if arrays else ("[", "]")
        yield from _joined(opening, each(value, False), closing)
    elif is_table(value):
        yield from _table(value, digits)
    elif isinstance(value, dict):
        entries = (chain(k, [": "], v) for k, v in map(each, value.items()))
        opening, closing = ("{", "}") if kind is dict else (f"{kind.__name__}({{", "})")
        yield from _joined(opening, entries, closing)
    elif kind is tuple:
        yield from _joined("(", each(value), ",)" if len(value) == 1 else ")")
    elif isinstance(value, set | frozenset) and value:
        opening, closing = ("{", "}") if kind is set else ("frozenset({", "})")
        items = sorted(islice(value, 10_000), key=lambda item: (len(s := show(item)), s))
        yield from _joined(opening, each(items), closing)
    elif isinstance(value, list | deque | KeysView | ValuesView | ItemsView):
        opening, closing = ("[", "]") if kind is list else (f"{kind.__name__}([", "])")
        yield from _joined(opening, each(value), closing)
    elif isinstance(value, np.generic | np.ndarray) and value.dtype.kind not in "mM":
        yield _scalar(value.item(), digits)
    else:
        yield _scalar(value, digits)


def _table(table: Any, digits: int) -> Iterator[str]:
    head = table.head(WIDTH)
    if table.ndim == 1:
        cells: Any = head.tolist()
    else:
        cells = {label: column.tolist() for label, column in islice(head.items(), WIDTH)}
    yield f"pd.{type(table).__name__}("
    yield from _pieces(cells, digits, False)
    if head.index.tolist() != list(range(len(head))):
        yield ", index="
        yield from _pieces(head.index.tolist(), digits, False)
    yield ")"


def _joined(opening: str, items: Iterator[Iterator[str]], closing: str) -> Iterator[str]:
    yield opening
    for index, item in enumerate(items):
        if index:
            yield ", "
        yield from item
    yield closing


def _scalar(value: object, digits: int) -> str:
    if isinstance(value, float) and math.isinf(value):
        return f"float('{value}')"
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, complex):
        return f"({value:.4g})"
    if isinstance(value, int | Fraction) and max(map(abs, value.as_integer_ratio())) > 10**1000:
        return f"<{type(value).__name__} of {value.numerator.bit_length()} bits>"  # `repr` refuses
    if isinstance(value, FunctionType | type):
        return value.__name__
    return tidy(repr(value)) if not isinstance(value, str) else repr(value[: 2 * WIDTH])
