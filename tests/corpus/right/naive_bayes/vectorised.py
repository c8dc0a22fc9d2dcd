import numpy as np


def build_vocabulary(texts):
    return np.unique(" ".join(texts).lower().split()).tolist()


def count_words(texts, vocabulary):
    column = {word: j for j, word in enumerate(vocabulary)}
    width = len(vocabulary) + 1  # the spare column swallows unknown words
    cells = [i * width + column.get(w, width - 1) for i, t in enumerate(texts) for w in t.lower().split()]
    return np.bincount(np.array(cells, dtype=int), minlength=len(texts) * width).reshape(-1, width)[:, :-1]


def fit_multinomial(counts, labels, alpha=1.0):
    counts = np.asarray(counts, dtype=float)
    if counts.min() < 0:
        raise ValueError("negative count")
    one_hot = np.unique(labels)[:, None] == np.asarray(labels)
    logs = np.log(one_hot @ counts + alpha)
    return np.log(one_hot.mean(axis=1)), logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)


def log_scores(counts, log_prior, log_likelihood):
    return np.einsum("nv,kv->nk", counts, log_likelihood) + log_prior


def normalize_log_scores(scores):
    scores = np.asarray(scores, dtype=float)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    counts = count_words([*train_texts, *test_texts], build_vocabulary(train_texts))
    seen, unseen = np.split(counts, [len(train_texts)])
    return normalize_log_scores(log_scores(unseen, *fit_multinomial(seen, train_labels, alpha)))
