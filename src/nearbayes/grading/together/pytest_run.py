"""Has confined workers run an assignment's test files on one submission, under the real pytest."""

import sys
import time
import warnings
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec

from nearbayes.course.layout import SETTINGS_FILES, Files, Layout, python_text
from nearbayes.course.listing import Listed
from nearbayes.course.pytest_session import Key, options_for
from nearbayes.files.text import decode
from nearbayes.grading.limits import Limits, Permission
from nearbayes.grading.loading import LoadedSubmission, inert_libraries
from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.audit import AUDIT_SECONDS, Audited
from nearbayes.grading.together import programs, pytest_worker
from nearbayes.grading.together.hooks import compiled_tests
from nearbayes.grading.together.pytest_worker import Ended, Plan
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Call, Reply
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.reader import Submission
from nearbayes.submission.statements import Statement

LimitsOf = Callable[[Key | None, float], Limits]
"""Gives a test's limits, or those of collecting, when the least time is this share of the usual."""

# Each test that ends its worker halves the least time that later tests get, down to this share.
_LEAST_SHARE = 1 / 16
_LONG_WAIT = 1.5


class Ran(NamedTuple):
    """One test's outcome, the reply that carried it, and what the test used."""

    ended: Ended
    reply: Reply
    used: Limits


@dataclass
class FilesRun:
    """The outcome of each test that could be collected. `errors` say why any other could not."""

    tests: dict[Key, Ran] = field(default_factory=dict)
    collecting: Ran | None = None
    errors: list[str] = field(default_factory=list)
    audited: Audited = field(default_factory=Audited)


class PytestFiles:
    """The files that go over a submission, with and without the hidden tests."""

    def __init__(
        self, sandbox: Sandbox, layout: Layout, solution: Submission, tests: list[Listed], seed: int
    ) -> None:
        self._folder, self._seed = sandbox.folder(), seed
        self._modules = [path for path in layout.tests if path.endswith(".py")]
        acting = (s for s in solution.statements if _does_something(s))
        self._scripts = {solution.module_at(statement.line).path for statement in acting}
        self._names = {*solution.parameters, *(n for s in solution.statements for n in s.assigns)}
        self._whole = layout.handouts | self._with_hooks(layout.tests)
        self._public = self._whole
        if any(test.hidden for test in tests):
            self._public = layout.handouts | self._with_hooks(_without_hidden(layout.tests, tests))
        path = self._folder.path
        self._preparation = pytest_worker.prepare, (path, options_for(path, layout.tests))
        settings = {name: data for name, data in layout.tests.items() if name in SETTINGS_FILES}
        sandbox.worker(files=settings, folder=self._folder, preparation=self._preparation).close()

    def run(
        self,
        loaded: LoadedSubmission,
        keys: Sequence[Key],
        limits: LimitsOf,
        *,
        hidden: bool = True,
        recorded: bool = False,
        replay: Replay | None = None,
    ) -> FilesRun:
        """Run these tests in order. After one that ends its worker, a new worker runs the rest."""
        run, least = FilesRun(), 1.0
        plan = Plan(
            self._folder.path,
            list(dict.fromkeys(key[0].partition("::")[0] for key in keys)),
            self._modules,
            (self._seed, loaded.submission.digest),
            replay,
        )
        waiting = list(keys)
        while waiting:
            with self._collected(loaded, plan, hidden, limits(None, 1), run) as worker:
                if not worker.alive:
                    break
                while waiting and worker.alive:
                    key, fatal = waiting[0], len(loaded.fatal)
                    request = key, next(iter(waiting[1:]), None), recorded
                    ran = self._ask(loaded, worker, limits(key, least), pytest_worker.run, request)
                    if len(loaded.fatal) == fatal:  # or else a top-level statement was to blame
                        waiting.pop(0)
                        run.tests |= {key: ran} if ran.reply.value or not worker.alive else {}
                if worker.alive and least == 1:
                    return self._audited(loaded, worker, limits, run)
            least = max(least / 2, _LEAST_SHARE)
        if passed := [key for key, ran in run.tests.items() if ran.ended.has_passed]:
            # The audit needs a worker that has seen every test that passed.
            with self._collected(loaded, plan, hidden, limits(None, 1), FilesRun()) as worker:
                for key, following in zip(passed, [*passed[1:], None], strict=True):
                    request = key, following, False
                    self._ask(loaded, worker, limits(key, 1), pytest_worker.run, request)
                return self._audited(loaded, worker, limits, run) if worker.alive else run
        return run

    def _collected(
        self, loaded: LoadedSubmission, plan: Plan, hidden: bool, limits: Limits, run: FilesRun
    ) -> Worker:
        """Return a worker that has imported the tests, or has died of that."""
        loaded.scripts = self._scripts
        while True:
            fatal = len(loaded.fatal)
            files = self._whole if hidden else self._public
            worker = loaded.start(files, self._folder, self._preparation)
            run.collecting = self._ask(loaded, worker, limits, pytest_worker.collect, (plan,))
            if len(loaded.fatal) == fatal:
                break
        errors = run.collecting.reply.value
        run.errors = list(map(str, errors)) if type(errors) is list else []
        loaded.in_test = True
        return worker

    def _audited(
        self, loaded: LoadedSubmission, worker: Worker, limits: LimitsOf, run: FilesRun
    ) -> FilesRun:
        passed = [key for key, ran in run.tests.items() if ran.ended.has_passed]
        if passed:
            request = passed[-1], None, False, True
            decoy = self._ask(loaded, worker, limits(passed[-1], 1), pytest_worker.run, request)
            findings = worker.call(pytest_worker.audit, seconds=AUDIT_SECONDS).value
            run.audited = Audited(findings, decoy.ended.has_passed)
        return run

    def _ask(
        self,
        loaded: LoadedSubmission,
        worker: Worker,
        limits: Limits,
        function: Callable[..., Any],
        args: tuple[Any, ...],
    ) -> Ran:
        needed: set[Permission] = set()
        programs_seconds = 0.0

        def run_python(request: list[Any]) -> Reply:
            nonlocal programs_seconds
            needed.add("starts Python")
            if "starts Python" not in limits.permissions:
                return Reply(None)
            reply = self._run_python(loaded, request, limits.seconds)
            programs_seconds += reply.seconds
            return reply

        worker.services["python"], started = run_python, time.monotonic()
        reply = worker.ask(Call(limits.seconds, function, args, max_bytes=limits.max_bytes))
        waited, seconds = time.monotonic() - started, reply.seconds + programs_seconds
        used = Limits(waited if waited > seconds + _LONG_WAIT else seconds, 0, frozenset(needed))
        if reply.error:  # such as `pytest.exit`, after which pytest cannot go on
            worker.close()
        try:
            ended = msgspec.convert(reply.value, Ended) if type(reply.value) is dict else Ended()
        except msgspec.ValidationError:
            ended, reply = Ended(), Reply(limit="crash")
            worker.close()
        if not worker.alive:
            ended = Ended(error=reply.error, use=ended.use, story=ended.story)
        return Ran(ended, reply, used)

    def _run_python(self, loaded: LoadedSubmission, request: list[Any], seconds: float) -> Reply:
        """Run a program beside the worker that asks. Only the new worker reads the request."""
        assignment = loaded.assignment
        with loaded.sandbox.worker(
            megabytes=assignment.megabytes,
            forbidden=assignment.forbidden,
            inert=inert_libraries(assignment),
            folder=self._folder,
        ) as worker:
            reply = worker.call(programs.run_python, *request, seconds=seconds)
        if reply.limit in ("exit", "crash"):
            return Reply(worker.exit_code, seconds=seconds / 10)
        return Reply(1 if reply.error else reply.value, limit=reply.limit, seconds=reply.seconds)

    def _with_hooks(self, files: Files) -> Files:
        """Add each module's compiled form, which Python then imports in place of its source."""
        compiled = {}
        for path in map(PurePosixPath, self._modules):
            cache = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
            file = str(Path(self._folder.path, path))
            with (
                suppress(KeyError, SyntaxError, ValueError),
                warnings.catch_warnings(action="ignore"),
            ):
                compiled[str(cache)] = compiled_tests(decode(files[str(path)]), file, self._names)
        return files | compiled


def _without_hidden(files: Files, tests: Collection[Listed]) -> Files:
    """Blank each hidden test, and leave out a file that has no others and is not imported."""
    public = dict(files)
    for path, first, length in {test.hidden for test in tests if test.hidden}:
        lines = decode(public[path]).replace("\r\n", "\n").split("\n")
        indent = lines[first - 1].removesuffix(lines[first - 1].lstrip())
        lines[first - 1 : first - 1 + length] = [f"{indent}pass", *[""] * (length - 1)]
        public[path] = "\n".join(lines).encode()
    with_hidden = {test.key[0].partition("::")[0] for test in tests if test.hidden}
    for path in with_hidden - {test.key[0].partition("::")[0] for test in tests if not test.hidden}:
        rest = {other: data for other, data in public.items() if other != path}
        public = public if PurePosixPath(path).stem in python_text(rest) else rest
    return public


def _does_something(statement: Statement) -> bool:
    """Whether a top-level statement does more than define a name."""
    is_assignment = bool(statement.assigns) and statement.source.startswith(statement.assigns[0])
    return statement.kind == "other" and (not is_assignment or "input" in statement.source)
