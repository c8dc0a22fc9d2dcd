"""A new assignment: four small files that already pass `course verify`, ready to be edited."""

import keyword
import re
from pathlib import Path

from nearbayes.authoring.stubs import build
from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.text import UserError

# Not a conftest.py: pytest would then take `--submission FILE` for a path, and run the one there.
PYTEST_INI = "[pytest]\naddopts = -p nearbayes.grading.plugin\n"
_FILES = {
    "solutions/{name}.py": '''\
"""Averages. Inputs are non-empty lists of numbers; leave them unchanged."""


def {name}_mean(values: list[float]) -> float:
    """Return the mean of the n values.

        mean = (sum of the values) / n

    >>> {name}_mean([1, 2, 6])
    3.0
    """
    ### BEGIN SOLUTION
    return sum(values) / len(values)
    ### END SOLUTION
''',
    "assignments/{name}.yaml": """\
title:
  en: Averages
  zh: 平均数
order: {order}
preload: []    # modules to import once, before any homework runs
forbidden: []  # libraries that a task earns nothing for using
zh: |
  平均数。输入是非空的数字列表，请不要修改它。
tasks:
  - name: {name}_mean
    points: 10
    zh: |
      返回 n 个数的平均值。

          平均值 = 总和 / n
    hints:
      - en: Share the total out equally.
        zh: 把总和平均分成若干份。
      - en: You need the built-in functions sum and len.
        zh: 会用到内置函数 sum 和 len。
""",
    "graders/test_{name}.py": '''\
from nearbayes.grading.checks import expect, task


@task("{name}_mean")
def test_worked_example(student):
    """The mean of 1, 2 and 6 is 3."""
    expect(student.{name}_mean([1, 2, 6]), 3.0)


# `rng` gives each submission inputs of its own, so copied answers pass only the check above.
@task("{name}_mean", weight=6)
def test_ordinary_values(student, reference, rng):
    """A few whole numbers give their mean."""
    for length in (3, 4):
        values = rng.integers(1, 100, length).tolist()
        values[0] += (1 - sum(values)) % length  # so that the mean is never whole
        expect(student.{name}_mean(values), reference.{name}_mean(values))


@task("{name}_mean", weight=3)
def test_random_values(student, reference, rng):
    """Lists of any length work."""
    for length in (1, 2, 7, 30):
        values = rng.uniform(-10, 10, length).round(2).tolist()
        expect(student.{name}_mean(values), reference.{name}_mean(values))
''',
    "graders/mistakes/{name}.py": """\
from nearbayes.catalogue import Catalogue

catalogue = Catalogue()


@catalogue.probes("{name}_mean")
def small_lists(rng):
    yield ([1, 2],)
    yield ([1, 2, 6],)
    yield ([0, 0, 1],)
    yield ([4, 1, 2],)
    yield ([5],)


@catalogue.mistake(
    "floor-division",
    "Your division drops the fraction. In Python, // rounds down.",
    "你的除法丢掉了小数部分。Python 中的 // 会向下取整。",
).on("{name}_mean")
def floor_division(values):
    return sum(values) // len(values)
""",
}


def new_assignment(root: Path, name: str) -> list[Path]:
    """Write the files under `root`, which need not be a course yet, and return their paths."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or keyword.iskeyword(name):
        problem = tr("{name!r} cannot name a Python file. Use a-z, digits and _, as in svm_1.")
        raise UserError(problem.format(name=name))
    solution, grader = root / f"solutions/{name}.py", root / f"graders/test_{name}.py"
    if solution.exists() and not grader.exists():
        problem = tr("{path} exists. To write its grader, run: nearbayes course draft {name}")
        raise UserError(problem.format(path=solution, name=name))
    files = {root / path.format(name=name): text for path, text in _FILES.items()}
    stub = root / "assignments" / f"{name}.py"
    if taken := [path for path in (*files, stub) if path.exists()]:
        raise UserError(tr("{path} already exists. Choose another name.").format(path=taken[0]))
    if not (settings := root / "graders" / "pytest.ini").exists():
        files[settings] = PYTEST_INI
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    order = max((a.order for a in Course(root).assignments.values()), default=0) + 1
    for path, text in files.items():
        path.write_text(text.format(name=name, order=order), encoding="utf-8")
    build(Course(root))
    return [*files, stub]
