"""A graded quiz, from its release to its score in every report. Keys come from the prompts."""

import csv
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from classroom.kit import written
from fastapi.testclient import TestClient
from web.quiz_school import BANK, NAME, QUIZ, School, hours, make_template, right
from web.served import soup, words

from nearbayes.web.request.context import RequestContext

pytest.importorskip("nbgrader")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make_template(tmp_path_factory.mktemp("graded"))


@pytest.fixture
def school(template, tmp_path):
    return School(template, tmp_path / "c")


def test_the_score_reaches_every_report_and_stays_apart_from_the_assignment(school, tmp_path):
    run, ann = school.run, school.enter("ann")
    school.release("--weight", 3, "--attempts", 2)
    assert "Attempts left: 2 of 2." in words(ann.page(), "#policy")
    assert "Why add?" not in ann.begin().text
    assert words(ann.take(pick="cat"), "#score") == "2 / 3"
    page = ann.take(pick="cat", add="1")
    assert (words(page, "#score"), page.select("form[action$=begin]")) == ("2 / 3", [])
    assert "no attempts left" in ann.begin().text
    assert "2/3" in words(ann.page("/"), "#graded")
    assert json.loads(run("total", "--json")) == {"ann": 50, "bob": 0}  # (3 × 2/3 + 1 × 0) / 4
    assert (run.nbgrader_scores(NAME), run.nbgrader_scores()) == ({"ann": 2}, {})
    (sheet := tmp_path / "lms.csv").write_text("id,distances,Quiz: Sums\nann,,\nbob,,\n")
    run("export", NAME, "--into", sheet)
    with (tmp_path / "lms-filled.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1] == ["ann", "", "2"]
    school.release("--counts", "last")
    assert school.scores() == run.nbgrader_scores(NAME) == {"ann": 1}
    run.sql("UPDATE grade SET manual_score = 0.5 WHERE auto_score = 0")
    assert school.scores() == {"ann": 2}
    (run.root / "gradebook.db").unlink()
    run("init", run.root, "--rebuild")
    assert run.nbgrader_scores(NAME) == {"ann": 2}


def test_each_attempt_has_its_own_draws_which_cannot_be_drawn_again(school):
    school.release("--attempts", 0)
    ann, seen = school.enter("ann"), []
    for _ in range(9):
        page = ann.begin()
        assert words(page, "#paper") == words(ann.begin(), "#paper")
        order = tuple(question["data-question"] for question in page.select("[data-question]"))
        seen.append((right(page)["add"], order, words(page, "[data-question=pick] .choice")))
        ann.fill(page, True, **right(page))
    assert all(len(set(each)) > 1 for each in zip(*seen, strict=True))
    assert words(ann.page(), "#attempts .badge") == " ".join(["3/3"] * 9)


def test_replies_survive_two_tabs_a_restart_and_a_typo(school):
    ann = school.enter("ann")
    one, two = ann.begin(), ann.page()
    assert "Answer a question first" in ann.fill(one, True).text
    ann.fill(one, pick="owl")
    assert "another tab" in ann.fill(two, True, add="1..2").text
    school.restart()
    ann.app = ann._transport.app = school.app
    page = soup(ann.fill(ann.page(), True))
    assert "not a number" in words(page, "[data-question=add]")
    assert "Attempts left: 1 of 1." in page.text
    assert words(soup(ann.fill(page, True, add=right(page)["add"])), "#score") == "2 / 3"
    school.release("--attempts", 2)
    ann.begin()
    assert "already been handed in" in ann.fill(one, True, pick="cat").text
    assert "0 of 3" in words(ann.page(), "#saved")


def test_replies_are_handed_in_at_closing_and_more_time_goes_on_with_them(school):
    ann, bob = school.enter("ann"), school.enter("bob")
    page, blank = ann.begin(), bob.begin()
    ann.fill(page, pick="owl", add="oops")
    school.run("roster", written(school.run.root / "more.csv", "id\ncy\n"))
    school.run("extend", NAME, "cy", "--until", hours(2))  # so that no key is shown
    school.close()
    assert school.scores() == school.run.nbgrader_scores(NAME) == {"ann": 1}
    assert "has closed" in ann.fill(page, True, **right(page)).text
    assert "has closed" in bob.begin().text
    for student in ("ann", "bob"):
        school.run("extend", NAME, student, "--until", hours(1))
    assert words(bob.page(), "#paper") == words(blank, "#paper")
    page = soup(ann.fill(ann.page(), True, add=right(page)["add"]))
    assert (len(page.select("#attempts li")), school.scores()) == (1, {"ann": 2})


def test_the_site_alone_hands_in_when_the_time_comes(school, monkeypatch):
    ann = school.enter("ann")
    ann.fill(ann.begin(), pick="owl")
    later = datetime.now(UTC) + timedelta(hours=2)
    monkeypatch.setattr("nearbayes.classroom.papers.now", lambda: later)
    assert words(ann.page(), "#score") == "1 / 3"


def test_keys_are_withheld_until_it_has_closed_for_everyone(school):
    ann, draw = school.enter("ann"), "/quizzes/distances/pick?round=1&seed=1"
    ann.take(pick="cat")

    def is_withheld():
        paths = "/", "/quizzes", "/quizzes/distances", "/review", "/assignments", "/lessons"
        answer = ann.post(draw, data={"csrf": ann.csrf, "reply": "A"})
        direct = [answer, ann.get(draw), ann.get("/review/distances/card?shown=1")]
        pages = [str(ann.marked()), *(ann.get(path).text for path in paths)]
        hidden = {response.status_code for response in direct} == {404}
        assert hidden != any("SECRET" in page or "Right." in page for page in pages)
        return hidden

    assert is_withheld()
    school.release("--section", "S1", "--closes", hours(0))
    assert "Closed" in ann.page().text and is_withheld()
    school.run("extend", NAME, "bob", "--until", hours(2))
    school.close()
    assert is_withheld()
    school.run("drop", "bob")
    assert not is_withheld()
    school.run("drop", "bob", "--undo")
    assert is_withheld()  # also in review, where the question has been answered meanwhile


@pytest.mark.parametrize(("feedback", "score", "verdicts"), [("none", 0, 0), ("full", 1, 1)])
def test_the_feedback_rule_decides_what_shows_before_closing(school, feedback, score, verdicts):
    school.release("--feedback", feedback, "--due", hours(-1))
    ann = school.enter("ann")
    assert "loses 10%" in ann.page().text
    page, marked = ann.take(pick="cat"), str(ann.marked())
    assert ("2/3" in page.text, "1.8/3" in ann.page("/").text) == (score, score)
    assert ("Not right." in marked, "SECRET" in marked) == (verdicts, False)
    school.close()
    assert words(ann.page(), "#score") == "1.8 / 3"


def test_a_corrected_key_regrades_by_what_each_student_saw(school):
    ann, bob, run = school.enter("ann"), school.enter("bob"), school.run
    ann.take(pick="cat")
    begun = bob.begin()
    school.edit(
        "{text: owl, correct: true, why: SECRET owl}\n      - {text: cat}",
        "{text: cat, correct: true}\n      - {text: owl}",
    )
    bob.fill(begun, True, **right(begun))
    assert "ann: the score moved from 2 to 3." in run("grade", NAME)
    assert school.scores() == run.nbgrader_scores(NAME) == {"ann": 3, "bob": 2}
    school.edit("answer: a + b\n", "answer: a + b\n    require: [a < 100]\n")
    school.edit("is a bird", "is a fish")
    school.edit("{text: cat, correct: true}", "{text: cat}")
    school.edit("{text: eel}", "{text: eel, correct: true}")
    said = run("grade", NAME)
    assert "moved" not in said and "pick has been reworded" in said
    school.edit("    require: [a < 100]\n", "")
    school.edit("id: several", "id: renamed")
    assert "bob: the score moved from 2 to 1." in run("grade", NAME)
    with run.nbgrader() as book:
        assert book.find_assignment(NAME).max_score == 2
    school.close()
    assert "no longer counts" in words(ann.marked(), "[data-question=several]")


def test_bad_input_changes_nothing(school):
    run, ann = school.run, school.enter("ann")
    page, log = ann.begin(), school.run("log")
    assert "Choose one of: distances" in run("release", "--quiz", "nope", exit_code=2)
    assert "either" in run("release", "distances", "--quiz", "distances", exit_code=2)
    assert "nothing to collect" in run(
        "collect", NAME, school.bank, "--student", "ann", exit_code=2
    )
    assert "before it is due" in school.release("--due", hours(5), exit_code=2)
    school.edit("answer: a + b", "answer: a + c")
    assert "bank.yaml" in school.release(exit_code=2)
    school.edit("questions:\n", "questions: [\n")
    assert run("log") == log
    assert words(soup(ann.fill(page, True, **right(page))), "#score") == "3 / 3"


def test_each_role_gets_only_its_own_pages(school):
    attempt = school.enter("ann").take().select_one("#attempts a")["href"]
    stranger = TestClient(school.app)
    for client, status in ((stranger, 401), (school.enter("tia"), 403), (school.enter(""), 403)):
        data = {"csrf": getattr(client, "csrf", ""), "paper": 1}
        posts = [client.post(f"{QUIZ}/{action}", data=data) for action in ("begin", "replies")]
        assert {r.status_code for r in (*posts, client.get(QUIZ), client.get(attempt))} == {status}
    assert school.enter("tia").get("/quizzes/distances/pick?round=1&seed=1").is_success
    bob = school.enter("bob")
    assert (bob.get(attempt).status_code, bob.get("/graded/nope").status_code) == (404, 404)
    assert bob.post(f"{QUIZ}/begin").status_code == 403
    school.run("drop", "bob")
    assert bob.get(QUIZ).status_code == 401


def test_staff_release_a_bank_and_read_its_results_on_the_site(school):
    school.bank.with_name("second.yaml").write_text(BANK.replace("id: distances", "id: second"))
    owner, tia, form = school.enter(""), school.enter("tia"), "/class/rules/quiz-second"
    assert owner.page("/class/rules").select(f"#hidden a[href='{form}']")
    assert owner.page(form).select_one("[name=attempts]")["value"] == "1"
    assert tia.post(form, data={"csrf": tia.csrf}).status_code == 403
    owner.post(form, data={"csrf": owner.csrf, "attempts": "4", "was:attempts": "1"})
    ann = school.enter("ann")
    assert "Attempts left: 4 of 4." in ann.page("/graded/second").text
    ann.take(pick="cat")
    assert "Reply: cat" in tia.page(f"/class/grades/{NAME}/ann").text
    for path in ("", "/rules", "/totals", f"/grades/{NAME}", f"/work/{NAME}", f"/rules/{NAME}"):
        assert "Quiz: Sums" in owner.page(f"/class{path}").text
    assert words(ann.page("/total"), "#total") == "22.22%"  # (0 + 2/3 + 0) / 3


def test_a_corrected_formula_is_applied_to_the_students_own_numbers(school):
    ann = school.enter("ann")
    first = int(re.search(r"What is (\d+)", ann.begin().text)[1])
    ann.take(add=str(first + 2))
    school.edit("answer: a + b", "answer: a + 2")  # which is also the listed mistake
    assert "ann: the score moved from 2 to 3." in school.run("grade", NAME)


def test_a_paper_whose_keys_were_shown_is_finished(school):
    ann, bob = school.enter("ann"), school.enter("bob")
    page, blank = ann.begin(), bob.begin()
    ann.fill(page, pick="owl")
    school.close()
    assert "keys of this quiz have been shown" in school.run(
        "extend", NAME, "ann", "--until", hours(1)
    )
    assert not ann.page().select("#paper")
    assert "already been handed in" in ann.fill(page, True, **right(page)).text
    school.release("--closes", hours(1))
    assert "already been handed in" in bob.fill(blank, pick="owl").text
    bob.take()
    assert school.scores() == {"ann": 1, "bob": 3}


def test_a_reply_that_arrived_in_time_counts_however_long_it_waits(school, monkeypatch):
    ann = school.enter("ann")
    page, identify = ann.begin(), RequestContext.identify
    ann.fill(page, pick="owl")

    def after_closing(context):
        school.close()
        assert school.scores() == {"ann": 1}
        identify(context)

    with monkeypatch.context() as patch:
        patch.setattr(RequestContext, "identify", after_closing)
        ann.follow_redirects = False
        assert ann.fill(page, add=right(page)["add"]).status_code == 303
    assert school.scores() == {"ann": 2}
    assert "has closed" in ann.fill(page, several="two four").text
    assert len(ann.page().select("#attempts li")) == 1


def test_two_tabs_keep_each_others_ticks_and_a_refusal_is_not_sent_again(school):
    ann = school.enter("ann")
    one, two = ann.begin(), ann.page()
    ann.fill(one, several="two")
    refused = ann.fill(two, True, several="four")
    assert (refused.request.method, "another tab" in refused.text) == ("GET", True)
    assert words(soup(ann.fill(soup(refused), True)), "#score") == "1 / 3"


def test_a_bank_is_hidden_until_it_is_opened_and_staffs_trials_are_not_counted(school):
    school.bank.with_name("second.yaml").write_text(BANK.replace("id: distances", "id: second"))
    ann, tia, owner = map(school.enter, ("ann", "tia", ""))
    draw = "/quizzes/second/add?round=1&seed=1"
    assert ann.get(draw).status_code == 404
    assert "second" not in ann.get("/quizzes").text + ann.get("/").text
    tia.send_form(draw, reply="1").raise_for_status()
    assert "Nobody has missed" in owner.page("/class/questions").text
    assert tia.send_form("/class/rules/quiz-second/practice").status_code == 403
    owner.send_form("/class/rules/quiz-second/practice").raise_for_status()
    assert "SECRET" in ann.send_form(draw, reply="1").text
    assert "Nobody has missed" not in owner.page("/class/questions").text
    school.run("drop", "ann")
    assert "Nobody has missed" in owner.page("/class/questions").text
    school.release("--practice")
    assert school.enter("bob").get(draw.replace("second", "distances")).status_code == 404


def test_a_paper_whose_verdicts_were_shown_is_finished(school):
    school.release("--feedback", "full")
    school.run("extend", NAME, "bob", "--until", hours(2))
    page = (ann := school.enter("ann")).begin()
    ann.fill(page, pick="owl")
    school.close()
    assert "no attempt left" in school.run("extend", NAME, "ann", "--until", hours(1))
    assert "already been handed in" in ann.fill(page, True, **right(page)).text
    assert school.scores() == {"ann": 1}


def test_staff_are_told_whenever_a_quiz_opens_after_its_keys_were_shown(school):
    school.run("extend", NAME, "bob", "--until", hours(2))
    school.close(), school.run("drop", "bob")
    assert "keys of this quiz have been shown" in school.run("drop", "bob", "--undo")
    school.bank.with_name("second.yaml").write_text(BANK.replace("id: distances", "id: second"))
    school.run("release", "--quiz", "second", "--practice")
    assert "open for practice" in school.run("release", "--quiz", "second")
