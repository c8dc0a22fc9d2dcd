from functools import partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()
reference = catalogue.reference

ignores_alpha = catalogue.mistake(
    "ignores-alpha",
    "Your result is the same for every alpha: it never reaches the naive Bayes model.",
    "不论 alpha 是多少，你的结果都一样：它没有传给朴素贝叶斯模型。",
)
uniform_prior = catalogue.mistake(
    "uniform-prior",
    "You give every class the same prior. A class's prior is its share of the training texts.",
    "你给每个类别的先验都一样。类别的先验应当是它在训练文本中所占的比例。",
)
counts = catalogue.mistake(
    "wrong-features",
    "You use plain word counts. This model is defined on TF-IDF weights.",
    "你用的是原始词频，而这个模型应当使用 TF-IDF 权重。",
)
row_order = catalogue.mistake(
    "wrong-row-order",
    "The right rows come out in the wrong order. test need not be sorted, so sorting it or "
    "turning it into a mask moves rows from their places.",
    "结果的各行顺序不对。test 不一定有序，对它排序或改用布尔掩码都会使行错位。",
)
vocabulary_leak = catalogue.mistake(
    "vocabulary-leak",
    "Data leak: words of held-out texts get into the vocabulary. The vocabulary and the IDF "
    "weights are part of training, so learn both from the training texts alone.",
    "数据泄漏：留出文本中的词进入了词表。词表和 IDF 权重都是训练的一部分，只能从训练文本中学习。",
)
idf_leak = catalogue.mistake(
    "idf-leak",
    "Data leak: held-out texts are counted in the IDF weights. How rare a word is must be learnt "
    "from the training texts alone.",
    "数据泄漏：计算 IDF 权重时把留出的文本也算了进去。一个词有多罕见，只能从训练文本中学习。",
)
refits = catalogue.mistake(
    "refits-on-test",
    "Data leak: the TF-IDF step is fitted again on the test texts, so their features no longer "
    "mean what they did in training. Test texts are only transformed.",
    "数据泄漏：TF-IDF 在测试文本上又拟合了一次，特征的含义因此和训练时不同。对测试文本只能做变换。",
)
trains = catalogue.mistake(
    "trains-on-test",
    "Data leak: the model is trained on rows that should be held out, labels included, so it is "
    "judged on answers that it has seen.",
    "数据泄漏：模型在本应留出的行上做了训练，连标签也见过了，等于看过答案再考试。",
)
transposed = catalogue.mistake(
    "transposed",
    "Your rows and columns are swapped. A row is a true label, and a column a predicted one.",
    "你把行和列弄反了。行对应真实标签，列对应预测标签。",
)
topics_as_rows = catalogue.mistake(
    "transposed",
    "Your rows and columns are swapped. A row is a test text, and a column a topic.",
    "你把行和列弄反了。行对应测试文本，列对应主题。",
)
label_order = catalogue.mistake(
    "ignores-label-order",
    "You put the classes in an order of your own, such as sorted order. Their order is that of "
    "labels, whatever it is.",
    "你按自己的顺序（比如从小到大）排列了类别。类别的顺序应当完全由 labels 决定。",
)
drops_absent = catalogue.mistake(
    "drops-absent-class",
    "You take the classes from the data, so a label that never occurs loses its place. Both the "
    "classes and their order come from labels.",
    "你是从数据中找出类别的，没有出现过的标签因此被漏掉了。类别和它们的顺序都应当取自 labels。",
)
integer_labels = catalogue.mistake(
    "integer-labels-only",
    "You treat a label as a number or an index, but labels may be any integers or strings. "
    "Look up its position in labels.",
    "你把标签当成了数字或下标，但标签可以是任意整数或字符串。应当查找它在 labels 中的位置。",
)
wrong_column = catalogue.mistake(
    "wrong-probability-column",
    "You match the true label with another class's column. Column c belongs to labels[c].",
    "你把真实标签对到了别的类别的列上。第 c 列对应的是 labels[c]。",
)
mean_not_sum = catalogue.mistake(
    "mean-not-sum",
    "You average over the classes as well as the rows. Within a row, sum the squared errors.",
    "你不仅对各行取了平均，对各类别也取了平均。同一行内的平方误差应当求和。",
)
wrong_axis = catalogue.mistake(
    "wrong-axis",
    "You sum over the rows and average over the classes. It is the other way round.",
    "你是对各行求和、对各类别取平均，正好弄反了。",
)
wrong_metric = catalogue.mistake(
    "wrong-metric",
    "This is another measure than the stated one. Square the error of every class, sum within "
    "each row, average over the rows, and do no more: no halving and no root.",
    "你算的不是规定的指标。应当对每个类别的误差取平方，在行内求和，再对各行取平均；"
    "不要除以 2，也不要开方。",
)


@catalogue.probes("topic_probabilities")
def topics(rng):
    texts = ["goal goal match", "orbit moon", "late goal", "moon match", "the orbit", "the chip"]
    targets = np.array([0, 1, 0, 1, 1, 0])
    yield texts[:3], targets[:3], np.array([0, 1]), np.array([2]), 2.0
    for train, test, alpha in [
        ([0, 1], [3, 2], 1.0),
        ([1, 2, 0], [4, 3], 0.5),
        ([0, 3, 4], [1, 5], 1.0),
        ([5, 3, 2], [4, 0, 1], 3.0),
    ]:
        yield texts, targets, np.array(train), np.array(test), alpha


def topics_from(texts, targets, train, test, alpha=1.0, rows="train train train train", **options):
    """`rows` names what the vocabulary, each of the two IDFs and the model learn from."""
    named = {"train": train, "test": test, "all": np.arange(len(texts))}
    words, train_idf, test_idf, fit = map(named.get, rows.split())
    matrix = CountVectorizer().fit([texts[row] for row in words]).transform(texts)

    def weights(seen, rows):
        if seen is None:
            return matrix[rows]
        return TfidfTransformer().fit(matrix[seen]).transform(matrix[rows])

    model = MultinomialNB(alpha=alpha, **options).fit(weights(train_idf, fit), targets[fit])
    return model.predict_proba(weights(test_idf, test))


def fixed_alpha(fixed, texts, targets, train, test, alpha=1.0):
    return topics_from(texts, targets, train, test, fixed)


for fixed in (1.0, 0.1, 0.01):
    ignores_alpha.on("topic_probabilities")(partial(fixed_alpha, fixed))
uniform_prior.on("topic_probabilities")(partial(topics_from, fit_prior=False))
topics_as_rows.on("topic_probabilities")(lambda *args, **kwargs: topics_from(*args, **kwargs).T)


@row_order.on("topic_probabilities")
def sorted_test(texts, targets, train, test, alpha=1.0):
    return topics_from(texts, targets, train, np.sort(test), alpha)


for mistake, rows in [
    (counts, "train none none train"),
    (vocabulary_leak, "all all all train"),
    (vocabulary_leak, "all train train train"),
    (idf_leak, "train all all train"),
    (refits, "train train test train"),
    (trains, "all all all all"),
]:
    mistake.on("topic_probabilities")(partial(topics_from, rows=rows))


@catalogue.probes("confusion_counts")
def predictions(rng):
    yield [0, 0, 1], [0, 1, 1], [0, 1]
    yield [0, 1, 2, 2], [1, 1, 0, 2], [0, 1, 2]
    yield [0, 0, 1], [0, 1, 0], [1, 0]
    yield [1, 2, 0, 0], [0, 2, 1, 1], [2, 0, 1]
    yield [0, 2], [2, 2], [0, 1, 2]
    yield [1, 0], [0, 0], [0, 1, 2]
    yield [5, 5, 7], [5, 7, 7], [5, 7]
    yield ["a", "b", "b"], ["a", "a", "b"], ["a", "b"]
    yield ["a", "a", "b"], ["a", "b", "a"], ["b", "a"]
    yield ["c", "a"], ["a", "a"], ["c", "b", "a"]
    for count in 130, 260, 300:  # these show a small integer type
        yield [0] * count + [1], [0] * count + [1], [0, 1]


@catalogue.probes("brier_score")
def forecasts(rng):
    rows = {
        2: [[0.8, 0.2], [0.4, 0.6], [0.125, 0.875]],
        3: [[0.5, 0.3, 0.2], [0.1, 0.7, 0.2], [0.25, 0.125, 0.625], [0.6, 0.0, 0.4]],
    }
    for true, _, labels in predictions(rng):
        if len(true) <= len(rows[len(labels)]):
            yield true, rows[len(labels)][: len(true)], labels


def one_hot(values, classes):
    return (np.array(values)[:, None] == np.array(classes)).astype(int)


def as_indices(values, classes):
    return np.eye(len(classes), dtype=int)[values]


def as_integers(values, classes):
    return one_hot([int(value) for value in values], classes)


@transposed.on("confusion_counts")
def swapped(y_true, y_pred, labels):
    return reference.confusion_counts(y_pred, y_true, labels)


def confusion_over(y_true, y_pred, labels, classes, encode=one_hot):
    chosen = classes([*y_true, *y_pred], labels)
    return encode(y_true, chosen).T @ encode(y_pred, chosen)


def brier_over(y_true, probabilities, labels, classes, encode=one_hot):
    truth = encode(y_true, classes(list(y_true), labels))
    return ((np.array(probabilities) - truth) ** 2).sum(axis=1).mean()


for mistake, flaw in [
    (label_order, {"classes": lambda seen, labels: sorted(labels)}),
    (label_order, {"classes": lambda seen, labels: list(dict.fromkeys([*seen, *labels]))}),
    (drops_absent, {"classes": lambda seen, labels: [c for c in labels if c in seen]}),
    (drops_absent, {"classes": lambda seen, labels: sorted(set(seen))}),
    (integer_labels, {"classes": lambda seen, labels: labels, "encode": as_indices}),
    (integer_labels, {"classes": lambda seen, labels: labels, "encode": as_integers}),
]:
    mistake.on("confusion_counts")(partial(confusion_over, **flaw))
    mistake.on("brier_score")(partial(brier_over, **flaw))


overflow = catalogue.mistake(
    "integer-overflow",
    "Your counts wrap around, because an 8-bit integer holds no more than 127, or 255 without a "
    "sign. Count in an array of ordinary integers.",
    "你的计数溢出了：8 位整数最大只能存 127，无符号时也只有 255。请用普通的整数数组来计数。",
)
for dtype in np.int8, np.uint8:
    overflow.on("confusion_counts")(
        lambda *args, dtype=dtype, **named: reference.confusion_counts(*args, **named).astype(dtype)
    )


@drops_absent.on("brier_score")
def only_columns_that_occur(y_true, probabilities, labels):
    occurs = np.isin(labels, y_true)
    return reference.brier_score(
        y_true, np.array(probabilities)[:, occurs], np.array(labels)[occurs]
    )


def measured_by(measure, y_true, probabilities, labels):
    truth = one_hot(y_true, labels)
    return measure(np.array(probabilities) - truth, truth)


mean_not_sum.on("brier_score")(partial(measured_by, lambda error, _: (error**2).mean()))
wrong_axis.on("brier_score")(partial(measured_by, lambda error, _: (error**2).sum(axis=0).mean()))
for classes in [
    lambda seen, labels: labels[::-1],
    lambda seen, labels: np.roll(labels, 1),
    lambda seen, labels: np.roll(labels, -1),
]:
    wrong_column.on("brier_score")(partial(brier_over, classes=classes))
for measure in [
    lambda error, truth: (error**2).sum(axis=1).mean() / 2,
    lambda error, truth: (error**2).sum(axis=1).mean() / (2 if truth.shape[1] == 2 else 1),
    lambda error, truth: (error**2).sum(),
    lambda error, truth: -np.log(((error + truth) * truth).sum(axis=1)).mean(),
    lambda error, truth: (error**2 * truth).sum(axis=1).mean(),
    lambda error, truth: abs(error).sum(axis=1).mean(),
    lambda error, truth: np.sqrt((error**2).sum(axis=1).mean()),
    lambda error, truth: np.sqrt((error**2).sum(axis=1)).mean(),
    lambda error, truth: (
        ((np.eye(truth.shape[1])[(error + truth).argmax(1)] - truth) ** 2).sum(1).mean()
    ),
]:
    wrong_metric.on("brier_score")(partial(measured_by, measure))
