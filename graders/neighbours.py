"""Layouts of rows for the grader of `knn`. None has a near-tie: distances tie exactly or differ."""

import numpy as np
from inputs import between, moved

# With the query at the origin, each p that is tried gives the first row another rank.
LADDER = [[10.0, -10.0], [21, 0], [0, -10.6], [-15, 0], [10.76, 0], [-17, 0], [0, 13], [-13.7, 0]]
# The Gram form leaves equal rows up to 1e-6 apart, so taking less than that for 0 is sound.
NEAR = 2e-6
# From an odd query many of these positions tie. They are enough to upset NumPy's default sort.
CROWD = [2 * (int(digit) - 3) for digit in "0534126356402662114421500533"]
# Next to this point, an unclipped Gram form goes below 0 often, however its terms are added up.
AWKWARD = np.array([6.3, -7.9, 5.1])

# These are nearest to the origin first. p = 1 or 3, or a column left out, gives another order.
_SEARCH = np.array(
    [[0, 0, 0], [-1, 2, 1], [5, 0, -3], [0, 13, 0], [10, -10, 0], [0, 0, -15], [-20, 3, 9]]
)

# The three nearest rows of each query have a clear majority. Another k, p = 1, leaving out the
# nearest row, or votes that are weighted or carried over to the next query all change some winner.
_VOTERS = np.array([[1, 0], [0, 4], [-5, 0], [0, -6], [7, 0], [20, 1], [22, 0], [24, 4], [20, -6]])
_VOTES = np.array([0, 1, 1, 0, 0, 2, 1, 2, 1])
_QUERIES = np.array(
    [[0, 0], [20, 0], [8, -2], [19, -5], [-3, 3], [25, 5], [2, -5], [4, 4], [21, 3]]
)
_WINNERS = np.array([1, 2, 0, 1, 1, 2, 0, 0, 2])
# Class 1 is in every split vote. Were it named 1, a rounded mean of the labels would be right.
_NAMES = np.array([[1, 0, 2], [2, 0, 1], [0, 2, 1], [1, 2, 0]])


def on_a_line(rng, *groups):
    """Lists or arrays of positions, as points on a horizontal line somewhere in the plane."""
    tables = [[[position, 0] for position in group] for group in groups]
    kinds = [np.array if isinstance(group, np.ndarray) else list for group in groups]
    return moved(rng, *(kind(table) for kind, table in zip(kinds, tables, strict=True)))


def rows_around(rng, query):
    """Seven integer rows in any order, and their indices from the nearest to the farthest."""
    order = rng.permutation(len(_SEARCH))
    return _SEARCH[order] + query, order.argsort()


def vote_around(rng, centre):
    """Integer rows, their labels 0 to 2, queries and their winners at k = 3, in any order."""
    rows, asked = rng.permutation(len(_VOTERS)), rng.permutation(len(_QUERIES))
    names = _NAMES[between(rng, 0, len(_NAMES) - 1)]
    X, queries = _VOTERS[rows] + centre, _QUERIES[asked] + centre
    return X, names[_VOTES[rows]], queries, names[_WINNERS[asked]]


def nearest_first(positions, query):
    """The indices of positions on a line, by their distance from the query and then in order."""
    return sorted(range(len(positions)), key=lambda row: abs(positions[row] - query))
