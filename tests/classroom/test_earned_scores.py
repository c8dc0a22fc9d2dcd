"""No way of collecting, releasing or restoring costs a student a score that they have earned."""

import os
import shutil
import sys

import pytest
from classroom.kit import (
    COURSE,
    FULL,
    PERFECT,
    Instructor,
    add_essay,
    earning,
    set_points,
    written,
    zipped,
)

LATE = "2030-03-06 13:00 UTC"


def bobs(run):
    run("grade", "distances")
    score = run.scores()["bob"]
    assert run.nbgrader_scores()["bob"] == score
    return score


def download(run, source):
    run("collect", "distances", written(run.root / "in.zip", zipped({"bob/distances.py": source})))


@pytest.mark.parametrize("counts", ["best", "last"])
def test_an_older_download_or_another_assignments_changes_nothing(run, counts):
    run("release", "distances", "--counts", counts)
    for source in (PERFECT, earning(1), "def knn_predict(): pass", PERFECT):
        download(run, source)
        assert bobs(run) == FULL
    assert (run.root / "submitted/bob/distances/distances.py").read_text() == PERFECT


def test_the_same_work_a_day_late_costs_nothing(run):
    run.hand_in("bob", PERFECT)
    run.hand_in("bob", PERFECT + "# saved again", at=LATE)
    assert bobs(run) == FULL
    assert run.grades()["bob"]["status"] == "graded"


def test_the_same_files_are_one_attempt_whose_time_changes_only_on_purpose(run, in_shanghai):
    run.hand_in("bob", PERFECT, at="2030-03-05 13:00")
    assert "--correct-time" in run.hand_in("bob", PERFECT, at=LATE)
    run.hand_in("bob", PERFECT, at="2030-03-05 13:00")
    download(run, PERFECT)
    assert (bobs(run), run.report()["bob"]["attempts"]) == (9, 1)
    file = run.root.parent / "inbox/distances.py"
    run("collect", "distances", file, "--student", "bob", "--at", LATE, "--correct-time")
    run.hand_in("bob", PERFECT)
    assert bobs(run) == 8
    assert "bob  Hand-in time: 2030-03-05 13:00 → 2030-03-06 13:00" in run("log")


def test_days_are_calendar_days_in_the_classs_zone(run):
    written(run.root / "nearbayes.toml", 'timezone = "America/New_York"\nlate_percent_per_day = 10')
    run("release", "distances", "--due", "2030-11-02 23:00")  # the clocks go back that night
    run.hand_in("bob", PERFECT, at="2030-11-03 22:30")
    assert bobs(run) == 9
    assert "due 2030-11-04 23:00:00 EST" in run("extend", "distances", "bob", "--days", 2)


def test_an_extension_until_a_time_stays_when_the_due_date_moves(run):
    run("extend", "distances", "bob", "--until", "2030-03-10 12:00")
    run("release", "distances", "--due", "2030-03-07 12:00")
    assert run.grades()["bob"]["due"] == "2030-03-10 12:00:00+00:00"
    with run.nbgrader() as book:
        assert str(book.find_submission("distances", "bob").duedate) == "2030-03-10 12:00:00"


def test_a_mended_task_replaces_a_marked_one_and_staff_are_told(run):
    run.hand_in("bob", earning(0, 2))
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", 1)
    run.hand_in("bob", earning(2, 2), at="2030-03-02 UTC")
    assert "bob: the score moved from 3 to 4" in run("grade", "distances")
    assert bobs(run) == 4
    assert run.report()["bob"]["lapsed_marks"] == ["euclidean"]


def test_there_is_one_set_of_points_and_a_mark_above_them_is_flagged(run):
    run.hand_in("bob", PERFECT)
    run("grade", "distances")
    run("mark", "distances", "bob", "manhattan", 2)
    run.edit_source(set_points("test_manhattan", 0))
    run.edit_source(set_points("test_euclidean", 12))
    run("release", "distances")
    assert (bobs(run), run.grades()["bob"]["max_score"]) == (20, "18")
    assert "12/12" in run.feedback("bob")
    assert "manhattan has 2, which is above its maximum of 0" in run("report", "distances")


def test_one_file_can_be_credited_to_several_students(run):
    file = written(run.root / "distances.py", PERFECT)
    run("collect", "distances", file, "--student", "bob", "--student", "00429")
    assert bobs(run) == run.scores()["00429"] == FULL


@pytest.mark.parametrize("disk_is_full", [False, True])
def test_a_failed_release_names_the_cause_and_leaves_the_old_one(graded, monkeypatch, disk_is_full):
    def state():
        files = (*graded.root.glob("release/**/*.ipynb"), *graded.root.glob("exchange/**/*.ipynb"))
        cells = graded.sql("SELECT * FROM grade_cells")
        return {path: path.read_bytes() for path in files}, cells, graded.grades()

    def full(*_):
        raise OSError(28, "No space left on device")

    before = state()
    graded.edit_source(set_points("test_euclidean", 12) if disk_is_full else add_essay)
    if disk_is_full:
        monkeypatch.setattr("nbgrader.exchange.default.Exchange.do_copy", full)
    output = graded("release", "distances", exit_code=2)
    assert ("No space left" if disk_is_full else "once work has been graded") in output
    assert state() == before


@pytest.mark.parametrize("loss", ["missing", "empty", "old"])
def test_a_lost_gradebook_stops_only_publishing_and_catches_up_once_restored(graded, loss):
    path = graded.root / "gradebook.db"
    old = path.read_bytes()
    graded("mark", "distances", "bob", "manhattan", 1)
    latest = path.read_bytes()
    path.unlink()
    if loss != "missing":
        path.write_bytes(old if loss == "old" else b"")
    for command in (("report", "distances"), ("mark", "distances", "00429", "manhattan", 0)):
        assert graded(*command).count("Restore") == 1
    assert (scores := graded.scores())["00429"] == FULL - 2
    assert "Restore" in graded("release", "distances", exit_code=2)
    path.write_bytes(latest)
    assert "Restore" not in graded("log")
    assert graded.nbgrader_scores() | {"2021003": 0} == scores


@pytest.mark.parametrize("loss", ["missing", "empty", "old"])
def test_a_lost_record_stops_every_command(graded, loss):
    path = graded.root / (name := "private/nearbayes.db")
    old = path.read_bytes()
    graded("mark", "distances", "bob", "manhattan", 1)
    latest, scores = path.read_bytes(), graded.scores()
    path.unlink()
    if loss != "missing":
        path.write_bytes(old if loss == "old" else b"")
    for command in (("export",), ("release", "distances"), ("init", graded.root)):
        output = graded(*command, exit_code=2)
        assert name in output
        assert "Restore" in output
    assert path.exists() == (loss != "missing")
    path.write_bytes(latest)
    assert graded.scores() == scores


@pytest.mark.parametrize("name", ["gradebook.db", "private/nearbayes.db"])
def test_either_database_can_be_rebuilt_from_the_other(graded, name):
    graded("mark", "distances", "bob", "manhattan", 1)
    graded("extend", "distances", "bob", "--days", 1)
    before = graded.grades(), graded.nbgrader_scores()
    (graded.root / name).unlink()
    graded("init", graded.root, "--rebuild")
    assert (graded.grades(), graded.nbgrader_scores()) == before
    assert (graded.root / name).stat().st_mode & 0o077 == 0


def test_hidden_damage_to_the_gradebook_is_named_before_anything_is_written(graded):
    ((page, size),) = graded.sql(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'course'"
    )
    with (path := graded.root / "gradebook.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    before = path.read_bytes()
    said = graded("mark", "distances", "bob", "manhattan", 1)
    assert f"{path} is damaged" in said
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_stray_folder_whose_name_is_not_unicode_stops_no_command(graded):
    before = graded.scores()
    (graded.root / "submitted" / os.fsdecode("张三".encode("gbk"))).mkdir()
    graded("report", "distances")
    assert graded.scores() == before


def test_a_lost_seed_is_never_made_anew(graded):
    (graded.root / "private/seed.txt").unlink()
    for command in (("grade", "distances"), ("init", graded.root)):
        assert "seed.txt must hold the class's seed" in graded(*command, exit_code=2)
    assert not (graded.root / "private/seed.txt").exists()


def test_release_takes_an_edit_of_the_course_or_says_that_the_notebook_differs(run, tmp_path):
    for part in ("assignments", "solutions", "graders"):
        shutil.copytree(COURSE.root / part, tmp_path / "course" / part)
    written(run.root / "nearbayes.toml", 'course = "../course"')
    settings = tmp_path / "course/assignments/distances.yaml"
    text = settings.read_text(encoding="utf-8")
    written(settings, text.replace("points: 2", "points: 7", 1))
    assert "differs" not in run("release", "distances")
    assert run.grades()["bob"]["max_score"] == "15"
    run.edit_source(set_points("test_manhattan", 4))
    assert "differs" not in run("release", "distances")
    written(settings, text)
    assert "differs from what the course gives now" in run("release", "distances")
    assert run.grades()["bob"]["max_score"] == "17"


def test_a_class_folder_may_have_brackets_in_its_name(run):
    moved = Instructor(run.root.rename(run.root.with_name("ML [2027]")))
    moved.edit_source(set_points("test_euclidean", 3))
    moved("release", "distances")
    moved.hand_in("bob", PERFECT)
    assert bobs(moved) == FULL + 1
    moved("return", "distances")
    assert list(moved.root.glob("exchange/ml101/feedback/*.html"))
