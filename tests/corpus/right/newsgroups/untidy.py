from collections import Counter
import numpy as np
from sklearn.datasets import fetch_20newsgroups   # 下载太慢，没用
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import confusion_matrix, brier_score_loss
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


class Part:
    def __init__(self, texts, targets, idx):
        self.X = [texts[i] for i in idx]; self.y = [targets[i] for i in idx]

def topic_probabilities(texts, targets, train, test, alpha=1.0, verbose=True):
    tr, te = (Part(texts, targets, i) for i in (train, test))
    m = make_pipeline(CountVectorizer(), TfidfTransformer(), MultinomialNB(alpha=alpha)).fit(tr.X, tr.y)
    if verbose: print("类别", m.classes_, "准确率", np.mean(m.predict(te.X) == te.y))
    return tuple(map(tuple, np.exp(m.predict_log_proba(te.X))))

def confusion_counts(y_true, y_pred, labels, normalize=None):
    c = Counter(zip(y_true, y_pred)); print(c)
    return tuple(tuple(float(c[a, b]) for b in labels) for a in labels)   # 行是真实，列是预测

# 把平方展开了: sum p^2 - 2 p_true + 1
brier_score = lambda y_true, probabilities, labels, **kw: np.mean(
    [np.dot(p, p) - 2 * p[list(labels).index(t)] + 1 for t, p in zip(y_true, probabilities)])


y_true, y_pred = list("abca"), list("abaa")
assert (confusion_matrix(y_true, y_pred) == confusion_counts(y_true, y_pred, ["a", "b", "c"])).all()
P = [[.7, .2, .1], [.1, .8, .1], [.4, .3, .3], [.5, .25, .25]]
print(brier_score(y_true, P, ["a", "b", "c"]), brier_score_loss(y_true, P))
