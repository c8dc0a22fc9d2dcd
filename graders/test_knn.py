"""The checks of `knn`. Each task's weights add up to 10.

Few checks give `p` or `weights`, so a plain majority vote earns most of the points.
"""

from functools import partial

import numpy as np
from inputs import (
    TINY,
    agree,
    agree_on_kinds,
    as_kind,
    between,
    decimals,
    integers,
    lists_and_arrays,
    moved,
    stretched,
    untied,
)
from neighbours import (
    AWKWARD,
    CROWD,
    LADDER,
    NEAR,
    nearest_first,
    on_a_line,
    rows_around,
    vote_around,
)

from nearbayes.grading.checks import blaming, expect, fail, numbers, raises, task
from nearbayes.text import Text


def expect_neighbours(student, rng, positions, query, k, *p):
    X, (point,) = on_a_line(rng, positions, [query])
    expect(student.k_nearest(X, point, k, *p), nearest_first(positions, query)[:k])


def expect_votes(student, rng, positions, y, queries, k, *args, winners, **kwargs):
    """On a line. `winners` are rows of the winning labels, which lets the labels be fresh too."""
    X, queries = on_a_line(rng, positions, queries)
    expect(student.knn_predict(X, y, queries, k, *args, **kwargs), [y[row] for row in winners])


def renumbered(rng, labels):
    """The labels plus one number, so that the winner differs from draw to draw."""
    first = between(rng, 0, 9999)
    return [first + label for label in labels]


@task("zscore_fit", weight=0.5)
def test_fit_worked_example(student):
    """Each column gets its own mean and population standard deviation.

    每一列都有自己的均值和总体标准差。
    """
    expect(student.zscore_fit([[25, 50_000], [30, 60_000]]), ([27.5, 55_000.0], [2.5, 5_000.0]))


@task("zscore_fit", weight=3.25)
@lists_and_arrays
def test_fit_ordinary_tables(student, reference, rng, kinds):
    """Tables work as lists and as arrays.

    列表和数组都能处理。
    """
    X = untied(rng, 3, 2)
    X[0, 0] = 30 + (1 - X[1:, 0].sum()) % 3  # so that a mean is not whole
    agree_on_kinds(student, reference, "zscore_fit", kinds, X)


@task("zscore_fit")
def test_fit_any_shape(student, reference, rng):
    """Tables of any shape work, and so do large values.

    任意形状的数据都能处理，数值很大时也一样。
    """
    low, gap = between(rng, 1, 999, 2)
    large = [[999_000.03125 + low], [999_000.21875 + low + gap]]  # even their squares are exact
    for X in untied(rng, 3, 3) / 4, decimals(rng, 40, 2), np.array(large):
        agree(student, reference, "zscore_fit", X)


@task("zscore_fit", weight=2, blames="constant-column")
def test_fit_constant_columns(student, reference, rng):
    """A constant column has scale 1, and no other column does for being nearly constant.

    常数列的 scale 是 1；只是接近常数的列仍用它自己的标准差。
    """
    a, b, c = between(rng, 2, 99, 3)
    for X in (
        [[a, -b, c]],
        np.array([[0, 1, 1, -0.5], [0, -1, 1, -0.5], [0, -1, 3, -0.5], [0, 1, 3, -0.5]])
        * [1, a, b, c],
        # Rounding can leave a constant column a deviation of 1e-10, so a guard up to 1e-8 is sound.
        [[a + 0.5, 999_999.5 - b, 0.0, c], [a + 1.0, 1e6 - b, 1e-7, c]],
    ):
        agree(student, reference, "zscore_fit", X)


@task("zscore_apply", weight=0.5)
def test_apply_worked_example(student):
    """Each value loses its column's given mean, and is divided by its column's given scale.

    每个值先减去所在列给定的均值，再除以该列给定的 scale。
    """
    got = student.zscore_apply([[5, 10], [4, 40]], [3, 20], [2, 10])
    expect(got, [[1.0, -1.0], [0.5, 2.0]])


@task("zscore_apply", weight=4)
@lists_and_arrays
def test_apply_ordinary_tables(student, rng, kinds):
    """Tables work as lists and as arrays.

    列表和数组都能处理。
    """
    # Even values less an odd mean, over an even scale: no result is whole.
    X, mean = 2 * untied(rng, 3, 2), 2 * untied(rng, 2, 1)[:, 0] + 1
    scale = rng.permutation([6, 14])
    for kind in kinds:
        expect(student.zscore_apply(*as_kind(kind, X, mean, scale)), (X - mean) / scale)


@task("zscore_apply", weight=1.5)
def test_apply_any_shape(student, reference, rng):
    """Tables of any shape work, with large values and tiny scales.

    任意形状的数据都能处理，数值很大或 scale 很小时也一样。
    """
    low, gap = between(rng, 20, 999, 2)
    for args in (
        (integers(rng, 3, 3), [0.5, -1.25, 0], [0.3, 1, 7]),
        (decimals(rng, 3, 1), decimals(rng, 1), np.array([gap / 100])),
        ([[999_000.02 + low + gap, 3 * TINY]], [999_000.01 + low, TINY], [0.5, 2 * TINY]),
    ):
        agree(student, reference, "zscore_apply", *args)


@task("k_nearest", weight=0.5)
def test_nearest_worked_example(student):
    """The k nearest rows come nearest first.

    最近的 k 行由近到远排列。
    """
    expect(student.k_nearest([[9, 9], [0, 2], [1, 0], [3, 0]], [0, 0], 3), [2, 1, 3])


@task("k_nearest", weight=2.5)
@lists_and_arrays
def test_nearest_ordinary_rows(student, rng, kinds):
    """The k nearest rows by Euclidean distance are found, in lists and in arrays.

    按欧氏距离找出最近的 k 行，列表和数组均可。
    """
    query = integers(rng, 3, spread=30)  # shared, to catch neighbours that are kept
    for kind in kinds:
        X, order = rows_around(rng, query)
        expect(student.k_nearest(*as_kind(kind, X, query), 6), order[:6])
    expect(student.k_nearest(*as_kind(kind, X, query), 2), order[:2])  # only k changes


@task("k_nearest")
def test_nearest_any_p(student, rng):
    """p sets the distance.

    距离由 p 决定。
    """
    rows = rng.permutation(LADDER)
    X, query = moved(rng, rows, [0, 0])
    for p in 1, 1.5, 3, 10:
        expect(student.k_nearest(X, query, 8, p=p), (abs(rows) ** p).sum(axis=1).argsort())


@task("k_nearest", weight=0.5)
def test_nearest_extreme_rows(student, reference, rng):
    """One row, many columns, and tiny or large distances all work, for any k up to all rows.

    只有一行、列数很多、距离极小或很大时都能处理，k 最大可以等于行数。
    """
    for X, query, k in (
        (integers(rng, 1, 3), integers(rng, 3), 1),
        (*moved(rng, rng.permutation(np.diag(np.arange(9))[:, ::-1]), [0.75] * 9), 9),
        (*stretched(rng, [[2 * TINY], [-TINY], [0]], [0]), 3),
        (*moved(rng, [[999_000, 0], [998_999.99, 0], [-1e6, 0]], [-999_999, 0]), 3),
    ):
        agree(student, reference, "k_nearest", X, query, k)


@task("k_nearest", blames="tie-rule")
def test_nearest_ties(student, rng):
    """Of rows at equal distance the lower index comes first, however many rows there are.

    距离相同时下标小的行排在前面，不论一共有多少行。
    """
    for args in ([3, 1, 3, 2], 2, 3), (CROWD, -3, 6), (CROWD, 3, 1), (rng.permuted(CROWD), 1, 28):
        expect_neighbours(student, rng, *args)


@task("k_nearest", weight=0.5, blames="integer-overflow")
def test_nearest_large_integers(student, rng):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    expect_neighbours(student, rng, [65_536, 3], 0, 1, 4)
    positions = rng.permutation([999_000, 500, -90_000, 7, -64, 2048, 30_000])
    expect_neighbours(student, rng, positions, 0, 7, 10)


@task("k_nearest", weight=0.25, blames="negative-under-root", property_only=True)
def test_nearest_rows_next_to_the_query(student, rng):
    """Rows that all but equal the query come before a distant row.

    与查询点几乎相同的行排在远处的行之前。
    """
    X = np.vstack([-AWKWARD, AWKWARD + rng.uniform(-TINY, TINY, (40, 3))])
    if numbers(student.k_nearest(X, AWKWARD, 41), (41,))[-1] != 0:
        fail(Text("Row 0 is the farthest, so it comes last.", "第 0 行最远，应当排在最后。"))


@task("k_nearest", weight=1.25)
def test_nearest_bad_k(student, rng):
    """k below 1, or above the number of rows, raises ValueError.

    k 小于 1 或大于行数时抛出 ValueError。
    """
    *X, query = integers(rng, 3, 3, spread=9).tolist()
    for k in (0, 3, -1):
        with raises(ValueError):
            student.k_nearest(X, query, k)


@task("knn_predict", weight=0.5)
def test_predict_worked_example(student):
    """The k nearest rows vote, so two of three outvote the nearest one.

    由最近的 k 行投票，所以三个近邻中的两个能胜过最近的那一个。
    """
    expect(student.knn_predict([[1], [2], [3], [9]], [0, 1, 1, 0], [[0]], 3), [1])


@task("knn_predict", weight=2.5)
@lists_and_arrays
def test_predict_majority_vote(student, rng, kinds):
    """Each test row gets the most common label of its k nearest rows, in lists and in arrays.

    每个测试行得到它最近的 k 行中最常见的标签，列表和数组均可。
    """
    centre = integers(rng, 2, spread=30)  # shared, to catch neighbours that are kept
    for kind in kinds:
        X, y, queries, winners = vote_around(rng, centre)
        X, queries = as_kind(kind, X, queries)
        expect(student.knn_predict(X, y.tolist() if kind is list else y, queries, 3), winners)


@task("knn_predict", weight=0.75)
def test_predict_labels(student, rng):
    """Labels come back as they were given: strings of any length, or any integers.

    标签原样返回：可以是任意长度的字符串，也可以是任意整数。
    """
    votes = partial(expect_votes, student, rng)
    votes([0, 4, 5], np.array(["ok", "spam", "x"]), [1, 3], 1, winners=[0, 1])
    votes([0, 4, 5], ["7", "10", "10"], [1, 3], 3, winners=[1, 1])
    votes([0, 1, 4, 5, 6], [between(rng, 300, 9999)] * 2 + [-1, -1, 0], [1, 6], 3, winners=[0, 2])


@task("knn_predict", weight=0.25)
def test_predict_extreme_rows(student, rng):
    """Any k from 1 to all rows works, and so do tiny or large distances, which are not scaled.

    k 从 1 到全部行数都能处理；距离极小或很大时也一样，而且不做标准化。
    """
    votes = partial(expect_votes, student, rng)
    votes([2], renumbered(rng, [0]), [1, 3], 1, winners=[0, 0])
    X, queries = on_a_line(rng, [4, 1, 9, 2, 6, 3, 8, 5, 7], [0])
    for k, winner in (9, 2), (3, 1):  # on the same rows, to catch neighbours that are kept
        expect(student.knn_predict(X, [0, 0, 2, 1, 2, 1, 2, 0, 2], queries, k), [winner])
    votes(np.array([0, 1, 999_000]), [0, 1, 2], np.array([0.75, 499_500.51]), 1, winners=[1, 2])
    for X, queries in (
        stretched(rng, [[2 * TINY], [-TINY]], [[0]]),
        moved(rng, [[999_000, 0], [998_999.99, 0]], [[-999_999, 0]]),
        moved(rng, [[25, 60_000], [60, 51_000]], [[25, 50_000]]),
    ):
        expect(student.knn_predict(X, [0, 1], queries, 1), [1])


@task("knn_predict", weight=0.75)
def test_predict_any_p(student, rng):
    """p sets the distance, and is 2 unless given.

    距离由 p 决定，p 默认为 2。
    """
    # Each p gives another number of these rows to the first label.
    queries = [[10.0, -height] for height in (6.5, 8, 9.5, 10.2, 10.6, 11.88, 11.95)]
    X, queries = moved(rng, [[0, 0], [10, -24]], queries)
    first, second = y = renumbered(rng, [0, 1])
    for p, count in (None, 3), (1, 1), (1.5, 2), (3, 5), (10, 6):
        got = student.knn_predict(X, y, queries, 1, **({"p": p} if p else {}))
        expect(got, [first] * count + [second] * (7 - count))


@task("knn_predict")
def test_predict_weights(student, rng):
    """With weights="distance", a neighbour counts 1 / d, where d is the distance for this p.

    weights="distance" 时，每个近邻的票数是 1 / d，其中 d 是按给定的 p 算出的距离。
    """
    votes = partial(expect_votes, student, rng)
    X, queries = on_a_line(rng, [0, 4, 5], [1, 3])
    for weights, winners in ("distance", ["a", "b"]), ("uniform", ["b", "b"]):
        expect(student.knn_predict(X, ["a", "b", "b"], queries, 3, weights=weights), winners)
    votes([4.0002, -4], [300, -1], [0], 2, 2, "distance", winners=[1])  # no tie
    # Two neighbours outvote one just as long as they are less than twice as far away.
    for p, under, over in (2, 28, 29), (1, 39, 41), (3, 25, 26):
        rows = [[under, 0], [10, -10], [0, -under], [45, 0], [200 + over, 0], [210, -10]]
        X, queries = moved(rng, np.array([*rows, [200, -over]]), np.array([[0, 0], [200, 0]]))
        y = renumbered(rng, [1, 0, 1, 1, 2, 0, 2])
        expect(student.knn_predict(X, y, queries, 3, p, "distance"), y[:2])


@task("knn_predict", weight=0.75, blames="tie-rule")
def test_predict_ties(student, rng):
    """A tied vote goes to the smallest label, and a tied distance to the lower index.

    票数相同时取最小的标签；距离相同时取下标小的行。
    """
    votes = partial(expect_votes, student, rng)
    votes([1, 2, 3, 4], [3, -1, -4, 3], [0, 5], 3, winners=[2, 2])
    votes([1, 2, 3, 4, 5, 6, 7], [10, 2, 8, 1, 8, 2, 10], [0], 7, winners=[1])
    votes([1, 2, 3], ["b", "Zz", "ab"], [0], 3, winners=[1])
    # With labels that count down, the winner is the neighbour with the highest index.
    queries = [-5, -3, -1, 1, 3, 5]
    for k in 1, 6:
        last = [max(nearest_first(CROWD, query)[:k]) for query in queries]
        votes(CROWD, renumbered(rng, range(28, 0, -1)), queries, k, winners=last)


@task("knn_predict", weight=0.5, blames="zero-distance")
def test_predict_zero_distances(student, rng):
    """With weights="distance", neighbours at exactly 0 vote alone; at any other d, 1 / d holds.

    weights="distance" 时，若有近邻的距离恰好为 0，则只由它们投票；
    距离再小，只要不是 0，就按 1 / d 计票。
    """
    votes = partial(expect_votes, student, rng, weights="distance")

    def near_zero(rows, y, k, winner):
        (X,) = stretched(rng, NEAR * np.array(rows)[:, None])
        expect(student.knn_predict(X, y, [[0.0]], k, weights="distance"), [winner])

    votes([2.25, 2, 1.5], renumbered(rng, [0, 1, 0]), [2, 5, 2.0625], 3, winners=[1, 0, 1])
    votes([2, 2, 2, 2, 3], [0, 1, 1, 2, 0], [2], 5, winners=[1])
    votes([2, 3, 4], [0, 1, 1], [2], 3, weights="uniform", winners=[1])
    near_zero([0, 1, -1], [1, 0, 0], 3, winner=1)
    near_zero([1, 2.1, -2.1], [1, 0, 0], 3, winner=1)
    with blaming("tie-rule"):  # the ties below, away from 0
        votes([1, 1, 1, 9, 9, 11, 20], [10, 2, 8, 0, 1, 2, 1], [0, 10], 3, winners=[1, 3])
        votes([1, 1, 1], [1, 0, 0], [0], 1, winners=[0])
    near_zero([0, 0, 0, 1], [1, 0, 2, 1], 4, winner=0)
    votes([0, 0, 0], [1, 0, 0], [0], 1, winners=[0])
    # An epsilon that is added to every distance breaks these ties, one way or the other.
    votes([1, 2, -2, 3, 21, 22, 18], [0, 1, 1, 1, 1, 0, 0], [0, 20], 3, winners=[0, 5])


@task("knn_predict", weight=0.25, blames="integer-overflow")
def test_predict_large_integers(student, rng):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    votes = partial(expect_votes, student, rng)
    votes([65_536, 3], renumbered(rng, [0, 1]), [0], 1, 4, winners=[1])
    positions, queries = np.array([999_000, 500, -90_000]), np.array([0, 900_000, -70_000])
    votes(positions, [0, 1, 1], queries, 3, 10, "distance", winners=[1, 0, 1])


@task("knn_predict", weight=0.25, blames="negative-under-root")
def test_predict_rows_next_to_training_rows(student, rng):
    """At k = 1, a row that all but equals a training row gets its label.

    k = 1 时，与某个训练样本几乎相同的行会得到该样本的标签。
    """
    X, labels = np.array([AWKWARD, -AWKWARD]), rng.permutation(30) % 2
    queries = X[labels] + rng.uniform(-TINY, TINY, (30, 3))
    expect(student.knn_predict(X, [0, 1], queries, 1), labels)
