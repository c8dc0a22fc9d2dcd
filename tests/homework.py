"""Homework for the `distances` assignment, and ways to hand it in."""

import json
import subprocess
import sys

import pytest

from nearbayes.sandbox.confinement import why_unconfinable

FUNCTIONS = {
    "euclidean": """\
def euclidean(x, y):
    return math.dist(x, y)
""",
    "manhattan": """\
def manhattan(x, y):
    return sum(abs(a - b) for a, b in zip(x, y, strict=True))
""",
    "minkowski": """\
def minkowski(x, y, p):
    gaps = [abs(float(a - b)) for a, b in zip(x, y, strict=True)]
    if p < 1:
        raise ValueError
    return max(gaps) if p == math.inf else sum(gap**p for gap in gaps) ** (1 / p)
""",
    "pairwise_distances": """\
def pairwise_distances(A, B, p=2):
    return [[minkowski(a, b, p) for b in B] for a in A]
""",
}
needs_confinement = pytest.mark.skipif(
    bool(why_unconfinable()), reason=f"no confinement: {why_unconfinable()}"
)


def script(top="", end="", **functions):
    """Right answers, but for the functions given. `top` starts on line 2."""
    return "\n".join(["import math", top, *{**FUNCTIONS, **functions}.values(), end])


def manhattan_that(*lines):
    """Runs these lines and then gives the right answer."""
    head, rest = FUNCTIONS["manhattan"].split("\n", 1)
    return "\n".join([head, *(f"    {line}" for line in lines), rest])


def notebook(*cells, **fields):
    cells = [{"cell_type": "code", "source": c} if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": cells, **fields}, ensure_ascii=False)


def lost(report):
    """The tasks without full marks, by name."""
    return {task.name: task for task in report.tasks if task.score < task.max_score}


def notes(report):
    return "\n".join(note.en for note in report.notes)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def nearbayes(*args, python=sys.executable, before="", **options):
    """Run the command. `before` is Python that runs first, in the same process."""
    program = f"{before}\nfrom nearbayes.cli.main import main\nmain()"
    command = [python, "-P", "-c", program, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240, **options)


def reports(result):
    assert result.stdout, result.stderr
    return {r["student"]: r for r in map(json.loads, result.stdout.splitlines())}
