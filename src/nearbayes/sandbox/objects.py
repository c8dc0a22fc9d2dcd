"""How anything that is not a plain value leaves a worker: by number, or as an exception."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, GeneratorType
from typing import Any

from msgpack import packb

from nearbayes.sandbox import frames, values, wire
from nearbayes.sandbox.wire import MAX_BYTES, Reduced, WireError

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_LABEL_LENGTH = 400
_REMOTE = packb(wire.tag("Remote"))
_UNLISTED = {"generator": GeneratorType}  # `builtins` lacks its name
_MAY_BE_BYTEARRAYS = frozenset({list, dict, bytearray})
_kept: dict[int, object] = {}


class Remote:
    """Stands for an object that stays in the worker, and is that object when it is sent back.

    `_base` is its nearest class that a library defines. `_contents` has the plain value that it
    holds, if it holds one. The names are private because a handle forwards all the public ones.
    """

    def __init__(self, number: int, label: str, base: tuple[str, str], *contents: Any) -> None:
        self._number, self._label = int(number), str(label)[:_LABEL_LENGTH]
        self._base, self._contents = _library_class(*base) or _UNLISTED.get(base[1]), contents

    def __repr__(self) -> str:
        return self._label

    def __reduce__(self) -> tuple[Any, ...]:
        return kept, (self._number,)


def keep(item: object) -> int:
    """Keep an object in this worker, and return the number of its `Remote`."""
    _kept[id(item)] = item
    return id(item)


def kept(number: int) -> object:
    """Return, in a worker, the object that a `Remote` stands for, if it is this worker's."""
    return _kept.get(number)


def contents_of(item: Any) -> Any:
    """Return the plain value that a remote object holds, or else the item itself."""
    return item._contents[0] if isinstance(item, Remote) and item._contents else item


def encode(value: object, limit: int = MAX_BYTES) -> bytes:
    """Write a value for the owner, and keep each object in it that cannot be written."""

    def reduce(item: object) -> Reduced:
        return tuple(_with_bytearrays(list(_reduce(limit, item))))

    return wire.encode(_with_bytearrays(value), reduce, limit)


def decode(data: bytes, limit: int = MAX_BYTES, remote: Callable[..., Any] | None = None) -> Any:
    """Read what a worker wrote. An object that holds a value is that value, unless `remote` is set.

    Raises `WireError` if the bytes are not a value.
    """
    builders = {**_BUILDERS, "Remote": remote} if remote else _BUILDERS
    value = wire.decode(data, builders, limit, exact=bool(remote))
    if len(data) > wire.MAX_DEPTH:  # a level takes a byte
        wire.check_depth(value)
    return value


def unsent(label: object) -> Reduced:
    """Say, in a snapshot, that an object was here."""
    return "Remote", 0, label, ("", "")


def snapshot(
    value: object,
    limit: int = MAX_BYTES,
    other: Callable[[Any], Reduced] = lambda item: unsent(id(item)),
) -> bytes:
    """Write a value as it is now, for `decode`. This is empty if the value is too large.

    `other` takes apart whatever is not plain data. Nothing else runs any of the homework's code.
    """

    def reduce(item: Any) -> Reduced:
        if type(item).__module__.startswith("scipy.sparse"):
            return "same", values.plain_contents(item, limit)
        return values.reduce(item, limit) or other(item)

    try:
        return wire.encode(value, reduce, limit)
    except WireError:
        return b""


def is_plain(data: bytes) -> bool:
    """Whether a snapshot holds all of its value."""
    return bool(data) and _REMOTE not in data


def label_of(item: Any) -> str:
    """Name an object without running its code."""
    kind = type(item)
    return str(item.__name__) if issubclass(kind, type | FunctionType) else f"<{kind.__name__}>"


def _with_bytearrays(item: Any) -> Any:
    """Tag each bytearray in lists and dicts, since MessagePack would write it as bytes."""
    kind = type(item)
    if kind is list and not _MAY_BE_BYTEARRAYS.isdisjoint(map(type, item)):
        return list(map(_with_bytearrays, item))
    if kind is dict and not _MAY_BE_BYTEARRAYS.isdisjoint(map(type, item.values())):
        return {key: _with_bytearrays(value) for key, value in item.items()}
    return [wire.tag("bytearray"), bytes(item)] if kind is bytearray else item


def _reduce(limit: int, item: Any) -> Reduced:
    kind = type(item)
    if reduced := values.reduce(item, limit):
        return reduced
    if issubclass(kind, BaseException):
        attributes = {key: value for key, value in vars(item).items() if key[:1] != "_"}
        return "error", kind, item.args, attributes
    if issubclass(kind, type) and issubclass(item, BaseException):
        bases = (base for base in item.__bases__ if issubclass(base, BaseException))
        return "error class", item.__module__, item.__name__, *bases
    base = next(base for base in kind.__mro__ if _library_class(base.__module__, base.__name__))
    contents = item if issubclass(kind, type) else values.plain_contents(item, limit)
    if contents is not item and base is kind and not hasattr(kind, "_fields"):
        return "same", contents
    base = kind if kind in _UNLISTED.values() else base
    heading = "Remote", keep(item), label_of(item), (base.__module__, base.__name__)
    return heading if contents is item else (*heading, contents)


def _library_class(module: str, name: str) -> type | None:
    """Return a class of a common library that is imported already. This runs no code."""
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names and package not in frames.SCIENTIFIC:
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None


@lru_cache(maxsize=1000)
def _error_class(module: str, name: str, *bases: type) -> type:
    """Return this process's own class if a library defines it, and otherwise one like it."""
    kind = _library_class(module, name)
    if kind and issubclass(kind, BaseException) and not module.startswith("unittest"):
        return kind
    if not bases or not all(issubclass(base, BaseException) for base in bases):
        raise WireError("not an exception")
    return type(name, bases, {})


def _error(kind: Any, args: tuple[Any, ...], attributes: dict[str, Any]) -> BaseException:
    """Make an exception without calling its class, since a library's may act on its arguments."""
    if not issubclass(kind, Exception) or issubclass(kind, BaseExceptionGroup):
        kind = Exception
    builtin: Any = next(
        base for base in kind.__mro__ if getattr(builtins, base.__name__, 0) is base
    )
    error: BaseException = builtin.__new__(kind)
    with suppress(Exception):
        builtin.__init__(error, *args)
    error.args = args
    vars(error).update({key: value for key, value in attributes.items() if not hasattr(kind, key)})
    return error


_BUILDERS: dict[str, Callable[..., Any]] = {
    **values.BUILDERS,
    "Remote": lambda *fields: contents_of(Remote(*fields)),
    "error class": _error_class,
    "error": _error,
}
