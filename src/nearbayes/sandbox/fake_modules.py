"""Replaces libraries that homework may import in a worker but never really run.

An import of one is instant and harmless. Any use is recorded in `touched`; a forbidden library
then raises, while an inert one (plotting, say) quietly does nothing. So no trace function slows
the code down, and compiled routines are caught as surely as Python ones.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from nearbayes.sandbox.importing import tests

touched: set[str] = set()

# These call whatever function they are given, so an import that they make is not their own.
_EXECUTORS = ("threading", "concurrent.futures.thread", "asyncio.events", "multiprocessing.pool")


class ForbiddenLibraryError(Exception):
    """Homework has used a library that the assignment forbids."""


class Fake:
    """Stands for any attribute of a fake library, and for anything computed from one."""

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
    __rtruediv__ = __pow__ = __rpow__ = __neg__ = __lt__ = __le__ = __gt__ = __ge__ = __call__

    def __exit__(self, *exception: object) -> None:
        return None


def take_touched() -> list[str]:
    """Return the libraries that have been used since this was last asked."""
    used = sorted(touched)
    touched.difference_update(used)
    return used


def install(forbidden: Sequence[str], inert: Sequence[str]) -> None:
    """Put fakes in place of these libraries, for good."""
    fakes = {name: Fake(name, inert=name not in forbidden) for name in (*inert, *forbidden)}
    # Python, NumPy and we ourselves need some libraries, so only homework may get their fakes.
    needed = {
        name: fakes.pop(name)
        for name in forbidden
        if name in sys.modules or name in sys.stdlib_module_names
    }
    sys.meta_path.insert(0, _Importer(fakes))
    if needed:
        vars(builtins).update(__import__=_for_homework(builtins.__import__, needed))
        vars(importlib).update(import_module=_for_homework(importlib.import_module, needed))


class _Importer(MetaPathFinder, Loader):
    """Gives a fake to whoever imports the library, also to another library."""

    def __init__(self, fakes: dict[str, Fake]) -> None:
        self._fakes = fakes

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if fullname.partition(".")[0] not in self._fakes:
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        _fill(module, self._fakes[module.__name__.partition(".")[0]])


def _for_homework(real: Callable[..., Any], fakes: dict[str, Fake]) -> Callable[..., Any]:
    """Wrap an import function, so that it gives a fake when homework is its caller."""
    folder = Path.cwd()

    def is_homework(caller: FrameType) -> bool:
        if caller.f_globals.get("__name__") in _EXECUTORS and caller.f_code.co_name != "<module>":
            return True
        file = caller.f_code.co_filename
        is_inside = (folder / file).is_relative_to(folder)
        return is_inside and not file.startswith("<frozen") and file not in tests

    def import_module(name: str, *args: Any, **kwargs: Any) -> Any:
        fake = fakes.get(library := name.partition(".")[0])
        # Compiled code imports in the name of its caller, and passes a list where Python has none.
        is_compiled = any(isinstance(argument, list) for argument in args)
        if fake and not is_compiled and is_homework(sys._getframe(1)):
            module = _fill(ModuleType(library), fake)
            names = vars(real(name, *args, **kwargs))
            vars(module)["__all__"] = names.get("__all__") or [n for n in names if n[0] != "_"]
            return module
        return real(name, *args, **kwargs)

    return import_module


def _fill(module: ModuleType, fake: Fake) -> ModuleType:
    vars(module).update(__getattr__=fake.__getattr__, __version__="0")
    return module
