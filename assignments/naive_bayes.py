"""Multinomial naive Bayes: from raw texts to class probabilities.

Use NumPy and the standard library only. The tokens of a text are `text.lower().split()`.
Numeric inputs are lists or NumPy arrays, of integers or floats. Labels are integers or strings,
and the K classes are always in sorted order. There are n texts and V words; alpha is above 0.
A count may be 0 or fractional, and a text may have no tokens at all, or thousands.
Leave the inputs unchanged, do not round the results, and keep nothing between calls.
"""

import numpy as np
from numpy.typing import ArrayLike


def build_vocabulary(texts: list[str]) -> list[str]:
    """Return the sorted list of the distinct tokens in the texts.

    The tokens of a text are text.lower().split(), so punctuation stays attached.

    >>> build_vocabulary(["Win free", "win deal"])
    ['deal', 'free', 'win']
    """
    # Replace the next line with your code.
    raise NotImplementedError


def count_words(texts: list[str], vocabulary: list[str]) -> np.ndarray:
    """Return how often each word of the vocabulary occurs in each text: shape (n, V).

        counts[i][j] = the number of tokens of texts[i] that equal vocabulary[j]

    Columns follow the vocabulary as it is given, sorted or not. Other words are ignored.

    >>> count_words(["Win free win", "free lunch"], ["win", "deal", "free"])
    [[2, 0, 1], [0, 0, 1]]
    """
    # Replace the next line with your code.
    raise NotImplementedError


def fit_multinomial(
    counts: ArrayLike, labels: ArrayLike, alpha: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Return (log_prior, log_likelihood), of shapes (K,) and (K, V), in natural logarithms.

    counts has shape (n, V), with one label per row. Classes are in sorted order.
    With N[c][w] the total count of word w over the rows of class c:

        log_prior[c]         = ln(rows of class c / n)
        log_likelihood[c][w] = ln((N[c][w] + alpha) / (sum of N[c] + alpha * V))

    Raise ValueError if any count is negative.

    >>> log_prior, log_likelihood = fit_multinomial([[2, 0], [1, 0], [0, 2]], [1, 1, 0])
    >>> np.exp(log_prior), np.exp(log_likelihood)
    ([0.3333, 0.6667], [[0.25, 0.75], [0.8, 0.2]])
    """
    # Replace the next line with your code.
    raise NotImplementedError


def log_scores(counts: ArrayLike, log_prior: ArrayLike, log_likelihood: ArrayLike) -> np.ndarray:
    """Return the log score of every text for every class: shape (n, K).

    The shapes are counts (n, V), log_prior (K,) and log_likelihood (K, V).

        scores[i][c] = log_prior[c] + sum over w of counts[i][w] * log_likelihood[c][w]

    >>> log_scores([[2, 0, 1]], [-1.0, -0.5], [[-1.0, -2.0, -0.5], [-3.0, -0.5, -1.0]])
    [[-3.5, -7.5]]
    """
    # Replace the next line with your code.
    raise NotImplementedError


def normalize_log_scores(scores: ArrayLike) -> np.ndarray:
    """Turn log scores of shape (n, K) into probabilities of shape (n, K); each row sums to 1.

        P[i][c] = exp(scores[i][c]) / (sum over k of exp(scores[i][k]))

    This must also be right when one row is near -10,000, where exp gives 0, and another is
    near 0, and when the scores within a row lie thousands apart. Scores may be positive too.
    Adding one number to a whole row does not change that row's probabilities.

    >>> normalize_log_scores([[-10000, -10001], [-1, -1]])
    [[0.7311, 0.2689], [0.5, 0.5]]
    """
    # Replace the next line with your code.
    raise NotImplementedError


def text_probabilities(
    train_texts: list[str], train_labels: ArrayLike, test_texts: list[str], alpha: float = 1.0
) -> np.ndarray:
    """Train multinomial naive Bayes; return P(class | text) for each test text: shape (n, K).

        vocabulary -> counts -> fit_multinomial -> log_scores -> normalize_log_scores

    Classes are in sorted order. The vocabulary comes from the training texts only; other words
    in a test text are ignored. A test text may be thousands of words long.

    >>> emails = ["win free", "win deal", "meeting project", "meeting free"]
    >>> text_probabilities(emails, [1, 1, 0, 0], ["win free", "quantum"])
    [[0.25, 0.75], [0.5, 0.5]]
    """
    # Replace the next line with your code.
    raise NotImplementedError
