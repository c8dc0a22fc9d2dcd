"""A backup that is made while students submit is restored elsewhere, without the original."""

import os
import shutil
import stat
import threading
import zipfile

import pytest
from classroom.kit import RIGHT, Instructor, earning, written
from fastapi.testclient import TestClient
from web.in_process import ClassSite, Client, grade_instantly
from web.served import eventually, make_class, words
from written_class import make_course

from nearbayes.store import logins

pytest.importorskip("nbgrader")


@pytest.fixture
def run(tmp_path):
    course = make_course(tmp_path / "old/course")
    names = dict.fromkeys(["ann", "bob"], "")
    return Instructor(make_class(tmp_path / "old/ml", names, {"distances": None}, course).root)


def test_a_backup_under_load_is_restored_elsewhere(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        grade_instantly(patch)
        patch.setattr("nearbayes.web.request.rates.Rates.count", lambda *_: None)
        site, acknowledged, done = ClassSite(run.root), [], threading.Event()
        with site.mode.open_database() as database:
            token = logins.issue(database, ["ann"])["ann"]

        def submit():
            ann = Client(site.app, token)
            while len(acknowledged) < 200 and not done.is_set():
                code = earning(1, remark=len(acknowledged))
                ann.send_form("/assignments/distances/submit", code=code).raise_for_status()
                acknowledged.append(code)

        with TestClient(site.app):
            (thread := threading.Thread(target=submit)).start()
            try:
                eventually(lambda: acknowledged[2:])
                run("mark", "distances", "ann", "why", 2, "-m", "Kept.")
                before = len(acknowledged)
                run("backup", tmp_path / "all.tar.gz")
            finally:
                done.set(), thread.join()
    assert stat.S_IMODE((tmp_path / "all.tar.gz").stat().st_mode) == 0o600
    shutil.rmtree(tmp_path / "old")
    shutil.unpack_archive(tmp_path / "all.tar.gz", tmp_path / "new", filter="tar")
    restored = Instructor(tmp_path / "new/class")
    assert before <= restored.report()["ann"]["attempts"] <= len(acknowledged)
    restored.hand_in("bob", RIGHT)
    assert "out of step" not in restored("grade", "distances", "--student", "bob", "--jobs", 1)
    assert restored.nbgrader_scores()["bob"] == 10
    page = Client(ClassSite(restored.root).app, token).page("/assignments/distances/answers/why")
    assert "Kept." in words(page, "main")


def test_a_backup_holds_no_earlier_one_and_follows_no_students_link(run, tmp_path):
    secret = written(tmp_path / "outside.txt", "outside")
    inbound = run.root / "exchange/ml/inbound/ann+distances+x"
    inbound.mkdir()
    (inbound / "mine.txt").symlink_to(secret), os.mkfifo(inbound / "pipe")
    (tmp_path / "old/course/graders/data.txt").symlink_to(secret)
    written(tmp_path / "old/course/env/pyvenv.cfg", "")
    run("backup", run.root / "monday.zip")
    assert "pipe" in run("backup", run.root / "tuesday.zip")
    downloaded = ClassSite(run.root).enter("").get("/class/backup").raise_for_status().content
    for archive in (run.root / "tuesday.zip", written(tmp_path / "site.zip", downloaded)):
        with zipfile.ZipFile(archive) as opened:
            names = " ".join(opened.namelist())
            assert opened.read("course/graders/data.txt") == b"outside"
        assert "class/private/seed.txt" in names
        assert not any(word in names for word in ("mine.txt", ".zip", "pyvenv", "tmp", "backup"))
    assert not [*run.root.glob("private/tmp*"), *run.root.glob(".backup*")]


@pytest.mark.parametrize(
    ("name", "cause"), [("gradebook.db", ".zip, .tar.gz"), ("no/such.zip", "No backup was written")]
)
def test_a_bad_name_is_explained(run, name, cause):
    assert cause in run("backup", run.root / name, exit_code=2)


def test_a_restored_exchange_takes_work_and_hides_it(run, tmp_path):
    run("backup", tmp_path / "all.zip")
    shutil.unpack_archive(tmp_path / "all.zip", tmp_path / "new")
    Instructor(tmp_path / "new/class")("total")
    for folder in ("exchange", "exchange/ml/inbound", "exchange/ml/outbound"):
        old, new = ((root / folder).stat().st_mode for root in (run.root, tmp_path / "new/class"))
        assert oct(new) == oct(old)


def test_only_archives_that_are_backups_are_left_out(run, tmp_path):
    course = tmp_path / "old/course"
    shutil.make_archive(course / "data", "zip", course / "solutions")
    with zipfile.ZipFile(course / "broken.zip", "w") as broken:
        broken.writestr("é", "")
    written(
        course / "broken.zip",
        (course / "broken.zip").read_bytes().replace("é".encode(), b"\xff\xff"),
    )
    run("backup", course / "first.tar.gz")
    run("backup", course / "second.zip")
    with zipfile.ZipFile(course / "second.zip") as opened:
        names = opened.namelist()
    assert "course/data.zip" in names and "course/first.tar.gz" not in names


def test_a_link_is_not_replaced_by_one_that_cannot_work(run):
    assert "--url must be" in run("link", "ann", "--url", "knn.example.edu", exit_code=2)
    assert "link" not in run("log").lower()
