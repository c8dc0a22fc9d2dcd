"""Lets a worker tell whether a call has changed its arguments."""

import builtins
from typing import Any

from numpy import ndarray

from nearbayes.sandbox import values, wire
from nearbayes.sandbox.mirrors import is_mirror

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))


def snapshot(value: Any) -> object:
    """Return something that changes when the value does."""
    if type(value) in (int, float, str):
        return None
    if type(value) is ndarray and not value.dtype.hasobject:
        return value.shape, value.dtype, value.tobytes()
    try:
        return wire.encode(value, _reduce)
    except wire.WireError:
        return None


def _reduce(item: object) -> wire.Reduced:
    if reduced := values.reduce(item):
        return reduced
    is_sparse = not is_mirror(item) and hasattr(type(item), "toarray")
    return "same", values.held(item) if is_sparse else id(item)
