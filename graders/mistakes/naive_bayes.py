"""A wrong step is registered on its own task and, done inline, on `text_probabilities`."""

from collections import Counter
from functools import partial

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()
reference = catalogue.reference


# No probe has upper case, a long text or a distant score: checks of their own blame those.
@catalogue.probes("build_vocabulary")
def lists_of_texts(rng):
    yield (["win free", "win deal"],)
    yield (["win free win"],)
    yield (["team plan now", "call team"],)
    yield (["the new plan", "a plan to win", "cash"],)
    yield (["free lunch at the office", "prize draw"],)


@catalogue.probes("count_words")
def texts_and_vocabularies(rng):
    yield ["win free win"], ["free", "win"]
    yield ["win win free"], ["win", "free"]
    yield ["free free", "win"], ["free", "win"]
    yield ["deal win", "win win"], ["win", "free", "deal"]
    yield ["free deal free", "deal"], ["win", "deal", "free"]
    yield ["win lunch win", "free"], ["win", "free"]
    yield ["cash", "deal deal deal", "win cash"], ["cash", "deal", "win"]


@catalogue.probes("fit_multinomial")
def counts_and_labels(rng):
    yield [[3, 0], [1, 4], [0, 2]], [0, 1, 1]
    yield [[2, 1], [1, 0], [1, 4]], [1, 1, 0]
    yield [[2, 1], [1, 3], [4, 1]], [1, 0, 0], 2
    yield [[1, 2, 1], [3, 1, 2], [0, 2, 1]], [0, 1, 0], 0.5
    yield [[2, 0, 0], [1, 0, 3], [0, 0, 1]], [1, 0, 1], 2
    yield [[0, 3, 0], [2, 1, 0], [1, 1, 0]], [0, 0, 1], 0.5
    yield [[1, 2], [3, 1], [2, 5], [1, 1]], [2, 0, 1, 2], 3
    yield [[1, 0, 4], [0, 2, 0], [3, 1, 1], [2, 0, 0]], [1, 2, 0, 1], 1.5
    yield [[1.5, 2], [1, 3], [2, 1]], [0, 1, 1]
    yield [[1, 2.5], [3, 1], [1.5, 1]], [1, 0, 1], 2
    yield [[2, 1], [1, 3], [1, 1]], ["spam", "ham", "ham"], 2
    yield [[2, 0, 1], [0, 3, 0], [1, 1, 4]], ["a", "b", "a"]


@catalogue.probes("log_scores")
def counts_and_models(rng):
    yield [[2, 0]], [-1.0, -0.5], [[-1.0, -2.0], [-3.0, -0.5]]
    yield [[1, 3]], [-2.0, -0.25], [[-0.5, -1.5], [-2.0, -1.0]]
    for count in 1.5, 2.5:
        yield [[count, 0, 2]], [-1.0, -0.5], [[-1.0, -2.0, -0.5], [-3.0, -0.5, -1.0]]
    for prior in -0.01234567, -0.07654321:  # these show rounding
        yield [[0, 2]], [prior, -2.0], [[-3.0, -0.01], [-1.0, -0.5]]
    for texts, classes, words in (1, 2, 3), (2, 2, 2), (2, 3, 2), (3, 2, 4), (2, 2, 3), (3, 3, 3):
        model = (-rng.integers(1, 12, shape) / 4 for shape in (classes, (classes, words)))
        yield rng.integers(0, 4, (texts, words)).tolist(), *(part.tolist() for part in model)


@catalogue.probes("normalize_log_scores")
def moderate_scores(rng):
    yield ([[-1.0, -2.0]],)
    yield ([[-1.0, -3.0], [-2.0, -1.5]],)
    yield ([[-2.0, -0.5], [-1.0, -4.0]],)
    for shape in (1, 3), (2, 3), (3, 2), (3, 3), (2, 4):
        yield ((-rng.integers(1, 16, shape) / 4).tolist(),)


@catalogue.probes("text_probabilities")
def training_and_test_texts(rng):
    # In `dense` every class has every word, so that no spelling of a mistake meets log(0).
    dense, sparse = ["a b b", "a a a b", "b a"], ["a b", "c c a c", "c d"]
    yield dense, [0, 1, 1], ["a a"]
    yield dense, [1, 0, 1], ["b b a"], 2
    yield dense, [1, 1, 0], ["a", "b b"], 0.5
    yield ["a b c c", "c b a a a", "b a c"], [1, 0, 0], ["c c", "a b"], 3
    yield ["a b b", "a a a b", "b a", "b a b b"], [2, 0, 1, 2], ["a a", "b"], 0.5
    yield sparse, [0, 1, 1], ["c c a"]
    yield sparse, [1, 0, 1], ["a b b", "c d"], 2
    yield sparse, [1, 1, 0], ["c x c", "b"], 0.5
    yield sparse, [0, 1, 1], ["a x y", "d d"], 2
    yield dense, [1, 0, 0], ["b x x b"], 1.5
    yield dense, ["spam", "ham", "ham"], ["a a b"], 2
    yield sparse, ["ham", "spam", "ham"], ["c c", "b"]


def end_to_end(train_texts, train_labels, test_texts, alpha=1.0, **wrong):
    """The solution, with the steps in `wrong` replaced. `count_tests` counts only test texts."""
    step = vars(reference) | wrong
    vocabulary = step["build_vocabulary"](train_texts)
    counts = step["count_words"](train_texts, vocabulary)
    model = step["fit_multinomial"](counts, train_labels, alpha)
    tests = step.get("count_tests", step["count_words"])(test_texts, vocabulary)
    return step["normalize_log_scores"](step["log_scores"](tests, *model))


def register(mistake, task, *functions, inline=True):
    for function in functions:
        mistake.on(task)(function)
        if inline:
            mistake.on("text_probabilities")(partial(end_to_end, **{task: function}))


def fit(
    counts,
    labels,
    alpha=1.0,
    order=lambda labels: sorted(set(labels)),
    prior=lambda rows, table, a: shares(rows, None),
    smooth=lambda c, n, V, a, rows: (c + a) / (n + a * V),
    logs=(np.log, np.log),
):
    """`smooth` takes the classes' counts, their totals, V, alpha and their numbers of rows."""
    counts, members = np.asarray(counts, dtype=float), [np.equal(labels, c) for c in order(labels)]
    table = np.array([counts[member].sum(axis=0) for member in members])
    rows, words = np.sum(members, axis=1), table.sum(axis=1)
    likelihood = smooth(table, words[:, None], table.shape[1], alpha, rows[:, None])
    return logs[0](prior(rows, table, alpha)), logs[1](likelihood)


def on_fit(mistake, part, *versions, inline=True):
    functions = (partial(fit, **{part: version}) for version in versions)
    register(mistake, "fit_multinomial", *functions, inline=inline)


def on_normalize(mistake, *formulas):
    functions = (lambda scores, f=f: f(np.asarray(scores, dtype=float)) for f in formulas)
    register(mistake, "normalize_log_scores", *functions)


def shares(weights, axis=1):
    return weights / weights.sum(axis=axis, keepdims=True)


def shifted(scores, axis=1):
    return scores - scores.max(axis=axis, keepdims=True)


case_sensitive = catalogue.mistake(
    "case-sensitive",
    'You treat "Win" and "win" as different words. Every text has to be put in lower case before '
    "its words are collected, sorted or counted.",
    "你把 Win 和 win 当成了不同的词。每条文本都要先转成小写，再收集、排序或统计其中的词。",
)
register(case_sensitive, "build_vocabulary", lambda texts: sorted(set(" ".join(texts).split())))
register(
    case_sensitive,
    "count_words",
    lambda texts, words: [[text.split().count(word) for word in words] for text in texts],
)

catalogue.mistake(
    "wrong-order",
    "You have the right words, but not in sorted order. A set has no order, and a list keeps the "
    "one that it was filled in, so sort the words at the end.",
    "词都对，但没有排好序。集合没有顺序，列表则保持加入时的顺序，所以最后要把这些词排序。",
).on("build_vocabulary")(lambda texts: list(dict.fromkeys(" ".join(texts).lower().split())))

presence = catalogue.mistake(
    "presence-not-count",
    "You record only whether a word occurs in a text. The multinomial model needs how often.",
    "你只记录了一个词在文本中是否出现，而多项式模型需要的是出现的次数。",
)
register(presence, "count_words", lambda *args: np.sign(reference.count_words(*args)))
register(presence, "fit_multinomial", lambda c, y, alpha=1.0: fit(np.sign(c), y, alpha))

mismatch = catalogue.mistake(
    "vocabulary-column-mismatch",
    "Your columns do not follow the vocabulary that they will be read with. Column j must always "
    "count word j of that vocabulary, so do not sort it or build another.",
    "你的各列与所用的词表对不上。第 j 列必须始终对应词表中的第 j 个词，不要重新排序或另建词表。",
)


@mismatch.on("count_words")
def own_vocabulary(texts, vocabulary):
    return reference.count_words(texts, reference.build_vocabulary(texts))


@mismatch.on("count_words")
def columns_as_met(texts, vocabulary):
    rows = [Counter(w for w in text.lower().split() if w in vocabulary).values() for text in texts]
    return [[*row, *[0] * (len(vocabulary) - len(row))] for row in rows]


mismatch.on("count_words")(lambda texts, words: reference.count_words(texts, sorted(words)))
mismatch.on("text_probabilities")(partial(end_to_end, count_tests=own_vocabulary))


@mismatch.on("text_probabilities")
def own_vocabulary_in_a_loop(*args, **kwargs):
    """A loop over a text's counts does not notice that the model has more columns."""

    def log_scores(counts, log_prior, log_likelihood):
        return reference.log_scores(counts, log_prior, log_likelihood[:, : counts.shape[1]])

    return end_to_end(*args, **kwargs, count_tests=own_vocabulary, log_scores=log_scores)


transposed = catalogue.mistake(
    "transposed",
    "Your rows and columns are swapped. Each text has one row.",
    "你把行和列弄反了。每条文本应当占一行。",
)
for name in "count_words", "log_scores", "text_probabilities":
    transposed.on(name)(lambda *args, name=name, **kw: getattr(reference, name)(*args, **kw).T)

# `inline=False` marks a version that, from end to end, cannot be told from another mistake.
on_fit(
    catalogue.mistake(
        "uniform-prior",
        "You give every class the same prior. A class's prior is its share of the training rows.",
        "你给每个类别设了相同的先验。先验应当是该类别的样本在训练集中所占的比例。",
    ),
    "prior",
    lambda rows, table, a: np.full(len(rows), 1 / len(rows)),
    lambda rows, table, a: np.full(len(rows), 0.5),
    inline=False,
)
on_fit(
    catalogue.mistake(
        "prior-from-words",
        "Your prior is each class's share of the words. It is its share of the documents, "
        "however long they are.",
        "你用各类别的词数占比作为先验。先验是文档数的占比，与文档的长短无关。",
    ),
    "prior",
    lambda rows, table, a: shares(table, None).sum(axis=1),
    lambda rows, table, a: shares(table + a, None).sum(axis=1),
)
on_fit(
    catalogue.mistake(
        "smoothed-prior",
        "You smooth the prior too. Only the word probabilities are smoothed: a class's prior is "
        "just its share of the training rows.",
        "你对先验也做了平滑。需要平滑的只有词的概率，先验就是该类别在训练样本中所占的比例。",
    ),
    "prior",
    lambda rows, table, a: shares(rows + a, None),
    lambda rows, table, a: shares(rows + 1, None),
)
on_fit(
    documents := catalogue.mistake(
        "documents-as-total",
        "You divide a word's count by a number of documents. In the multinomial model the total "
        "is the number of words in the class.",
        "你用文档数作为词频的分母。在多项式模型中，分母里的总数是该类别的总词数。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / (rows + a * V),
    lambda c, n, V, a, rows: (c + a) / (rows + a * len(c)),
    lambda c, n, V, a, rows: (c + a) / (rows + a * 2),
)
on_fit(documents, "smooth", lambda c, n, V, a, rows: (c + a) / (rows.sum() + a * V), inline=False)
on_fit(
    catalogue.mistake(
        "first-seen-class-order",
        "Your classes come in the order in which their labels first appear. They must be sorted.",
        "你的类别是按标签首次出现的顺序排列的，应当按标签从小到大排列。",
    ),
    "order",
    dict.fromkeys,
)
on_fit(
    catalogue.mistake(
        "integer-labels-only",
        "You treat the labels as the numbers 0, 1, 2 and so on. They may be any integers or "
        "strings, so take the classes from the labels themselves.",
        "你把标签当成了 0、1、2 这样的编号。标签可以是任意整数或字符串，类别要从标签本身得出。",
    ),
    "order",
    lambda labels: range(max(labels) + 1),
)
on_fit(
    log_base := catalogue.mistake(
        "wrong-log-base",
        "You work in base 2 or 10. All the logarithms here are natural, and exp undoes them.",
        "你用的底数是 2 或 10。这里的对数都是自然对数，要用 exp 还原。",
    ),
    "logs",
    *(pair for log in (np.log2, np.log10) for pair in ((log, log), (np.log, log), (log, np.log))),
)
on_normalize(log_base, lambda s: shares(2**s), lambda s: shares(10**s))
not_logged = catalogue.mistake(
    "prior-not-logged",
    "Your prior is a plain probability. It is added to log likelihoods, so it has to be a "
    "logarithm too.",
    "你的先验是普通的概率。它要与对数似然相加，所以也必须是对数。",
)
on_fit(not_logged, "logs", (np.asarray, np.log))
not_logged.on("log_scores")(lambda c, prior, words: reference.log_scores(c, np.exp(prior), words))

on_fit(
    catalogue.mistake(
        "denominator-not-smoothed",
        "You added alpha to each count but not to the total, so a class's word probabilities no "
        "longer sum to 1.",
        "你给每个词频加了 alpha，却没有相应地增加总数，所以一个类别中各词的概率之和不再是 1。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / n,
)
on_fit(
    catalogue.mistake(
        "numerator-not-smoothed",
        "You enlarged the total but did not add alpha to the counts, so a word that a class never "
        "used still has probability 0.",
        "你增大了分母，却没有给词频加上 alpha，所以某个类别没用过的词概率仍然是 0。",
    ),
    "smooth",
    lambda c, n, V, a, rows: c / (n + a * V),
)
on_fit(
    catalogue.mistake(
        "alpha-not-times-vocabulary",
        "You add V to a class's total. Each of the V words gains alpha, so it gains alpha times V.",
        "你在类别的总词数上加了 V。V 个词各增加 alpha，所以应当加 alpha 乘 V。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / (n + V),
)
on_fit(
    catalogue.mistake(
        "adds-alpha-once",
        "You add alpha to a class's total only once. It gains alpha for each of the V words.",
        "你在类别的总词数上只加了一次 alpha。词表中有 V 个词，每个词都要加一次。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / (n + a),
)
on_fit(
    catalogue.mistake(
        "adds-two-to-total",
        "You add 2, or the number of classes, to a class's total. That suits a feature with two "
        "values. Here each of the V words gains alpha, so the total gains alpha times V.",
        "你在类别的总词数上加的是 2（或类别数），那只适用于只有两种取值的特征。"
        "这里 V 个词各增加 alpha，所以总数应当加 alpha 乘 V。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + 1) / (n + 2),
    lambda c, n, V, a, rows: (c + a) / (n + 2),
    lambda c, n, V, a, rows: (c + a) / (n + 2 * a),
    lambda c, n, V, a, rows: (c + a) / (n + len(c) * a),
)
on_fit(
    catalogue.mistake(
        "ignores-alpha",
        "You do not smooth by the alpha that you are given. Is a number written in its place, or "
        "is it not passed on?",
        "你没有按传入的 alpha 做平滑。是不是写成了固定的数，或者忘了把它传下去？",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + 1) / (n + V),
    lambda c, n, V, a, rows: (c + 1) / (n + a * V),
    lambda c, n, V, a, rows: c / n,
)
on_fit(
    catalogue.mistake(
        "smoothing-precedence",
        "Your parentheses do not match the formula. Python divides before it adds, so the whole "
        "numerator and the whole denominator each need one pair.",
        "你的括号与公式不符。Python 先算除法后算加法，所以整个分子和整个分母要各加一对括号。",
    ),
    "smooth",
    lambda c, n, V, a, rows: c + a / n + a * V,
    lambda c, n, V, a, rows: (c + a) / n + a * V,
    lambda c, n, V, a, rows: c + a / (n + a * V),
)
on_fit(
    pools := catalogue.mistake(
        "pools-classes",
        "You total the words of all classes together. Each class is divided by its own total.",
        "你把所有类别的词合在一起求了总数。每个类别应当除以它自己的总词数。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / (n.sum() + a * V),
    lambda c, n, V, a, rows: shares(c + a, axis=None),
)
on_fit(pools, "smooth", lambda c, n, V, a, _: shares(c.sum(0) + np.full_like(c, a)), inline=False)
on_fit(
    catalogue.mistake(
        "seen-words-as-vocabulary",
        "Your V counts only the words that a class uses. V is the size of the whole vocabulary.",
        "你的 V 只统计了该类别用过的词。V 应当是整个词表的大小。",
    ),
    "smooth",
    lambda c, n, V, a, rows: (c + a) / (n + a * (c > 0).sum(axis=1, keepdims=True)),
)

register(
    catalogue.mistake(
        "ignores-prior",
        "The prior plays no part in your result, as if every class were equally common. "
        "Each score starts from its class's log prior.",
        "你的结果与先验无关，相当于认为各类别一样常见。每个得分都应当从该类别的对数先验加起。",
    ),
    "log_scores",
    lambda counts, prior, words: reference.log_scores(counts, 0, words),
)
register(
    catalogue.mistake(
        "ignores-counts",
        "You add a word's log likelihood once, whatever its count. It has to be added as many "
        "times as the word occurs in the text.",
        "不论一个词出现几次，你都只加一次它的对数似然。它在文本中出现几次，就要加几次。",
    ),
    "log_scores",
    lambda counts, *model: reference.log_scores(np.sign(counts), *model),
    lambda counts, *model: reference.log_scores(np.ones_like(counts), *model),
)

truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off: somewhere a value becomes an integer, perhaps in an integer array.",
    "小数部分被截掉了：某处的值变成了整数，可能是因为存进了整数数组。",
)
truncation.on("log_scores")(lambda *args: np.trunc(reference.log_scores(*args)))
truncation.on("log_scores")(lambda c, *model: reference.log_scores(np.trunc(c), *model))
truncation.on("fit_multinomial")(lambda c, y, alpha=1.0: fit(np.trunc(c), y, alpha))
on_fit(truncation, "logs", (np.log, lambda p: np.trunc(np.log(p))), inline=False)

underflow = catalogue.mistake(
    "underflow",
    "Numbers below about exp(-745) are rounded to 0, and what they held is lost. Stay with "
    "logarithms, and before any exp shift each row so that its own largest score is 0.",
    "小于约 exp(-745) 的数会下溢为 0，信息就此丢失。请一直用对数计算；"
    "需要取 exp 时，先平移每一行，使该行自己的最高分为 0。",
)
on_normalize(underflow, lambda s: shares(np.exp(s)), lambda s: shares(np.exp(shifted(s, None))))
underflow.on("log_scores")(lambda *args: np.log(np.exp(reference.log_scores(*args))))

on_normalize(
    catalogue.mistake(
        "normalizes-logs",
        "You divide the log scores by their sum. Logarithms are not in proportion to the "
        "probabilities, so turn them back with exp first.",
        "你直接用对数得分除以它们的和。对数与概率不成比例，要先用 exp 还原，再归一化。",
    ),
    shares,
    lambda s: 1 - shares(s),
    lambda s: shares(shifted(s)),
    lambda s: shares(s - s.min(axis=1, keepdims=True)),
)
on_normalize(
    catalogue.mistake(
        "not-normalized",
        "Your rows do not sum to 1. After exp, each row still has to be divided by its own sum.",
        "你的结果每行之和不是 1。取 exp 之后，每一行还要除以本行的总和。",
    ),
    np.exp,
    lambda s: np.exp(shifted(s)),
    lambda s: np.exp(shifted(s, None)),
)
on_normalize(
    catalogue.mistake(
        "wrong-axis",
        "One text's probabilities depend on the other rows. Take the maximum and the sum along "
        "each row, and apply them to that same row.",
        "一条文本的概率受到了其他行的影响。最大值和总和都要按行计算，并且只用于同一行。",
    ),
    lambda s: shares(np.exp(shifted(s, 0)), 0),
    lambda s: shares(np.exp(shifted(s)), 0),
    lambda s: shares(np.exp(shifted(s, 0))),
    lambda s: shares(np.exp(shifted(s, None)), None),
    lambda s: shares(np.exp(shifted(s)), None),
    lambda s: np.exp(shifted(s)) / np.exp(shifted(s)).sum(axis=1),
    lambda s: np.exp(s - s.max(axis=1)) / np.exp(s - s.max(axis=1)).sum(axis=1),
)

leak = catalogue.mistake(
    "vocabulary-leak",
    "Your vocabulary depends on the test texts, which is data leakage. The vocabulary is part of "
    "the model, so it is learnt from the training texts alone.",
    "你的词表受到了测试文本的影响，这是数据泄漏。词表是模型的一部分，只能从训练文本中学习。",
)


def leaky(train_texts, train_labels, test_texts, alpha=1.0, combine=set.union):
    known, tested = (set(reference.build_vocabulary(t)) for t in (train_texts, test_texts))
    words = sorted(combine(known, tested))
    return end_to_end(
        train_texts, train_labels, test_texts, alpha, build_vocabulary=lambda _: words
    )


for combine in set.union, set.intersection, lambda known, tested: tested:
    leak.on("text_probabilities")(partial(leaky, combine=combine))


@leak.on("text_probabilities")
def vocabulary_per_text(train_texts, train_labels, test_texts, alpha=1.0):
    return [leaky(train_texts, train_labels, [text], alpha)[0] for text in test_texts]


@catalogue.mistake(
    "scores-unknown-words",
    "You give a smoothed probability to words that no training text has, which favours the class "
    "with fewer words. Smoothing is for words of the vocabulary; any others are dropped.",
    "你给训练文本中没有的词也算了平滑概率，这会偏向总词数较少的类别。"
    "平滑只针对词表内的词，词表外的词应当直接丢弃。",
).on("text_probabilities")
def one_column_for_unknown_words(train_texts, train_labels, test_texts, alpha=1.0):
    def count(texts, vocabulary):
        known = reference.count_words(texts, vocabulary)
        return np.column_stack([known, [len(text.split()) for text in texts] - known.sum(axis=1)])

    model = partial(fit, smooth=lambda c, n, V, a, rows: (c + a) / (n + a * (V - 1)))
    steps = {"count_words": count, "fit_multinomial": model}
    return end_to_end(train_texts, train_labels, test_texts, alpha, **steps)
