"""Derives the posterior for the Bayes lab, in exact fractions so that every line can be checked."""

from decimal import Decimal
from fractions import Fraction
from math import prod
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from latex2mathml.converter import convert
from msgspec import Meta, Struct

from nearbayes.course import Course

course = Course(Path(__file__).parents[2])
smoothing = course.solution("smoothing")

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
    """Return each step as MathML lines, and the posterior as a number and as two percentages."""
    alpha = int(inputs.smoothed)
    known = {
        "free": [_exact(inputs.free_spam), _exact(inputs.free_ham)],
        "win": [_exact(inputs.win_spam), _exact(inputs.win_ham)],
        "meeting": [
            _exact(smoothing.smoothed_probability(count, WORDS_PER_CLASS, VOCABULARY, alpha))
            for count in MEETING_COUNTS
        ],
    }
    words = [word for word in inputs.email.split() if word in known]
    priors = [_exact(inputs.prior), 1 - _exact(inputs.prior)]
    likelihoods = [[known[word][c] for word in words] for c in (0, 1)]
    scores = [prod(likelihoods[c], start=priors[c]) for c in (0, 1)]
    spam, ham, evidence = (_decimal(value, 4) for value in (*scores, sum(scores)))
    sign, percents = percentages(scores[0] / sum(scores))

    def likelihood(word, c):
        count, total = MEETING_COUNTS[c], WORDS_PER_CLASS
        if alpha:
            count, total = f"{count} + 1", f"{total} + {VOCABULARY}"
        estimate = rf"\frac{{{count}}}{{{total}}} = " if word == "meeting" else ""
        return rf"P(\text{{{word}}} \mid {CLASSES[c]}) = {estimate}{_decimal(known[word][c])}"

    def product(c):
        return r" \times ".join(map(_decimal, (priors[c], *likelihoods[c])))

    steps = {
        "prior": [f"P({CLASSES[c]}) = {_decimal(priors[c])}" for c in (0, 1)],
        "likelihood": [likelihood(word, c) for word in words for c in (0, 1)],
        "score": [f"s_S = {product(0)} = {spam}", f"s_H = {product(1)} = {ham}"],
        "evidence": [f"P(x) = {spam} + {ham} = {evidence}"],
        "posterior": [
            rf"P({name} \mid x) = \frac{{{score}}}{{{evidence}}} {sign} {percent}\%"
            for name, score, percent in zip(CLASSES, (spam, ham), percents, strict=True)
        ],
    }
    posterior = smoothing.posterior(np.array(priors, float), np.array(likelihoods, float))
    return {
        "steps": {name: list(map(_typeset, lines)) for name, lines in steps.items()},
        "spam": float(posterior[0]),
        "percents": [f"{percent}%" for percent in percents],
    }


def percentages(share):
    """Return = or ≈, and the share and its rest as percentages that add up to 100.

    They have one decimal, or more where rounding would be a tie or would look like certainty.
    """
    percent, places = 100 * share, 1
    while (percent * 10**places).denominator == 2 or (
        0 < percent < 100 and round(percent, places) in (0, 100)
    ):
        places += 1
    rounded = round(percent, places)
    texts = [f"{_as_decimal(value):.{places}f}" for value in (rounded, 100 - rounded)]
    return "=" if rounded == percent else r"\approx", texts


def _typeset(line):
    """Return MathML in two pieces, so that a phone can break the line at its last equals sign."""
    left, _, right = line.rpartition(" = ")
    pieces = (convert(piece, display="block") for piece in (left, f"= {right}"))
    return f"<span>{''.join(pieces)}</span>"


def _exact(probability):
    return Fraction(f"{probability:.4f}")


def _as_decimal(fraction):
    return Decimal(fraction.numerator) / fraction.denominator


def _decimal(fraction, least_places=0):
    """Write every digit of a product of decimals, so that an equals sign is true."""
    value = _as_decimal(fraction)
    return f"{value:.{max(least_places, -value.as_tuple().exponent)}f}" if value else "0"


ACTIONS = [derive]
