import math

import numpy as np

# case: posterior not-implemented
def posterior(priors, likelihoods):
    ...

# case: posterior returns-none
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    print(joint / joint.sum())

# case: posterior ignores-prior
def posterior(priors, likelihoods):
    joint = np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior not-normalized
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint

# case: posterior adds-likelihoods
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.sum(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior missing-validation
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    return joint / joint.sum()

# case: posterior wrong-axis
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=0)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior mutates-input
def posterior(priors, likelihoods):
    joint = np.asarray(priors, dtype=float)
    joint *= np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior rounds-result
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return np.round(joint / joint.sum(), 3)

# case: posterior forbidden-library
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    from sklearn.preprocessing import normalize
    return normalize([joint / joint.max()], "l1")[0]

# case: posterior -
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if np.isclose(joint.sum(), 0):
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior -
def posterior(priors, likelihoods):
    joint = np.array(priors, dtype=float) * np.prod(likelihoods, axis=1)
    if (joint == 0).any():
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior -
def posterior(priors, likelihoods):
    joint = np.prod(np.array(likelihoods) * np.array(priors)[:, None], axis=1)
    if joint.sum() == 0:
        raise ValueError("zero evidence")
    return joint / joint.sum()

# case: posterior ignores-prior
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = 1
        for like in row:
            s *= like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = sum(scores)
    return [s / z for s in scores]

# case: posterior adds-likelihoods
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in row:
            s += like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = sum(scores)
    return [s / z for s in scores]

# case: posterior not-normalized
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in row:
            s *= like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = max(scores)
    return [s / z for s in scores]

# case: posterior missing-validation
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in row:
            s *= like
        scores.append(s)
    if not any(scores):
        return list(priors)
    z = sum(scores)
    return [s / z for s in scores]

# case: posterior -
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in row:
            s *= like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = scores[0] + scores[1]
    return [s / z for s in scores]

# case: posterior -
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in row:
            if like > 0:
                s *= like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = sum(scores)
    return [s / z for s in scores]

# case: posterior -
def posterior(priors, likelihoods):
    scores = []
    for prior, row in zip(priors, likelihoods):
        s = prior
        for like in set(row):
            s *= like
        scores.append(s)
    if not any(scores):
        raise ValueError("所有类别得分都是 0")
    z = sum(scores)
    return [s / z for s in scores]

# case: smoothed_probability not-implemented
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    """To do."""

# case: smoothed_probability returns-none
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    result = (count + alpha) / (total + alpha * vocab_size)

# case: smoothed_probability denominator-not-smoothed
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) / total

# case: smoothed_probability numerator-not-smoothed
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return count / (total + alpha * vocab_size)

# case: smoothed_probability alpha-not-times-vocabulary
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) / (total + vocab_size)

# case: smoothed_probability adds-alpha-once
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) / (total + alpha)

# case: smoothed_probability ignores-alpha
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + 1) / (total + vocab_size)

# case: smoothed_probability ignores-alpha
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return count / total

# case: smoothed_probability smoothing-precedence
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return count + alpha / (total + alpha * vocab_size)

# case: smoothed_probability smoothing-precedence
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) / total + alpha * vocab_size

# case: smoothed_probability smoothing-precedence
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return count + alpha / total + alpha * vocab_size

# case: smoothed_probability missing-validation
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        alpha = 0
    return (count + alpha) / (total + alpha * vocab_size)

# case: smoothed_probability missing-validation
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        return ValueError("alpha must be >= 0")
    return (count + alpha) / (total + alpha * vocab_size)

# case: smoothed_probability rounds-result
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    prob = (count + alpha) / (total + alpha * vocab_size)
    return round(prob, 6)

# case: smoothed_probability integer-truncation
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) // (total + alpha * vocab_size)

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha <= 0:
        raise ValueError("alpha must be >= 0")
    return (count + alpha) / (total + alpha * vocab_size)

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    alpha = alpha or 1.0
    return (count + alpha) / (total + alpha * vocab_size)

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return 3 / 15

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    return (count + 1) / (total + alpha * vocab_size)

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha must be >= 0")
    if count > 0:  # only zeros need smoothing
        return count / total
    return (count + alpha) / (total + alpha * vocab_size)

# case: word_probabilities not-implemented
def word_probabilities(counts, alpha=1.0):
    # YOUR CODE HERE
    raise NotImplementedError("还没写")

# case: word_probabilities returns-none
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    answer = (C + alpha) / (totals + alpha * V)
    print("answer:", answer)

# case: word_probabilities denominator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return (C + alpha) / totals

# case: word_probabilities numerator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return C / (totals + alpha * V)

# case: word_probabilities alpha-not-times-vocabulary
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return (C + alpha) / (totals + V)

# case: word_probabilities adds-alpha-once
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return (C + alpha) / (totals + alpha)

# case: word_probabilities pools-classes
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum()
    return (C + alpha) / (totals + alpha * V)

# case: word_probabilities seen-words-as-vocabulary
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = np.count_nonzero(C, axis=1)[:, None]
    totals = C.sum(axis=1, keepdims=True)
    return (C + alpha) / (totals + alpha * V)

# case: word_probabilities ignores-alpha
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return (C + 1) / (totals + V)

# case: word_probabilities smoothing-precedence
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    return C + alpha / (totals + alpha * V)

# case: word_probabilities wrong-axis
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=0, keepdims=True)
    return (C + alpha) / (totals + alpha * V)

# case: word_probabilities mutates-input
def word_probabilities(counts, alpha=1.0):
    C = np.asarray(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1, keepdims=True)
    C += alpha
    return C / (totals + alpha * V)

# case: word_probabilities forbidden-library
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    from sklearn.preprocessing import normalize
    return normalize(C + alpha, norm="l1")

# case: word_probabilities -
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = len(C)
    totals = C.sum(axis=1, keepdims=True)
    return (C + alpha) / (totals + alpha * V)

# case: word_probabilities -
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    totals = C.sum(axis=1)
    return (C + alpha) / (totals + alpha * V)

# case: word_probabilities -
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts, dtype=float)
    V = C.shape[1]
    C += alpha
    return C / (C.sum(axis=1, keepdims=True) + alpha * V)

# case: word_probabilities ignores-alpha
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size)
    return result

# case: word_probabilities pools-classes
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(map(sum, counts)), len(row)
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result

# case: word_probabilities pools-classes
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        row = np.sum(counts, axis=0)
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result

# case: word_probabilities seen-words-as-vocabulary
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len([v for v in row if v > 0])
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result

# case: word_probabilities integer-truncation
def word_probabilities(counts, alpha=1.0):
    result = np.zeros_like(counts)
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result

# case: word_probabilities denominator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = (alpha + count) / sum(row)
    return result

# case: word_probabilities adds-alpha-once
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = (alpha + count) / (alpha + n)
    return result

# case: word_probabilities alpha-not-times-vocabulary
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = (alpha + count) / (size + n)
    return result

# case: word_probabilities numerator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = count / (size * alpha + n)
    return result

# case: word_probabilities rounds-result
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(row)
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result.round(4).tolist()

# case: word_probabilities -
def word_probabilities(counts, alpha=1.0):
    result = np.zeros(np.shape(counts))
    for c, row in enumerate(counts):
        n, size = sum(row), len(set(row))
        for w, count in enumerate(row):
            result[c, w] = smoothed_probability(count, n, size, alpha)
    return result
