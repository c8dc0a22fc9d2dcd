# -*- coding: utf-8 -*-
# 作业一：距离
import math, sys
import numpy as np
from sklearn.neighbors import KNeighborsClassifier  # 好像没用到
from sklearn import metrics

DEBUG = True


class 长度错误(ValueError):
    pass


class Vec:
    def __init__(self, v): self.v = [float(t) for t in v]
    def __sub__(self, o):
        if len(self.v) != len(o.v): raise 长度错误("长度不一样!")
        return Vec(a - b for a, b in zip(self.v, o.v))
    def __iter__(self): return iter(self.v)


def minkowski(x, y, p, verbose=DEBUG):
    if p < 1: raise ValueError
    d = list(map(abs, Vec(x) - Vec(y)))
    if verbose: print("差值 =", d[:3], "p =", p)
    # return sum(t**p for t in d) ** 1/p   # 错的!!
    return sorted(d)[-1] if p == float("inf") else math.fsum(t**p for t in d) ** (1. / p)

euclidean = lambda x, y: minkowski(x, y, 2)   # 欧氏距离
manhattan = lambda x, y, **kw: minkowski(x, y, p=1, **kw)


def pairwise_distances(A, B, p=2, *, n_jobs=None):
    print("pairwise", len(A), len(B), file=sys.stderr)
    return tuple(tuple(minkowski(a, b, p, False) for b in B) for a in A)


# 测试一下
A = np.random.rand(4, 3); B = np.random.rand(2, 3)
print(euclidean([0, 0], [3, 4]))
assert np.allclose(pairwise_distances(A, B), metrics.pairwise_distances(A, B))
try:
    manhattan([1], [1, 2])
except ValueError as e:
    print("ok", e)
