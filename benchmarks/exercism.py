"""Grade the practice exercises of github.com/exercism/python with their test files unchanged.

    python benchmarks/exercism.py EXERCISM_PYTHON [EXERCISE ...]

An exercise counts if its example earns full marks, and its stub fewer.
A task that is held earns nothing. The test files are imported in this process, which is not
confined, so read them first.
"""

import argparse
import json
import shutil
import tempfile
import time
from pathlib import Path

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.report import GraderError
from nearbayes.submission.reader import parse_submission
from nearbayes.text import UserError


def write_course(exercise: Path, root: Path) -> tuple[Course, Path, Path]:
    """Make a course of one exercise, and return it with the exercise's stub and its example."""
    files = json.loads((exercise / ".meta/config.json").read_bytes())["files"]
    stub, example = exercise / files["solution"][0], exercise / files["example"][0]
    for folder in ("solutions", "graders"):
        (root / folder).mkdir(parents=True)
    shutil.copy(example, root / "solutions" / stub.name)
    for path in set(exercise.glob("*.py")) - {stub}:
        name = f"test_{stub.name}" if path.name == files["test"][0] else path.name
        shutil.copy(path, root / "graders" / name)
    return Course(root), stub, example


def scores(exercise: Path, root: Path) -> tuple[float, float, float]:
    """The points of an exercise, and the scores of its example and its stub."""
    course, stub, example = write_course(exercise, root)
    assignment = course.assignment(stub.stem)
    with PytestGrader(course, assignment) as grader:
        works = (
            parse_submission("", stub.name, p.read_bytes(), assignment) for p in (example, stub)
        )
        return assignment.points, *(grader.grade(work).score for work in works)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("exercises", nargs="*")
    options = parser.parse_args()
    practice = options.repository / "exercises/practice"
    exercises = [practice / name for name in options.exercises] or sorted(practice.iterdir())
    good, started = 0, time.monotonic()
    for exercise in exercises:
        with tempfile.TemporaryDirectory() as root:
            try:
                points, example, stub = scores(exercise, Path(root))
            except (UserError, GraderError) as error:
                print(f"{exercise.name}: {error}", flush=True)
                continue
        good += stub < example == points
        if stub or example != points:
            print(f"{exercise.name}: example {example:g}, stub {stub:g}, of {points:g}", flush=True)
    print(f"{good} of {len(exercises)}, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
