from math import *
from statistics import mean, pvariance
import numpy as np
from sklearn.naive_bayes import BernoulliNB, GaussianNB, ComplementNB

np.set_printoptions(precision=3, suppress=True)


class Base:
    def __init__(self, X, y, s):
        X = np.array(X, float).tolist(); self.models = []
        for c in sorted({*y}):
            rows = [r for r, t in zip(X, y) if t == c]
            print("类别", c, "有", len(rows), "个样本")
            self.models += [(log(len(rows) / len(X)), [self.column(col, s) for col in zip(*rows)])]
    def __call__(self, T):
        return tuple(tuple(p + fsum(f(float(v)) for f, v in zip(fs, r)) for p, fs in self.models) for r in T)

class Bern(Base):
    def column(self, col, a):
        k, n = sum(v > 0 for v in col), len(col)
        return lambda v: log(((k if v > 0 else n - k) + a) / (n + a + a))   # 没出现的词也要算

class Gauss(Base):
    def column(self, col, eps):
        m, s2 = mean(col), pvariance(col) + eps
        return lambda v: -(log(tau * s2) + (v - m) ** 2 / s2) / 2


bernoulli_log_scores = lambda X_train, y_train, X_test, alpha=1.0, binarize=0: Bern(X_train, y_train, alpha)(X_test)

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9, verbose=True):
    out = Gauss(X_train, y_train, epsilon)(X_test)
    if verbose: print(np.array(out)[:2])
    return out


X = [[1, 0, 2], [0, 1, 1], [3, 1, 0], [0, 0, 4]]; y = ["a", "b", "a", "b"]
assert np.allclose(bernoulli_log_scores(X, y, X), BernoulliNB().fit(X, y).predict_joint_log_proba(X))
print(GaussianNB().fit(X, y).predict(X), np.argmax(gaussian_log_scores(X, y, X), 1))
