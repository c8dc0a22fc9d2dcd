"""Keeps a mutable container the same at both ends, so that each sees what the other does to it.

Each end remembers what a shared container held when the other last heard of it. Before it speaks,
it sends those that differ, and forgets those that nothing else refers to.
"""

import builtins
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from operator import is_
from sys import getrefcount
from typing import Any

import numpy as np

from nearbayes.sandbox import frames, values, wire

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

# A subclass is read and written through the first of these that it inherits from.
CONTAINERS: tuple[Any, ...] = (list, OrderedDict, dict, set, deque, bytearray)
_SHAREABLE = frozenset({*CONTAINERS, Counter, defaultdict})


def is_shareable(item: object) -> bool:
    if type(item) is np.ndarray:
        return bool(item.dtype.kind != "V")
    return type(item) in _SHAREABLE or frames.is_table(item)


def blank(item: Any) -> wire.Reduced | None:
    """What the other end starts from: an empty container, or a whole array or table."""
    kind = type(item)
    if kind is deque or kind is defaultdict:
        return kind.__name__, item.maxlen if kind is deque else item.default_factory
    return ("blank", kind) if kind in _SHAREABLE else values.reduce(item, 2**31)


def build_blank(kind: Any) -> Any:
    return kind() if kind in _SHAREABLE else None


def is_container(item: object) -> bool:
    return issubclass(type(item), CONTAINERS)


def items_of(container: Any) -> list[Any]:
    """A container's items, or a dict's keys and values in turn. No method of a subclass runs."""
    base = _base(container)
    if issubclass(base, dict):
        return [part for entry in base.items(container) for part in entry]
    return list(base.__iter__(container))


def fill(container: Any, items: Any) -> None:
    """Replace what a container, an array or a table holds."""
    if type(container) is np.ndarray:
        container.shape = items[0].shape
        container[...] = items[0]
    elif frames.is_table(container):
        if type(items[0]) is not type(container):
            raise wire.WireError("not a table")
        container.__init__(items[0], **{"name": items[0].name} if items[0].ndim == 1 else {})
    elif issubclass(base := _base(container), dict):
        entries = values.paired(items)
        base.clear(container)
        for key, value in entries.items():
            base.__setitem__(container, key, value)
    else:
        base.clear(container)
        base.update(container, wire.hashable(items)) if base is set else base.extend(
            container, items
        )


class Shared:
    """The containers that both ends have, by number."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, list[Any] | bytes | None]] = {}

    def __contains__(self, number: int) -> bool:
        return number in self._known

    def __bool__(self) -> bool:
        return bool(self._known)

    def note(self, number: int, item: Any, sent: bool = True) -> None:
        """Record what the other end now knows `item` to hold."""
        self._known[number] = item, _state(item) if sent else None

    def forget(self, number: int) -> None:
        self._known.pop(number, None)

    def changed(self, after: int = 0) -> Iterator[tuple[int, Any]]:
        """Each container that the other end must hear of. It is then noted as sent."""
        for number, (item, old) in list(self._known.items())[after:]:
            new = _state(item)
            if isinstance(new, bytes) or not isinstance(old, list):
                same = new == old
            else:
                same = len(new) == len(old) and all(map(is_, new, old))
            if not same:
                self._known[number] = item, new
                yield number, item

    def __len__(self) -> int:
        return len(self._known)

    def unused(self, holders: int) -> Iterator[int]:
        """The plain containers that only this table and `holders` other tables refer to."""
        baseline = _references(([], None)) + holders
        for number in list(self._known):
            if _references(self._known[number]) <= baseline and is_shareable(
                self._known[number][0]
            ):
                yield number


def _references(entry: tuple[Any, Any]) -> int:
    return getrefcount(entry[0])


def _base(container: object) -> Any:
    return next(base for base in CONTAINERS if issubclass(type(container), base))


def _state(item: Any) -> list[Any] | bytes:
    if type(item) is list:
        return item[:]
    if is_container(item):
        return items_of(item)
    return wire.encode(item, lambda part: values.reduce(part, 2**31) or ("id", id(part)), 2**31)
