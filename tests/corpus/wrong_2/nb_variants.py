import math
import statistics
import numpy as np

# case: bernoulli_log_scores ignores-absent-words
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    out = []
    for x in X_test:
        out.append([])
        for c in sorted(set(y_train)):
            docs = [r for r, l in zip(X_train, y_train) if l == c]
            s = math.log(len(docs) / len(X_train))
            for j, v in enumerate(x):
                if v > 0:
                    s += math.log((sum(d[j] > 0 for d in docs) + alpha) / (len(docs) + 2 * alpha))
            out[-1].append(s)
    return out

# case: bernoulli_log_scores not-binarized
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    X, y, T = map(np.array, (X_train, y_train, X_test))
    cols = []
    for c in np.unique(y):
        th = (X[y == c].sum(0) + alpha) / ((y == c).sum() + 2 * alpha)
        cols.append(np.log(np.mean(y == c)) + T @ np.log(th) + (1 - T) @ np.log(1 - th))
    return np.column_stack(cols)

# case: bernoulli_log_scores not-binarized
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    Y = (np.array(y_train)[:, None] == np.unique(y_train)).astype(float)
    n = Y.sum(0)
    P = (Y.T @ np.greater(X_train, 0) + alpha) / (n[:, None] + 2 * alpha)
    return np.dot(X_test, np.log(P / (1 - P)).T) + np.log(1 - P).sum(1) + np.log(n / n.sum())

# case: bernoulli_log_scores multinomial-denominator
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B, Q = np.array(X_train) > 0, np.array(X_test) > 0
    classes = np.unique(y_train)
    S = np.zeros((len(Q), len(classes)))
    for k, c in enumerate(classes):
        mine = B[np.array(y_train) == c]
        p = (mine.sum(axis=0) + alpha) / (mine.sum() + alpha * B.shape[1])
        S[:, k] = np.log(np.where(Q, p, 1 - p)).sum(axis=1) + np.log(len(mine) / len(B))
    return S

# case: bernoulli_log_scores multinomial-denominator
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    V = len(X_train[0])
    def score(x, c):
        rows = [i for i in range(len(y_train)) if y_train[i] == c]
        total = np.log(len(rows) / len(y_train))
        for w in range(V):
            p = (len([i for i in rows if X_train[i][w] > 0]) + alpha) / (len(rows) + V * alpha)
            total += np.log(p if x[w] > 0 else 1 - p)
        return total
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores ignores-prior
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    groups = [np.array(X_train)[np.array(y_train) == c] > 0 for c in np.unique(y_train)]
    P = np.array([(g.sum(0) + alpha) / (len(g) + alpha + alpha) for g in groups])
    on = np.array(X_test) > 0
    return on @ np.log(P).T + ~on @ np.log1p(-P).T

# case: gaussian_log_scores sample-std
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    separated = {}
    for row, label in zip(X_train, y_train):
        separated.setdefault(label, []).append([float(v) for v in row])
    result = [[] for _ in X_test]
    for label in sorted(separated):
        rows = separated[label]
        summary = [(statistics.mean(c), statistics.variance(c) + epsilon) for c in zip(*rows)]
        for line, x in zip(result, X_test):
            line.append(math.log(len(rows) / len(X_train)) + sum(-0.5 * math.log(2 * math.pi * v) - (a - m) ** 2 / (2 * v) for a, (m, v) in zip(x, summary)))
    return result

# case: gaussian_log_scores std-not-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, y = np.array(X_train), np.array(y_train)
    jll = []
    for c in np.unique(y):
        mu, sigma = X[y == c].mean(0), X[y == c].std(0) + epsilon
        jll.append(np.log((y == c).mean()) - 0.5 * np.sum(np.log(2 * np.pi * sigma)) - 0.5 * np.sum((X_test - mu) ** 2 / sigma, 1))
    return np.array(jll).T

# case: gaussian_log_scores std-not-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    def logpdf(x, m, s):
        return -np.log(np.sqrt(2 * np.pi * s)) - (x - m) ** 2 / (2 * s)
    by = [np.array([r for r, l in zip(X_train, y_train) if l == c]) for c in sorted(set(y_train))]
    return [[logpdf(x, np.mean(g, 0), np.std(g, 0)).sum() + np.log(len(g) / len(y_train)) for g in by] for x in X_test]

# case: gaussian_log_scores missing-normalizer
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    cs, n = np.unique(y_train, return_counts=True)
    X = np.asarray(X_train)
    mu = np.stack([X[np.asarray(y_train) == c].mean(0) for c in cs])
    var = np.stack([X[np.asarray(y_train) == c].var(0) for c in cs]) + epsilon
    return np.log(n / len(X)) - ((np.asarray(X_test)[:, None] - mu) ** 2 / (2 * var)).sum(-1)

# case: gaussian_log_scores pooled-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    var = np.var(X_train, axis=0) + epsilon
    table = []
    for c in sorted(set(y_train)):
        sub = [X_train[i] for i in range(len(X_train)) if y_train[i] == c]
        dens = -np.log(2 * np.pi * var) / 2 - (X_test - np.mean(sub, axis=0)) ** 2 / (2 * var)
        table.append(dens.sum(axis=1) + math.log(len(sub) / len(X_train)))
    return np.transpose(table)

# case: gaussian_log_scores ignores-prior
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    def column(c):
        G = np.compress(np.array(y_train) == c, X_train, axis=0)
        v = G.var(0) + epsilon
        return -0.5 * (np.log(math.tau * v) + np.square(X_test - G.mean(0)) / v).sum(1)
    return np.stack(list(map(column, np.unique(y_train))), axis=1)

# case: gaussian_log_scores zero-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    labels = np.unique(y_train)
    ans = np.zeros([len(X_test), len(labels)])
    for k in range(len(labels)):
        Xc = np.array(X_train)[np.array(y_train) == labels[k]]
        ans[:, k] = np.log(len(Xc) / len(X_train))
        for j in range(Xc.shape[1]):
            m, v = Xc[:, j].mean(), Xc[:, j].var()
            ans[:, k] += -np.log(2 * np.pi * v) / 2 - (np.array(X_test)[:, j] - m) ** 2 / (2 * v)
    return ans

# case: gaussian_log_scores prior-not-logged
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    model = []
    for c in np.unique(y_train):
        g = np.array(X_train)[np.where(np.array(y_train) == c)]
        model.append((len(g) / len(y_train), g.mean(0), g.var(0) + epsilon))
    return [[prior + np.sum(-.5 * np.log(2 * np.pi * v) - .5 * (x - m) ** 2 / v) for prior, m, v in model] for x in X_test]

# case: gaussian_log_scores underflow
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    posteriors = []
    for c in np.unique(y_train):
        X_c = np.array(X_train)[np.array(y_train) == c]
        var = X_c.var(axis=0) + epsilon
        numerator = np.exp(-((X_test - X_c.mean(axis=0)) ** 2) / (2 * var))
        denominator = np.sqrt(2 * np.pi * var)
        posteriors.append(np.log(X_c.shape[0] / len(X_train)) + np.sum(np.log(numerator / denominator), axis=1))
    return np.array(posteriors).T

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, y, out = np.array(X_train), np.array(y_train), []
    for c in np.unique(y):
        v = np.maximum(X[y == c].var(0), epsilon)
        out.append(np.log(np.mean(y == c)) - (np.log(2 * np.pi * v) + (X_test - X[y == c].mean(0)) ** 2 / v).sum(1) / 2)
    return np.array(out).T

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    floor = epsilon * np.var(X_train, axis=0).max()
    gs = [np.array(X_train)[np.array(y_train) == c] for c in np.unique(y_train)]
    return [[math.log(len(g) / len(y_train)) - 0.5 * sum(np.log(2 * np.pi * (g.var(0) + floor)) + (x - g.mean(0)) ** 2 / (g.var(0) + floor)) for g in gs] for x in X_test]

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    A, T = np.array(X_train).astype(bool), np.array(X_test).astype(bool)
    res = []
    for c in np.unique(y_train):
        m = np.array(y_train) == c
        p = (A[m].sum(0) + alpha) / (m.sum() + 2 * alpha)
        res.append(np.where(T, np.log(p), np.log(1 - p)).sum(1) + np.log(m.mean()))
    return np.array(res).T

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    H = np.unique(y_train)[:, None] == np.array(y_train)
    P = (H.astype(int) @ (np.array(X_train) >= 1) + alpha) / (H.sum(1, keepdims=True) + 2 * alpha)
    return np.array([np.log(np.where(np.array(x) >= 1, P, 1 - P)).sum(1) + np.log(H.mean(1)) for x in X_test])

# case: bernoulli_log_scores ignores-absent-words
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    _, y, n = np.unique(y_train, return_inverse=True, return_counts=True)
    df = np.eye(len(n))[y].T.dot(np.array(X_train) > 0)
    feature_log_prob = np.log(df + alpha) - np.log(n + 2 * alpha).reshape(-1, 1)
    return (np.array(X_test) > 0).dot(feature_log_prob.T) + np.log(n / len(y))

# case: gaussian_log_scores missing-normalizer
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    scores = []
    for x in X_test:
        row = []
        for c in sorted(set(y_train)):
            pts = [p for p, l in zip(X_train, y_train) if l == c]
            s = math.log(len(pts) / len(y_train))
            for j, col in enumerate(zip(*pts)):
                s -= (x[j] - np.mean(col)) ** 2 / (2 * np.var(col))
            row.append(s)
        scores.append(row)
    return scores

# case: gaussian_log_scores pooled-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X = np.array(X_train, float)
    _, y, n = np.unique(y_train, return_inverse=True, return_counts=True)
    M = np.array([X[y == k].mean(0) for k in range(len(n))])
    v = ((X - M[y]) ** 2).mean(0) + epsilon
    return np.log(n / n.sum()) - 0.5 * (np.log(2 * np.pi * v) + (np.array(X_test)[:, None] - M) ** 2 / v).sum(2)

# case: gaussian_log_scores sample-std
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    out = []
    for c in np.unique(y_train):
        G = np.array(X_train)[np.array(y_train) == c]
        sd = G.std(axis=0, ddof=1)
        z = (X_test - G.mean(axis=0)) / sd
        out.append((-z * z / 2 - np.log(sd * np.sqrt(2 * np.pi))).sum(1) + np.log(len(G) / len(X_train)))
    return np.array(out).T
