"""Collects and runs a test file inside this process. All use of pytest's private API is here."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite, util
from _pytest.config import _prepareconfig
from _pytest.python import get_direct_param_fixture_func
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

# Built-in plugins that would take over this process's output, signals or working folder.
_UNWANTED = """
    terminal faulthandler cacheprovider stepwise doctest junitxml pastebin
    unraisableexception threadexception debugging setuponly setupplan
"""
_ONLY_FOR_ORDINARY_FILES = "warnings capture logging subtests unittest legacypath"


def _rewritten_once(real: Callable[..., Any]) -> Callable[..., Any]:
    """A file is imported again for each submission, and rewriting its asserts is slow."""
    known: dict[tuple[Path, bytes], Any] = {}

    def rewritten(path: Path, config: pytest.Config) -> Any:
        if (key := (path, path.read_bytes())) not in known:
            known[key] = real(path, config)
        return known[key]

    return rewritten


_rewrite_test = _rewritten_once(rewrite._rewrite_test)


class Session:
    """The tests of one file. Nothing in the environment or the current folder configures them.

    `errors` has what went wrong in collecting. An `ordinary` file gets all of pytest's fixtures.
    """

    def __init__(
        self,
        path: Path,
        ordinary: bool,
        plugins: Sequence[object] = (),
        options: Sequence[str] = (),
    ) -> None:
        self.errors: list[str] = []
        folder = str(path.parent)
        has_asserts = ordinary or b"assert " in path.read_bytes()
        arguments = [str(path), "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
        arguments += ["--disable-plugin-autoload", "--import-mode=importlib", *options]
        arguments += ["--assert=rewrite" if has_asserts else "--assert=plain"]
        arguments += ["-o", f"pythonpath={shlex.quote(folder)}"]
        unwanted = _UNWANTED if ordinary else f"{_UNWANTED} {_ONLY_FOR_ORDINARY_FILES}"
        arguments += [f"-pno:{name}" for name in unwanted.split()]
        arguments += ["--capture=no"] if ordinary else []
        # Given its name, pytest would first read the entry points of every installed package.
        fixtures = import_module("nearbayes.grading.plugin")
        self._config: pytest.Config | None = None
        self.items: list[pytest.Function] = []
        outside = {n: os.environ.pop(n) for n in list(os.environ) if n.startswith("PYTEST_")}
        try:
            self._config = config = _prepareconfig(arguments, [self, *plugins, fixtures])
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # in a conftest.py
            self.errors.append(str(error))
            return
        finally:
            os.environ.update(outside)
        vars(config.option).update(usepdb=False, trace=False, tbstyle="native", verbose=0)
        config._do_configure()
        self._session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self._session)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(rewrite, "_rewrite_test", _rewrite_test)
            patch.setattr(sys, "dont_write_bytecode", True)
            self._session.perform_collect()
        self.items = [item for item in self._session.items if isinstance(item, pytest.Function)]
        if not ordinary:  # it stays open, and another course may have files of the same names
            sys.meta_path[:] = [f for f in sys.meta_path if getattr(f, "config", 0) is not config]
            for name in (path.stem, "conftest"):
                if getattr(sys.modules.get(name), "__file__", "") == f"{folder}{os.sep}{name}.py":
                    del sys.modules[name]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.errors.append(report.longreprtext)

    def close(self) -> None:
        if self._config:
            try:
                self._session._setupstate.teardown_exact(None)
            finally:
                self._config._ensure_unconfigure()


def run_test(item: pytest.Function, following: pytest.Function | None) -> None:
    """Run a test as pytest does, but format no failure. Plugins hear of the outcome."""
    vars(item).update(dict.fromkeys(["repr_failure", "_repr_failure_py"], lambda *_, **__: ""))
    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)


class CheckCall:
    """Sets up, calls and tears down one check, as often as needed.

    The caller gives the values of the fixtures in `given`, which are those that the `module`
    defines: for pytest, resolving one costs more than a call of the student's code does.
    """

    def __init__(self, item: pytest.Function, module: str) -> None:
        self._item = item
        fixtures = {n: found[-1].func for n, found in item._fixtureinfo.name2fixturedefs.items()}
        self.given = {
            n: function for n, function in fixtures.items() if function.__module__ == module
        }
        self._parameters = item.callspec.params if hasattr(item, "callspec") else {}
        self._is_plain = _needs_no_set_up(item, fixtures.keys() - self.given.keys())

    def __call__(self, values: dict[str, Any]) -> None:
        """Raise whatever the check raises."""
        item = self._item
        if self._is_plain:
            values = values | self._parameters
            item.obj(**{name: values[name] for name in item._fixtureinfo.argnames})
            return
        item._initrequest()
        item.funcargs.update(values)
        item.funcargs["request"] = item._request
        hook = item.ihook
        try:
            hook.pytest_runtest_setup(item=item)
            item.runtest()
        finally:
            # Naming the module as what comes next keeps its wider-scoped fixtures alive.
            hook.pytest_runtest_teardown(item=item, nextitem=item.parent)


def _needs_no_set_up(item: pytest.Function, unresolved: set[str]) -> bool:
    """Whether it is a plain function that lacks only its parameters, and no hook could care."""
    definitions = item._fixtureinfo.name2fixturedefs
    return (
        item.cls is None
        and not item.config.pluginmanager._conftest_plugins
        and not iscoroutinefunction(item.obj)
        and "request" not in item._fixtureinfo.argnames
        and all(definitions[name][-1].func is get_direct_param_fixture_func for name in unresolved)
        and all(mark.name in ("task", "parametrize") for mark in item.iter_markers())
    )


@contextmanager
def comparisons(hear: Callable[[str, Any, Any], None]) -> Iterator[None]:
    """Report the operator and the operands of each comparison in an `assert` that fails."""
    outer, util._reprcompare = util._reprcompare, hear
    try:
        yield
    finally:
        util._reprcompare = outer


def fixture_functions(item: pytest.Function) -> list[Any]:
    return [definitions[-1].func for definitions in item._fixtureinfo.name2fixturedefs.values()]


def is_left_out(item: pytest.Function) -> bool:
    """Whether a test is marked to be skipped, or as expected to fail."""
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    if any(getattr(owner, flag, False) for owner in (item.cls, item.function) for flag in flags):
        return True
    return bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item))
