import json
import os
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from classroom.kit import COURSE, DISTANCES, POINTS, RIGHT, written
from folder_course import EVIDENCE, SHOP, TABLE
from notebook_samples import STUB
from own_courses import write

from nearbayes.adapters.gradescope import export_gradescope
from nearbayes.course import Course

WITHOUT_LANDLOCK = """
import nearbayes.sandbox.confinement
nearbayes.sandbox.confinement.why_unconfinable = lambda: "it needs Landlock"
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change its user id")


@pytest.fixture
def root():
    """A folder that, like /autograder, every user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder, "autograder")


def graded(root, course, name, files, in_package=""):
    """Lay the zip out as Gradescope does, and run its scripts."""
    exported = export_gradescope(course, course.assignment(name), root.parent / "export")
    assert exported.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(exported) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        written(root / "run_autograder", archive.read("run_autograder")).chmod(0o755)
    for path, content in files.items():
        written(root / "submission" / path, content)
    # The engine must come from the zip, so its copy there is told apart from the installed one.
    with (root / "source/engine/nearbayes/adapters/__init__.py").open("a") as package:
        package.write(f"\nprint('from the zip')\n{in_package}")
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.defpath}", "PIP_NO_INDEX": "1"}
    if not in_package:
        subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True)
    run = subprocess.run([root / "run_autograder"], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "from the zip" in run.stdout
    results = json.loads((root / "results/results.json").read_text())
    return results, {test["name"]: test["score"] for test in results["tests"]}


def test_the_scripts_grade_on_its_layout_with_pinned_versions(root):
    solution = str(root / "source/course/solutions/distances.py")
    cheat = RIGHT + f"\ndef manhattan(x, y):\n    open({solution!r})\n    return minkowski(x, y, 1)"
    results, scores = graded(root, COURSE, "distances", {"my work.py": cheat})
    assert scores == {**POINTS, "manhattan": 0}
    assert "PermissionError" in results["tests"][1]["output"]
    assert "my work.py" in results["output"]
    assert not (root / "source/course/solutions/knn.py").exists()
    pins = (root / "source/requirements.txt").read_text().splitlines()
    assert {f"{name}=={version(name)}" for name in ("numpy", "scipy", "pluggy")} <= set(pins)
    assert all("==" in line for line in pins)


def test_a_folder_is_graded_and_a_held_task_scores_0_without_its_evidence(root, tmp_path):
    course = Course(write(tmp_path, SHOP))
    # The worker, too, must run the zip's engine, and only that copy has this name.
    in_package = "open('nearbayes/__init__.py', 'a').write('ZIP = 100')"
    money = "import sys\ndef cents(amount):\n    return amount * sys.modules['nearbayes'].ZIP\n"
    files = {"mine/shop/cart.py": TABLE, "mine/shop/money.py": money}
    results, scores = graded(root, course, "shop", files, in_package)
    assert scores == {"total": 1, "evens": 0, "cents": 1}
    assert "waits for staff" in results["tests"][1]["output"]
    assert EVIDENCE not in json.dumps(results)
    assert not list(root.glob("source/course/*/*triple*"))


@as_root
def test_without_landlock_homework_runs_as_a_user_who_can_read_no_secret(root):
    secrets = ["source/course/solutions/distances.py", "source/autograder.json", "submission/a.py"]
    attempts = [(str(root / path), "r") for path in secrets]
    attempts += [(str(root / path), "a") for path in ("results/results.json", "source/engine/x.py")]
    probe = f"""
def manhattan(x, y):
    import fractions, wave, numpy.polynomial
    for path, mode in {attempts!r}:
        try:
            open(path, mode)
        except PermissionError:
            continue
        raise RuntimeError(path)
    open("own.txt", "w").close()
    return minkowski(x, y, 1)

def euclidean(x, y):
    return len(bytearray(500 * 2**20))
"""
    files = {"distances.py": RIGHT + probe, "a.py": ""}
    results, scores = graded(root, COURSE, DISTANCES.name, files, WITHOUT_LANDLOCK)
    assert scores == {**POINTS, "euclidean": 0}
    assert "384" in results["tests"][0]["output"]


@as_root
def test_a_two_file_course_with_data(root):
    answer = "def total():\n    return sum(map(int, open('data/n.txt').read().split()))\n"
    course = {
        "solutions/sums.py": answer,
        "graders/test_sums.py": "import sums\n\ndef test_total():\n    assert sums.total() == 7\n",
        "assignments/sums/data/n.txt": "3 4",
    }
    for path, content in course.items():
        written(root.parent / "course" / path, content)
    course = Course(root.parent / "course")
    results, _ = graded(root, course, "sums", {"sums.py": answer}, WITHOUT_LANDLOCK)
    assert results["score"] == 1


@as_root
def test_a_notebook_assignment_leaves_hand_marked_cells_to_the_rubric(root):
    def notebook(answer):
        cells = [
            ("answer", f"def twice(x):\n    return {answer}", {"solution": True}),
            ("test", "assert twice(int(open('n.txt').read())) == 6", {"grade": True, "points": 2}),
            ("essay", "x = 1", {"grade": True, "solution": True, "points": 3}),
            ("blank", STUB, {"grade": True, "solution": True, "points": 1}),
        ]
        return json.dumps(
            {
                "cells": [
                    {"source": text, "metadata": {"nbgrader": {"grade_id": name, **marks}}}
                    for name, text, marks in cells
                ]
            }
        )

    written(root.parent / "course/source/ps1/p.ipynb", notebook("2 * x"))
    written(root.parent / "course/source/ps1/n.txt", "3")
    course, files = Course(root.parent / "course"), {"p.ipynb": notebook("x + x")}
    assert graded(root, course, "ps1", files, WITHOUT_LANDLOCK)[1] == {"test": 2}
    assert f"ipython=={version('ipython')}" in (root / "source/requirements.txt").read_text()
