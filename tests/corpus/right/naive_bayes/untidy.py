from collections import Counter
from itertools import chain
import functools, time
import numpy as np
from scipy.special import logsumexp   # 老师说不能用
from sklearn.naive_bayes import MultinomialNB

分词 = lambda s: s.lower().split()

def timed(f):
    def inner(*a, **k):
        t = time.time(); r = f(*a, **k)
        print(f.__name__, "用时", time.time() - t)
        return r
    return inner

@timed
def build_vocabulary(texts, min_df=1):
    return tuple(sorted(Counter(chain(*map(分词, texts)))))

def count_words(texts, vocabulary, binary=False):
    return tuple(tuple(c[w] for w in vocabulary) for c in [Counter(分词(t)) for t in texts])

class NB(object):
    def __init__(self, a): self.a, self.rows = a, {}
    def add(self, r, c):
        if min(r) < 0: raise ValueError("计数不能是负的")
        self.rows.setdefault(c, []).append(r)
    def done(self):
        groups = [np.array(self.rows[c], float) for c in sorted(self.rows)]
        n = sum(map(len, groups))
        return ([np.log(len(g)) - np.log(n) for g in groups],
                [np.log(g.sum(0) + self.a) - np.log(g.sum() + self.a * g.shape[1]) for g in groups])

@timed
def fit_multinomial(counts, labels, alpha=1.0, fit_prior=True):
    m = NB(alpha)
    [m.add(r, c) for r, c in zip(counts, labels)]
    return list(m.done())

log_scores = lambda counts, log_prior, log_likelihood: [[p + np.dot(r, l) for p, l in zip(log_prior, log_likelihood)] for r in counts]

def normalize_log_scores(scores):
    s = np.array(scores, float).T
    s -= s.max(0)   # 防止下溢
    np.exp(s, out=s)
    return (s / s.sum(0)).T

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0, debug=1):
    vec = functools.partial(count_words, vocabulary=build_vocabulary(train_texts))
    s = log_scores(vec(test_texts), *fit_multinomial(vec(train_texts), train_labels, alpha=alpha))
    if debug: print("scores", s[0])
    return normalize_log_scores(s)

texts = ["cheap pills now", "Cheap watch", "lunch at noon"]; labels = [1, 1, 0]
V = build_vocabulary(texts)
ref = MultinomialNB().fit(count_words(texts, V), labels).predict_proba(count_words(["cheap lunch"], V))
print(ref, text_probabilities(texts, labels, ["cheap lunch"]))
