"""Times `nearbayes class grade` on an existing nbgrader course, beside stock nbgrader.

    python benchmarks/notebook_course.py FOLDER ASSIGNMENT [--students 200] [--stock 20]

FOLDER holds `source/`, and is not changed. Its notebooks are run unconfined, so read them first.
Each synthetic student has the instructor's text in four of five answer cells, and the stub in the
rest. The two gradebooks are compared cell by cell. Unless stock grades the whole class, its time is
worked out from one student and from the sample, which must have at least 20.
"""

import argparse
import json
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from peers import KERNEL, timed
from timing import measured, sample_size, stock_line, use_our_environment

SCORES = """
    SELECT student_id, notebook.name, base_cell.name, auto_score FROM grade
    JOIN base_cell ON base_cell.id = cell_id
    JOIN notebook ON notebook.id = base_cell.notebook_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id"""


def released_course(source, folder):
    """A course with this one assignment, in the present metadata schema and for this Python."""
    copy = shutil.copytree(source, folder / "source" / source.name, copy_function=shutil.copyfile)
    for path in copy.glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        path.write_text(json.dumps(notebook | {"metadata": KERNEL}))
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'bench'\n")
    timed("nbgrader", "update", copy, cwd=folder)
    timed("nbgrader", "generate_assignment", source.name, cwd=folder)
    return folder


def answers(path):
    notebook = json.loads(path.read_bytes())
    marks = ((cell["metadata"].get("nbgrader", {}), cell) for cell in notebook["cells"])
    return notebook, {mark["grade_id"]: cell for mark, cell in marks if mark.get("solution")}


def with_class(course, name, size):
    """A copy of the course with this many submissions, no two of which are the same."""
    folder = shutil.copytree(course, Path(tempfile.mkdtemp(dir=course.parent), "class"))
    for number in range(size):
        chance, work = random.Random(number), folder / "submitted" / f"s{number:04}" / name
        shutil.copytree(course / "release" / name, work)
        for path in sorted(work.glob("*.ipynb")):
            notebook, cells = answers(path)
            solved = answers(course / "source" / name / path.name)[1]
            for key, cell in cells.items():
                if chance.random() < 0.8:
                    cell["source"] = "".join(solved[key]["source"]) + f"\n# {number}"
            path.write_text(json.dumps(notebook))
    return folder


def scores(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as book:
        return {tuple(key): score for *key, score in book.execute(SCORES)}


def grade_ours(course, name, size):
    folder = with_class(course, name, size)
    timed("nearbayes", "class", "init", folder)
    return measured(timed, "nearbayes", "class", "grade", name, cwd=folder), scores(folder)


def grade_stock(course, name, found, size):
    """Return the time, and add the scores to those `found`."""
    folder = with_class(course, name, size)
    time = measured(timed, "nbgrader", "autograde", name, cwd=folder)
    found |= scores(folder)
    return time


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name")
    parser.add_argument("--students", type=int, default=200, metavar="N")
    parser.add_argument("--stock", type=sample_size, default=20, help="0 leaves it out")
    options = parser.parse_args()
    name, size = options.name, options.students
    use_our_environment()
    with tempfile.TemporaryDirectory() as scratch:
        course = released_course(options.folder / "source" / name, Path(scratch, "course"))
        grade_ours(course, name, 1)  # writes the bytecode
        ours, our_scores = grade_ours(course, name, size)
        print(f"class grade, {size} students: {ours}", flush=True)
        if not options.stock:
            return
        stock = partial(grade_stock, course, name, stock_scores := {})
        print(stock_line(stock, options.stock, size, ours))
        differing = {key: s for key, s in stock_scores.items() if our_scores.get(key, "none") != s}
        print(f"{len(stock_scores) - len(differing)} of {len(stock_scores)} scores are the same")
        for key, score in differing.items():
            print(*key, f"nbgrader: {score}, nearbayes: {our_scores.get(key, 'none')}")


if __name__ == "__main__":
    main()
