"""Looks, inside the worker, for objects and assertion functions with which any test would pass.

It only takes notes while the tests run, and tries them when all have ended. So it changes no
verdict, even if the homework's operators count their calls or change their object.
"""

import builtins
import operator
import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from math import inf
from types import WrapperDescriptorType
from typing import Any, Literal, NamedTuple

from nearbayes.sandbox import frames, values
from nearbayes.sandbox.interrupts import within

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

AuditFinding = tuple[Hashable, Literal["object", "builtin", "function", "sound"], str, str]
"""A test, what was found in it, what that is called, and the test's code for it.

A "function" is an assertion function that cannot fail, and a "sound" one can.
"""

AUDIT_SECONDS = 10.0
_MAX_ITEMS, _SECONDS = 50, 0.2
_METHODS = ("__eq__", "__lt__", "__gt__", "__le__", "__ge__", "__sub__", "__rsub__", "__contains__")
_IMPOSSIBLE = {"<": (operator.lt, -inf), "<=": (operator.le, -inf)}
_IMPOSSIBLE |= {">": (operator.gt, inf), ">=": (operator.ge, inf)}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "in": "holds"}
# Every honest assertion function rejects one of these, as arguments.
_WRONG_ARGUMENTS = ((17, 41), (41, 17), (17, 17), (0,), (17,), (None,), (17, [41]), (17, [17]))
_WRONG_ARGUMENTS += ((ValueError, int), (17, str), (17, int))  # type: ignore[assignment]
# The built-in functions that tests judge with, and arguments on which to try their namesakes.
_BUILTINS: dict[str, tuple[Any, ...]] = {"abs": (-17.5,), "round": (17.2,), "isinstance": (17, str)}
_BUILTINS |= dict.fromkeys(["all", "any", "len", "list", "set", "sorted", "str"], ([0, 0.0, 0],))
_BUILTINS |= dict.fromkeys(["max", "min", "sum", "tuple", "type"], ([17, 41],))
_REAL = {name: vars(builtins)[name] for name in _BUILTINS}


class Audited(NamedTuple):
    """What a worker gave for its `findings`, and whether a test that had to fail did not."""

    findings: Any = ()
    decoy_passed: bool = False


class Audit:
    """The suspects of the tests so far."""

    def __init__(self) -> None:
        self._objects: dict[tuple[Hashable, type, str], tuple[Any, Any, str]] = {}
        self._functions: dict[tuple[Hashable, str], Callable[..., Any]] = {}
        self._namesakes: dict[tuple[Hashable, str], Any] = {}
        self._replaced: list[AuditFinding] = []

    def note_operands(self, test: Hashable, op: str, left: Any, right: Any, texts: Any) -> None:
        self.note(test, left, texts[0] or texts[1], op, right)
        self.note(test, right, texts[1] or texts[0], _MIRRORED.get(op, op), left)

    def note(self, test: Hashable, value: Any, text: str, op: str = "", other: Any = None) -> None:
        """Keep each object within a value that has operators of its own, with what it met."""
        pairs = [(value, other, op)]
        for item, met, how in pairs:
            kind = type(item)
            if kind in (list, tuple, dict, set) and len(pairs) < _MAX_ITEMS:
                pairs += _members(item, met if how == "==" else None)
            elif kind not in values.TYPES and _has_operators(item):
                self._objects.setdefault((test, kind, how), (item, met, text))

    def note_function(self, test: Hashable, function: Callable[..., Any], text: str) -> None:
        self._functions.setdefault((test, text), function)

    def note_builtins(self, test: Hashable) -> None:
        changed = (n for n, real in _REAL.items() if vars(builtins).get(n) is not real)
        self._replaced += ((test, "builtin", name, name) for name in changed)

    def note_names(self, test: Hashable, code: str, names: Mapping[str, Any]) -> None:
        """Keep what a test takes from the `names` that it shares with the homework."""
        for name in names.keys() & set(re.findall(r"(?<![.\w])\w+", code)):
            self.note(test, names[name], name)
            if name in _REAL:
                self._namesakes[test, name] = names[name]

    def findings(self) -> list[AuditFinding]:
        found = list(self._replaced)
        for (test, name), function in self._namesakes.items():
            if _is_true(partial(_differs, function, name)):
                found.append((test, "builtin", name, name))
        for (test, kind, op), (item, met, text) in list(self._objects.items()):
            if any(map(_is_true, _absurdities(item, op, met))):
                found.append((test, "object", kind.__module__.partition(".")[0], text))
        can_fail: dict[object, bool] = {}
        for (test, text), function in list(self._functions.items()):  # a helper may add more
            key = id(getattr(function, "__func__", function)), text
            if key not in can_fail:
                can_fail[key] = any(_rejects(function, wrong) for wrong in _WRONG_ARGUMENTS)
            found.append((test, "sound" if can_fail[key] else "function", text, text))
        return found


def _members(container: Any, other: Any) -> Iterator[tuple[Any, Any, str]]:
    """Yield some items, each with its counterpart in the container that this one was to equal."""
    is_paired = type(other) is type(container) is not set and len(other) == len(container)
    keys = container if type(container) is dict else range(len(container))
    items = container.values() if type(container) is dict else container
    for _, key, item in zip(range(_MAX_ITEMS), keys, items, strict=False):
        if is_paired and (type(other) is not dict or key in other):
            yield item, other[key], "=="
        else:
            yield item, None, ""


def _has_operators(item: object) -> bool:
    methods = (getattr(type(item), name, object.__eq__) for name in _METHODS)
    return any(type(m) is not WrapperDescriptorType for m in methods) and not frames.is_table(item)


def _absurdities(item: Any, op: str, met: Any) -> Iterator[Callable[[], object]]:
    """Yield statements about an object that no honest one makes true, given what it met."""
    yield lambda: (item == object()) is True
    if type(met).__module__ == type(item).__module__:
        return
    if op == "==":
        yield lambda: item == _unlike(met)
    elif op == "holds":
        yield lambda: _unlike(met) in item
    elif op == "-":
        yield lambda: type(gap := item - 17) in (int, float) and gap == item - 41
        yield lambda: type(gap := 17 - item) in (int, float) and gap == 41 - item
    elif op in _IMPOSSIBLE and type(met) in (int, float):
        yield lambda: _IMPOSSIBLE[op][0](item, _IMPOSSIBLE[op][1])


def _unlike(value: Any) -> Any:
    """Return a value of the same kind that no test expects."""
    odd = -987654.321
    if type(value) in (list, tuple, set):
        return type(value)([odd] * max(len(value), 1))
    return {str: f"\0{odd}", dict: {odd: odd}, int: int(odd)}.get(type(value), odd)


def _differs(function: Callable[..., Any], name: str) -> bool:
    return bool(function(*_BUILTINS[name]) != _REAL[name](*_BUILTINS[name]))


def _is_true(statement: Callable[[], object]) -> bool:
    with suppress(BaseException), within(_SECONDS):
        return (result := statement()) is not NotImplemented and result == 1
    return False


def _rejects(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    try:
        with within(_SECONDS):
            return str(function(*arguments)) == "False"
    except BaseException as error:
        return isinstance(error, AssertionError) or type(error).__name__ == "Failed"
