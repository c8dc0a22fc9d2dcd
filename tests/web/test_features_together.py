"""Where two features meet on a class's site, no mark is lost, moved or shown early."""

import re

import pytest
from classroom.kit import PERFECT, Instructor, earning, written, zipped
from web.in_process import ClassSite, grade_instantly
from web.served import soup, words
from written_class import QUESTION, make_course, new_class, notebook_with

from nearbayes.store.database import Database

pytest.importorskip("nbgrader")

PAGE, ANN = "/assignments/distances", "/class/grades/distances/ann"
ANSWER, MARKING = f"{PAGE}/answers/why", "/class/marking/distances/answer"


class School:
    def __init__(self, run):
        self.run, self.site = run, ClassSite(run.root)
        self.ann, self.staff = self.site.enter("ann"), self.site.enter("")

    def submit(self, code):
        self.ann.send_form(f"{PAGE}/submit", code=code).raise_for_status()
        return self.ann.page(f"{PAGE}?wait=30")

    def answer(self, text):
        return self.ann.form(ANSWER, f"{ANSWER}/upload")({"text": text})

    def marking_form(self):
        return self.staff.form(f"{MARKING}?task=why&student=ann", MARKING)


@pytest.fixture
def school(tmp_path_factory, monkeypatch):
    grade_instantly(monkeypatch)
    yield (made := School(new_class(tmp_path_factory)))
    made.site.state.queue.close()


@pytest.mark.parametrize(
    "path", ["timestamp.txt/notes.py", "submission_secret.txt/a", "left_out.json"]
)
def test_no_name_in_an_upload_stops_the_class(school, path):
    file = "work.zip", zipped({"distances.py": PERFECT, path: "x"})
    school.ann.send_form(f"{PAGE}/upload", {"file": file}).raise_for_status()
    school.ann.page(f"{PAGE}?wait=30")
    assert "out of step" not in school.run("grade", "distances")
    assert school.run.nbgrader_scores() == {"ann": 10}
    assert not ClassSite(school.run.root).mode.mirror.problems


def test_a_comment_stays_with_its_attempt_as_markdown(school):
    school.submit(earning(1))
    school.staff.form(ANN, f"{ANN}/mark")({"comment:euclidean": "Take the **root**.<script>"})
    assert words(school.ann.page(PAGE), ".feedback strong") == "root"
    page = school.submit(earning(2))
    first = school.ann.page(
        page.select("#attempts a[href*=attempts]:not([href$=download])")[-1]["href"]
    )
    assert (words(first, ".feedback strong"), first.select(".feedback script")) == ("root", [])
    assert not school.staff.page("/class").select("main .notice")
    assert "ann  Score that counts: 1 → 2" in school.run("log").replace("distances ", "")


def test_staff_read_the_code_of_the_attempt_that_they_mark(school):
    school.submit(earning(2, remark="counts")), school.submit(earning(1, remark="latest"))
    page = school.staff.page(ANN)
    assert "# counts" in words(page, "#attempts details[open]")
    other = school.staff.page(page.select_one("#attempts a[href*='?attempt=']")["href"])
    assert "# latest" in words(other, "#attempts details[open]")
    assert other.select_one("[name='score:euclidean']")["placeholder"] == "1"


def test_withheld_feedback_gives_no_number_and_the_same_replies_for_right_and_wrong(school):
    school.run("release", "distances", "--feedback", "none")
    school.site.state.queue.is_locating = lambda learner: True
    school.submit(earning(1))
    assert school.ann.get(f"{PAGE}?locate=true", headers={"x-fetch": "1"}).status_code == 200
    for page in map(school.ann.page, ("/", "/assignments", "/total")):
        assert not re.search(r"\d ?/ ?13\b", words(page, "main"))


def test_marking_loses_nothing_that_was_not_meant(school):
    school.submit(PERFECT), school.answer("Because.")
    assert "give points" in school.marking_form()({"comment": "Hm."}).text
    school.run("mark", "distances", "ann", "euclidean", 1, "--bonus", 0.5)
    school.staff.form(ANN, f"{ANN}/mark")({"score:euclidean": ""}).raise_for_status()
    assert school.run.scores()["ann"] == 10.5
    school.run("rubric", "distances", "why", "--text", "Good", "--points", 3)
    send = school.marking_form()
    school.run("rubric", "distances", "why", "--item", 1, "--points", 1)
    assert "the rubric changed" in send({"item": "1"}).text
    assert school.run.scores()["ann"] == 10.5


def test_a_full_disk_is_called_that_and_the_answer_stays_in_its_box(school, monkeypatch):
    open_database = school.site.mode.open_database

    def full():
        database = open_database()
        database.run("PRAGMA max_page_count = 1")  # which leaves it at the size that it has
        return database

    with Database(school.site.mode.store_path) as database:
        database.run("VACUUM")
    monkeypatch.setattr(school.site.mode, "open_database", full)
    answer, code = (
        school.answer("x" * 19_000),
        school.ann.send_form(f"{PAGE}/submit", code=f"{PERFECT}#{'x' * 19_000}"),
    )
    for response in (answer, code):
        assert "The disk is full" in response.text and "nearbayes.db" not in response.text
    assert "x" * 19_000 in words(soup(answer), "textarea")


def test_a_section_may_have_quotes_in_its_name_and_pages_name_no_command(school):
    school.run("roster", written(school.run.root / "r.csv", 'id,section\nann,"Lab ""A"""\n'))
    rules, work = "/class/rules/distances", "/class/work/distances"
    field = school.staff.page(rules).select_one("[name^='due:']")["name"]
    school.staff.form(rules, rules)({field: "2030-04-01T10:00"}).raise_for_status()
    assert school.run.grades()["ann"]["due"].startswith("2030-04-01 10:00")
    files = {
        "file": ("all.zip", zipped({"ann/distances.py": PERFECT, "eve/distances.py": "x = 1"}))
    }
    school.staff.send_form(f"{work}/upload", files), school.staff.send_form(f"{work}/return")
    school.site.mode.jobs._queue.submit(int).result(60)
    said = words(school.staff.page(work), "#jobs")
    assert "No hand-in time for 1" in said and "eve: not on the roster" in said
    assert not re.search("--[a-z]|nearbayes class|fetch_feedback", said)


def test_a_trailing_slash_leads_to_the_same_site(school):
    for path, place in (("/total/?lang=zh", "/total?lang=zh"), ("/\\a.example/", "/%5Ca.example")):
        assert school.ann.get(path, follow_redirects=False).headers["location"] == place


def test_a_second_notebook_with_only_answers_uses_no_attempt_and_makes_no_code_late(
    tmp_path_factory,
):
    run = new_class(tmp_path_factory)
    run("release", "distances", "--attempts", 2, "--counts", "last")
    run.hand_in("ann", notebook_with(run), name="distances.ipynb")
    run.hand_in(
        "ann", notebook_with(run, "Why.", code=None), "2030-03-10 11:00 UTC", "distances.ipynb"
    )
    run("grade", "distances", "--jobs", 1), run("mark", "distances", "ann", "why", 2)
    assert run.scores()["ann"] == 10 + 1
    assert "Attempts left: 1 of 2" in words(School(run).ann.page(PAGE), "#policy")


def test_written_questions_keep_their_authors_order(tmp_path):
    from nearbayes.adapters.nbgrader.creation import init_class

    course = make_course(tmp_path / "course", QUESTION + QUESTION.replace("name: why", "name: how"))
    run = Instructor(init_class(tmp_path / "c", course, "en").root)
    run("release", "distances")
    assert (
        words(ClassSite(run.root).enter("").page("/class/marking/distances"), "li a code")
        == "why how"
    )
