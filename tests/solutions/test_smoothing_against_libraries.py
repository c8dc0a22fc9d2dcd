import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import dirichlet
from sklearn.naive_bayes import MultinomialNB

from nearbayes.course import Course

solution = Course().solution("smoothing")
pytestmark = pytest.mark.parametrize("seed", range(10))


def random_table(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 6, rng.integers(2, 7, 2)), rng.uniform(0.1, 3)


def test_posterior(seed):
    counts, alpha = random_table(seed)
    priors = np.random.default_rng(seed).dirichlet(np.ones(len(counts)))
    model = MultinomialNB(alpha=alpha, class_prior=priors).fit(counts, range(len(counts)))
    (expected,) = model.predict_proba(np.ones((1, counts.shape[1])))
    assert_allclose(solution.posterior(priors, np.exp(model.feature_log_prob_)), expected)


def test_smoothed_probability_is_a_dirichlet_mean(seed):
    (row, *_), alpha = random_table(seed)
    got = [solution.smoothed_probability(count, row.sum(), len(row), alpha) for count in row]
    assert_allclose(got, dirichlet.mean(row + alpha))


def test_word_probabilities(seed):
    counts, alpha = random_table(seed)
    model = MultinomialNB(alpha=alpha).fit(counts, range(len(counts)))
    assert_allclose(solution.word_probabilities(counts, alpha), np.exp(model.feature_log_prob_))
