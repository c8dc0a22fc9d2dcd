"""The format of what a worker says: size-capped MessagePack, which is never unpickled.

MessagePack itself has None, booleans, numbers, strings, bytes, lists and dicts. Any other value is
a list that starts with a tag, such as `[tag("tuple"), 1, 2]`.
"""

import builtins
from collections import deque
from collections.abc import Callable, Collection, Mapping
from functools import cache
from operator import eq
from typing import Any

from msgpack import ExtType, packb, unpackb

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

HEADER_BYTES = 4
MAX_BYTES = 4 * 2**20
MAX_DEPTH = 200
_MAX_COLLISIONS = 1000

# A tag's name, followed by the fields that its builder takes.
Reduced = tuple[Any, ...]
Builders = Mapping[str, Callable[..., Any]]


class WireError(Exception):
    """A value is too large to send, or bytes are not a message."""


class _Tag(str):
    """A tag that has been read."""


@cache
def tag(name: str) -> ExtType:
    return ExtType(0, name.encode())


def frame(message: bytes) -> bytes:
    return len(message).to_bytes(HEADER_BYTES, "big") + message


def encode(value: object, reduce: Callable[[Any], Reduced], limit: int = MAX_BYTES) -> bytes:
    """Write a value. `reduce` takes apart whatever MessagePack has no type for."""

    def tagged(item: Any) -> list[Any]:
        name, *fields = reduce(item)
        return [tag(name), *fields]

    try:
        message: bytes = packb(
            value, default=tagged, strict_types=True, unicode_errors="surrogatepass"
        )
    except (ValueError, TypeError, RecursionError, MemoryError) as error:
        raise WireError("too large or too deeply nested") from error
    check_size(len(message), limit)
    return message


def decode(message: bytes, builders: Builders, limit: int, exact: bool) -> Any:
    """Return what the `builders` make of a message, or raise `WireError`, whatever the bytes.

    Unless `exact`, half of a surrogate pair is replaced, so that any text can be stored.
    """

    def build(items: list[Any]) -> Any:
        return builders[items[0]](*items[1:]) if items and type(items[0]) is _Tag else items

    check_size(len(message), limit)
    try:
        return unpackb(
            message,
            ext_hook=lambda _, name: _Tag(name, "ascii"),
            list_hook=build,
            object_pairs_hook=mapping,
            strict_map_key=False,
            timestamp=1,
            unicode_errors="surrogatepass" if exact else "replace",
        )
    except Exception as error:  # a builder may raise anything on fields that are made up
        raise WireError("not a message") from error


def mapping(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if len(pairs) > _MAX_COLLISIONS:
        hashable([key for key, _ in pairs])
    return dict(pairs)


def hashable(keys: Collection[Any]) -> Collection[Any]:
    """Return the keys, unless so many share a hash that a set of them would take hours to build."""
    if len(keys) > _MAX_COLLISIONS:
        hashes = sorted(map(hash, keys))
        if any(map(eq, hashes, hashes[_MAX_COLLISIONS:])):
            raise WireError("too many keys with one hash")
    return keys


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise WireError("too large")


def check_depth(value: object) -> None:
    """Keep every later recursive walk, ours or a grader's, clear of Python's recursion limit."""
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (list, dict, tuple, deque)
        ]
        if not level:
            return
    raise WireError("too deeply nested")
