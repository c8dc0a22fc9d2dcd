import math
import numbers
from decimal import Decimal
from fractions import Fraction
import numpy as np

# case: posterior right
def posterior(priors, likelihoods):
    with np.errstate(divide="ignore"):
        s = np.log(np.column_stack([priors, likelihoods])).sum(1)
    if np.isneginf(s).all():
        raise ValueError("no class is possible")
    return np.exp(s - np.logaddexp.reduce(s))

# case: posterior right
def posterior(priors, likelihoods):
    s = [math.prod(map(Fraction, map(float, [p, *row]))) for p, row in zip(priors, likelihoods)]
    try:
        return tuple(float(v / sum(s)) for v in s)
    except ZeroDivisionError as e:
        raise ValueError("zero evidence") from e

# case: posterior right
def posterior(priors, likelihoods):
    belief = np.array(priors, float)
    for word in [np.ones(len(belief)), *np.transpose(likelihoods)]:
        belief *= word
        if not belief.any():
            raise ValueError("impossible")
        belief /= belief.sum()
    return belief

# case: posterior right
def posterior(priors, likelihoods):
    score = {}
    for c, p in enumerate(priors):
        score[c] = Decimal(float(p))
        for l in likelihoods[c]:
            score[c] *= Decimal(float(l))
    z = sum(score.values())
    if z.is_zero():
        raise ValueError("zero")
    print("evidence", z)
    return [float(v / z) for v in score.values()]

# case: smoothed_probability right
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha")
    a = Fraction(float(alpha))
    return (Fraction(float(count)) + a) / (Fraction(float(total)) + a * int(vocab_size))

# case: smoothed_probability right
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha")
    trust = total / (total + alpha * vocab_size)
    return trust * (count / total if total else 0) + alpha / (total + alpha * vocab_size)

# case: smoothed_probability right
def smoothed_probability(count, total, vocab_size, alpha=1.0):
    for v in (count, total, vocab_size, alpha):
        if not isinstance(v, numbers.Real):
            raise TypeError(v)
        if v < 0:
            raise ValueError(v)
    return np.true_divide(math.fsum([count, alpha]), math.fsum([total, alpha * vocab_size]))

# case: word_probabilities right
def word_probabilities(counts, alpha=1.0):
    return np.apply_along_axis(lambda r: r / np.linalg.norm(r, 1), 1, np.add(counts, float(alpha)))

# case: word_probabilities right
def word_probabilities(counts, alpha=1.0):
    with np.errstate(divide="ignore"):
        L = np.log(np.array(counts, float) + alpha)
    return np.exp(L - np.logaddexp.reduce(L, axis=1)[:, None])

# case: word_probabilities right
def word_probabilities(counts, alpha=1.0):
    if len(counts) == 0:
        return ()
    head = counts[0]
    z = math.fsum(head) + len(head) * alpha
    return (tuple((c + alpha) / z for c in head),) + word_probabilities(counts[1:], alpha)

# case: word_probabilities right
def word_probabilities(counts, alpha=1.0):
    S = np.array(counts) + alpha * np.ones(np.shape(counts))
    return np.linalg.solve(np.diag(S @ np.ones(S.shape[1])), S)
