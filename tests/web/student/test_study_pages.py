"""The site as a learner studies on it: the path, the links to lessons, quizzes and review."""

import json
import re
from datetime import timedelta

import pytest
from classroom.kit import zipped
from web.served import Server, User, solution, soup, words

from nearbayes.course import Course
from nearbayes.store.history import Memory
from nearbayes.store.learner import now, open_store
from nearbayes.study.quiz.library import Library

LIBRARY = Library(Course())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("learner")) as server:
        yield server


@pytest.fixture
def store(server):
    with open_store(server.folder / "home" / "progress.db") as store:
        store.reset()
        yield store


@pytest.fixture
def learner(server, store):
    with User(server.link) as learner:
        yield learner


def answer(learner, bank_id, right=True):
    """Answer the bank's next question, which must not be one to explain."""
    url = learner.get(f"/quizzes/{bank_id}").url
    bank = LIBRARY.banks[bank_id]
    question = next(q for q in bank.questions if url.path.endswith(f"/{q.id}"))
    asked = LIBRARY.ask(bank, question, int(url.params["seed"]))
    wrong = "-1" if asked.answer else "B" if asked.solution == "A" else "A"
    return learner.send_form(str(url), reply=asked.solution if right else wrong)


def test_home_leads_from_lesson_to_lab_assignment_quiz_and_the_next_lesson(learner):
    def go():
        address = learner.page("/").select_one("#path a.button")["href"]
        learner.page(address)
        return address

    assert [go(), go(), go()] == ["/lessons/distances", "/labs/knn", "/assignments/distances"]
    learner.submit("distances", solution("distances"))
    assert go() == "/quizzes/distances"
    for _ in LIBRARY.banks["distances"].questions:
        answer(learner, "distances")
    assert go() == "/lessons/knn"


def test_an_untouched_later_assignment_skips_no_lesson(learner):
    learner.submit("kdtree", learner.get("/assignments/kdtree/stub.py").text)
    assert learner.page("/").select_one("#path a.button")["href"] == "/lessons/distances"


def test_an_uploaded_notebook_opens_without_our_checks(learner):
    page = "/assignments/naive_bayes"
    notebook = learner.get(f"{page}/stub.ipynb").json()
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    cells[2]["source"] = "def build_vocabulary(texts):\n    return 1 / 0"
    cells[3]["source"] = f"mine = 1\n{cells[3]['source']}".replace("\ncheck", "\n#\ncheck")
    learner.send_form(f"{page}/upload", {"file": ("work.ipynb", json.dumps(notebook))})
    shown = learner.page(f"{page}?wait=30")
    code = shown.select_one("textarea").text.removeprefix("\n")
    assert "check_example" not in code and "\nmine = 1\n" in code
    marked = [
        code.split("\n")[int(place["data-line"]) - 1] for place in shown.select("[data-line]")
    ]
    assert marked == ["    return 1 / 0", *["    raise NotImplementedError"] * 5]
    assert "showed nothing" in learner.send_form(f"{page}/run", code=code).text


def test_a_named_mistake_marks_its_line_and_each_repair_is_asked_for(learner):
    def submit(terms):
        head = "def manhattan(x, y):\n    if len(x) != len(y):\n        raise ValueError\n"
        learner.submit("distances", f"{head}    return sum({terms} for a, b in zip(x, y))\n")
        return learner.page("/assignments/distances?wait=30&locate=true")

    def ask():
        return soup(learner.send_form("/assignments/distances/hints/manhattan"))

    assert [place["data-line"] for place in submit("a - b").select("[data-line]")] == ["4"]
    assert [len(ask().select(".hint.change")) for _ in range(3)] == [0, 0, 1]
    later = submit("abs(a + b)")
    assert (len(later.select(".hint")), words(later, "#hints-manhattan button")) == (
        2,
        "Show hint 3 of 3",
    )
    assert "abs(a + b)" in words(ask(), ".hint.change")


def test_a_zip_of_an_empty_file_is_no_attempt(learner, store):
    upload = {"file": ("work.zip", zipped({"knn.py": b""}))}
    refused = learner.send_form("/assignments/knn/upload", upload)
    assert (refused.status_code, store.attempts()) == (400, [])
    assert "knn.py is empty" in refused.text


def test_the_end_of_a_quiz_counts_that_pass_alone(learner, store):
    bank = LIBRARY.banks["smoothing"]
    for question in bank.questions:
        answer(learner, "smoothing", right=question is not bank.questions[0])
    assert "waiting in review" in learner.get("/quizzes/smoothing?round=1").text
    asked = LIBRARY.ask(bank, bank.questions[0], 1)
    learner.send_form(f"/quizzes/smoothing/{asked.id}?round=0&seed=1", reply=asked.solution)
    end = learner.page("/quizzes/smoothing?round=1")
    assert words(end, "#score") == "9 / 10"
    assert "put right what you missed" in end.text


def test_a_lab_leads_on_in_the_lesson_that_was_read(learner):
    def onward(path):
        return learner.page(path).select_one(".onward a")["href"]

    assert onward("/labs/bayes") == "/lessons/smoothing"
    learner.page("/lessons/smoothing")
    assert onward("/labs/bayes") == "/assignments/smoothing"


def test_a_mistake_a_miss_and_a_goal_link_to_their_sections(learner):
    def links(page, place):
        return [link["href"] for link in page.select(f"{place} a.reading")]

    wrong = "\ndef smoothed_probability(c, t, v, alpha=1.0):\n    return (c + alpha) / t\n"
    page = learner.submit("smoothing", solution("smoothing") + wrong)
    assert "/lessons/smoothing#additive" in links(page, ".feedback")
    assert links(soup(answer(learner, "smoothing", False)), "form") == ["/lessons/smoothing#zero"]
    assert links(soup(answer(learner, "smoothing")), "form") == []
    goals = [goal for bank in LIBRARY.banks.values() for goal in bank.goals]
    assert links(learner.page("/"), ".goal") == [f"/lessons/{goal.lesson}" for goal in goals]
    assert learner.page("/lessons/smoothing").select("h2#additive, h2#zero, math, img")
    assert learner.get("/lessons/absent").status_code == 404


def test_show_the_answer_turns_the_card_on_screen_even_if_another_falls_due(learner, store):
    first = learner.get("/review")
    second = learner.send_form(first.url.path, recall="1")
    key = tuple(first.url.path.split("/")[2:])
    store.record_memory(key, Memory(now() - timedelta(seconds=1), store.memory(key).state), now())
    assert learner.get("/review").url == first.url != second.url
    turned = learner.page(str(second.url.join(soup(second).select_one("form a.button")["href"])))
    assert words(turned, ".prompt") == words(soup(second), ".prompt")
    assert turned.select("#back")


def test_home_and_review_give_the_same_counts(learner):
    cards = sum(len(bank.cards) for bank in LIBRARY.banks.values())
    for due in (0, 1):
        assert f"{due} due, {cards} new" in words(learner.page("/review"), ".heading")
        assert re.search(rf"Due for review {due} {cards} new", words(learner.page("/"), ".figures"))
        answer(learner, "knn", right=False)


def test_the_list_counts_the_second_pass(learner):
    def tile():
        return words(learner.page("/quizzes"), "a[href='/quizzes/smoothing']")

    for _ in LIBRARY.banks["smoothing"].questions:
        answer(learner, "smoothing")
    assert "All answered" in tile()
    answer(learner, "smoothing")
    assert "Continue: 9 to go" in tile()


def test_a_double_enter_back_and_the_language_switch(browse, server, learner):
    from playwright.sync_api import expect

    answer(learner, "smoothing")
    page = browse(server.link, "/quizzes/smoothing")
    page.get_by_role("textbox").fill("no idea")
    page.keyboard.press("Enter")
    expect(page.locator("form [role=alert]")).to_contain_text("not a number")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("textbox")).to_have_value("no idea")
    page.get_by_role("textbox").fill("0.2")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("0.2")
    page.get_by_role("textbox").press("Enter")
    expect(page.locator("#verdict")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#explanation")).to_be_visible()
    page.keyboard.press("n")
    expect(page.locator(".heading")).to_contain_text("Question 3 of 10")
    answer(learner, "smoothing")
    for _ in range(2):  # to the verdict, and then to the unreadable reply
        page.go_back()
        expect(page.locator(".heading")).to_contain_text("Question 2 of 10")


def test_explain_it_yourself(browse, server, store):
    from playwright.sync_api import expect

    page = browse(server.link, "/quizzes/bayes/explain-evidence?round=1&seed=1")
    page.get_by_text("Show the model answer").click()
    expect(page.locator("#explanation")).to_be_hidden()
    page.get_by_role("textbox").fill("<b>It is</b> the same\nfor all.")
    page.reload()
    page.get_by_text("Show the model answer").click()
    page.get_by_role("link", name="Read:").click()
    section = page.locator(":target").get_attribute("id")
    page.get_by_role("link", name="中文").click()
    expect(page.locator(":lang(zh):target")).to_have_id(section)
    page.goto("/quizzes/bayes/explain-evidence?round=1&seed=1&lang=en")
    expect(page.locator("#explanation")).to_be_visible()
    expect(page.get_by_role("textbox")).not_to_be_editable()
    with page.expect_navigation():
        page.keyboard.press("1")
    page.go_back()
    expect(page.locator(".written")).to_have_text("<b>It is</b> the same for all.")
    assert [(a.question, a.correct) for a in store.answers()] == [("explain-evidence", False)]
    page.goto("/review")
    assert "/explain-evidence" in page.url
    expect(page.get_by_role("textbox")).to_be_empty()
    page.set_viewport_size({"width": 320, "height": 568})
    for lesson in ("nb_variants", "newsgroups"):
        page.goto(f"/lessons/{lesson}")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
