import bisect
import heapq
import itertools
import math
import statistics
from collections import Counter, namedtuple
from fractions import Fraction
import numpy as np

# case: zscore_fit right
def zscore_fit(X):
    mean, m2 = np.zeros(len(X[0])), np.zeros(len(X[0]))
    for n, row in enumerate(X, 1):
        step = row - mean
        mean = mean + step / n
        m2 += step * (row - mean)
    return mean, np.where(m2 > 0, np.sqrt(m2 / n), 1)

# case: zscore_fit right
_ColumnStats = namedtuple("_ColumnStats", "mean scale")

def zscore_fit(X):
    cols = [list(map(float, c)) for c in zip(*X)]
    return _ColumnStats(tuple(map(statistics.fmean, cols)), tuple(statistics.pstdev(c) or 1 for c in cols))

# case: zscore_fit right
def zscore_fit(X):
    out = [[], []]
    for col in zip(*X):
        f = [Fraction(float(v)) for v in col]
        m = sum(f) / len(f)
        out[0].append(float(m))
        out[1].append(math.sqrt(sum(v * v for v in f) / len(f) - m * m) or 1.0)
    return out

# case: zscore_fit right
def zscore_fit(X):
    A = np.array(X, float)
    shifted = A - A[0]
    sd = np.linalg.norm(shifted - shifted.mean(0), axis=0) / len(A) ** 0.5
    return np.vstack([A[0] + shifted.mean(0), sd + (np.ptp(A, axis=0) == 0)])

# case: zscore_apply right
def zscore_apply(X, mean, scale):
    return np.subtract(X, mean) @ np.diag(1 / np.array(scale, float))

# case: zscore_apply right
def zscore_apply(X, mean, scale):
    return list(zip(*[[(v - m) / s for v in col] for col, m, s in zip(zip(*X), mean, scale)]))

# case: zscore_apply right
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float, order="F")
    if not X.shape[1] == len(mean) == len(scale):
        raise ValueError("columns do not match")
    X -= mean
    X /= scale
    X.flags.writeable = False
    return X

# case: k_nearest right
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError(k)
    heap = []
    for i, row in enumerate(X_train):
        item = (-math.fsum(abs(float(a) - float(b)) ** p for a, b in zip(row, query)), -i)
        (heapq.heappush if len(heap) < k else heapq.heappushpop)(heap, item)
    return tuple(-i for _, i in sorted(heap, reverse=True))

# case: k_nearest right
def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("k")
    d = (np.abs(np.array(X_train, float) - query) ** p).sum(1)
    cand = np.flatnonzero(d <= np.partition(d, k - 1)[k - 1])
    return cand[np.lexsort((cand, d[cand]))][:k].astype(np.uint32)

# case: k_nearest right
def k_nearest(X_train, query, k, p=2):
    if k not in range(1, len(X_train) + 1):
        raise ValueError("k")
    keys, order = [], []
    for i in range(len(X_train)):
        s = sum(math.pow(abs(X_train[i][j] - query[j]), p) for j in range(len(query)))
        at = bisect.bisect_right(keys, s)
        keys.insert(at, s)
        order.insert(at, i)
        del keys[k:], order[k:]
    return order

# case: k_nearest right
def k_nearest(X_train, query, k, p=2):
    if min(k, len(X_train) + 1 - k) < 1:
        raise ValueError("k")
    d = np.linalg.norm(np.asarray(X_train, float) - query, ord=p, axis=1)
    picked = []
    for _ in range(k):
        picked.append(d.argmin())
        d[picked[-1]] = np.inf
    return picked

# case: knn_predict right
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    names, code = np.unique(y_train, return_inverse=True)
    D = (np.abs(np.array(X_test, float)[:, None] - np.array(X_train, float)) ** p).sum(2) ** (1 / p)
    nb = D.argsort(1, kind="stable")[:, :k]
    d = np.take_along_axis(D, nb, 1)
    with np.errstate(divide="ignore"):
        w = np.where(d[:, :1] == 0, d == 0, 1 / d) if weights == "distance" else np.ones_like(d)
    return names[np.einsum("nk,nkc->nc", w, np.eye(len(names))[code[nb]]).argmax(1)].astype(object)

# case: knn_predict right
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    if weights not in {"uniform", "distance"} or len(X_train) != len(y_train):
        raise ValueError("arguments")
    def decide(q):
        near = [(y_train[i], sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], q)) ** (1 / p)) for i in k_nearest(X_train, q, k, p)]
        if weights == "uniform":
            return min(statistics.multimode(l for l, _ in near))
        if same := [l for l, d in near if not d]:
            return min(statistics.multimode(same))
        return min((-math.fsum(1 / d for _, d in g), l) for l, g in itertools.groupby(sorted(near), lambda t: t[0]))[1]
    return tuple(map(decide, X_test))

# case: knn_predict right
class _LazyVoter:
    def __init__(self, X, y, k, p, weighted):
        self.X, self.y, self.k, self.p, self.weighted = np.array(X, float), list(y), k, p, weighted

    def __call__(self, q):
        d = np.linalg.norm(self.X - q, self.p, axis=1)
        zeros, rest = Counter(), Counter()
        for i in heapq.nsmallest(self.k, range(len(d)), key=d.item):
            if self.weighted and d[i] == 0:
                zeros[self.y[i]] += 1
            else:
                rest[self.y[i]] += 1 / d[i] if self.weighted else 1
        box = zeros or rest
        return sorted(sorted(box, reverse=True), key=box.get)[-1]

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    voter = _LazyVoter(X_train, y_train, k, p, weights == "distance")
    return [voter(q) for q in X_test]

# case: zscore_apply right
def zscore_apply(X, mean, scale):
    return [[float((Fraction(float(v)) - Fraction(float(m))) / Fraction(float(s))) for v, m, s in zip(row, mean, scale)] for row in X]
