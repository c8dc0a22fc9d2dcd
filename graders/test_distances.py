"""The checks of `distances`. Each task's weights add up to 10."""

import math

import numpy as np
import pytest
from inputs import (
    agree,
    as_kind,
    between,
    decimals,
    fraction,
    integers,
    lists_and_arrays,
    moved,
    unroundable,
)

from nearbayes.grading.checks import expect, raises, task


def on_two_tasks(weight):
    marked = [pytest.param(n, marks=task(n, weight=weight)) for n in ("euclidean", "manhattan")]
    return pytest.mark.parametrize("name", marked)


def point_pair(rng, length):
    """Two integer points. Their gaps are above 1, unequal, and alternate in sign."""
    x, gaps = integers(rng, length), rng.permutation(18)[:length] + 2
    gaps[1::2] *= -1
    x[0] = -(gaps[0] // 2)  # so that the first coordinates differ in sign
    return x, x + gaps


def ordinary_pairs(rng, kinds):
    """A short pair of integer points, then a longer one with a decimal."""
    yield as_kind(kinds[0], *point_pair(rng, 3))
    yield as_kind(kinds[-1], *(point / 10 for point in point_pair(rng, 8)))


def extreme_pairs(rng):
    a, b, c = between(rng, 10, 999, 3)
    yield [a, b], [a, b]
    yield np.array([a, a, b]), [c + 0.5] * 3
    yield [a / 1e6], [a / 1e6 + unroundable(rng)]
    yield moved(rng, [999_000.1, 998_999.7], [999_000.3, 998_999.2])
    yield integers(rng, 2, 40, spread=10**6)


def point_sets(rng, rows, columns, features):
    A, B = integers(rng, rows, features), integers(rng, columns, features)
    A[0], B[0] = point_pair(rng, features)
    return A, B


def expect_pairwise(student, reference, A, B, *p):
    # The Gram-matrix form is sound, but loses precision between rows that are close together.
    atol = 1e-6 * max(np.abs(A).max(), np.abs(B).max())
    got = student.pairwise_distances(A, B, *p)
    expect(got, reference.pairwise_distances(A, B, *p), atol=atol)


@task("euclidean", weight=0.5)
def test_euclidean_worked_examples(student):
    """The sides 3 and 4 give 5, and an income gap of 10,000 drowns an age gap of 5.

    直角边为 3 和 4 时距离是 5；10,000 的收入差会淹没 5 岁的年龄差。
    """
    expect(student.euclidean([1, 2], [4, 6]), 5.0)
    expect(student.euclidean([25, 50_000], [30, 60_000]), math.sqrt(25 + 10**8))


@task("manhattan", weight=0.5)
def test_manhattan_worked_example(student):
    """Three steps one way and four the other make 7.

    一个方向走 3 步、另一个方向走 4 步，距离是 7。
    """
    expect(student.manhattan([1, 6], [4, 2]), 7.0)


@on_two_tasks(weight=3)
@lists_and_arrays
def test_ordinary_points(student, reference, rng, name, kinds):
    """Points of any length work, as lists and as arrays.

    任意维数的点都能处理，列表和数组均可。
    """
    for x, y in ordinary_pairs(rng, kinds):
        agree(student, reference, name, x, y)


@on_two_tasks(weight=1.5)
def test_extreme_points(student, reference, rng, name):
    """Equal points, tiny gaps and large coordinates work.

    相同的点、极小的差距和很大的坐标都能处理。
    """
    for x, y in extreme_pairs(rng):
        agree(student, reference, name, x, y)


@on_two_tasks(weight=2)
def test_lengths_differ(student, rng, name):
    """Points of different lengths raise ValueError.

    两个点的维数不同时抛出 ValueError。
    """
    a, b, c, d = between(rng, 0, 99, 4)
    for x, y in ([a], [b, c]), (np.array([a, b, c]), np.array([d])):
        with raises(ValueError):
            getattr(student, name)(x, y)


@task("minkowski", weight=0.5)
def test_minkowski_worked_example(student):
    """Gaps of 3, 4 and 5 give 6 at p = 3.

    各坐标之差为 3、4、5 时，p = 3 的距离是 6。
    """
    expect(student.minkowski([0, 4, 0], [3, 0, 5], 3), 6.0)


@task("minkowski", weight=2.5)
@lists_and_arrays
def test_minkowski_ordinary_points(student, reference, rng, kinds):
    """p = 1 is the Manhattan distance, and p = 3 follows the same formula, on lists and arrays.

    p = 1 是曼哈顿距离，p = 3 也遵循同一个公式，列表和数组均可。
    """
    for (x, y), p in zip(ordinary_pairs(rng, kinds), (1, 3), strict=True):
        agree(student, reference, "minkowski", x, y, p)


@task("minkowski", weight=1.5)
def test_minkowski_any_p(student, reference, rng):
    """Any real p from 1 to 10 works, also on equal points, tiny gaps and large coordinates.

    1 到 10 之间的任意实数 p 都能处理，相同的点、极小的差距和很大的坐标也一样。
    """
    for (x, y), p in zip(extreme_pairs(rng), (5.0, 1.5, 6, 2.0, 2), strict=True):
        agree(student, reference, "minkowski", x, y, p)
    x, y = point_pair(rng, 3)
    for p in fraction(rng, 10), 1:  # on the same points, to catch a result that is kept
        agree(student, reference, "minkowski", x, y, p=p)


@task("minkowski", blames="infinite-p")
def test_minkowski_infinite_p(student, rng):
    """p = math.inf gives the largest absolute difference.

    p = math.inf 时返回各坐标之差的最大绝对值。
    """
    gap = between(rng, 5, 999)
    # No large finite p gives the right answer on the second.
    for gaps in [3, gap], [-gap / 4, -gap / 4, 0.5], [0, 0]:
        x, y = moved(rng, [0] * len(gaps), gaps)
        expect(student.minkowski(x, y, math.inf), float(max(map(abs, gaps))))


@task("minkowski", blames="integer-overflow")
def test_minkowski_large_integers(student, reference, rng):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    a, b = between(rng, 100_000, 10**6, 2)
    expect(student.minkowski([a], [0], 4), float(a))
    agree(student, reference, "minkowski", np.array([b, 0]), np.array([0, b]), 10)


@task("minkowski")
def test_minkowski_bad_input(student, rng):
    """p below 1, or points of different lengths, raise ValueError.

    p 小于 1 或两个点的维数不同时抛出 ValueError。
    """
    x, y = as_kind(list, *integers(rng, 2, 3, spread=50))
    for args in (
        *((x, y, p) for p in (0, -1, 0.999)),
        *((x, y[:1], p) for p in (1, 2, math.inf)),
        (x[:1], y, 3),
    ):
        with raises(ValueError):
            student.minkowski(*args)


@task("pairwise_distances", weight=0.5)
def test_pairwise_worked_example(student):
    """Row i and column j hold the distance from A[i] to B[j]; p is 2 unless given.

    第 i 行第 j 列是 A[i] 到 B[j] 的距离；p 默认为 2。
    """
    got = student.pairwise_distances([[0, 0], [3, 4]], [[0, 0], [3, 0], [6, 8]])
    expect(got, [[0.0, 3.0, 10.0], [5.0, 4.0, 5.0]], atol=8e-6)


@task("pairwise_distances", weight=2.5)
@lists_and_arrays
def test_pairwise_ordinary_sets(student, reference, rng, kinds):
    """Two sets of points give their Euclidean distances, as lists and as arrays.

    两组点得到它们之间的欧氏距离，列表和数组均可。
    """
    for kind in kinds:
        expect_pairwise(student, reference, *as_kind(kind, *point_sets(rng, 2, 3, 3)))


@task("pairwise_distances", weight=2.5)
def test_pairwise_any_p(student, reference, rng):
    """Sets of any sizes and scales work, for any p.

    任意大小、任意量级的点集，任意 p 都能处理。
    """
    A, B = point_sets(rng, 1, 3, 2)
    for p in 1, 3:  # on the same points, to catch a result that is kept
        expect_pairwise(student, reference, A, B + 0.25, p)
    A, B = point_sets(rng, 3, 3, 6)
    expect_pairwise(student, reference, A / 123_456, B / 123_456, fraction(rng, 10))
    a, b, c = between(rng, 0, 99, 3)
    expect_pairwise(student, reference, [[a - 100], [b + 100], [b + 100]], [[c + 0.5]], 3)


@task("pairwise_distances", blames="negative-under-root")
def test_pairwise_equal_rows(student, reference, rng):
    """Rows that are equal, or nearly so, are at a distance near 0, never at NaN.

    相同或几乎相同的两行，距离应接近 0，而不是 NaN。
    """
    A = decimals(rng, 4, 7)
    expect_pairwise(student, reference, A, A.copy())
    close_together = 987_654.321 + decimals(rng, 2, 10, 3) / 100_000
    expect_pairwise(student, reference, *close_together)


@task("pairwise_distances", blames="integer-overflow")
def test_pairwise_large_integers(student, reference, rng):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    a, b = between(rng, 100_000, 10**6, 2)
    expect(student.pairwise_distances([[a]], [[0]], p=4), [[float(a)]])
    expect_pairwise(student, reference, np.array([[b, 0]]), np.array([[0, b]]), 10)
