"""Collects and runs tests inside this process. All use of pytest's private API is here."""

import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from _pytest.assertion import util
from _pytest.config import _prepareconfig
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from nearbayes.course.layout import (
    EXAMPLES_FILE,
    SETTINGS_FILES,
    TEST_FILES,
    Files,
    is_test_file,
    python_text,
)
from nearbayes.locale import tr
from nearbayes.text import UserError

CheckKey = tuple[str, int]
"""A test's file and name, and which of its parametrized cases this is."""

# Built-in plugins that would take over this process's signals or write outside the folder.
_UNWANTED = """
    faulthandler cacheprovider stepwise doctest junitxml pastebin unraisableexception
    threadexception debugging setuponly setupplan
"""
_NOT_FOR_CHECKS = "warnings capture logging subtests unittest legacypath"
# These plugins change the order of the tests, start processes or time them by the clock.
_NEVER_LOADED = ("xdist", "cov", "randomly", "random_order", "forked", "timeout")


class PytestSession:
    """A configured pytest for the tests in one folder. The environment has no say in it.

    It loads no code of the folder's until `collect`. `errors` has what went wrong in collecting.
    """

    def __init__(self, folder: Path, options: Sequence[str], plugins: Sequence[object]) -> None:
        self._folder = folder
        self.errors: list[str] = []
        arguments = [str(folder), "--rootdir", str(folder), "--noconftest", *options]
        arguments += ["--disable-plugin-autoload", *(f"-pno:{name}" for name in _UNWANTED.split())]
        outside = {n: os.environ.pop(n) for n in list(os.environ) if n.startswith("PYTEST_")}
        paths, finders = sys.path[:], sys.meta_path[:]
        try:
            config = _prepareconfig([*arguments, "-o", "required_plugins="], [self, *plugins])
        except pytest.UsageError as error:
            raise UserError(
                tr("pytest refuses its settings: {error}").format(error=error)
            ) from None
        finally:
            os.environ.update(outside)
            self._paths = [path for path in dict.fromkeys(sys.path) if path not in paths]
            self._finders = [finder for finder in sys.meta_path if finder not in finders]
            sys.path[:], sys.meta_path[:] = paths, finders
        vars(config.option).update(usepdb=False, trace=False, tbstyle="native")
        config.addinivalue_line("markers", "task: counts towards a task's points")
        config._do_configure()
        config.pluginmanager.unregister(name="terminalreporter")
        self.config, self._session = config, pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self._session)
        if capture := config.pluginmanager.get_plugin("capturemanager"):
            capture.stop_global_capturing()

    def collect(self, files: Iterable[Path]) -> dict[CheckKey, pytest.Item]:
        """Import these files, and return their tests in order.

        The key is not pytest's id, since that may show a value of the student's.
        """
        manager, paths = self.config.pluginmanager, list(files)
        sys.path[:0], sys.meta_path[:0] = self._paths, self._finders
        for path in self._paths:  # Python may remember that it was not there
            sys.path_importer_cache.pop(path, None)
        if capture := manager.get_plugin("capturemanager"):
            capture.start_global_capturing()
            capture.suspend_global_capture()
        try:
            self._load_conftests(paths)
            self._session.perform_collect(list(map(str, paths)))
        except BaseException as error:
            self.errors.append(f"{type(error).__name__}: {error}")
        finally:
            sys.meta_path[:] = [finder for finder in sys.meta_path if finder not in self._finders]
        seen, found = Counter[str](), {}
        for item in self._session.items:
            within = (n for n in item.listchain() if isinstance(n, pytest.Class))
            names = [*(node.name for node in within), getattr(item, "originalname", item.name)]
            test = "::".join([item.path.relative_to(self._folder).as_posix(), *names])
            found[test, seen[test]] = item
            seen[test] += 1
        return found

    def test_files(self, files: Files) -> list[str]:
        """Pick the files that hold tests, by the folder's settings and by the usual names."""
        patterns = {*TEST_FILES, *self.config.getini("python_files")}
        places = [f"{Path(each).as_posix()}/*" for each in self.config.getini("testpaths")]
        named = [path for path in sorted(files) if is_test_file(path, patterns)]
        inside = [path for path in named if any(fnmatch(f"{path}/", place) for place in places)]
        named = [path for path in named if path in inside or not inside or path == EXAMPLES_FILE]
        return [path for path in named if b"def " in files[path] or b"class " in files[path]]

    def pytest_load_initial_conftests(self, parser: pytest.Parser, args: list[str]) -> None:
        """Drop the settings' options for plugins that are not loaded."""
        unknown = parser.parse_known_and_unknown_args(args)[1]
        args[:] = [argument for argument in args if argument not in unknown]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.errors.append(report.longreprtext)

    def close(self) -> None:
        self.config._ensure_unconfigure()

    def _load_conftests(self, files: list[Path]) -> None:
        """Load what pytest would have loaded before it was configured, and tell it of the start."""
        manager = self.config.pluginmanager
        before = manager.get_plugins()
        manager._noconftest, manager._configured = False, False
        manager._confcutdir = self._folder
        for folder in dict.fromkeys(file.parent for file in files):
            mode = self.config.getoption("importmode")
            manager._loadconftestmodules(
                folder, mode, self._folder, consider_namespace_packages=False
            )
        if manager.get_plugins() != before:
            manager.subset_hook_caller("pytest_sessionstart", before)(session=self._session)


def options_for(folder: Path | str, tests: Files) -> tuple[str, ...]:
    """Return the options for tests that import the homework, and lie in `folder`.

    They get their own settings, and those of the installed plugins that they mention.
    """
    settings = next(
        (str(Path(folder, name)) for name in SETTINGS_FILES if name in tests), os.devnull
    )
    text = python_text(tests)
    wanted = (f"-p{plugin}" for word, plugin in _installed_plugins() if word in text)
    return "-c", settings, "--assert=plain", "--capture=sys", f"--basetemp={folder}/.tmp", *wanted


def options_for_checks(folder: Path, files: Iterable[Path]) -> tuple[str, ...]:
    """Return the options for checks in `folder`, which run again and again in this process."""
    has_asserts = any(b"assert " in file.read_bytes() for file in files)
    return (
        *("-c", os.devnull, "--import-mode=importlib", "-o", f"pythonpath='{folder}'"),
        f"--assert={'rewrite' if has_asserts else 'plain'}",
        *(f"-pno:{name}" for name in _NOT_FOR_CHECKS.split()),
    )


@cache
def _installed_plugins() -> list[tuple[str, str]]:
    """List each plugin's module, after the word that shows a test to be using it."""
    found = []
    for plugin in entry_points(group="pytest11"):
        word = plugin.name.removeprefix("pytest_").partition(".")[0]
        if word not in _NEVER_LOADED:
            found.append(({"mock": "mocker"}.get(word, word), plugin.module))
    return found


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def generator_for(seed: int, digest: int, test: str) -> np.random.Generator:
    """Return the `rng` of a test. Its numbers depend on the digest of the submitted code.

    One source always gets the same inputs, and no source can hold the answers to its own.
    """
    key = sha256(f"{seed} {digest} {test}".encode()).digest()
    return np.random.default_rng(np.frombuffer(key, "<u4"))


def run_test(item: pytest.Item, following: pytest.Item | None) -> None:
    """Run a test as pytest does, but format no failure. Plugins hear of the outcome.

    After the last test, the fixtures of a wider scope are left as they are.
    """
    vars(item).update(dict.fromkeys(["repr_failure", "_repr_failure_py"], lambda *_, **__: ""))
    vars(item).update(location=("", 0, item.name))  # working it out is a fifth of a light test
    item.ihook.pytest_runtest_protocol(item=item, nextitem=following or item.parent)
    item._report_sections.clear()


def fixtures_of(item: Any) -> dict[str, Callable[..., Any]]:
    """Return the function of each fixture that a test gets."""
    return {name: found[-1].func for name, found in item._fixtureinfo.name2fixturedefs.items()}


def run_check(item: Any, values: dict[str, Any]) -> None:
    """Set up, call and tear down a check, and raise whatever it raises. It can be run again.

    These fixtures' `values` are given, since resolving one costs more than a call of homework does.
    """
    given = values | (item.callspec.params if hasattr(item, "callspec") else {})
    if given.keys() >= set(item.fixturenames) - {"request"} and _is_simple(item):
        item.obj(**{name: given[name] for name in item._fixtureinfo.argnames})
        return
    item._initrequest()
    item.funcargs.update(values, request=item._request)
    try:
        item.ihook.pytest_runtest_setup(item=item)
        item.runtest()
    finally:
        # Naming the module as what comes next keeps its wider-scoped fixtures alive.
        item.ihook.pytest_runtest_teardown(item=item, nextitem=item.parent)


@cache
def _is_simple(item: Any) -> bool:
    """Whether it is a plain function whose set-up no hook or mark could care about."""
    marks = all(
        m.name in ("task", "parametrize") and not m.kwargs.get("indirect")
        for m in item.iter_markers()
    )
    is_plain = item.cls is None and "request" not in item._fixtureinfo.argnames
    return is_plain and marks and not item.config.pluginmanager._conftest_plugins


@contextmanager
def comparisons(hear: Callable[[str, Any, Any], None]) -> Iterator[None]:
    """Report the operator and the operands of each comparison in an `assert` that fails."""
    outer, util._reprcompare = util._reprcompare, hear
    try:
        yield
    finally:
        util._reprcompare = outer


def is_left_out(item: Any) -> bool:
    """Whether a test is marked to be skipped or to fail, or is only for a leaderboard."""
    flags = ("__unittest_skip__", "__unittest_expecting_failure__", "__leaderboard_column__")
    if any(getattr(owner, flag, False) for owner in (item.cls, item.function) for flag in flags):
        return True
    return bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item))
