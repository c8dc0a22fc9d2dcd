from functools import partial

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()
reference = catalogue.reference

# No probe has a tie or a constant column: the checks that blame those mistakes find them in any
# spelling, and here they would only blur the other mistakes.


@catalogue.probes("zscore_fit")
def tables(rng):
    yield ([[1, 10], [5, 30]],)
    yield ([[0], [6]],)
    yield ([[1, 2, 9], [4, 8, 2]],)
    yield (np.array([[1, 9], [2, 0], [8, 4]]),)
    yield ([[0.5, 9.0], [7.0, 2.0], [3.0, -4.5]],)
    for shape in (3, 3), (4, 2), (2, 4), (5, 3):
        yield (rng.permutation(np.arange(-40, 40, 3.5))[: np.prod(shape)].reshape(shape),)
    yield ([[0, 5], [1, 9]],)  # these two have a deviation below 1
    yield ([[1.5], [2.0], [3.25]],)


@catalogue.probes("zscore_apply")
def tables_and_statistics(rng):
    yield [[5, 10], [4, 40]], [3, 20], [2, 10]
    for (X,) in tables(rng):
        columns = len(X[0])
        yield X, rng.permutation(9)[:columns].tolist(), [4, 5, 3, 8][:columns]


def scattered(rng, rows, columns):
    return rng.uniform(-9, 9, (rows, columns)).round(2)


def noting_partitions(function, *args):
    """Sets NumPy's complaint about a partition apart from a too strict check of k."""
    try:
        return function(*args)
    except ValueError as error:
        if "kth(" not in str(error):
            raise
        return "kth out of bounds"


@catalogue.probes("k_nearest", observe=noting_partitions)
def searches(rng):
    yield [[5], [1], [3]], [0], 2, 2
    yield [[5], [2], [3]], [2], 1, 2
    yield [[5, 1], [1, 2], [3, 3]], [3, 3], 2, 2
    yield [[3, 3], [5, 0]], [0, 0], 1, 1
    yield [[5, 0], [3, -3]], [0, 0], 2, 2
    yield [[0.9], [0.2], [0.5]], [0], 3, 1
    for rows, columns, k, p in (
        (6, 2, 5, 1), (7, 3, 7, 2), (8, 3, 6, 3), (9, 4, 8, 1), (9, 3, 7, 2), (9, 5, 8, 4),
        (5, 5, 4, 3), (12, 2, 11, 2),
    ):  # fmt: skip
        yield scattered(rng, rows, columns), scattered(rng, 1, columns)[0], k, p
    for _ in range(2):  # on fewer rows, NumPy's partition may happen to sort them all
        yield rng.permutation(600)[:, None] * 1.0, [-1], 300, 2


@catalogue.probes("knn_predict", observe=noting_partitions)
def elections(rng):
    X = [[1], [4], [6]]
    yield X, [0, 1, 1], [[0]], 3, 2, "distance"
    yield X, [1, 0, 0], [[0], [7]], 1, 2, "uniform"
    yield X, [7, 2, 2], [[0]], 3, 2, "uniform"
    yield X, ["b", "a", "c"], X, 1, 2, "uniform"
    yield X, [2, 0, 1], X, 1, 2, "uniform"
    yield [[3, 3], [5, 0]], [0, 1], [[0, 0]], 1, 1, "uniform"
    yield [[2, 2], [7, 0], [0, 7.5]], [0, 1, 1], [[0, 0]], 3, 1, "distance"
    yield [[4, 4], [10.5, 0], [0, 11]], [0, 1, 1], [[0, 0]], 3, 3, "distance"
    for labels, k, p, weights in (
        ((1, 0), 3, 2, "uniform"), ((0, 1), 5, 1, "uniform"), ((9, 2), 3, 3, "uniform"),
        ((3, 0, 2, 1), 1, 1, "uniform"), (("spam", "ham"), 3, 2, "uniform"),
        ((2, 0, 1), 4, 2, "distance"), ((1, 2, 0), 5, 1, "distance"), ((2, 1, 0), 6, 3, "distance"),
        ((5, 9, 2), 7, 2, "distance"), ((1, 0, 2), 8, 4, "distance"), ((0, 2, 1), 5, 3, "distance"),
        (("b", "c", "a"), 5, 2, "distance"), ((1, -1), 3, 1, "distance"),
    ):  # fmt: skip
        y = np.resize(labels, 10).tolist()
        yield scattered(rng, 10, 3), y, scattered(rng, 16, 3), k, p, weights


# Each function below is right until one of its steps is replaced.


def fit(X, mean=lambda X: X.mean(axis=0), spread=lambda X: X.std(axis=0), constant=1.0):
    X = np.asarray(X, dtype=float)
    return mean(X), np.where(spread(X) == 0, constant, spread(X))


def minkowski(differences, p):
    return np.sum(abs(differences) ** p, axis=1) ** (1 / p)


def ranked(distances):
    return np.argsort(distances, kind="stable")


def first(distances, k):
    return ranked(distances)[:k]


def inverse(distances):
    return 1 / distances if distances.all() else 1.0 * (distances == 0)


def tally(labels, votes):
    classes, positions = np.unique(labels, return_inverse=True)
    return classes, np.bincount(positions, votes)


def plurality(labels, votes, y):
    classes, totals = tally(labels, votes)
    return classes[totals.argmax()]


def nearest(X, query, k, p=2, *, measure=minkowski, pick=first, dtype=float):
    if not 1 <= k <= len(X):
        raise ValueError
    return pick(measure(np.subtract(X, query, dtype=dtype), p), k)


def predict(
    X, y, queries, k, p=2, weights="uniform", *,
    measure=minkowski, pick=first, dtype=float, remeasure=None, weigh=inverse, elect=plurality,
):  # fmt: skip
    y, winners = np.asarray(y), []
    for query in queries:
        differences = np.subtract(X, query, dtype=dtype)
        rows = pick(distances := measure(differences, p), k)
        near = remeasure(differences, rows, p) if remeasure else distances[rows]
        votes = weigh(near) if weights == "distance" else np.ones(len(rows))
        winners.append(elect(y[rows], votes, y))
    return winners


def first_met(labels, votes, y):
    """As Counter.most_common breaks a tie."""
    return max(labels, key=lambda label: votes[labels == label].sum())


def in_fit(mistake, **steps):
    mistake.on("zscore_fit")(partial(fit, **steps))


def in_vote(mistake, **steps):
    mistake.on("knn_predict")(partial(predict, **steps))


def in_search(mistake, **steps):
    mistake.on("k_nearest")(partial(nearest, **steps))
    in_vote(mistake, **steps)
    if "dtype" not in steps:  # which only a check, and no probe, can show
        in_vote(mistake, **steps, elect=first_met)  # the slip that most often comes with another


sample_std = catalogue.mistake(
    "sample-std",
    "You divide the squared deviations by n − 1, which gives the sample standard deviation. "
    "Standardising uses the population one, which divides by n.",
    "你把离差平方和除以了 n − 1，得到的是样本标准差。标准化用的是总体标准差，应当除以 n。",
)
in_fit(sample_std, spread=lambda X: X.std(axis=0, ddof=1))

variance = catalogue.mistake(
    "variance-not-std",
    "Your scale is the variance. Its square root, the standard deviation, is what has the same "
    "unit as the column.",
    "你的 scale 是方差。还要开平方得到标准差，它的单位才与这一列相同。",
)
in_fit(variance, spread=lambda X: X.var(axis=0))
in_fit(variance, spread=lambda X: X.var(axis=0, ddof=1))

squares_scale = catalogue.mistake(
    "variance-not-std",
    "You square the scale, or take its root. It is already the standard deviation, so divide by "
    "it as it is.",
    "你对 scale 做了平方或开方。它本身就是标准差，直接除以它即可。",
)
for power in (2, 0.5):
    squares_scale.on("zscore_apply")(
        lambda X, mean, scale, power=power: np.subtract(X, mean) / np.power(scale, power)
    )

wrong_axis = catalogue.mistake(
    "wrong-axis",
    "Your statistics belong to rows, or to the whole table. A feature is a column, so each column "
    "needs a mean and a scale of its own.",
    "你的统计量是按行或按整张表来算的。一个特征是一列，所以每一列都要有自己的均值和 scale。",
)
for axis in (1, None):
    in_fit(wrong_axis, mean=partial(np.mean, axis=axis), spread=partial(np.std, axis=axis))
    in_fit(wrong_axis, mean=partial(np.mean, axis=axis))
    in_fit(wrong_axis, spread=partial(np.std, axis=axis))
in_fit(
    wrong_axis,
    mean=lambda X: np.full(X.shape[1], X.mean()),
    spread=lambda X: np.full(X.shape[1], X.std()),
)
in_fit(wrong_axis, spread=lambda X: np.full(X.shape[1], X.std()))


@wrong_axis.on("zscore_apply")
def statistics_by_row(X, mean, scale):
    return [(np.asarray(row) - mean[i]) / scale[i] for i, row in enumerate(X)]


@wrong_axis.on("zscore_apply")
def transposed_table(X, mean, scale):
    return reference.zscore_apply(np.transpose(X), mean, scale).T


sums_columns = catalogue.mistake(
    "wrong-axis",
    "You add the differences down each column, which gives one number per feature. A distance "
    "belongs to a row, so add along each row.",
    "你是沿着列求和的，得到的是每个特征一个数。每个距离对应一行，应当在每一行内求和。",
)
in_search(sums_columns, measure=lambda d, p: minkowski(d.T, p))

constant_column = catalogue.mistake(
    "constant-column",
    "A column whose values are all equal has standard deviation 0, so its scale must be exactly 1. "
    "Every other column keeps its own, with no epsilon or threshold.",
    "所有值都相同的列标准差为 0，它的 scale 必须恰好是 1。"
    "其余各列都保留自己的标准差，不要加极小量，也不要设阈值。",
)
in_fit(constant_column, constant=0.0)
in_fit(constant_column, spread=lambda X: X.std(axis=0) + 1e-8)
in_fit(constant_column, spread=lambda X: X.std(axis=0).clip(1))

refits = catalogue.mistake(
    "refits-statistics",
    "You compute statistics from X instead of using the given ones. New data must be scaled as the "
    "training data was, or the two cannot be compared.",
    "你根据 X 重新计算了统计量，而没有用传入的那一组。"
    "新数据必须按训练数据的统计量来缩放，否则两者无法比较。",
)
for refitted in (
    lambda X, mean, scale: fit(X),
    lambda X, mean, scale: (np.mean(X, axis=0), np.std(X, axis=0, ddof=1)),
    lambda X, mean, scale: (fit(X)[0], scale),
    lambda X, mean, scale: (mean, fit(X)[1]),
):
    refits.on("zscore_apply")(
        lambda X, *given, f=refitted: reference.zscore_apply(X, *f(X, *given))
    )

truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off: somewhere a value becomes an integer, perhaps by being stored in an "
    "array that took its type from integer input.",
    "小数部分被截掉了：某处的值被转换成了整数，可能是因为存进了沿用整数输入类型的数组。",
)
for cut in (
    lambda result, X: np.asarray(result).astype(np.asarray(X).dtype),
    lambda result, X: np.trunc(result),
    lambda result, X: np.floor(result),
):
    truncation.on("zscore_fit")(lambda X, cut=cut: cut(fit(X), X))
    truncation.on("zscore_apply")(lambda X, *s, cut=cut: cut(reference.zscore_apply(X, *s), X))
in_search(truncation, measure=lambda d, p: np.trunc(minkowski(d, p)))

farthest_first = catalogue.mistake(
    "farthest-first",
    "You take the rows from the far end of the order. Neighbours have the smallest distances, "
    "and the nearest comes first.",
    "你是从远的一端开始取的。近邻是距离最小的那些行，而且最近的排在最前面。",
)
in_search(farthest_first, pick=lambda d, k: first(-d, k))
farthest_first.on("k_nearest")(partial(nearest, pick=lambda d, k: ranked(d)[-k:]))
farthest_first.on("k_nearest")(partial(nearest, pick=lambda d, k: first(d, k)[::-1]))

skips_nearest = catalogue.mistake(
    "skips-nearest",
    "You leave out the nearest row, as if it were the query itself. Every training row can be a "
    "neighbour, even one at distance 0.",
    "你跳过了最近的那一行，好像它就是查询点本身。每个训练样本都可以是近邻，距离为 0 的也不例外。",
)
in_search(skips_nearest, pick=lambda d, k: first(d, k + 1)[1:])
in_search(skips_nearest, pick=lambda d, k: ranked(d)[np.arange(1, k + 1)])
in_search(skips_nearest, pick=lambda d, k: first(d, k)[1:])
in_search(skips_nearest, pick=lambda d, k: ranked(d)[np.sum(d == 0) :][:k])

off_by_one = catalogue.mistake(
    "off-by-one-k",
    "You take one neighbour too many or too few. Slices and ranges start at 0 and stop before "
    "their end, so stopping at k gives exactly k.",
    "你多取或少取了一个近邻。切片和 range 从 0 开始且不含终点，所以到 k 为止正好是 k 个。",
)
in_search(off_by_one, pick=lambda d, k: first(d, k + 1))
in_search(off_by_one, pick=lambda d, k: ranked(d)[np.arange(k + 1)])
in_search(off_by_one, pick=lambda d, k: first(d, k - 1))
in_search(off_by_one, pick=lambda d, k: first(d, max(k - 1, 1)))

partition = catalogue.mistake(
    "partition-misuse",
    "Partitioning is not sorting: it leaves the nearest rows in no particular order, and its "
    "position counts from 0, so it cannot be the number of rows.",
    "partition 不是排序：它不保证最近的几行有序，而且它的位置参数从 0 算起，不能等于行数。",
)
for pick in (
    lambda d, k: np.argpartition(d, k)[:k],
    lambda d, k: np.argpartition(d, k - 1)[:k],
    lambda d, k: np.argpartition(d, min(k, len(d) - 1))[:k],
    lambda d, k: np.argpartition(d, k)[:k] if k < len(d) else ranked(d),
    lambda d, k: sorted(np.argpartition(d, k)[:k], key=lambda row: d[row]),
):
    partition.on("k_nearest")(partial(nearest, pick=pick))
in_vote(partition, pick=lambda d, k: np.argpartition(d, k)[:k])

ignores_p = catalogue.mistake(
    "ignores-p",
    "You measure the same distance whatever p is. It has to reach every place where a distance "
    "is computed.",
    "不论 p 是多少，你用的都是同一种距离。凡是计算距离的地方都要用到 p。",
)
in_search(ignores_p, measure=lambda d, p: minkowski(d, 2))
in_search(ignores_p, measure=lambda d, p: minkowski(d, 1))
in_search(ignores_p, measure=lambda d, p: minkowski(d, min(p, 2)))
in_vote(ignores_p, remeasure=lambda d, rows, p: minkowski(d[rows], 2))
in_vote(
    ignores_p,
    measure=lambda d, p: minkowski(d, 2),
    remeasure=lambda d, rows, p: minkowski(d[rows], p),
)

missing_abs = catalogue.mistake(
    "missing-abs",
    "You use the differences with their signs, so for an odd p steps in opposite directions "
    "cancel. Each one has to count by its size.",
    "你直接使用了带符号的差值，p 为奇数时方向相反的差会互相抵消。每一项都应当按绝对值计算。",
)
for sign in (1, -1):
    in_search(missing_abs, measure=lambda d, p, s=sign: np.sum((s * d) ** p, axis=1) ** (1 / p))
    in_search(missing_abs, measure=lambda d, p, s=sign: np.sum((s * d) ** p, axis=1))

abs_after_sum = catalogue.mistake(
    "abs-after-sum",
    "You take the absolute value of the sum, by when opposite differences have already cancelled. "
    "Take it of each difference first.",
    "你是先求和再取绝对值，这时方向相反的差已经互相抵消了。应当先对每个差取绝对值。",
)
in_search(abs_after_sum, measure=lambda d, p: abs(np.sum(d**p, axis=1)) ** (1 / p))
in_search(abs_after_sum, measure=lambda d, p: abs(np.sum(d, axis=1)))

skips_last = catalogue.mistake(
    "skips-last-coordinate",
    "The last column is left out of the distance. These rows hold no label at the end.",
    "计算距离时漏掉了最后一列。这里每一行的末尾并没有标签。",
)
in_search(skips_last, measure=lambda d, p: minkowski(d[:, :-1], p))

missing_root = catalogue.mistake(
    "missing-root",
    "Your weights come from the distance to the power p, as its root is never taken. That picks "
    "the right neighbours, but gives the nearest too much say.",
    "你没有开方，权重是由距离的 p 次方算出来的。这样选出的近邻没错，但最近的近邻分量过重了。",
)
in_vote(missing_root, measure=lambda d, p: minkowski(d, p) ** p)

fixed_root = catalogue.mistake(
    "fixed-root",
    "Your weights come from a square root whatever p is. The root has to undo the power, so it "
    "depends on p too.",
    "计算权重时，不论 p 是多少你都在开平方。开方是为了抵消乘方，所以次数也要随 p 变化。",
)
in_vote(fixed_root, measure=lambda d, p: minkowski(d, p) ** (p / 2))

overflow = catalogue.mistake(
    "integer-overflow",
    "NumPy's integers wrap around, without a warning, once a power passes about 9e18. "
    "Turn the rows into floats before raising to p.",
    "乘方一旦超过约 9e18，NumPy 的整数就会悄悄溢出。请先把数据转换成浮点数再乘方。",
)
in_search(overflow, dtype=None)

negative_under_root = catalogue.mistake(
    "negative-under-root",
    "Between rows that are almost equal, rounding makes |a|² + |b|² − 2a·b slightly negative. "
    "Its root is NaN, which is sorted last.",
    "两行几乎相同时，舍入误差会使 |a|² + |b|² − 2a·b 略小于 0，开方后成了 NaN，排序时被放到最后。",
)


def unclipped_gram(X, query):
    """A measure that ignores the exact differences it is handed."""
    X, query = np.asarray(X, dtype=float), np.asarray(query, dtype=float)
    squares = np.sum(X**2, axis=1) + query @ query - 2 * X @ query
    return lambda d, p: np.sqrt(squares) if p == 2 else minkowski(d, p)


@negative_under_root.on("k_nearest")
def nearest_by_gram(X, query, k, p=2):
    return nearest(X, query, k, p, measure=unclipped_gram(X, query))


@negative_under_root.on("knn_predict")
def predict_by_gram(X, y, queries, *rest, **named):
    return [predict(X, y, [q], *rest, **named, measure=unclipped_gram(X, q))[0] for q in queries]


tied_rows = catalogue.mistake(
    "tie-rule",
    "Rows at equal distance must all be kept, with the lower index first. That takes a stable "
    "sort, which NumPy's default one is not.",
    "距离相同的行都要保留，而且下标小的排在前面。这需要稳定排序，而 NumPy 默认的排序并不稳定。",
)
tied_votes = catalogue.mistake(
    "tie-rule",
    "You break a tie in another way than the stated one. Equal votes go to the smallest label, "
    "not the first one met, and equal distances go to the lower index.",
    "你处理平局的方式与规定不同。票数相同时取最小的标签，而不是最先遇到的；距离相同时取下标小的行。",
)
for pick in (lambda d, k: np.argsort(d)[:k], lambda d, k: ranked(-d)[::-1][:k]):
    tied_rows.on("k_nearest")(partial(nearest, pick=pick))
    in_vote(tied_votes, pick=pick)
in_vote(tied_votes, elect=first_met)
in_vote(tied_votes, elect=lambda labels, v, y: max((v[labels == c].sum(), c) for c in labels)[1])

ignores_weights = catalogue.mistake(
    "ignores-weights",
    'You vote the same way whatever weights is. Each neighbour counts 1 with "uniform", and '
    '1 / d with "distance".',
    "不论 weights 是什么，你的投票方式都一样。"
    '"uniform" 时每个近邻计 1 票，"distance" 时计 1 / d 票。',
)
in_vote(ignores_weights, weigh=np.ones_like)
in_vote(ignores_weights, weigh=np.ones_like, elect=first_met)


@ignores_weights.on("knn_predict")
def always_weighted(X, y, queries, k, p=2, weights="uniform"):
    return predict(X, y, queries, k, p, "distance")


not_inverted = catalogue.mistake(
    "weights-not-inverted",
    "You weigh a vote by the distance itself, so the farthest neighbour has the most say. "
    "A nearer one must count more.",
    "你直接用距离作为权重，结果越远的近邻分量越重。应当是越近分量越重。",
)
in_vote(not_inverted, weigh=lambda d: d)

zero_distance = catalogue.mistake(
    "zero-distance",
    'Distance 0 needs a case of its own: with weights="distance", the neighbours at exactly 0 vote '
    "alone, once each. Neither 1 / 0, an epsilon nor the first match alone does that.",
    '距离为 0 需要单独处理：weights="distance" 时，只由距离恰好为 0 的近邻投票，每个一票。'
    "直接除以 0、加极小量或只看第一个重合点，都做不到这一点。",
)
in_vote(zero_distance, weigh=lambda d: 1 / d)
in_vote(zero_distance, weigh=lambda d: 1 / (d + 1e-12))
in_vote(zero_distance, weigh=lambda d: 1 / d if d.all() else np.eye(len(d))[0])

largest_label = catalogue.mistake(
    "largest-label",
    "You return the largest label among the neighbours, whatever its votes. Without a key, max "
    "compares the labels themselves.",
    "你返回的是近邻中最大的标签，而没有看票数。不指定 key 时，max 比较的是标签本身。",
)
in_vote(largest_label, elect=lambda labels, votes, y: max(labels))

fewest_votes = catalogue.mistake(
    "fewest-votes",
    "You return the label with the fewest votes. Distances should be small, but the winner's total "
    "is the largest.",
    "你返回的是得票最少的标签。距离是越小越好，票数却是最多的获胜。",
)
for order in sorted, list:
    in_vote(fewest_votes, elect=lambda c, v, y, f=order: min(f(c), key=lambda a: v[c == a].sum()))


def least_of_all(labels, votes, y, every_class):
    """As `bincount(...).argmin()`, where a class with no vote at all can win."""
    classes = np.unique(y)
    totals = np.bincount(np.searchsorted(classes, labels), votes, len(classes) * every_class)
    return classes[totals.argmin()]


for every_class in False, True:
    in_vote(fewest_votes, elect=partial(least_of_all, every_class=every_class))

not_added = catalogue.mistake(
    "votes-not-added",
    "Each vote replaces its label's total instead of being added to it, so a label counts once "
    "however many neighbours have it.",
    "每一票都覆盖了该标签的总票数，而不是累加上去，所以不论有几个近邻属于它，都只算一次。",
)
for order in sorted, list:
    in_vote(not_added, elect=lambda c, v, y, f=order: max(f(c), key=lambda a: v[c == a][-1]))

averages = catalogue.mistake(
    "averages-labels",
    "You average the neighbours' labels, as regression would. A label only names a class: "
    "count the votes for each one.",
    "你对近邻的标签取了平均，那是回归的做法。标签只是类别的名字，应当统计每个类别的票数。",
)
for whole in (float, round, int, lambda mean: int(mean + 0.5)):
    in_vote(averages, elect=lambda labels, v, y, f=whole: f(np.average(labels, weights=v)))
    in_vote(averages, elect=lambda labels, v, y, f=whole: f(np.mean(labels)))

returns_index = catalogue.mistake(
    "returns-index-not-label",
    "You return a position, among the classes or the training rows, instead of the label that is "
    "found there.",
    "你返回的是位置（第几个类别或第几个训练样本），而不是那个位置上的标签。",
)
in_vote(returns_index, elect=lambda *vote: np.searchsorted(np.unique(vote[2]), plurality(*vote)))
in_vote(returns_index, elect=lambda labels, votes, y: tally(labels, votes)[1].argmax())


@returns_index.on("knn_predict")
def rows_as_labels(X, y, *rest, **named):
    return predict(X, range(len(y)), *rest, **named)


@returns_index.on("knn_predict")
def nearest_row(X, y, queries, k, p=2, weights="uniform"):
    return predict(X, range(len(y)), queries, 1, p)


mismatch = catalogue.mistake(
    "vote-index-mismatch",
    "A position in one list is used to look up another that is in a different order, so votes "
    "and labels no longer belong together.",
    "你用一个列表里的位置去查另一个顺序不同的列表，票数和标签因此对不上了。",
)
for looked_up in (lambda labels, y: labels, lambda labels, y: np.unique(y), lambda labels, y: y):
    in_vote(mismatch, elect=lambda c, v, y, f=looked_up: f(c, y)[tally(c, v)[1].argmax()])
in_vote(mismatch, elect=lambda labels, votes, y: plurality(y[: len(labels)], votes, y))
in_vote(mismatch, remeasure=lambda d, rows, p: minkowski(d[: len(rows)], p))
in_vote(mismatch, remeasure=lambda d, rows, p: minkowski(d[np.sort(rows)], p))

integers_only = catalogue.mistake(
    "integer-labels-only",
    "You use labels as numbers or as positions in an array. They may be strings, or any integers: "
    "negative, or with gaps.",
    "你把标签当成了数值或数组下标。标签可能是字符串，也可能是任意整数：可以为负，也可以不连续。",
)
in_vote(integers_only, elect=lambda labels, votes, y: np.bincount(labels, votes).argmax())
in_vote(integers_only, elect=lambda *vote: int(plurality(*vote)))
for size in (lambda y: len(set(y)), lambda y: y.max() + 1):

    def by_position(labels, votes, y, size=size):
        totals = np.zeros(size(y))
        np.add.at(totals, labels, votes)
        return totals.argmax()

    in_vote(integers_only, elect=by_position)
