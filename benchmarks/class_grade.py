"""Times `nearbayes class grade` on synthetic classes, beside stock nbgrader with a kernel.

    python benchmarks/class_grade.py [ASSIGNMENT] [--students 200 2000] [--stock 20] [--wrong 0.5]

That share of each class has a mistake. Our time is the whole command's, with the gradebook and the
feedback pages; nbgrader's is `autograde` alone, making the same calls. Unless --stock is the whole
of the smallest class, nbgrader's time for it is worked out from one student and from that sample.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import peers
from classes import record_calls, sources
from peers import timed
from timing import measured, sample_size, stock_line, use_our_environment

from nearbayes.course import Course


def time_ours(template, name, students):
    folder = shutil.copytree(template, Path(tempfile.mkdtemp(dir=template.parent), "class"))
    for student, source in students:
        peers.plain_notebook(folder / "submitted" / student / name / f"{name}.ipynb", source)
    plain = measured(timed, "nearbayes", "grade", name, "submitted", cwd=folder)
    steps = "grade", "grade", "report"
    seconds = [measured(timed, "nearbayes", "class", step, name, cwd=folder) for step in steps]
    assert len(list(folder.glob("feedback/*/*/*.html"))) == len(students)
    return plain, *seconds


def compare_stock(course, assignment, folder, students, sample, ours):
    record_calls(course, assignment, recording := folder / "calls.pickle")
    nbgrader = peers.Nbgrader(folder / "nbgrader", assignment, recording)
    return stock_line(lambda n: measured(nbgrader.grade, students[:n]), sample, len(students), ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="knn")
    parser.add_argument("--students", type=int, nargs="+", default=[200, 2000], metavar="N")
    parser.add_argument("--stock", type=sample_size, default=20, help="0 leaves it out")
    parser.add_argument("--wrong", type=float, default=0.5, metavar="SHARE")
    options, course = parser.parse_args(), Course()
    name, assignment = options.name, course.assignment(options.name)
    use_our_environment()
    sizes = sorted(options.students)
    classes = [list(sources(course, assignment, size, options.wrong)) for size in sizes]
    with tempfile.TemporaryDirectory() as scratch:
        template = Path(scratch, "template")
        timed("nearbayes", "class", "init", template)
        timed("nearbayes", "class", "release", name, cwd=template)
        time_ours(template, name, classes[0][:4])  # writes the bytecode
        smallest = None
        for students in classes:
            plain, first, again, report = time_ours(template, name, students)
            smallest = smallest or first
            print(f"{name}, {len(students)} students: class grade {first}")
            print(f"  the same files with `grade`, which keeps no record: {plain}")
            print(f"  nothing new {again}, class report {report}", flush=True)
        if options.stock:
            sample = classes[0], options.stock
            print(compare_stock(course, assignment, Path(scratch), *sample, smallest))


if __name__ == "__main__":
    main()
