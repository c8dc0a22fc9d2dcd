import numpy as np


def zscore_fit(X):
    X = np.asarray(X, dtype=float)
    mean = X.mean(0)
    spread = np.sqrt(np.einsum("ij,ij->j", X - mean, X - mean) / len(X))
    return np.stack([mean, np.where(np.ptp(X, axis=0) == 0, 1.0, spread)])


def zscore_apply(X, mean, scale):
    return np.subtract(X, mean) * np.reciprocal(np.asarray(scale, dtype=float))


def _neighbours(X, queries, k, p):
    X, queries = np.asarray(X, dtype=float), np.atleast_2d(np.asarray(queries, dtype=float))
    if not 1 <= k <= len(X):
        raise ValueError(f"k={k} with {len(X)} rows")
    d = np.linalg.norm(queries[:, None] - X, ord=p, axis=2)
    order = np.lexsort((np.broadcast_to(np.arange(len(X)), d.shape), d))[:, :k]
    return order, np.take_along_axis(d, order, axis=1)


def k_nearest(X_train, query, k, p=2):
    return _neighbours(X_train, query, k, p)[0][0]


def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    classes, codes = np.unique(y_train, return_inverse=True)
    order, d = _neighbours(X_train, X_test, k, p)
    w = np.ones_like(d)
    if weights == "distance":
        with np.errstate(divide="ignore"):
            w = np.where(d[:, :1] == 0, d == 0, 1 / d)
    return classes[np.einsum("nk,nkc->nc", w, np.eye(len(classes))[codes[order]]).argmax(1)]
