"""Honest evaluation: learn everything, preprocessing included, from the training rows alone.

You may use scikit-learn and SciPy. Vectorisers, scalers and models have scikit-learn's default
settings, and so do the tokens. Each function is handed all the data, so it can leak: see that it
does not.

X, y and labels are NumPy arrays. texts is a list, and a text may be long. Text labels are 0 and 1,
and both occur in every fit.

train and test are disjoint NumPy arrays of row indices; they need not be sorted or cover every
row, and results follow their order. folds is a list of (fit, validate) index arrays, as
scikit-learn's `cv=` takes them; the validate parts cover each row once and may differ in size, and
a fit part need not hold all the other rows. Leave the inputs unchanged, do not round the results,
and keep nothing between calls.
"""

from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

Folds = list[tuple[np.ndarray, np.ndarray]]


def scale_split(
    X: np.ndarray, train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (Z_train, Z_test): the rows X[train] and X[test], z-scored.

        Z = (rows - mean of X[train]) / population standard deviation of X[train]

    Statistics are per column. As in StandardScaler, a column that is constant in training is
    divided by 1.

    >>> scale_split(np.array([[1], [9], [5]]), np.array([2, 0]), np.array([1]))
    ([[1.0], [-1.0]], [[3.0]])
    """
    ### BEGIN SOLUTION
    scaler = StandardScaler().fit(X[train])
    return scaler.transform(X[train]), scaler.transform(X[test])
    ### END SOLUTION


def vectorize_split(
    texts: list[str], train: np.ndarray, test: np.ndarray
) -> tuple[list[str], Any, Any]:
    """Return (vocabulary, train_counts, test_counts), as a default CountVectorizer makes them.

    The vocabulary is the sorted list of the tokens in the training texts. A token is a run of two
    or more letters, digits or underscores, in lower case. The counts, dense or sparse, have one
    row per index and one column per word of the vocabulary.

    >>> vectorize_split(["Win a prize, win!", "win cash"], np.array([0]), np.array([1]))
    (['prize', 'win'], [[1, 2]], [[0, 1]])
    """
    ### BEGIN SOLUTION
    vectorizer = CountVectorizer()
    train_counts = vectorizer.fit_transform(_pick(texts, train))
    test_counts = vectorizer.transform(_pick(texts, test))
    return list(vectorizer.get_feature_names_out()), train_counts, test_counts
    ### END SOLUTION


def text_pipeline(alpha: float = 1.0) -> Any:
    """Return a new, unfitted estimator over raw texts.

        texts -> word counts (CountVectorizer) -> MultinomialNB with this alpha

    Any object will do that has fit(texts, labels), predict(texts) and predict_proba(texts).
    It learns only in fit, and each fit starts afresh. predict gives one label per text, and
    predict_proba one row of [P(label 0), P(label 1)].

    >>> model = text_pipeline()
    >>> _ = model.fit(["win free", "win deal", "meeting project", "meeting free"], [1, 1, 0, 0])
    >>> model.predict_proba(["win free"])
    [[0.25, 0.75]]
    """
    ### BEGIN SOLUTION
    return Pipeline([("counts", CountVectorizer()), ("bayes", MultinomialNB(alpha=alpha))])
    ### END SOLUTION


def out_of_fold_probabilities(
    texts: list[str], labels: np.ndarray, folds: Folds, alpha: float = 1.0
) -> np.ndarray:
    """Return P(label 1) for each text, in the order of texts: shape (len(texts),).

    For each (fit, validate) in folds, train the model of text_pipeline, vocabulary included,
    on the fit rows alone, and let it score the validate rows.

    >>> texts = ["win free", "meeting free", "win deal", "meeting project"]
    >>> folds = [(np.array([0, 1]), np.array([2, 3])), (np.array([2, 3]), np.array([0, 1]))]
    >>> out_of_fold_probabilities(texts, np.array([1, 0, 1, 0]), folds)
    [0.6667, 0.3333, 0.6667, 0.3333]
    """
    ### BEGIN SOLUTION
    probabilities = np.empty(len(texts))
    for fit, validate in folds:
        model = text_pipeline(alpha).fit(_pick(texts, fit), labels[fit])
        probabilities[validate] = model.predict_proba(_pick(texts, validate))[:, 1]
    return probabilities
    ### END SOLUTION


def tune_knn(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, folds: Folds, ks: list[int]
) -> dict[str, Any]:
    """Choose k and the weighting of a z-score-then-kNN model by cross-validation.

    The indices in folds are positions within X[train]. Try each k in the order of ks, and for
    each k first "uniform", then "distance". In every fold, fit the scaler (StandardScaler) and
    the classifier (KNeighborsClassifier) anew on the fit rows. If you write those two yourself:
    scale as in scale_split, measure Euclidean distance d, let "distance" weigh a vote by 1 / d,
    and give a tied vote to the smallest label. Labels are integers or strings.

        score of a setting = the plain mean of its accuracies on the folds' validate rows

    The first best setting wins. Refit it on all of X[train], then predict X[test].
    Return {"k", "weights", "cv_accuracy", "predictions"}.

    >>> X, y = np.array([[0], [1], [8], [9], [7]]), np.array([0, 0, 1, 1, 1])
    >>> folds = [(np.array([0, 2]), np.array([1, 3])), (np.array([1, 3]), np.array([0, 2]))]
    >>> tune_knn(X, y, np.array([0, 1, 2, 3]), np.array([4]), folds, [2, 1])
    {'k': 2, 'weights': 'distance', 'cv_accuracy': 1.0, 'predictions': [1]}
    """
    ### BEGIN SOLUTION
    # With the scaler inside the pipeline, the search fits it anew in every fold.
    model = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": ks, "knn__weights": ["uniform", "distance"]}
    search = GridSearchCV(model, grid, cv=folds, scoring="accuracy").fit(X[train], y[train])
    return {
        "k": search.best_params_["knn__n_neighbors"],
        "weights": search.best_params_["knn__weights"],
        "cv_accuracy": search.best_score_,
        "predictions": search.predict(X[test]),
    }
    ### END SOLUTION


def tune_spam(
    texts: list[str],
    labels: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    folds: Folds,
    alphas: list[float],
) -> dict[str, Any]:
    """Choose the alpha of text_pipeline by cross-validation.

    The indices in folds are positions within the training texts. Try each alpha in the order of
    alphas. In every fold, fit the vocabulary and the model anew on the fit rows. Every validate
    part has a text of label 1, so F1 is defined even where no text is predicted to be 1.

        F1 of label 1     = 2 TP / (2 TP + FP + FN)
        score of an alpha = the plain mean of its F1 on the folds' validate rows

    The first best alpha wins. Refit it on all the training texts, then predict the test texts.
    Return {"alpha", "cv_f1", "predictions"}.

    >>> texts = ["win free", "meeting free", "win deal", "meeting project", "win now"]
    >>> folds = [(np.array([0, 1]), np.array([2, 3])), (np.array([2, 3]), np.array([0, 1]))]
    >>> tune_spam(texts, np.array([1, 0, 1, 0, 1]), np.arange(4), np.array([4]), folds, [0.5, 1])
    {'alpha': 0.5, 'cv_f1': 1.0, 'predictions': [1]}
    """
    ### BEGIN SOLUTION
    search = GridSearchCV(text_pipeline(), {"bayes__alpha": alphas}, cv=folds, scoring="f1")
    search.fit(_pick(texts, train), labels[train])
    return {
        "alpha": search.best_params_["bayes__alpha"],
        "cv_f1": search.best_score_,
        "predictions": search.predict(_pick(texts, test)),
    }
    ### END SOLUTION


### BEGIN SOLUTION
def _pick(texts: list[str], rows: np.ndarray) -> list[str]:
    """Return texts[rows]; a list cannot be indexed by an array."""
    return [texts[row] for row in rows]


### END SOLUTION
