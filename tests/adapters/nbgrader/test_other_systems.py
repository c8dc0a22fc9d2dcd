"""A class beside a hub's configuration, nbgrader's plugins, a shared group and an LMS."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from adapters.nbgrader.command import run_nbgrader
from classroom.kit import (
    PERFECT,
    Instructor,
    as_account,
    cell,
    earning,
    notebook,
    written,
    zipped,
)

from nearbayes.files.sqlite import sqlite_uri

SQUARE = "def f(x):\n    return x * x"
SOURCE = notebook(cell(SQUARE, "f", solution=True), cell("assert f(2) == 4", "test_f", 5))
PLUGIN = """
from nbgrader.plugins import BasePlugin

class SubMarks(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late // 3600
"""
needs_accounts = pytest.mark.skipif(
    not hasattr(os, "getuid") or os.getuid() != 0, reason="only root can act as other accounts"
)


def solve(path):
    work = json.loads(path.read_text())
    work["cells"][0]["source"] = SQUARE
    return json.dumps(work)


def test_a_hubs_exchange_and_course_id_are_used_and_a_renamed_notebook_gets_feedback(
    tmp_path, monkeypatch
):
    run, exchange, home = Instructor(tmp_path / "class"), tmp_path / "exchange", tmp_path / "ann"
    exchange.mkdir(), exchange.chmod(0o777), home.mkdir()
    written(tmp_path / "hub/jupyter_config.json", json.dumps({"Exchange": {"root": str(exchange)}}))
    written(tmp_path / "hub/nbgrader_config.py", "c.CourseDirectory.course_id = 'cs101'")
    env = {"JUPYTER_CONFIG_PATH": str(tmp_path / "hub"), "JUPYTER_DATA_DIR": str(tmp_path / "data")}
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", env["JUPYTER_CONFIG_PATH"])
    written(run.root / "source/hw/hw.ipynb", SOURCE)
    run("init", run.root), run("release", "hw")

    run_nbgrader(["fetch_assignment", "hw"], home, env)
    written(home / "hw/mine.ipynb", solve(home / "hw/hw.ipynb"))
    written(home / "hw/a scratch.ipynb", notebook())
    (home / "hw/hw.ipynb").unlink()
    run_nbgrader(["submit", "hw", "--student", "ann"], home, env)
    run_nbgrader(["collect", "hw"], run.root, env)
    run("grade", "hw", "--jobs", 1), run("return", "hw")
    run_nbgrader(["fetch_feedback", "hw", "--student", "ann"], home, env)
    (page,) = home.glob("hw/feedback/*/mine.html")
    assert "<b>5/5</b>" in page.read_text()
    assert not (run.root / "exchange").exists()


def test_a_hubs_collector_and_markers_are_kept(tmp_path, monkeypatch):
    hub = """
c.ExchangeFactory.collect = 'nbgrader.exchange.default.ExchangeCollect'
c.ClearHiddenTests.begin_test_delimeter = 'HIDE'
c.ClearHiddenTests.end_test_delimeter = 'SHOW'
"""
    monkeypatch.setenv(
        "JUPYTER_CONFIG_PATH", str(written(tmp_path / "nbgrader_config.py", hub).parent)
    )
    run, test = Instructor(tmp_path / "class"), "### HIDE\nassert f(7) == 49\n### SHOW"
    written(
        run.root / "source/hw/hw.ipynb",
        notebook(cell(SQUARE, "f", solution=True), cell(test, "t", 1)),
    )
    run("init", run.root), run("release", "hw")
    assert "collect" not in (run.root / "nbgrader_config.py").read_text()
    work = solve(run.root / "release/hw/hw.ipynb").replace("x * x", "x + x")
    written(run.root / "submitted/ann/hw/hw.ipynb", work)
    run("grade", "hw", "--jobs", 1)
    assert "f(7)" not in work + (run.root / "feedback/ann/hw/hw.html").read_text()


def test_a_late_plugin_in_the_course_folder_gives_stock_nbgraders_scores(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "late", raising=False)
    run = Instructor(tmp_path / "class")
    config = (
        "c.CourseDirectory.course_id = 'c'\nc.AssignLatePenalties.plugin_class = 'late.SubMarks'"
    )
    written(run.root / "nbgrader_config.py", config), written(run.root / "late.py", PLUGIN)
    for name in ("one", "two"):
        written(run.root / f"source/hw/{name}.ipynb", SOURCE)
        written(run.root / f"submitted/ann/hw/{name}.ipynb", SOURCE)
    written(run.root / "submitted/ann/hw/timestamp.txt", "2030-03-05 14:30:00 UTC")
    from nearbayes.adapters.nbgrader.commands import create_gradebook

    create_gradebook(run.root / "gradebook.db", "c")
    env = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    run_nbgrader(["generate_assignment", "hw"], run.root, env)
    run_nbgrader(["db", "assignment", "add", "hw", "--duedate=2030-03-05 12:00:00"], run.root, env)
    run_nbgrader(["autograde", "hw"], run.root, env)
    assert run.nbgrader_scores("hw") == {"ann": 6}
    run("init", run.root)
    assert "moved" not in run("grade", "hw", "--jobs", 1)
    assert json.loads(run("total", "--json")) == {"ann": 60}
    written(run.root / "nbgrader_config.py", config.replace("late.", "absent."))
    assert "plugin absent.SubMarks has failed" in run("total", exit_code=2)


@pytest.fixture
def public(run):
    """A class with a score, in a folder that other accounts can reach."""
    run.hand_in("bob", earning(1)), run("grade", "distances"), run("report", "distances")
    run("mark", "distances", "bob", "manhattan", 0), run.grades()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Instructor(shutil.copytree(run.root, Path(folder, "class")))


@needs_accounts
def test_a_shared_group_can_take_turns_and_others_stay_out(public):
    with (public.root / "nbgrader_config.py").open("a") as config:
        print("c.CourseDirectory.groupshared = True", file=config)
    for step in ("submitted", "autograded", "feedback"):
        shutil.rmtree(public.root / step)
    for path in (public.root, *public.root.rglob("*")):
        os.chown(path, 2001, 2000)
    public.root.chmod(0o2775)
    for account, points in ((2001, 2), (2002, 1), (2001, 0)):
        command = "mark", "distances", "bob", "manhattan", points
        said = as_account(account, 2000, lambda command=command: public(*command))
        assert f"{1 + points}/10" in said and "out of step" not in said
    secrets = [public.root / name for name in ("private/seed.txt", "gradebook.db", "source")]
    assert not as_account(2003, 2003, lambda: any(os.access(path, os.R_OK) for path in secrets))


@needs_accounts
def test_a_read_only_class_reports_and_exports(public):
    for path in (public.root, *public.root.rglob("*")):
        os.chown(path, 2001, 2000), path.chmod(0o500 if path.is_dir() else 0o400)
    sheet = public.root.with_name("grades.csv")
    assert "1 of 3 students" in as_account(2001, 2000, lambda: public("report", "distances"))
    as_account(2001, 2000, lambda: public("export", "-o", sheet))
    assert "bob,Bob Ray,,distances,graded,1," in sheet.read_text()
    command = "mark", "distances", "bob", "manhattan", 1
    assert "permissions" in as_account(2001, 2000, lambda: public(*command, exit_code=2))


def collected(run, files):
    run("collect", "distances", written(run.root / "canvas.zip", zipped(files)))
    return {
        path.relative_to(run.root / "submitted")
        .as_posix()
        .replace("distances/", ""): path.read_text()
        for path in run.root.glob("submitted/*/distances/*")
        if path.suffix in (".py", ".csv")
    }


def test_canvas_keeps_a_students_own_numbers_in_names_of_data(run):
    names = [
        "distances-1.py",
        "sales-2024.csv",
        "data.csv",
        "data-1.csv",
        "data-2.csv",
        "more-1.csv",
    ]
    found = collected(run, {f"raybob_12_{900 + n}_{name}": name for n, name in enumerate(names)})
    expected = {name: name for name in names[1:]}
    expected |= {"distances.py": "distances-1.py", "more.csv": "more-1.csv"}
    assert found == {f"bob/{name}": text for name, text in expected.items()}


@pytest.mark.parametrize("group", ["group_1", "team_rocket"])
def test_a_canvas_group_with_a_number_in_its_name_is_not_a_user(run, group):
    run("roster", written(run.root / "r.csv", f"id,group\nbob,{group}\n"))
    files = {f"{group}_77_900_distances.py": PERFECT, "leeann_11_901_2021_util.py": "mine"}
    assert collected(run, files) == {"bob/distances.py": PERFECT, "00429/2021_util.py": "mine"}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("shift_jis", "山田太郎 佐藤花子 高橋さくら 渡辺健"),
        ("big5", "林志明 黃淑芬 張雅婷 楊宗翰"),
        ("euc-kr", "김민준 이서연 박지훈 최수빈"),
        ("cp1250", "Dvořák Wiśniewski Černý Kővári"),
        ("cp1251", "Иванов Петрова Смирнов Кузнецова"),
        ("cp1252", "Müller Peña João Søren"),
        ("gbk", "王伟 李娜 张敏 刘洋"),
    ],
)
def test_a_roster_in_a_legacy_encoding_is_read_and_its_names_are_shown(empty, encoding, names):
    text = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names.split(), 1))
    assert ", ".join(names.split()) in empty(
        "roster", written(empty.root / "r.csv", text.encode(encoding))
    )
    assert "encoding" not in empty("roster", written(empty.root / "r.csv", text))


def test_a_class_with_the_built_in_course_finds_a_bank_of_its_own(empty):
    question = {"id": "a", "type": "number", "prompt": "1 + 1?", "answer": 2}
    written(
        empty.root / "quizzes/own.yaml",
        json.dumps({"id": "own", "title": "T", "questions": [question]}),
    )
    assert "Released quiz-own" in empty("release", "--quiz", "own")
    assert "Released quiz-knn" in empty("release", "--quiz", "knn")


def test_sqlite_is_given_a_network_path_without_a_host(tmp_path):
    uri = sqlite_uri(PureWindowsPath("//server/share/a class/b.db"))
    assert uri == "file:////server/share/a%20class/b.db?mode=rw"
    (tmp_path / "b.db").touch()
    with closing(
        sqlite3.connect(sqlite_uri(PureWindowsPath(f"/{tmp_path}/b.db")), uri=True)
    ) as book:
        assert book.execute("SELECT 1").fetchall() == [(1,)]
