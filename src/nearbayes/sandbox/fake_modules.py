"""Libraries that can be imported in a worker but never really run.

An import of one is instant and harmless. Any use is recorded in `touched`; a forbidden library
then raises, while an inert one (plotting, say) quietly does nothing. So no trace function slows
the code down, and compiled routines are caught as surely as Python ones.
"""

import sys
from collections.abc import Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

touched: set[str] = set()


class ForbiddenLibraryError(Exception):
    pass


class Fake:
    """Any attribute of such a library, and anything computed from one."""

    def __init__(self, library: str, inert: bool) -> None:
        self._library, self._inert = library, inert

    def __getattr__(self, name: str) -> "Fake":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __mro_entries__(self, bases: object) -> tuple[()]:
        return ()

    def __instancecheck__(self, instance: object) -> bool:
        return False

    def __or__(self, other: object) -> "Fake":  # in a type alias
        return self

    __ror__ = __or__

    def __call__(self, *args: object, **kwargs: object) -> "Fake":
        touched.add(self._library)
        if not self._inert:
            raise ForbiddenLibraryError(self._library)
        return self

    def __iter__(self) -> Iterator["Fake"]:
        return iter((self(), self))  # as in `figure, axes = plt.subplots()`

    __getitem__ = __setitem__ = __enter__ = __array_ufunc__ = __array__ = __float__ = __call__
    __add__ = __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = __call__

    def __exit__(self, *exception: object) -> None:
        return None


class _Importer(MetaPathFinder, Loader):
    def __init__(self, fakes: dict[str, Fake]) -> None:
        self._stand_ins = fakes

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if fullname.partition(".")[0] not in self._stand_ins:
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        fake = self._stand_ins[module.__name__.partition(".")[0]]
        vars(module).update(__getattr__=fake.__getattr__, __version__="0")


def install(forbidden: Sequence[str], inert: Sequence[str]) -> None:
    fakes = {name: Fake(name, inert=name in inert) for name in (*inert, *forbidden)}
    sys.meta_path.insert(0, _Importer(fakes))
