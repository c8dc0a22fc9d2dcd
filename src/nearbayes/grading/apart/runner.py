"""Runs the checks that use the `student` fixture. They are collected only once."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest

from nearbayes.course import Assignment, Course
from nearbayes.course.layout import Layout
from nearbayes.course.listing import CANNOT_LOAD, Check, Scoring, list_tests, scoring_of
from nearbayes.course.pytest_session import (
    PytestSession,
    comparisons,
    fixtures_of,
    options_for_checks,
    run_check,
)
from nearbayes.grading import plugin
from nearbayes.grading.apart.assertions import Comparison, explain
from nearbayes.grading.apart.proxy import Stopped, StudentProxy
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Failure, Raised
from nearbayes.grading.limits import NOTHING_USED, Limits, limits_for
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.scoring import Miss, TaskRun
from nearbayes.report import GraderError
from nearbayes.sandbox.processes import SandboxError
from nearbayes.text import UserError


class CheckRunner:
    """Gives a check the default limits, and runs it again if the solution needs more than those."""

    def __init__(self, course: Course, assignment: Assignment, layout: Layout, seed: int) -> None:
        self._assignment, self._seed = assignment, seed
        self.reference = Reference(course, assignment)
        folder = layout.root / "graders"
        session = PytestSession(folder, options_for_checks(folder, layout.checks), [plugin])
        self._items = session.collect(layout.checks)
        _forget_modules(folder)
        if session.errors:
            raise UserError(CANNOT_LOAD.format(path=layout.grader_path, error=session.errors[0]))
        rules = {key: scoring_of(item) for key, item in self._items.items()}
        if not any(rules.values()):
            listed = list_tests(course, assignment.name, assignment.task_names)
            rules = {test.key: test.scoring for test in listed if test.key in rules}
        self.checks = [
            Check(key, scoring or Scoring("", 1), "rng" in self._ours(self._items[key]))
            for key, scoring in rules.items()
        ]

    def run(
        self, task: str, loaded: LoadedSubmission, run: TaskRun, model: Callable[[], TaskRun] | None
    ) -> None:
        """Add a task's checks to `run`. `model` gives the solution's run, unless this is that."""
        for check in (check for check in self.checks if check.scoring.task == task):
            proxy, miss = self._try(check, loaded, NOTHING_USED if model else None)
            if model and self._is_excused(check, proxy, model):
                loaded.close()
                proxy, miss = self._try(check, loaded, model().used[check])
            if isinstance(miss, GraderError):
                raise miss
            run.used[check] = proxy.used
            run.names |= proxy.names
            run.add_cases(proxy.cases)
            if proxy.stop:
                run.stop = proxy.stop
                break
            if miss:
                run.misses.append(miss)
            else:
                run.add_pass(check, proxy.returned)
            run.mutation = run.mutation or proxy.mutation

    def limits(self, check: Check, used: Limits | None) -> Limits:
        return limits_for(self._assignment, used, check.scoring)

    def _is_excused(self, check: Check, proxy: StudentProxy, model: Callable[[], TaskRun]) -> bool:
        """Whether the solution does something too that was held against the student."""
        limit, needed = proxy.stop and proxy.stop.reply.limit, proxy.used.permissions
        if not (needed or limit in ("time", "size")) or check not in model().used:
            return False
        usual, wider = (self.limits(check, used) for used in (NOTHING_USED, model().used[check]))
        return (
            bool(needed & wider.permissions)
            or (limit == "time" and wider.seconds > usual.seconds)
            or (limit == "size" and wider.max_bytes > usual.max_bytes)
        )

    def _try(
        self, check: Check, loaded: LoadedSubmission, used: Limits | None
    ) -> tuple[StudentProxy, Miss | GraderError | None]:
        """Run a check. It may break only because it did not see a change that it relies on."""
        proxy = StudentProxy(loaded, self.limits(check, used), recording=not used)
        try:
            return proxy, self._run(check, loaded, proxy)
        except GraderError as fault:
            return proxy, fault

    def _run(self, check: Check, loaded: LoadedSubmission, proxy: StudentProxy) -> Miss | None:
        item, digest = self._items[check.key], loaded.submission.digest
        context = plugin.CheckContext(item.name, proxy, self.reference, self._seed, digest)
        item.config.stash[plugin.CHECK_CONTEXT] = context
        compared: list[Comparison] = []
        values = {
            n: context if n == "check_context" else f(context) for n, f in self._ours(item).items()
        }
        try:
            with comparisons(lambda *operands: compared.append(Comparison(*operands))):
                run_check(item, values)
        except Stopped:
            proxy.stop = proxy.stop or proxy.last
        except (Raised, AssertionError, pytest.fail.Exception) as error:
            if not proxy.last:
                raise _fault(item) from None
            if isinstance(error, Raised):
                return Miss(check, proxy.last)
            if isinstance(error, Failure):
                return Miss(check, proxy.last, error.with_traceback(None))
            with suppress(Stopped):
                return Miss(check, *explain(error, next(reversed(compared), None), proxy.recent))
        except SandboxError:
            raise
        except (Exception, pytest.skip.Exception):
            raise _fault(item) from None
        if not proxy.last:
            raise GraderError(f"{item.nodeid} never calls the student's code")
        return None

    @staticmethod
    def _ours(item: pytest.Item) -> dict[str, Callable[..., object]]:
        """Return those of a check's fixtures that are the plugin's, and not the author's."""
        return {n: f for n, f in fixtures_of(item).items() if f.__module__ == plugin.__name__}


def _forget_modules(folder: Path) -> None:
    """Another course may have files of the same names, and no worker can import these."""
    for name, module in list(sys.modules.items()):
        if Path(getattr(module, "__dict__", {}).get("__file__") or "").is_relative_to(folder):
            del sys.modules[name]


def _fault(item: pytest.Item) -> GraderError:
    return GraderError(f"{item.nodeid} is broken:\n{traceback.format_exc(limit=-3)}")
