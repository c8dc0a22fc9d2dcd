"""KD-trees: find a neighbour without looking at every point, and see why dimension defeats that.

Use NumPy and the standard library only. Points are lists or NumPy arrays, of integers or floats,
with values up to about a million. Leave the inputs unchanged, do not round the results, and keep
nothing between calls.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Tree = dict[str, Any]


def build_kdtree(points: ArrayLike, depth: int = 0) -> Tree | None:
    """Return a KD-tree of n points with D coordinates each, or None if there are no points.

    A tree is a dict {"point", "axis", "left", "right"}:

        axis    depth % D
        point   element n // 2 of the points sorted on that axis (ties may come in any order)
        left    the tree of the elements before it, built with depth + 1
        right   the tree of the elements after it, built with depth + 1

    >>> build_kdtree([[5, 1], [2, 8]])
    {'point': [5, 1], 'axis': 0,
     'left': {'point': [2, 8], 'axis': 1, 'left': None, 'right': None},
     'right': None}
    """
    ### BEGIN SOLUTION
    rows = np.asarray(points).tolist()
    if not rows:
        return None
    axis = depth % len(rows[0])
    rows.sort(key=lambda row: row[axis])
    middle = len(rows) // 2
    return {
        "point": rows[middle],
        "axis": axis,
        "left": build_kdtree(rows[:middle], depth + 1),
        "right": build_kdtree(rows[middle + 1 :], depth + 1),
    }
    ### END SOLUTION


def kdtree_nearest(tree: Tree, query: ArrayLike) -> list[float]:
    """Return the point in the tree that is nearest to query, by Euclidean distance.

    If several are equally near, return any of them. The tree is not empty, and has the form of
    build_kdtree with each "point" a list. It may have been built from any depth: use each node's
    own "axis".

    Search the query's side of a node first. Skip the other side when the splitting plane is
    farther away than the best point so far:

        |query[axis] - point[axis]| > distance from query to the best point

    On 1,023 uniform 2-D points, a search must read under a quarter of the nodes on average.

    >>> leaf = {"point": [4, 5], "axis": 1, "left": None, "right": None}
    >>> kdtree_nearest({"point": [5, 0], "axis": 0, "left": leaf, "right": None}, [6, 5])
    [4, 5]
    """
    ### BEGIN SOLUTION
    target = np.asarray(query, dtype=float).tolist()

    def search(node: Tree | None, best: list[float]) -> list[float]:
        """Return the nearest of `best` and the points under `node`."""
        if node is None:
            return best
        if math.dist(node["point"], target) < math.dist(best, target):
            best = node["point"]
        offset = target[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if offset < 0 else ("right", "left")
        best = search(node[near], best)
        if abs(offset) < math.dist(best, target):  # a nearer point may lie across the plane
            best = search(node[far], best)
        return best

    return search(tree, tree["point"])
    ### END SOLUTION


def distance_contrast(X: ArrayLike, query: ArrayLike) -> float:
    """Return how much farther the farthest row of X is from query than the nearest row.

        contrast = (farthest - nearest) / nearest

    Distances are Euclidean, and query is not one of the rows. The contrast collapses towards 0
    as the dimension grows: that is the curse of dimensionality.

    >>> distance_contrast([[0, 2], [3, 4], [0, 3]], [0, 0])
    1.5
    """
    ### BEGIN SOLUTION
    distances = np.linalg.norm(np.asarray(X, dtype=float) - np.asarray(query), axis=1)
    nearest, farthest = distances.min(), distances.max()
    return float((farthest - nearest) / nearest)
    ### END SOLUTION
