import re
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

# case: scale_split scaler-leak
def _column_summary(table):
    return table.mean(axis=0), table.std(axis=0)

def scale_split(X, train, test):
    mu, sd = _column_summary(X)
    Z = (X - mu) / sd
    return Z[train], Z[test]

# case: scale_split scaler-leak
def scale_split(X, train, test):
    both = StandardScaler().fit_transform(np.vstack([X[train], X[test]]))
    return both[:len(train)], both[len(train):]

# case: tune_knn scaler-leak
def tune_knn(X, y, train, test, folds, ks):
    spread = X.std(0)
    spread[spread == 0] = 1
    Z = (X - X.mean(0)) / spread
    g = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks, "weights": ["uniform", "distance"]}, cv=folds).fit(Z[train], y[train])
    return dict(k=g.best_params_["n_neighbors"], weights=g.best_params_["weights"], cv_accuracy=g.best_score_, predictions=g.predict(Z[test]))

# case: scale_split refits-on-test
def scale_split(X, train, test):
    sc = StandardScaler()
    X_train = sc.fit_transform(X[train])
    X_test = sc.fit_transform(X[test])
    return X_train, X_test

# case: scale_split refits-on-test
def scale_split(X, train, test):
    z = lambda part: (part - part.mean(0)) / part.std(0)
    return z(X[train]), z(X[test])

# case: vectorize_split refits-on-test
def vectorize_split(texts, train, test):
    cv = CountVectorizer()
    a = cv.fit_transform([texts[i] for i in train])
    names = list(cv.get_feature_names_out())
    b = cv.fit_transform([texts[i] for i in test])
    return names, a, b

# case: vectorize_split vocabulary-leak
def vectorize_split(texts, train, test):
    toks = [re.findall(r"\w\w+", t.lower()) for t in texts]
    vocab = sorted(set(sum(toks, [])))
    M = np.array([[d.count(w) for w in vocab] for d in toks])
    return vocab, M[train], M[test]

# case: tune_spam vocabulary-leak
def _featurise_corpus(docs):
    return CountVectorizer().fit_transform(docs)

def tune_spam(texts, labels, train, test, folds, alphas):
    F = _featurise_corpus(texts)
    f1s = [cross_val_score(MultinomialNB(alpha=a), F[train], labels[train], cv=folds, scoring="f1").mean() for a in alphas]
    a = alphas[f1s.index(max(f1s))]
    return {"alpha": a, "cv_f1": max(f1s), "predictions": MultinomialNB(alpha=a).fit(F[train], labels[train]).predict(F[test])}

# case: vectorize_split vocabulary-column-mismatch
def vectorize_split(texts, train, test):
    vec = CountVectorizer().fit(texts[i] for i in train)
    return list(vec.vocabulary_.keys()), vec.transform(texts[i] for i in train).toarray(), vec.transform(texts[i] for i in test).toarray()

# case: out_of_fold_probabilities fold-leak
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    bag = CountVectorizer().fit_transform(texts)
    return cross_val_predict(MultinomialNB(alpha=alpha), bag, labels, cv=folds, method="predict_proba")[:, 1]

# case: tune_knn fold-leak
def tune_knn(X, y, train, test, folds, ks):
    Ztr, Zte = map(np.array, scale_split(X, train, test))
    ytr, best = y[train], (-1,)
    for k in ks:
        for w in ["uniform", "distance"]:
            acc = np.mean([KNeighborsClassifier(k, weights=w).fit(Ztr[a], ytr[a]).score(Ztr[b], ytr[b]) for a, b in folds])
            if acc > best[0]:
                best = (acc, k, w)
    acc, k, w = best
    return {"k": k, "weights": w, "cv_accuracy": acc, "predictions": KNeighborsClassifier(k, weights=w).fit(Ztr, ytr).predict(Zte)}

# case: tune_spam fold-leak
def tune_spam(texts, labels, train, test, folds, alphas):
    _, A, B = vectorize_split(texts, train, test)
    search = GridSearchCV(MultinomialNB(), {"alpha": alphas}, scoring="f1", cv=folds)
    search.fit(A, labels[train])
    return {**search.best_params_, "cv_f1": search.best_score_, "predictions": search.predict(B)}

# case: tune_knn selects-on-test
def tune_knn(X, y, train, test, folds, ks):
    runs = []
    for k in ks:
        for w in ("uniform", "distance"):
            guess = make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights=w)).fit(X[train], y[train]).predict(X[test])
            runs.append({"k": k, "weights": w, "cv_accuracy": (guess == y[test]).mean(), "predictions": guess})
    return max(runs, key=lambda r: r["cv_accuracy"])

# case: tune_spam selects-on-test
def tune_spam(texts, labels, train, test, folds, alphas):
    T = np.array(texts, dtype=object)
    new = lambda a: make_pipeline(CountVectorizer(), MultinomialNB(alpha=a))
    preds = {a: new(a).fit(T[train], labels[train]).predict(T[test]) for a in alphas}
    top = max(alphas, key=lambda a: f1_score(labels[test], preds[a]))
    return {"alpha": top, "cv_f1": cross_val_score(new(top), T[train], labels[train], cv=folds, scoring="f1").mean(), "predictions": preds[top]}

# case: tune_knn trains-on-test
def tune_knn(X, y, train, test, folds, ks):
    pipe = Pipeline([("s", StandardScaler()), ("c", KNeighborsClassifier())])
    gs = GridSearchCV(pipe, {"c__n_neighbors": ks, "c__weights": ["uniform", "distance"]}, cv=folds).fit(X[train], y[train])
    final = gs.best_estimator_.fit(X, y)  # use all the data for the final model
    return {"k": final["c"].n_neighbors, "weights": final["c"].weights, "cv_accuracy": gs.best_score_, "predictions": final.predict(X[test])}

# case: out_of_fold_probabilities trains-on-test
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    oof = [0] * len(texts)
    for fit, val in folds:
        m = text_pipeline(alpha)
        m.fit(texts, labels)
        for i in val:
            oof[i] = m.predict_proba([texts[i]])[0][1]
    return oof

# case: tune_knn no-scaling
def tune_knn(X, y, train, test, folds, ks):
    param_grid = dict(n_neighbors=ks, weights=["uniform", "distance"])
    grid = GridSearchCV(KNeighborsClassifier(), param_grid, cv=folds, scoring="accuracy")
    grid.fit(X[train], y[train])
    knn = grid.best_estimator_
    return {"k": knn.n_neighbors, "weights": knn.weights, "cv_accuracy": grid.best_score_, "predictions": knn.predict(X[test])}

# case: tune_spam wrong-metric
def tune_spam(texts, labels, train, test, folds, alphas):
    g = GridSearchCV(make_pipeline(CountVectorizer(), MultinomialNB()), {"multinomialnb__alpha": alphas}, cv=folds)
    g.fit([texts[i] for i in train], labels[train])
    return {"alpha": alphas[g.best_index_], "cv_f1": g.best_score_, "predictions": g.predict([texts[i] for i in test])}

# case: tune_spam wrong-metric
def tune_spam(texts, labels, train, test, folds, alphas):
    def trained(a, rows):
        m = text_pipeline(a)
        m.fit([texts[i] for i in rows], labels[rows])
        return lambda other: m.predict([texts[i] for i in other])
    s = {a: np.mean([f1_score(labels[train[v]], trained(a, train[f])(train[v]), average="macro") for f, v in folds]) for a in alphas}
    a = max(s, key=s.get)
    return {"alpha": a, "cv_f1": s[a], "predictions": trained(a, train)(test)}

# case: text_pipeline ignores-alpha
def text_pipeline(alpha=1.0):
    text_clf = Pipeline([('vect', CountVectorizer()), ('clf', MultinomialNB())])
    return text_clf

# case: out_of_fold_probabilities ignores-alpha
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    p = np.empty(len(texts))
    for a, b in folds:
        model = text_pipeline()
        model.fit([texts[i] for i in a], labels[a])
        p[b] = np.array(model.predict_proba([texts[i] for i in b]))[:, 1]
    return p

# case: out_of_fold_probabilities wrong-probability-column
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    clf = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))
    return [row[0] for row in cross_val_predict(clf, texts, labels, cv=folds, method="predict_proba")]

# case: text_pipeline not-implemented
def text_pipeline(alpha=1.0):
    steps = []
    raise NotImplementedError

# case: scale_split -
def scale_split(X, train, test):
    is_train = np.isin(np.arange(len(X)), train)
    s = StandardScaler().fit(X[is_train])
    return s.transform(X[is_train]), s.transform(X[test])

# case: vectorize_split -
def vectorize_split(texts, train, test):
    v = CountVectorizer(token_pattern=r"[a-z0-9]{2,}")
    A = v.fit_transform([texts[i] for i in train])
    return sorted(v.vocabulary_), A, v.transform([texts[i] for i in test])

# case: text_pipeline -
import functools

@functools.lru_cache
def text_pipeline(alpha=1.0):
    return make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))

# case: out_of_fold_probabilities -
def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    T, out = np.array(texts), np.zeros(len(texts))
    for _, held in folds:
        rest = np.setdiff1d(np.arange(len(T)), held)
        out[held] = make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha)).fit(T[rest], labels[rest]).predict_proba(T[held])[:, 1]
    return out

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    best = None
    for w in ("uniform", "distance"):
        for k in ks:
            m = make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights=w))
            s = cross_val_score(m, X[train], y[train], cv=folds).mean()
            if best is None or s > best["cv_accuracy"]:
                best = {"k": k, "weights": w, "cv_accuracy": s, "predictions": m.fit(X[train], y[train]).predict(X[test])}
    return best

# case: tune_knn -
def tune_knn(X, y, train, test, folds, ks):
    models = {(k, w): make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights=w)) for k in ks for w in ("uniform", "distance")}
    acc = {key: np.mean(cross_val_predict(m, X[train], y[train], cv=folds) == y[train]) for key, m in models.items()}
    key = max(acc, key=acc.get)
    return {"k": key[0], "weights": key[1], "cv_accuracy": acc[key], "predictions": models[key].fit(X[train], y[train]).predict(X[test])}

# case: tune_spam -
def tune_spam(texts, labels, train, test, folds, alphas):
    docs, top = [texts[i] for i in train], -1
    for a in alphas:
        m = make_pipeline(CountVectorizer(), MultinomialNB(alpha=a))
        f = cross_val_score(m, docs, labels[train], scoring="f1", cv=folds).mean()
        if f > top:
            top, chosen = f, a
    m.fit(docs, labels[train])
    return {"alpha": chosen, "cv_f1": top, "predictions": m.predict([texts[i] for i in test])}

# case: out_of_fold_probabilities fold-leak
def _bag_matrix_for(docs):
    split = [re.findall(r"\b\w\w+\b", d.lower()) for d in docs]
    words = sorted({w for s in split for w in s})
    return np.array([[s.count(w) for w in words] for s in split])

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    C, out = _bag_matrix_for(texts), np.zeros(len(texts))
    for fit, val in folds:
        s = []
        for c in (0, 1):
            n = C[fit][labels[fit] == c].sum(0) + alpha
            s.append(C[val] @ np.log(n / n.sum()) + np.log(np.mean(labels[fit] == c)))
        out[val] = np.exp(s[1] - np.logaddexp(*s))
    return out

# case: tune_knn no-scaling
def tune_knn(X, y, train, test, folds, ks):
    log = []
    for k in ks:
        for w in ("uniform", "distance"):
            accs = []
            for a, b in folds:
                scaler = StandardScaler().fit(X[train[a]])
                scaler.transform(X[train[a]])
                accs.append(KNeighborsClassifier(k, weights=w).fit(X[train[a]], y[train[a]]).score(X[train[b]], y[train[b]]))
            log.append((np.mean(accs), k, w))
    s, k, w = max(log, key=lambda t: t[0])
    return {"k": k, "weights": w, "cv_accuracy": s, "predictions": KNeighborsClassifier(k, weights=w).fit(X[train], y[train]).predict(X[test])}

# case: tune_knn refits-on-test
def tune_knn(X, y, train, test, folds, ks):
    g = GridSearchCV(Pipeline([("z", StandardScaler()), ("m", KNeighborsClassifier())]), {"m__n_neighbors": ks, "m__weights": ["uniform", "distance"]}, cv=folds)
    knn = g.fit(X[train], y[train]).best_estimator_["m"]
    return {"k": knn.n_neighbors, "weights": knn.weights, "cv_accuracy": g.best_score_, "predictions": knn.predict(StandardScaler().fit_transform(X[test]))}
