import math

import numpy as np
import pytest
from inputs import decimals, integers, lists

from nearbayes.grading.checks import expect, raises, task

TWO_POINTS = [pytest.param(name, marks=task(name)) for name in ("euclidean", "manhattan")]


def point_pairs(rng):
    """Pairs of several lengths, as float arrays, integer arrays, lists, and one of each."""
    for length in (2, 1, 7, 40):
        yield decimals(rng, length), decimals(rng, length)
    yield integers(rng, 4), integers(rng, 4)
    yield lists(integers(rng, 3), decimals(rng, 3))
    yield integers(rng, 5), decimals(rng, 5).tolist()


def extreme_pairs(rng):
    yield [1, 2], [1, 2]
    yield [1, 1, 5], [3, 3, 3]
    yield [0.1234567], [0.0]
    yield [0.0001, 0.0], [0.0003, 0.0001]
    yield [1_000_000.1, 999_999.7], [1_000_000.3, 999_999.2]
    yield integers(rng, 6, spread=10**6), integers(rng, 6, spread=10**6)


def expect_pairwise(student, reference, A, B, *p):
    # The Gram-matrix form is sound, but loses precision between rows that are close together.
    atol = 1e-6 * max(np.abs(A).max(), np.abs(B).max())
    expect(student.pairwise_distances(A, B, *p), reference.pairwise_distances(A, B, *p), atol=atol)


@task("euclidean")
def test_euclidean_worked_examples(student):
    """The sides 3 and 4 give 5, and an income gap of 10,000 drowns an age gap of 5.

    直角边为 3 和 4 时距离是 5；10,000 的收入差会淹没 5 岁的年龄差。
    """
    expect(student.euclidean([1, 2], [4, 6]), 5.0)
    expect(student.euclidean([25, 50_000], [30, 60_000]), math.sqrt(25 + 10**8))


@task("manhattan")
def test_manhattan_worked_examples(student):
    """Three steps one way and four the other make 7.

    一个方向走 3 步、另一个方向走 4 步，距离是 7。
    """
    expect(student.manhattan([1, 6], [4, 2]), 7.0)
    expect(student.manhattan([25, 50_000], [30, 60_000]), 10_005.0)


@pytest.mark.parametrize("name", TWO_POINTS)
def test_random_points(student, reference, rng, name):
    """Points of any length work, as lists and as arrays.

    任意维数的点都能处理，列表和数组均可。
    """
    for x, y in point_pairs(rng):
        expect(getattr(student, name)(x, y), getattr(reference, name)(x, y))


@pytest.mark.parametrize("name", TWO_POINTS)
def test_extreme_points(student, reference, rng, name):
    """Equal points, tiny gaps and large coordinates work.

    相同的点、极小的差距和很大的坐标都能处理。
    """
    for x, y in extreme_pairs(rng):
        expect(getattr(student, name)(x, y), getattr(reference, name)(x, y))


@pytest.mark.parametrize("name", TWO_POINTS)
def test_lengths_differ(student, name):
    """Points of different lengths raise ValueError.

    两个点的维数不同时抛出 ValueError。
    """
    for x, y in ([1, 2], [1]), ([1], [1, 2]), ([1, 2], [1, 2, 3]), (np.ones(3), np.ones(1)):
        with raises(ValueError):
            getattr(student, name)(x, y)


@task("minkowski")
def test_minkowski_worked_examples(student):
    """p = 1 is the Manhattan distance, p = 2 the Euclidean, and p = 3 follows the same formula.

    p = 1 是曼哈顿距离，p = 2 是欧氏距离，p = 3 也遵循同一个公式。
    """
    expect(student.minkowski([1, 6], [4, 2], 1), 7.0)
    expect(student.minkowski([1, 6], [4, 2], 2), 5.0)
    expect(student.minkowski([0, 4, 0], [3, 0, 5], 3), 6.0)


@task("minkowski", weight=2)
def test_minkowski_random_points(student, reference, rng):
    """Any real p from 1 to 10 works, on lists and on arrays.

    1 到 10 之间的任意实数 p 都能处理，列表和数组均可。
    """
    for (x, y), p in zip(point_pairs(rng), (1.5, 3, 10, 2, 1, 2.5, 5.0), strict=True):
        expect(student.minkowski(x, y, p), reference.minkowski(x, y, p))
    for x, y in extreme_pairs(rng):
        expect(student.minkowski(x, y, 2.0), reference.minkowski(x, y, 2.0))
    expect(student.minkowski([0.001, 0.0], [0.0, 0.001], p=6), 0.001 * 2 ** (1 / 6))


@task("minkowski", blames="infinite-p")
def test_minkowski_infinite_p(student, reference, rng):
    """p = math.inf gives the largest absolute difference.

    p = math.inf 时返回各坐标之差的最大绝对值。
    """
    expect(student.minkowski([1, 2], [4, 6], math.inf), 4.0)
    expect(student.minkowski([6, 0.5], [2, 1], math.inf), 4.0)
    expect(student.minkowski([3], [3], math.inf), 0.0)
    expect(student.minkowski([0, 0, 0], [2, -2, 2], math.inf), 2.0)  # no large finite p gives this
    x, y = decimals(rng, 2, 9)
    expect(student.minkowski(x, y, math.inf), reference.minkowski(x, y, math.inf))


@task("minkowski", blames="integer-overflow")
def test_minkowski_large_integers(student):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    expect(student.minkowski([100_000], [0], 4), 100_000.0)
    expect(student.minkowski(np.array([10**6, 0]), np.array([0, 10**6]), 10), 10**6 * 2**0.1)


@task("minkowski")
def test_minkowski_bad_input(student):
    """p below 1, or points of different lengths, raise ValueError.

    p 小于 1 或两个点的维数不同时抛出 ValueError。
    """
    for p in (0.5, 0, -1, 0.999):
        with raises(ValueError):
            student.minkowski([1, 2], [4, 6], p)
    for p in (1, 2, 3, math.inf):
        with raises(ValueError):
            student.minkowski([1, 2], [1], p)
    with raises(ValueError):
        student.minkowski([1], [1, 2], 3)


@task("pairwise_distances")
def test_pairwise_worked_example(student):
    """Row i and column j hold the distance from A[i] to B[j]; p is 2 unless given.

    第 i 行第 j 列是 A[i] 到 B[j] 的距离；p 默认为 2。
    """
    got = student.pairwise_distances([[0, 0], [3, 4]], [[0, 0], [3, 0], [6, 8]])
    expect(got, [[0, 3, 10], [5, 4, 5]], atol=8e-6)
    expect(student.pairwise_distances([[1, 6]], [[4, 2]], p=1), [[7]], atol=6e-6)


@task("pairwise_distances", weight=2)
def test_pairwise_random_sets(student, reference, rng):
    """Sets of any sizes work, for any p, as lists and as arrays.

    任意大小的点集、任意 p 都能处理，列表和数组均可。
    """
    for rows, columns, features, p in (1, 3, 2, 2), (3, 1, 1, 3), (3, 3, 3, 1.5), (4, 2, 6, 10):
        A, B = decimals(rng, rows, features), decimals(rng, columns, features)
        expect_pairwise(student, reference, A, B, p)
    expect_pairwise(student, reference, integers(rng, 2, 3), integers(rng, 4, 3), 2)
    expect_pairwise(student, reference, *lists(integers(rng, 3, 2), decimals(rng, 2, 2)), 1)
    expect_pairwise(student, reference, *decimals(rng, 2, 2, 3) / 10_000)
    expect_pairwise(student, reference, np.array([[1, 1, 5], [1, 1, 5]]), np.full((2, 3), 3.0), 3)
    expect_pairwise(student, reference, np.array([[2, 7]]), np.array([[0.5, 0.25], [9.5, 1.5]]))


@task("pairwise_distances", blames="negative-under-root")
def test_pairwise_equal_rows(student, reference, rng):
    """Rows that are equal, or nearly so, are at a distance near 0, never at NaN.

    相同或几乎相同的两行，距离应接近 0，而不是 NaN。
    """
    for rows, features in (2, 3), (9, 7), (8, 33):
        A = decimals(rng, rows, features)
        expect_pairwise(student, reference, A, A.copy())
    close_together = 987_654.321 + decimals(rng, 2, 8, 3) / 10_000
    expect_pairwise(student, reference, *close_together)


@task("pairwise_distances", blames="integer-overflow")
def test_pairwise_large_integers(student, reference):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    expect_pairwise(student, reference, [[100_000]], [[0]], 4)
    expect_pairwise(student, reference, np.array([[10**6, 0]]), np.array([[0, 10**6]]), 10)
