"""The curse of dimensionality: distances grow alike, a KD-tree stops helping, and PCA helps."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KDTree, KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline

from nearbayes.labs.kit import say, table, tr

POINTS, QUERIES = 1000, 50
DIMENSIONS = [2, 3, 5, 10, 20, 50, 100, 500]
COMPONENTS = [2, 5, 10, 20, 30, 40]
K = 3
DIMENSION = tr("dimension", "维度")


def points_read(points, queries):
    """Return how many points a KD-tree measures, on average, to find a query's nearest."""
    tree = KDTree(points, leaf_size=5)
    tree.query(queries, k=1)
    return round(tree.get_n_calls() / len(queries))


# Random points in a unit cube. Every query's distances are sorted, and then averaged by rank.
rng = np.random.default_rng(0)
contrasts, shares, distance_rows, tree_rows = [], [], [], []
for d in DIMENSIONS:
    points, queries = rng.random((POINTS, d)), rng.random((QUERIES, d))
    by_rank, _ = NearestNeighbors(algorithm="brute").fit(points).kneighbors(queries, POINTS)
    near, far = by_rank.mean(axis=0)[[0, -1]]
    contrasts.append(far / near - 1)
    distance_rows.append([d, f"{near:.6f}", f"{far:.6f}", f"{contrasts[-1]:.2f}"])
    read = points_read(points, queries)
    shares.append(read / POINTS)
    tree_rows.append([d, f"{read}/{POINTS}", f"{shares[-1]:.1%}"])

table(
    tr(f"Mean distances to {POINTS} random points", f"到 {POINTS} 个随机点的平均距离"),
    [DIMENSION, tr("nearest", "最近"), tr("farthest", "最远"), tr("contrast", "对比度")],
    distance_rows,
)
say(
    "The contrast says how much farther the farthest point is than the nearest: 1 means twice "
    "as far. As it falls towards 0, being the nearest neighbour stops meaning much.",
    "对比度表示最远点比最近点远出多少：1 表示距离是两倍。它趋近 0 时，“最近邻”就没有多少意义了。",
)
figure, axes = plt.subplots(num="contrast")
axes.loglog(DIMENSIONS, contrasts, "o-")
axes.set(xlabel=DIMENSION, ylabel=tr("distance contrast", "距离对比度"))
plt.show()

table(
    tr("What one search of a KD-tree reads", "KD 树一次搜索读取的点"),
    [DIMENSION, tr("points", "点数"), tr("share", "比例")],
    tree_rows,
)
say(
    "A search skips a branch only if all of it lies beyond the best point so far. With many "
    "dimensions hardly any branch does, and the tree is no better than a plain scan.",
    "只有整个分支都比当前最近点更远，搜索才能跳过它。维度一高，这样的分支几乎没有，"
    "KD 树也就不比逐点扫描快了。",
)
figure, axes = plt.subplots(num="kdtree")
axes.semilogx(DIMENSIONS, 100 * np.array(shares), "o-")
axes.set(xlabel=DIMENSION, ylabel=tr("points read (%)", "读取的点（%）"))
plt.show()

# The digits have 64 pixels. PCA sits inside the pipeline, so each fold fits its own, and the
# number of components is chosen before any test image is looked at.
X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.2, stratify=y, random_state=42
)
plain = KNeighborsClassifier(K)
reduced = {n: make_pipeline(PCA(n, random_state=0), KNeighborsClassifier(K)) for n in COMPONENTS}
plain_cv = cross_val_score(plain, X_train, y_train).mean()
cv = {n: cross_val_score(model, X_train, y_train).mean() for n, model in reduced.items()}
best = min(n for n in cv if cv[n] >= max(cv.values()) - 0.01)
table(
    tr(f"Digits, k = {K}: cross-validated accuracy", f"手写数字，k = {K}：交叉验证准确率"),
    [tr("PCA components", "主成分个数"), tr("accuracy", "准确率")],
    [[n, f"{score:.2%}"] for n, score in cv.items()],
)
say(
    f"We take {best}: the fewest components within one percentage point of the best.",
    f"选用 {best} 个主成分：与最高准确率相差不超过一个百分点的最小个数。",
)


def on_the_test_set(model):
    right = (model.fit(X_train, y_train).predict(X_test) == y_test).sum()
    return [f"{right}/{len(y_test)}", f"{right / len(y_test):.2%}"]


table(
    tr("The test set, before and after PCA", "PCA 前后在测试集上的表现"),
    ["", DIMENSION, tr("right", "正确"), tr("accuracy", "准确率")],
    [
        [tr("All pixels", "全部像素"), X.shape[1], *on_the_test_set(plain)],
        [tr("After PCA", "PCA 之后"), best, *on_the_test_set(reduced[best])],
    ],
)
say(
    "Unlike random points, real images lie close to a space of few dimensions. PCA finds it, so "
    "each distance costs less and little accuracy is lost. Too few components lose a lot.",
    "与随机点不同，真实图像集中在一个低维空间附近。PCA 能找到它，于是每次算距离更省，"
    "准确率也几乎不变。但主成分太少时，准确率会明显下降。",
)
figure, axes = plt.subplots(num="pca")
axes.plot(list(cv), [100 * score for score in cv.values()], "o-", label=tr("After PCA", "PCA 之后"))
axes.axhline(100 * plain_cv, linestyle="--", color="grey", label=tr("All pixels", "全部像素"))
axes.set(xlabel=tr("PCA components", "主成分个数"))
axes.set(ylabel=tr("cross-validated accuracy (%)", "交叉验证准确率（%）"))
axes.legend()
plt.show()
