import math
import numpy as np

# case: euclidean missing-root
def euclidean(x, y):
    total = 0
    for i in range(len(x)):
        total = total + (x[i] - y[i]) * (x[i] - y[i])
    return total

# case: minkowski missing-root
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    gaps = [abs(float(a) - float(b)) for a, b in zip(x, y)]
    return max(gaps) if p == math.inf else sum(g ** p for g in gaps)

# case: manhattan missing-abs
def manhattan(x, y):
    if len(x) != len(y):
        raise ValueError("长度不同")
    d = 0.0
    for a, b in zip(x, y):
        d += a - b
    return d

# case: pairwise_distances missing-abs
def pairwise_distances(A, B, p=2):
    A, B = np.array(A, float), np.array(B, float)
    return np.array([np.power(np.power(a - B, p).sum(1), 1 / p) for a in A])

# case: manhattan abs-after-sum
def manhattan(x, y):
    return abs(sum(x) - sum(y))

# case: manhattan abs-after-sum
def manhattan(x, y):
    u, v = np.asarray(x), np.asarray(y)
    if u.shape != v.shape:
        raise ValueError(u.shape, v.shape)
    return float(np.abs(np.sum(u - v)))

# case: euclidean root-precedence
def euclidean(x, y):
    if not len(x) == len(y):
        raise ValueError
    return sum([(x[i] - y[i]) ** 2 for i in range(len(x))]) ** 1/2

# case: minkowski root-precedence
def minkowski(x, y, p):
    d = np.abs(np.array(x, dtype=float) - np.array(y, dtype=float))
    if np.isinf(p):
        return d.max()
    return np.sum(d ** p) ** 1 / p

# case: minkowski fixed-root
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("length")
    if p < 1:
        raise ValueError("p")
    if p == float("inf"):
        return max(abs(a - b) for a, b in zip(x, y))
    s = 0
    for j in range(len(y)):
        s += math.pow(abs(x[j] - y[j]), p)
    return math.sqrt(s)

# case: pairwise_distances fixed-root
def pairwise_distances(A, B, p=2):
    cube = np.expand_dims(np.float64(A), 1) - np.expand_dims(np.float64(B), 0)
    return np.sqrt((abs(cube) ** p).sum(axis=-1))

# case: pairwise_distances ignores-p
def pairwise_distances(A, B, p=2):
    table = []
    for a in A:
        table.append([euclidean(a, b) for b in B])
    return table

# case: minkowski mean-not-sum
def minkowski(x, y, p):
    if p < 1 or np.size(x) != np.size(y):
        raise ValueError("invalid")
    err = np.fabs(np.subtract(x, y))
    return err.max() if math.isinf(p) else np.mean(err ** p) ** (1.0 / p)

# case: manhattan mean-not-sum
def manhattan(x, y):
    errors = list(map(lambda t: abs(t[0] - t[1]), zip(x, y)))
    return sum(errors) / len(errors)

# case: euclidean skips-last-coordinate
def euclidean(row1, row2):
    distance = 0.0
    for i in range(len(row1)-1):
        distance += (row1[i] - row2[i])**2
    return math.sqrt(distance)

# case: pairwise_distances skips-last-coordinate
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    last = len(A[0]) - 1
    for i, j in np.ndindex(*D.shape):
        for f in range(0, last):
            D[i, j] += abs(float(A[i][f] - B[j][f])) ** p
    return D ** (1 / p)

# case: pairwise_distances transposed
def pairwise_distances(A, B, p=2):
    return np.array([[minkowski(a, b, p) for a in A] for b in B])

# case: pairwise_distances negative-under-root
def pairwise_distances(A, B, p=2):
    X, Y = np.asarray(A, float), np.asarray(B, float)
    if p == 2:
        dists = -2 * np.dot(X, Y.T) + np.sum(Y**2, axis=1) + np.sum(X**2, axis=1)[:, np.newaxis]
        return np.sqrt(dists)
    return np.linalg.norm(X[:, None] - Y, ord=p, axis=2)

# case: pairwise_distances integer-truncation
def pairwise_distances(A, B, p=2):
    out = np.full((len(A), len(B)), 0)
    for r in range(len(A)):
        for c in range(len(B)):
            out[r][c] = minkowski(A[r], B[c], p)
    return out

# case: euclidean rounds-result
def euclidean(x, y):
    return round(math.dist(x, y), 4)

# case: manhattan returns-none
def manhattan(x, y):
    if len(x) != len(y):
        raise ValueError("not same")
    answer = sum(abs(x[n] - y[n]) for n in range(len(x)))
    print("The distance is", answer)

# case: manhattan missing-validation
def manhattan(x, y):
    return float(sum(abs(p - q) for p, q in zip(x, y)))

# case: euclidean mutates-input
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("size")
    x = np.asarray(x, dtype=float)
    x -= y
    return np.sqrt(x @ x)

# case: pairwise_distances forbidden-library
def pairwise_distances(A, B, p=2):
    from scipy.spatial import distance
    return distance.cdist(A, B, "minkowski", p=p)

# case: minkowski not-implemented
def minkowski(x, y, p):
    # TODO ask in office hours
    pass

# case: minkowski -
def minkowski(x, y, p):
    if len(x) != len(y) or p < 1:
        raise ValueError("bad input")
    if p == math.inf:
        p = 40  # big enough
    d = np.abs(np.array(x, float) - y)
    top = d.max()
    return top * ((d / top) ** p).sum() ** (1 / p) if top else 0.0

# case: minkowski -
def minkowski(x, y, p):
    if len(x) != len(y) or p < 1:
        raise ValueError("bad input")
    d = np.abs(np.array(x) - np.array(y))
    return d.max() if p == np.inf else (d ** p).sum() ** (1 / p)

# case: minkowski -
def minkowski(x, y, p):
    if p <= 1 or len(x) != len(y):
        raise ValueError("p must be above 1")
    return np.linalg.norm(np.subtract(x, y), p)

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    order = int(p)
    return [[minkowski(u, v, order) for v in B] for u in A]

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    square = len(A) == len(B)
    for i in range(len(A)):
        for j in range(len(B)):
            D[i, j] = D[j, i] if square and j < i else minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    diff = np.array(A, float)[:, None, :] - np.array(B, float)[None, :, :]
    return np.squeeze(np.sum(np.abs(diff) ** p, axis=2) ** (1 / p))

# case: euclidean -
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("lengths")
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(x, y)) + 1e-12)

# case: manhattan -
def manhattan(x, y):
    if len(x) != len(y):
        raise ValueError("lengths")
    a, b = np.array(x, dtype=np.float32), np.array(y, dtype=np.float32)
    return float(np.abs(a - b).sum())

# case: minkowski missing-abs
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("check the arguments")
    delta = np.array(x, dtype="float64") - np.array(y, dtype="float64")
    if p == math.inf:
        return max(abs(delta))
    return pow(sum(pow(delta, p)), 1 / p)

# case: minkowski ignores-p
def minkowski(x, y, p):
    return np.linalg.norm(np.array(x) - np.array(y))

# case: pairwise_distances transposed
def pairwise_distances(A, B, p=2):
    left, right = np.asarray(A, float), np.asarray(B, float)
    return np.linalg.norm(left[np.newaxis] - right[:, np.newaxis], ord=p, axis=-1)

# case: pairwise_distances negative-under-root
def pairwise_distances(A, B, p=2):
    if p != 2:
        return [[minkowski(a, b, p) for b in B] for a in A]
    A, B = np.array(A) * 1.0, np.array(B) * 1.0
    aa, bb = np.einsum("ij,ij->i", A, A), np.einsum("ij,ij->i", B, B)
    return (np.add.outer(aa, bb) - 2 * A @ B.T) ** 0.5
