"""Finds what a course's code imports, and lets its files import each other in this process."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from types import ModuleType

# Each has the words which show that code may draw with it.
PLOTTING_MODULES = {
    "matplotlib.pyplot": ("matplotlib", "pylab", "seaborn", ".plot(", ".plot.", ".hist("),
    "seaborn": ("seaborn",),
    "plotly": ("plotly",),
}
_IMPORT = r"(?m)(?:^|[;:]|>>>)[ \t]*(?:from +(\w[\w.]*) +)?import[ \t(]+([\w., \t]*)"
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

    Meanwhile their modules come before any of the same names that this process has imported.
    """
    with _one_at_a_time:
        path, bytecode = sys.path[:], sys.dont_write_bytecode
        own = {*modules, *(name for folder in folders for name in _top_level_modules(folder))}
        names = [name for name in list(sys.modules) if name.partition(".")[0] in own]
        displaced = {name: sys.modules.pop(name) for name in names}
        before = set(sys.modules)
        sys.modules.update(modules)
        sys.path[:] = [*map(str, folders), *(str(Path(entry).absolute()) for entry in path)]
        sys.dont_write_bytecode = True
        try:
            with chdir(cwd) if cwd and cwd.is_dir() else nullcontext():
                yield
        finally:
            sys.path[:], sys.dont_write_bytecode = path, bytecode
            for name in sys.modules.keys() - before:
                file = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
                if name.partition(".")[0] in own or any(map(file.is_relative_to, folders)):
                    del sys.modules[name]
            sys.modules.update(displaced)


def _top_level_modules(folder: Path) -> Iterator[str]:
    yield "conftest"
    yield from (file.stem for file in folder.glob("*.py"))
    yield from (file.relative_to(folder).parts[0] for file in folder.glob("*/*.py"))
