"""Coursework of every shape gets the verdicts of pytest itself, run in a process of its own."""

import re
import subprocess
import sys

import pytest
from own_courses import grade, grader_of, write

from nearbayes.submission.pick import read_files
from nearbayes.text import UserError

TRIPLE = "n = int(input('n? '))\nprint(n * 3)\n"
RUNS_IT = """
import importlib, runpy, subprocess, sys
from unittest import mock

def test_runpy(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "4")
    runpy.run_path("hw.py", run_name="__main__")
    assert capsys.readouterr().out == "12\\n"

def test_reload(capsys):
    with mock.patch("builtins.input", side_effect=["0", "2"]):
        importlib.reload(importlib.import_module("hw"))
    assert capsys.readouterr().out.split() == ["0", "6"]

def test_a_process():
    done = subprocess.run([sys.executable, "hw.py"], input="0\\n", capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("n? 0\\n", 0)

def test_its_exit_code():
    done = subprocess.run([sys.executable, "-m", "hw"], input=b"x", capture_output=True)
    assert done.returncode == 1 and b"ValueError" in done.stderr
"""
OBJECTS = """
import sqlite3
import numpy as np

def first_two(array): return array[:2].copy()
def connect(path):
    connection = sqlite3.connect(path)
    connection.execute("pragma journal_mode=wal")
    return connection
class Shape:
    def area(self): raise NotImplementedError
    def twice(self): return 2 * self.area()
def apply(function, items): return [function(item) for item in items]
"""
USES_OBJECTS = """
import io, sys
import numpy as np, pytest
import hw

@pytest.fixture
def rng(): return np.random.default_rng(0)

@pytest.fixture
def connection(tmp_path): return hw.connect(tmp_path / "shop.db")

@pytest.mark.parametrize("size", [2, 3])
def test_copy(rng, size):
    array = rng.normal(size=size)
    assert not np.shares_memory(hw.first_two(array), array)

def test_connection(connection):
    connection.executescript("create table t(x); insert into t values (5)")
    assert connection.execute("select x from t").fetchall() == [(5,)]

def test_subclass():
    class Square(hw.Shape):
        def area(self): return 4
    assert Square().twice() == 8

def test_callback():
    seen, sys.stdout = [], io.StringIO()
    hw.apply(seen.append, "ab")
    sys.stdout = sys.__stdout__
    assert seen == ["a", "b"]
"""
# The solution, the tests, and what to replace in the solution to break it.
SHAPES = {
    "a script": ({"hw.py": TRIPLE}, {"test_hw.py": RUNS_IT}, ("n * 3", "n * n")),
    "objects": ({"hw.py": OBJECTS}, {"test_hw.py": USES_OBJECTS}, (".copy()", "")),
    "a package under src, and several test files": (
        {
            "src/bank/__init__.py": "from .rates import RATE\n",
            "src/bank/rates.py": "RATE = 3\n",
            "src/bank/loans.py": "from bank import RATE\ndef interest(x): return RATE * x\n",
        },
        {
            "pytest.ini": "[pytest]\npythonpath = src\n",
            "tests/conftest.py": "import pytest\n@pytest.fixture\ndef sum_lent(): return 2\n",
            "tests/test_rates.py": "import bank\ndef test_rate(): assert bank.RATE == 3\n",
            "tests/loans_test.py": "from src.bank.loans import interest\n"
            "def test_interest(sum_lent): assert interest(sum_lent) == 6\n",
        },
        ("RATE * x", "RATE + x"),
    ),
    "unittest": (
        {"hw.py": "def half(n):\n    return n / 2\n"},
        {
            "test.py": "import unittest, hw\nclass Test(unittest.TestCase):\n"
            "    def setUp(self): self.n = 5\n"
            "    def test_odd(self): self.assertEqual(hw.half(self.n), 2.5)\n"
            "    def test_even(self): self.assertEqual(hw.half(4), 2)\n"
            "    def test_text(self): self.assertRaises(TypeError, hw.half, 'a')\n"
        },
        ("/", "//"),
    ),
}


def passed_under_pytest(folder, files):
    tests = [path for path in files if re.search(r"test[^/]*\.py", path) and "conf" not in path]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    options = {"env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, "text": True}
    said = subprocess.run(command, cwd=write(folder, files), capture_output=True, **options).stdout
    return int(re.search(r"(\d+) passed", said)[1])


def open_folder(root, solution, tests, **others):
    files = {f"solutions/hw/{path}": text for path, text in solution.items()}
    files |= {f"graders/hw/{path}": text for path, text in tests.items()}
    return grader_of(write(root, files | others), "hw")


def hand_in(grader, files):
    data = {path: text.encode() for path, text in files.items()}
    return grader.grade(read_files("", data, grader._assignment))


@pytest.mark.parametrize("shape", SHAPES)
def test_right_and_broken_work_score_as_under_pytest(tmp_path, capfd, shape):
    solution, tests, fault = SHAPES[shape]
    broken = {path: text.replace(*fault) for path, text in solution.items()}
    with open_folder(tmp_path / "course", solution, tests) as grader:
        right, wrong = hand_in(grader, solution), hand_in(grader, broken)
    assert right.score == right.max_score > wrong.score
    assert wrong.score == passed_under_pytest(tmp_path / "broken", broken | tests)
    assert capfd.readouterr() == ("", "")


def test_a_students_own_tests_and_settings_are_never_loaded(tmp_path):
    solution, tests, fault = SHAPES["unittest"]
    forged = "import _pytest.unittest as u\nu.TestCaseFunction.runtest = lambda self: None\n"
    own = dict.fromkeys(["conftest.py", "sitecustomize.py", "test.py", "test_mine.py"], forged)
    own |= {
        "pytest.ini": "[pytest]\naddopts = -k even\n",
        "hw.py": solution["hw.py"].replace(*fault),
    }
    with open_folder(tmp_path, solution, tests) as grader:
        report = hand_in(grader, own)
    assert (report.score, report.max_score, report.tasks[0].is_held) == (2, 3, False)


def test_an_exit_while_the_tests_are_imported_costs_only_what_needs_it(tmp_path):
    right = "def load(): return [1]\ndef total(items): return sum(items)\n"
    tests = "from hw import load, total\nDATA = load()\n"
    tests += "def test_load(): assert DATA == [1]\ndef test_total(): assert total([1, 2]) == 3\n"
    with open_folder(tmp_path, {"hw.py": right}, {"test_hw.py": tests}) as grader:
        assert grade(grader, right.replace("[1]", "exit()")).score == 1
        assert grade(grader, right).score == 2


def test_a_module_that_ends_every_worker_gets_a_reason(tmp_path):
    right = {"hw.py": "import random\ndef one(): return 1\n"}
    tests = {"test_hw.py": "from hw import one\ndef test_one(): assert one() == 1\n"}
    work = {"hw.py": "from random import choice\ndef one(): return choice([1])\n"}
    with open_folder(tmp_path, right, tests) as grader:
        report = hand_in(grader, work | {"random.py": "import os\nos._exit(0)\n"})
    assert report.score == 0 and "hw.py:1: it made Python exit" in report.notes[0].en


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        (
            "import hw\ndef test_one(): assert hw.one() == int(open('answers.txt').read())",
            "graders/hw/",
        ),
        ("import hw\ndef test_one(student): assert student.one() == 1", "a file of their own"),
        ("def test_one(): assert 1 == 1", "never uses the homework"),
    ],
)
def test_tests_that_cannot_be_run_fairly_stop_the_grading(tmp_path, tests, said):
    files = {"solutions/hw.py": "def one(): return 1\n", "graders/test_hw.py": tests}
    write(tmp_path, files | {"graders/answers.txt": "1"})
    with pytest.raises(UserError, match=said), grader_of(tmp_path, "hw") as grader:
        grade(grader, "def one(): return 1\n")


def test_a_forbidden_library_is_found_in_a_thread(tmp_path):
    right, tests = "def one(): return 1\n", "import hw\ndef test_one(): assert hw.one() == 1\n"
    threaded = """from concurrent.futures import ThreadPoolExecutor
def mean():
    import statistics
    return statistics.mean([1, 1])
def one():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(mean).result()
"""
    settings = {"assignments/hw.yaml": "forbidden: [statistics]"}
    with open_folder(tmp_path, {"hw.py": right}, {"test_hw.py": tests}, **settings) as grader:
        report = grade(grader, threaded)
    assert report.score == 0 and "statistics" in report.tasks[0].explanation.en


def test_a_test_may_use_mock_call(tmp_path):
    right = "def ring(bell): bell(2)\n"
    tests = "from unittest.mock import Mock, call\nfrom hw import ring\ndef test_ring():\n"
    tests += "    ring(bell := Mock())\n    assert bell.mock_calls == [call(2)]\n"
    with open_folder(tmp_path, {"hw.py": right}, {"test_hw.py": tests}) as grader:
        assert [grade(grader, work).score for work in (right, right.replace("2", "3"))] == [1, 0]
