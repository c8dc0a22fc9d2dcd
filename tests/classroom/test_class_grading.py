import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime

import nbformat
import pytest
from classroom.kit import (
    COURSE,
    DUE,
    FULL,
    NO_MANHATTAN,
    POINTS,
    RIGHT,
    WITHOUT_MANHATTAN,
    solved,
    written,
)
from nbgrader.api import Gradebook

from nearbayes.classroom import autograde, recording
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.standings import released, standings
from nearbayes.classroom.submitted import submit_file
from nearbayes.report import Fault, Report, TaskResult

TWO_DAYS_LATE = pytest.approx(WITHOUT_MANHATTAN * 0.8)


def nbgrader_scores(run):
    """Totals as nbgrader's own export computes them."""
    with Gradebook(f"sqlite:///{run.root}/gradebook.db") as book:
        found = book.assignment_submissions("distances")
        return {s.student_id: s.score - s.late_submission_penalty for s in found if s.notebooks}


def perfect(student):
    tasks = tuple(TaskResult(name, points, points, "passed") for name, points in POINTS.items())
    return Report(student, "distances", tasks, file="distances.py")


@pytest.fixture
def instant(monkeypatch):
    """Stands in for the engine where only the bookkeeping is under test; lists who was graded."""
    asked = []

    def grade_uploads(course, assignment, uploads, **options):
        asked.extend(upload.student for upload in uploads)
        return (perfect(upload.student) for upload in uploads)

    monkeypatch.setattr(autograde, "grade_uploads", grade_uploads)
    return asked


def test_scores_penalties_and_feedback(graded):
    assert nbgrader_scores(graded) == {"00429": FULL, "bob": TWO_DAYS_LATE}
    assert graded.scores() == {"00429": FULL, "bob": TWO_DAYS_LATE, "2021003": 0}
    assert "Late penalty" in graded.feedback("bob")
    assert f"{WITHOUT_MANHATTAN * 0.8:g}/{FULL:g}" in graded.feedback("bob")
    nbformat.validate(nbformat.read(graded.root / "autograded/bob/distances/distances.ipynb", 4))


def test_only_what_changed_is_regraded(graded, instant):
    assert "0 graded, 2 unchanged" in graded("grade", "distances")
    graded.hand_in("bob", RIGHT)
    assert graded.grades()["bob"]["status"] == "ungraded"
    assert graded.grades()["bob"]["score"] == ""
    graded("grade", "distances")
    assert instant == ["bob"]
    assert nbgrader_scores(graded) == {"00429": FULL, "bob": FULL}
    written(graded.root / "submitted/00429/distances/distances.py", RIGHT + "# edited")
    graded("grade", "distances")
    graded("grade", "distances", "--force", "--student", "bob")
    assert instant == ["bob", "00429", "bob"]
    written(graded.root / "private/seed.txt", "7")
    assert "2 graded" in graded("grade", "distances")


def test_a_changed_grader_regrades_everyone(graded, instant, tmp_path):
    for part in ("assignments", "solutions", "graders"):
        shutil.copytree(COURSE.root / part, tmp_path / "course" / part)
    with (graded.root / "nearbayes.toml").open("a") as settings:
        settings.write('course = "../course"\n')
    graded("grade", "distances")
    written(tmp_path / "course/graders/test_knn.py", "# another assignment's")
    assert "0 graded" in graded("grade", "distances")
    written(tmp_path / "course/graders/test_distances.py", "# this one's")
    assert "2 graded" in graded("grade", "distances")


def test_marks_and_comments_survive_regrading_and_resubmission(graded, instant):
    graded("mark", "distances", "bob", "manhattan", 1, "-m", "Half <b>way</b>")
    expected = pytest.approx((WITHOUT_MANHATTAN + 1) * 0.8)
    assert nbgrader_scores(graded)["bob"] == graded.scores()["bob"] == expected
    graded.hand_in("bob", RIGHT)
    graded("grade", "distances", "--force")
    assert nbgrader_scores(graded)["bob"] == WITHOUT_MANHATTAN + 1
    assert "Half &lt;b&gt;way" in graded.feedback("bob")
    graded("mark", "distances", "bob", "manhattan", "--clear")
    assert nbgrader_scores(graded)["bob"] == FULL
    assert "Half" not in graded.feedback("bob")


def test_work_on_paper_can_be_marked(graded):
    graded("mark", "distances", "2021003", "euclidean", 1.5)
    assert graded.grades()["2021003"]["status"] == "graded"
    assert nbgrader_scores(graded)["2021003"] == graded.scores()["2021003"] == 1.5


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
    ],
)
def test_a_refused_change_changes_nothing(graded, arguments, cause):
    before = graded.grades()
    assert cause in graded(*arguments, exit_code=2)
    assert graded.grades() == before


def test_an_extension_removes_a_penalty_already_given(graded):
    graded("extend", "distances", "bob", "--days", 1)
    assert nbgrader_scores(graded)["bob"] == pytest.approx(WITHOUT_MANHATTAN * 0.9)
    graded("extend", "distances", "bob", "--until", "2030-03-06 13:00 UTC")
    assert nbgrader_scores(graded)["bob"] == WITHOUT_MANHATTAN
    assert "Late penalty" not in graded.feedback("bob")
    graded("extend", "distances", "bob", "--days", 0)
    assert nbgrader_scores(graded)["bob"] == TWO_DAYS_LATE


def test_an_extension_can_come_first(graded, instant):
    graded("extend", "distances", "2021003", "--days", 3)
    assert graded.grades()["2021003"]["status"] == "missing"
    due = released(ClassFolder(graded.root), "2021003")
    assert due == {"distances": datetime(2030, 3, 8, 12, tzinfo=UTC)}
    graded.hand_in("2021003", RIGHT, at="2030-03-08 11:00 UTC")
    graded("grade", "distances")
    assert nbgrader_scores(graded)["2021003"] == FULL


def test_penalties_follow_the_setting_the_plugin_and_the_due_date(graded, in_shanghai):
    written(graded.root / "nearbayes.toml", "late_percent_per_day = 80")
    graded("grade", "distances")
    assert nbgrader_scores(graded)["bob"] == 0
    written(graded.root / "nearbayes.toml", "late_percent_per_day = 0")
    assert graded.scores()["bob"] == WITHOUT_MANHATTAN
    with (graded.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    assert graded.scores()["bob"] == 0
    echo = graded("release", "distances", "--due", "2030-03-06 21:00")
    assert "Due 2030-03-06 21:00:00 CST (UTC+08:00)" in echo
    assert nbgrader_scores(graded)["bob"] == WITHOUT_MANHATTAN


def test_scores_follow_changed_points_at_once(graded):
    source = graded.root / "source/distances/distances.ipynb"
    notebook = nbformat.read(source, 4)
    notebook.cells[4].metadata.nbgrader.points -= 1
    nbformat.write(notebook, source)
    graded("release", "distances")
    assert nbgrader_scores(graded)["00429"] == graded.scores()["00429"] == FULL - 1


def test_a_fault_gives_no_score_and_stops_nobody_else(graded, monkeypatch):
    for student in ("00429", "bob", "2021003"):
        graded.hand_in(student, RIGHT + "# new")
    written(graded.root / "submitted/2021003/distances/timestamp.txt", "soon")
    outcomes = [Fault("00429", "distances", "the grader broke"), perfect("bob")]
    monkeypatch.setattr(autograde, "grade_uploads", lambda *_, **__: outcomes)
    output = graded("grade", "distances", exit_code=1)
    assert "the grader broke" in output
    assert "timestamp.txt must hold a time" in output
    assert graded.scores() == {"bob": FULL}


def test_a_report_on_replaced_work_is_not_recorded(enrolled):
    folder = ClassFolder(enrolled.root)
    times = [datetime(2030, 3, day, tzinfo=UTC) for day in (1, 2)]
    first, last = (submit_file(folder, "bob", "distances", "../x.PY", b"#", t) for t in times)
    assert not recording.record_report(folder, perfect("bob"), first)
    assert standings(folder, "distances", ["bob"])[0].status == "ungraded"
    assert recording.record_report(folder, perfect("bob"), last)
    assert nbgrader_scores(enrolled) == {"bob": FULL}
    assert "0 graded, 1 unchanged" in enrolled("grade", "distances")


@pytest.mark.parametrize("step", ["_store_scores", "graded_notebook", "report_html"])
def test_an_interruption_at_any_step_is_made_good(graded, instant, monkeypatch, step):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    graded.hand_in("bob", RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(recording, step, interrupt)
        graded("grade", "distances", "--student", "bob", exit_code=130)
    assert graded.grades()["bob"]["score"] in ("", f"{FULL:g}")
    graded("grade", "distances")
    assert nbgrader_scores(graded)["bob"] == graded.scores()["bob"] == FULL
    assert f"{FULL:g}/{FULL:g}" in graded.feedback("bob")


def test_a_killed_run_and_two_at_once_lose_nothing(empty):
    sources = {f"s{n:02}": (NO_MANHATTAN if n % 2 else RIGHT) for n in range(8)}
    for student, source in sources.items():
        written(empty.root / "submitted" / student / "distances/distances.py", source)
    program = (
        "from nearbayes.classroom.extra import require_nbgrader; require_nbgrader()\n"
        "from nearbayes.classroom import autograde; autograde.BATCH_SIZE = 2\n"
        "from nearbayes.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "class", "grade", "distances", "--jobs", "1"]
    with subprocess.Popen(command, cwd=empty.root) as victim:
        while victim.poll() is None and not any(empty.root.glob("autograded/*")):
            time.sleep(0.005)
        os.kill(victim.pid, signal.SIGKILL)
    assert victim.returncode == -signal.SIGKILL
    assert len(empty.scores()) < len(sources)

    rivals = [subprocess.Popen(command, cwd=empty.root) for _ in range(2)]
    assert [rival.wait(120) for rival in rivals] == [0, 0]
    expected = {s: FULL if text == RIGHT else WITHOUT_MANHATTAN for s, text in sources.items()}
    assert nbgrader_scores(empty) == empty.scores() == expected
    assert all("</html>" in empty.feedback(student) for student in sources)
    with closing(sqlite3.connect(empty.root / "gradebook.db")) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert db.execute("select count(*) from grade").fetchone() == (len(sources) * len(POINTS),)


def test_the_instructors_own_question_and_points(empty):
    source = empty.root / "source/distances/distances.ipynb"
    notebook = nbformat.read(source, 4)
    notebook.cells[4].metadata.nbgrader.points += 3
    marks = {"grade": True, "solution": True, "locked": False, "points": 5, "schema_version": 3}
    essay = {"nbgrader": {**marks, "grade_id": "essay"}}
    notebook.cells.append(nbformat.v4.new_markdown_cell("Why?", metadata=essay))
    nbformat.write(notebook, source)
    empty("release", "distances", "--due", DUE)

    answer = solved(empty.root / "release/distances/distances.ipynb")
    answer["cells"][-1]["source"] = "Because <script>alert(1)</script>\n\n[x](javascript:y)"
    work = empty.root / "submitted/ann/distances"
    written(work / "distances.ipynb", json.dumps(answer))
    report = Report("ann", "distances", perfect("ann").tasks, file="distances.ipynb")
    recording.record_report(ClassFolder(empty.root), report, autograde.fingerprint(work))
    shown = nbformat.read(empty.root / "autograded/ann/distances/distances.ipynb", 4).cells[-1]
    assert "Because" in shown.source
    assert "<script" not in shown.source
    assert "](" not in shown.source
    assert empty.grades()["ann"]["status"] == "unmarked"
    sheet = written(empty.root / "sheet.csv", "id\nann\n")
    assert "ann as it was (unmarked)" in empty("export", "--into", sheet)
    empty("mark", "distances", "ann", "essay", 4, "-m", "Good")
    assert empty.grades()["ann"]["status"] == "graded"
    assert nbgrader_scores(empty) == empty.scores() == {"ann": FULL + 3 + 4}


def test_a_file_that_notepad_renamed_keeps_its_marks(enrolled):
    assert "no .py file" not in enrolled.hand_in("00429", RIGHT, name="distances.py.txt")
    folder, time = ClassFolder(enrolled.root), datetime(2030, 1, 1, tzinfo=UTC)
    submit_file(folder, "bob", "distances", "distances.py.txt", RIGHT.encode(), time)
    enrolled("grade", "distances", "--trust")
    scores = enrolled.scores()
    assert scores["00429"] == scores["bob"] == FULL
    shown = folder.graded_notebook("00429", "distances").read_text(encoding="utf-8")
    assert "def manhattan" in shown
