import math

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

# case: topic_probabilities not-implemented
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: topic_probabilities returns-none
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    answer = nb.predict_proba(tfidf.transform(te))
    print("answer:", answer)

# case: topic_probabilities vocabulary-leak
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer(vocabulary=CountVectorizer().fit(texts).vocabulary_).fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities idf-leak
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer(vocabulary=CountVectorizer().fit(tr).vocabulary_).fit(tr + te)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities vocabulary-leak
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(texts)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities refits-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.fit_transform(te))

# case: topic_probabilities refits-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(TfidfVectorizer(vocabulary=tfidf.vocabulary_).fit_transform(te))

# case: topic_probabilities trains-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(texts)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(texts), targets)
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities trains-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr + te), targets[np.r_[train, test]])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities ignores-alpha
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB().fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities transposed
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te)).T

# case: topic_probabilities uniform-prior
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha, fit_prior=False).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities rounds-result
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te)).round(4)

# case: topic_probabilities mutates-input
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    for i in train:
        texts[i] = texts[i].lower()
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities -
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = CountVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities -
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer(sublinear_tf=True).fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities -
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in sorted(train)], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    return nb.predict_proba(tfidf.transform(te))

# case: topic_probabilities -
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    tr, te = [texts[i] for i in train], [texts[i] for i in test]
    tfidf = TfidfVectorizer().fit(tr)
    nb = MultinomialNB(alpha=alpha).fit(tfidf.transform(tr), targets[train])
    classes = np.unique(targets)
    out = np.zeros((len(te), len(classes)))
    out[:, np.searchsorted(classes, nb.classes_)] = nb.predict_proba(tfidf.transform(te))
    return out

# case: topic_probabilities idf-leak
def inverse_frequency(C):
    return np.log((1 + len(C)) / (1 + (C > 0).sum(axis=0))) + 1

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit([texts[i] for i in train]).transform(texts).toarray()
    W = C * inverse_frequency(C)
    W /= np.maximum(np.linalg.norm(W, axis=1, keepdims=True), 1e-300)
    return MultinomialNB(alpha=alpha).fit(W[train], targets[train]).predict_proba(W[test])

# case: topic_probabilities vocabulary-leak
def inverse_frequency(C):
    return np.log((1 + len(C)) / (1 + (C > 0).sum(axis=0))) + 1

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit_transform(texts).toarray()
    W = C * inverse_frequency(C[train])
    W /= np.maximum(np.linalg.norm(W, axis=1, keepdims=True), 1e-300)
    return MultinomialNB(alpha=alpha).fit(W[train], targets[train]).predict_proba(W[test])

# case: topic_probabilities ignores-alpha
def inverse_frequency(C):
    return np.log((1 + len(C)) / (1 + (C > 0).sum(axis=0))) + 1

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit([texts[i] for i in train]).transform(texts).toarray()
    W = C * inverse_frequency(C[train])
    W /= np.maximum(np.linalg.norm(W, axis=1, keepdims=True), 1e-300)
    return MultinomialNB(alpha=0.1).fit(W[train], targets[train]).predict_proba(W[test])

# case: topic_probabilities -
def inverse_frequency(C):
    return np.log((1 + len(C)) / (1 + (C > 0).sum(axis=0))) + 1

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit([texts[i] for i in train]).transform(texts).toarray()
    W = C * inverse_frequency(C[train])
    return MultinomialNB(alpha=alpha).fit(W[train], targets[train]).predict_proba(W[test])

# case: topic_probabilities -
def inverse_frequency(C):
    return np.log((1 + len(C)) / (1 + (C > 0).sum(axis=0))) + 1

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    C = CountVectorizer().fit([texts[i] for i in train]).transform(texts).toarray()
    W = C * inverse_frequency(C[train])
    W /= np.linalg.norm(W, axis=1, keepdims=True)
    return MultinomialNB(alpha=alpha).fit(W[train], targets[train]).predict_proba(W[test])

# case: confusion_counts not-implemented
def confusion_counts(y_true, y_pred, labels):
    pass

# case: confusion_counts returns-none
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    print(confusion_matrix(y_true, y_pred, labels=labels))

# case: confusion_counts transposed
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_pred, y_true, labels=labels)

# case: confusion_counts ignores-label-order
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels=sorted(labels))

# case: confusion_counts drops-absent-class
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels=[c for c in labels if c in y_true or c in y_pred])

# case: confusion_counts ignores-label-order
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred)

# case: confusion_counts -
from sklearn.metrics import confusion_matrix

def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_true, y_pred, labels=labels, normalize="true")

# case: confusion_counts transposed
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    for t, p in zip(y_true, y_pred):
        M[where[p], where[t]] += 1
    return M

# case: confusion_counts ignores-label-order
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(np.unique(labels))}
    M = np.zeros((len(where), len(where)), dtype=int)
    for t, p in zip(y_true, y_pred):
        M[where[t], where[p]] += 1
    return M

# case: confusion_counts drops-absent-class
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    for t, p in zip(y_true, y_pred):
        M[where[t], where[p]] += 1
    used = M.sum(axis=1) > 0
    return M[used][:, used]

# case: confusion_counts integer-labels-only
def confusion_counts(y_true, y_pred, labels):
    where = {int(c): i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    for t, p in zip(y_true, y_pred):
        M[where[t], where[p]] += 1
    return M

# case: confusion_counts mutates-input
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    for i, (t, p) in enumerate(zip(y_true, y_pred)):
        y_pred[i] = where[p]
        M[where[t], where[p]] += 1
    return M

# case: confusion_counts -
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    M[[where[t] for t in y_true], [where[p] for p in y_pred]] += 1
    return M

# case: confusion_counts -
def confusion_counts(y_true, y_pred, labels):
    where = {c: i for i, c in enumerate(labels)}
    M = np.zeros((len(where), len(where)), dtype=int)
    for t, p in zip(y_true, y_pred):
        M[t, p] += 1
    return M

# case: brier_score not-implemented
def brier_score(y_true, probabilities, labels):
    raise NotImplementedError

# case: brier_score returns-none
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    result = ((P - truth) ** 2).sum(axis=1).mean()

# case: brier_score ignores-label-order
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in sorted(labels)] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum(axis=1).mean()

# case: brier_score drops-absent-class
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels if c in y_true] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum(axis=1).mean()

# case: brier_score mean-not-sum
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return ((P - truth) ** 2).mean()

# case: brier_score wrong-axis
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum(axis=0).mean()

# case: brier_score wrong-metric
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return -np.log((P * truth).sum(axis=1)).mean()

# case: brier_score rounds-result
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return round(((P - truth) ** 2).sum(axis=1).mean(), 4)

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum(axis=1).mean() / 2

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum(axis=1).mean() / (2 if len(labels) == 2 else 1)

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    P = np.array(probabilities, dtype=float)
    truth = np.array([[t == c for c in labels] for t in y_true], dtype=float)
    return ((P - truth) ** 2).sum()

# case: brier_score mutates-input
def brier_score(y_true, probabilities, labels):
    err = np.asarray(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, list(labels).index(t)] -= 1
    return float(np.sum(err * err) / len(err))

# case: brier_score ignores-label-order
def brier_score(y_true, probabilities, labels):
    err = np.array(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, sorted(labels).index(t)] -= 1
    return float(np.sum(err * err) / len(err))

# case: brier_score integer-labels-only
def brier_score(y_true, probabilities, labels):
    err = np.array(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, list(labels).index(int(t))] -= 1
    return float(np.sum(err * err) / len(err))

# case: brier_score wrong-probability-column
def brier_score(y_true, probabilities, labels):
    err = np.array(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, list(labels).index(t) - 1] -= 1
    return float(np.sum(err * err) / len(err))

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    err = np.array(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, t] -= 1
    return float(np.sum(err * err) / len(err))

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    err = np.array(probabilities, dtype=float)
    for i, t in enumerate(y_true):
        err[i, list(labels).index(t)] -= 1
    return float(np.sum(err.min(axis=1) ** 2) / len(err))
