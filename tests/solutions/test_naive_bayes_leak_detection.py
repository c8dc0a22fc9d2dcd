"""Every vocabulary leak is called a leak, whatever else is wrong, and no other bug is."""

import pytest
from samples import submission

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader

COURSE = Course()
ASSIGNMENT = COURSE.assignment("naive_bayes")

HOMEWORK = """
import random
import numpy as np

SEEN, CALLS = set(), []

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    CALLS.append(1)
    train, tests = ([{tokens} for text in texts] for texts in (train_texts, test_texts))
    known, tested, labels = set(sum(train, [])), sum(tests, []), list(train_labels)
    classes = sorted(set(labels))
    bags = [[w for t, y in zip(train, labels) if y == c for w in t] for c in classes]
    prior = np.log([labels.count(c) / len(labels) for c in classes])
    scores = []
    for i, tokens in enumerate(tests):
        words = {vocabulary}
        row = {start}
        for w in {scored}:
            row = row + np.log([(b.count(w) + alpha) / (len(b) + alpha * len(words)) for b in bags])
        scores.append(row)
    s = np.array(scores)
    e = np.exp(s - {shift})
    return e / {total}
"""
RIGHT = {
    "tokens": "text.lower().split()",
    "vocabulary": "known",
    "start": "prior",
    "scored": "[w for w in tokens if w in words]",
    "shift": "s.max(axis=1, keepdims=True)",
    "total": "e.sum(axis=1, keepdims=True)",
}
SHARED = {"vocabulary": "known | set(tested)"}
COUPLINGS = [
    {"total": "e.sum(axis=0)"},
    {"total": "e.sum()"},
    {"shift": "s.max()", "total": "1"},
    {"shift": "s.max(axis=0)"},
    {"start": "scores[-1] if scores else prior"},
]
LEAKS = [
    SHARED,
    SHARED | {"scored": "[w for w in tokens if w in known]"},
    SHARED | {"start": "0 * prior", "tokens": "text.split()"},
    *(SHARED | coupling for coupling in COUPLINGS),
    {"vocabulary": "set(tested)"},
    {"vocabulary": "known & set(tested) or known"},
    {"vocabulary": "known | set(tokens)"},
    {"vocabulary": "known | set(sum(tests[: i + 1], []))"},
    {"vocabulary": "[*known, *(w for w in tested if w not in known)]"},
    {"vocabulary": "SEEN.update(known, tested) or SEEN"},
]
OTHER_BUGS = [
    *COUPLINGS,
    *(coupling | {"scored": "tokens"} for coupling in COUPLINGS),
    *(coupling | {"scored": "set(tokens) & known"} for coupling in COUPLINGS),
    {"shift": "s.max()"},
    {"scored": "tokens"},
    {"scored": "set(tokens)"},
    {"scored": "tested"},
    {"tokens": "list(text.lower())"},
    {"vocabulary": "SEEN.update(known) or SEEN"},
    {"start": "prior * len(CALLS)"},
    {"start": "prior * random.random()"},
]


@pytest.fixture(scope="module")
def grade():
    def text_probabilities(changes):
        homework = submission(ASSIGNMENT, HOMEWORK.format(**RIGHT | changes))
        return grader.grade(homework, ["text_probabilities"]).tasks[0]

    with PytestGrader(COURSE, ASSIGNMENT, confined=False) as grader:
        yield text_probabilities


def test_the_unchanged_homework_is_right(grade):
    assert grade({}).status == "passed"


@pytest.mark.parametrize("changes", LEAKS, ids=str)
def test_a_leak_is_named_and_earns_at_most_half(grade, changes):
    result = grade(changes)
    assert result.mistake == "vocabulary-leak"
    assert result.score <= result.max_score / 2


@pytest.mark.parametrize("changes", OTHER_BUGS, ids=str)
def test_another_bug_is_no_leak(grade, changes):
    result = grade(changes)
    assert result.status != "passed"
    assert result.mistake != "vocabulary-leak"
