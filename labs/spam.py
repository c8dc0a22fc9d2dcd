"""A spam filter three times over: by hand, on whole sentences, and tuned without a leak."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline

from nearbayes.labs.kit import dataset, say, table, tr

ALPHA = 1.0
HAM, SPAM = tr("ham", "正常邮件"), tr("spam", "垃圾邮件")


def emails(name):
    """Return the texts and their labels: 1 for spam, 0 for ham."""
    texts, targets = dataset(name)
    return texts, np.array(targets, dtype=int)


def spam_filter(**options):
    return Pipeline([("counts", CountVectorizer(**options)), ("bayes", MultinomialNB(alpha=ALPHA))])


# Four e-mails: few enough to check with a pencil.
model = spam_filter().fit(*emails("four_emails"))
words, bayes = model["counts"].get_feature_names_out(), model["bayes"]
totals = bayes.feature_count_.sum(axis=1) + ALPHA * len(words)
table(
    tr(f"Four e-mails: V = {len(words)}", f"四封邮件：V = {len(words)}"),
    [tr("word", "词"), f"P( · | {HAM})", f"P( · | {SPAM})"],
    [
        [word, *(f"{n + ALPHA:g}/{total:g}" for n, total in zip(counts, totals, strict=True))]
        for word, counts in zip(words, bayes.feature_count_.T, strict=True)
    ],
)
new = ["win free", "win free quantum", "quantum"]
scores = np.exp(bayes.predict_joint_log_proba(model["counts"].transform(new)))
table(
    tr("Score = prior × likelihoods", "得分 = 先验 × 似然"),
    [tr("text", "文本"), HAM, SPAM, f"P({SPAM})"],
    [
        [text, f"{ham:.6f}", f"{spam:.6f}", f"{spam / (ham + spam):.2%}"]
        for text, (ham, spam) in zip(new, scores, strict=True)
    ],
)
say(
    '"quantum" is outside the vocabulary, so it is dropped. Alone, it leaves the prior.',
    "“quantum”不在词表中，会被直接丢弃；文本里只有它时，结果就是先验。",
)

# Eight e-mails: whole sentences, without the English stop words.
model = spam_filter(stop_words="english").fit(*emails("eight_emails"))
words = model["counts"].get_feature_names_out()
new = ["Get your free cash discount today", "Project report update meeting next week"]
table(
    tr(f"Eight e-mails: V = {len(words)}", f"八封邮件：V = {len(words)}"),
    [tr("text", "文本"), f"P({SPAM})"],
    [[text, f"{p:.2%}"] for text, p in zip(new, model.predict_proba(new)[:, 1], strict=True)],
)
log_ham, log_spam = model["bayes"].feature_log_prob_
evidence = log_spam - log_ham
shown = np.argsort(evidence, kind="stable")[[0, 1, 2, 3, 4, -5, -4, -3, -2, -1]]
figure, axes = plt.subplots(num="evidence")
axes.barh(words[shown], evidence[shown], color=np.where(evidence[shown] > 0, "C1", "C0"))
axes.set(xlabel=f"ln P( · | {SPAM}) - ln P( · | {HAM})")
axes.set(title=tr("The words that weigh most", "影响最大的词"))
plt.show()

# Sixteen texts: split first, and keep the vocabulary inside the folds.
texts, labels = emails("sixteen_texts")
train_texts, test_texts, train_labels, test_labels = train_test_split(
    texts, labels, test_size=0.25, stratify=labels, random_state=42
)
alphas = [0.5, 1.0, 2.0]
folds = StratifiedKFold(3, shuffle=True, random_state=42)
search = GridSearchCV(spam_filter(), {"bayes__alpha": alphas}, cv=folds, scoring="f1")
search.fit(train_texts, train_labels)
table(
    tr("Sixteen texts: choosing alpha", "十六条文本：选择 alpha"),
    ["alpha", tr("CV F1", "交叉验证 F1")],
    [[a, f"{f:.2f}"] for a, f in zip(alphas, search.cv_results_["mean_test_score"], strict=True)],
)
alpha, f1 = search.best_params_["bayes__alpha"], f1_score(test_labels, search.predict(test_texts))
say(
    f"Best alpha {alpha}, test F1 {f1:.2f}. Four test texts prove nothing about real mail.",
    f"最佳 alpha 为 {alpha}，测试 F1 为 {f1:.2f}。仅凭四条测试文本，无法说明它在真实邮件上的表现。",
)
