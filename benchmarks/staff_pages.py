"""Times every page of a class's site, and its main actions, on a synthetic term.

    python benchmarks/staff_pages.py [--students 1000] [--attempts 5] [--keep FOLDER]

Each student has that many attempts at each of the 8 assignments, with made-up reports. They also
have a last attempt at `knn` with a real report, a written answer, a mark, a graded quiz in
progress and 100 answers to practice questions. One in five has a regrade request. The class has two
sections and a category, and the quiz has closed for one section.

Each request is timed once, and then as the median of three more, each after a new attempt at
every assignment and a new mark. Times are the server's processor time. Jobs and the writing of
nbgrader's files run in the background, and `record.py` times them.
"""

import argparse
import gc
import random
import re
import shutil
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from fastapi.testclient import TestClient
from record import DUE, fill

from nearbayes.adapters.nbgrader.creation import init_class
from nearbayes.adapters.nbgrader.mirror.sync import open_class, open_record
from nearbayes.adapters.nbgrader.release import release
from nearbayes.classroom import answers, changes, papers, regrade_requests
from nearbayes.classroom.actions import marking, rules, totals
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.grading import grade_class
from nearbayes.classroom.marks import Edit
from nearbayes.classroom.people import Person
from nearbayes.classroom.quizzes import release_quiz
from nearbayes.course import Course
from nearbayes.store import attempts, logins
from nearbayes.store.records import now
from nearbayes.study.quiz.library import Library
from nearbayes.submission.notebooks.answers import Written
from nearbayes.web.app import create_app
from nearbayes.web.class_mode import ClassMode
from nearbayes.web.site import Site

BY, QUIZ = "benchmark", "quiz-bayes"
QUESTION = "  - {name: why, points: 3, manual: true, prompt: Why scale?}\n"
FLAWS = {"X.std(axis=0)": "X.std(axis=0, ddof=1)", "1 / distances": "distances", "**": "*", "": ""}
MARKING = "/class/marking/knn/answer?task=why&student=s2"
STAFF_PAGES = (
    *("/class", "/class/rules", "/class/questions", "/class/totals", "/class/log"),
    *("/students", "/students/links", "/class/grades/knn/s0", f"/class/grades/{QUIZ}"),
    *(f"/class/{page}/knn" for page in ("grades", "rules", "work", "similar", "marking")),
    *(MARKING, "/class/similar/knn/pair", "/class/marking/knn/sheet"),
    *("/class/requests", f"/class/keys/{QUIZ}", "/class/totals/s0", "/class/backup"),
    *("/class/export/knn", "/class/export", "/class/export?kind=xlsx"),
)
STUDENT_PAGES = (
    *("/", "/assignments", "/assignments/knn", "/assignments/knn/answers/why", "/total"),
    *("/quizzes", "/review", "/lessons/knn", "/graded/bayes", "/regrades/knn"),
)


def make_term(root, students, count):
    course = root / "course"
    for part in ("assignments", "graders", "solutions", "quizzes", "lessons", "labs"):
        shutil.copytree(Course().root / part, course / part)
    with (course / "assignments/knn.yaml").open("a", encoding="utf-8") as settings:
        settings.write(QUESTION)
    folder = init_class(root / "class", course, "en", late_percent=10)
    ids = [f"s{n}" for n in range(students)]
    with open_class(folder) as book:
        changes.enrol(book, [Person(id, section="AB"[n % 2]) for n, id in enumerate(ids)], BY)
        for name in folder.course.names:
            release(book, name, BY, due=DUE)
        release_quiz(book, "bayes", BY, closes=DUE)
    with open_record(folder) as book:
        real = real_reports(book, ids)
        with book.database.transaction():
            fill(book, dict.fromkeys(ids, ""), count)
            add_the_rest(book, ids, real)
        release_quiz(book, "bayes", BY, "B", closes=now())


def real_reports(book, ids):
    """Grade right and wrong work, and return each one's report, source and grader."""
    right, database, found = Course().solution_path("knn").read_text("utf-8"), book.database, []
    for student, flaw in zip(ids, FLAWS.items(), strict=False):
        files = {"knn.py": right.replace(*flaw, 1).encode()}
        attempts.add(database, student, "knn", files, DUE, "site")
    grade_class(book, "knn", BY, jobs=1)
    for each in attempts.select(database):
        found.append(
            (attempts.report(database, each), attempts.source(database, each), each.grader)
        )
    return found


def add_the_rest(book, ids, real):
    library, database = Library(book.folder.course), book.database
    asked = [(bank.id, q.id) for bank in library.banks.values() for q in bank.questions][:100]
    totals.set_category(book, "Homework", BY, 40, 2, False)
    for name in book.folder.course.names:
        rules.set_rules(book, name, BY, category="Homework")
    rules.set_rules(book, "knn", BY, counts="last")
    marking.change_rubric(book, "knn", "why", BY, None, "Names the scale", 1, False)
    for n, student in enumerate(ids):
        report, source, grader = real[n % len(real)]
        work = student, "knn", {"knn.py": source.encode()}, DUE + timedelta(2), "site"
        attempts.save_report(database, attempts.insert(database, *work), report, source, grader)
        written = Written(f"Because $x^{{{n}}}$ grows.")
        answers.save_answer(book, "knn", student, "why", written, now())
        marking.mark(book, "knn", student, BY, {"why": Edit(items=[1], comment="Why?")})
        papers.begin(book, library, QUIZ, student, now())
        papers.save_replies(book, book.release(QUIZ), student, "1", {"evidence": ("", "1")}, now())
        for bank, question in asked:
            answer = {"round": 1, "seed": 0, "reply": "", "correct": random.random() < 0.7}
            database.add("answers", learner=student, bank=bank, question=question, **answer, at=DUE)
        if n % 5 == 0:
            regrade_requests.ask(book, "knn", student, "k_nearest", "It works for me.", now())
        for name in book.folder.course.names if n % 10 == 0 else ():
            rules.extend(book, name, student, BY, 2)


def actions(ids):
    """Return forms as who sends them, the page that has them, their address, fields and file."""

    def sheet(heading, cell):
        return lambda n: f"id,{heading}\n" + "".join(f"{id},{cell.format(n=n)}\n" for id in ids)

    work, rubric = "/class/grades/knn/s2", {"item": 1, "text": "Names the scale", "points": "{n}"}
    keys, category = f"/class/keys/{QUIZ}", {"name": "Homework", "weight": "4{n}", "remove": ""}
    return [
        ("", keys, keys, {"question": "evidence", "answer": "{n}", "undo": ""}, None),
        ("", "/class/totals", "/class/categories?of=Homework", category, None),
        ("", work, f"{work}/excuse", {"undo": "false"}, None),
        ("", work, f"{work}/mark", {"score:k_nearest": "0.{n}"}, None),
        ("", work, f"{work}/extend", {"days": "{n}"}, None),
        ("", MARKING, "/class/marking/knn/answer", {"item": 1, "comment": "{n}"}, None),
        ("", MARKING, "/class/marking/knn/rubric", rubric | {"points": "1.{n}"}, None),
        ("", "/class/rules/knn", "/class/rules/knn", {"late_percent": "{n}"}, None),
        ("", "/class/marking/knn", "/class/marking/knn/upload", {}, sheet("why", "0.{n}")),
        ("", "/students", "/students/upload", {}, sheet("name", "Name {n}")),
        ("", "/class/totals", "/class/totals/upload", {"name": ""}, sheet("Total", "")),
        ("s2", "/graded/bayes", "/graded/bayes/replies", {"reply/evidence": "{n}"}, None),
    ]


def hidden_fields(page, action):
    """Return the hidden fields of the page's last form with this address."""
    form = re.findall(rf'(?s)action="{re.escape(action)}".*?</form>', page.text)[-1]
    return dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', form))


def timed(action, *arguments, **options):
    started = time.process_time()
    result = action(*arguments, **options)
    return time.process_time() - started, result


def measure(root):
    seconds, mode = timed(ClassMode, ClassFolder(root / "class"))
    print(
        f"start: {seconds:.2f} s for nbgrader's files, {timed(mode.start)[0]:.2f} s for the cache"
    )
    mode.mirror.close()
    site = Site(mode, "http://testserver", "owner")
    site.queue.close()
    app = create_app(site)
    gc.freeze()  # as the server does
    for route, methods in app.openapi()["paths"].items():
        if "get" in methods and route.startswith(("/class", "/students")):
            pattern = re.sub(r"\{\w+\}", "[^/]+", route)
            assert any(re.fullmatch(pattern, urlsplit(page).path) for page in STAFF_PAGES), route

    with open_record(mode.folder) as book:
        tokens = logins.issue(book.database, ids := list(book.people())) | {"": "owner"}
        clients = {who: TestClient(app) for who in ("", "s2")}
        for who, client in clients.items():
            client.get(f"/signin?token={tokens[who]}", follow_redirects=False)

        def show(label, request):
            times = []
            for n in range(1, 5):
                seconds, response = request(n)
                assert response.status_code < 400, response.text
                times.append(seconds)
                with book.database.transaction():
                    fill(book, {random.choice(ids[3:]): str(random.random())}, 1)
                    marking.mark(book, "knn", "s1", BY, {"k_nearest": Edit(score=n / 4)})
            print(f"{label:48} {times[0]:5.2f}  {statistics.median(times[1:]):5.2f}", flush=True)

        print(f"{'':48} first  later")
        for who, pages in (("", STAFF_PAGES), ("s2", STUDENT_PAGES)):
            for page in pages:
                show(f"GET {page}", lambda _, get=clients[who].get, page=page: timed(get, page))
        for who, page, action, fields, file in actions(ids):

            def send(n, client=clients[who], page=page, action=action, fields=fields, file=file):
                data = hidden_fields(client.get(page), action)
                data |= {name: str(value).format(n=n) for name, value in fields.items()}
                files = file and {"file": ("sheet.csv", file(n))}
                return timed(client.post, action, data=data, files=files, headers={"x-fetch": "1"})

            show(f"POST {action}", send)
    site.lab_runner.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--attempts", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="Make the class here, or use the one that is.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch, "term")
        if not root.exists():
            make_term(root, options.students, options.attempts)
        measure(root)


if __name__ == "__main__":
    main()
