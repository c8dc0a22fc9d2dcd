import numpy as np


def _one_hot(y):
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    return np.eye(len(sizes))[codes], sizes[:, None], np.log(sizes / len(codes))


def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    Y, sizes, log_prior = _one_hot(y_train)
    p = (Y.T @ np.greater(X_train, 0) + alpha) / (sizes + 2 * alpha)
    absent = np.log1p(-p)
    return np.greater(X_test, 0) @ (np.log(p) - absent).T + absent.sum(1) + log_prior


def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X = np.asarray(X_train, dtype=float)
    Y, sizes, log_prior = _one_hot(y_train)
    mean = Y.T @ X / sizes
    var = Y.T @ np.square(X - Y @ mean) / sizes + epsilon
    delta = np.asarray(X_test, dtype=float)[:, None] - mean
    return log_prior - 0.5 * (np.einsum("nkd,nkd,kd->nk", delta, delta, 1 / var) + np.log(2 * np.pi * var).sum(1))
