"""The problems that the checks of `tune_knn` and `tune_spam` pose, and their right answers.

A tuner's answer is coarse, and on most data a bug does not change it. The seeds below were searched
for so that each catalogued mistake, and many other slips, change it on at least one problem. A
disguise then gives a problem fresh values and leaves every distance and probability as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from inputs import moved
from leaks import ROWS, TEXTS
from margins import is_clear_knn, is_clear_spam
from mistakes.pipeline import knn_problem, knn_search, spam_problem, spam_search
from words import reworded

from nearbayes.grading.compare import same
from nearbayes.text import Text


@dataclass(frozen=True, eq=False)
class Tuner:
    """One of the two tasks. A problem is the tuple of its arguments."""

    task: str
    parameters: tuple[str, ...]
    choice: tuple[str, ...]  # the keys of the setting and its score
    search: Callable  # the right answer, in plain NumPy
    is_clear: Callable
    disguise: Callable  # gives the rows fresh values
    ordinary: Callable  # makes a problem with two settings from a seed and the folds' sizes
    second: dict  # the second of those settings
    sharp: list  # problems with ties, unequal folds and scattered rows
    trials: list  # problems in row order, on which every leak from the test part shows
    leaky_folds: list  # problems on which every leak within the folds changes the score
    spoil: Callable  # turns a row into one that upsets any preprocessing that sees it
    rows: Text
    preprocessing_leak: str

    def disguised(self, rng, problem):
        return self.disguise(rng, problem[0]), *problem[1:]


def _with_a_constant_column(X, *rest):
    return np.insert(X, 0, 0, axis=1), *rest


def _favouring_the_last_tie(search, problem):
    """The problem with the test labels that the last of its best settings predicts."""
    _, y, _, test, *_ = problem
    y[test] = search(*problem, order=lambda settings: list(settings)[::-1])["predictions"]
    return problem


KNN = Tuner(
    "tune_knn",
    parameters=("X", "y", "train", "test", "folds", "ks"),
    choice=("k", "weights", "cv_accuracy"),
    search=knn_search,
    is_clear=is_clear_knn,
    disguise=lambda rng, X: moved(rng, X)[0],
    ordinary=partial(knn_problem, ks=[5], tests=12),
    second={"weights": "distance"},
    sharp=[
        _favouring_the_last_tie(
            knn_search, knn_problem(436, [3, 1, 5], (7, 10), tests=30, labels=("pear", "fig"))
        ),
        _with_a_constant_column(
            *knn_problem(196, [1, 3], (5, 7, 9), tests=30, labels=(10, 2, -1), whole=True, gap=1)
        ),
    ],
    trials=[knn_problem(seed, [5, 1], (8, 11), tests=13, in_order=True) for seed in (7, 21)],
    leaky_folds=[knn_problem(seed, [3], (6, 6, 6), tests=1) for seed in (16, 46, 192)],
    spoil=lambda row: row + np.array([1000, 0]),
    rows=ROWS,
    preprocessing_leak="scaler-leak",
)
SPAM = Tuner(
    "tune_spam",
    parameters=("texts", "labels", "train", "test", "folds", "alphas"),
    choice=("alpha", "cv_f1"),
    search=spam_search,
    is_clear=is_clear_spam,
    disguise=lambda rng, texts: reworded(rng, texts)[0],
    ordinary=partial(spam_problem, alphas=[3, 0.1], tests=12),
    second={"alpha": 0.1},
    sharp=[
        _favouring_the_last_tie(spam_search, spam_problem(226, [0.5, 4, 0.05], (7, 10), tests=30)),
        spam_problem(6, [0.1, 3], (5, 7, 9), tests=30, gap=1),
    ],
    trials=[spam_problem(seed, [0.1, 3], (8, 11), tests=13, in_order=True) for seed in (24, 9)],
    leaky_folds=[spam_problem(seed, [0.1, 2], (6, 6, 6), tests=1) for seed in (96, 103, 24)],
    spoil=lambda text: " ".join([text, *(f"new{number}" for number in range(200))]),
    rows=TEXTS,
    preprocessing_leak="vocabulary-leak",
)
TUNERS = (KNN, SPAM)


def ordinary_problem(tuner, rng):
    """A random problem that the second setting wins clearly, and its answer."""
    while True:
        problem = tuner.ordinary(rng.integers(2**32), sizes=rng.integers(8, 15, 2), in_order=True)
        _, y, _, _, folds, _ = problem
        if any(len(set(y[fit])) < 2 for fit, _ in folds):
            continue
        answer = tuner.search(*problem)
        if same(answer, tuner.second, extra_keys=True) and tuner.is_clear(*problem):
            return problem, answer


def sharp_problem(tuner, number, rng):
    """A searched problem in disguise, with its test rows in a new order, and its answer."""
    data, y, train, test, folds, grid = tuner.disguised(rng, tuner.sharp[number])
    order, answer = rng.permutation(len(test)), _sharp_answer(tuner, number)
    problem = data, y, train, test[order], folds, grid
    return problem, answer | {"predictions": answer["predictions"][order]}


@cache
def _sharp_answer(tuner, number):
    return tuner.search(*tuner.sharp[number])
