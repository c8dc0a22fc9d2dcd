"""Fresh numbers for the graders.

Apart from the worked examples, every call has inputs from `rng`, so that no table can answer it. A
case that is built to catch a bug keeps its pattern, and gets other numbers in each draw.
"""

from operator import add

import numpy as np
import pytest

from nearbayes.grading.checks import expect

# Just above the absolute tolerance, so that no epsilon of a meaningful size can hide behind it.
TINY = 2e-9

# Makes two checks of one, so that code which handles only lists or only arrays keeps half of it.
lists_and_arrays = pytest.mark.parametrize(
    "kinds", [[list], [np.int64, np.float64]], ids=["lists", "arrays"]
)


def agree(student, reference, name, *args, **kwargs):
    """Fail unless the student's function gives the solution's result."""
    expect(getattr(student, name)(*args, **kwargs), getattr(reference, name)(*args, **kwargs))


def agree_on_kinds(student, reference, name, kinds, *args):
    """Do as `agree` does, with the arrays given as lists, or with the 2-D ones in each dtype."""
    expected = getattr(reference, name)(*args)
    for kind in kinds:
        given = [as_kind(kind, a)[0] if a.ndim == 2 or kind is list else a for a in args]
        expect(getattr(student, name)(*given), expected)


def as_kind(kind, *tables: np.ndarray) -> list:
    """The tables as lists or as arrays of this dtype. A change in place may show on just one."""
    return [table.tolist() if kind is list else table.astype(kind) for table in tables]


def between(rng: np.random.Generator, low: int, high: int, count: int | None = None):
    """A plain integer from `low` to `high` inclusive, or a list of `count` of them."""
    # For a few numbers this is several times quicker than `rng.integers`.
    numbers = [low + int(rng.random() * (high + 1 - low)) for _ in range(count or 1)]
    return numbers if count else numbers[0]


def decimals(rng: np.random.Generator, *shape: int, spread: int = 10) -> np.ndarray:
    """Floats of both signs, with two decimals so that a failing call is easy to read."""
    return integers(rng, *shape, spread=100 * spread) / 100


def integers(rng: np.random.Generator, *shape: int, spread: int = 20) -> np.ndarray:
    return rng.integers(-spread, spread + 1, shape)


def untied(rng: np.random.Generator, rows: int, columns: int, spread: int = 20) -> np.ndarray:
    """Integers of which no column repeats a value."""
    return rng.random((2 * spread + 1, columns)).argsort(axis=0)[:rows] - spread


def fraction(rng: np.random.Generator, below: int) -> float:
    """A number above 1 with one decimal, which no rounding to an integer comes close to."""
    return (10 * between(rng, 1, below - 1) + between(rng, 3, 7)) / 10


def unroundable(rng: np.random.Generator) -> float:
    """A number like 0.000012344, which rounding to eight decimals or fewer visibly changes."""
    return (10 * between(rng, 1000, 1999) + 4) / 1e9


def moved(rng: np.random.Generator, *tables) -> list:
    """Points and tables of points, all moved by one whole, positive step. Lists stay lists."""
    first = tables[0]
    step = between(rng, 10, 999, len(first if np.isscalar(first[0]) else first[0]))
    return [_plus(table, step) for table in tables]


def _plus(table, step):
    if isinstance(table, np.ndarray):
        return table + step
    if isinstance(table[0], list):
        return [_plus(row, step) for row in table]
    return list(map(add, table, step))


def stretched(rng: np.random.Generator, *tables) -> list:
    """The tables as lists, times one factor from 1 to 2. Moving tiny values would blur them."""
    factor = between(rng, 10**6, 2 * 10**6) / 10**6
    return [np.multiply(table, factor).tolist() for table in tables]
