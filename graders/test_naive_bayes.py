"""The checks of `naive_bayes`. Each task's weights add up to 10."""

import numpy as np
from inputs import agree, agree_on_kinds, as_kind, between, fraction, lists_and_arrays, unroundable
from labelled import CLASSES, IN_ORDER, LABELLINGS, counts_like, word_counts
from vocabulary_leaks import forbid_vocabulary_leaks
from words import new_words, numbered, random_texts, reworded

from nearbayes.grading.checks import blaming, expect, numbers, raises, task

# The four emails, ham first, so that only the checks of class order depend on it.
EMAILS = ["meeting project", "meeting free", "win free", "win deal"]
IS_SPAM = [0, 0, 1, 1]
VOCABULARY = ["deal", "free", "meeting", "project", "win"]
EMAIL_COUNTS = [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 1]]
LOG_PRIOR = np.log([1 / 2, 1 / 2])
LOG_LIKELIHOOD = np.log(np.array([[1, 2, 3, 2, 1], [2, 2, 1, 1, 3]]) / 9)

UNTIDY = [" win  free\tdeal\n", "win! a e-mail, it's 100% win", "免费 straße\u3000winner 9 10"]


def logs(rng, *shape):
    return -rng.integers(1, 400, shape) / 100


def repeated(rng, text):
    """The text a number of times, so that its counts differ from draw to draw."""
    return " ".join([text] * between(rng, 3, 9))


def training_set(rng):
    """Three words, and texts of them with labels. Each class lacks a word.

    One class has more texts and the other more words, so that neither the priors nor the size of
    the vocabulary cancels out.
    """
    a, b, c = words = new_words(rng, 3)
    spam = f"{repeated(rng, a)} {b} {repeated(rng, b)} {a} {a}"
    return words, [f"{c} {b}", *random_texts(rng, [b, c], 1), spam], [0, 0, 1]


@task("build_vocabulary", weight=0.5)
def test_vocabulary_worked_example(student):
    """The four emails have five words.

    四封邮件的例子共有 5 个词。
    """
    expect(student.build_vocabulary(EMAILS), VOCABULARY)


@task("build_vocabulary", weight=5.5)
def test_vocabulary_sorted_and_distinct(student, reference, rng):
    """Every token is listed once, in sorted order.

    每个词只列一次，并且排好序。
    """
    a, b, c = new_words(rng, 3)
    expect(student.build_vocabulary([f"{c} {c} {a}", f"{b} {a}"]), [a, b, c])
    agree(student, reference, "build_vocabulary", [" ".join(numbered(rng, 120)), a, b])


@task("build_vocabulary", weight=2, blames="case-sensitive")
def test_vocabulary_lower_case(student, rng):
    """Tokens are in lower case.

    所有的词都转换为小写。
    """
    a, b = new_words(rng, 2)
    got = student.build_vocabulary([f"{b.title()} {a}", f"{b} CAFÉ"])
    expect(got, sorted([a, b, "café"]))


@task("build_vocabulary", weight=2)
def test_vocabulary_tokens(student, reference, rng):
    """Any white space separates tokens, and nothing else does. Punctuation stays attached.

    词与词只由空白字符（不限种类和个数）分隔，标点仍然连在词上。
    """
    (texts,) = reworded(rng, [*UNTIDY, "cash"])
    for some in texts[:1], texts[1:]:
        agree(student, reference, "build_vocabulary", some)


@task("count_words", weight=0.5)
def test_counts_worked_example(student):
    """The four emails give four rows of five counts.

    四封邮件得到 4 行、每行 5 个词频。
    """
    expect(student.count_words(EMAILS, VOCABULARY), EMAIL_COUNTS)


@task("count_words", weight=5.5)
def test_counts_follow_the_vocabulary(student, reference, rng):
    """There is a row for each text, and a column for each word in the vocabulary's own order.

    每条文本占一行，每个词占一列，列的顺序与给定的词表一致。
    """
    a, b, c = words = new_words(rng, 3)
    expect(student.count_words([f"{b} {a} {b}", b], [b, a]), [[2, 1], [1, 0]])
    expect(student.count_words([b, b], [a, b]), [[0, 1], [0, 1]])
    agree(student, reference, "count_words", random_texts(rng, words, 6), [b, c, a])


@task("count_words", weight=2, blames="case-sensitive")
def test_counts_lower_case(student, reference, rng):
    """A word counts in upper case too.

    大写的词同样要计数。
    """
    words = new_words(rng, 2)
    texts = [*map(str.title, random_texts(rng, words, 4)), f"CAFÉ {words[0]}"]
    agree(student, reference, "count_words", texts, ["café", *words])


@task("count_words", weight=2)
def test_counts_whole_known_tokens(student, reference, rng):
    """Only whole, known tokens count, however many a text has: none, or hundreds.

    只统计词表中完整的词；一条文本可以没有词，也可以有几百个词。
    """
    vocabulary = ["win", "deal", "a", "free", "e-mail,", "win!", "straße", "免费", "10"]
    for texts, known in (
        (["lunch win winner", "apple zzz", "", " "], ["free", "win"]),
        (UNTIDY, vocabulary),
        (["win " * between(rng, 256, 400), "free " * between(rng, 1, 40)], ["free", "win"]),
    ):
        agree(student, reference, "count_words", *reworded(rng, texts, known))


@task("fit_multinomial", weight=0.5)
def test_fit_worked_example(student):
    """In the four emails, "win" gets 1/9 in ham and 3/9 in spam; alpha is 1 unless given.

    在四封邮件的例子中，win 在正常邮件里是 1/9，在垃圾邮件里是 3/9；alpha 默认为 1。
    """
    expect(student.fit_multinomial(EMAIL_COUNTS, IS_SPAM), (LOG_PRIOR, LOG_LIKELIHOOD))


@task("fit_multinomial", weight=2.5)
@lists_and_arrays
def test_fit_ordinary_counts(student, reference, rng, kinds):
    """Each class gets its share of the rows and its smoothed counts, as lists and as arrays.

    每个类别得到它所占的行数比例和平滑后的词频，列表和数组均可。
    """
    counts = counts_like(rng, [[1, 0, 1, 0], [1, 1, 0, 0], [0, 1, 0, 0]])
    agree_on_kinds(student, reference, "fit_multinomial", kinds, counts, np.array([0, 1, 1]))


@task("fit_multinomial", weight=1.5)
def test_fit_any_alpha(student, reference, rng):
    """Any alpha works, with any number of classes.

    任意 alpha、任意类别数都能处理。
    """
    counts = word_counts(rng, 3, 2)
    for alpha in fraction(rng, 4), 0.5:  # on the same counts, to catch a model that is kept
        agree(student, reference, "fit_multinomial", counts, [0, 1, 1], alpha=alpha)
    agree(student, reference, "fit_multinomial", word_counts(rng, 9, 3), IN_ORDER, 2)


@task("fit_multinomial", weight=0.5)
def test_fit_extreme_counts(student, reference, rng):
    """One class, a class without words, and fractional or large counts all follow the formula.

    只有一个类别、某个类别没有词、词频是小数或很大时，公式同样适用。
    """
    for args in (
        (counts_like(rng, [[1], [1], [1], [1]]).tolist(), [0, 0, 0, 0]),
        (counts_like(rng, [[0, 0, 0, 0], [1, 1, 1, 1]])[[0, 1, 1, 0, 1]], [0, 1, 1, 1, 1], 1e-10),
        (counts_like(rng, [[0.01, 1.01], [1, 0.01]]).tolist(), [0, 1]),
        (counts_like(rng, [[25_000, 0], [2_000, 10], [1, 0]]), [0, 1, 1], 0.3),
    ):
        agree(student, reference, "fit_multinomial", *args)


@task("fit_multinomial", weight=1.5)
def test_fit_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    counts = word_counts(rng, 9, 2)
    expected = reference.fit_multinomial(counts, CLASSES)
    for labels in LABELLINGS:
        expect(student.fit_multinomial(counts, labels), expected)


@task("fit_multinomial")
def test_fit_negative_count(student, rng):
    """Any negative count raises ValueError, even if its class's total is positive.

    只要有一个词频为负就抛出 ValueError，即使所在类别的合计为正。
    """
    for kind, place, count in (list, (2, 1), -1), (np.int64, (0, 0), -1), (float, (1, 1), -1e-12):
        (counts,) = as_kind(kind, counts_like(rng, [[1, 1], [1, 1], [1, 1]]))
        counts[place[0]][place[1]] = count
        with raises(ValueError):
            student.fit_multinomial(counts, [0, 1, 1])


@task("log_scores", weight=0.5)
def test_scores_worked_example(student):
    """With the four emails' model, "win free" scores ln(1/81) as ham and ln(1/27) as spam.

    用四封邮件训练的模型，win free 的正常邮件得分是 ln(1/81)，垃圾邮件得分是 ln(1/27)。
    """
    got = student.log_scores([[0, 1, 0, 0, 1]], LOG_PRIOR, LOG_LIKELIHOOD)
    expect(got, np.log([[1 / 81, 1 / 27]]))


@task("log_scores", weight=3.5)
@lists_and_arrays
def test_scores_ordinary_counts(student, reference, rng, kinds):
    """Each text gets a score for each class, as lists and as arrays.

    每条文本在每个类别上都有一个得分，列表和数组均可。
    """
    for kind in kinds:
        counts = as_kind(kind, word_counts(rng, 2, 3))
        model = as_kind(kinds[-1], logs(rng, 2), logs(rng, 2, 3))
        agree(student, reference, "log_scores", *counts, *model)


@task("log_scores", weight=1.5)
def test_scores_any_shape(student, reference, rng):
    """Any number of texts, classes and words works, with whole, fractional or tiny numbers.

    任意数量的文本、类别和词都能处理，数值可以是整数、小数或极小的数。
    """
    for args in (
        (counts_like(rng, [[1, 1], [0, 0], [1, 1]]), np.array([-1, -2]), logs(rng, 2, 2)),
        (word_counts(rng, 5, 7), logs(rng, 4), -rng.integers(1, 5, (4, 7))),
        ([[between(rng, 1, 999) + 0.25], [1]], [-1e-5], [[-unroundable(rng)]]),
    ):
        agree(student, reference, "log_scores", *args)


@task("log_scores", blames="underflow")
def test_scores_long_text(student, reference, rng):
    """A text of thousands of words gets a finite score.

    长达数千词的文本，得分仍然是有限的数。
    """
    model = as_kind(list, logs(rng, 2), logs(rng, 2, 2) - 1)
    agree(student, reference, "log_scores", [[3000, 1]], *model)


@task("normalize_log_scores", weight=0.5)
def test_normalize_worked_example(student):
    """ln(1/81) and ln(1/27) give 0.25 and 0.75.

    ln(1/81) 和 ln(1/27) 得到 0.25 和 0.75。
    """
    expect(student.normalize_log_scores(np.log([[1 / 81, 1 / 27]])), [[0.25, 0.75]])


@task("normalize_log_scores", weight=2.5)
@lists_and_arrays
def test_normalize_ordinary_rows(student, reference, rng, kinds):
    """Each row becomes probabilities on its own, as lists and as arrays.

    每一行各自转换成概率，列表和数组均可。
    """
    for kind in kinds:
        scores = -rng.integers(1, 10, (3, 3)) if kind is np.int64 else logs(rng, 3, 3)
        agree(student, reference, "normalize_log_scores", *as_kind(kind, scores))


@task("normalize_log_scores", weight=3, blames="underflow")
def test_normalize_distant_rows(student, reference, rng):
    """Rows far from 0 are right too, also beside a row near 0.

    远离 0 的行也要算对，即使同时还有接近 0 的行。
    """
    for levels in [-10_000, 0], [-40, -300, -739, -250_000, 800]:
        scores = np.array(levels)[:, None] + logs(rng, len(levels), 2)
        agree(student, reference, "normalize_log_scores", scores.tolist())


@task("normalize_log_scores", weight=1.5)
def test_normalize_lopsided_rows(student, reference, rng):
    """A class far behind the best of its row gets a probability at or near 0, and a lone one 1.

    得分远低于本行最高分的类别，概率等于或接近 0；只有一个类别时概率为 1。
    """
    levels = [[0, 0, -10_000, -12, -13, -14], [-10_000, -14, -13, -12, -11, 0]]
    agree(student, reference, "normalize_log_scores", levels + logs(rng, 2, 6))
    agree(student, reference, "normalize_log_scores", logs(rng, 3, 1))


@task("text_probabilities", weight=0.5)
def test_text_worked_example(student):
    """After the four emails, "win free" is 75% spam, and the unknown "quantum" changes nothing.

    用四封邮件训练后，win free 是垃圾邮件的概率为 75%；未知的词 quantum 不改变结果。
    """
    got = student.text_probabilities(EMAILS, IS_SPAM, ["win free", "win free quantum", "quantum"])
    expect(got, [[0.25, 0.75], [0.25, 0.75], [0.5, 0.5]])


@task("text_probabilities", weight=5)
def test_text_ordinary_texts(student, reference, rng):
    """A model is trained on the training texts, and gives each test text its probabilities.

    先用训练文本训练模型，再给出每条测试文本的概率。
    """
    for _ in range(2):
        (a, b, c), texts, labels = training_set(rng)
        agree(student, reference, "text_probabilities", texts, labels, [f"{a} {c} {a}", b])


@task("text_probabilities")
def test_text_any_labels(student, reference, rng):
    """Any labels and alpha work, and the classes come in sorted order.

    任意标签和 alpha 都能处理，类别按标签从小到大排列。
    """
    words = new_words(rng, 4)
    texts, tests = [*random_texts(rng, words, 8), " ".join(words)], random_texts(rng, words, 2)
    alpha = fraction(rng, 4)
    expected = reference.text_probabilities(texts, CLASSES, tests, alpha)
    for labels in LABELLINGS[1:]:
        expect(student.text_probabilities(texts, labels, tests, alpha), expected)
    labels = LABELLINGS[0][::-1]
    for alpha in 0.001, 5:  # on the same texts, to catch a model that is kept
        agree(student, reference, "text_probabilities", texts, labels, tests, alpha=alpha)


@task("text_probabilities", weight=0.5)
def test_text_unusual_texts(student, reference, rng):
    """One class, repeated or untidy texts, many words, and tiny probabilities all work.

    只有一个类别、文本重复或不规整、词很多、概率极小时都能处理。
    """
    (a, _, c), texts, _ = training_set(rng)
    many = numbered(rng, 120)
    untidy, tests = reworded(rng, UNTIDY, ["win!\ta  straße 9"])
    lopsided = [f"{c} " * count for count in range(4, 15, 2)]
    for args in (
        (texts, [0, 0, 0], [a, a]),
        ([f"{c} {c} {c}", " ".join([a] * 9), a, a], [0, 1, 1, 1], lopsided),
        ([" ".join(many), repeated(rng, a)], [0, 1], [f"{many[99]} {a} {many[0]}"]),
        (untidy, [0, 1, 1], tests),
    ):
        agree(student, reference, "text_probabilities", *args)


@task("text_probabilities")
def test_text_unknown_words(student, reference, rng):
    """Words that no training text has are ignored. A text of only such words gets the prior.

    训练文本中没有的词一律忽略；全由这类词组成的文本得到先验概率。
    """
    (a, b, _), texts, labels = training_set(rng)
    tests = [f"apple {a} zzz {b}er", "quantum", " ", b]
    agree(student, reference, "text_probabilities", texts, labels, tests)


@task("text_probabilities", weight=0.5, blames="case-sensitive")
def test_text_lower_case(student, reference, rng):
    """Upper case makes no difference, in training or in test texts.

    无论训练文本还是测试文本，大小写都不影响结果。
    """
    (a, _, c), texts, labels = training_set(rng)
    texts[-1] = texts[-1].upper()
    agree(student, reference, "text_probabilities", texts, labels, [a, c.title()])


@task("text_probabilities")
def test_text_thousands_of_words(student, rng):
    """Texts of thousands of words work, also beside a short one.

    长达数千词的文本也能处理，即使同时还有很短的文本。
    """
    (a, b), count = new_words(rng, 2), between(rng, 2, 400)
    with blaming("underflow"):
        tests = [f"{a} {b} {b} " * 700, f"{a} {b}"]
        scores = np.array([(count + 1) / (count + 2) ** 2, 2 / 9])
        got = student.text_probabilities([f"{a} " * count, b], [0, 1], tests)
        expect(got, [[0.0, 1.0], scores / scores.sum()])
    # Only the last word tips the balance, so a text that is cut short fails here.
    got = student.text_probabilities([a, b], [0, 1], [f"{a} {b} " * 1000 + b])
    expect(got, [[1 / 3, 2 / 3]])


@task("text_probabilities", weight=0.5, property_only=True)
def test_text_no_leak(student, reference, rng):
    """The vocabulary comes from the training texts only.

    词表只能来自训练文本。
    """
    training = ["meeting free", "win free win deal", "free deal win"], [0, 1, 1]
    alpha = (
        between(rng, 10**6, 2 * 10**6) / 10**6
    )  # the words are chosen, so alpha is what is fresh

    def answer(*texts):
        return numbers(student.text_probabilities(*training, list(texts), alpha), (len(texts), 2))

    def right(*texts):
        return reference.text_probabilities(*training, list(texts), alpha)

    forbid_vocabulary_leaks(answer, right)
