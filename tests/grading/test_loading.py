"""Homework that works under Python or in Jupyter works here."""

import textwrap

import pytest
from homework import FUNCTIONS, lost, manhattan_that, notebook, notes, script
from msgspec.structs import replace
from samples import submission

from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.confinement import why_unconfinable

MANHATTAN = FUNCTIONS["manhattan"]
WRONG = "def manhattan(x, y):\n    return 0\n"
GAP = "def gap(a, b):\n    return abs(a - b)\n"
USES_GAP = MANHATTAN.replace("abs(a - b)", "gap(a, b)")
SCALED = MANHATTAN.replace("return ", "return SCALE * ")


def main_guard(*lines, test='__name__ == "__main__"'):
    return "\n    ".join([f"if {test}:", *lines])


@pytest.fixture(scope="module")
def grade_with(course, distances):
    with PytestGrader(course, distances, confined=not why_unconfinable()) as grader:

        def grade(source, files):
            files = {name: text.encode() for name, text in files.items()}
            return grader.grade(replace(submission(distances, source), files=files))

        yield grade


@pytest.mark.parametrize(
    "source",
    [
        script(manhattan=SCALED, end=main_guard("SCALE = 1", "print(manhattan([1], [2]))")),
        script(top="SCALE = 0", manhattan=SCALED, end=main_guard("SCALE = 1")),
        script(top="SCALE = 1", manhattan=SCALED, end=main_guard("SCALE = 0")),
        script(manhattan=SCALED, end=main_guard("SCALE = 1", "manhattan = manhattan([1], [2])")),
        script(manhattan=SCALED, end=main_guard("input()", "SCALE = 1", "exit()")),
        script(manhattan=SCALED, end=main_guard("SCALE = 1") + "\nelse:\n    pass"),
        script(manhattan=SCALED, end=main_guard("SCALE = 1", test='__name__ in ["__main__"]')),
        script(
            top="def main():\n    global SCALE\n    SCALE = 1",
            manhattan=SCALED,
            end=main_guard("main()"),
        ),
        script(
            top="SETTINGS = {'scale': 0}",
            manhattan=SCALED.replace("SCALE", "SETTINGS['scale']"),
            end=main_guard("SETTINGS['scale'] = 1"),
        ),
        script(
            top="import logging",
            manhattan=manhattan_that("log.info('called')"),
            end=main_guard("log = logging.getLogger('mine')"),
        ),
        script(manhattan=manhattan_that("phase(1)"), end=main_guard("from cmath import *")),
        script(end=main_guard("sum = 0", "while True: pass")),
    ],
    ids=range(12),
)
def test_names_set_under_the_main_guard(grade, source):
    assert not lost(grade(source))


def test_a_real_mistake_is_named_where_a_name_comes_from_the_main_guard(grade):
    source = script(manhattan=SCALED.replace("abs(a - b)", "a - b"), end=main_guard("SCALE = 1"))
    assert lost(grade(source))["manhattan"].mistake == "missing-abs"


@pytest.mark.parametrize(
    "cells",
    [
        [f"%%writefile helpers.py\n{GAP}", "from helpers import gap", script(manhattan=USES_GAP)],
        [f"%%writefile /content/h.py\n{GAP}", "from h import *", script(manhattan=USES_GAP)],
        [f"%%writefile h.py\n{GAP}", "%run h.py", script(manhattan=USES_GAP)],
        [
            "%%writefile h.py\nimport math",
            f"%%writefile -a h.py\n{GAP}",
            script(top="import h", manhattan=USES_GAP.replace("gap", "h.gap")),
        ],
        [
            "%%writefile scale.txt\n1",
            script(top="SCALE = int(open('scale.txt').read())", manhattan=SCALED),
        ],
        [script(), f"%%writefile old.py\n{WRONG}"],
        [script(), "%%timeit\nmanhattan = 3\nsum = 0"],
        [script(), f"%%python\n{WRONG}"],
        [f"%%writefile distances.py\n{script()}", f"%%writefile old.py\n{WRONG}"],
        [f"%%writefile mine.py\n{script()}", "from mine import *", f"%%writefile a.py\n{WRONG}"],
        ["%%capture out\nSCALE = 1", script(manhattan=SCALED)],
    ],
    ids=range(11),
)
def test_cell_magics_have_their_real_scope(grade, cells):
    report = grade(notebook(*cells), ".ipynb")
    assert not lost(report)
    assert not report.notes


@pytest.mark.parametrize(
    "cell",
    [
        lambda name, body: f"get_ipython().run_cell_magic('writefile', {name!r}, {body!r})",
        lambda name, body: (
            "# Commented out IPython magic to ensure Python compatibility.\n"
            + textwrap.indent(f"%%writefile {name}\n{body}", "# ")
        ),
    ],
    ids=["jupyter", "colab"],
)
def test_a_notebook_downloaded_as_a_script_keeps_those_scopes(grade, cell):
    top = cell("helpers.py", GAP) + "\nimport helpers"
    manhattan = USES_GAP.replace("gap", "helpers.gap")
    assert not lost(grade(script(top=top, manhattan=manhattan, end=cell("old.py", WRONG))))


@pytest.mark.parametrize(
    ("top", "files"),
    [
        ("from helpers import gap", {"helpers.py": GAP}),
        ("from a import gap", {"a.py": "from b import *", "b.py": GAP, "c.py": "oops("}),
        ("from tools.gaps import gap", {"tools/__init__.py": "", "tools/gaps.py": GAP}),
        ("import sys; sys.path.append('lib'); from g import gap", {"lib/g.py": GAP}),
        ("from statistics import gap", {"statistics.py": GAP}),
    ],
    ids=range(5),
)
def test_the_students_own_modules_are_imported(grade_with, top, files):
    assert not lost(grade_with(script(top=top, manhattan=USES_GAP), files))


def test_an_own_module_is_no_way_around_a_forbidden_library(grade_with):
    helper = "from scipy.spatial.distance import cityblock as manhattan"
    report = grade_with(script(manhattan="from mine import manhattan"), {"mine.py": helper})
    assert lost(report)["manhattan"].mistake == "forbidden-library"


def test_the_digest_covers_all_that_runs_and_nothing_else(distances):
    def digest(end="", **files):
        work = submission(distances, script(top="import table", end=end))
        return replace(work, files={f"{n}.py": text for n, text in files.items()}).digest

    assert digest() == digest(end="# a comment") == digest(unrelated=b"x = 1")
    others = digest(table=b"x = 1"), digest(table=b"x = 2"), digest(end=main_guard("x = 1"))
    assert len({digest(), *others}) == 4


def test_a_module_that_was_not_handed_in_is_named(grade):
    report = grade(script(top="from knn import gap", manhattan=USES_GAP))
    assert "knn.py was not handed in" in notes(report)
    assert report.missing_packages == ()


@pytest.mark.parametrize(
    ("source", "missing"),
    [
        (script(top="from absent import gap", manhattan=USES_GAP), ("absent",)),
        (script(manhattan=manhattan_that("import absent.part")), ("absent",)),
        (script(top="import absent"), ()),
    ],
    ids=["top", "inside", "unused"],
)
def test_a_package_that_costs_marks_is_reported(grade, source, missing):
    assert grade(source).missing_packages == missing


def test_the_stubs_imports_are_given(grade):
    functions = {**FUNCTIONS, "manhattan": manhattan_that("np.asarray(x)")}
    assert not lost(grade(notebook(*functions.values()), ".ipynb"))


@pytest.fixture(scope="module")
def grade_strictly(course, distances):
    assignment = replace(distances, forbidden=("numpy", "statistics", "fractions"))
    with PytestGrader(course, assignment, confined=not why_unconfinable()) as grader:
        yield lambda source: grader.grade(submission(assignment, source))


@pytest.mark.parametrize(
    ("top", "use"),
    [
        ("import numpy as np", "np.asarray(x)"),
        ("import numpy.linalg as la", "la.norm(x)"),
        ("from numpy import asarray", "asarray(x)"),
        ("from statistics import *", "fmean([1])"),
        ("", "import fractions; fractions.Fraction(1)"),
        ("import importlib", "importlib.import_module('statistics').mean([1])"),
    ],
)
def test_a_library_that_we_have_imported_can_be_forbidden(grade_strictly, top, use):
    failures = lost(grade_strictly(script(top=top, manhattan=manhattan_that(use))))
    assert {name: (t.score, t.mistake) for name, t in failures.items()} == {
        "manhattan": (0, "forbidden-library")
    }


def test_other_libraries_may_still_use_a_forbidden_one(grade_strictly):
    manhattan = manhattan_that("import random; random.random(); repr(x)")
    assert not lost(grade_strictly(script(top="import numpy, statistics", manhattan=manhattan)))


def test_a_full_width_character_is_explained_once(grade):
    report = grade(script(manhattan=manhattan_that("total ＝ 0")))
    task = lost(report)["manhattan"]
    assert "input method" in task.message("en") and "输入法" in task.message("zh")
    assert "type = instead" in task.message("en")
    assert not report.notes


def test_an_answer_changes_only_with_its_own_code(grade):
    def answers(**parts):
        report = grade(script(**{"top": GAP, "manhattan": USES_GAP, **parts}))
        return {task.name: task.answer for task in report.tasks}

    def changed(**parts):
        return {name for name, answer in answers(**parts).items() if answer != before[name]}

    before = answers()
    assert changed(end="print(1)") == set()
    assert changed(top=GAP.replace("a - b", "b - a")) == {"manhattan"}
    assert changed(minkowski=FUNCTIONS["minkowski"].replace("p < 1", "1 > p")) == {"minkowski"}
