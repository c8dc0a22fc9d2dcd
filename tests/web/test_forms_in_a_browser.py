"""Nothing entered is lost: in two tabs, offline, on a slow server, or beside another form."""

import json

import pytest
from classroom.kit import Instructor, written
from web.served import Server, User, eventually, make_class
from written_class import make_course

from nearbayes.sandbox.confinement import why_unconfinable

pytest.importorskip("nbgrader")

QUIZ, CHOICES = "/graded/q", [{"text": text, "correct": True} for text in ("red", "green", "blue")]
QUESTIONS = [
    {"id": "sum", "type": "number", "prompt": "1 + 1?", "answer": 2},
    {
        "id": "colours",
        "type": "multiple",
        "prompt": "Colours?",
        "choices": [*CHOICES, {"text": "owl"}],
    },
]


@pytest.fixture(scope="module")
def links(tmp_path_factory):
    if reason := why_unconfinable():
        pytest.skip(f"a class is served only with confinement: {reason}")
    course = make_course((root := tmp_path_factory.mktemp("forms")) / "course")
    written(
        course / "quizzes/q.yaml", json.dumps({"id": "q", "title": "T", "questions": QUESTIONS})
    )
    people = dict.fromkeys(("ann", "bob", "cy"), "")
    run = Instructor(make_class(root / "c", people, {"distances": None}, course).root)
    run("release", "--quiz", "q"), run("release", "distances", "--due", "2030-03-05")
    with Server(run.root) as server, User(server.link) as instructor:
        yield instructor.make_links() | {"": server.link}


def begin(browse, link):
    page = browse(link, QUIZ)
    page.get_by_role("button", name="Begin").click()
    page.wait_for_load_state()
    return page


def test_two_tabs_show_and_keep_each_others_replies(browse, links, expect):
    one = begin(browse, links["ann"])
    two = one.context.new_page()
    two.goto(QUIZ)
    one.get_by_label("red").check(), one.get_by_label("Your answer").fill("2")
    expect(one.locator("#saved")).to_have_text("Replies saved: 2 of 2.")
    two.get_by_label("green").check()
    expect(two.get_by_label("red")).to_be_checked()
    expect(two.get_by_label("Your answer")).to_have_value("2")
    one.get_by_label("blue").check()
    expect(one.get_by_label("green")).to_be_checked()
    one.on("dialog", lambda dialog: dialog.accept())
    one.get_by_role("button", name="Submit").click()
    expect(one.locator("#score")).to_have_text("2 / 2")


def test_save_while_offline_stays_on_the_page_and_saves_later(browse, links, expect):
    page = begin(browse, links["bob"])
    page.context.set_offline(True)
    page.get_by_label("red").check(), page.get_by_label("Your answer").fill("2")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#toast")).to_contain_text("did not answer")
    with page.expect_navigation():
        page.context.set_offline(False)
    expect(page.locator("#saved")).to_have_text("Replies saved: 2 of 2.")
    expect(page.get_by_label("red")).to_be_checked()


def test_a_reply_does_not_wait_for_the_answer_to_the_last_one(browse, links, expect):
    page, held = begin(browse, links["cy"]), []
    page.route(
        "**/replies", lambda r: held.append((r, r.fetch())) if len(held) < 3 else r.continue_()
    )
    page.get_by_label("red").check(), page.get_by_label("green").check()
    page.get_by_label("red").uncheck()
    eventually(lambda: page.wait_for_timeout(50) or len(held) == 3)
    for route, response in reversed(held):
        route.fulfill(response=response)
    expect(page.locator("#saved")).to_have_text("Replies saved: 1 of 2.")
    page.reload()
    expect(page.get_by_label("red")).not_to_be_checked()
    expect(page.get_by_label("green")).to_be_checked()


def test_saving_an_extension_keeps_the_marks_that_were_typed(browse, links, expect):
    page = browse(links[""], "/class/grades/distances/ann")
    page.locator("[name='score:why']").fill("2.5"), page.locator("[name=days]").fill("2")
    page.locator("form[action$=extend] button").click()
    expect(page.locator("#notice")).to_contain_text("due 2030-03-07")
    expect(page.locator("[name='score:why']")).to_have_value("2.5")
    page.locator("form[action$=mark] button").click()
    expect(page.locator("#notice")).to_contain_text("2.5/13")


def test_a_kept_reply_is_not_shown_to_the_next_person_in_the_tab(browse, new_student):
    from playwright.sync_api import expect

    question = "/quizzes/tiny/number?round=1&seed=1"
    page = browse(new_student().link, question)
    page.get_by_role("textbox").fill("mine")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("mine")
    page.goto(new_student().link)
    page.get_by_role("button", name="Sign in as").click()
    page.wait_for_url("/")
    page.goto(question)
    expect(page.get_by_role("textbox")).to_have_value("")
