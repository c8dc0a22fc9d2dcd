"""The chapters' data for `pipeline`, split as the chapters split it."""

from functools import cache

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import StratifiedKFold, train_test_split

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


@cache
def sixteen_texts():
    folds = StratifiedKFold(3, shuffle=True, random_state=42)
    return _split(SPAM + HAM, np.repeat([1, 0], 8), 0.25, folds)


@cache
def digits():
    return _split(*load_digits(return_X_y=True), 0.2, StratifiedKFold(5))


def _split(data, y, share, folds):
    train, test = train_test_split(np.arange(len(y)), test_size=share, stratify=y, random_state=42)
    return data, y, train, test, list(folds.split(train, y[train]))
