"""Times the class record alone, on a synthetic term whose reports are made up.

    python benchmarks/record.py [--students 1000] [--attempts 5]

Every student has that many attempts at each built-in assignment. Times are processor time.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nearbayes.adapters.nbgrader.creation import init_class
from nearbayes.adapters.nbgrader.release import release
from nearbayes.adapters.nbgrader.sync import open_class, open_record
from nearbayes.classroom.changes import enrol
from nearbayes.classroom.people import Person
from nearbayes.classroom.sources import grader_version
from nearbayes.classroom.summary import summary
from nearbayes.report import Report, TaskResult
from nearbayes.store import attempts

DUE = datetime(2030, 3, 5, tzinfo=UTC)


def fill(book, students, count):
    rng, course = random.Random(0), book.folder.course
    enrol(book, map(Person, students))
    for name, assignment in course.assignments.items():
        version = grader_version(course, name, book.folder.seed)
        for student in students:
            for number in range(count):
                tasks = tuple(
                    TaskResult(
                        t.name, rng.choice([0, t.points]), t.points, "failed", answer="0" * 16
                    )
                    for t in assignment.tasks
                )
                files, at = {f"{name}.py": b"#%d" % number}, DUE + timedelta(rng.uniform(-9, 1))
                attempt = attempts.insert(book.database, student, name, files, at, "site")
                attempts.save_report(
                    book.database, attempt, Report(student, name, tasks), "", version
                )


def processor_time(*command, cwd):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *command], cwd=cwd, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--attempts", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = init_class(Path(scratch), None, "en", late_percent=10)
        with open_class(folder) as book:
            for name in folder.course.names:
                release(book, name, "benchmark", due=DUE)
        with open_record(folder) as book:
            with book.database.transaction():
                fill(book, [f"s{n}" for n in range(options.students)], options.attempts)
            started, people = time.process_time(), book.people()
            for name in book.releases():
                summary(book, name, people)
            print(f"every assignment's summary: {time.process_time() - started:.2f} s")
        print(
            f"import nbgrader.api: {processor_time('-c', 'import nbgrader.api', cwd=scratch):.2f} s"
        )
        for label, *command in (
            ("first writing of nbgrader's files", "report", "knn"),
            ("class grade, nothing new", "grade", "knn"),
            ("class report", "report", "knn"),
            ("class mark", "mark", "knn", "s0", "k_nearest", "1"),
            ("class extend", "extend", "knn", "s0", "--days", "1"),
        ):
            seconds = processor_time("-m", "nearbayes", "class", *command, cwd=scratch)
            print(f"{label}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
