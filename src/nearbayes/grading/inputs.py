"""Checks that compare homework with the solution, on inputs that are made from a few examples.

@examples(call(5, [1, 5, 10]), call(0, [2, 3]))
def use_search(code, x, items):
    return code.search(x, items)

@task("search", weight=6)
def test_search(student, reference, rng):
    use_search.check("ordinary", student, reference, rng)
"""

import builtins
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from functools import cache, partial
from inspect import isgeneratorfunction, signature
from itertools import chain, islice
from random import Random
from traceback import extract_tb, walk_tb
from typing import Any
from unittest.mock import patch

import numpy as np

from nearbayes.grading.apart.reference import Reference, running
from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Failure, Raised, builtin_class, expect, fail, raises
from nearbayes.grading.compare import same
from nearbayes.grading.feedback.mistake_matching import is_sound
from nearbayes.grading.notation import show
from nearbayes.grading.variations import EDGES, Contract
from nearbayes.locale import tr
from nearbayes.sandbox.interrupts import Interrupted, within_lines

KINDS = ("examples", "ordinary", *EDGES, "errors")
_MAX_LINES, _MAX_EXAMPLE_LINES, _TRIES = 20_000, 5_000_000, 5

Expected = tuple[Case, Any]
"""An input, with the list of the solution's results or else the class of its error."""


def call(*args: object, **kwargs: object) -> Case:
    """Return an example, given its arguments."""
    return Case("", args, kwargs)


def examples(*calls: Case, **options: Any) -> Callable[[Callable[..., Any]], "Usage"]:
    """Make a `Usage` of a function. It gets the code to use, and then an input's arguments."""
    return partial(Usage, calls=calls, **options)


def fails(kind: type[Exception], step: Callable[[], object]) -> bool:
    """Whether a step of a usage raises this error."""
    try:
        _despite_accidents(kind, step)
    except kind:
        return True
    return False


class Usage:
    """A way to use a task. Its function returns a result to compare, or yields several.

    The arguments in `keep` get only the examples' values. A check has up to `count` inputs. It has
    none on which the order of items breaks a tie, unless `breaks_ties` says that it may. `atol` is
    as in `expect`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        calls: Collection[Case],
        keep: Collection[str] = (),
        count: int = 40,
        breaks_ties: bool = False,
        atol: float | None = None,
    ) -> None:
        self._function, self._calls, self.count = function, calls, count
        names = list(signature(function).parameters)[1:]
        self._keep = [names.index(name) if name in names else name for name in keep]
        self._breaks_ties, self._atol = breaks_ties, atol
        self.reached: set[int] = set()
        self.inputs, self._learnt = cache(self._fixed_inputs), cache(self._learn)

    def check(
        self, kind: str, student: Any, reference: Reference, rng: np.random.Generator | None = None
    ) -> None:
        """Require the solution's results on inputs of one of the `KINDS`.

        Every submission gets the same `inputs`, so that its mark does not depend on the draw. Then
        `rng` draws a few more, to catch a table of answers. A fifth of those may be wrong.
        """
        __tracebackhide__ = True
        if kind not in KINDS or not self.inputs(kind, reference):
            raise ValueError(f"the examples give no {kind!r} input; the kinds are {KINDS}")
        for case, expected in self.inputs(kind, reference):
            self._compare(student, case, expected)
        count = self.count // (3 if kind == "ordinary" else 8)
        drawn = self._draw(kind, reference, Random(rng.random()), count, 2 * count) if rng else []
        allowed = len(drawn) // 5
        for case, expected in drawn:
            try:
                self._compare(student, case, expected)
            except (Failure, Raised):
                if (allowed := allowed - 1) < 0:
                    raise

    def _compare(self, student: Any, case: Case, expected: Any) -> None:
        __tracebackhide__ = True
        try:
            if isinstance(expected, type):
                with raises(expected):
                    _despite_accidents(expected, lambda: list(self._results(student, case)))
                return
            for got, right in zip(self._results(student, case), expected, strict=True):
                expect(got, right, atol=self._atol)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, Raised):
                raise
            fail(tr("The result cannot be used as the task describes."))

    def _results(self, code: Any, case: Case) -> Iterator[Any]:
        result = self._function(code, *deepcopy(case.args), **deepcopy(case.kwargs))
        return result if isgeneratorfunction(self._function) else iter([result])

    def _learn(self, reference: Reference) -> tuple[list[Expected], Contract, set[int]]:
        """Return the examples' results, their contract, and the collections whose order is free."""
        given = [(case, self._solve(reference, case, is_example=True)) for case in self._calls]
        valid = [(case, results) for case, results in given if type(results) is list]
        contract = Contract((case for case, _ in valid), self._keep)
        changed = [self._changed_by_order(reference, contract, *pair) for pair in valid]
        return (
            given,
            contract,
            {n for c in changed for n in c if not any(o.get(n) for o in changed)},
        )

    def _fixed_inputs(self, kind: str, reference: Reference) -> list[Expected]:
        count = self.count // 2 if kind in (*EDGES, "errors") else self.count
        return self._draw(kind, reference, Random(0), count, _TRIES * self.count)

    def _draw(
        self, kind: str, reference: Reference, rng: Random, count: int, tries: int
    ) -> list[Expected]:
        """Return inputs that the solution handles, no more than half of them with one result."""
        given, contract, unordered = self._learnt(reference)
        edge = {"ordinary": "", "errors": "invalid"}.get(kind, kind)
        drawn = islice(contract.draw(rng, edge), tries) if kind != "examples" else ()
        solved = ((case, self._solve(reference, case)) for case in drawn)
        found, results = list[Expected](), Counter[str]()
        for case, expected in chain(given if kind in ("examples", "errors") else (), solved):
            if expected is None or isinstance(expected, type) != (kind == "errors"):
                continue
            if kind == "shuffled" or (unordered and kind != "errors" and not self._breaks_ties):
                changed = self._changed_by_order(reference, contract, case, expected)
                is_tie = any(map(changed.get, unordered)) and type(expected[0]) is not bool
                if is_tie or not unordered:
                    continue
            results[key := show(expected)] += 1
            found += [(case, expected)] if 2 * results[key] <= count + 1 else []
            if len(found) == count:
                break
        return found

    def _changed_by_order(
        self, reference: Reference, contract: Contract, case: Case, expected: Any
    ) -> dict[int, bool]:
        return {
            n: not all(same(self._solve(reference, each), expected) for each in others)
            for n, others in enumerate(contract.reorderings(case))
        }

    def _solve(self, reference: Reference, case: Case, is_example: bool = False) -> Any:
        """Return the solution's results, or the class of an error that it is meant to raise.

        This is None if it fails or warns, gives NaN or infinity, or runs too many lines.
        """
        limit = _MAX_EXAMPLE_LINES if is_example else _MAX_LINES
        with (
            running(reference) as solution,
            warnings.catch_warnings(action="error"),
            patch.object(np, "empty", _empty_of_nan),
        ):
            warnings.simplefilter("ignore", (DeprecationWarning, FutureWarning))
            try:
                with within_lines(limit, lambda frame: frame.f_globals is vars(solution)) as lines:
                    results: Any = list(map(deepcopy, self._results(solution, case)))
            except Interrupted:
                return None
            except Exception as error:
                *_, (frame, _) = walk_tb(error.__traceback__)
                code = extract_tb(error.__traceback__)[-1].line or ""
                if not (is_example or (frame.f_globals is vars(solution) and "raise " in code)):
                    return None
                results = builtin_class(type(error))
        self.reached.update(lines)
        return results if is_example or is_sound(results) else None


def _despite_accidents(kind: type, step: Callable[[], object]) -> None:
    """Take a step, and ignore any of Python's own errors where the task has a class of its own."""
    try:
        step()
    except Exception as error:
        is_pythons = type(error).__name__ in vars(builtins).keys() - {"Exception"}
        if not (kind is Exception and is_pythons):
            raise


def _empty_of_nan(*args: Any, _empty: Any = np.empty, **kwargs: Any) -> Any:
    """Stand in for `np.empty`, so that an input on which the solution leaves a gap is dropped."""
    if (array := _empty(*args, **kwargs)).dtype.kind == "f":
        array.fill(np.nan)
    return array
