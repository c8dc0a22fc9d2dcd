"""Times a lecturer's own notebooks and pytest files at the usual size and at ten times it.

    python benchmarks/own_work.py [PART...]

Each figure is processor time in milliseconds, of the grader and its workers together.
"""

import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from homework import nearbayes, reports, script, write
from locate import processor_time
from notebook_samples import answer, cell, graded, hand_in, notebook, open_course
from own_courses import grade, grader_of
from samples import submission

from nearbayes.course import Course
from nearbayes.uploads.folders import read_upload
from nearbayes.uploads.lms import opened_uploads

NAMES = {
    "folder": "s{0}/distances.py",
    "plain zip": "s{0}/distances.py",
    "Canvas zip": "s{0}_1{0}_9{0}_distances.py",
    "Brightspace zip": "1{0}-77 - Name {0} - Mar 13, 2027 1159 PM/distances.py",
}


def milliseconds(run, times=1):
    started = processor_time()
    for _ in range(times):
        run()
    return (processor_time() - started) / times * 1000


def functions(count):
    return "".join(f"def f{n}(x):\n    return x + {n}\n" for n in range(count))


def notebook_cells(tests):
    return [
        made
        for n in range(tests)
        for made in (
            cell(f"Add {n}.", kind="markdown"),
            answer(f"f{n}", f"def f{n}(x):\n    return x + {n}"),
            graded(f"test_{n}", f"assert f{n}(1) == {n + 1}"),
        )
    ]


def pytest_course(folder, tests):
    lines = (f"def test_f{n}_{x}(): assert f{n}({x}) == {n + x}" for n, x in tests)
    solution = functions(max(tests)[0] + 1)
    files = {
        "solutions/hw.py": solution,
        "graders/test_hw.py": "\n".join(["from hw import *", *lines]),
    }
    return write(folder, files), solution


def cases(scale):
    return [(n, x) for n in range(4 * scale) for x in range(3)]


def one_notebook(folder, scale, has_ids=True):
    cells = notebook_cells(10 * scale)
    with open_course(folder, {"hw.ipynb": cells}) as grader:
        work = cells if has_ids else [made | {"metadata": {}} for made in cells]
        assert hand_in(grader, work).score == 10 * scale
        return milliseconds(partial(hand_in, grader, work), 30 // scale)


def one_script(folder, scale, grows="tests", is_right=True):
    root, source = pytest_course(folder, cases(scale if grows == "tests" else 1))
    source += functions(30 * scale).replace("def f", "def g") * (grows == "file")
    source = source if is_right else source.replace("x + ", "x - 1 + ")
    with grader_of(root, "hw") as grader:
        report = grade(grader, source)
        assert report.score == report.max_score * is_right
        return milliseconds(partial(grade, grader, source), 10 // scale)


def one_repair(folder, scale, grows="tests"):
    root, source = pytest_course(folder, cases(scale if grows == "tests" else 1))
    source += functions(30 * scale).replace("def f", "def g") * (grows == "file")
    work = submission(Course(root).assignment("hw"), source.replace("x + 2\n", "x - 2\n", 1))
    with grader_of(root, "hw") as grader:
        report = grader.grade(work)
        assert grader.locate(work, report).repair == source
        return milliseconds(partial(grader.locate, work, report), 2)


def command(folder, scale, suffix):
    root, source = folder / "course", notebook(notebook_cells(10))
    if suffix == ".py":
        source = pytest_course(root, cases(1))[1]
    else:
        write(root, {"source/hw/hw.ipynb": source})
    work = write(folder / "work", {f"s{n}/hw{suffix}": source for n in range(10 * scale)})

    def run():
        found = reports(nearbayes("--course", root, "grade", "hw", work, "--json"))
        assert (
            sum(report["score"] == report["max_score"] for report in found.values()) == 10 * scale
        )

    return milliseconds(run)


def reading(folder, scale, layout):
    files = {NAMES[layout].format(n): script() for n in range(200 * scale)}
    path, assignment = folder / "class.zip", Course().assignment("distances")
    if layout == "folder":
        path = write(folder, files)
    else:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)

    def run():
        with opened_uploads(path, assignment) as uploads:
            assert sum(not read_upload(u, assignment).problem for u in uploads) == len(files)

    return milliseconds(run)


PARTS = {
    "cells": {
        "a notebook of 30 cells": one_notebook,
        "the same without nbgrader's metadata": partial(one_notebook, has_ids=False),
        "`grade`, 10 notebooks": partial(command, suffix=".ipynb"),
    },
    "pytest": {
        "right work, 12 tests of 4 functions": one_script,
        "the same, all wrong": partial(one_script, is_right=False),
        "right work, 60 more lines": partial(one_script, grows="file"),
        "`grade`, 10 scripts": partial(command, suffix=".py"),
    },
    "locate": {
        "a repair, 12 tests of 4 functions": one_repair,
        "a repair, 60 more lines": partial(one_repair, grows="file"),
    },
    "read": {f"reading a {name} of 200": partial(reading, layout=name) for name in NAMES},
}


def main():
    print("| Work | Usual | Ten times |\n|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        for label, measure in PARTS[part].items():
            with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
                times = measure(Path(usual), 1), measure(Path(large), 10)
            print("| {} | {:.0f} | {:.0f} |".format(label, *times), flush=True)


if __name__ == "__main__":
    main()
