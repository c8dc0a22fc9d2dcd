"""Topics of posts: TF-IDF, multinomial naive Bayes, and whether its confidence can be trusted."""

import re
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import rjieba
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from nearbayes.labs.kit import dataset, say, table, tr

ALPHA = 1.0
CHINESE = re.compile(r"[\u3400-\u9fff]+")
WORD = re.compile(r"\w\w+")
FIELD = re.compile(r"^[\w.-]+:.*(?:\n[ \t].*)*", re.M)
KNOWN_FIELD = re.compile(r"^(From|Subject|Newsgroups|Path|Xref|Message-ID|Lines):", re.M | re.I)
QUOTE = re.compile(r"writes in|writes:|wrote:|says:|said:|^In article|^Quoted from|^[|>]")
REPLY = re.compile(r"^.*(?:writes|wrote):\s*\n(?:>.*\n?)+", re.M)


def own_words(post):
    """Strip a post's header, signature and quotes, which all give its topic away."""
    post = post.replace("\r\n", "\n")
    header = post.partition("\n\n")[0]
    if not (FIELD.match(header) and len(KNOWN_FIELD.findall(header)) > 1):
        # Any other text loses only what is unmistakable: a quoted reply, or "-- " and the rest.
        return REPLY.sub("", post).partition("\n-- \n")[0]
    *_, last_field = FIELD.finditer(header)
    lines = post[last_field.end() :].strip().split("\n")
    rules = [n for n, line in enumerate(lines) if not line.strip().strip("-")]
    body = lines[: rules[-1]] if rules and rules[-1] else lines  # the last paragraph is the footer
    return "\n".join(line for line in body if not QUOTE.search(line))


def tokenize(text):
    """Chinese has no spaces, so a dictionary finds its words. The rest splits as usual."""
    chinese = [word for run in CHINESE.findall(text) for word in rjieba.cut(run)]
    return WORD.findall(CHINESE.sub(" ", text)) + chinese


def classifier():
    tfidf = TfidfVectorizer(tokenizer=tokenize, token_pattern=None)
    return make_pipeline(tfidf, MultinomialNB(alpha=ALPHA))


all_posts, all_targets = dataset("synthetic_posts")
rows = [(post, own_words(post), t) for post, t in zip(all_posts, all_targets, strict=True)]
rows = [row for row in rows if row[1].strip()]
sizes = Counter(target for *_, target in rows)
if few := [topic for topic in sorted(set(all_targets)) if sizes[topic] < 2]:
    raise SystemExit(
        tr(
            f"Without headers and quotes, fewer than two texts are left on {few[0]!r}.",
            f"去掉邮件头和引文后，主题 {few[0]!r} 剩下的文本不足两条。",
        )
    )
posts, texts, targets = zip(*rows, strict=True)
held_out = max(len(texts) // 4, len(sizes))
train_posts, test_posts, train_texts, test_texts, train_targets, test_targets = train_test_split(
    posts, texts, targets, test_size=held_out, stratify=targets, random_state=42
)
if not any(map(tokenize, train_texts)):
    raise SystemExit(tr("The training texts hold no words.", "训练文本中没有任何词。"))

tfidf, bayes = model = classifier().fit(train_texts, train_targets)
topics, words = bayes.classes_, tfidf.get_feature_names_out()
probabilities = model.predict_proba(test_texts)
predicted, confidence = topics[probabilities.argmax(axis=1)], probabilities.max(axis=1)
right = predicted == np.array(test_targets)
say(
    f"{len(train_texts)} training and {held_out} test texts, {len(topics)} topics, "
    f"{len(words)} words.\nAccuracy {right.mean():.2%}, mean confidence {confidence.mean():.2%}.",
    f"训练文本 {len(train_texts)} 条，测试文本 {held_out} 条，{len(topics)} 个主题，"
    f"{len(words)} 个词。\n准确率 {right.mean():.2%}，平均置信度 {confidence.mean():.2%}。",
)
if any(post.split() != text.split() for post, text, _ in rows):
    leaky = classifier().fit(train_posts, train_targets).score(test_posts, test_targets)
    say(
        f"Headers, signatures and quotes were stripped. With them left in, the same split scores "
        f"{leaky:.2%}. That figure is a leak: a header names the group or its regular writers, "
        "and a quote repeats a training post.",
        f"以上结果已去掉邮件头、签名和引文。若保留它们，同一划分的得分是 {leaky:.2%}。"
        "那是数据泄漏：邮件头写明了新闻组或常发帖的人，引文则重复了训练集里的帖子。",
    )

# A topic's top words are likelier in it than elsewhere. Its likeliest words would be "the", "to".
lift = bayes.feature_log_prob_ - bayes.feature_log_prob_.mean(axis=0)
top_words = [", ".join(words[np.argsort(-row, kind="stable")[:8]]) for row in lift]
table(
    tr("Top words per topic", "各主题的代表词"),
    [tr("topic", "主题"), tr("words", "词")],
    zip(topics, top_words, strict=True),
)

matrix = confusion_matrix(test_targets, predicted, labels=topics)
if len(topics) <= 10:  # a wider table is easier to read as the picture below
    table(
        tr("Confusion matrix (rows are the true topics)", "混淆矩阵（每行是真实主题）"),
        ["", *range(1, len(topics) + 1)],
        [[f"{i + 1}. {topic}", *matrix[i]] for i, topic in enumerate(topics)],
    )
side = min(4 + len(topics) / 3, 16)
figure, axes = plt.subplots(num="confusion", figsize=(side, side))
labels = [topic.replace("$", r"\$") for topic in topics]  # or matplotlib reads a formula
ConfusionMatrixDisplay(matrix, display_labels=labels).plot(
    ax=axes, cmap="Blues", colorbar=False, xticks_rotation=90, include_values=len(topics) <= 30
)
axes.set(xlabel=tr("Predicted topic", "预测的主题"), ylabel=tr("True topic", "真实主题"))

share_right, claimed = calibration_curve(right, confidence, n_bins=5, strategy="quantile")
figure, axes = plt.subplots(num="calibration")
axes.plot([0, 1], [0, 1], "--", color="grey", label=tr("Calibrated", "完全校准"))
axes.plot(claimed, share_right, "o-", label=tr("Naive Bayes", "朴素贝叶斯"))
axes.set(xlabel=tr("Confidence", "置信度"), ylabel=tr("Share that is right", "实际正确的比例"))
axes.legend()
plt.show()
say(
    "Above the diagonal the model is too timid, below it too sure. Accuracy is not calibration.",
    "点在对角线上方说明模型过于保守，在下方说明过于自信。准确率高不等于校准得好。",
)
