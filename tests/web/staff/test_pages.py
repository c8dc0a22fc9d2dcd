"""The staff's pages and actions, served in this process with a grader that takes no time."""

import csv
import io
import json
import random
import re
import shutil
import threading
from base64 import b64decode
from datetime import UTC, datetime
from types import SimpleNamespace

import openpyxl
import pytest
from classroom.kit import (
    PERFECT,
    RIGHT,
    Instructor,
    add_essay,
    cell,
    earning,
    notebook,
    solved,
    written,
    zipped,
)
from fastapi.testclient import TestClient
from msgspec.structs import replace
from web.in_process import ClassSite, Client, grade_instantly
from web.served import MARKUP, make_class, soup, words

from nearbayes.report import Example
from nearbayes.web.background.jobs import JobResult

pytest.importorskip("nbgrader")

ROSTER = "id,name,section\nann,Ann Lee,A\nbob,Bob Ray,B\ncat,Cat Wu,B\ngone,Gus Orr,A\n"
DUE = datetime(2030, 3, 5, 12, tzinfo=UTC)
RULES, WORK, BOB = "/class/rules/distances", "/class/work/distances", "/class/grades/distances/bob"

# A new route under /class or /students is the instructor's alone unless it is listed here.
FOR_ASSISTANTS = r"/class(/rules|/questions|/(grades|marking|keys)/.*|/requests.*)?|/students"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = make_class(tmp_path_factory.mktemp("template") / "c", {}, {"distances": DUE}).root
    written(root / "nearbayes.toml", 'timezone = "Asia/Shanghai"\nlate_percent_per_day = 10')
    run = Instructor(root)
    run("roster", written(root.parent / "roster.csv", ROSTER))
    run("staff", "tia")
    return root


@pytest.fixture
def site(template, tmp_path, monkeypatch):
    grader, run = (
        grade_instantly(monkeypatch),
        Instructor(shutil.copytree(template, tmp_path / "c")),
    )
    served = ClassSite(run.root)
    app = served.app

    def finished(page):
        served.mode.jobs._queue.submit(int).result(60)  # jobs run one after another
        return people["instructor"].page(page)

    def hand_in(student, source, **options):
        run.hand_in(student, source, **options)
        run("grade", "distances")

    with TestClient(app):
        people = {who or "instructor": served.enter(who) for who in ("bob", "gone", "tia", "")}
        run("drop", "gone")
        tools = {"app": app, "run": run, "grader": grader, "finished": finished, "hand_in": hand_in}
        yield SimpleNamespace(**people, **tools, mode=served.mode)


def routes(app):
    """Every method and path that the application serves, with its parameters filled in."""
    known = {"name": "distances", "student": "bob"}
    for path, methods in app.openapi()["paths"].items():
        for method in methods:
            yield method.upper(), re.sub(r"\{(\w+)\}", lambda m: known.get(m[1], "1"), path)


def test_every_route_against_every_role(site):
    every = [route for route in routes(site.app) if route[1] not in ("/signin", "/signout")]
    staff = [route for route in every if route[1].startswith(("/class", "/students"))]
    assert len(every) > len(staff) > 25

    def status(person, method, path):
        form = {"csrf": person.csrf, "student": "ann"} if method == "POST" else None
        return person.request(method, path, data=form, follow_redirects=False).status_code

    stranger, log = Client(site.app), site.run("log")
    for route in every:
        assert (status(stranger, *route), status(site.gone, *route)) == (401, 401), route
    for route in staff:
        assert status(site.bob, *route) == 403, route
        allowed = bool(re.fullmatch(FOR_ASSISTANTS, route[1]))
        allowed |= route == (
            "GET",
            "/students/links",
        )  # ann has no link for an assistant to replace
        assert (status(site.tia, *route) != 403) == allowed, route
    assert site.run("log") == log
    for method, path in every:
        if method == "POST":
            assert site.instructor.post(path).status_code == 403, path  # it has no token
    for route in staff:
        assert status(site.instructor, *route) in (200, 303, 400, 404), route
    site.finished(WORK)


def test_the_rules_are_in_the_classes_zone_and_an_old_tab_undoes_nothing(site):
    old_tab, new_tab = site.instructor.form(RULES, RULES), site.instructor.form(RULES, RULES)
    site.hand_in("bob", PERFECT, at="2030-03-06 01:00 UTC")
    saved = soup(new_tab({"late_percent": "25", "due:A": "2030-03-07T08:00", "attempts": "3"}))
    assert "bob: the score moved from 9 to 7.5" in words(saved, "#notice")
    old_tab({"weight": "2"})
    assert site.run.grades()["ann"]["due"] == "2030-03-07 08:00:00+08:00"
    assert site.run.grades()["bob"]["due"] == "2030-03-05 20:00:00+08:00"
    shown = words(site.tia.page("/class/rules"), "#open-distances")
    assert "Section A Open for work Due 2030-03-07 08:00" in shown
    assert "Attempts allowed 3 Late penalty 25% a day Weight 2" in shown
    assert "loses 25% for each day" in words(site.bob.page("/assignments/distances"), "#policy")
    assert "instructor distances Late penalty – 25" in words(
        site.instructor.page("/class/log"), "tr"
    )


def test_a_class_and_a_section_can_move_together_and_a_returned_assignment_reopens(site):
    site.instructor.form(RULES, RULES)({"closes:A": "2030-03-06T00:00"})
    later = {"due": "2030-04-01T00:00", "closes:A": "2030-04-02T00:00"}
    assert site.instructor.form(RULES, RULES)(later).status_code == 200
    site.instructor.send_form(f"{WORK}/return")
    assert "It is now closed" in words(site.finished(WORK), "#jobs")
    assert "Other students Closed" in words(site.tia.page("/class/rules"), "#open")
    site.instructor.form(RULES, RULES)({"closes": ""})
    assert "Closed" not in words(site.tia.page("/class/rules"), "#open")


def test_bad_input_is_explained_changes_nothing_and_is_shown_back(site):
    site.hand_in("bob", PERFECT)
    log, extend, mark = site.run("log"), f"{BOB}/extend", f"{BOB}/mark"
    for page, action, edits, cause in [
        (RULES, RULES, {"counts": "last", "weight": "heavy"}, "Weight: 'heavy' is not a number"),
        (RULES, RULES, {"weight": "-1"}, "from 0 up"),
        (RULES, RULES, {"late_percent": "nan"}, "not a number"),
        (RULES, RULES, {"late_percent": "101"}, "from 0 to 100"),
        (RULES, RULES, {"attempts": "2.5"}, "whole number"),
        (RULES, RULES, {"due": "soon"}, "Cannot read the time"),
        (RULES, RULES, {"closes:B": "2030-03-01T00:00"}, "before it is due"),
        (BOB, extend, {"days": "1e99"}, "from 0 to 3650"),
        (BOB, extend, {"until": "2030-03-01T00:00"}, "before the usual due date"),
        (BOB, extend, {"days": "1", "until": "2030-04-01T00:00"}, "either"),
        (BOB, mark, {"comment:euclidean": "Neat.", "score:manhattan": "99"}, "marked from 0 to"),
        ("/students", "/students/assistants", {"student": "bob"}, "is a student"),
        ("/students", "/students/assistants", {"student": "a/b"}, "cannot be used as an id"),
    ]:
        response = site.instructor.form(page, action)(edits)
        assert (response.status_code, cause in words(soup(response), "main")) == (400, True), edits
        assert all(text in words(soup(response), "#sent") for text in edits.values())
    for action in ("/students/upload", f"{WORK}/upload", "/class/totals/upload"):
        assert "Choose a file" in site.instructor.send_form(action).text
        response = site.instructor.send_form(action, {"file": ("x.zip", b"PK\x03\x04 cut off")})
        assert (response.status_code, str(site.run.root) in response.text) == (400, False), action
    assert site.run("log") == log


def test_an_assistant_marks_and_extends_under_their_own_name(site):
    site.hand_in("bob", earning(2, 1), at="2030-03-06 01:00 UTC")
    send = site.tia.form(BOB, f"{BOB}/mark")
    for _ in range(2):  # a double click
        saved = soup(send({"score:manhattan": "2", "comment:manhattan": f"{MARKUP}\r\nGood."}))
    assert words(saved, "#score") == "3.6 / 10"
    assert "onerror" in words(saved, ".feedback") and not saved.select("[onerror]")
    assert "has changed since" in send({"score:manhattan": "0"}).text  # another tab
    site.tia.form(BOB, f"{BOB}/extend")({"days": "1"})
    site.tia.form(BOB, f"{BOB}/extend")({"until": "2030-03-09T08:00"})
    assert site.run.scores()["bob"] == site.run.nbgrader_scores()["bob"] == 4
    assert "Extended" in words(site.tia.page("/class/grades/distances"), "#grades")
    rows = [words(row, "td")[17:] for row in site.instructor.page("/class/log?student=bob")("tr")]
    assert rows[1:4] == [
        "tia distances bob Extension 1 days 2030-03-09 08:00",
        "tia distances bob Score that counts 3.6 4",
        "tia distances bob Extension – 1 days",
    ]
    assert rows.count("tia distances bob manhattan: Score – 2") == 1
    cleared = soup(site.tia.form(BOB, f"{BOB}/mark")({"score:manhattan": ""}))
    assert (words(cleared, "#score"), "Good." in words(cleared, ".feedback")) == ("3 / 10", True)


def test_late_work_and_a_question_that_awaits_a_mark_are_shown_as_such(site):
    site.run.edit_source(add_essay)
    site.instructor.send_form(f"{WORK}/release")
    site.finished(WORK)
    work = solved(site.run.root / "release/distances/distances.ipynb", PERFECT)
    work["cells"][-1]["source"] = "Because of Pythagoras."
    site.hand_in("bob", json.dumps(work), at="2030-03-06 01:00 UTC", name="distances.ipynb")
    grades, own = site.tia.page("/class/grades/distances"), site.tia.page(BOB)
    assert "bob Bob Ray B To mark by hand Late" in words(grades, "#grades")
    assert not grades.select("#heat")  # the question is no failure
    assert "… essay" in words(own, ".feedback") and "0/5" not in words(own, ".feedback")
    assert "Counts Late" in words(own, ".fold summary")
    assert "bob (Bob Ray) …" in words(site.instructor.page("/class/totals"), "#totals")
    site.tia.form(BOB, f"{BOB}/mark")({"score:essay": "4"}).raise_for_status()
    assert not site.tia.page("/class/grades/distances").select("#heat")  # nor are 4 points of 5


def test_a_mark_is_not_given_to_work_that_the_marker_has_not_seen(site):
    site.hand_in("bob", earning(1))
    send = site.tia.form(BOB, f"{BOB}/mark")
    site.hand_in("bob", PERFECT)
    send({"score:euclidean": "0"}).raise_for_status()
    assert "1: 2030-03-01 20:00:00 CST (UTC+08:00); 0/10" in site.run("choose", "distances", "bob")
    assert site.run.scores()["bob"] == 10


def test_people_come_and_go(site):
    sheet = {"file": ("名单.csv", "学号,姓名,班级\n007,张三,A\ngone,Gus Orr,A\n".encode("gbk"))}
    page = soup(site.instructor.send_form("/students/upload", sheet))
    assert "1 added" in words(page, "#notice") and "007 (张三) A" in words(page, "#students")
    assert words(page, "#dropped span") == "gone (Gus Orr)"
    site.instructor.send_form("/students/drop", student="gone", undo="true")
    site.instructor.send_form("/students/assistants/remove", student="tia")
    assert (site.gone.get("/").status_code, site.tia.get("/class").status_code) == (401, 401)
    site.instructor.send_form("/students/assistants", student="tia")
    assert site.tia.get("/class").status_code == 401
    site.run("drop", "cat")
    assert "a student's id" in site.run("staff", "cat", exit_code=2)
    site.run("drop", "cat", "--undo")
    assert sorted(site.run.grades()) == ["007", "ann", "bob", "cat", "gone"]


def test_a_student_removed_with_nbgrader_stays_out(site):
    site.hand_in("bob", PERFECT)
    with site.run.nbgrader() as book:
        book.remove_student("bob")
    site.run("grade", "distances")
    assert site.bob.get("/").status_code == 401
    assert "bob" in words(site.instructor.page("/students"), "#dropped")


def test_a_download_is_collected_and_graded_and_a_regrade_says_who_moved(site):
    files = {"ann/distances.py": PERFECT, "bob/distances.py": earning(0), "eve/distances.py": "x=1"}
    for _ in range(2):
        site.instructor.send_form(f"{WORK}/upload", {"file": ("all.zip", zipped(files))})
        report = words(site.finished(WORK), "#jobs")
    assert "2 collected before" in report and "eve: not on the roster" in report
    response = site.instructor.send_form("/students/drop", student="cat")
    assert "cat has been dropped" in words(site.instructor.page(str(response.url)), "#notice")
    assert not site.tia.page(f"/class?{response.url.query.decode()}").select("#notice")
    site.grader.factor = 0.5
    site.instructor.send_form(f"{WORK}/grade", force="true")
    moved = re.findall(r"(\w+): the score moved from (\S+) to (\d+)", site.finished(WORK).text)
    assert moved == [("ann", "10", "5")]


def test_exports_and_totals_agree_and_a_withheld_score_stays_so(site):
    site.hand_in("bob", earning(2, 1.5))
    rows = list(csv.reader(io.StringIO(site.instructor.get("/class/export").text)))
    book = openpyxl.load_workbook(
        io.BytesIO(site.instructor.get("/class/export?kind=xlsx").content)
    )
    cells = list(book.active.values)
    assert [(r[0], float(r[5])) for r in rows[4:]] == [("ann", 0), ("bob", 35), ("cat", 0)]
    assert [(r[0], r[5]) for r in cells[4:]] == [("ann", 0), ("bob", 35), ("cat", 0)]
    assert "bob (Bob Ray) 35% 3.5" in words(site.instructor.page("/class/totals"), "#totals")
    sheet = {"file": ("lms.csv", b"id,Final\nbob,\n")}
    page = soup(
        site.instructor.send_form("/class/totals/upload", sheet, name="/total", column="Final")
    )
    link = page.select_one("#notice a")
    filled = link["download"], b64decode(link["href"].partition(",")[2])
    assert filled == ("lms-filled.csv", b"id,Final\nbob,35\n")
    assert words(site.bob.page("/total"), "#total") == "35%"
    site.run("release", "distances", "--feedback", "none")
    assert not re.search("35|3.5", words(site.bob.page("/total"), "main"))


def test_the_pages_follow_every_change_made_elsewhere(site):
    rng, run = random.Random(0), site.run
    changes = [
        lambda who: site.hand_in(who, earning(rng.random()), at="2030-03-07 01:00 UTC"),
        lambda who: run("mark", "distances", who, "manhattan", rng.randrange(3)),
        lambda who: run("extend", "distances", who, "--days", rng.randrange(3)),
        lambda who: run("release", "distances", "--late-penalty", rng.randrange(30)),
        lambda who: run("release", "distances", "--section", "B", "--due", "2030-03-08"),
        lambda who: run("roster", written(run.root / "r.csv", f"id,section\n{who},A\n")),
    ]
    for change in [*changes, changes[0]]:
        change("bob")
        table = site.instructor.page("/class/totals").select("#totals tbody tr")
        shown = [f"{words(row, 'th')}: {words(row, 'b')}" for row in table]
        assert shown == run("total").splitlines()


def test_unnamed_failures_that_behave_alike_are_one_row(site, monkeypatch):
    grade, example = site.grader.grade, Example("euclidean([0], [3])", "9", None, "3")

    def with_behaviour(submission):
        first, *rest = (report := grade(submission)).tasks
        return replace(
            report, tasks=(replace(first, behaviour=first.answer, example=example), *rest)
        )

    monkeypatch.setattr(site.grader, "grade", with_behaviour)
    for student, score in (("ann", 1), ("bob", 1), ("cat", 0.5)):
        site.hand_in(student, earning(score))
    alike, other = site.tia.page("/class/grades/distances").select("#heat tbody tr")
    heading = "2 students, same mistake in euclidean"
    assert words(alike, "th") == f"{heading} euclidean([0], [3]) returned 9 expected 3 ann bob"
    assert (alike.td.text, other.td.text) == ("2", "1")
    assert heading in site.run("report", "distances")


def test_a_copied_pair_is_shown_side_by_side(site):
    own = "def euclidean(x, y):\n    t = 0\n    while x:\n        t += (x.pop() - y.pop()) ** 2\n"
    for student, code in (("ann", own), ("bob", f"# {MARKUP}\n{own.replace(' t ', ' s ')}")):
        site.run.hand_in(student, code)
    site.run.hand_in("cat", RIGHT)
    page = "/class/similar/distances"
    site.instructor.send_form(page)
    links = {link.text[3:]: link["href"] for link in site.finished(page).select("#pairs a")}
    pair = site.instructor.page(links["ann (Ann Lee) and bob (Bob Ray)"])
    ours, theirs = (words(side, "mark") for side in pair.select(".code"))
    assert "t += (x.pop()" in ours and "s += (x.pop()" in theirs
    assert "onerror" in words(pair, ".code") and not pair.select("[onerror]")
    assert site.instructor.page(links["cat (Cat Wu) and the model answer"]).select("mark")


def test_a_typo_in_the_settings_shows_students_no_path(site):
    written(site.run.root / "nearbayes.toml", "langauge = 'en'")
    response = site.bob.get("/")
    assert (response.status_code, str(site.run.root) in response.text) == (503, False)


def test_a_jobs_outcome_outlasts_the_server_and_an_unfinished_one_says_so(site, monkeypatch):
    site.hand_in("bob", PERFECT)
    site.grader.factor = 0.5
    site.instructor.send_form(f"{WORK}/grade", force="true")
    site.finished(WORK)
    gate = threading.Event()
    monkeypatch.setattr(
        "nearbayes.web.background.jobs.Jobs._run", lambda *_: gate.wait(30) and JobResult()
    )
    assert "Working" in site.instructor.send_form(f"{WORK}/return").text
    restarted = ClassSite(site.run.root).enter("").page(WORK)
    gate.set()
    returning, grading = (words(job, "p") for job in restarted.select("#jobs section"))
    assert returning.startswith("This was interrupted before it had finished.")
    assert "bob: the score moved from 10 to 5" in grading


def test_no_message_names_an_option_or_a_command(site):
    site.instructor.send_form("/students/upload", {"file": ("a.csv", b"id\n007\n")})
    for language in ("en", "zh"):
        site.instructor.get(f"/class?lang={language}")
        for refused in (
            site.instructor.send_form("/students/upload", {"file": ("a.csv", b"id\n7\n")}),
            site.instructor.send_form("/students/assistants", student="bob"),
            site.instructor.send_form("/class/grades/distances/gone/extend", days="1"),
        ):
            assert refused.status_code == 400
            assert not re.search("--|nearbayes", words(soup(refused), "main"))


def test_work_after_closing_is_pointed_out(site):
    site.run("release", "distances", "--closes", "2030-03-06 00:00 UTC")
    site.hand_in("bob", PERFECT, at="2030-03-07 00:00 UTC")
    grades = words(site.tia.page("/class/grades/distances"), "#grades .badge")
    assert grades == "Missing Missing Has work after closing Missing"


def test_a_new_assignment_is_listed_at_once_and_a_broken_one_spares_the_students(site):
    path = written(site.run.root / "source/ps2/ps2.ipynb", "{ half written")
    assert "ps2.ipynb" in words(site.instructor.page("/class/rules"), "#problem")
    assert site.bob.get("/").status_code == 200
    written(path, notebook(cell("assert True", "test_it", 1)))
    page = site.instructor.page("/class/rules")
    assert page.select("#hidden a[href$=ps2]") and not page.select("#problem")


def test_an_export_takes_in_work_that_stock_nbgrader_has_collected(site):
    written(site.run.root / "submitted/ann/distances/distances.py", PERFECT)
    rows = csv.reader(io.StringIO(site.instructor.get("/class/export/distances").text))
    assert [row[4] for row in rows] == ["status", "ungraded", "missing", "missing"]
