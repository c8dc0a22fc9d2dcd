import math
from decimal import Decimal
from fractions import Fraction
from functools import reduce
import numpy as np

# case: euclidean right
def euclidean(x, y):
    return reduce(math.hypot, (a - b for a, b in zip(x, y, strict=True)), 0.0)

# case: euclidean right
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")
    return float(sum((Decimal(float(a)) - Decimal(float(b))) ** 2 for a, b in zip(x, y)).sqrt())

# case: euclidean right
euclidean = lambda x, y: math.dist(x, y)

# case: euclidean right
class _ShapeTrouble(ValueError):
    pass

def euclidean(first, second, *, verbose=True):
    if np.shape(first) != np.shape(second):
        raise _ShapeTrouble()
    d = np.subtract(first, second, dtype=np.longdouble)
    if verbose:
        print("差:", d)
    return np.sqrt(d.dot(d))

# case: manhattan right
def manhattan(x, y):
    if len(x) - len(y):
        raise ValueError
    return (np.maximum(x, y) - np.minimum(x, y)).sum()

# case: manhattan right
def manhattan(x, y):
    if len(x) != len(y):
        raise ValueError("no")
    if len(x) == 1:
        return abs(x[0] - y[0])
    h = len(x) // 2
    return manhattan(x[:h], y[:h]) + manhattan(x[h:], y[h:])

# case: manhattan right
def manhattan(x, y):
    return sum(abs(Fraction(float(a)) - Fraction(float(b))) for a, b in zip(x, y, strict=True))

# case: manhattan right
import functools
manhattan = functools.partial(lambda x, y, p: minkowski(x, y, p), p=1)

# case: minkowski right
def minkowski(x, y, p):
    if len(x) != len(y) or not p >= 1:
        raise ValueError("bad")
    d = np.abs(np.array(x, float) - y)
    if math.isinf(p) or not d.any():
        return d.max()
    with np.errstate(divide="ignore"):
        return np.exp(np.logaddexp.reduce(p * np.log(d)) / p)

# case: minkowski right
def minkowski(x, y, p):
    if p < 1:
        raise ValueError("p")
    gaps = sorted(abs(float(a) - float(b)) for a, b in zip(x, y, strict=True))
    big = gaps[-1]
    return big and big * math.fsum((g / big) ** p for g in gaps) ** (1 / p)

# case: minkowski right
def minkowski(x, y, p):
    u, v = np.array(x).astype(object), np.array(y).astype(object)
    if u.ndim != 1 or u.shape != v.shape or p < 1:
        raise ValueError("arguments")
    match p:
        case math.inf:
            return max(abs(u - v))
        case 1:
            return sum(abs(u - v))
    return np.array(sum(abs(u - v) ** float(p)) ** (1 / p))

# case: pairwise_distances right
def pairwise_distances(A, B, p=2):
    A, B = np.array(A, float), np.array(B, float)
    if p != 2:
        return sum(np.abs(np.subtract.outer(a, b)) ** p for a, b in zip(A.T, B.T)) ** (1 / p)
    return np.sqrt(np.clip((A * A).sum(1)[:, None] - 2 * A @ B.T + (B * B).sum(1), 0, None))

# case: pairwise_distances right
def pairwise_distances(A, B, p=2):
    return tuple(tuple(math.fsum(math.fabs(s - t) ** p for s, t in zip(a, b)) ** (1 / p) for b in B) for a in A)

# case: pairwise_distances right
def pairwise_distances(A, B, p=2):
    flat = np.repeat(A, len(B), axis=0) * 1.0 - np.tile(B, (len(A), 1))
    return np.asmatrix(np.linalg.norm(flat, p, axis=1).reshape(len(A), len(B)))

# case: pairwise_distances right
def pairwise_distances(A, B, p=2):
    both = np.concatenate([A, B]).astype(float)
    G = np.zeros((len(both),) * 2)
    i, j = np.triu_indices(len(both), 1)
    G[i, j] = G[j, i] = (np.abs(both[i] - both[j]) ** p).sum(1) ** (1 / p)
    return G[:len(A), len(A):]
