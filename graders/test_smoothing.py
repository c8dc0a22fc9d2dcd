"""The checks of `smoothing`. Each task's weights add up to 10."""

import numpy as np
from inputs import agree, agree_on_kinds, as_kind, between, fraction, lists_and_arrays, unroundable
from labelled import counts_like, hundredths, word_counts

from nearbayes.grading.checks import expect, raises, task


def likelihoods_like(rng, pattern):
    """The pattern with each entry multiplied by a likelihood of its own, so that zeros stay."""
    return pattern * rng.integers(5, 96, np.shape(pattern)) / 100


def counts(rng):
    """A count, a larger total, and the size of a vocabulary."""
    count, others, words = between(rng, 2, 99, 3)
    return count, count + others, words


@task("posterior", weight=0.5)
def test_posterior_worked_examples(student):
    """The word "free" makes spam 24/31 likely, and "free" with "win" makes it 97.6%.

    出现 free 时，垃圾邮件的后验是 24/31；同时出现 free 和 win 时是 97.6%。
    """
    expect(student.posterior([0.3, 0.7], [[0.8], [0.1]]), [24 / 31, 7 / 31])
    got = student.posterior([0.3, 0.7], [[0.8, 0.6], [0.1, 0.05]])
    expect(got, [0.1440 / 0.1475, 0.0035 / 0.1475])


@task("posterior", weight=3)
@lists_and_arrays
def test_posterior_ordinary_tables(student, reference, rng, kinds):
    """Each class scores its prior times its likelihoods, as lists and as arrays.

    每个类别的得分是先验乘以它的各个似然，列表和数组均可。
    """
    for words in 2, 3:
        args = hundredths(rng, 3), likelihoods_like(rng, np.ones((3, words)))
        agree(student, reference, "posterior", *as_kind(kinds[-1], *args))


@task("posterior")
def test_posterior_zero_scores(student, reference, rng):
    """A class with a likelihood or a prior of 0 gets 0, and the others share the rest.

    似然或先验为 0 的类别，后验也是 0；其余类别的后验之和为 1。
    """
    for priors, likelihoods in (
        (hundredths(rng, 2).tolist(), likelihoods_like(rng, [[1e-20, 1e-20], [0, 1]]).tolist()),
        (hundredths(rng, 5), np.array([[1, 1], [1, 0], [1, 1], [0, 1], [1, 1]])),
        (np.array([0, 1]), likelihoods_like(rng, [[1, 1], [1, 1]])),
    ):
        agree(student, reference, "posterior", priors, likelihoods)


@task("posterior", weight=1.5)
def test_posterior_extreme_tables(student, reference, rng):
    """Any number of classes and words works, and so do scores that are tiny but not 0.

    任意数量的类别和词都能处理；得分极小但不为 0 时，仍然能算出后验。
    """
    rare, (a, b, c) = unroundable(rng), likelihoods_like(rng, np.ones(3)).tolist()
    for priors, likelihoods in (
        ([1.0], [[a, b, c]]),
        (hundredths(rng, 2), likelihoods_like(rng, np.full((2, 2), 1e-100)).tolist()),
        ([0.5, 0.5], np.array([[1 - rare, a, b], [rare, a, b]])),
        (hundredths(rng, 6), likelihoods_like(rng, np.ones((6, 6))).repeat(2, axis=1)),
        (hundredths(rng, 4), likelihoods_like(rng, np.ones((4, 1)))),
    ):
        agree(student, reference, "posterior", priors, likelihoods)


@task("posterior")
def test_posterior_undefined(student, rng):
    """If every class scores 0, ValueError is raised.

    所有类别的得分都是 0 时抛出 ValueError。
    """
    for priors, likelihoods in (
        (hundredths(rng, 2).tolist(), likelihoods_like(rng, [[0, 1], [1, 0]]).tolist()),
        (np.array([1.0, 0.0, 0.0]), likelihoods_like(rng, [[0, 0], [1, 1], [1, 1]])),
        ([1.0], likelihoods_like(rng, [[1, 1, 1, 0]]).tolist()),
    ):
        with raises(ValueError):
            student.posterior(priors, likelihoods)


@task("smoothed_probability", weight=0.5)
def test_smoothed_worked_examples(student):
    """Count 2, total 10 and five words give 3/15; alpha is 1 unless given.

    词频 2、总数 10、词表大小 5，结果是 3/15；alpha 默认为 1。
    """
    expect(student.smoothed_probability(2, 10, 5), 3 / 15)
    expect(student.smoothed_probability(0, 1000, 9000), 0.0001)


@task("smoothed_probability", weight=5)
def test_smoothed_laplace(student, reference, rng):
    """Without an alpha, the count gains 1 and the total gains the size of the vocabulary.

    不给 alpha 时，词频加 1，总数加上词表大小。
    """
    for _ in range(2):
        agree(student, reference, "smoothed_probability", *counts(rng))


@task("smoothed_probability", weight=2)
def test_smoothed_any_alpha(student, reference, rng):
    """Any alpha above 0 works, whole or not.

    任意大于 0 的 alpha（可以是小数）都能处理。
    """
    shared = counts(rng)  # to catch a result that is kept
    agree(student, reference, "smoothed_probability", *shared, alpha=between(rng, 2, 100))
    agree(student, reference, "smoothed_probability", *shared, between(rng, 1, 9) / 10)


@task("smoothed_probability", weight=0.5)
def test_smoothed_extreme_counts(student, reference, rng):
    """An empty class, a single word, and fractional or large counts all follow the formula.

    类别中没有词、词表只有一个词、词频是小数或很大时，公式同样适用。
    """
    a, b = between(rng, 2, 999, 2)
    for args in (
        (0, 0, a, b * 1e-13),
        (a, a, 1, b),
        (a, a, b, 1),
        (a + 0.5, a + b + 0.25, 3, fraction(rng, 5)),
        (0, 10**6 - a, 50_000 + b, 0.3),
    ):
        agree(student, reference, "smoothed_probability", *args)


@task("smoothed_probability")
def test_smoothed_alpha_zero(student, rng):
    """alpha = 0 is allowed, and gives the plain share.

    alpha = 0 是合法的，结果就是未经平滑的频率。
    """
    count, total, words = counts(rng)
    expect(student.smoothed_probability(count, total, words, 0), count / total)
    total, words = between(rng, 2, 999, 2)
    expect(student.smoothed_probability(0, total, words, alpha=0.0), 0.0)
    expect(student.smoothed_probability(total, total, words, 0), 1.0)


@task("smoothed_probability")
def test_smoothed_negative_alpha(student, rng):
    """A negative alpha raises ValueError.

    alpha 为负数时抛出 ValueError。
    """
    count, alpha, words = between(rng, 10, 99, 3)
    # The first makes the denominator 0, so the test of alpha has to come before the division.
    for args in (count, alpha * words, words, -alpha), (*counts(rng), -1e-12):
        with raises(ValueError):
            student.smoothed_probability(*args)


@task("word_probabilities", weight=0.5)
def test_table_worked_example(student):
    """In the four emails, "win" gets 1/9 in ham and 3/9 in spam; alpha is 1 unless given.

    在四封邮件的例子中，win 在正常邮件里是 1/9，在垃圾邮件里是 3/9；alpha 默认为 1。
    """
    got = student.word_probabilities([[0, 1, 2, 1, 0], [1, 1, 0, 0, 2]])
    expect(got, [[1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9], [2 / 9, 2 / 9, 1 / 9, 1 / 9, 3 / 9]])


@task("word_probabilities", weight=2.5)
@lists_and_arrays
def test_table_laplace(student, reference, rng, kinds):
    """Each row is smoothed on its own, as lists and as arrays.

    每一行各自平滑，列表和数组均可。
    """
    table = counts_like(rng, [[1, 0, 1, 0], [1, 1, 1, 0]])
    table[1, 0] += table[0].sum()  # so that the totals differ
    agree_on_kinds(student, reference, "word_probabilities", kinds, table)


@task("word_probabilities", weight=2.5)
def test_table_any_alpha(student, reference, rng):
    """Tables of any shape work, for any alpha.

    任意形状的词频表、任意 alpha 都能处理。
    """
    table = word_counts(rng, 3, 3)
    for alpha in fraction(rng, 5), 0.5:  # on the same table, to catch a result that is kept
        agree(student, reference, "word_probabilities", table, alpha=alpha)
    agree(student, reference, "word_probabilities", word_counts(rng, 5, 2), between(rng, 2, 9))
    agree(student, reference, "word_probabilities", word_counts(rng, 1, 12).tolist(), 0.1)


@task("word_probabilities")
def test_table_extreme_counts(student, reference, rng):
    """Rows or columns of zeros, and fractional or large counts, all follow the formula.

    整行或整列为 0、词频是小数或很大时，公式同样适用。
    """
    for args in (
        (counts_like(rng, [[0, 0, 0, 0, 0], [1, 1, 0, 1, 1]]).tolist(), 1e-10),
        (counts_like(rng, [[1], [1], [1], [1]]), 1),
        (counts_like(rng, [[0.01, 1.01], [0, 0.01], [1, 1]]), 0.5),
        (np.array([[10**6 - between(rng, 0, 9999), 0], between(rng, 300, 70_000, 2)]), 0.295),
    ):
        agree(student, reference, "word_probabilities", *args)


@task("word_probabilities")
def test_table_alpha_zero(student, reference, rng):
    """alpha = 0 is allowed, and gives each row's plain shares.

    alpha = 0 是合法的，结果就是每一行未经平滑的频率。
    """
    for kind in list, np.float64:
        table = counts_like(rng, [[1, 1, 0], [0, 0, 1], [1, 0, 1]])
        agree(student, reference, "word_probabilities", *as_kind(kind, table), 0)
