"""Runs a test file that was written for plain pytest, and imports the homework by its name.

The file is imported afresh for each submission and run in its own order, so each test has the
verdict that pytest would give it. The solution is run first, which sets each test's limits.
"""

from contextlib import closing
from functools import cached_property
from typing import Any

from nearbayes.course import Assignment, Course
from nearbayes.course.listing import Key, list_tests
from nearbayes.grading.apart.reference import Reference
from nearbayes.grading.checks import Scoring
from nearbayes.grading.feedback.wording import limit_phrase
from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.plugin import scoring
from nearbayes.grading.runners import usage
from nearbayes.grading.runners.failures import title_of
from nearbayes.grading.runners.ordinary.file_run import FileRun, Limits, Outcome
from nearbayes.grading.runners.ordinary.files import SharedFiles
from nearbayes.grading.runners.usage import Usage
from nearbayes.grading.scoring import Check, Miss, TaskRun
from nearbayes.locale import tr
from nearbayes.sandbox.protocol import EVERY_PERMISSION
from nearbayes.text import COMMA, SPACE, Text, UserError

# Each time-out halves the least time that later tests get, down to this share of the default.
_LEAST_SHARE = 1 / 16
_MAX_NAMED = 10
_FOR_THE_SOLUTION = Limits(usage.SOLUTION_SECONDS, EVERY_PERMISSION, usage.SOLUTION_BYTES, 2**24)
_SOLUTION_FAILS = tr(
    "Grading stopped, and nobody was marked down: the solution fails {test} in the sandbox. "
    "{cause} Any files that it needs belong in assignments/{name}/, and docs/pytest.md lists what "
    "a test cannot do here."
)
_OTHERS_FAIL = tr("It also fails {tests}.")
_ALL_SKIPPED = tr(
    "Grading stopped: on the solution, every test of {tasks} skips itself, so everyone would pass. "
    "Install what those tests need, or mark them with @pytest.mark.skip."
)
_UNUSED = tr(
    "Grading stopped: {path} never uses the homework, so everyone would pass. It must get the "
    "code with `import {name}` or `from {name} import ...`."
)


class OrdinaryRunner:
    """Runs the whole file on a submission, and adds up the tests of each task."""

    def __init__(
        self, course: Course, assignment: Assignment, seed: int, load: Load, reference: Reference
    ) -> None:
        self._course, self._assignment, self._seed = course, assignment, seed
        self._load, self._reference = load, reference
        self._files = SharedFiles(course, assignment.name, reference.__solution__)
        self._tests: dict[Key, Check] = {}
        self.checks: dict[str, list[Check]] = {name: [] for name in assignment.task_names}
        for test in list_tests(course, assignment.name, assignment.task_names):
            if test.task not in self.checks:
                problem = tr("{path}: mark {test} with @task and one of: {tasks}.")
                path, tasks = course.grader_path(assignment.name), COMMA.join(self.checks)
                raise UserError(problem.format(path=path, test=test.item.name, tasks=tasks))
            rules = scoring(test.item) or Scoring(test.task, 1, None, False, None)
            self._tests[test.key] = Check(test.item, rules, title_of(test.item))
            self.checks[test.task].append(self._tests[test.key])
        self._latest: LoadedSubmission | None = None
        self._unread: dict[str, TaskRun] = {}

    def run(self, task: str, loaded: LoadedSubmission, renamed: dict[str, Any]) -> TaskRun:
        """Return one task's run. The whole file runs, and again only if a task is asked twice."""
        if loaded is not self._latest or task not in self._unread:
            outcomes = self._run_file(loaded, self._model)
            self._latest = loaded
            self._unread = {name: self._total(name, outcomes) for name in self.checks}
            for outcome in outcomes.values():
                renamed |= outcome.proxy.renamed
        return self._unread.pop(task)

    @cached_property
    def _model(self) -> dict[Key, Outcome]:
        """The solution's outcome in each test. Raises `UserError` if they cannot judge others."""
        with closing(usage.load_solution(self._course, self._assignment, self._load)) as loaded:
            outcomes = self._run_file(loaded, None)
        name = self._assignment.name
        if failed := [key for key, outcome in outcomes.items() if outcome.verdict == "failed"]:
            test, *others = (self._tests[key].item.nodeid for key in failed[:_MAX_NAMED])
            more = [_OTHERS_FAIL.format(tests=COMMA.join(others))] if others else []
            cause = SPACE.join([self._cause(outcomes[failed[0]]), *more])
            raise UserError(_SOLUTION_FAILS.format(test=test, cause=cause, name=name))
        passed = {self._tests[k].scoring.task for k, o in outcomes.items() if o.verdict == "passed"}
        if skipped := [task for task in self.checks if task not in passed]:
            raise UserError(_ALL_SKIPPED.format(tasks=COMMA.join(skipped)))
        if not any(proxy.last for proxy in (self._importer, *(o.proxy for o in outcomes.values()))):
            raise UserError(_UNUSED.format(path=self._course.grader_path(name), name=name))
        return outcomes

    def _cause(self, outcome: Outcome) -> Text:
        if (stop := outcome.proxy.stop) and stop.reply.limit:
            did = limit_phrase(stop.reply.limit, self._assignment)
            return tr("It {did}.").format(did=did)
        return Text.verbatim(f"{outcome.error}.")

    def _run_file(
        self, loaded: LoadedSubmission, model: dict[Key, Outcome] | None
    ) -> dict[Key, Outcome]:
        """Run every test. When the worker dies, the rest get a new one and a new import."""
        outcomes: dict[Key, Outcome] = {}
        self._files.is_solution = model is None
        least = 1.0

        def limits(key: Key) -> Limits:
            if model is None:
                return _FOR_THE_SOLUTION
            found = Usage.of(model[key].proxy)
            seconds = found.time_limit(self._assignment, self._tests[key].scoring, least)
            own = usage.TIMES_SLOWER * model[key].own_seconds
            return Limits(
                seconds, found.permissions, found.max_bytes, found.printing, model[key].results, own
            )

        while waiting := [key for key in self._tests if key not in outcomes]:
            file_run = FileRun(self._course, loaded, self._reference, self._seed, self._files)
            outcomes |= file_run.run(waiting, limits, self._import_limits(model))
            if model is None:
                self._importer = file_run.importer
            least = max(least / 2, _LEAST_SHARE)
        return outcomes

    def _import_limits(self, model: dict[Key, Outcome] | None) -> Limits:
        if model is None:
            return _FOR_THE_SOLUTION
        found = Usage.of(self._importer)
        seconds = max(self._assignment.seconds, usage.TIMES_SLOWER * found.seconds)
        return Limits(seconds, found.permissions, found.max_bytes, found.printing)

    def _total(self, task: str, outcomes: dict[Key, Outcome]) -> TaskRun:
        """Add up a task's tests, without those that skip themselves on the solution."""
        counted = {
            key: check
            for key, check in self._tests.items()
            if check.scoring.task == task and self._model[key].verdict == "passed"
        }
        checks = counted.values()
        run = TaskRun(sum(c.scoring.weight for c in checks), sum(c.fresh for c in checks))
        stops = []
        for key, check in counted.items():
            outcome = outcomes[key]
            if outcome.verdict == "passed":
                run.add_pass(check, returned=True)
            elif outcome.proxy.stop and outcome.proxy.stop.reply.uncallable is None:
                stops.append(outcome.proxy.stop)
            else:
                run.misses.append(Miss(check, outcome.exchange, outcome.failure))
        absent = [m.exchange for m in run.misses if m.exchange.reply.uncallable is not None]
        if not run.passed:  # a missing name costs a task's every point only if no test passes
            stops += [exchange for exchange in absent if exchange.call.name == task]
        run.stop = min(stops, key=lambda stop: bool(stop.reply.limit), default=None)
        return run
