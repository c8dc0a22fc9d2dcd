"""Which attempt counts, and what a mark is for, when a task's pass is not confirmed."""

import pytest

from nearbayes.scoring import result, task_grades
from nearbayes.store.records import OWNER, Attempt, Mark, Policy, Release, TaskScore


def held(answer, claimed=3, points=3):
    return TaskScore("f", 0, points, "unmarked", answer=answer, claimed=claimed)


def earned(answer, score):
    return TaskScore("f", score, 3, "passed" if score >= 3 else "failed", answer=answer)


def counted(scores, marks=(), points=3, student="ann"):
    attempts = [
        Attempt(number, student, "hw", "site", report=number, scores=(score,))
        for number, score in enumerate(scores, 1)
    ]
    return result(student, Release("hw", {"f": points}), Policy(), attempts, marks)


def marked(attempt, score, *earlier):
    given = enumerate([*earlier, (attempt, score)], 1)
    return [Mark("ann", "f", *mark, id=number) for number, mark in given]


@pytest.mark.parametrize(
    ("scores", "mark", "expected"),
    [
        ([earned("a", 2), held("b")], [], (2, "unmarked", 0)),
        ([held("b"), earned("a", 2)], [], (1, "unmarked", 0)),
        ([earned("a", 3), held("b")], [], (1, "graded", 3)),
        ([earned("a", 2), held("b")], marked(2, 3), (2, "graded", 3)),
        ([earned("a", 2), held("b")], marked(2, 0), (1, "graded", 2)),
        ([held("a"), held("a")], marked(1, 1), (2, "graded", 1)),
        ([held("a"), held("b")], marked(1, 1), (2, "unmarked", 0)),
        ([held("a"), held("b")], marked(1, 0, (2, 1)), (2, "graded", 1)),
        # What made it held lay outside the task's own code, and is gone.
        ([held("a"), earned("a", 3)], marked(1, 0), (2, "graded", 3)),
    ],
)
def test_the_attempt_that_counts(scores, mark, expected):
    found = counted(scores, mark)
    assert (found.attempt.id, found.status, found.score) == expected


def test_a_rejected_attempt_no_longer_says_that_it_waits():
    found = counted([earned("a", 2), held("b")], marked(2, 0))
    assert [task.score for task in task_grades(found, found.attempts[1])] == [0]


def test_a_learner_alone_keeps_their_best_confirmed_score():
    assert counted([earned("a", 2), held("b")], student=OWNER).score == 2


def test_extra_credit_and_fractions_survive_other_points_and_a_mark():
    assert counted([earned("a", 4.5)], points=2).score == 3
    assert counted([held("a", 4.5)], points=2).tasks[0].claimed == 3
    (third,) = counted([held("a", 1 / 3, 1 / 3)], marked(1, 1 / 3), points=1 / 3).tasks
    assert (third.score, third.status) == (1 / 3, "passed")
