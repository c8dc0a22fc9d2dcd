import math

import numpy as np

# case: zscore_fit not-implemented
def zscore_fit(X):
    pass

# case: zscore_fit returns-none
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std[std == 0] = 1
    answer = mean, std
    print("answer:", answer)

# case: zscore_fit sample-std
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0, ddof=1)
    std[std == 0] = 1
    return mean, std

# case: zscore_fit variance-not-std
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.var(axis=0)
    std[std == 0] = 1
    return mean, std

# case: zscore_fit wrong-axis
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=1)
    std = X.std(axis=1)
    std[std == 0] = 1
    return mean, std

# case: zscore_fit wrong-axis
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean()
    std = X.std()
    std = std or 1.0
    return mean, std

# case: zscore_fit constant-column
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    return mean, std

# case: zscore_fit constant-column
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std[std == 0] = 1e-8
    return mean, std

# case: zscore_fit mutates-input
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    X -= mean
    std = np.sqrt((X * X).mean(axis=0))
    std[std == 0] = 1
    return mean, std

# case: zscore_fit rounds-result
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std[std == 0] = 1
    return np.round(mean, 4), np.round(std, 4)

# case: zscore_fit forbidden-library
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    from sklearn.preprocessing import StandardScaler
    s = StandardScaler().fit(X)
    return s.mean_, s.scale_

# case: zscore_fit -
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std[std < 1e-4] = 1
    return mean, std

# case: zscore_fit -
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std = np.maximum(std, 1)
    return mean, std

# case: zscore_fit -
def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    std[std == 0] = 1
    return std, mean

# case: zscore_fit sample-std
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.stdev(c) or 1.0 for c in columns]
    return mu, sigma

# case: zscore_fit variance-not-std
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pvariance(c) or 1.0 for c in columns]
    return mu, sigma

# case: zscore_fit wrong-axis
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in X]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pstdev(c) or 1.0 for c in columns]
    return mu, sigma

# case: zscore_fit constant-column
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pstdev(c) for c in columns]
    return mu, sigma

# case: zscore_fit integer-truncation
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pstdev(c) or 1.0 for c in columns]
    out = np.zeros_like(X, shape=(2, len(mu)))
    out[0], out[1] = mu, sigma
    return out[0], out[1]

# case: zscore_fit -
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.median(c) for c in columns]
    sigma = [statistics.pstdev(c) or 1.0 for c in columns]
    return mu, sigma

# case: zscore_fit -
import statistics

def zscore_fit(X):
    columns = [[float(v) for v in col] for col in zip(*X)]
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pstdev(c) for c in columns]
    if 0 in sigma:
        sigma[sigma.index(0)] = 1.0
    return mu, sigma

# case: zscore_apply not-implemented
def zscore_apply(X, mean, scale):
    raise NotImplementedError

# case: zscore_apply returns-none
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    print((X - mean) / scale)

# case: zscore_apply refits-statistics
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    mean, scale = zscore_fit(X)
    return (X - mean) / scale

# case: zscore_apply refits-statistics
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return (X - X.mean(axis=0)) / X.std(axis=0)

# case: zscore_apply mutates-input
def zscore_apply(X, mean, scale):
    X = np.asarray(X, dtype=float)
    X -= mean
    X /= scale
    return X

# case: zscore_apply integer-truncation
def zscore_apply(X, mean, scale):
    X = np.array(X)
    for j in range(X.shape[1]):
        X[:, j] = (X[:, j] - mean[j]) / scale[j]
    return X

# case: zscore_apply integer-truncation
def zscore_apply(X, mean, scale):
    Z = np.empty_like(X)
    Z[:] = np.subtract(X, mean) / scale
    return Z

# case: zscore_apply wrong-axis
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return ((X.T - mean) / scale).T

# case: zscore_apply variance-not-std
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return (X - mean) / np.square(scale)

# case: zscore_apply rounds-result
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return np.around((X - mean) / scale, 3)

# case: zscore_apply forbidden-library
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    from sklearn.preprocessing import StandardScaler
    s = StandardScaler()
    s.mean_, s.scale_ = np.array(mean), np.array(scale)
    return s.transform(X)

# case: zscore_apply -
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return X - np.array(mean) / scale

# case: zscore_apply -
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return np.clip((X - mean) / scale, -5, 5)

# case: zscore_apply -
def zscore_apply(X, mean, scale):
    X = np.array(X, dtype=float)
    return (X - mean) / (np.array(scale) + 1e-8)

# case: k_nearest not-implemented
def k_nearest(X_train, query, k, p=2):
    ...

# case: k_nearest returns-none
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    result = np.argsort(d, kind="stable")[:k]

# case: k_nearest farthest-first
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(-d, kind="stable")[:k]

# case: k_nearest off-by-one-k
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k + 1]

# case: k_nearest skips-nearest
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[1:k + 1]

# case: k_nearest ignores-p
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = np.linalg.norm(X - query, axis=1)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest tie-rule
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d)[:k]

# case: k_nearest tie-rule
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(-d, kind="stable")[::-1][:k]

# case: k_nearest partition-misuse
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argpartition(d, k - 1)[:k]

# case: k_nearest partition-misuse
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    limit = np.partition(d, k)[k]
    close = np.flatnonzero(d <= limit)
    return close[np.argsort(d[close], kind="stable")][:k]

# case: k_nearest missing-validation
def k_nearest(X_train, query, k, p=2):
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest missing-abs
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = ((X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest wrong-axis
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=0) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest mutates-input
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.asarray(X_train, dtype=float)
    X -= query
    d = (np.abs(X) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest forbidden-library
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    from scipy.spatial.distance import cdist
    d = cdist([query], X, "minkowski", p=p)[0]
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k < len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.sort(np.argsort(d, kind="stable")[:k])

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train, dtype=float)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d.round(6), kind="stable")[:k]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k <= len(X_train):
        raise ValueError("k out of range")
    X = np.array(X_train)
    d = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
    return np.argsort(d, kind="stable")[:k]

# case: k_nearest farthest-first
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i for d, i in pairs[-k:][::-1]]

# case: k_nearest off-by-one-k
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i for d, i in pairs[0:k - 1]]

# case: k_nearest skips-nearest
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i for d, i in pairs[1:k]]

# case: k_nearest ignores-p
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** 2 for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i for d, i in pairs[0:k]]

# case: k_nearest tie-rule
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted(((d, i) for i, d in enumerate(dist)), key=lambda t: (t[0], -t[1]))
    return [i for d, i in pairs[0:k]]

# case: k_nearest missing-validation
def k_nearest(X_train, query, k, p=2):
    if k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i for d, i in pairs[0:k]]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [dist.index(d) for d, i in pairs[0:k]]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if k <= 0 or k > len(X_train):
        raise ValueError(k)
    dist = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    pairs = sorted((d, i) for i, d in enumerate(dist))
    return [i + 1 for d, i in pairs[0:k]]

# case: knn_predict not-implemented
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    """To do."""

# case: knn_predict returns-none
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    answer = np.array(out)
    print("answer:", answer)

# case: knn_predict farthest-first
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[-k:]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict off-by-one-k
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k + 1]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict skips-nearest
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[1:k + 1]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict ignores-p
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict tie-rule
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])[::-1]
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict tie-rule
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist)[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict ignores-weights
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict weights-not-inverted
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict zero-distance
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict zero-distance
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = 1 / (d + 1e-5)
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict averages-labels
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        out.append(int(round(np.average(y[idx], weights=w))))
    return np.array(out)

# case: knn_predict returns-index-not-label
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y)
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(np.argmax(score))
    return np.array(out)

# case: knn_predict vote-index-mismatch
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(y[idx][np.argmax(score)])
    return np.array(out)

# case: knn_predict vote-index-mismatch
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(np.unique(y)[np.argmax(score)])
    return np.array(out)

# case: knn_predict integer-labels-only
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        out.append(np.bincount(y[idx], weights=w).argmax())
    return np.array(out)

# case: knn_predict partition-misuse
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argpartition(dist, k)[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict mutates-input
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.asarray(X_train, dtype=float), np.array(y_train)
    origin = X[0].copy()
    X -= origin
    X_test = np.array(X_test) - origin
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d ** 2
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d < 1e-4) * 1.0 if (d < 1e-4).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    result = np.full(len(out), y_train[0])
    result[:] = out
    return result

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].mean() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="distance"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = np.unique(y[idx])
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, dtype=float), np.array(y_train)
    out = []
    for q in X_test:
        dist = np.linalg.norm(X - q, ord=p, axis=1)
        idx = np.argsort(dist, kind="stable")[:k]
        d = dist[idx]
        w = np.ones(len(idx))
        if weights == "distance":
            w = (d == 0) * 1.0 if (d == 0).any() else 1 / d
        classes = [min(y), max(y)]
        score = [w[y[idx] == c].sum() for c in classes]
        out.append(classes[np.argmax(score)])
    return np.array(out)

# case: knn_predict tie-rule
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(votes.most_common(1)[0][0])
    return preds

# case: knn_predict tie-rule
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes, key=str), key=votes.get))
    return preds

# case: knn_predict ignores-p
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict ignores-weights
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights != "weighted":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict weights-not-inverted
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += d / sum(ds)
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict zero-distance
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict zero-distance
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] = 1  # exact match
                break
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict returns-index-not-label
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[i] += 1
            elif 0 in ds:
                votes[i] += int(d == 0)
            else:
                votes[i] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict averages-labels
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(sum(c * v for c, v in votes.items()) / sum(votes.values()))
    return preds

# case: knn_predict integer-labels-only
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(int(max(sorted(votes), key=votes.get)))
    return preds

# case: knn_predict off-by-one-k
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in list(zip(near, ds))[:max(1, k - 1)]:
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict -
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    votes = Counter()
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict -
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [math.dist(X_train[i], row) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict -
from collections import Counter

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        near = k_nearest(X_train, row, k, p)
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(str(max(sorted(votes), key=votes.get)))
    return preds

# case: knn_predict -
from collections import Counter

remembered = {}

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    preds = []
    for row in X_test:
        key = (tuple(row), k, p)
        if key not in remembered:
            remembered[key] = k_nearest(X_train, row, k, p)
        near = remembered[key]
        ds = [sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], row)) ** (1 / p) for i in near]
        votes = Counter()
        for i, d in zip(near, ds):
            if weights == "uniform":
                votes[y_train[i]] += 1
            elif 0 in ds:
                votes[y_train[i]] += int(d == 0)
            else:
                votes[y_train[i]] += 1 / d
        preds.append(max(sorted(votes), key=votes.get))
    return preds

# case: knn_predict forbidden-library
from sklearn.neighbors import KNeighborsClassifier

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    return KNeighborsClassifier(k, p=p, weights=weights).fit(X_train, y_train).predict(X_test)
