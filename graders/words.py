"""Fresh words for the graders. They are made up, like "bakot", so that there are many of them."""

import re

import numpy as np

_CONSONANTS = "bdfgklmnprtvz"
_SYLLABLES = [consonant + vowel for consonant in _CONSONANTS for vowel in "aiou"]
_STEMS = [first + second for first in _SYLLABLES for second in _SYLLABLES]

# What `reworded` replaces. Other words stay, because a stop word or an accent may be the point.
_REPLACED = re.compile("win|free|cash|deal|team|plan|memo|meeting|lunch|goal|orbit|moon", re.I)


def new_words(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct words, in sorted order."""
    numbers = set()
    while len(numbers) < count:
        numbers.update(rng.integers(len(_STEMS) * len(_CONSONANTS), size=count - len(numbers)))
    places = (divmod(int(number), len(_CONSONANTS)) for number in sorted(numbers))
    return [_STEMS[stem] + _CONSONANTS[last] for stem, last in places]


def reworded(rng: np.random.Generator, *groups: list[str]) -> list[list[str]]:
    """The lists of texts with new words for the common ones, in the same case and sorted order."""
    old = sorted(set(_REPLACED.findall(" ".join(map(" ".join, groups)).lower())))
    new = {
        case(word): case(other)
        for word, other in zip(old, new_words(rng, len(old)), strict=True)
        for case in (str.lower, str.title, str.upper)
    }
    return [[_REPLACED.sub(lambda m: new[m[0]], text) for text in texts] for texts in groups]


def random_texts(rng: np.random.Generator, words: list[str], count: int) -> list[str]:
    """Texts of one to five of these words."""
    rows = rng.integers(len(words), size=(count, 5)).tolist()
    lengths = rng.integers(1, 6, count).tolist()
    return [" ".join(words[i] for i in row[:n]) for row, n in zip(rows, lengths, strict=True)]


def numbered(rng: np.random.Generator, count: int) -> list[str]:
    """This many distinct words, to show a cap on the vocabulary."""
    (stem,) = new_words(rng, 1)
    first = int(rng.integers(100))
    return [f"{stem}{number}" for number in range(first, first + count)]
