"""Runs an assignment's tests on submissions, and once for each task on its solution."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nearbayes.course import Assignment, Course
from nearbayes.course.listing import Check, list_tests
from nearbayes.grading.cases import Case
from nearbayes.grading.compare import same
from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.notation import show
from nearbayes.grading.scoring import TaskRun
from nearbayes.locale import tr
from nearbayes.submission.pick import read_solution
from nearbayes.submission.reader import Submission
from nearbayes.submission.statements import Statement
from nearbayes.text import COMMA, UserError

if TYPE_CHECKING:
    from nearbayes.grading.apart.runner import CheckRunner
    from nearbayes.grading.second_opinion.opinion import Opinion
    from nearbayes.grading.together.pytest_runner import PytestRunner

MAX_NEW_CALLS = 20


class Suite:
    """The tests of one assignment: those that run `apart` from homework, and `together` with it.

    `solution_run(task)` has the solution's verdict, what it used in each test, and its calls.
    """

    def __init__(self, course: Course, assignment: Assignment, seed: int, load: Load) -> None:
        layout = course.layout(assignment.name)
        self.solution, self._load = read_solution(layout, assignment), load
        self.solution_run = cache(lambda task: self._run_solution(task, self.solution))
        self.apart: CheckRunner | None = None
        self.together: PytestRunner | None = None
        if layout.checks:
            from nearbayes.grading.apart import runner

            self.apart = runner.CheckRunner(course, assignment, layout, seed)
        if layout.tests or not layout.checks:
            from nearbayes.grading.together import pytest_runner

            apart = {check.key for check in self.apart.checks} if self.apart else set()
            listed = list_tests(course, assignment.name, assignment.task_names)
            tests = [test for test in listed if test.key not in apart]
            self.together = pytest_runner.PytestRunner(
                layout, tests, seed, load(self.solution), load
            )
        self._runners = [each for each in (self.apart, self.together) if each]
        self.checks: dict[str, list[Check]] = {name: [] for name in assignment.task_names}
        for check in (check for each in self._runners for check in each.checks):
            if check.scoring.task not in self.checks:
                problem = tr("{path}: mark {test} with @task and one of: {tasks}.")
                test, tasks = check.key[0].rpartition("::")[2], COMMA.join(self.checks)
                raise UserError(problem.format(path=layout.grader_path, test=test, tasks=tasks))
            self.checks[check.scoring.task].append(check)
        for name in (name for name, checks in self.checks.items() if not checks):
            problem = tr('{path}: no test is marked @task("{name}"). Add one.')
            raise UserError(problem.format(path=layout.grader_path, name=name))

    def run(self, task: str, loaded: LoadedSubmission) -> TaskRun:
        return self._run(task, loaded, lambda: self.solution_run(task))

    def opinions(self, loaded: LoadedSubmission) -> Iterator[tuple[str, "Opinion"]]:
        """Yield what the second opinion says of the tests that ran together, each with its task."""
        return self.together.opinions(loaded) if self.together else iter(())

    def load_solution(self) -> LoadedSubmission:
        return self._load(self.solution)

    def cases(self, task: str, returning: bool = False) -> list[Case]:
        """Return the calls that a task makes of the solution: valid inputs that suit any student.

        With `returning`, those where it raises are left out.
        """
        made, names = self.solution_run(task).cases.values(), self.names(task)
        return [case for case, raised in made if case.name in names and not (returning and raised)]

    def names(self, task: str) -> set[str]:
        """Return the top-level names that a task is about: its own, or those that its tests use."""
        if self.solution.bindings(task):
            return {task}
        return set(filter(self.solution.bindings, self.solution_run(task).names))

    def is_partly_right(self, task: str, loaded: LoadedSubmission) -> bool:
        """Whether it is right on half of some new calls, with two different answers among them.

        This tells a function from a table where a task's only `rng` check has failed as a whole.
        """
        marker = Statement(f"_drawn_for = {loaded.submission.digest}", 1)  # so the inputs are new
        redrawn = replace(self.solution, statements=(*self.solution.statements, marker), script=())
        known, drawn = self.solution_run(task).cases, self._run_solution(task, redrawn).cases
        new = [c for key, (c, raised) in drawn.items() if key not in known and not raised]
        unseen, right = [case for case in new if case.name == task][:MAX_NEW_CALLS], []
        with closing(self.load_solution()) as solution:
            for case in unseen:
                got, expected = case.ask(loaded).reply, case.ask(solution).reply
                if got.limit:
                    return False
                if not (got.error or expected.error) and same(got.value, expected.value):
                    right.append(show(expected.value))
        return 2 * len(right) >= len(unseen) and len(set(right)) > 1

    def _run_solution(self, task: str, solution: Submission) -> TaskRun:
        with closing(self._load(solution)) as loaded:
            return self._run(task, loaded, None)

    def _run(
        self, task: str, loaded: LoadedSubmission, model: Callable[[], TaskRun] | None
    ) -> TaskRun:
        checks = self.checks[task]
        run = TaskRun(sum(c.scoring.weight for c in checks), sum(c.is_fresh for c in checks))
        for runner in self._runners:
            runner.run(task, loaded, run, model)
        return run
