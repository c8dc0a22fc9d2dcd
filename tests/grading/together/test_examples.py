"""Examples pass as under doctest or okpy 1.18, and test files score as in otter 7 or okpy."""

import doctest
import json
from pathlib import Path

import pytest
from msgspec.structs import asdict

from nearbayes.course.ok_tests import OkSettings, read_ok_settings, read_test, read_test_files
from nearbayes.grading.together.examples import ExampleError, run_case
from nearbayes.text import UserError

TRACEBACK = "Traceback (most recent call last):\n  ...\n"
OK = OkSettings("Lab", {})
# Each text, and whether it passes under doctest and under okpy.
VERDICTS = [
    (">>> x = 2\n>>> x\n2", True, True),
    (">>> 1 + 1\n3", False, False),
    (">>> 1 + 1", False, False),
    (">>> 1 == 1\n1", True, False),
    (">>> print('a', end='')\na", True, True),
    (">>> print('a\\n\\nb')\na\n<BLANKLINE>\nb", True, False),
    (">>> list(range(9))  # doctest: +ELLIPSIS\n[0, ...]", True, False),
    (">>> 1 / 0  # doctest: +SKIP", True, False),
    (">>> for x in [1]:\n...     x\n1", True, False),
    (">>> x = 1; x", False, True),
    (">>> print('DEBUG: x') or 1\n1", False, True),
    (">>> 1\n1\n# explanation: one", False, True),
    (">>> 1 / 0\nZeroDivisionError", False, True),
    (f">>> 1 / 0\n{TRACEBACK}ZeroDivisionError: division by zero", True, True),
    (f">>> 1 / 0\n{TRACEBACK}ZeroDivisionError: other", False, False),
    (f">>> 1 / 0  # doctest: +IGNORE_EXCEPTION_DETAIL\n{TRACEBACK}ZeroDivisionError", True, False),
    (f">>> 1\n{TRACEBACK}ValueError: 1", False, False),
    (">>> 1 +\n2", False, False),
    (">>> 1 + 1\n06e771c2c9bb96f86266c3edd8e0c202\n# locked", False, True),
    (">>> 1 + 2\n06e771c2c9bb96f86266c3edd8e0c202\n# locked", False, False),
]


def run_examples(code, names, style, key=""):
    run_case({"code": code, "style": style, "key": key}, names)


def passes(run, *arguments):
    try:
        run(*arguments)
    except ExampleError:
        return False
    return True


@pytest.mark.parametrize(("text", "in_doctest", "in_ok"), VERDICTS)
def test_each_style_has_its_tools_verdict(text, in_doctest, in_ok):
    test = doctest.DocTestParser().get_doctest(text, {}, "", "", 0)
    assert (not doctest.DocTestRunner(verbose=False).run(test, out=len).failed) == in_doctest
    assert passes(run_examples, text, {}, "doctest") == in_doctest
    assert passes(run_examples, text, {}, "ok", "Lab") == in_ok


def test_a_failure_has_both_values_or_its_cause_and_new_names_do_not_last():
    names = {"seen": [], "half": lambda x: 1 / x}
    with pytest.raises(ExampleError) as wrong:
        run_examples(">>> y = seen.append(1)\n>>> half(4)\n2\n>>> 1 / 0", names, "doctest")
    assert (wrong.value.source, wrong.value.got, wrong.value.want) == ("half(4)", "0.25", "2")
    assert names["seen"] == [1] and "y" not in names
    with pytest.raises(ExampleError) as raised:
        run_examples(">>> half(0)\n2", names, "ok")
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def spec(points, *cases, **more):
    suite = {"cases": [{"code": ">>> 1\n1", "points": each} for each in cases]}
    return {"name": "q", "points": points, "suites": [suite], **more}


@pytest.mark.parametrize(
    ("total", "stated", "shares"),
    [
        (None, [None, None], [0.5, 0.5]),
        (None, [0, None], [0, 1]),
        (None, [2, None], [2, 0]),
        (5, [2, None, None], [2, 1.5, 1.5]),
        (5, [1, 1], [1, 1]),
        (0, [None], [0]),
        ([1, 3], [7, None], [1, 3]),
    ],
)
def test_otter_shares_points_among_cases(total, stated, shares):
    question = read_test("q", spec(total, *stated), Path("q.py"))
    assert [case.points for case in question.cases] == shares
    assert all(case.hidden for case in question.cases)


def test_okpy_shares_points_among_scored_suites():
    cases = [{"code": "  >>> y\n  2"}, {"code": ">>> y\n3", "hidden": True}]
    suites = [
        {"type": "doctest", "cases": cases, "setup": "  >>> y = x + 1\n  >>> y"},
        {"type": "wwpp", "cases": cases},
        {"type": "doctest", "cases": [{"code": ">>> x\n1"}], "teardown": ">>> 1 / 0"},
    ]
    question = read_test("q", f"test = {spec(4, suites=suites)}", Path("q.py"), OK)
    found = [(c.points, c.group, passes(run_case, asdict(c), {"x": 1})) for c in question.cases]
    assert found == [(1, 0, True), (1, 0, False), (2, 1, False)]
    assert "3" not in question.public


FUNCTIONS = """
from otter.test_files import test_case
import math
OK_FORMAT = False
name = "q"
points = 6 / 2

@test_case(points=2, failure_message="Use sqrt.")
def test_root(root, absent, env):
    assert absent is None and "root" in env
    assert root(9) == math.sqrt(9)

@test_case(hidden=True)
def test_more(root):
    assert root(7351**2) == 7351
"""


def test_a_test_function_gets_the_homeworks_names_and_no_other_case():
    question = read_test("q", FUNCTIONS, Path("q.py"))
    first, second = question.cases
    assert (first.points, first.failure_message, second.points) == (2, "Use sqrt.", 1)
    assert second.hidden and "7351" not in first.code + question.public
    run_case(asdict(second), {"root": lambda x: x**0.5})
    with pytest.raises(ExampleError) as wrong:
        run_case(asdict(first), {"root": abs})
    assert (wrong.value.got, wrong.value.want) == ("9", "3.0")
    assert wrong.value.source == "assert root(9) == math.sqrt(9)"


@pytest.mark.parametrize(
    ("test", "ok", "said"),
    [
        (spec(1, 2), None, "do not fit"),
        (spec([1], None, None), None, "do not fit"),
        (spec(1, suites=[{"type": "scheme", "cases": []}]), OK, "'scheme'"),
        (spec(1, suites=[{"type": "sqlite", "cases": []}]), None, "'sqlite'"),
        (spec(1, suites=[{"cases": []}] * 2), None, "several suites"),
        (spec(1, suites=[{"cases": [{"code": ">>>x"}]}]), None, "lacks blank"),
        ("test = {", None, "SyntaxError"),
        ("tests = {}", None, "KeyError: 'test'"),
    ],
)
def test_what_cannot_be_scored_is_refused_by_name(test, ok, said):
    with pytest.raises(UserError, match=f"q.py.*{said}"):
        read_test("q", test, Path("q.py"), ok)


def test_an_ok_file_chooses_the_tests(tmp_path):
    (tmp_path / "tests").mkdir()
    for name in "ab":
        suites = [{"type": "doctest", "cases": [{"code": ""}]}]
        (tmp_path / f"tests/{name}.py").write_text(f"test = {spec(1, suites=suites)}")
    settings = {"name": "Lab", "tests": {"tests/*.py": "ok_test"}, "default_tests": ["b"]}
    (tmp_path / "lab.ok").write_text(json.dumps(settings))
    assert [q.name for q in read_test_files(tmp_path, read_ok_settings(tmp_path)).values()] == ["b"]
    (tmp_path / "lab.ok").write_text(json.dumps(settings | {"tests": {"a.scm": "scheme_test"}}))
    with pytest.raises(UserError, match="'scheme_test'"):
        read_ok_settings(tmp_path)
    (tmp_path / "tests/c.R").write_text("test = list()")
    with pytest.raises(UserError, match="'R'"):
        read_test_files(tmp_path, None)
