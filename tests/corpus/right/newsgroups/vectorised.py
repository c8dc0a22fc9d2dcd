import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer


def _one_hot(values, labels):
    return (np.asarray(values)[:, None] == np.asarray(labels)).astype(np.int64)


def topic_probabilities(texts, targets, train, test, alpha=1.0):
    texts = np.array(texts, dtype=object)
    X = TfidfVectorizer().fit(texts[train]).transform(texts)
    y = np.asarray(targets)[train]
    Y = _one_hot(y, np.unique(y))
    mass = X[train].T @ Y + alpha
    return softmax(X[test] @ np.log(mass / mass.sum(0)) + np.log(Y.mean(0)), axis=1)


def confusion_counts(y_true, y_pred, labels):
    return _one_hot(y_true, labels).T @ _one_hot(y_pred, labels)


def brier_score(y_true, probabilities, labels):
    error = _one_hot(y_true, labels) - np.asarray(probabilities)
    return np.einsum("nk,nk->", error, error) / len(error)
