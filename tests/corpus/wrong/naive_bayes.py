import math

import numpy as np

# case: build_vocabulary not-implemented
def build_vocabulary(texts):
    pass

# case: build_vocabulary returns-none
def build_vocabulary(texts):
    print(sorted({w for t in texts for w in t.lower().split()}))

# case: build_vocabulary case-sensitive
def build_vocabulary(texts):
    return sorted({w for t in texts for w in t.split()})

# case: build_vocabulary case-sensitive
def build_vocabulary(texts):
    return sorted(set(" ".join(texts).split()), key=lambda w: (w.lower(), w))

# case: build_vocabulary forbidden-library
def build_vocabulary(texts):
    from sklearn.feature_extraction.text import CountVectorizer
    return list(CountVectorizer(token_pattern=r"\S+").fit(texts).get_feature_names_out())

# case: build_vocabulary mutates-input
def build_vocabulary(texts):
    for i in range(len(texts)):
        texts[i] = texts[i].lower()
    return sorted({w for t in texts for w in t.split()})

# case: build_vocabulary -
def build_vocabulary(texts):
    return sorted({w for t in texts for w in t.lower().split(" ")})

# case: build_vocabulary -
def build_vocabulary(texts):
    return list(dict.fromkeys(w for t in texts for w in t.lower().split()))

# case: build_vocabulary -
def build_vocabulary(texts):
    return sorted({w.strip(".,!?") for t in texts for w in t.lower().split()})

# case: build_vocabulary -
def build_vocabulary(texts, seen=set()):
    for t in texts:
        seen.update(t.lower().split())
    return sorted(seen)

# case: count_words not-implemented
def count_words(texts, vocabulary):
    raise NotImplementedError

# case: count_words returns-none
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if w in index:
                M[i, index[w]] += 1
    result = M

# case: count_words case-sensitive
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.split():
            if w in index:
                M[i, index[w]] += 1
    return M

# case: count_words presence-not-count
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if w in index:
                M[i, index[w]] = 1
    return M

# case: count_words presence-not-count
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        M[i, [index[w] for w in text.lower().split() if w in index]] += 1
    return M

# case: count_words vocabulary-column-mismatch
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(sorted(vocabulary))}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if w in index:
                M[i, index[w]] += 1
    return M

# case: count_words transposed
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(vocabulary), len(texts)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if w in index:
                M[index[w], i] += 1
    return M

# case: count_words -
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if index.get(w):
                M[i, index[w]] += 1
    return M

# case: count_words -
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            M[i, index.get(w, -1)] += 1
    return M

# case: count_words -
def count_words(texts, vocabulary):
    index = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(vocabulary)), dtype=np.uint8)
    for i, text in enumerate(texts):
        for w in text.lower().split():
            if w in index:
                M[i, index[w]] += 1
    return M

# case: count_words case-sensitive
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        t.lower()
        tokens = t.split()
        rows.append([tokens.count(word) for word in vocabulary])
    return rows

# case: count_words presence-not-count
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        tokens = t.lower().split()
        rows.append([1 if word in tokens else 0 for word in vocabulary])
    return rows

# case: count_words vocabulary-column-mismatch
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        tokens = t.lower().split()
        rows.append([tokens.count(word) for word in build_vocabulary(texts)])
    return rows

# case: count_words mutates-input
def count_words(texts, vocabulary):
    rows = []
    while texts:
        tokens = texts.pop(0).lower().split()
        rows.append([tokens.count(word) for word in vocabulary])
    return rows

# case: count_words forbidden-library
def count_words(texts, vocabulary):
    from sklearn.feature_extraction.text import CountVectorizer
    return CountVectorizer(vocabulary=vocabulary, token_pattern=r"\S+").transform(texts).toarray()

# case: count_words -
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        tokens = t.lower()
        rows.append([tokens.count(word) for word in vocabulary])
    return rows

# case: count_words -
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        tokens = t.lower().split()
        if tokens:
            rows.append([tokens.count(word) for word in vocabulary])
    return rows

# case: fit_multinomial not-implemented
def fit_multinomial(counts, labels, alpha=1.0):
    ...

# case: fit_multinomial returns-none
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    answer = np.log(prior), np.log(like)
    print("answer:", answer)

# case: fit_multinomial uniform-prior
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = np.ones(len(classes)) / len(classes)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial prior-from-words
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = words.sum(axis=1) / words.sum()
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial documents-as-total
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (docs[:, None] + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial first-seen-class-order
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = list(dict.fromkeys(labels))
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial wrong-log-base
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log10(prior), np.log10(like)

# case: fit_multinomial presence-not-count
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([(X[y == c] > 0).sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial prior-not-logged
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return prior, np.log(like)

# case: fit_multinomial denominator-not-smoothed
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True))
    return np.log(prior), np.log(like)

# case: fit_multinomial adds-alpha-once
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha)
    return np.log(prior), np.log(like)

# case: fit_multinomial pools-classes
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (X.sum() + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial seen-words-as-vocabulary
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * (words > 0).sum(axis=1, keepdims=True))
    return np.log(prior), np.log(like)

# case: fit_multinomial missing-validation
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial integer-labels-only
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.bincount(y)[classes]
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial rounds-result
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior).round(4), np.log(like).round(4)

# case: fit_multinomial forbidden-library
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    from sklearn.utils.multiclass import unique_labels
    classes = unique_labels(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial -
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = (docs + alpha) / (len(y) + alpha * len(classes))
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial integer-labels-only
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    if (X < 0).any():
        raise ValueError("negative count")
    classes = range(len(set(labels)))
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial missing-validation
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts, dtype=float), np.array(labels)
    classes = np.unique(y)
    docs = np.array([np.sum(y == c) for c in classes])
    words = np.array([X[y == c].sum(axis=0) for c in classes])
    if (words < 0).any():
        raise ValueError("negative count")
    prior = docs / len(y)
    like = (words + alpha) / (words.sum(axis=1, keepdims=True) + alpha * X.shape[1])
    return np.log(prior), np.log(like)

# case: fit_multinomial first-seen-class-order
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in groups:
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial uniform-prior
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(-log(len(groups)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial prior-from-words
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(sum(sums) / np.sum(counts)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial documents-as-total
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (len(groups[c]) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial wrong-log-base
def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(math.log2(len(groups[c]) / len(labels)))
        ll.append([math.log2((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial prior-not-logged
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(len(groups[c]) / len(labels))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial ignores-alpha
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + 1) / (sum(sums) + len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial alpha-not-times-vocabulary
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (sum(sums) + len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial numerator-not-smoothed
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([np.log(s / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial smoothing-precedence
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log(s + alpha / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial missing-validation
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise Exception("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: fit_multinomial mutates-input
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    labels.sort()
    print("classes:", labels[0], "to", labels[-1])
    return lp, ll

# case: fit_multinomial -
from math import log

def fit_multinomial(counts, labels, alpha=1.0):
    if min(min(r) for r in counts) < 0:
        raise ValueError("counts must not be negative")
    groups = {}
    for r, c in zip(counts, labels):
        groups.setdefault(c, []).append(r)
    lp, ll = [], []
    for c in sorted(groups, key=str):
        sums = [sum(col) for col in zip(*groups[c])]
        lp.append(log(len(groups[c]) / len(labels)))
        ll.append([log((s + alpha) / (sum(sums) + alpha * len(sums))) for s in sums])
    return lp, ll

# case: log_scores not-implemented
def log_scores(counts, log_prior, log_likelihood):
    """To do."""

# case: log_scores returns-none
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    print(counts @ L.T + log_prior)

# case: log_scores ignores-prior
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return counts @ L.T

# case: log_scores ignores-counts
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return (counts > 0) @ L.T + log_prior

# case: log_scores ignores-counts
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return np.tile(L.sum(axis=1), (len(counts), 1)) + log_prior

# case: log_scores prior-not-logged
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return counts @ L.T + np.exp(log_prior)

# case: log_scores transposed
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return L @ counts.T + np.array(log_prior)[:, None]

# case: log_scores underflow
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return np.log(np.prod(np.exp(L) ** counts[:, None], axis=2)) + log_prior

# case: log_scores forbidden-library
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    from scipy.sparse import csr_array
    return csr_array(counts) @ L.T + log_prior

# case: log_scores mutates-input
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    log_prior = np.asarray(log_prior)
    top = log_prior.max()
    log_prior -= top
    return counts @ L.T + log_prior + top

# case: log_scores -
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return counts @ L.T * log_prior

# case: log_scores -
def log_scores(counts, log_prior, log_likelihood):
    counts, L = np.array(counts), np.array(log_likelihood)
    return counts @ L.T + np.array(log_prior)[:, None]

# case: log_scores ignores-prior
def log_scores(counts, log_prior, log_likelihood):
    S = np.zeros((len(counts), len(log_prior)))
    for i, doc in enumerate(counts):
        for c, row in enumerate(log_likelihood):
            S[i, c] = sum(n * v for n, v in zip(doc, row))
    return S

# case: log_scores ignores-counts
def log_scores(counts, log_prior, log_likelihood):
    S = np.zeros((len(counts), len(log_prior)))
    for i, doc in enumerate(counts):
        for c, row in enumerate(log_likelihood):
            S[i, c] = log_prior[c] + sum(v for n, v in zip(doc, row) if n)
    return S

# case: log_scores integer-truncation
def log_scores(counts, log_prior, log_likelihood):
    S = np.zeros((len(counts), len(log_prior)), dtype=np.array(counts).dtype)
    for i, doc in enumerate(counts):
        for c, row in enumerate(log_likelihood):
            S[i, c] = log_prior[c] + sum(n * v for n, v in zip(doc, row))
    return S

# case: log_scores rounds-result
def log_scores(counts, log_prior, log_likelihood):
    S = np.zeros((len(counts), len(log_prior)))
    for i, doc in enumerate(counts):
        for c, row in enumerate(log_likelihood):
            S[i, c] = log_prior[c] + sum(n * v for n, v in zip(doc, row))
    return np.round(S, 2)

# case: log_scores -
def log_scores(counts, log_prior, log_likelihood):
    S = np.zeros((len(counts), len(log_prior)))
    for i, doc in enumerate(counts):
        for c, row in enumerate(log_likelihood):
            S[i, c] = sum(log_prior[c] + n * v for n, v in zip(doc, row))
    return S

# case: normalize_log_scores not-implemented
def normalize_log_scores(scores):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: normalize_log_scores returns-none
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.max(axis=1, keepdims=True))
    result = e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores underflow
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s)
    return e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores underflow
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.max())
    return e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores normalizes-logs
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    return s / s.sum(axis=1, keepdims=True)

# case: normalize_log_scores not-normalized
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.max(axis=1, keepdims=True))
    return e

# case: normalize_log_scores wrong-axis
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.max(axis=0, keepdims=True))
    return e / e.sum(axis=0, keepdims=True)

# case: normalize_log_scores wrong-log-base
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = 10 ** (s - s.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores mutates-input
def normalize_log_scores(scores):
    s = np.asarray(scores, dtype=float)
    s -= s.max(axis=1, keepdims=True)
    e = np.exp(s)
    return e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores forbidden-library
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    from scipy.special import softmax
    return softmax(s, axis=1)

# case: normalize_log_scores -
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.min(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# case: normalize_log_scores -
def normalize_log_scores(scores):
    s = np.array(scores, dtype=float)
    e = np.exp(s - s.max(axis=1, keepdims=True))
    return e / e.sum()

# case: normalize_log_scores underflow
def normalize_log_scores(scores):
    out = []
    for row in scores:
        ps = [math.exp(v) for v in row]
        out.append([v / sum(ps) for v in ps])
    return out

# case: normalize_log_scores underflow
def normalize_log_scores(scores):
    out = []
    for row in scores:
        ps = [math.exp(max(v, -700)) for v in row]
        out.append([v / sum(ps) for v in ps])
    return out

# case: normalize_log_scores normalizes-logs
def normalize_log_scores(scores):
    out = []
    for row in scores:
        ps = [abs(v) for v in row]
        out.append([v / sum(ps) for v in ps])
    return out

# case: normalize_log_scores rounds-result
def normalize_log_scores(scores):
    out = []
    for row in scores:
        ps = [math.exp(v - max(row)) for v in row]
        out.append([round(v / sum(ps), 4) for v in ps])
    return out

# case: normalize_log_scores -
def normalize_log_scores(scores):
    out = []
    for row in scores:
        ps = [math.exp(v - max(row)) for v in row]
        out.append([v / (ps[0] + ps[1]) for v in ps])
    return out

# case: text_probabilities not-implemented
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    pass

# case: text_probabilities returns-none
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    answer = normalize_log_scores(scores)
    print("answer:", answer)

# case: text_probabilities vocabulary-leak
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(list(train_texts) + list(test_texts))
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities ignores-alpha
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities underflow
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)

# case: text_probabilities normalizes-logs
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return scores / scores.sum(axis=1)[:, None]

# case: text_probabilities ignores-prior
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = T @ np.transpose(ll)
    return normalize_log_scores(scores)

# case: text_probabilities ignores-counts
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(np.minimum(T, 1), lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities not-normalized
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return np.exp(scores)

# case: text_probabilities vocabulary-column-mismatch
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, build_vocabulary(test_texts)))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities mutates-input
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    for i, t in enumerate(test_texts):
        test_texts[i] = t.lower()
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities forbidden-library
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    from sklearn.naive_bayes import MultinomialNB
    nb = MultinomialNB(alpha=alpha).fit(count_words(train_texts, vocab), train_labels)
    lp, ll = nb.class_log_prior_, nb.feature_log_prob_
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities -
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return np.clip(normalize_log_scores(scores), 1e-4, 1 - 1e-4)

# case: text_probabilities -
VOCAB = []

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    if not VOCAB:
        VOCAB.extend(build_vocabulary(train_texts))
    vocab = VOCAB
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    T = np.array(count_words(test_texts, vocab))
    scores = np.array(log_scores(T, lp, ll))
    return normalize_log_scores(scores)

# case: text_probabilities case-sensitive
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities first-seen-class-order
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = list(Counter(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities ignores-prior
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(1 / len(classes))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities prior-from-words
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(bags[c].total() / sum(b.total() for b in bags.values()))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities documents-as-total
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = list(train_labels).count(c) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities wrong-log-base
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log10(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log10((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities prior-not-logged
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = list(train_labels).count(c) / len(train_labels)
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities vocabulary-leak
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    for text in test_texts:
        known.update(text.lower().split())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities seen-words-as-vocabulary
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(bags[c])
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities presence-not-count
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(set(text.lower().split()))
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in set(text.lower().split()):
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities denominator-not-smoothed
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values())
            for w in text.lower().split():
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities underflow
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = list(train_labels).count(c) / len(train_labels)
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in known:
                    s *= (bags[c][w] + alpha) / bottom
            row.append(s)
        scores.append(row)
    return [[s / sum(row) for s in row] for row in scores]

# case: text_probabilities -
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities -
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split():
                if w in bags[c]:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)

# case: text_probabilities -
from collections import Counter

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    classes = sorted(set(train_labels))
    bags = {c: Counter() for c in classes}
    for text, c in zip(train_texts, train_labels):
        bags[c].update(text.lower().split())
    known = set().union(*bags.values())
    scores = []
    for text in test_texts:
        row = []
        for c in classes:
            s = math.log(list(train_labels).count(c) / len(train_labels))
            bottom = sum(bags[c].values()) + alpha * len(known)
            for w in text.lower().split()[:500]:  # avoids underflow
                if w in known:
                    s += math.log((bags[c][w] + alpha) / bottom)
            row.append(s)
        scores.append(row)
    return normalize_log_scores(scores)
