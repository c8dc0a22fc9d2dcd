"""Carries over to the worker what a test does to the interpreter around the homework.

That is its patches of libraries, such as `builtins.input`, its random seeds, its current folder and
its environment variables. Warnings and log records come back the other way.
"""

import logging
import os
import random
import re
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from operator import is_
from types import ModuleType
from typing import Any

import numpy.random
import pytest

from nearbayes.course.imports import imported_modules
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.runners.ordinary.files import SharedFiles
from nearbayes.grading.runners.ordinary.introspection import redirect_introspection
from nearbayes.sandbox.exports import is_library

_ALWAYS = ("builtins", "io", "os", "os.path", "random", "time", "sys")
_OF_SYS = ("stdin", "argv", "exit")
_RELAY = """
def relay(warn, log):
    import logging, warnings
    warnings.simplefilter("always")
    warnings.showwarning = lambda warning, *_, **__: warn(warning)
    logging.Logger.callHandlers = lambda _, r: log(r.name, r.levelno, r.getMessage())
    logging.root.setLevel(1)
"""
_STATES = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}
_MISSING = object()

Use = Callable[..., Any]


class Surroundings:
    """Notices a patch by comparing each library's names with those it had before the tests."""

    proxy: Callable[[], Any]

    def __init__(self, loaded: LoadedSubmission, files: SharedFiles) -> None:
        self._loaded, self._files = loaded, files
        self._relays = bool(re.search(r"[wW]arn|caplog|assert(No)?Logs", files.tests))
        self._seeded: set[str] = set()
        self._watched: list[tuple[str, dict[str, Any], list[str], list[Any]]] = []
        self._carried: dict[tuple[str, str], tuple[Any, Any]] = {}
        self._busy = False

    @contextmanager
    def watched(self, proxy: Callable[[], Any]) -> Iterator[None]:
        self.proxy = proxy
        with ExitStack() as stack:
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            for module in (random, numpy.random):
                patch.setattr(module, "seed", self._recording(module))
            patch.setattr(tempfile, "tempdir", str(self._loaded.worker.folder))
            patch.setenv("PYTHONSAFEPATH", "1")  # a Python that a test starts is in that folder too
            redirect_introspection(patch, self._loaded, self._files.tests)
            self._folder = self._cwd = str(self._loaded.worker.folder.resolve())
            self._environment = _environment()
            for name in self._modules():
                names = vars(sys.modules[name])
                keys = [k for k in (_OF_SYS if name == "sys" else names) if not k.startswith("_")]
                self._watched.append((name, names, keys, [names[key] for key in keys]))
            stack.callback(self._lift)  # even if a test was stopped while it undid its patches
            yield

    @contextmanager
    def carried_over(self, use: Use) -> Iterator[None]:
        """Bring the worker up to date, and lift the test's patches here while we wait for it."""
        if self._busy:
            yield
            return
        patches = self._lift()
        self._busy = True
        try:
            self._update(use, patches)
            with self._one_random_stream(use):
                yield
        finally:
            self._busy = False
            for (module, key), patch in patches.items():
                vars(sys.modules[module])[key] = patch

    def _lift(self) -> dict[tuple[str, str], Any]:
        """Put back what has been patched, and return the patches."""
        patches = {}
        for module, names, keys, originals in self._watched:
            if not all(map(is_, map(names.get, keys), originals)):
                for key, original in zip(keys, originals, strict=True):
                    if names.get(key, original) is not original:
                        patches[module, key], names[key] = names[key], original
        return patches

    @contextmanager
    def _one_random_stream(self, use: Use) -> Iterator[None]:
        """Let the test and the homework draw in turn from each generator that a test seeded."""
        theirs = {name: use("import", None, name) for name in self._seeded}
        for name, module in theirs.items():
            get, put = _STATES[name]
            use("quietly", module, put, (getattr(sys.modules[name], get)(),))
        try:
            yield
        finally:
            for name, module in theirs.items():
                get, put = _STATES[name]
                with suppress(Exception):
                    getattr(sys.modules[name], put)(use("quietly", module, get))

    def _update(self, use: Use, patches: dict[tuple[str, str], Any]) -> None:
        if self._relays:
            self._relays = False
            module = use("load", None, "relay", (_RELAY,))
            use("quietly", module, "relay", (lambda w: warnings.warn(w, stacklevel=1), _log()))
        self._update_process(use)
        for place in patches.keys() | self._carried.keys():
            patch, original = self._carried.pop(place, (_MISSING, _MISSING))
            if patches.get(place, _MISSING) is not patch:
                module = use("import", None, place[0])
                if original is _MISSING:
                    original = use("swap", module, place[1], (patches[place],))
                else:
                    use("swap", module, place[1], (patches.get(place, original),))
            if place in patches:
                self._carried[place] = patches[place], original

    def _update_process(self, use: Use) -> None:
        """Pass on changed variables, and the current folder if it lies within the homework's."""
        with suppress(FileNotFoundError):
            cwd = os.getcwd()  # noqa: PTH109
            cwd = cwd if cwd.startswith(self._folder) else self._folder
            if cwd != self._cwd:
                self._cwd = cwd
                use("quietly", use("import", None, "os"), "chdir", (cwd,))
        if (now := _environment()) != self._environment:
            changed = {key for key, _ in now.items() ^ self._environment.items()}
            self._environment = now
            theirs = use("get", use("import", None, "os"), "environ")
            for key in map(os.fsdecode, changed):
                value = os.environ.get(key)
                use("quietly", theirs, "pop" if value is None else "__setitem__", (key, value))

    def _modules(self) -> set[str]:
        """Name the libraries that the homework or the solution uses, if a test could patch them."""
        names = {*imported_modules(self._loaded.submission.code), *self._files.imports}
        names |= {name.partition(".")[0] for name in names}
        names |= {"numpy.random"} if "numpy" in names else set()
        ours = ("nearbayes", "pytest", "_pytest", "warnings", "logging", "tempfile", "unittest")
        usable = (n for n in names if n in sys.modules and is_library(n) and not n.startswith(ours))
        return {*_ALWAYS, *usable}

    def _recording(self, module: ModuleType) -> Callable[..., None]:
        real = module.seed

        def seed(*args: Any, **kwargs: Any) -> None:
            real(*args, **kwargs)
            self._seeded.add(module.__name__)

        return seed


def _environment() -> dict[Any, Any]:
    """Return the variables as Python stores them, which is much quicker than `os.environ.copy`."""
    variables = dict(vars(os.environ)["_data"])
    variables.pop(os.environ.encodekey("PYTEST_CURRENT_TEST"), None)
    return variables


def _log() -> Callable[[str, int, str], None]:
    return lambda name, level, message: logging.getLogger(name).log(level, "%s", message)
