import heapq
import itertools

import numpy as np


def build_kdtree(points, depth=0):
    P = np.asarray(points)
    if not P.size:
        return None
    axis, m = depth % P.shape[1], len(P) // 2
    P = P[np.argpartition(P[:, axis], m)]
    return dict(point=P[m], axis=axis, left=build_kdtree(P[:m], depth + 1), right=build_kdtree(P[m + 1:], depth + 1))


def kdtree_nearest(tree, query):
    """Best-first search: the queue is ordered by a lower bound on the squared distance."""
    q = np.asarray(query, dtype=float)
    ticket = itertools.count()
    queue, best, best_sq = [(0.0, next(ticket), tree)], None, np.inf
    while queue and queue[0][0] < best_sq:
        bound, _, node = heapq.heappop(queue)
        point = np.asarray(node["point"])
        delta = q - point
        if (sq := delta @ delta) < best_sq:
            best, best_sq = point, sq
        gap = delta[node["axis"]]
        for side, reach in (("left", max(gap, 0)), ("right", min(gap, 0))):
            if (child := node[side]) is not None:
                heapq.heappush(queue, (max(bound, reach * reach), next(ticket), child))
    return best


def distance_contrast(X, query):
    delta = np.subtract(X, query, dtype=float)
    squares = np.einsum("ij,ij->i", delta, delta)
    return np.sqrt(squares.max() / squares.min()) - 1
