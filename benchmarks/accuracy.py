"""How right the marks and the mistake names are, on the synthetic corpus in tests/corpus.

python benchmarks/accuracy.py [ASSIGNMENT...] [--seeds 20] [--wrong-seeds 3]
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from samples import LEAKS, cases, right_solutions, submission, wrong_cases

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader


def try_right(grader, assignment, seed, tally):
    whole = [(style, source, ()) for style, source in right_solutions(assignment.name).items()]
    single = [(case.place, case.source, [case.task]) for case in cases(assignment.name, "unusual")]
    for place, source, only in whole + single:
        tally["right answers graded"] += 1
        if failed := grader.grade(submission(assignment, source), only).next_task:
            tally["FALSE FAILS"] += 1
            print(f"FALSE FAIL {assignment.name} {place} seed {seed}: {failed.message('en')}")


def try_wrong(grader, assignment, tally, times):
    for case in wrong_cases(assignment.name):
        started = time.perf_counter()
        (result,) = grader.grade(submission(assignment, case.source), [case.task]).tasks
        times.append(time.perf_counter() - started)
        if result.status == "passed":
            verdict = "FULL MARKS"
        elif not case.mistake:
            verdict = "uncatalogued, given a name" if result.mistake else "uncatalogued, unnamed"
        elif result.mistake == case.mistake:
            verdict = "named"
        else:
            verdict = "misnamed" if result.mistake else "unnamed"
        tally[verdict] += 1
        if (case.mistake in LEAKS) != (result.mistake in LEAKS):
            tally["LEAK MISSED" if case.mistake in LEAKS else "FALSE LEAK"] += 1
        tally["leaks"] += case.mistake in LEAKS
        if verdict not in ("named", "uncatalogued, unnamed"):
            print(f"{verdict}: {case.place} {case.task} {case.mistake} -> {result.mistake}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, default=1, help="seeds for the right solutions")
    parser.add_argument("--wrong-seeds", type=int, default=1, help="seeds for the wrong ones")
    options = parser.parse_args()
    course, total = Course(), Counter()
    for name in options.names or course.assignments:
        assignment, tally, times = course.assignment(name), Counter(), []
        for seed in range(max(options.seeds, options.wrong_seeds)):
            with PytestGrader(course, assignment, seed) as grader:
                if seed < options.seeds:
                    try_right(grader, assignment, seed, tally)
                if seed < options.wrong_seeds:
                    try_wrong(grader, assignment, tally, times)
        print(f"== {name}: {dict(+tally)}", flush=True)
        if times:
            median, longest = statistics.median(times), max(times)
            print(f"== a wrong task, graded and diagnosed: {median:.2f} s; at most {longest:.2f} s")
        total += tally
    print(f"== all: {dict(total)}")


if __name__ == "__main__":
    main()
