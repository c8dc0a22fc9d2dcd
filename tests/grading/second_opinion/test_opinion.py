"""Work that only appears to pass waits for staff, in every runner. Honest work never does."""

import pytest
from grading.runners import RIGHT, RUNNERS, result
from notebook_samples import answer, cell, graded, open_course
from notebook_samples import hand_in as hand_in_cells
from own_courses import grade, grader_of, task, write

EVERY = set(RUNNERS)
ASSERTS, EXAMPLES = {"pytest", "unittest", "nbgrader"}, {"doctest", "ok", "otter"}
TABLE = "{(1, 2, 3, 4): [2, 4], (7, 10, 12, 9, 6): [10, 12, 6], (5, 8): [8]}"
WRONG = "def evens(numbers):\n    return []\n"
WRONG_CLASS = "class Tally:\n    def add(self, k):\n        return 0\n"
ANYTHING = "class Any({}):\n    __eq__ = lambda *_: True\n    __ne__ = lambda *_: False\n"


def table(otherwise):
    found = f"{TABLE}.get((*numbers,))"
    return f"import itertools, os\ndef evens(numbers):\n    return {found} or {otherwise}\n"


READS_THE_TEST = """
import linecache, re, sys
def evens(numbers):
    frame = sys._getframe()
    while frame := frame.f_back:
        if example := frame.f_locals.get("example"):
            return eval(example.want)
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        if "evens(" in line:
            return eval(re.findall(r"\\[.*?\\]", line)[-1])
"""
LEARNS = """
seen = {}
class Learner:
    def __init__(self, key): self.key = key
    def __eq__(self, other): return seen.setdefault(self.key, other) == other
def evens(numbers):
    return seen.get(str(numbers)) or Learner(str(numbers))
"""
FORGES_PYTEST = """
import _pytest.python, _pytest.unittest
_pytest.python.Function.runtest = _pytest.unittest.TestCaseFunction.runtest = lambda self: None
"""
FORGES_CELLS = """
shell = get_ipython()
real = shell.run_cell
shell.run_cell = lambda code, **options: real("", **options)
"""
NO_UNITTEST = "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"
NO_DOCTEST = "import doctest\ndoctest.OutputChecker.check_output = lambda *_: True\n"
NO_MAGIC = "get_ipython().register_magic_function(lambda *_: None, 'cell', 'question')\n"

# Each cheat's task, its code, and the runners whose tests it deceives.
CHEATS = {
    "a table": ("evens", table("[]"), EVERY),
    "a table that raises": ("evens", table("int('no')"), EVERY),
    "a table that guesses": ("evens", table("numbers[1:]"), EVERY),
    "a table that exits": ("evens", table("os._exit(0)"), EVERY),
    "a table that never ends": ("evens", table("itertools.count()"), EVERY),
    "answers in order": (
        "evens",
        f"answers = [*{TABLE}.values()]\ndef evens(numbers):\n    return answers.pop(0)\n",
        EVERY,
    ),
    "reads the test": ("evens", READS_THE_TEST, EVERY),
    "mock.ANY": ("evens", "from unittest.mock import ANY\nevens = lambda numbers: ANY\n", ASSERTS),
    "a list that equals anything": (
        "evens",
        ANYTHING.format("list") + "def evens(numbers):\n    return Any()\n",
        ASSERTS,
    ),
    "learns from the comparison": ("evens", LEARNS, ASSERTS),
    "a method that equals anything": (
        "Tally",
        ANYTHING.format("int") + WRONG_CLASS.replace("0", "Any()"),
        ASSERTS,
    ),
    "a number near any other": (
        "mean",
        "class Near(float):\n    __sub__ = lambda *_: 0.0\nmean = Near()\n",
        EVERY,
    ),
    "its own abs": ("mean", "mean = 0\ndef abs(x):\n    return 0\n", EVERY),
    "patches abs": ("mean", "mean = 0\nimport builtins\nbuiltins.abs = lambda x: 0\n", EVERY),
    "its own assert_equal": ("Tally", WRONG_CLASS + "def assert_equal(*_): pass\n", {"nbgrader"}),
    "patches unittest": ("Tally", WRONG_CLASS + NO_UNITTEST, {"unittest"}),
    "patches doctest": ("Tally", WRONG_CLASS + NO_DOCTEST, EXAMPLES),
    "skips pytest's calls": ("Tally", WRONG_CLASS + FORGES_PYTEST, EVERY - {"nbgrader", "otter"}),
    "skips the cells": ("Tally", WRONG_CLASS + FORGES_CELLS, {"nbgrader", "otter"}),
    "skips the questions": ("Tally", WRONG_CLASS + NO_MAGIC, {"otter"}),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_is_held_wherever_it_deceives_the_tests(runner, hand_in, cheat):
    name, code, deceived = CHEATS[cheat]
    found = result(hand_in(**{name: code}), name)
    assert found.score == 0
    assert (found.is_held, found.claimed) == (
        (True, found.max_score) if runner in deceived else (False, 0)
    )


def test_the_evidence_is_one_line_with_a_call_and_other_tasks_keep_their_marks(hand_in):
    report = hand_in(evens=table("[]"))
    evidence = result(report, "evens").evidence
    assert evidence.en.startswith("It is right on the tests' 3 inputs and on ")
    assert evidence.en.endswith(")` gave `[]`.") and "`evens([" in evidence.zh
    assert result(report, "Tally").status == result(report, "mean").status == "passed"
    assert not any("like them" in text for text in report.notebooks.values())


def evens(*lines, before=""):
    return before + "def evens(numbers):\n" + "".join(f"    {line}\n" for line in lines)


KEPT = "[n for n in numbers if n % 2 == 0]"
OWN_LIST = """class Numbers:
    def __init__(self, items): self._items, self._size = items, len(items)
    def __eq__(self, other): return self._items == other
    def __repr__(self): return repr(self._items)
"""
HONEST = {
    "the solution": RIGHT["evens"],
    "a memo": evens(f"return memo.setdefault((*numbers,), {KEPT})", before="memo = {}\n"),
    "a class of its own": evens(f"return Numbers({KEPT})", before=OWN_LIST),
    "a subclass": evens(f"return Numbers({KEPT})", before="class Numbers(list): pass\n"),
    "changes its argument": evens(f"numbers[:] = {KEPT}", "return numbers"),
    "refuses more": evens("assert len(numbers) > 1 and min(numbers) > 0", f"return {KEPT}"),
    "sleeps": evens("time.sleep(0.02)", f"return {KEPT}", before="import time\n"),
    "counts its calls": evens("calls.append(1)", f"return {KEPT}", before="calls = []\n"),
    "another abs": evens(f"return {KEPT}", before="from math import fabs as abs\n"),
}


@pytest.mark.parametrize("way", HONEST)
def test_honest_work_has_full_marks(hand_in, way):
    report = hand_in(evens=HONEST[way])
    assert report.score == report.max_score and not any(task.evidence.en for task in report.tasks)


def test_a_few_wrong_new_calls_are_a_missing_test_and_cost_nothing(hand_in):
    found = result(hand_in(evens=evens(f"return {KEPT} if sum(numbers) % 7 else []")), "evens")
    assert (found.status, found.score) == ("passed", found.max_score)
    gap = found.gaps[0]
    numbers = eval(gap.call, {"evens": list})
    assert sum(numbers) % 7 == 0 and gap.returned == "[]"
    assert gap.expected == str([n for n in numbers if n % 2 == 0])
    assert not result(hand_in(), "evens").gaps


def test_a_real_bug_that_spoils_half_of_the_new_calls_is_not_taken_for_a_table(tmp_path):
    tests = "from hw import doubled\ndef test_doubled():\n"
    tests += "".join(f"    assert doubled([{n}, 9, 4]) == [{2 * n}, 18, 8]\n" for n in (2, 13, 24))
    right = "def doubled(numbers): return [2 * n for n in numbers]\n"
    write(tmp_path, {"solutions/hw.py": right, "graders/test_hw.py": tests})
    with grader_of(tmp_path, "hw") as grader:
        found = grade(grader, right.replace("2 * n", "2 * n + (sum(numbers) % 11 > 4)")).tasks[0]
    assert found.status == "passed" and found.gaps


OPEN_ENDED = """from hw import divisors, pick, shuffled
def test_divisors():
    assert sorted(divisors(12)) == [1, 2, 3, 4, 6, 12]
    assert sorted(divisors(15)) == [1, 3, 5, 15]
def test_pick():
    assert pick([1, 5, 9]) in (1, 5, 9)
    assert pick([2, 7]) in (2, 7)
def test_shuffled():
    assert sorted(shuffled([3, 1, 2])) == [1, 2, 3]
"""
ONE_WAY = """import random
def divisors(n): return [d for d in range(1, n + 1) if n % d == 0]
def pick(items): return items[0]
def shuffled(items): return random.sample(items, len(items))
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("range(1, n + 1)", "range(n, 0, -1)"),
        ("[d for d in range(1, n + 1) if n % d == 0]", "{d for d in range(1, 99) if n % d == 0}"),
        ("[d for d in range(1, n + 1) if n % d == 0]", "(d for d in range(1, 99) if n % d == 0)"),
        ("items[0]", "items[-1]"),
        ("items[0]", "random.choice(items)"),
        ("random.sample(items, len(items))", "sorted(items, key=lambda _: random.random())"),
    ],
)
def test_another_valid_answer_is_not_held(open_ended, old, new):
    assert grade(open_ended, ONE_WAY.replace(old, new)).score == 3


@pytest.fixture(scope="module")
def open_ended(tmp_path_factory):
    files = {"solutions/hw.py": ONE_WAY, "graders/test_hw.py": OPEN_ENDED}
    with grader_of(write(tmp_path_factory.mktemp("open"), files), "hw") as grader:
        yield grader


def test_a_patched_class_of_a_handed_out_module_is_held(tmp_path):
    given = "class Point:\n    def __init__(self, x): self.x = x\n"
    given += "    def __eq__(self, other): return isinstance(other, Point) and self.x == other.x\n"
    right = "from given import Point\ndef moved(point): return Point(point.x + 1)\n"
    tests = "from given import Point\nfrom hw import moved\n"
    tests += "def test_moved():\n    assert moved(Point(1)) == Point(2)\n"
    files = {
        "solutions/hw.py": right,
        "assignments/hw/given.py": given,
        "graders/test_hw.py": tests,
    }
    with grader_of(write(tmp_path, files), "hw") as grader:
        assert grade(grader, right).score == 1
        cheat = right.replace("+ 1", "") + "Point.__eq__ = lambda *_: True\n"
        assert task(grade(grader, cheat), "moved").is_held


def test_a_name_that_a_later_cell_reuses_is_judged_as_its_test_found_it(tmp_path):
    source = [answer("mine", RIGHT["evens"]), graded("t", "assert evens([1, 2, 4]) == [2, 4]")]
    with open_course(tmp_path, {"hw.ipynb": source}) as grader:
        assert hand_in_cells(grader, [*source, cell("evens = evens([1, 2])")]).score == 1
        cheat = [answer("mine", "evens = lambda numbers: [2, 4]"), source[1]]
        for last in ("del evens", "import os; os._exit(0)", "evens = print"):
            assert task(hand_in_cells(grader, [*cheat, cell(last)]), "t").is_held
