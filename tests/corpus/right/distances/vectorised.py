from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike


def _gap(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    x, y = np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)
    if x.shape != y.shape:
        raise ValueError(f"shapes differ: {x.shape} and {y.shape}")
    return np.abs(x - y)


def euclidean(x, y):
    return np.hypot.reduce(_gap(x, y))


def manhattan(x, y):
    return np.einsum("i->", _gap(x, y))


def minkowski(x, y, p):
    """Factor out the largest gap, so that no power overflows."""
    if not p >= 1:
        raise ValueError("not a metric")
    gap = _gap(x, y)
    top = gap.max()
    if top == 0 or np.isinf(p):
        return top
    return top * np.exp(np.log(np.sum((gap / top) ** p)) / p)


def pairwise_distances(A, B, p=2):
    A, B = np.asarray(A, dtype=np.float64), np.asarray(B, dtype=np.float64)
    if p == 2:
        squares = np.einsum("ij,ij->i", A, A)[:, None] + np.einsum("ij,ij->i", B, B) - 2 * A @ B.T
        return np.sqrt(squares.clip(min=0))
    return np.linalg.norm(A[:, None] - B[None], ord=p, axis=-1)
