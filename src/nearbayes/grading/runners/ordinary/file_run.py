"""One import of a test file, and the tests that are then run while one worker lives."""

import dis
import io
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from inspect import unwrap
from typing import Any, Literal, NamedTuple

import pytest

from nearbayes.course import Course
from nearbayes.course.imports import importing
from nearbayes.course.listing import Key, global_names, keyed, seeded
from nearbayes.course.pytest_session import Session, run_test
from nearbayes.grading.apart.proxy import Stopped
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import tidy
from nearbayes.grading.plugin import CHECK_CONTEXT, CheckContext
from nearbayes.grading.runners.failures import Comparison, explain, outcome_of
from nearbayes.grading.runners.ordinary.files import SharedFiles
from nearbayes.grading.runners.ordinary.modules import Missing, ModuleProxy, proxy_modules
from nearbayes.grading.runners.ordinary.surroundings import Surroundings
from nearbayes.locale import tr
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.protocol import Call, Permission, Reply

_OWN_SECONDS = 60.0
_ABSENT = tr("Your file does not define {name}.")
_ALWAYS_EQUAL = tr("The result says that it equals anything, so it earns nothing.")
_SKIPPED = tr("The test was skipped for your code, so it earns nothing.")


class Limits(NamedTuple):
    """What a test allows. `own_seconds` is for the test's own code, and `model` is as `results`."""

    seconds: float
    permissions: Collection[Permission]
    max_bytes: int
    printing: int
    model: Mapping[str, str] | None = None
    own_seconds: float = _OWN_SECONDS


@dataclass
class Outcome:
    """How one test ended. For the solution, `results` has what its last few calls gave."""

    proxy: ModuleProxy
    exchange: Exchange
    verdict: Literal["passed", "failed", "skipped"] = "passed"
    failure: Failure | None = None
    error: str = ""
    own_seconds: float = 0.0
    results: dict[str, str] = field(default_factory=dict)


class FileRun:
    """Runs tests on one worker. It is also the pytest plugin that hears how each test ends."""

    def __init__(
        self,
        course: Course,
        loaded: LoadedSubmission,
        reference: Reference,
        seed: int,
        files: SharedFiles,
    ) -> None:
        self._course, self._loaded, self._reference, self._seed = course, loaded, reference, seed
        self._path = course.grader_path(loaded.assignment.name)
        self._worker, self._files = loaded.worker, files
        self._comparison: Comparison | None = None
        self._fault: SandboxError | None = None

    def run(
        self, keys: list[Key], limits: Callable[[Key], Limits], import_limits: Limits
    ) -> dict[Key, Outcome]:
        """Run these tests, or as many of them as the worker survives, and always at least one."""
        outcomes = {}
        with self._session(import_limits) as session:
            items = keyed(session.items)
            for key, following in zip(keys, [*keys[1:], None], strict=True):
                if key not in items or self.importer.stop:
                    outcomes[key] = self._not_collected(session)
                    continue
                outcomes[key] = self._run(
                    items[key], following and items.get(following), limits(key)
                )
                if self._fault:
                    raise self._fault
                if not self._worker.alive:
                    break
        return outcomes

    @contextmanager
    def _session(self, limits: Limits) -> Iterator[Session]:
        folder = self._worker.folder
        with ExitStack() as stack:
            self._surroundings = Surroundings(self._loaded, self._files)
            stack.enter_context(self._surroundings.watched(lambda: self._proxy))
            self.importer = self._begin("import", limits)
            modules = proxy_modules(self._loaded, self._reference, self._files, lambda: self._proxy)
            stack.enter_context(importing([self._path.parent], modules, folder))
            stack.enter_context(redirect_stdout(io.StringIO()))
            stack.enter_context(redirect_stderr(io.StringIO()))
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(seeded(0))
            self.importer.importing = True
            options = [f"--basetemp={folder / '.tmp'}", "-o", "tmp_path_retention_policy=failed"]
            with self._own_time_limit(limits):
                session = Session(self._path, True, [self], options)
            self.importer.importing = False
            stack.enter_context(seeded(self._seed + self._loaded.submission.digest))
            try:
                yield session
            finally:
                with suppress(Exception, Stopped):
                    session.close()

    def _begin(self, name: str, limits: Limits) -> ModuleProxy:
        self._proxy = proxy = ModuleProxy(
            self._loaded,
            limits.seconds,
            self._reference,
            limits.permissions,
            True,
            limits.max_bytes,
            limits.printing,
        )
        proxy.begin(self._worker, self._surroundings, self._files)
        self._limits, self._comparison = limits, None
        self._outcome = Outcome(proxy, Exchange(Call(0, name, op="import"), Reply(), text=name))
        return proxy

    def _run(self, item: pytest.Function, following: Any, limits: Limits) -> Outcome:
        proxy, started = self._begin(item.name, limits), time.process_time()
        outcome, digest = self._outcome, self._loaded.submission.digest
        context = CheckContext(item.name, proxy, self._reference, self._seed, digest)
        item.config.stash[CHECK_CONTEXT] = context
        names = dict.fromkeys(global_names(item.function))
        proxy.recent += (call for name, call in self.importer.imported.items() if name in names)
        with suppress(Stopped), self._own_time_limit(limits):
            run_test(item, following)
            if limits.model is None:
                outcome.results = {str(call): outcome_of(call) for call in list(proxy.recent)}
        if proxy.always_equal:
            outcome.verdict, outcome.exchange = "failed", proxy.always_equal
            outcome.failure = Failure(_ALWAYS_EQUAL)
        if stop := proxy.stop:
            outcome.verdict, outcome.exchange = "failed", stop
            outcome.failure = Failure(_ABSENT.format(name=stop.call.name))
            outcome.error = outcome.error or outcome.failure.args[0]
        outcome.own_seconds = time.process_time() - started
        return outcome

    def _not_collected(self, session: Session) -> Outcome:
        """Return the outcome of a test that could not be imported with the student's code."""
        proxy = self.importer
        exchange = proxy.stop or proxy.last or self._outcome.exchange
        error = tidy("".join(session.errors[:1]).strip().rpartition("\n")[2])
        said = tr("The tests cannot be imported with your code: {error}").format(error=error)
        return Outcome(proxy, exchange, "failed", Failure(said), error)

    @contextmanager
    def _own_time_limit(self, limits: Limits) -> Iterator[None]:
        """Stop a test whose own code never ends on a result, such as a list that holds itself."""
        if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
            yield
            return
        handler = signal.signal(signal.SIGVTALRM, lambda *_: self._proxy.give_up("time"))
        signal.setitimer(signal.ITIMER_VIRTUAL, limits.own_seconds + 2 * limits.seconds + 3, 1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, handler)
            os.environ.pop("PYTEST_CURRENT_TEST", None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, None, None]:
        """Fail a test that mentions a missing name, even if it only asks `is not None`."""
        for name in global_names(item.function):
            if type(value := vars(item.module).get(name)) is Missing and _loads(item, name):
                value()
        return (yield)

    @pytest.fixture
    def capfd(self, capsys: pytest.CaptureFixture[str]) -> pytest.CaptureFixture[str]:
        """Replace `capfd`, which would write what a test has not read to our own output."""
        return capsys

    @pytest.fixture
    def capfdbinary(self, capsysbinary: pytest.CaptureFixture[bytes]) -> object:
        return capsysbinary

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._comparison = Comparison(op, left, right)  # of `a and b`, the last one decides
        self._recent = list(self._proxy.recent)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Record the verdict of the set-up, the test, each subtest and the teardown."""
        recent = self._recent if self._comparison else list(self._proxy.recent)
        recent = [exchange for exchange in recent if not _is_a_patch(exchange)] or recent
        report = yield
        outcome, comparison, self._comparison = self._outcome, self._comparison, None
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, SandboxError):
            self._fault = error
        if report.passed or outcome.verdict == "failed":
            return report
        if report.skipped:
            outcome.verdict, outcome.failure = "skipped", Failure(_SKIPPED)
            return report
        outcome.verdict = "failed"
        if error is not None and not self._proxy.stop:
            with suppress(Exception, Stopped):  # showing a value may run the student's code
                comparison = comparison if isinstance(error, AssertionError) else None
                model, calls = self._limits.model or {}, recent or [outcome.exchange]
                outcome.exchange, outcome.failure = explain(error, comparison, calls, model)
                outcome.error = tidy(f"{type(error).__name__}: {error}")
        return report


def _is_a_patch(exchange: Exchange) -> bool:
    """Whether it makes or undoes a patch of a module or a class, which tells a student nothing."""
    call = exchange.call
    is_target = call.owner is None or issubclass(type(call.owner), type)
    return is_target and call.op in ("set", "delete") and not exchange.reply.error


def _loads(item: pytest.Function, name: str) -> bool:
    """Whether a test reads a global of this name, and not only an attribute."""
    steps = dis.get_instructions(unwrap(item.function))
    return any((step.opname, step.argval) == ("LOAD_GLOBAL", name) for step in steps)
