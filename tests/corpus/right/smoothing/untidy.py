from fractions import Fraction as F
from functools import reduce
import logging, warnings
import numpy as np
from sklearn.naive_bayes import MultinomialNB, GaussianNB

logging.basicConfig(level=logging.INFO)
warnings.filterwarnings("ignore")
frac = lambda v: F(float(v))   # 用分数算，没有误差


def posterior(priors, likelihoods, names=None):
    s = [reduce(lambda a, b: a * frac(b), row, frac(p)) for p, row in zip(priors, likelihoods)]
    print("分子:", [float(t) for t in s])
    try:
        return tuple(float(t / sum(s)) for t in s)
    except ZeroDivisionError:
        raise ValueError("全是 0") from None


class Laplace:
    """拉普拉斯平滑"""
    def __call__(self, count, total, vocab_size, alpha=1.0, show=False):
        if alpha < 0: raise ValueError(alpha)
        r = (frac(count) + frac(alpha)) / (frac(total) + frac(alpha) * frac(vocab_size))
        if show: print(r)
        return float(r)

smoothed_probability = Laplace()


def word_probabilities(counts, alpha=1.0, **unused):
    logging.info("alpha=%s", alpha)
    return tuple(tuple(smoothed_probability(c, n, len(r), alpha) for c in r) for r, n in zip(counts, map(sum, counts)))


print(posterior([.3, .7], [[.8, .6], [.1, .05]]))   # 97.6%
smoothed_probability(2, 10, 5, show=True)
counts = [[2, 1, 0], [0, 1, 4]]
assert np.allclose(np.log(word_probabilities(counts)), MultinomialNB().fit(counts, [0, 1]).feature_log_prob_)
