"""Computes the numbers of the kNN lab, with the reference solutions or the learner's own."""

from functools import cache
from numbers import Real
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from nearbayes.course import Course
from nearbayes.text import Text, UserError

course = Course(Path(__file__).parents[2])
knn, distances = course.solution("knn"), course.solution("distances")

LOW, HIGH = np.array([20, 20_000]), np.array([70, 120_000])  # age and income
COLUMNS, ROWS = 80, 60
NOT_LABELS = Text(
    "Your knn_predict should return one label, 0 or 1, for each of the {n} test rows.",
    "你的 knn_predict 应当为 {n} 个测试样本各返回一个标签（0 或 1）。",
)


class Model(Struct, frozen=True):
    k: Annotated[int, Meta(ge=1, le=15)]
    p: Literal[1, 2]
    scaled: bool


class Query(Model, frozen=True):
    age: Annotated[float, Meta(ge=20, le=70)]
    income: Annotated[float, Meta(ge=20_000, le=120_000)]


def _customers():
    """Return synthetic people whose choice depends mostly on age, which has small numbers."""
    rng = np.random.default_rng(11)
    cells = np.array([(column, row) for column in range(8) for row in range(6)])
    spots = (cells + rng.uniform(0.12, 0.88, cells.shape)) / (8, 6)
    edge = 0.5 + 0.14 * np.sin(6 * spots[:, 1]) + rng.normal(0, 0.09, len(spots))
    labels = (spots[:, 0] > edge).astype(int)
    labels[[7, 40]] ^= 1  # two outliers, which k = 1 follows
    return LOW + spots * (HIGH - LOW), labels


X, y = _customers()
_centres = [(c + 0.5, r + 0.5) for r in range(ROWS) for c in range(COLUMNS)]
GRID = LOW + np.array(_centres) / (COLUMNS, ROWS) * (HIGH - LOW)


def _prepared(model, train, test):
    """Return the rows as the classifier sees them, and each feature's unit."""
    mean, scale = knn.zscore_fit(train) if model.scaled else (np.zeros(2), np.ones(2))
    return knn.zscore_apply(train, mean, scale), knn.zscore_apply(test, mean, scale), scale


def _predict(model, train, labels, test, predict=knn.knn_predict):
    train, test, _ = _prepared(model, train, test)
    answer = predict(train, labels, test, model.k, model.p)
    answer = answer.tolist() if isinstance(answer, np.ndarray) else answer
    if not (
        isinstance(answer, list | tuple)
        and len(answer) == len(test)
        and all(isinstance(label, Real | np.bool) and label in (0, 1) for label in answer)
    ):
        raise UserError(NOT_LABELS.format(n=len(test)))
    return np.array(answer, dtype=int)


def _accuracy(model, predict=knn.knn_predict):
    """Return the share of the points that are classified rightly by all the others."""
    others = ~np.eye(len(X), dtype=bool)
    held_out = [_predict(model, X[rest], y[rest], X[~rest], predict) for rest in others]
    return float(np.mean(np.concatenate(held_out) == y))


@cache
def scene(model: Model):
    """Return the data, the regions from the bottom row up, and the leave-one-out accuracy."""
    return {
        "low": LOW.tolist(),
        "high": HIGH.tolist(),
        "columns": COLUMNS,
        "points": X.tolist(),
        "labels": y.tolist(),
        "regions": _predict(model, X, y, GRID).tolist(),
        "accuracy": _accuracy(model),
    }


def vote(query: Query):
    """Return a point's neighbours, nearest first, their vote, and how far the last one reaches."""
    point = [query.age, query.income]
    train, test, scale = _prepared(query, X, [point])
    neighbours = knn.k_nearest(train, test[0], query.k, query.p)
    farthest = float(distances.minkowski(train[neighbours[-1]], test[0], query.p))
    return {
        "point": point,
        "p": query.p,
        "neighbours": neighbours.tolist(),
        "distance": farthest,
        "reach": (farthest * scale).tolist(),
        "votes": np.bincount(y[neighbours], minlength=2).tolist(),
        "winner": int(_predict(query, X, y, [point])[0]),
    }


def compare(model: Model, learner):
    """Return the regions and accuracy of the learner's `knn_predict`, and its wrong cells."""
    own = learner("knn", "knn_predict")
    regions = _predict(model, X, y, GRID, own)
    wrong = np.flatnonzero(regions != scene(model)["regions"])
    return {"regions": regions.tolist(), "wrong": wrong.tolist(), "accuracy": _accuracy(model, own)}


def own_vote(query: Query, learner):
    """Return the label that the learner's `knn_predict` gives the point."""
    own = learner("knn", "knn_predict")
    return {"winner": int(_predict(query, X, y, [[query.age, query.income]], own)[0])}


ACTIONS = [scene, vote]
LEARNER_ACTIONS = [compare, own_vote]
