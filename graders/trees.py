"""How the grader of `kdtree` judges a tree and a search, and the searches that it asks for."""

from functools import cache
from itertools import product

import numpy as np
from inputs import decimals, moved, untied

from nearbayes.grading.checks import expect, fail, fields, numbers
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text

HARD_QUERIES = 6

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


def node(point, axis, left=None, right=None):
    return {"point": point, "axis": axis, "left": left, "right": right}


def expect_axes(tree, width, depth):
    """Check the axis of whatever nodes there are. Other faults are left to the caller."""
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


def expect_tree(student, reference, points, **depth):
    """No points tie on an axis, so only one tree is right. Its nodes may have other keys too."""
    expect(
        built(student, points, **depth), reference.build_kdtree(points, **depth), extra_keys=True
    )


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
    squares = (np.subtract(points, query) ** 2).sum(axis=1)
    nearest = np.asarray(points, dtype=float)[squares == squares.min()].tolist()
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
    leads, answers = (runner_up - nearest).tolist(), points[distances.argmin(axis=1)].tolist()
    ranked = sorted(
        (answer in descent(tree, query), lead, query, answer)
        for lead, query, answer in zip(leads, queries.tolist(), answers, strict=True)
        if lead > 0.01
    )
    return [(query, tuple(answer)) for _, _, query, answer in ranked]


@cache
def _hard_searches(reference, rows, columns):
    """Points, and the hardest queries of their tree, each of which has another answer."""
    rng = np.random.default_rng([0, rows, columns, 0])
    points = untied(rng, rows, columns, spread=rows + 4) / 2
    tree = reference.build_kdtree(points)
    queries = {}
    for query, answer in hardest_first(tree, points, decimals(rng, 20 * rows, columns, spread=12)):
        queries.setdefault(answer, query)
    return points, np.array(list(queries.values())[:HARD_QUERIES])


@cache
def uniform_searches(reference):
    """A tree of 1,023 uniform points, its points, and a hard query in each cell of a grid."""
    rng = np.random.default_rng(1023)
    points = rng.uniform(0, 100, (1023, 2)).round(2)
    tree = reference.build_kdtree(points)
    corners = 33 * np.array(list(product(range(3), repeat=2)))
    cells = [(corner + rng.uniform(0, 33, (8, 2))).round(2) for corner in corners]
    return tree, points, np.array([hardest_first(tree, points, cell)[0][0] for cell in cells])


def moved_searches(reference, rng, rows, columns):
    """The hard searches somewhere else, so that no draw makes them easier."""
    points, queries = moved(rng, *_hard_searches(reference, rows, columns))
    return reference.build_kdtree(points), points, queries
