"""Makes sure that the model answer passes on this machine, before a student loses a mark."""

from collections.abc import Callable, Collection

from nearbayes.course import Assignment, Course
from nearbayes.grading.loading import read_solution
from nearbayes.locale import tr
from nearbayes.report import Report
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.reader import Submission
from nearbayes.text import SPACE, Text, UserError

# Homework may use NumPy's compiled libraries where the model answer does not.
_LINEAR_ALGEBRA = """
import numpy
square = numpy.eye(200)
numpy.linalg.solve(square @ square, square)
"""
_SOLUTION_FAILS = tr(
    "Grading stopped, and nobody was marked down: the model answer to {task} fails on this "
    "machine too. {cause} Run `nearbayes course verify {assignment}` for the details."
)
_NUMPY_FAILS = tr(
    "Grading stopped, and nobody was marked down: NumPy's linear algebra does not work in the "
    "sandbox on this machine ({cause}). Install NumPy with pip, in a new virtual environment."
)


class MachineCheck:
    """Tries each task's model answer once, the first time that somebody fails that task."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        sandbox: Sandbox,
        mark: Callable[[Submission, Collection[str]], Report],
    ) -> None:
        self._course, self._assignment = course, assignment
        self._sandbox, self._mark = sandbox, mark
        self._proved: set[str] = set()

    def vouch_for(self, report: Report) -> None:
        """Raise `UserError` if the machine or the course may be the cause of a lost mark."""
        failed = {t.name for t in report.tasks if t.status not in ("passed", "missing")}
        if failed <= self._proved:
            return
        if not self._proved:
            self._try_numpy()
        solution = read_solution(self._course, self._assignment)
        result = self._mark(solution, failed - self._proved)
        for task in result.tasks:
            if task.status != "passed" and task.mistake != "forbidden-library":
                said = Text(*(" ".join(task.message(lang).split()) for lang in ("en", "zh")))
                cause = SPACE.join([said, *result.notes])
                raise UserError(
                    _SOLUTION_FAILS.format(
                        task=task.name, cause=cause, assignment=result.assignment
                    )
                )
        self._proved |= failed

    def _try_numpy(self) -> None:
        with self._sandbox.worker(megabytes=self._assignment.megabytes) as worker:
            reply = worker.run(_LINEAR_ALGEBRA, seconds=30)
        if cause := reply.limit or reply.error:
            raise UserError(_NUMPY_FAILS.format(cause=cause))
