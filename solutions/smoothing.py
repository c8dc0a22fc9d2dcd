"""Bayes' rule and smoothing: from counts to probabilities that are never zero.

Use NumPy and the standard library only. Inputs are lists or NumPy arrays, of integers or floats.
There are K classes and V words in the vocabulary; a count may be 0 or fractional. Leave the
inputs unchanged, do not round the results, and keep nothing between calls.
"""

import numpy as np
from numpy.typing import ArrayLike


def posterior(priors: ArrayLike, likelihoods: ArrayLike) -> np.ndarray:
    """Return P(class | the observed words) for each class: shape (K,), summing to 1.

    priors has shape (K,). likelihoods[c][j] is P(observed word j | class c).

        score[c]     = priors[c] * (product over j of likelihoods[c][j])
        posterior[c] = score[c] / (sum of all the scores)

    A class may score 0, or very nearly 0. Raise ValueError if every class scores exactly 0.

    >>> posterior([0.3, 0.7], [[0.8, 0.6], [0.1, 0.05]])  # the scores are 0.144 and 0.0035
    [0.9763, 0.0237]
    """
    ### BEGIN SOLUTION
    scores = np.asarray(priors, dtype=float) * np.asarray(likelihoods, dtype=float).prod(axis=1)
    evidence = scores.sum()
    if evidence == 0:
        raise ValueError("every class scores 0, so the posterior is undefined")
    return scores / evidence
    ### END SOLUTION


def smoothed_probability(count: float, total: float, vocab_size: int, alpha: float = 1.0) -> float:
    """Return the smoothed P(word | class) of a word seen count times among a class's total words.

        P = (count + alpha) / (total + alpha * vocab_size)

    alpha = 1 is Laplace smoothing, and alpha = 0 is no smoothing. Raise ValueError if alpha < 0.

    >>> smoothed_probability(2, 10, 5)  # 3 / 15
    0.2
    """
    ### BEGIN SOLUTION
    if alpha < 0:
        raise ValueError("alpha must not be negative")
    return (count + alpha) / (total + alpha * vocab_size)
    ### END SOLUTION


def word_probabilities(counts: ArrayLike, alpha: float = 1.0) -> np.ndarray:
    """Return the smoothed P(word | class) for every class and word: shape (K, V).

    counts[c][w] is how often word w occurs in class c, and alpha >= 0.

        P[c][w] = (counts[c][w] + alpha) / (sum of row c + alpha * V)

    V is the number of columns, also where a class never uses some of the words.

    >>> word_probabilities([[2, 0, 0], [3, 1, 3]])
    [[0.6, 0.2, 0.2], [0.4, 0.2, 0.4]]
    """
    ### BEGIN SOLUTION
    smoothed = np.asarray(counts, dtype=float) + alpha
    return smoothed / smoothed.sum(axis=1, keepdims=True)  # each row's sum has gained alpha * V
    ### END SOLUTION
