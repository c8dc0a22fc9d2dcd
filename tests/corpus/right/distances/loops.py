import math


def euclidean(x, y):
    if len(x) != len(y):
        raise ValueError("x and y must have the same length")
    total = 0.0
    for i in range(len(x)):
        d = float(x[i]) - float(y[i])
        total = total + d * d
    return math.sqrt(total)


def manhattan(x, y):
    if len(x) != len(y):
        raise ValueError("x and y must have the same length")
    total = 0
    i = 0
    while i < len(x):
        if x[i] > y[i]:
            total = total + (x[i] - y[i])
        else:
            total = total + (y[i] - x[i])
        i = i + 1
    return total


def minkowski(x, y, p):
    if p < 1:
        raise ValueError("p must be at least 1")
    if len(x) != len(y):
        raise ValueError("x and y must have the same length")
    gaps = []
    for i in range(len(x)):
        gaps.append(math.fabs(x[i] - y[i]))
    if p == math.inf:
        return max(gaps)
    total = 0.0
    for gap in gaps:
        total += math.pow(gap, p)
    return math.pow(total, 1 / p)


def pairwise_distances(A, B, p=2):
    table = []
    for a in A:
        row = []
        for b in B:
            row.append(minkowski(a, b, p))
        table.append(row)
    return table
