"""Submissions that must not earn full marks: each catalogued mistake, and each common one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import task_docs
from nearbayes.grading.compare import same
from nearbayes.grading.mistake_matching import rounded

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
JUNK = (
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


class WrongSubmission(NamedTuple):
    task: str
    mistake: str
    label: str
    source: str


def wrong_submissions(
    course: Course, assignment: Assignment, catalogue: Catalogue
) -> Iterator[WrongSubmission]:
    solution = read_course_file(course.solution_path(assignment.name))
    if catalogue.implementations:
        mistakes = read_course_file(course.mistakes_path(assignment.name))
        for index, wrong in enumerate(catalogue.implementations):
            source = (
                f"{mistakes}\nexec({solution!r}, vars(catalogue.reference))\n"
                f"def {wrong.task}(*args, **kwargs):\n"
                f"    return catalogue.implementations[{index}].function(*args, **kwargs)\n"
            )
            label = getattr(wrong.function, "__name__", f"implementation {index}")
            yield WrongSubmission(wrong.task, wrong.mistake.id, label, source)
    for task, doc in task_docs(course, assignment, "en").items():
        for mistake in _common_mistakes(assignment, catalogue, task, doc):
            body = _COMMON[mistake].format(forbidden=next(iter(assignment.forbidden), ""))
            source = (
                f"{_HELPERS}\nsolution = {{}}\nexec({solution!r}, solution)\n"
                f"right = solution[{task!r}]\ndef {task}(*args, **kwargs):\n    {body}\n"
            )
            yield WrongSubmission(task, mistake, "made from the solution", source)


def _common_mistakes(
    assignment: Assignment, catalogue: Catalogue, task: str, doc: str
) -> list[str]:
    """Those that can occur on this task, going by its docstring and its probes."""
    probes = catalogue.probes_of.get(task)
    inputs = probes.inputs() if probes else []
    right = getattr(catalogue.reference, task, None)
    results = [right(*args) for args in inputs] if right else []
    possible = {
        "not-implemented": True,
        "returns-none": bool(inputs),
        "forbidden-library": bool(assignment.forbidden),
        "missing-validation": "ValueError" in doc,
        "mutates-input": any(isinstance(a, list | dict | np.ndarray) for i in inputs for a in i),
        "rounds-result": any(not same(rounded(result, 3), result) for result in results),
    }
    return [mistake for mistake, can_occur in possible.items() if can_occur]
