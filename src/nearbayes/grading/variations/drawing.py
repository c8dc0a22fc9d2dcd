"""Draws the arguments of a new call from those of an example, so that most facts will hold."""

import math
from itertools import chain
from random import Random
from string import ascii_lowercase
from typing import Any

from nearbayes.grading.variations.facts import Fact
from nearbayes.grading.variations.places import Column, Columns, Place
from nearbayes.grading.variations.scalars import Scalars, is_number

_USUAL_LENGTH, _MAX_LENGTH, _TRIES = 6, 30, 8


class Rules:
    """What the new values of one place keep to.

    `facts` has the other places that each fact names. `sources` are the places whose values it
    takes, each with how often. The item of a collection has the `lengths` that this may have.
    """

    def __init__(self, place: Place, facts: list[Fact], calls: list[Columns]) -> None:
        self.facts: dict[str, list[Any]] = {}
        self.sources: dict[Place, float] = {}
        for fact in facts:
            held = [fact.holds(call) for call in calls if place in call]
            if fact.name == "among" and fact.other:
                is_key = all(map(Fact("distinct", fact.other).holds, calls))
                if place.nesting and not (is_key and all(held)):
                    continue
                self.sources |= {fact.other: 1 if all(held) else 0.5} if any(held) else {}
            if all(held):
                self.facts.setdefault(fact.name, []).append(fact.other)
        self.scalars = Scalars(place.examples, keeps_length="as long" in self.facts)
        columns = {repr(column): column for call in calls for column in call.get(place, ())}
        self.is_label = bool(place.nesting) and _are_labels([*chain(*columns.values())])
        self.alike: list[Place] = self.facts.get("as many", [])
        seen = list(map(len, columns.values())) or [0]
        least = max(min(*seen, 2), int(place.nesting < 2))
        self.lengths = range(least, min(max(*seen, _USUAL_LENGTH), _MAX_LENGTH) + 1)
        # Neither the width of a table changes, nor the length that three flat lists share.
        if len(set(seen)) == 1 and any(
            p.nesting > 1 or (p.is_scalar and seen[2:]) for p in self.alike
        ):
            self.lengths = range(seen[0], seen[0] + 1)


class Drawing:
    """One attempt at a new call. Its `columns` start with those of the `kept` arguments."""

    def __init__(self, rules: dict[Place, Rules], kept: Columns, rng: Random, reach: int) -> None:
        self._rules, self._rng, self._reach = rules, rng, reach
        self.columns, self._kept = dict(kept), kept
        self._lengths = {p: len(kept[place][0]) for place in kept for p in rules[place].alike}
        self._novelty = rng.choice((0.3, 0.7, 1))
        # Renaming keeps an example's pattern, so that a palindrome gives another palindrome.
        self._only_renames = rng.random() < 0.2
        self._letters: dict[int, int] = {}

    def column(self, place: Place, examples: Column) -> Column:
        """Draw a column like this one."""
        if place in self._kept:
            return examples
        rules, values = self._rules[place], Column()
        if place.is_item and not (self._only_renames and len(examples) <= _MAX_LENGTH):
            pool = examples if examples and self._rng.random() < 0.5 else place.examples
            examples = self._rng.choices(pool, k=self._length(place))
        for example in place.map(examples, self.column):
            value = self._scalar(place, example, self._novelty)
            for _ in range(_TRIES if place.is_scalar and "distinct" in rules.facts else 0):
                if value not in values:
                    break
                value = self._scalar(place, self._rng.choice(place.examples), 1)
            is_repeat = (
                self._only_renames and place.is_scalar and example in examples[: len(values)]
            )
            values.append(values[examples.index(example)] if is_repeat else value)
        self.columns.setdefault(place, []).append(values := _arranged(values, rules))
        return values

    def _length(self, place: Place) -> int:
        length = self._lengths.get(place, self._rng.choice(self._rules[place].lengths))
        self._lengths |= dict.fromkeys(self._rules[place].alike, length)
        return length

    def _scalar(self, place: Place, example: Any, novelty: float) -> Any:
        rules, rng = self._rules[place], self._rng
        for source, share in rules.sources.items():
            if rng.random() < share and (values := [*chain(*self.columns.get(source, ()))]):
                value = rng.choice(values)
                if not is_number(value) or value >= min(rules.scalars.low, 1) or share == 1:
                    return value
        if rules.is_label:
            return rng.choice(place.examples)
        if type(example) is str and self._only_renames and rules.scalars.words:
            return self._with_other_letters(example, rules)
        value = rules.scalars.new(example, rng, self._reach) if rng.random() < novelty else example
        for other in rules.facts.get("index", ()):
            if value >= (length := self._length(other)):
                value = rng.randrange(int(rules.scalars.low), length)
        return value

    def _with_other_letters(self, text: str, rules: Rules) -> str:
        if not self._letters:
            letters = ascii_lowercase if self._reach else "".join(rules.scalars.words).lower()
            old = "".join(sorted(set(letters)))
            new = "".join(self._rng.sample(old, len(old)))
            self._letters = str.maketrans(old + old.upper(), new + new.upper())
        return text.translate(self._letters)


def _are_labels(examples: Column) -> bool:
    """Whether values look like the only ones that are allowed: recurring words, or signs."""
    if all(type(value) is str and not value.isdecimal() for value in examples):
        return 3 * len(set(examples)) <= 2 * len(examples)
    return all(type(v) is int and abs(v) <= 1 for v in examples) and len(set(examples)) > 1


def _arranged(values: Column, rules: Rules) -> Column:
    """Renumber, scale and sort a column, if the examples' columns all are."""
    if "no gaps" in rules.facts:
        values = [type(value)(sorted(set(values)).index(value)) for value in values]
    elif "sums to 1" in rules.facts:
        values = [value / sum(values) for value in values]
    elif "logs sum to 1" in rules.facts:
        values = [value - math.log(sum(map(math.exp, values))) for value in values]
    if "ascending" in rules.facts or "descending" in rules.facts:
        return sorted(values, reverse="ascending" not in rules.facts)
    return values
