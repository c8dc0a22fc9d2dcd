import math, random, sys
from collections import OrderedDict
from operator import itemgetter
from pprint import pprint
from sklearn.neighbors import KDTree, BallTree

sys.setrecursionlimit(3000)


def build_kdtree(points, depth=0, leaf_size=None):
    pts = [tuple(p) for p in points][::-1]
    if not pts: return
    ax = depth % len(pts[0])    # 轮流切分
    pts.sort(key=itemgetter(ax)); m = len(pts) >> 1
    if len(pts) > 50: print(" " * depth, "切分", ax, pts[m])
    return OrderedDict(right=build_kdtree(pts[m+1:], depth+1), left=build_kdtree(pts[:m], depth+1), axis=ax, point=pts[m])


class Searcher:
    def __init__(s, q): s.q, s.best, s.r, s.n = q, None, 1e300, 0
    def go(s, t):
        if not t: return s
        s.n += 1
        p, ax = t.get("point"), t.get("axis")
        a, b = ("left", "right")[::1 if s.q[ax] <= p[ax] else -1]
        s.go(t[a])     # 先走到底，再回溯
        if math.dist(p, s.q) <= s.r: s.best, s.r = p, math.dist(p, s.q)
        if abs(s.q[ax] - p[ax]) < s.r: s.go(t[b])
        return s

def kdtree_nearest(tree, query, verbose=True):
    s = Searcher(query).go(tree)
    verbose and print("访问了", s.n, "个节点")
    return tuple(s.best)

distance_contrast = lambda X, query: (lambda d: (d[-1] - d[0]) / d[0])(sorted(math.dist(r, query) for r in X))


pts = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
tree = build_kdtree(pts); pprint(tree)
assert kdtree_nearest(tree, (9, 2)) == pts[KDTree(pts).query([(9, 2)])[1][0][0]]
for D in (2, 20, 200):  # 维度灾难
    print(D, distance_contrast([[random.random() for _ in range(D)] for _ in range(40)], [.5] * D))
