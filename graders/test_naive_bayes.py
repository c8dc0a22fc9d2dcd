import numpy as np
from inputs import lists
from labelled import CLASSES, every_kind, labellings, word_counts

from nearbayes.grading.checks import Leak, blaming, expect, numbers, raises, task
from nearbayes.grading.compare import same
from nearbayes.grading.notation import show
from nearbayes.text import Text

# The four emails, ham first, so that only the checks of class order depend on it.
EMAILS = ["meeting project", "meeting free", "win free", "win deal"]
IS_SPAM = [0, 0, 1, 1]
VOCABULARY = ["deal", "free", "meeting", "project", "win"]
EMAIL_COUNTS = [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 1], [1, 0, 0, 0, 1]]
LOG_PRIOR = np.log([1 / 2, 1 / 2])
LOG_LIKELIHOOD = np.log(np.array([[1, 2, 3, 2, 1], [2, 2, 1, 1, 3]]) / 9)

# The size of the vocabulary cancels out unless the classes differ in their number of words.
UNEVEN = ["meeting free", "win free win deal", "free deal win"], [0, 1, 1]

WORDS = ["win", "free", "cash", "deal", "the", "team", "lunch", "report"]
UNTIDY = [" win  free\tdeal\n", "win! a e-mail, it's 100% win", "免费 straße\u3000winner 9 10"]

_OTHER_TEXT = Text(
    "Changing only another test text, from {old} to {new}, moved the result for {text} from "
    "{before} to {after}.",
    "只是把另一条测试文本从 {old} 改成 {new}，{text} 的结果就从 {before} 变成了 {after}。",
)
_OWN_TEXT = Text(
    "No training text has slate, stale or steal, yet {text} gives {before} and {other} gives "
    "{after}: each new word of a test text enlarges your vocabulary.",
    "训练文本中并没有 slate、stale 和 steal，但 {text} 得到 {before}，{other} 却得到 {after}："
    "测试文本里的每个新词都扩大了你的词表。",
)


def random_texts(rng, count):
    return [" ".join(rng.choice(WORDS, length)) for length in rng.integers(1, 6, count)]


def numbered(count):
    """A text of this many different words."""
    return " ".join(f"w{number}" for number in range(count))


def logs(rng, *shape):
    return -rng.integers(1, 400, shape) / 100


def agree(student, reference, name, *args, **kwargs):
    expect(getattr(student, name)(*args, **kwargs), getattr(reference, name)(*args, **kwargs))


@task("build_vocabulary", weight=2)
def test_vocabulary_sorted_and_distinct(student, reference, rng):
    """Every token is listed once, in sorted order. The four emails have five.

    每个词只列一次，并且排好序。四封邮件的例子共有 5 个词。
    """
    expect(student.build_vocabulary(["win free win"]), ["free", "win"])
    expect(student.build_vocabulary(EMAILS), VOCABULARY)
    for texts in random_texts(rng, 4), random_texts(rng, 12), [numbered(300)]:
        agree(student, reference, "build_vocabulary", texts)


@task("build_vocabulary", blames="case-sensitive")
def test_vocabulary_lower_case(student):
    """Tokens are in lower case.

    所有的词都转换为小写。
    """
    expect(student.build_vocabulary(["Win free", "win deal"]), ["deal", "free", "win"])
    expect(student.build_vocabulary(["Zoo apple", "CAFÉ"]), ["apple", "café", "zoo"])


@task("build_vocabulary")
def test_vocabulary_tokens(student, reference):
    """Any white space separates tokens, and nothing else does. Punctuation stays attached.

    词与词只由空白字符（不限种类和个数）分隔，标点仍然连在词上。
    """
    for text in UNTIDY:
        agree(student, reference, "build_vocabulary", [text])


@task("count_words", weight=2)
def test_counts_follow_the_vocabulary(student, reference, rng):
    """There is a row for each text, and a column for each word in the vocabulary's own order.

    每条文本占一行，每个词占一列，列的顺序与给定的词表一致。
    """
    expect(student.count_words(["win win"], ["win"]), [[2]])
    expect(student.count_words(["win free win", "win"], ["win", "free"]), [[2, 1], [1, 0]])
    expect(student.count_words(["win", "win"], ["deal", "win"]), [[0, 1], [0, 1]])
    expect(student.count_words(["", "win", " "], ["win"]), [[0], [1], [0]])
    expect(student.count_words(EMAILS, VOCABULARY), EMAIL_COUNTS)
    for count in 3, 3, 10:
        vocabulary = rng.permutation(WORDS).tolist()
        agree(student, reference, "count_words", random_texts(rng, count), vocabulary)
    expect(student.count_words(["win " * 300], ["free", "win"]), [[0, 300]])


@task("count_words", blames="case-sensitive")
def test_counts_lower_case(student):
    """A word counts in upper case too.

    大写的词同样要计数。
    """
    expect(student.count_words(["Win free win"], ["free", "win"]), [[1, 2]])
    expect(student.count_words(["win", "CAFÉ"], ["café", "win"]), [[0, 1], [1, 0]])


@task("count_words")
def test_counts_whole_known_tokens(student, reference):
    """Only whole tokens count, and those outside the vocabulary are ignored.

    只统计完整的词，词表之外的词一律忽略。
    """
    got = student.count_words(["lunch win", "apple zoo"], ["free", "win"])
    expect(got, [[0, 1], [0, 0]])
    expect(student.count_words(["winner win! win"], ["win"]), [[1]])
    vocabulary = ["win", "deal", "a", "free", "e-mail,", "win!", "straße", "免费", "10"]
    agree(student, reference, "count_words", UNTIDY, vocabulary)


@task("fit_multinomial")
def test_fit_worked_example(student):
    """In the four emails, "win" gets 1/9 in ham and 3/9 in spam; alpha is 1 unless given.

    在四封邮件的例子中，win 在正常邮件里是 1/9，在垃圾邮件里是 3/9；alpha 默认为 1。
    """
    expect(student.fit_multinomial(EMAIL_COUNTS, IS_SPAM), (LOG_PRIOR, LOG_LIKELIHOOD))


@task("fit_multinomial", weight=3)
def test_fit_any_counts(student, reference, rng):
    """Any table of counts works, for any alpha, as lists and as arrays.

    任意词频表、任意 alpha 都能处理，列表和数组均可。
    """
    for (counts,) in every_kind([[3, 0], [1, 4], [0, 2]]):
        agree(student, reference, "fit_multinomial", counts, [0, 1, 1], alpha=0.5)
        agree(student, reference, "fit_multinomial", counts, np.array([0, 0, 1]), 2)
    for words, alpha in (3, 0.1), (3, 0.1), (1, 1), (9, 2.5):
        counts = word_counts(rng, 9, words)
        agree(student, reference, "fit_multinomial", counts, np.sort(CLASSES), alpha)


@task("fit_multinomial")
def test_fit_extreme_counts(student, reference):
    """One class, a class without words, and fractional or large counts all follow the formula.

    只有一个类别、某个类别没有词、词频是小数或很大时，公式同样适用。
    """
    for args in (
        ([[2, 0, 1]], [0]),
        ([[2, 1], [2, 1], [2, 1]], [0, 1, 1]),
        ([[0, 0, 0], [2, 0, 1], [0, 0, 0]], [0, 1, 1]),
        ([[0.5, 1.25], [0.0, 0.1]], [0, 1]),
        (np.array([[1_000_000, 0], [70_000, 300]]), [0, 1], 0.3),
        ([[3, 0], [1, 2]], [0, 1], 1e-10),
    ):
        agree(student, reference, "fit_multinomial", *args)


@task("fit_multinomial", weight=2)
def test_fit_any_labels(student, reference, rng):
    """Labels may be any integers or strings, and the classes come in sorted order.

    标签可以是任意整数或字符串，类别按标签从小到大排列。
    """
    got = student.fit_multinomial([[2, 0], [1, 0], [0, 2]], [1, 1, 0])
    expect(got, (np.log([1 / 3, 2 / 3]), np.log([[0.25, 0.75], [0.8, 0.2]])))
    agree(student, reference, "fit_multinomial", [[2, 0], [1, 0], [0, 2]], [10, 10, 2])
    counts = word_counts(rng, 9, 2)
    for labels in labellings():
        agree(student, reference, "fit_multinomial", counts, labels)


@task("fit_multinomial")
def test_fit_negative_count(student):
    """Any negative count raises ValueError, even if its class's total is positive.

    只要有一个词频为负就抛出 ValueError，即使所在类别的合计为正。
    """
    for counts in (
        [[2, 1], [3, 4], [5, -1]],
        [[-0.5, 1], [3, 4], [5, 1]],
        np.array([[2, 1], [-1, 4], [5, 1]]),
        np.array([[2, 1], [3, -1e-12], [5, 1]]),
    ):
        with raises(ValueError):
            student.fit_multinomial(counts, [0, 1, 1])


@task("log_scores")
def test_scores_worked_example(student):
    """With the four emails' model, "win free" scores ln(1/81) as ham and ln(1/27) as spam.

    用四封邮件训练的模型，win free 的正常邮件得分是 ln(1/81)，垃圾邮件得分是 ln(1/27)。
    """
    got = student.log_scores([[0, 1, 0, 0, 1]], LOG_PRIOR, LOG_LIKELIHOOD)
    expect(got, np.log([[1 / 81, 1 / 27]]))


@task("log_scores", weight=2)
def test_scores_any_shape(student, reference, rng):
    """Any number of texts, classes and words works, as lists and as arrays.

    任意数量的文本、类别和词都能处理，列表和数组均可。
    """
    likelihood = [[-1.0, -2.5], [-3.0, -0.5]]
    for counts, prior in every_kind([[2, 1], [0, 0]], [-1, -2]):
        expect(student.log_scores(counts, prior, likelihood), [[-5.5, -8.5], [-1, -2]])
    for counts, likelihood in every_kind([[2, 1]], [[-1, -2], [-3, -1]]):
        expect(student.log_scores(counts, [-0.5, -1.5], likelihood), [[-4.5, -8.5]])
    for texts, classes, words in (2, 1, 3), (3, 2, 1), (3, 3, 3), (3, 3, 3), (5, 4, 7):
        args = word_counts(rng, texts, words), logs(rng, classes), logs(rng, classes, words)
        agree(student, reference, "log_scores", *args)
    agree(student, reference, "log_scores", *lists(*args))
    expect(student.log_scores([[0.5, 1.25]], [-0.5], [[-1.0, -2.0]]), [[-3.5]])
    expect(student.log_scores([[1]], [-0.0001], [[-0.000023456]]), [[-0.000123456]])


@task("log_scores", blames="underflow")
def test_scores_long_text(student):
    """A text of thousands of words gets a finite score.

    长达数千词的文本，得分仍然是有限的数。
    """
    got = student.log_scores([[3000, 1]], [-1.0, -0.5], [[-1.0, -2.0], [-3.0, -0.5]])
    expect(got, [[-3003, -9001]])


@task("normalize_log_scores", weight=2)
def test_normalize_ordinary_rows(student, reference, rng):
    """Each row becomes probabilities on its own: ln(1/81) and ln(1/27) give 0.25 and 0.75.

    每一行各自转换成概率：ln(1/81) 和 ln(1/27) 得到 0.25 和 0.75。
    """
    expect(student.normalize_log_scores(np.log([[1 / 81, 1 / 27]])), [[0.25, 0.75]])
    for (scores,) in every_kind([[-1, -2], [-3, -3]]):
        agree(student, reference, "normalize_log_scores", scores)
    for shape in (2, 1), (3, 3), (3, 3), (5, 2), (2, 6):
        agree(student, reference, "normalize_log_scores", logs(rng, *shape))


@task("normalize_log_scores", weight=2, blames="underflow")
def test_normalize_distant_rows(student, reference):
    """Rows far from 0 are right too, also beside a row near 0.

    远离 0 的行也要算对，即使同时还有接近 0 的行。
    """
    for scores in (
        [[-10_000, -10_001]],
        [[-10_000, -10_001], [-1, -1]],
        np.array([[-0.5, -2, -1], [-10_000.1, -9999.3, -10_002.7], [-741, -740, -743]]),
        [[-40, -41], [-300, -298], [-250_001, -250_000], [800, 801]],
    ):
        agree(student, reference, "normalize_log_scores", scores)


@task("normalize_log_scores")
def test_normalize_lopsided_rows(student, reference):
    """A class far behind the best of its row gets a probability at or near 0.

    得分远低于本行最高分的类别，概率等于或接近 0。
    """
    expect(student.normalize_log_scores([[-1, -10_000], [-10_000, -1]]), [[1, 0], [0, 1]])
    agree(student, reference, "normalize_log_scores", [[-2, -5000, -1], [0, -15, -17]])


@task("text_probabilities")
def test_text_worked_example(student):
    """Trained on the four emails, "win free" is spam with probability 0.75.

    用四封邮件训练后，win free 是垃圾邮件的概率为 0.75。
    """
    expect(student.text_probabilities(EMAILS, IS_SPAM, ["win free"]), [[0.25, 0.75]])


@task("text_probabilities", weight=3)
def test_text_any_training_set(student, reference, rng):
    """Any texts, labels and alpha work, and the classes come in sorted order.

    任意文本、标签和 alpha 都能处理，类别按标签从小到大排列。
    """
    texts, tests = UNEVEN[0], ["win win deal", "meeting"]
    agree(student, reference, "text_probabilities", *UNEVEN, tests)
    agree(student, reference, "text_probabilities", *UNEVEN, tests, alpha=0.5)
    agree(student, reference, "text_probabilities", texts, [1, 1, 0], tests, alpha=0.5)
    agree(student, reference, "text_probabilities", texts, [0, 0, 0], tests)
    agree(student, reference, "text_probabilities", texts * 2, [0, 1, 1, 1, 1, 1], tests * 2)
    agree(student, reference, "text_probabilities", [numbered(120), "win"], [0, 1], ["w99 win w0"])
    agree(student, reference, "text_probabilities", *UNEVEN, ["meeting " * 8])
    agree(student, reference, "text_probabilities", UNTIDY, [0, 1, 1], ["win!\ta  straße 9"])
    for labels, alpha in zip(labellings(), (1, 2, 0.1, 1.5, 0.001), strict=True):
        texts = [*random_texts(rng, 8), " ".join(WORDS)]
        agree(student, reference, "text_probabilities", texts, labels, random_texts(rng, 3), alpha)


@task("text_probabilities")
def test_text_unknown_words(student, reference):
    """Words that no training text has are ignored. A text of only such words gets the prior.

    训练文本中没有的词一律忽略；全由这类词组成的文本得到先验概率。
    """
    got = student.text_probabilities(EMAILS, IS_SPAM, ["win free quantum", "quantum"])
    expect(got, [[0.25, 0.75], [0.5, 0.5]])
    expect(student.text_probabilities(*UNEVEN, ["quantum", " "]), [[1 / 3, 2 / 3]] * 2)
    agree(student, reference, "text_probabilities", *UNEVEN, ["apple win zoo winner", "free"])


@task("text_probabilities", blames="case-sensitive")
def test_text_lower_case(student):
    """Upper case makes no difference, in training or in test texts.

    无论训练文本还是测试文本，大小写都不影响结果。
    """
    expect(student.text_probabilities(["deal", "win"], [0, 1], ["Win"]), [[1 / 3, 2 / 3]])
    got = student.text_probabilities(["Deal", "WIN win"], [0, 1], ["win"])
    expect(got, [[4 / 13, 9 / 13]])


@task("text_probabilities")
def test_text_thousands_of_words(student):
    """Texts of thousands of words work, also beside a short one.

    长达数千词的文本也能处理，即使同时还有很短的文本。
    """
    with blaming("underflow"):
        got = student.text_probabilities(EMAILS, IS_SPAM, ["win " * 1000, "meeting"])
        expect(got, [[0, 1], [0.75, 0.25]])
    # Only the last word tips the balance, so a text that is cut short fails here.
    got = student.text_probabilities(EMAILS, IS_SPAM, ["win meeting " * 1000 + "win"])
    expect(got, [[0.25, 0.75]])


# A test text, and what can be added to one: its own word, a word of the training texts, or unknown
# words. Those are anagrams that sort side by side, so that code which misreads tokens, say as
# letters or by their place in the sorted vocabulary, still treats them alike.
WATCHED, TESTED, TRAINED = "deal free deal", " deal deal deal", " win win win"
REPEATED, DISTINCT = " slate slate slate", " slate stale steal"


@task("text_probabilities", property_only=True)
def test_text_no_leak(student, reference):
    """The vocabulary comes from the training texts only.

    词表只能来自训练文本。
    """

    def answer(*texts):
        return numbers(student.text_probabilities(*UNEVEN, list(texts)), (len(texts), 2))

    look_for_a_shared_vocabulary(answer)
    if same(answer(WATCHED), reference.text_probabilities(*UNEVEN, [WATCHED])):
        look_for_a_vocabulary_per_text(answer)


def look_for_a_shared_vocabulary(answer):
    """Watch a text, before and after another one that gains words.

    Bugs that merely couple the rows move it too. But they move it whichever words are gained,
    where a leak needs words that are new to the test texts.
    """
    gains = "", "", TESTED, TRAINED, REPEATED, DISTINCT
    # The one-word text keeps the watched one from being every column's maximum.
    results = [answer(WATCHED, "meeting" + gain, WATCHED, "deal") for gain in gains]
    if not same(results[0], results[1], atol=1e-12, rtol=0):
        return
    for row in 0, 2:
        watched = {gain: result[row] for gain, result in zip(gains, results, strict=True)}
        coupled = not same(watched[""], watched[TESTED])
        for old, new in [(REPEATED, DISTINCT)] if coupled else [("", DISTINCT), ("", TRAINED)]:
            if not same(watched[old], watched[new]):
                other = {"old": "meeting" + old, "new": "meeting" + new}
                raise leak(
                    _OTHER_TEXT, text=WATCHED, before=watched[old], after=watched[new], **other
                )


def look_for_a_vocabulary_per_text(answer):
    """In a model that is otherwise right, how many different unknown words a text has matters."""
    text, other = WATCHED + REPEATED, WATCHED + DISTINCT
    (before,), (after,) = answer(text), answer(other)
    if not same(before, after) and same(answer(text)[0], before, atol=1e-12, rtol=0):
        raise leak(_OWN_TEXT, text=text, other=other, before=before, after=after)


def leak(evidence, **values):
    return Leak("vocabulary-leak", evidence.format(**{k: show(v) for k, v in values.items()}))
