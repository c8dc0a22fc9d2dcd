"""Times every staff page on a synthetic term whose reports are made up.

    python benchmarks/staff_pages.py [--students 1000] [--attempts 5] [--keep FOLDER]

Each page is timed at its first request, and then as the median of five more, each after a
student's result has changed in every assignment. Times are the server's processor time.
"""

import argparse
import gc
import random
import statistics
import tempfile
import time
from pathlib import Path

from fastapi.testclient import TestClient
from record import DUE, fill

from nearbayes.adapters.nbgrader.creation import init_class
from nearbayes.adapters.nbgrader.release import release
from nearbayes.adapters.nbgrader.sync import open_class, open_record
from nearbayes.classroom.changes import extend
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.marks import mark
from nearbayes.learning.quiz.library import Library
from nearbayes.store import logins
from nearbayes.web.app import create_app
from nearbayes.web.class_mode import ClassMode
from nearbayes.web.site import Site

PAGES = (
    *("/class", "/class/rules", "/class/questions", "/class/totals", "/class/log", "/students"),
    *(f"/class/{page}/knn" for page in ("grades", "rules", "work", "similar", "marking")),
    "/class/grades/knn/s0",
)


def make_term(root, students, attempts):
    folder = init_class(root, None, "en", late_percent=10)
    with open_class(folder) as book:
        for name in folder.course.names:
            release(book, name, "benchmark", due=DUE)
    with open_record(folder) as book, book.database.transaction():
        fill(book, [f"s{n}" for n in range(students)], attempts)
        logins.issue(book.database, book.people())
        for name in book.releases():
            for student in list(book.people())[::10]:
                extend(book, name, student, "benchmark", 2)


def add_marks_and_quiz_answers(root):
    """Give each student a mark in one assignment, and 100 answers to practice questions."""
    with open_record(ClassFolder(root)) as book, book.database.transaction():
        if book.database.run("SELECT 1 FROM answers LIMIT 1"):
            return
        banks = Library(book.folder.course).banks.values()
        questions = [(bank.id, question.id) for bank in banks for question in bank.questions][:100]
        for student in book.people():
            mark(book, "knn", student, "k_nearest", "benchmark", score=1, comment="Why?")
            for bank, question in questions:
                answer = {"round": 1, "seed": 0, "reply": "", "correct": random.random() < 0.7}
                key = {"learner": student, "bank": bank, "question": question}
                book.database.add("answers", **key, **answer, at=DUE)


def timed(action, *arguments):
    started = time.process_time()
    result = action(*arguments)
    return time.process_time() - started, result


def measure(root):
    seconds, mode = timed(ClassMode, ClassFolder(root))
    print(f"bringing nbgrader's files up to date: {seconds:.2f} s")
    gc.freeze()  # as the server does
    client = TestClient(create_app(Site(mode, "http://testserver", "owner")))
    print(f"the rest of the start: {timed(client.__enter__)[0]:.2f} s")
    with open_record(mode.folder) as book:
        client.get("/signin?token=owner", follow_redirects=False)
        print(f"{'page':24} first  later")
        for page in PAGES:
            times = []
            for days in range(6):
                seconds, response = timed(client.get, page)
                response.raise_for_status()
                times.append(seconds)
                for name in book.releases():
                    extend(book, name, "s1", "benchmark", days + 1)
            print(f"{page:24} {times[0]:5.2f}  {statistics.median(times[1:]):5.2f}")
    client.__exit__()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--attempts", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="Make the class here, or use the one that is.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch, "class")
        if not root.exists():
            make_term(root, options.students, options.attempts)
        add_marks_and_quiz_answers(root)
        measure(root)


if __name__ == "__main__":
    main()
