"""The worker's end of a connection."""

import builtins
from pickle import loads
from types import new_class
from typing import Any

from nearbayes.sandbox import values
from nearbayes.sandbox.link import Link
from nearbayes.sandbox.wire import Reduced

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_WRAPPERS = {"property": property, "classmethod": classmethod, "staticmethod": staticmethod}
_inner: list[object] = []


def inner_object(index: int) -> object:
    """A pickle names this function in place of an object that has stayed with the owner."""
    return _inner[index]


class WorkerLink(Link):
    def __init__(self) -> None:
        super().__init__(first_number=1)
        self._copies: dict[int, tuple[bytes, object]] = {}
        self._builders.update(pickle=self._unpickle, subclass=self._subclass)

    def reduce_object(self, item: Any) -> Reduced:
        """Unless containers are shared, one of a library's making is sent as what it holds."""
        kind = type(item)
        is_own = kind.__module__ == "submission" or hasattr(kind, "_fields")
        if self.mode == "values" or (self.mode == "copies" and not is_own):
            contents = item if issubclass(kind, type) else values.held(item)
            if contents is not item:
                return "same", contents
        if self.mode == "values":
            return "Remote", self.keep(item), kind.__name__
        return super().reduce_object(item)

    def _subclass(self, number: int, name: str, bases: tuple[type], *members: Any) -> Any:
        names = {
            key: _WRAPPERS[wrapper](*parts) if wrapper else parts[0]
            for key, (wrapper, *parts) in values.paired(members).items()
        }
        return self._theirs(number, new_class(name, bases, None, lambda own: own.update(names)))

    def _unpickle(self, identity: int | None, data: bytes, *inner: object) -> Any:
        """An object that comes again unchanged, such as a random generator, keeps its state."""
        if identity in self._copies and self._copies[identity][0] == data and not inner:
            return self._copies[identity][1]
        _inner[:] = inner
        try:
            value = loads(data)
        finally:
            _inner.clear()
        if identity is not None:
            self._copies[identity] = data, value
        return value
