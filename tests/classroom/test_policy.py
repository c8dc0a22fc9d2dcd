"""An assignment's rules, the people in a class, the audit trail and the course total."""

import csv
import getpass
import json

from classroom.kit import FULL, PERFECT, earning, written


def score(run, student="bob"):
    run("grade", "distances")
    return run.scores()[student]


def test_last_goes_by_hand_in_time_and_an_option_left_out_keeps_its_value(run):
    run("release", "distances", "--counts", "last", "--attempts", 9)
    output = run("release", "distances", "--weight", 2)
    assert all(part in output for part in ("last attempt", "allowed: 9", "Due 2030-03-05"))
    run.hand_in("bob", earning(1), at="2030-03-03")
    run.hand_in("bob", PERFECT, at="2030-03-02")
    assert score(run) == 1
    run.hand_in("bob", PERFECT, at="2030-03-04")
    assert score(run) == FULL


def test_attempts_past_the_limit_do_not_count_and_a_stub_uses_none(run):
    run("release", "distances", "--attempts", 2)
    for day, source in ((4, PERFECT), (1, earning()), (2, earning(1)), (3, earning(2))):
        run.hand_in("bob", source, at=f"2030-03-0{day}")
    assert score(run) == 2
    run("release", "distances", "--attempts", 0)
    assert score(run) == FULL


def test_work_after_closing_is_kept_and_an_extension_lets_it_count(run):
    run("release", "distances", "--closes", "2030-03-06 12:00")
    run.hand_in("bob", earning(1))
    assert "does not count" in run.hand_in("bob", PERFECT, at="2030-03-07 11:00")
    assert (score(run), run.report()["bob"]["attempts"]) == (1, 2)
    run("extend", "distances", "bob", "--days", 2)
    assert score(run) == FULL


def test_returning_feedback_closes_an_assignment(run):
    run.hand_in("bob", earning(1), at="2998-01-01")  # even a time ahead of ours is not shut out
    run("grade", "distances")
    assert "Closes 2998-01-01" in run("return", "distances")
    run.hand_in("bob", PERFECT, at="2999-01-01")
    run("release", "distances", "--due", "none")
    assert score(run) == 1
    run("release", "distances", "--closes", "none")
    assert score(run) == FULL


def test_a_section_has_its_own_dates(run):
    run("roster", written(run.root / "r.csv", "id,section\nbob,B\n00429,A\n"))
    run("release", "distances", "--section", "B", "--due", "2030-03-07 12:00")
    for student in ("bob", "00429"):
        run.hand_in(student, PERFECT, at="2030-03-07 11:00")
    assert (score(run), score(run, "00429")) == (FULL, 8)
    assert run.nbgrader_scores() == {"bob": FULL, "00429": 8}


def test_returning_feedback_closes_no_section_before_its_own_due_date(run):
    run("roster", written(run.root / "r.csv", "id,section\nbob,B\n00429,A\n"))
    run("release", "distances", "--due", "2020-03-05")
    run("release", "distances", "--section", "B", "--due", "2999-03-07 12:00")
    said = run("return", "distances")
    assert "now closed" in said and "B: Closes 2999-03-07 12:00" in said
    for student in ("bob", "00429"):
        run.hand_in(student, PERFECT, at="2999-03-07 11:00")
    assert (score(run), score(run, "00429")) == (FULL, 0)


def test_dropped_students_and_assistants_are_in_no_export(run):
    run.hand_in("bob", PERFECT)
    run("drop", "bob")
    assert "tia (Tia Yu)" in run("staff", "tia", "--name", "Tia Yu")
    assert "stays so" in run("roster", written(run.root / "r.csv", "id\nbob\ntia\n"))
    assert set(run.grades()) == {"00429", "2021003"}
    assert "has been dropped" in run("mark", "distances", "bob", "euclidean", 1, exit_code=2)
    run("drop", "bob", "--undo")
    assert score(run) == FULL
    assert "Assistants: 0" in run("staff", "tia", "--remove")


def test_every_change_of_a_mark_or_a_date_says_who_made_it(run):
    run("mark", "distances", "bob", "euclidean", 1)
    run("extend", "distances", "bob", "--days", 2)
    run("release", "distances", "--due", "2030-03-06 12:00")
    assert [line.split("  ")[1:] for line in run("log", "distances").splitlines()[-4:]] == [
        [getpass.getuser(), "distances bob", "euclidean: Score: – → 1"],
        [getpass.getuser(), "distances bob", "Score that counts: 0 → 1"],
        [getpass.getuser(), "distances bob", "Extension: – → 2 days"],
        [getpass.getuser(), "distances", "Due: 2030-03-05 12:00 → 2030-03-06 12:00"],
    ]


def test_the_points_of_a_release_are_logged_as_the_releasers(empty):
    assert {line.split("  ")[1] for line in empty("log").splitlines()} == {getpass.getuser()}


def test_the_course_total_follows_the_weights(run):
    run("release", "knn", "--weight", 3)
    run.hand_in("bob", earning(2, 2, 1))
    run("mark", "knn", "bob", "k_nearest", 1)
    assert json.loads(run("total", "--json")) == {"00429": 0, "2021003": 0, "bob": None}
    run("grade", "distances")
    assert "bob (Bob Ray): 20%" in run("total")  # (1 * 5/10 + 3 * 1/10) / 4
    sheet = written(run.root / "sheet.csv", "id,Term\nbob,\n")
    run("export", "--total", "--into", sheet, "--column", "Term")
    with sheet.with_name("sheet-filled.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["id", "Term"], ["bob", "20"]]
