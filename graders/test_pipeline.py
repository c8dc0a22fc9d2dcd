"""The tasks of `pipeline`. The first leak in file order gives the name, so that order matters."""

from contextlib import suppress

import numpy as np
import pytest
import tuning
from chapters import FOUR_EMAILS, digits, sixteen_texts
from inputs import decimals
from leaks import (
    OTHER_TESTS,
    ROWS,
    TEXTS,
    Change,
    Trial,
    Watch,
    but_middle,
    in_order,
    watching_for_refits,
)
from margins import MARGIN
from mistakes.pipeline import fitted
from texts import UNTIDY, many_words, pick, random_texts, scattered

from nearbayes.grading.checks import Leak, expect, fail, fields, having, numbers, parts, task
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.grading.proxy import Raised
from nearbayes.text import Text

TUNERS = [
    pytest.param(tuner, marks=task(tuner.task, weight=2), id=tuner.task) for tuner in tuning.TUNERS
]
TUNER_LEAKS = [
    pytest.param(tuner, marks=task(tuner.task, property_only=True), id=tuner.task)
    for tuner in tuning.TUNERS
]


def estimator(student, *args, **kwargs):
    return having(student.text_pipeline(*args, **kwargs), "fit", "predict", "predict_proba")


def spam_probabilities(reference, texts, labels, asked, alpha):
    """As a single fold, because the reference remembers values but not what an estimator says."""
    fold = in_order(len(texts), len(asked))
    return reference.out_of_fold_probabilities(texts + asked, np.array(labels), [fold], alpha)[
        fold[1]
    ]


def folds_of(parts_of_rows):
    rows = np.concatenate(parts_of_rows)
    return [(rows[~np.isin(rows, part)], np.array(part)) for part in parts_of_rows]


@task("scale_split")
def test_scale_worked_example(student):
    """Training values 5 and 1 have mean 3 and deviation 2, so a test value of 9 becomes 3.

    训练值 5 和 1 的均值是 3、标准差是 2，所以测试值 9 变成 3。
    """
    got = student.scale_split(np.array([[1], [9], [5]]), np.array([2, 0]), np.array([1]))
    expect(got, ([[1], [-1]], [[3]]))


@task("scale_split", weight=2)
def test_scale_random_tables(student, reference, rng):
    """Tables of integers or floats work, with indices in any order and rows left unused.

    整数和浮点数的表格都能处理；下标可以是任意顺序，也可以有用不到的行。
    """
    for trained, tested, columns, unit, offset in [
        (3, 2, 2, 1, 0),
        (3, 2, 2, 0.25, -9),
        (4, 1, 4, 0.01, 10_000),
        (5, 3, 1, 1000, 0),
        (2, 6, 3, 0.5, -10),
    ]:
        steps = [rng.choice(900, trained + tested + 2, replace=False) for _ in range(columns)]
        args = (np.transpose(steps) * unit + offset).round(2), *scattered(rng, trained, tested)
        expect(student.scale_split(*args), reference.scale_split(*args))
    X, (train, test) = decimals(rng, 30, 3), in_order(25, 5)
    X[3, 0] = X[27, 1] = 900
    expect(student.scale_split(X=X, train=train, test=test), reference.scale_split(X, train, test))


@task("scale_split", blames="constant-column")
def test_scale_constant_columns(student):
    """A column that is constant in training is divided by 1, and a tiny deviation is kept.

    在训练行中取值恒定的列除以 1；很小的标准差则照常使用。
    """
    got = student.scale_split(np.array([[4, 1], [4, 5], [7, 9]]), *in_order(2, 1))
    expect(got, ([[0, -1], [0, 1]], [[3, 3]]))
    got = student.scale_split(np.array([[2.5, 0], [1.5, 0]]), *in_order(1, 1))
    expect(got, ([[0, 0]], [[-1, 0]]))
    got = student.scale_split(np.array([[1e-6], [3e-6], [6e-6]]), *in_order(2, 1))
    expect(got, ([[-1], [1]], [[4]]))


@task("scale_split", property_only=True)
def test_scale_does_not_leak(examiner):
    """The statistics come from the training rows alone, for the test rows too.

    统计量只来自训练行，对测试行也是如此。
    """
    X = np.array([[1.0, 8], [5, 2], [2, 4], [6, 1], [9, 7], [3, 5], [0, 9]])
    trial = Trial(examiner, "scale_split", (X, *in_order(2, 3)), 2, 3)
    training = Watch(lambda got: parts(parts(got, 2)[0], 2), Text("Z_train", "训练部分的结果"))
    others = Watch(lambda got: but_middle(parts(parts(got, 2)[1], 3)), OTHER_TESTS)
    change = trial.edit(0, ROWS, lambda row: row + np.array([20, -30]))
    trial.forbid("scaler-leak", change, training)
    trial.forbid("refits-on-test", change, others)


@task("vectorize_split")
def test_vectorize_worked_examples(student):
    """The four emails have five words, and a word that only a test text has is dropped.

    四封邮件共有五个词；只在测试文本中出现的词会被丢弃。
    """
    got = student.vectorize_split(["Win a prize, win!", "win cash"], *in_order(1, 1))
    expect(got, (["prize", "win"], [[1, 2]], [[0, 1]]))
    got = student.vectorize_split([*FOUR_EMAILS[0], "win free quantum"], *in_order(4, 1))
    counts = [[0, 1, 0, 0, 1], [1, 0, 0, 0, 1], [0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]
    expect(got, (["deal", "free", "meeting", "project", "win"], counts, [[0, 1, 0, 0, 1]]))


@task("vectorize_split", weight=2)
def test_vectorize_random_texts(student, reference, rng):
    """Indices may be in any order, and may leave texts unused.

    下标可以是任意顺序，也可以有用不到的文本。
    """
    for trained, tested in (2, 2), (2, 2), (4, 3):
        texts = random_texts(rng, trained + tested + 2)
        train, test = scattered(rng, trained, tested)
        got = student.vectorize_split(texts=texts, train=train, test=test)
        expect(got, reference.vectorize_split(texts, train, test))


@task("vectorize_split")
def test_vectorize_default_tokens(student, reference):
    """Tokens and counts are those of a default CountVectorizer, however many there are.

    分词和计数都与默认的 CountVectorizer 一致，词再多也是如此。
    """
    for args in [
        (UNTIDY, *in_order(4, 3)),
        (UNTIDY, np.array([4, 0]), np.array([6])),
        (["win " * 300, "win " * 400], *in_order(1, 1)),
        (many_words(1100), *in_order(3, 1)),
    ]:
        expect(student.vectorize_split(*args), reference.vectorize_split(*args))


@task("vectorize_split", property_only=True)
def test_vectorize_does_not_leak(examiner):
    """The vocabulary comes from the training texts alone, for the test texts too.

    词表只来自训练文本，对测试文本也是如此。
    """
    texts = ["win cash", "win now", "cash now", "win", "now win", "cash", "now"]
    trial = Trial(examiner, "vectorize_split", (texts, *in_order(2, 3)), 2, 3)
    words = Watch(lambda got: parts(got, 3)[0], Text("the vocabulary", "词表"))
    training = Watch(lambda got: parts(parts(got, 3)[1], 2), Text("train_counts", "训练部分的计数"))
    others = Watch(lambda got: but_middle(parts(parts(got, 3)[2], 3)), OTHER_TESTS)
    change = trial.edit(0, TEXTS, lambda text: f"{text} bonus")
    if trial.movement(change, training):
        trial.forbid("vocabulary-leak", change, words)
        trial.forbid("vocabulary-leak", change, training)
    trial.forbid("refits-on-test", change, others)
    trial.forbid("vocabulary-leak", change, words)


@task("text_pipeline")
def test_estimator_worked_example(student):
    """After the four emails, "win free" is 75% spam, and an unknown word changes nothing.

    用四封邮件训练后，“win free”是垃圾邮件的概率为 75%；未知的词不改变结果。
    """
    model = fitted(estimator(student), *FOUR_EMAILS)
    got = model.predict_proba(["win free", "win free quantum", "quantum"])
    expect(got, [[0.25, 0.75], [0.25, 0.75], [0.5, 0.5]])
    expect(model.predict(["meeting", "win free"]), [0, 1])
    barely = fitted(estimator(student, 50), *FOUR_EMAILS)  # 49.5% and 50.5% spam
    expect(barely.predict(["project", "deal"]), [0, 1])


@task("text_pipeline", weight=2)
def test_estimator_other_texts(student, reference, rng):
    """Any alpha works, on untidy, long and random texts, with scikit-learn's defaults.

    任意 alpha 都适用；不规整的、很长的和随机的文本都按 scikit-learn 的默认设置处理。
    """
    wide = many_words(1100)
    for alpha, texts, labels, asked in [
        (2.5, random_texts(rng, 5), [1, 0, 1, 1, 0], random_texts(rng, 3)),
        (0.01, UNTIDY[:4], [1, 0, 0, 0], [*UNTIDY[4:], "for " * 500]),
        (3, wide[:3], [0, 1, 1], wide[3:]),
    ]:
        model = fitted(estimator(student, alpha=alpha), texts, labels)
        spam = spam_probabilities(reference, texts, labels, asked, alpha)
        expect(model.predict_proba(asked), np.transpose([1 - spam, spam]))
        if len(clear := np.flatnonzero(np.abs(spam - 0.5) > MARGIN)):
            expect(model.predict(pick(asked, clear)), spam[clear].round().astype(int))


@task("text_pipeline")
def test_estimator_is_new(student):
    """Each call gives a new, unfitted estimator, and each fit starts afresh.

    每次调用都返回一个新的、未拟合的模型；每次 fit 都从头开始。
    """
    first, second = estimator(student), estimator(student)
    first.fit(FOUR_EMAILS[0], np.array(FOUR_EMAILS[1]))
    with suppress(Raised):  # Refusing to predict is usual, but not required.
        got = second.predict_proba(["win free cash prize", "meeting project report"])
        if same(got, np.zeros((2, 2)), atol=1) and not same(got[0], got[1]):
            fail(Text("It tells texts apart before any fit.", "它还没有 fit 就能区分文本了。"))
    second.fit(["meeting cash", "win"], np.array([1, 0]))
    expect(first.predict_proba(["win free"]), [[0.25, 0.75]])
    first.fit(["cash", "free"], np.array([1, 0]))
    expect(first.predict_proba(["win free"]), [[2 / 3, 1 / 3]])


@task("text_pipeline", property_only=True)
def test_estimator_does_not_leak(student):
    """It learns only in fit: a text's result does not depend on the texts asked about with it.

    模型只在 fit 时学习：一条文本的结果与同时预测的其他文本无关。
    """
    model = fitted(estimator(student), ["win win cash", "team plan"], [1, 0])
    evidence = Text(
        "Changing only the other text of the batch changed the result for 'win cash' "
        "from {before} to {after}.",
        "只改动同一批中的另一条文本，'win cash' 的结果就从 {before} 变成了 {after}。",
    )
    # A vocabulary that is fitted on the batch alone works only while it has four words.
    for mistake, other in ("vocabulary-leak", "team plan zone"), ("refits-on-test", "youth zone"):
        with suppress(Raised):
            batches = [["win cash", "team plan"], ["win cash", other]] * 2
            got = [parts(model.predict_proba(batch), 2)[0] for batch in batches]
            if same(got[:2], got[2:]) and not same(*got[:2]):
                raise Leak(mistake, evidence.format(before=show(got[0]), after=show(got[1])))


@task("out_of_fold_probabilities")
def test_out_of_fold_worked_example(student):
    """Each half of the four emails is scored by a model of the other half.

    四封邮件分成两半，每一半都由另一半训练出的模型打分。
    """
    texts = ["win free", "meeting free", "win deal", "meeting project"]
    folds = folds_of([[2, 3], [0, 1]])
    got = student.out_of_fold_probabilities(texts, np.array([1, 0, 1, 0]), folds)
    expect(got, [2 / 3, 1 / 3, 2 / 3, 1 / 3])


@task("out_of_fold_probabilities", weight=3)
def test_out_of_fold_other_folds(student, reference, examiner, rng):
    """Any alpha works, with unsorted folds of unequal sizes, and each model sees its fit rows.

    任意 alpha 都适用；各折可以无序、大小不等，每个模型都只用该折的拟合行。
    """
    labels, folds = np.array([0, 1, 1, 0, 0, 1, 0]), folds_of([[5, 0], [3, 6, 1], [4, 2]])
    short = [(fit[1:], validate) for fit, validate in folds_of([[6], [1, 4], [2, 0], [3, 5]])]
    long = [*UNTIDY[:6], "for " * 500]
    for texts, split, alpha in [
        (UNTIDY, folds, 1.0),
        (random_texts(rng, 7), folds, 1.0),
        (random_texts(rng, 7), short, 2.5),
        (long, folds_of([[6, 2, 3], [1, 0, 5, 4]]), 0.01),
    ]:
        with watching_for_refits(examiner, pick(texts, split[0][1])):
            got = student.out_of_fold_probabilities(texts, labels, split, alpha)
        expect(got, reference.out_of_fold_probabilities(texts, labels, split, alpha=alpha))


@task("out_of_fold_probabilities", property_only=True)
def test_out_of_fold_does_not_leak(examiner):
    """A text is scored by a model that has seen neither the labels nor the words of its fold.

    给一条文本打分的模型，既没见过这一折的标签，也没见过这一折的词。
    """
    texts = ["zebra zebra", "win now", "team plan", "the memo", "win cash", "call now"]
    texts += ["the team", "plan now", "memo now", "the call", "win plan", "cash now"]
    labels = np.array([1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1])
    folds = folds_of(np.arange(12).reshape(3, 4))
    trial = Trial(examiner, "out_of_fold_probabilities", (texts, labels, folds, 0.5), 8, 4)

    def result(row):
        what = Text("the result for texts[{row}]", "texts[{row}] 的结果").format(row=row)
        return Watch(lambda got: parts(got, 12)[row], what)

    for row in (0, 11):
        what = Text("labels[{row}]", "下标为 {row} 的标签").format(row=row)
        change = Change(1, labels * (np.arange(12) != row), what)
        if moved := trial.movement(change, result(row)):
            # Code that makes stratified folds of its own moves a little too, and does not leak.
            refolded = Change(2, folds_of(np.arange(12).reshape(4, 3).T), what)
            far = row == 0 and not same(*moved, atol=0.3)
            if far or trial.movement(refolded, Watch(lambda got: got, what)):
                raise trial.leak("trains-on-test", what, result(row), moved)
    for row, neighbour in (0, 1), (11, 10):
        what = Text("texts[{row}], in the same fold,", "同一折中的 texts[{row}]").format(row=row)
        change = Change(0, [f"{t} bonus" if i == row else t for i, t in enumerate(texts)], what)
        # Other folds would move only the neighbour, and keeping unknown words only the text itself.
        if trial.movement(change, result(row)) and (
            moved := trial.movement(change, result(neighbour))
        ):
            raise trial.leak("fold-leak", what, result(neighbour), moved)


@task("tune_knn")
def test_tune_knn_worked_example(student):
    """Two neighbours of different labels tie, until the nearer one counts for more.

    两个标签不同的近邻会打成平票，按距离加权后较近的一个胜出。
    """
    X, y = np.array([[0], [1], [8], [9], [7]]), np.array([0, 0, 1, 1, 1])
    got = student.tune_knn(X, y, *in_order(4, 1), folds_of([[1, 3], [0, 2]]), [2, 1])
    expect(got, {"k": 2, "weights": "distance", "cv_accuracy": 1.0, "predictions": [1]})


@task("tune_spam")
def test_tune_spam_sixteen_texts(student):
    """On the chapter's sixteen texts alpha 0.5 wins with F1 1.0, and the test texts are all right.

    在教材的十六条文本上，alpha = 0.5 以 F1 = 1.0 胜出，测试文本全部预测正确。
    """
    texts, labels, train, test, folds = sixteen_texts()
    got = student.tune_spam(texts, labels, train, test, folds, [0.5, 1, 2])
    expect(got, {"alpha": 0.5, "cv_f1": 1.0, "predictions": labels[test]})


@pytest.mark.parametrize("tuner", TUNER_LEAKS)
def test_tuning_ignores_the_test_part(examiner, tuner):
    """Test labels change nothing, and a test row changes only its own prediction.

    测试标签不影响任何结果；一个测试行只影响它自己的预测。
    """
    tuning.forbid_test_leaks(examiner, tuner)


@pytest.mark.parametrize("tuner", TUNER_LEAKS)
def test_tuning_fits_within_folds(examiner, reference, tuner):
    """In each fold, the preprocessing and the model learn from the fit rows alone.

    在每一折里，预处理和模型都只从拟合行中学习。
    """
    tuning.forbid_fold_leaks(examiner, tuner, reference)


@pytest.mark.parametrize("tuner", TUNERS)
@pytest.mark.parametrize("number", range(3))
def test_tuning_problems(student, reference, tuner, number):
    """The first setting with the best mean score wins, and is fitted again on the training part.

    平均得分最高的第一组参数胜出，并在整个训练部分上重新拟合。
    """
    args = tuner.sharp[number]
    expect(getattr(student, tuner.task)(*args), getattr(reference, tuner.task)(*args))


@pytest.mark.parametrize("tuner", TUNERS)
def test_tuning_random_problem(student, reference, seed, tuner):
    """The search works on random data, with arguments given by name.

    搜索在随机数据上同样正确，参数也可以按名字传入。
    """
    args = tuning.random_problem(tuner, seed)
    got = getattr(student, tuner.task)(**dict(zip(tuner.parameters, args, strict=True)))
    expect(got, getattr(reference, tuner.task)(*args))


# Last, and with time to spare: a kNN in plain loops is slow here, and an endless one stops above.
@task("tune_knn", seconds=120)
def test_tune_knn_digits(student):
    """On the digits, k = 5 with uniform votes scores 97.49% in the folds and 96.39% on the test.

    在手写数字上，k = 5、等权投票的交叉验证准确率是 97.49%，测试准确率是 96.39%。
    """
    X, y, train, test, folds = digits()
    got = student.tune_knn(X, y, train, test, folds, [5])
    expect(got, {"k": 5, "weights": "uniform", "cv_accuracy": 0.9749}, atol=5e-5)
    predictions = numbers(fields(got, "predictions")[0], test.shape)
    if not same(accuracy := np.mean(predictions == y[test]), 0.9639, atol=5e-5):
        detail = Text("The test accuracy is {share}.", "测试准确率是 {share}。")
        fail(detail.format(share=f"{accuracy:.2%}"))
