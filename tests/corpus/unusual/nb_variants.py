import math
import statistics
from fractions import Fraction
import numpy as np

# case: bernoulli_log_scores right
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    H = 1.0 * (np.unique(y_train)[:, None] == np.array(y_train))
    n = H.sum(1)[:, None]
    yes = H @ np.heaviside(X_train, 0)
    bias = np.log(n[:, 0] / n.sum()) + np.log((n - yes + alpha) / (n + 2 * alpha)).sum(1)
    return np.heaviside(X_test, 0) @ np.log((yes + alpha) / (n - yes + alpha)).T + bias

# case: bernoulli_log_scores right
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    members = [{i for i, l in enumerate(y_train) if l == c} for c in sorted(set(y_train))]
    having = [{i for i, v in enumerate(col) if v > 0} for col in zip(*X_train)]
    def score(x, m):
        agree = (len(m & h if v > 0 else m - h) for v, h in zip(x, having))
        return math.fsum(math.log(a + alpha) for a in agree) - len(x) * math.log(len(m) + 2 * alpha) + math.log(len(m) / len(y_train))
    return tuple(tuple(score(x, m) for m in members) for x in X_test)

# case: bernoulli_log_scores right
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    _, y, n = np.unique(y_train, return_inverse=True, return_counts=True)
    B, Q = (np.array(X_train) > 0).astype(int), (np.array(X_test) > 0).astype(int)
    w = np.arange(B.shape[1])
    T = np.full((len(n), len(w), 2), float(alpha))
    np.add.at(T, (y[:, None], w, B), 1)
    return np.log(T / T.sum(2, keepdims=True))[:, w, Q].sum(2).T + np.log(n / len(y))

# case: bernoulli_log_scores right
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    cols = []
    for c in sorted(set(y_train)):
        docs = [r for r, l in zip(X_train, y_train) if l == c]
        P = [(sum(1 for v in col if v > 0) + alpha) / (len(docs) + 2 * alpha) for col in zip(*docs)]
        cols.append([])
        for x in X_test:
            m, e = len(docs) / len(y_train), 0
            for v, p in zip(x, P):
                m, shift = math.frexp(m * (p if v > 0 else 1 - p))
                e += shift
            cols[-1].append(math.log(m) + e * math.log(2))
    return list(zip(*cols))

# case: gaussian_log_scores right
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    run = {}
    for x, c in zip(np.array(X_train, float), y_train):
        n, mu, m2 = run.get(c, (0, 0.0, 0.0))
        new = mu + (x - mu) / (n + 1)
        run[c] = n + 1, new, m2 + (x - mu) * (x - new)
    cols = []
    for _, (n, mu, m2) in sorted(run.items()):
        sd = np.sqrt(m2 / n + epsilon)
        cols.append(np.log(n / len(y_train)) - (((X_test - mu) / sd) ** 2 / 2 + np.log(sd) + np.log(math.tau) / 2).sum(1))
    return np.transpose(cols)

# case: gaussian_log_scores right
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T = np.array(X_train, float), np.array(X_test, float)
    def one(c):
        G = X[np.array(y_train) == c]
        cov = np.diag(G.var(0)) + epsilon * np.eye(X.shape[1])
        R = T - G.mean(0)
        return math.log(len(G) / len(X)) - (np.linalg.slogdet(2 * np.pi * cov)[1] + np.einsum("ij,ji->i", R, np.linalg.solve(cov, R.T))) / 2
    return np.column_stack([one(c) for c in np.unique(y_train)])

# case: gaussian_log_scores right
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    def scorer(c):
        rows = [list(map(float, r)) for r, l in zip(X_train, y_train) if l == c]
        bells = [statistics.NormalDist(statistics.mean(col), math.sqrt(statistics.pvariance(col) + epsilon)) for col in zip(*rows)]
        return lambda x: math.log(len(rows) / len(X_train)) + math.fsum(math.log(b.pdf(b.mean)) - b.zscore(float(v)) ** 2 / 2 for b, v in zip(bells, x))
    fs = [scorer(c) for c in sorted(set(y_train))]
    return [[f(x) for f in fs] for x in X_test]

# case: gaussian_log_scores right
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    inside = (np.unique(y_train)[:, None] == np.array(y_train))[:, :, None]
    cube = np.broadcast_to(np.array(X_train, float), (len(inside), *np.shape(X_train)))
    mu, var = cube.mean(1, where=inside), cube.var(1, where=inside) + epsilon
    return np.log(inside.mean((1, 2))) - np.sum(np.log(2 * np.pi * var) + (np.array(X_test)[:, None] - mu) ** 2 / var, -1) / 2
