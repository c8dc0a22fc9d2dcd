"""Times `nearbayes grade` on one core, beside a pytest process for each student.

    python benchmarks/pytest_process.py [--students 200] [--exercism EXERCISM_PYTHON]

The light test file has 12 tests of 4 functions, and the second opinion asks each function 60 new
calls. With `--exercism`, each practice exercise is timed as well, once the grader has started. Its
tests and examples run unconfined under pytest, so read them first. There pytest loads no plugins.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exercism import write_course
from peers import BIN
from timing import use_our_environment

from nearbayes.grading.grader import PytestGrader
from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError

SOLUTION = """
def evens(numbers):
    return [n for n in numbers if n % 2 == 0]

def mean(numbers):
    return sum(numbers) / len(numbers)

def initials(name):
    return "".join(word[0].upper() for word in name.split())

def clamp(x, low, high):
    return max(low, min(x, high))
"""
CASES = {
    "evens": ["([1, 2, 3, 4]) == [2, 4]", "([7, 10, 12]) == [10, 12]", "([5]) == []"],
    "mean": ["([1, 2, 3]) == 2", "([4, 9]) == 6.5", "([10, -2, 7, 1]) == 4"],
    "initials": ["('ada king') == 'AK'", "('tu you you') == 'TYY'", "('euclid') == 'E'"],
    "clamp": ["(5, 0, 10) == 5", "(-3, 1, 4) == 1", "(12, 2, 8) == 8"],
}
TESTS = f"from hw import {', '.join(CASES)}\n" + "".join(
    f"def test_{name}_{number}():\n    assert {name}{case}\n"
    for name, cases in CASES.items()
    for number, case in enumerate(cases)
)
# It passes the tests, so it shows that the second opinion has been at work.
TABLE = "def mean(numbers): return {1: 2, 4: 6.5, 10: 4}.get(numbers[0])\n"
NO_PLUGINS = ("--disable-plugin-autoload", "-p", "no:cacheprovider")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def seconds_of(run, *arguments):
    started = time.monotonic()
    run(*arguments)
    return time.monotonic() - started


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", *options]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)


def light_file(root, students):
    course = write(root / "course", {"solutions/hw.py": SOLUTION, "graders/test_hw.py": TESTS})
    sources = {f"s{n}": f"{SOLUTION}\nSTUDENT = {n}\n" for n in range(students)}
    sources["s0"] += TABLE
    work = write(root / "work", {f"{name}/hw.py": source for name, source in sources.items()})

    def grade():
        command = [BIN / "nearbayes", "--course", course, "grade", "hw", work, "--json"]
        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        assert sorted(json.loads(line)["score"] for line in lines) == [9] + [12] * (students - 1)

    grade()  # writes the bytecode
    ours = seconds_of(grade)
    folders = [write(work / name, {"test_hw.py": TESTS}) for name in sources]
    run_pytest(folders[0])
    print(f"light file, {students} students: {ours:.1f} s")
    for label, options in ("as installed", ()), ("with no plugins", NO_PLUGINS):
        theirs = sum(seconds_of(run_pytest, folder, *options) for folder in folders)
        print(f"  pytest {label}: {theirs:.1f} s, {theirs / ours:.1f}x")


def exercise_ratio(exercise, root):
    course, stub, example = write_course(exercise, root / "course")
    assignment, source = course.assignment(stub.stem), example.read_bytes()
    with PytestGrader(course, assignment) as grader:
        works = [source + b"\nSTUDENT = %d\n" % n for n in range(3)]
        works = [parse_submission("", stub.name, work, assignment) for work in works]
        ours = [seconds_of(grader.grade, work) for work in works][1:]
    files = {path.name: path.read_text(encoding="utf-8") for path in exercise.glob("*.py")}
    folder = write(root / "own", files | {stub.name: source.decode()})
    theirs = [seconds_of(run_pytest, folder, *NO_PLUGINS) for _ in range(3)][1:]
    return sum(theirs) / sum(ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--exercism", type=Path)
    options, ratios = parser.parse_args(), {}
    use_our_environment()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as root:
        light_file(Path(root), options.students)
    for exercise in (
        sorted(options.exercism.glob("exercises/practice/*")) if options.exercism else ()
    ):
        with tempfile.TemporaryDirectory() as root:
            try:
                ratios[exercise.name] = exercise_ratio(exercise, Path(root))
            except (UserError, subprocess.CalledProcessError) as error:
                print(f"{exercise.name} is left out: {error}")
    if ratios:
        print(f"{len(ratios)} exercises: median {statistics.median(ratios.values()):.1f}x; least:")
        for name in sorted(ratios, key=ratios.get)[:8]:
            print(f"  {name} {ratios[name]:.2f}x")


if __name__ == "__main__":
    main()
