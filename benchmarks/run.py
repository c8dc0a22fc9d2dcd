"""Times nearbayes beside stock nbgrader, otter and one pytest process per student.

    python benchmarks/run.py [ASSIGNMENT...] [--only grade check commands scale] [OPTION...]

Every side makes the same calls of the same submissions. The others are slow, so their time for a
larger class is worked out from 20 students, except on the --in-full assignment.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import peers
import psutil
from classes import record_calls, sources
from peers import BIN, timed

from nearbayes.course import Course

CLASS, SAMPLE = 200, 20
WRONG_SHARES = {"right": 0.0, "half-wrong": 0.5}
PARTS = ("grade", "check", "commands", "scale")


def hand_in(folder, assignment, students):
    for student, source in students:
        peers.plain_notebook(folder / student / f"{assignment.name}.ipynb", source)
    return folder


def ours(folder, assignment, students, all_right=False):
    command = [BIN / "nearbayes", "grade", assignment.name, hand_in(folder, assignment, students)]
    started = time.perf_counter()
    output = subprocess.run([*command, "--json"], capture_output=True, check=True).stdout
    seconds = time.perf_counter() - started
    scores = [json.loads(line)["score"] for line in output.splitlines()]
    assert len(scores) == len(students)
    assert not all_right or set(scores) == {assignment.points}
    return seconds


def time_a_class(course, assignment, folder, options):
    calls = record_calls(course, assignment, recording := folder / "calls.pickle")
    size = options.students
    sample = size if assignment.name == options.in_full else min(size, SAMPLE)

    def nbgrader(folder, students):
        """Its start-up counts once, however many students the time is worked out for."""
        stock = peers.Nbgrader(folder, assignment, recording)
        if len(students) == size:
            return stock.grade(students)
        one, all_of_them = stock.grade(students[:1]), stock.grade(students)
        return one + (all_of_them - one) / (len(students) - 1) * (size - 1)

    def peer(name, folder, students):
        if name == "nbgrader":
            return nbgrader(folder, students)
        run = peers.otter if name == "otter" else peers.pytest_each
        return run(folder, assignment, recording, students) * size / len(students)

    ours(folder / "warm", assignment, list(sources(course, assignment, 2, 0.5)))  # for bytecode
    times = {}
    for label in options.classes:
        students = list(sources(course, assignment, size, WRONG_SHARES[label]))
        own = ours(folder / label, assignment, students, all_right=label == "right")
        if not (times and options.peers_once):
            times = {n: peer(n, folder / f"{n} {label}", students[:sample]) for n in options.peers}
            basis = f"from {sample} {label}"
        others = "  ".join(f"{name} {t:.0f} s ({t / own:.1f}x)" for name, t in times.items())
        heading = f"{assignment.name:12} {size} {label:10} {calls:3} calls"
        print(f"{heading}  ours {own:.2f} s  {others}  [{basis}]", flush=True)


def median(run, times=5):
    """The median of several runs, after one that does not count."""
    return statistics.median([run() for _ in range(times + 1)][1:])


def time_check(course, assignment, folder, options):
    (student,) = sources(course, assignment, 1)
    (work := folder / f"{assignment.name}.py").write_text(student[1], encoding="utf-8")
    check = median(lambda: timed("nearbayes", "check", work))
    line = f"{assignment.name:12} check, cold: {check:.2f} s"
    if "nbgrader" in options.peers:
        record_calls(course, assignment, recording := folder / "calls.pickle")
        nbgrader = peers.Nbgrader(folder / "nbgrader", assignment, recording)
        validate = median(lambda: nbgrader.validate(student), 3)
        line += f"  nbgrader validate {validate:.2f} s ({validate / check:.1f}x)"
    print(line, flush=True)


def time_commands(course, folder):
    student, wrong = sources(course, course.assignment("knn"), 2, wrong_share=0.5)
    (work := folder / "knn.py").write_text(student[1], encoding="utf-8")
    for command in ("--help", "quiz", "progress"):
        print(f"{command}: {median(lambda c=command: timed('nearbayes', c)):.2f} s")
    command = [BIN / "nearbayes", "check", work, "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watcher:
        watcher.stdout.readline()

        def save(source):
            started = time.perf_counter()
            work.write_text(f"{source}# {started}", encoding="utf-8")
            watcher.stdout.readline()
            return time.perf_counter() - started

        for label, (_, source) in ("right", student), ("wrong", wrong):
            print(
                f"check --watch, save to verdict, {label}: {median(lambda s=source: save(s)):.2f} s"
            )
        watcher.terminate()


def time_ten_classes(course, folder):
    assignment = course.assignment("knn")
    for count in (CLASS, 10 * CLASS):
        work = hand_in(folder / str(count), assignment, sources(course, assignment, count, 0.5))
        started, peak = time.perf_counter(), 0
        run = psutil.Popen([BIN / "nearbayes", "grade", "knn", work], stdout=subprocess.DEVNULL)
        while True:
            with suppress(psutil.TimeoutExpired):
                assert run.wait(0.5) == 0
                break
            with suppress(psutil.Error):  # a worker may end while it is being measured
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
        seconds = time.perf_counter() - started
        print(f"{count} students, half wrong: {seconds:.1f} s, {peak / 2**20:.0f} MB in all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--students", type=int, default=CLASS)
    parser.add_argument("--classes", nargs="+", choices=WRONG_SHARES, default=list(WRONG_SHARES))
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=("nbgrader", "pytest", "otter"),
        default=["nbgrader", "pytest"],
    )
    parser.add_argument("--in-full", help="the assignment on which the peers grade every student")
    parser.add_argument(
        "--peers-once",
        action="store_true",
        help="time the peers on the first class only. Of wrong work they would make the same "
        "calls, and also write tracebacks.",
    )
    options, course = parser.parse_args(), Course()
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NEARBAYES_HOME"] = scratch

        def folder():
            return Path(tempfile.mkdtemp(dir=scratch))

        for assignment in map(course.assignment, options.names or course.assignments):
            if "grade" in options.only:
                time_a_class(course, assignment, folder(), options)
            if "check" in options.only:
                time_check(course, assignment, folder(), options)
        if "commands" in options.only:
            time_commands(course, folder())
        if "scale" in options.only:
            time_ten_classes(course, folder())


if __name__ == "__main__":
    main()
