"""Grades a submission to a pytest assignment: a submission in, a report out."""

import math
from collections.abc import Collection
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nearbayes.course import PUBLIC_SEED, Assignment, Course, Task
from nearbayes.grading.apart.reference import is_function
from nearbayes.grading.feedback.diagnosis import Diagnoser
from nearbayes.grading.feedback.missing_modules import explain_missing, missing_modules
from nearbayes.grading.loading import Given, LoadedSubmission
from nearbayes.grading.opening import Grader, sandbox_for
from nearbayes.grading.scoring import TaskRun
from nearbayes.grading.suite import Suite
from nearbayes.locale import tr
from nearbayes.report import GraderError, Report, TaskResult
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.reader import Submission
from nearbayes.text import COMMA, EMPTY, SPACE, Text, UserError

if TYPE_CHECKING:
    from nearbayes.grading.repair.locator import Locator

# Homework may use NumPy's compiled libraries where the model answer does not.
_LINEAR_ALGEBRA = """
import numpy
square = numpy.eye(200)
numpy.linalg.solve(square @ square, square)
"""
_NOT_MARKED = tr("Not marked yet. This is a written question, which staff mark by hand.")
_CARRIED = tr("This is right once {helpers} is. That mistake is charged there, not here.")
_MARKED_WITH = tr("(Marked with a correct {helpers}.)")
_SOLUTION_FAILS = tr(
    "Grading stopped, and nobody was marked down: the model answer to {task} fails on this "
    "machine too. {cause} Run `nearbayes course verify {assignment}` for the details."
)
_NUMPY_FAILS = tr(
    "Grading stopped, and nobody was marked down: NumPy's linear algebra does not work in the "
    "sandbox on this machine ({cause}). Install NumPy with pip, in a new virtual environment."
)


class PytestGrader(Grader):
    """The `Grader` of a pytest assignment.

    It keeps its sandbox and the collected checks from one submission to the next. It takes over a
    `sandbox` that was started for it, or else starts its own.
    """

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        seed: int = PUBLIC_SEED,
        confined: bool = True,
        sandbox: Sandbox | None = None,
    ) -> None:
        self._course, self._assignment = course, assignment
        self.warnings: tuple[Text, ...] = ()
        self.sandbox = sandbox or sandbox_for(course, assignment, confined)
        try:
            self._given = Given.of(course, assignment)
            self.suite = Suite(course, assignment, seed, self.load)
            self._diagnoser = Diagnoser(course, assignment, self.suite)
        except BaseException:
            self.sandbox.close()
            raise

    def grade(self, submission: Submission, only: Collection[str] = ()) -> Report:
        report = self.report_on(submission, only)
        for task in report.tasks:
            if task.needs_work and task.status != "missing":
                self._require_a_sound_solution(task.name)
        written = (
            TaskResult(task.name, 0, task.points, "unmarked", explanation=_NOT_MARKED)
            for task in self._assignment.written
            if not only
        )
        return replace(report, tasks=(*report.tasks, *written))

    def report_on(self, submission: Submission, only: Collection[str] = ()) -> Report:
        """Report as `grade` does, without asking whether the model answer passes."""
        tasks = [task for task in self._assignment.tasks if not only or task.name in only]
        if problem := submission.problem:
            results = (TaskResult(t.name, 0, t.points, "missing", None, problem) for t in tasks)
            notes = (*submission.notes, problem)
            name = self._assignment.name
            return Report(submission.student, name, tuple(results), notes, submission.file)
        with closing(self.load(submission)) as loaded:
            report = self._report(tasks, loaded)
            if not _may_need_its_main_guard(report, loaded):
                return report
        with closing(self.load(replace(submission, statements=submission.script))) as loaded:
            return max(report, self._report(tasks, loaded), key=_merit)

    def locate(self, submission: Submission, report: Report) -> Report:
        try:
            return self._locator.locate(submission, report) if report.next_task else report
        except (GraderError, SandboxError):  # the score stands without a line
            return report

    @cached_property
    def _locator(self) -> "Locator":
        from nearbayes.grading.repair.locator import Locator

        return Locator(self.suite, self.load)

    def load(self, submission: Submission) -> LoadedSubmission:
        return LoadedSubmission(self.sandbox, self._assignment, submission, self._given)

    def passes(self, submission: Submission, first: str = "") -> bool:
        """Whether it earns full marks. This tries the task `first`, and stops at one that fails."""
        tasks = sorted(self._assignment.task_names, key=lambda task: task != first)
        with closing(self.load(submission)) as loaded:
            return all(self.suite.run(t, loaded).flawless for t in tasks)

    def _require_a_sound_solution(self, task: str) -> None:
        """Raise `UserError` if the machine or the course may be the cause of a lost mark."""
        if cause := self._numpy_fault:
            raise UserError(_NUMPY_FAILS.format(cause=cause))
        run = self.suite.solution_run(task)
        if run.flawless or (run.stop and run.stop.reply.touched and run.disqualified):
            return  # the solution itself may use a forbidden library
        with closing(self.suite.load_solution()) as solution:
            result = self._failed(Task(task, 1), run, [], solution)
            said = Text(*(" ".join(result.message(lang).split()) for lang in ("en", "zh")))
            cause = SPACE.join([said, *solution.notes()])
        raise UserError(
            _SOLUTION_FAILS.format(task=task, cause=cause, assignment=self._assignment.name)
        )

    @cached_property
    def _numpy_fault(self) -> object:
        with self.sandbox.worker(megabytes=self._assignment.megabytes) as worker:
            reply = worker.run(_LINEAR_ALGEBRA, seconds=30)
        return reply.limit or reply.error

    def _report(self, tasks: list[Task], loaded: LoadedSubmission) -> Report:
        submission, known = loaded.submission, self._course.names
        results = self._score_all(tasks, loaded)
        for task, opinion in self.suite.opinions(loaded):
            results = [opinion.applied_to(each) if each.name == task else each for each in results]
        lost_marks = any(result.status != "passed" for result in results)
        missing = missing_modules(loaded.errors) if lost_marks else []
        absent = (explain_missing(module, known) for module in missing)
        return Report(
            submission.student,
            self._assignment.name,
            tuple(replace(result, answer=loaded.answer(result.name)) for result in results),
            (*submission.notes, *absent, *loaded.notes()),
            submission.file,
            tuple(name for name in missing if name not in known),
        )

    def _score_all(self, wanted: list[Task], loaded: LoadedSubmission) -> list[TaskResult]:
        """A wanted task's helpers are scored too, since its own score may depend on theirs."""
        needed = {task.name for task in wanted}
        if len(wanted) < len(self._assignment.tasks):
            needed.update(*(loaded.reaches(task.name) for task in wanted))
        results: dict[str, TaskResult] = {}
        for task in self._assignment.tasks:
            if task.name in needed:
                failed = [name for name, result in results.items() if result.status != "passed"]
                results[task.name] = self._score(task, loaded, failed)
        return [results[task.name] for task in wanted]

    def _score(self, task: Task, loaded: LoadedSubmission, failed: list[str]) -> TaskResult:
        run = self.suite.run(task.name, loaded)
        if run.flawless:
            score = task.points if run.share == 1 else round(task.points * run.share, 2)
            return TaskResult(task.name, score, task.points, "passed")
        loaded.errors += filter(None, (miss.exchange.reply.error for miss in run.misses))
        run, lent = self._follow_through(task.name, run, loaded, failed)
        if run.flawless:
            carried = _CARRIED.format(helpers=COMMA.join(lent))
            result = TaskResult(task.name, task.points, task.points, "passed", explanation=carried)
        else:
            result = self._failed(task, run, lent, loaded)
        loaded.restart()  # what a wrong function left behind must not change the next task's mark
        return result

    def _follow_through(
        self, task: str, run: TaskRun, loaded: LoadedSubmission, failed: list[str]
    ) -> tuple[TaskRun, list[str]]:
        """Try again with right versions of the earlier, failed tasks that this one calls.

        Returns the run that counts and the helpers that it was lent, which `loaded` keeps.
        """
        if not failed or run.disqualified or not (apart := self.suite.apart):
            return run, []
        calls = loaded.reaches(task) & self._given.parameters.keys()
        lendable = (name for name in failed if name in calls and is_function(apart.reference, name))
        helpers = [name for name in lendable if task not in loaded.reaches(name)]
        if not helpers:
            return run, []
        loaded.restart(self.suite.load_solution(), helpers)
        retry = self.suite.run(task, loaded)
        # On a tie the retry shows the task's own mistake, unless our helper did not suit it.
        if (retry.share, not retry.raised) >= (run.share, not run.raised):
            return retry, helpers
        loaded.restart()
        return run, []

    def _failed(
        self, task: Task, run: TaskRun, lent: list[str], loaded: LoadedSubmission
    ) -> TaskResult:
        if run.may_be_a_table and sum(c.is_fresh for c in self.suite.checks[task.name]) == 1:
            run.right_fresh_value = self.suite.is_partly_right(task.name, loaded)
        finding = self._diagnoser.diagnose(task.name, run, loaded)
        remark = [_MARKED_WITH.format(helpers=COMMA.join(lent))] if lent else []
        definitions = loaded.submission.bindings(task.name)
        line = finding.line or (definitions[-1].line if definitions else None)
        if finding.status == "failed" and not finding.mistake:
            line = None  # only a repair can say where an unnamed wrong value comes from
        return TaskResult(
            task.name,
            max(math.floor(task.points * run.share * 100 + 1e-9) / 100, 0.0),
            task.points,
            finding.status,
            finding.mistake,
            SPACE.join([finding.explanation, *remark]),
            finding.example,
            loaded.submission.place(line) if line else EMPTY,
            line,
            behaviour=finding.behaviour,
        )


def _may_need_its_main_guard(report: Report, loaded: LoadedSubmission) -> bool:
    """Whether a task that failed when imported could pass when the file is run as a script."""
    return bool(loaded.submission.script) and any(
        task.status == "error"
        or (task.status == "missing" and not task.mistake)
        or (task.status != "passed" and loaded.uses_variables(task.name))
        for task in report.tasks
    )


def _merit(report: Report) -> tuple[float, int]:
    """Of equal scores, the report with fewer errors says more about the student's real mistake."""
    return report.score, -sum(task.status == "error" for task in report.tasks)
