"""Each wrong implementation is a right model with one of its parts replaced."""

from functools import partial

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()


# Only 0 and 1, and no distant rows: checks of their own blame `not-binarized` and `underflow`.
@catalogue.probes("bernoulli_log_scores")
def present_and_absent(rng):
    # In `mixed` each class of `halves` both has and lacks every word, so nothing meets log(0).
    mixed, halves = [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1]], [1, 1, 0, 0, 0]
    yield [[1], [0], [1]], [0, 1, 1], [[0]]
    yield [[1, 0, 1], [0, 1, 0], [1, 1, 0]], [1, 0, 0], [[1, 0, 0]]
    yield [[1], [0], [1]], [1, 1, 0], [[1], [0]], 2
    yield [[1, 1, 0], [0, 1, 0], [1, 0, 0]], [0, 1, 0], [[0, 1, 1]], 0.5
    for tests, alpha in ([1, 0, 0], 0.25), ([0, 1, 1], 0.5), ([1, 1, 0], 0.1), ([0, 0, 1], 0.75):
        yield mixed, halves, [tests], alpha
    yield mixed, [2, 0, 1, 2, 0], [[1, 0, 1], [0, 1, 0]], 2
    yield mixed, [0, 2, 1, 1, 1], [[1, 1, 0], [0, 0, 0], [1, 0, 0]], 0.25
    yield mixed, ["spam", "spam", "ham", "ham", "ham"], [[1, 0, 1]], 0.5
    yield [[1], [0], [1]], ["a", "b", "b"], [[0]]
    for alpha in 0.01, 0.03:  # scores near 0 show rounding
        yield [[1], [1]], [0, 0], [[1]], alpha


@catalogue.probes("gaussian_log_scores")
def measurements(rng):
    line, plane = [[0], [4], [5], [6], [10]], [[0, 1], [3, -2], [4, 2], [5, 7], [9, 4]]
    yield [[0], [4], [4], [10]], [0, 0, 1, 1], [[3]]
    yield line, [0, 0, 1, 1, 1], [[3]]
    yield line, [1, 1, 1, 0, 0], [[7], [4]]
    yield line, [1, 0, 1, 0, 0], [[2]]
    yield plane, [0, 0, 1, 1, 1], [[2, 3]]
    yield plane, [1, 0, 1, 0, 1], [[5, 0], [1, 1]]
    yield plane, [0, 1, 1, 0, 0], [[4, 1], [6, 2], [3, 3]]
    yield [*plane, [1, 5], [7, 0]], [2, 0, 1, 2, 0, 1, 2], [[4, 3], [2, 2]]
    yield line, ["spam", "spam", "ham", "ham", "ham"], [[5]]
    yield plane, ["a", "b", "a", "b", "b"], [[3, 2]]
    yield [[0], [0], [1], [5]], [0, 0, 1, 1], [[0]]
    yield [[1], [6], [0], [0], [0]], [0, 0, 1, 1, 1], [[0]]
    for width in 0.8, 0.82:  # scores near 0 show rounding
        yield [[0], [width]], [0, 0], [[0.4]]


def scores(
    X_train,
    y_train,
    log_likelihoods,
    order=lambda labels: sorted(set(labels)),
    learn_from=lambda rows, X: rows,
    log_prior=lambda share, K: np.log(share),
    total=lambda terms: terms.sum(axis=1),
    finish=np.column_stack,
):
    """`log_likelihoods` turns one class's rows into a term for each test row and feature."""
    X, classes, columns = np.asarray(X_train, dtype=float), order(y_train), []
    for label in classes:
        rows = X[np.equal(y_train, label)]
        terms = log_likelihoods(learn_from(rows, X))
        columns.append(log_prior(len(rows) / len(X), len(classes)) + total(terms))
    return finish(columns)


# Both are right, but they break down in different places once P is not between 0 and 1.
TERMS = (
    lambda x, p: x * np.log(p) + (1 - x) * np.log(1 - p),
    lambda x, p: np.log(np.where(x, p, 1 - p)),
)


def bernoulli(
    X_train,
    y_train,
    X_test,
    alpha=1.0,
    binarize=lambda X: np.greater(X, 0),
    smooth=lambda c, n, a, N: (c + a) / (n + 2 * a),
    term=TERMS[0],
    **parts,
):
    """`smooth` takes a class's rows with each word, its rows, alpha, and all training rows."""

    def log_likelihoods(rows):
        p = smooth(binarize(rows).sum(axis=0), len(rows), alpha, len(y_train))
        return term(binarize(X_test), p)

    return scores(X_train, y_train, log_likelihoods, **parts)


def gaussian(
    X_train,
    y_train,
    X_test,
    epsilon=1e-9,
    mean=lambda rows: rows.mean(axis=0),
    variance=lambda rows, X, y, e: rows.var(axis=0) + e,
    term=lambda gap, v: -np.log(2 * np.pi * v) / 2 - gap**2 / (2 * v),
    **parts,
):
    def log_likelihoods(rows):
        spread = variance(rows, np.asarray(X_train), np.asarray(y_train), epsilon)
        return term(X_test - mean(rows), spread)

    return scores(X_train, y_train, log_likelihoods, **parts)


def register(mistake, models, part, *versions, **other_parts):
    for model in models:
        for version in versions:
            function = partial(model, **{part: version}, **other_parts)
            mistake.on(f"{model.__name__}_log_scores")(function)


BERNOULLI, GAUSSIAN, BOTH = [bernoulli], [gaussian], [bernoulli, gaussian]

register(
    catalogue.mistake(
        "ignores-prior",
        "The prior is missing from your scores. Each one starts from the logarithm of its class's "
        "share of the training rows.",
        "你的得分里缺少先验。每个得分都应当从对数先验加起，先验是该类别的样本在训练集中的占比。",
    ),
    BOTH,
    "log_prior",
    lambda share, K: 0,
)
register(
    catalogue.mistake(
        "uniform-prior",
        "You give every class the same prior. A class's prior is its share of the training rows.",
        "你给每个类别设了相同的先验。先验应当是该类别的样本在训练集中所占的比例。",
    ),
    BOTH,
    "log_prior",
    lambda share, K: -np.log(K),
)
register(
    catalogue.mistake(
        "prior-not-logged",
        "You add the prior as a plain probability. The other terms are logarithms, so it has to "
        "be one too.",
        "你把先验当作普通概率直接加了上去。其余各项都是对数，先验也要取对数。",
    ),
    BOTH,
    "log_prior",
    lambda share, K: share,
)
register(
    catalogue.mistake(
        "first-seen-class-order",
        "Your classes come in the order in which their labels first appear. They must be sorted.",
        "你的类别是按标签首次出现的顺序排列的，应当按标签从小到大排列。",
    ),
    BOTH,
    "order",
    dict.fromkeys,
)
register(
    catalogue.mistake(
        "integer-labels-only",
        "You treat the labels as the numbers 0, 1, 2 and so on. They may be any integers or "
        "strings, so take the classes from the labels themselves.",
        "你把标签当成了 0、1、2 这样的编号。标签可以是任意整数或字符串，类别要从标签本身得出。",
    ),
    BOTH,
    "order",
    lambda labels: range(max(labels) + 1),
)
register(
    catalogue.mistake(
        "transposed",
        "Your rows and columns are swapped. Each test row has one row, and each class one column.",
        "你把行和列弄反了。每个测试样本应当占一行，每个类别占一列。",
    ),
    BOTH,
    "finish",
    np.array,
)
register(
    catalogue.mistake(
        "wrong-log-base",
        "You take logarithms to base 2 or 10. The scores are natural logarithms.",
        "你用的是以 2 或 10 为底的对数，而得分应当使用自然对数。",
    ),
    BOTH,
    "finish",
    lambda columns: np.column_stack(columns) / np.log(2),
    lambda columns: np.column_stack(columns) / np.log(10),
)
register(
    truncation := catalogue.mistake(
        "integer-truncation",
        "Fractions are cut off: somewhere a value is stored in an integer array.",
        "小数部分被截掉了：某处的值被存进了整数数组。",
    ),
    BOTH,
    "finish",
    lambda columns: np.trunc(np.column_stack(columns)),
)
register(truncation, GAUSSIAN, "mean", lambda rows: np.trunc(rows.mean(axis=0)))
register(
    catalogue.mistake(
        "underflow",
        "You compute a probability or density first and take its logarithm afterwards. A very "
        "small one is rounded to 0 on the way, so work with logarithms from the start.",
        "你先算出概率或密度再取对数，而很小的值在此之前就已下溢为 0。请从一开始就用对数计算。",
    ),
    BOTH,
    "total",
    lambda terms: np.log(np.exp(terms).prod(axis=1)),
)

register(
    catalogue.mistake(
        "ignores-absent-words",
        "You score only the words that are present. In the Bernoulli model an absent word is "
        "evidence too, with probability 1 − P.",
        "你只计入了出现的词。在伯努利模型中，没有出现的词也是证据，它的概率是 1 − P。",
    ),
    BERNOULLI,
    "term",
    lambda x, p: x * np.log(p),
)
register(
    catalogue.mistake(
        "not-binarized",
        "Values above 1 are not treated like 1. The Bernoulli model asks only whether a word is "
        "present, in the training rows and in the test rows alike.",
        "大于 1 的值没有被当作 1 处理。伯努利模型只关心一个词是否出现，训练集和测试集都是如此。",
    ),
    BERNOULLI,
    "binarize",
    np.asarray,
    lambda X: np.equal(X, 1),
)
register(
    catalogue.mistake(
        "multinomial-denominator",
        "Your denominator borrows from the multinomial model. Here a word is either present or "
        "absent in each row, so it is the class's number of rows plus 2 alpha.",
        "你的分母套用了多项式模型。这里每个词在一个样本中只有出现和不出现两种情况，"
        "所以分母是该类别的样本数加 2 倍的 alpha。",
    ),
    BERNOULLI,
    "smooth",
    lambda c, n, a, N: (c + a) / (n + a * len(c)),
    lambda c, n, a, N: (c + a) / (c.sum() + a * len(c)),
    lambda c, n, a, N: (c + a) / (c.sum() + 2 * a),
)
register(
    catalogue.mistake(
        "denominator-not-smoothed",
        "You added alpha to the count but nothing to the number of rows, so P can exceed 1.",
        "你给分子加了 alpha，分母却没有相应增加，所以 P 可能大于 1。",
    ),
    BERNOULLI,
    "term",
    *TERMS,
    smooth=lambda c, n, a, N: (c + a) / n,
)
register(
    catalogue.mistake(
        "numerator-not-smoothed",
        "You enlarged the denominator but did not add alpha to the count, so P can still be 0.",
        "你增大了分母，却没有给分子加上 alpha，所以 P 仍然可能是 0。",
    ),
    BERNOULLI,
    "term",
    *TERMS,
    smooth=lambda c, n, a, N: c / (n + 2 * a),
)
register(
    catalogue.mistake(
        "adds-alpha-once",
        "You add alpha to the denominator only once. Present and absent each gain alpha.",
        "你在分母中只加了一次 alpha。出现和不出现两种情况要各加一次。",
    ),
    BERNOULLI,
    "smooth",
    lambda c, n, a, N: (c + a) / (n + a),
)
register(
    catalogue.mistake(
        "ignores-alpha",
        "You smooth by a fixed amount, or not at all, instead of by the alpha that you are given. "
        "It belongs in both the numerator and the denominator.",
        "你没有使用传入的 alpha，而是加了固定的数，或者根本没有平滑。分子和分母都要用到 alpha。",
    ),
    BERNOULLI,
    "smooth",
    lambda c, n, a, N: (c + 1) / (n + 2),
    lambda c, n, a, N: (c + 1) / (n + 2 * a),
    lambda c, n, a, N: c / n,
)
register(
    catalogue.mistake(
        "alpha-not-times-vocabulary",
        "You add 2 to the denominator whatever alpha is. Present and absent each gain alpha, so "
        "it gains 2 times alpha.",
        "不论 alpha 是多少，你都在分母中加 2。出现和不出现各增加 alpha，分母应当加 2 倍的 alpha。",
    ),
    BERNOULLI,
    "smooth",
    lambda c, n, a, N: (c + a) / (n + 2),
)
register(
    pools := catalogue.mistake(
        "pools-classes",
        "You count the rows of all classes together. Each class's P comes from its own rows alone.",
        "你把所有类别的样本合在一起统计了。每个类别的 P 只能由它自己的样本算出。",
    ),
    BERNOULLI,
    "smooth",
    lambda c, n, a, N: (c + a) / (N + 2 * a),
)
register(pools, BERNOULLI, "learn_from", lambda rows, X: X)

register(
    catalogue.mistake(
        "sample-std",
        "You use the sample variance, which divides by one less than the number of rows. "
        "This model uses the population variance.",
        "你用的是样本方差（除以样本数减 1），而这个模型使用总体方差（除以样本数）。",
    ),
    GAUSSIAN,
    "variance",
    lambda rows, X, y, e: rows.var(axis=0, ddof=1) + e,
)
std_not_variance = catalogue.mistake(
    "std-not-variance",
    "You mix up the variance and the standard deviation, its square root. Both terms of the log "
    "density take the variance.",
    "你混淆了方差和标准差（方差的平方根）。对数密度的两项用的都是方差。",
)
register(
    std_not_variance,
    GAUSSIAN,
    "variance",
    lambda rows, X, y, e: rows.std(axis=0) + e,
    lambda rows, X, y, e: (rows.var(axis=0) + e) ** 2,
)
register(
    std_not_variance,
    GAUSSIAN,
    "term",
    lambda gap, v: -np.log(2 * np.pi * v**0.5) / 2 - gap**2 / (2 * v**0.5),
    lambda gap, v: -np.log(2 * np.pi * v**0.5) / 2 - gap**2 / (2 * v),
    lambda gap, v: -np.log(2 * np.pi * v) / 2 - gap**2 / (2 * v**0.5),
    lambda gap, v: -np.log(2 * np.pi * v**2) / 2 - gap**2 / (2 * v),
    lambda gap, v: -np.log(2 * np.pi * v) / 2 - gap**2 / (2 * v**2),
)
register(
    catalogue.mistake(
        "missing-normalizer",
        "The term −ln(2π·var)/2, or a part of it, is missing. It makes the density integrate to "
        "1, and it keeps a widely spread class from fitting everything.",
        "你漏掉了 −ln(2π·var)/2 这一项或其中的一部分。有了它，密度的积分才是 1，"
        "方差大的类别才不会处处占优。",
    ),
    GAUSSIAN,
    "term",
    lambda gap, v: -(gap**2) / (2 * v),
    lambda gap, v: -np.log(v) / 2 - gap**2 / (2 * v),
    lambda gap, v: -np.log(2 * np.pi) / 2 - gap**2 / (2 * v),
)


def within_classes(X, y, weighted):
    classes = [X[y == label] for label in np.unique(y)]
    weights = [len(rows) if weighted else 1 for rows in classes]
    return np.average([rows.var(axis=0) for rows in classes], axis=0, weights=weights)


register(
    catalogue.mistake(
        "pooled-variance",
        "All your classes share one variance per feature. Each class has its own, from its own "
        "rows.",
        "你让所有类别共用同一组方差。每个类别都应当用自己的样本计算各特征的方差。",
    ),
    GAUSSIAN,
    "variance",
    lambda rows, X, y, e: X.var(axis=0) + e,
    lambda rows, X, y, e: X.var() + e,
    lambda rows, X, y, e: within_classes(X, y, weighted=True) + e,
    lambda rows, X, y, e: within_classes(X, y, weighted=False) + e,
)
wrong_axis = catalogue.mistake(
    "wrong-axis",
    "You take one mean or variance over all of a class's values. Each feature, that is each "
    "column, has its own.",
    "你对一个类别的所有数值只算了一个均值或方差。每个特征（即每一列）都要单独计算。",
)
register(wrong_axis, GAUSSIAN, "mean", np.mean)
for mean in np.mean, partial(np.mean, axis=0):
    register(wrong_axis, GAUSSIAN, "variance", lambda rows, X, y, e: rows.var() + e, mean=mean)
register(
    catalogue.mistake(
        "zero-variance",
        "A feature that is constant within a class has variance 0, and you divide by it or take "
        "its logarithm. Add epsilon to every variance first.",
        "类别内取值不变的特征方差为 0，不能作除数，也不能取对数。请先给每个方差加上 epsilon。",
    ),
    GAUSSIAN,
    "variance",
    lambda rows, X, y, e: rows.var(axis=0),
)
