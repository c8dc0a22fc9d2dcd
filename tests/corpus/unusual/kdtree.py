import heapq
import itertools
import math
from collections import OrderedDict, deque
import numpy as np

# case: build_kdtree right
def build_kdtree(points, depth=0):
    top = {}
    jobs = deque([(top, "root", [tuple(p) for p in points], depth)])
    while jobs:
        parent, side, pts, d = jobs.popleft()
        parent[side] = None
        if pts:
            a, m = d % len(pts[0]), len(pts) // 2
            pts.sort(key=lambda p: p[a:] + p[:a])
            parent[side] = node = {"axis": a, "point": pts[m]}
            jobs += [(node, "right", pts[m + 1:], d + 1), (node, "left", pts[:m], d + 1)]
    return top["root"]

# case: build_kdtree right
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    P = np.asarray(points, float)
    a, m = np.int64(depth % P.shape[1]), len(P) // 2
    P = P[np.argpartition(P[:, a], m)]
    return {"point": P[m], "axis": a, "left": build_kdtree(P[:m], depth + 1), "right": build_kdtree(P[m + 1:], depth + 1)}

# case: build_kdtree right
def build_kdtree(points, depth=0):
    if not len(points):
        return None
    a = depth % len(points[0])
    up = sorted(points, key=lambda p: -p[a])[::-1]
    m = len(up) >> 1
    return OrderedDict(left=build_kdtree(up[:m], depth + 1), point=list(up[m]), right=build_kdtree(up[m + 1:], depth + 1), axis=a)

# case: build_kdtree right
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return
    P = np.array(points)
    def grow(orders, d):
        a = d % P.shape[1]
        line = orders[a]
        if not line:
            return None
        m = len(line) // 2
        sub = lambda keep: grow([[i for i in o if i in keep] for o in orders], d + 1)
        return {"point": P[line[m]].tolist(), "axis": a, "left": sub(set(line[:m])), "right": sub(set(line[m + 1:]))}
    return grow([np.argsort(c).tolist() for c in P.T], depth)

# case: build_kdtree right
import random

def build_kdtree(points, depth=0):
    pts = [list(p) for p in points]
    if pts == []:
        return None
    random.Random(len(pts)).shuffle(pts)
    a = depth % len(pts[0])
    heap = [(p[a], n, p) for n, p in enumerate(pts)]
    heapq.heapify(heap)
    low = [heapq.heappop(heap)[2] for _ in range(len(pts) // 2)]
    mid = heapq.heappop(heap)[2]
    return dict(point=mid, axis=a, left=build_kdtree(low, depth + 1), right=build_kdtree([t[2] for t in heap], depth + 1))

# case: kdtree_nearest right
def kdtree_nearest(tree, query):
    tick = itertools.count()
    queue, best, r = [(0.0, next(tick), tree)], None, math.inf
    while queue and queue[0][0] <= r:
        low, _, n = heapq.heappop(queue)
        d = math.dist(n["point"], query)
        if d <= r:
            best, r = n["point"], d
        g = query[n["axis"]] - n["point"][n["axis"]]
        for child, bound in ((n["left"], g), (n["right"], -g)):
            if child is not None:
                heapq.heappush(queue, (max(low, bound), next(tick), child))
    return tuple(best)

# case: kdtree_nearest right
def kdtree_nearest(tree, query):
    q = np.array(query, float)
    trail, node, best, r2 = [], tree, None, np.inf
    while node or trail:
        while node:
            trail.append(node)
            node = node.get("left" if q[node["axis"]] < node["point"][node["axis"]] else "right")
        up = trail.pop()
        v = q - up["point"]
        if v @ v < r2:
            best, r2 = np.array(up["point"], float), v @ v
        if v[up["axis"]] ** 2 < r2:
            node = up.get("right" if v[up["axis"]] < 0 else "left")
    return best

# case: kdtree_nearest right
def kdtree_nearest(tree, query):
    def look(n, best):
        match n:
            case {"point": pt, "axis": a, "left": lo, "right": hi}:
                if query[a] > pt[a]:
                    lo, hi = hi, lo
                best = look(lo, min(best, (math.dist(pt, query), pt)))
                return best if abs(query[a] - pt[a]) > best[0] else look(hi, best)
        return best
    return look(tree, (math.inf, []))[1]

# case: kdtree_nearest right
class _BoxSearch:
    def __init__(self, q):
        self.q, self.r, self.hit = q, math.inf, None

    def run(self, node, offsets):
        if node is None or math.hypot(*offsets) > self.r:
            return self
        n = dict(node)
        d = math.dist(self.q, n["point"])
        if d < self.r:
            self.r, self.hit = d, list(n["point"])
        a = n["axis"]
        g = self.q[a] - n["point"][a]
        self.run(n["right" if g >= 0 else "left"], offsets)
        return self.run(n["left" if g >= 0 else "right"], offsets[:a] + [g] + offsets[a + 1:])

def kdtree_nearest(tree, query):
    return _BoxSearch(query).run(tree, [0] * len(query)).hit

# case: kdtree_nearest right
def kdtree_nearest(tree, query):
    point, axis, left, right = (tree[key] for key in ("point", "axis", "left", "right"))
    away = lambda p: math.dist(p, query)
    near, far = (left, right) if query[axis] <= point[axis] else (right, left)
    options = [point] + ([kdtree_nearest(near, query)] if near else [])
    if far and abs(query[axis] - point[axis]) <= min(map(away, options)):
        options.append(kdtree_nearest(far, query))
    return min(reversed(options), key=away)

# case: distance_contrast right
def distance_contrast(X, query):
    sq = np.square(np.array(X, float) - query).sum(1)
    return np.expm1(0.5 * np.log(sq.max() / sq.min()))

# case: distance_contrast right
def distance_contrast(X, query):
    d = sorted(math.hypot(*(a - b for a, b in zip(r, query))) for r in X)
    if d[0] == 0:
        raise ValueError("the query is one of the rows")
    return d[-1] / d[0] - 1

# case: distance_contrast right
def distance_contrast(X, query):
    d = np.hypot.reduce(np.abs(np.subtract(X, query)), axis=1, initial=0.0, dtype=float)
    return np.ptp(d / d.min())
