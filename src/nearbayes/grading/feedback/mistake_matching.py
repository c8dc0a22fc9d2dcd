"""Names a mistake by finding the known-wrong implementation that answers as the student's does."""

import copy
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from nearbayes.catalogue import Catalogue, Implementation, Probes
from nearbayes.course import Assignment, Course, run_module
from nearbayes.grading.apart.proxy import Stopped, StudentProxy
from nearbayes.grading.compare import MAX_ITEMS, is_sequence, plain, same
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.limits import Limits
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import show
from nearbayes.locale import tr
from nearbayes.report import GraderError
from nearbayes.text import UserError

# Every spelling of a mistake agrees on wrong numbers, but not on how it breaks down: one raises,
# another returns NaN. All such outcomes count as this one.
BROKEN: Any = object()

# A perfect match needs two wrong answers in common. One that is only close, as when there is a
# second slip, needs more of them, and most of the probes.
PERFECT_EVIDENCE, CLOSE_EVIDENCE, CLOSE_SHARE = 2, 4, 0.8
MAX_DECIMALS = 8


@dataclass(frozen=True)
class ProbeResult:
    """What the student's function made of one probe. `length` is that of the probe, written out."""

    value: Any
    expected: Any
    exchange: Exchange
    length: int = 0

    @cached_property
    def wrong(self) -> bool:
        return not _alike(self.value, self.expected)


class Profile(NamedTuple):
    """The probes that a mistake gets wrong, and those of them where the student answers alike."""

    mistake: str
    active: set[int]
    shared: set[int]


def load_catalogue(course: Course, assignment: Assignment) -> Catalogue:
    path = course.mistakes_path(assignment.name)
    if not path.exists():
        return Catalogue()
    catalogue = getattr(run_module(path), "catalogue", None)
    if not isinstance(catalogue, Catalogue):
        raise UserError(tr("{path} must set `catalogue = Catalogue()`.").format(path=path))
    vars(catalogue.reference).update(vars(course.solution(assignment.name)))
    return catalogue


class MistakeMatcher:
    """One task's probes, and the answers that each wrong implementation gives to them."""

    def __init__(self, catalogue: Catalogue, task: str) -> None:
        self._task = task
        self._probes = catalogue.probes_of.get(task, Probes(lambda _: (), lambda: None))
        try:
            self.inputs = self._probes.inputs()
        except Exception as error:
            raise GraderError(f"The probes of {task} are broken: {error!r}") from error
        self._suspects = [i for i in catalogue.implementations if i.task == task]
        self._reference = getattr(catalogue.reference, task, None)
        self._outcome = cache(self._run_here)
        self._is_right = cache(self._agrees_with_solution)
        self._lengths = [len(show(args, arrays=True)) for args in self.inputs]

    def question(self, loaded: LoadedSubmission) -> list[ProbeResult]:
        answers = []
        proxy = StudentProxy(loaded, Limits(loaded.assignment.seconds))
        for index, args in enumerate(self.inputs):
            try:
                value = self._observe(lambda *a, **k: proxy.call(self._task, a, k), args)
            except Stopped:
                return []
            if proxy.last:
                expected = self._outcome(self._reference, index)
                answers.append(ProbeResult(value, expected, proxy.last, self._lengths[index]))
        return answers

    def identify(self, answers: list[ProbeResult]) -> tuple[str, list[ProbeResult]] | None:
        """Return the mistake and the wrong answers that show it. The first best match wins."""
        wrong = [answer for answer in answers if answer.wrong]
        if len(wrong) < PERFECT_EVIDENCE:
            return None
        if all(a.value is None for a in wrong) and len(wrong) > len(answers) / 2:
            return "returns-none", wrong
        best: tuple[str, list[ProbeResult]] | None = None
        allowed = math.floor(len(answers) * (1 - CLOSE_SHARE) + 1e-9)
        for suspect in self._suspects:
            misses, shared = self._compare(suspect.function, answers, allowed)
            numbers = sum(answer.value is not BROKEN for answer in shared)
            # Breaking down proves something only where the same code is right elsewhere.
            telling = len(shared) if len(answers) - len(wrong) >= PERFECT_EVIDENCE else numbers
            if misses == 0 and telling >= PERFECT_EVIDENCE:
                return suspect.mistake.id, shared
            if misses <= allowed and numbers >= CLOSE_EVIDENCE:
                best, allowed = (suspect.mistake.id, shared), misses - 1
        for decimals in range(1, MAX_DECIMALS + 1):
            if all(same(a.value, rounded(a.expected, decimals), 1e-12, 1e-12) for a in answers):
                return "rounds-result", wrong
        # The order of a set cannot be foreseen, so no implementation could match it.
        is_listed = any(suspect.mistake.id == "wrong-order" for suspect in self._suspects)
        if is_listed and all(_is_reordered(answer.value, answer.expected) for answer in wrong):
            return "wrong-order", wrong
        return best

    def first_of_two(self, answers: list[ProbeResult]) -> tuple[str, list[ProbeResult]] | None:
        """Return the earlier of two mistakes that together account for the answers.

        Each must show by itself on probes where the other makes no difference.
        """
        right = {i for i, answer in enumerate(answers) if not answer.wrong}
        if len(answers) - len(right) <= PERFECT_EVIDENCE:
            return None
        profiles = [p for s in self._suspects if (p := self._profile(s, answers, right))]
        telling = {i for i, answer in enumerate(answers) if _is_telling(answer.value)}
        best: tuple[int, Profile] | None = None
        for a, b in combinations(profiles, 2):
            alone = [len(x.shared & telling - y.active) for x, y in ((a, b), (b, a))]
            # Where both make a difference, any answer is possible.
            explained = right | a.shared | b.shared | (a.active & b.active)
            unexplained = len(answers) - len(explained)
            if a.mistake != b.mistake and all(alone) and unexplained <= PERFECT_EVIDENCE:
                evidence = sum(alone) - unexplained
                if evidence >= PERFECT_EVIDENCE and (not best or evidence > best[0]):
                    best = evidence, a
        return best and (best[1].mistake, [answers[i] for i in sorted(best[1].shared)])

    def _profile(
        self, suspect: Implementation, answers: list[ProbeResult], right: set[int]
    ) -> Profile | None:
        """Return None for a suspect that is wrong, more than once, where the student is right."""

        def differs(i: int) -> bool:
            return not self._is_right(suspect.function, i)

        if list(islice(filter(differs, sorted(right)), 1, 2)):
            return None
        active = set(filter(differs, range(len(answers)))) - right
        shared = {i for i in active if _alike(answers[i].value, self._outcome(suspect.function, i))}
        has_values = any(answers[i].value is not BROKEN for i in shared)
        return Profile(suspect.mistake.id, active, shared) if has_values else None

    def _compare(
        self, function: Callable[..., Any], answers: list[ProbeResult], allowed: int
    ) -> tuple[int, list[ProbeResult]]:
        """Count the answers that differ from this function's, and list the wrong ones alike."""
        misses, shared = 0, []
        for index, answer in enumerate(answers):
            # Whether each is right settles most comparisons, and is remembered.
            if answer.wrong == self._is_right(function, index) or (
                answer.wrong and not _alike(answer.value, self._outcome(function, index))
            ):
                if (misses := misses + 1) > allowed:
                    break
            elif answer.wrong:
                shared.append(answer)
        return misses, shared

    def _agrees_with_solution(self, function: Callable[..., Any], index: int) -> bool:
        return _alike(self._outcome(function, index), self._outcome(self._reference, index))

    def _run_here(self, function: Callable[..., Any], index: int) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return self._observe(function, copy.deepcopy(self.inputs[index]))

    def _observe(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        try:
            value = self._probes.observe(function, *args)
        except Exception:
            return BROKEN
        return value if is_sound(value) else BROKEN


def _alike(got: Any, other: Any) -> bool:
    return got is other if got is BROKEN or other is BROKEN else same(got, other)


def _is_telling(value: Any) -> bool:
    """Whether a value is too long or too precise for two mistakes to give it by chance."""
    return value is not BROKEN and len(show(value)) > len("[1, 0]")


def _is_reordered(got: Any, expected: Any) -> bool:
    if not (is_sequence(got) and is_sequence(expected)):
        return False
    return sorted(map(repr, plain(got))) == sorted(map(repr, plain(expected)))


def is_sound(value: Any) -> bool:
    """Whether every number in a value is real and finite, and it is small enough to go through."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value.size <= MAX_ITEMS and bool(np.isfinite(value).all())
    numbers: list[Any] = []
    try:
        plain(value, numbers.append)
    except OverflowError:
        return False
    return all(type(number) is float and math.isfinite(number) for number in numbers)


def rounded(value: Any, decimals: int) -> Any:
    return plain(value, lambda number: round(number, decimals) if type(number) is float else number)
