"""Handwritten digits: choose k by cross-validation, and see what scaling and a leak change."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_digits
from sklearn.metrics import (
    ConfusionMatrixDisplay,
    confusion_matrix,
    precision_recall_fscore_support,
)
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from nearbayes.labs.kit import say, table, tr

KS = [1, 3, 5, 7, 9]
WEIGHTS = ["uniform", "distance"]

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.2, stratify=y, random_state=42
)
say(
    f"{len(X_train)} training and {len(X_test)} test images of 8 x 8 pixels.",
    f"训练图像 {len(X_train)} 张，测试图像 {len(X_test)} 张，每张 8 x 8 像素。",
)


def search(X_train, scaler):
    """Try every setting on five folds. The scaler is fitted anew in each fold."""
    model = Pipeline([("scale", scaler), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": KS, "knn__weights": WEIGHTS}
    return GridSearchCV(model, grid, cv=5).fit(X_train, y_train)


leak_free = search(X_train, StandardScaler())
scores = leak_free.cv_results_["mean_test_score"].reshape(len(KS), len(WEIGHTS))
table(
    tr("Grid search: cross-validated accuracy", "网格搜索：交叉验证准确率"),
    ["k", *WEIGHTS],
    [[k, *(f"{score:.2%}" for score in row)] for k, row in zip(KS, scores, strict=True)],
)

# A common error is to scale once, before the search: each validation fold helps to set the scale.
scaler = StandardScaler().fit(X_train)
leaky = search(scaler.transform(X_train), "passthrough")
unscaled = search(X_train, "passthrough")


def summary(found, X_test):
    k, weights = (found.best_params_[key] for key in ("knn__n_neighbors", "knn__weights"))
    return [k, weights, f"{found.best_score_:.2%}", f"{found.score(X_test, y_test):.2%}"]


table(
    tr("Three ways to scale", "三种标准化做法"),
    ["", "k", tr("weights", "权重"), tr("CV", "交叉验证"), tr("test", "测试")],
    [
        [tr("Leak-free: inside each fold", "无泄漏：在每一折内"), *summary(leak_free, X_test)],
        [
            tr("Leaky: before the folds", "有泄漏：在分折之前"),
            *summary(leaky, scaler.transform(X_test)),
        ],
        [tr("Unscaled", "不做标准化"), *summary(unscaled, X_test)],
    ],
)
say(
    "Pixels already share one unit. Z-scoring blows up the nearly blank ones at the edges.",
    "各像素的量纲本来就相同，标准化反而放大了边缘上几乎空白的像素。",
)

predicted = leak_free.predict(X_test)
report = zip(*precision_recall_fscore_support(y_test, predicted), strict=True)
table(
    tr("Report of the leak-free model", "无泄漏模型的分类报告"),
    [tr("digit", "数字"), tr("precision", "精确率"), tr("recall", "召回率"), "F1", "n"],
    [[d, f"{p:.2f}", f"{r:.2f}", f"{f1:.2f}", n] for d, (p, r, f1, n) in enumerate(report)],
)

matrix = confusion_matrix(y_test, predicted)
table(
    tr("Confusion matrix (rows are the true digits)", "混淆矩阵（每行是真实数字）"),
    ["", *range(10)],
    [[digit, *row] for digit, row in enumerate(matrix)],
)
figure, axes = plt.subplots(num="confusion")
ConfusionMatrixDisplay(matrix).plot(ax=axes, cmap="Blues", colorbar=False)
axes.set(xlabel=tr("Predicted digit", "预测的数字"), ylabel=tr("True digit", "真实数字"))
plt.show()
