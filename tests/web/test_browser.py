"""The site in real Chromium."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from web.served import eventually, set_due, solution, without_root


def test_submit_take_a_hint_then_upload_the_fix(browse, student, expect, tmp_path):
    page = browse(student.link, "/assignments/distances")
    editor = page.get_by_role("textbox")
    editor.fill(without_root())
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#score")).to_have_text("8 / 10")
    expect(page.locator("#result")).to_contain_text("euclidean([1, 2], [4, 6])")
    expect(page.get_by_text("Draft kept")).to_be_hidden()

    page.locator("#task-euclidean").get_by_role("button", name="Show hint 1").click()
    expect(page.locator("#task-euclidean .hint")).to_have_count(1)

    (fixed := tmp_path / "作业 (1).PY").write_text(solution("distances"), encoding="utf-8")
    page.set_input_files("[type=file]", fixed)
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#score")).to_have_text("10 / 10")
    expect(editor).to_have_value(solution("distances"))

    page.locator("#attempts li").last.get_by_role("link").first.click()
    expect(page.locator(".large")).to_have_text("8 / 10")
    expect(page.locator(".editor")).to_contain_text("_sound(x, y) ** 2")


def test_the_editor_indents_numbers_lines_and_keeps_a_draft(browse, student, expect):
    page = browse(student.link, "/assignments/distances")
    editor = page.get_by_role("textbox")
    stub = editor.input_value()
    editor.fill("")
    page.keyboard.type("def f(x):\nif x:\nreturn 1\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("return '<b>'")
    typed = "def f(x):\n    if x:\n        return 1\n    return '<b>'"
    expect(editor).to_have_value(typed)
    assert page.inner_text(".gutter").split() == ["1", "2", "3", "4"]
    expect(page.locator(".editor .string")).to_have_text("'<b>'")

    page.keyboard.press("Control+A")
    page.keyboard.press("Tab")
    expect(editor).to_have_value(re.sub("(?m)^", "    ", typed))
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Submit")).to_be_focused()

    page.reload()
    expect(editor).to_have_value(typed)
    page.get_by_role("button", name="Discard").click()
    page.reload()
    expect(editor).to_have_value(stub)


def test_submitting_works_without_javascript(browse, student, expect):
    page = browse(student.link, "/assignments/distances", java_script_enabled=False)
    page.get_by_role("textbox").fill(solution("distances"))
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#score")).to_have_text("10 / 10")


def test_a_deadline_that_passes_while_the_page_is_open(browse, school, student, expect):
    set_due(school.folder, "smoothing", datetime.now(UTC) + timedelta(1))
    student.submit("smoothing", solution("smoothing"))
    page = browse(student.link, "/assignments/smoothing")
    set_due(school.folder, "smoothing", datetime.now(UTC))
    eventually(lambda: student.page("/assignments/smoothing").select("[name=late]"))

    changed = solution("smoothing") + "# changed\n"  # the same files would be the same attempt
    page.get_by_role("textbox").fill(changed)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#late")).to_contain_text("your last submission was on time")
    expect(page.locator("#attempts li")).to_have_count(1)
    page.locator("#write").get_by_label("Replace my timely submission").check()
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#result")).to_contain_text("Late penalty")
    expect(page.locator("#score")).to_have_text("9 / 10")


def test_a_quiz_and_its_review_by_keyboard(browse, student, expect):
    page = browse(student.link, "/quizzes/tiny")

    def answer(*texts):
        for text in texts:
            choice = page.locator("label.choice", has=page.get_by_text(text, exact=True))
            page.keyboard.press(choice.locator("b").inner_text().lower())
        page.keyboard.press("Enter")

    def go_on(verdict):
        expect(page.locator("#verdict")).to_contain_text(verdict)
        expect(page.get_by_role("link", name="Next")).not_to_be_focused()  # a double Enter
        with page.expect_navigation():
            page.keyboard.press("n")

    def type_in(number):
        expect(page.get_by_role("textbox")).to_be_focused()
        page.get_by_role("textbox").fill(number)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    answer("No")
    go_on("Right.")
    expect(page.locator("math mfrac")).to_be_visible()
    type_in("no idea")
    expect(page.locator("form [role=alert]")).to_be_visible()
    type_in("0.3")
    expect(page.get_by_text("You left the total unsmoothed.")).to_be_visible()
    go_on("The answer is 0.2.")
    answer("Euclidean", "Manhattan")
    go_on("Right.")
    expect(page.locator("#score")).to_have_text("2 / 3")

    page.get_by_role("link", name="Review now").click()
    type_in("3/15")
    go_on("Right.")
    with page.expect_navigation():
        page.get_by_role("link", name="Show the answer").click()
    expect(page.locator("#back")).to_have_text("Long products underflow.")
    page.keyboard.press("3")
    expect(page.get_by_text("Nothing is due.")).to_be_visible()
    page.get_by_role("link", name="Home").click()
    expect(page.locator(".goal .met")).to_have_count(1)


def test_the_knn_lab(browse, student, expect):
    page = browse(student.link, "/labs/knn")
    plot = page.locator("#plot")
    expect(page.locator("#accuracy")).to_have_text("89.6%")
    expect(page.locator("#winner")).to_have_text("Does not buy")

    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 30, box["y"] + box["height"] / 2, steps=5)
    page.mouse.up()
    expect(page.locator("#position")).to_contain_text("70 ·")
    expect(page.locator("#winner")).to_have_text("Buys")
    plot.press("Shift+ArrowLeft")
    expect(page.locator("#position")).to_contain_text("65 ·")

    def tint_of_the_old():
        """At the right edge, just below 60k."""
        pixel = "c => [...c.getContext('2d').getImageData(c.width - 18, c.height * .6, 1, 1).data]"
        red, _, blue, _ = plot.evaluate(pixel)
        return "buys" if red > blue else "does not"

    assert tint_of_the_old() == "buys"
    page.get_by_label("Z-score").uncheck()
    expect(page.locator("#accuracy")).to_have_text(re.compile(r"^[2-5]\d\."))
    assert tint_of_the_old() == "does not"

    page.get_by_role("slider").fill("14")
    page.get_by_text("Manhattan").click()
    expect(page.locator("#ballots i")).to_have_count(14)
    expect(page.locator(".legend")).to_contain_text("Label 0: Does not buy")

    own, status = page.get_by_label("my own knn_predict"), page.locator("#own-status")
    own.check()
    expect(status).to_contain_text("Submit the assignment")
    student.submit("knn", "def knn_predict(X, y, T, k, p): return [1] * len(T)")
    own.uncheck()
    own.check()
    expect(status).to_contain_text("differ from the reference")
    expect(page.locator("#wrong-key")).to_be_visible()


def test_the_bayes_lab(browse, student, expect):
    page = browse(student.link, "/labs/bayes")
    spam, steps = page.locator("#spam"), page.locator(".steps")
    for number in ("0.1440", "0.0035", "0.1475", "97.6%"):
        expect(steps).to_contain_text(number)
    expect(page.locator("#posterior mfrac")).to_have_count(2)
    page.get_by_label("Prior of spam").fill("0.01")
    expect(spam).to_have_text("49.2%")
    page.get_by_role("button", name="Back to the lesson").click()
    expect(spam).to_have_text("97.6%")
    page.get_by_label("free win meeting").check()
    expect(spam).to_have_text("0.0%")
    page.get_by_label("Laplace smoothing").check()
    expect(steps).to_contain_text("0.0000144")

    page.set_viewport_size({"width": 320, "height": 568})
    page.get_by_role("button", name="Back to the lesson").focus()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    for _ in range(5):
        page.keyboard.press("Shift+Tab")
        verdict = page.locator(".verdict").bounding_box()
        slider = page.locator(".slider:focus-within").bounding_box()
        assert slider["y"] >= verdict["y"] + verdict["height"]


def test_a_code_lab_runs_edited_and_shows_its_figure(browse, student, expect):
    page = browse(student.link, "/labs/code/spam")
    editor = page.get_by_role("textbox")
    editor.fill(editor.input_value() + "print('<b>mine</b>')\n")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#output")).to_contain_text("90.39%")
    expect(page.locator("#output pre")).to_have_text("<b>mine</b>")
    eventually(lambda: page.locator("#output img").evaluate("image => image.naturalWidth > 100"))


def test_the_dashboard(browse, school, student, expect):
    student.submit("distances", without_root())
    student.submit("distances", "def euclidean(x, y):\n    return None\n")  # the best counts
    student.send_form("/quizzes/tiny/number?round=1&seed=1", reply="7")

    page = browse(school.server.link)
    page.get_by_role("link", name="Missed questions").click()
    expect(page.locator("#missed")).to_contain_text("for c = 2, N = 10")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Distances").click()
    heat = page.locator("#heat tr", has_text="missing-root").locator("td")
    expect(heat).to_have_text([re.compile(r"^\d+$"), "", "", ""])
    row = page.locator("#grades tr", has_text=student.id)
    expect(row.locator("td")).to_have_text(["Graded", "0", "2", "3", "3", "", "8", "2"])
    row.get_by_role("link").click()
    expect(page.locator("summary .badge")).to_have_text(["8/10", "0/10"])

    page.get_by_role("link", name="Students").click()
    page.on("dialog", lambda dialog: dialog.accept())
    row = page.locator("tr", has_text=student.id)
    row.get_by_role("button", name="Revoke").click()
    expect(row).to_contain_text("Revoked")
    assert student.get("/").status_code == 401


@pytest.mark.parametrize(("language", "home"), [("en", "Your progress"), ("zh", "学习进度")])
def test_every_page_fits_a_phone(browse, student, expect, language, home):
    student.submit("distances", without_root())
    page = browse(student.link, f"/?lang={language}", viewport={"width": 360, "height": 700})
    lists = ["/assignments", "/quizzes", "/review", "/labs"]
    pages = ["/assignments/distances", "/quizzes/tiny", "/labs/knn", "/labs/bayes"]
    for path in (*lists, *pages, "/labs/code/digits", "/"):
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    expect(page.locator("h1")).to_have_text(home)


def test_the_instructors_pages_and_longer_menu_fit_a_phone(browse, school):
    page = browse(school.server.link, viewport={"width": 360, "height": 700})
    for path in ("/class", "/class/grades/distances", "/students"):
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert page.locator("nav").evaluate("menu => menu.scrollWidth <= menu.clientWidth")
