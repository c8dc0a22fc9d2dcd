"""Labels and count tables for the graders of the naive Bayes assignments."""

import numpy as np

# Nine rows in three classes. Neither their first appearances nor their sizes are in sorted order.
CLASSES = np.array([2, 0, 1, 2, 0, 2, 1, 2, 0])
IN_ORDER = np.sort(CLASSES)

# Each set of labels is misordered or misread by some shortcut for `sorted`.
_LABELS = [-1, 2, 10], [1, 8, 100], ["10", "9", "90"], ["Spam", "ham", "hammer"]
# CLASSES under other names in the same sorted order, so all have one result. Lists, then arrays.
LABELLINGS = [[labels[c] for c in CLASSES] for labels in _LABELS[1::2]]
LABELLINGS += [np.array(labels)[CLASSES] for labels in _LABELS[::2]]


def counts_like(rng: np.random.Generator, pattern) -> np.ndarray:
    """The pattern with each entry multiplied by a count of its own, so that zeros stay."""
    pattern = np.asarray(pattern)
    return pattern * rng.integers(2, 40, pattern.shape)


def word_counts(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Counts that are 0 on the diagonal."""
    return counts_like(rng, 1 - np.eye(rows, columns, dtype=int))


def hundredths(rng: np.random.Generator, count: int) -> np.ndarray:
    """Probabilities above 0 that sum to 1."""
    cuts = [0, *sorted(rng.permutation(99)[: count - 1] + 1), 100]
    return np.subtract(cuts[1:], cuts[:-1]) / 100
