"""A student asks about a task, and staff answer on the site or in the terminal."""

from types import SimpleNamespace

import pytest
from classroom.kit import earning
from web.in_process import ClassSite, grade_instantly
from web.served import MARKUP, soup, words
from written_class import new_class

pytest.importorskip("nbgrader")

PAGE, QUEUE = "/regrades/distances", "/class/requests"


@pytest.fixture
def school(tmp_path_factory, monkeypatch):
    """Ann has 1 of the 2 points of `euclidean`."""
    grade_instantly(monkeypatch)
    run = new_class(tmp_path_factory)
    run("staff", "tia")
    site = ClassSite(run.root)

    def hand_in(code, at):
        run.hand_in("ann", code, f"2020-01-0{at} UTC"), run("grade", "distances")

    hand_in(earning(1), 1)
    people = {who: site.enter(who) for who in ("ann", "bob", "tia")}
    return SimpleNamespace(run=run, hand_in=hand_in, **people)


def ask(student, reason="It is right.", task="euclidean"):
    return student.send_form(PAGE, task=task, reason=reason)


def reply(staff, number=1):
    return staff.form(QUEUE, f"{QUEUE}/{number}")


def test_a_request_is_answered_with_a_mark_and_the_student_sees_the_outcome(school):
    assert school.ann.page("/assignments/distances").select(f'a[href="{PAGE}"]')
    ask(school.ann, MARKUP), ask(school.ann, MARKUP)  # a double click
    assert "that wait: 1." in school.tia.page("/class").text
    assert MARKUP in words(school.tia.page(QUEUE), ".request")
    assert MARKUP not in school.bob.page(PAGE).text
    answer = reply(school.tia)
    assert "from 1 to 2" in answer({"score": "2", "comment": MARKUP}).text
    assert "answered already, by tia" in answer({"score": "0"}).text
    assert words(school.ann.page("/"), "#requests .badge") == "Replied"
    assert words(school.ann.page(PAGE), ".outcome") == f"The score changed from 1 to 2. {MARKUP}"
    assert school.run.scores()["ann"] == 2
    assert "that wait: 0." in school.run("requests")


def test_a_comment_alone_moves_nothing_and_asking_has_an_end(school):
    for number in (1, 2, 3):
        ask(school.ann, f"Reason {number}.").raise_for_status()
        refused = soup(ask(school.ann, "And another thing."))
        assert "not been answered yet" in refused.text
        assert words(refused, "textarea") == "And another thing."
        assert f"Reason {number}." in school.run("requests", "distances")
        school.run("reply", number, "-m", "No.")
    assert "3 times" in ask(school.ann).text
    assert words(school.ann.page(PAGE), ".outcome") == " ".join(["The score stays at 1. No."] * 3)
    assert "Mark" not in school.run("log").replace("Reply", "")


def test_bad_input_leaves_the_request_waiting(school):
    for response in (ask(school.ann, " "), ask(school.ann, "x" * 2001), ask(school.bob)):
        assert response.status_code == 400
    assert ask(school.tia).status_code == 403
    ask(school.ann)
    assert "cannot be" in school.run("reply", 1, 99, "-m", "Fine.", exit_code=2)
    assert "a score, a reply or both" in school.run("reply", 1, exit_code=2)
    assert "no request 2" in school.run("reply", 2, 1, exit_code=2)
    stale = reply(school.tia)
    school.run("mark", "distances", "ann", "euclidean", 1.5)
    assert "has changed since the page was opened" in stale({"score": "0"}).text
    assert "that wait: 1." in school.run("requests")


def test_the_mark_goes_to_the_attempt_that_was_asked_about(school):
    ask(school.ann)
    school.hand_in(earning(1.5, 1), 2)
    assert "Another attempt counts now" in school.tia.page(QUEUE).text
    reply(school.tia)({"score": "0"}).raise_for_status()
    assert school.run.scores()["ann"] == 2.5
    assert "1: 2020-01-01 23:59:59 UTC; 0/13" in school.run("choose", "distances", "ann")


def test_no_score_goes_to_a_written_answer_that_has_changed(school):
    page = "/assignments/distances/answers/why"
    school.ann.form(page, f"{page}/upload")({"text": "First."})
    school.run("mark", "distances", "ann", "why", 1)
    ask(school.ann, task="why").raise_for_status()
    school.ann.form(page, f"{page}/upload")({"text": "Second."})
    assert "has changed since the student asked" in school.run("reply", 1, 3, exit_code=2)
    assert school.run.grades()["ann"]["why"] == ""


def test_nothing_withheld_is_shown_through_a_request(school):
    ask(school.ann)
    school.run("reply", 1, 2, "-m", "HUSH")
    school.run("release", "distances", "--feedback", "none")
    for page in (school.ann.page(PAGE), soup(ask(school.ann)), school.ann.page("/")):
        assert "HUSH" not in page.text and "/2" not in page.main.text and "to 2" not in page.text


def test_the_new_score_includes_a_bonus_as_the_one_that_is_shown_does(school):
    school.run("mark", "distances", "ann", "euclidean", "--bonus", 0.5)
    ask(school.ann)
    assert "from 1.5 to 2." in school.run("reply", 1, 2)


def test_a_new_score_keeps_the_rubric_items_that_it_came_from(school):
    run = school.run
    run("rubric", "distances", "euclidean", "--text", "Squares the gaps", "--points", 0.5)
    run("mark", "distances", "ann", "euclidean", "--item", 1)
    ask(school.ann)
    assert "from 0.5 to 1.5." in run("reply", 1, 1.5)
    assert "Squares the gaps" in school.ann.page("/assignments/distances").text
