"""The checks of `kdtree`. Each task's weights add up to 10."""

from itertools import product

import numpy as np
import pytest
from inputs import (
    TINY,
    agree,
    as_kind,
    between,
    decimals,
    integers,
    lists_and_arrays,
    moved,
    stretched,
    untied,
)
from trees import (
    built,
    expect_nearest,
    expect_sound_tree,
    expect_tree,
    moved_searches,
    node,
    uniform_searches,
)

from nearbayes.grading.checks import expect, fail, task
from nearbayes.text import Text

READS = Text(
    "On 1,023 points it reads {reads} nodes on average; the limit is a quarter of them.",
    "在 1,023 个点上，它平均读取 {reads} 个结点，而要求是少于四分之一。",
)


def expect_found(student, reference, points, query, depth=0):
    expect_nearest(student, reference.build_kdtree(points, depth), points, query)


def nearest_first(rng, rows):
    """Integer rows at unequal distances from a query, in order, and the query."""
    query, gaps = integers(rng, 3), rng.integers(1, 4, (rows, 3))
    gaps[:, 1] = 5 * np.arange(rows) + rng.integers(1, 4, rows) + 3
    return query + gaps * rng.choice([-1, 1], (rows, 3)), query


@task("build_kdtree", weight=0.5)
def test_build_worked_example(student):
    """The node is element n // 2 in sorted order, and the axis changes from level to level.

    结点是排序后下标为 n // 2 的点，划分轴逐层轮换。
    """
    expect(built(student, [[5, 1], [2, 8]]), node([5, 1], 0, node([2, 8], 1)), extra_keys=True)


@task("build_kdtree", weight=3)
@lists_and_arrays
def test_build_ordinary_points(student, reference, rng, kinds):
    """Points in the plane give their tree, as lists and as arrays.

    平面上的点能建成对应的树，列表和数组均可。
    """
    # The ranks are fixed: no level is in order already, or in the order of the other axis.
    ranks = np.array([[5, 2], [0, 5], [3, 3], [4, 0], [2, 1], [1, 4]])
    points = np.sort(untied(rng, 6, 2), axis=0)[ranks, [0, 1]]
    for kind in kinds:
        expect_tree(student, reference, *as_kind(kind, points))


@task("build_kdtree")
def test_build_any_shape(student, reference, rng):
    """Any number of points and dimensions works, at any scale.

    任意点数、任意维数都能处理，数值大小不限。
    """
    for points in (
        untied(rng, 4, 1, spread=50),
        untied(rng, 17, 5) / 4,
        *moved(rng, [[999_000.0, 1.0], [998_999.98, 2.0], [998_999.99, 3.0]]),
        *stretched(rng, [[3 * TINY, 1.2345678], [TINY, 2.0], [2 * TINY, 3.0]]),
    ):
        expect_tree(student, reference, points)


@task("build_kdtree")
def test_build_from_a_depth(student, reference, rng):
    """From any starting depth, the axis is depth % D.

    从任意深度开始建树，划分轴都是 depth % D。
    """
    expect_tree(student, reference, untied(rng, 1, 4).tolist(), depth=1)
    points = untied(rng, 7, 3)
    for depth in 3 * between(rng, 1, 13) + 2, 1:  # on the same points, to catch a tree that is kept
        expect_tree(student, reference, points, depth=depth)


@task("build_kdtree")
def test_build_ties(student, rng):
    """Points that tie on an axis, or are equal, are all kept, and the tree stays balanced.

    在某个轴上取值相同的点，乃至完全相同的点，都要保留，而且树仍然是平衡的。
    """
    column, grid = moved(rng, [[1, 5], [1, 2], [1, 8]], np.array([*product(range(3), range(4))]))
    expect_sound_tree(student, column, mistake="splits-by-value")
    expect_sound_tree(student, rng.permutation(grid), 1, mistake="splits-by-value")
    expect_sound_tree(student, grid[[5, 2, 5, 9, 2, 5, 0]] / 2)


@task("build_kdtree", weight=0.5, property_only=True)
def test_build_no_points(student):
    """No points give None, as a list and as an array.

    没有点时返回 None，列表和数组都一样。
    """
    expect(student.build_kdtree([]), None)
    expect(student.build_kdtree(np.empty((0, 2)), 1), None)


@task("kdtree_nearest", weight=0.5)
def test_nearest_worked_example(student):
    """The nearest point may lie across a splitting plane.

    最近的点可能在划分平面的另一侧。
    """
    expect(student.kdtree_nearest(node([5, 0], 0, node([4, 5], 1)), [6, 5]), [4.0, 5.0])


@task("kdtree_nearest", weight=2.25)
@pytest.mark.parametrize(("kind", "rows", "columns"), [(list, 10, 2), (np.float64, 20, 3)])
def test_nearest_ordinary_trees(student, reference, rng, kind, rows, columns):
    """The nearest point is found wherever it is in the tree, for a list and for an array.

    不论最近的点在树中什么位置都能找到，查询点可以是列表或数组。
    """
    tree, points, queries = moved_searches(reference, rng, rows, columns)
    for query in as_kind(kind, *queries):
        expect_nearest(student, tree, points, query)


@task("kdtree_nearest")
def test_nearest_close_calls(student, reference, rng):
    """The far side is searched whenever its plane is nearer than the best point, at any scale.

    只要划分平面比当前最近点更近，就要搜索另一侧，不论数据的尺度是大是小。
    """
    # The query's own side offers a point at 1,002. The plane is at 1,000 and the answer at 1,001.
    points, query = np.array([[0, 900], [-2002, 0], [1, 0]]), np.array([-1000, 0])
    for factor, depth in (1, 0), (-0.0001, 0), (-400, 1):
        axes = [depth, 1 - depth]
        scaled = points[:, axes] * factor, query[axes] * factor
        expect_found(student, reference, *moved(rng, *scaled), depth)
    expect_found(student, reference, *stretched(rng, points * TINY, query * TINY))
    # The root is nearer than the next plane, but the query's own side must still be searched.
    points = np.array([[0, 0], [-9, 3], [-8, 1], [-7, 2], [6, -10], [5, -9], [3, 2]])
    for factor in (0.015625, -0.015625):
        expect_found(student, reference, *moved(rng, points * factor, [2 * factor] * 2))
    points = [[999_000.0, 1.0], [998_999.99, -1.0], [998_999.98, 2.0]]
    expect_found(student, reference, *moved(rng, points, [-999_999.0, 0.0]))


@task("kdtree_nearest", weight=0.5)
def test_nearest_uses_the_stored_axis(student, reference, rng):
    """Each node's own "axis" says how it splits, and every coordinate counts in a distance.

    每个结点按它自己的 "axis" 划分；计算距离时每个坐标都要算上。
    """
    for depth, points, query in (
        (1, [[0, 1], [9, 0], [7, 2]], [9, -1]),
        (2, [[0, 0, 1], [9, 9, 0], [7, 9, 2]], [9, 9, -1]),
        (7, [[0] * 8, [0] * 7 + [5], [0] * 7 + [-5]], [0] * 7 + [4]),
        # By the Manhattan distance, or by a higher power, another point would be nearest.
        (0, [[8, 4], [7, 6], [10, 0]], [0, 0]),
    ):
        expect_found(student, reference, *moved(rng, points, query), depth)
    query = decimals(rng, 1).tolist()  # shared, to catch an answer that is kept
    for gaps in [[1]], [[-4], [3], [9]]:
        expect_found(student, reference, np.add(query, gaps) + between(rng, 1, 999) / 4000, query)


@task("kdtree_nearest", weight=0.5)
def test_nearest_ties(student, reference, rng):
    """The query may be one of the points or lie on a plane, and points may tie.

    查询点可以是树中的点，也可以正好落在划分平面上；点与点之间也可以有相同的坐标。
    """
    points = [[0, -4], [0, 0], [0, 4], [4, 0], [0, 0], [-4, 4], [0, 8], [0, -8]]
    points, *queries = moved(rng, points, [0, 0], [0, -4], [0, 5], np.array([2, 0]))
    tree = reference.build_kdtree(points)
    for query in queries:
        expect_nearest(student, tree, points, query)


@task("kdtree_nearest", weight=3)
def test_nearest_prunes(student, examiner, reference, rng):
    """On 1,023 uniform points, it finds the nearest and reads under a quarter of the nodes.

    在 1,023 个均匀分布的点上能找到最近点，而且平均读取的结点不到四分之一。
    """
    tree, points, queries = uniform_searches(reference)
    # Too small a step to change an answer, or how many nodes a search has to read.
    queries = rng.permutation(queries) + rng.uniform(-0.003, 0.003, queries.shape)
    watched, reads = examiner.watch(tree), []
    for query in queries.tolist():
        try:
            expect_nearest(student, watched, points, query)
        except Exception:
            # Fail on the plain tree: a watched one prints so short that it would be the example.
            expect_nearest(student, tree, points, query)
            raise
        reads.append(examiner.reads or len(points))  # none at all: it kept a copy of the tree
    if np.mean(reads) >= len(points) / 4:
        fail(READS.format(reads=f"{np.mean(reads):,.0f}"), mistake="no-pruning")


@task("distance_contrast", weight=0.5)
def test_contrast_worked_example(student):
    """Distances of 2, 5 and 3 give (5 - 2) / 2.

    距离为 2、5、3 时结果是 (5 - 2) / 2。
    """
    expect(student.distance_contrast([[0, 2], [3, 4], [0, 3]], [0, 0]), 1.5)


@task("distance_contrast", weight=3.5)
@lists_and_arrays
def test_contrast_ordinary_rows(student, reference, rng, kinds):
    """The nearest and the farthest row may stand anywhere, in lists and in arrays.

    最近和最远的行可以排在任何位置，列表和数组均可。
    """
    for kind, order in zip((kinds[0], kinds[-1]), ([2, 1, 0], [0, 1, 2]), strict=True):
        X, query = nearest_first(rng, 3)
        agree(student, reference, "distance_contrast", *as_kind(kind, X[order], query))


@task("distance_contrast", weight=2.5)
def test_contrast_extremes(student, reference, rng):
    """Any number of rows and dimensions works, at any scale. Equally distant rows give 0.

    任意行数、维数和量级都能处理；各行距离相同时结果为 0。
    """
    gap = between(rng, 2000, 9999)
    for X, query in (
        (decimals(rng, 30, 100), integers(rng, 100)),
        moved(rng, [[3, 4]], [0, 0]),
        moved(rng, np.array([[gap + 1, 0], [gap, 0]]), [0.75, 0]),
        stretched(rng, [[TINY], [-3 * TINY]], [0]),
        moved(rng, [[999_000, 0], [500_000, 0]], [-(10**6), 0]),
        moved(rng, [[998_999.03125, 0], [998_998.0, 0]], [999_000.0, 0]),
    ):
        agree(student, reference, "distance_contrast", X, query)
