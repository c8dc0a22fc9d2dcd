"""Tests that have Gradescope's decorators score as its own runner scores them."""

import io
import json
import sys
import unittest
from types import ModuleType

import msgspec
import pytest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from own_courses import grade, grader_of, write

RIGHT = """
def add(a, b): return a + b
def median(v): return (sorted(v)[len(v) // 2] + sorted(v)[(len(v) - 1) // 2]) / 2
"""
TESTS = """
import unittest
from gradescope_utils.autograder_utils.decorators import *
from calc import add, median

class Test(unittest.TestCase):
    @weight(1.5)
    @number("1.1")
    def test_add(self):
        self.assertEqual(add(1, 2), 3)

    def test_add_without_a_weight(self):
        self.assertEqual(add(0, 0), 0)

    @weight(2)
    @hide_errors("Think of negative numbers.")
    def test_add_negative(self):
        self.assertEqual(add(-7351, 1), -7350)

    @weight(9)
    @visibility("hidden")
    def test_median_even(self):
        self.assertEqual(median([4040, 1010, 3030, 2020]), 2525)

    @partial_credit(4)
    def test_median_partly(self, set_score=None):
        set_score(2 * sum(median(v) == m for v, m in [([1, 2], 1.5), ([3, 1, 2], 2)]))

    @leaderboard("speed")
    def test_median_speed(self, set_leaderboard_value=None):
        set_leaderboard_value(median([5]))
"""
UPPER = RIGHT + "def median(v): return sorted(v)[len(v) // 2]\n"
WORK = [
    RIGHT,
    UPPER,
    RIGHT.replace("a + b", "a - b"),
    RIGHT.replace("a + b", "abs(a + b)"),
    RIGHT + "def median(v): return 0\n",
    RIGHT + "def median(v): raise ValueError\n",
]


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    files = {"solutions/calc.py": RIGHT, "graders/calc/tests/test_calc.py": TESTS}
    with grader_of(write(tmp_path_factory.mktemp("course"), files), "calc") as opened:
        yield opened


@pytest.mark.parametrize("work", WORK)
def test_the_score_is_gradescopes(grader, monkeypatch, work):
    calc, tests, written = ModuleType("calc"), ModuleType("tests"), io.StringIO()
    monkeypatch.setitem(sys.modules, "calc", calc)
    exec(work, vars(calc))
    exec(TESTS, vars(tests))
    JSONTestRunner(stream=written).run(unittest.defaultTestLoader.loadTestsFromModule(tests))
    report = grade(grader, work)
    assert (report.score, report.max_score) == (json.loads(written.getvalue())["score"], 16.5)


def test_nothing_hidden_is_shown_even_to_homework_that_looks_for_it(grader):
    spy = "def median(v):\n    print(v, open('tests/test_calc.py').read()[400:])\n    v.nope\n"
    said = msgspec.json.encode(grade(grader, RIGHT + spy)).decode()
    assert "partial_credit" in said and "4040" not in said and "2525" not in said
    said = msgspec.json.encode(grade(grader, RIGHT.replace("a + b", "abs(a + b)"))).decode()
    assert "Think of negative numbers." in said and "735" not in said
