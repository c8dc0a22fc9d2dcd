"""Finds what is true of every example call, and tells whether it is true of another call."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, pairwise, product
from operator import ge, le, lt
from typing import NamedTuple

from nearbayes.grading.variations.places import Column, Columns, Place

_MAX_RELATED = 30

_OF_A_COLUMN: dict[str, Callable[[Column], bool]] = {
    "filled": bool,
    "several": lambda column: len(column) > 1,
    "distinct": lambda column: _count(column) == len(column),
    "varied": lambda column: _count(column) != 1,
    "ascending": lambda column: all(map(le, column, column[1:])),
    "descending": lambda column: all(map(ge, column, column[1:])),
    "no gaps": lambda column: set(column) == set(range(_count(column))),
    "sums to 1": lambda column: min(column) >= 0 and abs(sum(column) - 1) < 1e-3,
    "logs sum to 1": lambda column: abs(sum(map(math.exp, column)) - 1) < 1e-3,
}
_OF_TWO_PLACES: dict[str, Callable[[list[Column], list[Column]], bool]] = {
    "as many": lambda ours, theirs: len({*map(len, chain(ours, theirs))}) == 1,
    "as long": lambda ours, theirs: len({*map(len, chain(*ours, *theirs))}) <= 1,
    "index": lambda ours, theirs: all(0 <= n < len(c) for n in chain(*ours) for c in theirs),
    "count": lambda ours, theirs: all(0 <= n <= len(c) for n in chain(*ours) for c in theirs),
    "among": lambda ours, theirs: set(chain(*ours)) <= set(chain(*theirs)),
    "below": lambda ours, theirs: all(map(lt, chain(*ours), chain(*theirs))),
    "at most": lambda ours, theirs: all(map(le, chain(*ours), chain(*theirs))),
}


class Fact(NamedTuple):
    """Something that can be true of a place's values, perhaps in relation to an `other` place."""

    name: str
    place: Place
    other: Place | None = None

    def holds(self, call: Columns) -> bool:
        """Whether it is true of a call. It is, if the call has no value that it is about."""
        if self.place not in call or (self.other and self.other not in call):
            return True
        try:
            if self.other:
                return _OF_TWO_PLACES[self.name](call[self.place], call[self.other])
            return all(map(_OF_A_COLUMN[self.name], call[self.place]))
        except (TypeError, ValueError, ArithmeticError):
            return False


def possible_facts(root: Place) -> Iterator[Fact]:
    """Yield the facts that would make sense of these places, whether or not they are true."""
    places = list(root.walk())
    kinds = {place: set(map(type, place.examples)) for place in places}
    for place in places:
        if place.nesting and len(place.examples) > 1:
            yield from (Fact(name, place) for name in _OF_A_COLUMN)
        numbers = (field for field in place.fields.values() if kinds[field] <= {int, float})
        for pair, name in product(pairwise(numbers), ("below", "at most")):
            yield from (Fact(name, *pair), Fact(name, *pair[::-1]))
    for place, other in product(places[:_MAX_RELATED], repeat=2):
        is_pair = place is not other
        names = {
            "as many": place.is_item and other.is_item,
            "as long": kinds[place] == kinds[other] == {str} and (is_pair or place.nesting),
            "index": is_pair and kinds[place] == {int} and other.is_item,
            "count": kinds[place] == {int} and other.is_item and not place.nesting,
            "among": is_pair and place.is_scalar and other.nesting and kinds[place] <= kinds[other],
        }
        yield from (Fact(name, place, other) for name, is_possible in names.items() if is_possible)


def _count(column: Column) -> int:
    """Count the different values, which need not be hashable."""
    try:
        return len(set(column))
    except TypeError:
        return len(set(map(repr, column)))
