import numpy as np
from labelled import every_kind, word_counts

from nearbayes.grading.checks import expect, raises, task


def expect_posterior(student, reference, priors, likelihoods):
    expect(student.posterior(priors, likelihoods), reference.posterior(priors, likelihoods))


def expect_smoothed(student, reference, *args):
    expect(student.smoothed_probability(*args), reference.smoothed_probability(*args))


def expect_table(student, reference, *args):
    expect(student.word_probabilities(*args), reference.word_probabilities(*args))


@task("posterior")
def test_posterior_worked_examples(student):
    """The word "free" makes spam 24/31 likely, and "free" with "win" makes it 97.6%.

    出现 free 时，垃圾邮件的后验是 24/31；同时出现 free 和 win 时是 97.6%。
    """
    expect(student.posterior([0.3, 0.7], [[0.8], [0.1]]), [24 / 31, 7 / 31])
    got = student.posterior([0.3, 0.7], [[0.8, 0.6], [0.1, 0.05]])
    expect(got, [0.1440 / 0.1475, 0.0035 / 0.1475])
    expect(got, [0.976, 0.024], atol=0.0005)


@task("posterior", weight=2)
def test_posterior_any_shape(student, reference, rng):
    """Any number of classes and words works, as lists and as arrays.

    任意数量的类别和词都能处理，列表和数组均可。
    """
    expect(student.posterior([1.0], [[0.5, 0.2]]), [1.0])
    expect(student.posterior([0.5, 0.5], [[0.5, 0.5], [0.5, 1]]), [1 / 3, 2 / 3])
    expect_posterior(student, reference, [0.2, 0.5, 0.3], [[0.1, 0.4], [0.3, 0.2], [0.9, 0.5]])
    for classes, words in (2, 3), (3, 3), (3, 3), (4, 1), (6, 12):
        priors = (rng.multinomial(100 - classes, rng.dirichlet(np.ones(classes))) + 1) / 100
        expect_posterior(student, reference, priors, rng.integers(5, 96, (classes, words)) / 100)
    expect_posterior(student, reference, np.array([0.25, 0.75]), [[0.5, 0.1], [0.2, 0.4]])
    expect_posterior(student, reference, [0.25, 0.75], np.array([[0.5, 0.2], [0.1, 0.4]]))


@task("posterior")
def test_posterior_zero_scores(student):
    """A class with a likelihood or a prior of 0 gets 0, and the others share the rest.

    似然或先验为 0 的类别，后验也是 0；其余类别的后验之和为 1。
    """
    expect(student.posterior([0.3, 0.7], [[0.8, 0.6, 0.0], [0.1, 0.05, 0.2]]), [0, 1])
    expect(student.posterior([0.5, 0.0, 0.5], [[0.1], [0.9], [0.3]]), [0.25, 0, 0.75])
    expect(student.posterior([0.5, 0.5], [[1e-20, 1e-20], [0.0, 0.5]]), [1, 0])
    for (likelihoods,) in every_kind([[1, 1], [1, 1], [1, 0]]):
        expect(student.posterior(np.array([0.1, 0.4, 0.5]), likelihoods), [0.2, 0.8, 0])
    expect(student.posterior(np.array([0, 1]), np.array([[0.5], [0.25]])), [0, 1])


@task("posterior")
def test_posterior_tiny_scores(student):
    """Scores that are tiny, but not 0, still give a posterior.

    得分极小但不为 0 时，仍然能算出后验。
    """
    expect(student.posterior([0.5, 0.5], [[1e-8, 1e-8], [1e-8, 3e-8]]), [0.25, 0.75])
    expect(student.posterior([0.5, 0.5], [[4e-100, 1e-100], [1e-100, 1e-100]]), [0.8, 0.2])
    expect(student.posterior([0.5, 0.5], [[0.999_999_7], [3e-7]]), [0.999_999_7, 3e-7])


@task("posterior")
def test_posterior_undefined(student):
    """If every class scores 0, ValueError is raised.

    所有类别的得分都是 0 时抛出 ValueError。
    """
    for priors, likelihoods in (
        ([0.3, 0.7], [[0.0], [0.0]]),
        ([0.3, 0.7], [[0.0, 0.5], [0.5, 0.0]]),
        (np.array([1.0, 0.0, 0.0]), np.array([[0.0], [0.5], [0.2]])),
        ([1.0], [[0.5, 0.0]]),
    ):
        with raises(ValueError):
            student.posterior(priors, likelihoods)


@task("smoothed_probability")
def test_smoothed_worked_examples(student):
    """Count 2, total 10 and five words give 3/15; alpha is 1 unless given.

    词频 2、总数 10、词表大小 5，结果是 3/15；alpha 默认为 1。
    """
    expect(student.smoothed_probability(2, 10, 5), 3 / 15)
    expect(student.smoothed_probability(0, 1000, 9000), 0.0001)


@task("smoothed_probability", weight=2)
def test_smoothed_any_alpha(student, reference, rng):
    """Any alpha above 0 works, whole or not, with any counts.

    任意大于 0 的 alpha（可以是小数）和任意词频都能处理。
    """
    expect(student.smoothed_probability(2, 10, 5, alpha=2), 4 / 20)
    expect(student.smoothed_probability(3, 10, 4, alpha=0.5), 3.5 / 12)
    expect(student.smoothed_probability(3, 10, 4), 4 / 14)
    for alpha in 0.1, 1.0, 2.5, 100:
        count, others, words = rng.integers(2, 50, 3).tolist()
        expect_smoothed(student, reference, count, count + others, words, alpha)


@task("smoothed_probability")
def test_smoothed_extreme_counts(student, reference):
    """An empty class, a single word, and fractional or large counts all follow the formula.

    类别中没有词、词表只有一个词、词频是小数或很大时，公式同样适用。
    """
    for args in (
        (0, 0, 4, 1),
        (7, 7, 1, 2),
        (7, 7, 3, 1),
        (1.5, 4.25, 3, 0.5),
        (0, 0, 3, 1e-10),
        (0, 1_000_000, 50_000, 0.3),
    ):
        expect_smoothed(student, reference, *args)


@task("smoothed_probability")
def test_smoothed_alpha_zero(student):
    """alpha = 0 is allowed, and gives the plain share.

    alpha = 0 是合法的，结果就是未经平滑的频率。
    """
    expect(student.smoothed_probability(3, 10, 5, 0), 0.3)
    expect(student.smoothed_probability(0, 10, 5, alpha=0.0), 0.0)
    expect(student.smoothed_probability(4, 4, 5, 0), 1.0)


@task("smoothed_probability")
def test_smoothed_negative_alpha(student):
    """A negative alpha raises ValueError.

    alpha 为负数时抛出 ValueError。
    """
    for alpha in -1, -0.5, -2, -1e-12:
        with raises(ValueError):
            student.smoothed_probability(2, 10, 5, alpha)


@task("word_probabilities")
def test_table_worked_examples(student):
    """In the four emails, "win" gets 1/9 in ham and 3/9 in spam; alpha is 1 unless given.

    在四封邮件的例子中，win 在正常邮件里是 1/9，在垃圾邮件里是 3/9；alpha 默认为 1。
    """
    got = student.word_probabilities([[2, 0, 0], [3, 1, 3]])
    expect(got, [[0.6, 0.2, 0.2], [0.4, 0.2, 0.4]])
    got = student.word_probabilities([[0, 1, 2, 1, 0], [1, 1, 0, 0, 2]])
    expect(got, [[1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9], [2 / 9, 2 / 9, 1 / 9, 1 / 9, 3 / 9]])


@task("word_probabilities", weight=2)
def test_table_any_shape(student, reference, rng):
    """Tables of any shape work, for any alpha, as lists and as arrays.

    任意形状的词频表、任意 alpha 都能处理，列表和数组均可。
    """
    expect(student.word_probabilities([[1, 6]], alpha=0.5), [[1.5 / 8, 6.5 / 8]])
    for (counts,) in every_kind([[1, 3], [0, 6]]):
        for alpha in 2, 0.5:
            expect_table(student, reference, counts, alpha)
    for classes, words, alpha in (3, 1, 1), (3, 3, 0.1), (3, 3, 0.1), (5, 2, 3), (4, 12, 1.0):
        expect_table(student, reference, word_counts(rng, classes, words), alpha)


@task("word_probabilities")
def test_table_extreme_counts(student, reference):
    """Rows or columns of zeros, and fractional or large counts, all follow the formula.

    整行或整列为 0、词频是小数或很大时，公式同样适用。
    """
    expect_table(student, reference, [[0, 0, 0], [2, 0, 1]], 1)
    expect_table(student, reference, np.array([[0.5, 1.25], [0.0, 0.1]]), 0.5)
    expect_table(student, reference, np.array([[1_000_000, 0], [70_000, 300]]), 0.3)
    expect_table(student, reference, [[0, 0, 0]], 1e-10)


@task("word_probabilities")
def test_table_alpha_zero(student):
    """alpha = 0 is allowed, and gives each row's plain shares.

    alpha = 0 是合法的，结果就是每一行未经平滑的频率。
    """
    for (counts,) in every_kind([[1, 3, 0], [0, 0, 2]]):
        expect(student.word_probabilities(counts, 0), [[0.25, 0.75, 0], [0, 0, 1]])
