"""Whether a returned value holds the expected values in the expected shape."""

import math
from typing import Any, NamedTuple

import numpy as np

RELATIVE = 1e-6
ABSOLUTE = 1e-9


class Difference(NamedTuple):
    """The first part that differs, and the subscripts that lead to it."""

    path: tuple[object, ...]
    got: Any
    expected: Any


def same(got: object, expected: object, atol: float = ABSOLUTE, rtol: float = RELATIVE) -> bool:
    return difference(got, expected, atol, rtol) is None


def difference(
    got: Any, expected: Any, atol: float = ABSOLUTE, rtol: float = RELATIVE
) -> Difference | None:
    """Lists, tuples and arrays are interchangeable, and a dict may have extra keys.

    The walk follows `expected`, so its cost does not depend on what was returned.
    """
    got = _dense(got)
    if _arrays_agree(got, expected, atol, rtol):
        return None
    expected = plain(expected)
    if isinstance(expected, dict):
        if not isinstance(got, dict) or not expected.keys() <= got.keys():
            return Difference((), got, expected)
        keys: Any = expected
    elif isinstance(expected, list | tuple):
        if not is_sequence(got) or len(got) != len(expected):
            return Difference((), got, expected)
        keys = range(len(expected))
    else:
        agree = _scalars_agree(got, expected, atol, rtol)
        return None if agree else Difference((), got, expected)
    for key in keys:
        if found := difference(got[key], expected[key], atol, rtol):
            return found._replace(path=(key, *found.path))
    return None


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def shape_of(value: Any) -> tuple[int, ...]:
    """The shape that the first element of each level suggests."""
    if not is_sequence(value):
        return ()
    return (len(value), *(shape_of(value[0]) if len(value) else ()))


def plain(value: Any) -> Any:
    value = _dense(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _dense(value: Any) -> Any:
    return value.toarray() if hasattr(type(value), "toarray") else value


def _arrays_agree(got: object, expected: object, atol: float, rtol: float) -> bool:
    """The quick way to a yes. A no is looked at element by element."""
    if not (isinstance(got, np.ndarray) and isinstance(expected, np.ndarray)):
        return False
    if got.shape != expected.shape or not {got.dtype.kind, expected.dtype.kind} <= set("iuf"):
        return False
    with np.errstate(all="ignore"):
        excess = np.abs(np.subtract(got, expected, dtype=float)) - rtol * np.abs(expected)
        return bool((excess <= atol).all())


def _scalars_agree(got: Any, expected: Any, atol: float, rtol: float) -> bool:
    if isinstance(got, np.generic):
        got = got.item()
    if not isinstance(expected, int | float):
        return type(got) is type(expected) and bool(got == expected)
    if not isinstance(got, int | float):
        return False
    if math.isinf(expected):
        return got == expected
    return abs(got - expected) <= atol + rtol * abs(expected)
