import numpy as np
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix, mean_squared_error
from sklearn.preprocessing import OneHotEncoder, normalize
from texts import pick, scattered, short_texts

from nearbayes.course import Course

solution = Course().solution("newsgroups")
pytestmark = pytest.mark.parametrize("seed", range(5))


def test_topic_probabilities_follow_the_formulas(seed):
    rng = np.random.default_rng(seed)
    texts, (train, test) = short_texts(rng, 27), scattered(rng, 20, 5)
    targets, alpha = rng.choice(["space", "autos", "med"], 27), rng.uniform(0.1, 3)
    counts = CountVectorizer().fit(pick(texts, train)).transform(texts).toarray()
    weights = normalize(counts * (1 + np.log(21 / (1 + (counts[train] > 0).sum(axis=0)))))
    members = targets[train] == np.unique(targets[train])[:, None]
    likelihoods = normalize(members @ weights[train] + alpha, "l1")
    scores = np.log(members.mean(axis=1)) + weights[test] @ np.log(likelihoods).T
    got = solution.topic_probabilities(texts, targets, train, test, alpha)
    np.testing.assert_allclose(got, softmax(scores, axis=1))


@pytest.mark.parametrize("labels", [[10, -1, 2, 7], ["space", "autos", "med"]])
def test_confusion_counts(seed, labels):
    true, predicted = np.random.default_rng(seed).choice(labels[:-1], (2, 40))
    expected = confusion_matrix(true, predicted, labels=labels)
    np.testing.assert_array_equal(solution.confusion_counts(true, predicted, labels), expected)


@pytest.mark.parametrize("labels", [[1, 0], ["space", "autos", "med"]])
def test_brier_score(seed, labels):
    rng = np.random.default_rng(seed)
    true, probabilities = rng.choice(labels, 30), rng.dirichlet(np.ones(len(labels)), 30)
    encoder = OneHotEncoder(categories=[np.array(labels, dtype=object)], sparse_output=False)
    truth = encoder.fit_transform(true.astype(object)[:, None])
    expected = len(labels) * mean_squared_error(truth, probabilities)
    assert solution.brier_score(true, probabilities, labels) == pytest.approx(expected)
