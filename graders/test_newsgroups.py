"""The checks of `newsgroups`. Each task's weights add up to 10.

The right results are worked out here: running the solution would import scikit-learn once more.
"""

from collections import Counter
from contextlib import suppress

import numpy as np
from inputs import as_kind, between, fraction, unroundable
from labelled import hundredths
from leaks import TEXTS, Trial, Watch, in_order
from texts import UNTIDY, bayes_probabilities, many_words, scattered, short_texts
from words import new_words, reworded

from nearbayes.grading.checks import Raised, expect, parts, task
from nearbayes.text import Text

# Neither sorted nor 0..K-1. As text, 10 sorts before 2.
LABEL_SETS = [[2, 0, 1], [10, -1, 2], ["space", "autos", "sport.hockey", "Med"]]

ONE_WORD = Watch(
    lambda got: parts(got, 5)[::4],
    Text("the result for two other, one-word test texts", "另外两条单词测试文本的结果"),
)
SEVERAL_WORDS = Watch(
    lambda got: parts(got, 5)[1::2],
    Text("the result for two other test texts", "另外两条测试文本的结果"),
)


def expect_topics(student, *args, **named):
    got = student.topic_probabilities(*args, **named)
    expect(got, bayes_probabilities(*args, *named.values(), tfidf=True))


def expect_confusions(student, true, predicted, labels):
    pairs = Counter(zip(true, predicted, strict=True))
    right = [[pairs[row, column] for column in labels] for row in labels]
    expect(student.confusion_counts(true, predicted, labels), right)


def expect_brier(student, true, probabilities, labels):
    errors = np.array(probabilities) - [[label == other for other in labels] for label in true]
    expect(student.brier_score(true, probabilities, labels), float(np.sum(errors**2)) / len(true))


def labelled_rows(rng, labels, extra):
    """Each label once, and `extra` more, in any order."""
    return rng.permutation(np.append(labels, rng.choice(labels, extra)))


def confusions(rng, labels):
    """True and predicted labels whose table of counts has no symmetry."""
    count = len(labels)
    repeats = rng.integers(0, 3, (count, count)) + np.triu(np.full((count, count), 3), 1)
    repeats[0, 0] += 3
    cells = rng.permutation(np.arange(count**2).repeat(repeats.ravel()))
    return np.array(labels)[cells // count], np.array(labels)[cells % count], np.array(labels)


def forecasts(rng, true, labels):
    """The arguments of brier_score."""
    return true, np.array([hundredths(rng, len(labels)) for _ in true]), np.array(labels)


def as_lists(*arrays):
    return as_kind(list, *arrays)


@task("topic_probabilities", weight=0.5)
def test_topic_worked_example(student):
    """After one text on each topic, "late goal" is twice as likely to be sport as space.

    每个主题各用一条文本训练后，“late goal”属于 sport 的概率是 space 的两倍。
    """
    texts, targets = ["goal", "orbit", "late goal"], np.array(["sport", "space", "sport"])
    expect(student.topic_probabilities(texts, targets, *in_order(2, 1)), [[1 / 3, 2 / 3]])


@task("topic_probabilities", weight=5)
def test_topic_ordinary_texts(student, rng):
    """A model of the training rows' TF-IDF weights gives each test text its probabilities.

    用训练行的 TF-IDF 权重训练模型，再给出每条测试文本的概率。
    """
    expect_topics(student, short_texts(rng, 6), np.array([0, 1, 1, 2, 1, 0]), *in_order(4, 2))


@task("topic_probabilities", weight=2)
def test_topic_any_split(student, rng):
    """Any alpha and any topics work, with indices in any order and rows left unused.

    任意 alpha、任意主题都适用；下标可以是任意顺序，也可以有用不到的行。
    """
    for labels, alpha in zip(LABEL_SETS[1:], (fraction(rng, 4), 0.01), strict=True):
        texts, (train, test) = short_texts(rng, 10), scattered(rng, 5, 3)
        targets = rng.choice(labels, 10)
        targets[train] = np.resize(labels, 5)
        expect_topics(student, texts, targets, train, test, alpha=alpha)
    expect_topics(student, texts, targets, train, test, alpha=5)  # only alpha changes


@task("topic_probabilities")
def test_topic_columns(student, rng):
    """There is one column for each topic of the training rows, and none for any other.

    训练行中的每个主题各占一列，其他主题不占列。
    """
    texts, targets = short_texts(rng, 5), np.array([4, 2, 2, 3, 0])
    for train, test in ([0, 2, 1], [3]), ([1, 2], [3, 0]):
        expect_topics(
            student, texts=texts, targets=targets, train=np.array(train), test=np.array(test)
        )


@task("topic_probabilities", seconds=60)
def test_topic_default_settings(student, rng):
    """Tokens and weights are those of a default TfidfVectorizer, however many words there are.

    分词和权重都与默认的 TfidfVectorizer 一致，词再多也是如此。
    """
    (texts,), targets = reworded(rng, UNTIDY), np.array([1, 0, 1, 2, 0, 1, 2])
    expect_topics(student, texts, targets, *in_order(4, 3))
    expect_topics(student, texts, targets, *in_order(5, 2), between(rng, 1, 9999) / 1000)
    expect_topics(student, many_words(rng, 5100), np.array([0, 1, 1, 0]), *in_order(3, 1))


@task("topic_probabilities", weight=0.5, property_only=True)
def test_topic_does_not_leak(examiner, rng):
    """The labels, the vocabulary and the IDF weights come from the training rows alone.

    标签、词表和 IDF 权重都只来自训练行。
    """
    # The test texts use all the training words and no others, so even a refit gives a result.
    a, b, c, d, e = new_words(rng, 5)
    train = [f"{a} {b}", f"{c} {d}", f"{a} {a} {d}", f"{c} {b} {e}"]
    test = [a, f"{c} {d} {e}", f"{a} {b}", f"{a} {b} {d}", c]
    targets = np.array([0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0])
    args = [*train, *test, f"{a} {d}", b], targets, *in_order(4, 5)
    trial = Trial(examiner, "topic_probabilities", args, 4, 5)
    labels, new_word = trial.flip(1), trial.edit(0, TEXTS, lambda text: f"{text} bonus")
    if trial.withstands([labels, new_word], lambda *a: bayes_probabilities(*a, tfidf=True)):
        return
    trial.forbid("trains-on-test", labels, Watch(lambda got: got, Text("the result", "结果")))
    with suppress(Raised):  # a refit cannot take a new word
        trial.forbid("vocabulary-leak", new_word, ONE_WORD)
    # A one-word text has weight 1 whatever its IDF, so it moves only if the trained model does.
    known_words = trial.edit(0, TEXTS, lambda text: f"{e} {c}")
    trial.forbid("idf-leak", known_words, ONE_WORD)
    trial.forbid("refits-on-test", known_words, SEVERAL_WORDS)


@task("confusion_counts", weight=0.5)
def test_confusion_worked_example(student):
    """Rows are true labels and columns predicted ones.

    行是真实标签，列是预测标签。
    """
    expect(student.confusion_counts([0, 0, 0, 1], [0, 1, 1, 1], [0, 1]), [[1, 2], [0, 1]])


@task("confusion_counts", weight=5.5)
def test_confusion_ordinary_labels(student, rng):
    """Each pair of a true and a predicted label is counted, in lists and in arrays.

    每一对真实标签和预测标签都被计数，列表和数组均可。
    """
    expect_confusions(student, *confusions(rng, [0, 1, 2]))
    expect_confusions(student, *as_lists(*confusions(rng, [0, 1, 2])))


@task("confusion_counts", weight=2.5)
def test_confusion_any_labels(student, rng):
    """Any integer or string labels work, in any order and however often they occur.

    任意整数或字符串标签都能处理，顺序和出现次数不限。
    """
    for labels in LABEL_SETS:
        expect_confusions(student, *as_lists(*confusions(rng, labels)))
    expect_confusions(student, *confusions(rng, LABEL_SETS[-1]))
    (b, a), count = np.cumsum(between(rng, 1, 99, 2)).tolist(), between(rng, 256, 400)
    got = student.confusion_counts(
        y_true=np.array([a] * (count + 1)), y_pred=[a] * count + [b], labels=[b, a]
    )
    expect(got, [[0, 0], [1, count]])


@task("confusion_counts", weight=1.5)
def test_confusion_absent_labels(student, rng):
    """A label that is never true or never predicted keeps its row and its column.

    从未作为真实值或预测值出现的标签，也要保留它的行和列。
    """
    a, b, c = new_words(rng, 3)
    true, predicted, _ = as_lists(*confusions(rng, [0, 2]))
    for args in (
        ([a], [c], [a, b, c]),
        (true, predicted, [0, 1, 2, between(rng, 3, 999)]),
        ([b] * between(rng, 1, 9),) * 2 + ([b],),
    ):
        expect_confusions(student, *args)


@task("brier_score", weight=0.5)
def test_brier_worked_example(student):
    """Squared errors of 0.08 and 0.5 give their mean, 0.29.

    两行的平方误差是 0.08 和 0.5，得分是它们的平均值 0.29。
    """
    expect(student.brier_score(["b", "a"], [[0.8, 0.2], [0.5, 0.5]], ["b", "a"]), 0.29)


@task("brier_score", weight=5.5)
def test_brier_ordinary_rows(student, rng):
    """The score is the mean of the rows' summed squared errors, for lists and for arrays.

    得分是各行平方误差之和的平均值，列表和数组均可。
    """
    for form in as_lists, lambda *arrays: arrays:
        args = forecasts(rng, labelled_rows(rng, [0, 1, 2], 1), [0, 1, 2])
        expect_brier(student, *form(*args))


@task("brier_score", weight=2.5)
def test_brier_any_labels(student, rng):
    """Any integer or string labels work, in any order. Two classes do not halve the score.

    任意整数或字符串标签、任意顺序都能处理；只有两个类别时得分也不减半。
    """
    for labels in LABEL_SETS:
        args = forecasts(rng, labelled_rows(rng, labels, 0), labels)
        expect_brier(student, *as_lists(*args))
    expect_brier(student, *args)
    a, b = new_words(rng, 2)
    expect(student.brier_score([a, b], np.array([[0, 1], [1, 0]]), [a, b]), 2.0)
    error = unroundable(rng) ** 0.5
    got = student.brier_score(
        y_true=[a, b], probabilities=[[1 - error, error], [0, 1]], labels=[a, b]
    )
    expect(got, error**2)


@task("brier_score", weight=1.5)
def test_brier_absent_labels(student, rng):
    """The probability of a label that is never true counts as an error too.

    从未作为真实值出现的标签，它的概率同样计入误差。
    """
    for true, labels in ([2, 0], [0, 1, 2]), ([5, 5, 5], [3, 5]), ([1], [0, 1, 2, 3]):
        expect_brier(student, *as_lists(*forecasts(rng, np.array(true), labels)))
