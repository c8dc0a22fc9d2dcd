"""Work that opens at a time, quizzes that run for some minutes, and keys that staff widen."""

import re
import stat
from datetime import UTC, datetime, timedelta

import pytest
from classroom.kit import written
from fastapi.testclient import TestClient
from web.in_process import Clock
from web.quiz_school import BANK, NAME, QUIZ, School, hours, make_template, right
from web.served import eventually, words

pytest.importorskip("nbgrader")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make_template(tmp_path_factory.mktemp("exams"))


@pytest.fixture
def school(template, tmp_path, monkeypatch):
    """The quiz closes in an hour, and time passes only through `wait`."""
    Clock.stop_at(monkeypatch, datetime.now(UTC))
    monkeypatch.setattr("nearbayes.web.request.clock.Clock.arrival", lambda _: Clock.time)
    return School(template, tmp_path / "c")


def wait(minutes):
    Clock.time += timedelta(minutes=minutes)


def seconds_left(page):
    return round(float(page.select_one("#countdown")["data-seconds"]))


def everything_seen(student):
    return " ".join(student.page(p).main.text for p in ("/", "/assignments", "/quizzes", "/total"))


def test_an_assignment_is_nowhere_until_it_opens(school):
    run, ann = school.run, school.enter("ann")
    listed = run.root / "exchange/c/outbound/knn"
    title = school.site.mode.course.assignment("knn").title.en
    said = run("release", "knn", "--opens", hours(0.5), "--due", hours(2))
    assert "Students see nothing of it until it opens." in said
    assert "has not opened" in run("return", "knn", exit_code=2)
    for _ in range(2):  # publishing it again changes nothing
        assert not listed.exists()
        assert not stat.S_IMODE((run.root / "release").stat().st_mode) & 0o077
        assert title not in everything_seen(ann)
        for path in ("/assignments/knn", "/assignments/knn/stub.ipynb", "/regrades/knn"):
            assert ann.get(path).status_code == 404
        assert ann.send_form("/assignments/knn/submit", code="x = 1").status_code == 404
        (run.root / "source/knn/notes.txt").write_text("Good luck.")
        run("release", "knn")
    with TestClient(school.app):
        wait(31)
        assert ann.get("/assignments/knn").is_success
        eventually((listed / "notes.txt").exists)
        page = "/class/rules/knn"
        school.enter("").form(page, page)({"opens": hours(1)}).raise_for_status()
        eventually(lambda: not listed.exists())
    assert title not in everything_seen(ann)
    run("release", "knn", "--opens", "none")
    assert listed.exists() and title in everything_seen(ann)


def test_without_a_server_the_next_command_puts_it_into_the_exchange(school):
    run, listed = school.run, school.run.root / "exchange/c/outbound/distances"
    run("release", "distances", "--opens", hours(0.5))
    run("log")
    assert not listed.exists()
    wait(31)
    run("log")
    assert listed.exists() and school.enter("ann").get("/assignments/distances").is_success


def test_releasing_it_with_nbgrader_opens_it_at_once(school):
    from nearbayes.adapters.nbgrader.commands import put_in_exchange

    school.run("release", "distances", "--opens", hours(0.5))
    put_in_exchange(school.site.mode.folder, "distances")
    assert "nbgrader  distances  Opens" in school.run("log")
    assert school.enter("ann").get("/assignments/distances").is_success


def test_a_quiz_and_a_bank_for_practice_open_at_their_time(school):
    written(school.bank.with_name("second.yaml"), BANK.replace("id: distances", "id: drill"))
    school.release("--opens", hours(0.5))
    school.run("release", "--quiz", "drill", "--practice", "--opens", hours(0.5))
    ann = school.enter("ann")
    paths = QUIZ, "/quizzes/drill/pick?round=1&seed=1"
    assert "Sums" not in everything_seen(ann)
    assert [ann.get(path).status_code for path in paths] == [404, 404]
    assert ann.send_form(f"{QUIZ}/begin").status_code == 404
    wait(31)
    assert [ann.get(path).status_code for path in paths] == [200, 200]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["release", NAME, "--opens", hours(30)], "It would open at"),
        (["release", NAME, "--opens", hours(0.1), "--section", "S1"], "only its own due date"),
        (["release", NAME, "--minutes", "nan"], "from 0 to 10080 minutes"),
        (["release", "distances", "--minutes", 5], "Only a graded quiz"),
        (["extend", NAME, "ann", "--minutes", 5], "not a timed quiz"),
        (["key", "distances"], "not a graded quiz"),
        (["key", NAME, "pick", "--accept", "hen"], "A owl, B cat"),
        (["key", NAME, "add", "--accept", "a + c"], "c"),
        (["key", NAME, "peck", "--accept", "A"], "Choose one of"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(school, command, cause):
    log = school.run("log")
    assert cause in school.run(*command, exit_code=2)
    assert school.run("log") == log


def test_the_time_runs_from_begin_and_then_the_replies_are_handed_in(school):
    school.release("--minutes", 10)
    ann = school.enter("ann")
    wait(20)
    page = ann.begin()
    assert seconds_left(page) == 600
    wait(9)
    assert seconds_left(ann.begin()) == 60  # a second press restarts nothing
    ann.fill(page, pick="owl").raise_for_status()
    wait(2)
    assert "its time is up" in ann.fill(page, **right(page)).text
    assert school.scores() == {"ann": 1}
    assert "no attempts left" in ann.begin().text
    assert "SECRET" not in ann.marked().text


def test_a_blank_paper_uses_its_attempt(school):
    school.release("--minutes", 10, "--attempts", 2)
    ann = school.enter("ann")
    for left in (1, 0):
        assert seconds_left(ann.begin()) == 600
        wait(11)
        assert f"Attempts left: {left} of 2" in ann.page().text
    assert "no attempts left" in ann.begin().text
    assert school.scores() == {"ann": 0}


def test_more_minutes_outlast_the_closing_time_and_keep_the_keys_back(school):
    school.release("--minutes", 60)
    school.run("extend", NAME, "bob", "--minutes", 30)
    ann, bob = school.enter("ann"), school.enter("bob")
    wait(10)
    assert [seconds_left(each.begin()) // 60 for each in (ann, bob)] == [50, 80]
    wait(70)
    assert "SECRET" not in ann.marked().text
    page = bob.page()
    bob.fill(page, **right(page)).raise_for_status()
    wait(11)
    assert school.scores() == {"ann": 0, "bob": 3}
    assert "SECRET" in ann.marked().text


@pytest.mark.parametrize(("feedback", "goes_on"), [("score", True), ("full", False)])
def test_more_minutes_reopen_a_paper_unless_its_verdicts_were_shown(school, feedback, goes_on):
    school.release("--minutes", 10, "--feedback", feedback)
    ann, tia = school.enter("ann"), school.enter("tia")
    ann.fill(page := ann.begin(), pick="owl")
    wait(11)
    assert not ann.page().select("#paper")
    here = f"/class/grades/{NAME}/ann"
    said = tia.form(here, f"{here}/extend")({"minutes": "5"}).text
    assert ("paper is finished" not in said) == goes_on
    assert ann.fill(page, **right(page)).is_success == goes_on
    wait(5)
    assert school.scores() == {"ann": 3 if goes_on else 1}


def test_minutes_and_dates_of_an_extension_do_not_erase_each_other(school):
    school.release("--minutes", 10, "--due", hours(1 / 2))
    school.run("extend", NAME, "ann", "--minutes", 5)
    assert "15 min from Begin" in school.run("extend", NAME, "ann", "--days", 1)
    assert "15 min from Begin" in school.run("extend", NAME, "ann", "--days", 0)
    assert "10 min from Begin" in school.run("extend", NAME, "ann", "--minutes", 0)


def test_a_second_key_and_a_struck_choice_hold_for_every_paper(school):
    run, ann, bob = school.run, school.enter("ann"), school.enter("bob")
    page = ann.begin()
    a, b = map(int, re.search(r"What is (\d+) \+ (\d+)", page.text).groups())
    ann.fill(page, True, add=str(a - b), pick="cat", several="two four five")
    assert "ann: the score moved from 0 to 1." in run("key", NAME, "pick", "--accept", "b")
    assert "from 1 to 2." in run("key", NAME, "several", "--strike", "five")
    form = {"question": "add", "answer": "a - b"}
    assert "from 2 to 3." in school.enter("tia").send_form(f"/class/keys/{NAME}", **form).text
    bob.take(pick="cat", several="two")  # handed in after the change
    assert school.scores() == {"ann": 3, "bob": 2}
    assert "moved" not in run("grade", NAME)
    assert "bob: the score moved from 2 to 3." in run("key", NAME, "several", "--strike", "four")
    school.close(), wait(1)
    assert "Your pick · Accepted" in words(ann.marked(), "[data-question=pick]")
    assert "moved from 3 to 2" in run("key", NAME, "pick", "--accept", "cat", "--undo")
    assert school.scores() == {"ann": 2, "bob": 2}


def test_accepting_an_answer_takes_in_no_other_edit_of_the_bank(school):
    school.enter("ann").take(pick="cat")
    school.edit("answer: a + b", "answer: a * b + 7")
    school.run("key", NAME, "pick", "--accept", "cat")
    assert school.scores() == {"ann": 3}


def test_replies_are_counted_by_the_choice_whatever_its_place_and_numbers(school):
    school.edit("prompt: Which is a bird?", "draw: {n: 'randint(1, 999)'}\n    prompt: A bird?")
    school.edit("{text: cat}", "{text: cat <<n>>}")
    for who, pick in (("ann", "cat"), ("bob", "cat")):
        tab = school.enter(who)
        page = tab.begin()
        text = next(words(label, "span") for label in page.select("label") if pick in label.text)
        a = int(re.search(r"What is (\d+)", page.text)[1])
        tab.fill(page, True, pick=text, **{"add": str(a + 2)} if who == "ann" else {})
    lines = [" ".join(line.split()) for line in school.run("key", NAME).splitlines()]
    assert {"0 A owl Key", "2 B cat <<n>>", "1 a + 2", "0 a + b Key"} <= {*lines}
    assert "Right: 0 of 2. No reply: 1." in lines
    school.run("key", NAME, "pick", "--accept", "B")
    page = school.enter("tia").page(f"/class/keys/{NAME}")
    assert "Right: 2 of 2." in words(page, "#question-pick")
    assert "B cat <<n>> Accepted 2 Undo" in words(page, "#question-pick")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pick --strike eel", "Use --accept"),
        ("several --accept five", "Use --strike"),
        ("add --accept zzz", "neither a number"),
        ("pick --accept cat --strike dog", "Give the QUESTION"),
    ],
)
def test_a_correction_that_does_not_fit_its_question_moves_no_score(school, words, cause):
    school.enter("ann").take(pick="eel")
    said = school.run("key", NAME, *words.split(), exit_code=2)
    assert cause in said and "bank.yaml" not in said
    assert school.scores() == {"ann": 2}


def test_the_last_right_choice_cannot_be_struck_out(school):
    school.run("key", NAME, "several", "--strike", "two")
    assert "no right choice" in school.run("key", NAME, "several", "--strike", "four", exit_code=2)


def test_a_letter_is_the_listings_even_if_a_choice_reads_the_same(school):
    school.edit("{text: eel}", "{text: B}")
    assert "cat earns the point" in school.run("key", NAME, "pick", "--accept", "B")


def test_a_refused_regrade_does_not_keep_a_student_from_a_second_key(school):
    for who in ("ann", "bob"):
        school.enter(who).take(pick="cat")
    wait(1), school.release("--closes", Clock.time.isoformat()), wait(1)
    school.enter("ann").send_form(f"/regrades/{NAME}", task="pick", reason="Why?")
    school.run("reply", 1, 0, "-m", "No.")
    school.run("mark", NAME, "bob", "pick", 0.5)
    assert "below the key's score: bob." in school.run("key", NAME, "pick", "--accept", "cat")
    assert school.scores() == {"ann": 3, "bob": 2.5}
    assert "2.5" in words(school.enter("bob").page(), "#attempts")


def test_staff_are_told_when_an_accepted_choice_has_been_reworded(school):
    school.run("key", NAME, "pick", "--accept", "cat")
    school.edit("{text: cat}", "{text: cats}")
    assert "no longer has the choice 'cat'" in school.run("grade", NAME)


def test_putting_off_the_opening_costs_no_attempt_that_has_begun(school):
    school.release("--minutes", 10)
    ann = school.enter("ann")
    ann.fill(ann.begin(), pick="owl")
    assert "have begun already: ann." in school.release("--opens", hours(1 / 2))
    wait(31)
    page = ann.page()
    assert 8 * 60 < seconds_left(page) < 10 * 60
    ann.fill(page, True, several="two four").raise_for_status()
    assert school.scores() == {"ann": 2}


def test_an_opening_that_is_brought_forward_again_costs_no_time(school):
    school.release("--minutes", 10)
    (ann := school.enter("ann")).begin()
    school.release("--opens", hours(1 / 2))
    wait(20)
    assert "have begun already: ann." in school.release("--opens", "none")
    assert seconds_left(ann.page()) == 600


@pytest.mark.parametrize("minutes", [-1, 1])
def test_a_new_opening_gives_no_second_sitting_once_the_time_is_up(school, minutes):
    school.release("--minutes", 10)
    (ann := school.enter("ann")).begin()
    wait(11)
    school.release("--opens", (Clock.time + timedelta(minutes=minutes)).isoformat())
    wait(2)
    assert not ann.page().select("#paper")
