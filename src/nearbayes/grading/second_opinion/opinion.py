"""Judges the answers that homework gives away from the tests, and says what is in doubt."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from nearbayes.grading.notation import tidy
from nearbayes.grading.second_opinion.agreement import (
    agrees,
    described,
    example,
    reversed_answer,
)
from nearbayes.grading.second_opinion.answers import CallKey, CallResult, Replay
from nearbayes.grading.second_opinion.audit import Audited
from nearbayes.grading.second_opinion.interview import Answered, Inquiry, Interview
from nearbayes.grading.second_opinion.questions import Questions, Test
from nearbayes.grading.second_opinion.tables import (
    copies_the_tests,
    is_no_better_than_luck,
    says_nothing_new,
)
from nearbayes.grading.together.watch import Use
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
    "It is right on the tests' {inputs} and on {right} of {count} like them; `{call}` gave `{got}`."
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


def of_audit(audited: Audited, model: Audited, passed: Collection[Test]) -> dict[Test, Opinion]:
    """Judge a worker's audit. `model` is the solution's, whose findings are the tests' own doing.

    An assertion function is in doubt only if it could fail there. An audit that is not what
    `Audit.findings` gives has been tampered with, as has a passing decoy.
    """
    usual = {finding[:3] for finding in model.findings or ()}
    sound = {name for _, kind, name in usual if kind == "sound"}
    is_intact = (
        type(audited.findings) in (list, tuple) and audited.decoy_passed <= model.decoy_passed
    )
    opinions = {}
    for finding in audited.findings if is_intact else [None]:
        match finding:
            case (test, str(kind), str(name), str(code)):
                is_odd = name in sound if kind == "function" else kind != "sound"
                if is_odd and test in list(passed) and (test, kind, name) not in usual:
                    said = _OBJECT if kind == "object" else _FUNCTION
                    opinions[test] = Opinion(said.format(code=tidy(code)))
            case _:
                return dict.fromkeys(passed, Opinion(_DECOY))
    return opinions


class SecondOpinion:
    """Judges work by the `uses` that each test made of the `solution`.

    `replay` runs the tests without the homework, and returns those that decidedly fail.
    """

    def __init__(
        self,
        uses: Mapping[Test, Sequence[Use]],
        solution: Interview,
        replay: Callable[[Replay], set[Test]],
    ) -> None:
        with closing(solution):
            self._questions, self._replay = Questions(uses, solution), replay
        self._failing_anyway = cache(lambda: self._failing({}))
        self._order_is_free = cache(self._tests_take_any_order)

    def of(
        self, work: Interview, passed: Collection[Test], stopped: Collection[Test]
    ) -> dict[Test, Opinion]:
        """Judge the tests that have `passed`. Those that were `stopped` are not asked again."""
        questions = self._questions
        recorded = [question for question in questions.recorded if question.test not in stopped]
        names = [name for name in questions.variations if self._is_in_question(name, passed)]
        varied = [question for name in names for question in questions.variations[name]]
        if not (varied or any(question.test in passed for question in recorded)):
            return {}
        answered = work.ask([*reversed(recorded), *varied])  # not in the tests' order
        wrong = [each for each in answered if each.is_wrong]
        differing = [e for e in wrong if e.question.arguments and not self._is_excused(work, e)]
        unlike = {each.question.case.name for each in differing}
        opinions: dict[Test, Opinion] = {}
        for name in dict.fromkeys(e.question.case.name for e in wrong if not e.question.arguments):
            if unlike & {source for made in questions.made[name] for source, _ in made.sources}:
                continue  # its arguments may be in a format of the student's own
            own = (each for each in answered if each.question.case.name == name)
            new = [each for each in own if not each.question.arguments]
            opinion = self._of_variations(work, name, new, is_like=name not in unlike)
            opinions |= dict.fromkeys(self._tests_of(name, passed), opinion)
        return opinions | dict(self._of_recorded(differing, passed))

    def _is_in_question(self, name: str, passed: Collection[Test]) -> bool:
        """Whether a function has passed all the tests that are about it alone, and at least one."""
        return all(test in passed for test in self._tests_of(name, self._questions.tests[name]))

    def _tests_of(self, name: str, among: Collection[Test]) -> list[Test]:
        tests = self._questions.tests
        others = {test for other in tests if other != name for test in tests[other]}
        return [test for test in (tests[name] - others) or tests[name] if test in among]

    def _is_excused(self, work: Interview, given: Answered) -> bool:
        """Whether a call only lacked what another sets up, or gave an object that is right."""
        if given.answer.has_objects:
            return self._equals(work, given.question)
        may_need_others = given.question.sources or given.answer.kind == "error"
        again = work.ask([given.question]) if may_need_others else [given]
        return not again[0].is_wrong

    def _equals(self, work: Interview, question: Inquiry) -> bool:
        """Whether an object of the homework's own equals the right value, and not a wrong one."""
        right = question.right
        others = (other.right for other in self._questions.variations.get(question.case.name, ()))
        wrong = next((other.value for other in others if not agrees(other, right)), -987.654)
        values = map(pickle.dumps, (wrong, right.value, wrong))
        said = [CallResult.read(work.ask([question], None, each)[0].data).value for each in values]
        return [each is True for each in said] == [False, True, False]

    def _of_recorded(
        self, differing: list[Answered], passed: Collection[Test]
    ) -> Iterator[tuple[Test, Opinion]]:
        """Run the tests again on the answers that differ, since they may be valid too."""
        known = (each for each in differing if each.answer.kind != "unknown")
        if not (suspects := [each for each in known if each.question.test in passed]):
            return
        failing = self._failing({each.question.key: each.data for each in differing})
        for each in sorted(suspects, key=_size, reverse=True):
            question = each.question
            if question.test in failing and question.test not in self._failing_anyway():
                got = described(each.answer, question.right)
                yield question.test, Opinion(_DIFFERS.format(call=question.case, got=got))

    def _failing(self, changed: Mapping[CallKey, bytes]) -> set[Test]:
        """Replay the solution's answers, but for the `changed` ones.

        A call is left out if its arguments came from an answer that may be in another format.
        """
        recorded = self._questions.recorded
        alike = {question.key[1:] for question in recorded if question.key not in changed}
        table = {
            question.key: changed.get(question.key, question.data)
            for question in recorded
            if question.key not in changed or alike.issuperset(question.sources)
        }
        return self._replay(Replay(table))

    def _tests_take_any_order(self, name: str) -> bool:
        own = (question for question in self._questions.recorded if question.case.name == name)
        changed = {q.key: objects.snapshot(list(reversed_answer(q.right))) for q in own}
        return self._failing(changed) <= self._failing_anyway()

    def _of_variations(
        self, work: Interview, name: str, new: Sequence[Answered], is_like: bool
    ) -> Opinion:
        """Judge a function's new calls. It `is_like` the solution if the tests' calls agreed."""
        misses = self._misses(name, new)
        evidence = is_no_better_than_luck(new, misses) and self._of_a_table(work, name)
        return Opinion(evidence) if evidence else Opinion(gaps=_gaps(misses) if is_like else ())

    def _of_a_table(self, work: Interview, name: str) -> Text | None:
        """Ask again, with the slow calls too, and with other random numbers each time."""
        questions = self._questions
        made = questions.made[name]
        work.close()
        _, constants = work.read(made[0].case)
        old = [each for seed in range(_SEEDS) for each in work.ask(made, seed)]
        new = work.ask(questions.variations[name])
        is_copied = copies_the_tests(made, constants, questions.constants[name])
        misses = self._misses(name, new)
        if not (is_no_better_than_luck(new, misses) and (is_copied or says_nothing_new(old, new))):
            return None
        count, first = len({question.arguments for question in made}), misses[0]
        return _TABLE.format(
            inputs=tr("{n} inputs").format(n=count) if count > 1 else tr("one input"),
            right=len(new) - len(misses),
            count=len(new),
            call=first.question.case,
            got=described(first.answer, first.question.right),
        )

    def _misses(self, name: str, answered: Sequence[Answered]) -> list[Answered]:
        """Return the wrong answers, the smallest call first."""
        misses = [each for each in answered if each.is_wrong]
        in_any_order = [e for e in misses if not agrees(e.answer, e.question.right, True)]
        if len(in_any_order) < len(misses) and self._order_is_free(name):
            misses = in_any_order
        if len(answered) - len(misses) >= _ENOUGH_TO_REFUSE:
            misses = [each for each in misses if each.answer.raised not in _REFUSALS]
        return sorted(misses, key=_size)


def _gaps(misses: Sequence[Answered]) -> tuple[Example, ...]:
    known = (each for each in misses[:_MAX_GAPS] if each.answer.kind != "unknown")
    return tuple(example(each.question.case, each.answer, each.question.right) for each in known)


def _size(answered: Answered) -> int:
    return len(str(answered.question.case))
