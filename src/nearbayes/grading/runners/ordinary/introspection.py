"""Makes `inspect`, `typing` and `doctest` right and safe for a test that looks into homework.

The last two run text that they find on an object, and the grader is not confined.
"""

import inspect
import io
import typing
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Any

import pytest

from nearbayes.files.text import decode
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.sandbox.mirrors import is_mirror
from nearbayes.sandbox.protocol import FILENAME
from nearbayes.submission.statements import split


def redirect_introspection(patch: pytest.MonkeyPatch, loaded: LoadedSubmission, tests: str) -> None:
    """Replace the functions that must not be given a proxy. `tests` is the tests' source."""
    find_source, type_hints, link = inspect.findsource, typing.get_type_hints, loaded.worker.link

    def source_of(item: Any) -> tuple[list[str], int]:
        if issubclass(type(item), ModuleType) and item.__name__ == loaded.assignment.name:
            return _lines(loaded.submission.source), 0
        return _find_in_homework(item, loaded) if is_mirror(item) else find_source(item)

    def hints_of(obj: Any, *args: Any, **options: Any) -> Any:
        if issubclass(type(obj), type | FunctionType) and not is_mirror(obj):
            return type_hints(obj, *args, **options)
        theirs, extras = link.ask("import", None, "typing"), options.get("include_extras", False)
        return link.ask("quietly", theirs, "get_type_hints", (obj, None, None, extras))

    patch.setattr(inspect, "findsource", source_of)
    patch.setattr(typing, "get_type_hints", hints_of)
    if "doctest" in tests:  # it is slow to import
        patch.setattr("doctest.DocTestFinder.find", _refuse_docstrings)


def _find_in_homework(item: Any, loaded: LoadedSubmission) -> tuple[list[str], int]:
    """Return a statement's lines, and the index of the one where the definition starts."""
    is_class = isinstance(item, type)
    file = f"{item.__module__}.py" if is_class else str(item.__code__.co_filename)
    line = 0 if is_class else item.__code__.co_firstlineno
    files = {**loaded.submission.used_files, **loaded.given.files}
    module = next((data for path, data in files.items() if PurePath(file).match(path)), None)
    for statement in reversed(split(decode(module)) if module else loaded.submission.statements):
        lines = _lines(f"{statement.source}\n")
        if is_class and item.__name__ in statement.assigns and not statement.syntax_error:
            return lines, 0
        if (module or file == FILENAME) and statement.line <= line <= statement.last_line:
            return lines, line - statement.line
    raise OSError("could not get source code")


def _lines(text: str) -> list[str]:
    return io.StringIO(text).readlines()


def _refuse_docstrings(*args: object, **kwargs: object) -> None:
    raise PermissionError("doctest would run a docstring unconfined; use doctest.testfile")
