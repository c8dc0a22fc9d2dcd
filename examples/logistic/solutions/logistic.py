"""Logistic regression: predict who passes an exam. The data is in exams.csv."""

import numpy as np
import pandas as pd


def load_exams(path):
    """Read a CSV file into a DataFrame with only the columns hours, absences and passed.

    Leave out each row that lacks one of them, and number the rest from 0.
    """
    return pd.read_csv(path)[["hours", "absences", "passed"]].dropna().reset_index(drop=True)


def sigmoid(z):
    """Return 1 / (1 + exp(-z)), for a number or for each element of an array.

    >>> float(sigmoid(0))
    0.5
    """
    return 1 / (1 + np.exp(-z))


class LogisticRegression:
    """A classifier of 0 and 1. X is a DataFrame or an array, with a row for each example."""

    def __init__(self, rate=0.1, steps=100):
        self.rate, self.steps = rate, steps

    def fit(self, X, y):
        """Set `weights` and `bias` by gradient descent on the mean log loss, and return self.

        Start from zeros, and take `steps` steps of `rate` times the gradient.
        """
        X, y = np.asarray(X, float), np.asarray(y, float)
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            errors = sigmoid(X @ self.weights + self.bias) - y
            self.weights -= self.rate * X.T @ errors / len(y)
            self.bias -= self.rate * errors.mean()
        return self

    def predict(self, X):
        """Return a DataFrame with the columns probability and label, and a row for each of X.

        The label is 1 where the probability is at least a half, and otherwise 0.
        """
        probability = sigmoid(np.asarray(X, float) @ self.weights + self.bias)
        return pd.DataFrame({"probability": probability, "label": (probability >= 0.5) * 1})
