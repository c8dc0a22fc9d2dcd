"""Draws numbers, strings and dates that resemble the examples at one place."""

import datetime as dt
import math
import re
from random import Random
from typing import Any

_SMALL, _MAX_EXAMPLES, _MAX_TEXT = 9, 100, 200
_TOKEN = re.compile(r"\d{1,18}|[^\W\d_]+|.", re.S)


class Scalars:
    """The range, the words and the format of some examples.

    Numbers lie between `low` and `high`, and have the signs that the examples have.
    """

    def __init__(self, examples: list[Any], keeps_length: bool) -> None:
        self._texts = [text[:_MAX_TEXT] for text in examples if type(text) is str][:_MAX_EXAMPLES]
        self.words = re.findall(r"[^\W\d_]+", " ".join(self._texts))
        self._keeps_length = keeps_length
        numbers = list(filter(is_number, examples)) or [0]
        least, most = min(numbers), max(numbers)
        self.low = least / 2 if 0 < least < 1 or least > 20 else min(least, 2)
        self.high = most / 2 if least < 0 and most <= 0 else max(most, _SMALL)
        if 0 < most <= 1 and any(isinstance(number, float) for number in numbers):
            self.low, self.high = min(self.low, least - abs(least) / 2), min(10 * most, 1)

    def new(self, example: Any, rng: Random, reach: int) -> Any:
        """Draw a value. Only a small number, or one by `reach`, is larger than the examples."""
        if is_number(example):
            size = max(abs(example), _SMALL) + reach
            low, high = (example - 3, example + 3) if rng.random() < 0.3 else (-size, size)
            low, high = max(low, self.low), min(high, self.high + reach * (self.high > 1))
            if not isinstance(example, float):
                return rng.randint(math.ceil(low), max(math.ceil(low), math.floor(high)))
            decimals = max(2, 2 - math.floor(math.log10(max(-low, high) or 1)))
            return round(rng.uniform(low, high), decimals)
        if type(example) is str:
            return self._text(example[:_MAX_TEXT], rng)
        if isinstance(example, dt.date):
            return example - dt.timedelta(days=rng.randrange(400))
        return rng.random() < 0.5 if type(example) is bool else example

    def _text(self, example: str, rng: Random) -> str:
        tokens = _TOKEN.findall(example)
        if " " in example.strip() and not re.search(r"\d", example) and rng.random() < 0.5:
            phrases = " ".join(self._texts).split()
            return " ".join(rng.choices(phrases, k=rng.randint(1, example.count(" ") + 2)))
        if example.isalpha() or not any(map(str.isalnum, tokens)):
            return self._spliced(example, rng.choice(self._texts), rng)
        return "".join(self._token(token, rng) for token in tokens)

    def _token(self, token: str, rng: Random) -> str:
        """Change a word or a number. That keeps its digits and does not grow, as a date needs."""
        if token.isdecimal() and rng.random() < 0.8:
            least = 10 ** (len(str(int(token))) - 1) if int(token) else 0
            return str(rng.randint(least, max(int(token), _SMALL))).zfill(len(token))
        return rng.choice(self.words) if token.isalpha() and rng.random() < 0.3 else token

    def _spliced(self, text: str, other: str, rng: Random) -> str:
        """Replace a part of a string by a part of another, or by some of its characters."""
        start, stop = sorted(rng.choices(range(len(text) + 1), k=2))
        if self._keeps_length or rng.random() < 0.3:
            part = "".join(rng.choices(other or text, k=stop - start))
        else:
            part = other[rng.randint(0, len(other)) :][: rng.randint(0, stop - start + 2)]
        new = text[:start] + part + text[stop:] or text
        return new.title() if text.istitle() and len(text) > 1 else new


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and type(value) is not bool and abs(value) < 1e300
