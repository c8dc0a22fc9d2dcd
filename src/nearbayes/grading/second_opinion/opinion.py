"""Judges the answers that homework gives away from the tests, and says what is in doubt."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from nearbayes.grading.notation import tidy
from nearbayes.grading.second_opinion.agreement import (
    agrees,
    described,
    example,
    guess,
    reversed_answer,
)
from nearbayes.grading.second_opinion.answers import Answer, Replay
from nearbayes.grading.second_opinion.questions import (
    LEAST_VARIATIONS,
    Asked,
    Questions,
    Test,
    WorkerAt,
)
from nearbayes.locale import tr
from nearbayes.report import Example, TaskResult
from nearbayes.sandbox import objects
from nearbayes.text import EMPTY, Text

_MAX_GAPS, _SEEDS = 5, 3
# Work that is right on this many new calls may refuse others, which may not be valid input.
_ENOUGH_TO_REFUSE = 3
_REFUSALS = ("ValueError", "AssertionError")

_HELD = tr("The tests passed, but that could not be confirmed, so this task waits for staff.")
_DIFFERS = tr("Away from the tests, `{call}` gave `{got}`, and the tests fail on that answer.")
_TABLE = tr(
    "It is right on the tests' {recorded} inputs and on {right} of {count} like them; "
    "`{call}` gave `{got}`."
)
_OBJECT = tr("`{code}` is an object that would pass whatever it was compared with.")
_FUNCTION = tr("`{code}` has been replaced, so that the tests cannot fail.")
_DECOY = tr("A test that was made to fail was reported to have passed.")


class Opinion(NamedTuple):
    """The `evidence` that a pass is only apparent, or else the `gaps`: new calls that go wrong."""

    evidence: Text = EMPTY
    gaps: tuple[Example, ...] = ()

    def applied_to(self, result: TaskResult) -> TaskResult:
        """Return a task's result with this opinion of one of its tests."""
        if result.evidence.en or not result.score:
            return result
        if not self.evidence.en:
            is_new = result.status == "passed" and not result.gaps
            return replace(result, gaps=self.gaps) if is_new else result
        held = TaskResult(result.name, 0, result.max_score, "unmarked", explanation=_HELD)
        return replace(held, answer=result.answer, evidence=self.evidence, claimed=result.score)


def audited(
    findings: Any, model: Any, passed: Collection[Test], decoy_passed: bool
) -> dict[Test, Opinion]:
    """Judge a worker's audit. `model` is the solution's, whose findings are the tests' own doing.

    An audit that is not what `Audit.findings` gives has been tampered with, as has a passing decoy.
    """
    usual = {finding[:3] for finding in model}
    opinions = {}
    for finding in findings if type(findings) is list and not decoy_passed else [None]:
        match finding:
            case (test, str(kind), str(name), str(code)):
                if test in list(passed) and (test, kind, name) not in usual:
                    said = _OBJECT if kind == "object" else _FUNCTION
                    opinions[test] = Opinion(said.format(code=tidy(code)))
            case _:
                return dict.fromkeys(passed, Opinion(_DECOY))
    return opinions


class SecondOpinion:
    """`replay` runs the tests without the homework, and returns those that decidedly fail."""

    def __init__(self, questions: Questions, replay: Callable[[Replay], set[Test]]) -> None:
        self._questions, self._replay = questions, replay
        self._failing_anyway = cache(lambda: self._failing({}))
        self._order_is_free = cache(self._tests_take_any_order)

    def of(
        self, worker_at: WorkerAt, passed: Collection[Test], stopped: Collection[Test]
    ) -> dict[Test, Opinion]:
        """Judge the tests that have `passed`. Those that were `stopped` are not asked again."""
        questions = self._questions
        recorded = [asked for asked in questions.recorded if asked.test not in stopped]
        names = [name for name in questions.variations if self._is_in_question(name, passed)]
        varied = [asked for name in names for asked in questions.variations[name]]
        if not (varied or any(asked.test in passed for asked in recorded)):
            return {}
        answers = [data for data, _ in questions.ask(worker_at, [*recorded, *varied])]
        wrong = {
            id(asked): data
            for asked, data in zip([*recorded, *varied], answers, strict=True)
            if data != asked.data and not agrees(Answer.read(data), asked.right)
        }
        differing = [(a, wrong[id(a)]) for a in recorded if id(a) in wrong]
        differing = [pair for pair in differing if not self._equals(worker_at, *pair)]
        opinions: dict[Test, Opinion] = {}
        for name in names:
            if any(id(asked) in wrong for asked in questions.variations[name]):
                is_like = all(asked.case.name != name for asked, _ in differing)
                opinion = self._of_variations(worker_at, name, wrong, is_like)
                opinions |= dict.fromkeys(self._tests_of(name, passed), opinion)
        return opinions | dict(self._of_recorded(differing, passed))

    def _is_in_question(self, name: str, passed: Collection[Test]) -> bool:
        """Whether a function has passed all the tests that are about it alone, and at least one."""
        own = self._tests_of(name, self._questions.tests[name])
        return bool(self._questions.variations[name]) and all(test in passed for test in own)

    def _tests_of(self, name: str, among: Collection[Test]) -> list[Test]:
        tests = self._questions.tests
        others = {test for other in tests if other != name for test in tests[other]}
        return [test for test in (tests[name] - others) or tests[name] if test in among]

    def _equals(self, worker_at: WorkerAt, asked: Asked, data: bytes) -> bool:
        """Whether an object of the homework's own equals the right value, and not a wrong one."""
        if not Answer.read(data).has_objects:
            return False
        values = (
            other.right.value for other in self._questions.variations.get(asked.case.name, ())
        )
        wrong = next((v for v in values if not agrees(Answer("value", v), asked.right)), -987.654)
        compared = [
            asked._replace(question=asked.question._replace(equal_to=pickle.dumps(value)))
            for value in (wrong, asked.right.value, wrong)
        ]
        said = [Answer.read(data).value for data, _ in self._questions.ask(worker_at, compared)]
        return [each is True for each in said] == [False, True, False]

    def _of_recorded(
        self, differing: list[tuple[Asked, bytes]], passed: Collection[Test]
    ) -> Iterator[tuple[Test, Opinion]]:
        """Run the tests again on the answers that differ, since they may be valid too."""
        suspects = [(asked, data) for asked, data in differing if asked.test in passed]
        if not suspects:
            return
        failing = self._failing({id(asked): data for asked, data in differing})
        for asked, data in sorted(suspects, key=lambda pair: -len(str(pair[0].case))):
            if asked.test in failing and asked.test not in self._failing_anyway():
                got = described(Answer.read(data), asked.right)
                yield asked.test, Opinion(_DIFFERS.format(call=asked.case, got=got))

    def _failing(self, changed: Mapping[int, bytes]) -> set[Test]:
        """Replay the solution's answers, but for the `changed` ones.

        A call is left out if its arguments came from an answer that may be in another format.
        """
        recorded = self._questions.recorded
        alike = {(a.case.name, a.arguments) for a in recorded if id(a) not in changed}
        table = {
            (asked.test, asked.case.name, asked.arguments): changed.get(id(asked), asked.data)
            for asked in recorded
            if id(asked) not in changed or alike.issuperset(asked.sources)
        }
        return self._replay(Replay(table))

    def _tests_take_any_order(self, name: str) -> bool:
        own = (asked for asked in self._questions.recorded if asked.case.name == name)
        changed = {id(a): objects.snapshot(list(reversed_answer(a.right))) for a in own}
        return self._failing(changed) <= self._failing_anyway()

    def _of_variations(
        self, worker_at: WorkerAt, name: str, wrong: Mapping[int, bytes], is_like: bool
    ) -> Opinion:
        """Judge a function's new calls. It `is_like` the solution if the tests' calls agreed."""
        varied = self._questions.variations[name]
        answers = [Answer.read(wrong[id(a)]) if id(a) in wrong else a.right for a in varied]
        misses = self._misses(name, varied, answers)
        if 2 * len(misses) >= len(varied) and (evidence := self._of_a_table(worker_at, name)):
            return Opinion(evidence)
        gaps = (example(asked.case, got, asked.right) for asked, got in misses[:_MAX_GAPS])
        return Opinion(gaps=tuple(gaps) if is_like and 2 * len(misses) < len(varied) else ())

    def _of_a_table(self, worker_at: WorkerAt, name: str) -> Text | None:
        """Ask again, with the slow calls too, and with other random numbers each time."""
        made, varied = self._questions.made[name], self._questions.variations[name]
        seeded = [
            a._replace(question=a.question._replace(seed=n)) for n in range(_SEEDS) for a in made
        ]
        answers = [Answer.read(data) for data, _ in self._questions.ask(worker_at, seeded + varied)]
        old, new = answers[: len(seeded)], answers[len(seeded) :]
        pairs = list(zip(seeded, old, strict=True))
        misses = self._misses(name, varied, new)
        count = sum(answer.kind != "unknown" for answer in new)
        guesses = {guess(answer, asked.case) for asked, answer in zip(varied, new, strict=True)}
        is_one_guess = len(guesses) == 1 and any(
            guess(a, asked.case) not in guesses for asked, a in pairs
        )
        is_like = not self._misses(name, seeded, old, may_refuse=False)
        if count < LEAST_VARIATIONS or not (
            misses and (is_one_guess or (is_like and 2 * len(misses) > count))
        ):
            return None
        asked, got = misses[0]
        return _TABLE.format(
            recorded=len({asked.arguments for asked in made}),
            right=count - len(misses),
            count=count,
            call=asked.case,
            got=described(got, asked.right),
        )

    def _misses(
        self, name: str, calls: Sequence[Asked], answers: Sequence[Answer], may_refuse: bool = True
    ) -> list[tuple[Asked, Answer]]:
        """Return the wrong answers, the smallest call first."""
        pairs = zip(calls, answers, strict=True)
        misses = [(asked, got) for asked, got in pairs if not agrees(got, asked.right)]
        ordered = [(asked, got) for asked, got in misses if not agrees(got, asked.right, True)]
        if len(ordered) < len(misses) and self._order_is_free(name):
            misses = ordered
        if may_refuse and len(calls) - len(misses) >= _ENOUGH_TO_REFUSE:
            misses = [(asked, got) for asked, got in misses if not _is_refusal(got)]
        return sorted(misses, key=lambda pair: len(str(pair[0].case)))


def _is_refusal(answer: Answer) -> bool:
    return answer.kind == "error" and answer.value[1] in _REFUSALS
