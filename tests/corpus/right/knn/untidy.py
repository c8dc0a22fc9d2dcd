import heapq, statistics
from collections import defaultdict, namedtuple
from dataclasses import dataclass
import numpy as np
import sklearn   # 备用
from sklearn.neighbors import KNeighborsClassifier

Stats = namedtuple("Stats", "mean scale")


@dataclass(order=True)
class Hit:
    d: float
    i: int


def zscore_fit(X, ddof=0):
    cols = np.array(X, float).T.tolist()
    print("列数", len(cols))
    # 常数列的标准差是 0，改成 1
    return Stats(tuple(map(statistics.mean, cols)), tuple(statistics.pstdev(c) or 1 for c in cols))

zscore_apply = lambda X, mean, scale: tuple(tuple((v - m) / s for v, m, s in zip(r, mean, scale)) for r in X)


def hits(X, q, k, p):
    if k not in range(1, len(X) + 1): raise ValueError("k 不对")
    ds = np.linalg.norm(np.array(X, float) - np.array(q, float), p, 1).tolist()
    return heapq.nsmallest(k, [Hit(d, i) for i, d in enumerate(ds)])

def k_nearest(X_train, query, k, p=2, debug=True):
    h = hits(X_train, query, k, p)
    if debug: print(">>>", h[0])
    return tuple(t.i for t in h)


class MyKNN:
    def __init__(self, **kw): self.__dict__.update(kw)
    def one(self, q):
        h = hits(self.X, q, self.k, self.p)
        box = defaultdict(float)
        if self.w == "distance" and h[0].d == 0:
            h = filter(lambda t: t.d == 0, h)   # 只有重合的点投票
        for t in h:
            box[self.y[t.i]] += 1 / t.d if self.w == "distance" and t.d else 1
        return min(box, key=lambda c: (-box[c], c))   # 平票取最小

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform", verbose=False):
    out = tuple(map(MyKNN(X=X_train, y=y_train, k=k, p=p, w=weights).one, X_test))
    print("预测:", out[:5])
    return out


np.random.seed(0)
X = np.random.randn(30, 2); y = (X[:, 0] > 0) * 1
mine = knn_predict(X[:20], y[:20], X[20:], 3)
print("和 sklearn 一样吗?", (KNeighborsClassifier(3).fit(X[:20], y[:20]).predict(X[20:]) == mine).all())
if __name__ == "__main__":
    print(zscore_apply(X[:2], *zscore_fit(X)))
