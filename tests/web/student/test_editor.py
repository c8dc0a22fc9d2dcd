"""The editor, Run and the drafts, in real Chromium."""

from notebook_samples import cell, notebook
from web.served import solution, without_root

PAGE = "/assignments/distances"
LOOP = "import time\nprint('before')\nfor _ in range(8):\n    time.sleep(1)\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, path):
    page.set_input_files("[type=file]", path)
    press(page, "Upload")


def restore_earlier_draft(page):
    page.get_by_text("Earlier drafts").click()
    page.get_by_role("button", name="Restore").first.click()


def test_run_shows_output_marks_the_error_and_stops(browse, student, expect):
    page = browse(student.link, PAGE)
    editor, output = page.locator("textarea"), page.locator("#output")
    editor.fill("for n in range(200): print(n)\n" + "\n" * 80 + "1 / 0\n")
    editor.press("Control+Enter")
    expect(output.locator(".failure")).to_have_text("Line 82: ZeroDivisionError: division by zero")
    expect(output.locator(".failure")).to_be_in_viewport()
    expect(output.locator("pre")).to_contain_text("199")
    editor.fill("# one more line\n" + editor.input_value())
    output.get_by_role("link", name="Line 82").click()
    expect(page.locator(".editor")).to_have_attribute("data-marked", "83")

    editor.fill(LOOP)
    press(page, "Run")
    expect(output.locator("pre")).to_have_text("before")
    press(page, "Stop")
    expect(output.locator(".failure")).to_have_text("Line 4: You stopped it.")
    expect(output.locator("pre")).to_have_text("before")
    assert not student.page(PAGE).select("#attempts li")


def test_two_tabs_lose_no_draft(browse, student, expect):
    first = browse(student.link, PAGE)
    second = first.context.new_page()
    second.goto(PAGE)
    first.locator("textarea").fill("first = 1")
    second.get_by_role("button", name="Show hint 1").first.click()
    expect(second.locator(".hint")).to_have_count(1)
    third = first.context.new_page()
    third.goto(PAGE)
    expect(third.locator("textarea")).to_have_value("first = 1")

    second.locator("textarea").fill("second = 2")
    first.reload()
    expect(first.locator("textarea")).to_have_value("first = 1")
    restore_earlier_draft(third)
    expect(third.locator("textarea")).to_have_value("second = 2")


def test_uploading_a_file_twice_keeps_the_draft_aside(browse, student, expect, tmp_path):
    page = browse(student.link, PAGE)
    editor = page.locator("textarea")
    editor.fill("draft = 1")
    (file := tmp_path / "hw.py").write_text(without_root(), encoding="utf-8")
    upload(page, file)
    expect(page.locator("#score")).to_have_text("8 / 10")
    expect(editor).to_have_value(without_root())

    page.set_input_files("[type=file]", file)
    file.write_text(solution("distances"), encoding="utf-8")
    press(page, "Upload")
    expect(page.locator("#toast")).to_contain_text("Choose it once more")
    upload(page, file)
    expect(page.locator("#score")).to_have_text("10 / 10")

    restore_earlier_draft(page)
    press(page, "Discard")
    expect(editor).to_have_value(solution("distances"))
    press(page, "Undo")
    page.reload()
    expect(editor).to_have_value("draft = 1")
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    press(page, "Sign out")
    assert questions[0].endswith("\ndistances.py")


def test_typing_through_an_input_method(browse, student, expect):
    page = browse(student.link, PAGE)
    editor, devtools = page.locator("textarea"), page.context.new_cdp_session(page)
    editor.fill("if x:  # ")
    for text in ("j", "ju", "ju li"):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        devtools.send("Input.imeSetComposition", {"text": text, **caret})
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    devtools.send("Input.dispatchKeyEvent", enter)
    devtools.send("Input.insertText", {"text": "距离"})
    devtools.send("Input.dispatchKeyEvent", enter)  # as Safari orders them
    expect(page.locator(".editor .comment")).to_have_text("# 距离")
    expect(page.locator(".editor .comment")).to_be_visible()
    page.keyboard.press("Enter")
    page.reload()
    expect(editor).to_have_value("if x:  # 距离\n    ")


def test_a_request_that_hangs_ends_with_a_message(browse, student, expect):
    page = browse(student.link, PAGE)
    page.clock.install()
    held = []
    page.route("**/submit", lambda route: held.append(route))
    page.locator("textarea").fill("draft = 1")
    with page.expect_request("**/submit"):
        press(page, "Submit")
    page.clock.fast_forward(21_000)
    expect(page.locator("#toast")).to_contain_text("your work may or may not be in")
    expect(page.locator("#write")).to_have_attribute("aria-busy", "false")
    expect(page.locator("textarea")).to_have_value("draft = 1")

    student.send_form(f"{PAGE}/submit", code="draft = 1")  # it did arrive
    page.unroute("**/submit")
    press(page, "Submit")
    expect(page.locator("#score")).to_be_visible()
    expect(page.get_by_text("This work is already in")).to_be_visible()
    page.locator("textarea").fill("draft = 2")
    expect(page.get_by_text("This work is already in")).to_be_hidden()


def test_a_lab_keeps_its_settings_and_recovers_from_a_network_cut(browse, student, expect):
    page = browse(student.link, "/labs/knn")
    expect(page.locator("#accuracy")).to_have_text("89.6%")
    page.context.set_offline(True)
    page.get_by_role("slider", name="Neighbours, k").fill("1")
    expect(page.locator("section:has(#accuracy)")).to_have_css("opacity", "0.35")
    page.context.set_offline(False)
    expect(page.locator("dd:has(#accuracy)")).to_have_text("39/48 ≈ 81.3%")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("slider", name="近邻个数 k")).to_have_value("1")
    expect(page.locator("#ballots i")).to_have_count(1)


def test_on_a_phone_a_place_in_the_feedback_marks_its_line(browse, student, expect, tmp_path):
    page = browse(student.link, PAGE, viewport={"width": 360, "height": 700}, has_touch=True)
    editor = page.locator("textarea")
    assert page.locator(".editor").bounding_box()["y"] < 450
    editor.fill("draft = 1")
    wrong = "def euclidean(x, y):\n    return 1 / 0"
    (file := tmp_path / "hw.ipynb").write_bytes(notebook([cell("\n" * 40), cell(wrong)]))
    upload(page, file)
    page.get_by_role("link", name="cell 2, line 2").click()
    expect(page.locator(".editor")).to_have_attribute("data-marked", "43")
    assert editor.input_value().split("\n")[42] == "    return 1 / 0"

    editor.fill(solution("distances"))
    press(page, "Submit")
    expect(page.locator("#score")).to_have_text("10 / 10")
    expect(page.locator("#score")).to_be_in_viewport()
    expect(page.locator(".editor")).to_be_in_viewport(ratio=0.9)

    editor.fill("draft = 2")
    page.get_by_role("link", name="Reopen").last.click()
    expect(editor).to_have_value("\n" * 41 + wrong)
    page.get_by_role("link", name="Back to the stub").click()
    expect(editor).to_have_value(student.get(f"{PAGE}/stub.py").text)
    expect(page.locator("[data-earlier] code").nth(1)).to_have_text("draft = 2")
    expect(page.locator("[data-earlier] code").nth(2)).to_have_text("draft = 1")

    for version in ("a = 1\nb = 1", "a = 1\nb = 2"):
        editor.fill(version)
        press(page, "Discard")
    editor.fill("draft = 3")
    page.get_by_role("link", name="中文").click()
    expect(page.locator(":lang(zh)[data-drafted]")).to_be_visible()
    expect(editor).to_have_value("draft = 3")
    assert page.locator("[data-earlier] code").all_text_contents()[:2] == ["b = 2", "b = 1"]
