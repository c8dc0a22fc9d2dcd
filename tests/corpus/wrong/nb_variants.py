import math

import numpy as np

# case: bernoulli_log_scores not-implemented
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    raise NotImplementedError

# case: bernoulli_log_scores returns-none
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    print(np.column_stack(cols))

# case: bernoulli_log_scores ignores-absent-words
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p))
    return np.column_stack(cols)

# case: bernoulli_log_scores not-binarized
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = np.array(X_train).astype(float)
    T = np.array(X_test).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores not-binarized
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = np.array(X_test).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores multinomial-denominator
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (Bc.sum() + alpha * B.shape[1])
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores ignores-prior
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores prior-not-logged
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(len(Bc) / len(B) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores adds-alpha-once
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores ignores-alpha
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + 1) / (len(Bc) + 2)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores transposed
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.array(cols)

# case: bernoulli_log_scores wrong-log-base
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log2(len(Bc) / len(B)) + T @ np.log2(p) + (1 - T) @ np.log2(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores mutates-input
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = np.asarray(X_train)
    B[B > 0] = 1
    B[B < 0] = 0
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores rounds-result
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols).round(3)

# case: bernoulli_log_scores forbidden-library
from sklearn.preprocessing import binarize

def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = binarize(X_train)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) != 0).astype(float)
    T = (np.array(X_test) != 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) >= 1).astype(float)
    T = (np.array(X_test) >= 1).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + len(set(y)) * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ np.log(1 - p))
    return np.column_stack(cols)

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    B = (np.array(X_train) > 0).astype(float)
    T = (np.array(X_test) > 0).astype(float)
    y = np.array(y_train)
    cols = []
    for c in np.unique(y):
        Bc = B[y == c]
        p = (Bc.sum(axis=0) + alpha) / (len(Bc) + 2 * alpha)
        cols.append(np.log(len(Bc) / len(B)) + T @ np.log(p) + (1 - T) @ (1 - np.log(p)))
    return np.column_stack(cols)

# case: bernoulli_log_scores ignores-absent-words
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            if v > 0:
                s += math.log(p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores not-binarized
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(d[j] for d in docs)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores multinomial-denominator
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * len(x))
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores ignores-prior
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = 0
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores uniform-prior
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(1 / len(set(y_train)))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores first-seen-class-order
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in dict.fromkeys(y_train)] for x in X_test]

# case: bernoulli_log_scores denominator-not-smoothed
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / len(docs)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores pools-classes
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in X_train if d[j] > 0)
            p = (hits + alpha) / (len(X_train) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted(set(y_train))] for x in X_test]

# case: bernoulli_log_scores integer-labels-only
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in sorted({int(t) for t in y_train})] for x in X_test]

# case: bernoulli_log_scores -
def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    def score(x, c):
        docs = [d for d, t in zip(X_train, y_train) if t == c]
        s = math.log(len(docs) / len(X_train))
        for j, v in enumerate(x):
            hits = sum(1 for d in docs if d[j] > 0)
            p = (hits + alpha) / (len(docs) + alpha * 2)
            s += math.log(p) if v > 0 else math.log(1 - p)
        return s
    return [[score(x, c) for c in (0, 1)] for x in X_test]

# case: gaussian_log_scores not-implemented
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    ...

# case: gaussian_log_scores returns-none
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    result = out

# case: gaussian_log_scores sample-std
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0, ddof=1) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores std-not-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.std(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores missing-normalizer
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -(T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores missing-normalizer
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores pooled-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = X.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores pooled-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = sum(np.sum(y == t) * X[y == t].var(axis=0) for t in classes) / len(X) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores ignores-prior
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = density.sum(axis=1)
    return out

# case: gaussian_log_scores zero-variance
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0)
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores prior-not-logged
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.mean(y == c) + density.sum(axis=1)
    return out

# case: gaussian_log_scores underflow
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = np.log(np.exp(-(T - mu) ** 2 / (2 * var)) / np.sqrt(2 * np.pi * var))
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores integer-truncation
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)), dtype=np.asarray(X_test).dtype)
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores forbidden-library
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        from scipy.stats import norm
        density = norm.logpdf(T, mu, np.sqrt(var))
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores wrong-axis
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean()
        var = Xc.var() + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores mutates-input
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.asarray(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        X[y == c] -= mu
        var = (X[y == c] ** 2).mean(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon * X.var(axis=0).max()
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = np.maximum(Xc.var(axis=0), epsilon)
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + 1e-9
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / 2 * var
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out

# case: gaussian_log_scores -
def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, y = np.array(X_train, float), np.array(X_test, float), np.array(y_train)
    classes = np.unique(y)
    out = np.zeros((len(T), len(classes)))
    for i, c in enumerate(classes):
        Xc = X[y == c]
        mu = Xc.mean(axis=0)
        var = Xc.var(axis=0) + epsilon
        density = -0.5 * np.log(2 * np.pi * var) - (T - mu) ** 2 / (2 * var)
        out[:, i] = np.log(len(Xc) / len(X)) + density.sum(axis=1)
    return out - np.logaddexp.reduce(out, axis=1, keepdims=True)

# case: gaussian_log_scores sample-std
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / max(len(values) - 1, 1) + eps
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores std-not-variance
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    v = math.sqrt(v)
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores missing-normalizer
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    return -(x - m) ** 2 / (2 * v)

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores zero-variance
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values)
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores ignores-prior
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = 0.0
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores first-seen-class-order
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in by_class:
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result

# case: gaussian_log_scores rounds-result
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v) / 2

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(round(total, 2))
    return result

# case: gaussian_log_scores -
def log_bell(x, values, eps):
    m = sum(values) / len(values)
    v = sum((t - m) ** 2 for t in values) / len(values) + eps
    return -(x - m) ** 2 / (2 * v) - math.log(2 * math.pi * v)

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    by_class = {}
    for row, label in zip(X_train, y_train):
        by_class.setdefault(label, []).append(row)
    result = []
    for x in X_test:
        result.append([])
        for label in sorted(by_class):
            rows = by_class[label]
            total = math.log(len(rows) / len(y_train))
            for value, column in zip(x, zip(*rows)):
                total += log_bell(value, column, epsilon)
            result[-1].append(total)
    return result
