"""Forms that lose precision on large or constant columns are still sound, and earn full marks."""

import pytest
from samples import submission

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader

MATRIX_PRODUCTS = """
import numpy as np

def one_hot(labels):
    return (np.unique(labels)[:, None] == np.asarray(labels)).astype(float)

def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    Y = one_hot(y_train)
    p = (Y @ np.greater(X_train, 0) + alpha) / (Y.sum(axis=1, keepdims=True) + 2 * alpha)
    absent = np.log1p(-p)
    return np.greater(X_test, 0) @ (np.log(p) - absent).T + absent.sum(axis=1) + np.log(Y.mean(1))

def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    X, T, Y = np.asarray(X_train, float), np.asarray(X_test, float), one_hot(y_train)
    rows = Y.sum(axis=1, keepdims=True)
    mean = Y @ X / rows
    var = Y @ X**2 / rows - mean**2 + epsilon
    squares = T**2 @ (1 / var).T - 2 * T @ (mean / var).T + (mean**2 / var).sum(axis=1)
    return np.log(Y.mean(axis=1)) - (np.log(2 * np.pi * var).sum(axis=1) + squares) / 2
"""


@pytest.mark.parametrize("seed", range(3))
def test_one_pass_variance_and_expanded_squares(seed):
    course = Course()
    assignment = course.assignment("nb_variants")
    with PytestGrader(course, assignment, seed, confined=False) as grader:
        assert grader.grade(submission(assignment, MATRIX_PRODUCTS)).next_task is None
