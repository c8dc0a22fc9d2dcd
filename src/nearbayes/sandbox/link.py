"""One end of a connection: the objects that both ends know, and how anything is sent.

A request chooses one of three modes:

- `values`: only values cross, and any other object is a `Remote`.
- `copies`: any other object is a mirror. A container is copied each time it crosses.
- `shared`: as `copies`, but a container keeps its identity, and each end sees the other's changes.
"""

import builtins
from collections.abc import Callable
from contextlib import suppress
from enum import EnumMeta
from itertools import count
from types import FunctionType
from typing import Any

from nearbayes.sandbox import frames, mirrors, sharing, values, wire
from nearbayes.sandbox.protocol import Mode
from nearbayes.sandbox.wire import Reduced

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_SCALARS = frozenset({type(None), bool, int, float, str, bytes})
_HOLDERS = (*mirrors.IMMUTABLE, *sharing.CONTAINERS)


class Described:
    """A class that is to be sent as a mirror, because an instance of it is."""

    def __init__(self, kind: type) -> None:
        self.kind = kind


class _Using:
    def __init__(self, link: "Link", mode: Mode) -> None:
        self._link, self._outer, link.mode = link, link.mode, mode

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        self._link.mode = self._outer


class Link:
    """Numbers the objects that cross a connection, and writes and reads its messages.

    `ask(op, target, name, args, kwargs)` has the other end do something, and waits for it.
    """

    ask: Callable[..., Any]

    def __init__(self, first_number: int) -> None:
        self.mode: Mode = "values"
        self.max_bytes = wire.MAX_BYTES
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}
        self.reading = False
        self._parity = first_number % 2
        self._next = count(first_number, 2)
        self._shared = sharing.Shared()
        self._builders: dict[str, Callable[..., Any]] = {
            **values.BUILDERS,
            "known": self.objects.__getitem__,
            "common": self._common,
            "class": self._class,
            "object": self._object,
            "blank": sharing.build_blank,
            "share": self._share,
            "fill": self._fill,
            "forget": self._forget,
        }

    def using(self, mode: Mode) -> "_Using":
        """Change the mode for the length of a `with` block."""
        return _Using(self, mode)

    def encode(self, value: object, about: object = None) -> bytes:
        """Write `[value, about, *changes]`. Nothing in `about` is shared."""
        try:
            message = [
                self._pack(value),
                about,
                *(self._changes() if self.mode == "shared" else ()),
            ]
        except RecursionError as error:
            raise wire.WireError("too deeply nested") from error
        return wire.encode(message, self._reduce, self.max_bytes, self.mode != "values")

    def decode(self, message: bytes) -> tuple[Any, Any]:
        builders = values.BUILDERS if self.mode == "values" else self._builders
        outer, self.reading = self.reading, True
        try:
            decoded = wire.decode(message, builders, self.max_bytes)
        finally:
            self.reading = outer
        if type(decoded) is not list or len(decoded) < 2:
            raise wire.WireError("not a message")
        if self.mode != "shared" and len(message) > wire.MAX_DEPTH:  # a level takes a byte
            wire.check_depth(decoded[0])
        return decoded[0], decoded[1]

    def operate(
        self, kind: type, name: str, instance: object, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """Call a special method of a mirror."""
        __tracebackhide__ = True
        return self.ask("special", instance, name, (kind, *args), kwargs)

    def keep(self, item: object) -> int:
        if id(item) not in self.numbers:
            self._register(next(self._next), item)
        return self.numbers[id(item)]

    def is_ours(self, item: object) -> bool:
        """Whether it is an object of this end that the other end has been given."""
        return self.numbers.get(id(item), self._parity + 1) % 2 == self._parity

    def reduce_object(self, item: Any) -> Reduced:
        """Take apart what is no plain value. Each end has its own exceptions to this."""
        kind = type(item)
        if issubclass(kind, type):
            if values.is_common(item):
                parent = next(filter(_is_builtin, item.__mro__))
                return "common", item.__module__, item.__name__, parent.__name__
            return self._reduce_class(item)
        number = self.keep(item)
        if issubclass(kind, BaseException):
            return "object", number, kind, *_exception_fields(item)
        if sharing.is_container(item):
            if self.mode == "shared":
                self._shared.note(number, item)
            return "object", number, Described(kind), *sharing.items_of(item)
        contents = [
            read(item) for base, read in mirrors.IMMUTABLE.items() if issubclass(kind, base)
        ]
        return "object", number, Described(kind), *contents

    def _reduce(self, item: Any) -> Reduced:
        kind = type(item)
        if kind is Described:
            known = id(item.kind) in self.numbers
            return ("known", self.keep(item.kind)) if known else self._reduce_class(item.kind)
        if id(item) in self.numbers and self.mode != "values" and not self._is_resent(item):
            return "known", self.numbers[id(item)]
        sparse = self.mode == "shared" and frames.reduce_sparse(item)
        return sparse or values.reduce(item, self.max_bytes) or self.reduce_object(item)

    def _is_resent(self, item: object) -> bool:
        """Whether the other end's copy of its contents may be out of date."""
        return self.mode == "copies" and sharing.is_container(item) and self.is_ours(item)

    def _reduce_class(self, kind: type) -> Reduced:
        own = vars(kind)
        bases = [b if values.is_common(b) else Described(b) for b in kind.__bases__]
        usable = (b for b in bases if type(b) is Described or _can_be_a_base(b))
        flags = "unhashable" * (own.get("__hash__", 0) is None)
        flags += "function" * (kind is FunctionType) + "enum" * isinstance(kind, EnumMeta)
        members = tuple(name for name in own if type(name) is str)
        heading = (self.keep(kind), str(kind.__module__), kind.__name__)
        return "class", *heading, members, flags, *usable

    def _pack(self, item: Any) -> Any:
        """Write out a value in MessagePack's own types. A shared container is a reference."""
        kind = type(item)
        if kind in _SCALARS:
            return item
        if self.mode != "shared":
            if kind is list:
                return item if _SCALARS.issuperset(map(type, item)) else [*map(self._pack, item)]
            if kind is dict and _SCALARS.issuperset(map(type, item)):
                return dict(zip(item, map(self._pack, item.values()), strict=True))
        elif id(item) not in self.numbers and sharing.is_shareable(item):
            number = self.keep(item)
            self._shared.note(number, item, sent=not sharing.is_container(item))
            return [wire.tag("share"), number, self._tagged(sharing.blank(item))]
        return self._tagged(self._reduce(item))

    def _tagged(self, reduced: Any) -> list[Any]:
        fields = reduced[1:]
        if reduced[0] in ("DataFrame", "Series"):  # its columns are no containers of their own
            return [wire.tag(reduced[0]), *fields]
        plain = _SCALARS.issuperset(map(type, fields))
        return [wire.tag(reduced[0]), *(fields if plain else map(self._pack, fields))]

    def _changes(self) -> list[Any]:
        changes, done = [], 0
        while done < len(self._shared):  # filling a container may share others
            pending, done = list(self._shared.changed(done)), len(self._shared)
            changes += [self._filled(*entry) for entry in pending]
            pending.clear()
        for number in self._shared.unused(holders=1):
            self._forget(number)
            changes.append([wire.tag("forget"), number])
        return changes

    def _filled(self, number: int, item: Any) -> list[Any]:
        if sharing.is_container(item):
            return self._tagged(("fill", number, *sharing.items_of(item)))
        return [wire.tag("fill"), number, self._tagged(sharing.blank(item))]

    def _register(self, number: int, item: Any) -> Any:
        self.objects[number], self.numbers[id(item)] = item, number
        return item

    def _theirs(self, number: int, item: Any) -> Any:
        if number % 2 == self._parity:
            raise wire.WireError("not the sender's number")
        if number in self.objects:  # a copy that is out of date, which a check may still hold
            self.objects[next(self._next)] = self.objects[number]
        return self._register(number, item)

    def _common(self, module: str, name: str, builtin_parent: str) -> type:
        for kind in (values.imported(module, name), values.imported("builtins", builtin_parent)):
            if kind and values.is_common(kind):
                return kind  # type: ignore[no-any-return]
        raise wire.WireError("not a common class")

    def _class(
        self, number: int, module: str, name: str, members: tuple[str], flags: str, *bases: type
    ) -> Any:
        if not all(mirrors.is_mirror(base) or _can_be_a_base(base) for base in bases):
            raise wire.WireError("not a base")
        return self._theirs(number, mirrors.mirror_class(self, module, name, bases, members, flags))

    def _object(self, number: int, kind: Any, *contents: Any) -> Any:
        is_mirror = isinstance(kind, mirrors.MirrorType)
        if issubclass(kind, BaseException) and (is_mirror or values.is_common(kind)):
            return self._theirs(number, _exception(kind, *contents))
        base = mirrors.local_base(kind)
        if base in mirrors.IMMUTABLE:
            (value,) = contents
            if type(value) is not base:
                raise wire.WireError("not the contents")
            return self._theirs(number, base.__new__(kind, value))
        item = self._theirs(number, base.__new__(kind))
        if sharing.is_container(item):
            sharing.fill(item, contents)
            if self.mode == "shared":
                self._shared.note(number, item)
        return item

    def _share(self, number: int, item: Any) -> Any:
        if self.mode != "shared" or not sharing.is_shareable(item) or id(item) in self.numbers:
            raise wire.WireError("not to be shared")
        self._shared.note(number, self._theirs(number, item))
        return item

    def _fill(self, number: int, *items: Any) -> None:
        if number in self._shared:
            sharing.fill(self.objects[number], items)
            self._shared.note(number, self.objects[number])

    def _forget(self, number: int) -> None:
        if number in self._shared:
            self._shared.forget(number)
            del self.numbers[id(self.objects.pop(number))]


def _is_builtin(kind: type) -> bool:
    return kind.__module__ == "builtins" and values.is_common(kind)


def _can_be_a_base(kind: Any) -> bool:
    """Whether a mirror can inherit from this very class."""
    holds = issubclass(kind, _HOLDERS) and kind in values.TYPES
    return holds or (issubclass(kind, BaseException) and values.is_common(kind))


def _exception_fields(error: BaseException) -> Reduced:
    """The arguments that rebuild an exception, its `args`, its cause and its attributes."""
    made_from: Any = error.args
    attributes: dict[str, Any] = {}
    if values.is_common(type(error)):
        with suppress(Exception):
            made_from = error.__reduce__()[1]
        attributes = {key: value for key, value in vars(error).items() if key.isalnum()}
    cause = error.__cause__ if error.__cause__ and not error.__cause__.__cause__ else None
    return tuple(made_from), error.args, cause, *values.flat(attributes)


def _exception(kind: Any, made_from: Any, args: Any, cause: Any, *attributes: Any) -> Any:
    is_mirror = isinstance(kind, mirrors.MirrorType)
    builtin: Any = next(filter(_is_builtin, kind.__mro__))
    error = builtin.__new__(kind, *made_from)
    with suppress(Exception):
        builtin.__init__(error, *made_from)
    object.__setattr__(error, "args", args)
    error.__cause__ = cause
    if not is_mirror:
        vars(error).update({k: v for k, v in values.paired(attributes).items() if k.isalnum()})
    return error
