"""Finds what a course's code imports, and lets its files import each other in this process."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from importlib.machinery import FileFinder
from pathlib import Path
from threading import RLock
from types import ModuleType

# Each has the words which show that code may draw with it.
PLOTTING_MODULES = {
    "matplotlib.pyplot": ("matplotlib", "pylab", "seaborn", ".plot(", ".plot.", ".hist("),
    "seaborn": ("seaborn",),
    "plotly": ("plotly",),
}
_IMPORT = r"(?m)^[ \t]*(?:from +(\w[\w.]*) +)?import[ (]+([\w., ]*)"
_one_at_a_time = RLock()


def imported_modules(code: str) -> Iterator[str]:
    """Yield each module that the code imports, and each name from one, which may be a module too.

    Lines are matched rather than parsed, since a notebook's cell need not be plain Python.
    """
    for package, names in re.findall(_IMPORT, code):
        named = [part.split()[0] for part in names.split(",") if part.strip()]
        yield from [package, *(f"{package}.{name}" for name in named)] if package else named


def plotting_modules(code: str) -> list[str]:
    """Name the modules that the code may draw with, even if only through pandas."""
    return [name for name, words in PLOTTING_MODULES.items() if any(w in code for w in words)]


@contextmanager
def importing(
    folders: Sequence[Path], modules: Mapping[str, ModuleType], cwd: Path | None = None
) -> Iterator[None]:
    """Make `modules` importable, and forget afterwards what came from `folders`.

    Nothing is imported from `cwd`, which may be a student's folder, even if a test puts it on
    `sys.path`.
    """
    with _one_at_a_time:
        path = sys.path[:]
        displaced = {name: sys.modules.pop(name, None) for name in (*modules, "conftest")}
        before = set(sys.modules)
        sys.modules.update(modules)
        sys.path[:] = [*map(str, folders), *(str(Path(entry).absolute()) for entry in path)]
        try:
            with ExitStack() as stack:
                if cwd and cwd.is_dir():
                    stack.enter_context(chdir(cwd))
                if cwd and cwd not in folders:
                    stack.enter_context(_no_imports_from(cwd.resolve()))
                yield
        finally:
            sys.path[:] = path
            for name in sys.modules.keys() - before:
                file = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
                if name in displaced or any(map(file.is_relative_to, folders)):
                    del sys.modules[name]
            sys.modules.update({name: module for name, module in displaced.items() if module})


@contextmanager
def _no_imports_from(folder: Path) -> Iterator[None]:
    entries = []

    def finder(entry: str) -> FileFinder:
        if not Path(entry).resolve().is_relative_to(folder):
            raise ImportError(entry)  # it is left to the next hook
        entries.append(entry)
        return FileFinder(entry)  # with no loaders, it finds no file

    sys.path_hooks.insert(0, finder)
    try:
        yield
    finally:
        sys.path_hooks.remove(finder)
        for entry in entries:
            sys.path_importer_cache.pop(entry, None)
