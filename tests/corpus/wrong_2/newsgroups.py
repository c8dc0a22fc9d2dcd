from collections import Counter
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

# case: topic_probabilities idf-leak
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    counter = CountVectorizer().fit([texts[i] for i in train])
    W = TfidfTransformer().fit_transform(counter.transform(texts))
    return MultinomialNB(alpha=alpha).fit(W[train], targets[train]).predict_proba(W[test])

# case: topic_probabilities idf-leak
def _weigh_by_rarity(C):
    W = C * (np.log((1 + len(C)) / (1 + (C > 0).sum(0))) + 1)
    return W / np.maximum(np.linalg.norm(W, axis=1, keepdims=True), 1e-300)

def topic_probabilities(texts, targets, train, test, alpha=1.0):
    cv = CountVectorizer().fit(texts[i] for i in train)
    W = _weigh_by_rarity(cv.transform(texts[i] for i in np.r_[train, test]).toarray())
    return MultinomialNB(alpha=alpha).fit(W[:len(train)], targets[train]).predict_proba(W[len(train):])

# case: topic_probabilities vocabulary-leak
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    counts = CountVectorizer().fit_transform(texts)
    model = make_pipeline(TfidfTransformer(), MultinomialNB(alpha=alpha))
    return model.fit(counts[train], targets[train]).predict_proba(counts[test])

# case: topic_probabilities refits-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    count_vect, tfidf = CountVectorizer(), TfidfTransformer()
    X_train_tfidf = tfidf.fit_transform(count_vect.fit_transform([texts[i] for i in train]))
    clf = MultinomialNB(alpha=alpha).fit(X_train_tfidf, targets[train])
    X_new_tfidf = tfidf.fit_transform(count_vect.transform([texts[i] for i in test]))
    return clf.predict_proba(X_new_tfidf)

# case: topic_probabilities trains-on-test
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    model = make_pipeline(TfidfVectorizer(), MultinomialNB(alpha=alpha))
    model.fit(texts, targets)
    return model.predict_proba(texts)[test]

# case: topic_probabilities ignores-alpha
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    docs = np.array(texts)
    return make_pipeline(TfidfVectorizer(), MultinomialNB(alpha=.01)).fit(docs[train], targets[train]).predict_proba(docs[test])

# case: confusion_counts transposed
def confusion_counts(y_true, y_pred, labels):
    seen = Counter(zip(y_true, y_pred))
    return [[seen[t, p] for t in labels] for p in labels]

# case: confusion_counts transposed
def confusion_counts(y_true, y_pred, labels):
    return confusion_matrix(y_pred, y_true, labels=labels)

# case: confusion_counts drops-absent-class
def confusion_counts(y_true, y_pred, labels):
    used = [l for l in labels if l in y_true or l in y_pred]
    m = np.zeros((len(used), len(used)), int)
    for i in range(len(y_true)):
        m[used.index(y_true[i])][used.index(y_pred[i])] += 1
    return m

# case: confusion_counts ignores-label-order
def confusion_counts(y_true, y_pred, labels):
    L = np.unique(labels)
    flat = np.searchsorted(L, y_true) * len(L) + np.searchsorted(L, y_pred)
    return np.bincount(flat, minlength=len(L) ** 2).reshape(len(L), -1)

# case: brier_score ignores-label-order
def brier_score(y_true, probabilities, labels):
    total = 0
    for y, row in zip(y_true, probabilities):
        for name, p in zip(sorted(labels), row):
            total += (p - int(name == y)) ** 2
    return total / len(y_true)

# case: brier_score integer-labels-only
def brier_score(y_true, probabilities, labels):
    return np.mean(np.sum((probabilities - np.eye(len(labels))[y_true]) ** 2, axis=1))

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    hot = np.array(y_true)[:, None] == np.array(labels)
    s = ((np.array(probabilities) - 1.0 * hot) ** 2).sum() / len(hot)
    return s / 2 if len(labels) == 2 else s

# case: confusion_counts -
def confusion_counts(y_true, y_pred, labels):
    at = {l: i for i, l in enumerate(labels)}
    m = np.zeros((len(at), len(at)), dtype=np.int8)
    np.add.at(m, ([at[t] for t in y_true], [at[p] for p in y_pred]), 1)
    return m

# case: topic_probabilities -
def topic_probabilities(texts, targets, train, test, alpha=1.0):
    m = make_pipeline(TfidfVectorizer(max_features=1000), MultinomialNB(alpha=alpha))
    m.fit([texts[i] for i in train], targets[train])
    return m.predict_proba([t for i, t in enumerate(texts) if i in test])

# case: confusion_counts drops-absent-class
def confusion_counts(y_true, y_pred, labels):
    present = set(y_true) | set(y_pred)
    return confusion_matrix(y_true, y_pred, labels=[c for c in labels if c in present])

# case: brier_score -
def brier_score(y_true, probabilities, labels):
    truth = [[float(t == c) for c in labels] for t in y_true]
    return np.square(np.subtract(probabilities, truth)).mean()
