"""Submissions that must not earn full marks: each catalogued mistake, and each common one."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import task_docs
from nearbayes.grading.compare import same
from nearbayes.grading.feedback.mistake_matching import rounded
from nearbayes.locale import tr
from nearbayes.text import Text

# The body of a task that makes each mistake. `right` is the solution's function.
_COMMON = {
    "not-implemented": "pass",
    "returns-none": "right(*args, **kwargs)",
    "forbidden-library": "import {forbidden}; {forbidden}.use(); return right(*args, **kwargs)",
    "rounds-result": "return rounded(right(*args, **kwargs))",
    "missing-validation": """try:
        return right(*args, **kwargs)
    except ValueError:
        return 0""",
    "mutates-input": """result = copy.deepcopy(right(*args, **kwargs))
    for argument in args:
        if isinstance(argument, list):
            argument.append(0)
        elif type(argument) is dict:
            argument.clear()
        elif hasattr(argument, "fill"):
            argument.fill(0)
    return result""",
}
_HELPERS = """
import copy

def rounded(value):
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [rounded(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value
"""
# Results that no check may crash on or give points to.
_JUNK = (
    "None",
    "0",
    "'text'",
    "[]",
    "[None, None]",
    "[[0.5, 'a'], [1], {}]",
    "{}",
    "float('nan')",
    "type('Equal', (), {'__eq__': lambda *_: True, '__ne__': lambda *_: False})()",
    "__import__('numpy').zeros((2, 2))",
)
_JUNK_FUNCTION = "def {task}(*args, **kwargs):\n    return {junk}\n"
_JUNK_CLASS = """class {task}:
    def __init__(self, *args, **kwargs): pass
    def __getattr__(self, name): return lambda *args, **kwargs: {junk}
"""
_FROM_THE_SOLUTION = tr("made from the solution")


class WrongSubmission(NamedTuple):
    """A whole file that makes one mistake in one task. `label` says which way of making it."""

    task: str
    mistake: str
    label: str | Text
    source: str


def junk_submissions(
    course: Course, assignment: Assignment
) -> Iterator[tuple[str, list[str], str]]:
    """Yield each constant result, the tasks that can return it, and a file in which they do."""
    functions, classes = (_tasks(course, assignment, k) for k in (ast.FunctionDef, ast.ClassDef))
    forms = dict.fromkeys(functions, _JUNK_FUNCTION) | dict.fromkeys(classes, _JUNK_CLASS)
    for junk in _JUNK if forms else ():
        yield junk, [*forms], "".join(form.format(task=t, junk=junk) for t, form in forms.items())


def wrong_submissions(
    course: Course, assignment: Assignment, catalogue: Catalogue
) -> Iterator[WrongSubmission]:
    solution = read_course_file(course.solution_path(assignment.name))
    if catalogue.implementations:
        mistakes = read_course_file(course.mistakes_path(assignment.name))
        for index, wrong in enumerate(catalogue.implementations):
            source = (
                f"{mistakes}\nexec({solution!r}, vars(catalogue.reference))\n"
                "globals().update(vars(catalogue.reference) | globals())\n"
                f"def {wrong.task}(*args, **kwargs):\n"
                f"    return catalogue.implementations[{index}].function(*args, **kwargs)\n"
            )
            label = getattr(wrong.function, "__name__", f"implementation {index}")
            yield WrongSubmission(wrong.task, wrong.mistake.id, label, source)
    docs = task_docs(course, assignment, "en")
    for task in _tasks(course, assignment, ast.FunctionDef):
        with course.beside_handouts(assignment.name):
            possible = _common_mistakes(assignment, catalogue, task, docs[task])
        for mistake in possible:
            body = _COMMON[mistake].format(forbidden=next(iter(assignment.forbidden), ""))
            source = (
                f"{_HELPERS}\nsolution = {{}}\nexec({solution!r}, solution)\n"
                "globals().update(solution | globals())\n"
                f"right = solution[{task!r}]\ndef {task}(*args, **kwargs):\n    {body}\n"
            )
            yield WrongSubmission(task, mistake, _FROM_THE_SOLUTION, source)


def _tasks(course: Course, assignment: Assignment, kind: type) -> list[str]:
    """Return the tasks that the solution defines with this kind of statement."""
    nodes = ast.parse(read_course_file(course.solution_path(assignment.name))).body
    names = {vars(node)["name"] for node in nodes if type(node) is kind}
    return [task for task in assignment.task_names if task in names]


def _common_mistakes(
    assignment: Assignment, catalogue: Catalogue, task: str, doc: str
) -> list[str]:
    """Return the common mistakes that a task can have, going by its docstring and its probes."""
    probes = catalogue.probes_of.get(task)
    inputs = probes.inputs() if probes else []
    used = deepcopy(inputs)
    results = [getattr(catalogue.reference, task)(*args) for args in used]
    is_mutable = any(isinstance(a, list | dict | np.ndarray) for args in inputs for a in args)
    possible = {
        "not-implemented": bool(inputs),
        "returns-none": any(result is not None for result in results),
        "forbidden-library": bool(assignment.forbidden),
        "missing-validation": bool(re.search(r"\b[Rr]ais\w+\W+(an? )?\W*ValueError", doc)),
        "mutates-input": is_mutable and repr(used) == repr(inputs),
        "rounds-result": any(not same(rounded(result, 3), result) for result in results),
    }
    return [mistake for mistake, can_occur in possible.items() if can_occur]
