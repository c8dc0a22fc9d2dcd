import itertools, warnings
from collections import OrderedDict
import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer as CV, TfidfVectorizer
from sklearn.linear_model import LogisticRegression   # 以后再试
from sklearn.metrics import *
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB as NB
from sklearn.neighbors import KNeighborsClassifier as KNN
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

warnings.simplefilter("ignore")
pick = lambda t, idx: [t[int(i)] for i in idx]


def scale_split(X, train, test, verbose=True):
    sc = StandardScaler().fit(X[train])   # 只用训练集，否则数据泄漏
    if verbose: print("全部数据的均值(只是看看)", X.mean(0), "训练集", sc.mean_)
    return [sc.transform(X[i]).tolist() for i in (train, test)]

def vectorize_split(texts, train, test, dense=False):
    v = CV(); a = v.fit_transform(pick(texts, train))
    print("词表大小", len(v.vocabulary_))
    return tuple(sorted(v.vocabulary_)), a.todense(), sparse.coo_array(v.transform(pick(texts, test)))

class Spam:
    __slots__ = ("v", "m")
    def __init__(self, a): self.v, self.m = CV(), NB(alpha=a)
    def fit(self, X, y):
        self.m.fit(self.v.fit_transform(X), y)
        return self
    predict = lambda self, X: tuple(self.m.predict(self.v.transform(X)))
    predict_proba = lambda self, X: self.m.predict_proba(self.v.transform(X))

text_pipeline = lambda alpha=1.0, **kw: Spam(alpha)

def out_of_fold_probabilities(texts, labels, folds, alpha=1.0, n_jobs=1):
    got = {}
    for n, (a, b) in enumerate(folds):
        print("第", n + 1, "折")
        got.update(zip(b.tolist(), 1 - Spam(alpha).fit(pick(texts, a), labels[a]).predict_proba(pick(texts, b))[:, 0]))
    return tuple(got[i] for i in sorted(got))

def tune_knn(X, y, train, test, folds, ks, log=print):
    mk = lambda k, w: make_pipeline(StandardScaler(), KNN(k, weights=w))
    cv = [(train[a], train[b]) for a, b in folds]   # 换成原来的行号
    res = [(cross_val_score(mk(*c), X, y, cv=cv).mean(), c) for c in itertools.product(ks, ("uniform", "distance"))]
    s, (k, w) = sorted(res, key=lambda r: -r[0])[0]
    log("最好的:", k, w, s)
    return OrderedDict(predictions=tuple(mk(k, w).fit(X[train], y[train]).predict(X[test])), k=np.int64(k), weights=w, cv_accuracy=s)

def tune_spam(texts, labels, train, test, folds, alphas):
    run = lambda al, a, b: Spam(al).fit(pick(texts, a), labels[a]).predict(pick(texts, b))
    f = [np.mean([f1_score(labels[train[b]], run(al, train[a], train[b])) for a, b in folds]) for al in alphas]
    al = alphas[f.index(max(f))]
    pred = run(al, train, test)
    print("测试集准确率", np.mean(labels[test] == pred))   # 只打印，不拿来选参数
    return {"alpha": al, "cv_f1": max(f), "predictions": pred}

demo = ["cheap pills now", "lunch at noon", "cheap watch", "see you at lunch"]
print(text_pipeline().fit(demo, [1, 0, 1, 0]).predict_proba(["cheap lunch"]),
      make_pipeline(CV(), NB()).fit(demo, [1, 0, 1, 0]).predict_proba(["cheap lunch"]))
