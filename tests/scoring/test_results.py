"""The pure result, against scores that were worked out by hand from the manual's five sentences.

The tasks `f` and `g` are worth 5 each. It is due on day 5 and closes on day 9, and a late day costs
10%. An attempt is its day, or None, and its two scores; a letter is an answer with a score of 5.
"""

import itertools
from datetime import UTC, datetime, timedelta

import pytest

from nearbayes.scoring import result
from nearbayes.scoring.policy import LateRule
from nearbayes.store.records import Answer, Attempt, ChosenAttempt, Mark, Policy, Release, TaskScore


def day(number):
    return number and datetime(2030, 3, 1, tzinfo=UTC) + timedelta(number)


def attempt(number, handed_in, *scores, **fields):
    tasks = [
        TaskScore(name, 0, 5, "missing")
        if given is None
        else TaskScore(name, 5 if isinstance(given, str) else given, 5, "failed", answer=str(given))
        for name, given in zip("fg", scores, strict=False)
    ]
    times, report = (day(handed_in),) if handed_in else (), number if scores else 0
    return Attempt(
        number, "s", "a", "site", day(handed_in), times, report=report, scores=(*tasks,), **fields
    )


def marks(*given):
    """Each is an attempt's number, or None for work on paper, and the score of its task `f`.

    Each was given while its attempt counted.
    """
    return [
        Mark("s", "f", number, score, id=id, counted=number or 0)
        for id, (number, score) in enumerate(given, 1)
    ]


LAST, ONE = {"counts": "last"}, {"attempts": 1}
# The attempts, the rules, what staff did, and then the attempt that counts, its score and status.
TABLE = {
    "nothing": ([], {}, {}, (None, 0, "missing")),
    "the best": ([(1, 5, 3), (2, 1, 1)], {}, {}, (1, 8, "graded")),
    "a tie": ([(1, 5, 3), (2, 3, 5)], {}, {}, (2, 8, "graded")),
    "the last": ([(2, 1, 1), (1, 5, 3)], LAST, {}, (1, 2, "graded")),
    "at the due time": ([(5, 5, 5)], {}, {}, (1, 10, "graded")),
    "a started day": ([(5.01, 5, 5)], {}, {}, (1, 9, "late")),
    "best after the penalty": ([(1, 5, 3), (8, 5, 5)], {}, {}, (1, 8, "graded")),
    "late and better": ([(1, 5, 3), (6, 5, 5)], {}, {}, (2, 9, "late")),
    "at closing": ([(9, 5, 5)], {}, {}, (1, 6, "late")),
    "after closing": ([(9.01, 5, 5)], {}, {}, (None, 0, "missing")),
    "over the limit": ([(1, 1, 1), (2, 5, 5)], ONE, {}, (1, 2, "graded")),
    "a stub uses no attempt": ([(1, None, None), (2, 5, 5)], ONE, {}, (2, 10, "graded")),
    "a stub is not the last": ([(1, 5, 5), (2, None, None)], LAST, {}, (1, 10, "graded")),
    "only a stub": ([(1, None, None)], {}, {}, (1, 0, "graded")),
    "not graded yet": ([(1, 5, 3), (2,)], {}, {}, (1, 8, "ungraded")),
    "the last is not graded yet": ([(1, 5, 3), (2,)], LAST, {}, (1, 8, "ungraded")),
    "undated is not late": ([(None, 5, 5)], {}, {}, (1, 10, "graded")),
    "undated against the last": ([(None, 4, 4), (1, 5, 5), (2, 1, 1)], LAST, {}, (1, 8, "graded")),
    "a mark": ([(1, 1, 1)], {}, {"marks": marks((1, 4))}, (1, 5, "graded")),
    "a mark is late too": ([(7, 1, 1)], {}, {"marks": marks((1, 4))}, (1, 4, "late")),
    "a mark on paper": ([], {}, {"marks": marks((None, 4))}, (None, 4, "graded")),
    "the same answer": ([(1, 1, 1), (2, 1, 3)], {}, {"marks": marks((1, 4))}, (2, 7, "graded")),
    "another answer": ([(1, 1, 1), (2, 2, 5)], {}, {"marks": marks((1, 4))}, (2, 7, "graded")),
    "raised above a later one": (
        [(1, 1, 1), (2, 2, 1)],
        {},
        {"marks": marks((1, 4))},
        (1, 5, "graded"),
    ),
    "lowered": ([(1, "a", 5), (2, "b", 5)], {}, {"marks": marks((2, 0))}, (2, 5, "graded")),
    "lowered, then copied": (
        [(1, "a", 5), (2, "a", 5)],
        {},
        {"marks": marks((1, 0))},
        (2, 5, "graded"),
    ),
    "lowered, then beaten": (
        [(1, "a", 5), (2, "b", 1)],
        {},
        {"marks": marks((1, 0))},
        (2, 6, "graded"),
    ),
    "chosen": ([(1, 1, 1), (2, 5, 5)], {}, {"choice": ChosenAttempt("s", 1, 2)}, (1, 2, "graded")),
    "chosen, then beaten": (
        [(1, 1, 1), (2, 5, 5), (3, 2, 2)],
        {},
        {"choice": ChosenAttempt("s", 1, 2)},
        (3, 4, "graded"),
    ),
    "chosen after closing": (
        [(1, 1, 1), (10, 5, 5)],
        {},
        {"choice": ChosenAttempt("s", 2, 2)},
        (2, 5, "late"),
    ),
    "chosen and not graded yet": (
        [(1, 1, 1), (2,)],
        {},
        {"choice": ChosenAttempt("s", 2, 2)},
        (None, 0, "ungraded"),
    ),
}


@pytest.mark.parametrize("case", TABLE)
def test_what_counts_in_any_order_of_collecting(case):
    work, rules, staff, expected = TABLE[case]
    policy = Policy(day(5), day(9), **rules)
    release = Release("a", {"f": 5, "g": 5}, policy=policy)
    for attempts in itertools.permutations(attempt(n, *each) for n, each in enumerate(work, 1)):
        found = result("s", release, policy, attempts, late_rule=LateRule(10), **staff)
        assert (found.attempt and found.attempt.id, found.score, found.status) == expected


@pytest.mark.parametrize(
    ("saved", "marked", "expected"),
    [
        ({}, "", (5, "graded")),
        ({1: "x"}, "", (5, "unmarked")),
        ({1: "x"}, "x", (9, "graded")),
        ({1: "x", 2: "y"}, "x", (5, "unmarked")),
        ({1: "x", 2: "y", 7: "x"}, "x", (9, "graded")),
        ({1: "y", 7: "x"}, "x", (8.2, "late")),
        ({1: "x", 10: "y"}, "x", (9, "graded")),
    ],
)
def test_a_written_answer_counts_by_itself(saved, marked, expected):
    policy = Policy(day(5), day(9))
    release = Release("a", {"f": 5, "g": 5}, frozenset("g"), policy)
    answers = [Answer("s", "g", text, day(number)) for number, text in saved.items()]
    given = [Mark("s", "g", None, 4, answer=marked)] if marked else []
    found = result(
        "s", release, policy, [attempt(1, 1, 5, None)], given, LateRule(10), saved=answers
    )
    assert (found.score, found.status) == expected
