"""Answering a written question on the site, and marking it across the class."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from classroom.kit import written
from web.in_process import ClassSite, Client
from web.served import MARKUP, Server, User, soup, words
from written_class import BUNDLE, PNG, new_class, notebook_with, save_answer

from nearbayes.web.request.markdown import prose_html

pytest.importorskip("nbgrader")

ANSWER = "/assignments/distances/answers/why"
MARKING = "/class/marking/distances"


@pytest.fixture
def run(tmp_path_factory):
    return new_class(tmp_path_factory)


class Person(Client):
    def fill(self, page, selector, files=None, **fields):
        """Send a form of a page that was opened earlier."""
        form = page.select_one(selector)
        hidden = {box["name"]: box["value"] for box in form.select("[type=hidden][name]")}
        return self.post(form["action"], data=hidden | fields, files=files)

    def answer(self, text, **fields):
        return self.fill(self.page(ANSWER), "#answer", text=text, **fields)

    def marking(self, student):
        return self.page(f"{MARKING}/answer?task=why&student={student}")


@pytest.fixture
def site(run):
    run("staff", "tia")
    served = ClassSite(run.root)
    served.state.queue.close()  # nobody submits code here, so no page need load a grader
    people = {who or "instructor": served.enter(who, Person) for who in ("ann", "bob", "tia", "")}
    return SimpleNamespace(run=run, stranger=Person(served.app), **people)


def test_an_answer_with_a_formula_and_a_plot_is_marked_and_shown_back(site):
    site.run("release", "distances", "--attempts", 1, "--feedback", "score")
    assert site.ann.page("/assignments/distances").select(f"#task-why a[href='{ANSWER}']")
    assert "为什么" in site.ann.get(f"{ANSWER}?lang=zh").text
    site.ann.get("/?lang=en")
    site.ann.answer(f"As $x^2$ grows. {MARKUP}", files={"picture": ("p.png", PNG)})
    page = site.ann.page("/assignments/distances")
    assert "Attempts left: 1 of 1" in words(page, "#policy")
    assert words(page, "#task-why .badge") == "Not marked yet"

    page = site.tia.marking("")
    assert page.select("#written math msup")
    assert [image["src"][:14] for image in page.select("#written img")] == ["data:image/png"]
    assert MARKUP in words(page, "#written")
    site.tia.fill(page, "#rubric form", text=f"Right {MARKUP}", points="2,5").raise_for_status()
    site.tia.fill(page, "#mark", item=1, comment="See $y$").raise_for_status()
    assert "tia  distances ann  why: Score: – → 2.5" in site.run("log", "distances")
    for path in (ANSWER, "/assignments/distances"):
        assert "Right" not in site.ann.get(path).text
        assert "See" not in words(site.ann.page(path), "main")
    site.run("release", "distances", "--feedback", "full")
    assert f"+2.5 Right {MARKUP} See" in words(site.ann.page(ANSWER), "#feedback")
    assert f"+2.5 Right {MARKUP}" in words(site.ann.page("/assignments/distances"), "#result")
    assert "As" not in words(site.bob.page(ANSWER), "#counts")

    site.ann.answer(f"As $x^2$ grows. {MARKUP}\r\n", keep=0)
    assert site.run.scores()["ann"] == 2.5
    site.ann.answer(f"As $x^2$ grows. {MARKUP}")
    assert "no longer counts" in words(site.tia.marking("ann"), "#given")
    assert "Changed since marking: 1" in words(site.tia.page(MARKING), "#questions")


def test_an_old_tab_overwrites_nothing(site):
    old = site.ann.page(ANSWER)
    site.ann.answer("First")
    assert words(site.ann.page("/assignments/distances"), "#result").count("Not marked yet") == 1
    refused = site.ann.fill(old, "#answer", text="Second")
    assert (refused.status_code, words(soup(refused), "#text")) == (409, "Second")
    assert "First" in words(soup(refused), "#counts")

    ours, theirs = site.instructor.marking("ann"), site.tia.marking("ann")
    site.tia.fill(theirs, "#mark", score=1)
    page = soup(site.instructor.fill(ours, "#mark", score=3))
    assert "not saved" in words(page, "#notice")
    assert "Marked by tia: 1" in words(page, "#given")
    site.ann.answer("Second")
    assert "not saved" in site.instructor.fill(page, "#mark", score=3).text
    assert site.run.grades()["ann"]["status"] == "unmarked"

    page = soup(site.instructor.fill(page, "#rubric form", text="Right", points=1))
    site.tia.fill(site.tia.marking("ann"), "#rubric details form", text="Right", points=2)
    refused = site.instructor.fill(page, "#rubric details form", text="Yes", points=1)
    assert "Someone else has just changed" in refused.text


def test_a_notebooks_answer_can_be_edited_on_the_site_and_an_undated_one_is_shown(site):
    work = notebook_with(site.run, "From Jupyter", attachments={"a.png": BUNDLE})
    site.run.hand_in("ann", work, at="2020-01-01 12:00 UTC", name="distances.ipynb")
    undated = written(
        site.run.root.parent / "distances.ipynb", notebook_with(site.run, "From the LMS")
    )
    site.run("collect", "distances", undated, "--student", "ann")
    site.run("grade", "distances", "--jobs", 1)
    assert words(site.ann.page(ANSWER), "#text") == "From Jupyter"
    site.ann.answer("From the site", keep=0)
    page = site.tia.marking("ann")
    assert (words(page, "#written"), len(page.select("#written img"))) == ("From the site", 1)
    assert words(page, ".undated") == "From the LMS"


def test_a_refused_answer_stays_in_its_box(site):
    for text, fields, cause in [
        ("Mine", {"files": {"picture": ("p.svg", b"<svg onload=alert(1)>")}}, "PNG, JPEG or GIF"),
        ("x" * 20_001, {}, "20000 characters"),
        ("", {}, "Write an answer"),
    ]:
        page = soup(response := site.ann.answer(text, **fields))
        assert (response.status_code, words(page, "#text")) == (400, text)
        assert cause in words(page, "#answer [role=alert]")
        assert site.ann.get(response.url).is_success


def test_lateness_is_never_a_surprise_and_closing_applies(site):
    site.ann.answer("On time")
    old = site.ann.page(ANSWER)
    site.run("release", "distances", "--due", datetime.now(UTC).isoformat())
    assert site.ann.fill(old, "#answer", text="Late", late=True).status_code == 409
    assert "loses 10%" in words(soup(site.ann.answer("Late")), "#answer")
    assert "Late" in words(soup(site.ann.answer("Late", late=True)), "#counts")
    site.run("release", "distances", "--closes", datetime.now(UTC).isoformat())
    page = soup(site.ann.answer("Too far"))
    assert "Too far" not in words(page, "#counts")
    assert "Too far" in words(page, "#versions")
    until = datetime.now(UTC) + timedelta(1)
    site.run("extend", "distances", "ann", "--until", until.isoformat())
    assert "Too far" in words(site.ann.page(ANSWER), "#counts")


@pytest.mark.parametrize(
    ("who", "marking", "answering"),
    [("stranger", 401, 401), ("ann", 403, 200), ("tia", 200, 403), ("instructor", 200, 403)],
)
def test_each_role(site, who, marking, answering):
    client = getattr(site, who)
    form = {"csrf": client.csrf, "task": "why", "student": "bob", "seen": "x"}
    form |= {"text": "Right", "points": 1}
    sheet = {"file": ("m.csv", b"student_id,why\nbob,2\n")}
    responses = [client.get(MARKING + path) for path in ("", "/answer?task=why", "/sheet")]
    responses += [client.post(MARKING + path, data=form) for path in ("/answer", "/rubric")]
    responses.append(client.post(f"{MARKING}/upload", data=form, files=sheet))
    assert {response.status_code for response in responses} == {marking}
    assert site.run.scores()["bob"] == (2 if marking == 200 else 0)
    form["seen"] = site.bob.page(ANSWER).select_one("[name=seen]")["value"]
    assert client.get(ANSWER).status_code == answering
    assert client.post(f"{ANSWER}/upload", data=form).status_code == answering
    preview = client.post("/assignments/distances/preview", data=form)
    assert preview.status_code == (401 if who == "stranger" else 200)


@pytest.mark.parametrize(
    "text",
    [
        MARKUP,
        f"$\\text{{{MARKUP}}}$",
        f"$$\\) {MARKUP} \\($$",
        "[a](javascript:alert(1)) ![a](https://example.com/a.png)",
        r"$\href{javascript:alert(1)}{a}$",
        r"$\def\a{\a\a}\a$ $" + "{" * 900 + "$",
    ],
)
def test_an_answer_stays_text(text):
    assert not soup(SimpleNamespace(text=str(prose_html(text)))).select("img, [href], [onerror]")


def test_marking_by_keyboard(run, browse):
    from playwright.sync_api import expect

    for student in ("00429", "ann"):
        save_answer(run, student, "Because $a<b$.", PNG)
    with Server(run.root) as server, User(server.link) as instructor:
        page = browse(instructor.make_links()["bob"], ANSWER)
        page.fill("#text", "So $x^2$. ")
        expect(page.locator("#preview msup")).to_be_visible()
        page.reload()
        expect(page.locator("#text")).to_have_value("So $x^2$. ")
        page.click("text=Save the answer")
        expect(page.locator("#counts msup")).to_be_visible()
        expect(page.locator("[data-drafted]")).to_be_hidden()

        page = browse(server.link, f"{MARKING}/answer?task=why")

        def press(keys, last="Enter"):
            page.keyboard.type(keys)
            with page.expect_navigation():
                page.keyboard.press(last)

        page.keyboard.type("cKept")
        page.keyboard.press("Escape")
        page.keyboard.type("a2")
        page.keyboard.press("Tab")
        press("Right")
        expect(page.locator("[name=comment]")).to_have_value("Kept")
        press("1")
        expect(page.locator("#whose")).to_contain_text("ann")
        page.keyboard.type("s30")
        page.keyboard.press("Enter")
        expect(page.locator(".refused")).to_contain_text("from 0 to 3")
        page.keyboard.press("Backspace")
        press("")
        press("1cNearly", "Control+Enter")
        expect(page.locator("#notice")).to_contain_text("No other answer")
        press("", "n")
        expect(page.locator("#given")).to_contain_text("Marked by instructor: 2")
        expect(page.locator("[data-restored]").last).to_be_hidden()
    assert run.scores() == {"00429": 2, "ann": 3, "bob": 2}
