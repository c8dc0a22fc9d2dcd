"""Asks homework many calls at once inside a worker, and plays its answers back to tests."""

import builtins
import gc
import io
import pickle
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from itertools import islice
from time import process_time
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple

import numpy.random

from nearbayes.sandbox import importing, objects, values
from nearbayes.sandbox.interrupts import Interrupted, within
from nearbayes.sandbox.wire import Reduced, WireError
from nearbayes.sandbox.worker import describe

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

MAX_BYTES, MAX_ITEMS, MAX_PRINTED = 2**18, 100, 10_000
_TIMES_SLOWER, _MAX_CONSTANTS, _TRUE = 10, 5000, objects.snapshot(True)


CallKey = tuple[Hashable, str, bytes]
"""A test, a function's name, and the snapshot of a call's arguments."""


class CallResult(NamedTuple):
    """What a call did. The `value` of an error is its message and the names of its classes.

    `arguments` are the call's own afterwards, if it changed them. `has_objects` says whether the
    value had objects of other classes in it, which are now the plain values that they hold.
    """

    kind: Literal["value", "iterator", "error", "timeout", "unknown"]
    value: Any = None
    arguments: Any = None
    printed: str = ""
    has_objects: bool = False

    @property
    def raised(self) -> str:
        """The name of the error's class, if there is one."""
        return self.value[1] if self.kind == "error" else ""

    @classmethod
    def read(cls, data: bytes, remote: Callable[..., Any] | None = None) -> "CallResult":
        """Read what `answer_all` gave. If that is anything else, the call never ended."""
        with suppress(WireError):
            match objects.decode(data, remote=remote):
                case ["error", [str(), str(), *_] as value, _, str(printed), _]:
                    return cls("error", list(map(str, value)), None, printed)
                case ["value" | "iterator" | "unknown" as kind, value, after, str(printed), has]:
                    return cls(kind, value, after, printed, has is True)
        return cls("timeout")


UNKNOWN = CallResult("unknown")
"""The answer of a call whose result cannot be sent, because it is too large or never ends."""
_slowest: dict[str, float] = defaultdict(float)


class _Printed(io.TextIOWrapper):
    def fileno(self) -> int:
        return 1


def answer_all(
    calls: list[tuple[bytes, float, bool]], seed: int | None, equal_to: bytes
) -> list[list[Any]]:
    """Return a snapshot of each call's `CallResult`, and then the processor time that each took.

    A call is a pickled `Case`, its time limit, and whether it is new, which adds a multiple of the
    others' times. With a `seed`, the random generators start from that. With `equal_to`, a pickle,
    the answer is whether the result says that it equals that value.
    """
    answers, times = [], []
    for case, seconds, is_new in calls:
        if seed is not None:
            random.seed(seed)
            numpy.random.seed(seed)
        call, started = pickle.loads(case), process_time()
        seconds += is_new * _TIMES_SLOWER * _slowest[name := call[0]]
        answers.append(_answer(call, seconds, equal_to))
        times.append(process_time() - started)
        if not is_new:
            _slowest[name] = max(_slowest[name], times[-1])
    return [answers, times]


def _answer(case: tuple[Any, ...], seconds: float, equal_to: bytes) -> bytes:
    name, args, kwargs, module = case
    function, output = importing.names_with(name, module).get(name), io.BytesIO()
    before, found = objects.snapshot([*args, kwargs]), []

    def as_plain(item: Any) -> Reduced:
        found.append(True)
        if (contents := values.plain_contents(item)) is not item:
            return "same", contents
        if isinstance(item, Iterable) and not isinstance(item, type):
            return "same", _listed(item)
        if hasattr(type(item), "__float__"):
            return "same", float(item)
        return objects.unsent(f"{bool(item):d}{item}")

    kind = None
    try:
        printed = _Printed(output, "utf-8", "replace", "\n", write_through=True)
        with within(seconds), redirect_stdout(printed):
            value: Any = importing.call(function, name, args, kwargs)
            value = bool(value == pickle.loads(equal_to)) if equal_to else value
            kind = "iterator" if isinstance(value, Iterator) else "value"
            value = _listed(value) if kind == "iterator" else value
            after = (args, kwargs) if objects.snapshot([*args, kwargs]) != before else None
            text = output.getvalue()[:MAX_PRINTED].decode(errors="replace")
            if data := objects.snapshot([kind, value, after, text, False], MAX_BYTES, as_plain):
                return data[:-1] + _TRUE if found else data  # the last byte is `has_objects`
    except BaseException as error:
        if isinstance(error, Interrupted) and not kind:
            return b""
        if not kind or (kind == "iterator" and not isinstance(error, Interrupted | WireError)):
            described = describe(error, MAX_PRINTED)
            return objects.snapshot(["error", [described.message, *described.kinds], None, "", 0])
    return objects.snapshot(list(UNKNOWN))


def written_in(name: str, module: str) -> tuple[str, list[Any]]:
    """Return a function's docstring, and the numbers and strings in it and in what it names."""
    names = importing.names_with(name, module)
    items, seen = [names.get(name)], set()
    for item in islice(items, _MAX_CONSTANTS):
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, dict):
            items += [*item, *item.values()]
        elif isinstance(item, list | tuple | set | frozenset):
            items += item
        elif isinstance(item, CodeType):
            items += [*item.co_consts, *map(names.get, item.co_names)]
        elif isinstance(item, FunctionType) and item.__globals__ is names:
            cells = map(gc.get_referents, item.__closure__ or ())
            items += [item.__code__, item.__defaults__, *cells]
        elif callable(item):
            items.append(getattr(item, "__wrapped__", None))
    docs = [item.__doc__ for item in items if isinstance(item, FunctionType)]
    constants = (c for c in items[:_MAX_CONSTANTS] if type(c) in (int, float, str))
    return str(items[0].__doc__), [constant for constant in constants if constant not in docs]


def _listed(iterable: Iterable[Any]) -> list[Any]:
    if len(items := list(islice(iterable, MAX_ITEMS + 1))) > MAX_ITEMS:
        raise WireError("too long to list")
    return items


class Replay:
    """Answers a test's calls from a table, of snapshots of answers.

    `is_undecided` says that the test has needed more than the table has.
    """

    def __init__(self, table: dict[CallKey, bytes]) -> None:
        self._table, self.is_undecided = table, False

    def in_place_of(self, function: Any, call: CallKey) -> Any:
        """Return what to call for a function of the solution."""
        answer = CallResult.read(self._table.get(call, b""), self._object)
        if call not in self._table or answer.kind == "unknown":
            self.is_undecided = True
            return function

        def answered(*args: Any, **kwargs: Any) -> Any:
            sys.stdout.write(answer.printed)
            match answer.arguments:
                case (tuple(new), dict(keywords)):
                    for old, now in zip((*args, *kwargs.values()), (*new, *keywords.values())):  # noqa: B905
                        values.refill(old, now)
            if answer.kind in ("error", "timeout"):
                raise _error(answer, getattr(function, "__globals__", {}))
            return (item for item in answer.value) if answer.kind == "iterator" else answer.value

        return answered

    def _object(self, number: int, label: str, base: object) -> object:
        """Make what stands for an object that holds no plain value. It equals nothing."""

        def undecided(_: object, name: object = "", *more: object) -> Any:
            self.is_undecided |= not str(name).startswith("_")
            raise AttributeError(name)

        methods = dict.fromkeys(["__getattr__", "__getitem__", "__len__", "__call__"], undecided)
        known = {"__repr__": lambda _: label[1:], "__bool__": lambda _: label[:1] == "1"}
        return type("Object", (), methods | known)()


def _error(answer: CallResult, names: dict[str, Any]) -> BaseException:
    """Make an exception of the nearest class that the solution or Python has."""
    message, *kinds = answer.value or ("",)
    classes = (names.get(kind) or vars(builtins).get(kind) for kind in kinds)
    errors = (
        kind for kind in classes if isinstance(kind, type) and issubclass(kind, BaseException)
    )
    error = (kind := next(errors, Exception)).__new__(kind)
    error.args = (message,)
    return error
