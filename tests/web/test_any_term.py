"""Students, staff and time act in any order on two copies of a class.

The staff of one use the terminal, and those of the other the site. What may be seen is worked out
here from the rules that were accepted, and not by the product.
"""

import csv
import io
import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from classroom.kit import COURSE, Instructor, earning, written, zipped
from click.testing import CliRunner
from hypothesis import Phase, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from web.in_process import ClassSite, Clock, grade_instantly
from web.served import make_class, soup
from written_class import make_course

from nearbayes.cli.main import nearbayes

pytest.importorskip("nbgrader")

CODE, QUIZ, START = "distances", "quiz-sums", datetime(2030, 3, 1, tzinfo=UTC)
PAGES = {CODE: "/assignments/distances", QUIZ: "/graded/sums"}
QUESTIONS = [
    {"id": id, "type": "number", "prompt": "1 + 1?", "answer": 2, "explanation": "SECRET"}
    for id in "abcdefg"
]
OUT_OF = {CODE: 13, QUIZ: len(QUESTIONS)}
ODD_PATHS = [
    "",
    "timestamp.txt/notes.py",
    "submission_secret.txt/a.py",
    "left_out.json",
    "a/../b.py",
]
ODD_PATHS += ["distances.ipynb/x.py", "~stand-in.ipynb/x.py", "distances.py/x.py", "x" * 254]
TABLES = ("users", "releases", "marks", "choices", "extensions", "written", "practice", "changes")
TABLES += ("categories", "excuses", "requests")

students, names = st.sampled_from(["ann", "bob"]), st.sampled_from([CODE, QUIZ])
hours = st.sampled_from([-1, 1, 3, 30])
work = st.builds(earning, st.sampled_from([None, 1, 2]), st.sampled_from([None, 0, 2]))


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    course = make_course(root / "course")
    for path in ("solutions/knn.py", "assignments/knn.py", "assignments/knn.yaml"):
        written(course / path, (COURSE.root / path).read_bytes())
    for bank in ("sums", "final"):
        text = json.dumps({"id": bank, "title": bank, "questions": QUESTIONS})
        written(course / f"quizzes/{bank}.yaml", text)
    run = Instructor(make_class(root / "class", {}, {CODE: None}, course).root)
    run("roster", written(root / "roster.csv", "id,section\nann,A\nbob,B\n"))
    run("staff", "tia"), run("release", "--quiz", "sums", "--attempts", 2)
    return run.root


class School:
    """One copy of the class, with a browser for each person."""

    def __init__(self, template, root):
        self.run = Instructor(shutil.copytree(template, root))
        self.site = ClassSite(root)
        self.people = {who: self.site.enter(who) for who in ("ann", "bob", "tia", "")}

    def accepts(self, *arguments):
        return accepts(self.run, *arguments)

    def finish_jobs(self):
        self.site.mode.jobs._queue.submit(int).result(60)

    def close(self):
        self.site.state.queue.close()
        self.site.mode.jobs.close(), self.site.mode.writer.close()


def accepts(run, *arguments):
    command = ["--lang", "en", "class", "-C", str(run.root), *map(str, arguments)]
    result = CliRunner().invoke(nearbayes, command, catch_exceptions=False)
    assert "out of step" not in result.output
    return result.exit_code == 0


def record(run):
    """Return the export and the rows, without who made each change, and then the log."""
    sheet = run.root / "all.csv"
    assert accepts(run, "export", CODE, QUIZ, "--total", "-o", sheet)
    rows = list(csv.DictReader(io.StringIO(sheet.read_text("utf-8-sig"))))
    with closing(sqlite3.connect(run.root / "private/nearbayes.db")) as database:
        tables = {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
        tables["attempts"] = database.execute(
            "SELECT id, learner, value ->> 'times', value ->> 'origin' FROM attempts"
        ).fetchall()
    anonymous = {
        table: sorted(re.sub(r'"by":"[^"]*"', "", str(row)) for row in found)
        for table, found in tables.items()
    }
    return rows, anonymous, [json.loads(row[-1]) for row in tables["changes"]]


class Term(RuleBasedStateMachine):
    def __init__(self, template, root, grader):
        super().__init__()
        Clock.time, grader.factor, self.grader = START, 1, grader
        self.schools = self.terminal, self.site = [School(template, root / n) for n in "ab"]
        self.instructor, self.assistant = self.site.people[""], self.site.people["tia"]
        self.closes, self.until = {CODE: None, QUIZ: None}, {}
        self.opens, self.minutes = dict.fromkeys(PAGES, START), {}
        self.feedback = {CODE: "full", QUIZ: "score"}
        self.last, self.is_trial = None, False

    def teardown(self):
        for school in self.schools:
            school.close()

    def both(self, command, response):
        """Run a command in the terminal's class, and return whether both accepted the action."""
        self.site.finish_jobs()
        assert response.status_code in (200, 400), response.text
        assert self.terminal.accepts(*command) == response.is_success, (command, response.text)
        return response.is_success

    def after(self, hours):
        return (Clock.time + timedelta(hours=hours)).replace(second=0)

    def is_closed(self, name, student):
        if not (closes := self.closes[name]):
            return False
        closes += timedelta(minutes=self.minutes.get((name, student), 0))
        return Clock.time > max(closes, self.until.get((name, student), closes))

    def is_open(self, name):
        return self.opens[name] <= Clock.time

    @initialize(code=work, counts=st.sampled_from(["best", "last"]))
    def begin_the_term(self, code, counts):
        for name in (CODE, QUIZ):
            self.set_a_date(name, "due", 1), self.set_a_date(name, "closes", 30)
            self.set_a_rule(name, ("counts", counts))
        self.submit("ann", code, ""), self.reply("ann", "a", "2", False)

    @rule(hours=st.sampled_from([0.6, 2, 31]))
    def time_passes(self, hours):
        Clock.time += timedelta(hours=hours)

    @precondition(lambda self: self.is_open(CODE))
    @rule(student=students, code=work, odd=st.sampled_from(ODD_PATHS))
    def submit(self, student, code, odd):
        file = "work.zip", zipped({"distances.py": code} | ({odd: "[1"} if odd else {}))
        for school in self.schools:
            browser = school.people[student]
            browser.send_form(f"{PAGES[CODE]}/upload", {"file": file}, late="true")
            browser.page(f"{PAGES[CODE]}?wait=30")

    @rule(student=students, code=work)
    def submit_from_a_laptop(self, student, code):
        """One class gets it again and again, as `submit` sends it, and the other by the form."""
        browser, link = self.terminal.people[student], self.terminal.people[student].token
        query, headers = (
            {"main": "distances.py"},
            {"authorization": f"Bearer {link}", "x-fetch": "1"},
        )
        for _ in range(3):
            sent = zipped({"distances.py": code})
            headers["content-type"] = "application/zip"
            reply = browser.post("/submit/upload", params=query, content=sent, headers=headers)
            assert self.is_open(CODE) or (reply.is_error and CODE not in reply.text)
            query["cost"] = reply.json().get("cost", "")
        form = {"file": ("distances.py", code)}
        self.site.people[student].send_form(f"{PAGES[CODE]}/upload", form, late="true")
        for school in self.schools:
            school.people[student].get(f"{PAGES[CODE]}?wait=30")

    @precondition(lambda self: self.is_open(CODE))
    @rule(student=students, text=st.sampled_from(["One.", "Two."]))
    def answer(self, student, text):
        page = f"{PAGES[CODE]}/answers/why"
        for school in self.schools:
            school.people[student].form(page, f"{page}/upload")({"text": text, "late": "true"})

    @rule(
        student=students,
        question=st.sampled_from("abc"),
        reply=st.sampled_from("223"),
        submit=st.booleans(),
    )
    def reply(self, student, question, reply, submit):
        page = PAGES[QUIZ]
        for school in self.schools:
            browser = school.people[student]
            if soup(browser.send_form(f"{page}/begin")).select("#paper"):
                edits = {f"reply/{question}": reply} | ({"submit": "true"} if submit else {})
                browser.form(page, f"{page}/replies")(edits).raise_for_status()

    @rule(name=names, which=st.sampled_from(["due", "closes"]), hours=hours)
    def set_a_date(self, name, which, hours):
        time, page = self.after(hours), f"/class/rules/{name}"
        response = self.instructor.form(page, page)({which: f"{time:%Y-%m-%dT%H:%M}"})
        if self.both(["release", name, f"--{which}", time], response) and which == "closes":
            self.closes[name] = time

    @rule(
        name=names,
        setting=st.tuples(st.just("feedback"), st.sampled_from(["none", "score", "full"]))
        | st.tuples(st.just("counts"), st.sampled_from(["best", "last"]))
        | st.tuples(st.just("attempts"), st.sampled_from("13"))
        | st.tuples(st.just("weight"), st.sampled_from("02")),
    )
    def set_a_rule(self, name, setting):
        (field, value), page = setting, f"/class/rules/{name}"
        response = self.instructor.form(page, page)({field: value})
        assert self.both(["release", name, f"--{field}", value], response)
        if field == "feedback":
            self.feedback[name] = value

    @rule(name=names, student=students, hours=hours)
    def extend(self, name, student, hours):
        time, page = self.after(hours), f"/class/grades/{name}/{student}"
        if self.until.get((name, student)) != time:
            response = self.assistant.form(page, f"{page}/extend")(
                {"until": f"{time:%Y-%m-%dT%H:%M}"}
            )
            if self.both(["extend", name, student, "--until", time], response):
                self.until[name, student] = time

    @rule(
        student=students, task=st.sampled_from(["euclidean", "why"]), score=st.sampled_from("019")
    )
    def mark(self, student, task, score):
        page = f"/class/grades/{CODE}/{student}"
        edits = {f"score:{task}": score, f"comment:{task}": "HUSH"}
        response = self.assistant.form(page, f"{page}/mark")(edits)
        assert self.both(["mark", CODE, student, task, score, "-m", "HUSH"], response) == (
            score != "9"
        )

    @rule(name=names, student=students)
    def choose_another_attempt(self, name, student):
        page = f"/class/grades/{name}/{student}"
        if button := self.assistant.page(page).select_one("#attempts button[name=attempt]"):
            number = button.find_parent("details").summary.b.text
            response = self.assistant.send_form(f"{page}/choose", attempt=button["value"])
            assert self.both(["choose", name, student, number], response)

    @rule(student=students, code=work, hours=st.none() | st.just(-40))
    def collect(self, student, code, hours):
        at, file = (
            hours and self.after(hours),
            written(self.terminal.run.root / "distances.py", code),
        )
        fields = {"student": student, "at": f"{at:%Y-%m-%dT%H:%M}" if at else ""}
        response = self.instructor.send_form(
            f"/class/work/{CODE}/upload", {"file": (file.name, code)}, **fields
        )
        dated = ["--at", at] if at else []
        assert self.both(["collect", CODE, file, "--student", student, *dated], response)
        assert self.terminal.accepts("grade", CODE)

    @rule(factor=st.sampled_from([0.5, 1]))
    def regrade(self, factor):
        self.grader.factor = factor
        response = self.instructor.send_form(f"/class/work/{CODE}/grade", force="true")
        assert self.both(["grade", CODE, "--force"], response)

    @rule(name=names)
    def return_feedback(self, name):
        response = self.instructor.send_form(f"/class/work/{name}/return")
        self.site.finish_jobs()  # a job's refusal is shown later
        assert response.is_success and self.terminal.accepts("return", name) == self.is_open(name)

    @rule(name=names, hours=st.sampled_from([-1, 0.5]))
    def open_at(self, name, hours):
        time, page = self.after(hours), f"/class/rules/{name}"
        response = self.instructor.form(page, page)({"opens": f"{time:%Y-%m-%dT%H:%M}"})
        if self.both(["release", name, "--opens", time], response):
            self.opens[name] = time

    @rule(minutes=st.sampled_from(["20", "90"]), student=students, more=st.sampled_from([0, 45]))
    def time_the_quiz(self, minutes, student, more):
        page = f"/class/rules/{QUIZ}"
        response = self.instructor.form(page, page)({"minutes": minutes})
        assert self.both(["release", QUIZ, "--minutes", minutes], response)
        page = f"/class/grades/{QUIZ}/{student}"
        response = self.assistant.form(page, f"{page}/extend")({"minutes": str(more)})
        assert self.both(["extend", QUIZ, student, "--minutes", more], response)
        self.minutes[QUIZ, student] = more

    @rule(question=st.sampled_from("ab"), undo=st.booleans())
    def accept_a_second_key(self, question, undo):
        fields = {"question": question, "answer": "3", "undo": undo}
        response = self.assistant.send_form(f"/class/keys/{QUIZ}", **fields)
        assert self.both(["key", QUIZ, question, "--accept", 3, *["--undo"] * undo], response)

    @rule(student=students, task=st.sampled_from([(CODE, "euclidean"), (CODE, "why"), (QUIZ, "a")]))
    def ask_for_a_regrade(self, student, task):
        for school in self.schools:
            school.people[student].send_form(f"/regrades/{task[0]}", task=task[1], reason="Why?")

    @rule(score=st.sampled_from(["", "0", "1"]))
    def answer_a_request(self, score):
        if form := self.assistant.page("/class/requests").select_one("form.request"):
            action = form["action"]
            edits = {"score": score, "comment": "HUSH" if CODE in str(form.a) else "SECRET"}
            response = self.assistant.form("/class/requests", action)(edits)
            self.both(["reply", action.split("/")[-1], *score, "-m", edits["comment"]], response)

    @rule(name=names, drop=st.sampled_from("01"))
    def put_into_a_category(self, name, drop):
        response = self.instructor.send_form("/class/categories", name="c", weight="3", drop=drop)
        assert self.both(["category", "c", "--weight", 3, "--drop", drop], response)
        self.set_a_rule(name, ("category", "c"))

    @rule(name=names, student=students, undo=st.booleans())
    def excuse(self, name, student, undo):
        response = self.assistant.send_form(f"/class/grades/{name}/{student}/excuse", undo=undo)
        assert self.both(["excuse", name, student, *["--undo"] * undo], response)

    @rule(student=students)
    def replace_a_lost_link(self, student):
        response = self.assistant.send_form("/students/links", student=student)
        assert self.both(["link", student, "--url", "http://testserver"], response)
        for school in self.schools:
            assert school.people[student].get("/").status_code == 401
            school.people[student] = school.site.enter(student)

    @rule()
    def restore_a_backup(self):
        archive = self.site.run.root.with_name("backup.zip")
        archive.write_bytes(self.instructor.get("/class/backup").raise_for_status().content)
        with TemporaryDirectory() as elsewhere:
            shutil.unpack_archive(archive, elsewhere)
            assert record(Instructor(Path(elsewhere, "class")))[:2] == self.last[:2]

    @rule(student=students, section=st.sampled_from("AB"))
    def change_a_section(self, student, section):
        file = written(self.terminal.run.root / "r.csv", text := f"id,section\n{student},{section}")
        response = self.instructor.send_form("/students/upload", {"file": (file.name, text)})
        assert self.both(["roster", file], response)

    @rule(who=st.sampled_from(["tia", ""]), name=st.sampled_from([CODE, "knn"]), code=work)
    def staff_try_things(self, who, name, code):
        self.is_trial = True
        for school in self.schools:
            browser = school.people[who]
            seen = [school.people["ann"].page(page).main.text for page in ("/", "/total")]
            tried = code if name == CODE else "def standardize(X): ..."
            browser.send_form(f"/assignments/{name}/submit", code=tried).raise_for_status()
            browser.page(f"/assignments/{name}?wait=30")
            for bank in ("sums", "final"):
                draw = f"/quizzes/{bank}/a?round=1&seed=1"
                browser.send_form(draw, reply="1").raise_for_status()
            assert "Nobody has missed" in school.people[""].page("/class/questions").text
            assert [school.people["ann"].page(page).main.text for page in ("/", "/total")] == seen

    @invariant()
    def all_is_well(self):
        rows, tables, log = present = record(self.terminal.run)
        assert record(self.site.run)[:2] == (rows, tables)
        for school in self.schools:
            assert any(school.run.root.glob("exchange/*/outbound/*")) == self.is_open(CODE)
        if self.last:
            self.require_a_line_for_each_move(self.last[0], rows, log[len(self.last[2]) :])
            assert not self.is_trial or (rows, log) == (self.last[0], self.last[2])
        for student in ("ann", "bob"):
            self.require_nothing_shown_early(student)
        self.last, self.is_trial = present, False
        Clock.time += timedelta(seconds=1)

    def require_a_line_for_each_move(self, before, after, lines):
        for old, new in zip(before, after, strict=True):
            name, student = old["assignment"], old["student_id"]
            is_first = old["score"] == "0" and not old["submitted"]
            is_excused = "excused" in (old["status"], new["status"])
            if name != "total" and old["score"] != new["score"] and not (is_first or is_excused):
                key = name, student, "score"
                moves = [c for c in lines if (c["assignment"], c["learner"], c["what"]) == key]
                assert moves, (old, new)
                assert (moves[0]["old"], moves[-1]["new"]) == (
                    float(old["score"]),
                    float(new["score"]),
                )

    def require_nothing_shown_early(self, student):
        browser = self.site.people[student]
        paths = ["/", "/total"]
        for name, page in PAGES.items():
            own = [page, f"/regrades/{name}", *[f"{page}/answers/why"] * (name == CODE)]
            if self.is_open(name):
                paths += own
            else:
                assert {browser.get(path).status_code for path in own} == {404}
                assert not browser.page("/total").select(f"#part-{name}")
                assert page not in browser.get("/").text
        pages = [browser.get(path).raise_for_status().text for path in paths]
        links = {link for page in pages for link in re.findall(r'href="(\S+/attempts/\d+)"', page)}
        pages += [browser.get(link).raise_for_status().text for link in sorted(links)[-3:]]
        shown = re.sub(r"\s*/\s*", "/", re.sub(r"<[^>]*>", " ", "".join(pages)))
        are_keys_due = all(self.is_closed(QUIZ, each) for each in ("ann", "bob"))
        assert are_keys_due or "SECRET" not in shown
        assert browser.get("/quizzes/sums/a?round=1&seed=1").is_success == are_keys_due
        assert not browser.get("/quizzes/final/a?round=1&seed=1").is_success
        allowed = {n: "full" if self.is_closed(n, student) else self.feedback[n] for n in PAGES}
        assert allowed[CODE] == "full" or "HUSH" not in shown
        for name, most in OUT_OF.items():
            if allowed[name] == "none":
                assert not re.search(rf"[1-9][\d.]*/{most}(?!\d)", shown)


@pytest.mark.parametrize("seed", [1, 2])
def test_any_term(template, tmp_path_factory, monkeypatch, seed):
    Clock.stop_at(monkeypatch, START)
    monkeypatch.setattr("nearbayes.web.request.rates.Rates.count", lambda *_: None)
    grader = grade_instantly(monkeypatch)
    examples = int(os.environ.get("NEARBAYES_EXAMPLES", 3))
    chosen = settings(max_examples=examples, stateful_step_count=25, phases=[Phase.generate])

    @seeded(seed)
    def new_term():
        return Term(template, tmp_path_factory.mktemp("term"), grader)

    run_state_machine_as_test(new_term, settings=chosen)
