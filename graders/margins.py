"""Whether a tuning problem is clear: far enough from every tie that all sound methods agree."""

import re

import numpy as np
from mistakes.pipeline import (
    accuracy,
    bayes_scores,
    f1,
    fold_mean,
    knn_settings,
    knn_votes,
    z_scores,
)

MARGIN = 1e-3


def is_clear_knn(X, y, train, test, folds, ks):
    """Whether no distance is near 0, and none nearly ties with the last neighbour's."""
    for fit, rows in _fits(train, test, folds):
        offsets = z_scores(X, fit, rows)[:, None] - z_scores(X, fit, fit)
        distances = np.sort(np.linalg.norm(offsets, axis=2))
        gaps = np.diff(distances, prepend=0, append=np.inf)
        if gaps[:, [0, *ks]].min() < MARGIN:
            return False
    problem = X, y, train, test, folds
    return len(set(y)) > 1 and _is_clear(knn_votes, accuracy, knn_settings(ks), *problem)


def is_clear_spam(texts, labels, train, test, folds, alphas):
    """Whether every fit has words and both labels, and every validate part has spam for its F1."""
    for fit, validate in folds:
        has_words = any(re.search(r"\w\w", texts[row]) for row in train[fit])
        if not has_words or len(set(labels[train][fit])) < 2 or not labels[train][validate].any():
            return False
    return _is_clear(bayes_scores, f1, zip(alphas), texts, labels, train, test, folds)


def _fits(train, test, folds):
    return [*((train[fit], train[validate]) for fit, validate in folds), (train, test)]


def _is_clear(model, metric, settings, data, y, train, test, folds):
    """Whether no prediction is close, and settings near the best predict alike in every fold.

    Their means are then equal to the last bit, whatever the formula and the order of summing.
    """
    outcomes = []
    for setting in settings:
        results = []
        for fit, rows in _fits(train, test, folds):
            scores = model(data, y, setting, fit, fit, rows)
            # Uniform votes are whole, so a tie among them is exact and the tie rule decides it.
            if "uniform" not in setting and np.diff(np.sort(scores))[:, -1].min() < MARGIN:
                return False
            results.append((y[rows], np.unique(y)[scores.argmax(axis=1)]))
        tallies = [sorted(zip(*result, strict=True)) for result in results[:-1]]
        outcomes.append((fold_mean(metric, results[:-1]), tallies))
    best, tallies = max(outcomes)
    return best > 0 and all(t == tallies for score, t in outcomes if score > best - MARGIN)
