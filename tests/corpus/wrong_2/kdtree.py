import math
from operator import itemgetter
import numpy as np

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    pts = sorted(map(list, points), key=itemgetter(axis))
    m = len(pts) // 2
    return dict(point=pts[m], axis=axis, left=build_kdtree(pts[:m], depth), right=build_kdtree(pts[m+1:], depth))

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    P = P[P[:, 0].argsort()]
    h = P.shape[0] // 2
    return {"point": P[h].tolist(), "axis": 0, "left": build_kdtree(P[:h], depth + 1), "right": build_kdtree(P[h + 1:], depth + 1)}

# case: build_kdtree unsorted-median
def build_kdtree(points, depth=0):
    n = len(points)
    if n < 1:
        return None
    node = {}
    node["axis"] = depth % len(points[0])
    sorted(points, key=lambda q: q[node["axis"]])
    node["point"] = list(points[n // 2])
    node["left"] = build_kdtree(points[:n // 2], depth + 1)
    node["right"] = build_kdtree(points[n // 2 + 1:], depth + 1)
    return node

# case: build_kdtree splits-by-value
def build_kdtree(points, depth=0):
    if not len(points):
        return None
    a = depth % len(points[0])
    mid = sorted(points, key=lambda r: r[a])[len(points) // 2]
    smaller = [r for r in points if r[a] < mid[a]]
    bigger = [r for r in points if r[a] > mid[a]]
    return {"point": list(mid), "axis": a, "left": build_kdtree(smaller, depth + 1), "right": build_kdtree(bigger, depth + 1)}

# case: build_kdtree splits-by-value
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    data = np.asarray(points)
    dim = depth % data.shape[1]
    j = np.argsort(data[:, dim])[len(data) // 2]
    rest = np.delete(data, j, axis=0)
    mask = rest[:, dim] <= data[j, dim]
    return {"point": data[j].tolist(), "axis": dim, "left": build_kdtree(rest[mask], depth + 1), "right": build_kdtree(rest[~mask], depth + 1)}

# case: build_kdtree mutates-input
def build_kdtree(point_list, depth=0):
    if isinstance(point_list, np.ndarray):
        point_list = point_list.tolist()
    if not point_list:
        return None
    axis = depth % len(point_list[0])
    point_list.sort(key=itemgetter(axis))
    median = len(point_list) // 2
    return {"point": point_list[median], "axis": axis, "left": build_kdtree(point_list[:median], depth + 1), "right": build_kdtree(point_list[median + 1:], depth + 1)}

# case: kdtree_nearest no-backtracking
def kdtree_nearest(tree, query):
    path = []
    while tree is not None:
        path.append(tree["point"])
        tree = tree["left"] if query[tree["axis"]] < tree["point"][tree["axis"]] else tree["right"]
    return min(path, key=lambda pt: math.dist(pt, query))

# case: kdtree_nearest no-backtracking
def kdtree_nearest(tree, query):
    here, ax = tree["point"], tree["axis"]
    child = tree["right" if query[ax] > here[ax] else "left"]
    if child is None:
        return here
    below = kdtree_nearest(child, query)
    if np.linalg.norm(np.subtract(below, query)) < np.linalg.norm(np.subtract(here, query)):
        return below
    return here

# case: kdtree_nearest no-pruning
def _every_point_below(node):
    if node:
        yield node["point"]
        yield from _every_point_below(node["left"])
        yield from _every_point_below(node["right"])

def kdtree_nearest(tree, query):
    pts = list(_every_point_below(tree))
    return pts[np.argmin(((np.array(pts) - query) ** 2).sum(1))]

# case: kdtree_nearest no-pruning
def kdtree_nearest(tree, query):
    best, best_d, todo = None, math.inf, [tree]
    while todo:
        n = todo.pop()
        if n is None:
            continue
        d = math.dist(n["point"], query)
        if d < best_d:
            best, best_d = n["point"], d
        gap = query[n["axis"]] - n["point"][n["axis"]]
        if abs(gap) <= d:
            todo.append(n["right"] if gap < 0 else n["left"])
        todo.append(n["left"] if gap < 0 else n["right"])
    return best

# case: kdtree_nearest squared-plane-mismatch
def kdtree_nearest(tree, query):
    state = [None, float("inf")]
    def go(n):
        if not n:
            return
        sq = sum((a - b) ** 2 for a, b in zip(n["point"], query))
        if sq < state[1]:
            state[:] = n["point"], sq
        diff = query[n["axis"]] - n["point"][n["axis"]]
        close, away = ("left", "right") if diff <= 0 else ("right", "left")
        go(n[close])
        if abs(diff) < state[1]:
            go(n[away])
    go(tree)
    return state[0]

# case: kdtree_nearest squared-plane-mismatch
def kdtree_nearest(tree, query, best=None):
    if tree is None:
        return best
    if best is None or math.dist(query, tree["point"]) < math.dist(query, best):
        best = tree["point"]
    delta = query[tree["axis"]] - tree["point"][tree["axis"]]
    best = kdtree_nearest(tree["left" if delta < 0 else "right"], query, best)
    if delta ** 2 < math.dist(query, best):
        best = kdtree_nearest(tree["right" if delta < 0 else "left"], query, best)
    return best

# case: kdtree_nearest stops-at-missing-child
def kdtree_nearest(tree, query):
    far_from = lambda pt: math.dist(pt, query)
    pt, a = tree["point"], tree["axis"]
    first, second = tree["left"], tree["right"]
    if query[a] >= pt[a]:
        first, second = second, first
    if first is None:
        return pt
    best = min(pt, kdtree_nearest(first, query), key=far_from)
    if second is not None and abs(query[a] - pt[a]) <= far_from(best):
        best = min(best, kdtree_nearest(second, query), key=far_from)
    return best

# case: kdtree_nearest leaves-only
def kdtree_nearest(tree, query):
    champion, radius = None, np.inf
    def visit(node):
        nonlocal champion, radius
        if node is None:
            return
        if node["left"] is None and node["right"] is None:
            r = math.dist(node["point"], query)
            if r < radius:
                champion, radius = node["point"], r
            return
        off = query[node["axis"]] - node["point"][node["axis"]]
        visit(node["left"] if off < 0 else node["right"])
        if abs(off) <= radius:
            visit(node["right"] if off < 0 else node["left"])
    visit(tree)
    return champion

# case: distance_contrast missing-root
def distance_contrast(X, query):
    d = np.sum((np.array(X) - np.array(query)) ** 2, axis=1)
    return np.ptp(d) / d.min()

# case: distance_contrast not-implemented
def distance_contrast(X, query):
    """(farthest - nearest) / nearest"""
    ...

# case: distance_contrast -
def distance_contrast(X, query):
    ds = sorted(math.dist(r, query) for r in X)
    return (ds[-1] - ds[0]) / (ds[0] + 1e-9)

# case: distance_contrast -
def distance_contrast(X, query):
    near, far = math.inf, 0
    for row in X:
        d = math.dist(row, query)
        if d < near:
            near = d
        elif d > far:
            far = d
    return (far - near) / near

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    ax = depth % len(points[0])
    s = sorted({tuple(q) for q in points}, key=lambda q: q[ax])
    c = len(s) // 2
    return {"point": list(s[c]), "axis": ax, "left": build_kdtree(s[:c], depth + 1), "right": build_kdtree(s[c + 1:], depth + 1)}

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    ax = depth % len(points[0])
    s = sorted(points, key=itemgetter(ax))
    lo, hi = 0, len(s) - 1
    c = (lo + hi) // 2
    return {"point": list(s[c]), "axis": ax, "left": build_kdtree(s[:c], depth + 1), "right": build_kdtree(s[c + 1:], depth + 1)}

# case: kdtree_nearest -
def kdtree_nearest(tree, query, depth=0, best=None):
    if tree is None:
        return best
    axis = depth % len(query)
    best = min(filter(None, [best, tree["point"]]), key=lambda z: math.dist(z, query))
    t = query[axis] - tree["point"][axis]
    sides = ["left", "right"] if t < 0 else ["right", "left"]
    best = kdtree_nearest(tree[sides[0]], query, depth + 1, best)
    if abs(t) < math.dist(best, query):
        best = kdtree_nearest(tree[sides[1]], query, depth + 1, best)
    return best

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best, bd = tree["point"], 99999
    stack = [(tree, 0)]
    while stack:
        n, bound = stack.pop()
        if n is None or bound > bd:
            continue
        d = sum((u - v) ** 2 for u, v in zip(n["point"], query))
        if d < bd:
            best, bd = n["point"], d
        g = query[n["axis"]] - n["point"][n["axis"]]
        stack += [(n["right"], g * g), (n["left"], 0)] if g < 0 else [(n["left"], g * g), (n["right"], 0)]
    return best

# case: build_kdtree unsorted-median
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    before, (middle,), after = np.split(np.array(points), [len(points) // 2, len(points) // 2 + 1])
    return {"point": middle.tolist(), "axis": depth % middle.size, "left": build_kdtree(before, depth + 1), "right": build_kdtree(after, depth + 1)}

# case: kdtree_nearest stops-at-missing-child
def kdtree_nearest(tree, query):
    found = {"d": math.inf}
    def dive(n):
        d = math.dist(query, n["point"])
        if d < found["d"]:
            found.update(d=d, pt=n["point"])
        if n["left"] is None or n["right"] is None:  # a leaf
            return
        s = query[n["axis"]] - n["point"][n["axis"]]
        dive(n["left"] if s < 0 else n["right"])
        if abs(s) < found["d"]:
            dive(n["right"] if s < 0 else n["left"])
    dive(tree)
    return found["pt"]

# case: kdtree_nearest leaves-only
def kdtree_nearest(tree, query):
    kids = [tree["left"], tree["right"]]
    off = query[tree["axis"]] - tree["point"][tree["axis"]]
    kids = [c for c in (kids if off < 0 else kids[::-1]) if c]
    if not kids:
        return tree["point"]
    a = kdtree_nearest(kids[0], query)
    if len(kids) == 2 and abs(off) < math.dist(a, query):
        b = kdtree_nearest(kids[1], query)
        if math.dist(b, query) < math.dist(a, query):
            return b
    return a
