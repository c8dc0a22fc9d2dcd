"""Where two features of a class meet, no mark is lost, moved in silence or shown early."""

import sqlite3
import threading
import time
from contextlib import closing

import pytest
from classroom.kit import FULL, PERFECT, cell, earning, set_points, written, zipped

from nearbayes.classroom.actions.people import issue_links
from nearbayes.classroom.folder import ClassFolder
from nearbayes.store.database import Database

SECTIONS = 'id,section\n00429,A\nbob,B\n2021003,"Lab ""A"""\n'


def score(run, student="bob"):
    run("grade", "distances")
    return run.report()[student]["score"]


def undated(run, source, student="bob"):
    path = written(run.root.parent / "distances.py", source)
    return run("collect", "distances", path, "--student", student)


def test_a_mark_stands_in_one_of_two_equal_attempts(run):
    run.hand_in("bob", earning(2, 1)), run.hand_in("bob", earning(1, 2), at="2030-03-02 UTC")
    assert score(run) == 3
    assert "moved from 3 to 1" in run("mark", "distances", "bob", "manhattan", 0)
    assert score(run) == 1
    assert "Your instructor set this score" in run.feedback("bob")
    run.hand_in("bob", earning(2, 1, remark="again"), at="2030-03-03 UTC")
    assert score(run) == 3


def test_an_ungraded_last_attempt_moves_no_score_until_it_is_graded(run):
    run("release", "distances", "--counts", "last")
    run.hand_in("bob", earning(2, 2)), score(run)
    assert "moved" not in run.hand_in("bob", earning(1), at="2030-03-02 UTC")
    assert "moved from 4 to 1" in run("grade", "distances")


@pytest.mark.parametrize(
    "made_by", [("export", "distances", "-o"), ("marks", "distances", "--blank")]
)
def test_an_old_sheet_marks_no_work_that_came_after_it(run, made_by):
    run.hand_in("bob", earning(1, 2)), score(run)
    run(*made_by, sheet := run.root / "old.csv")
    written(sheet, sheet.read_text("utf-8-sig").replace("Bob Ray,,,,,", "Bob Ray,0,,,,"))
    run.hand_in("bob", earning(2, 2), at="2030-03-02 UTC"), score(run)
    assert "has changed since this sheet" in run("marks", "distances", sheet, exit_code=2)
    assert score(run) == 4


def test_an_export_that_does_not_say_which_work_it_shows_is_not_imported(run):
    run.hand_in("bob", earning(2, 2)), score(run)
    sheet = written(run.root / "0.3.csv", "student_id,raw_score,late_penalty,euclidean\nbob,3,0,1")
    assert "work_id" in run("marks", "distances", sheet, exit_code=2)
    assert score(run) == 4


def test_a_mark_in_formgrader_goes_to_the_attempt_that_it_showed(run):
    run.hand_in("bob", earning(1, 2)), score(run)
    run.hand_in("bob", earning(2, 2), at="2030-03-02 UTC")
    with run.nbgrader() as book:
        book.find_grade("test_euclidean", "distances", "distances", "bob").manual_score = 0
        book.db.commit()
    assert score(run) == 4
    assert "1: 2030-03-01 12:00:00 UTC; 2/10" in run("choose", "distances", "bob")


def test_a_roster_that_changes_a_section_says_and_logs_whose_score_moved(run):
    run("roster", roster := written(run.root / "r.csv", SECTIONS))
    said = run("release", "distances", "--section", "A", "--due", "2030-03-09 12:00")
    assert "A: Due 2030-03-09 12:00" in said
    run.hand_in("bob", PERFECT, at="2030-03-06 UTC")
    assert score(run) == 8
    said = run("roster", written(roster, SECTIONS.replace("bob,B", "bob,A")))
    assert "bob, distances: the score moved from 8 to 10" in said
    assert "Section: B → A" in (log := run("log")) and "Score that counts: 8 → 10" in log
    assert run.grades()["bob"]["section"] == "A"


def test_changing_a_rule_publishes_nothing(run):
    handout = run.root / "exchange/ml101/outbound/distances/distances.ipynb"
    before = handout.read_bytes()
    run.edit_source(set_points("test_euclidean", 12))
    run("release", "distances", "--due", "2030-03-07")
    assert (handout.read_bytes(), run.grades()["bob"]["max_score"]) == (before, "10")
    run("release", "distances")
    assert run.grades()["bob"]["max_score"] == "20"


def test_a_later_due_date_after_returning_is_refused_unless_it_reopens(run):
    run("return", "distances")
    assert "Move the closing time" in run(
        "release", "distances", "--due", "2031-01-01", exit_code=2
    )
    run("release", "distances", "--due", "2031-01-01", "--closes", "none")
    run.hand_in("bob", PERFECT)
    assert score(run) == FULL


def test_the_exchange_gets_only_the_feedback_that_the_site_shows(run):
    run("release", "distances", "--due", "2020-03-05", "--feedback", "score")
    for student in ("bob", "00429"):
        run.hand_in(student, PERFECT, at="2020-03-01")
    run("extend", "distances", "bob", "--until", "2999-01-01"), score(run)
    said = run("return", "distances")
    assert "returned: 1" in said and "Withheld from 1" in said
    (page,) = run.root.glob("exchange/ml101/feedback/*")
    assert "00429" in page.read_text()


@pytest.mark.parametrize(
    "rule", [("return", "distances"), ("release", "distances", "--attempts", 1)]
)
@pytest.mark.parametrize("remedy", ["date", "choose"])
def test_undated_work_after_the_feedback_or_the_limit_waits_for_staff(run, rule, remedy):
    run.hand_in("bob", earning(1), at="2020-03-01"), score(run)
    run(*rule)
    assert "kept, but" in undated(run, PERFECT)
    assert score(run) == 1
    if remedy == "date":
        run.hand_in("bob", PERFECT, at="2020-02-01")
    else:
        run("choose", "distances", "bob", 1)
    assert score(run) == FULL


def test_canvas_says_late_and_that_costs_a_day_until_the_time_is_given(run):
    files = {"raybob_LATE_12_901_distances.py": PERFECT, "leeann_11_900_distances.py": PERFECT}
    said = run("collect", "distances", written(run.root / "canvas.zip", zipped(files)))
    assert "bob: Canvas says LATE" in said and "--at TIME" in said
    assert (score(run), score(run, "00429")) == (9, 10)
    assert "moved from 9 to 7" in run.hand_in("bob", PERFECT, at="2030-03-08 11:00")


def test_another_assignments_download_and_a_whole_classes_are_noticed(run):
    files = {
        f"{student}/knn.py": "def standardize(X): ...\ndef knn_predict(): ..."
        for student in ("bob", "00429")
    }
    path = written(run.root / "all.zip", zipped(files))
    assert "bob: This looks like knn" in run("collect", "distances", path)
    assert "several students" in run("collect", "distances", path, "--student", "bob", exit_code=2)


def test_a_right_file_after_a_cut_off_one_is_not_said_not_to_count(run):
    run("release", "distances", "--attempts", 1)
    run.hand_in("bob", '{"cells": [', name="distances.ipynb")
    assert "does not count" not in run.hand_in("bob", PERFECT, at="2030-03-02 UTC")
    assert score(run) == FULL


def test_work_that_lies_too_deep_is_called_that(run):
    written(run.root.parent / "in/bob" / "/".join("a" * 14) / "distances.py", PERFECT)
    said = run("collect", "distances", run.root.parent / "in", "--student", "bob")
    assert "folders deep" in said and "link" not in said


def test_what_a_kill_left_of_a_page_is_removed(run):
    run.hand_in("bob", PERFECT)
    draft = written(run.root / f"feedback/bob/distances/.{'0f' * 8}.part", "half")
    score(run)
    assert not draft.exists()


def test_while_nbgrader_holds_its_gradebook_the_record_is_free(run, monkeypatch):
    monkeypatch.setattr("nearbayes.adapters.nbgrader.mirror.tables.PATIENCE_SECONDS", 1)
    run.hand_in("bob", PERFECT), score(run)
    said = []
    with closing(sqlite3.connect(run.root / "gradebook.db", isolation_level=None)) as theirs:
        theirs.execute("BEGIN IMMEDIATE")
        command = threading.Thread(target=lambda: said.append(run("report", "distances")))
        command.start()
        with closing(sqlite3.connect(run.root / "private/nearbayes.db", timeout=0.2)) as record:
            while command.is_alive():
                record.executescript("BEGIN IMMEDIATE; ROLLBACK")
                time.sleep(0.05)
        assert "gradebook.db" in said[0] and "locked" in said[0]
        assert "8/10" in run("mark", "distances", "bob", "euclidean", 0)
    assert "out of step" not in run("log")
    assert run.nbgrader_scores() == {"bob": 8}


def test_the_mirror_waits_for_a_writer_of_the_record(run):
    with Database(run.root / "private/nearbayes.db") as record:
        record.run("BEGIN IMMEDIATE")
        (timer := threading.Timer(0.5, record.run, ["COMMIT"])).start()
        assert "out of step" not in run("log")
        timer.join()


def test_added_cells_are_not_graded_by_the_source_while_the_gradebook_is_lost(enrolled):
    enrolled.edit_source(lambda cells: cells.append(cell("assert 1", "x", 2)))
    enrolled("release", "distances"), enrolled.hand_in("bob", PERFECT)
    (enrolled.root / "gradebook.db").unlink()
    assert "as they were released" in enrolled("grade", "distances", "--jobs", 1, exit_code=2)


def three_attempts(run, *answers):
    """Each has full points for `euclidean`, by this spelling of its score."""
    for day, answer in enumerate(answers, 1):
        run.hand_in("bob", earning(answer, 2, remark=day), at=f"2030-03-0{day} UTC")
    assert score(run) == 4


def test_lowering_an_attempt_that_does_not_count_moves_no_score(run):
    run.hand_in("bob", earning(2, 2)), run.hand_in("bob", earning(1, 1), at="2030-03-02 UTC")
    assert score(run) == 4
    run("mark", "distances", "bob", "euclidean", 0, "--attempt", 2)
    assert score(run) == 4


@pytest.mark.parametrize(("first", "edit"), [("2.00", [1]), ("2", ["--comment", "See me."])])
def test_marking_an_earlier_attempt_undoes_no_lowered_score(run, first, edit):
    three_attempts(run, first, "2.0", "2")
    run("mark", "distances", "bob", "euclidean", 0)
    run("mark", "distances", "bob", "euclidean", *edit, "--attempt", 1)
    assert score(run) == 2


def test_lowering_an_inherited_mark_shuts_out_what_came_between(run):
    three_attempts(run, "2", "2.0", "2")
    run("mark", "distances", "bob", "euclidean", "--comment", "Neat.", "--attempt", 1)
    run("mark", "distances", "bob", "euclidean", 0)
    assert score(run) == 2


def test_a_mark_is_for_the_attempt_that_counts_while_a_newer_one_waits(run):
    run.hand_in("bob", earning(2, 2)), score(run)
    run.hand_in("bob", earning(0, 0), at="2030-03-02 UTC")
    run("mark", "distances", "bob", "euclidean", 1)
    assert score(run) == 3


def test_earlier_work_that_is_collected_later_displaces_no_chosen_attempt(run):
    run.hand_in("bob", earning(1), at="2030-03-02 UTC"), score(run)
    run("choose", "distances", "bob", 1)
    run.hand_in("bob", PERFECT)
    assert score(run) == 1


def test_reopening_does_not_admit_undated_work_from_after_the_feedback(run):
    run.hand_in("bob", earning(1), at="2020-03-01"), score(run)
    run("return", "distances"), undated(run, PERFECT)
    run("release", "distances", "--closes", "none")
    assert score(run) == 1


def test_a_formgrader_page_of_an_attempt_that_no_longer_counts_saves_nothing(run):
    from nbgrader.api import MissingEntry

    def shown():
        with run.nbgrader() as book:
            return book.find_grade("test_euclidean", "distances", "distances", "bob").id

    run.hand_in("bob", earning(1, 2)), score(run)
    old = shown()
    run("mark", "distances", "bob", "manhattan", 1)
    assert shown() == old
    run.hand_in("bob", PERFECT, at="2030-03-02 UTC"), score(run)
    with run.nbgrader() as book, pytest.raises(MissingEntry):
        book.find_grade_by_id(old)


def test_a_damaged_gradebook_stops_no_grading_and_closes_nothing(run):
    run.hand_in("bob", PERFECT)
    written(run.root / "gradebook.db", "junk" * 1000)
    assert "1 graded" in run("grade", "distances")
    assert "missing, empty or damaged" in run("return", "distances", exit_code=2)
    run.hand_in("00429", PERFECT, at="2030-03-02 UTC"), run("grade", "distances")
    assert run.scores()["00429"] == FULL


def test_a_roster_leaves_an_assistant_as_they_are(run):
    run("staff", "tia", "--name", "Tia Wu")
    assert "is staff" in run("roster", written(run.root / "r.csv", "id,name\ntia,Someone Else\n"))
    assert "Tia Wu" in run("staff")


def test_the_log_has_each_new_link(run):
    from nearbayes.adapters.nbgrader.mirror.sync import open_record

    assert "link" not in run("log").lower()
    with open_record(ClassFolder(run.root)) as book:
        issue_links(book, ["bob"], "tia")
    assert "link" in run("log").lower()
