import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from nearbayes.course import Course

solution = Course().solution("nb_variants")


@pytest.fixture(params=range(10))
def rng(request):
    return np.random.default_rng(request.param)


def test_bernoulli_log_scores(rng):
    X, tests = rng.integers(-1, 3, (2, 20, 6)) / 2
    labels, alpha = rng.choice(["spam", "ham", "news"], 20), rng.uniform(0.1, 3)
    expected = BernoulliNB(alpha=alpha).fit(X, labels).predict_joint_log_proba(tests)
    assert_allclose(solution.bernoulli_log_scores(X, labels, tests, alpha), expected)


@pytest.mark.parametrize("epsilon", [1e-9, 0.5])
def test_gaussian_log_scores(rng, epsilon):
    X, tests = rng.normal(0, [1, 30, 0], (2, 20, 3))
    labels = rng.choice([10, -1, 2], 20)
    # scikit-learn multiplies its smoothing by the largest variance of a feature.
    model = GaussianNB(var_smoothing=epsilon / X.var(axis=0).max()).fit(X, labels)
    got = solution.gaussian_log_scores(X, labels, tests, epsilon)
    assert_allclose(got, model.predict_joint_log_proba(tests))
