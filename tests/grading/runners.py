"""One small assignment, written for each runner whose tests run together with the homework."""

import json

from notebook_samples import answer, cell, graded, hand_in, notebook, open_course
from own_courses import grade, grader_of, write

RIGHT = {
    "evens": "def evens(numbers):\n    return [n for n in numbers if n % 2 == 0]\n",
    "Tally": """class Tally:
    def __init__(self):
        self.n = 0

    def add(self, k):
        self.n += k
        return self.n
""",
    "mean": "mean = 2.5\n",
}
# The statements that lead up to each comparison, and its two sides. The last of `evens` is hidden.
CASES = {
    "evens": [
        ("pass", "evens([1, 2, 3, 4])", "[2, 4]"),
        ("pass", "evens([7, 10, 12, 9, 6])", "[10, 12, 6]"),
        ("pass", "evens([5, 8])", "[8]"),
    ],
    "Tally": [("tally = Tally(); _ = tally.add(3)", "tally.add(4)", "7")],
    "mean": [("pass", "abs(mean - 2.5) < 0.01", "True")],
}
RUNNERS = ("pytest", "unittest", "doctest", "ok", "nbgrader", "otter")


def module(**parts):
    return "\n".join((RIGHT | parts).values())


def _asserts(task, indent, form="assert {} == {}"):
    lines = (
        f"{before}; " + (f"assert {got}" if want == "True" else form.format(got, want))
        for before, got, want in CASES[task]
    )
    return "".join(f"{indent}{line}\n" for line in lines)


def _examples(task):
    return [f">>> {before}\n>>> {got}\n{want}\n" for before, got, want in CASES[task]]


def _ok_test(task):
    cases = [{"code": code, "hidden": n == 2} for n, code in enumerate(_examples(task))]
    return {"name": task, "points": 1, "suites": [{"cases": cases}]}


def _files(runner):
    files, header = {"solutions/hw.py": module()}, "from hw import *\n"
    if runner == "pytest":
        tests = (f"def test_{task}():\n{_asserts(task, '    ')}" for task in CASES)
        return files | {"graders/test_hw.py": header + "".join(tests)}
    if runner == "unittest":
        form = "self.assertEqual({}, {})"
        tests = (f"    def test_{t}(self):\n{_asserts(t, ' ' * 8, form)}" for t in CASES)
        header += "import unittest\nclass Test(unittest.TestCase):\n"
        return files | {"graders/hw/test.py": header + "".join(tests)}
    if runner == "ok":
        tests = {
            f"graders/hw/tests/{t}.py": f"OK_FORMAT = True\ntest = {_ok_test(t)}" for t in CASES
        }
        return files | tests
    docs = {task: json.dumps("".join(_examples(task))) for task in CASES}
    parts = {t: RIGHT[t].replace(":\n", f":\n    {docs[t]}\n", 1) for t in ("evens", "Tally")}
    return {"solutions/hw.py": f"{docs['mean']}\n{module(**parts)}"}


def _cells(runner, parts):
    if runner == "otter":
        made = [cell("import otter\ngrader = otter.Notebook()")]
        for task, code in parts.items():
            made += [cell(code), cell(f"grader.check({task!r})")]
        whole = json.loads(notebook(made))
        whole["metadata"]["otter"] = {"OK_FORMAT": True, "tests": {t: _ok_test(t) for t in CASES}}
        return json.dumps(whole).encode()
    made = [cell("from numpy.testing import assert_equal")]
    for task, code in parts.items():
        lines = _asserts(task, "", "assert_equal({}, {})" if task == "Tally" else "assert {} == {}")
        lines = lines.splitlines()
        hidden = ["### BEGIN HIDDEN TESTS", *lines[2:], "### END HIDDEN TESTS"]
        made += [answer(f"my_{task}", code), graded(task, "\n".join(lines[:2] + hidden))]
    return made


def open_runner(root, runner, seconds=None):
    """Return the grader, and a function that grades these parts in place of the right ones."""
    if runner in ("nbgrader", "otter"):
        config = f"c.Execute.timeout = {seconds}" if seconds else ""
        grader = open_course(root, {"hw.ipynb": _cells(runner, RIGHT)}, config)
        return grader, lambda **parts: hand_in(grader, {"hw.ipynb": _cells(runner, RIGHT | parts)})
    settings = {"assignments/hw.yaml": f"seconds: {seconds}\nmegabytes: 300"} if seconds else {}
    grader = grader_of(write(root, _files(runner) | settings), "hw")
    return grader, lambda **parts: grade(grader, module(**parts))


def result(report, task):
    """A module's own doctests are named after the assignment."""
    return next(each for each in report.tasks if each.name in (task, task.replace("mean", "hw")))
