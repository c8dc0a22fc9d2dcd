import math
import re
from collections import Counter, defaultdict
import numpy as np

# case: build_vocabulary case-sensitive
def build_vocabulary(texts):
    words = []
    for t in texts:
        for w in t.split():
            if w not in words:
                words.append(w)
    words.sort()
    return words

# case: count_words case-sensitive
def count_words(texts, vocabulary):
    return np.array([[bag[w] for w in vocabulary] for bag in map(Counter, map(str.split, texts))])

# case: count_words presence-not-count
def _set_of_words_to_vec(vocabList, inputSet):
    returnVec = [0] * len(vocabList)
    for word in inputSet:
        if word in vocabList:
            returnVec[vocabList.index(word)] = 1
    return returnVec

def count_words(texts, vocabulary):
    return [_set_of_words_to_vec(vocabulary, t.lower().split()) for t in texts]

# case: count_words presence-not-count
def count_words(texts, vocabulary):
    where = {w: j for j, w in enumerate(vocabulary)}
    M = np.zeros((len(texts), len(where)), int)
    for i, t in enumerate(texts):
        M[i, [where[w] for w in t.lower().split() if w in where]] += 1
    return M

# case: count_words vocabulary-column-mismatch
def count_words(texts, vocabulary):
    cols = sorted(vocabulary)
    return [[t.lower().split().count(w) for w in cols] for t in texts]

# case: fit_multinomial uniform-prior
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.array(counts), np.array(labels)
    cls = np.unique(y)
    N = np.vstack([X[y == c].sum(0) for c in cls]) + alpha
    return np.full(len(cls), -np.log(len(cls))), np.log(N / N.sum(1, keepdims=True))

# case: fit_multinomial prior-from-words
def fit_multinomial(counts, labels, alpha=1.0):
    if np.min(counts) < 0:
        raise ValueError("negative")
    onehot = np.unique(labels)[:, None] == np.array(labels)
    N = onehot @ np.array(counts, float)
    size = N.sum(axis=1)
    return np.log(size / size.sum()), np.log(N + alpha) - np.log(size + alpha * N.shape[1])[:, None]

# case: fit_multinomial documents-as-total
def fit_multinomial(counts, labels, alpha=1.0):
    groups = defaultdict(list)
    for row, lab in zip(counts, labels):
        if min(row) < 0:
            raise ValueError("negative count")
        groups[lab].append(row)
    lp, ll = [], []
    for lab in sorted(groups):
        docs = groups[lab]
        lp.append(math.log(len(docs) / len(labels)))
        ll.append([math.log((sum(col) + alpha) / (len(docs) + alpha * len(docs[0]))) for col in zip(*docs)])
    return lp, ll

# case: fit_multinomial first-seen-class-order
def fit_multinomial(counts, labels, alpha=1.0):
    freq = Counter(labels)
    prior, like = [], []
    for c, n in freq.items():
        tot = sum(np.array(r) for r, l in zip(counts, labels) if l == c) + alpha
        prior.append(n / len(labels))
        like.append(tot / tot.sum())
    return np.log(prior), np.log(like)

# case: text_probabilities first-seen-class-order
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    ids = {}
    y = [ids.setdefault(l, len(ids)) for l in train_labels]
    v = build_vocabulary(train_texts)
    model = fit_multinomial(count_words(train_texts, v), y, alpha)
    return normalize_log_scores(log_scores(count_words(test_texts, v), *model))

# case: fit_multinomial wrong-log-base
def fit_multinomial(counts, labels, alpha=1.0):
    A = np.array(counts, float)
    if (A < 0).any():
        raise ValueError("counts")
    u, inv, n = np.unique(labels, return_inverse=True, return_counts=True)
    T = np.full((len(u), A.shape[1]), float(alpha))
    np.add.at(T, inv, A)
    return np.log10(n / n.sum()), np.log10(T / T.sum(1)[:, None])

# case: normalize_log_scores wrong-log-base
def normalize_log_scores(scores):
    rows = [[2.0 ** (s - max(r)) for s in r] for r in scores]
    return [[v / sum(r) for v in r] for r in rows]

# case: fit_multinomial prior-not-logged
def fit_multinomial(counts, labels, alpha=1.0):
    if any(v < 0 for r in counts for v in r):
        raise ValueError("neg")
    labels = list(labels)
    pc, pw = [], []
    for c in sorted(set(labels)):
        pc.append(labels.count(c) / float(len(labels)))
        num = np.ones(len(counts[0])) * alpha
        for i in range(len(labels)):
            if labels[i] == c:
                num += counts[i]
        pw.append(np.log(num / sum(num)))
    return np.array(pc), np.array(pw)

# case: fit_multinomial adds-alpha-once
def fit_multinomial(counts, labels, alpha=1.0):
    parts = [np.array(counts)[np.array(labels) == c] for c in np.unique(labels)]
    return [np.log(len(g) / len(counts)) for g in parts], [np.log((g.sum(0) + alpha) / (g.sum() + alpha)) for g in parts]

# case: fit_multinomial integer-labels-only
def fit_multinomial(counts, labels, alpha=1.0):
    X, y = np.asarray(counts), np.asarray(labels)
    if X.min() < 0:
        raise ValueError("negative")
    K = len(set(labels))
    W = np.array([X[y == c].sum(axis=0) + alpha for c in range(K)])
    return np.log(np.bincount(y) / len(y)), np.log(W / W.sum(axis=1, keepdims=True))

# case: log_scores ignores-prior
def log_scores(counts, log_prior, log_likelihood):
    return np.einsum("nv,kv->nk", counts, log_likelihood)

# case: log_scores ignores-counts
def log_scores(counts, log_prior, log_likelihood):
    result = []
    for doc in counts:
        line = []
        for c in range(len(log_prior)):
            s = log_prior[c]
            for w in range(len(doc)):
                if doc[w] > 0:
                    s = s + log_likelihood[c][w]
            line.append(s)
        result.append(line)
    return result

# case: normalize_log_scores underflow
def normalize_log_scores(x):
    """Compute softmax values for each set of scores in x."""
    e_x = np.exp(x - np.max(x))
    return e_x / e_x.sum(axis=1, keepdims=True)

# case: text_probabilities underflow
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    out = []
    for doc in count_words(test_texts, vocab):
        joint = np.exp(lp) * np.prod(np.exp(ll) ** doc, axis=1)
        out.append(joint / joint.sum())
    return np.array(out)

# case: normalize_log_scores normalizes-logs
def normalize_log_scores(scores):
    return [[s / sum(row) for s in row] for row in scores]

# case: text_probabilities normalizes-logs
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    V = build_vocabulary(train_texts)
    a, b = fit_multinomial(count_words(train_texts, V), train_labels, alpha=alpha)
    S = np.array(log_scores(count_words(test_texts, V), a, b))
    return S / S.sum(axis=1).reshape(-1, 1)

# case: text_probabilities vocabulary-leak
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    corpus = [*train_texts, *test_texts]
    bow = np.array(count_words(corpus, build_vocabulary(corpus)))
    cut = len(train_texts)
    return normalize_log_scores(log_scores(bow[cut:], *fit_multinomial(bow[:cut], train_labels, alpha)))

# case: text_probabilities ignores-alpha
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    words = build_vocabulary(train_texts)
    tr, te = (count_words(t, words) for t in (train_texts, test_texts))
    prior, like = fit_multinomial(tr, train_labels)
    return normalize_log_scores(log_scores(te, prior, like))

# case: build_vocabulary returns-none
def build_vocabulary(texts):
    return list(set(" ".join(texts).lower().split())).sort()

# case: normalize_log_scores rounds-result
def normalize_log_scores(scores):
    s = np.array(scores, float)
    return np.exp(s - np.logaddexp.reduce(s, axis=1, keepdims=True)).round(4)

# case: build_vocabulary -
def build_vocabulary(texts):
    return sorted({w for t in texts for w in t.lower().split(" ") if w})

# case: build_vocabulary -
def build_vocabulary(texts):
    return sorted(set(re.findall(r"\S+", " ".join(texts).casefold())), key=lambda w: w.strip(".,!?$"))

# case: count_words -
def count_words(texts, vocabulary):
    padded = [" " + " ".join(t.lower().split()) + " " for t in texts]
    return [[t.count(" " + w + " ") for w in vocabulary] for t in padded]

# case: count_words -
def count_words(texts, vocabulary):
    out = np.zeros((len(texts), len(vocabulary)), dtype=np.uint8)  # saves memory
    for i, t in enumerate(texts):
        for w in t.lower().split():
            if w in vocabulary:
                out[i, vocabulary.index(w)] += 1
    return out

# case: fit_multinomial -
def fit_multinomial(counts, labels, alpha=1.0):
    X = np.array(counts, float)
    if (X < 0).any():
        raise ValueError("negative")
    y = np.array([str(l) for l in labels])
    masks = [y == c for c in sorted(set(y))]
    N = np.array([X[m].sum(0) for m in masks]) + alpha
    return np.log([m.mean() for m in masks]), np.log(N / N.sum(1)[:, None])

# case: normalize_log_scores -
def normalize_log_scores(scores):
    s = np.array(scores, float)
    e = np.exp(s - s.mean(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

# case: text_probabilities -
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    v = build_vocabulary(train_texts)
    lp, ll = fit_multinomial(count_words(train_texts, v), train_labels, alpha)
    C = np.array(count_words(test_texts, v))
    P = np.array(normalize_log_scores(log_scores(C, lp, ll)))
    P[C.sum(1) == 0] = 1 / len(lp)  # nothing known
    return P

# case: text_probabilities uniform-prior
def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocab = build_vocabulary(train_texts)
    _, like = fit_multinomial(count_words(train_texts, vocab), train_labels, alpha)
    prior = [math.log(1 / len(like))] * len(like)
    return normalize_log_scores(log_scores(count_words(test_texts, vocab), prior, like))

# case: fit_multinomial prior-from-words
def fit_multinomial(counts, labels, alpha=1.0):
    per = {}
    for i, l in enumerate(labels):
        per[l] = [a + b for a, b in zip(per.get(l, [0] * len(counts[i])), counts[i])]
    everything = sum(map(sum, per.values()))
    keys = sorted(per)
    return (np.log([sum(per[c]) / everything for c in keys]),
            np.log([[(w + alpha) / (sum(per[c]) + alpha * len(per[c])) for w in per[c]] for c in keys]))

# case: fit_multinomial documents-as-total
def fit_multinomial(counts, labels, alpha=1.0):
    X = np.asarray(counts)
    cl, Nc = np.unique(labels, return_counts=True)
    Nw = np.array([X[np.asarray(labels) == c].sum(0) for c in cl])
    return np.log(Nc / len(X)), np.log((Nw + alpha) / (Nc[:, None] + alpha * X.shape[1]))

# case: log_scores ignores-counts
def log_scores(counts, log_prior, log_likelihood):
    return np.sign(counts) @ np.transpose(log_likelihood) + log_prior

# case: log_scores ignores-prior
def log_scores(counts, log_prior, log_likelihood):
    S = np.tile(np.array(log_prior, float), (len(counts), 1))
    for i, doc in enumerate(counts):
        for c, ll in enumerate(log_likelihood):
            S[i][c] = sum(n * l for n, l in zip(doc, ll))
    return S

# case: count_words vocabulary-column-mismatch
def count_words(texts, vocabulary):
    rows = []
    for t in texts:
        c = Counter(w for w in t.lower().split() if w in vocabulary)
        rows.append(list(c.values()) + [0] * (len(vocabulary) - len(c)))
    return rows

# case: text_probabilities vocabulary-leak
def _known_tokens_of(*collections):
    return {w for docs in collections for d in docs for w in d.lower().split()}

def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    V = len(_known_tokens_of(train_texts, test_texts))
    cols = []
    for c in sorted(set(train_labels)):
        docs = [t for t, l in zip(train_texts, train_labels) if l == c]
        bag = Counter(" ".join(docs).lower().split())
        cols.append([math.log(len(docs) / len(train_texts)) + sum(math.log((bag[w] + alpha) / (bag.total() + alpha * V)) for w in t.lower().split()) for t in test_texts])
    return normalize_log_scores(np.array(cols).T)

# case: normalize_log_scores mutates-input
def normalize_log_scores(scores):
    z = np.asarray(scores, dtype=np.float64)
    z -= z.max(axis=1)[:, None]
    return np.exp(z) / np.exp(z).sum(axis=1)[:, None]
