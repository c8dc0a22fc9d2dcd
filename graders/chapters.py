"""The chapters' texts for `pipeline`, split as the chapters split them."""

import numpy as np

FOUR_EMAILS = ["win free", "win deal", "meeting project", "meeting free"], [1, 1, 0, 0]
SPAM = [
    "win free prize",
    "claim cash prize",
    "win cash now",
    "free offer now",
    "cheap deal prize",
    "claim free cash",
    "win exclusive offer",
    "free bonus deal",
]
HAM = [
    "meeting project today",
    "project report attached",
    "team meeting tomorrow",
    "review project plan",
    "team lunch today",
    "report meeting notes",
    "please review report",
    "tomorrow project discussion",
]


def sixteen_texts():
    """The texts, labels, train, test and folds. The splits are scikit-learn's with seed 42."""
    train, test = np.array([5, 4, 9, 0, 3, 15, 13, 10, 12, 8, 2, 7]), np.array([11, 1, 14, 6])
    parts = np.array([[0, 1, 5, 6], [2, 4, 7, 11], [3, 8, 9, 10]])
    folds = [(np.delete(np.arange(12), part), part) for part in parts]
    return SPAM + HAM, np.repeat([1, 0], 8), train, test, folds
