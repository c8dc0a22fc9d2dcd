import numpy as np


def posterior(priors, likelihoods):
    with np.errstate(divide="ignore"):
        joint = np.log(np.column_stack([priors, likelihoods])).sum(axis=1)
    if np.isneginf(joint).all():
        raise ValueError("the evidence is zero")
    return np.exp(joint - np.logaddexp.reduce(joint))


def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if np.any(np.less(alpha, 0)):
        raise ValueError("negative alpha")
    return np.add(count, alpha) / np.dot([1, alpha], [total, vocab_size])


def word_probabilities(counts, alpha=1.0):
    padded = np.add(counts, alpha, dtype=float)
    return np.einsum("kv,k->kv", padded, 1 / padded.sum(axis=1))
