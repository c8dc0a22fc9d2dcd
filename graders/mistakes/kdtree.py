import math
from functools import partial

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()
reference = catalogue.reference


@catalogue.probes("build_kdtree")
def sets_of_points(rng):
    """No two points tie on an axis, so every spelling of a mistake builds the same tree."""
    yield [[5, 1], [2, 8]], 0
    yield [[5, 1], [2, 8]], 1
    yield [[5, 1, 3]], 2
    yield [[3, 1], [1, 2], [2, 3]], 0
    for rows, columns, depth in (
        (4, 2, 0), (5, 2, 1), (7, 2, 0), (6, 3, 0), (9, 3, 0), (7, 3, 2), (8, 4, 5), (4, 1, 0),
    ):  # fmt: skip
        points = np.transpose([rng.permutation(9) for _ in range(columns)])[:rows]
        yield (points + 0.5 if columns == 3 else points).tolist(), depth


@catalogue.probes("kdtree_nearest")
def searches(rng):
    """Each search at two scales, so far from 1 that a stray square decides every comparison."""
    cases = [
        ([[5, 0], [4, 5]], [6, 5], 0),  # the query's side is empty
        ([[0, 5], [5, 4]], [5, 6], 1),
        ([[5, 0], [4, 5], [9, 9]], [6, 5], 0),  # the answer is across the plane
        ([[5, 0], [6, 5], [0, 9]], [4, 5], 0),
        ([[5, 0], [1, 5], [9, 9]], [4, 1], 0),  # the answer is the root
        ([[5, 0], [1, 5], [9, 9]], [2, 6], 0),  # the answer is a leaf on the query's side
        ([[0, 5], [5, 1], [9, 9]], [8, 7], 1),
        ([[5, 0], [1, 5], [9, 9]], [9, 9], 0),  # the query is one of the points
    ]
    for rows, columns, depth in (
        (6, 2, 0),
        (7, 2, 1),
        (10, 2, 0),
        (12, 3, 0),
        (15, 3, 2),
        (12, 2, 1),
    ):
        for _ in range(2):
            while True:
                query, *points = np.transpose([rng.permutation(40) for _ in range(columns)])[
                    : rows + 1
                ]
                tree, near = reference.build_kdtree(points, depth), query.tolist()
                right = reference.kdtree_nearest(tree, near)
                distinct = len({math.dist(point, near) for point in points}) == rows
                if distinct and search(tree, near, crosses=never) != right:
                    break
            cases.append((points, query, depth))
    for points, query, depth in cases:
        for scaled in (lambda v: np.multiply(v, 100), lambda v: np.divide(v, 10_000)):
            yield reference.build_kdtree(scaled(points), depth), scaled(query).tolist()


@catalogue.probes("distance_contrast")
def rows_and_query(rng):
    yield [[0, 2], [3, 4], [0, 3]], [0, 0]
    yield [[4], [8]], [1]
    yield [[1, 1], [4, 6]], [0, 2]
    for rows, columns in (3, 2), (2, 3), (3, 3), (4, 3), (5, 4):
        query, *X = (rng.integers(-30, 30, (rows + 1, columns)) / 4).tolist()
        yield X, query


# Each function below is right until one of its steps is replaced.


def cycle(rows, depth, start):
    return depth % len(rows[0])


def by_axis(rows, axis):
    return sorted(rows, key=lambda row: row[axis])


def by_position(rows, middle, axis):
    return rows[:middle], rows[middle + 1 :]


def build(points, depth=0, *, choose=cycle, order=by_axis, split=by_position):
    def subtree(rows, level):
        if not rows:
            return None
        axis = choose(rows, level, depth)
        rows, middle = order(rows, axis), len(rows) // 2
        left, right = (subtree(side, level + 1) for side in split(rows, middle, axis))
        return {"point": rows[middle], "axis": axis, "left": left, "right": right}

    return subtree(np.asarray(points).tolist(), depth)


def always(*_):
    return True


def never(*_):
    return False


def within_reach(gap, best, near):
    return gap < best


def search(tree, query, *, measure=math.dist, counts=always, crosses=within_reach, best=None):
    """`counts` says whether a node is a candidate, `crosses` whether its far side is searched."""

    def distance(point):
        return measure(point, query) if point else math.inf

    onward = partial(search, query=query, measure=measure, counts=counts, crosses=crosses)
    if tree is None:
        return best
    offset = query[tree["axis"]] - tree["point"][tree["axis"]]
    near, far = (tree["left"], tree["right"])[:: 1 if offset < 0 else -1]
    if counts(near, far):
        best = min(best, tree["point"], key=distance)
    best = onward(near, best=best)
    if crosses(abs(offset), distance(best), near):
        best = onward(far, best=best)
    return best


def in_build(mistake, **steps):
    mistake.on("build_kdtree")(partial(build, **steps))


def in_search(mistake, **steps):
    mistake.on("kdtree_nearest")(partial(search, **steps))


def in_contrast(mistake, measure):
    @mistake.on("distance_contrast")
    def contrast(X, query):
        distances = measure(np.subtract(X, query, dtype=float))
        return (distances.max() - distances.min()) / distances.min()


def is_leaf(near, far):
    return not (near or far)


fixed_axis = catalogue.mistake(
    "fixed-axis",
    "Your nodes have the wrong axis. It starts from the given depth, moves on by one at every "
    "level, and wraps round after as many levels as the points have coordinates.",
    "你的结点用错了划分轴。划分轴由传入的 depth 决定，每下一层就换到下一个坐标，"
    "轮完所有坐标后再从头开始。",
)
for choose in (
    lambda rows, depth, start: 0,
    lambda rows, depth, start: start % len(rows[0]),
    lambda rows, depth, start: min(depth, start + 1) % len(rows[0]),
    lambda rows, depth, start: (depth - start) % len(rows[0]),
    lambda rows, depth, start: (depth + 1) % len(rows[0]),
    lambda rows, depth, start: depth % 2,
    lambda rows, depth, start: depth % len(rows),
    lambda rows, depth, start: int(np.ptp(rows, axis=0).argmax()),
    lambda rows, depth, start: int(np.var(rows, axis=0).argmax()),
):
    in_build(fixed_axis, choose=choose)

unsorted = catalogue.mistake(
    "unsorted-median",
    "You take the middle point without having sorted on that node's axis, so it is not the median. "
    "Every level needs a sort of its own, and its result must be kept.",
    "你没有先按该结点的划分轴排序就取了中间的点，所以它并不是中位数。"
    "每一层都要重新排序，并且使用排序后的结果。",
)
in_build(unsorted, order=lambda rows, axis: rows)
in_build(unsorted, order=lambda rows, axis: sorted(rows))


@unsorted.on("build_kdtree")
def sorted_once(points, depth=0):
    rows = np.asarray(points).tolist()
    return build(rows and by_axis(rows, cycle(rows, depth, depth)), depth, order=lambda r, axis: r)


by_value = catalogue.mistake(
    "splits-by-value",
    "You share out the points by comparing them with the median, so those that tie with it are "
    "lost or all go one way. Split the sorted points by position.",
    "你是通过与中位数比较大小来分配各点的，与它相等的点因此被丢掉，或者全都去了同一侧。"
    "应当按排序后的位置来划分。",
)


def by_comparison(rows, middle, axis, goes_right):
    median, others = rows[middle][axis], rows[:middle] + rows[middle + 1 :]
    left = [row for row in others if row[axis] < median]
    return left, [row for row in others if goes_right(row[axis], median)]


in_build(by_value, split=partial(by_comparison, goes_right=np.greater))
in_build(by_value, split=partial(by_comparison, goes_right=np.greater_equal))

in_leaves = catalogue.mistake(
    "leaves-only",
    "You pass the median on to a subtree, so that points end up in the leaves. In this tree each "
    "node keeps its median, and neither subtree gets it.",
    "你把中位数点也传给了子树，结果各点都落到了叶结点上。"
    "这种树的每个结点都自己保存中位数点，不再交给任何一棵子树。",
)


def leaf_tree(points, depth=0, *, inner):
    tree = build(points, depth)
    if len(points) < 2:
        return tree
    rows = by_axis(np.asarray(points).tolist(), tree["axis"])
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    left, right = (leaf_tree(half, depth + 1, inner=inner) for half in halves)
    return tree | {"point": inner(tree["point"]), "left": left, "right": right}


in_leaves.on("build_kdtree")(partial(leaf_tree, inner=list))
in_leaves.on("build_kdtree")(partial(leaf_tree, inner=lambda point: None))

no_backtracking = catalogue.mistake(
    "no-backtracking",
    "You find only points on the query's side of each splitting plane. On the way back, the other "
    "side must be searched too whenever the plane is nearer than the best point so far.",
    "你只找到了位于划分平面查询点一侧的点。回溯时，只要平面比当前最近点更近，就还要搜索另一侧。",
)
for crosses, counts in (
    (never, always),
    (never, lambda near, far: not near),
    (lambda gap, best, near: not near, always),
    (lambda gap, best, near: not near, is_leaf),
):
    in_search(no_backtracking, crosses=crosses, counts=counts)

no_pruning = catalogue.mistake(
    "no-pruning",
    "Your answers are right, but you read far too much of the tree. When a splitting plane is "
    "farther away than the best point so far, nothing behind it can be nearer.",
    "你的答案是对的，但读取的结点太多了。如果划分平面比当前最近点还远，它另一侧就不可能有更近的点。",
)
in_search(no_pruning, crosses=always)

mismatch = catalogue.mistake(
    "squared-plane-mismatch",
    "You compare a squared distance with a plain one when you test the splitting plane. On large "
    "or on small data, that skips the side which holds the answer.",
    "判断划分平面时，你拿距离的平方去和距离本身比较。数据很大或很小时，这会把答案所在的一侧剪掉。",
)
in_search(mismatch, crosses=lambda gap, best, near: gap**2 < best)
in_search(mismatch, crosses=lambda gap, best, near: gap < best**2)

missing_child = catalogue.mistake(
    "stops-at-missing-child",
    "You stop at a node that has no child on the query's side. Its other child may still hold "
    "the nearest point.",
    "结点在查询点这一侧没有子结点时，你就停止了搜索。但最近的点仍可能在它的另一个子结点里。",
)
in_search(missing_child, crosses=lambda gap, best, near: near and gap < best)


@missing_child.on("kdtree_nearest")
def treats_one_child_as_none(tree, query):
    def trimmed(node):
        if node["left"] and node["right"]:
            return node | {"left": trimmed(node["left"]), "right": trimmed(node["right"])}
        return node | {"left": None, "right": None}

    return search(trimmed(tree), query)


leaves_only = catalogue.mistake(
    "leaves-only",
    "You compare the query only with the leaves. In this tree every node holds a point, so an "
    "inner node can be the nearest too.",
    "你只拿叶结点与查询点比较。这种树的每个结点都存着一个点，内部结点也可能是最近的。",
)
for counts in (is_leaf, lambda near, far: not near):
    in_search(leaves_only, counts=counts)
    leaves_only.on("kdtree_nearest")(
        lambda tree, query, counts=counts: search(tree, query, counts=counts, best=tree["point"])
    )

skips_nearest = catalogue.mistake(
    "skips-nearest",
    "You leave out the nearest point, as if it were the query itself. Every point that you are "
    "given counts.",
    "你跳过了最近的那个点，好像它就是查询点本身。给定的每个点都要算在内。",
)
in_search(skips_nearest, measure=lambda point, query: math.dist(point, query) or math.inf)
in_contrast(skips_nearest, lambda d: np.sort(np.linalg.norm(d, axis=1))[1:])

missing_root = catalogue.mistake(
    "missing-root",
    "You use squared distances. They put the rows in the same order, but their ratio is another: "
    "take the root first.",
    "你用的是距离的平方。这不改变远近顺序，却会改变比值，所以要先开方。",
)
in_contrast(missing_root, lambda d: np.sum(d**2, axis=1))

wrong_axis = catalogue.mistake(
    "wrong-axis",
    "You add the squared differences down each column, which gives one number per feature. "
    "A distance belongs to a row, so add along each row.",
    "你是沿着列求平方和的，得到的是每个特征一个数。每个距离对应一行，应当在每一行内求和。",
)
in_contrast(wrong_axis, lambda d: np.linalg.norm(d, axis=0))

skips_last = catalogue.mistake(
    "skips-last-coordinate",
    "The last coordinate is left out of the distance. These rows hold no label at the end.",
    "计算距离时漏掉了最后一个坐标。这里每一行的末尾并没有标签。",
)
in_contrast(skips_last, lambda d: np.linalg.norm(d[:, :-1], axis=1))

truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off: somewhere a value becomes an integer, perhaps by being stored in an "
    "integer array.",
    "小数部分被截掉了：某处的值被转换成了整数，可能是因为存进了整数数组。",
)
in_contrast(truncation, lambda d: np.trunc(np.linalg.norm(d, axis=1)))
truncation.on("build_kdtree")(lambda points, depth=0: build(np.array(points, dtype=int), depth))
truncation.on("distance_contrast")(lambda X, query: int(reference.distance_contrast(X, query)))
