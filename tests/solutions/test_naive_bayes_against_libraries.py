import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from nearbayes.course import Course

solution = Course().solution("naive_bayes")
WORDS = ["Win", "win", "win!", "a", "free", "deal", "免费", "10", "9"]


@pytest.fixture(params=range(10))
def rng(request):
    return np.random.default_rng(request.param)


def texts(rng, count, words=WORDS, longest=8):
    return [" ".join(rng.choice(words, length)) for length in rng.integers(1, longest, count)]


def vectorizer(**options):
    return CountVectorizer(token_pattern=r"\S+", **options)


def test_build_vocabulary(rng):
    sample = texts(rng, 3)
    expected = vectorizer().fit(sample).get_feature_names_out()
    assert solution.build_vocabulary(sample) == list(expected)


def test_count_words(rng):
    sample, vocabulary = texts(rng, 6), rng.permutation(WORDS[1:])[:5].tolist()
    expected = vectorizer(vocabulary=vocabulary).transform(sample).toarray()
    assert_array_equal(solution.count_words(sample, vocabulary), expected)


def test_fit_multinomial_and_log_scores(rng):
    counts, tests = rng.integers(0, 5, (2, 15, 6))
    labels, alpha = rng.choice([10, -1, 2], 15), rng.uniform(0.1, 3)
    model = MultinomialNB(alpha=alpha).fit(counts, labels)
    log_prior, log_likelihood = solution.fit_multinomial(counts, labels, alpha)
    assert_allclose(log_prior, model.class_log_prior_)
    assert_allclose(log_likelihood, model.feature_log_prob_)
    got = solution.log_scores(tests, log_prior, log_likelihood)
    assert_allclose(got, model.predict_joint_log_proba(tests))


def test_normalize_log_scores(rng):
    scores = rng.normal(0, 3, (3, 4)) + np.array([[0], [-10_000], [900]])
    assert_allclose(solution.normalize_log_scores(scores), softmax(scores, axis=1))


def test_text_probabilities(rng):
    train, labels = texts(rng, 12), rng.choice(["spam", "ham", "news"], 12)
    tests = texts(rng, 4, [*WORDS, "unknown"]) + texts(rng, 1, longest=5000)
    alpha = rng.uniform(0.1, 3)
    model = make_pipeline(vectorizer(), MultinomialNB(alpha=alpha)).fit(train, labels)
    got = solution.text_probabilities(train, labels, tests, alpha)
    assert_allclose(got, model.predict_proba(tests), atol=1e-12)
