"""A whole term in real Chromium. After the server has started, nobody uses the terminal."""

import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from classroom.kit import written, zipped
from own_courses import write
from web.served import Server

from nearbayes.sandbox.confinement import why_unconfinable

pytest.importorskip("nbgrader")
pytestmark = pytest.mark.skipif(bool(why_unconfinable()), reason="a class needs confinement")

ZONE = "Asia/Shanghai"
SQUARE, CUBE = "def square(x):\n    return x * x\n", "def cube(x):\n    return x * x * x\n"
HALF = "def half(x):\n    return x / 2\n"
TESTS = """from powers import cube, square
def test_square(): assert square(3) == 9
def test_cube(): assert cube(2) == 8
"""
COURSE = {
    "solutions/powers.py": SQUARE + CUBE,
    "graders/test_powers.py": TESTS,
    "assignments/powers.yaml": "tasks: [{name: square, points: 4}, {name: cube, points: 6}]",
    "solutions/halves.py": HALF,
    "graders/test_halves.py": "from halves import half\ndef test_half(): assert half(3) == 1.5\n",
    "assignments/halves.yaml": """tasks:
        - {name: half, points: 5}
        - {name: why, points: 5, manual: true, prompt: Say why it is a float.}""",
    "quizzes/sums.yaml": """{id: sums, title: Sums, questions: [
        {id: one, type: number, prompt: Add 1 and 1., answer: 2, explanation: Count.},
        {id: two, type: number, prompt: Add 2 and 2., answer: 4, explanation: Count.}]}""",
}
LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 3
ROSTER = f"id,name,section\nann,Ann Lee,A\nbob,Bob Ray,A\ncat,Cat {LONG_NAME},B\ndan,Dan Orr,B\n"


def in_hours(hours):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def press(page, name):
    """Press a button in a page or a part of one, and wait for the page that it leads to."""
    with getattr(page, "page", page).expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


@pytest.fixture
def server(chromium, tmp_path):
    from nearbayes.adapters.nbgrader.creation import init_class

    folder = init_class(tmp_path / "class", write(tmp_path / "course", COURSE), "en", timezone=ZONE)
    with Server(folder.root) as server:
        yield server


def test_a_term(server, browse, tmp_path):
    from playwright.sync_api import expect

    def enter(link, path="/"):
        page = browse(link, path, timezone_id="America/New_York")
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    def release(name, fields):
        teacher.goto("/class/rules")
        teacher.locator(f'#hidden a[href$="/{name}"]').click()
        for field, value in fields.items():
            teacher.locator(f'[name="{field}"]').fill(value)
        press(teacher, "Release to students")

    def submit(page, name, code, score):
        page.goto(f"/assignments/{name}")
        page.locator("textarea[name=code]").fill(code)
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#score")).to_have_text(score)

    # The people.
    teacher = enter(server.link, "/students")
    teacher.set_input_files("[name=file]", written(tmp_path / "roster.csv", ROSTER))
    teacher.get_by_text("More options").click()
    teacher.fill("[name=id_column]", "number")
    teacher.get_by_role("button", name="Upload the roster").click()
    expect(teacher.get_by_role("alert").first).to_contain_text("number")
    teacher.fill("[name=id_column]", "")  # the file is still chosen
    press(teacher, "Upload the roster")
    teacher.get_by_label("An id of your choice").fill("tia")
    press(teacher, "Add the assistant")
    teacher.get_by_role("button", name="Make the missing links").dblclick()
    teacher.wait_for_url("**/students/links")
    teacher.reload()
    teacher.get_by_role("link", name="中文").click()
    teacher.get_by_role("link", name="English").click()
    links = {row["student_id"]: row["link"] for row in downloaded(teacher, "Download CSV")}
    ann, bob, cat, dan, tia = (enter(links[who]) for who in ("ann", "bob", "cat", "dan", "tia"))

    # Section A's due date passed 30 hours ago, which is two days begun. Section B's is to come.
    release("powers", {"due": in_hours(-30), "due:B": in_hours(5), "late_percent": "10"})
    release("halves", {"due": in_hours(48), "weight": "2"})
    release("quiz-sums", {"closes": in_hours(48)})
    submit(ann, "powers", SQUARE + CUBE, "8 / 10")
    submit(bob, "powers", SQUARE, "3.2 / 10")
    submit(cat, "powers", SQUARE + "def cube(x):\n    return abs(x) ** 3\n", "10 / 10")
    submit(dan, "powers", SQUARE, "4 / 10")

    tia.goto("/class/grades/powers/bob")
    tia.fill("[name=days]", "2")
    press(tia, "Save the extension")
    expect(tia.locator("#score")).to_have_text("4 / 10")

    teacher.goto("/students")
    press(teacher.locator("tr", has_text="Dan Orr"), "Drop")
    assert dan.goto("/").status == 401

    # The grader missed negative numbers. The assistant gives the one who loses by it half back.
    write(tmp_path / "course", {"graders/test_powers.py": TESTS.replace("(2) == ", "(-2) == -")})
    teacher.goto("/class/work/powers")
    press(teacher, "Regrade")
    expect(teacher.locator("#jobs")).to_contain_text("cat: the score moved from 10 to 4.")
    tia.goto("/class/grades/powers/cat")
    tia.fill('[name="score:cube"]', "30")
    tia.fill('[name="comment:cube"]', "Mind the sign.")
    tia.get_by_role("button", name="Save the marks").click()
    expect(tia.locator(".refused")).to_contain_text("from 0 to 6")
    tia.fill('[name="score:cube"]', "3")
    press(tia, "Save the marks")
    cat.reload()
    expect(cat.locator("main")).to_contain_text("Mind the sign.")

    # One answers on the site, one through the LMS, and one not at all.
    submit(ann, "halves", HALF, "5 / 10")
    ann.goto("/assignments/halves/answers/why")
    ann.fill("#text", "Because / is true division.")
    press(ann, "Save the answer")
    tia.goto("/class/marking/halves/answer?task=why")
    tia.fill("[name=score]", "4")
    tia.get_by_role("button", name="Save and go on").click()
    expect(tia.locator("main")).to_contain_text("1 of 1 marked")
    teacher.goto("/class/work/halves")
    download = written(tmp_path / "lms.zip", zipped({"bob/halves.py": HALF}))
    teacher.set_input_files("[name=file]", download)
    press(teacher, "Collect and grade")
    expect(teacher.locator("#jobs")).to_contain_text("halves: 1 graded")

    for student, second in ((ann, "4"), (cat, "5")):
        student.goto("/graded/sums")
        press(student, "Begin")
        student.fill('[name="reply/one"]', "2")
        student.fill('[name="reply/two"]', second)
        press(student, "Submit")

    teacher.goto("/class/totals")
    rows = downloaded(teacher, "Download CSV")
    assert {(row["student_id"], row["assignment"]): float(row["score"]) for row in rows} == {
        ("ann", "powers"): 8,
        ("bob", "powers"): 4,
        ("cat", "powers"): 7,
        ("ann", "halves"): 9,
        ("bob", "halves"): 5,
        ("cat", "halves"): 0,
        ("ann", "quiz-sums"): 2,
        ("bob", "quiz-sums"): 0,
        ("cat", "quiz-sums"): 1,
        ("ann", "total"): (80 + 2 * 90 + 100) / 4,
        ("bob", "total"): (40 + 2 * 50 + 0) / 4,
        ("cat", "total"): (70 + 2 * 0 + 50) / 4,
    }
    ann.get_by_role("link", name="Total").click()
    expect(ann.locator("#total")).to_have_text("90%")
    teacher.goto("/class/log?student=cat")
    expect(teacher.locator("#log tr", has_text="cube: Score")).to_contain_text("tia")

    # On a phone, a long name pushes nothing off the screen.
    for page, path in ((teacher, "/students"), (tia, "/class/grades/powers/cat"), (cat, "/total")):
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(path)
        edges = "all => all.map((element) => element.getBoundingClientRect().right)"
        assert max(page.locator("button, nav a, h1").evaluate_all(edges)) <= 360, path
