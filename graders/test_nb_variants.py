import math

import numpy as np
from inputs import decimals, lists
from labelled import CLASSES, every_kind, labellings

from nearbayes.grading.checks import blaming, expect, task

IN_ORDER = np.sort(CLASSES)


def expect_bernoulli(student, reference, *args, **kwargs):
    got = student.bernoulli_log_scores(*args, **kwargs)
    expect(got, reference.bernoulli_log_scores(*args, **kwargs))


def expect_gaussian(student, reference, *args, **kwargs):
    got = student.gaussian_log_scores(*args, **kwargs)
    expect(got, reference.gaussian_log_scores(*args, **kwargs))


def bits(rng, *shape):
    return rng.integers(0, 2, shape)


def measurements(rng, features):
    """Nine rows. No column repeats a value, so no variance is near 0, whatever the classes."""
    columns = [rng.choice(12, 9, replace=False) for _ in range(features)]
    return (np.column_stack(columns) * 7 - 40) / 10


def queries(rng, rows, features):
    """Within 20 standard deviations of any class of `measurements`: no density underflows."""
    return decimals(rng, rows, features, spread=1)


@task("bernoulli_log_scores")
def test_bernoulli_worked_examples(student):
    """Present and absent words both count; alpha is 1 unless given.

    出现的词和未出现的词都要计入；alpha 默认为 1。
    """
    got = student.bernoulli_log_scores([[1, 0], [0, 1]], [0, 1], [[1, 0]])
    expect(got, np.log([[2 / 9, 1 / 18]]))
    # The four emails, and "win free", over deal, free, meeting, project and win.
    emails = [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 1]]
    got = student.bernoulli_log_scores(emails, [0, 0, 1, 1], [[0, 1, 0, 0, 1]])
    expect(got, np.log([[3 / 512, 27 / 512]]))


@task("bernoulli_log_scores", weight=3)
def test_bernoulli_any_shape(student, reference, rng):
    """Any number of rows, words and classes works, for any alpha, as lists and as arrays.

    任意数量的样本、词和类别、任意 alpha 都能处理，列表和数组均可。
    """
    expect_bernoulli(student, reference, [[1]], [0], [[0], [1]])
    for X, tests in every_kind([[1, 0, 0], [1, 1, 0], [0, 1, 0]], [[1, 0, 1], [0, 0, 0]]):
        expect_bernoulli(student, reference, X, [0, 1, 1], tests, alpha=0.5)
        expect_bernoulli(student, reference, X, np.array([0, 0, 1]), tests, 2)
    for rows, words, alpha in (1, 1, 1.5), (3, 3, 0.1), (3, 3, 0.1), (5, 9, 3):
        X, tests = bits(rng, 9, words), bits(rng, rows, words)
        expect_bernoulli(student, reference, X, IN_ORDER, tests, alpha)
    expect_bernoulli(student, reference, [[1, 0], [0, 1]], [0, 1], [[1, 0]], 1e-8)
    expect_bernoulli(student, reference, [[1]], [0], [[1]], 0.0003)  # a score near 0 shows rounding


@task("bernoulli_log_scores", weight=2)
def test_bernoulli_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    for labels in [1, 1, 0], [10, 10, 2]:
        expect_bernoulli(student, reference, [[1], [1], [0]], labels, [[1]])
    X, tests = np.column_stack([CLASSES == 0, bits(rng, 9, 2)]), bits(rng, 2, 3)
    for labels in labellings():
        expect_bernoulli(student, reference, X, labels, tests)


@task("bernoulli_log_scores", weight=2)
def test_bernoulli_presence(student, reference):
    """Every value above 0 means present, and every other value absent, in training and in test.

    无论训练集还是测试集，大于 0 的值都表示出现，其余的值都表示未出现。
    """
    with blaming("not-binarized"):
        for X, tests in every_kind([[3, 0], [0, 1]], [[2, 0]]):
            expect(student.bernoulli_log_scores(X, [0, 1], tests), np.log([[2 / 9, 1 / 18]]))
        expect_bernoulli(student, reference, [[2], [0], [256], [1]], [0, 0, 1, 1], [[256], [0]])
    # Code that fails only from here on does binarise, but at the wrong threshold.
    X, tests = [[0.5, -1], [0, 1e-12]], [[0.25, -2], [-0.5, 1e-12]]
    expect_bernoulli(student, reference, X, [0, 1], tests)
    expect_bernoulli(student, reference, np.array(X), [0, 1], np.array(tests))


@task("bernoulli_log_scores", blames="underflow")
def test_bernoulli_many_words(student, reference):
    """The score stays finite where the product of the probabilities would be rounded to 0.

    即使各概率的乘积小到会被舍入为 0，得分仍然是有限的数。
    """
    expect_bernoulli(student, reference, [[0] * 180, [1] * 180], [0, 1], [[1] * 180], 0.01)


@task("gaussian_log_scores")
def test_gaussian_worked_example(student):
    """Classes with means 1 and 6 and variances 1 and 4 give their full log densities at 2.

    两个类别的均值为 1 和 6、方差为 1 和 4，在 2 处的得分是对数先验加上完整的对数密度。
    """
    first = math.log(1 / 2) - math.log(2 * math.pi) / 2 - 1 / 2
    second = math.log(1 / 2) - math.log(8 * math.pi) / 2 - 2
    got = student.gaussian_log_scores([[0], [2], [4], [8]], [0, 0, 1, 1], [[2]])
    expect(got, [[first, second]])


@task("gaussian_log_scores", weight=3)
def test_gaussian_any_shape(student, reference, rng):
    """Any number of rows, features and classes works, at any scale, as lists and as arrays.

    任意数量的样本、特征和类别、任意量级的数值都能处理，列表和数组均可。
    """
    expect_gaussian(student, reference, [[1], [4]], [0, 0], [[2], [0]])
    for X, tests in every_kind([[0, 1], [3, -2], [4, 2], [5, 7], [9, 4]], [[2, 3], [5, 0]]):
        expect_gaussian(student, reference, X, [0, 0, 1, 1, 1], tests)
        expect_gaussian(student, reference, X, np.array([0, 0, 0, 1, 1]), tests)
    for rows, features in (1, 1), (3, 3), (3, 3), (5, 2):
        X, tests = measurements(rng, features), queries(rng, rows, features)
        expect_gaussian(student, reference, X, IN_ORDER, tests)
    expect_gaussian(student, reference, *lists(X, IN_ORDER, tests))
    for X, tests in (
        ([[0.0], [0.4], [0.0], [3.0]], [[0.2]]),  # a score near 0 shows rounding
        ([[0.001], [0.002], [0.002], [0.005]], [[0.003]]),
        ([[1000.1], [1000.4], [1000.2], [1001.3]], [[1000.7]]),
        (np.array([[-900_000], [200_000], [300_000], [1_000_000]]), np.array([[500_000]])),
    ):
        expect_gaussian(student, reference, X, [0, 0, 1, 1], tests)


@task("gaussian_log_scores", weight=2)
def test_gaussian_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    for labels in [1, 1, 0, 0], [10, 10, 2, 2]:
        expect_gaussian(student, reference, [[0], [2], [4], [8]], labels, [[2]])
    X, tests = measurements(rng, 2), queries(rng, 2, 2)
    for labels in labellings():
        expect_gaussian(student, reference, X, labels, tests)


@task("gaussian_log_scores", weight=2)
def test_gaussian_epsilon(student, reference):
    """epsilon, 1e-9 unless given, is added as it is to every variance, zero or not.

    epsilon（默认为 1e-9）原样加到每一个方差上，不论方差是否为 0。
    """
    X, labels = [[0], [2], [4], [8]], [0, 0, 1, 1]
    expect_gaussian(student, reference, X, labels, [[2]], epsilon=0.5)
    expect_gaussian(student, reference, X, labels, [[2]], 3)
    expect_gaussian(student, reference, [[0], [0], [4], [8]], labels, [[0]])
    expect_gaussian(student, reference, [[0], [0], [4], [8]], labels, [[0]], 1e-12)
    expect_gaussian(student, reference, [[1, 2], [1, 4], [1, 7]], [0, 0, 1], [[2, 5]], 0.25)


@task("gaussian_log_scores", blames="underflow")
def test_gaussian_distant_rows(student, reference):
    """The score stays finite where the density itself would be rounded to 0.

    即使密度本身小到会被舍入为 0，得分仍然是有限的数。
    """
    labels = [0, 0, 1, 1]
    expect_gaussian(student, reference, [[0], [2], [4], [8]], labels, [[100], [-1_000_000]])
    expect_gaussian(student, reference, [[0], [0], [4], [8]], labels, [[5]])
    wide = np.tile([[0.0], [2000], [4000], [8000]], 60)
    expect_gaussian(student, reference, wide, labels, wide[:1])
