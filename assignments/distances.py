"""Distances: how far apart are two points?

Use NumPy and the standard library only. Inputs are lists or NumPy arrays, of integers or floats,
with values up to about a million; `p` is at most 10, or infinite where a task says so.
Leave the inputs unchanged, and do not round the results.
"""

import math

import numpy as np
from numpy.typing import ArrayLike


def euclidean(x: ArrayLike, y: ArrayLike) -> float:
    """Return the Euclidean (L2) distance between the points x and y.

        d = sqrt(sum over i of (x[i] - y[i]) ** 2)

    Raise ValueError if x and y differ in length.

    >>> euclidean([1, 2], [4, 6])
    5.0
    """
    # Replace the next line with your code.
    raise NotImplementedError


def manhattan(x: ArrayLike, y: ArrayLike) -> float:
    """Return the Manhattan (L1) distance between the points x and y.

        d = sum over i of |x[i] - y[i]|

    Raise ValueError if x and y differ in length.

    >>> manhattan([1, 6], [4, 2])
    7.0
    """
    # Replace the next line with your code.
    raise NotImplementedError


def minkowski(x: ArrayLike, y: ArrayLike, p: float) -> float:
    """Return the Minkowski (Lp) distance between the points x and y, for any real p >= 1.

        d = (sum over i of |x[i] - y[i]| ** p) ** (1 / p)

    For p = math.inf, return the largest |x[i] - y[i]|.
    Raise ValueError if p < 1, or if x and y differ in length.
    Take care: high powers overflow NumPy's integers without a warning.

    >>> minkowski([0, 4, 0], [3, 0, 5], 3)
    6.0
    """
    # Replace the next line with your code.
    raise NotImplementedError


def pairwise_distances(A: ArrayLike, B: ArrayLike, p: float = 2) -> np.ndarray:
    """Return the Minkowski distance from every row of A to every row of B, for finite p >= 1.

        D[i][j] = (sum over f of |A[i][f] - B[j][f]| ** p) ** (1 / p)

    The result has shape (len(A), len(B)). Equal rows are at distance 0.

    >>> pairwise_distances([[0, 0], [3, 4]], [[0, 0], [3, 0], [6, 8]])
    [[0.0, 3.0, 10.0], [5.0, 4.0, 5.0]]
    """
    # Replace the next line with your code.
    raise NotImplementedError
