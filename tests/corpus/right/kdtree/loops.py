import math


def build_kdtree(points, depth=0):
    if len(points) == 0:
        return None
    axis = depth % len(points[0])
    rows = []
    for point in points:
        rows.append(list(point))

    def coordinate(row):
        return row[axis]

    rows.sort(key=coordinate)
    middle = len(rows) // 2
    node = {}
    node["point"] = rows[middle]
    node["axis"] = axis
    node["left"] = build_kdtree(rows[:middle], depth + 1)
    node["right"] = build_kdtree(rows[middle + 1:], depth + 1)
    return node


def how_far(a, b):
    total = 0.0
    for i in range(len(a)):
        total += float(a[i] - b[i]) ** 2
    return math.sqrt(total)


def look_in(node, query, best):
    if node is None:
        return best
    if best is None or how_far(node["point"], query) < how_far(best, query):
        best = node["point"]
    axis = node["axis"]
    if query[axis] < node["point"][axis]:
        first = "left"
        second = "right"
    else:
        first = "right"
        second = "left"
    best = look_in(node[first], query, best)
    if abs(query[axis] - node["point"][axis]) <= how_far(best, query):
        best = look_in(node[second], query, best)
    return best


def kdtree_nearest(tree, query):
    return look_in(tree, query, None)


def distance_contrast(X, query):
    nearest = math.inf
    farthest = 0
    for row in X:
        d = how_far(row, query)
        if d < nearest:
            nearest = d
        if d > farthest:
            farthest = d
    return (farthest - nearest) / nearest
