"""Imports the homework's modules inside a worker, and finds its names and lines.

The owner runs a module's statements one at a time, so that a bad one costs only itself. That
holds for its first import; to reload it, or to run it as a script, is left to Python.
"""

import builtins
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from inspect import signature
from pickle import dumps
from types import FrameType, FunctionType, ModuleType
from typing import Any

from nearbayes.sandbox.protocol import Start

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

FILENAME = "<submission>"
"""The file name of code that is run outside any of the homework's modules."""

offsets: dict[str, int] = {FILENAME: 0}
"""The lines that come before each of the homework's files in the submission's source."""
modules: dict[str, ModuleType] = {}
"""The homework's modules that have been imported, by their path in the worker's folder."""
unfinished = [ModuleType("submission")]
"""The modules that are being imported. The first is for code outside any."""

tests: set[str] = set()
"""The files in the worker's folder that belong to the tests."""
renamed: dict[str, dict[str, str]] = {}
"""The homework's own names for the solution's parameters, by function, as calls have met them."""

_paths: dict[str, str] = {}
_parameters: dict[str, tuple[str, ...]] = {}


def install(start: Start, load: Callable[[str], bool]) -> None:
    """Let `load(path)` run each of the homework's modules, unless it returns False."""
    _parameters.update(start.parameters)
    sys.path.insert(0, folder := start.scratch)
    sys.dont_write_bytecode, sys.pycache_prefix = True, None
    for name in os.listdir(folder):  # noqa: PTH208
        name = name.removesuffix(".py")
        if name in sys.stdlib_module_names and name not in sys.builtin_module_names:
            sys.modules.pop(name, None)  # the folder comes before the standard library, as usual
    for path, offset in start.modules.items():
        file = os.sep.join([folder, *path.split("/")])  # noqa: PTH118
        offsets[file], _paths[file] = offset, path
    real, absolute = SourceFileLoader.exec_module, os.path.abspath

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        path = _paths.get(file := absolute(loader.path))
        if path is None or path in modules:
            return real(loader, module)
        modules[path], module.__file__ = module, file
        unfinished.append(module)
        try:
            is_loaded = load(path)
        finally:
            unfinished.pop()
        return None if is_loaded else real(loader, module)

    SourceFileLoader.exec_module = exec_module  # type: ignore[assignment, method-assign]


def import_file(path: str) -> None:
    """Import one of the homework's modules, whichever of the folders above it holds its imports."""
    if path in modules:
        return
    file = next(file for file in _paths if _paths[file] == path)
    *folders, name = path.removesuffix(".py").split("/")
    if not folders:
        spec: Any = spec_from_file_location(name, file)
        sys.modules[name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        return
    top = file[: -len(path)]
    above = [top + "/".join(folders[:depth]) for depth in range(len(folders) + 1)]
    packages = (n for n, f in enumerate(above[1:]) if os.path.isfile(f"{f}/__init__.py"))  # noqa: PTH113
    depth = next(packages, 0)
    sys.path[:] = [above[depth], *sys.path, *above]
    import_module(".".join([*folders[depth:], name]).removesuffix(".__init__"))


def names_with(name: str, path: str = "") -> dict[str, Any]:
    """Return the names of the module that has `name`. The one at `path` is tried first."""
    for module in (modules.get(path), *modules.values()):
        if module and name in vars(module):
            return vars(module)
    return vars(next(iter(modules.values()), unfinished[0]))


def variable(name: str) -> Any:
    """Return the value of one of the homework's top-level names."""
    return names_with(name)[name]


def pickled_result(name: str, args: list[Any], kwargs: dict[str, Any]) -> bytes:
    """Call a top-level name for another worker, which alone opens the result."""
    return dumps(variable(name)(*args, **kwargs))


def own_lines(frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    """Return those of these frames' lines that are the homework's, as lines of its source."""
    places = ((frame.f_code.co_filename, line) for frame, line in frames)
    return [line + offsets[file] for file, line in places if line and file in offsets]


def call(function: Any, name: str, args: Iterable[Any], kwargs: dict[str, Any]) -> Any:
    """Call the homework. A keyword that it lacks goes to its own parameter in that place."""
    __tracebackhide__ = True
    code = function.__code__ if kwargs and type(function) is FunctionType else None
    if kwargs and not (code and kwargs.keys() <= set(code.co_varnames[: code.co_argcount])):
        name = name or str(getattr(function, "__qualname__", ""))
        wanted = _parameters.get(name) or _parameters.get(name.rpartition(".")[2], ())
        own = _own_parameters(function)
        places = zip(wanted, own, strict=False)
        if new := {w: n for w, n in places if w in kwargs and w not in own and n not in wanted}:
            renamed[name] = new
            kwargs = {new.get(key, key): value for key, value in kwargs.items()}
    return function(*args, **kwargs)


def _own_parameters(function: Any) -> list[str]:
    """Name a function's parameters, unless it takes any keyword."""
    with suppress(TypeError, ValueError):
        parameters = signature(function).parameters
        if all(each.kind is not each.VAR_KEYWORD for each in parameters.values()):
            return list(parameters)
    return []
