"""Asks questions of the homework, or of the solution, in a worker that has seen no hidden test."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple

import msgspec

from nearbayes.grading.cases import Case
from nearbayes.grading.second_opinion.agreement import agrees
from nearbayes.grading.second_opinion.answers import (
    UNKNOWN,
    CallKey,
    CallResult,
    answer_all,
    written_in,
)
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.protocol import Call

_MAX_UNENDING = 12


class Inquiry(NamedTuple):
    """A call with its pickle and its time limit, and the solution's answer with its snapshot.

    A call that a `test` made has the snapshot of its `arguments`. Its `sources` are the calls of
    other functions that may have made them: those earlier in the test, and any whose result is one.
    """

    case: Case
    pickled: bytes
    seconds: float
    right: CallResult = UNKNOWN
    data: bytes = b""
    test: Any = None
    arguments: bytes = b""
    sources: tuple[tuple[str, bytes], ...] = ()

    @property
    def key(self) -> CallKey:
        return self.test, self.case.name, self.arguments


class Answered(NamedTuple):
    """A question, the snapshot of a worker's answer, and the time that it took."""

    question: Inquiry
    data: bytes
    seconds: float

    @property
    def answer(self) -> CallResult:
        return self.question.right if self._is_identical else CallResult.read(self.data)

    @property
    def is_wrong(self) -> bool:
        return not (self._is_identical or agrees(self.answer, self.question.right))

    @property
    def _is_identical(self) -> bool:
        return bool(self.data) and self.data == self.question.data


class Interview:
    """Uses `worker`, and has `start` make a new one whenever that has ended or been closed."""

    def __init__(
        self, start: Callable[[], Worker], seconds: float, worker: Worker | None = None
    ) -> None:
        self._start, self.seconds, self._worker = start, seconds, worker

    def ask(
        self, questions: Sequence[Inquiry], seed: int | None = None, equal_to: bytes = b""
    ) -> list[Answered]:
        """Return the answers in order. A call that never ends, or ends its worker, gives none.

        Once many of a function's calls have done that, the rest are left out. `answer_all`
        explains the options.
        """
        if (answered := self._ask_at_once(questions, seed, equal_to)) is not None:
            return answered
        answered, unending = [], Counter[str]()
        for each in (q for q in questions if unending[q.case.name] < _MAX_UNENDING):
            answered += self._ask_at_once([each], seed, equal_to) or [Answered(each, b"", 0)]
            unending[each.case.name] += not answered[-1].data
        return answered

    def read(self, case: Case) -> tuple[str, set[Any]]:
        """Return the docstring and the constants of a case's function.

        The worker must have been asked no call, since a memo would then hold the tests' values.
        """
        call = Call(self.seconds, written_in, (case.name, case.module))
        return self._converted(call, tuple[str, set[int | float | str]]) or ("", set())

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _ask_at_once(self, questions: Sequence[Inquiry], *options: Any) -> list[Answered] | None:
        seconds = min(sum(each.seconds for each in questions), 2 * self.seconds) + self.seconds / 2
        calls = [(each.pickled, each.seconds, not each.arguments) for each in questions]
        call = Call(seconds, answer_all, (calls, *options), max_bytes=2**26)
        found: Any = self._converted(call, tuple[list[bytes], list[float]]) if calls else ([], [])
        if found and len(found[0]) == len(found[1]) == len(calls):
            return list(starmap(Answered, zip(questions, *found, strict=True)))
        return None

    def _converted(self, call: Call, kind: Any) -> Any:
        """Return the value of a call, or None if it is not of this kind."""
        if not (self._worker and self._worker.alive):
            self._worker = self._start()
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self._worker.ask(call).value, kind)
