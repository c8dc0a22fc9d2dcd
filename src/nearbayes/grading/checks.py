"""The functions that an author writes checks with.

    @task("smoothed_probability")
    def test_worked_example(student):
        '''Count 2, total 10 and five words give 3/15.'''
        expect(student.smoothed_probability(2, 10, 5), 0.2)

A student can return anything at all. Take a result apart only through `parts`, `fields`, `numbers`
and `having`: they fail the check, where plain indexing would crash the grader.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np
import pytest

from nearbayes.course.listing import Scoring
from nearbayes.grading.compare import (
    ROUNDING,
    difference,
    is_rounded,
    is_sequence,
    items_of,
    plain,
    same,
    shape_of,
)
from nearbayes.grading.notation import show
from nearbayes.locale import tr
from nearbayes.sandbox.objects import Remote, contents_of
from nearbayes.text import COMMA, Text

_UNSTATED: Any = object()
_ANY_FINITE_GAP = 1e300


def task(
    name: str,
    *,
    weight: float = 1,
    blames: str | None = None,
    property_only: bool = False,
    seconds: float | None = None,
    may_mutate: bool = False,
) -> pytest.MarkDecorator:
    """Count a test towards a task's points.

    `blames` is the mistake to name when this check fails and the ordinary ones pass.
    `property_only` marks a check that a wrong value can pass, such as "rows sum to 1": passing only
    such checks earns nothing. `seconds` replaces the assignment's processor time per check.
    With `may_mutate`, homework may change its arguments even where the solution does not.
    """
    scoring = Scoring(name, weight, blames, property_only, seconds, may_mutate)
    return pytest.mark.task.with_args(scoring)


class Raised(Exception):
    """The student's code raised. An instance is also of the class that it raised."""


def builtin_class(kind: type) -> Any:
    """Return the nearest of Python's own classes that an error's class inherits from."""
    return next(base for base in kind.__mro__ if base.__module__ == "builtins")


class Failure(AssertionError):
    """A check has failed. The runner adds the student's last call.

    If the result is only rounded too far, `rounded` is the first number in it that differs.
    """

    rounded: float | None = None

    def __init__(
        self,
        detail: Text | None = None,
        *,
        got: object = _UNSTATED,
        expected: object = _UNSTATED,
        mistake: str | None = None,
        accepts: Callable[[object], bool] | None = None,
    ) -> None:
        self.detail, self.mistake, self.accepts = detail, mistake, accepts
        self.got = None if got is _UNSTATED else show(got)
        self.expected = None if expected is _UNSTATED else show(expected)
        said = (detail.en if detail else None, self.got and f"got {self.got}")
        wanted = self.expected and f"expected {self.expected}"
        super().__init__("; ".join(filter(None, (*said, wanted))))


class Leak(Failure):
    """Held-out data moved something that is learnt. The task earns at most half its points."""

    def __init__(self, mistake: str, evidence: Text, line: int | None = None) -> None:
        super().__init__(evidence, mistake=mistake)
        self.line = line


def expect(
    got: object,
    expected: object,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    extra_keys: bool = False,
) -> None:
    """Fail unless `got` holds the values of `expected`, in its shape and under its labels.

    An integer must be exact unless a tolerance is given. `extra_keys` lets dicts have more keys.
    """
    __tracebackhide__ = True
    found = difference(got, expected, atol, rtol, extra_keys)
    if not found:
        return
    detail = None
    if found.labels:
        wording = {
            "columns": tr("The columns are {got}, not {expected}."),
            "index": tr("The row labels are {got}, not {expected}."),
            "keys": tr("The keys are {got}, not {expected}."),
        }
        detail = wording[found.labels].format(got=show(found.got), expected=show(found.expected))
    elif not found.path and is_sequence(got) and shape_of(got) != shape_of(expected):
        detail = tr("The shape is {got}, not {expected}.")
        detail = detail.format(got=shape_of(got), expected=shape_of(expected))
    elif found.path and "…" in show(got) + show(expected):
        detail = tr("At {path} it has {got}, not {expected}.")
        path = "".join(f"[{show(key)}]" for key in found.path)
        detail = detail.format(path=path, got=show(found.got), expected=show(found.expected))
    failure = Failure(
        detail,
        got=got,
        expected=expected,
        accepts=lambda v: same(v, expected, atol, rtol, extra_keys),
    )
    if is_rounded(found.got, found.expected) and same(got, expected, ROUNDING, rtol, extra_keys):
        failure.rounded = float(found.got)
    raise failure


def fail(detail: Text, *, expected: object = _UNSTATED, mistake: str | None = None) -> NoReturn:
    """Fail for a reason that `expect` cannot state. `mistake` acts as `blames` does."""
    __tracebackhide__ = True
    raise Failure(detail, expected=expected, mistake=mistake)


@contextmanager
def raises(kind: type[Exception]) -> Iterator[None]:
    """The student's call in this block must raise `kind`."""
    __tracebackhide__ = True
    try:
        yield
    except Exception as error:
        if isinstance(error, kind):
            return
        if not isinstance(error, Raised):
            raise
    failure = Failure(mistake="missing-validation")
    failure.expected = kind.__name__
    raise failure from None


@contextmanager
def blaming(mistake: str) -> Iterator[None]:
    """As `blames=` of `task`, but only for what fails inside this block."""
    try:
        yield
    except Failure as failure:
        failure.mistake = mistake
        raise
    except Raised:
        raise Failure(mistake=mistake) from None


def parts(value: Any, count: int) -> list[Any]:
    """Return the items of a result, which must be a sequence of `count`."""
    if not is_sequence(value) or len(value) != count:
        fail(tr("It should return {n} values.").format(n=count))
    return items_of(value)


def fields(value: Any, *keys: str) -> list[Any]:
    """Return the values under `keys` of a result, which must be a dict."""
    value = contents_of(value)
    if not issubclass(type(value), dict) or not value.keys() >= set(keys):
        detail = tr("A dict with the keys {keys} is needed.")
        fail(detail.format(keys=COMMA.join(map(repr, keys))))
    return [value[key] for key in keys]


def numbers(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return a result as a float array. It must be finite numbers of this shape."""
    if difference(value, np.zeros(shape), atol=_ANY_FINITE_GAP):
        detail = tr("Finite numbers of shape {shape} are needed.")
        fail(detail.format(shape=shape))
    return np.array(value if type(value) is np.ndarray else plain(value), dtype=float)


def having(value: Any, *methods: str) -> Any:
    """Return a result, which must be an object. Calling a method that it lacks fails the check."""
    if not isinstance(value, Remote) and not all(hasattr(value, name) for name in methods):
        detail = tr("An object with {methods} is needed.")
        fail(detail.format(methods=COMMA.join(methods)))
    return value
