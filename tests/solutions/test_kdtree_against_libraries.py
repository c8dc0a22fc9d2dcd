import math

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from nearbayes.course import Course

kdtree = Course().solution("kdtree")

pytestmark = pytest.mark.parametrize("width", [1, 2, 3, 8])


def points_of(tree):
    return [*points_of(tree["left"]), tree["point"], *points_of(tree["right"])] if tree else []


def test_every_node_is_the_median_of_its_subtree(width):
    points = np.random.default_rng(width).normal(size=(50, width))
    root = kdtree.build_kdtree(points, 3)
    assert sorted(points_of(root)) == sorted(points.tolist())
    nodes = [(root, 3)]
    for node, depth in nodes:
        ranks = rankdata([point[depth % width] for point in points_of(node)]) - 1
        middle = len(points_of(node["left"]))
        assert node["axis"] == depth % width
        assert ranks[middle] == middle == len(ranks) // 2
        assert (ranks[:middle] < middle).all()
        nodes += [(node[side], depth + 1) for side in ("left", "right") if node[side]]


@pytest.mark.parametrize("scale", [0.001, 1, 10_000])
def test_nearest_matches_with_tied_coordinates(width, scale):
    rng = np.random.default_rng(width)
    points, queries = scale * rng.integers(0, 12, (200, width)), rng.uniform(-1, 13, (30, width))
    tree = kdtree.build_kdtree(points, 1)
    got = [math.dist(kdtree.kdtree_nearest(tree, query), query) for query in scale * queries]
    np.testing.assert_allclose(got, KDTree(points).query(scale * queries)[0])


def test_contrast_matches(width):
    query, *X = np.random.default_rng(width).normal(size=(40, width))
    distances = cdist([query], X)
    assert kdtree.distance_contrast(X, query) == pytest.approx(np.ptp(distances) / distances.min())
