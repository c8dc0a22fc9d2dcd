"""Runs checks that use `@task` and the `student` fixture. They are collected only once."""

import traceback
from contextlib import closing, suppress
from typing import Any

import pytest

from nearbayes.course import Assignment, Course
from nearbayes.course.pytest_session import CheckCall, Session, comparisons
from nearbayes.grading.apart.proxy import Raised, Stopped, StudentProxy
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Failure
from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.plugin import CHECK_CONTEXT, CheckContext, scoring
from nearbayes.grading.runners import usage
from nearbayes.grading.runners.failures import Comparison, explain, title_of
from nearbayes.grading.runners.usage import Usage
from nearbayes.grading.scoring import Check, Miss, TaskRun
from nearbayes.locale import tr
from nearbayes.report import GraderError
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.protocol import EVERY_PERMISSION
from nearbayes.text import COMMA, UserError


class CheckRunner:
    """Runs a check again if the solution does what was held against the student."""

    def __init__(
        self, course: Course, assignment: Assignment, seed: int, load: Load, reference: Reference
    ) -> None:
        self._course, self._assignment, self._seed = course, assignment, seed
        self._load, self._reference = load, reference
        self._usages: dict[str, Usage] = {}
        path = course.grader_path(assignment.name)
        session = Session(path, ordinary=False)
        if session.errors:
            problem = tr("The grader {path} cannot be loaded:\n{error}")
            raise UserError(problem.format(path=path, error=session.errors[0]))
        self._calls = {item: CheckCall(item, CheckContext.__module__) for item in session.items}
        self.checks: dict[str, list[Check]] = {name: [] for name in assignment.task_names}
        for item in session.items:
            rules = scoring(item)
            if not (rules and rules.task in self.checks):
                problem = tr("{path}: mark {test} with @task and one of: {tasks}.")
                tasks = COMMA.join(assignment.task_names)
                raise UserError(problem.format(path=path, test=item.name, tasks=tasks))
            self.checks[rules.task].append(Check(item, rules, title_of(item)))

    def run(self, task: str, loaded: LoadedSubmission, renamed: dict[str, Any]) -> TaskRun:
        checks = self.checks[task]
        run = TaskRun(sum(c.scoring.weight for c in checks), sum(c.fresh for c in checks))
        for check in checks:
            proxy, miss = self._try(check, loaded, Usage())
            if allowance := self._allowance(check, proxy):
                loaded.close()
                proxy, miss = self._try(check, loaded, allowance)
            renamed |= proxy.renamed
            if proxy.stop:
                run.stop = proxy.stop
                break
            if miss:
                run.misses.append(miss)
            else:
                run.add_pass(check, proxy.returned)
            run.mutation = run.mutation or proxy.mutation
        return run

    def usage_of(self, check: Check) -> Usage:
        """What the solution needs and does in a check."""
        if check.item.nodeid not in self._usages:
            self._usages[check.item.nodeid] = self._measure(check)
        return self._usages[check.item.nodeid]

    def proxy(self, check: Check, loaded: LoadedSubmission, allowed: Usage) -> StudentProxy:
        seconds = allowed.time_limit(self._assignment, check.scoring)
        return StudentProxy(
            loaded, seconds, self._reference, allowed.permissions, max_bytes=allowed.max_bytes
        )

    def _allowance(self, check: Check, proxy: StudentProxy) -> Usage | None:
        """The solution's usage, if it excuses something that was held against the student."""
        limit = proxy.stop.reply.limit if proxy.stop else None
        if not proxy.needed and limit not in ("time", "size"):
            return None
        found, usual = self.usage_of(check), Usage()
        times = [d.time_limit(self._assignment, check.scoring) for d in (found, usual)]
        excused = {"time": times[0] > times[1], "size": found.max_bytes > usual.max_bytes}
        return found if found.permissions & proxy.needed or excused.get(limit or "") else None

    def _measure(self, check: Check) -> Usage:
        """Run a check on the solution. Its changes to arguments are noted, and reach no check."""
        permissions = [
            permission for permission in EVERY_PERMISSION if permission != "changes arguments"
        ]
        with closing(usage.load_solution(self._course, self._assignment, self._load)) as loaded:
            proxy = StudentProxy(
                loaded, usage.SOLUTION_SECONDS, None, permissions, max_bytes=usage.SOLUTION_BYTES
            )
            proxy.reference = self._reference
            with suppress(GraderError):
                self._run(check, loaded, proxy)
        return Usage.of(proxy)

    def _try(
        self, check: Check, loaded: LoadedSubmission, allowed: Usage
    ) -> tuple[StudentProxy, Miss | None]:
        proxy = self.proxy(check, loaded, allowed)
        try:
            return proxy, self._run(check, loaded, proxy)
        except GraderError:
            if allowed == Usage() and self._allowance(check, proxy):
                return proxy, None  # it did not see a change that it relies on: it is run again
            raise

    def _run(self, check: Check, loaded: LoadedSubmission, proxy: StudentProxy) -> Miss | None:
        item, digest = check.item, loaded.submission.digest
        context = CheckContext(item.name, proxy, self._reference, self._seed, digest)
        item.config.stash[CHECK_CONTEXT] = context
        compared: list[Comparison] = []
        call = self._calls[item]
        values = {n: context if n == "check_context" else f(context) for n, f in call.given.items()}
        try:
            with comparisons(lambda *operands: compared.append(Comparison(*operands))):
                call(values)
        except Stopped:
            proxy.stop = proxy.stop or proxy.last
        except (Raised, AssertionError, pytest.fail.Exception) as error:
            if not proxy.last:
                raise _fault(check) from None
            if isinstance(error, Raised):
                return Miss(check, proxy.last)
            if isinstance(error, Failure):
                return Miss(check, proxy.last, error.with_traceback(None))
            with suppress(Stopped):
                return Miss(
                    check, *explain(error, next(reversed(compared), None), proxy.recent, {})
                )
        except SandboxError:
            raise
        except (Exception, pytest.skip.Exception):
            raise _fault(check) from None
        if not proxy.last:
            raise GraderError(f"{item.nodeid} never calls the student's code")
        return None


def _fault(check: Check) -> GraderError:
    return GraderError(f"{check.item.nodeid} is broken:\n{traceback.format_exc(limit=-3)}")
