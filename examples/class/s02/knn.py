import numpy as np


def zscore_fit(X):
    X = np.array(X, dtype=float)
    scale = X.std(axis=0, ddof=1)
    scale[scale == 0] = 1
    return X.mean(axis=0), scale


def zscore_apply(X, mean, scale):
    return (np.array(X) - mean) / scale


def distances(X, query, p):
    return (np.abs(np.array(X, dtype=float) - query) ** p).sum(axis=1) ** (1 / p)


def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("bad k")
    return np.argsort(-distances(X_train, query, p), kind="stable")[:k]


def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    predictions = []
    for query in X_test:
        d = distances(X_train, query, p)
        votes = {}
        for i in k_nearest(X_train, query, k, p):
            if weights == "uniform":
                vote = 1
            elif d.min() == 0:
                vote = 1 if d[i] == 0 else 0
            else:
                vote = 1 / d[i]
            votes[y_train[i]] = votes.get(y_train[i], 0) + vote
        predictions.append(max(sorted(votes), key=votes.get))
    return predictions
