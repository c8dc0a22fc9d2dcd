"""Ranks pairs of students by how much they share that the rest of the class does not.

Honest answers to a short task coincide, so a feature weighs log(students / those who have it),
and what the stub gives weighs nothing.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nearbayes.classroom.similarity.evidence import Passage, matching_passages
from nearbayes.classroom.similarity.programs import Program
from nearbayes.course import Assignment
from nearbayes.report import Report
from nearbayes.submission.reader import Submission

MODEL_ANSWER = "<model answer>"
"""The second of a pair whose first resembles the model answer. No student id can equal it."""

FAILURE_WEIGHT = 10  # one shared wrong output counts like two shared statements
MAX_HOLDERS = 100  # what more students than this have, or a quarter of the class, is ordinary
CANDIDATES = 20  # for each pair that is returned

Amount = TypeVar("Amount", float, NDArray[np.float64])


class SharedFailure(Struct, frozen=True):
    """A task on which both give the same wrong outputs, as do `others` in the class."""

    task: str
    others: int


class Pair(Struct, frozen=True):
    """Two students, and what they have in common.

    `score` only orders the pairs of one class. Each of `passages` is in the order of `students`.
    """

    students: tuple[str, str]
    score: float
    passages: tuple[tuple[Passage, Passage], ...]
    failures: tuple[SharedFailure, ...]


def similar_pairs(
    assignment: Assignment,
    work: Iterable[tuple[Submission, Report | None]],
    stub: Submission,
    model: Submission,
    limit: int = 30,
) -> list[Pair]:
    """Return the `limit` most alike pairs, most alike first. Each student has one submission."""
    by_student = {s.student: Program(s, report, assignment) for s, report in work}
    students = sorted(by_student)
    programs = [by_student[student] for student in students]
    given, answer = Program(stub, None, assignment), Program(model, None, assignment)
    holders: dict[int, list[int]] = defaultdict(list)
    for number, program in enumerate(programs):
        for feature in program.features - given.features:
            holders[feature].append(number)
    failures = {feature for program in programs for feature in program.failures}

    def weight(feature: int, count: int) -> float:
        rarity = math.log((len(students) + 1) / count)
        return rarity * FAILURE_WEIGHT if feature in failures else rarity

    # What the model answer has is weighed against it alone, or ten who copied it would be 45 pairs.
    ordinary = min(MAX_HOLDERS, max(4, len(students) // 4))
    rare = {f: weight(f, len(who)) for f, who in holders.items() if len(who) <= ordinary}
    between = {f: w for f, w in rare.items() if f not in answer.features}
    of_model = {f: weight(f, len(holders[f]) or 1) for f in answer.features - given.features}
    scored = [
        (_score(programs[one], programs[other], between), students[one], students[other])
        for one, other in _candidates(programs, holders, between, CANDIDATES * limit)
    ]
    with_model = rare | of_model
    scored += [(_score(by_student[s], answer, with_model), s, MODEL_ANSWER) for s in students]

    def explained(score: float, one: str, other: str) -> Pair:
        ours, theirs = by_student[one], by_student.get(other, answer)
        weights = of_model if theirs is answer else between
        failed = (
            SharedFailure(task, len(holders[feature]) - 2)
            for feature, task in ours.failures.items()
            if feature in theirs.failures and feature in weights
        )
        passages = matching_passages(ours.lines, theirs.lines, weights)
        return Pair((one, other), score, tuple(passages), tuple(failed))

    scored.sort(key=lambda entry: (-entry[0], entry[1:]))
    return [explained(*entry) for entry in scored[:limit] if entry[0] > 0]


def _part_score(shared: Amount, total: float) -> Amount:
    """Score a part as the square of the share that is matched, times its weight ** 0.75.

    The features of one function go together, so two matching functions say more than one of
    twice the length.
    """
    return shared * shared / math.pow(total, 1.25)


def _total(features: set[int], weights: dict[int, float]) -> float:
    return math.fsum(weights.get(feature, 0) for feature in features)


def _score(one: Program, other: Program, weights: dict[int, float]) -> float:
    """Take the geometric mean of how much of each program is found in the other."""

    def found(ours: Program, theirs: Program) -> float:
        amounts = ((_total(p & theirs.features, weights), _total(p, weights)) for p in ours.parts)
        return math.fsum(_part_score(shared, total) for shared, total in amounts if shared)

    return round(math.sqrt(found(one, other) * found(other, one)), 1)


def _candidates(
    programs: Sequence[Program],
    holders: dict[int, list[int]],
    weights: dict[int, float],
    count: int,
) -> set[tuple[int, int]]:
    """Find the pairs worth scoring through who has each feature, without trying every pair."""
    arrays = {f: np.array(holders[f]) for f in weights if len(holders[f]) > 1}
    best: list[tuple[float, int, int]] = []
    for one, program in enumerate(programs):
        found = np.zeros(len(programs))
        for part in program.parts:
            if features := part & arrays.keys():
                each = np.repeat([weights[f] for f in features], [len(arrays[f]) for f in features])
                who = np.concatenate([arrays[f] for f in features])
                shared = np.bincount(who, each, len(found)).astype(np.float64)
                found += _part_score(shared, _total(part, weights))
        found[one] = 0
        found = found.round(6)  # so that the order of a set cannot decide a tie
        nearest = np.argsort(-found, kind="stable")[:MAX_HOLDERS].tolist()
        best += [(-float(found[other]), one, other) for other in nearest if found[other]]
    return {(min(pair), max(pair)) for _, *pair in heapq.nsmallest(count, best)}
