"""Topics of posts: TF-IDF, multinomial naive Bayes, and whether its confidence can be trusted."""

import re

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


def tokenize(text):
    """Chinese has no spaces, so a dictionary finds its words. The rest splits as usual."""
    chinese = [word for run in CHINESE.findall(text) for word in rjieba.cut(run)]
    return WORD.findall(CHINESE.sub(" ", text)) + chinese


texts, targets = dataset("synthetic_posts")
held_out = max(len(texts) // 4, len(set(targets)))
train_texts, test_texts, train_targets, test_targets = train_test_split(
    texts, targets, test_size=held_out, stratify=targets, random_state=42
)
if not any(map(tokenize, train_texts)):
    raise SystemExit(tr("The training texts hold no words.", "训练文本中没有任何词。"))

tfidf, bayes = TfidfVectorizer(tokenizer=tokenize, token_pattern=None), MultinomialNB(alpha=ALPHA)
model = make_pipeline(tfidf, bayes).fit(train_texts, train_targets)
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
ConfusionMatrixDisplay(matrix, display_labels=topics).plot(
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
