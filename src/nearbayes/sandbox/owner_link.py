"""The owner's end of a connection, which distrusts the worker's."""

import io
import pickle
from abc import ABC
from collections import abc, deque
from collections.abc import Callable
from datetime import date, datetime
from functools import cached_property
from types import FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from numpy import ndarray

from nearbayes.sandbox import exports, frames, mirrors, values
from nearbayes.sandbox.link import Described, Link
from nearbayes.sandbox.protocol import Permission, Reply
from nearbayes.sandbox.wire import Reduced
from nearbayes.sandbox.worker_link import inner_object

# `isinstance` may take a mirror for one of these packages' classes, none of which runs a program.
_STANDARD = ("itertools", "re", "functools", "pathlib", "array", "collections")
_HARMLESS = (*frames.SCIENTIFIC, *_STANDARD, "matplotlib")
_BUILT_IN = {
    kind.__name__: kind
    for kind in (
        map,
        filter,
        zip,
        enumerate,
        property,
        GeneratorType,
        FunctionType,
        MethodType,
        ModuleType,
    )
}


class Pickled:
    """A value that is to be sent as a pickle."""

    def __init__(self, value: object) -> None:
        self.value = value


class _Pickler(pickle.Pickler):
    inner: list[object]

    def reducer_override(self, item: Any) -> Any:
        if type(item) is ndarray:
            return reduce_array(item)
        if item is ndarray or item is inner_object or not exports.stays_here(item):
            return NotImplemented
        self.inner.append(item)
        return inner_object, (len(self.inner) - 1,)


def reduce_array(array: ndarray) -> Any:
    """NumPy's own pickle of a small array takes several times as long to write and to read."""
    dtype, flags = array.dtype, array.flags
    if (
        dtype.kind in "biuf"
        and dtype.isnative
        and not dtype.metadata
        and flags.carray
        and array.size
    ):
        return ndarray, (array.shape, dtype.char, bytearray(array.data))
    return NotImplemented


def pickled(value: object) -> tuple[bytes, list[object]]:
    """Pickle a value, and list the objects in it that stay here."""
    pickler = _Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.inner = []
    pickler.dump(value)
    return file.getvalue(), pickler.inner


class OwnerLink(Link):
    """The owner's link. `may(permission)` says whether the homework has that permission."""

    def __init__(self) -> None:
        super().__init__(first_number=0)
        self._sent: deque[object] = deque(maxlen=10_000)  # so that their ids stay their own
        self.may: Callable[[Permission], bool] = lambda permission: False
        self.history: Any = None  # the grader's notes on these objects, which go when they do
        self.on_output: Callable[[Reply], None] = lambda reply: None
        self.describe: Callable[..., str] = lambda item, as_argument: f"<{type(item).__name__}>"

    def operate(
        self, kind: type, name: str, instance: object, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """An object that could answer as it likes is not shown the value that a test expects."""
        __tracebackhide__ = True
        if name in mirrors.BINARY and args and not mirrors.is_mirror(args[0]):
            other = type(args[0])
            if other.__module__.startswith(("_pytest", "unittest")) and not exports.is_mock(other):
                return NotImplemented  # `approx` and `ANY` do the comparing themselves
            if not self.may("meets plain values"):
                contents = self.ask("contents", instance)
                method = None if mirrors.is_mirror(contents) else getattr(contents, name, None)
                return method(*args) if method else NotImplemented
        result = super().operate(kind, name, instance, args, kwargs)
        is_equal = name == "__eq__" and result is not NotImplemented and result is not False
        if is_equal and self.ask("equals anything", instance) and not self.may("equals anything"):
            return False
        return result

    def reduce_object(self, item: Any) -> Reduced:
        if type(item) is Pickled:
            return self._pickled(item.value)
        if self._is_subclass(item):
            return self._subclass(item)
        if issubclass(type(item), date) and exports.stays_here(item):  # a test's own `today()`
            kind = datetime if issubclass(type(item), datetime) else date
            return "same", kind.fromisoformat(kind.isoformat(item))
        if not exports.stays_here(item):
            try:
                self._sent.append(item)
                return self._pickled(item, id(item))
            except (pickle.PicklingError, TypeError, AttributeError):
                pass
        return super().reduce_object(item)

    def _pickled(self, value: object, identity: int | None = None) -> Reduced:
        data, inner = pickled(value)
        return "pickle", identity, data, *inner

    def _is_subclass(self, item: object) -> bool:
        return isinstance(item, mirrors.MirrorType) and mirrors.link_of(item) is self

    def _subclass(self, kind: type) -> Reduced:
        """A test's subclass of a student's class. The worker makes one whose methods call these."""
        bases = [base for base in kind.__bases__ if isinstance(base, mirrors.MirrorType)]
        inherited = {parent for base in bases for parent in base.__mro__}
        members: dict[str, Reduced] = {}
        for parent in reversed([c for c in kind.__mro__ if c not in inherited]):
            for name, member in vars(parent).items():
                if isinstance(member, property | cached_property):
                    getter = member.fget if isinstance(member, property) else member.func
                    members[name] = ("property", getter, getattr(member, "fset", None))
                elif isinstance(member, classmethod | staticmethod):
                    members[name] = (type(member).__name__, member.__func__)
                elif callable(member) or not mirrors.is_dunder(name):
                    members[name] = ("", member)
        heading = (self.keep(kind), kind.__name__, tuple(map(Described, bases)))
        return "subclass", *heading, *values.flat(members)

    def _reduce_class(self, kind: type) -> Reduced:
        if self._is_subclass(kind):
            return self._subclass(kind)
        return super()._reduce_class(kind)

    def _class(
        self, number: int, module: str, name: str, members: tuple[str], flags: str, *bases: type
    ) -> Any:
        kind = super()._class(number, module, name, members, flags, *bases)
        if module == "collections.abc" and name in abc.__all__:
            getattr(abc, name).register(kind)
        elif (module, name) == ("abc", "ABC"):
            ABC.register(kind)
        elif module == "builtins" or module.partition(".")[0] in _HARMLESS:
            real = _BUILT_IN.get(name) if module == "builtins" else values.imported(module, name)
            type.__setattr__(kind, "__library_class__", real)
        return kind
