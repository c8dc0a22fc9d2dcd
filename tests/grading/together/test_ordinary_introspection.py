"""A test that looks into the homework, patches a library or plots gets plain pytest's verdict."""

import pytest
from own_courses import grade, grader_of, write

from nearbayes.text import UserError

SOLUTION = '''\
"""Sorting."""
import email.utils
from helper import given

class Pile:
    def least(self, items: list[int]) -> "Pile":
        return min(items)

def rank(items):
    return min(items)

def stamp():
    return email.utils.make_msgid()
'''
TESTS = """
import doctest, inspect, typing
from unittest import mock
import pytest, work
from work import Pile, rank

def test_pile_method(): assert "sorted" not in inspect.getsource(Pile.least)
def test_pile_class(): assert inspect.getsource(Pile).startswith("class Pile")
def test_pile_hints():
    assert typing.get_type_hints(Pile.least) == {"items": list[int], "return": Pile}
def test_rank(): assert "sorted" not in "".join(inspect.getsourcelines(rank)[0])
def test_rank_in_module():
    assert rank and "rank" in dir(work) and work.__doc__ == "Sorting."
    assert inspect.getsource(work.given) == "def given(): pass\\n"
def test_rank_docstring():
    doctest.run_docstring_examples(rank, {})
def test_stamp():
    with mock.patch("email.utils.make_msgid", return_value="x"): assert work.stamp() == "x"
"""


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """Return the points that the solution loses with one change, by task."""
    files = {"solutions/work.py": SOLUTION, "graders/test_work.py": TESTS}
    files["assignments/work/helper.py"] = "N = 1\ndef given(): pass\n"
    with grader_of(write(tmp_path_factory.mktemp("course"), files), "work") as grader:

        def lost(old, new):
            assert old in SOLUTION
            tasks = grade(grader, SOLUTION.replace(old, new)).tasks
            return {t.name: t.max_score - t.score for t in tasks if t.score < t.max_score}

        yield lost


def test_the_source_of_a_method_or_an_alias_is_its_own(lost):
    assert lost("        return min(items)", "        return sorted(items)[0]") == {"Pile": 1}
    assert lost("def stamp", "rank = lambda xs: sorted(xs)[0]\ndef stamp") == {"rank": 1}


def test_the_modules_docstring_is_the_students(lost):
    assert lost("Sorting.", "Other.") == {"rank": 1}
    assert lost("def stamp", "oops(\ndef stamp") == {}


def test_annotations_are_not_run_in_the_grader(lost, monkeypatch):
    monkeypatch.setattr(pytest, "ran", False, raising=False)
    assert lost("list[int]", "setattr(__import__('pytest'), 'ran', True)") == {"Pile": 1}
    assert not pytest.ran


def test_a_patch_reaches_a_library_however_it_is_imported(lost):
    assert lost("import email.utils", "import email\nfrom email import utils") == {}


def test_a_plot_is_real_if_the_solution_draws_one(tmp_path):
    solution = "from matplotlib import pyplot\ndef f(): return pyplot.axes(title='T')"
    tests = "from m import f, pyplot\ndef test_f(): assert f().get_title()\n"
    tests += "def test_kind(): assert isinstance(f(), pyplot.Axes)"
    write(tmp_path, {"solutions/m.py": solution, "graders/test_m.py": tests})
    with grader_of(tmp_path, "m") as grader:
        assert grade(grader, solution.replace("title='T'", "")).score == 1
        with_plotly = solution.replace("f(): ", "f(): import plotly.express; ")  # not installed
        assert grade(grader, with_plotly).score == 2


def test_a_task_whose_tests_all_skip_themselves_is_no_free_mark(tmp_path):
    tests = "import pytest, m\ndef test_f(): assert m.f\ndef test_g(): pytest.skip(); m.g()"
    write(tmp_path, {"solutions/m.py": "def f(): 1\ndef g(): 1", "graders/test_m.py": tests})
    with grader_of(tmp_path, "m") as grader, pytest.raises(UserError, match="of g skips itself"):
        grade(grader, "x = 1")
