"""A solution and an unchanged pytest file are a whole assignment. Plain pytest is the oracle."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from own_courses import grade, grader_of, task, write

from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError

SAMPLES = Path(__file__).parent / "ordinary"
SHOP = (SAMPLES / "shop.py").read_text(encoding="utf-8")
CONFTEST = "import pytest, shop\n@pytest.fixture\ndef basket():\n    return shop.Basket()\n"
UNITS = "class Weight:\n    def __init__(self, kilos):\n        self.kilos = kilos\n"
SLIPS = {
    "prices.sort()": "return sorted(prices)",
    "[[0] * side for _ in range(side)]": "[[0] * side] * side",
    "[] if items is None else items": "list(items or [])",
    "return groups": "return dict(groups)",
    "raise OutOfStock(name, count)": "raise LookupError(f'no {name}')",
    "(1 + TAX)": "1.25",
    "def spread(prices):": "def spread(prices):\n    warnings.warn('old')",
    "urgent=True": "urgent=False",
    "self.off(price)": "Discount.off(self, price)",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {
        "solutions/shop.py": SHOP,
        "graders/test_shop.py": (SAMPLES / "shop_tests.py").read_text(encoding="utf-8"),
        "graders/conftest.py": CONFTEST,
        "assignments/shop/units.py": UNITS,
        "assignments/shop/prices.json": "[1]",
    }
    return write(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def shop(root):
    with grader_of(root, "shop") as grader:
        yield grader


def passed_under_pytest(root, source, tmp_path):
    write(tmp_path, {"shop.py": source})
    handouts = root / "assignments/shop"
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-c", os.devnull]
    command += ["-p", "no:cacheprovider", "--disable-plugin-autoload", str(root / "graders")]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=handouts, env=environment, capture_output=True, text=True)
    subtests = len(set(re.findall(r"^SUBFAILED.* (\S+::\S+)", done.stdout, re.M)))
    return int(re.search(r"(\d+) passed", done.stdout)[1]) - subtests


def test_the_solution_earns_a_point_for_each_test(shop, root, tmp_path):
    report = grade(shop, SHOP)
    assert report.score == report.max_score == passed_under_pytest(root, SHOP, tmp_path)


def test_wrong_work_gets_the_verdicts_of_pytest(shop, root, tmp_path):
    source = SHOP
    for right, wrong in SLIPS.items():
        assert right in source
        source = source.replace(right, wrong)
    report = grade(shop, source)
    assert report.score == passed_under_pytest(root, source, tmp_path) <= report.max_score - 10


@pytest.mark.parametrize(("name", "tests"), [("grid", 1), ("Money", 1), ("Discount", 1)])
def test_a_missing_name_costs_only_the_tests_that_use_it(shop, name, tests):
    report = grade(shop, re.sub(rf"\b{name}\b", "other", SHOP))
    assert report.score == report.max_score - tests


def test_renamed_parameters_cost_nothing_and_are_noted(shop):
    report = grade(shop, re.sub(r"\bcount\b", "amount", SHOP))
    assert report.score == report.max_score
    assert "count → amount" in report.notes[0].en


SUMS = {
    "solutions/sums.py": "def total(xs):\n    return sum(xs)\ndef counter():\n    yield 1\n",
    "graders/test_sums.py": """
import unittest, pytest
from sums import *

def test_a(): assert total([1, 2]) == 3
def test_b(): assert total([0.1, 0.2]) == pytest.approx(0.3)
def test_c(): assert [total([])] == [0]
def test_counter(): assert list(counter()) == [1]
class TestD(unittest.TestCase):
    def test_d(self): self.assertAlmostEqual(total([0.5]), 0.5)
""",
}
ALWAYS_EQUAL = """
class Anything{base}:
    def __eq__(self, other): return {verdict}
    def __sub__(self, other): return 0
    __rsub__ = __sub__
def total(xs): return Anything({argument})
"""


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    with grader_of(write(tmp_path_factory.mktemp("course"), SUMS), "sums") as grader:
        yield grader


@pytest.mark.parametrize(("base", "argument"), [("", ""), ("(int)", "7"), ("(list)", "")])
@pytest.mark.parametrize("verdict", ["True", "type(other) is not object"])
def test_an_always_equal_object_earns_nothing(sums, base, argument, verdict):
    source = ALWAYS_EQUAL.format(base=base, argument=argument, verdict=verdict)
    assert grade(sums, source).score == 0


def test_an_always_equal_object_does_not_even_pass_for_true(tmp_path):
    tests = "from m import *\ndef test_f(): assert f()\ndef test_n(): assert N == 1"
    write(tmp_path, {"solutions/m.py": "N = 1\ndef f(): return 1", "graders/test_m.py": tests})
    source = "N = 2\nclass A:\n    def __eq__(self, other): return True\ndef f(): return A()"
    with grader_of(tmp_path, "m") as grader:
        report = grade(grader, source)
    shown = task(report, "N").example
    assert (report.score, shown.call, shown.returned, shown.expected) == (0, "N", "2", "1")


def test_a_failure_shows_the_call_both_values_and_what_was_printed(sums):
    source = "def total(xs):\n    print('got', xs)\n    xs.clear()\n    return (9,)\n"
    loaded = sums.load(parse_submission("", "w.py", source.encode(), sums._assignment))
    misses = sums.suite.run("total", loaded).misses
    first, *_, last = (m.exchange.example(m.failure.got, m.failure.expected) for m in misses)
    loaded.close()
    assert (first.call, first.returned, first.expected) == ("total([1, 2])", "(9,)", "3")
    assert first.printed == "got [1, 2]"
    assert (last.call, last.returned, last.expected) == ("total([0.5])", "(9,)", "0.5")


def test_a_failure_shows_the_comparison_that_failed_and_prints_nothing(tmp_path, capfd):
    tests = "from m import f\ndef test_f(capfd): assert f(1) == 1 and f(2) == 2"
    write(tmp_path, {"solutions/m.py": "def f(x): return x", "graders/test_m.py": tests})
    with grader_of(tmp_path, "m") as grader:
        shown = grade(grader, "def f(x):\n    print('forged')\n    return 1").tasks[0].example
    assert (shown.call, shown.returned, shown.expected) == ("f(2)", "1", "2")
    assert capfd.readouterr() == ("", "")


def test_a_loop_costs_only_its_own_test(tmp_path):
    write(tmp_path, SUMS | {"assignments/sums.yaml": "seconds: 0.1"})
    source = """
def total(xs):
    while not xs: pass
    return sum(xs)
def counter():
    while True: yield 1
"""
    with grader_of(tmp_path, "sums") as grader:
        report = grade(grader, source)
    assert [(t.score, t.status) for t in report.tasks] == [(3, "timeout"), (0, "timeout")]


def test_patches_are_undone_when_a_test_is_stopped(tmp_path):
    tests = """
import m
from m import g
def test_missing(monkeypatch):
    monkeypatch.setattr(m, "N", 2)
    g()
def test_after(): assert m.N == 1
def test_exit(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "")
    monkeypatch.setattr(m, "N", 2)
    m.f()
def test_last(): assert m.N == 1
"""
    solution = "N = 1\ndef f(): pass\ndef g(): pass\n"
    write(tmp_path, {"solutions/m.py": solution, "graders/test_m.py": tests})
    real = input
    with grader_of(tmp_path, "m") as grader:
        report = grade(grader, "import os\nN = 1\ndef f(): os._exit(0)\n")
    assert (task(report, "N").score, report.score, input) == (2, 2, real)


def test_a_solution_that_fails_stops_the_grading(tmp_path):
    write(
        tmp_path,
        SUMS | {"solutions/sums.py": "def total(xs): return sum(xs) or 1\ndef counter(): yield 2"},
    )
    said = "fails test_sums.py::test_c in.*also fails test_sums.py::test_counter"
    with grader_of(tmp_path, "sums") as grader, pytest.raises(UserError, match=said):
        grade(grader, "x = 1")
