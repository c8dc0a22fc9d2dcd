"""Makes new inputs from valid ones, keeping whatever is true of all of those.

A task's contract is prose, so it is inferred: if every valid input has a sorted list, or as many
labels as rows, or a k no larger than its table, then so has every input made here.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise, permutations
from typing import Any

import numpy as np

from nearbayes.grading.cases import Case
from nearbayes.grading.compare import is_sequence

# The positions of the arguments that a fact is about, then what it says of them.
Fact = tuple[Any, ...]


class Contract:
    """The facts that hold for every one of some valid calls of one function."""

    def __init__(self, valid: Iterable[Case]) -> None:
        self._valid = list(valid)
        self._needed = {find: self._common(find) for find in (_shape_facts, _value_facts)}

    def allows(self, case: Case) -> bool:
        """Most cuts break a fact about shapes, and those are the quicker to find."""
        found = ((find(case.args), needed) for find, needed in self._needed.items())
        return all(_holds(fact, case.args, facts) for facts, needed in found for fact in needed)

    def _common(self, find: Callable[[tuple[Any, ...]], set[Fact]]) -> set[Fact]:
        known = [(case.args, find(case.args)) for case in self._valid]
        seen = {fact for _, facts in known for fact in facts}
        return {fact for fact in seen if all(_holds(fact, *pair) for pair in known)}

    def smaller(self, case: Case) -> Iterator[Case]:
        """Yield valid calls with fewer items or lower numbers, the largest cuts first."""
        cases = (case._replace(args=args) for args in _smaller(case.args))
        return filter(self.allows, cases)

    def variations(self, count: int) -> list[Case]:
        """Return up to `count` valid calls that are new, and always the same ones."""
        rng, seen = random.Random(0), {repr(case) for case in self._valid}
        pool = list(self._valid)
        for _ in range(8 * count if pool else 0):
            case, other = rng.choice(pool), rng.choice(self._valid)
            options = rng.choice([_smaller(case.args), _changed(case.args, other.args, rng)])
            new = case._replace(args=rng.choice([*options] or [case.args]))
            if repr(new) not in seen and self.allows(new):
                seen.add(repr(new))
                pool.append(new)
            if len(pool) == len(self._valid) + count:
                break
        return pool[len(self._valid) :]


def _smaller(args: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Cut the same positions out of one axis, or out of several that have one length."""
    axes = _axes(args)
    cuts = []
    for length in sorted(set(axes.values()) - {0}):
        alike = [axis for axis, n in axes.items() if n == length]
        groups = [g for n in (len(alike), 1, 2) for g in combinations(alike, n)]
        sizes = {max(length >> shift, 1) for shift in range(1, length.bit_length() + 1)}
        for group in dict.fromkeys(groups):
            cuts += [(group, range(i, i + n)) for n in sizes for i in range(0, length, n)]
    for group, cut in sorted(cuts, key=lambda pair: -len(pair[1]) / axes[pair[0][0]]):
        new = list(args)
        for index, axis in group:
            new[index] = _without(new[index], cut, axis)
        yield tuple(new)
    for index, value in enumerate(args):
        if type(value) is int and value > 0:
            for lower in dict.fromkeys((value // 2, value - 1)):
                yield (*args[:index], lower, *args[index + 1 :])


def _changed(
    args: tuple[Any, ...], other: tuple[Any, ...], rng: random.Random
) -> Iterator[tuple[Any, ...]]:
    """Change one argument: to another call's, to a value nearby, or to its items reordered."""
    for index, value in enumerate(args):
        options = list(other[index : index + 1])
        if type(value) in (int, float):
            options.append(value + 1)
            flat = [item for arg in args if type(arg) in (list, tuple) for item in arg]
            options += [item for item in flat[:6] if type(item) is type(value)]
        elif type(value) in (list, tuple) and value:
            options.append(type(value)(rng.sample(value, len(value))))
        elif type(value) is str and len(words := value.split(" ")) > 1:
            options.append(" ".join(rng.sample(words, len(words) - 1)))
        yield from ((*args[:index], new, *args[index + 1 :]) for new in options)


def _axes(args: tuple[Any, ...]) -> dict[tuple[int, int], int]:
    """Return the length of each axis of each argument that is a flat sequence or a table."""
    axes: dict[tuple[int, int], int] = {}
    for index, value in enumerate(args):
        if not is_sequence(value) or hasattr(value, "_fields"):
            continue
        if type(value) is np.ndarray and value.size and not value.dtype.hasobject:
            axes |= {(index, axis): n for axis, n in enumerate(value.shape) if value.ndim <= 2}
            continue
        rows = [row for row in value if is_sequence(row)]
        if not any(is_sequence(item) for row in rows for item in row):
            axes[index, 0] = len(value)
            if len(rows) == len(value) and len(widths := {len(row) for row in rows}) == 1:
                axes[index, 1] = widths.pop()
    return axes


def _without(value: Any, cut: range, axis: int) -> Any:
    if isinstance(value, np.ndarray):
        return np.delete(value, slice(cut.start, cut.stop), axis)
    if axis:
        return type(value)(_without(row, cut, 0) for row in value)
    return type(value)([*value[: cut.start], *value[cut.stop :]])


def _holds(fact: Fact, args: tuple[Any, ...], facts: set[Fact]) -> bool:
    """An argument that is left out breaks no fact, and an empty one none about its items."""
    if fact in facts or max(fact[0]) >= len(args):
        return True
    is_about_items = len(fact[0]) == 1 and fact[1:3] != (0, "length")
    return is_about_items and is_sequence(value := args[fact[0][0]]) and len(value) == 0


def _value_facts(args: tuple[Any, ...]) -> set[Fact]:
    return {((i,), fact) for i, value in enumerate(args) for fact in _facts_of(value)}


def _shape_facts(args: tuple[Any, ...]) -> set[Fact]:
    axes = _axes(args)
    facts: set[Fact] = set()
    for (i, axis), length in axes.items():
        facts |= {((i,), axis, "length", n) for n in (1, 2) if length >= n}
        if axis:
            facts.add(((i,), "width", length))
        for j, value in enumerate(args):
            top = max(value, default=-1) if _are_integers(value) else value
            if isinstance(top, int | np.integer):
                facts |= {((i, j), axis, "up to", n) for n in (0, 1) if top + n <= length}
    for (a, m), (b, n) in permutations(axes.items(), 2):
        if m == n:
            facts.add(((a[0], b[0]), a[1], b[1], "same length"))
    return facts


def _facts_of(value: Any) -> Iterator[object]:
    if isinstance(value, int | float):
        yield from (("at least", n) for n in (0, 1e-300, 1, 2) if value >= n)
        yield from (("at most", n) for n in (0, 1) if value <= n)
    if not is_sequence(value):
        return
    items = value.tolist() if isinstance(value, np.ndarray) else list(value)
    distinct = len(set(map(repr, items)))
    yield from ["distinct"] * (distinct == len(items))
    yield from ["varied"] * (distinct > 1)
    with suppress(TypeError, ValueError):
        yield from ["ascending"] * all(a <= b for a, b in pairwise(items))
        yield from ["descending"] * all(a >= b for a, b in pairwise(items))
    if _are_integers(items):
        yield from ["no gaps"] * (set(items) == set(range(distinct)))
    with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
        numbers = np.array(items, dtype=float)
        yield from ["sums to 1"] * bool((abs(numbers.sum(-1) - 1) < 1e-3).all())
        yield from ["logs sum to 1"] * bool((abs(np.exp(numbers).sum(-1) - 1) < 1e-3).all())


def _are_integers(value: Any) -> bool:
    return is_sequence(value) and all(isinstance(item, int | np.integer) for item in value)
