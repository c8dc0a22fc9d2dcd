"""The solutions call scikit-learn, so they are held against other routes to the same answers."""

import numpy as np
import pytest
import tuning
from chapters import sixteen_texts
from scipy.stats import zmap
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.naive_bayes import MultinomialNB
from texts import pick, scattered, short_texts

from nearbayes.course import Course
from nearbayes.grading.checks import expect

solution = Course().solution("pipeline")
seeds = pytest.mark.parametrize("seed", range(5))
tuners = pytest.mark.parametrize("tuner", tuning.TUNERS, ids=lambda tuner: tuner.task)


@seeds
def test_scale_split(seed):
    rng = np.random.default_rng(seed)
    X, (train, test) = rng.normal(5, 30, (17, 4)), scattered(rng, 10, 5)
    expect(solution.scale_split(X, train, test), [zmap(X[r], X[train]) for r in (train, test)])


@seeds
def test_vectorize_split(seed):
    rng = np.random.default_rng(seed)
    texts, (train, test) = short_texts(rng, 12), scattered(rng, 6, 4)
    vocabulary = sorted(set(" ".join(pick(texts, train)).split()))
    counts = CountVectorizer(vocabulary=vocabulary).transform(texts)
    expect(solution.vectorize_split(texts, train, test), (vocabulary, counts[train], counts[test]))


@seeds
def test_text_pipeline_and_out_of_fold_probabilities(seed):
    rng = np.random.default_rng(seed)
    texts, labels, alpha = short_texts(rng, 14), np.arange(14) % 2, rng.uniform(0.1, 3)
    counts = CountVectorizer().fit_transform(texts)
    expected = MultinomialNB(alpha=alpha).fit(counts, labels).predict_proba(counts)
    expect(solution.text_pipeline(alpha).fit(texts, labels).predict_proba(texts), expected)
    folds = list(StratifiedKFold(3, shuffle=True, random_state=seed).split(texts, labels))
    model = solution.text_pipeline(alpha)
    expected = cross_val_predict(model, texts, labels, cv=folds, method="predict_proba")[:, 1]
    expect(solution.out_of_fold_probabilities(texts, labels, folds, alpha), expected)


@tuners
def test_tuners_agree_with_a_plain_search(tuner):
    for seed in range(3):
        problem, answer = tuning.ordinary_problem(tuner, np.random.default_rng(seed))
        expect(getattr(solution, tuner.task)(*problem), answer)


@tuners
def test_the_graders_fixed_problems_are_clear_of_ties(tuner):
    problems = *tuner.sharp, *tuner.leaky_folds, *tuner.trials
    assert all(tuner.is_clear(*problem) for problem in problems)


def chapter_split(y, share, folds):
    train, test = train_test_split(np.arange(len(y)), test_size=share, stratify=y, random_state=42)
    return train, test, list(folds.split(train, y[train]))


def test_the_sixteen_texts_are_split_as_in_the_chapter():
    _, labels, *split = sixteen_texts()
    expect(split, chapter_split(labels, 0.25, StratifiedKFold(3, shuffle=True, random_state=42)))


def test_the_full_grid_on_digits():
    X, y = load_digits(return_X_y=True)
    train, test, folds = chapter_split(y, 0.2, StratifiedKFold(5))
    got = solution.tune_knn(X, y, train, test, folds, [1, 3, 5, 7, 9])
    assert (got["k"], got["weights"]) == (5, "uniform")
    expect(got["cv_accuracy"], 0.9749, atol=5e-5)
    expect(np.mean(got["predictions"] == y[test]), 0.9639, atol=5e-5)
