"""Labels and count tables for the graders of the naive Bayes assignments."""

from collections.abc import Iterator

import numpy as np

# Nine rows in three classes. Neither their first appearances nor their sizes are in sorted order.
CLASSES = np.array([2, 0, 1, 2, 0, 2, 1, 2, 0])


def labellings() -> Iterator[list | np.ndarray]:
    """Labels for nine rows. Each is misordered or misread by some shortcut for `sorted`."""
    yield np.array(["ham", "hammer", "spam"])[CLASSES].tolist()
    yield np.array([-1, 2, 10])[CLASSES]
    yield np.array([1, 8, 100])[CLASSES].tolist()
    yield np.array(["10", "9", "90"])[CLASSES]
    yield ["eggs", "Spam", "ham", "ham", "Spam", "art", "eggs", "art", "ham"]


def every_kind(*tables: list) -> Iterator[list]:
    """Whole numbers as lists, int64 and float64 arrays: a change in place may show on just one."""
    yield list(tables)
    for dtype in np.int64, np.float64:
        yield [np.array(table, dtype=dtype) for table in tables]


def word_counts(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Small counts, of which about a third are 0."""
    return rng.integers(-2, 7, shape).clip(0)
