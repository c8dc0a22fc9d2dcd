"""Submissions that must not earn full marks: constant results, and each catalogued mistake."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import starter_files, task_docs
from nearbayes.course.layout import Files
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.text import Text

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
_NEVER_RAISING = """
def {task}(*args, _right={task}, **kwargs):
    try:
        return _right(*args, **kwargs)
    except ValueError:
        return 0
"""
_FROM_THE_SOLUTION = tr("made from the solution")


class WrongSubmission(NamedTuple):
    """The files of work that makes one mistake in one task. `label` says how it makes it."""

    task: str
    mistake: str
    label: str | Text
    files: Files


def junk_submissions(
    course: Course, assignment: Assignment
) -> Iterator[tuple[str, list[str], Files]]:
    """Yield each constant result, the tasks that can return it, and a stub in which they do."""
    tasks, stub = list(_definitions(course, assignment)), starter_files(course, assignment, "en")
    for junk in _JUNK if tasks else ():
        files = dict(stub)
        for path, node in tasks:
            form = _JUNK_CLASS if isinstance(node, ast.ClassDef) else _JUNK_FUNCTION
            files[path] += b"\n" + form.format(task=node.name, junk=junk).encode()
        yield junk, [node.name for _, node in tasks], files


def wrong_submissions(
    course: Course, assignment: Assignment, catalogue: Catalogue
) -> Iterator[WrongSubmission]:
    """Yield each catalogued mistake, and each task without the `ValueError` that it promises."""
    solution = course.layout(assignment.name).solution
    for index, wrong in enumerate(catalogue.implementations):
        source = (
            f"{read_course_file(course.mistakes_path(assignment.name))}\n"
            f"exec({decode(solution[assignment.file])!r}, vars(catalogue.reference))\n"
            "globals().update(vars(catalogue.reference) | globals())\n"
            f"def {wrong.task}(*args, **kwargs):\n"
            f"    return catalogue.implementations[{index}].function(*args, **kwargs)\n"
        )
        label = getattr(wrong.function, "__name__", f"implementation {index}")
        files = solution | {assignment.file: source.encode()}
        yield WrongSubmission(wrong.task, wrong.mistake.id, label, files)
    docs = task_docs(course, assignment, "en")
    for path, node in _definitions(course, assignment):
        promises = re.search(r"\b[Rr]ais\w+\W+(an? )?\W*ValueError", docs[node.name])
        if promises and isinstance(node, ast.FunctionDef):
            source = decode(solution[path]) + _NEVER_RAISING.format(task=node.name)
            files = solution | {path: source.encode()}
            yield WrongSubmission(node.name, "missing-validation", _FROM_THE_SOLUTION, files)


def _definitions(
    course: Course, assignment: Assignment
) -> Iterator[tuple[str, ast.FunctionDef | ast.ClassDef]]:
    """Yield the solution's functions and classes that are tasks, each with its module's path."""
    layout, tasks = course.layout(assignment.name), assignment.task_names
    for path in layout.modules:
        for node in ast.parse(decode(layout.solution[path])).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in tasks:
                yield path, node
