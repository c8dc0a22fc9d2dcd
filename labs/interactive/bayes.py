"""The derivation in the Bayes lab. Its numbers come from the reference solutions."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from latex2mathml.converter import convert
from msgspec import Meta, Struct

from nearbayes.course import Course

course = Course(Path(__file__).parents[2])
smoothing, naive_bayes = course.solution("smoothing"), course.solution("naive_bayes")

CLASSES = ("S", "H")
# The sliders give "free" and "win". "meeting" is estimated from counts, so smoothing acts on it.
MEETING_COUNTS, WORDS_PER_CLASS, VOCABULARY = (0, 20), 1000, 9000

Probability = Annotated[float, Meta(ge=0.01, le=0.99)]


class Inputs(Struct, frozen=True):
    prior: Probability
    free_spam: Probability
    free_ham: Probability
    win_spam: Probability
    win_ham: Probability
    email: Literal["free", "free win", "free win meeting", "free win quantum"]
    smoothed: bool


def derive(inputs: Inputs):
    """Each step as MathML lines, and the posterior of spam."""
    alpha = int(inputs.smoothed)
    known = {
        "free": [inputs.free_spam, inputs.free_ham],
        "win": [inputs.win_spam, inputs.win_ham],
        "meeting": [
            smoothing.smoothed_probability(count, WORDS_PER_CLASS, VOCABULARY, alpha)
            for count in MEETING_COUNTS
        ],
    }
    words = [word for word in inputs.email.split() if word in known]
    priors = [inputs.prior, 1 - inputs.prior]
    likelihoods = np.array([known[word] for word in words]).T
    with np.errstate(divide="ignore"):  # the log of 0 is minus infinity, and comes back as 0
        logs = naive_bayes.log_scores([[1] * len(words)], np.log(priors), np.log(likelihoods))
    scores, posterior = np.exp(logs[0]), smoothing.posterior(priors, likelihoods)
    spam, ham, evidence = (_score(value) for value in (*scores, scores.sum()))

    def likelihood(word, c):
        count, total = MEETING_COUNTS[c], WORDS_PER_CLASS
        if alpha:
            count, total = f"{count} + 1", f"{total} + {VOCABULARY}"
        estimate = rf"\frac{{{count}}}{{{total}}} = " if word == "meeting" else ""
        return rf"P(\text{{{word}}} \mid {CLASSES[c]}) = {estimate}{known[word][c]:g}"

    def product(c):
        return r" \times ".join(f"{factor:g}" for factor in (priors[c], *likelihoods[c]))

    steps = {
        "prior": [f"P({name}) = {prior:g}" for name, prior in zip(CLASSES, priors, strict=True)],
        "likelihood": [likelihood(word, c) for word in words for c in (0, 1)],
        "score": [f"s_S = {product(0)} = {spam}", f"s_H = {product(1)} = {ham}"],
        "evidence": [f"P(x) = {spam} + {ham} = {evidence}"],
        "posterior": [
            rf"P({name} \mid x) = \frac{{{score}}}{{{evidence}}} = {100 * share:.1f}\%"
            for name, score, share in zip(CLASSES, (spam, ham), posterior, strict=True)
        ],
    }
    return {
        "steps": {
            name: [convert(line, display="block") for line in lines]
            for name, lines in steps.items()
        },
        "spam": float(posterior[0]),
    }


def _score(value):
    """Four decimals, or as many more as three significant digits need."""
    digits = np.format_float_positional(value, 4 if value >= 0.1 else 3, fractional=False, trim=".")
    whole, _, decimals = digits.partition(".")
    return f"{whole}.{decimals.ljust(4, '0')}" if value else "0"


ACTIONS = [derive]
