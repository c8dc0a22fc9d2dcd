import math

import numpy as np

# case: euclidean not-implemented
def euclidean(x, y):
    raise NotImplementedError

# case: euclidean returns-none
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    result = math.sqrt(s)

# case: euclidean missing-root
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return s

# case: euclidean root-precedence
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return s ** 1/2

# case: euclidean mean-not-sum
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return math.sqrt(s / len(x))

# case: euclidean skips-last-coordinate
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for i in range(0, len(x) - 1):
        s += (x[i] - y[i]) ** 2
    return math.sqrt(s)

# case: euclidean missing-validation
def euclidean(x, y):
    if len(x) != len(y):
        print("different lengths")
        return None
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return math.sqrt(s)

# case: euclidean rounds-result
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return round(math.sqrt(s), 4)

# case: euclidean -
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for i in range(1, len(x)):
        s += (x[i] - y[i]) ** 2
    return math.sqrt(s)

# case: euclidean missing-validation
def euclidean(x, y):
    if len(x) > len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (a - b) ** 2
    return math.sqrt(s)

# case: euclidean -
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("different lengths")
    s = 0
    for a, b in zip(x, y):
        s += (abs(a) - abs(b)) ** 2
    return math.sqrt(s)

# case: euclidean missing-root
def euclidean(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    if x.shape != y.shape:
        raise ValueError
    return (x - y) @ (x - y)

# case: euclidean abs-after-sum
def euclidean(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    if x.shape != y.shape:
        raise ValueError
    return np.sqrt(np.sum(x - y) ** 2)

# case: euclidean mean-not-sum
def euclidean(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    if x.shape != y.shape:
        raise ValueError
    return np.sqrt(np.square(x - y).mean())

# case: euclidean mutates-input
def euclidean(x, y):
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.shape != y.shape:
        raise ValueError
    x -= y
    return np.linalg.norm(x)

# case: euclidean missing-validation
def euclidean(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    return np.sqrt(np.sum((x - y) ** 2))

# case: euclidean forbidden-library
def euclidean(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    if x.shape != y.shape:
        raise ValueError
    from scipy.spatial import distance
    return distance.euclidean(x, y)

# case: euclidean -
def euclidean(x, y):
    x, y = np.array(x, dtype=np.float32), np.array(y, dtype=np.float32)
    if x.shape != y.shape:
        raise ValueError
    return np.sqrt(np.sum((x - y) ** 2))

# case: euclidean -
def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError
    return np.sqrt(np.sum((x - y) ** 2))

# case: manhattan not-implemented
def manhattan(x, y):
    ...

# case: manhattan returns-none
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    answer = sum(abs(x[i] - y[i]) for i in range(len(x)))
    print("answer:", answer)

# case: manhattan missing-abs
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    return sum(x[i] - y[i] for i in range(len(x)))

# case: manhattan abs-after-sum
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    return abs(sum(x) - sum(y))

# case: manhattan mean-not-sum
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    return sum(abs(x[i] - y[i]) for i in range(len(x))) / len(x)

# case: manhattan skips-last-coordinate
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    return sum(abs(x[i] - y[i]) for i in range(len(x) - 1))

# case: manhattan missing-validation
def manhattan(x, y):
    if not len(x) == len(y):
        ValueError("长度不同")
    return sum(abs(x[i] - y[i]) for i in range(len(x)))

# case: manhattan -
def manhattan(x, y):
    if not len(x) == len(y):
        raise ValueError("长度不同")
    return sum({abs(a - b) for a, b in zip(x, y)})

# case: manhattan missing-abs
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.subtract(y, x)
    return diff.sum()

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: manhattan abs-after-sum
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.subtract(y, x)
    return np.abs(diff.sum())

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: manhattan missing-validation
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.subtract(y, x)
    return np.abs(diff).sum()

def assert_same_length(x, y):
    assert len(x) == len(y), "lengths differ"

# case: manhattan mutates-input
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.asarray(x, dtype=float)
    diff -= y
    return np.abs(diff).sum()

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: manhattan integer-truncation
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.array(y, dtype=int) - np.array(x, dtype=int)
    return np.abs(diff).sum()

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: manhattan rounds-result
def manhattan(x, y):
    assert_same_length(x, y)
    diff = np.subtract(y, x)
    return float("%.2f" % np.abs(diff).sum())

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: manhattan forbidden-library
def manhattan(x, y):
    assert_same_length(x, y)
    from sklearn.metrics.pairwise import manhattan_distances
    return manhattan_distances([x], [y])[0, 0]

def assert_same_length(x, y):
    if len(x) != len(y):
        raise ValueError("lengths differ")

# case: minkowski not-implemented
def minkowski(x, y, p):
    """To do."""

# case: minkowski returns-none
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    print(np.sum(d ** p) ** (1 / p))

# case: minkowski missing-root
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sum(d ** p)

# case: minkowski root-precedence
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** 1/p

# case: minkowski fixed-root
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sqrt(np.sum(d ** p))

# case: minkowski ignores-p
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    return np.linalg.norm(d)

# case: minkowski missing-abs
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.array(x, float) - np.array(y, float)
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski mean-not-sum
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.mean(d ** p) ** (1 / p)

# case: minkowski skips-last-coordinate
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sum(d[:-1] ** p) ** (1 / p)

# case: minkowski missing-validation
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski missing-validation
def minkowski(x, y, p):
    if p <= 0 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski -
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x) - np.array(y))
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski mutates-input
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.asarray(x, float)
    np.abs(d - y, out=d)
    if p == math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski forbidden-library
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p == math.inf:
        return d.max()
    from scipy.linalg import norm
    return norm(d, p)

# case: minkowski -
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p is math.inf:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski -
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    return np.sum(d ** p) ** (1 / p)

# case: minkowski -
def minkowski(x, y, p):
    if p < 1 or len(x) != len(y):
        raise ValueError("bad arguments")
    d = np.abs(np.array(x, float) - np.array(y, float))
    if p >= 10:
        return d.max()
    return np.sum(d ** p) ** (1 / p)

# case: minkowski root-precedence
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return acc ** 1.0 / p

# case: minkowski fixed-root
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return acc ** 0.5

# case: minkowski missing-root
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return acc

# case: minkowski missing-abs
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += float(a - b) ** p
    return pow(acc, 1.0 / p)

# case: minkowski abs-after-sum
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += float(a - b) ** p
    return pow(abs(acc), 1.0 / p)

# case: minkowski ignores-p
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** 2
    return pow(acc, 0.5)

# case: minkowski rounds-result
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return round(pow(acc, 1.0 / p), 3)

# case: minkowski -
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    p = int(p)
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return pow(acc, 1.0 / p)

# case: minkowski -
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p < 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return abs(max(a - b for a, b in zip(x, y)))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return pow(acc, 1.0 / p)

# case: minkowski -
def minkowski(x, y, p):
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    if p <= 1:
        raise ValueError("p < 1")
    if math.isinf(p):
        return max(abs(a - b) for a, b in zip(x, y))
    acc = 0.0
    for a, b in zip(x, y):
        acc += abs(float(a - b)) ** p
    return pow(acc, 1.0 / p)

# case: pairwise_distances not-implemented
def pairwise_distances(A, B, p=2):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: pairwise_distances returns-none
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    result = (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances transposed
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[None, :, :] - B[:, None, :]
    return (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances missing-root
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2)

# case: pairwise_distances missing-abs
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (diff ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances abs-after-sum
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return np.abs((diff ** p).sum(axis=2)) ** (1 / p)

# case: pairwise_distances root-precedence
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** 1 / p

# case: pairwise_distances fixed-root
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** .5

# case: pairwise_distances ignores-p
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return np.linalg.norm(diff, axis=-1)

# case: pairwise_distances mean-not-sum
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).mean(axis=2) ** (1 / p)

# case: pairwise_distances negative-under-root
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    if p == 2:
        return np.sqrt((A ** 2).sum(1)[:, None] + (B ** 2).sum(1) - 2 * A @ B.T)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances forbidden-library
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    import scipy.spatial
    return scipy.spatial.distance.cdist(A, B, "minkowski", p=p)

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return np.squeeze((np.abs(diff) ** p).sum(axis=2) ** (1 / p))

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    A = np.asarray(A)
    B = np.asarray(B)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances mutates-input
def pairwise_distances(A, B, p=2):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    centre = A.mean(axis=0)
    B = B - centre
    A -= centre
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances -
def pairwise_distances(A, B, p=1):
    A = np.asarray(A, dtype=float)
    B = np.asarray(B, dtype=float)
    diff = A[:, None, :] - B[None, :, :]
    return (np.abs(diff) ** p).sum(axis=2) ** (1 / p)

# case: pairwise_distances transposed
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(B), len(A)))
    for i in range(len(A)):
        for j in range(len(B)):
            D[j][i] = minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances ignores-p
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = euclidean(A[i], B[j])
    return D

# case: pairwise_distances integer-truncation
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)), dtype=np.asarray(A).dtype)
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances integer-truncation
def pairwise_distances(A, B, p=2):
    D = np.full((len(A), len(B)), 0)
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances skips-last-coordinate
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = minkowski(A[i][:-1], B[j][:-1], p)
    return D

# case: pairwise_distances rounds-result
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = minkowski(A[i], B[j], p)
    return D.round(2)

# case: pairwise_distances negative-under-root
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            a, b = np.array(A[i], float), np.array(B[j], float)
            D[i][j] = math.sqrt(a @ a - 2 * (a @ b) + b @ b) if p == 2 else minkowski(a, b, p)
    return D

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(A)):
            D[i][j] = minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            if i != j:  # the diagonal is zero
                D[i][j] = minkowski(A[i], B[j], p)
    return D

# case: pairwise_distances -
def pairwise_distances(A, B, p=2):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            D[i][j] = minkowski(A[i], B[j], p)
    if len(A) == len(B):  # symmetric
        D = np.triu(D) + np.triu(D, 1).T
    return D
