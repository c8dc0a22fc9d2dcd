import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()


@catalogue.probes("posterior")
def priors_and_likelihoods(rng):
    yield [0.3, 0.7], [[0.8], [0.1]]
    yield [0.2, 0.8], [[0.5, 0.4], [0.1, 0.3]]
    yield [0.6, 0.4], [[0.1, 0.2], [0.5, 0.9]]
    yield [0.3, 0.7], [[0.8, 0.6], [0.1, 0.05]]
    yield [0.9, 0.1], [[0.2, 0.5, 0.1], [0.7, 0.4, 0.6]]
    yield [0.2, 0.5, 0.3], [[0.1, 0.4], [0.3, 0.2], [0.9, 0.5]]
    for words in 2, 3, 3, 4:
        yield [0.5, 0.1, 0.4], (rng.integers(1, 10, (3, words)) / 10).tolist()


@catalogue.probes("smoothed_probability")
def single_counts(rng):
    yield 2, 10, 5
    yield 3, 10, 4
    yield 1, 8, 3
    yield 3, 10, 5, 2
    yield 1, 6, 4, 0.5
    yield 0, 7, 3, 2
    yield 4, 9, 6, 3
    yield 5, 20, 8, 0.25
    yield 6, 11, 7, 0.1
    yield 0, 13, 9, 5
    yield 0, 6, 4


@catalogue.probes("word_probabilities")
def tables(rng):
    yield ([[2, 0, 0], [3, 1, 3]],)
    yield ([[1, 2], [4, 2]],)
    yield [[1, 3], [0, 6]], 2
    yield [[3, 0], [1, 4]], 0.5
    yield [[1, 0, 5], [2, 0, 1]], 2
    yield [[4, 1, 0], [0, 2, 0]], 0.5
    yield [[1.5, 2, 0], [3, 0, 1]], 1
    yield [[1, 2.5], [3, 0], [2, 5]], 3
    yield [[1, 2, 0], [3, 0, 4], [2, 5, 1]], 0.25
    yield [[2, 0, 1, 4], [1, 0, 0, 2]], 1.5
    yield [[5, 1, 2, 3], [1, 1, 0, 2], [0, 3, 3, 1]], 2


def shares(scores):
    return scores / scores.sum()


def on_posterior(mistake, *formulas):
    """Each formula takes the priors and the likelihoods as arrays."""
    for formula in formulas:
        mistake.on("posterior")(lambda p, words, f=formula: f(np.array(p), np.array(words)))


def on_tables(mistake, *formulas):
    """Each formula takes the table of counts, its row totals, V and alpha."""
    for formula in formulas:

        def word_probabilities(counts, alpha=1.0, formula=formula):
            counts = np.asarray(counts, dtype=float)
            return formula(counts, counts.sum(axis=1, keepdims=True), counts.shape[1], alpha)

        mistake.on("word_probabilities")(word_probabilities)


def on_both(mistake, *formulas):
    on_tables(mistake, *formulas)
    for formula in formulas:
        mistake.on("smoothed_probability")(lambda c, n, V, alpha=1.0, f=formula: f(c, n, V, alpha))


on_posterior(
    catalogue.mistake(
        "ignores-prior",
        "The priors play no part in your result, as if every class were equally common. "
        "A class's score is its prior times its likelihoods.",
        "你的结果与先验无关，相当于认为各类别一样常见。每个类别的得分应当是先验乘以各个似然。",
    ),
    lambda prior, words: shares(words.prod(axis=1)),
)
on_posterior(
    catalogue.mistake(
        "not-normalized",
        "Your results do not sum to 1. The scores become probabilities only when each is divided "
        "by the evidence, which is the sum of them all.",
        "你的结果之和不是 1。各个得分要除以边际概率（即所有得分之和），才是后验概率。",
    ),
    lambda prior, words: prior * words.prod(axis=1),
    lambda prior, words: prior * words.prod(axis=1) / words.prod(axis=1).sum(),
    lambda prior, words: prior * words.prod(axis=1) / (prior * words.prod(axis=1)).max(),
)
on_posterior(
    catalogue.mistake(
        "adds-likelihoods",
        "You add probabilities that have to be multiplied. The chance of seeing all the words "
        "together is the product of their likelihoods, and the prior is one more factor.",
        "你把应当相乘的概率加了起来。所有词同时出现的概率是各个似然的乘积，先验也是其中一个因子。",
    ),
    lambda prior, words: shares(prior * words.sum(axis=1)),
    lambda prior, words: shares(prior + words.sum(axis=1)),
    lambda prior, words: shares(prior + words.prod(axis=1)),
    lambda prior, words: shares(prior * (1 + words.sum(axis=1))),
)

wrong_axis = catalogue.mistake(
    "wrong-axis",
    "You mix up rows and columns. Each row is one class and each column one word, so a class's "
    "figures come from going along its row.",
    "你把行和列弄混了。每一行是一个类别，每一列是一个词，所以一个类别的数据要沿着它那一行计算。",
)
on_posterior(wrong_axis, lambda prior, words: shares(prior * words.prod(axis=0)))
on_tables(
    wrong_axis,
    lambda c, n, V, a: (c + a) / (c.sum(axis=0) + a * V),
    lambda c, n, V, a: (c + a) / (c + a).sum(axis=0),
    lambda c, n, V, a: (c + a) / (n.ravel() + a * V),
    lambda c, n, V, a: (c + a) / (n + a * len(c)),
)

on_both(
    catalogue.mistake(
        "denominator-not-smoothed",
        "You added alpha to the count but not to the total, so the probabilities no longer sum "
        "to 1.",
        "你给词频加了 alpha，却没有相应地增加总数，所以各个概率之和不再是 1。",
    ),
    lambda c, n, V, a: (c + a) / n,
)
on_both(
    catalogue.mistake(
        "numerator-not-smoothed",
        "You enlarged the total but did not add alpha to the count, so an unseen word still has "
        "probability 0.",
        "你增大了分母，却没有给词频加上 alpha，所以没出现过的词概率仍然是 0。",
    ),
    lambda c, n, V, a: c / (n + a * V),
)
on_both(
    catalogue.mistake(
        "alpha-not-times-vocabulary",
        "You add the vocabulary's size to the total without multiplying it by alpha. Each of the "
        "V words gains alpha, so the total gains alpha times V.",
        "你在分母中加了词表大小，却没有乘以 alpha。V 个词各增加 alpha，总数应当增加 alpha 乘 V。",
    ),
    lambda c, n, V, a: (c + a) / (n + V),
    lambda c, n, V, a: (c + a) / (n + a + V),
)
on_both(
    catalogue.mistake(
        "adds-alpha-once",
        "You add alpha to the total only once. Every word of the vocabulary gains alpha, so the "
        "total gains it V times.",
        "你在分母中只加了一次 alpha。词表中的每个词都增加了 alpha，所以总数要加 V 次。",
    ),
    lambda c, n, V, a: (c + a) / (n + a),
)
on_both(
    catalogue.mistake(
        "ignores-alpha",
        "You smooth by a fixed amount, or not at all, instead of by the alpha that you are given. "
        "It belongs in both the numerator and the denominator.",
        "你没有使用传入的 alpha，而是加了固定的数，或者根本没有平滑。分子和分母都要用到 alpha。",
    ),
    lambda c, n, V, a: (c + 1) / (n + V),
    lambda c, n, V, a: (c + 1) / (n + a * V),
    lambda c, n, V, a: c / n,
)
on_both(
    catalogue.mistake(
        "smoothing-precedence",
        "Your parentheses do not match the formula. Python multiplies and divides before it adds, "
        "so the whole numerator and the whole denominator each need one pair.",
        "你的括号与公式不符。Python 先算乘除后算加减，所以整个分子和整个分母要各加一对括号。",
    ),
    lambda c, n, V, a: c + a / n + a * V,
    lambda c, n, V, a: (c + a) / n + a * V,
    lambda c, n, V, a: c + a / (n + a * V),
    lambda c, n, V, a: (c + a) / ((n + a) * V),
    lambda c, n, V, a: (c + a) / (n + a) * V,
)
on_tables(
    catalogue.mistake(
        "pools-classes",
        "You total the words of all classes together. Each class has a distribution of its own, "
        "so each row is divided by its own total.",
        "你把所有类别的词合在一起求了总数。每个类别有自己的分布，每一行应当除以本行的总数。",
    ),
    lambda c, n, V, a: (c + a) / (n.sum() + a * V),
    lambda c, n, V, a: shares(c + a),
    lambda c, n, V, a: np.tile(shares(c.sum(axis=0) + a), (len(c), 1)),
)
on_tables(
    catalogue.mistake(
        "seen-words-as-vocabulary",
        "Your V counts only words that occur. Words with a count of 0 gain alpha too, so V is the "
        "number of columns, the same for every class.",
        "你的 V 只统计了出现过的词。词频为 0 的词同样要加 alpha，所以 V 是列数，对每个类别都一样。",
    ),
    lambda c, n, V, a: (c + a) / (n + a * (c > 0).sum(axis=1, keepdims=True)),
    lambda c, n, V, a: (c + a) / (n + a * c.any(axis=0).sum()),
)

truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off: somewhere a value becomes an integer, through // or by being stored "
    "in an integer array.",
    "小数部分被截掉了：某处的值变成了整数，可能是用了 //，也可能是存进了整数数组。",
)
on_both(truncation, lambda c, n, V, a: (c + a) // (n + a * V))
on_tables(
    truncation,
    lambda c, n, V, a: (np.trunc(c) + a) / (np.trunc(c) + a).sum(axis=1, keepdims=True),
    lambda c, n, V, a: np.trunc(c + a) / (n + a * V),
    lambda c, n, V, a: np.trunc(c + a) / np.trunc(c + a).sum(axis=1, keepdims=True),
)
