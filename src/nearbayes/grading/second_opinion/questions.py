"""Works out, from the solution's run, which calls can fairly be asked of any right answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any

from nearbayes.grading.cases import Case
from nearbayes.grading.second_opinion.agreement import guess
from nearbayes.grading.second_opinion.answers import UNKNOWN, CallResult
from nearbayes.grading.second_opinion.interview import Answered, Inquiry, Interview
from nearbayes.grading.together.watch import Use
from nearbayes.grading.variations import Contract
from nearbayes.sandbox import objects
from nearbayes.sandbox.wire import WireError

Test = Any
"""Whatever a runner names its tests by."""

VARIATIONS, LEAST_VARIATIONS = 60, 8
# What the solution may spend on one function's calls of each kind. Every student spends as much.
_SECONDS_PER_FUNCTION = 0.025
_MAX_RECORDED, _CANDIDATES, _BATCH = 60, 240, 60
_SPARE_SECONDS, _TIMES_SLOWER = 0.05, 20
_FAR, _LEAST_LISTED = 100, 3


class Questions:
    """The calls to ask.

    `made` has each function's calls by the tests. The `recorded` ones are quick, and give the
    solution's answer away from the tests too, in any order. `variations` are new calls, and
    `constants` are those in the solution's functions.
    """

    def __init__(self, uses: Mapping[Test, Sequence[Use]], solution: Interview) -> None:
        self.made: dict[str, list[Inquiry]] = defaultdict(list)
        self.tests: dict[str, set[Test]] = defaultdict(set)
        quick: list[Inquiry] = []
        spent: dict[str, float] = defaultdict(float)
        for question, use in _plain_calls(uses, solution.seconds):
            self.tests[use.name].add(question.test)
            if len(self.made[use.name]) < _MAX_RECORDED:
                self.made[use.name].append(question)
                if spent[use.name] + use.seconds <= _SECONDS_PER_FUNCTION:
                    spent[use.name] += use.seconds
                    quick.append(question)
        written = {name: solution.read(made[0].case) for name, made in self.made.items()}
        self.constants = {name: constants for name, (_, constants) in written.items()}
        repeatable = _repeatable(solution, quick, afresh=True)
        self.recorded = [_as_right(each) for each in repeatable if _is_as_in_test(each)]
        known = {question.key: question for question in self.recorded}
        erratic = {question.case.name for question in quick if question.key not in known}
        self.variations: dict[str, list[Inquiry]] = {}
        for name, made in self.made.items():
            made[:] = [known.get(question.key, question) for question in made]
            valid = [question.case for question in made if not question.right.raised]
            is_open = name not in erratic and not _are_listed(valid, written[name][0])
            if valid and is_open and (varied := _vary(solution, valid)):
                self.variations[name] = varied


def _repeatable(
    solution: Interview, questions: Sequence[Inquiry], afresh: bool = False
) -> Iterator[Answered]:
    """Ask the solution twice, in opposite orders, and yield the plain answers that agree."""
    first = solution.ask(questions, seed=1)
    if afresh:
        solution.close()
    again = {id(each.question): each.data for each in solution.ask(questions[::-1], seed=2)}
    for each in first:
        is_plain = objects.is_plain(each.data) and not each.answer.has_objects
        if is_plain and each.data == again.get(id(each.question)) and each.answer.kind != "unknown":
            yield each


def _as_right(answered: Answered) -> Inquiry:
    return answered.question._replace(right=answered.answer, data=answered.data)


def _are_listed(cases: list[Case], docstring: str) -> bool:
    """Whether the docstring's prose names each argument, as in "0, 90, 180 or 270"."""
    words = set(re.findall(r"\w+", docstring.partition(">>>")[0]))
    arguments = {str(argument) for case in cases for argument in case.args}
    return len(arguments) >= _LEAST_LISTED and arguments <= words


def _vary(solution: Interview, valid: list[Case]) -> list[Inquiry]:
    """Return new calls on which the solution returns, and no one guess is right on most."""
    contract = Contract(valid)
    cases = contract.variations(_CANDIDATES)
    farther = islice(contract.draw(Random(1), reach=_FAR), _BATCH)
    by_guess: dict[str, list[Inquiry]] = defaultdict(list)
    spent, chosen = 0.0, list[Inquiry]()
    while spent < _SECONDS_PER_FUNCTION and len(chosen) < VARIATIONS:
        batch = list(islice(cases, _BATCH))
        batch = batch or list(farther if len(chosen) < LEAST_VARIATIONS else ())
        if not batch:
            break
        new = [Inquiry(case, case.pickled(), _SECONDS_PER_FUNCTION / 5) for case in batch]
        for each in _repeatable(solution, new):
            spent += each.seconds
            if not each.answer.raised and spent < _SECONDS_PER_FUNCTION:
                kept, limit = _as_right(each), _SPARE_SECONDS + _TIMES_SLOWER * each.seconds
                by_guess[guess(kept.right, kept.case)].append(kept._replace(seconds=limit))
        chosen = _balanced(by_guess.values())
    return chosen if len(chosen) >= LEAST_VARIATIONS else []


def _plain_calls(
    uses: Mapping[Test, Sequence[Use]], seconds: float
) -> Iterator[tuple[Inquiry, Use]]:
    """Yield each different call that a test made of a top-level function, with plain data."""
    results: dict[bytes, tuple[str, bytes]] = {}
    for test, own in uses.items():
        earlier: dict[str, tuple[str, bytes]] = {}
        for use in {(use.name, use.arguments): use for use in own}.values():
            if case := Case.read(use.name, use.arguments, use.module):
                given = objects.snapshot([*case.args, case.kwargs])
                used = (call for result, call in results.items() if result in given)
                sources = tuple(call for call in (*used, *earlier.values()) if call[0] != use.name)
                limit, right = seconds + _TIMES_SLOWER * use.seconds, _answer_in_test(use)
                question = Inquiry(case, case.pickled(), limit, right)
                yield question._replace(test=test, arguments=use.arguments, sources=sources), use
                earlier[use.name] = use.name, use.arguments
            if len(use.result) > 2 and len(results) < 1000:  # a small number is nobody's format
                results.setdefault(use.result, (use.name, use.arguments))


def _answer_in_test(use: Use) -> CallResult:
    if use.raised:
        return CallResult("error", ["", use.raised])
    with suppress(WireError):
        if objects.is_plain(use.result):
            return CallResult("value", objects.decode(use.result))
    return UNKNOWN


def _is_as_in_test(apart: Answered) -> bool:
    is_opaque = apart.question.right.kind == "unknown"
    return apart.answer.kind == "iterator" if is_opaque else not apart.is_wrong


def _balanced(groups: Iterable[list[Inquiry]]) -> list[Inquiry]:
    """Take from each group in turn, and no more from the largest than from all the others."""
    *others, largest = sorted([[], *groups], key=len)
    kept = [*others, largest[: sum(map(len, others))]]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*kept))), VARIATIONS))
