"""Written questions from their settings to the gradebook, in the terminal."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from classroom.kit import FULL, NO_MANHATTAN, RIGHT, written
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from notebook_samples import answer, cell, graded, notebook
from written_class import BUNDLE, PNG, QUESTION, make_course, new_class, notebook_with, save_answer

from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.feedback import final_report
from nearbayes.classroom.lines import lateness
from nearbayes.cli.main import nearbayes
from nearbayes.course import Course
from nearbayes.scoring import result
from nearbayes.scoring.policy import LateRule
from nearbayes.store.records import Answer, Attempt, Mark, Policy, Release, TaskScore
from nearbayes.text import UserError

pytest.importorskip("nbgrader")

START = datetime(2030, 1, 1, tzinfo=UTC)
RELEASE = Release("a", {"code": 10, "why": 4}, frozenset({"why"}))


@pytest.fixture
def run(tmp_path_factory):
    return new_class(tmp_path_factory)


def attempt(day, code=None, why=None):
    at = START + timedelta(day)
    scores = (
        TaskScore("code", code or 0, 10, "missing" if code is None else "failed", answer=str(code)),
        TaskScore("why", 0, 4, "unmarked" if why else "missing", answer=why or ""),
    )
    return Attempt(day + 1, "s", "a", "site", at, (at,), report=1, scores=scores)


def saved(day, text):
    return Answer("s", "why", text, START + timedelta(day))


@given(
    st.lists(st.tuples(st.sampled_from(["site", "notebook", "submit"]), st.integers(0, 10))),
    st.sampled_from(["best", "last"]),
    st.integers(0, 12),
)
def test_what_a_student_wrote_last_before_closing_counts(steps, counts, last_day):
    """A student types on the site, edits the notebook and submits it, or submits only code."""
    attempts, answers, in_notebook, expected = [], [], None, None
    for day, (step, code) in enumerate(steps):
        if step == "site":
            answers.append(saved(day, f"text {day}"))
        else:
            in_notebook = f"text {day}" if step == "notebook" else in_notebook
            attempts.append(
                attempt(day, code, in_notebook if step == "notebook" or code % 2 else None)
            )
        if step != "submit" and day <= last_day:
            expected = f"text {day}"
    policy = Policy(counts=counts, closes=START + timedelta(last_day), attempts=2)
    found = result("s", RELEASE, policy, reversed(attempts), saved=answers).answers.get("why")
    assert (found and found.digest) == expected


@pytest.mark.parametrize("code", [[], [attempt(0, 7)]])
def test_a_late_answer_is_charged_and_dated_on_the_page_too(code):
    marks = [Mark("s", "why", None, 4, answer="x")]
    policy = Policy(due=START + timedelta(1))
    found = result("s", RELEASE, policy, code, marks, LateRule(10), saved=[saved(4, "x")])
    page = final_report(found, None, "en", UTC)
    assert page.score == found.score == 2.8 + 7 * len(code)
    assert "Handed in 2030-01-05" in page.tasks[-1].explanation.en
    assert lateness(found).en == "3.0 days late, penalty 1.2"


def test_an_answer_alone_uses_no_attempt_and_displaces_no_code():
    policy = Policy(counts="last", attempts=2)
    found = result("s", RELEASE, policy, [attempt(0, 7), attempt(1, why="x")])
    assert (found.score, found.attempts_left, found.status) == (7, 1, "unmarked")
    assert result("s", RELEASE, policy, [], saved=[saved(0, "x")]).status == "unmarked"


@pytest.mark.parametrize(
    ("code_day", "answer_day", "score"), [(0, 2, 10 + 3.2), (2, 0, 8 + 4), (1, 3, 9 + 2.8)]
)
def test_code_and_answer_are_each_as_late_as_they_came(code_day, answer_day, score):
    marks, answers = [Mark("s", "why", None, 4, answer="x")], [saved(answer_day, "x")]
    work = [attempt(code_day, 10)]
    found = result("s", RELEASE, Policy(START), work, marks, LateRule(10), saved=answers)
    assert (found.score, found.status) == (score, "late")


def test_a_written_question_is_not_code(tmp_path):
    course = make_course(tmp_path / "course")
    assert "why" not in Course(course).assignment("distances").task_names
    work = written(tmp_path / "distances.py", RIGHT)
    command = ["--lang", "en", "--course", str(course), "check", str(work)]
    checked = CliRunner().invoke(nearbayes, command)
    assert checked.exit_code == 0
    assert "Not marked yet" in checked.output
    assert "✗" not in checked.output


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (QUESTION.replace("    manual: true\n", ""), "manual: true"),
        (QUESTION.partition("    prompt")[0], "needs a `prompt`"),
        (QUESTION.replace("why", "euclidean"), "a name of its own"),
        (QUESTION.replace("why", "why not"), "a name of its own"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, question, cause):
    with pytest.raises(UserError, match=cause):
        Course(make_course(tmp_path, question)).assignment("distances")


def test_an_answer_and_its_mark_outlive_later_code(run, tmp_path):
    plot = cell("figure") | {"outputs": [{"output_type": "display_data", "data": BUNDLE}]}
    first = notebook_with(run, "Since $a<b$.", NO_MANHATTAN, [plot, cell("scratch = 1")])
    assert "Why is $d_1" in first
    run.hand_in("ann", first, name="distances.ipynb")
    run.hand_in("bob", notebook_with(run), name="distances.ipynb")
    run("grade", "distances", "--jobs", 1)
    shown = run("answers", "distances", "why", "--pictures", tmp_path / "pictures")
    assert "Since $a<b$." in shown
    assert "scratch" not in shown
    assert "bob" not in shown
    assert (tmp_path / "pictures/ann-1.png").read_bytes() == PNG
    assert [run.grades()[s]["status"] for s in ("ann", "bob")] == ["unmarked", "graded"]
    assert "Not marked yet" in run.feedback("ann")
    assert "✗" not in run.feedback("bob")

    run("mark", "distances", "ann", "why", 2)
    run.hand_in("ann", RIGHT, at="2030-03-02 12:00 UTC")
    run("grade", "distances", "--jobs", 1)
    assert run.scores()["ann"] == run.nbgrader_scores()["ann"] == FULL + 2
    run.hand_in("ann", notebook_with(run, "Other."), "2030-03-03 12:00 UTC", "distances.ipynb")
    assert "ann: the score moved from 12 to 10" in run("grade", "distances", "--jobs", 1)
    assert run.report()["ann"]["lapsed_marks"] == ["why"]
    assert (run.grades()["ann"]["status"], run.scores()["ann"]) == ("unmarked", FULL)


def test_every_kind_of_cell_that_nbgrader_marks_by_hand(run, tmp_path):
    cells = [
        answer("f", "x = 1"),
        graded("test_f", "assert x == 1"),
        cell("Explain.", kind="markdown"),
        cell("The model.", "text", "markdown", grade=True, solution=True, points=2),
        cell("print(2)", "code", grade=True, solution=True, points=2),
        cell("Be tidy.", "style", "markdown", task=True, locked=True, points=1),
    ]
    written(run.root / "source/hw/hw.ipynb", notebook(cells))
    run("release", "hw")
    work = json.loads((run.root / "release/hw/hw.ipynb").read_text())
    work["cells"][0]["source"], work["cells"][4]["source"] = "x = 1", "print(6 * 7)"
    work["cells"][3] |= {"source": "![](attachment:a.png)", "attachments": {"a.png": BUNDLE}}
    run("collect", "hw", written(tmp_path / "hw.ipynb", json.dumps(work)), "--student", "ann")
    run("grade", "hw", "--jobs", 1)
    assert "ann-1.png" in run("answers", "hw", "text")
    assert "  42" in run("answers", "hw", "code")
    assert "x = 1" in run("answers", "hw", "style")


def test_changing_an_item_changes_every_mark(run):
    for student in ("ann", "bob"):
        save_answer(run, student, "Because.")
    run("rubric", "distances", "why", "--text", "Squares both sides", "--points", 2)
    run("rubric", "distances", "why", "--text", "Sign <b>slip</b>", "--points", -1)
    run("mark", "distances", "ann", "why", "-i", 1, "-m", "Good")
    run("mark", "distances", "bob", "why", 0.5, "-i", 1, "-i", 2)
    assert run.scores() == {"ann": 2, "bob": 1.5, "00429": 0}
    run("rubric", "distances", "why", "-i", 1, "--points", 3)
    assert run.nbgrader_scores() == {"ann": 3, "bob": 2.5}
    refusal = run("rubric", "distances", "why", "-i", 2, "--remove", exit_code=2)
    assert "would give bob more than the 3 points" in refusal
    run("rubric", "distances", "why", "-i", 1, "--remove")
    assert (run.grades()["ann"]["status"], run.scores()["bob"]) == ("unmarked", 0)
    assert "ann  why: Score: 2 → 3" in run("log", "distances")


def test_a_bonus_is_given_only_on_purpose(run):
    save_answer(run, "ann", "Because.")
    run("rubric", "distances", "why", "--text", "Right", "--points", 3)
    for slip in ([4], ["nan"], [1, "-i", 1], ["-i", 2], ["--bonus", 1], [3, "--bonus", 100]):
        run("mark", "distances", "ann", "why", *slip, exit_code=2)
    assert run.grades()["ann"]["status"] == "unmarked"
    run("mark", "distances", "ann", "why", 3, "--bonus", 1)
    assert run.scores()["ann"] == run.nbgrader_scores()["ann"] == 4
    run.grades()
    assert "Marks changed: 0" in run("marks", "distances", run.root / "grades.csv")


def test_a_sheet_is_imported_whole_or_not_at_all(run, tmp_path):
    good = 'student_id,Why,why bonus,why comment\nann,"2,5",,"Two\nlines"\n00429,3,1,\n'
    for line, cause in {
        "bob,30": "from 0 to 3",
        "bob,2,5,,x": "more cells",
        "bob,2,5,,": "more cells",
        "bob,two": "not a number",
        "bob,2/3": "not a number",
        "429,1": "leading zeros",
        "ann,1": "on line 2 too",
    }.items():
        said = run("marks", "distances", written(tmp_path / "bad.csv", good + line), exit_code=2)
        assert "Line 5" in said
        assert cause in said
    assert "why" not in run("log", "distances", "--student", "ann")
    run("marks", "distances", written(tmp_path / "good.csv", good))
    assert run.scores() == {"ann": 2.5, "bob": 0, "00429": 4}
    rows = [["学号", "why"], ["ann", 1], ["bob", 0.5], ["00429", None]]
    said = run("marks", "distances", written(tmp_path / "m.xlsx", rows_bytes(rows, ".xlsx")))
    assert "changed: 2, of which 1 replaced" in said
    assert run.scores() == {"ann": 1, "bob": 0.5, "00429": 4}
    run("marks", "distances", tmp_path / "m.xlsx", "--blank", exit_code=2)


def test_a_mark_for_an_old_answer_never_lands_on_the_new_one(run):
    run.hand_in("ann", notebook_with(run, "First."), name="distances.ipynb")
    worse_code = notebook_with(run, "Second.", NO_MANHATTAN)
    run.hand_in("ann", worse_code, "2030-03-02 UTC", "distances.ipynb")
    run("grade", "distances", "--jobs", 1)
    said = run("mark", "distances", "ann", "why", 0, "--attempt", 1, exit_code=2)
    assert "not in that attempt" in said
    run("mark", "distances", "ann", "why", 3)
    with run.nbgrader() as book:
        book.find_grade("why", "distances", "distances", "ann").manual_score = 0
        book.db.commit()
    assert run.scores()["ann"] == FULL + 3


def test_an_answer_alone_leaves_no_code_to_mark(run):
    save_answer(run, "ann", "Because.")
    said = run("grade", "distances", "--jobs", 1)
    assert "why (1)" in said and "euclidean" not in said and "Nothing has been" not in said


@pytest.mark.parametrize(
    ("code", "closes", "timely", "score"),
    [(10, None, 0, 12.6), (None, None, 0, 3.6), (10, START, 0, 0), (10, None, 1, 13)],
)
def test_an_answer_is_as_late_as_an_lms_says(code, closes, timely, score):
    undated = {"at": None, "times": (), "collected": START}
    work = [replace(attempt(1, code, "x"), late_in_lms=True, **undated)]
    work += [replace(attempt(0, 1, "x"), **undated)] * timely
    marks = [Mark("s", "why", None, 4, answer="x")]
    assert result("s", RELEASE, Policy(START, closes), work, marks, LateRule(10)).score == score
