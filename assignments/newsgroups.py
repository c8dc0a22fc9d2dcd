"""Topic classification: predict with TF-IDF and naive Bayes, then judge the predictions.

You may use scikit-learn and SciPy, with their default settings. Labels are integers or strings.
Leave the inputs unchanged, do not round the results, and keep nothing between calls.
"""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def topic_probabilities(
    texts: list[str], targets: np.ndarray, train: np.ndarray, test: np.ndarray, alpha: float = 1.0
) -> np.ndarray:
    """Return P(topic | text) for each test text: shape (len(test), K).

        texts -> TF-IDF weights (TfidfVectorizer) -> MultinomialNB with this alpha

    texts is a list and targets a NumPy array. train and test are disjoint NumPy arrays of row
    indices; they need not be sorted or cover every row, and the result follows the order of test.
    The columns are the K topics of the training rows, in sorted order. Learn the vocabulary, the
    IDF weights and the model from the training rows alone.

    >>> texts, targets = ["goal", "orbit", "late goal"], np.array(["sport", "space", "sport"])
    >>> topic_probabilities(texts, targets, np.array([0, 1]), np.array([2]))
    [[0.3333, 0.6667]]
    """
    # Replace the next line with your code.
    raise NotImplementedError


def confusion_counts(y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """Return the confusion matrix of the K labels: shape (K, K).

        counts[i][j] = the number of rows whose true label is labels[i]
                       and whose predicted label is labels[j]

    The arguments are lists or NumPy arrays. labels holds every label that occurs, in any order,
    and may hold others too.

    >>> confusion_counts(["b", "b", "b", "a"], ["b", "a", "a", "a"], ["b", "a"])
    [[1, 2], [0, 1]]
    """
    # Replace the next line with your code.
    raise NotImplementedError


def brier_score(y_true: ArrayLike, probabilities: ArrayLike, labels: ArrayLike) -> float:
    """Return the Brier score of n rows of probabilities: 0 is perfect, and 2 is the worst.

        truth[i][c] = 1 if y_true[i] is labels[c], else 0
        score       = (sum over i and c of (probabilities[i][c] - truth[i][c]) ** 2) / n

    The arguments are lists or NumPy arrays. The columns follow labels, which may be in any order
    and may hold a label that never occurs. Never halve the score, not even for two classes.

    >>> brier_score(["b", "a"], [[0.8, 0.2], [0.5, 0.5]], ["b", "a"])  # (0.08 + 0.5) / 2
    0.29
    """
    # Replace the next line with your code.
    raise NotImplementedError
