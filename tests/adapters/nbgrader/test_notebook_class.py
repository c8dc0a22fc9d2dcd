"""A class whose assignment is an ordinary nbgrader notebook, or has cells added to one of ours."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from classroom.kit import RIGHT, Instructor, cell, notebook, solved, stock, written, zipped

SQUARE = "def f(x):\n    return x * x"
HIDDEN = (
    "assert f(2) == 4\n### BEGIN HIDDEN TESTS\nassert f(7) == 49, 'SECRET'\n### END HIDDEN TESTS"
)
SCHEME = "Style.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="


def source(test=HIDDEN, points=3, name="test_f", more=()):
    task = cell(SCHEME, "style", kind="markdown")
    task.metadata.nbgrader.update(task=True, locked=True, points=1)
    essay = cell("Because.", "why", 2, solution=True, kind="markdown")
    return notebook(cell(SQUARE, "f", solution=True), cell(test, name, points), essay, task, *more)


def hand_in(run, student, answer, essay="YOUR ANSWER HERE", files=()):
    work = json.loads((run.root / "release/hw/hw.ipynb").read_text())
    work["cells"][0]["source"], work["cells"][2]["source"] = answer, essay
    for name, content in {"hw.ipynb": json.dumps(work), **dict(files)}.items():
        written(run.root / "submitted" / student / "hw" / name, content)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    run = Instructor(tmp_path_factory.mktemp("notebooks") / "class")
    written(run.root / "source/hw/hw.ipynb", source())
    run("init", run.root, "--timezone", "UTC")
    run("release", "hw")
    hand_in(run, "ann", SQUARE, essay="It is.")
    hand_in(run, "bob", "f = lambda x: 2 * x")
    return run.root


@pytest.fixture
def run(released, tmp_path):
    return Instructor(shutil.copytree(released, tmp_path / "class"))


def grade(run, **options):
    return run("grade", "hw", "--jobs", 1, **options)


def test_edits_to_the_source_count_only_once_they_are_released(run):
    path = run.root / "source/hw/hw.ipynb"
    written(path, source("assert f(2) == 4", 6, more=[cell("assert False", "new", 5)]))
    written(path.with_name("other.ipynb"), source())
    assert "those that were released still count" in grade(run)
    assert run.nbgrader_scores("hw") == {"ann": 3, "bob": 0}
    assert '"new"' not in (run.root / "autograded/ann/hw/hw.ipynb").read_text()

    path.with_name("other.ipynb").unlink()
    written(path, source(name="renamed"))
    assert "released with the graded cell 'test_f'" in grade(run, exit_code=2)
    assert run.nbgrader_scores("hw") == {"ann": 3, "bob": 0}

    written(path, source(HIDDEN.replace("49", "14")))  # only the hidden test differs
    assert "moved" not in grade(run)
    run("release", "hw")
    said = grade(run)
    assert (
        "ann: the score moved from 3 to 0." in said and "bob: the score moved from 0 to 3." in said
    )
    assert "Your own solution fails the test test_f" in said and "still count" not in said
    with closing(sqlite3.connect(run.root / "gradebook.db")) as book:
        rows = book.execute(
            "SELECT auto_score, needs_manual_grade FROM grade"
            " JOIN base_cell ON base_cell.id = cell_id WHERE name = 'test_f'"
        )
        assert sorted(rows) == [(0, True), (3, False)]


def test_marking_is_not_done_yet_and_stock_feedback_has_no_secrets(run):
    data = {"data.zip": zipped({"power.txt": "2"})}
    answer = "import zipfile\nf = lambda x: x ** int(zipfile.ZipFile('data.zip').read('power.txt'))"
    hand_in(run, "cy", answer, files=data)
    grade(run)
    assert run.nbgrader_scores("hw") == {"ann": 3, "bob": 0, "cy": 3}
    hardest = json.loads(run("report", "hw", "--json"))["hardest_tasks"]
    assert [task["name"] for task in hardest] == ["test_f"]
    assert "SECRET" in (run.root / "autograded/bob/hw/hw.ipynb").read_text()  # for the markers
    stock(run.root, "generate_feedback", "hw", "bob")
    page = (run.root / "feedback/bob/hw/hw.html").read_text()
    assert "Test cell" in page and "Style." in page and "SECRET" not in page
    assert "hw: 3 with tasks to mark by hand" in run("export", "-o", run.root / "grades.csv")
    assert "tasks to mark by hand: 1" in run("mark", "hw", "ann", "why", 2)
    assert "3 students, and their work on hw" in run("init", run.root)


def test_cells_added_to_one_of_our_notebooks_are_graded_once_released(enrolled):
    test = cell("assert manhattan([0, 0], [3, 4]) == 7", "extra", 2)
    enrolled.edit_source(lambda cells: cells.append(test))
    written(enrolled.root / "source/distances/more.ipynb", notebook(cell("assert 1", "other", 1)))
    enrolled("release", "distances")
    work = solved(enrolled.root / "release/distances/distances.ipynb")
    enrolled.hand_in("00429", json.dumps(work), name="distances.ipynb")
    enrolled.hand_in("bob", RIGHT)
    enrolled.hand_in("2021003", "def manhattan(x, y):\n    return 0")
    assert "fails" not in enrolled("grade", "distances", "--jobs", 1)
    assert enrolled.scores() == enrolled.nbgrader_scores() == {"00429": 12, "bob": 12, "2021003": 0}
