"""Makes new inputs from valid ones, keeping whatever is true of all of those.

A task's contract is prose, so it is inferred: if every valid input has a sorted list, or as many
labels as rows, or a k no larger than its table, then so has every input made here.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import Any

from nearbayes.grading.cases import Case
from nearbayes.grading.variations.drawing import Drawing, Rules
from nearbayes.grading.variations.facts import Fact, possible_facts
from nearbayes.grading.variations.places import Column, Columns, Place
from nearbayes.grading.variations.scalars import is_number

# Each edge, with the facts that it may break.
EDGES = {
    "empty": {"filled", "several"},
    "one item": {"several", "varied"},
    "repeats": {"distinct", "varied"},
    "ties": {"distinct", "varied", "below"},
    "bounds": {"varied"},
    "shuffled": {"ascending", "descending"},
}
_POSITIONS: dict[str, Callable[[range, Random], Iterable[int]]] = {
    "empty": lambda old, rng: [],
    "one item": lambda old, rng: [rng.choice(old)],
    "repeats": lambda old, rng: sorted([*old[1:], *rng.choices(old[1:] or old, k=2)]),
    "shuffled": lambda old, rng: rng.sample(old, len(old)),
}
_MAX_EXAMPLE_BYTES, _MAX_VALUES, _MAX_FAILURES = 20_000, 30_000, 100
_FEW, _REACH = 20, 12


class Contract:
    """The facts that hold for every one of some valid calls of one function.

    The arguments in `keep`, by position or keyword, get only the values that the examples have.
    By default those are the ones that look like the name of a mode.
    """

    def __init__(self, valid: Iterable[Case], keep: Collection[int | str] | None = None) -> None:
        self._valid = _smallest(valid)
        self._root = Place(list(map(_arguments, self._valid)))
        self._calls = [self._root.edit(arguments)[1] for arguments in self._root.examples]
        possible: dict[Place, list[Fact]] = {place: [] for place in self._root.walk()}
        for fact in possible_facts(self._root):
            possible[fact.place].append(fact)
        self._rules = {place: Rules(place, facts, self._calls) for place, facts in possible.items()}
        self._facts = [
            fact
            for fact in chain(*possible.values())
            if fact.other in self._rules[fact.place].facts.get(fact.name, ())
        ]
        for place in self._rules:
            place.fields = dict(sorted(place.fields.items(), key=self._lateness))
        keys = self._modes() if keep is None else keep
        self._kept = [p for key, at in self._root.fields.items() if key in keys for p in at.walk()]

    def variations(self, count: int) -> Iterator[Case]:
        """Yield up to `count` valid calls that are new, and always the same ones."""
        first = list(islice(cases := self.draw(Random(0)), _FEW))
        if len(first) < _FEW:
            first, cases = [], self.draw(Random(0), reach=_REACH)
        return islice(chain(first, cases), count)

    def draw(self, rng: Random, edge: str = "", reach: int = 0) -> Iterator[Case]:
        """Yield different new calls until no more turn up. Numbers may grow by `reach`.

        With one of the `EDGES`, each call has that somewhere. With "invalid", it keeps no fact.
        """
        facts = [fact for fact in self._facts if not _may_break(edge, fact)]
        seen = set() if edge else set(map(self._key, self._calls))
        failures = values = 0
        while self._root.fields and failures < _MAX_FAILURES and values < _MAX_VALUES:
            case, call = rng.choice(list(zip(self._valid, self._calls, strict=True)))
            drawing = Drawing(
                self._rules, {p: call[p] for p in self._kept if p in call}, rng, reach
            )
            failures += 1
            with suppress(TypeError, ValueError, ArithmeticError, IndexError):  # parts do not fit
                (new,), call = drawing.column(self._root, [_arguments(case)]), drawing.columns
                new, call = self._with_edge(new, call, edge, rng) if edge else (new, call)
                if all(f.holds(call) for f in facts) and (key := self._key(call)) not in seen:
                    seen.add(key)
                    failures = 0
                    yield _with_arguments(case, new)
            values += sum(map(len, chain(*drawing.columns.values())))

    def smaller(self, case: Case) -> Iterator[Case]:
        """Yield valid calls with fewer items or lower numbers, the largest cuts first."""
        arguments, call = self._root.edit(_arguments(case))
        facts = [fact for fact in self._facts if fact.holds(call)]
        cuts = [
            (size / length, places, [*range(start), *range(start + size, length)])
            for places, length in self._dimensions(call)
            for size in {max(length >> shift, 1) for shift in range(1, length.bit_length() + 1)}
            for start in range(0, length, size)
        ]
        cuts.sort(key=lambda cut: -cut[0])
        lower = (
            self._root.edit(arguments | {key: number})
            for key, place in self._root.fields.items()
            if type(value := arguments.get(key)) is int
            for number in dict.fromkeys((value // 2, value - 1))
            if number >= min(max(self._rules[place].scalars.low, 0), 2)
        )
        for new, columns in chain((self._select(arguments, *cut[1:]) for cut in cuts), lower):
            if all(fact.holds(columns) for fact in facts):
                yield _with_arguments(case, new)

    def reorderings(self, case: Case) -> Iterator[list[Case]]:
        """Yield, for each collection, calls that have it and any that go with it in another order.

        One has it reversed. An unstable sort may undo that, so others swap two items that tie.
        """
        arguments, call = self._root.edit(_arguments(case))
        for places, length in self._dimensions(call):
            orders: list[Iterable[int]] = [range(length)[::-1]]
            for field in (f for place in places for f in place.fields.values() if f in call):
                is_key = field.is_scalar and "distinct" in self._rules[field].facts
                for row, value in enumerate(column := call[field][0] if is_key else []):
                    swap = {row: (first := column.index(value)), first: row}
                    orders += [[swap.get(n, n) for n in range(length)]] if first != row else []
            yield [_with_arguments(case, self._select(arguments, places, o)[0]) for o in orders]

    def _with_edge(self, new: Any, call: Columns, edge: str, rng: Random) -> tuple[Any, Columns]:
        """Put an edge somewhere in a call. This raises `IndexError` if it has no place for one."""
        dimensions = list(self._dimensions(call))
        if edge == "invalid" and dimensions and rng.random() < 0.3:
            places, length = rng.choice(dimensions)
            return self._select(new, [rng.choice(places)], range(rng.choice((0, length - 1))))
        options = {
            place: values
            for place in call
            if place.is_scalar and place not in self._kept and call[place][0]
            if (values := self._edge_values(place, call, edge))
        }
        if edge in _POSITIONS and dimensions and (not options or rng.random() < 0.5):
            places, length = rng.choice(dimensions)
            return self._select(new, places, _POSITIONS[edge](range(length), rng))
        value = rng.choice(options[place := rng.choice(list(options))])

        def change(column: Column) -> Column:
            rows = rng.choices(range(len(column)), k=rng.choice((1, 1, len(column))))
            return [value if row in rows else old for row, old in enumerate(column)]

        return self._root.edit(new, [place], change)

    def _edge_values(self, place: Place, call: Columns, edge: str) -> Column:
        """Return the values that would make an edge at a place that has numbers or strings."""
        value, scalars = call[place][0][0], self._rules[place].scalars
        if edge == "ties" and place.nesting:
            return [] if place.is_item else call[place][0]
        if type(value) is str and not place.nesting:
            odd = [value + "?", value + value[-1:], value.swapcase(), ""]
            return {"empty": [""], "one item": list(value), "invalid": odd}.get(edge, [])
        if not is_number(value):
            return []
        others = [v for p in call if p is not place for v in chain(*call[p]) if is_number(v)]
        lengths = [length for _, length in self._dimensions(call)]
        bounds = [0, 1, *lengths, min(others, default=1) - 1, max(others, default=0) + 1]
        least = min(scalars.low, 0) if type(value) is int else scalars.low
        bounds = [n for n in bounds if least <= n <= scalars.high + 1]
        wrong = [-abs(value) - 1, 0, scalars.low / 2, 2 * scalars.high]
        ties = [n for n in others if scalars.low <= n <= scalars.high]
        return [*map(type(value), {"bounds": bounds, "invalid": wrong, "ties": ties}.get(edge, []))]

    def _select(self, value: Any, places: list[Place], rows: Iterable[int]) -> tuple[Any, Columns]:
        """Copy a call, with only these rows of the columns at some places."""
        rows = list(rows)
        return self._root.edit(value, places, lambda old: [old[i] for i in rows if i < len(old)])

    def _dimensions(self, call: Columns) -> Iterator[tuple[list[Place], int]]:
        """Yield each group of places whose one length may change, with that length."""
        for place, rules in self._rules.items():
            is_free = len(rules.lengths) > 1 and not any(p in self._kept for p in rules.alike)
            if rules.alike[:1] == [place] and place in call and is_free:
                yield rules.alike, len(call[place][0])

    def _lateness(self, field: tuple[Any, Place]) -> bool:
        """Whether a field takes values from another, and so has to be drawn after it."""
        within = list(field[1].walk())
        return any(s not in within for place in within for s in self._rules[place].sources)

    def _modes(self) -> list[int | str]:
        """Name the arguments that are one of a few words, if there is anything else to vary."""
        fields = self._root.fields
        modes = [
            key
            for key, place in fields.items()
            if all(type(v) is str and len(v.split()) == 1 for v in place.examples)
            if len(set(place.examples)) <= max(3, len(place.examples) / 2)
            if not self._rules[place].sources
        ]
        others = (value for key in fields if key not in modes for value in fields[key].examples)
        return modes if any(v is not None and type(v) is not bool for v in others) else []

    def _key(self, call: Columns) -> str:
        return repr([call.get(place) for place in self._rules if place.is_scalar])


def _may_break(edge: str, fact: Fact) -> bool:
    """Records and names that never repeat in the examples stand for different things."""
    place = fact.place
    is_identity = fact.name == "distinct" and (place.fields or type(place.examples[0]) is str)
    return edge == "invalid" or (fact.name in EDGES.get(edge, ()) and not is_identity)


def _smallest(valid: Iterable[Case]) -> list[Case]:
    """Return the different calls, without the largest ones if they are much to look through."""
    unique = {case.pickled(): case for case in valid}
    kept, room = list[Case](), _MAX_EXAMPLE_BYTES
    for key in sorted(unique, key=len):
        if (room := room - len(key)) >= 0 or not kept:
            kept.append(unique[key])
    return kept


def _arguments(case: Case) -> dict[Any, Any]:
    return dict(enumerate(case.args)) | case.kwargs


def _with_arguments(case: Case, arguments: dict[Any, Any]) -> Case:
    args = tuple(arguments[position] for position in range(len(case.args)))
    return case._replace(args=args, kwargs={key: arguments[key] for key in case.kwargs})
