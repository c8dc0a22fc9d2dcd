"""The checks of `nb_variants`. Each task's weights add up to 10."""

import math
from functools import partial

import numpy as np
from inputs import (
    agree,
    agree_on_kinds,
    between,
    decimals,
    fraction,
    lists_and_arrays,
    unroundable,
    untied,
)
from labelled import CLASSES, IN_ORDER, LABELLINGS, counts_like

from nearbayes.grading.checks import blaming, expect, task

TWO_PAIRS = [0, 0, 1, 1]


def bits(rng, *shape):
    return rng.integers(0, 2, shape)


def with_bits(rng, table, columns):
    """The table, and random columns of 0 and 1 beside it."""
    return np.hstack([table, bits(rng, len(table), columns)])


def measurements(rng, rows, features):
    """Odd numbers. No column repeats one, so each class has a deviation of 1 or more."""
    return 2 * untied(rng, rows, features, spread=6) + 1


def queries(rng, rows, features):
    """Within 20 deviations of any class of `measurements`, in all: no density underflows."""
    return decimals(rng, rows, features, spread=2)


def class_pair(rng):
    """Two rows of one feature, more than 3 apart, so that their class scores well below 0."""
    return [[1 + between(rng, 0, 99) / 100], [5 + between(rng, 0, 9999) / 100]]


@task("bernoulli_log_scores", weight=0.5)
def test_bernoulli_worked_example(student):
    """Present and absent words both count; alpha is 1 unless given.

    出现的词和未出现的词都要计入；alpha 默认为 1。
    """
    # The four emails, and "win free", over deal, free, meeting, project and win.
    emails = [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 1]]
    got = student.bernoulli_log_scores(emails, TWO_PAIRS, [[0, 1, 0, 0, 1]])
    expect(got, np.log([[3 / 512, 27 / 512]]))


@task("bernoulli_log_scores", weight=2.5)
@lists_and_arrays
def test_bernoulli_ordinary_tables(student, reference, rng, kinds):
    """Tables of 0 and 1 give each class its score, as lists and as arrays.

    由 0 和 1 组成的表格能得到每个类别的得分，列表和数组均可。
    """
    X = with_bits(rng, [[1], [1], [0], [0], [0], [1], [0]], 3)
    args = X, np.array([0, 0, 1, 1, 1, 1, 1]), with_bits(rng, [[1], [0], [0]], 3)
    agree_on_kinds(student, reference, "bernoulli_log_scores", kinds, *args)


@task("bernoulli_log_scores", weight=1.5)
def test_bernoulli_any_alpha(student, reference, rng):
    """Any number of rows, words and classes works, for any alpha.

    任意数量的样本、词和类别、任意 alpha 都能处理。
    """
    scores = partial(agree, student, reference, "bernoulli_log_scores")
    X_train, X_test = bits(rng, 9, 3), bits(rng, 3, 3)
    for alpha in fraction(rng, 4), 0.5:  # on the same rows, to catch a model that is kept
        scores(X_train, IN_ORDER, X_test, alpha=alpha)
    scores(with_bits(rng, [[1], [0]], 7), [0, 1], with_bits(rng, [[1]], 7), 1e-8)
    # A score near 0 shows rounding.
    scores([[1]], [0], [[0], [1]], unroundable(rng) + rng.random() / 1e10)


@task("bernoulli_log_scores")
def test_bernoulli_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    X, tests = with_bits(rng, CLASSES[:, None] == 0, 3), bits(rng, 2, 4)
    expected = reference.bernoulli_log_scores(X, CLASSES, tests)
    for labels in LABELLINGS:
        expect(student.bernoulli_log_scores(X, labels, tests), expected)


@task("bernoulli_log_scores", weight=1.5)
def test_bernoulli_presence(student, reference, rng):
    """Every value above 0 means present, and every other value absent, in training and in test.

    无论训练集还是测试集，大于 0 的值都表示出现，其余的值都表示未出现。
    """
    scores = partial(agree, student, reference, "bernoulli_log_scores")
    with blaming("not-binarized"):
        X = counts_like(rng, with_bits(rng, [[256, 0], [0, 1], [0, 1], [0, 0]], 3))
        args = X, np.array(TWO_PAIRS), counts_like(rng, with_bits(rng, [[256, 0], [0, 1]], 3))
        agree_on_kinds(student, reference, "bernoulli_log_scores", [list, np.int64], *args)
    # Code that fails only from here on does binarise, but at the wrong threshold.
    X, tests = [[0.01, -1], [0, 1e-12]], [[0.01, -1], [-0.01, 1e-12]]
    scores(counts_like(rng, X), [0, 1], counts_like(rng, tests))


@task("bernoulli_log_scores", weight=0.5, blames="underflow")
def test_bernoulli_many_words(student, reference, rng):
    """The score stays finite where the product of the probabilities would be rounded to 0.

    即使各概率的乘积小到会被舍入为 0，得分仍然是有限的数。
    """
    X, tests = [[0] * 180, [1] * 180], [[1] * 180]
    alpha = between(rng, 10**5, 10**6) / 10**8
    agree(student, reference, "bernoulli_log_scores", X, [0, 1], tests, alpha)


@task("gaussian_log_scores", weight=0.5)
def test_gaussian_worked_example(student):
    """Classes with means 1 and 6 and variances 1 and 4 give their full log densities at 2.

    两个类别的均值为 1 和 6、方差为 1 和 4，在 2 处的得分是对数先验加上完整的对数密度。
    """
    first = math.log(1 / 2) - math.log(2 * math.pi) / 2 - 1 / 2
    second = math.log(1 / 2) - math.log(8 * math.pi) / 2 - 2
    expect(student.gaussian_log_scores([[0], [2], [4], [8]], TWO_PAIRS, [[2]]), [[first, second]])


@task("gaussian_log_scores", weight=2.5)
@lists_and_arrays
def test_gaussian_ordinary_tables(student, reference, rng, kinds):
    """Each class has its own prior, means and variances, as lists and as arrays.

    每个类别都有自己的先验、均值和方差，列表和数组均可。
    """
    args = measurements(rng, 5, 2), np.array([0, 0, 0, 1, 1]), untied(rng, 2, 2, spread=3)
    agree_on_kinds(student, reference, "gaussian_log_scores", kinds, *args)


@task("gaussian_log_scores")
def test_gaussian_any_shape(student, reference, rng):
    """Any number of rows, features and classes works, at any scale.

    任意数量的样本、特征和类别、任意量级的数值都能处理。
    """
    scores = partial(agree, student, reference, "gaussian_log_scores")
    scores(measurements(rng, 9, 3), IN_ORDER, queries(rng, 3, 3))
    scores(measurements(rng, 3, 2) / 1000, [0, 0, 0], queries(rng, 2, 2) / 1000)
    scores([[0.0], [0.4], *class_pair(rng)], TWO_PAIRS, [[0.2]])  # a score near 0 shows rounding
    scores(np.add([[0.1], [0.4], *class_pair(rng)], 1000), TWO_PAIRS, [[1000.7]])
    scores(measurements(rng, 4, 2) * 70_000, TWO_PAIRS, np.array([[500_000, -(10**5)]]))


@task("gaussian_log_scores")
def test_gaussian_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    X, tests = measurements(rng, 9, 1), queries(rng, 2, 1)
    expected = reference.gaussian_log_scores(X, CLASSES, tests)
    for labels in LABELLINGS:
        expect(student.gaussian_log_scores(X, labels, tests), expected)


@task("gaussian_log_scores", weight=1.5)
def test_gaussian_epsilon(student, reference, rng):
    """epsilon, 1e-9 unless given, is added as it is to every variance, zero or not.

    epsilon（默认为 1e-9）原样加到每一个方差上，不论方差是否为 0。
    """
    scores = partial(agree, student, reference, "gaussian_log_scores")
    scores(measurements(rng, 3, 2), [0, 0, 1], queries(rng, 1, 2), epsilon=fraction(rng, 4))
    X_train = [[0], [0], *class_pair(rng)]  # used twice, to catch a model that is kept
    scores(X_train, TWO_PAIRS, [[0]])
    scores(X_train, TWO_PAIRS, [[0]], 1e-12)


@task("gaussian_log_scores", blames="underflow")
def test_gaussian_distant_rows(student, reference, rng):
    """The score stays finite where the density itself would be rounded to 0.

    即使密度本身小到会被舍入为 0，得分仍然是有限的数。
    """
    scores = partial(agree, student, reference, "gaussian_log_scores")
    scores([[0], [0], *class_pair(rng)], TWO_PAIRS, [[5], [100], [-1_000_000]])
    wide = np.tile(measurements(rng, 4, 3) * 2000.0, 20)
    scores(wide, TWO_PAIRS, wide[:1])
