import numpy as np


def zscore_fit(X):
    X = np.array(X, dtype=float)
    scale = X.std(axis=0)
    scale[scale == 0] = 1
    return X.mean(axis=0), scale


def zscore_apply(X, mean, scale):
    return (np.array(X) - mean) / scale


def distances(X, query, p):
    return (np.abs(np.array(X, dtype=float) - query) ** p).sum(axis=1) ** (1 / p)


def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("bad k")
    return np.argsort(distances(X_train, query, p), kind="stable")[:k]


def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(k, p=p, weights=weights)
    return model.fit(X_train, y_train).predict(X_test)
