from functools import cache

import numpy as np
from inputs import decimals, integers, lists

from nearbayes.grading.checks import blaming, expect, fail, numbers, raises, task
from nearbayes.text import Text

# With the query at the origin, each of these p gives the first row another rank.
LADDER = [[10.0, -10.0], [21, 0], [0, -10.6], [-15, 0], [10.76, 0], [-17, 0], [0, 13], [-13.7, 0]]
EVERY_P = (1, 1.5, 2, 2.5, 3, 10)
# Just above the absolute tolerance, so that no epsilon of a meaningful size can hide behind it.
TINY = 2e-9
# The Gram form leaves equal rows up to 1e-6 apart, so taking less than that for 0 is sound.
NEAR = 2e-6
# From an odd query many of these rows tie, exactly. They are enough to upset NumPy's default sort.
CROWD = 2 * np.array([[int(digit) - 3] for digit in "0534126356402662114421500533"])
# Next to this point, an unclipped Gram form goes below 0 often, however its terms are added up.
AWKWARD = np.array([6.3, -7.9, 5.1])


def varied(draw, rng, rows, columns):
    """A table in which no column is anywhere near constant."""
    while (X := draw(rng, rows, columns)).std(axis=0).min() < 1.5:
        pass
    return X


def is_clear(X, query, k, p, y=None, weights="uniform"):
    """Whether the neighbours, and their vote if there are labels, are far from any tie."""
    distances = np.linalg.norm(X - query, ord=p, axis=1)
    order = distances.argsort()
    if np.diff(distances[order[: k + 1]], prepend=0).min() < 0.01:
        return False
    if y is None:
        return True
    votes = 1 / distances[order[:k]] if weights == "distance" else np.ones(k)
    *_, second, first = 0, *sorted(votes[y[order[:k]] == label].sum() for label in set(y))
    return first > 1.02 * second


@cache
def searches(seed):
    """Arguments of k_nearest. Two in a row have one shape, to catch whatever is kept."""
    rng, found = np.random.default_rng([seed, 1]), []
    for draw, draw_query, rows, columns, k, p in (
        (integers, decimals, 3, 1, 2, 2),
        (integers, integers, 3, 3, 3, 1),
        (decimals, integers, 4, 2, 4, 2),
        (decimals, decimals, 4, 2, 4, 2),
        (decimals, decimals, 1, 3, 1, 3),
        (decimals, decimals, 5, 9, 5, 3),
        (decimals, decimals, 30, 4, 12, 1.5),
    ):
        while not is_clear(X := draw(rng, rows, columns), query := draw_query(rng, columns), k, p):
            pass
        found.append((X, query, k, p))
    return found


@cache
def elections(seed, weights):
    """Arguments of knn_predict."""
    rng, found = np.random.default_rng([seed, 2, len(weights)]), []
    for draw, draw_test, labels, rows, columns, tests, k, p in (
        (integers, decimals, (1, 0), 4, 1, 1, 3, 2),
        (decimals, integers, (7, 10, 2), 4, 4, 4, 3, 1),
        (decimals, decimals, (2, 0, 1), 6, 2, 7, 3, 2),
        (decimals, decimals, (1, 2, 0), 6, 2, 7, 3, 2),
        (decimals, decimals, (5, 30, 1, 4), 14, 5, 4, 6, 3),
    ):
        y = np.resize(labels, rows)
        while True:
            X, queries = draw(rng, rows, columns), draw_test(rng, 3 * tests, columns)
            clear = [query for query in queries if is_clear(X, query, k, p, y, weights)]
            if len(clear) >= tests:
                break
        found.append((X, y, np.array(clear[:tests]), k, p, weights))
    return found


@task("zscore_fit")
def test_fit_worked_examples(student):
    """Each column gets its own mean and population standard deviation.

    每一列都有自己的均值和总体标准差。
    """
    expect(student.zscore_fit([[1, 10], [5, 30]]), ([3, 20], [2, 10]))
    expect(student.zscore_fit([[25, 50_000], [30, 60_000]]), ([27.5, 55_000], [2.5, 5_000]))


@task("zscore_fit", weight=2)
def test_fit_random_tables(student, reference, rng):
    """Tables of any shape work, as lists and as arrays, and so do large values.

    任意形状的数据都能处理，列表和数组均可，数值很大时也一样。
    """
    for X in (
        np.array([[1, -8], [2, 0], [8, 3]]),
        varied(decimals, rng, 4, 1).tolist(),
        varied(decimals, rng, 3, 3),
        varied(decimals, rng, 3, 3),
        varied(integers, rng, 2, 4),
        varied(decimals, rng, 40, 2),
        np.array([[999_990.03125], [1_000_000.21875]]),  # even their squares are exact
    ):
        expect(student.zscore_fit(X), reference.zscore_fit(X))


@task("zscore_fit", blames="constant-column")
def test_fit_constant_columns(student):
    """A constant column has scale 1, and no other column does for being nearly constant.

    常数列的 scale 是 1；只是接近常数的列仍用它自己的标准差。
    """
    expect(student.zscore_fit([[1, 10, 7], [5, 30, 7]]), ([3, 20, 7], [2, 10, 1]))
    expect(student.zscore_fit([[4, -2]]), ([4, -2], [1, 1]))
    X = np.array([[0, 3, 2, -2.5], [0, -3, 2, -2.5], [0, -3, 6, -2.5], [0, 3, 6, -2.5]])
    expect(student.zscore_fit(X), ([0, 0, 4, -2.5], [1, 3, 2, 1]))
    # Rounding can leave a constant column a deviation of 1e-10, so a guard up to 1e-8 is sound.
    X = [[0.5, 999_999.5, 0.0], [1.0, 1_000_000.0, 1e-7]]
    expect(student.zscore_fit(X), ([0.75, 999_999.75, 5e-8], [0.25, 0.25, 5e-8]))


@task("zscore_apply")
def test_apply_worked_examples(student):
    """Each value loses its column's given mean, and is divided by its column's given scale.

    每个值先减去所在列给定的均值，再除以该列给定的 scale。
    """
    expect(student.zscore_apply([[5, 10], [4, 40]], [3, 20], [2, 10]), [[1, -1], [0.5, 2]])
    expect(student.zscore_apply([[30, 60_000]], [27.5, 55_000], [2.5, 5_000]), [[1, 1]])


@task("zscore_apply", weight=2)
def test_apply_random_tables(student, reference, rng):
    """Tables of any shape work, as lists and as arrays, with large values and tiny scales.

    任意形状的数据都能处理，列表和数组均可，数值很大或 scale 很小时也一样。
    """

    def drawn(rows, columns):
        scale = rng.uniform(0.1, 5, columns).round(1)
        return decimals(rng, rows, columns), decimals(rng, columns), scale

    for args in (
        (np.array([[1, 8], [-4, 0], [90, 3]]), np.array([2, 1]), np.array([4, 3])),
        (integers(rng, 2, 3), [0.5, -1.25, 0], [0.3, 1, 7]),
        lists(*drawn(3, 1)),
        drawn(1, 4),
        drawn(3, 3),
        drawn(3, 3),
        ([[1_000_000.02, 3 * TINY]], [999_999.01, TINY], [0.5, 2 * TINY]),
    ):
        expect(student.zscore_apply(*args), reference.zscore_apply(*args))


@task("k_nearest")
def test_nearest_worked_examples(student):
    """The k nearest rows come nearest first; a row equal to the query is the nearest of all.

    最近的 k 行由近到远排列；与查询点相同的行就是最近的一行。
    """
    expect(student.k_nearest([[9, 9], [0, 2], [1, 0], [3, 0]], [0, 0], 3), [2, 1, 3])
    expect(student.k_nearest([[5], [2], [3]], [2], 2), [1, 2])
    # Unscaled, income decides alone.
    expect(student.k_nearest([[25, 60_000], [60, 51_000]], [25, 50_000], 1), [1])


@task("k_nearest", weight=2)
def test_nearest_random_rows(student, reference, seed):
    """Any number of rows and columns works, as lists and as arrays, for any k up to all rows.

    任意行数和列数都能处理，列表和数组均可，k 最大可以等于行数。
    """
    for X, query, k, p in searches(seed):
        expect(student.k_nearest(X, query, k, p), reference.k_nearest(X, query, k, p))
    X, query, k, p = searches(seed)[2]
    expect(student.k_nearest(*lists(X, query), k, p), reference.k_nearest(X, query, k, p))


@task("k_nearest", weight=2)
def test_nearest_distances(student, reference):
    """p sets the distance and is 2 unless given. Tiny and large distances keep their order.

    距离由 p 决定，p 默认为 2；距离极小或很大时，先后顺序也不会乱。
    """
    for p in EVERY_P:
        expect(student.k_nearest(LADDER, [0, 0], 8, p=p), reference.k_nearest(LADDER, [0, 0], 8, p))
    expect(student.k_nearest(LADDER, [0, 0], 8), reference.k_nearest(LADDER, [0, 0], 8))
    expect(student.k_nearest([[2 * TINY], [-TINY], [0.0]], [0.0], 3), [2, 1, 0])
    expect(student.k_nearest([[1e6], [999_999.99], [-1e6]], [-999_999.0], 3), [2, 1, 0])


@task("k_nearest", weight=2, blames="tie-rule")
def test_nearest_ties(student, reference):
    """Of rows at equal distance the lower index comes first, however many rows there are.

    距离相同时下标小的行排在前面，不论一共有多少行。
    """
    expect(student.k_nearest([[9, 9], [0, 2], [1, 0], [2, 0]], [0, 0], 3), [2, 1, 3])
    expect(student.k_nearest([[3], [1], [3], [2]], [2], 3), [3, 0, 1])
    for args in (CROWD, [-3], 6, 2), (CROWD, [1], 3, 1), (CROWD, [3], 1), (CROWD / 2, [0.5], 28):
        expect(student.k_nearest(*args), reference.k_nearest(*args))


@task("k_nearest", blames="integer-overflow")
def test_nearest_large_integers(student):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    expect(student.k_nearest([[65_536], [3]], [0], 1, 4), [1])
    X = np.array([[10**6], [500], [-90_000], [7]])
    expect(student.k_nearest(X, np.array([0]), 4, 10), [3, 1, 2, 0])


@task("k_nearest", blames="negative-under-root", property_only=True)
def test_nearest_rows_next_to_the_query(student, rng):
    """Rows that all but equal the query come before a distant row.

    与查询点几乎相同的行排在远处的行之前。
    """
    X = np.vstack([-AWKWARD, AWKWARD + rng.uniform(-TINY, TINY, (40, 3))])
    if numbers(student.k_nearest(X, AWKWARD, 41), (41,))[-1] != 0:
        fail(Text("Row 0 is the farthest, so it comes last.", "第 0 行最远，应当排在最后。"))


@task("k_nearest")
def test_nearest_bad_k(student):
    """k below 1, or above the number of rows, raises ValueError.

    k 小于 1 或大于行数时抛出 ValueError。
    """
    for k in (0, 3, -1):
        with raises(ValueError):
            student.k_nearest([[1, 2, 3], [4, 5, 6]], [0, 0, 0], k)


@task("knn_predict")
def test_predict_worked_examples(student):
    """The k nearest rows vote, from the nearest alone at k = 1 to the largest class at k = N.

    由最近的 k 行投票：k = 1 时只看最近的一行，k = N 时得到样本最多的类别。
    """
    expect(student.knn_predict([[0], [5]], [0, 1], [[4]], 1), [1])
    X, y = [[4], [1], [9], [2], [6], [3], [8], [5], [7]], [0, 0, 2, 1, 2, 1, 2, 0, 2]
    for k, winner in (1, 0), (3, 1), (5, 0), (9, 2):
        expect(student.knn_predict(X, y, [[0]], k), [winner])
    # Unscaled, income decides alone.
    X = [[25, 60_000], [60, 51_000], [30, 90_000]]
    expect(student.knn_predict(X, [0, 1, 0], [[25, 50_000]], 1), [1])


@task("knn_predict", weight=2)
def test_predict_random_rows(student, reference, seed):
    """Any number of rows, columns and classes works, with either kind of weights.

    任意行数、列数和类别数都能处理，两种权重均可。
    """
    for args in (*elections(seed, "uniform"), *elections(seed, "distance")):
        expect(student.knn_predict(*args), reference.knn_predict(*args))


@task("knn_predict")
def test_predict_labels(student):
    """Labels come back as they were given: strings of any length, or any integers.

    标签原样返回：可以是任意长度的字符串，也可以是任意整数。
    """
    X, queries = [[0], [4], [5]], [[1], [3]]
    expect(student.knn_predict(X, ["a", "b", "b"], queries, 3, weights="distance"), ["a", "b"])
    expect(student.knn_predict(X, np.array(["ok", "spam", "x"]), queries, 1), ["ok", "spam"])
    expect(student.knn_predict(X, ["7", "10", "10"], queries, 3), ["10", "10"])
    expect(student.knn_predict(X, [300, -1, -1], queries, 3, 2, "distance"), [300, -1])
    expect(student.knn_predict(X, np.array([-5, -5, 0]), queries, 3), [-5, -5])
    expect(student.knn_predict([[2]], [8], queries, 1), [8, 8])


@task("knn_predict")
def test_predict_distances(student, reference):
    """p sets the distance and is 2 unless given. Tiny and large distances keep their order.

    距离由 p 决定，p 默认为 2；距离极小或很大时，先后顺序也不会乱。
    """
    # Each p gives another number of these rows to the first label.
    queries = [[10.0, -height] for height in (6.5, 8, 9.5, 10.2, 10.6, 11.88, 11.95)]
    args = [[0, 0], [10, -24]], [0, 1], queries, 1
    for p in EVERY_P:
        expect(student.knn_predict(*args, p=p), reference.knn_predict(*args, p))
    expect(student.knn_predict(*args), reference.knn_predict(*args))
    expect(student.knn_predict([[2 * TINY], [-TINY]], [0, 1], [[0.0]], 1), [1])
    expect(student.knn_predict([[1e6], [999_999.99]], [0, 1], [[-999_999.0]], 1), [1])


@task("knn_predict", weight=2)
def test_predict_weights(student):
    """With weights="distance", a neighbour counts 1 / d, where d is the distance for this p.

    weights="distance" 时，每个近邻的票数是 1 / d，其中 d 是按给定的 p 算出的距离。
    """
    # Two neighbours outvote one just as long as they are less than twice as far away.
    expect(student.knn_predict([[2], [3], [3]], [0, 1, 1], [[0]], 3, 2, "distance"), [1])
    for p, just_under, just_over in (2, 28, 29), (1, 39, 41), (3, 25, 26):
        for reach, winner in (just_under, 1), (just_over, 0):
            X = [[reach, 0], [10, -10], [0, -reach], [45, 0]]
            expect(student.knn_predict(X, [1, 0, 1, 1], [[0, 0]], 3, p, "distance"), [winner])
    expect(student.knn_predict([[4.0002], [-4]], [0, 1], [[0]], 2, 2, "distance"), [1])  # no tie


@task("knn_predict", weight=2, blames="tie-rule")
def test_predict_ties(student, reference):
    """A tied vote goes to the smallest label, and a tied distance to the lower index.

    票数相同时取最小的标签；距离相同时取下标小的行。
    """
    X = [[1], [2], [3], [4], [5], [6], [7]]
    expect(student.knn_predict(X[:2], [1, 0], [[0], [3]], 2), [0, 0])
    expect(student.knn_predict(X, [10, 2, 8, 1, 8, 2, 10], [[0]], 7), [2])
    expect(student.knn_predict(X[:4], [3, -1, -4, 3], [[0], [5]], 3), [-4, -4])
    expect(student.knn_predict(X[:3], ["b", "Zz", "ab"], [[0]], 3), ["Zz"])
    expect(student.knn_predict([[1], [-1]], [10, 2], [[0]], 2, 2, "distance"), [2])
    expect(student.knn_predict([[1], [2], [-2], [3]], [1, 0, 0, 1], [[0]], 3, 2, "distance"), [0])
    # With labels that count down, the winner is the last row to be let in.
    for k, p, weights in (1, 2, "uniform"), (3, 1, "uniform"), (6, 2, "distance"):
        args = CROWD, np.arange(28)[::-1], [[-5], [-3], [-1], [1], [3], [5]], k, p, weights
        expect(student.knn_predict(*args), reference.knn_predict(*args))


@task("knn_predict", weight=2, blames="zero-distance")
def test_predict_zero_distances(student):
    """With weights="distance", neighbours at exactly 0 vote alone; at any other d, 1 / d holds.

    weights="distance" 时，若有近邻的距离恰好为 0，则只由它们投票；
    距离再小，只要不是 0，就按 1 / d 计票。
    """

    def predict(X, y, queries, k):
        return student.knn_predict(X, y, queries, k, weights="distance")

    expect(predict([[2.25], [2], [1.5]], [0, 1, 0], [[2], [5], [2.0625]], 3), [1, 0, 1])
    expect(predict([[2], [2], [2], [2], [3]], [0, 1, 1, 2, 0], [[2]], 5), [1])
    expect(student.knn_predict([[2], [3], [4]], [0, 1, 1], [[2]], 3), [1])
    expect(predict([[0.0], [NEAR], [-NEAR]], [1, 0, 0], [[0.0]], 3), [1])
    expect(predict([[NEAR], [2.1 * NEAR], [-2.1 * NEAR]], [1, 0, 0], [[0.0]], 3), [1])
    with blaming("tie-rule"):  # the ties below, away from 0
        expect(predict([[1], [1], [1]], [1, 0, 2], [[0]], 3), [0])
        expect(predict([[1], [1], [1]], [1, 0, 0], [[0]], 1), [1])
        expect(predict([[1], [-1]], [0, 1], [[0]], 2), [0])
    expect(predict([[0], [0], [0], [NEAR]], [1, 0, 2, 1], [[0]], 4), [0])
    expect(predict([[0], [0], [0]], [1, 0, 0], [[0]], 1), [1])
    # An epsilon that is added to every distance breaks this tie.
    expect(predict([[1], [2], [-2], [3]], [0, 1, 1, 1], [[0]], 3), [0])


@task("knn_predict", blames="integer-overflow")
def test_predict_large_integers(student):
    """Large integers and a high p do not overflow.

    整数很大、p 也很大时不会溢出。
    """
    expect(student.knn_predict([[65_536], [3]], [0, 1], [[0]], 1, 4), [1])
    X, queries = np.array([[10**6], [500], [-90_000]]), np.array([[0], [900_000], [-70_000]])
    expect(student.knn_predict(X, [0, 1, 1], queries, 3, 10, "distance"), [1, 0, 1])


@task("knn_predict", blames="negative-under-root")
def test_predict_rows_next_to_training_rows(student, rng):
    """At k = 1, a row that all but equals a training row gets its label.

    k = 1 时，与某个训练样本几乎相同的行会得到该样本的标签。
    """
    X, labels = np.array([AWKWARD, -AWKWARD]), np.arange(30) % 2
    queries = X[labels] + rng.uniform(-TINY, TINY, (30, 3))
    expect(student.knn_predict(X, [0, 1], queries, 1), labels)
