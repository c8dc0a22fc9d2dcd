import math
import numpy as np
import scipy.sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

# case: topic_probabilities right
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit_transform(texts).toarray()
    df = (C[train] > 0).sum(0)
    W = C[:, df > 0] * (1 + np.log((1 + len(train)) / (1 + df[df > 0])))
    size = np.linalg.norm(W, axis=1, keepdims=True)
    W = W / np.where(size, size, 1)
    H = 1.0 * (np.unique(targets[train])[:, None] == targets[train])
    N = H @ W[train] + alpha
    return softmax(W[test] @ np.log(N / N.sum(1)[:, None]).T + np.log(H.mean(1)), axis=1)

# case: topic_probabilities right
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    W = TfidfVectorizer().fit(texts[i] for i in train).transform(texts)
    nb = MultinomialNB(alpha=alpha)
    for i in range(0, len(train), 16):
        part = train[i:i + 16]
        nb.partial_fit(W[part], targets[part], classes=np.unique(targets[train]))
    return np.exp(nb.predict_log_proba(W))[test].tolist()

# case: topic_probabilities right
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder, Normalizer

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    codes = LabelEncoder().fit_transform(targets)
    m = make_pipeline(CountVectorizer(), TfidfTransformer(norm=None), Normalizer(), MultinomialNB(alpha=alpha))
    m.fit([texts[i] for i in sorted(train)], codes[np.sort(train)])
    return [m.predict_proba([texts[i]])[0] for i in test]

# case: confusion_counts right
def confusion_counts(y_true, y_pred, labels):
    hot = lambda y: np.array([[float(v == l) for l in labels] for v in y])
    return hot(y_true).T @ hot(y_pred)

# case: confusion_counts right
def confusion_counts(y_true, y_pred, labels):
    at = list(labels).index
    return scipy.sparse.coo_matrix(([1] * len(y_true), (list(map(at, y_true)), list(map(at, y_pred)))), shape=(len(labels),) * 2).todense()

# case: confusion_counts right
def confusion_counts(y_true, y_pred, labels):
    by = np.argsort(labels)
    pos = lambda y: by[np.searchsorted(labels, y, sorter=by)]
    return np.histogram2d(pos(y_true), pos(y_pred), bins=np.arange(len(labels) + 1) - 0.5)[0] if len(labels) > 1 else [[len(y_true)]]

# case: confusion_counts right
def confusion_counts(y_true, y_pred, labels):
    pairs = list(zip(y_true, y_pred, strict=True))
    return tuple(tuple(pairs.count((t, p)) for p in labels) for t in labels)

# case: brier_score right
def brier_score(y_true, probabilities, labels):
    at = {l: j for j, l in enumerate(labels)}
    return 1 + math.fsum(math.fsum(p * p for p in row) - 2 * row[at[y]] for y, row in zip(y_true, probabilities)) / len(y_true)

# case: brier_score right
from sklearn.metrics import mean_squared_error

def brier_score(y_true, probabilities, labels):
    return sum(mean_squared_error([float(y == l) for y in y_true], col) for l, col in zip(labels, np.transpose(probabilities)))

# case: brier_score right
def brier_score(y_true, probabilities, labels):
    R = np.array(probabilities, float)
    R[np.array(y_true)[:, None] == np.array(labels)] -= 1
    return np.linalg.norm(R, "fro") ** 2 / len(R)
