"""Texts and splits for the graders that use scikit-learn's tokens, and the right results.

The results are worked out in plain Python: fitting scikit-learn's models would double the time.
"""

import re
from collections import Counter

import numpy as np
from words import new_words, numbered, random_texts

# Each default of a vectoriser matters here: case, accents, what ends a token, one-letter tokens,
# stop words, repeats, a word that every text has, and words that only one has.
UNTIDY = [
    "WIN, win: a free-cash deal for you!!",
    "The team's café plan for Q3, e.g. 10.5%",
    "for\tthe win_now\n$100 I win 2for1",
    "Cafe memo for the 会议 team",
    "x 7 ?",
    "Free CAFÉ cash, win_now; unheard of 100 会议",
    "the team's plan: win win win q3",
]


def short_texts(rng, count):
    """Texts of unequal lengths. Each repeats a word that all have, and has a word of its own."""
    everywhere, *words = rng.permutation(new_words(rng, count + 4)).tolist()
    middles = random_texts(rng, words[:3], count)
    pairs = zip(middles, words[3:], strict=True)
    return [f"{everywhere} {middle} {everywhere} {own}" for middle, own in pairs]


def many_words(rng, count):
    """Four texts whose first three have this many words, to show a cap on the vocabulary."""
    words = numbered(rng, count)
    return [" ".join(part) for part in (words[:20], words[10:], words[:5], words[15:45])]


def scattered(rng, trained, tested):
    """(train, test) among two more rows than they need, neither in order if it can help it."""
    parts = np.split(rng.permutation(trained + tested + 2), [trained, trained + tested])[:2]
    return [np.roll(rows, 1) if (np.diff(rows) > 0).all() else rows for rows in parts]


def pick(texts, rows):
    return [texts[row] for row in rows]


def counted(texts, train, test):
    """The vocabulary of the training texts, and the counts of its words in each part."""
    bags = [Counter(re.findall(r"\w\w+", text.lower())) for text in texts]
    vocabulary = sorted(set().union(*pick(bags, train)))
    column_of = {word: column for column, word in enumerate(vocabulary)}
    counts = np.zeros((len(texts), len(vocabulary)), dtype=int)
    for row, bag in zip(counts, bags, strict=True):
        known = bag.keys() & column_of.keys()
        row[[column_of[word] for word in known]] = [bag[word] for word in known]
    return vocabulary, counts[train], counts[test]


def bayes_probabilities(texts, labels, train, test, alpha=1.0, tfidf=False):
    """What multinomial naive Bayes makes of the test texts, from counts or from TF-IDF weights."""
    _, known, asked = counted(texts, train, test)
    if tfidf:
        idf = np.log((1 + len(known)) / (1 + (known > 0).sum(axis=0))) + 1
        known, asked = _of_length_1(known * idf), _of_length_1(asked * idf)
    members = np.unique(labels[train])[:, None] == labels[train]
    smoothed = members @ known + alpha
    scores = asked @ np.log(smoothed.T / smoothed.sum(axis=1)) + np.log(members.sum(axis=1))
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def _of_length_1(rows):
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths == 0, 1, lengths)
