"""Small nbgrader courses for the cells runner, and ways to hand in their notebooks."""

import json
from copy import deepcopy

from shared_sandbox import sharing_sandboxes

from nearbayes.course import Course
from nearbayes.grading.opening import open_grader
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.submission.reader import Submission

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


def cell(source, name=None, kind="code", **settings):
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False) | settings
    metadata = {"nbgrader": {"schema_version": 3, "grade_id": name, **flags}} if name else {}
    made = {"cell_type": kind, "metadata": metadata, "source": source}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def answer(name, source):
    return cell(source, name, solution=True)


def graded(name, source, points=1):
    return cell(source, name, grade=True, locked=True, points=points)


def notebook(cells, language="python", kernel="python3"):
    spec = {"name": kernel, "display_name": kernel, "language": language}
    whole = {"cells": cells, "metadata": {"kernelspec": spec}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole).encode()


def open_course(root, files, config="", confined=None):
    """Write `source/hw/` and open its grader. A file is bytes, or a notebook's list of cells."""
    for name, content in files.items():
        path = root / "source" / "hw" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook(content) if isinstance(content, list) else content)
    (root / "nbgrader_config.py").write_text(config)
    course = Course(root)
    confined = not why_unconfinable() if confined is None else confined
    with sharing_sandboxes("nearbayes.grading.together.cells.grader"):
        return open_grader(course, course.assignment("hw"), confined=confined)


def hand_in(grader, files):
    """`files` are as for `open_course`, or the cells of hw.ipynb alone."""
    files = {"hw.ipynb": files} if isinstance(files, list) else files
    data = {name: notebook(c) if isinstance(c, list) else c for name, c in files.items()}
    return grader.grade(Submission("ann", "", files=data))


def name_of(made):
    return made["metadata"].get("nbgrader", {}).get("grade_id")


def edited(cells, **sources):
    """A copy in which these cells have other text, or are deleted if that is None."""
    copies = [c | {"source": sources.get(name_of(c), c["source"])} for c in deepcopy(cells)]
    return [made for made in copies if made["source"] is not None]


def scores(report):
    return {task.name: task.score for task in report.tasks}


def result(report, name):
    return next(task for task in report.tasks if task.name == name)


def notes(report):
    return " ".join(note.en for note in report.notes)


SOURCE = [
    cell("# Homework", kind="markdown"),
    cell("import math\nBASE = 2", "setup", locked=True),
    answer(
        "double",
        "def double(x):\n    ### BEGIN SOLUTION\n    return BASE * x\n    ### END SOLUTION",
    ),
    graded("test_double", "assert double(2) == 4\nassert double(0) == 0"),
    cell("Now roots.", kind="markdown"),
    answer("root", "def root(x):\n    ### BEGIN SOLUTION\n    return x**0.5\n    ### END SOLUTION"),
    graded("test_root", "assert root(9) == 3", 2),
    cell("Because of the model answer.", "why", "markdown", grade=True, solution=True, points=3),
    cell(
        "Be tidy.\n=== BEGIN MARK SCHEME ===\nOne for names.\n=== END MARK SCHEME ===",
        "style",
        "markdown",
        locked=True,
        task=True,
        points=1,
    ),
]
RELEASED = edited(
    SOURCE,
    double="def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    root="def root(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    why="YOUR ANSWER HERE",
    style="Be tidy.",
)
RIGHT = edited(
    RELEASED,
    double="def double(x):\n    return x * BASE",
    root="def root(x):\n    return math.sqrt(x)",
    why="Since $a<b$.",
)
FULL = {"test_double": 1, "test_root": 2, "why": 0, "style": 0}
