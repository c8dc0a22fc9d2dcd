"""Texts for the graders that use scikit-learn's tokens."""

import numpy as np

WORDS = ["win", "free", "cash", "deal", "team", "plan", "memo", "call", "the", "now", "2for1"]

# Each default of a vectoriser matters here: case, accents, what ends a token, one-letter tokens,
# stop words, repeats, a word that every text has, and words that only one has.
UNTIDY = [
    "WIN, win: a free-cash deal for you!!",
    "The team's café plan for Q3, e.g. 10.5%",
    "for\tthe win_now\n$100 I win",
    "Cafe memo for the 会议 team",
    "x 7 ?",
    "Free CAFÉ cash, win_now; unheard of 100 会议",
    "the team's plan: win win win q3",
]


def random_texts(rng, count):
    """Texts of unequal lengths. Each has a word of its own, which any other fit must drop."""
    own = (f"id{number}" for number in rng.permutation(90)[:count] + 10)
    return [" ".join([*rng.choice(WORDS, size=rng.integers(1, 6)), word]) for word in own]


def many_words(count):
    """Four texts whose first three have this many words, to show a cap on the vocabulary."""
    words = [f"w{number}" for number in range(count)]
    return [" ".join(part) for part in (words[:20], words[10:], words[:5], words[15:45])]


def scattered(rng, trained, tested):
    """(train, test) among two more rows than they need, neither in order if it can help it."""
    parts = np.split(rng.permutation(trained + tested + 2), [trained, trained + tested])[:2]
    return [np.roll(rows, 1) if (np.diff(rows) > 0).all() else rows for rows in parts]


def pick(texts, rows):
    return [texts[row] for row in rows]
