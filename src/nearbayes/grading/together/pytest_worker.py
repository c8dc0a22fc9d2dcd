"""Runs an assignment's tests under the real pytest, inside a worker, one test for each request."""

import builtins
import linecache
import subprocess
from collections.abc import Generator
from pathlib import Path
from traceback import walk_tb
from typing import Any

import msgspec
import numpy as np
import pytest
from gradescope_utils.autograder_utils.files import check_submitted_files
from msgspec import Struct

from nearbayes.course.pytest_session import (
    CheckKey,
    PytestSession,
    generator_for,
    run_test,
    seed_globally,
)
from nearbayes.grading.checks import Failure
from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.together import programs
from nearbayes.grading.together.examples import ExampleError
from nearbayes.grading.together.watch import Compared, Use, watcher
from nearbayes.sandbox import importing
from nearbayes.sandbox.protocol import Error
from nearbayes.sandbox.worker import describe, server

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_MAX_PRINTED = 1002


class Plan(Struct, frozen=True):
    """What a worker is to collect. Its `files` hold tests, and the `modules` are all the tests'."""

    folder: str
    files: list[str]
    modules: list[str]
    seeds: tuple[int, int]
    is_recorded: bool
    replay: Replay | None


class Ended(Struct, omit_defaults=True):
    """How a test ended. A worker reports it, so the grader distrusts all of it.

    A failure has the `error`, the test's own `statement`, and perhaps the `use` of the homework
    that it is about, after the calls in `story`. `stated` has a failure's own words for what it
    got and expected, and `detail` its explanation in each language. `score` is Gradescope's.
    """

    has_passed: bool = False
    is_skipped: bool = False
    is_undecided: bool = False
    score: float | None = None
    uses: list[Use] = []
    error: Error | None = None
    statement: str = ""
    use: Use | None = None
    story: list[str] = []
    compared: Compared | None = None
    stated: tuple[str | None, str | None] = (None, None)
    detail: tuple[str, str] | None = None
    mistake: str | None = None
    printed: str = ""


class _Plugin:
    """Hears how each test ends, and has the fixtures that work beside the homework."""

    plan: Plan
    ended: Ended

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return generator_for(*self.plan.seeds, request.node.name)

    @pytest.fixture
    def seed(self) -> int:
        return self.plan.seeds[0]

    @pytest.fixture
    def reference(self) -> None:
        raise LookupError("`reference` needs the `student` fixture, since homework could read it")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Record the verdict of the set-up, the test, each subtest and the teardown."""
        report = yield
        ended = self.ended
        if not (ended.error or ended.is_skipped):
            ended.is_skipped = report.skipped
            ended.has_passed = report.passed and (ended.has_passed or call.when == "call")
            if report.failed:
                _explain(ended, call.excinfo.value if call.excinfo else AssertionError())
        ended.printed = report.capstdout[:_MAX_PRINTED] if ended.error else ""
        return report


_plugin = _Plugin()
_session: PytestSession | str = ""
_items: dict[CheckKey, pytest.Item] = {}


def prepare(folder: str, options: tuple[str, ...]) -> None:
    """Configure pytest in the fork server, while the folder holds nothing but the settings."""
    global _session
    if isinstance(_session, PytestSession):
        _session.close()
    try:
        _session = PytestSession(Path(folder), options, [_plugin])
    except Exception as error:
        _session = str(error)


def collect(plan: Plan) -> list[str]:
    """Import the tests, and return what went wrong."""
    _plugin.plan, watcher.replay = plan, plan.replay
    importing.tests.update(str(Path(plan.folder, path)) for path in plan.modules)
    server.leave_python_alone()
    server.on_stop = _stopped
    check_submitted_files.__defaults__ = (plan.folder,)
    vars(subprocess).update(Popen=programs.Popen)
    if isinstance(_session, str):
        return [_session]
    seed_globally(0)  # so that every student has the same cases
    _items.update(_session.collect(Path(plan.folder, file) for file in plan.files))
    seed_globally(sum(plan.seeds))
    lost = (f"{type(error).__name__}: {error}" for error in watcher.lost.values())
    return [*lost, *_session.errors]


def run(key: CheckKey, following: CheckKey | None, is_decoy: bool) -> Any:
    """Run a test, and return how it `Ended` as plain data, or None if there is no such test."""
    if not (item := _items.get(key)):
        return None
    _plugin.ended = ended = Ended()
    while_collecting = watcher.uses if watcher.test is None else []
    watcher.start(key)
    watcher.is_decoy = is_decoy
    function = getattr(item, "function", None)
    run_test(item, _items.get(following or ("", 0)))
    watcher.audit.note_builtins(key)
    if (score := getattr(function, "__score__", None)) is not None:
        ended.score = float(score)
    if (words := getattr(function, "__hide_errors__", None)) and ended.error:
        ended = Ended(score=ended.score, detail=(str(words), str(words)), printed=ended.printed)
    ended.is_undecided = bool(watcher.replay and watcher.replay.is_undecided)
    ended.uses = [*while_collecting, *watcher.uses] if _plugin.plan.is_recorded else []
    return msgspec.to_builtins(ended, builtin_types=[bytes])


def audit() -> Any:
    return watcher.audit.findings()


def _stopped() -> Any:
    """Say which call a limit has stopped."""
    running = [use for use in watcher.uses[-1:] if not (use.result or use.raised)]
    ended = Ended(use=next(iter(running), None))
    ended.story = watcher.story(ended.use)
    return msgspec.to_builtins(ended, builtin_types=[bytes])


def _explain(ended: Ended, error: BaseException) -> None:
    """Note what there is to know about a failure."""
    own = [(f.f_code.co_filename, line) for f, line in walk_tb(error.__traceback__)]
    own = [place for place in own if place[0] in importing.tests]
    ended.statement = linecache.getline(*own[-1]).strip() if own else ""
    if isinstance(error, ExampleError):
        ended.statement, ended.stated = error.source, (error.got, error.want)
        ended.error = describe(error.__cause__ or error)
        return
    causes = (error, error.__cause__, error.__context__)  # a test may put it into its own words
    if watcher.raiser and any(watcher.raiser[1] is cause for cause in causes):
        ended.use, error = watcher.raiser
    elif found := watcher.compared():
        ended.compared, ended.use = found
    else:
        ended.use = next(reversed(watcher.uses), None)
    if isinstance(error, Failure):
        ended.stated, ended.mistake = (error.got, error.expected), error.mistake
        ended.detail = (error.detail.en, error.detail.zh) if error.detail else None
    ended.error, ended.story = describe(error), watcher.story(ended.use)
