"""Wrong pipelines. The graders use the problems and the plain models of this file too.

scikit-learn is imported where it is used, since grading right work never needs it in this process.
"""

import re
from collections import Counter
from functools import partial

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()

no_scaling = catalogue.mistake(
    "no-scaling",
    "The features are used without z-scoring, so the one with the largest unit decides every "
    "distance. Training rows and held-out rows both have to be scaled.",
    "特征没有经过标准化，数值范围最大的特征会主导所有距离。训练行和留出的行都需要标准化。",
)
sample_std = catalogue.mistake(
    "sample-std",
    "You use the sample standard deviation, which divides by n − 1. StandardScaler divides by n.",
    "你用的是除以 n − 1 的样本标准差，而 StandardScaler 用的是除以 n 的总体标准差。",
)
variance = catalogue.mistake(
    "variance-not-std",
    "You divide by the variance. A z-score divides by its square root, the standard deviation.",
    "你除以了方差。z 分数应当除以方差的平方根，也就是标准差。",
)
wrong_axis = catalogue.mistake(
    "wrong-axis",
    "Your statistics mix the columns. Each column needs a mean and a deviation of its own.",
    "你的统计量把各列混在了一起。每一列都要有自己的均值和标准差。",
)
constant_column = catalogue.mistake(
    "constant-column",
    "A column that is constant in training has deviation 0 and must be divided by 1. Every other "
    "column is divided by exactly its deviation, however small.",
    "在训练行中取值恒定的列标准差为 0，应当除以 1。其他列的标准差不论多小，都应原样使用。",
)
truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off, perhaps because the results are stored in an integer array.",
    "小数部分被截掉了，可能是因为结果存进了整数数组。",
)
row_order = catalogue.mistake(
    "wrong-row-order",
    "The right rows come out in the wrong order. Indices need not be sorted, so sorting them, "
    "masking, or joining the folds end to end moves rows from their places.",
    "结果的各行顺序不对。下标不一定有序，对下标排序、改用布尔掩码或把各折首尾相接，都会使行错位。",
)
case_sensitive = catalogue.mistake(
    "case-sensitive",
    "You keep capital letters, so Win and win count as two words. Tokens are in lower case.",
    "你保留了大写字母，Win 和 win 被当成了两个词。词应当先转换成小写。",
)
presence = catalogue.mistake(
    "presence-not-count",
    "You record only whether a word occurs. A word that occurs twice has to count twice.",
    "你只记录了词是否出现。出现两次的词应当计两次。",
)
columns = catalogue.mistake(
    "vocabulary-column-mismatch",
    "Your vocabulary is in order of first appearance, but the columns of the counts are sorted, "
    "so each column is listed under the wrong word.",
    "你的词表按首次出现的顺序排列，而计数的各列是排过序的，词和列因此对不上。",
)
tfidf = catalogue.mistake(
    "wrong-features",
    "You use TF-IDF weights. This model is defined on plain word counts.",
    "你用的是 TF-IDF 权重，而这个模型应当使用原始词频。",
)
ignores_alpha = catalogue.mistake(
    "ignores-alpha",
    "A model is built without the alpha that it should have, so it smooths with the default, 1.",
    "创建模型时没有传入应有的 alpha，它因此总是按默认值 1 做平滑。",
)
uniform_prior = catalogue.mistake(
    "uniform-prior",
    "You give every class the same prior. A class's prior is its share of the training texts.",
    "你给每个类别的先验都一样。类别的先验应当是它在训练文本中所占的比例。",
)
wrong_column = catalogue.mistake(
    "wrong-probability-column",
    "You do not always return the probability of label 1. The columns follow the sorted labels, "
    "so it is the second column in every row.",
    "你返回的并不总是标签 1 的概率。各列按标签从小到大排列，所以每一行都应当取第二列。",
)
wrong_metric = catalogue.mistake(
    "wrong-metric",
    "You score the settings by another measure. Compute the stated one (accuracy for kNN, F1 of "
    "label 1 for spam) in each fold, then take the plain mean, whatever the folds' sizes.",
    "你用了别的指标给参数打分。应当在每一折上计算规定的指标（kNN 用准确率，垃圾邮件用标签 1 的 "
    "F1），再直接取平均，不考虑各折的大小。",
)
tie_rule = catalogue.mistake(
    "tie-rule",
    "Of settings with equal scores you keep the wrong one. Try them in the stated order, and let "
    "only a strictly higher score replace the best so far.",
    "几组参数得分相同时，你选错了。请按规定的顺序尝试，只有得分严格更高时才替换当前的最优参数。",
)
ignores_weights = catalogue.mistake(
    "ignores-weights",
    "Distance weighting never reaches a classifier. It has to be tried in the search, and used in "
    "the final model if it wins.",
    "距离加权没有传给分类器。搜索时要尝试它；如果它胜出，最终的模型也要使用它。",
)
positions = catalogue.mistake(
    "positions-as-rows",
    "You use the folds' indices as row numbers of the whole data. They are positions within the "
    "training part, so select that part first.",
    "你把各折的下标当成了全部数据的行号。它们其实是训练部分内部的位置，所以要先取出训练部分。",
)
no_refit = catalogue.mistake(
    "no-refit",
    "The predictions come from a model that saw only one fold's fit rows. Fit the winning setting "
    "again on the whole training part.",
    "你的预测来自只见过某一折拟合行的模型。应当用胜出的参数在整个训练部分上重新拟合。",
)
scaler_leak = catalogue.mistake(
    "scaler-leak",
    "Data leak: the scaler learns from held-out rows, so they are no longer unseen. Take the mean "
    "and the deviation from the training rows alone.",
    "数据泄漏：标准化用到了留出的行，它们就不再是“没见过”的数据了。均值和标准差只能来自训练行。",
)
refits = catalogue.mistake(
    "refits-on-test",
    "Data leak: the preprocessing is fitted again on held-out rows, so their features no longer "
    "mean what they did in training. Held-out rows are only transformed.",
    "数据泄漏：预处理在留出的行上又拟合了一次，特征的含义因此和训练时不同。对留出的行只能做变换。",
)
vocabulary_leak = catalogue.mistake(
    "vocabulary-leak",
    "Data leak: words of held-out texts get into the vocabulary. The vocabulary is part of "
    "training, so build it from the training texts alone.",
    "数据泄漏：留出文本中的词进入了词表。词表也是训练的一部分，只能用训练文本来构建。",
)
fold_leak = catalogue.mistake(
    "fold-leak",
    "Data leak: the preprocessing is fitted before the folds, so it has seen the rows that they "
    "validate on. Fit it anew in each fold, on the fit rows alone.",
    "数据泄漏：预处理在分折之前就拟合好了，已经见过各折的验证行。应当在每一折里只用拟合行重新拟合。",
)
selects = catalogue.mistake(
    "selects-on-test",
    "Data leak: the test labels affect the chosen setting or its score, so the test is no longer "
    "a fair one. Choose and score by the folds alone.",
    "数据泄漏：测试标签影响了所选的参数或它的得分，测试因此不再公正。选择和打分都只能依据各折。",
)
trains = catalogue.mistake(
    "trains-on-test",
    "Data leak: a model is trained on rows that should be held out, labels included, so it is "
    "judged on answers that it has seen.",
    "数据泄漏：模型在本应留出的行上做了训练，连标签也见过了，等于看过答案再考试。",
)


WORDS = "plan team memo Team, call a now the free Win! win cash deal gift loan bet"


# Problems. RandomState, unlike Generator, promises the same numbers in every version of NumPy.
def indices(random, sizes, tests, in_order=False, gap=0):
    """(train, test, folds), with two rows unused. Each fit part lacks `gap` of the other rows."""
    arrange, size = np.arange if in_order else random.permutation, sum(sizes)
    train, test, _ = np.split(arrange(size + tests + 2), [size, size + tests])
    parts = np.split(arrange(size), np.cumsum(sizes)[:-1])
    fits = (np.concatenate([other for other in parts if other is not part]) for part in parts)
    return train, test, [(fit[gap:], part) for fit, part in zip(fits, parts, strict=True)]


def knn_problem(seed, ks, sizes, tests=7, labels=(0, 1), whole=False, **layout):
    random, rows = np.random.RandomState(seed), sum(sizes) + tests + 2
    classes = random.randint(len(labels), size=rows)
    X = random.normal(size=(len(labels), 2))[classes] + random.standard_t(3, size=(rows, 2))
    X = (X * [20, 300]).astype(np.int64) if whole else (X * [2, 30]).round(1)
    return X, np.array(labels)[classes], *indices(random, sizes, tests, **layout), ks


def spam_problem(seed, alphas, sizes, tests=7, **layout):
    random = np.random.RandomState(seed)
    labels = random.randint(2, size=sum(sizes) + tests + 2)
    words = WORDS.split()

    def text(label):
        places = random.normal(5 + 4 * label, 4, size=random.randint(1, 4 + 3 * label))
        return " ".join(words[int(place) % len(words)] for place in places)

    return list(map(text, labels)), labels, *indices(random, sizes, tests, **layout), alphas


# Plain models. Their preprocessing learns from the rows `seen`, and the rest from the rows `fit`.
def z_scores(X, seen, rows, spread=np.std):
    deviation = spread(X[seen], axis=0)
    return (X[rows] - X[seen].mean(axis=0)) / np.where(deviation == 0, 1, deviation)


def unscaled(X, seen, rows):
    return X[rows]


def scaled_apart(X, seen, rows):
    return z_scores(X, rows, rows)


def knn_votes(X, y, setting, seen, fit, rows, scale=z_scores):
    k, weights = setting
    distances = np.linalg.norm(scale(X, seen, rows)[:, None] - scale(X, seen, fit), axis=2)
    nearest = np.argsort(distances, axis=1)[:, :k]
    votes = np.take_along_axis(distances, nearest, 1).clip(1e-12) ** -int(weights == "distance")
    return (votes[..., None] * (y[fit][nearest, None] == np.unique(y))).sum(axis=1)


def unweighted_votes(X, y, setting, *rows):
    return knn_votes(X, y, (setting[0], "uniform"), *rows)


def bayes_scores(texts, labels, setting, seen, fit, rows):
    (alpha,), tokens = setting, [re.findall(r"\w\w+", text.lower()) for text in texts]
    vocabulary, scores = {word for row in seen for word in tokens[row]}, []
    for members in (fit[labels[fit] == label] for label in (0, 1)):
        counts = Counter(word for row in members for word in tokens[row] if word in vocabulary)
        total = counts.total() + alpha * len(vocabulary)
        shares = ([(counts[w] + alpha) / total for w in tokens[r] if w in vocabulary] for r in rows)
        scores.append([np.log([len(members), *share]).sum() for share in shares])
    return np.transpose(scores)


def default_alpha(texts, labels, setting, *rows):
    return bayes_scores(texts, labels, (1,), *rows)


def pick(texts, rows):
    return [texts[row] for row in rows]


@catalogue.probes("scale_split")
def tables(rng):
    yield np.array([[1], [9], [5]]), np.array([0, 2]), np.array([1])
    yield np.array([[1, 4], [9, 7], [5, 4]]), np.array([2, 0]), np.array([1])
    yield np.array([[3, 0], [3, 6], [5, 4]]), np.array([0, 1]), np.array([2])
    for rows in (3, 3, 3, 3, 4, 4, 4, 5, 5):
        X = np.transpose([rng.permutation(20)[: rows + 4], 5 * rng.permutation(20)[: rows + 4]])
        yield X, *indices(rng, [rows - 1, 1], 2)[:2]


def scaled_parts(X, train, test, scale=z_scores):
    return scale(X, train, train), scale(X, train, test)


for mistake, scale in [
    (no_scaling, unscaled),
    (sample_std, partial(z_scores, spread=partial(np.std, ddof=1))),
    (variance, partial(z_scores, spread=np.var)),
    (wrong_axis, lambda X, seen, rows: (X[rows] - X[seen].mean()) / X[seen].std()),
    (wrong_axis, lambda X, seen, rows: z_scores(X[rows].T, slice(None), slice(None)).T),
    (constant_column, lambda X, seen, rows: (X[rows] - X[seen].mean(0)) / X[seen].std(0)),
    (truncation, lambda X, seen, rows: z_scores(X, seen, rows).astype(X.dtype)),
    (row_order, lambda X, seen, rows: z_scores(X, seen, np.sort(rows))),
    (scaler_leak, lambda X, seen, rows: z_scores(X, slice(None), rows)),
    (refits, scaled_apart),
]:
    mistake.on("scale_split")(partial(scaled_parts, scale=scale))


@catalogue.probes("vectorize_split")
def short_texts(rng):
    yield ["win win cash", "Win now"], np.array([0]), np.array([1])
    texts = ["win cash", "Win now now", "team plan", "the plan the Team", "free cash", "call now"]
    for _ in range(7):
        yield texts, *np.split(rng.permutation(6), [3, 5])[:2]


def counted_parts(texts, train, test, shared=False, refit=False, sort=True, **options):
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(**options).fit(texts if shared else pick(texts, train))
    words = vectorizer.vocabulary_
    counts = vectorizer.transform(pick(texts, train))
    transform = vectorizer.fit_transform if refit else vectorizer.transform
    return sorted(words) if sort else list(words), counts, transform(pick(texts, test))


for mistake, function in [
    (case_sensitive, partial(counted_parts, lowercase=False)),
    (presence, partial(counted_parts, binary=True)),
    (columns, partial(counted_parts, sort=False)),
    (row_order, lambda texts, train, test: counted_parts(texts, sorted(train), sorted(test))),
    (vocabulary_leak, partial(counted_parts, shared=True)),
    (refits, partial(counted_parts, refit=True)),
]:
    mistake.on("vectorize_split")(function)


def fitted(model, texts, labels):
    """Where `fit` returns the model, go on from its result, so that a report shows the fit too."""
    result = model.fit(texts, np.array(labels))
    return result if repr(result) == repr(model) else model


def probabilities(make, alpha):
    if (model := make(alpha)) is None:
        return None
    model = fitted(model, ["Win win cash", "team plan", "win the plan"], [1, 0, 0])
    return model.predict_proba(["win cash", "the team"])


@catalogue.probes("text_pipeline", observe=probabilities)
def smoothings(rng):
    yield from [(1.0,), (2.0,), (0.5,), (3.0,)]


def chain(alpha=1.0, weighted=False, fit_prior=True, **options):
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    features = TfidfVectorizer if weighted else CountVectorizer
    return make_pipeline(features(**options), MultinomialNB(alpha=alpha, fit_prior=fit_prior))


ignores_alpha.on("text_pipeline")(lambda alpha=1.0: chain())
tfidf.on("text_pipeline")(partial(chain, weighted=True))
uniform_prior.on("text_pipeline")(partial(chain, fit_prior=False))
presence.on("text_pipeline")(partial(chain, binary=True))
case_sensitive.on("text_pipeline")(partial(chain, lowercase=False))


@catalogue.probes("out_of_fold_probabilities")
def folded_texts(rng):
    texts = ["win cash", "team plan", "win win now", "the plan", "cash", "call now", "free cash"]
    for size, alpha in (4, 2.0), (4, 1.0), (5, 0.5), (6, 2.0), (7, 1.0), (7, 3.0):
        rows = np.arange(size)
        part = np.array([0, 1, 1, 0, 2, 2, 0])[rows] % (size // 2)
        folds = [(rows[part != p], rows[part == p]) for p in np.unique(part)]
        yield texts[:size], 1 - rows % 2, folds, alpha


def out_of_fold(texts, labels, folds, alpha=1.0, model=bayes_scores, rows="fit fit", place=True):
    values = []
    for fit, validate in folds:
        named = {"fit": fit, "all": np.arange(len(texts))}
        scores = model(texts, labels, (alpha,), *map(named.get, rows.split()), validate)
        values.extend(np.exp(scores[:, 1] - np.logaddexp(*scores.T)))
    order = np.concatenate([validate for _, validate in folds])
    return np.array(values)[order.argsort()] if place else values


@truncation.on("out_of_fold_probabilities")
def whole_numbers(*args, **kwargs):
    return out_of_fold(*args, **kwargs).astype(int)


def chain_scores(texts, labels, setting, seen, fit, rows, **options):
    model = chain(*setting, **options)
    matrix = model[0].fit(pick(texts, seen)).transform(texts)
    return model[1].fit(matrix[fit], labels[fit]).predict_log_proba(matrix[rows])


tfidf_scores = partial(chain_scores, weighted=True)


for mistake, flaw in [
    (ignores_alpha, {"model": default_alpha}),
    (wrong_column, {"model": lambda *args: bayes_scores(*args)[:, ::-1]}),
    (wrong_column, {"model": lambda *args: np.sort(bayes_scores(*args))}),
    (tfidf, {"model": tfidf_scores}),
    (presence, {"model": partial(chain_scores, binary=True)}),
    (uniform_prior, {"model": partial(chain_scores, fit_prior=False)}),
    (row_order, {"place": False}),
    (fold_leak, {"rows": "all fit"}),
    (trains, {"rows": "all all"}),
]:
    mistake.on("out_of_fold_probabilities")(partial(out_of_fold, **flaw))


def accuracy(true, predicted):
    return np.mean(true == predicted)


def f1(true, predicted, label=1):
    hits = np.sum((true == label) & (predicted == label))
    return 2 * hits / max(np.sum(true == label) + np.sum(predicted == label), 1)


def by_class(measure, weighted=False):
    def metric(true, predicted):
        labels = np.union1d(true, predicted)
        weights = [np.sum(true == label) for label in labels] if weighted else None
        return np.average([measure(true, predicted, label) for label in labels], weights=weights)

    return metric


def recall(true, predicted, label=1):
    return np.sum((true == label) & (predicted == label)) / max(np.sum(true == label), 1)


def balanced_accuracy(true, predicted):
    return np.mean([recall(true, predicted, label) for label in np.unique(true)])


def fold_mean(metric, results):
    return np.mean([metric(*result) for result in results])


def pooled(metric, results):
    return metric(*map(np.concatenate, zip(*results, strict=True)))


def size_weighted(metric, results):
    return np.average([metric(*r) for r in results], weights=[len(true) for true, _ in results])


def search(problem, settings, model, metric, *, average=fold_mean, order=list, **flaws):
    """(setting, score, predictions). `in_folds` names the rows that are seen, fitted and scored."""
    data, y, train, test, folds = problem
    in_folds, at_end = flaws.get("in_folds", "fit fit validate"), flaws.get("at_end", "train train")
    numbers = flaws.get("numbers", lambda train: train)(train)

    def run(model, setting, rows, fit, validate):
        named = {"fit": numbers[fit], "validate": numbers[validate], "first": train[folds[0][0]]}
        named |= {"train": train, "test": test, "all": np.arange(len(y))}
        seen, fit, scored = map(named.get, rows.split())
        return y[scored], np.unique(y)[model(data, y, setting, seen, fit, scored).argmax(axis=1)]

    scores = {
        setting: average(metric, [run(model, setting, in_folds, *fold) for fold in folds])
        for setting in order(settings)
    }
    best = max(scores, key=scores.get)
    _, predictions = run(flaws.get("final", model), best, f"{at_end} test", *folds[-1])
    if reported := flaws.get("reported"):
        return best, metric(*run(model, best, reported, *folds[-1])), predictions
    return best, scores[best], predictions


def knn_settings(ks):
    return [(k, weights) for k in ks for weights in ("uniform", "distance")]


def knn_search(X, y, train, test, folds, ks, model=knn_votes, metric=accuracy, **flaws):
    found = search((X, y, train, test, folds), knn_settings(ks), model, metric, **flaws)
    (k, weights), score, predictions = found
    return {"k": k, "weights": weights, "cv_accuracy": score, "predictions": predictions}


def spam_search(texts, labels, train, test, folds, alphas, model=bayes_scores, metric=f1, **flaws):
    found = search((texts, labels, train, test, folds), zip(alphas), model, metric, **flaws)
    (alpha,), score, predictions = found
    return {"alpha": alpha, "cv_f1": score, "predictions": predictions}


# The seeds were searched for: each mistake below is wrong on several, in a way of its own.
@catalogue.probes("tune_knn")
def knn_problems(rng):
    yield knn_problem(132, [3, 1], (2, 2, 3), tests=1)
    for seed in (3, 5, 9, 182, 185, 202, 237):
        yield knn_problem(seed, [3, 1] if seed % 2 else [3, 5], (4, 3, 5), tests=5)


@catalogue.probes("tune_spam")
def spam_problems(rng):
    yield spam_problem(540, [2, 0.1], (2, 2, 3), tests=1)
    for seed in (2, 6, 7, 8, 55, 139, 189):
        yield spam_problem(seed, [2, 0.1, 0.5] if seed % 2 else [0.1, 3], (4, 3, 5), tests=5)


# Of two implementations that fit, the first wins, so the leaks come last.
EITHER = [
    (tie_rule, {"order": lambda settings: list(settings)[::-1]}),
    (tie_rule, {"order": lambda settings: sorted(settings, key=lambda setting: setting[0])}),
    (wrong_metric, {"average": pooled}),
    (wrong_metric, {"metric": by_class(f1)}),
    (wrong_metric, {"metric": by_class(f1, weighted=True)}),
    (wrong_metric, {"metric": balanced_accuracy}),
    (wrong_metric, {"reported": "train train train"}),
    (wrong_metric, {"reported": "train train test"}),
    (positions, {"numbers": lambda train: np.arange(len(train))}),
    (no_refit, {"at_end": "fit fit"}),
]
LEAKS = [
    (fold_leak, {"in_folds": "train fit validate"}),
    (fold_leak, {"in_folds": "first fit validate"}),
    (selects, {"in_folds": "train train test"}),
    (trains, {"at_end": "all all"}),
    (trains, {"in_folds": "train train validate"}),
    (trains, {"in_folds": "fit fit fit"}),
]

for mistake, flaw in [
    *EITHER,
    (tie_rule, {"order": lambda settings: sorted(settings, key=lambda s: s[1] == "distance")}),
    (no_scaling, {"model": partial(knn_votes, scale=unscaled)}),
    (no_scaling, {"model": partial(knn_votes, scale=unscaled), "final": knn_votes}),
    (no_scaling, {"final": partial(knn_votes, scale=unscaled)}),
    (ignores_weights, {"model": unweighted_votes}),
    (ignores_weights, {"final": unweighted_votes}),
    *LEAKS,
    (scaler_leak, {"in_folds": "all fit validate", "at_end": "all train"}),
    (scaler_leak, {"at_end": "all train"}),
    (refits, {"final": partial(knn_votes, scale=scaled_apart)}),
    (refits, {"model": partial(knn_votes, scale=scaled_apart), "final": knn_votes}),
]:
    mistake.on("tune_knn")(partial(knn_search, **flaw))

for mistake, flaw in [
    *EITHER,
    (wrong_metric, {"metric": accuracy}),
    (wrong_metric, {"metric": recall}),
    (wrong_metric, {"metric": lambda true, predicted: recall(predicted, true)}),
    (wrong_metric, {"metric": partial(f1, label=0)}),
    (wrong_metric, {"average": size_weighted}),
    (ignores_alpha, {"model": default_alpha}),
    (ignores_alpha, {"final": default_alpha}),
    (tfidf, {"model": tfidf_scores}),
    *LEAKS,
    (fold_leak, {"in_folds": "train fit validate", "metric": accuracy}),
    (fold_leak, {"in_folds": "train fit validate", "model": tfidf_scores}),
    (vocabulary_leak, {"in_folds": "all fit validate", "at_end": "all train"}),
    (vocabulary_leak, {"at_end": "all train"}),
]:
    mistake.on("tune_spam")(partial(spam_search, **flaw))
