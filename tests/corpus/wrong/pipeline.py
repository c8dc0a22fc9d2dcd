import math

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

# case: scale_split not-implemented
def scale_split(X, train, test):
    """To do."""

# case: scale_split returns-none
def scale_split(X, train, test):
    scaler = StandardScaler().fit(X[train])
    answer = scaler.transform(X[train]), scaler.transform(X[test])
    print("answer:", answer)

# case: scale_split scaler-leak
def scale_split(X, train, test):
    scaler = StandardScaler().fit(X)
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split scaler-leak
def scale_split(X, train, test):
    scaler = StandardScaler().fit(np.vstack([X[train], X[test]]))
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split scaler-leak
def scale_split(X, train, test):
    scaler = StandardScaler()
    for part in (train, test):
        scaler.partial_fit(X[part])
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split refits-on-test
def scale_split(X, train, test):
    scaler = StandardScaler().fit(X[train])
    return scaler.transform(X[train]), scaler.fit_transform(X[test])

# case: scale_split no-scaling
def scale_split(X, train, test):
    scaler = StandardScaler().fit(X[train])
    return X[train], X[test]

# case: scale_split scaler-leak
def scale_split(X, train, test):
    scaler = StandardScaler().fit(np.delete(X, test, axis=0))
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split -
def scale_split(X, train, test):
    train, test = np.sort(train), np.sort(test)
    scaler = StandardScaler().fit(X[train])
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split -
def scale_split(X, train, test):
    scaler = StandardScaler(with_mean=False).fit(X[train])
    return scaler.transform(X[train]), scaler.transform(X[test])

# case: scale_split scaler-leak
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[np.r_[train, test]])
    Z = (X - m) / s
    return Z[train], Z[test]

# case: scale_split scaler-leak
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m = X[train].mean(axis=0)
    _, s = column_stats(X)
    Z = (X - m) / s
    return Z[train], Z[test]

# case: scale_split refits-on-test
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = (X - m) / s
    m, s = column_stats(X[test])
    return Z[train], (X[test] - m) / s

# case: scale_split sample-std
def column_stats(rows):
    sd = rows.std(axis=0, ddof=1)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = (X - m) / s
    return Z[train], Z[test]

# case: scale_split constant-column
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), sd

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = (X - m) / s
    return Z[train], Z[test]

# case: scale_split variance-not-std
def column_stats(rows):
    sd = rows.var(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = (X - m) / s
    return Z[train], Z[test]

# case: scale_split mutates-input
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = X.astype(float, copy=False)
    Z -= m
    Z /= s
    return Z[train], Z[test]

# case: scale_split integer-truncation
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = X.copy()
    Z[:] = (X - m) / s
    return Z[train], Z[test]

# case: scale_split rounds-result
def column_stats(rows):
    sd = rows.std(axis=0)
    return rows.mean(axis=0), np.where(sd == 0, 1, sd)

def scale_split(X, train, test):
    m, s = column_stats(X[train])
    Z = np.round((X - m) / s, 4)
    return Z[train], Z[test]

# case: vectorize_split not-implemented
def vectorize_split(texts, train, test):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: vectorize_split returns-none
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a)
    print(list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b))

# case: vectorize_split vocabulary-leak
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(texts)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split vocabulary-leak
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a + b)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split refits-on-test
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.fit_transform(b)

# case: vectorize_split presence-not-count
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer(binary=True).fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split case-sensitive
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer(lowercase=False).fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split vocabulary-column-mismatch
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a)
    return list(cv.vocabulary_), cv.transform(a), cv.transform(b)

# case: vectorize_split mutates-input
def vectorize_split(texts, train, test):
    texts[:] = [t.lower() for t in texts]
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split -
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer(stop_words="english").fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split -
def vectorize_split(texts, train, test):
    a = [texts[i] for i in train]
    b = [t for i, t in enumerate(texts) if i not in train]
    cv = CountVectorizer().fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split -
def vectorize_split(texts, train, test):
    a = [t for i, t in enumerate(texts) if i in train]
    b = [texts[i] for i in test]
    cv = CountVectorizer().fit(a)
    return list(cv.get_feature_names_out()), cv.transform(a), cv.transform(b)

# case: vectorize_split vocabulary-leak
import re

def split_up(text):
    return re.findall(r"\w\w+", text.lower())

def collect(docs):
    return sorted({w for d in docs for w in d})

def vectorize_split(texts, train, test):
    docs = [split_up(t) for t in texts]
    vocab = collect(docs)
    M = np.array([[d.count(w) for w in vocab] for d in docs])
    return vocab, M[train], M[test]

# case: vectorize_split refits-on-test
import re

def split_up(text):
    return re.findall(r"\w\w+", text.lower())

def collect(docs):
    return sorted({w for d in docs for w in d})

def vectorize_split(texts, train, test):
    docs = [split_up(t) for t in texts]
    vocab = collect(docs[i] for i in train)
    M = np.array([[d.count(w) for w in vocab] for d in docs])
    own = collect(docs[i] for i in test)
    return vocab, M[train], [[docs[i].count(w) for w in own] for i in test]

# case: vectorize_split -
import re

def split_up(text):
    return text.lower().split()

def collect(docs):
    return sorted({w for d in docs for w in d})

def vectorize_split(texts, train, test):
    docs = [split_up(t) for t in texts]
    vocab = collect(docs[i] for i in train)
    M = np.array([[d.count(w) for w in vocab] for d in docs])
    return vocab, M[train], M[test]

# case: vectorize_split -
import re

def split_up(text):
    return re.findall(r"\w+", text.lower())

def collect(docs):
    return sorted({w for d in docs for w in d})

def vectorize_split(texts, train, test):
    docs = [split_up(t) for t in texts]
    vocab = collect(docs[i] for i in train)
    M = np.array([[d.count(w) for w in vocab] for d in docs])
    return vocab, M[train], M[test]

# case: text_pipeline not-implemented
def text_pipeline(alpha=1.0):
    pass

# case: text_pipeline returns-none
def text_pipeline(alpha=1.0):
    result = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))

# case: text_pipeline ignores-alpha
def text_pipeline(alpha=1.0):
    return make_pipeline(CountVectorizer(), MultinomialNB())

# case: text_pipeline ignores-alpha
def text_pipeline(alpha=1.0):
    return make_pipeline(CountVectorizer(), MultinomialNB(alpha=1.0))

# case: text_pipeline presence-not-count
def text_pipeline(alpha=1.0):
    return make_pipeline(CountVectorizer(binary=True), MultinomialNB(alpha=alpha))

# case: text_pipeline uniform-prior
def text_pipeline(alpha=1.0):
    return make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha, fit_prior=False))

# case: text_pipeline -
from sklearn.feature_extraction.text import TfidfVectorizer

def text_pipeline(alpha=1.0):
    return make_pipeline(TfidfVectorizer(), MultinomialNB(alpha=alpha))

# case: text_pipeline -
SHARED = make_pipeline(CountVectorizer(), MultinomialNB())

def text_pipeline(alpha=1.0):
    return SHARED.set_params(multinomialnb__alpha=alpha)

# case: text_pipeline -
BAG = CountVectorizer()

def text_pipeline(alpha=1.0):
    return make_pipeline(BAG, MultinomialNB(alpha=alpha))

# case: text_pipeline ignores-alpha
class TextModel:
    def __init__(self, alpha=1.0):
        self.vec, self.nb = CountVectorizer(), MultinomialNB(alpha=alpha)

    def fit(self, texts, y):
        self.nb.fit(self.vec.fit_transform(texts), y)
        return self

    def predict_proba(self, texts):
        return self.nb.predict_proba(self.vec.transform(texts))

    def predict(self, texts):
        return self.predict_proba(texts).argmax(axis=1)

def text_pipeline(alpha=1.0):
    return TextModel()

# case: text_pipeline refits-on-test
class TextModel:
    def __init__(self, alpha=1.0):
        self.vec, self.nb = CountVectorizer(), MultinomialNB(alpha=alpha)

    def fit(self, texts, y):
        self.nb.fit(self.vec.fit_transform(texts), y)
        return self

    def predict_proba(self, texts):
        return self.nb.predict_proba(self.vec.fit_transform(texts))

    def predict(self, texts):
        return self.predict_proba(texts).argmax(axis=1)

def text_pipeline(alpha=1.0):
    return TextModel(alpha)

# case: text_pipeline vocabulary-leak
class TextModel:
    def __init__(self, alpha=1.0):
        self.vec, self.nb = CountVectorizer(), MultinomialNB(alpha=alpha)

    def fit(self, texts, y):
        self.texts, self.y = list(texts), y
        return self

    def predict_proba(self, texts):
        self.vec.fit(self.texts + list(texts))
        self.nb.fit(self.vec.transform(self.texts), self.y)
        return self.nb.predict_proba(self.vec.transform(texts))

    def predict(self, texts):
        return self.predict_proba(texts).argmax(axis=1)

def text_pipeline(alpha=1.0):
    return TextModel(alpha)

# case: text_pipeline -
class TextModel:
    def __init__(self, alpha=1.0):
        self.vec, self.nb = CountVectorizer(), MultinomialNB(alpha=alpha)

    def fit(self, texts, y):
        self.nb.fit(self.vec.fit_transform(texts), y)
        return self

    def predict_proba(self, texts):
        return self.nb.predict_proba(self.vec.transform(texts))

    def predict(self, texts):
        return (self.predict_proba(texts)[:, 1] > 0.6).astype(int)

def text_pipeline(alpha=1.0):
    return TextModel(alpha)

# case: out_of_fold_probabilities not-implemented
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    raise NotImplementedError

# case: out_of_fold_probabilities returns-none
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    answer = oof
    print("answer:", answer)

# case: out_of_fold_probabilities fold-leak
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    vec = CountVectorizer().fit(texts)
    for fit, val in folds:
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities fold-leak
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer(vocabulary=sorted({w for t in texts for w in words_of(t)}))
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities trains-on-test
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts)
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts), labels)
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities ignores-alpha
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB().fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities wrong-probability-column
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 0]
    return oof

# case: out_of_fold_probabilities wrong-probability-column
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val])).max(axis=1)
    return oof

# case: out_of_fold_probabilities integer-truncation
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros_like(labels)
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities refits-on-test
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.fit_transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities rounds-result
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof.round(3)

# case: out_of_fold_probabilities -
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = []
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof.extend(nb.predict_proba(vec.transform(texts[val]))[:, 1])
    return oof

# case: out_of_fold_probabilities -
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[np.sort(val)] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities -
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for _, val in folds:
        fit = np.setdiff1d(np.arange(len(texts)), val)
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict_proba(vec.transform(texts[val]))[:, 1]
    return oof

# case: out_of_fold_probabilities -
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    texts = np.array(texts)
    oof = np.zeros(len(texts))
    for fit, val in folds:
        vec = CountVectorizer().fit(texts[fit])
        nb = MultinomialNB(alpha=alpha).fit(vec.transform(texts[fit]), labels[fit])
        oof[val] = nb.predict(vec.transform(texts[val]))
    return oof

# case: out_of_fold_probabilities fold-leak
from sklearn.model_selection import cross_val_predict

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    model = MultinomialNB(alpha=alpha)
    return cross_val_predict(model, CountVectorizer().fit_transform(texts), labels, cv=folds, method="predict_proba")[:, 1]

# case: out_of_fold_probabilities trains-on-test
from sklearn.model_selection import cross_val_predict

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    model = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))
    return model.fit(texts, labels).predict_proba(texts)[:, 1]

# case: out_of_fold_probabilities ignores-alpha
from sklearn.model_selection import cross_val_predict

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    model = make_pipeline(CountVectorizer(), MultinomialNB(alpha=1))
    return cross_val_predict(model, texts, labels, cv=folds, method="predict_proba")[:, 1]

# case: out_of_fold_probabilities -
from sklearn.model_selection import cross_val_predict

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    model = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))
    return cross_val_predict(model, texts, labels, cv=len(folds), method="predict_proba")[:, 1]

# case: tune_knn not-implemented
def tune_knn(X, y, train, test, folds, ks):
    ...

# case: tune_knn returns-none
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    print({
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    })

# case: tune_knn no-scaling
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn fold-leak
def tune_knn(X, y, train, test, folds, ks):
    X = StandardScaler().fit(X[train]).transform(X)
    pipe = Pipeline([("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn scaler-leak
def tune_knn(X, y, train, test, folds, ks):
    X = StandardScaler().fit_transform(X)
    pipe = Pipeline([("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn trains-on-test
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.best_estimator_.fit(X, y).predict(X[test]),
    }

# case: tune_knn selects-on-test
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=[(train, test)], refit=False, scoring="accuracy")
    gs.fit(X, y)
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": pipe.set_params(**gs.best_params_).fit(X[train], y[train]).predict(X[test]),
    }

# case: tune_knn refits-on-test
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.best_estimator_["knn"].predict(StandardScaler().fit_transform(X[test])),
    }

# case: tune_knn wrong-metric
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="f1_macro")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn wrong-metric
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="balanced_accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn ignores-weights
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn rounds-result
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": round(gs.best_score_, 4),
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=len(folds), scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn mutates-input
def tune_knn(X, y, train, test, folds, ks):
    order = np.argsort(np.argsort(test))
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    test.sort()
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test])[order],
    }

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": sorted(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["distance", "uniform"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.best_score_,
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    gs = GridSearchCV(pipe, grid, cv=folds, scoring="accuracy")
    gs.fit(X[train], y[train])
    return {
        "k": gs.best_params_["knn__n_neighbors"],
        "weights": gs.best_params_["knn__weights"],
        "cv_accuracy": gs.score(X[test], y[test]),
        "predictions": gs.predict(X[test]),
    }

# case: tune_knn fold-leak
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[train], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn scaler-leak
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X, X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn scaler-leak
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[np.concatenate([a, b])], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn no-scaling
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        z_by(X[a], X)
        Z = X
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn refits-on-test
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(z_by(X[b], X[b]))

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn selects-on-test
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top, record = None, -1, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            on_test = np.mean(guess(train, test, k, w) == y[test])
            if on_test > record:
                best, top, record = (k, w), score, on_test
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn trains-on-test
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(np.r_[train, test], test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score >= top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.concatenate(hits).mean()
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(f, v, k, w) == y[v] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for w in ("uniform", "distance"):
        for k in ks:
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, k, w))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train[folds[-1][0]], test, *best))

# case: tune_knn -
def z_by(reference, rows):
    sd = reference.std(axis=0)
    return (rows - reference.mean(axis=0)) / np.where(sd > 0, sd, 1)

def tune_knn(X, y, train, test, folds, ks):
    def guess(a, b, k, w):
        Z = z_by(X[a], X)
        return KNeighborsClassifier(k, weights=w).fit(Z[a], y[a]).predict(Z[b])

    best, top = None, -1
    for k in ks:
        for w in ("uniform", "distance"):
            hits = [guess(train[f], train[v], k, w) == y[train[v]] for f, v in folds]
            score = np.mean([h.mean() for h in hits])
            if score > top:
                best, top = (k, w), score
    return dict(k=best[0], weights=best[1], cv_accuracy=top, predictions=guess(train, test, best[0], "uniform"))

# case: tune_spam not-implemented
def tune_spam(texts, labels, train, test, folds, alphas):
    """To do."""

# case: tune_spam returns-none
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    result = {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam wrong-metric
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam wrong-metric
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1_macro", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam vocabulary-leak
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = CountVectorizer().fit_transform(texts)
    pipe = Pipeline([("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam fold-leak
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = CountVectorizer().fit([texts[i] for i in train]).transform(texts)
    pipe = Pipeline([("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam trains-on-test
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.best_estimator_.fit(docs, labels).predict(docs[test])}

# case: tune_spam rounds-result
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": round(search.best_score_, 2),
            "predictions": search.predict(docs[test])}

# case: tune_spam -
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": [0.5, 1.0, 2.0]}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[test])}

# case: tune_spam -
def tune_spam(texts, labels, train, test, folds, alphas):
    docs = np.array(texts, dtype=object)
    pipe = Pipeline([("bow", CountVectorizer()), ("nb", MultinomialNB())])
    search = GridSearchCV(pipe, {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(docs[train], labels[train])
    return {"alpha": search.best_params_["nb__alpha"], "cv_f1": search.best_score_,
            "predictions": search.predict(docs[sorted(test)])}

# case: tune_spam fold-leak
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, train)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam vocabulary-leak
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, [*train, *test])
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam selects-on-test
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax([f1_score(labels[test], run(train, test, a)) for a in alphas]))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam selects-on-test
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        means.append(f1_score(labels[test], run(train, test, alpha)))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam trains-on-test
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(np.append(train, test), test, alphas[i])}

# case: tune_spam ignores-alpha
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB().fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam ignores-alpha
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, 1.0)}

# case: tune_spam wrong-metric
from sklearn.metrics import recall_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [recall_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam wrong-metric
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha), pos_label=0) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam refits-on-test
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(featurise(texts, b)[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam -
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argsort(means, kind="stable")[-1])
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam -
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.average(f1s, weights=[len(v) for _, v in folds]))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam -
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    means = []
    for alpha in alphas:
        truth = np.concatenate([labels[train[v]] for _, v in folds])
        means.append(f1_score(truth, np.concatenate([run(train[f], train[v], alpha) for f, v in folds])))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}

# case: tune_spam -
from sklearn.metrics import f1_score

def featurise(texts, rows):
    return CountVectorizer().fit([texts[i] for i in rows]).transform(texts)

def tune_spam(texts, labels, train, test, folds, alphas):
    def run(a, b, alpha):
        M = featurise(texts, a)
        return MultinomialNB(alpha=alpha).fit(M[a], labels[a]).predict(M[b])

    train = np.sort(train)
    means = []
    for alpha in alphas:
        f1s = [f1_score(labels[train[v]], run(train[f], train[v], alpha)) for f, v in folds]
        means.append(np.mean(f1s))
    i = int(np.argmax(means))
    return {"alpha": alphas[i], "cv_f1": means[i], "predictions": run(train, test, alphas[i])}
