"""Takes the arguments of example calls apart, and builds new values of the same types."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np

from nearbayes.sandbox.frames import is_table

Column = list[Any]
"""The values at one place that lie in the same collection, or else a single value."""
Columns = dict["Place", list[Column]]

_MAX_DEPTH, _MAX_FIELDS = 8, 30


class Place:
    """A position in a function's arguments, such as the age in each item of `people`.

    It has all the `examples` that were seen there. If those are records, it has a place for each
    of their `fields`, and if they are collections, one for their `item`. The outermost place is
    the call, whose fields are the arguments. `nesting` counts the collections around a place.
    """

    def __init__(self, examples: Column, depth: int = 0, nesting: int = 0) -> None:
        self.examples, self.nesting = examples, nesting
        self.fields: dict[Any, Place] = {}
        self.item: Place | None = None
        self.is_item = False
        containers = list(filter(_is_container, examples)) if depth < _MAX_DEPTH else []
        if containers and (depth == 0 or _are_records(containers, nesting)):
            for key, column in _by_field(containers).items():
                self.fields[key] = Place(column, depth + 1, nesting)
        elif items := [item for container in containers for item in _items(container)]:
            self.item = Place(items, depth + 1, nesting + 1)
            self.item.is_item = True
        self.is_scalar = not (self.fields or self.item)

    def walk(self) -> Iterator["Place"]:
        """Yield this place and every place within it."""
        yield self
        for part in [self.item] if self.item else self.fields.values():
            yield from part.walk()

    def map(self, column: Column, change: Callable[["Place", Column], Column]) -> Column:
        """Copy a column, with `change` applied to the columns that lie directly within it."""
        if self.is_scalar:
            return column
        if item := self.item:
            return [
                _in_same_container(v, change(item, _items(v))) if _is_container(v) else v
                for v in column
            ]
        old = _by_field(column)
        new = {key: iter(values) for key, values in old.items()}
        new |= {key: iter(change(at, old[key])) for key, at in self.fields.items() if key in old}

        def record(value: Any) -> Any:
            fields = {key: next(new[key]) for key in _fields(value)}
            return _in_same_container(
                value, list(fields.items() if isinstance(value, dict) else fields.values())
            )

        return [record(value) if _is_container(value) else value for value in column]

    def edit(
        self, value: Any, places: Collection["Place"] = (), change: Callable[..., Column] = list
    ) -> tuple[Any, Columns]:
        """Copy a value, with `change` applied at some places. Return it and all its columns."""
        columns: Columns = {}

        def visit(place: Place, column: Column) -> Column:
            column = place.map(change(column) if place in places else column, visit)
            columns.setdefault(place, []).append(column)
            return column

        return visit(self, [value])[0], columns


def _is_container(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.ndim > 0 and value.dtype.kind in "biufUO"
    return isinstance(value, (list, tuple, dict, set, frozenset, deque)) or is_table(value)


def _items(value: Any) -> Column:
    """Return a container's items. Those of a dict are pairs, and those of a DataFrame are rows."""
    if isinstance(value, (list, tuple, deque, dict)):
        return list(value.items() if isinstance(value, dict) else value)
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    is_frame = is_table(value) and value.ndim == 2
    return list(value.itertuples(index=False, name=None) if is_frame else value.tolist())


def _fields(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(_items(value)))


def _by_field(records: Column) -> dict[Any, Column]:
    columns = defaultdict(list)
    for record in filter(_is_container, records):
        for key, value in _fields(record).items():
            columns[key].append(value)
    return columns


def _in_same_container(example: Any, items: Column) -> Any:
    """Put items in a container of the example's type. A table keeps the example's row labels."""
    kind: Any = type(example)
    if isinstance(example, dict):
        factory = [example.default_factory] if isinstance(example, defaultdict) else []
        return kind(*factory, dict(items))
    if kind is np.ndarray:
        return np.array(items, example.dtype.type) if items else example[:0]
    if not is_table(example):
        return getattr(example, "_make", kind)(items)
    is_numbered = list(example.index) == list(range(len(example)))
    index = None if is_numbered else example.index[: len(items)]
    if example.ndim == 1:
        return kind(items, index, example.dtype, example.name)
    table = kind(items, index, example.columns)
    return table if list(table.dtypes) == list(example.dtypes) else table.astype(example.dtypes)


def _are_records(values: Column, nesting: int) -> bool:
    """Whether containers have fixed fields, each with a meaning of its own."""
    if not all(isinstance(v, list | tuple | dict) and len(v) <= _MAX_FIELDS for v in values):
        return False
    records = list(map(_fields, values))
    is_fixed = all(fields.keys() == records[0].keys() for fields in records)
    is_mixed = any(
        len({(type(v) is str, _is_container(v)) for v in fields.values() if v is not None}) > 1
        for fields in records
    )
    if all(isinstance(value, dict) for value in values):
        is_recurring = is_fixed and len(set(map(repr, values))) > 1
        return (is_recurring or is_mixed) and all(type(key) is str for r in records for key in r)
    if all(isinstance(value, tuple) for value in values):
        return is_mixed or (is_fixed and (nesting > 0 or not all(map(_is_container, values[0]))))
    return is_fixed and is_mixed
