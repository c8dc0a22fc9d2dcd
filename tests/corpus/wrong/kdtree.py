import math

import numpy as np

# case: build_kdtree not-implemented
def build_kdtree(points, depth=0):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: build_kdtree returns-none
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    print({
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    })

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth),
        "right": build_kdtree(points[mid + 1:], depth),
    }

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = 0
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree unsorted-median
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree unsorted-median
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree splits-by-value
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree([pt for pt in points if pt[axis] < points[mid][axis]], depth + 1),
        "right": build_kdtree([pt for pt in points if pt[axis] > points[mid][axis]], depth + 1),
    }

# case: build_kdtree mutates-input
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    if not isinstance(points, list):
        points = list(points)
    points.sort(key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % 2
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = (len(points) - 1) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if not points:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis])
    mid = round(len(points) / 2)
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree -
def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    points = sorted(points, key=lambda pt: pt[axis], reverse=True)
    mid = len(points) // 2
    return {
        "point": points[mid],
        "axis": axis,
        "left": build_kdtree(points[:mid], depth + 1),
        "right": build_kdtree(points[mid + 1:], depth + 1),
    }

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left), right=build_kdtree(right))

# case: build_kdtree fixed-axis
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=0, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree unsorted-median
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[P[:, 0].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree splits-by-value
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    rest = np.delete(P, m, axis=0)
    left, right = rest[rest[:, ax] <= P[m, ax]], rest[rest[:, ax] > P[m, ax]]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree integer-truncation
def build_kdtree(points, depth=0):
    P = np.array(points, dtype=int)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree leaves-only
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    if len(P) == 1:
        return dict(point=P[0], axis=ax, left=None, right=None)
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m:]
    return dict(point=None, axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree mutates-input
def build_kdtree(points, depth=0):
    P = np.asarray(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P[:] = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree forbidden-library
from scipy.stats import rankdata

def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = P[rankdata(P[:, ax], "ordinal").argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree -
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    ax = depth % P.shape[1]
    P = np.sort(P, axis=0)
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: build_kdtree -
def build_kdtree(points, depth=0):
    P = np.array(points)
    if P.size == 0:
        return None
    P = np.unique(P, axis=0)
    ax = depth % P.shape[1]
    P = P[P[:, ax].argsort()]
    m = len(P) // 2
    left, right = P[:m], P[m + 1:]
    return dict(point=P[m], axis=ax, left=build_kdtree(left, depth + 1), right=build_kdtree(right, depth + 1))

# case: kdtree_nearest not-implemented
def kdtree_nearest(tree, query):
    pass

# case: kdtree_nearest returns-none
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    result = best[0]

# case: kdtree_nearest no-backtracking
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])

    visit(tree)
    return best[0]

# case: kdtree_nearest no-pruning
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest squared-plane-mismatch
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if gap ** 2 < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest squared-plane-mismatch
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = sum((a - b) ** 2 for a, b in zip(node["point"], query))
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest stops-at-missing-child
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        if node[near] is None:
            return
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest leaves-only
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if node["left"] is None and node["right"] is None and d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[0] - node["point"][0]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest rounds-result
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return [round(v, 2) for v in best[0]]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node, depth=0):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[depth % len(query)] - node["point"][depth % len(query)]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near], depth + 1)
        if abs(gap) < best[1]:
            visit(node[far], depth + 1)

    visit(tree)
    return best[0]

# case: kdtree_nearest -
def kdtree_nearest(tree, query, best=[None, math.inf]):
    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, 99999]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if 0 < d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = math.dist(node["point"], query)
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[1]

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    best = [None, math.inf]

    def visit(node):
        if node is None:
            return
        d = sum(abs(a - b) for a, b in zip(node["point"], query))
        if d < best[1]:
            best[:] = node["point"], d
        gap = query[node["axis"]] - node["point"][node["axis"]]
        near, far = ("left", "right") if gap < 0 else ("right", "left")
        visit(node[near])
        if abs(gap) < best[1]:
            visit(node[far])

    visit(tree)
    return best[0]

# case: kdtree_nearest no-pruning
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None:
            continue
        delta = q - node["point"]
        d = np.linalg.norm(delta)
        if d < radius:
            answer, radius = node["point"], d
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest squared-plane-mismatch
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None or plane > radius:
            continue
        delta = q - node["point"]
        d = delta @ delta
        if d < radius:
            answer, radius = node["point"], d
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest stops-at-missing-child
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None or plane > radius:
            continue
        delta = q - node["point"]
        d = np.linalg.norm(delta)
        if d < radius:
            answer, radius = node["point"], d
        if node["left"] is None or node["right"] is None:  # a leaf
            continue
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest leaves-only
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None or plane > radius:
            continue
        delta = q - node["point"]
        d = np.linalg.norm(delta)
        if not (node["left"] or node["right"]) and d < radius:
            answer, radius = node["point"], d
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None or plane > radius:
            continue
        delta = q - node["point"]
        d = np.linalg.norm(delta)
        if d < radius:
            answer, radius = node["point"], d
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], 2 * abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest -
def kdtree_nearest(tree, query):
    q = np.array(query, dtype=float)
    answer, radius = None, np.inf
    stack = [(tree, 0.0)]
    while stack:
        node, plane = stack.pop()
        if node is None or plane > radius:
            continue
        delta = q - node["point"]
        d = np.linalg.norm(delta[:2])
        if d < radius:
            answer, radius = node["point"], d
        t = delta[node["axis"]]
        stack.append((node["left"] if t >= 0 else node["right"], abs(t)))
        stack.append((node["right"] if t >= 0 else node["left"], 0.0))
    return answer

# case: kdtree_nearest no-backtracking
def kdtree_nearest(tree, query):
    path = []
    while tree:
        path.append(tree["point"])
        a = tree["axis"]
        tree = tree["left"] if query[a] < tree["point"][a] else tree["right"]
    return min(path, key=lambda pt: math.dist(pt, query))

# case: kdtree_nearest no-pruning
def all_points(node):
    if node is None:
        return []
    return all_points(node["left"]) + [node["point"]] + all_points(node["right"])

def kdtree_nearest(tree, query):
    pts = all_points(tree)
    return min(pts, key=lambda pt: math.dist(pt, query))

# case: kdtree_nearest forbidden-library
def all_points(node):
    if node is None:
        return []
    return all_points(node["left"]) + [node["point"]] + all_points(node["right"])

def kdtree_nearest(tree, query):
    pts = all_points(tree)
    from scipy.spatial import KDTree
    return pts[KDTree(pts).query(query)[1]]

# case: distance_contrast not-implemented
def distance_contrast(X, query):
    raise NotImplementedError

# case: distance_contrast returns-none
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    answer = (d.max() - d.min()) / d.min()
    print("answer:", answer)

# case: distance_contrast missing-root
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = ((X - query) ** 2).sum(axis=1)
    return (d.max() - d.min()) / d.min()

# case: distance_contrast wrong-axis
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=0))
    return (d.max() - d.min()) / d.min()

# case: distance_contrast skips-nearest
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    d = np.sort(d)[1:]  # the first is the query itself
    return (d.max() - d.min()) / d.min()

# case: distance_contrast rounds-result
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    return round((d.max() - d.min()) / d.min(), 2)

# case: distance_contrast mutates-input
def distance_contrast(X, query):
    X = np.asarray(X, dtype=float)
    X -= query
    d = np.sqrt((X ** 2).sum(axis=1))
    return (d.max() - d.min()) / d.min()

# case: distance_contrast forbidden-library
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    from sklearn.metrics import euclidean_distances
    d = euclidean_distances(X, [query])
    return (d.max() - d.min()) / d.min()

# case: distance_contrast -
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    return (d.max() - d.min()) / d.max()

# case: distance_contrast -
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    return d.max() / d.min()

# case: distance_contrast -
def distance_contrast(X, query):
    X = np.array(X, dtype=float)
    d = np.sqrt(((X - query) ** 2).sum(axis=1))
    return (d.max() - d.min()) / (d.min() + 1e-6)
