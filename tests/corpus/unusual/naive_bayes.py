import bisect
import heapq
import itertools
import math
from collections import Counter, namedtuple
from decimal import Decimal
import numpy as np

# case: build_vocabulary right
def build_vocabulary(texts):
    return [w for w, _ in itertools.groupby(heapq.merge(*(sorted(t.lower().split()) for t in texts)))]

# case: build_vocabulary right
def build_vocabulary(texts):
    return list(np.unique(np.array("\n".join(texts).lower().split(), dtype=str)))

# case: build_vocabulary right
def build_vocabulary(texts):
    trie = {}
    for t in texts:
        for w in t.lower().split():
            node = trie
            for ch in w:
                node = node.setdefault(ch, {})
            node[""] = w
    def walk(node):
        for key in sorted(node):
            yield from walk(node[key]) if key else [node[key]]
    return list(walk(trie))

# case: count_words right
def count_words(texts, vocabulary):
    rows = [sorted(t.lower().split()) for t in texts]
    return tuple(tuple(bisect.bisect_right(r, w) - bisect.bisect_left(r, w) for w in vocabulary) for r in rows)

# case: count_words right
def count_words(texts, vocabulary):
    V = len(vocabulary)
    col = dict(zip(vocabulary, range(V)))
    return np.array([np.bincount([col.get(w, V) for w in t.lower().split()] + [V])[:V] for t in texts], dtype=float)

# case: count_words right
import re

def count_words(texts, vocabulary):
    pats = [re.compile(r"(?<!\S)" + re.escape(w) + r"(?!\S)") for w in vocabulary]
    return np.array([[len(p.findall(t.lower())) for p in pats] for t in texts], dtype=np.uint32)

# case: fit_multinomial right
_FittedBayes = namedtuple("_FittedBayes", "log_prior log_likelihood")

def fit_multinomial(counts, labels, alpha=1.0):
    X = np.array(counts, float)
    if (X < 0).any() or alpha <= 0 or len(X) != len(labels):
        raise ValueError("bad input")
    order = np.argsort(labels)
    _, start, n = np.unique(np.array(labels)[order], return_index=True, return_counts=True)
    L = np.log(np.add.reduceat(X[order], start) + alpha)
    return _FittedBayes(np.log(n) - np.log(len(X)), L - np.logaddexp.reduce(L, axis=1, keepdims=True))

# case: fit_multinomial right
def fit_multinomial(counts, labels, alpha=1.0):
    if min(itertools.chain([0], *counts)) < 0:
        raise ValueError("negative count")
    ln = lambda v: math.log2(v) * math.log(2)
    prior, like = [], []
    for _, g in itertools.groupby(sorted(range(len(labels)), key=lambda i: labels[i]), key=lambda i: labels[i]):
        rows = [counts[i] for i in g]
        sums = [math.fsum([alpha, *c]) for c in zip(*rows)]
        z = math.fsum(sums)
        prior.append(ln(len(rows) / len(labels)))
        like.append([ln(s / z) for s in sums])
    return [prior, like]

# case: fit_multinomial right
def fit_multinomial(counts, labels, alpha=1.0):
    X = np.asarray(counts)
    if np.any(X < 0):
        raise ValueError("negative")
    H = np.array([[float(l == c) for l in labels] for c in sorted(set(labels))])
    N = H @ X / alpha
    return np.log(H.mean(1)), np.log1p(N) - np.log(N.sum(1) + X.shape[1])[:, None]

# case: log_scores right
def log_scores(counts, log_prior, log_likelihood):
    return np.inner(np.c_[np.ones(len(counts)), counts], np.c_[log_prior, log_likelihood])

# case: log_scores right
def log_scores(counts, log_prior, log_likelihood):
    sparse = [{j: n for j, n in enumerate(r) if n} for r in counts]
    return [tuple(math.fsum([lp] + [n * ll[j] for j, n in d.items()]) for lp, ll in zip(log_prior, log_likelihood)) for d in sparse]

# case: normalize_log_scores right
def normalize_log_scores(scores):
    s = np.array(scores, float)
    with np.errstate(over="ignore"):
        return 1 / np.exp(s[:, None, :] - s[:, :, None]).sum(2)

# case: normalize_log_scores right
import decimal

def normalize_log_scores(scores):
    with decimal.localcontext(decimal.Context(prec=30, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)):
        rows = [[Decimal(float(v)).exp() for v in r] for r in scores]
        return [[float(v / sum(r)) for v in r] for r in rows]

# case: normalize_log_scores right
def normalize_log_scores(scores):
    out = []
    for row in scores:
        top, z = -math.inf, 0.0
        for v in row:
            new = max(top, v)
            z, top = z * math.exp(top - new) + math.exp(v - new), new
        out.append([math.exp(v - top) / z if v - top > -700 else 0 for v in row])
    return out

# case: text_probabilities right
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    sizes = Counter(train_labels)
    bags = {c: Counter() for c in sorted(sizes)}
    for t, c in zip(train_texts, train_labels):
        bags[c].update(t.lower().split())
    known = set().union(*bags.values())
    z = {c: b.total() + alpha * len(known) for c, b in bags.items()}
    out = []
    for t in test_texts:
        doc = Counter(w for w in t.lower().split() if w in known)
        s = [math.log10(sizes[c]) + sum(n * math.log10((b[w] + alpha) / z[c]) for w, n in doc.items()) for c, b in bags.items()]
        e = [10 ** (v - max(s)) for v in s]
        out.append([v / sum(e) for v in e])
    return out

# case: text_probabilities right
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    everything = list(train_texts) + list(test_texts)
    C = np.array(count_words(everything, build_vocabulary(everything)))
    n = len(train_texts)
    C = C[:, C[:n].any(axis=0)]  # keep only the training words
    return normalize_log_scores(log_scores(C[n:], *fit_multinomial(C[:n], train_labels, alpha)))

# case: log_scores right
def log_scores(counts, log_prior, log_likelihood):
    total = np.tile(np.array(log_prior, np.longdouble), (len(counts), 1))
    for word_counts, word_logs in zip(np.transpose(counts), np.transpose(log_likelihood)):
        total += np.outer(word_counts, word_logs)
    return total
