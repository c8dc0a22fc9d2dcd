import json
import random
import re
from pathlib import Path

import pytest
from classroom.kit import COURSE, written

from nearbayes.classroom.similarity.given import stub_and_model
from nearbayes.classroom.similarity.ranking import MODEL_ANSWER, SharedFailure, similar_pairs
from nearbayes.classroom.similarity.shapes import describe
from nearbayes.course import Course
from nearbayes.report import Report, TaskResult
from nearbayes.submission.pick import read_files

KNN = COURSE.assignment("knn")
STUB, MODEL = stub_and_model(COURSE, KNN)
CORPUS = Path(__file__).parents[1] / "corpus/right/knn"
LOOPS, UNTIDY, VECTORISED = (path.read_text() for path in sorted(CORPUS.glob("*.py")))
ORIGINAL = """\
def vote(labels, weights):
    tally = {}
    best = None
    for label, weight in zip(labels, weights):
        tally[label] = tally.get(label, 0) + weight
        if best is None or tally[label] > tally[best]:
            best = label
    return best

def spread(values):
    low = min(values)
    return max(values) - low
"""
DISGUISED = '''\
# All my own work
def width(xs):
    """How far apart they lie."""
    smallest = min(xs)
    print("debug", smallest)
    answer = max(xs) - smallest
    return answer


def winner(ys: list, ws):
    top = None  # nobody yet
    unused = 0
    seen = {}
    for y, w in zip(ys,
                    ws):
        seen[y] = w + seen.get(y, 0)
        if seen[top] < seen[y] or top is None:
            top = y
    return top
'''


def ranked(sources, reports=None, stub=STUB):
    work = [
        (read_files(student, {"knn.py": text.encode()}, KNN), (reports or {}).get(student))
        for student, text in sources.items()
    ]
    return similar_pairs(KNN, work, stub, MODEL)


def crowd(source, count=24):
    return {f"s{number}": source for number in range(count)}


def test_a_disguised_copy_outranks_identical_ordinary_answers():
    sources = crowd(VECTORISED) | {"ann": ORIGINAL, "bob": DISGUISED}
    first, *others = ranked(sources)
    assert first.students == ("ann", "bob")
    assert all(MODEL_ANSWER in pair.students for pair in others)
    lines = [((a.first, a.last), (b.first, b.last)) for a, b in first.passages]
    assert lines == [((1, 8), (10, 19)), ((10, 12), (2, 7))]
    assert first.passages[1][0].place.en == "knn.py:10"


def test_a_disguise_changes_no_shape_and_another_operator_does():
    def shapes(source):
        return sorted(line.features[0] for line in describe(source, ()))

    assert shapes(ORIGINAL) == shapes(DISGUISED)
    assert shapes(ORIGINAL) != shapes(ORIGINAL.replace("- low", "+ low"))


def test_the_stub_is_no_evidence_even_if_few_have_it():
    sources = crowd(VECTORISED) | {"ann": STUB.source, "bob": STUB.source}
    assert not any({"ann", "bob"} & set(pair.students) for pair in ranked(sources))


def test_copies_of_the_model_answer_are_not_paired_with_each_other():
    renamed = re.sub(r"\bX_train\b", "rows", MODEL.source)
    sources = {"ann": renamed, "bob": MODEL.source, "cy": LOOPS, "di": UNTIDY, "ed": VECTORISED}
    pairs = [pair.students for pair in ranked(sources)]
    assert pairs[:2] == [("ann", MODEL_ANSWER), ("bob", MODEL_ANSWER)]
    assert ("ann", "bob") not in pairs


def test_only_an_unusual_wrong_output_is_evidence():
    def failing(behaviour):
        return Report("", "knn", (TaskResult("knn_predict", 0, 4, "failed", behaviour=behaviour),))

    sources = crowd(STUB.source)
    reports = dict.fromkeys(sources, failing("usual")) | dict.fromkeys(("s1", "s2"), failing("odd"))
    (pair,) = ranked(sources, reports)
    assert (pair.students, pair.failures) == (("s1", "s2"), (SharedFailure("knn_predict", 0),))


def test_the_order_of_the_class_changes_nothing():
    sources = [*crowd(LOOPS, 3).items(), ("a", ORIGINAL), ("b", DISGUISED), ("c", UNTIDY)]
    assert ranked(dict(sources)) == ranked(dict(random.Random(0).sample(sources, len(sources))))


@pytest.mark.parametrize(
    "odd",
    [
        "",
        "def f(:\n",
        "x = " + "1 + " * 400 + "1",
        "x = 0x" + "f" * 5000,
        "match x:\n  case [a]: y = a\n  case _: pass",
        "try: f()\nexcept E: g()\nfinally: h()",
        "class A:\n  async def f(s): return [lambda: f'{y!r}' async for y in s]",
    ],
    ids=range(7),
)
def test_odd_code_hides_no_copy(odd):
    sources = {"ann": f"{odd}\n{ORIGINAL}", "bob": f"{odd}\n{DISGUISED}", "cy": LOOPS, "di": odd}
    assert ranked(sources)[0].students == ("ann", "bob")


@pytest.mark.parametrize("line", range(8))
def test_a_syntax_error_in_each_function_hides_no_copy(line):
    def broken(function):
        lines = function.split("\n")
        at = min(line, len(function.strip().split("\n")) - 1)
        lines[at] += " $"
        return "\n".join(lines)

    copy = "".join(map(broken, re.split(r"(?m)^(?=def )", ORIGINAL)[1:]))
    assert ranked(crowd(VECTORISED) | {"ann": ORIGINAL, "bob": copy})[0].students == ("ann", "bob")


def test_a_notebook_assignment(tmp_path):
    def notebook(answer):
        marks = {"nbgrader": {"grade_id": "t", "grade": True, "points": 1}}
        cells = [
            {"cell_type": "markdown", "source": "Vote."},
            {"source": answer, "metadata": {"nbgrader": {"grade_id": "a", "solution": True}}},
            {"source": "for n in range(3):\n    assert vote([n], [1]) == n", "metadata": marks},
        ]
        return json.dumps({"cells": cells}).encode()

    solution = "def vote(a, b):\n    return sorted(zip(b, a))[-1][1]"
    written(tmp_path / "source/ps1/p.ipynb", notebook(solution))
    course = Course(tmp_path)
    ps1 = course.assignment("ps1")
    answers = {"ann": ORIGINAL, "bob": DISGUISED, "cy": solution, "di": "pass"}
    work = [(read_files(s, {"p.ipynb": notebook(a)}, ps1), None) for s, a in answers.items()]
    first, second, *others = similar_pairs(ps1, work, *stub_and_model(course, ps1))
    assert (first.students, second.students) == (("ann", "bob"), ("cy", MODEL_ANSWER))
    assert first.passages[0][1].place.en == "p.ipynb, cell 2, line 10"
    assert not any("di" in pair.students for pair in others)
