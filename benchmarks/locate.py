"""How often a wrong program is mended, or at least explained, and how long the search takes.

    python benchmarks/locate.py corpus [ASSIGNMENT...] [--every 10]
    python benchmarks/locate.py REFACTORY/data [question_1...] [--every 10]

Times are processor time, of the grader and its workers together. Each repair of a refactory
program is tested again in one unconfined process, so read that data first.
"""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from refactory import cases, passed_in_one_process, programs, write_course
from samples import submission, wrong_cases

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.grading.repair.code import lines_changed


def processor_time():
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])


def located(grader, work, report, times):
    started = processor_time()
    report = grader.locate(work, report)
    times.append(processor_time() - started)
    return report


def try_corpus(grader, assignment, every, times):
    """Yield the best help that each wrong answer gets. Only one without a name is searched."""
    for case in wrong_cases(assignment.name)[::every]:
        work = submission(assignment, case.source)
        report = grader.grade(work, [case.task])
        if (task := report.tasks[0]).mistake:
            yield "named"
            if case.mistake and case.mistake != task.mistake:
                print(f"misnamed: {case.place} {case.mistake} -> {task.mistake}")
        elif located(grader, work, report, times).tasks[0].repair:
            yield "given a line"
        elif task.status in ("error", "timeout"):
            yield "shown its own error"
        else:
            yield "only an example"
            print(f"only an example: {case.place} {case.task}")


def try_refactory(grader, assignment, question, tests, every, times):
    for _, source in [*programs(question, "wrong")][::every]:
        work = submission(assignment, source)
        report = grader.grade(work)
        if not report.next_task:
            yield "passing the tests as they are"
        elif not (repair := located(grader, work, report, times).repair):
            yield "not mended"
        elif passed_in_one_process(assignment.name, repair, tests) < len(cases(question)):
            yield "mended but for functions that are not written"
        else:
            yield "mended within 3 lines" if lines_changed(work.source, repair) <= 3 else "mended"


def summary(name, tally, times):
    shares = (f"{n} {verdict} ({n / tally.total():.1%})" for verdict, n in tally.most_common())
    took = f"median {statistics.median(times):.2f} s, longest {max(times):.1f} s" if times else ""
    print(f"== {name}: {tally.total()} wrong: {', '.join(shares)}; {took}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--every", type=int, default=1, help="take every nth program")
    options, total, all_times = parser.parse_args(), Counter(), []
    with tempfile.TemporaryDirectory() as root:
        is_corpus = options.data == "corpus"
        course = Course() if is_corpus else write_course(Path(options.data), Path(root))
        for name in options.names or course.assignments:
            assignment, times = course.assignment(name), []
            with PytestGrader(course, assignment) as grader:
                if is_corpus:
                    verdicts = try_corpus(grader, assignment, options.every, times)
                else:
                    tests = course.grader_path(name).read_text(encoding="utf-8")
                    question = Path(options.data, name)
                    verdicts = try_refactory(
                        grader, assignment, question, tests, options.every, times
                    )
                tally = Counter(verdicts)
            summary(name, tally, times)
            total, all_times = total + tally, all_times + times
    summary("all", total, all_times)


if __name__ == "__main__":
    main()
