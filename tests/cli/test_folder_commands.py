"""`start`, `check` and `grade` on homework that is a folder, a package or a script."""

import json

import pytest
from classroom.kit import written, zipped
from folder_course import ALMOST, EVIDENCE, MONEY, SCRIPT, SHOP, TABLE, work
from in_process import run
from own_courses import write

from nearbayes.classroom.sources import grader_version
from nearbayes.course import Course
from nearbayes.course.handout import starter_files
from nearbayes.submission.pick import read_files
from nearbayes.uploads.folders import find_work, read_upload
from nearbayes.uploads.lms import opened_uploads


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Course(write(tmp_path_factory.mktemp("shop"), SHOP))


def texts(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_start_writes_a_folder_with_no_answer_test_or_data_of_the_solution(shop, tmp_path):
    assert run("--course", shop.root, "start", tmp_path, "--notebook").exit_code == 0
    found = texts(tmp_path)
    modules = {f"shop/shop/{name}.py" for name in ("__init__", "cart", "money")}
    assert found.keys() == {*modules, "shop/prices.csv", "triple.py"}
    assert "def cents(amount)" in found["shop/shop/money.py"]
    assert "return" not in "".join(found.values())
    assert found["triple.py"] == "# Write your program here.\n"
    untouched = {"triple.py": found["triple.py"].encode()}
    assert read_files("", untouched, shop.assignment("triple")).problem


def test_an_authors_starter_is_handed_out_as_it_is(tmp_path):
    course = Course(write(tmp_path, SHOP | {"assignments/shop/shop/money.py": "def cents(:"}))
    assert starter_files(course, course.assignment("shop"), "zh")["shop/money.py"] == b"def cents(:"


@pytest.mark.parametrize("place", [".", "shop", "shop/shop", "shop/shop/money.py"])
def test_any_place_in_or_above_the_folder_stands_for_it(shop, tmp_path, place):
    write(tmp_path, work(top="shop/"))
    assert find_work(tmp_path / place, shop) == {tmp_path / "shop": shop.assignment("shop")}


@pytest.mark.parametrize("place", ["clone", "clone/shop/money.py"])
def test_a_folder_of_another_name_is_known_by_its_modules(shop, tmp_path, place):
    write(tmp_path, work(top="clone/"))
    assert find_work(tmp_path / place, shop) == {tmp_path / "clone": shop.assignment("shop")}


@pytest.mark.parametrize(
    ("name", "files", "students"),
    [
        ("shop", work() | {"test_mine.py": "def total(): pass"}, ["handed"]),
        ("shop", work(top="ann/") | work(top="bob/"), ["ann", "bob"]),
        ("triple", {"triple/__init__.py": SCRIPT, "triple/more.py": "x = 1"}, ["handed"]),
        ("triple", {"triple.py": "# stub", "ann/triple.py": SCRIPT}, ["ann", "triple"]),
    ],
)
def test_one_students_folder_or_zip_is_told_from_a_classs(shop, tmp_path, name, files, students):
    for path in (
        write(tmp_path / "handed", files),
        written(tmp_path / "handed.zip", zipped(files)),
    ):
        with opened_uploads(path, shop.assignment(name)) as uploads:
            assert [upload.student for upload in uploads] == students


def test_copies_of_the_tests_data_crowd_out_nothing(tmp_path):
    data = {f"data/{number}.txt": "" for number in range(250)}
    course = Course(write(tmp_path, SHOP | {f"graders/shop/{path}": "" for path in data}))
    files = work() | data | {"shop/own/rates.csv": "1"}
    path = written(tmp_path / "ann.zip", zipped({f"shop/{p}": text for p, text in files.items()}))
    with opened_uploads(path, assignment := course.assignment("shop")) as (upload,):
        submission = read_upload(upload, assignment)
    assert (submission.notes, list(submission.files)) == ((), ["shop/own/rates.csv"])


def test_check_shows_a_held_task_as_not_done(shop, tmp_path):
    write(tmp_path, work(TABLE, top="shop/"))
    checked = run("--course", shop.root, "check", cwd=tmp_path / "shop/shop")
    assert (checked.exit_code, EVIDENCE in checked.stdout) == (1, True)
    assert "Full marks" not in checked.stdout
    assert "by hand" not in checked.stdout
    shown = run("--course", shop.root, "progress", cwd=tmp_path).stdout
    assert "✓ ? ✓" in shown
    assert "check shop  Work on evens" in shown


def test_grade_tells_staff_what_it_keeps_out_of_the_feedback(tmp_path):
    write(tmp_path / "course", SHOP | {"assignments/shop.yaml": "seconds: 0.2"})
    slow = MONEY.replace("return", "for _ in range(10**9): pass\n    return")
    files = work(TABLE, top="ann/") | work(ALMOST, top="bob/") | work(money=slow, top="cy/")
    arguments = "shop", write(tmp_path / "in", files), "--jobs=1", "--feedback", tmp_path / "out"
    graded = run("--course", tmp_path / "course", "grade", *arguments)
    assert "ann: evens is held. It is right on the tests' 3 inputs" in graded.stdout
    assert "evens([2])   returned []   expected [2]" in graded.stdout
    assert "1 have lost no mark" in graded.stdout
    assert "out of time: 1. To allow more, set `seconds`" in graded.stderr
    assert "evens([" not in json.dumps(texts(tmp_path / "out"))


@pytest.mark.parametrize(
    ("path", "matters"),
    [
        ("solutions/shop/shop/money.py", True),
        ("solutions/shop/answers.txt", True),
        ("graders/shop/data/expected.txt", True),
        ("graders/shop/.pytest.ini", True),
        ("graders/test_shop_more.py", True),
        ("graders/triple/test_triple.py", False),
        ("graders/test_triple_more.py", False),
    ],
)
def test_the_graders_version_follows_its_own_files_only(shop, path, matters):
    shop.assignment("shop")
    before = grader_version(shop, "shop", 1)
    written(shop.root / path, "# edited")
    after = grader_version(shop, "shop", 1)
    (shop.root / path).unlink()
    write(shop.root, SHOP)
    assert (before != after) == matters
