"""Works out, from the solution's run, which calls can fairly be asked of any right answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, starmap, zip_longest
from random import Random
from typing import Any, NamedTuple

import msgspec

from nearbayes.grading.cases import Case
from nearbayes.grading.second_opinion.agreement import agrees, guess
from nearbayes.grading.second_opinion.answers import (
    UNKNOWN,
    Answer,
    Key,
    Query,
    answer_all,
    constants_of,
    docstring_of,
)
from nearbayes.grading.together.watch import Use
from nearbayes.grading.variations import Contract
from nearbayes.sandbox import objects
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Call
from nearbayes.sandbox.wire import WireError

Test = Any
"""Whatever a runner names its tests by."""
Workers = Callable[[], Worker]
"""Gives a live worker that has loaded the homework, and has seen no hidden test."""

VARIATIONS, LEAST_VARIATIONS = 60, 8
# What the solution may spend on one function's calls of each kind. Every student spends as much.
_SECONDS_PER_FUNCTION = 0.025
_MAX_RECORDED, _CANDIDATES, _BATCH = 60, 240, 60
_SPARE_SECONDS, _TIMES_SLOWER = 0.05, 20
_MAX_UNENDING, _FAR, _LEAST_LISTED = 12, 100, 3


class Question(NamedTuple):
    """A call, and the solution's answer, which is also kept as its snapshot `data`.

    A call that a `test` made has the snapshot of its `arguments`. Its `sources` are the calls of
    other functions that may have made them: those earlier in the test, and any whose result is one.
    """

    case: Case
    query: Query
    right: Answer = UNKNOWN
    data: bytes = b""
    test: Test = None
    arguments: bytes = b""
    sources: tuple[tuple[str, bytes], ...] = ()

    @property
    def key(self) -> Key:
        return self.test, self.case.name, self.arguments

    def asked_with(self, **options: Any) -> "Question":
        return self._replace(query=self.query._replace(**options))


class Answered(NamedTuple):
    """A question, the snapshot of a worker's answer, and the time that it took."""

    question: Question
    data: bytes
    seconds: float

    @property
    def answer(self) -> Answer:
        return self.question.right if self._is_identical else Answer.read(self.data)

    @property
    def is_wrong(self) -> bool:
        return not (self._is_identical or agrees(self.answer, self.question.right))

    @property
    def _is_identical(self) -> bool:
        return bool(self.data) and self.data == self.question.data


class Questions:
    """The calls to ask.

    `made` has each function's calls by the tests. The `recorded` ones are quick, and give the
    solution's answer away from the tests too, in any order. `variations` are new calls, and
    `constants` are those in the solution's functions.
    """

    def __init__(
        self,
        uses: Mapping[Test, Sequence[Use]],
        solution: Workers,
        seconds: float,
    ) -> None:
        self._seconds = seconds
        self.made: dict[str, list[Question]] = defaultdict(list)
        self.tests: dict[str, set[Test]] = defaultdict(set)
        quick: list[Question] = []
        spent: dict[str, float] = defaultdict(float)
        for question, use in _plain_calls(uses, seconds):
            self.tests[use.name].add(question.test)
            if len(self.made[use.name]) < _MAX_RECORDED:
                self.made[use.name].append(question)
                if spent[use.name] + use.seconds <= _SECONDS_PER_FUNCTION:
                    spent[use.name] += use.seconds
                    quick.append(question)
        self.recorded = [
            each.question._replace(right=each.answer, data=each.data)
            for each in self._repeatable(solution, quick, afresh=True)
            if _is_as_in_test(each)
        ]
        known = {question.key: question for question in self.recorded}
        erratic = {question.case.name for question in quick if question.key not in known}
        self.variations: dict[str, list[Question]] = {}
        for name, made in self.made.items():
            made[:] = [known.get(question.key, question) for question in made]
            if name not in erratic and (varied := self._vary(solution, made)):
                self.variations[name] = varied
        if self.variations:
            solution().close()  # a memo would now hold the tests' values
        self.constants = {name: self.constants_in(solution, name) for name in self.variations}

    def constants_in(self, worker: Workers, name: str) -> set[Any]:
        """Return the constants of a function. The worker must have been asked no call."""
        module = self.made[name][0].case.module
        found = worker().call(constants_of, name, module, seconds=self._seconds).value
        with suppress(msgspec.ValidationError):
            return msgspec.convert(found, set[int | float | str])
        return set()

    def ask(self, worker: Workers, questions: Sequence[Question]) -> list[Answered]:
        """Return the answers in order. A call that never ends, or ends its worker, gives none.

        Once many of a function's calls have done that, the rest are left out.
        """
        if (answered := self._ask_at_once(worker, questions)) is not None:
            return answered
        answered, unending = [], Counter[str]()
        for question in (q for q in questions if unending[q.case.name] < _MAX_UNENDING):
            answered += self._ask_at_once(worker, [question]) or [Answered(question, b"", 0)]
            unending[question.case.name] += not answered[-1].data
        return answered

    def _ask_at_once(self, worker: Workers, questions: Sequence[Question]) -> list[Answered] | None:
        if not (queries := [question.query for question in questions]):
            return []
        seconds = min(sum(each.seconds for each in queries), 2 * self._seconds) + self._seconds / 2
        request = list(map(tuple, queries))  # which are much quicker to send
        value = worker().ask(Call(seconds, answer_all, (request,), max_bytes=2**26)).value
        with suppress(msgspec.ValidationError, ValueError):
            answers, times = msgspec.convert(value, tuple[list[bytes], list[float]])
            return list(starmap(Answered, zip(questions, answers, times, strict=True)))
        return None

    def _repeatable(
        self, solution: Workers, questions: Sequence[Question], afresh: bool = False
    ) -> Iterator[Answered]:
        """Ask the solution twice, in opposite orders, and yield the plain answers that agree."""
        first = self.ask(solution, [question.asked_with(seed=1) for question in questions])
        if afresh and questions:
            solution().close()
        second = self.ask(solution, [question.asked_with(seed=2) for question in questions[::-1]])
        again = {id(each.question.case): each.data for each in second}
        for each in first:
            is_plain = objects.is_plain(each.data) and not each.answer.has_objects
            is_repeated = each.data == again.get(id(each.question.case))
            if is_plain and is_repeated and each.answer.kind not in ("unknown", "timeout"):
                yield each._replace(question=each.question.asked_with(seed=None))

    def _are_listed(self, solution: Workers, cases: list[Case]) -> bool:
        """Whether the docstring's prose names each argument, as in "0, 90, 180 or 270"."""
        doc = solution().call(docstring_of, cases[0].name, cases[0].module, seconds=self._seconds)
        words = set(re.findall(r"\w+", str(doc.value).partition(">>>")[0]))
        arguments = {str(argument) for case in cases for argument in case.args}
        return len(arguments) >= _LEAST_LISTED and arguments <= words

    def _vary(self, solution: Workers, made: list[Question]) -> list[Question]:
        """Return new calls on which the solution returns, and no one guess is right on most."""
        valid = [question.case for question in made if question.right.kind != "error"]
        if not valid or self._are_listed(solution, valid):
            return []
        contract = Contract(valid)
        cases = contract.variations(_CANDIDATES)
        farther = islice(contract.draw(Random(1), reach=_FAR), _BATCH)
        by_guess: dict[str, list[Question]] = defaultdict(list)
        spent, chosen = 0.0, list[Question]()
        while spent < _SECONDS_PER_FUNCTION and len(chosen) < VARIATIONS:
            batch = list(islice(cases, _BATCH))
            batch = batch or list(farther if len(chosen) < LEAST_VARIATIONS else ())
            if not batch:
                break
            for each in self._repeatable(solution, list(map(_new_question, batch))):
                right, spent = each.answer, spent + each.seconds
                if right.kind != "error" and spent < _SECONDS_PER_FUNCTION:
                    new = each.question._replace(right=right, data=each.data)
                    limit = _SPARE_SECONDS + _TIMES_SLOWER * each.seconds
                    by_guess[guess(right, new.case)].append(new.asked_with(seconds=limit))
            chosen = _balanced(by_guess.values())
        return chosen if len(chosen) >= LEAST_VARIATIONS else []


def _new_question(case: Case) -> Question:
    return Question(case, Query(case.pickled(), _SECONDS_PER_FUNCTION / 5, is_new=True))


def _plain_calls(
    uses: Mapping[Test, Sequence[Use]], seconds: float
) -> Iterator[tuple[Question, Use]]:
    """Yield each different call that a test made of a top-level function, with plain data."""
    results: dict[bytes, tuple[str, bytes]] = {}
    for test, own in uses.items():
        earlier: dict[str, tuple[str, bytes]] = {}
        for use in {(use.name, use.arguments): use for use in own}.values():
            if case := Case.read(use.name, use.arguments, use.module):
                given = objects.snapshot([*case.args, case.kwargs])
                used = (call for result, call in results.items() if result in given)
                sources = tuple(call for call in (*used, *earlier.values()) if call[0] != use.name)
                query = Query(case.pickled(), seconds + _TIMES_SLOWER * use.seconds)
                right = _answer_in_test(use)
                yield Question(case, query, right, b"", test, use.arguments, sources), use
                earlier[use.name] = use.name, use.arguments
            if len(use.result) > 2 and len(results) < 1000:  # a small number is nobody's format
                results.setdefault(use.result, (use.name, use.arguments))


def _answer_in_test(use: Use) -> Answer:
    if use.raised:
        return Answer("error", ["", use.raised])
    with suppress(WireError):
        if objects.is_plain(use.result):
            return Answer("value", objects.decode(use.result))
    return UNKNOWN


def _is_as_in_test(apart: Answered) -> bool:
    is_opaque = apart.question.right.kind == "unknown"
    return apart.answer.kind == "iterator" if is_opaque else not apart.is_wrong


def _balanced(groups: Iterable[list[Question]]) -> list[Question]:
    """Take from each group in turn, and no more from the largest than from all the others."""
    *others, largest = sorted([[], *groups], key=len)
    kept = [*others, largest[: sum(map(len, others))]]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*kept))), VARIATIONS))
