"""`course verify` on courses with nothing optional in them, and the worked example."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from homework import nearbayes
from notebook_samples import answer, graded, notebook
from own_courses import grade, grader_of, write

from nearbayes.authoring.mutants import survivors
from nearbayes.authoring.stubs import build
from nearbayes.authoring.translations import untranslated
from nearbayes.authoring.verify import problems
from nearbayes.course import Course
from nearbayes.course.handout import task_docs

EXAMPLE = Path(__file__).parents[2] / "examples/logistic"
SOLUTION = """
LIMIT = 0
def is_even(n): return n % 2 == 0
class Tally:
    def count(self, items): return len(items)
"""
TESTS = """
from m import *
def test_limit(): assert LIMIT == 0
def test_even(): assert is_even(2)
def test_odd(): assert not is_even(3)
def test_tally(): assert Tally().count([]) == 0
def test_tally_of_two(): assert Tally().count("ab") == 2
"""
OTHER_STYLE = """
import csv, math
import numpy, pandas

def load_exams(path):
    names = ["hours", "absences", "passed"]
    with open(path) as file:
        rows = [[row[name] for name in names] for row in csv.DictReader(file)]
    return pandas.DataFrame([[*map(float, row)] for row in rows if all(row)], columns=names)

sigmoid = numpy.vectorize(lambda t: (1 + math.tanh(t / 2)) / 2)

class LogisticRegression:
    def __init__(self, rate=0.1, steps=100):
        self._rate, self._steps = rate, steps
    weights = property(lambda self: self._all[1:])
    bias = property(lambda self: self._all[0])
    def _chance(self, row):
        return 1 / (1 + math.exp(-self.bias - sum(w * x for w, x in zip(self.weights, row))))
    def fit(self, X, y):
        rows = numpy.array(X).tolist()
        self._all = [0] * (len(rows[0]) + 1)
        for _ in range(self._steps):
            parts = [[(self._chance(r) - t) * x for x in [1, *r]] for r, t in zip(rows, y)]
            self._all = [w - self._rate * sum(g) / len(g) for w, g in zip(self._all, zip(*parts))]
        return self
    def predict(self, X):
        chances = map(self._chance, numpy.array(X).tolist())
        return pandas.DataFrame([{"probability": p, "label": int(p >= 0.5)} for p in chances])
"""


def complaints(root, name):
    course = Course(root)
    return [problem.en for problem in problems(course, course.assignment(name))]


def test_two_files_verify_in_their_own_folder(tmp_path):
    write(tmp_path, {"solutions/m.py": SOLUTION, "graders/test_m.py": TESTS})
    result = nearbayes("course", "verify", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "✓ m\n")


def test_the_suggested_command_names_the_course(tmp_path):
    write(tmp_path / "my course", {"solutions/m.py": SOLUTION, "graders/test_m.py": TESTS})
    advice = nearbayes("--course", "my course", "start", cwd=tmp_path).stdout
    said = nearbayes(*shlex.split(advice.partition("run: nearbayes ")[2]), cwd=tmp_path).stdout
    assert "m.py  0/5" in said


def test_a_task_that_a_constant_passes_is_named_once(tmp_path):
    weak = TESTS.replace("not is_even(3)", "is_even(4)").replace('"ab") == 2', '"") == 0')
    write(tmp_path, {"solutions/m.py": SOLUTION, "graders/test_m.py": weak})
    tally, even = complaints(tmp_path, "m")
    assert "`return 0` earns 2 of 2 on Tally" in tally
    assert "`return 'text'` earns 2 of 2 on is_even" in even


def test_notebooks_are_verified(tmp_path):
    cells = [
        answer("a", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"),
        graded("sound", "assert x == 1"),
        graded("wrong", "assert x == 2"),
        graded("free", "assert 1"),
    ]
    (tmp_path / "source/ps").mkdir(parents=True)
    (tmp_path / "source/ps/ps.ipynb").write_bytes(notebook(cells))
    wrong, free = complaints(tmp_path, "ps")
    assert "wrong fails" in wrong
    assert "earns 1 of 1 on free" in free


def test_the_built_in_course_is_complete(course):
    for assignment in course.assignments.values():
        assert assignment.title.zh != assignment.title.en
        assert untranslated(course, assignment) == []
        docs = task_docs(course, assignment, "en")
        for task in (task for task in assignment.tasks if not task.manual):
            assert len(task.hints) in (2, 3)
            assert ">>>" in docs[task.name]


def test_plain_pytest_allows_a_change_that_the_solution_makes_too(tmp_path):
    tests = """
from nearbayes.grading.checks import task
@task("order")
def test_order(student):
    student.order(items := [2, 1])
    assert items == [1, 2]
@task("least")
def test_least(student): assert student.least([2, 1]) == 1
"""
    order = "def order(xs): xs.sort()\n"
    files = {"solutions/m.py": order + "def least(xs): return min(xs)", "graders/test_m.py": tests}
    write(tmp_path, files | {"mine/m.py": order + "def least(xs): return xs.pop()"})
    command = [sys.executable, "-m", "pytest", "-p", "nearbayes.grading.plugin", "graders"]
    command += ["--submission=mine/m.py", "--disable-plugin-autoload", "-rA"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "PASSED graders/test_m.py::test_order" in said
    assert "FAILED graders/test_m.py::test_least" in said


@pytest.fixture(scope="module")
def logistic():
    with grader_of(EXAMPLE, "logistic") as grader:
        yield lambda source: [task.score for task in grade(grader, source).tasks]


def test_the_example_is_short_and_verifies():
    files = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".csv", ".yaml")]
    assert sum(len(path.read_bytes().splitlines()) for path in files) < 150
    assert complaints(EXAMPLE, "logistic") == []


def test_the_example_takes_another_style(logistic):
    assert logistic(OTHER_STYLE) == [2, 2, 6]


def test_the_example_fails_wrong_column_names(logistic):
    source = OTHER_STYLE.replace("columns=names", "columns=[*'abc']").replace('"label"', '"y"')
    assert logistic(source) == [1, 2, 2]


def test_checks_that_are_written_as_the_manual_advises_verify(tmp_path):
    tests = """
from nearbayes.grading.checks import expect, task
@task("half", weight=8)
def test_ordinary(student, rng):
    for n in rng.integers(1, 10**6, 3).tolist():
        expect(student.half(n), n / 2)
@task("half", weight=2)
def test_zero(student, rng):
    expect(student.half(0), 0)
"""
    mistakes = """
from nearbayes.catalogue import Catalogue
catalogue = Catalogue()
@catalogue.probes("half")
def small(rng):
    yield (0.0001,)
"""
    files = {"solutions/m.py": "def half(n): return n / 2", "graders/test_m.py": tests}
    write(tmp_path, files | {"graders/mistakes/m.py": mistakes})
    build(Course(tmp_path))
    assert complaints(tmp_path, "m") == []
    write(tmp_path, {"graders/test_m.py": tests.replace("weight=2", "weight=8")})
    assert ["`return 0` earns 8 of 16" in said for said in complaints(tmp_path, "m")] == [True]


def test_every_module_of_a_folder_is_verified_and_mutated(tmp_path):
    files = {
        "solutions/shop/prices.py": "from tax import rate\ndef gross(n): return n + rate(n)\n",
        "solutions/shop/tax.py": "def rate(n): return 0 if n < 5 else 2\n",
        "graders/shop/test_shop.py": "from prices import gross\nfrom tax import rate\n"
        "def test_gross(): assert [gross(1), gross(7)] == [1, 9]\n"
        "def test_rate(): assert rate(1) == 0\n",
    }
    (said,) = complaints(write(tmp_path, files), "shop")
    assert said.startswith("graders/shop: `return 0` earns 1 of 1 on rate")
    course = Course(tmp_path)
    assert sorted(survivors(course, course.assignment("shop"))[1]) == [
        "solutions/shop/tax.py:1: def rate(n): return 0 if n < 6 else 2",
        "solutions/shop/tax.py:1: def rate(n): return 0 if n <= 5 else 2",
    ]
