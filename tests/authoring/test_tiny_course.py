"""A tiny course on another subject, built in a temporary folder."""

import subprocess
import sys

import pytest
from homework import reports, write
from in_process import run

from nearbayes.authoring.mutants import survivors
from nearbayes.authoring.scaffold import new_assignment
from nearbayes.authoring.translations import untranslated
from nearbayes.authoring.verify import problems
from nearbayes.course import Course
from nearbayes.text import UserError

RIGHT = "def stats_mean(values):\n    return sum(values) / len(values)"
GRADER, SOLUTION = "graders/test_stats.py", "solutions/stats.py"
SETTINGS, MISTAKES = "assignments/stats.yaml", "graders/mistakes/stats.py"


@pytest.fixture
def root(tmp_path):
    new_assignment(tmp_path / "course", "stats")
    return tmp_path / "course"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_new_course_verifies_and_grades(tmp_path):
    course = ["--course", tmp_path / "course"]
    assert run(*course, "course", "new", "stats").exit_code == 0
    verified = run(*course, "course", "verify")
    assert verified.exit_code == 0, verified.stdout
    plain = subprocess.run(
        [sys.executable, "-m", "pytest", "graders"], cwd=course[1], capture_output=True
    )
    assert b"3 passed" in plain.stdout
    work = write(tmp_path / "class", {"a.py": RIGHT, "b.py": RIGHT.replace("/", "//")})
    graded = reports(run(*course, "grade", "stats", work, "--json", "--trust", "--jobs=1"))
    assert graded["a"]["score"] == 10
    assert graded["b"]["tasks"][0]["mistake"] == "floor-division"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (SOLUTION, "Return the mean", "Give the mean", "course build"),
        (SOLUTION, "/ len(values)", "/ 2", "stats_mean fails"),
        (SOLUTION, "    3.0", "    4.0", "correct the `>>>` example"),
        (SOLUTION, "    ### END SOLUTION", "", "needs its '### END SOLUTION'"),
        (
            SOLUTION,
            "    ### BEGIN SOLUTION",
            "    return 3.0\n    ### BEGIN SOLUTION",
            "stub earns",
        ),
        (SOLUTION, "sum(values) /", "sum(values /", "solutions/stats.py"),
        (GRADER, '@task("stats_mean")\n', "", "mark test_worked_example"),
        (GRADER, "import expect, task", "import nothing", "cannot be loaded"),
        (GRADER, "6]), 3.0)", "6]) + 0, 3.0)", "test_worked_example is broken"),
        (MISTAKES, "// len", "/ len", "floor-division (floor_division) on stats_mean passes"),
        (MISTAKES, "yield ([", "yield ([3], 0 * [", "rejects the probe"),
        (MISTAKES, "    yield ([1, 2],)\n", "    return\n", "is named None"),
        (MISTAKES, "import Catalogue", "import Nothing", "mistakes/stats.py"),
    ],
    ids=range(13),
)
def test_verify_names_each_fault(root, file, old, new, said):
    edit(root / file, old, new)
    course = Course(root)
    assert said in "\n".join(p.en for p in problems(course, course.assignment("stats")))


def test_a_missing_translation_is_listed(root):
    edit(root / SETTINGS, "        zh: 把总和平均分成若干份。\n", "")
    course = Course(root)
    assert untranslated(course, course.assignment("stats")) == ["stats_mean.hints[1]"]


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('pytest').skip()"])
def test_a_broken_grader_gives_an_error_and_never_a_score(root, tmp_path, fault):
    check = "    expect(student.stats_mean([1, 2, 6]), 3.0)"
    edit(root / GRADER, check, f"    if student.stats_mean([1, 2]) == 1:\n        {fault}")
    work = write(tmp_path / "class", {"a.py": RIGHT.replace("/", "//"), "b.py": RIGHT})
    result = run("--course", root, "grade", "stats", work, "--json", "--trust", "--jobs=1")
    assert (result.exit_code, list(reports(result))) == (1, ["b"])
    assert "No score for 'a'" in result.stderr


def test_graders_are_ordinary_pytest(root, tmp_path):
    ordinary = """
import pytest

@pytest.fixture(scope="module")
def pair():
    return [2, 4]

@task("stats_mean")
@pytest.mark.parametrize("times", [1, 2])
def test_plain(student, pair, times):
    assert student.stats_mean(pair * times) == pytest.approx(3)
    with pytest.raises(ZeroDivisionError):
        student.stats_mean([])
"""
    edit(root / GRADER, "import expect, task\n", f"import expect, task\n{ordinary}")
    files = {
        "a.py": RIGHT,
        "b.py": RIGHT.replace("len(values)", "(len(values) or 1)"),
        "c.py": RIGHT,
    }
    work = write(tmp_path / "class", files)
    graded = reports(run("--course", root, "grade", "stats", work, "--json", "--trust", "--jobs=1"))
    assert [report["score"] for report in graded.values()] == [10, 8.33, 10]


def test_mutants_show_what_no_check_notices(root):
    course = Course(root)
    assert survivors(course, course.assignment("stats"))[1] == []
    edit(
        root / SOLUTION,
        "    return sum",
        "    if len(values) > 99:\n        return 0\n    return sum",
    )
    assert "solutions/stats.py:14: return 1" in survivors(course, course.assignment("stats"))[1]


def test_new_overwrites_nothing(root):
    with pytest.raises(UserError, match="already exists"):
        new_assignment(root, "stats")
    with pytest.raises(UserError, match="cannot name"):
        new_assignment(root, "../x")


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (SOLUTION, "stats_mean([1, 2, 6])", "stats_mean([1, 2", "correct the `>>>` example"),
        (SOLUTION, ">>> stats_mean", ">>>stats_mean", "correct the `>>>` example"),
        (MISTAKES, "yield ([5],)", "yield 1 / 0", "probes of stats_mean raise ZeroDivisionError"),
        (MISTAKES, 'probes("stats_mean")', 'probes("mean")', "mean is not a task"),
    ],
)
def test_a_slip_is_a_problem_and_not_a_traceback(root, file, old, new, said):
    edit(root / file, old, new)
    course = Course(root)
    assert said in list(problems(course, course.assignment("stats")))[-1].en


def test_build_refuses_a_stub_that_is_not_python(root):
    edit(root / SOLUTION, "-> float:", "-> float")
    result = run("--course", root, "course", "build")
    assert result.exit_code == 2
    assert "its stub is not valid Python" in result.stderr


def test_course_commands_take_the_course_that_they_are_run_in(root):
    edit(root / SOLUTION, "Return the mean", "Return the average")
    assert run("course", "build", cwd=root).exit_code == 0
    assert "Return the average" in (root / "assignments/stats.py").read_text(encoding="utf-8")
