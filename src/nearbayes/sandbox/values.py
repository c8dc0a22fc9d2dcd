"""The kinds of value that cross the wire as themselves: how each is taken apart and rebuilt."""

import builtins
import datetime as dt
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, KeysView, Mapping, Sequence, Set, ValuesView
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import prod
from types import MappingProxyType
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
from numpy import asarray

from nearbayes.sandbox import frames
from nearbayes.sandbox.wire import MAX_BYTES, Reduced, WireError, check_size, hashable, mapping

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_SUBCLASSED: tuple[Any, ...] = (str, bytes, int, float, complex, tuple, set, frozenset)
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, list, set, dict, Counter)}
_DTYPE = re.compile(r"[<>|][biufcSUmM]\d+(\[\w+\])?")
_MAX_FRACTION_BITS = 2**19  # reducing a fraction takes quadratic time
_MAX_LENGTH = 2**26  # of what takes no bytes, such as a range or the other axes of an empty array


def flat(entries: Mapping[Any, Any]) -> list[Any]:
    """The keys and values in turn."""
    return list(chain.from_iterable(entries.items()))


def paired(items: Sequence[Any]) -> dict[Any, Any]:
    return mapping(list(zip(items[::2], items[1::2], strict=True)))


def _fraction(numerator: int, denominator: int) -> Fraction:
    check_size(min(numerator.bit_length(), denominator.bit_length()), _MAX_FRACTION_BITS)
    return Fraction(numerator, denominator)


def _range(*bounds: int) -> range:
    check_size(len(range(*bounds)), _MAX_LENGTH)
    return range(*bounds)


def _clock(value: dt.datetime | dt.time) -> Reduced:
    """A time zone of some other library becomes the offset that it has at this time."""
    zone, offset = value.tzinfo, value.utcoffset()
    if type(zone) not in (ZoneInfo, dt.timezone):
        zone = None if offset is None else dt.timezone(offset)
    return value.replace(tzinfo=None).isoformat(), zone, value.fold


def _from_clock(kind: Any) -> Callable[..., Any]:
    return lambda text, zone, fold: kind.fromisoformat(text).replace(tzinfo=zone, fold=fold)


def _same(*items: Any) -> Any:
    return items


_KINDS: dict[type, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    tuple: (lambda v: v, _same),
    set: (lambda v: v, lambda *items: set(hashable(items))),
    frozenset: (lambda v: v, lambda *items: frozenset(hashable(items))),
    int: (lambda v: [hex(v)], lambda digits: int(digits, 16)),  # beyond 64 bits
    complex: (lambda v: (v.real, v.imag), complex),
    bytearray: (lambda v: [bytes(v)], lambda data: bytearray(memoryview(data))),
    range: (lambda v: (v.start, v.stop, v.step), _range),
    type(Ellipsis): (lambda _: (), lambda: Ellipsis),
    Decimal: (lambda v: [str(v)], Decimal),
    Fraction: (lambda v: v.as_integer_ratio(), _fraction),
    UUID: (lambda v: [v.hex], UUID),
    dt.date: (lambda v: (v.year, v.month, v.day), dt.date),
    dt.time: (_clock, _from_clock(dt.time)),
    dt.datetime: (_clock, _from_clock(dt.datetime)),
    dt.timedelta: (lambda v: (v.days, v.seconds, v.microseconds), dt.timedelta),
    dt.timezone: (lambda v: v.__getinitargs__(), dt.timezone),
    ZoneInfo: (lambda v: [v.key], lambda key: ZoneInfo(frames.known_zone(key))),
    deque: (lambda v: (v.maxlen, *v), lambda maxlen, *items: deque(items, maxlen)),
    Counter: (flat, lambda *items: Counter(paired(items))),
    OrderedDict: (flat, lambda *items: OrderedDict(paired(items))),
    defaultdict: (
        lambda v: (getattr(v.default_factory, "__name__", ""), *flat(v)),
        lambda factory, *items: defaultdict(_FACTORIES.get(factory), paired(items)),
    ),
    MappingProxyType: (flat, lambda *items: MappingProxyType(paired(items))),
    type({}.keys()): (lambda v: v, lambda *items: dict.fromkeys(hashable(items)).keys()),
    type({}.values()): (lambda v: v, lambda *items: dict(enumerate(items)).values()),
    type({}.items()): (lambda v: v, lambda *items: mapping(list(items)).items()),
}
TYPES = frozenset({type(None), bool, float, str, bytes, list, dict, *_KINDS, np.ndarray})


def reduce(item: Any, limit: int = MAX_BYTES) -> Reduced | None:
    """Take a value apart, or return None for any other object, a subclass's instance included."""
    kind = type(item)
    if kind is np.float64:  # the commonest result, and quicker so than as an array
        return "float64", float(item)
    if kind is range and item[_MAX_LENGTH:]:
        return None
    if kind in _KINDS:
        return kind.__name__, *_KINDS[kind][0](item)
    if kind is np.ndarray or (issubclass(kind, np.generic) and kind.__module__ == "numpy"):
        return _reduce_array(asarray(item), kind is np.ndarray, limit)
    if kind.__module__.startswith("pandas"):
        return frames.reduce(item)
    return None


def plain_contents(item: Any, limit: int = MAX_BYTES) -> Any:
    """Return the plain value that an object of another class holds, or else the object."""
    kind = type(item)
    if hasattr(kind, "toarray"):  # a sparse matrix, one kind of which is also a dict
        check_size(prod(item.shape), limit)
        return asarray(item.toarray())
    if hasattr(kind, "__array__"):
        return asarray(item)
    for plain in _SUBCLASSED:
        if isinstance(item, plain):
            return str.__str__(item) if plain is str else plain(item)
    if isinstance(item, Sequence | KeysView | ValuesView):
        check_size(len(item), limit)
        return list(item)
    if isinstance(item, Set):
        return set(item)
    return dict(item) if isinstance(item, Mapping) else item


def refill(container: Any, new: Any) -> None:
    """Make an argument hold what a function left in a copy of it, if that is of the same kind."""
    if type(new) is not type(container):
        return
    if frames.is_table(container):
        container.__init__(new)
    elif isinstance(container, np.ndarray) and container.size == new.size:
        container.shape = new.shape
        container[...] = new
    elif isinstance(container, list) and list(map(type, container)) == list(map(type, new)):
        for place, item in enumerate(new):  # the caller may hold the rows too
            if isinstance(item, list | dict):
                refill(container[place], item)
            else:
                container[place] = item
    elif hasattr(container, "clear"):
        container.clear()
        (container.update if hasattr(container, "update") else container.extend)(new)


def _reduce_array(array: np.ndarray, is_array: bool, limit: int) -> Reduced | None:
    check_size(array.nbytes, limit)
    dtype = array.dtype
    if dtype.kind in "OT":
        return "objects", array.shape, *array.ravel().tolist()
    if not _DTYPE.fullmatch(name := dtype.str):
        return None
    return "array", name, array.tobytes(), is_array, *array.shape


def _array(dtype: str, content: bytes, is_array: bool, *shape: int) -> Any:
    check_size(prod(filter(None, shape)), max(len(content), MAX_BYTES))
    if not _DTYPE.fullmatch(dtype):
        raise WireError("not a dtype")
    if dtype[1] == "U" and np.frombuffer(content, dtype[0] + "u4").max(initial=0) > sys.maxunicode:
        raise WireError("not text")
    array = np.frombuffer(content, dtype).reshape(shape).copy()
    return array if is_array else array[()]


def _objects(shape: tuple[int, ...], *items: Any) -> np.ndarray:
    check_size(prod(filter(None, shape)), max(len(items), MAX_BYTES))
    return np.fromiter(items, object, len(items)).reshape(shape)


BUILDERS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: build for kind, (_, build) in _KINDS.items()},
    **frames.BUILDERS,
    "same": lambda value: value,
    "float64": lambda number: np.float64(float(number)),
    "array": _array,
    "objects": _objects,
}
