"""What an instructor's source folder may hold, and what happens when it cannot be graded."""

import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest
from homework import needs_confinement
from notebook_samples import (
    FULL,
    RELEASED,
    RIGHT,
    SOURCE,
    answer,
    cell,
    edited,
    graded,
    hand_in,
    notebook,
    open_course,
    result,
    scores,
)

from nearbayes.adapters.gradescope import export_gradescope
from nearbayes.course import Course
from nearbayes.course.notebooks.source import Source
from nearbayes.files.walk import files_in
from nearbayes.text import UserError


def assignment_of(folder, *settings):
    cells = [cell("") | {"metadata": {"nbgrader": each}} for each in settings]
    (folder / "hw.ipynb").write_bytes(notebook(cells))
    return Source(folder).assignment


def test_old_metadata_is_read(tmp_path):
    assignment = assignment_of(
        tmp_path,
        {},
        {"grade": True, "grade_id": "text", "points": "1.5"},
        {"grade": True, "grade_id": "blank", "points": "", "solution": True},
        {"solution": True, "grade_id": "answer", "points": 3, "schema_version": 1},
    )
    tasks = [(task.name, task.points, task.manual) for task in assignment.tasks]
    assert tasks == [("text", 1.5, False), ("blank", 0, True)]


@pytest.mark.parametrize("second", [{"grade_id": "a"}, {}, {"grade_id": "b", "points": "many"}])
def test_a_damaged_source_cell_is_named(tmp_path, second):
    with pytest.raises(UserError, match=r"(?i)cell 2 of .*hw\.ipynb"):
        assignment_of(tmp_path, {"grade": True, "grade_id": "a"}, {"grade": True} | second)


def test_files_and_settings_work_as_in_nbgrader(tmp_path):
    first = [
        answer("save", "import os\nopen('made.txt', 'w').write('1')\nos.remove('draft')"),
        graded(
            "files",
            "import given, yours\nassert (given.n, yours.n) == (1, 1)\n"
            "# SECRET\nopen('.hidden', 'w').write('7351');\n# PUBLIC",
        ),
        graded(
            "data", "import os\nassert open('data/n').read() == '1' and not os.path.exists('key')"
        ),
    ]
    second = [
        answer("load", "import os\nn = int(open('made.txt').read())"),
        graded(
            "carried",
            "assert n == 1 and not os.path.exists('draft')\n"
            "# SECRET\nassert open('.hidden').read() == '7351'\n# PUBLIC",
        ),
        cell("print(open('.hidden').read())"),
    ]
    one = b"n = 1"
    files = {"given.py": one, "yours.py": one, "data/n": b"1", "key": b"", "draft": b""}
    config = """
c.CourseDirectory.ignore.append("key")
c.Autograde.exclude_overwriting = {"hw": ["yours.py"]}
c.ClearHiddenTests.begin_test_delimeter = "SECRET"
c.ClearHiddenTests.end_test_delimeter = "PUBLIC"
"""
    with open_course(tmp_path, {"1.ipynb": first, "2.ipynb": second, **files}, config) as grader:
        swapped = {"2.ipynb": first, "1.ipynb": edited(second, carried="assert n == 1")}
        report = hand_in(
            grader, swapped | {"given.py": b"n = 2", "data": b"2", "random.py": b"1/0"}
        )
        assert scores(report) == {"1/files": 1, "1/data": 1, "2/carried": 1}
        assert "7351" not in report.notebooks["2.ipynb"]
        report = hand_in(grader, {"1.ipynb": first, "yours.py": b"\nn = 1 / 0"})
    assert scores(report) == {"1/files": 0, "1/data": 1, "2/carried": 0}
    assert "yours.py:2" in result(report, "1/files").message("en")
    assert "2.ipynb was not handed in" in result(report, "2/carried").message("en")


@needs_confinement
@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"setup": "import no_such_package\nBASE = 2"}, "cell 2, the package no_such_package is"),
        ({"setup": "import os; os.listdir('..')\nBASE = 2"}, "PermissionError.*--trust"),
        ({"test_double": "%%bash\ntrue"}, "shell command was skipped"),
    ],
)
def test_a_fault_of_the_machine_is_never_a_mark(tmp_path, change, said):
    with pytest.raises(UserError, match=f"'test_double'.*{said}"):
        open_course(tmp_path, {"hw.ipynb": edited(SOURCE, **change)})


def test_without_ipython_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    with pytest.raises(UserError, match="nbgrader extra"):
        open_course(tmp_path, {"hw.ipynb": SOURCE})


def test_a_test_that_the_solution_fails_too_is_left_to_staff(tmp_path):
    source = edited(SOURCE, test_root="assert root(9) == math.three")
    with open_course(tmp_path, {"hw.ipynb": source}) as grader:
        report = hand_in(grader, RIGHT)
    assert scores(report) == FULL | {"test_root": 0}
    assert result(report, "test_root").status == "unmarked"


def test_when_trusted_only_the_instructors_shell_lines_run(tmp_path):
    source = edited(SOURCE, setup="import math\nsaid = !echo 2\nBASE = int(said[0])")
    with open_course(tmp_path, {"hw.ipynb": source}, confined=False) as grader:
        assert scores(hand_in(grader, [cell(f"!touch {tmp_path}/ran"), *RIGHT])) == FULL
    assert not (tmp_path / "ran").exists()


def test_autotests_come_from_the_release(tmp_path):
    files = {"hw.ipynb": edited(SOURCE, test_double="### AUTOTEST double(2)")}
    with pytest.raises(UserError, match="Release the assignment first"):
        open_course(tmp_path, files)
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as book:
        book.executescript("""
            CREATE TABLE assignment AS SELECT 1 id, 'hw' name;
            CREATE TABLE notebook AS SELECT 2 id, 'hw' name, 1 assignment_id;
            CREATE TABLE source_cell AS
            SELECT 'test_double' name, 2 notebook_id, 'assert 4 == double(2)' source;
            CREATE TABLE base_cell (id, notebook_id, name);
            CREATE TABLE grade_cells (id, max_score);
            CREATE TABLE task_cells (id, max_score)""")
    with open_course(tmp_path, files) as grader:
        failed = result(hand_in(grader, edited(RIGHT, double="double = abs")), "test_double")
    assert "returned 2   expected 4" in failed.message("en")
    course = Course(tmp_path)
    with zipfile.ZipFile(export_gradescope(course, course.assignment("hw"), tmp_path)) as archive:
        assert b"assert 4 == double(2)" in archive.read("course/source/hw/hw.ipynb")
        assert not any(name.endswith("gradebook.db") for name in archive.namelist())


def test_no_link_in_a_workers_folder_is_followed(tmp_path):
    folder, secret = tmp_path / "worker", tmp_path / "secret"
    (folder / "inner").mkdir(parents=True)
    (folder / "inner/own").write_text("1")
    secret.write_text("2")
    (folder / "soft").symlink_to(secret)
    (folder / "above").symlink_to(tmp_path)
    (folder / "hard").hardlink_to(secret)
    os.mkfifo(folder / "pipe")
    assert files_in(folder) == {"inner/own": b"1"}


def test_a_header_runs_first_and_is_not_the_students_work(tmp_path):
    header = [cell("import math")]
    (tmp_path / "header.ipynb").write_bytes(notebook(header))
    files = {"hw.ipynb": edited(SOURCE, setup="BASE = math.floor(2.5)")}
    with open_course(tmp_path, files, "c.IncludeHeaderFooter.header = 'header.ipynb'") as grader:
        assert scores(hand_in(grader, [*header, *RIGHT])) == FULL
        assert {task.status for task in hand_in(grader, [*header, *RELEASED]).tasks} == {"missing"}


def test_another_kernel_needs_trust(tmp_path, monkeypatch):
    pytest.importorskip("ipykernel")
    spec = tmp_path / "kernels/other/kernel.json"
    spec.parent.mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": command, "display_name": "Other", "language": "other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    files = {"hw.ipynb": notebook(SOURCE, "other", "other")}
    with pytest.raises(UserError, match="only Python notebooks can be confined"):
        open_course(tmp_path, files, confined=True)
    with open_course(tmp_path, files, confined=False) as grader:
        report = hand_in(grader, edited(RIGHT, root="import os\nroot = os._exit"))
    assert scores(report) == FULL | {"test_root": 0}
