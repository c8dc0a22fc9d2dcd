"""The tasks of `newsgroups`. The first leak in file order gives the name, so that order matters."""

import numpy as np
from inputs import lists
from leaks import TEXTS, Trial, Watch, in_order
from texts import UNTIDY, many_words, random_texts, scattered

from nearbayes.grading.checks import expect, parts, task
from nearbayes.text import Text

# Neither sorted nor 0..K-1. As text, 10 sorts before 2.
LABEL_SETS = [[1, 0], [10, -1, 2], ["space", "autos", "sport.hockey", "Med"], [2, 0, 1]]

ONE_WORD = Watch(
    lambda got: parts(got, 5)[::4],
    Text("the result for two other, one-word test texts", "另外两条单词测试文本的结果"),
)
SEVERAL_WORDS = Watch(
    lambda got: parts(got, 5)[1::2],
    Text("the result for two other test texts", "另外两条测试文本的结果"),
)


def topic_trial(examiner):
    """The test texts use all the training words and no others, so even a refit gives a result."""
    train = ["goal match", "orbit moon", "goal goal moon", "orbit match chip"]
    test = ["goal", "orbit moon chip", "goal match", "goal match moon", "orbit"]
    targets = np.array([0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0])
    args = [*train, *test, "goal moon", "match"], targets, *in_order(4, 5)
    return Trial(examiner, "topic_probabilities", args, 4, 5)


def distributions(rng, rows, classes):
    """Rows of hundredths that sum to 1."""
    return np.array([rng.multinomial(100, p) for p in rng.dirichlet(np.ones(classes), rows)]) / 100


@task("topic_probabilities")
def test_topic_worked_example(student):
    """After one text on each topic, "late goal" is twice as likely to be sport as space.

    每个主题各用一条文本训练后，“late goal”属于 sport 的概率是 space 的两倍。
    """
    texts, targets = ["goal", "orbit", "late goal"], np.array(["sport", "space", "sport"])
    expect(student.topic_probabilities(texts, targets, *in_order(2, 1)), [[1 / 3, 2 / 3]])


@task("topic_probabilities", weight=3)
def test_topic_random_texts(student, reference, rng):
    """Any alpha and any topics work, with indices in any order and rows left unused.

    任意 alpha、任意主题都适用；下标可以是任意顺序，也可以有用不到的行。
    """
    for labels, alpha in zip(LABEL_SETS, (2, 0.5, 0.01, 0.5), strict=True):
        texts, (train, test) = random_texts(rng, 10), scattered(rng, 5, 3)
        targets = rng.choice(labels, 10)
        targets[train] = np.resize(labels, 5)
        got = student.topic_probabilities(texts, targets, train, test, alpha=alpha)
        expect(got, reference.topic_probabilities(texts, targets, train, test, alpha))


@task("topic_probabilities")
def test_topic_columns(student, reference):
    """There is one column for each topic of the training rows, and none for any other.

    训练行中的每个主题各占一列，其他主题不占列。
    """
    texts, targets = ["goal", "moon", "orbit", "moon goal", "chip"], np.array([4, 2, 2, 3, 0])
    for train, test in ([0, 2, 1], [3]), ([1, 2], [3, 0]):
        named = {
            "texts": texts,
            "targets": targets,
            "train": np.array(train),
            "test": np.array(test),
        }
        expect(student.topic_probabilities(**named), reference.topic_probabilities(**named))


@task("topic_probabilities", seconds=60)
def test_topic_default_settings(student, reference):
    """Tokens and weights are those of a default TfidfVectorizer, however many words there are.

    分词和权重都与默认的 TfidfVectorizer 一致，词再多也是如此。
    """
    for args in [
        (UNTIDY, np.array([1, 0, 1, 2, 0, 1, 2]), *in_order(4, 3)),
        (UNTIDY, np.array([1, 0, 1, 2, 0, 1, 2]), *in_order(5, 2)),
        (many_words(5100), np.array([0, 1, 1, 0]), *in_order(3, 1)),
    ]:
        expect(student.topic_probabilities(*args), reference.topic_probabilities(*args))


@task("topic_probabilities", property_only=True)
def test_topic_ignores_held_out_labels_and_words(examiner):
    """Labels and new words outside the training rows change nothing that is learnt.

    训练行之外的标签和新词，不会改变模型学到的任何东西。
    """
    trial = topic_trial(examiner)
    result = Watch(lambda got: got, Text("the result", "结果"))
    trial.forbid("trains-on-test", trial.flip(1), result)
    trial.forbid("vocabulary-leak", trial.edit(0, TEXTS, lambda text: f"{text} bonus"), ONE_WORD)


@task("topic_probabilities", property_only=True)
def test_topic_idf_does_not_leak(examiner):
    """The IDF weights come from the training texts alone, for the test texts too.

    IDF 权重只来自训练文本，对测试文本也是如此。
    """
    trial = topic_trial(examiner)
    change = trial.edit(0, TEXTS, lambda text: "chip orbit")
    # A one-word text has weight 1 whatever its IDF, so it moves only if the trained model does.
    trial.forbid("idf-leak", change, ONE_WORD)
    trial.forbid("refits-on-test", change, SEVERAL_WORDS)


@task("confusion_counts")
def test_confusion_worked_examples(student):
    """Rows are true labels and columns predicted ones, both in the order of labels.

    行是真实标签，列是预测标签，二者都按 labels 的顺序排列。
    """
    expect(student.confusion_counts([0, 0, 0, 1], [0, 1, 1, 1], [0, 1]), [[1, 2], [0, 1]])
    got = student.confusion_counts(["b", "b", "b", "a"], ["b", "a", "a", "a"], ["b", "a"])
    expect(got, [[1, 2], [0, 1]])


@task("confusion_counts", weight=2)
def test_confusion_random_labels(student, reference, rng):
    """Any integer or string labels work, as lists and as arrays.

    任意整数或字符串标签都能处理，列表和数组均可。
    """
    for labels in LABEL_SETS:
        true, predicted = (np.append(labels, rng.choice(labels, 5)) for _ in range(2))
        args = true, np.roll(predicted, 1), np.array(labels)
        for given in args, lists(*args):
            expect(student.confusion_counts(*given), reference.confusion_counts(*args))
    got = student.confusion_counts(
        y_true=np.array([7] * 300), y_pred=[7] * 299 + [5], labels=[5, 7]
    )
    expect(got, [[0, 0], [1, 299]])


@task("confusion_counts")
def test_confusion_absent_labels(student):
    """A label that is never true or never predicted keeps its row and its column.

    从未作为真实值或预测值出现的标签，也要保留它的行和列。
    """
    expect(student.confusion_counts([0], [1], [0, 1]), [[0, 1], [0, 0]])
    expect(student.confusion_counts([0, 2], [2, 2], [0, 1, 2]), [[0, 0, 1], [0, 0, 0], [0, 0, 1]])
    expect(student.confusion_counts([0, 0], [0, 0], [0, 1]), [[2, 0], [0, 0]])
    expect(student.confusion_counts(["a", "a"], ["a", "a"], ["a"]), [[2]])


@task("brier_score")
def test_brier_worked_examples(student):
    """The score is 0 when sure and right, and 2 when sure and wrong, also for two classes.

    完全确信且正确时得分为 0，完全确信却错误时得分为 2，两个类别时也是如此。
    """
    expect(student.brier_score(["b", "a"], [[0.8, 0.2], [0.5, 0.5]], ["b", "a"]), 0.29)
    expect(student.brier_score([0, 1], [[1, 0], [0, 1]], [0, 1]), 0.0)
    expect(student.brier_score([0, 1], np.array([[0, 1], [1, 0]]), [0, 1]), 2.0)


@task("brier_score", weight=2)
def test_brier_random_rows(student, reference, rng):
    """Any integer or string labels work, in any order, as lists and as arrays.

    任意整数或字符串标签、任意顺序都能处理，列表和数组均可。
    """
    for labels, extra in zip(LABEL_SETS, (1, 2, 3, 0), strict=True):
        true = rng.permutation(np.append(labels, rng.choice(labels, extra)))
        args = true, distributions(rng, len(true), len(labels)), np.array(labels)
        for given in args, lists(*args):
            expect(student.brier_score(*given), reference.brier_score(*args))
    got = student.brier_score(
        y_true=[0, 1], probabilities=[[0.9997, 0.0003], [0, 1]], labels=[0, 1]
    )
    expect(got, 9e-8)


@task("brier_score")
def test_brier_absent_labels(student):
    """The probability of a label that is never true counts as an error too.

    从未作为真实值出现的标签，它的概率同样计入误差。
    """
    expect(student.brier_score([1], [[0.5, 0.25, 0.25]], [0, 1, 2]), 0.875)
    expect(student.brier_score([2, 0], [[0.25, 0.25, 0.5], [0.1, 0.9, 0]], [0, 1, 2]), 0.9975)
    expect(student.brier_score([5, 5, 5], [[0.5, 0.5], [0, 1], [0, 1]], [3, 5]), 1 / 6)
