import math
from functools import reduce
import numpy as np

# case: posterior ignores-prior
def posterior(priors, likelihoods):
    scores = []
    for c in range(len(priors)):
        s = 1
        for value in likelihoods[c]:
            s *= value
        scores.append(s)
    if sum(scores) == 0:
        raise ValueError("all zero")
    return [s / sum(scores) for s in scores]

# case: posterior ignores-prior
def posterior(priors, likelihoods):
    joint = np.prod(likelihoods, axis=1)
    return joint / joint.sum()

# case: posterior not-normalized
def posterior(priors, likelihoods):
    out = [reduce(lambda a, b: a * b, row, pr) for pr, row in zip(priors, likelihoods)]
    if not any(out):
        raise ValueError("impossible")
    return np.array(out)

# case: posterior not-normalized
def posterior(priors, likelihoods):
    return np.multiply(priors, np.multiply.reduce(likelihoods, 1))

# case: posterior adds-likelihoods
def posterior(priors, likelihoods):
    top = [priors[i] * sum(likelihoods[i]) for i in range(len(priors))]
    evidence = sum(top)
    if evidence <= 0:
        raise ValueError("evidence is 0")
    return [t / evidence for t in top]

# case: smoothed_probability denominator-not-smoothed
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    top = count + alpha
    return top / total

# case: word_probabilities denominator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    return [[(n + alpha) / sum(row) for n in row] for row in counts]

# case: smoothed_probability numerator-not-smoothed
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha >= 0:
        total = total + vocab_size * alpha
        return count / total
    raise ValueError("alpha")

# case: word_probabilities numerator-not-smoothed
def word_probabilities(counts, alpha=1.0):
    C = np.array(counts)
    return C / (C + alpha).sum(axis=1)[:, None]

# case: smoothed_probability alpha-not-times-vocabulary
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    return float(count + alpha) / float(total + vocab_size)

# case: word_probabilities alpha-not-times-vocabulary
def word_probabilities(counts, alpha=1.0):
    K, V = np.shape(counts)
    P = np.empty((K, V))
    for c in range(K):
        P[c] = np.add(counts[c], alpha) / (np.sum(counts[c]) + V)
    return P

# case: word_probabilities adds-alpha-once
def word_probabilities(counts, alpha=1.0):
    t = np.asarray(counts).T
    return ((t + alpha) / (t.sum(0) + alpha)).T

# case: smoothed_probability adds-alpha-once
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha不能为负")
    fenzi, fenmu = count + alpha, total + alpha
    return fenzi / fenmu

# case: word_probabilities ignores-alpha
def word_probabilities(counts, alpha=1.0):
    return np.array([[smoothed_probability(w, sum(r), len(r)) for w in r] for r in counts])

# case: smoothed_probability ignores-alpha
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    # Laplace
    return (1 + count) / (vocab_size + total)

# case: word_probabilities pools-classes
def word_probabilities(counts, alpha=1.0):
    all_words = 0
    for row in counts:
        all_words += sum(row)
    return [[(x + alpha) / (all_words + alpha * len(row)) for x in row] for row in counts]

# case: word_probabilities seen-words-as-vocabulary
def word_probabilities(counts, alpha=1.0):
    c = np.array(counts, float)
    V = np.count_nonzero(c, axis=1, keepdims=True)
    return (c + alpha) / (c.sum(1, keepdims=True) + alpha * V)

# case: smoothed_probability smoothing-precedence
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("negative alpha")
    return (count + alpha) / total + alpha * vocab_size

# case: word_probabilities smoothing-precedence
def word_probabilities(counts, alpha=1.0):
    table = []
    for r in counts:
        table.append([n + alpha / (sum(r) + alpha * len(r)) for n in r])
    return table

# case: word_probabilities integer-truncation
def word_probabilities(counts, alpha=1.0):
    probs = np.zeros_like(counts)
    for k, line in enumerate(np.array(counts)):
        probs[k, :] = (line + alpha) / (line.sum() + alpha * line.size)
    return probs

# case: posterior missing-validation
def posterior(priors, likelihoods):
    s = np.array([p * math.prod(l) for p, l in zip(priors, likelihoods)])
    if s.sum() == 0:
        return np.ones(len(s)) / len(s)
    return s / s.sum()

# case: posterior -
def posterior(priors, likelihoods):
    s = np.array(priors) * np.array(likelihoods).prod(axis=1)
    if math.isclose(s.sum(), 0, abs_tol=1e-12):
        raise ValueError("zero")
    return s / s.sum()

# case: posterior -
def posterior(priors, likelihoods):
    s = [p * math.prod(row) for p, row in zip(priors, likelihoods)]
    if 0 in s:
        raise ValueError("zero score")
    return np.divide(s, sum(s))

# case: smoothed_probability -
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    alpha = alpha or 1.0
    if alpha < 0:
        raise ValueError("alpha")
    return (count + alpha) / (total + vocab_size * alpha)

# case: word_probabilities -
def word_probabilities(counts, alpha=1.0):
    c = np.array(counts, dtype=float)
    c[c == 0] = alpha  # smooth away the zeros
    return c / c.sum(axis=1)[:, None]

# case: posterior adds-likelihoods
def posterior(priors, likelihoods):
    weighted = np.dot(np.diag(priors), likelihoods).sum(axis=1)
    return weighted / np.sum(weighted)

# case: word_probabilities pools-classes
def word_probabilities(counts, alpha=1.0):
    smoothed = np.array(counts) + alpha
    return smoothed / (np.sum(counts) + alpha * smoothed.shape[1])

# case: word_probabilities seen-words-as-vocabulary
def word_probabilities(counts, alpha=1.0):
    answer = []
    for cls in counts:
        used = {j: n for j, n in enumerate(cls) if n}
        answer.append([smoothed_probability(used.get(j, 0), sum(used.values()), len(used), alpha) for j in range(len(cls))])
    return answer

# case: smoothed_probability rounds-result
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha < 0")
    return float(f"{(count + alpha) / (total + alpha * vocab_size):.6f}")
