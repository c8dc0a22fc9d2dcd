"""Grading a class, marks and extensions, and what nbgrader's own files then show."""

import json
import os
import signal
import subprocess
import sys
import time
from datetime import datetime, timedelta

import nbformat
import pytest
from classroom.kit import (
    FULL,
    NO_MANHATTAN,
    PERFECT,
    POINTS,
    RIGHT,
    WITHOUT_MANHATTAN,
    add_essay,
    earning,
    solved,
    written,
)

TWO_DAYS_LATE = pytest.approx(WITHOUT_MANHATTAN * 0.8)


def test_scores_penalties_and_feedback(graded):
    assert graded.nbgrader_scores() == {"00429": FULL, "bob": TWO_DAYS_LATE}
    assert graded.scores() == {"00429": FULL, "bob": TWO_DAYS_LATE, "2021003": 0}
    assert "Late penalty" in graded.feedback("bob")
    assert f"{WITHOUT_MANHATTAN * 0.8:g}/{FULL:g}" in graded.feedback("bob")
    nbformat.validate(nbformat.read(graded.root / "autograded/bob/distances/distances.ipynb", 4))


def test_only_what_changed_is_regraded_and_a_regrade_says_who_moved(run, instant):
    run.hand_in("00429", PERFECT)
    run.hand_in("bob", earning(1))
    assert (run.grades()["bob"]["status"], run.grades()["bob"]["score"]) == ("ungraded", "")
    assert "2 graded, 0 unchanged" in run("grade", "distances")
    assert "0 graded, 2 unchanged" in run("grade", "distances")
    written(run.root / "submitted/bob/distances/distances.py", earning(2))
    assert "1 graded, 1 unchanged" in run("grade", "distances")
    run("grade", "distances", "--force", "--student", "00429")
    assert instant.asked == ["00429", "bob", "bob", "00429"]
    instant.factor = 0.5
    written(run.root / "private/seed.txt", "7")
    assert "bob: the score moved from 2 to 1." in run("grade", "distances")


def test_a_missing_package_is_named_and_installing_it_regrades(run, tmp_path, monkeypatch):
    run.hand_in("00429", PERFECT)
    run.hand_in("bob", "import absent_tool\n" + PERFECT)
    assert "package absent_tool, which these students import: bob." in run("grade", "distances")
    assert "0 graded" in run("grade", "distances")
    monkeypatch.syspath_prepend(written(tmp_path / "lib/absent_tool.py", "").parent)
    output = run("grade", "distances")
    assert "1 graded" in output
    assert "absent_tool" not in output


def test_a_mark_survives_regrading_and_other_tasks_changing(run):
    run.hand_in("bob", earning(0, 0))
    run("grade", "distances")
    run("mark", "distances", "bob", "manhattan", 1, "-m", "Half <b>way</b>")
    run.hand_in("bob", earning(2, 0), at="2030-03-02 UTC")
    run("grade", "distances", "--force")
    assert run.nbgrader_scores()["bob"] == run.scores()["bob"] == 3
    assert "Half &lt;b&gt;way" in run.feedback("bob")
    run("mark", "distances", "bob", "manhattan", "--clear")
    assert run.nbgrader_scores()["bob"] == 2
    assert "Half" not in run.feedback("bob")


def test_lowering_a_score_by_hand_does_not_bring_back_an_earlier_attempt(run):
    run.hand_in("bob", earning(1.5))
    run.hand_in("bob", earning(2), at="2030-03-02 UTC")
    run("grade", "distances")
    assert ": 0/10" in run("mark", "distances", "bob", "euclidean", 0)
    run.hand_in("bob", earning(1.5, 1), at="2030-02-01 UTC")
    run("grade", "distances")
    assert run.scores()["bob"] == run.nbgrader_scores()["bob"] == 0
    assert "moved from 0 to 2.5" in run("choose", "distances", "bob", 1)
    assert run.nbgrader_scores()["bob"] == 2.5
    assert "moved from 2.5 to 0" in run("choose", "distances", "bob", "--undo")


@pytest.mark.parametrize("given", [("-m", "Better"), (2,)])
def test_marking_a_mended_task_does_not_give_back_what_was_taken_from_the_old_answer(run, given):
    run.hand_in("bob", earning(2.0, 2))
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", 0)
    run.hand_in("bob", earning(2, 2), at="2030-03-06 UTC")  # another answer, two days late
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", *given)
    assert run.scores()["bob"] == run.nbgrader_scores()["bob"] == 3.2
    run("mark", "distances", "bob", "euclidean", "--clear")
    assert run.scores()["bob"] == 3.2
    run("mark", "distances", "bob", "euclidean", "--clear", "--attempt", 1)
    assert run.scores()["bob"] == 4


def test_editing_a_rubric_changes_a_mark_that_a_comment_has_replaced(run):
    run.hand_in("bob", earning(2.0, 2))
    run("grade", "distances")
    run("rubric", "distances", "euclidean", "--text", "Hard-coded", "--points", 0)
    run("mark", "distances", "bob", "euclidean", "-i", 1)
    run.hand_in("bob", earning(2, 1), at="2030-03-06 UTC")  # another answer: 2.4 after the penalty
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", "-m", "Better")
    assert run.scores()["bob"] == 2.4
    for edit, score in (("--points", 1.5), 3.5), (("--points", 1), 3), (("--remove",), 4):
        run("rubric", "distances", "euclidean", "-i", 1, *edit)
        assert run.scores()["bob"] == run.nbgrader_scores()["bob"] == score


def test_a_lowered_score_stands_in_its_attempt_until_it_is_cleared(run):
    run.hand_in("bob", earning(1, 2))
    run.hand_in("bob", earning(2, 1), at="2030-03-02 UTC")
    run("grade", "distances")
    assert "moved from 3 to 1.5" in run("mark", "distances", "bob", "euclidean", 0.5)
    run("mark", "distances", "bob", "euclidean", "-m", "See me")
    assert run.scores()["bob"] == run.nbgrader_scores()["bob"] == 1.5
    assert "See me" in run.feedback("bob")
    assert "moved from 1.5 to 3" in run("mark", "distances", "bob", "euclidean", "--clear")
    assert "See me" not in run.feedback("bob")


def test_feedback_is_written_while_others_are_still_being_graded(run, instant, monkeypatch):
    monkeypatch.setattr("nearbayes.classroom.grading.BATCH_SECONDS", -1)
    pages, grade = [], instant.grade

    def counting_pages(submission):
        pages.append(len(list(run.root.glob("feedback/*/*/*.html"))))
        return grade(submission)

    instant.grade = counting_pages
    for student in ("00429", "2021003", "bob"):
        run.hand_in(student, PERFECT)
    run("grade", "distances")
    assert pages == [0, 1, 2]
    assert run.nbgrader_scores() == dict.fromkeys(("00429", "2021003", "bob"), FULL)


def test_a_mark_does_not_hold_down_a_mended_task_that_has_no_time(run):
    run.hand_in("bob", earning(1.5))
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", 1)
    mended = written(run.root.parent / "distances.py", earning(2))
    run("collect", "distances", mended, "--student", "bob")
    assert "moved from 1 to 2" in run("grade", "distances")
    assert run.scores()["bob"] == 2


def test_a_mark_that_raises_a_score_holds_down_no_other_attempt(run):
    run.hand_in("bob", earning(0))
    run("grade", "distances")
    run("mark", "distances", "bob", "euclidean", 0.5)
    run.hand_in("bob", earning(2), at="2030-02-01 UTC")
    run("grade", "distances")
    assert run.scores()["bob"] == 2


def test_a_change_of_rules_says_whose_score_moved(graded):
    assert "bob: the score moved from 6.4 to 8." in graded(
        "release", "distances", "--due", "2031-01-01"
    )


def test_work_on_paper_can_be_marked(graded):
    graded("mark", "distances", "2021003", "euclidean", 1.5)
    assert graded.grades()["2021003"]["status"] == "graded"
    assert graded.nbgrader_scores()["2021003"] == graded.scores()["2021003"] == 1.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("mark", "distances", "bob", "nope", 1), "Choose one of: euclidean"),
        (("mark", "distances", "bob", "euclidean", 99), "from 0 to"),
        (("mark", "distances", "bob", "euclidean", "nan"), "from 0 to"),
        (("mark", "distances", "bob", "euclidean", 1, "-m", "\udcba\udcc3"), "not valid UTF-8"),
        (("mark", "distances", "BOB", "euclidean", 1), "differs from bob"),
        (("extend", "distances", "bob", "--until", "2030-01-01"), "cannot end before"),
        (("extend", "distances", "bob"), "either --days"),
        (("export", "-o", "."), "is a directory"),
        (("grade", "distances", "--student", "2021003"), "collected from 2021003"),
        (("release", "distances", "--closes", "2030-01-01"), "before it is due"),
        (("release", "distances", "--section", "Z", "--due", "2031-01-01"), "section 'Z'"),
        (("release", "distances", "--weight", "nan", "--due", "2031-01-01"), "A weight"),
        (("staff", "bob"), "is a student"),
    ],
)
def test_a_refused_change_changes_nothing(graded, arguments, cause):
    before = graded.grades(), graded("log")
    assert cause in graded(*arguments, exit_code=2)
    assert (graded.grades(), graded("log")) == before


def test_an_extension_removes_a_penalty_already_given(graded):
    graded("extend", "distances", "bob", "--days", 1)
    assert graded.nbgrader_scores()["bob"] == pytest.approx(WITHOUT_MANHATTAN * 0.9)
    graded("extend", "distances", "bob", "--until", "2030-03-06 13:00 UTC")
    assert graded.nbgrader_scores()["bob"] == WITHOUT_MANHATTAN
    assert "Late penalty" not in graded.feedback("bob")
    graded("extend", "distances", "bob", "--days", 0)
    assert graded.nbgrader_scores()["bob"] == TWO_DAYS_LATE


def test_penalties_follow_the_setting_the_plugin_and_the_due_date(graded):
    written(graded.root / "nearbayes.toml", "late_percent_per_day = 80")
    assert graded.scores()["bob"] == graded.nbgrader_scores()["bob"] == 0
    written(graded.root / "nearbayes.toml", 'timezone = "Asia/Shanghai"')
    assert graded.scores()["bob"] == WITHOUT_MANHATTAN
    for line in (
        'c.LateSubmissionPlugin.penalty_method = "zero"',
        'c.AssignLatePenalties.plugin_class = "nbgrader.plugins.LateSubmissionPlugin"',
    ):
        with (graded.root / "nbgrader_config.py").open("a") as config:
            print(line, file=config)
        assert graded.scores()["bob"] == 0
    echo = graded("release", "distances", "--due", "2030-03-06 21:00")
    assert "Due 2030-03-06 21:00:00 CST (UTC+08:00)" in echo
    assert graded.nbgrader_scores()["bob"] == WITHOUT_MANHATTAN


def test_what_is_changed_through_nbgrader_is_honoured(graded):
    with graded.nbgrader() as book:
        book.find_grade("test_manhattan", "distances", "distances", "bob").manual_score = 1
        book.find_comment("manhattan", "distances", "distances", "bob").manual_comment = "Seen"
        book.find_grade("test_euclidean", "distances", "distances", "00429").extra_credit = 0.5
        book.find_submission("distances", "bob").extension = timedelta(hours=12)
        book.find_assignment("distances").duedate = datetime(2030, 3, 6, 2)
        book.db.commit()
        book.add_student("cy", first_name="Cy")
    expected = {"00429": FULL + 0.5, "bob": WITHOUT_MANHATTAN + 1}
    assert graded.scores() == expected | {"2021003": 0, "cy": 0}
    assert graded.nbgrader_scores() == expected
    assert "Seen" in graded.feedback("bob")
    assert "nbgrader  distances bob  manhattan: Score: – → 1" in graded("log", "distances")
    graded.sql("UPDATE grade SET manual_score = NULL")
    assert graded.scores()["bob"] == WITHOUT_MANHATTAN


def test_a_student_removed_with_nbgrader_stays_out_and_keeps_their_mark(graded):
    graded("mark", "distances", "bob", "manhattan", 1)
    with graded.nbgrader() as book:
        book.remove_student("bob")
    graded("grade", "distances")
    assert "bob" not in graded.grades()
    assert "bob" not in graded.nbgrader_scores()
    graded("drop", "bob", "--undo")
    expected = pytest.approx((WITHOUT_MANHATTAN + 1) * 0.8)
    assert graded.scores()["bob"] == graded.nbgrader_scores()["bob"] == expected


def test_a_fault_gives_no_score_and_stops_nobody_else(run, instant):
    run.hand_in("00429", PERFECT)
    run.hand_in("bob", PERFECT)
    instant.broken_on = {"00429"}
    assert "the grader broke" in run("grade", "distances", exit_code=1)
    assert run.scores() == {"bob": FULL, "2021003": 0}
    written(run.root / "submitted/bob/distances/timestamp.txt", "soon")
    instant.broken_on = set()
    assert "timestamp.txt must hold a time" in run("grade", "distances")
    assert run.nbgrader_scores() == {"bob": FULL, "00429": FULL}
    assert (run.root / "submitted/bob/distances/timestamp.txt").read_text() == "soon"


def test_a_killed_run_and_two_at_once_lose_nothing(empty):
    sources = {f"s{n:02}": (NO_MANHATTAN if n % 2 else RIGHT) for n in range(6)}
    for student, source in sources.items():
        written(empty.root / "submitted" / student / "distances/distances.py", source)
    command = [sys.executable, "-m", "nearbayes", "class", "grade", "distances", "--jobs", "1"]
    with subprocess.Popen(command, cwd=empty.root) as victim:
        while victim.poll() is None and not any(empty.root.glob("submitted/*/*/timestamp.txt")):
            time.sleep(0.002)
        os.kill(victim.pid, signal.SIGKILL)
    assert victim.returncode == -signal.SIGKILL
    rivals = [subprocess.Popen(command, cwd=empty.root) for _ in range(2)]
    assert [rival.wait(120) for rival in rivals] == [0, 0]
    expected = {s: FULL if text == RIGHT else WITHOUT_MANHATTAN for s, text in sources.items()}
    assert empty.nbgrader_scores() == empty.scores() == expected
    assert all("</html>" in empty.feedback(student) for student in sources)
    assert empty.sql("SELECT count(*) FROM grade") == [(len(sources) * len(POINTS),)]


def test_the_instructors_own_question(empty):
    empty.edit_source(add_essay)
    empty("release", "distances")
    answer = solved(empty.root / "release/distances/distances.ipynb")
    answer["cells"][-1]["source"] = "Because <script>alert(1)</script>\n\n[x](javascript:y)"
    empty.hand_in("ann", json.dumps(answer), name="distances.ipynb")
    empty("grade", "distances")
    shown = nbformat.read(empty.root / "autograded/ann/distances/distances.ipynb", 4).cells[-1]
    assert "Because" in shown.source
    assert "<script" not in shown.source
    assert "](" not in shown.source
    assert empty.grades()["ann"]["status"] == "unmarked"
    sheet = written(empty.root / "sheet.csv", "id\nann\n")
    assert "ann as it was (unmarked)" in empty("export", "--into", sheet)
    empty("mark", "distances", "ann", "essay", 4, "-m", "Good")
    assert empty.grades()["ann"]["status"] == "graded"
    assert empty.nbgrader_scores() == empty.scores() == {"ann": FULL + 4}


def test_a_file_that_notepad_renamed_keeps_its_marks(run):
    assert "no .py file" not in run.hand_in("bob", PERFECT, name="distances.py.txt")
    run("grade", "distances")
    assert run.scores()["bob"] == FULL
    shown = run.root / "autograded/bob/distances/distances.ipynb"
    assert "def manhattan" in shown.read_text(encoding="utf-8")
