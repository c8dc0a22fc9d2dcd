"""Times the `class` commands on a synthetic term whose reports are made up.

    python benchmarks/record.py [--students 200 2000] [--attempts 2]

Every student has that many attempts at each built-in assignment. Times are processor time, and
leave out all that a grader does, such as the search for mistakes' lines in `class return`.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from classes import sources
from click.testing import CliRunner
from timing import use_our_environment

from nearbayes.adapters.nbgrader.creation import init_class
from nearbayes.adapters.nbgrader.mirror.sync import open_class, open_record
from nearbayes.adapters.nbgrader.release import release
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.sources import grader_version
from nearbayes.cli.main import nearbayes
from nearbayes.report import Report, TaskResult
from nearbayes.store import attempts

DUE = datetime(2030, 3, 5, tzinfo=UTC)
STEPS = {
    "grade, nothing new": "grade knn",
    "report": "report knn",
    "mark": "mark knn s0 k_nearest 1",
    "extend": "extend knn s0 --days 1",
    "import a mark for everyone": "marks knn marks.csv",
    "export": "export knn -o grades.xlsx",
    "fill an LMS's sheet": "export knn --into roster.csv",
    "similar": "similar knn",
    "category": "category Homework --weight 40 --drop 2",
    "excuse": "excuse knn s2",
    "read excuses from an LMS's sheet": "excuse knn --sheet excused.csv",
    "total": "total",
    "backup": "backup ../backup-{size}.zip",
    "log": "log",
    "drop": "drop s1",
}


def fill(book, work, count):
    rng, course = random.Random(0), book.folder.course
    for name, assignment in course.assignments.items():
        version = grader_version(course, name, book.folder.seed)
        for student, source in work.items():
            for number in range(count):
                scores = ((task, rng.choice([0, task.points])) for task in assignment.tasks)
                tasks = (TaskResult(t.name, n, t.points, "failed", answer="0") for t, n in scores)
                report = Report(student, name, tuple(tasks), file=f"{name}.py")
                files = {report.file: f"{source}#{number}".encode()}
                at = DUE + timedelta(rng.uniform(-9, 1))
                attempt = attempts.insert(book.database, student, name, files, at, "site")
                attempts.save_report(book.database, attempt, report, source, version)


def write_inputs(root, work):
    rows = (f"Name{n} Family,{n + 1000},{student},{student},A\n" for n, student in enumerate(work))
    (root / "roster.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(rows)
    )
    (root / "marks.csv").write_text("id,k_nearest\n" + "".join(f"{s},0.5\n" for s in work))
    excused = "".join(f"{s},{'' if n % 10 else 'EX'}\n" for n, s in enumerate(work))
    (root / "excused.csv").write_text("id,knn\n" + excused)
    with zipfile.ZipFile(root / "download.zip", "w") as archive:
        for n, source in enumerate(work.values()):
            archive.writestr(f"familyname{n}_{n + 1000}_{n + 9000}_knn.py", source)


def processor_time(*command, cwd):
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, *command], cwd=cwd, check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before


def time_regrading(folder):
    """Time `class grade --force` in this process, with a grader that takes no time."""
    tasks = folder.course.assignment("knn").tasks
    passed = (TaskResult(t.name, t.points, t.points, "passed") for t in tasks)
    report = Report("", "knn", tuple(passed), file="knn.py")
    command = ["class", "-C", str(folder.root), "grade", "knn", "--force", "--jobs", "1"]
    with (
        patch("nearbayes.classroom.grading.open_class_grader"),
        patch("nearbayes.classroom.grading._grade", lambda *_: (report, "")),
    ):
        before = time.process_time()
        assert CliRunner().invoke(nearbayes, command).exit_code == 0
        return time.process_time() - before


def time_class(root, size, count):
    def timed(command):
        return processor_time("-m", "nearbayes", "class", *command.split(), cwd=root)

    folder = ClassFolder(root)
    written = sources(folder.course, folder.course.assignment("knn"), size, 0.5)
    work = {f"s{n}": source for n, (_, source) in enumerate(written)}
    write_inputs(root, work)
    times = {"roster": timed("roster roster.csv")}
    with open_record(folder) as book, book.database.transaction():
        fill(book, work, count)
    times["writing nbgrader's files"] = timed("report knn")
    times |= {label: timed(command.format(size=size)) for label, command in STEPS.items()}
    times["regrade"] = time_regrading(folder)  # every task passes, so `return` searches nothing
    times["return"] = timed("return knn")
    times["collect an LMS's zip"] = timed("collect knn download.zip")
    folder.store_path.unlink()
    return times | {"adopt nbgrader's files": timed("init . --rebuild")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[200, 2000], metavar="N")
    parser.add_argument("--attempts", type=int, default=2)
    options = parser.parse_args()
    use_our_environment()
    with tempfile.TemporaryDirectory() as scratch:
        folder = init_class(Path(scratch, "template"), None, "en", late_percent=10)
        with open_class(folder) as book:
            for name in folder.course.names:
                release(book, name, "benchmark", due=DUE)
        bare = min(processor_time("-c", "import nbgrader.api", cwd=scratch) for _ in range(2))
        copies = {n: shutil.copytree(folder.root, Path(scratch, str(n))) for n in options.students}
        columns = [time_class(root, size, options.attempts) for size, root in copies.items()]
    print(f"import nbgrader.api: {bare:.2f} s")
    print(f"{'students':33}", *(f"{size:7}" for size in copies))
    for label in columns[0]:
        print(f"{label:33}", *(f"{column[label]:7.2f}" for column in columns))


if __name__ == "__main__":
    main()
