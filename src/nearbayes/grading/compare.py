"""Decides whether a returned value holds the expected values in the expected shape."""

import math
from collections import deque
from collections.abc import Callable, MappingView
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import numpy as np

from nearbayes.sandbox.frames import is_table
from nearbayes.sandbox.objects import Remote, contents_of

RELATIVE = 1e-6
ABSOLUTE = 1e-9
ROUNDING = 0.005 + ABSOLUTE  # the most that rounding to two decimals changes a number

_SEQUENCES = (list, tuple, range, deque, MappingView)
_AXES: tuple[Literal["columns", "index"], ...] = ("columns", "index")
_NUMBERS = (int, float, Fraction, Decimal)
MAX_ITEMS, _SMALL = 20_000, 40


class Difference(NamedTuple):
    """The first part that differs, and the subscripts that lead to it.

    If it is the `labels` of that part that differ, `got` and `expected` list them.
    """

    path: tuple[object, ...]
    got: Any
    expected: Any
    labels: Literal["keys", "columns", "index"] | None = None


def same(
    got: object,
    expected: object,
    atol: float | None = None,
    rtol: float | None = None,
    extra_keys: bool = False,
) -> bool:
    return difference(got, expected, atol, rtol, extra_keys) is None


def difference(
    got: Any,
    expected: Any,
    atol: float | None = None,
    rtol: float | None = None,
    extra_keys: bool = False,
) -> Difference | None:
    """Lists, tuples and arrays are interchangeable. Integers are exact unless given a tolerance.

    The walk follows `expected`, so its cost does not depend on what was returned.
    """
    exact = atol is None and rtol is None
    atol, rtol = ABSOLUTE if atol is None else atol, RELATIVE if rtol is None else rtol
    return _Comparison(atol, rtol, exact, extra_keys).difference(got, expected)


def is_rounded(got: Any, expected: Any) -> bool:
    """Whether one float is the other, rounded to between two and eight decimals."""
    if not all(type(number) in (float, np.float64) for number in (got, expected)):
        return False
    return any(
        round(got, decimals) == got and abs(got - expected) <= 0.5001 * 10**-decimals
        for decimals in range(2, 9)
    )


def is_sequence(value: Any) -> bool:
    value = contents_of(value)
    if issubclass(type(value), np.ndarray):
        return bool(value.ndim)
    return issubclass(type(value), _SEQUENCES) or is_table(value)


def items_of(sequence: Any) -> list[Any]:
    """Return the items of a sequence, by position."""
    return list(_indexable(sequence))


def shape_of(value: Any) -> tuple[int, ...]:
    """The shape that the first element of each level suggests."""
    if not is_sequence(value):
        return ()
    items = value if type(value) in (list, tuple, range, np.ndarray) else items_of(value)
    return (len(items), *(shape_of(items[0]) if len(items) else ()))


def plain(value: Any, number: Callable[[Any], Any] = lambda number: number) -> Any:
    """Return a value as lists, dicts and Python's own scalars, with each number through `number`.

    Raises `OverflowError` beyond `MAX_ITEMS` items, so that no result keeps the grader busy.
    """
    room = MAX_ITEMS

    def converted(item: Any) -> Any:
        nonlocal room
        item = _indexable(item)
        if is_sequence(item) or issubclass(type(item), dict):
            if (room := room - len(item)) < 0:
                raise OverflowError
            if isinstance(item, dict):
                return {key: converted(part) for key, part in item.items()}
            return list(map(converted, item))
        item = _as_python(item)
        return number(item) if type(item) in (float, complex) else item

    return converted(value)


def _as_python(value: Any) -> Any:
    """Return an array as a list, and a NumPy scalar as Python's."""
    if not issubclass(type(value), np.ndarray | np.generic) or value.dtype.kind in "mM":
        return value
    return (value.astype(float) if value.dtype == np.longdouble else value).tolist()


def _listed_if_small(value: Any) -> Any:
    is_small = type(value) in (np.ndarray, np.float64) and 0 < value.size <= _SMALL
    return value.tolist() if is_small and value.dtype.kind in "if" else value


def _indexable(value: Any) -> Any:
    kind = type(value)
    if kind in (float, int, str, list, tuple, dict, np.ndarray):
        return value
    if isinstance(value, Remote):
        return _indexable(contents_of(value)) if value._contents else value
    if hasattr(kind, "toarray"):
        return value.toarray()
    if is_table(value):
        return value.to_numpy()
    if kind is MappingProxyType:
        return dict(value)
    return list(value) if issubclass(kind, deque | MappingView) else value


class _Comparison(NamedTuple):
    atol: float
    rtol: float
    exact: bool
    extra_keys: bool

    def difference(self, got: Any, expected: Any) -> Difference | None:
        if self._plainly_agree(got, expected):
            return None
        if is_table(expected):
            return self._of_tables(got, expected)
        got = _indexable(got)
        if self._arrays_agree(got, expected):
            return None
        expected = _as_python(_indexable(expected))
        if isinstance(expected, dict):
            if not issubclass(type(got), dict):
                return Difference((), got, expected)
            extra = len(got) > len(expected) and not self.extra_keys
            if extra or not expected.keys() <= got.keys():
                return Difference((), list(got), list(expected), "keys")
            keys: Any = expected
        elif is_sequence(expected):
            if not is_sequence(got) or len(got) != len(expected):
                return Difference((), got, expected)
            keys = range(len(expected))
        else:
            return None if self._scalars_agree(got, expected) else Difference((), got, expected)
        for key in keys:
            if found := self.difference(got[key], expected[key]):
                return found._replace(path=(key, *found.path))
        return None

    def _plainly_agree(self, got: Any, expected: Any) -> bool:
        """The quick way to a yes, for numbers and short lists of them. A no settles nothing."""
        got, expected = _listed_if_small(got), _listed_if_small(expected)
        if (kind := type(expected)) is list and type(got) is list:
            return len(got) == len(expected) and all(map(self._plainly_agree, got, expected))
        if kind is float and type(got) is float:
            return bool(abs(got - expected) - self.rtol * abs(expected) <= self.atol)
        return kind in (int, str) and type(got) is kind and bool(got == expected)

    def _of_tables(self, got: Any, expected: Any) -> Difference | None:
        """Labels must be the same and in the same order. A missing value matches a missing one."""
        if type(got) is not type(expected):
            return Difference((), got, expected)
        for axis in _AXES[2 - expected.ndim :]:
            ours, theirs = getattr(expected, axis).tolist(), getattr(got, axis).tolist()
            if not getattr(expected, axis).equals(getattr(got, axis)) and not same(theirs, ours):
                return Difference((), theirs, ours, axis)
        if expected.ndim == 2:
            pairs = ((n, got.iloc[:, i], expected.iloc[:, i]) for i, n in enumerate(expected))
        else:
            cells = (s.astype(object).where(s.notna(), None).tolist() for s in (got, expected))
            pairs = zip(expected.index, *cells, strict=True)  # type: ignore[assignment]
        for label, theirs, ours in pairs:
            if found := self.difference(theirs, ours):
                return found._replace(path=(label, *found.path))
        return None

    def _arrays_agree(self, got: Any, expected: Any) -> bool:
        """A no is looked at again, element by element."""
        if not (type(got) is np.ndarray and isinstance(expected, np.ndarray)):
            return False
        if got.shape != expected.shape or not {got.dtype.kind, expected.dtype.kind} <= set("iuf"):
            return False
        if self.exact and expected.dtype.kind != "f":
            return got.dtype.kind == expected.dtype.kind and bool((got == expected).all())
        with np.errstate(all="ignore"):
            error = np.abs(np.subtract(got, expected, dtype=float))
            return bool((error - self.rtol * np.abs(expected, dtype=float) <= self.atol).all())

    def _scalars_agree(self, got: Any, expected: Any) -> bool:
        if isinstance(got, Remote):
            return False
        got = _as_python(got)
        if isinstance(expected, set | frozenset):
            return isinstance(got, set | frozenset) and got == expected
        if isinstance(expected, complex) and isinstance(got, int | float | complex):
            return same([got.real, got.imag], [expected.real, expected.imag], self.atol, self.rtol)
        if not isinstance(expected, _NUMBERS):
            related = isinstance(got, type(expected)) or isinstance(expected, type(got))
            return related and (got == expected) in (True,)
        if not isinstance(got, _NUMBERS):
            return False
        try:
            return bool(got == expected) or self._numbers_are_close(got, expected)
        except (ArithmeticError, ValueError):  # too large for a float, or a signalling NaN
            return False

    def _numbers_are_close(self, got: Any, expected: Any) -> bool:
        is_exact = self.exact and not isinstance(expected, float)
        if is_exact and not isinstance(got, float):
            return False
        got, wanted = float(got), float(expected)
        if not math.isfinite(wanted):
            return math.isnan(wanted) and math.isnan(got)
        if is_exact and isinstance(expected, int) and round(got) != expected:
            return False  # a float may have rounding noise, but must not be another integer
        allowed = self.atol + self.rtol * abs(wanted)
        return bool(abs(got - wanted) <= (min(allowed, 1e-3) if is_exact else allowed))
