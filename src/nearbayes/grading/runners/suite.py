"""Runs an assignment's pytest file on submissions."""

import re
from weakref import WeakKeyDictionary

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.grading.apart.reference import Reference, is_function
from nearbayes.grading.apart.runner import CheckRunner
from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.runners.usage import renaming_notes
from nearbayes.grading.scoring import TaskRun
from nearbayes.locale import tr
from nearbayes.text import Text, UserError


class Suite:
    """The tests of one assignment."""

    def __init__(self, course: Course, assignment: Assignment, seed: int, load: Load) -> None:
        self.reference = Reference(course, assignment)
        path = course.grader_path(assignment.name)
        if not path.is_file():
            problem = tr("The course has no grader {path}. Write it, or check --course.")
            raise UserError(problem.format(path=path))
        self.is_ordinary = is_ordinary(course, assignment.name)
        if self.is_ordinary:
            from nearbayes.grading.runners.ordinary import OrdinaryRunner

        runner = OrdinaryRunner if self.is_ordinary else CheckRunner
        self._runner = runner(course, assignment, seed, load, self.reference)
        self.checks = self._runner.checks
        for name in assignment.task_names:
            if not self.checks.get(name):
                problem = tr('{path}: no test is marked @task("{name}"). Add one.')
                raise UserError(problem.format(path=path, name=name))
        self._renamed: WeakKeyDictionary[LoadedSubmission, dict[str, dict[str, str]]]
        self._renamed = WeakKeyDictionary()

    def is_lendable(self, task: str) -> bool:
        """Whether other tasks may borrow the solution's version of a task that is wrong."""
        return not self.is_ordinary and is_function(self.reference, task)

    def run(self, task: str, loaded: LoadedSubmission) -> TaskRun:
        return self._runner.run(task, loaded, self._renamed.setdefault(loaded, {}))

    def notes(self, loaded: LoadedSubmission) -> list[Text]:
        """What the runs so far have found that costs no marks."""
        return renaming_notes(self._renamed.get(loaded, {}))


def is_ordinary(course: Course, name: str) -> bool:
    """Whether the test file imports the homework, or does without `@task`."""
    source = read_course_file(course.grader_path(name))
    imports = (
        rf"^\s*(from\s+{re.escape(name)}\s+import|import\s+([\w., ]+,\s*)?{re.escape(name)}\b)"
    )
    return bool(re.search(imports, source, re.M)) or not re.search(r"\btask\(", source)
