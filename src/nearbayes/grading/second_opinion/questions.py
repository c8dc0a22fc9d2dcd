"""Works out, from the solution's run, which calls can fairly be asked of any right answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice, zip_longest
from typing import Any, NamedTuple

from nearbayes.grading.cases import Case
from nearbayes.grading.second_opinion.agreement import agrees, guess
from nearbayes.grading.second_opinion.answers import Answer, Question, answer_all
from nearbayes.grading.together.watch import Use
from nearbayes.grading.variations import Contract
from nearbayes.sandbox import objects
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Call

Test = Any
"""Whatever a runner names its tests by."""
WorkerAt = Callable[[Test], Worker]
"""Gives a live worker that has the homework as a test finds it, but no test."""

VARIATIONS, LEAST_VARIATIONS = 60, 8
# What the solution may spend on one function's calls of each kind. Every student spends as much.
_SECONDS_PER_FUNCTION = 0.05
_MAX_RECORDED, _CANDIDATES, _BATCH = 60, 240, 60
_SPARE_SECONDS, _TIMES_SLOWER = 0.05, 20
_MAX_DEATHS = 12


class Asked(NamedTuple):
    """A call at some test, and the solution's answer, which is also kept as its snapshot `data`.

    A call that a test made has the snapshot of its `arguments`. Its `sources` are the calls of
    other functions whose results are among them.
    """

    test: Test
    case: Case
    question: Question
    right: Answer
    data: bytes = b""
    arguments: bytes = b""
    sources: tuple[tuple[str, bytes], ...] = ()


class Questions:
    """The calls to ask, in the order of the tests.

    `made` has each function's calls by the tests. The `recorded` ones are quick, and give the
    solution's answer away from the tests too, in any order. `variations` are new calls.
    """

    def __init__(
        self, uses: Mapping[Test, Sequence[Use]], solution: WorkerAt, seconds: float, at_end: bool
    ) -> None:
        """With `at_end`, new calls come after the last test, and not after their function's."""
        self._seconds, self._order = seconds, {test: n for n, test in enumerate(uses)}
        self.made: dict[str, list[Asked]] = defaultdict(list)
        self.tests: dict[str, set[Test]] = defaultdict(set)
        quick: list[Asked] = []
        spent: dict[str, float] = defaultdict(float)
        for asked, use in _plain_calls(uses, seconds):
            self.tests[use.name].add(asked.test)
            if len(self.made[use.name]) < _MAX_RECORDED:
                self.made[use.name].append(asked)
                if spent[use.name] + use.seconds <= _SECONDS_PER_FUNCTION:
                    spent[use.name] += use.seconds
                    quick.append(asked)
        repeated = self._repeatable(solution, quick)
        self.recorded = [
            new
            for old, new in zip(quick, repeated, strict=True)
            if new and _is_as_in_test(new, old)
        ]
        erratic = {
            old.case.name
            for old, new in zip(quick, repeated, strict=True)
            if not (new and _is_as_in_test(new, old))
        }
        known = {(asked.test, asked.case.name, asked.arguments): asked for asked in self.recorded}
        self.variations: dict[str, list[Asked]] = {}
        for name, made in self.made.items():
            made[:] = [known.get((asked.test, name, asked.arguments), asked) for asked in made]
            if name not in erratic:
                last = max(self._order if at_end else self.tests[name], key=self._order.__getitem__)
                self.variations[name] = self._vary(solution, made, last)

    def ask(self, worker_at: WorkerAt, asked: Sequence[Asked]) -> list[tuple[bytes, float]]:
        """Return each answer's snapshot and time. A call that ends its worker has an empty one."""
        answers: dict[int, tuple[bytes, float]] = {}
        places = sorted(range(len(asked)), key=lambda place: self._order[asked[place].test])
        deaths = 0
        for test, group in groupby(places, lambda place: asked[place].test):
            batches = [list(group)]
            for batch in batches:
                questions = [asked[place].question for place in batch]
                seconds = (
                    min(sum(q.seconds for q in questions), 2 * self._seconds) + self._seconds / 2
                )
                if deaths > _MAX_DEATHS:
                    break
                reply = worker_at(test).ask(
                    Call(seconds, answer_all, (questions,), max_bytes=2**26)
                )
                if _is_answers(reply.value, len(batch)):
                    answers |= zip(batch, reply.value, strict=True)
                elif batch[1:]:
                    batches += ([place] for place in batch)
                else:
                    answers[batch[0]], deaths = (b"", seconds), deaths + 1
        unknown = objects.snapshot(list(Answer("unknown")))
        return [answers.get(place, (unknown, 0)) for place in range(len(asked))]

    def _repeatable(self, solution: WorkerAt, asked: Sequence[Asked]) -> list[Asked | None]:
        """Ask the solution twice, in opposite orders, and keep the plain answers that agree."""
        seeded = [a._replace(question=a.question._replace(seed=n)) for n in (1, 2) for a in asked]
        answers = self.ask(solution, [*seeded[: len(asked)], *seeded[: len(asked) - 1 : -1]])
        found: list[Asked | None] = []
        for each, (data, seconds), (again, _) in zip(
            asked, answers, reversed(answers), strict=False
        ):
            answer = Answer.read(data)
            is_sound = data == again and objects.is_plain(data) and answer.kind != "unknown"
            limit = (
                each.question.seconds
                if each.arguments
                else _SPARE_SECONDS + _TIMES_SLOWER * seconds
            )
            question = each.question._replace(seconds=limit)
            found.append(
                each._replace(question=question, right=answer, data=data)
                if is_sound and not answer.has_objects
                else None
            )
        return found

    def _vary(self, solution: WorkerAt, made: list[Asked], test: Test) -> list[Asked]:
        """Return new calls on which the solution returns, and no one guess is right on most."""
        valid = [asked.case for asked in made if asked.right.kind != "error"]
        cases = iter(Contract(valid).variations(_CANDIDATES))
        by_guess: dict[str, list[Asked]] = defaultdict(list)
        spent, chosen = 0.0, list[Asked]()
        while spent < _SECONDS_PER_FUNCTION and len(chosen) < VARIATIONS:
            questions = [
                (c, Question(c.pickled(), _SECONDS_PER_FUNCTION / 10, True))
                for c in islice(cases, _BATCH)
            ]
            if not questions:
                break
            batch = [Asked(test, case, question, Answer("unknown")) for case, question in questions]
            for asked in filter(None, self._repeatable(solution, batch)):
                seconds = (asked.question.seconds - _SPARE_SECONDS) / _TIMES_SLOWER
                if (
                    asked.right.kind != "error"
                    and (spent := spent + seconds) < _SECONDS_PER_FUNCTION
                ):
                    by_guess[guess(asked.right, asked.case)].append(asked)
            chosen = _balanced(by_guess.values())
        return chosen if len(chosen) >= LEAST_VARIATIONS else []


def _plain_calls(uses: Mapping[Test, Sequence[Use]], seconds: float) -> Iterator[tuple[Asked, Use]]:
    """Yield each different call that a test made of a top-level function, with plain data."""
    results: dict[bytes, tuple[str, bytes]] = {}
    for test, own in uses.items():
        for use in {(use.name, use.arguments): use for use in own}.values():
            sources = [
                s for result, s in results.items() if s[0] != use.name and result in use.arguments
            ]
            if case := Case.read(use.name, use.arguments, use.module):
                question = Question(case.pickled(), seconds + _TIMES_SLOWER * use.seconds)
                right = _answer_in_test(use)
                yield Asked(test, case, question, right, b"", use.arguments, (*sources,)), use
            if len(use.result) > 2 and len(results) < 1000:  # a small number is nobody's format
                results.setdefault(use.result, (use.name, use.arguments))


def _answer_in_test(use: Use) -> Answer:
    if use.raised:
        return Answer("error", ["", use.raised])
    return (
        Answer("value", objects.decode(use.result))
        if objects.is_plain(use.result)
        else Answer("unknown")
    )


def _is_as_in_test(apart: Asked, in_test: Asked) -> bool:
    if in_test.right.kind == "unknown":
        return apart.right.kind == "iterator"
    return agrees(apart.right, in_test.right)


def _is_answers(value: object, count: int) -> bool:
    is_list = type(value) is list and len(value) == count
    return is_list and all(type(a) is tuple and [*map(type, a)] == [bytes, float] for a in value)  # type: ignore[attr-defined]


def _balanced(groups: Iterable[list[Asked]]) -> list[Asked]:
    """Take from each group in turn, and no more from the largest than from all the others."""
    *others, largest = sorted([[], *groups], key=len)
    kept = [*others, largest[: sum(map(len, others))]]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*kept))), VARIATIONS))
