"""Every test that its own runner would run counts, or grading stops and says why."""

import json

import pytest
from own_courses import grade, grader_of, write

from nearbayes.submission.pick import read_files
from nearbayes.text import UserError

RIGHT = '''def f(x):
    """
    >>> f(1)
    2
    """
    return x + 1
def g(x): return x
class Card:
    def power(self):
        """
        >>> Card().power()
        3
        """
        return 3
'''
WRONG = RIGHT.replace("x + 1", "x").replace("return 3", "return 0")
TEST = "import doctest, hw\ndef test_g(): assert hw.g(1) == 1\n"
LOADER = "def load_tests(_, tests, __):\n    tests.addTests(doctest.DocTestSuite(hw))\n"
QUIZ = "test = {'points': 2, 'suites': [{'type': 'concept', 'scored': True, 'cases': [{}]}]}"
GRADESCOPE = """import unittest, hw
from gradescope_utils.autograder_utils.decorators import *
def timed(test):
    def inner(self): return test(self)
    return inner
class Test(unittest.TestCase):
    @weight(2)
    @timed
    def test_f(self): self.assertEqual(hw.f(1), 2)
"""
HIDDEN = """    @weight(1)
    @visibility("hidden")
    @timed
    def test_secret(self): self.assertEqual(hw.f(86420), 86421)
"""
PENALTY = """    @partial_credit(0)
    def test_style(self, set_score=None): set_score(-("eval" in hw.f.__code__.co_names))
"""


def ok_file(*names):
    kinds = {"hw.py": "doctest", "tests/*.py": "ok_test"}
    return json.dumps({"name": "hw", "tests": kinds, "default_tests": names})


def settings(line):
    return {"test_hw.py": TEST, "pytest.ini": f"[pytest]\n{line}\n"}


def opened(root, tests):
    files = {f"graders/hw/{path}": text for path, text in tests.items()}
    return grader_of(write(root, files | {"solutions/hw.py": RIGHT}), "hw")


@pytest.mark.parametrize(
    ("tests", "right", "wrong"),
    [
        ({"hw.ok": ok_file("f", "Card.power")}, 2, 0),
        ({"hw.ok": ok_file("f", "quiz"), "tests/quiz.py": QUIZ}, 3, 2),
        ({"test_hw.py": TEST + LOADER}, 3, 1),
        ({"test_hw.py": TEST, "test_f.txt": ">>> from hw import f\n>>> f(2)\n3\n"}, 2, 1),
        ({"test_f.txt": ">>> from hw import f\r\n>>> f(2)\r\n3\r\n"}, 1, 0),
        (settings("addopts = --doctest-modules"), 3, 1),
        (settings("addopts = -n 2 --cov=hw --junitxml=out.xml"), 1, 1),
        (settings("testpaths = test_hw.py") | {"old/test_old.py": TEST}, 1, 1),
    ],
)
def test_the_tests_of_the_own_runner_count(tmp_path, tests, right, wrong):
    with opened(tmp_path, tests) as grader:
        reports = [grade(grader, work) for work in (RIGHT, WRONG)]
    assert [(each.score, each.max_score) for each in reports] == [(right, right), (wrong, right)]


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ({"hw.ok": ok_file("f", "Card.cost")}, "Card.cost"),
        ({"test_hw.py": TEST + "def load_tests(*_): pass\n"}, "load_tests"),
        (settings("minversion = 99"), "minversion"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(tmp_path, tests, said):
    with pytest.raises(UserError, match=said):
        opened(tmp_path, tests)


def test_a_skipped_doctest_and_a_private_helpers_earn_nothing(tmp_path):
    more = 'def _h():\n    ">>> _h()"\ndef k():\n    ">>> k()  # doctest: +SKIP"\n'
    with grader_of(write(tmp_path, {"solutions/hw.py": RIGHT + more}), "hw") as grader:
        report = grade(grader, RIGHT)
    assert report.score == report.max_score == 2


def test_a_test_of_no_weight_may_set_a_penalty(tmp_path):
    with opened(tmp_path, {"test_hw.py": GRADESCOPE + PENALTY}) as grader:
        works = RIGHT, RIGHT.replace("x + 1", "eval('x + 1')")
        assert [grade(grader, work).score for work in works] == [2, 1]


def test_a_hidden_test_stays_hidden_behind_any_decorator(tmp_path):
    with opened(tmp_path, {"test_hw.py": GRADESCOPE + HIDDEN}) as grader:
        spy = grade(grader, "def f(x): return open('test_hw.py').read()[-60:]\n")
    assert spy.tasks[0].example.call == "f(1)" and "8642" not in repr(spy)


def test_a_students_files_may_have_any_name_but_do_not_join_the_tests(tmp_path):
    solution = {"solutions/hw/pk/__init__.py": "", "solutions/hw/pk/a.py": "def f(): return 1\n"}
    test = {"graders/hw/tests/test_a.py": "from pk.a import f\ndef test_f(): assert f() == 1\n"}
    work = {
        "pk/a.py": b"from .prime_test import one\ndef f(): return one\n",
        "pk/prime_test.py": b"one = 1\n",
        "tests/__init__.py": b"raise SystemExit\n",
    }
    with grader_of(write(tmp_path, solution | test), "hw") as grader:
        assert grader.grade(read_files("", work, grader._assignment)).score == 1


def test_an_assertion_in_a_long_loop_still_fails(tmp_path):
    test = "import hw\ndef test_g():\n    for n in range(3000):\n        assert hw.g(x=n) == n\n"
    with opened(tmp_path, {"test_hw.py": test}) as grader:
        works = "def g(y): return y\n", "def g(x): return min(x, 2500)\n"
        assert [grade(grader, work).score for work in works] == [1, 0]
