"""The checks of `pipeline`. Each task's weights add up to 10.

Nearly all the time goes into the student's fits, so there are few problems, and small grids.
"""

from contextlib import suppress

import numpy as np
import pytest
import tuning
import tuning_leaks
from chapters import FOUR_EMAILS, sixteen_texts
from inputs import between, decimals, fraction, moved, stretched, untied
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
from mistakes.pipeline import fitted, scaled_parts
from texts import (
    UNTIDY,
    bayes_probabilities,
    counted,
    many_words,
    pick,
    scattered,
    short_texts,
)
from words import new_words, reworded

from nearbayes.grading.checks import Failure, Leak, Raised, expect, fail, having, parts, task
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text


def on_both_tuners(**scoring):
    marked = [pytest.param(t, marks=task(t.task, **scoring), id=t.task) for t in tuning.TUNERS]
    return pytest.mark.parametrize("tuner", marked)


def expect_scaled(student, *args):
    expect(student.scale_split(*args), scaled_parts(*args))


def estimator(student, *args, **kwargs):
    return having(student.text_pipeline(*args, **kwargs), "fit", "predict", "predict_proba")


def expect_estimates(student, texts, labels, asked, **alpha):
    """Fit a new estimator, and ask it for probabilities, then for the labels that are clear."""
    model = fitted(estimator(student, **alpha), texts, labels)
    split = in_order(len(texts), len(asked))
    right = bayes_probabilities(texts + asked, np.array(labels), *split, **alpha)
    expect(model.predict_proba(asked), right)
    if len(clear := np.flatnonzero(np.abs(right[:, 1] - 0.5) > MARGIN)):
        expect(model.predict(pick(asked, clear)), right[clear].argmax(axis=1))


def folds_of(parts_of_rows):
    rows = np.concatenate(parts_of_rows)
    return [
        (np.array([r for r in rows if r not in part]), np.array(part)) for part in parts_of_rows
    ]


def out_of_fold(texts, labels, folds, alpha=1.0):
    spam = np.empty(len(texts))
    for fit, validate in folds:
        spam[validate] = bayes_probabilities(texts, labels, fit, validate, alpha)[:, 1]
    return spam


def expect_out_of_fold(examiner, texts, labels, folds, *alpha):
    args = texts, np.array(labels), folds, *alpha
    with watching_for_refits(examiner, pick(texts, folds[0][1])):
        got = examiner.call("out_of_fold_probabilities", args, {})
    expect(got, out_of_fold(*args))


@task("scale_split", weight=0.5)
def test_scale_worked_example(student):
    """Training values 5 and 1 have mean 3 and deviation 2, so a test value of 9 becomes 3.

    训练值 5 和 1 的均值是 3、标准差是 2，所以测试值 9 变成 3。
    """
    got = student.scale_split(np.array([[1], [9], [5]]), np.array([2, 0]), np.array([1]))
    expect(got, ([[1.0], [-1.0]], [[3.0]]))


@task("scale_split", weight=5)
def test_scale_ordinary_table(student, rng):
    """Both parts are z-scored with the training rows' statistics, column by column.

    两部分都用训练行的统计量逐列标准化。
    """
    expect_scaled(student, untied(rng, 5, 2) / 2, *in_order(3, 2))


@task("scale_split", weight=2)
def test_scale_any_split(student, rng):
    """Tables of integers or floats work, with indices in any order and rows left unused.

    整数和浮点数的表格都能处理；下标可以是任意顺序，也可以有用不到的行。
    """
    expect_scaled(student, untied(rng, 7, 2), *scattered(rng, 3, 2))
    expect_scaled(student, untied(rng, 7, 4, spread=450) / 100 + 10_000, *scattered(rng, 4, 1))
    expect_scaled(student, untied(rng, 10, 1, spread=450) * 1000, *scattered(rng, 2, 6))
    X, (train, test) = decimals(rng, 30, 3), in_order(25, 5)
    X[3, 0] = X[27, 1] = 900
    expect(student.scale_split(X=X, train=train, test=test), scaled_parts(X, train, test))


@task("scale_split", weight=2, blames="constant-column")
def test_scale_constant_columns(student, rng):
    """A column that is constant in training is divided by 1, and a tiny deviation is kept.

    在训练行中取值恒定的列除以 1；很小的标准差则照常使用。
    """
    a, b, c = between(rng, 1, 99, 3)
    expect_scaled(student, np.array([[a, 1], [a, 1 + b], [a + c, 0]]), *in_order(2, 1))
    expect_scaled(student, np.array([[a + 0.5, 0, b], [a - c, 0, 0]]), *in_order(1, 1))
    expect_scaled(student, np.array(*stretched(rng, [[1e-6], [3e-6], [6e-6]])), *in_order(2, 1))


@task("scale_split", weight=0.5, property_only=True)
def test_scale_does_not_leak(examiner, rng):
    """The statistics come from the training rows alone, for the test rows too.

    统计量只来自训练行，对测试行也是如此。
    """
    (X,) = moved(rng, np.array([[1.0, 8], [5, 2], [2, 4], [6, 1], [9, 7], [3, 5], [0, 9]]))
    trial = Trial(examiner, "scale_split", (X, *in_order(2, 3)), 2, 3)
    change = trial.edit(0, ROWS, lambda row: row + np.array([20, -30]))
    if trial.withstands([change], scaled_parts):
        return
    training = Watch(lambda got: parts(parts(got, 2)[0], 2), Text("Z_train", "训练部分的结果"))
    others = Watch(lambda got: but_middle(parts(parts(got, 2)[1], 3)), OTHER_TESTS)
    trial.forbid("scaler-leak", change, training)
    trial.forbid("refits-on-test", change, others)


@task("vectorize_split", weight=0.5)
def test_vectorize_worked_example(student):
    """The four emails have five words, and a word that only a test text has is dropped.

    四封邮件共有五个词；只在测试文本中出现的词会被丢弃。
    """
    got = student.vectorize_split([*FOUR_EMAILS[0], "win free quantum"], *in_order(4, 1))
    counts = [[0, 1, 0, 0, 1], [1, 0, 0, 0, 1], [0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]
    expect(got, (["deal", "free", "meeting", "project", "win"], counts, [[0, 1, 0, 0, 1]]))


@task("vectorize_split", weight=5)
def test_vectorize_ordinary_texts(student, rng):
    """The training texts give the sorted vocabulary, and both parts are counted with it.

    由训练文本得到排好序的词表，两部分都按这个词表计数。
    """
    a, b, c, d = new_words(rng, 4)
    args = [f"{d} {a} {d}", f"{c} {d}", f"{a} {b} {a}", c], *in_order(2, 2)
    expect(student.vectorize_split(*args), counted(*args))


@task("vectorize_split", weight=2)
def test_vectorize_any_split(student, rng):
    """Indices may be in any order, and may leave texts unused.

    下标可以是任意顺序，也可以有用不到的文本。
    """
    for trained, tested in (2, 2), (4, 3):
        texts, (train, test) = (
            short_texts(rng, trained + tested + 2),
            scattered(rng, trained, tested),
        )
        got = student.vectorize_split(texts=texts, train=train, test=test)
        expect(got, counted(texts, train, test))


@task("vectorize_split", weight=2)
def test_vectorize_default_tokens(student, rng):
    """Tokens and counts are those of a default CountVectorizer, however many there are.

    分词和计数都与默认的 CountVectorizer 一致，词再多也是如此。
    """
    (texts,), (a, b) = reworded(rng, UNTIDY), new_words(rng, 2)
    for args in [
        (texts, *in_order(4, 3)),
        ([f"{a} x 7 " * 300, f"{b} " + f"{a} " * 400], *in_order(1, 1)),
        (many_words(rng, 1100), *in_order(3, 1)),
    ]:
        expect(student.vectorize_split(*args), counted(*args))


@task("vectorize_split", weight=0.5, property_only=True)
def test_vectorize_does_not_leak(examiner, rng):
    """The vocabulary comes from the training texts alone, for the test texts too.

    词表只来自训练文本，对测试文本也是如此。
    """
    (texts,) = reworded(rng, ["win cash", "win now", "cash now", "win", "now win", "cash", "now"])
    trial = Trial(examiner, "vectorize_split", (texts, *in_order(2, 3)), 2, 3)
    change = trial.edit(0, TEXTS, lambda text: f"{text} bonus")
    if trial.withstands([change], counted):
        return
    words = Watch(lambda got: parts(got, 3)[0], Text("the vocabulary", "词表"))
    training = Watch(lambda got: parts(parts(got, 3)[1], 2), Text("train_counts", "训练部分的计数"))
    others = Watch(lambda got: but_middle(parts(parts(got, 3)[2], 3)), OTHER_TESTS)
    if trial.movement(change, training):
        trial.forbid("vocabulary-leak", change, words)
        trial.forbid("vocabulary-leak", change, training)
    trial.forbid("refits-on-test", change, others)
    trial.forbid("vocabulary-leak", change, words)


@task("text_pipeline", weight=0.5)
def test_estimator_worked_example(student):
    """After the four emails, "win free" is 75% spam, and an unknown word changes nothing.

    用四封邮件训练后，“win free”是垃圾邮件的概率为 75%；未知的词不改变结果。
    """
    model = fitted(estimator(student), *FOUR_EMAILS)
    got = model.predict_proba(["win free", "win free quantum", "quantum"])
    expect(got, [[0.25, 0.75], [0.25, 0.75], [0.5, 0.5]])


@task("text_pipeline", weight=5)
def test_estimator_ordinary_texts(student, rng):
    """It learns from word counts, and gives probabilities and labels.

    模型从词频中学习，并给出概率和标签。
    """
    texts = short_texts(rng, 8)
    expect_estimates(student, texts[:5], [1, 0, 1, 1, 0], texts[4:])


@task("text_pipeline", weight=2.5)
def test_estimator_other_texts(student, rng):
    """Any alpha works, on untidy and long texts, with scikit-learn's defaults.

    任意 alpha 都适用；不规整的和很长的文本都按 scikit-learn 的默认设置处理。
    """
    (texts,), wide = reworded(rng, UNTIDY), many_words(rng, 1100)
    expect_estimates(student, texts[:4], [1, 0, 0, 0], [*texts[4:], "for " * 500], alpha=0.01)
    expect_estimates(student, wide[:3], [0, 1, 1], wide[3:], alpha=between(rng, 101, 999) / 100)
    ham, spam = new_words(rng, 2)
    barely = fitted(estimator(student, 50), [ham, spam], [0, 1])  # 49.5% and 50.5% spam
    expect(barely.predict([ham, spam]), [0, 1])


@task("text_pipeline", weight=1.5)
def test_estimator_is_new(student, rng):
    """Each call gives a new, unfitted estimator, and each fit starts afresh.

    每次调用都返回一个新的、未拟合的模型；每次 fit 都从头开始。
    """
    first, second = estimator(student), estimator(student)
    (a, b, c), count = new_words(rng, 3), between(rng, 2, 400)
    first.fit([f"{a} " * count, f"{b} " * count], np.array([0, 1]))
    with suppress(Raised):  # Refusing to predict is usual, but not required.
        got = second.predict_proba([f"{a} win free cash prize", f"{b} meeting project report"])
        if same(got, np.zeros((2, 2)), atol=1) and not same(got[0], got[1]):
            fail(Text("It tells texts apart before any fit.", "它还没有 fit 就能区分文本了。"))
    second.fit([f"{a} {c}", b], np.array([1, 0]))
    expect(first.predict_proba([f"{b} {c}"]), [[1 / (count + 2), 1 - 1 / (count + 2)]])
    first.fit([c, b], np.array([1, 0]))
    expect(first.predict_proba([f"{a} {b}"]), [[2 / 3, 1 / 3]])


@task("text_pipeline", weight=0.5, property_only=True)
def test_estimator_does_not_leak(student, rng):
    """It learns only in fit: a text's result does not depend on the texts asked about with it.

    模型只在 fit 时学习：一条文本的结果与同时预测的其他文本无关。
    """
    a, b, c, d = new_words(rng, 4)
    watched, known = f"{d} {a}", f"{c} {b}"
    model = fitted(estimator(student), [f"{d} {watched}", known], [1, 0])
    evidence = Text(
        "Changing only the other text of the batch changed the result for {text} "
        "from {before} to {after}.",
        "只改动同一批中的另一条文本，{text} 的结果就从 {before} 变成了 {after}。",
    )

    def results(other):
        return [parts(model.predict_proba([watched, text]), 2)[0] for text in (known, other)]

    # A vocabulary that is fitted on the batch alone works only while it has four words.
    for mistake, other in ("vocabulary-leak", f"{known} zzz"), ("refits-on-test", "zz zzz"):
        with suppress(Raised):
            before, after = got = results(other)
            if not same(before, after) and same(got, results(other)):
                shown = {"text": show(watched), "before": show(before), "after": show(after)}
                raise Leak(mistake, evidence.format(**shown))


@task("out_of_fold_probabilities", weight=0.5)
def test_out_of_fold_worked_example(student):
    """Each half of the four emails is scored by a model of the other half.

    四封邮件分成两半，每一半都由另一半训练出的模型打分。
    """
    texts = ["win free", "meeting free", "win deal", "meeting project"]
    folds = folds_of([[2, 3], [0, 1]])
    got = student.out_of_fold_probabilities(texts, np.array([1, 0, 1, 0]), folds)
    expect(got, [2 / 3, 1 / 3, 2 / 3, 1 / 3])


@task("out_of_fold_probabilities", weight=5)
def test_out_of_fold_ordinary_folds(examiner, rng):
    """Each text gets its probability of label 1 from the model of the other fold's rows.

    每条文本属于标签 1 的概率，都来自用另一折的行训练出的模型。
    """
    folds = folds_of([[0, 1, 2], [3, 4, 5]])
    expect_out_of_fold(examiner, short_texts(rng, 6), [0, 1, 1, 0, 0, 1], folds)


@task("out_of_fold_probabilities", weight=4)
def test_out_of_fold_other_folds(examiner, rng):
    """Any alpha works, with unsorted folds of unequal sizes, and each model sees its fit rows.

    任意 alpha 都适用；各折可以无序、大小不等，每个模型都只用该折的拟合行。
    """
    labels, (texts,) = [0, 1, 1, 0, 0, 1, 0], reworded(rng, [*UNTIDY[:6], "for " * 500])
    short = [(fit[1:], validate) for fit, validate in folds_of([[6], [1, 4, 5], [2, 0, 3]])]
    expect_out_of_fold(examiner, short_texts(rng, 7), labels, short, fraction(rng, 4))
    for alpha in 0.01, 5:  # on the same texts, to catch models that are kept
        expect_out_of_fold(examiner, texts, labels, folds_of([[6, 2, 3], [1, 0, 5, 4]]), alpha)


@task("out_of_fold_probabilities", weight=0.5, property_only=True)
def test_out_of_fold_does_not_leak(examiner, rng):
    """A text is scored by a model that has seen neither the labels nor the words of its fold.

    给一条文本打分的模型，既没见过这一折的标签，也没见过这一折的词。
    """
    texts = ["zebra zebra", "win now", "team plan", "the memo", "win cash", "call now"]
    texts += ["the team", "plan now", "memo now", "the call", "win plan", "cash now"]
    (texts,) = reworded(rng, texts)
    labels = np.array([1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1])
    folds = folds_of(np.arange(12).reshape(3, 4))
    trial = Trial(examiner, "out_of_fold_probabilities", (texts, labels, folds, 0.5), 8, 4)
    if trial.withstands([], out_of_fold):
        return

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


@task("tune_knn", weight=0.5)
def test_tune_knn_worked_example(student):
    """Two neighbours of different labels tie, until the nearer one counts for more.

    两个标签不同的近邻会打成平票，按距离加权后较近的一个胜出。
    """
    X, y = np.array([[0], [1], [8], [9], [7]]), np.array([0, 0, 1, 1, 1])
    got = student.tune_knn(X, y, *in_order(4, 1), folds_of([[1, 3], [0, 2]]), [2])
    right = {"k": 2, "weights": "distance", "cv_accuracy": 1.0, "predictions": [1]}
    expect(got, right, extra_keys=True)
    got = student.tune_knn(X, y, *in_order(4, 1), folds_of([[1, 3], [0, 2]]), [1])  # only ks change
    expect(got, right | {"k": 1, "weights": "uniform"}, extra_keys=True)


@task("tune_spam", weight=0.5)
def test_tune_spam_sixteen_texts(student):
    """On these sixteen texts alpha 0.5 wins with F1 1.0, and the test texts are all right.

    在这十六条文本上，alpha = 0.5 以 F1 = 1.0 胜出，测试文本全部预测正确。
    """
    texts, labels, train, test, folds = sixteen_texts()
    got = student.tune_spam(texts, labels, train, test, folds, [0.5, 1, 2])
    expect(got, {"alpha": 0.5, "cv_f1": 1.0, "predictions": labels[test]}, extra_keys=True)
    got = student.tune_spam(texts, labels, train, test, folds, [1])  # only the alphas change
    expect(got, {"alpha": 1}, extra_keys=True)


@on_both_tuners(weight=5)
def test_tuning_ordinary_problem(student, rng, tuner):
    """The setting with the best mean score wins, and is fitted again on the training part.

    平均得分最高的参数胜出，并在整个训练部分上重新拟合。
    """
    problem, answer = tuning.ordinary_problem(tuner, rng)
    expect(getattr(student, tuner.task)(*problem), answer, extra_keys=True)


@on_both_tuners(weight=0.5, property_only=True)
def test_tuning_does_not_leak(examiner, rng, tuner):
    """Nothing is learnt from the test part, nor, in a fold, from any but its fit rows.

    不从测试部分学习任何东西；在每一折里，也只从拟合行中学习。
    """
    tuning_leaks.forbid_leaks(examiner, tuner, rng)


@on_both_tuners(weight=2)
@pytest.mark.parametrize("number", range(2))
def test_tuning_other_problems(student, examiner, rng, tuner, number):
    """Of equal settings the first wins. Any labels, split and folds work, also given by name.

    得分相同的参数中排在前面的胜出。任意标签、划分和各折都能处理，参数也可以按名字传入。
    """
    problem, answer = tuning.sharp_problem(tuner, number, rng)
    got = getattr(student, tuner.task)(**dict(zip(tuner.parameters, problem, strict=True)))
    try:
        expect(got, answer, extra_keys=True)
    except Failure:
        tuning_leaks.forbid_a_choice_by_test_labels(examiner, tuner, problem, answer["predictions"])
        raise
