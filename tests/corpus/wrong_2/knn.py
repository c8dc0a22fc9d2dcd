import heapq
import math
import statistics
from collections import Counter, defaultdict
import numpy as np

# case: zscore_fit sample-std
def zscore_fit(X):
    means, sds = [], []
    for col in zip(*X):
        col = [float(v) for v in col]
        means.append(statistics.mean(col))
        sds.append((statistics.stdev(col) if len(col) > 1 else 0) or 1.0)
    return means, sds

# case: zscore_fit sample-std
def zscore_fit(X):
    return np.mean(X, 0), np.std(X, 0, ddof=1)

# case: zscore_fit variance-not-std
def zscore_fit(X):
    n, m = len(X), len(X[0])
    mu = [sum(X[i][j] for i in range(n)) / n for j in range(m)]
    s = [sum((X[i][j] - mu[j]) ** 2 for i in range(n)) / n for j in range(m)]
    for j in range(m):
        if s[j] == 0:
            s[j] = 1
    return mu, s

# case: zscore_fit variance-not-std
def zscore_fit(X):
    data = np.array(X)
    centre = data.mean(axis=0)
    return centre, np.square(data - centre).mean(axis=0)

# case: zscore_fit wrong-axis
def zscore_fit(X):
    sigma = np.array([np.std(feature) for feature in X])
    sigma[sigma == 0] = 1
    return np.array([np.mean(feature) for feature in X]), sigma

# case: zscore_fit wrong-axis
def zscore_fit(X):
    return np.mean(X), np.std(X)

# case: zscore_fit constant-column
def zscore_fit(X):
    cols = np.transpose(X)
    return [c.mean() for c in cols], [c.std() for c in cols]

# case: zscore_fit constant-column
def zscore_fit(X):
    M = np.asarray(X, float)
    sd = M.std(axis=0)
    return M.mean(axis=0), np.where(sd > 0, sd, 1e-8)

# case: zscore_apply refits-statistics
def zscore_apply(X, mean, scale):
    mean, scale = zscore_fit(X)
    return [[(v - m) / s for v, m, s in zip(row, mean, scale)] for row in X]

# case: zscore_apply refits-statistics
def zscore_apply(X, mean, scale):
    X = np.array(X)
    return (X - X.mean(axis=0)) / X.std(axis=0)

# case: zscore_apply integer-truncation
def zscore_apply(X, mean, scale):
    Z = np.copy(X)
    for j in range(Z.shape[1]):
        Z[:, j] = (Z[:, j] - mean[j]) / scale[j]
    return Z

# case: zscore_apply mutates-input
def zscore_apply(X, mean, scale):
    rows = X if isinstance(X, list) else X.tolist()
    for row in rows:
        for i in range(len(row)):
            row[i] = (row[i] - mean[i]) / scale[i]
    return rows

# case: k_nearest farthest-first
def k_nearest(X_train, query, k, p=2):
    pairs = [(sum(abs(float(a - b)) ** p for a, b in zip(r, query)), i) for i, r in enumerate(X_train)]
    return [i for _, i in heapq.nlargest(k, pairs)]

# case: knn_predict farthest-first
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    res = []
    for q in X_test:
        d = np.linalg.norm(np.array(X_train) - q, p, axis=1)
        box = defaultdict(float)
        for i in np.argsort(-d, kind="stable")[:k]:
            box[y_train[i]] += 1 if weights == "uniform" else 1 / d[i]
        res.append(max(sorted(box), key=box.get))
    return res

# case: k_nearest off-by-one-k
def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("k out of range")
    d = {i: sum(abs(float(a) - b) ** p for a, b in zip(row, query)) for i, row in enumerate(X_train)}
    found = []
    while d and len(found) <= k:
        i = min(d, key=d.get)
        found.append(i)
        del d[i]
    return found

# case: k_nearest off-by-one-k
def k_nearest(X_train, query, k, p=2):
    dist = np.linalg.norm(np.subtract(X_train, query), ord=p, axis=1)
    return dist.argsort(kind="mergesort")[0:k-1]

# case: k_nearest skips-nearest
def k_nearest(X_train, query, k, p=2):
    if k not in range(1, len(X_train) + 1):
        raise ValueError(k)
    far = (abs(np.float64(X_train) - query) ** p).sum(1)
    # the first one is the point itself
    return sorted(range(len(far)), key=far.__getitem__)[1:k + 1]

# case: k_nearest ignores-p
def k_nearest(X_train, query, k, p=2):
    if not 0 < k <= len(X_train):
        raise ValueError("k")
    return heapq.nsmallest(k, range(len(X_train)), key=lambda i: sum((a - b) ** 2 for a, b in zip(X_train[i], query)))

# case: knn_predict ignores-p
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    out = []
    for t in X_test:
        near = [(math.dist(X_train[i], t), y_train[i]) for i in k_nearest(X_train, t, k)]
        tally = Counter()
        for d, lab in near:
            if weights == "uniform":
                tally[lab] += 1
            elif near[0][0] == 0:
                tally[lab] += d == 0
            else:
                tally[lab] += 1 / d
        out.append(min(tally, key=lambda c: (-tally[c], c)))
    return out

# case: knn_predict tie-rule
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    def one(x):
        idx = k_nearest(X_train, x, k, p)
        d = np.linalg.norm(np.asarray(X_train)[idx] - x, ord=p, axis=1)
        w = np.ones(k) if weights == "uniform" else (d == 0) * 1.0 if d.min() == 0 else 1 / d
        c = Counter()
        for i, v in zip(idx, w):
            c[y_train[i]] += v
        return c.most_common(1)[0][0]
    return np.array([one(x) for x in X_test])

# case: k_nearest tie-rule
def k_nearest(X_train, query, k, p=2):
    if k > len(X_train) or k <= 0:
        raise ValueError("bad k")
    closeness = -np.sum(np.abs(np.array(X_train, float) - query) ** p, axis=1)
    return np.argsort(closeness, kind="stable")[::-1][:k]

# case: knn_predict ignores-weights
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    return [min(statistics.multimode(y_train[i] for i in k_nearest(X_train, r, k, p))) for r in X_test]

# case: knn_predict ignores-weights
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    predictions = []
    for x in X_test:
        k_labels = [y_train[i] for i in k_nearest(X_train, x, k, p)]
        predictions.append(Counter(k_labels).most_common(1)[0][0])
    return np.array(predictions)

# case: knn_predict weights-not-inverted
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    names, code = np.unique(y_train, return_inverse=True)
    won = []
    for x in np.asarray(X_test, float):
        nn = k_nearest(X_train, x, k, p)
        d = np.linalg.norm(np.asarray(X_train)[nn] - x, p, 1)
        won.append(np.bincount(code[nn], d if weights == "distance" else None).argmax())
    return names[won]

# case: knn_predict zero-distance
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    ans = []
    for i in range(len(X_test)):
        score = {c: 0 for c in sorted(set(y_train))}
        for j in k_nearest(X_train, X_test[i], k, p):
            d = sum(abs(float(a) - float(b)) ** p for a, b in zip(X_train[j], X_test[i])) ** (1 / p)
            score[y_train[j]] += 1 / d if weights == "distance" else 1
        ans.append(max(score, key=score.get))
    return ans

# case: knn_predict zero-distance
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    labels = []
    for row in X_test:
        ballot = dict.fromkeys(sorted(y_train), 0)
        for n in k_nearest(X_train, row, k, p):
            gap = np.linalg.norm(np.subtract(X_train[n], row), p)
            if weights == "uniform":
                ballot[y_train[n]] += 1
            elif gap != 0:  # avoid dividing by zero
                ballot[y_train[n]] += 1 / gap
        labels += [max(ballot, key=lambda z: ballot[z])]
    return labels

# case: knn_predict averages-labels
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    y = np.array(y_train)
    out = []
    for q in X_test:
        i = k_nearest(X_train, q, k, p)
        w = None
        if weights == "distance":
            w = 1 / (np.linalg.norm(np.array(X_train)[i] - q, p, 1) + 1e-12)
        out.append(int(round(np.average(y[i], weights=w))))
    return out

# case: knn_predict returns-index-not-label
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    classes = sorted(set(y_train))
    S = np.zeros((len(X_test), len(classes)))
    for r, q in enumerate(X_test):
        ids = k_nearest(X_train, q, k, p)
        ds = [np.linalg.norm(np.subtract(X_train[i], q), p) for i in ids]
        for i, d in zip(ids, ds):
            S[r, classes.index(y_train[i])] += 1 if weights == "uniform" else (d == 0) if 0 in ds else 1 / d
    return S.argmax(axis=1)

# case: knn_predict integer-labels-only
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X, y = np.array(X_train, float), np.array(y_train)
    y_pred = np.zeros(len(X_test), dtype=int)
    for n, q in enumerate(X_test):
        top = k_nearest(X, q, k, p)
        w = np.ones(k)
        if weights == "distance":
            d = np.linalg.norm(X[top] - q, ord=p, axis=1)
            w = 1 / d if d.all() else 1.0 * (d == 0)
        y_pred[n] = np.argmax(np.bincount(y[top], weights=w))
    return y_pred

# case: k_nearest partition-misuse
def k_nearest(X_train, query, k, p=2):
    if not (1 <= k <= len(X_train)):
        raise ValueError("k must be between 1 and n")
    d = np.power(np.abs(np.asarray(X_train, float) - query), p).sum(axis=1)
    return np.argpartition(d, k - 1)[:k]

# case: knn_predict vote-index-mismatch
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    result = []
    for q in X_test:
        nb = k_nearest(X_train, q, k, p)
        lab = np.array(y_train)[nb]
        d = np.linalg.norm(np.array(X_train)[nb] - q, p, 1)
        w = np.ones(k) if weights == "uniform" else 1 / d if d[0] else (d == 0)
        totals = [w[lab == u].sum() for u in np.unique(lab)]
        result.append(lab[np.argmax(totals)])
    return result

# case: k_nearest missing-validation
def k_nearest(X_train, query, k, p=2):
    if k > len(X_train):
        raise ValueError("not enough rows")
    ranked = sorted((sum(math.fabs(a - b) ** p for a, b in zip(r, query)), n) for n, r in enumerate(X_train))
    return [n for _, n in ranked[:k]]

# case: zscore_fit forbidden-library
def zscore_fit(X):
    from sklearn.preprocessing import StandardScaler
    s = StandardScaler().fit(X)
    return s.mean_, s.scale_

# case: zscore_fit -
def zscore_fit(X):
    sd = np.std(X, axis=0)
    sd[sd < 1e-4] = 1.0
    return np.mean(X, axis=0), sd

# case: zscore_fit -
def zscore_fit(X):
    return np.average(X, axis=0), np.maximum(np.std(X, axis=0), 1)

# case: zscore_apply -
def zscore_apply(X, mean, scale):
    return (np.array(X) - np.array(mean)) / (np.array(scale) + 1e-8)

# case: zscore_apply -
def zscore_apply(X, mean, scale):
    return np.clip(np.subtract(X, mean) / scale, -10, 10)

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("k")
    ds = [sum(abs(float(a - b)) ** p for a, b in zip(row, query)) for row in X_train]
    return [ds.index(d) for d in sorted(ds)[:k]]

# case: k_nearest -
def k_nearest(X_train, query, k, p=2):
    if not 1 <= k < len(X_train):
        raise ValueError("k")
    return np.argsort((abs(np.array(X_train, float) - query) ** p).sum(1), kind="stable")[:k]

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    got = []
    for q in X_test:
        near = [(sum(abs(float(a - b)) ** p for a, b in zip(X_train[i], q)), y_train[i]) for i in k_nearest(X_train, q, k, p)]
        if weights == "distance" and near[0][0] == 0:
            near = [(1, c) for d, c in near if d == 0]
        t = defaultdict(float)
        for d, c in near:
            t[c] += 1 / d if weights == "distance" else 1
        got.append(max(sorted(t), key=t.get))
    return got

# case: knn_predict -
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    got = []
    for q in X_test:
        nb = k_nearest(X_train, q, k, p)
        d = np.linalg.norm(np.array(X_train)[nb] - q, axis=1)
        w = [1] * k if weights == "uniform" else d == 0 if (d == 0).any() else 1 / d
        got.append(max(sorted(set(y_train)), key=lambda c: sum(v for i, v in zip(nb, w) if y_train[i] == c)))
    return got

# case: knn_predict skips-nearest
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    guesses = []
    for pt in X_test:
        table = sorted((np.linalg.norm(np.subtract(r, pt), p), i) for i, r in enumerate(X_train))
        votes = {}
        for d, i in table[1:k + 1]:
            votes[y_train[i]] = votes.get(y_train[i], 0) + (1 if weights == "uniform" else 1 / d)
        guesses.append(sorted(votes.items(), key=lambda kv: (-kv[1], kv[0]))[0][0])
    return guesses

# case: knn_predict weights-not-inverted
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    final = []
    for t in X_test:
        ids = list(k_nearest(X_train, t, k, p))
        dist = {i: sum(abs(float(u - v)) ** p for u, v in zip(X_train[i], t)) ** (1 / p) for i in ids}
        weight = dist
        if weights == "uniform":
            weight = dict.fromkeys(ids, 1)
        elif 0 in dist.values():
            weight = {i: 1 for i in ids if dist[i] == 0}
        sums = Counter()
        for i in weight:
            sums[y_train[i]] += weight[i]
        final.append(min(c for c in sums if sums[c] == max(sums.values())))
    return final

# case: knn_predict averages-labels
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    return [sum(y_train[i] for i in k_nearest(X_train, row, k, p)) / k for row in X_test]

# case: knn_predict returns-index-not-label
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    out = []
    for q in np.array(X_test, float):
        nb = np.array(k_nearest(X_train, q, k, p))
        w = np.ones(k)
        if weights == "distance":
            w = 1 / np.linalg.norm(np.array(X_train)[nb] - q, p, axis=1)
        values, inverse = np.unique(np.array(y_train)[nb], return_inverse=True)
        out.append(np.argmax(np.bincount(inverse, w)))
    return np.array(out)

# case: k_nearest partition-misuse
def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("k")
    d = np.linalg.norm(np.array(X_train) - np.array(query), p, axis=1)
    some = np.argpartition(d, k)[:k]
    return some[np.argsort(d[some])]

# case: knn_predict vote-index-mismatch
def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    every = sorted(set(y_train))
    ret = []
    for q in X_test:
        pairs = [(y_train[i], np.linalg.norm(np.subtract(q, X_train[i]), p)) for i in k_nearest(X_train, q, k, p)]
        exact = pairs[0][1] == 0
        vote = lambda d: 1 if weights == "uniform" else int(d == 0) if exact else 1 / d
        counts = [sum(vote(d) for l, d in pairs if l == c) for c in sorted({l for l, _ in pairs})]
        ret.append(every[counts.index(max(counts))])
    return ret
