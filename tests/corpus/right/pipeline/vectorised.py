import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def scale_split(X, train, test):
    # Every row is transformed, but only training rows set the statistics.
    Z = (X - X[train].mean(0)) / np.where(np.ptp(X[train], axis=0) == 0, 1, X[train].std(0))
    return Z[train], Z[test]


def vectorize_split(texts, train, test):
    # Count everything once, then keep the columns that training rows use.
    vectoriser = CountVectorizer()
    counts = vectoriser.fit_transform(texts)
    keep = np.flatnonzero(counts[train].sum(axis=0))
    return vectoriser.get_feature_names_out()[keep], counts[train][:, keep], counts[test][:, keep].tocsc()


def text_pipeline(alpha=1.0):
    return Pipeline([("bag", CountVectorizer()), ("nb", MultinomialNB(alpha=alpha))])


def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    return cross_val_predict(text_pipeline(alpha), texts, labels, cv=folds, method="predict_proba")[:, 1]


def tune_knn(X, y, train, test, folds, ks):
    model = Pipeline([("z", StandardScaler()), ("knn", KNeighborsClassifier())])
    grid = {"knn__n_neighbors": list(ks), "knn__weights": ["uniform", "distance"]}
    search = GridSearchCV(model, grid, cv=folds).fit(X[train], y[train])
    knn = search.best_estimator_["knn"]
    return dict(k=knn.n_neighbors, weights=knn.weights, cv_accuracy=search.best_score_, predictions=search.predict(X[test]))


def tune_spam(texts, labels, train, test, folds, alphas):
    texts = np.array(texts, dtype=object)
    search = GridSearchCV(text_pipeline(), {"nb__alpha": list(alphas)}, scoring="f1", cv=folds)
    search.fit(texts[train], labels[train])
    return dict(alpha=search.best_params_["nb__alpha"], cv_f1=search.best_score_, predictions=search.predict(texts[test]))
