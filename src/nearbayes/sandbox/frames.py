"""How pandas values cross the wire, with their labels and dtypes.

pandas is not imported until such a value arrives.
"""

import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any
from zoneinfo import available_timezones

import numpy as np

from nearbayes.sandbox.wire import Reduced, WireError

SCIENTIFIC = ("numpy", "pandas", "scipy", "sklearn")
TABLES = ("DataFrame", "Series")
_OFFSET = r"UTC([+-]\d\d:\d\d)?"


def is_table(value: object) -> bool:
    """Whether it is a DataFrame or a Series."""
    kind = type(value)
    return kind.__name__ in TABLES and kind is getattr(sys.modules.get("pandas"), kind.__name__, 0)


def reduce(item: Any) -> Reduced | None:
    pd = sys.modules["pandas"]
    if item is pd.NA or item is pd.NaT:
        return "missing", item is pd.NaT
    match item:
        case pd.DataFrame():
            return "DataFrame", item.index, item.columns, *(_cells(c) for _, c in item.items())
        case pd.Series():
            return "Series", item.index, item.name, _cells(item)
        case pd.RangeIndex():
            return "RangeIndex", range(item.start, item.stop, item.step), item.name
        case pd.MultiIndex():
            return "MultiIndex", *map(item.get_level_values, range(item.nlevels))
        case pd.Index():
            return "Index", _cells(item), item.name, getattr(item, "freqstr", None)
        case pd.Categorical():
            return "Categorical", item.codes, item.categories, item.ordered
        case pd.api.extensions.ExtensionArray():
            return "ExtensionArray", str(item.dtype), *item
        case pd.Timestamp():
            return "Timestamp", item.asm8, item.tz and str(item.tz)
        case pd.Timedelta():
            return "Timedelta", item.asm8
        case pd.Interval():
            return "Interval", item.left, item.right, item.closed
        case pd.Period():
            return "Period", item.ordinal, item.freqstr
    return None


def known_zone(name: str) -> str:
    """Return the name of a time zone. A library would take any other text for a file's path."""
    if not re.fullmatch(_OFFSET, name) and name not in _zones():
        raise WireError("not a time zone")
    return name


_zones = cache(available_timezones)


def _cells(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _pandas() -> Any:
    return import_module("pandas")


def _frame(index: Any, columns: Any, *cells: Any) -> Any:
    frame = _pandas().DataFrame(
        {n: _pandas().Series(c, dtype=c.dtype) for n, c in enumerate(cells)} or None,
        index=None if cells else index,
    )
    frame.index, frame.columns = index, columns
    return frame


def _index(cells: Any, name: Any, frequency: str | None) -> Any:
    index = _pandas().Index(cells, dtype=cells.dtype, name=name, tupleize_cols=False)
    if frequency and hasattr(type(index), "inferred_freq"):
        index.freq = frequency
    return index


def _extension_array(dtype: str, *items: Any) -> Any:
    for zone in re.findall(r"(?:64|M8|stamp)\[\w+, ([^]]*)", dtype):
        known_zone(zone)
    kind = _pandas().api.types.pandas_dtype(dtype)
    if isinstance(kind, np.dtype):
        raise WireError("not an extension type")
    return _pandas().array(list(items), dtype=kind)


def _timestamp(moment: np.datetime64, zone: str | None) -> Any:
    stamp = _pandas().Timestamp(moment)
    return stamp.tz_localize("UTC").tz_convert(known_zone(zone)) if zone else stamp


BUILDERS: dict[str, Callable[..., Any]] = {
    "missing": lambda is_time: _pandas().NaT if is_time else _pandas().NA,
    "DataFrame": _frame,
    "Series": lambda index, name, cells: _pandas().Series(cells, index, cells.dtype, name),
    "RangeIndex": lambda numbers, name: _pandas().RangeIndex.from_range(numbers, name),
    "MultiIndex": lambda *levels: _pandas().MultiIndex.from_arrays(levels),
    "Index": _index,
    "Categorical": lambda *fields: _pandas().Categorical.from_codes(*fields[:3]),
    "ExtensionArray": _extension_array,
    "Timestamp": _timestamp,
    "Timedelta": lambda length: _pandas().Timedelta(length),
    "Interval": lambda left, right, closed: _pandas().Interval(left, right, closed),
    "Period": lambda ordinal, frequency: _pandas().Period(ordinal=ordinal, freq=frequency),
}
