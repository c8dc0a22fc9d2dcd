"""Stubs, and the checks that a notebook makes with nothing of ours installed."""

import json
import subprocess
import sys

import pytest
from homework import write
from samples import right_solutions

from nearbayes.authoring.stubs import build, stale_files
from nearbayes.course import Course
from nearbayes.course.handout import lay_out, notebook_cells, notebook_source, stub_source
from nearbayes.text import UserError

UNMARKED = '''\
"""Shapes."""
import math

SIDES = 4
SECRET = 1234


def _helper(x):
    return x * SECRET


def area(r, sides=SIDES):  # given
    """Return an area.

    >>> area(1)
    1234
    """
    # secret comment
    return _helper(r)


def tiny(x): return SECRET


class Box:
    """A box."""

    width: int = 1

    @property
    def volume(self):
        # secret comment
        return SECRET

    def _inner(self):
        return SECRET


ANSWER = 6 * 7
'''
NAMES = ("area", "tiny", "Box", "ANSWER")


def own_course(folder, solution, **more):
    tasks = "".join(f"- {{name: {name}, points: 1}}\n" for name in NAMES)
    files = {
        "solutions/shapes.py": solution,
        "graders/test_shapes.py": "",
        "assignments/shapes.yaml": f"title: Shapes\ntasks:\n{tasks}",
    }
    course = Course(write(folder, files | more))
    return course, course.assignment("shapes")


def check(course, name, task, code, language="en"):
    """Run the set-up cells, some code and a check cell. Returns what the student is told."""
    names = {}
    for cell in notebook_cells(course, course.assignment(name), language):
        if cell.role == "setup":
            exec(cell.source, names)
        elif (cell.role, cell.task) == ("check", task):
            exec(code, names)
            try:
                exec(cell.source, names)
            except AssertionError as error:
                return str(error)
    return None


def test_the_worked_examples_answer_does_not_pass(course):
    said = check(course, "distances", "euclidean", "def euclidean(x, y): return 5.0")
    assert "returned 5.0, but should return" in said
    assert "common mistake" not in said


@pytest.mark.parametrize(("language", "advice"), [("en", "root"), ("zh", "开方")])
def test_a_common_mistake_is_named_in_the_notebooks_language(course, language, advice):
    squared = "def euclidean(x, y): return sum((a - b) ** 2 for a, b in zip(x, y))"
    said = check(course, "distances", "euclidean", squared, language)
    assert "missing-root" in said
    assert advice in said.partition("missing-root")[2]


@pytest.mark.parametrize("name", ["distances", "knn", "kdtree", "smoothing", "naive_bayes"])
def test_right_work_of_any_style_passes_every_check(course, name):
    assert stale_files(course, course.assignment(name)) == []
    for source in right_solutions(name).values():
        for task in course.assignment(name).task_names:
            assert check(course, name, task, source) is None


def test_any_kind_of_real_number_passes(course):
    exact = "from fractions import Fraction\n"
    exact += "def manhattan(x, y): return sum(Fraction(abs(a - b)) for a, b in zip(x, y))"
    assert check(course, "distances", "manhattan", exact) is None


def test_the_checks_need_nothing_installed(course):
    cells = notebook_cells(course, course.assignment("distances"), "en")
    wrong = "def manhattan(x, y): return sum(a - b for a, b in zip(x, y))"
    steps = [cells[1].source, wrong, "check_example('manhattan([1, 2], [4, 6])', 7)"]
    command = [sys.executable, "-I", "-S", "-"]
    result = subprocess.run(command, input="\n".join(steps), capture_output=True, encoding="utf-8")
    assert "missing-abs" in result.stderr


def test_a_notebook_holds_no_line_of_a_solution_or_a_mistake(course):
    for name, assignment in course.assignments.items():
        cells = json.loads(notebook_source(course, assignment, "en"))["cells"]
        shipped = "\n".join(cell["source"] for cell in cells)
        stub = stub_source(course, assignment, "en")
        for path in course.solution_path(name), course.mistakes_path(name):
            lines = [line.strip() for line in path.read_text(encoding="utf-8").splitlines()]
            code = [line for line in lines if line.startswith("return ") and len(line) > 20]
            assert code
            assert [line for line in code if line in shipped and line not in stub] == []


def test_values_from_an_older_solution_are_not_handed_out(tmp_path):
    probes = "from nearbayes.catalogue import Catalogue\ncatalogue = Catalogue()\n"
    probes += "catalogue.probes('tiny')(lambda rng: [(1,), (2,)])"
    course, shapes = own_course(tmp_path, UNMARKED, **{"graders/mistakes/shapes.py": probes})
    assert [path.name for path in build(course)] == ["shapes.checks.json"]
    assert "tiny(2)" in notebook_source(course, shapes, "en")
    write(tmp_path, {"solutions/shapes.py": UNMARKED.replace("1234", "99")})
    assert "tiny(2)" not in notebook_source(course, shapes, "en")


def test_a_solution_without_markers_gives_nothing_away(tmp_path):
    course, shapes = own_course(tmp_path, UNMARKED)
    stub, names = stub_source(course, shapes, "en"), {}
    exec(stub, names)
    for secret in ("SECRET", "secret", "_helper", "_inner", "6 * 7"):
        assert secret not in stub + notebook_source(course, shapes, "en")
    assert (names["ANSWER"], names["Box"].width, names["Box"].__doc__) == (None, 1, "A box.")
    for call in ("area(1)", "tiny(1)", "Box().volume"):
        with pytest.raises(NotImplementedError):
            eval(call, names)
    answers = [c.source for c in notebook_cells(course, shapes, "en") if c.role == "answer"]
    assert all(name in answer for name, answer in zip(NAMES, answers, strict=True))


def test_a_task_outside_or_wholly_inside_the_markers_is_left_blank(tmp_path):
    marked = UNMARKED.replace("ANSWER = 6 * 7\n", "### BEGIN SOLUTION\nANSWER = 6 * 7\n")
    stub = stub_source(*own_course(tmp_path, marked + "### END SOLUTION\n"), "en")
    assert stub.endswith("ANSWER = None\n")
    assert "_helper(r)" not in stub
    assert "return x * SECRET" in stub  # not a task and not marked, so it is given


def test_an_authors_own_stub_is_kept(tmp_path):
    course, shapes = own_course(tmp_path, UNMARKED, **{"assignments/shapes.py": "# Mine\n"})
    assert build(course) == []
    assert stub_source(course, shapes, "en") == "# Mine\n"


def test_start_hands_out_files_and_overwrites_none(tmp_path):
    data = {"assignments/shapes/data/a.csv": "1,2\n", "assignments/shapes/tools.py": "given"}
    course, _ = own_course(tmp_path / "course", UNMARKED, **data)
    work = write(tmp_path / "work", {"tools.py": "edited"})
    written = {path.name: is_new for path, is_new in lay_out(course, work, "en", False)}
    assert written == {"shapes.py": True, "a.csv": True, "tools.py": False}
    assert (work / "data/a.csv").read_text() == "1,2\n"
    assert (work / "tools.py").read_text() == "edited"


def test_a_marker_without_its_end_is_refused(tmp_path):
    with pytest.raises(UserError, match="END SOLUTION"):
        stub_source(*own_course(tmp_path, UNMARKED + "### BEGIN SOLUTION\nx = 1\n"), "en")
