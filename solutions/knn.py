"""k-nearest neighbours: scale the features, find the neighbours, let them vote.

Use NumPy and the standard library only. Numeric inputs are lists or NumPy arrays, of integers or
floats, with values up to about a million; `p` is any real number from 1 to 10. Labels are
integers or strings. Leave the inputs unchanged, do not round, and keep nothing between calls.
"""

import numpy as np
from numpy.typing import ArrayLike


def zscore_fit(X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return (mean, scale), each with one number per column of the n rows of X.

        mean[j]  = (sum over i of X[i][j]) / n
        scale[j] = sqrt((sum over i of (X[i][j] - mean[j]) ** 2) / n)

    This is the population standard deviation: divide by n, not n - 1.
    A constant column has scale 1, so that it is safe to divide by. A column that is only
    nearly constant, with a standard deviation above 1e-8, keeps its own.

    >>> zscore_fit([[1, 10, 7], [5, 30, 7]])
    ([3.0, 20.0, 7.0], [2.0, 10.0, 1.0])
    """
    ### BEGIN SOLUTION
    X = np.asarray(X, dtype=float)
    constant = X.min(axis=0) == X.max(axis=0)
    return X.mean(axis=0), np.where(constant, 1.0, X.std(axis=0))
    ### END SOLUTION


def zscore_apply(X: ArrayLike, mean: ArrayLike, scale: ArrayLike) -> np.ndarray:
    """Return the rows of X standardised with the given statistics, in the shape of X.

        Z[i][j] = (X[i][j] - mean[j]) / scale[j]

    The statistics come from the training data; X may be other data.

    >>> zscore_apply([[5, 10], [4, 40]], [3, 20], [2, 10])
    [[1.0, -1.0], [0.5, 2.0]]
    """
    ### BEGIN SOLUTION
    return (np.asarray(X, dtype=float) - np.asarray(mean)) / np.asarray(scale)
    ### END SOLUTION


def k_nearest(X_train: ArrayLike, query: ArrayLike, k: int, p: float = 2) -> np.ndarray:
    """Return the indices of the k rows of X_train nearest to the point query, nearest first.

        d(row, query) = (sum over j of |row[j] - query[j]| ** p) ** (1 / p)

    Of rows at equal distance, the one with the lower index comes first.
    Raise ValueError unless 1 <= k <= len(X_train).
    Take care: high powers overflow NumPy's integers without a warning.

    >>> k_nearest([[9, 9], [0, 2], [1, 0], [2, 0]], [0, 0], 3)
    [2, 1, 3]
    """
    ### BEGIN SOLUTION
    distances = _distances(X_train, query, p)
    if not 1 <= k <= len(distances):
        raise ValueError("k must be between 1 and the number of training rows")
    return np.argsort(distances, kind="stable")[:k]  # only a stable sort keeps ties in order
    ### END SOLUTION


def knn_predict(
    X_train: ArrayLike,
    y_train: ArrayLike,
    X_test: ArrayLike,
    k: int,
    p: float = 2,
    weights: str = "uniform",
) -> np.ndarray:
    """Return one predicted label for each row of X_test.

    The k neighbours of a row are those of k_nearest. Each votes for its label in y_train:

        weights="uniform"    every vote counts 1
        weights="distance"   a neighbour at distance d counts 1 / d; but if any neighbour
                             is at distance 0, only those at 0 vote, and each counts 1

    The label with the largest total wins. A tied vote goes to the smallest label.
    Use the features as they are given: do not scale them here.

    >>> knn_predict([[0], [4], [5]], ["a", "b", "b"], [[1], [3]], 3, weights="distance")
    ['a', 'b']
    """
    ### BEGIN SOLUTION
    X_train = np.asarray(X_train, dtype=float)
    classes, class_of_row = np.unique(np.asarray(y_train), return_inverse=True)
    winners = []
    for query in np.asarray(X_test, dtype=float):
        neighbours = k_nearest(X_train, query, k, p)
        votes = _votes(_distances(X_train[neighbours], query, p), weights)
        totals = np.bincount(class_of_row[neighbours], weights=votes)
        winners.append(totals.argmax())  # the first maximum, and the classes are sorted
    return classes[winners]
    ### END SOLUTION


### BEGIN SOLUTION
def _distances(X: ArrayLike, query: ArrayLike, p: float) -> np.ndarray:
    """Return the Minkowski distance from each row of X to the query."""
    gaps = np.abs(np.asarray(X, dtype=float) - np.asarray(query, dtype=float))
    return np.sum(gaps**p, axis=1) ** (1 / p)


def _votes(distances: np.ndarray, weights: str) -> np.ndarray:
    """Return how much each neighbour's vote counts."""
    if weights == "uniform":
        return np.ones(len(distances))
    exact = distances == 0
    return exact.astype(float) if exact.any() else 1 / distances


### END SOLUTION
