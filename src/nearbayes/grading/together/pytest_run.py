"""Has confined workers run an assignment's test files on one submission, under the real pytest."""

import sys
import time
import warnings
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from nearbayes.course.layout import SETTINGS_FILES, Files, Layout, python_text
from nearbayes.course.listing import Check
from nearbayes.course.pytest_session import CheckKey, options_for
from nearbayes.files.text import decode
from nearbayes.grading.limits import Limits, Permission, limits_for
from nearbayes.grading.loading import LoadedSubmission, inert_libraries
from nearbayes.grading.notation import tidy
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
    """The outcome of each test that could be collected, and of collecting them."""

    tests: dict[CheckKey, Ran] = field(default_factory=dict)
    collecting: Ran = field(default=Ran(Ended(), Reply(), Limits()))
    audited: Audited = field(default_factory=Audited)

    @property
    def passed(self) -> list[CheckKey]:
        return [key for key, ran in self.tests.items() if ran.ended.has_passed]

    @property
    def error(self) -> str:
        """Why a test could not be collected, in one line."""
        errors = self.collecting.reply.value
        first = str(errors[0]) if errors and type(errors) is list else ""
        return tidy(first.strip().rpartition("\n")[2])


class PytestFiles:
    """The files that go over a submission, with and without the hidden tests."""

    def __init__(
        self, sandbox: Sandbox, layout: Layout, solution: Submission, tests: list[Check], seed: int
    ) -> None:
        self._folder, self._seed = sandbox.folder(), seed
        self._scorings = {test.key: test.scoring for test in tests}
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
        keys: Sequence[CheckKey],
        model: FilesRun | None,
        *,
        hidden: bool = True,
        recorded: bool = False,
        replay: Replay | None = None,
    ) -> FilesRun:
        """Run these tests in order. After one that ends its worker, a new worker runs the rest.

        Their limits follow from the solution's run, which is the `model` unless this is that.
        """
        files = list(dict.fromkeys(key[0].partition("::")[0] for key in keys))
        seeds = self._seed, loaded.submission.digest
        plan = Plan(self._folder.path, files, self._modules, seeds, recorded, replay)
        in_one_worker = partial(self._run_in_one_worker, loaded, plan, hidden, model)
        run, waiting, least = FilesRun(), list(keys), 1.0
        while waiting and in_one_worker(run, waiting, least):
            least = max(least / 2, _LEAST_SHARE)
        if least < 1 and run.passed:  # the audit needs a worker that has seen every such test
            in_one_worker(again := FilesRun(), run.passed, 1.0)
            run.audited = again.audited
        return run

    def _run_in_one_worker(
        self,
        loaded: LoadedSubmission,
        plan: Plan,
        hidden: bool,
        model: FilesRun | None,
        run: FilesRun,
        waiting: list[CheckKey],
        least: float,
    ) -> bool:
        """Move tests from `waiting` to `run` and audit them, or say that one ended the worker."""

        def ask(key: CheckKey, following: CheckKey | None, is_decoy: bool = False) -> Ran:
            used = model.tests[key].used if model else None
            limits = limits_for(loaded.assignment, used, self._scorings[key], least)
            return self._ask(loaded, worker, limits, pytest_worker.run, (key, following, is_decoy))

        usual = replace(loaded.assignment, seconds_stated=False)
        limits = limits_for(usual, model.collecting.used if model else None)
        loaded.scripts, files, fatal = self._scripts, self._whole if hidden else self._public, -1
        while fatal < len(loaded.fatal):  # a top-level statement has ended the previous worker
            fatal, worker = len(loaded.fatal), loaded.start(files, self._folder, self._preparation)
            run.collecting = self._ask(loaded, worker, limits, pytest_worker.collect, (plan,))
        if not worker.alive:
            return False
        with worker:
            loaded.in_test = True
            while waiting and worker.alive:
                ran = ask(key := waiting[0], next(iter(waiting[1:]), None))
                if len(loaded.fatal) == fatal:  # or else a top-level statement was to blame
                    waiting.pop(0)
                    run.tests |= {key: ran} if ran.reply.value or not worker.alive else {}
            is_ended = not worker.alive
            if run.passed and not is_ended:
                decoy = ask(run.passed[-1], None, is_decoy=True)
                findings = worker.call(pytest_worker.audit, seconds=AUDIT_SECONDS).value
                run.audited = Audited(findings, decoy.ended.has_passed)
        return is_ended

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


def _without_hidden(files: Files, tests: Collection[Check]) -> Files:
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
