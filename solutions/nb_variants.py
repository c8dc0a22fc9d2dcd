"""Two more naive Bayes models: Bernoulli for present-or-absent data, Gaussian for measurements.

Use NumPy and the standard library only. Numeric inputs are lists or NumPy arrays, of integers or
floats. Labels are integers or strings, and the K classes are always in sorted order. Logarithms
are natural. Leave the inputs unchanged, do not round the results, and keep nothing between calls.
"""

import numpy as np
from numpy.typing import ArrayLike


def bernoulli_log_scores(
    X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike, alpha: float = 1.0
) -> np.ndarray:
    """Return the Bernoulli log score of each of the n test rows for each class: shape (n, K).

    In both X_train and X_test, a value above 0 means that the word is present, and any other
    value that it is absent. With alpha > 0:

        prior[c]     = rows of class c / all training rows
        P[c][w]      = (rows of class c with word w + alpha) / (rows of class c + 2 * alpha)
        scores[i][c] = ln prior[c] + sum over the words present in row i of ln P[c][w]
                                   + sum over the words absent from row i of ln(1 - P[c][w])

    There may be so many words that the product of their probabilities would be rounded to 0.

    >>> np.exp(bernoulli_log_scores([[3, 0], [0, 1]], ["a", "b"], [[2, 0]]))  # 2/9 and 1/18
    [[0.2222, 0.0556]]
    """
    ### BEGIN SOLUTION
    present, labels = np.asarray(X_train) > 0, np.asarray(y_train)
    present_in_test = np.asarray(X_test) > 0
    columns = []
    for label in np.unique(labels):
        rows = present[labels == label]
        p = (rows.sum(axis=0) + alpha) / (len(rows) + 2 * alpha)
        log_likelihoods = np.log(np.where(present_in_test, p, 1 - p))
        columns.append(np.log(len(rows) / len(labels)) + log_likelihoods.sum(axis=1))
    return np.column_stack(columns)
    ### END SOLUTION


def gaussian_log_scores(
    X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike, epsilon: float = 1e-9
) -> np.ndarray:
    """Return the Gaussian log score of each of the n test rows for each class: shape (n, K).

    For class c and feature j, mean is the class's mean, and var is the class's population
    variance (divide by its number of rows) plus epsilon, added as it is.

        prior[c]     = rows of class c / all training rows
        ln density   = -ln(2 * pi * var) / 2 - (X_test[i][j] - mean) ** 2 / (2 * var)
        scores[i][c] = ln prior[c] + sum over j of ln density

    A feature may be constant within a class, and a test row may lie so far from a class that the
    density itself would be rounded to 0.

    >>> gaussian_log_scores([[0], [2], [4], [8]], ["a", "a", "b", "b"], [[2]])
    [[-2.1121, -4.3052]]
    """
    ### BEGIN SOLUTION
    X_train, labels = np.asarray(X_train, dtype=float), np.asarray(y_train)
    X_test = np.asarray(X_test, dtype=float)
    columns = []
    for label in np.unique(labels):
        rows = X_train[labels == label]
        mean, variance = rows.mean(axis=0), rows.var(axis=0) + epsilon
        log_densities = -np.log(2 * np.pi * variance) / 2 - (X_test - mean) ** 2 / (2 * variance)
        columns.append(np.log(len(rows) / len(labels)) + log_densities.sum(axis=1))
    return np.column_stack(columns)
    ### END SOLUTION
