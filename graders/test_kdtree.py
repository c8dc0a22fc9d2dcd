from functools import cache
from itertools import product

import numpy as np
from inputs import decimals, integers, lists

from nearbayes.grading.checks import expect, fail, fields, numbers, task
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text

# Just above the absolute tolerance, so that no epsilon of a meaningful size can hide behind it.
TINY = 2e-9

WRONG_AXIS = Text(
    "The node at depth {depth} has axis {got}, not {axis}.",
    "深度为 {depth} 的结点 axis 是 {got}，应为 {axis}。",
)
WRONG_SIZE = Text(
    "The tree should hold each point once, with n // 2 of a subtree's n points on its left.",
    "每个点都应当在树中恰好出现一次，而且含 n 个点的子树应当有 n // 2 个点在左边。",
)
WRONG_SIDE = Text(
    "A point lies on the wrong side of {point}, going by axis {axis}.",
    "按第 {axis} 轴来看，有一个点被放到了 {point} 的错误一侧。",
)
READS = Text(
    "On 1,023 points it reads {reads} nodes on average; the limit is a quarter of them.",
    "在 1,023 个点上，它平均读取 {reads} 个结点，而要求是少于四分之一。",
)


def node(point, axis, left=None, right=None):
    return {"point": point, "axis": axis, "left": left, "right": right}


def untied(rng, rows, columns):
    """Integer points that share no coordinate, so that only one tree is right."""
    values = np.arange(-rows - 4, rows + 5)
    return np.transpose([rng.permutation(values)[:rows] for _ in range(columns)])


def expect_axes(tree, width, depth):
    """Looks at whatever nodes there are. Other faults are left to the caller."""
    if isinstance(tree, dict) and "axis" in tree:
        if not same(tree["axis"], depth % width):
            detail = WRONG_AXIS.format(depth=depth, got=show(tree["axis"]), axis=depth % width)
            fail(detail, mistake="fixed-axis")
        for side in ("left", "right"):
            expect_axes(tree.get(side), width, depth + 1)


def built(student, points, **depth):
    tree = student.build_kdtree(points, **depth)
    expect_axes(tree, len(points[0]), depth.get("depth", 0))
    return tree


def points_under(tree, count, width, depth, mistake):
    """The points of what should be a sound tree of `count`, whichever way it orders ties."""
    if (tree is None) != (count == 0):
        fail(WRONG_SIZE, mistake=mistake)
    if tree is None:
        return []
    point, _, left, right = fields(tree, "point", "axis", "left", "right")
    point, axis = numbers(point, (width,)).tolist(), depth % width
    before = points_under(left, count // 2, width, depth + 1, mistake)
    after = points_under(right, (count - 1) // 2, width, depth + 1, mistake)
    if any(p[axis] > point[axis] for p in before) or any(p[axis] < point[axis] for p in after):
        fail(WRONG_SIDE.format(point=show(point), axis=axis))
    return [*before, point, *after]


def expect_sound_tree(student, points, depth=0, mistake=None):
    found = points_under(built(student, points, depth=depth), *np.shape(points), depth, mistake)
    if sorted(found) != sorted(np.asarray(points).tolist()):
        fail(WRONG_SIZE, mistake=mistake)


def expect_nearest(student, tree, points, query):
    """Any of the nearest points will do. Only integer points may be equally near."""
    squares = np.sum(np.subtract(points, query) ** 2, axis=1)
    nearest = np.asarray(points)[squares == squares.min()].tolist()
    got = student.kdtree_nearest(tree, query)
    if not any(same(got, point, atol=0) for point in nearest):
        expect(got, nearest[0], atol=0)


def descent(tree, query):
    """The points that a search meets before it first turns back."""
    while tree:
        yield tree["point"]
        tree = tree["left" if query[tree["axis"]] < tree["point"][tree["axis"]] else "right"]


def hardest_first(tree, points, queries):
    """Pairs of a query and its nearest point, where that is clear.

    Those that need backtracking come first, and of these the closest contests.
    """
    distances = np.linalg.norm(queries[:, None] - points, axis=2)
    nearest, runner_up = np.partition(distances, 1)[:, :2].T
    answers = points[distances.argmin(axis=1)]
    ranked = sorted(
        (answer in descent(tree, query), lead, query, answer)
        for lead, query, answer in zip(*lists(runner_up - nearest, queries, answers), strict=True)
        if lead > 0.01
    )
    return [(query, tuple(answer)) for _, _, query, answer in ranked]


@cache
def hard_searches(seed, reference, rows, columns, depth):
    """A tree, its points, and for each of them the hardest query that it answers."""
    rng = np.random.default_rng([seed, rows, columns, depth])
    points = (untied(rng, rows, columns) * 10 / (rows + 4)).round(2)
    tree = reference.build_kdtree(points, depth)
    pairs = hardest_first(tree, points, decimals(rng, 20 * rows, columns, spread=12))
    return tree, points, list({answer: query for query, answer in reversed(pairs)}.values())


@cache
def uniform_search(seed, reference):
    """1,023 uniform points, and one query in each cell of a grid.

    The seed only shifts them all, so how many nodes a search reads does not depend on it.
    """
    rng, shift = np.random.default_rng(1023), integers(np.random.default_rng(seed), 2, spread=90)
    points = (shift + rng.uniform(0, 100, (1023, 2))).round(2)
    tree = reference.build_kdtree(points)
    corners = shift + 25 * np.array(list(product(range(4), repeat=2)))
    cells = [(corner + rng.uniform(0, 25, (8, 2))).round(2) for corner in corners]
    return tree, points, [hardest_first(tree, points, queries)[0][0] for queries in cells]


@task("build_kdtree")
def test_build_worked_examples(student):
    """The node is element n // 2 in sorted order, and the axis changes from level to level.

    结点是排序后下标为 n // 2 的点，划分轴逐层轮换。
    """
    expect(built(student, [[5, 1], [2, 8]]), node([5, 1], 0, node([2, 8], 1)))
    expect(built(student, [[3, 4]]), node([3, 4], 0))
    left, right = node([1, 7], 1, node([3, 2], 0)), node([6, 9], 1, node([8, 0], 0))
    points = [[8, 0], [1, 7], [6, 9], [4, 5], [3, 2]]
    expect(built(student, points), node([4, 5], 0, left, right))


@task("build_kdtree", weight=2)
def test_build_random_points(student, reference, rng):
    """Any number of points and dimensions works, as lists and as arrays, at any scale.

    任意点数、任意维数都能处理，列表和数组均可，数值大小不限。
    """
    for points in (
        np.array([[4], [1], [3], [2]]),
        np.array([[2.5, 1, 7], [0.25, 9, 3], [-1.5, 4, 5]]),
        untied(rng, 6, 2).tolist(),
        untied(rng, 6, 2).tolist(),
        untied(rng, 8, 5),
        untied(rng, 21, 3) / 4,
        [[1_000_000.0, 1.0], [999_999.98, 2.0], [999_999.99, 3.0]],
        [[3 * TINY, 1.2345678], [TINY, 2.0], [2 * TINY, 3.0]],
    ):
        expect(built(student, points), reference.build_kdtree(points))


@task("build_kdtree")
def test_build_from_a_depth(student, reference, rng):
    """From any starting depth, the axis is depth % D.

    从任意深度开始建树，划分轴都是 depth % D。
    """
    expect(built(student, [[5, 1], [2, 8]], depth=1), node([2, 8], 1, node([5, 1], 0)))
    points = untied(rng, 7, 3)
    for depth in (2, 3, 40):
        expect(built(student, points, depth=depth), reference.build_kdtree(points, depth))


@task("build_kdtree")
def test_build_ties(student, rng):
    """Points that tie on an axis, or are equal, are all kept, and the tree stays balanced.

    在某个轴上取值相同的点，乃至完全相同的点，都要保留，而且树仍然是平衡的。
    """
    expect_sound_tree(student, [[1, 5], [1, 2], [1, 8]], mistake="splits-by-value")
    grid = rng.permutation(list(product(range(3), range(4))))
    expect_sound_tree(student, grid, 1, mistake="splits-by-value")
    expect_sound_tree(student, [[2, 2], [2, 2]])
    expect_sound_tree(student, np.vstack([grid[:4], grid[:4], grid[:2]]) / 2)


@task("build_kdtree", property_only=True)
def test_build_no_points(student):
    """No points give None, as a list and as an array.

    没有点时返回 None，列表和数组都一样。
    """
    expect(student.build_kdtree([]), None)
    expect(student.build_kdtree(np.empty((0, 2)), 1), None)


@task("kdtree_nearest")
def test_nearest_worked_examples(student):
    """The nearest point may be the root, a leaf, or across a splitting plane.

    最近的点可能是根结点、叶结点，也可能在划分平面的另一侧。
    """
    tree = node([5, 0], 0, node([4, 5], 1))
    expect(student.kdtree_nearest(tree, [6, 5]), [4, 5])
    expect(student.kdtree_nearest(tree, [4, 1]), [5, 0])
    expect(student.kdtree_nearest(node([3, 4], 1), [0, 0]), [3, 4])
    # By the Manhattan distance, or by a higher power, another point would be nearest.
    tree = node([8, 4], 0, node([7, 6], 1), node([10, 0], 1))
    expect(student.kdtree_nearest(tree, [0, 0]), [8, 4])


@task("kdtree_nearest", weight=2)
def test_nearest_random_trees(student, reference, seed):
    """Every point of a tree can be found, in any dimension and from any starting depth.

    树中的每个点都能被找到，维数和建树的起始深度不限。
    """
    for kind, (tree, points, queries) in (
        (list, hard_searches(seed, reference, 3, 1, 0)),
        (np.array, hard_searches(seed, reference, 10, 2, 0)),
        (list, hard_searches(0, reference, 20, 3, 2)),  # one tree that is the same for every seed
    ):
        for query in queries:
            expect_nearest(student, tree, points, kind(query))


@task("kdtree_nearest", weight=2)
def test_nearest_close_calls(student, reference):
    """The far side is searched whenever its plane is nearer than the best point, at any scale.

    只要划分平面比当前最近点更近，就要搜索另一侧，不论数据的尺度是大是小。
    """
    # The query's own side offers a point at 1,002. The plane is at 1,000 and the answer at 1,001.
    points, query = np.array([[0, 900], [-2002, 0], [1, 0]]), np.array([-1000, 0])
    for factor, depth in (1, 0), (-0.0001, 0), (400, 1), (-400, 1), (TINY, 1):
        axes = [depth, 1 - depth]
        scaled = points[:, axes] * factor
        expect_nearest(student, reference.build_kdtree(scaled, depth), scaled, query[axes] * factor)
    # The root is nearer than the next plane, but the query's own side must still be searched.
    points = np.array([[0, 0], [-9, 3], [-8, 1], [-7, 2], [6, -10], [5, -9], [3, 2]])
    for factor in (0.015625, -0.015625):
        scaled = points * factor
        expect_nearest(student, reference.build_kdtree(scaled), scaled, [2 * factor, 2 * factor])
    points = [[1e6, 1.0], [999_999.99, -1.0], [999_999.98, 2.0]]
    expect_nearest(student, reference.build_kdtree(points), points, [-999_999.0, 0.0])


@task("kdtree_nearest")
def test_nearest_uses_the_stored_axis(student, reference):
    """Each node's own "axis" says how it splits, and every coordinate counts in a distance.

    每个结点按它自己的 "axis" 划分；计算距离时每个坐标都要算上。
    """
    for depth, points, query in (
        (1, [[0, 1], [9, 0], [7, 2]], [9, -1]),
        (2, [[0, 0, 1], [9, 9, 0], [7, 9, 2]], [9, 9, -1]),
        (7, [[0] * 8, [0] * 7 + [5], [0] * 7 + [-5]], [0] * 7 + [4]),
    ):
        expect_nearest(student, reference.build_kdtree(points, depth), points, query)


@task("kdtree_nearest")
def test_nearest_ties(student, reference):
    """The query may be one of the points or lie on a plane, and points may tie.

    查询点可以是树中的点，也可以正好落在划分平面上；点与点之间也可以有相同的坐标。
    """
    points = [[0, -4], [0, 0], [0, 4], [4, 0], [0, 0], [-4, 4], [0, 8], [0, -8]]
    tree = reference.build_kdtree(points)
    for query in [0, 0], [0, -4], [0, 8], [0, -7], [0, 5], [4, 0], np.array([2, 0]):
        expect_nearest(student, tree, points, query)


@task("kdtree_nearest", weight=4)
def test_nearest_prunes(student, examiner, reference, seed):
    """On 1,023 uniform points, it finds the nearest and reads under a quarter of the nodes.

    在 1,023 个均匀分布的点上能找到最近点，而且平均读取的结点不到四分之一。
    """
    tree, points, queries = uniform_search(seed, reference)
    watched, reads = examiner.watch(tree), []
    for query in queries:
        try:
            expect_nearest(student, watched, points, query)
        except Exception:
            # Fail on the plain tree: a watched one prints so short that it would be the example.
            expect_nearest(student, tree, points, query)
            raise
        reads.append(examiner.reads or len(points))  # none at all: it kept a copy of the tree
    if np.mean(reads) >= len(points) / 4:
        fail(READS.format(reads=f"{np.mean(reads):,.0f}"), mistake="no-pruning")


@task("distance_contrast")
def test_contrast_worked_examples(student):
    """Distances of 2, 5 and 3 give (5 - 2) / 2, wherever the nearest and farthest rows stand.

    距离为 2、5、3 时结果是 (5 - 2) / 2，与最近、最远的行排在哪里无关。
    """
    expect(student.distance_contrast([[0, 2], [3, 4], [0, 3]], [0, 0]), 1.5)
    expect(student.distance_contrast([[3, 4], [0, 3], [0, 2]], [0, 0]), 1.5)
    expect(student.distance_contrast([[0, 3], [0, 2], [3, 4]], [0, 0]), 1.5)


@task("distance_contrast", weight=2)
def test_contrast_random_rows(student, reference, rng):
    """Any number of rows and dimensions works, as lists and as arrays.

    任意行数、任意维数都能处理，列表和数组均可。
    """
    for X, query in (
        (np.array([[1, 7], [-3, 2], [8, 0]]), np.array([2, 3])),
        (2 * integers(rng, 3, 1), [0.75]),
        lists(2 * integers(rng, 3, 3), 2 * integers(rng, 3) + 1),
        lists(2 * integers(rng, 3, 3), 2 * integers(rng, 3) + 1),
        (decimals(rng, 30, 2), np.array([11, -12])),
        (decimals(rng, 4, 100), decimals(rng, 100)),
    ):
        expect(student.distance_contrast(X, query), reference.distance_contrast(X, query))


@task("distance_contrast")
def test_contrast_extremes(student):
    """Equally distant rows give 0, and the scale of the data makes no difference.

    各行距离相同时结果为 0；数据整体放大或缩小不影响结果。
    """
    expect(student.distance_contrast([[3, 4]], [0, 0]), 0)
    expect(student.distance_contrast([[1, 2], [-2, 1]], [0, 0]), 0)
    expect(student.distance_contrast([[3001], [3000]], [0]), 1 / 3000)
    expect(student.distance_contrast([[TINY], [-3 * TINY]], [0.0]), 2)
    expect(student.distance_contrast([[10**6], [500_000]], [-(10**6)]), 1 / 3)
    expect(student.distance_contrast([[999_999.03125], [999_998.0]], [1e6]), 33 / 31)
