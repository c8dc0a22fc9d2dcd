"""The data files and helper modules that the tests share with the homework."""

import io
import os
import re
from contextlib import redirect_stdout, suppress
from dis import get_instructions
from importlib import import_module
from pathlib import Path, PurePath
from types import FunctionType, ModuleType
from typing import Any

from nearbayes.course import Course, read_course_file
from nearbayes.course.imports import imported_modules, importing
from nearbayes.course.listing import global_names
from nearbayes.files.text import decode
from nearbayes.sandbox.exports import is_from_a_library

# Homework cannot set a file's time, so a file that still has the one we gave it is unchanged.
_STAMP = 10**9
_CONSTANTS = (int, float, str, bytes, tuple, frozenset)


class SharedFiles:
    """Learns from the solution's run which files the tests pass to homework, and which change.

    `modules` has each handed-out module by name, with those of its names that the tests get from
    the grader's own copy, which homework cannot patch. `tests` is the text of the modules in
    graders/, and `imports` are the modules that the solution and the handouts import.
    """

    def __init__(self, course: Course, name: str, solution: ModuleType) -> None:
        self.is_solution = True
        self._handouts = course.handout_files(name)
        self._folders = course.handout_folder(name), course.grader_path(name).parent
        self._prefixes = tuple(f"{folder}{os.sep}" for folder in self._folders)
        self._passed: set[str] = set()
        self._changed: set[str] = set()
        self.tests = "\n".join(map(read_course_file, sorted(self._folders[1].glob("*.py"))))
        given = (decode(data) for path, data in self._handouts.items() if path.endswith(".py"))
        code = "\n".join([read_course_file(course.solution_path(name)), *given])
        self.imports = set(imported_modules(code))
        self.modules = self._handed_out_modules(name, solution)

    def restore(self, folder: Path) -> None:
        """Undo the homework's changes to handed-out files, which a test may be about to read."""
        for stamp, (name, data) in enumerate(self._handouts.items(), _STAMP):
            path = folder / name
            with suppress(OSError):
                if name in self._changed or path.stat().st_mtime == stamp:
                    continue
            with suppress(OSError):
                if (
                    not path.is_file()
                    or path.stat().st_size != len(data)
                    or path.read_bytes() != data
                ):
                    if self.is_solution:
                        self._changed.add(name)
                        continue
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
                os.utime(path, (stamp, stamp))

    def within_reach(self, value: Any, folder: Path) -> Any:
        """Return an argument, or the path of a copy in `folder` if it names the tests' data.

        Homework may have chosen the path, so it must be one that the solution was given too.
        """
        kind = type(value)
        if not (kind is str or issubclass(kind, PurePath)):
            return value
        if not (text := str(value)).startswith(self._prefixes):
            return value
        if self.is_solution and os.path.isfile(text) and not text.endswith(".py"):  # noqa: PTH113
            self._passed.add(text)
        if text not in self._passed:
            return value
        inside = text.removeprefix(self._prefixes[0]).removeprefix(self._prefixes[1])
        copy = folder / ".given" / inside.replace("..", "_")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(Path(text).read_bytes())
        return kind(copy)

    def _handed_out_modules(self, name: str, solution: ModuleType) -> dict[str, dict[str, Any]]:
        """Leave out a file that is also in graders/, since that is the tests' own."""
        handouts, graders = self._folders
        modules: dict[str, dict[str, Any]] = {
            path[:-3].removesuffix("/__init__").replace("/", "."): {}
            for path in self._handouts
            if path.endswith(".py") and not (graders / path).exists()
        }
        words = set(re.findall(r"\w+", self.tests))
        with redirect_stdout(io.StringIO()), importing([handouts], {name: solution}, handouts):
            for module in (m for m in modules if m.rpartition(".")[2] in words):
                with suppress(Exception, SystemExit):  # the solution's run will show what is wrong
                    modules[module] = _without_state(import_module(module))
        return modules


def _without_state(module: ModuleType) -> dict[str, Any]:
    """Return a module's constants, and the functions that use only those, libraries and others."""
    names = {key: value for key, value in vars(module).items() if not key.startswith("__")}
    functions = {
        key: value
        for key, value in names.items()
        if type(value) is FunctionType and value.__globals__ is vars(module)
    }
    steps = (step for function in functions.values() for step in get_instructions(function))
    unsafe = {step.argval for step in steps if step.opname == "STORE_GLOBAL"}
    unsafe |= {
        key
        for key, value in names.items()
        if key not in functions
        and not is_from_a_library(value)
        and not (key.isupper() and type(value) in _CONSTANTS)
    }
    for _ in functions:  # often enough for the longest chain of calls
        unsafe |= {key for key, f in functions.items() if unsafe.intersection(global_names(f))}
    star = list(vars(module).get("__all__", names))
    return {key: value for key, value in names.items() if key not in unsafe} | {"__all__": star}
