import itertools
import re
from collections import Counter
import numpy as np
import scipy.sparse
import scipy.special
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV, ParameterGrid, cross_val_predict, cross_validate, validation_curve
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

# case: scale_split right
def scale_split(X, train, test):
    Z = StandardScaler().fit(X[np.sort(train)]).transform(X)
    return [Z[train].tolist(), Z[test].tolist()]

# case: scale_split right
def scale_split(X, train, test):
    w = np.zeros(len(X))
    w[train] = 1
    mu = np.average(X, axis=0, weights=w)
    sd = np.sqrt(np.average((X - mu) ** 2, axis=0, weights=w))
    sd[np.ptp(X[train], axis=0) == 0] = 1
    return tuple(np.split((X[np.r_[train, test]] - mu) / sd, [len(train)]))

# case: scale_split right
def scale_split(X, train, test):
    s = StandardScaler(copy=False)
    for start in range(0, len(train), 7):
        s.partial_fit(X[train[start:start + 7]].astype(float))
    return s.transform(X[train].astype(float)), s.transform(X[test].astype(float))

# case: vectorize_split right
def vectorize_split(texts, train, test):
    cv = CountVectorizer()
    M = cv.fit_transform(texts)
    keep = np.flatnonzero(np.asarray(M[train].sum(axis=0)))  # words of the training texts
    return cv.get_feature_names_out()[keep], M[train][:, keep].tocoo(), M[test][:, keep].todense()

# case: vectorize_split right
def vectorize_split(texts, train, test):
    bag = lambda i: Counter(w for w in re.split(r"\W+", texts[i].lower()) if len(w) > 1)
    vocab = sorted(sum(map(bag, train), Counter()))
    table = lambda idx: [[b[w] for w in vocab] for b in map(bag, idx)]
    return vocab, table(train), table(test)

# case: vectorize_split right
from sklearn.feature_extraction import DictVectorizer

def vectorize_split(texts, train, test):
    cut, dv = CountVectorizer().build_analyzer(), DictVectorizer()
    A = dv.fit_transform([Counter(cut(texts[i])) for i in train])
    return dv.feature_names_, scipy.sparse.csc_array(A), scipy.sparse.dok_array(dv.transform([Counter(cut(texts[i])) for i in test]))

# case: text_pipeline right
from sklearn.base import BaseEstimator, ClassifierMixin

class _HandMadeBayes(ClassifierMixin, BaseEstimator):
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, texts, labels):
        self.classes_, self.bags_ = np.array([0, 1]), [Counter(), Counter()]
        for t, l in zip(texts, labels):
            self.bags_[int(l)].update(re.findall(r"\w{2,}", t.lower()))
        self.prior_ = np.log(np.bincount(labels) / len(labels))
        self.known_ = set(self.bags_[0]) | set(self.bags_[1])
        return self

    def predict_proba(self, texts):
        z = np.array([b.total() + self.alpha * len(self.known_) for b in self.bags_])
        rows = [sum((np.log([b[w] + self.alpha for b in self.bags_]) - np.log(z) for w in re.findall(r"\w{2,}", t.lower()) if w in self.known_), self.prior_) for t in texts]
        return scipy.special.softmax(rows, axis=1)

    def predict(self, texts):
        return self.predict_proba(texts).argmax(1)

def text_pipeline(alpha=1.0):
    return _HandMadeBayes(alpha)

# case: text_pipeline right
from types import SimpleNamespace

def text_pipeline(alpha=1.0):
    v, nb = CountVectorizer(), MultinomialNB(alpha=alpha)
    def fit(texts, labels):
        nb.fit(v.fit_transform(texts), labels)
        return me
    me = SimpleNamespace(fit=fit, predict=lambda texts: nb.predict(v.transform(texts)).tolist(), predict_proba=lambda texts: nb.predict_proba(v.transform(texts)).tolist())
    return me

# case: text_pipeline right
from sklearn.feature_extraction.text import TfidfVectorizer

_BLUEPRINT_OF_MODEL = Pipeline([("raw", TfidfVectorizer(use_idf=False, norm=None)), ("skip", "passthrough"), ("bayes", MultinomialNB())])

def text_pipeline(alpha=1.0):
    return clone(_BLUEPRINT_OF_MODEL).set_params(bayes__alpha=alpha)

# case: out_of_fold_probabilities right
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    r = cross_validate(make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha)), texts, labels, cv=folds, return_estimator=True)
    got = {i: m.predict_proba([texts[i]])[0, 1] for m, (_, held) in zip(r["estimator"], folds) for i in held}
    return tuple(p for _, p in sorted(got.items()))

# case: out_of_fold_probabilities right
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    C = CountVectorizer().fit_transform(texts).toarray()
    parts = []
    for fit, val in folds:
        F = C[:, C[fit].any(0)]  # this fold's vocabulary
        ham, spam = (F[fit][labels[fit] == c].sum(0) + alpha for c in (0, 1))
        parts.append(scipy.special.expit(F[val] @ np.log(spam / spam.sum() / ham * ham.sum()) + scipy.special.logit(labels[fit].mean())))
    return np.concatenate(parts)[np.argsort(np.concatenate([v for _, v in folds]))]

# case: out_of_fold_probabilities right
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    model = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))
    return 1 - np.exp(cross_val_predict(model, np.array(texts, object), labels, cv=iter(folds), method="predict_log_proba")[:, 0])

# case: tune_knn right
def tune_knn(X, y, train, test, folds, ks):
    make = lambda s: make_pipeline(StandardScaler(), KNeighborsClassifier(s["k"], weights=s["weights"]))
    absolute = [(train[a], train[b]) for a, b in folds]
    grid = [dict(s, cv_accuracy=cross_validate(make(s), X, y, cv=absolute)["test_score"].mean()) for s in ParameterGrid({"k": list(ks), "weights": ["uniform", "distance"]})]
    top = sorted(grid, key=lambda s: -s["cv_accuracy"])[0]
    return top | {"predictions": make(top).fit(X[train], y[train]).predict(X)[test].tolist()}

# case: tune_knn right
from scipy.spatial.distance import cdist

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        var = np.where(np.ptp(X[a], axis=0) == 0, 1, X[a].var(0))
        out = []
        for d in cdist(X[b], X[a], "seuclidean", V=var):
            nb = np.argsort(d, kind="stable")[:k]
            wt = np.ones(k) if w == "uniform" else 1 / d[nb] if d[nb[0]] else 1.0 * (d[nb] == 0)
            out.append(max(np.unique(y[a]), key=lambda c: wt[y[a][nb] == c].sum()))
        return np.array(out)
    grid = list(itertools.product(ks, ["uniform", "distance"]))
    acc = [np.mean([np.mean(guess(train[a], train[b], *s) == y[train[b]]) for a, b in folds]) for s in grid]
    k, w = grid[np.argmax(acc)]
    return {"predictions": guess(train, test, k, w), "cv_accuracy": max(acc), "weights": w, "k": k}

# case: tune_knn right
def tune_knn(X, y, train, test, folds, ks):
    names = np.array(["uniform", "distance"])
    table = np.zeros((len(ks), 2, len(folds)))
    for f, (a, b) in enumerate(folds):
        A, B = scale_split(X[train], a, b)
        for i, j in np.ndindex(len(ks), 2):
            table[i, j, f] = KNeighborsClassifier(ks[i], weights=str(names[j])).fit(A, y[train][a]).score(B, y[train][b])
    i, j = divmod(table.mean(2).argmax(), 2)
    A, B = scale_split(X, train, test)
    return dict(k=np.array(ks)[i], weights=names[j], cv_accuracy=table[i, j].mean(), predictions=tuple(KNeighborsClassifier(ks[i], weights=str(names[j])).fit(A, y[train]).predict(B)))

# case: tune_spam right
def tune_spam(texts, labels, train, test, folds, alphas):
    m = make_pipeline(CountVectorizer(), MultinomialNB())
    docs = [texts[i] for i in train]
    f = validation_curve(m, docs, labels[train], param_name="multinomialnb__alpha", param_range=alphas, cv=folds, scoring="f1")[1].mean(1)
    m.set_params(multinomialnb__alpha=alphas[f.argmax()]).fit(docs, labels[train])
    return {"alpha": np.float64(alphas[f.argmax()]), "cv_f1": f.max(), "predictions": m.predict(texts)[test]}

# case: tune_spam right
def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, fit, use):
        _, A, B = vectorize_split(texts, fit, use)
        return MultinomialNB(alpha=a).fit(A, labels[fit]).predict(B)
    def f1(t, p):
        return 2 * np.sum(t * p) / (t.sum() + p.sum())
    top = -1
    for a in reversed(alphas):
        s = np.mean([f1(labels[train[v]], run(a, train[f], train[v])) for f, v in folds])
        if s >= top:
            top, pick = s, a
    return {"alpha": pick, "cv_f1": float(top), "predictions": [int(v) for v in run(pick, train, test)]}

# case: tune_spam right
def tune_spam(texts, labels, train, test, folds, alphas):
    pipe = Pipeline([("v", CountVectorizer()), ("m", MultinomialNB())])
    g = GridSearchCV(pipe, [{"m": [MultinomialNB(alpha=a)]} for a in alphas], cv=folds, refit="spam", verbose=1,
                     scoring={"acc": "accuracy", "spam": make_scorer(f1_score, zero_division=0)})
    g.fit(np.take(texts, train), labels.take(train))
    return {"alpha": g.best_estimator_[-1].alpha, "cv_f1": g.best_score_, "predictions": g.predict(np.take(texts, test))}
