"""An assignment's pytest file, collected once and then run again for each student."""

import inspect
import os
import shlex
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import pytest
from _pytest.config import _prepareconfig

from nearbayes.course import Assignment, Course
from nearbayes.grading.checks import Failure
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.plugin import CHECK_CONTEXT, CheckContext, scoring
from nearbayes.grading.proxy import Raised, Stopped, StudentProxy
from nearbayes.grading.reference import Reference
from nearbayes.grading.scoring import Check, Miss, TaskRun
from nearbayes.report import GraderError
from nearbayes.sandbox.processes import SandboxError
from nearbayes.submission.reader import Submission
from nearbayes.text import Text, UserError

# Built-in plugins that would take over this process's output, signals or working folder.
_UNWANTED = """
    terminal capture logging warnings faulthandler cacheprovider stepwise doctest junitxml pastebin
    unraisableexception threadexception debugging subtests unittest setuponly setupplan legacypath
"""


class Suite:
    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        seed: int,
        load: Callable[[Submission], LoadedSubmission] | None = None,
    ) -> None:
        self.lendable = set(assignment.task_names)
        self.reference, self._seed = Reference(course, assignment), seed
        path = course.grader_path(assignment.name)
        self._session = _collect(path)
        self.checks: dict[str, list[Check]] = {name: [] for name in assignment.task_names}
        for item in self._session.items:
            rules = scoring(item)
            if not (isinstance(item, pytest.Function) and rules and rules.task in self.checks):
                tasks = ", ".join(assignment.task_names)
                raise UserError(f"{path}: mark {item.name} with @task and one of: {tasks}.")
            self.checks[rules.task].append(Check(item, rules, _title(item)))
        for name, checks in self.checks.items():
            if not checks:
                raise UserError(f'{path}: no test is marked @task("{name}"). Add one.')

    def notes(self, loaded: LoadedSubmission) -> list[Text]:
        return []

    def run(self, task: str, loaded: LoadedSubmission) -> TaskRun:
        checks = self.checks[task]
        run = TaskRun(sum(c.scoring.weight for c in checks), sum(c.fresh for c in checks))
        digest = loaded.submission.digest
        for check in checks:
            examiner = StudentProxy(loaded, check.scoring.seconds or loaded.assignment.seconds)
            try:
                name = check.item.name
                _run(check.item, CheckContext(name, examiner, self.reference, self._seed, digest))
            except Stopped:
                run.stop = examiner.last
                break
            except (Raised, AssertionError, pytest.fail.Exception) as error:
                if not examiner.last:
                    raise _fault(check) from None
                failure = error.with_traceback(None) if isinstance(error, Failure) else None
                run.misses.append(Miss(check, examiner.last, failure))
            except SandboxError:
                raise
            except (Exception, pytest.skip.Exception):
                raise _fault(check) from None
            else:
                if not examiner.last:
                    raise GraderError(f"{check.item.nodeid} never calls the student's code")
                run.add_pass(check, examiner.returned)
            run.mutation = run.mutation or examiner.mutation
        return run


def _run(item: pytest.Function, check_context: CheckContext) -> None:
    """Set up, call and tear down, without the reports that pytest would format on a failure."""
    item.config.stash[CHECK_CONTEXT] = check_context
    item._initrequest()
    # Resolving a fixture costs pytest more than a call of the student's code does, and ours are
    # plain functions of the check_context. Any other fixture is still pytest's to resolve.
    for name, definitions in item._fixtureinfo.name2fixturedefs.items():
        fixture = definitions[-1]
        if fixture.func.__module__ == CheckContext.__module__:
            item.funcargs[name] = (
                check_context if name == "check_context" else fixture.func(check_context)
            )
    item.funcargs["request"] = item._request
    hook = item.ihook
    try:
        hook.pytest_runtest_setup(item=item)
        item.runtest()
    finally:
        # Naming the module as what comes next keeps its wider-scoped fixtures alive.
        hook.pytest_runtest_teardown(item=item, nextitem=item.parent)


class _CollectionErrors:
    def __init__(self) -> None:
        self.found: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.found.append(report.longreprtext)


def _collect(path: Path) -> pytest.Session:
    """Nothing in the environment or the current folder may configure this session."""
    if not path.is_file():
        raise UserError(f"The course has no grader {path}. Write it, or check --course.")
    folder, errors = str(path.parent), _CollectionErrors()
    arguments = [str(path), "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    arguments += ["--disable-plugin-autoload", "--assert=plain", "--import-mode=importlib"]
    arguments += ["-o", f"pythonpath={shlex.quote(folder)}", "-p", "nearbayes.grading.plugin"]
    arguments += [f"-pno:{name}" for name in _UNWANTED.split()]
    outside = {
        name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")
    }
    try:
        config = _prepareconfig(arguments, [errors])
    finally:
        os.environ.update(outside)
    config._do_configure()
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    session.perform_collect()
    sys.modules.pop(path.stem, None)  # another course may have a grader of the same name
    if errors.found:
        raise UserError(f"The grader {path} cannot be loaded:\n{errors.found[0]}")
    return session


def _title(item: pytest.Function) -> Text:
    """A check's docstring: an English paragraph, then a Chinese one."""
    english, _, chinese = (inspect.getdoc(item.function) or item.name).partition("\n\n")
    return Text(english.replace("\n", " "), chinese.replace("\n", "") or english)


def _fault(check: Check) -> GraderError:
    return GraderError(f"{check.item.nodeid} is broken:\n{traceback.format_exc(limit=-3)}")
