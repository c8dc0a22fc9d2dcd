"""Times nearbayes beside stock nbgrader, otter and one pytest process per student.

    python benchmarks/run.py [ASSIGNMENT...] [--in-full knn] [--only grade latency scale]

Every side makes the same calls of the same submissions. The others are slow, so except on the
--in-full assignment their time for 200 students is worked out from a few.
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

CLASS, SAMPLE = 200, 6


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


def time_a_class(course, assignment, folder, in_full):
    calls = record_calls(course, assignment, recording := folder / "calls.pickle")
    right = list(sources(course, assignment, CLASS))
    mixed = list(sources(course, assignment, CLASS, wrong_share=0.5))
    nbgrader = peers.Nbgrader(folder / "nbgrader", assignment, recording)

    def stock(students, in_full):
        if in_full:
            return nbgrader.grade(students)
        one, more = nbgrader.grade(students[:1]), nbgrader.grade(students[: SAMPLE + 1])
        return one + (more - one) / SAMPLE * (CLASS - 1)

    ours(folder / "warm", assignment, mixed[:4])  # writes the bytecode
    nbgrader.grade(right[:1])
    for label, students in ("right", right), ("half wrong", mixed):
        own = ours(folder / label, assignment, students, all_right=label == "right")
        some = students if in_full else students[: 2 * SAMPLE]
        each = peers.pytest_each(folder / f"pytest {label}", assignment, recording, some)
        times = {
            "nbgrader": stock(students, in_full and label == "right"),
            "pytest": each * CLASS / len(some),
        }
        if in_full and label == "right":
            times["otter"] = (
                peers.otter(folder / "otter", assignment, recording, right[:3]) * CLASS / 3
            )
        others = "  ".join(f"{name} {t:.0f} s ({t / own:.1f}x)" for name, t in times.items())
        print(
            f"{assignment.name:12} {label:10} {calls:3} calls  ours {own:.1f} s  {others}",
            flush=True,
        )


def time_one_student(course, folder):
    assignment = course.assignment("knn")
    record_calls(course, assignment, recording := folder / "calls.pickle")
    student, wrong = sources(course, assignment, 2, wrong_share=0.5)
    (work := folder / "knn.py").write_text(student[1], encoding="utf-8")
    nbgrader = peers.Nbgrader(folder / "nbgrader", assignment, recording)

    def median(run, times=7):
        return statistics.median([run() for _ in range(times + 1)][1:])

    check = median(lambda: timed("nearbayes", "check", work))
    validate = median(lambda: nbgrader.validate(student), 3)
    print(
        f"check, cold: {check:.2f} s  nbgrader validate {validate:.1f} s ({validate / check:.1f}x)"
    )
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
    parser.add_argument("--in-full", default="knn")
    parser.add_argument("--only", nargs="+", default=["grade", "latency", "scale"])
    options, course = parser.parse_args(), Course()
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NEARBAYES_HOME"] = scratch

        def folder():
            return Path(tempfile.mkdtemp(dir=scratch))

        for name in (options.names or course.assignments) if "grade" in options.only else ():
            time_a_class(course, course.assignment(name), folder(), name == options.in_full)
        if "latency" in options.only:
            time_one_student(course, folder())
        if "scale" in options.only:
            time_ten_classes(course, folder())


if __name__ == "__main__":
    main()
