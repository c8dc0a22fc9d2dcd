"""What a worker may say: size-capped plain data and arrays, in MessagePack.

Requests go to the worker as pickles, because we wrote them. Nothing that comes back is unpickled.
"""

import builtins
from collections.abc import Callable, KeysView, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from math import prod
from numbers import Number
from typing import Any

from msgpack import ExtType, packb, unpackb
from numpy import asarray, frombuffer, generic, ndarray

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

HEADER_BYTES = 4
MAX_BYTES = 4 * 2**20
MAX_DEPTH = 200

_ARRAY, _COMPLEX, _REMOTE = 1, 2, 3
_CONTAINERS = (list, dict)
_DTYPES = {"b": "?", "i": "<i8", "u": "<u8", "f": "<f8"}


class WireError(Exception):
    """A value is too large to send, or bytes are not a message."""


@dataclass(frozen=True)
class Remote:
    """Stands for an object that is not plain data, and so stays in the worker."""

    number: int
    type_name: str


def frame(message: bytes) -> bytes:
    return len(message).to_bytes(HEADER_BYTES, "big") + message


def encode(value: object, keep: Callable[[object], Remote]) -> bytes:
    """Reduce a value to what it holds. Subclasses lose their behaviour, `__eq__` included."""

    def reduce(item: Any) -> object:
        for kind in (float, str):
            if isinstance(item, kind):
                return kind(item)
        if isinstance(item, complex):
            return ExtType(_COMPLEX, packb([float(item.real), float(item.imag)]))
        if isinstance(item, (ndarray, generic)):
            return _reduce_array(item)
        if isinstance(item, Number):  # a Fraction, a Decimal or an integer beyond 64 bits
            return _reduce_number(item)
        if isinstance(item, Sequence | KeysView | ValuesView):
            _check_size(len(item))
            return list(item)
        if hasattr(type(item), "toarray"):  # a sparse matrix
            _check_size(prod(item.shape))
            return _reduce_array(item.toarray())
        if isinstance(item, Mapping):  # only now, since one kind of sparse matrix is a dict
            return dict(item)
        if hasattr(type(item), "__array__"):  # a pandas Series, say
            return _reduce_array(asarray(item))
        remote = keep(item)
        return ExtType(_REMOTE, packb([remote.number, remote.type_name]))

    try:
        message: bytes = packb(value, default=reduce, strict_types=True, unicode_errors="replace")
    except (ValueError, TypeError, RecursionError, MemoryError) as error:
        raise WireError("too large or too deeply nested") from error
    _check_size(len(message))
    return message


def decode(message: bytes) -> Any:
    """Return plain data, arrays and `Remote`s, or raise `WireError`, whatever the bytes."""
    _check_size(len(message))
    try:
        value = unpackb(
            message,
            ext_hook=_restore,
            object_pairs_hook=_mapping,
            strict_map_key=False,
            timestamp=1,
        )
    except (ValueError, TypeError, OverflowError, LookupError) as error:
        raise WireError("not a message") from error
    _check_depth(value)
    return value


def _reduce_number(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return float("inf") if number > 0 else float("-inf")


def _reduce_array(array: ndarray | generic) -> object:
    _check_size(array.size)
    array = asarray(array)  # without the behaviour of a subclass
    dtype = _DTYPES.get(array.dtype.kind)
    if dtype is None:
        items = array.tolist()
        return items if array.ndim or isinstance(items, str) else [items]
    array = array.astype(dtype, copy=False)
    if array.ndim == 0:
        return array.item()
    return ExtType(_ARRAY, packb([array.dtype.kind, array.shape, array.tobytes()]))


def _restore(code: int, data: bytes) -> object:
    match unpackb(data):
        case [str(kind), list(shape), bytes(content)] if code == _ARRAY and 0 < len(shape) <= 8:
            # An empty array takes no bytes, however long its other axes are.
            _check_size(prod(max(length, 1) for length in shape))
            return frombuffer(content, _DTYPES[kind]).reshape(shape).copy()
        case [float(real), float(imaginary)] if code == _COMPLEX:
            return complex(real, imaginary)
        case [int(number), str(type_name)] if code == _REMOTE:
            return Remote(number, type_name[:80])
    raise ValueError("unknown extension")


def _mapping(pairs: list[tuple[object, object]]) -> dict[object, object]:
    """A tuple that was a key arrives as a list, which cannot be one."""
    return {k if isinstance(k, str | int | float) else type(k).__name__: v for k, v in pairs}


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise WireError("too large")


def _check_depth(value: object) -> None:
    """Keep every later recursive walk, ours or a grader's, clear of Python's recursion limit."""
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, _CONTAINERS)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, _CONTAINERS)
        ]
        if not level:
            return
    raise WireError("too deeply nested")
