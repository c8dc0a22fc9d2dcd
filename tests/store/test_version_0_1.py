"""What version 0.1 stored, and what stock nbgrader stored, opens with nothing lost."""

import csv
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from classroom.kit import Instructor, cell, notebook, stock, written
from click.testing import CliRunner
from traitlets.config import Config
from web.in_process import ClassSite

from nearbayes.adapters.nbgrader import commands
from nearbayes.cli.main import nearbayes
from nearbayes.store import attempts, logins
from nearbayes.store.learner import open_store


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "frozen/0.1.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def rows(run):
    run("export", "-o", run.root / "now.csv")
    with (run.root / "now.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_class_keeps_every_score_attempt_and_link(old, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    run, record = Instructor(old / "class"), old / "class/private/nearbayes.db"
    with (old / "grades.csv").open(encoding="utf-8-sig") as file:
        before = list(csv.DictReader(file))
    scores = [(row["student_id"], row["status"], row["score"]) for row in before]
    assert [score for *_, score in scores] == ["0", "0.45", "0", "9", "0"]
    assert [(row["student_id"], row["status"], row["score"]) for row in rows(run)] == scores
    assert "moved" not in run("grade", "sums", "--jobs", 1)
    assert [(row["student_id"], row["status"], row["score"]) for row in rows(run)] == scores
    assert "Nearly" in (run.root / "feedback/bob/sums/sums.html").read_text()
    with open_store(record, "ann") as ann:
        files = [list(attempts.files(ann.database, attempt)) for attempt in ann.attempts()]
        assert files == [["sums.py"], ["sums.ipynb"]]
        assert ([a.reply for a in ann.answers()], ann.hints_taken("sums", "sums_mean")) == (
            ["5"],
            1,
        )
        for student, token in json.loads((old / "tokens.json").read_text()).items():
            assert logins.holder(ann.database, logins.digest(token)) == student
    with closing(sqlite3.connect(record.with_name("nearbayes.db.v1.bak"))) as backup:
        assert backup.execute("SELECT count(*) FROM checks").fetchone() == (2,)
    run("release", "sums", "--counts", "best")
    assert [row["score"] for row in rows(run)] == ["10", "0.45", "10", "9", "0"]
    for name in ("private", "source", "submitted", "gradebook.db", "now.csv"):  # it was in a zip
        assert (run.root / name).stat().st_mode & 0o077 == 0


def test_a_last_submission_that_is_a_stub_counts_until_staff_regrade(old):
    """The frozen class has no such student, so Ann's last report is made that of a stub."""
    run, path = Instructor(old / "class"), old / "class/autograded/ann/sums/sums.ipynb"
    graded = json.loads(path.read_text())
    for task in graded["metadata"]["nearbayes"]["report"]["tasks"]:
        task.update(score=0, status="missing")
    written(path, json.dumps(graded))
    shutil.copy(run.root / "release/sums/sums.ipynb", run.root / "submitted/ann/sums")
    assert (rows(run)[0]["status"], rows(run)[0]["score"]) == ("graded", "0")
    assert "ann: the score moved from 0 to 10." in run("grade", "sums", "--jobs", 1)


def test_stock_commands_work_after_any_one_of_ours(old):
    Instructor(old / "class")("log")
    root, stamp = old / "class", "2030-03-01 10:00:00.000000 UTC"
    folder = root / f"exchange/class/inbound/eve+sums+{stamp}+random"
    written(folder / "timestamp.txt", stamp)
    written(folder / "sums.py", (old / "course/solutions/sums.py").read_text())
    (root / "exchange").chmod(0o777)
    stock(root, "collect", "sums")
    stock(root, "autograde", "sums")
    expected = {"ann": 0, "bob": 0.45, "cy": 0, "di": 9, "eve": 10}
    assert Instructor(root).nbgrader_scores("sums") == expected


def test_a_learner_keeps_their_progress_and_an_author_their_course(old):
    def terminal(*arguments):
        command = ["--lang", "en", "--course", str(old / "course"), *arguments]
        result = CliRunner(env={"NEARBAYES_HOME": str(old / "home")}).invoke(nearbayes, command)
        assert result.exit_code == 0, result.output
        return result.stdout

    before, now = (
        json.loads((old / "progress.json").read_text()),
        json.loads(terminal("progress", "--json")),
    )
    assert {key: now[key] for key in before} == before
    assert "Hint 2 of 2" in terminal("hint", "sums_mean")
    assert "10/10" in terminal("check", str(old / "course/solutions/sums.py"))


def homework(answer):
    essay = cell("Because.", "why", 2, solution=True, kind="markdown")
    return notebook(cell(answer, "f", solution=True), cell("assert f(2) == 4", "test_f", 3), essay)


def test_init_adopts_an_nbgrader_course_and_loses_nothing(tmp_path):
    from nbgrader.apps import NbGraderAPI

    run, right = Instructor(tmp_path / "theirs"), "def f(x):\n    return x * x"
    written(run.root / "nbgrader_config.py", 'c = get_config()\nc.CourseDirectory.course_id = "c1"')
    for name in ("one", "two"):
        written(run.root / f"source/knn/{name}.ipynb", homework(right))
    commands.create_gradebook(run.root / "gradebook.db", "c1")
    assert NbGraderAPI(
        config=Config({"CourseDirectory": {"root": str(run.root)}})
    ).generate_assignment("knn")["success"]
    with run.nbgrader() as book:
        book.update_or_create_assignment("knn", duedate=datetime(2030, 3, 5))
        for student in ("ann", "gone"):
            book.add_student(student, first_name=student.title())
            book.add_submission("knn", student).extension = timedelta(1)
            book.find_grade("test_f", "one", "knn", student).auto_score = 3
            book.find_grade("test_f", "two", "knn", student).auto_score = 0
            book.find_grade("why", "two", "knn", student).auto_score = 0
            book.find_grade("why", "one", "knn", student).manual_score = 1.5
            book.find_comment("f", "one", "knn", student).manual_comment = "Neat"
        book.db.commit()
    theirs = [
        written(
            run.root / "submitted/ann/knn/one.ipynb", homework(right).replace("Because", "Mine")
        ),
        written(run.root / "submitted/ann/knn/.notes", "hidden, and so in no attempt"),
        written(run.root / "autograded/ann/knn/one.ipynb", homework(right)),
        written(run.root / "feedback/ann/knn/one.html", "their page"),
        written(run.root / "submitted/bob/knn/two.ipynb", homework(right)),
    ]
    contents = [path.read_bytes() for path in theirs]

    assert "assignments: knn." in run("init", run.root)
    assert [(r["name"], r["status"], r["score"], r["due"][:10]) for r in rows(run)] == [
        ("Ann", "graded", "4.5", "2030-03-06"),
        ("", "ungraded", "", "2030-03-05"),
        ("Gone", "graded", "4.5", "2030-03-06"),
    ]
    assert [path.read_bytes() for path in theirs] == contents
    page = ClassSite(run.root).enter("").page("/class/marking/knn/answer?task=one/why&student=ann")
    assert "Mine." in page.text and "1970" not in page.text
    stock(run.root, "autograde", "knn")
    assert "moved" not in run("grade", "knn", "--jobs", 1)
    assert run.nbgrader_scores("knn") == {"ann": 4.5, "bob": 3, "gone": 4.5}
    assert [row["status"] for row in rows(run)] == ["graded", "unmarked", "graded"]
    assert "Neat" in theirs[3].read_text()
    run("release", "knn")
    assert {path.stem for path in run.root.glob("exchange/c1/outbound/knn/*")} == {"one", "two"}
