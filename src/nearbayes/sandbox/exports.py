"""What homework may do with the objects that a test gives it.

The owner is not confined, so a worker gets no way from a callback to its globals, a module or a
file. A library's object is pickled and becomes the worker's own. The test's own functions, objects
and mocks stay here, where a worker can call them and use only what the test's own code defines.
"""

import io
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache, partial
from queue import Queue
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from nearbayes.sandbox.mirrors import SPECIAL, MirrorType, is_dunder, is_mirror

_OF_FILES = """
    read readline readlines readinto write writelines seek tell flush close closed getvalue
    readable writable seekable isatty name mode encoding
"""
_OF_LIBRARY_CLASSES: dict[Any, list[str]] = {
    io.IOBase: _OF_FILES.split(),
    Iterator: ["send", "close"],
    Enum: ["name", "value"],
    FunctionType: ["__name__", "__qualname__", "__doc__"],
    tuple: ["_fields"],
    Queue: ["put", "get", "put_nowait", "get_nowait", "empty", "full", "qsize", "task_done"],
}
# What nearly every request holds: arrays, their dtypes and the request itself.
_COPIED = {
    "numpy._core.numeric",
    "numpy.core.numeric",
    "numpy.dtypes",
    "nearbayes.sandbox.protocol",
}
_STATEFUL = (io.IOBase, Iterator, BaseException, partial, SimpleNamespace, Queue)


@cache
def is_library(module: str) -> bool:
    """Whether a worker can import this module too."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package == "nearbayes":
        return True
    if package.startswith("_cython_"):  # it has the class of a library's compiled functions
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return "site-packages" in file or "dist-packages" in file


def is_from_a_library(value: object) -> bool:
    """Whether it is a library's module, or a name that such a module defines."""
    if isinstance(value, ModuleType):
        return is_library(value.__name__)
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    if type(module) is not ModuleType or not is_library(module.__name__):
        return False
    return vars(module).get(getattr(value, "__name__", "")) is value


def stays_here(item: Any) -> bool:
    """Whether a worker gets a mirror of this object, rather than a pickled copy."""
    kind = type(item)
    module = item.__module__ if kind is type or kind is FunctionType else kind.__module__
    if module in _COPIED and kind is not BuiltinMethodType and not is_mirror(item):
        return False
    if is_mirror(item) or is_mock(kind):
        return True
    if issubclass(kind, ModuleType):
        return not is_library(item.__name__)
    if issubclass(kind, type) or kind is FunctionType:
        return "<" in item.__qualname__ or not is_library(item.__module__ or "")
    if kind in (MethodType, BuiltinMethodType):  # such as `calls.append`
        return not isinstance(item.__self__, ModuleType | type | None) or (
            kind is MethodType and stays_here(item.__self__)
        )
    return not is_library(kind.__module__) or isinstance(item, _STATEFUL)


def allows(op: Any, target: Any, name: Any, args: Any) -> bool:
    """Whether a worker may ask for this. `target` is an object that it was given."""
    if type(name) is not str or type(args) is not tuple:
        return False
    is_class = issubclass(type(target), type)
    if op == "special":
        is_base = bool(args) and any(args[0] is base for base in type(target).__mro__)
        return name in SPECIAL and not is_class and is_base
    if op == "call":
        return not name and (not is_class or _is_the_tests(target))
    if op == "copy":
        return not is_class and _is_the_tests(type(target))
    if op == "get" and any(
        name in names and isinstance(target, kind) for kind, names in _OF_LIBRARY_CLASSES.items()
    ):
        return True
    if op not in ("get", "set", "delete") or is_dunder(name):
        return False
    kind = target if is_class else type(target)
    if is_mock(kind):  # a child, and none of the mock's own controls
        return not (is_class or name.startswith("_") or hasattr(kind, name))
    if name.startswith("_") and any(base.__module__ == "unittest.case" for base in kind.__mro__):
        return False  # such as the list of what to call after the test
    definers = [base for base in kind.__mro__ if name in vars(base)]
    if definers:
        return _is_the_tests(definers[0])
    return _is_the_tests(kind) or isinstance(target, BaseException | SimpleNamespace)


def _is_the_tests(kind: type) -> bool:
    return not (is_library(kind.__module__) or isinstance(kind, MirrorType))


def is_mock(kind: type) -> bool:
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(kind, mock.NonCallableMock)
