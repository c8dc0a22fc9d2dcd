"""Hears, inside the worker, of a test's calls of the homework and of what it compares.

Homework could rewrite all of this, so it serves feedback, the solution's own run and the audit.
"""

import builtins
import re
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from time import process_time
from typing import Any, TypeVar

from msgspec import Struct

from nearbayes.grading.notation import show_call, show_unequal
from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.audit import Audit
from nearbayes.grading.together.hooks import WATCHER
from nearbayes.sandbox import importing, objects
from nearbayes.sandbox.wire import Reduced, WireError

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

T = TypeVar("T")
Definition = tuple[str, str]
"""The module and the top-level name of a function. Both are empty for a class or a method."""

# Beyond these, a test's further calls and assertions are not watched, and so cost nothing more.
MAX_CALLS, MAX_BYTES, MAX_ASSERTIONS = 200, 2**18, 1000
_MAX_STEPS = 5
_EXPECTED = re.compile(r"(?i)expect|correct|want|approx")


class Use(Struct, array_like=True):
    """One call of the homework. `arguments` and `result` are snapshots; `raised` names a class."""

    module: str
    name: str
    text: str
    arguments: bytes
    result: bytes = b""
    raised: str = ""
    seconds: float = 0.0


class Compared(Struct, array_like=True):
    """The comparison that failed. `text` is the test's code for what it `got`, a snapshot."""

    operator: str
    got: bytes
    expected: bytes
    text: str


class Watcher:
    """The hooks that `hooks` puts into tests.

    `locate` says where the homework defines a callable, or None if it does not.
    With a `replay`, calls are answered from that.
    """

    def __init__(self) -> None:
        self.locate: Callable[[Any], Definition | None] = _in_a_module
        self.lost: dict[tuple[str, str], BaseException] = {}
        self.replay: Replay | None = None
        self.audit, self.is_decoy = Audit(), False
        self.start(None)

    def start(self, test: Hashable) -> None:
        """Forget the previous test."""
        self.test, self._depth, self._room = test, 0, MAX_BYTES
        self.assertions_left = MAX_ASSERTIONS
        self.uses: list[Use] = []
        self.raiser: tuple[Use, BaseException] | None = None
        self._operands: deque[tuple[Any, str, int, str]] = deque(maxlen=40)
        if self.replay:
            self.replay.is_undecided = False

    def callee(self, function: T, text: str) -> T | Callable[..., Any]:
        if self._depth or (self._room <= 0 and not importing.renamed):
            return function
        place = self.locate(function)
        return function if place is None else partial(self._call, function, place, text)

    def judge(self, function: Any, text: str) -> Any:
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        if file not in importing.tests:  # their own helpers have these hooks in them
            self.audit.note_function(self.test, function, text)
        return self.callee(function, text)

    def operand(self, value: T, operator: str, side: int, text: str) -> T:
        self._operands.append((value, operator, side, text))
        return value

    def passed(self, value: T) -> T:
        for (left, op, _, text), (right, _, _, other) in self._pairs():
            self.audit.note_operands(self.test, op, left, right, (text, other))
        self._operands.clear()
        self.assertions_left -= self.assertions_left > 0
        return value

    def begin(self, file: str, names: tuple[str, ...]) -> None:
        """Fail a test that needs a name which could not be defined, and fail the decoy."""
        assert not self.is_decoy
        self.audit.note_names(self.test, " ".join(names), sys._getframe(1).f_globals)
        for name in names if self.lost else ():
            if error := self.lost.get((file, name)):
                raise error

    @contextmanager
    def defining(self, file: str, names: tuple[str, ...]) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self.lost |= {(file, name): error for name in names}
        else:
            for name in names:
                self.lost.pop((file, name), None)

    def compared(self) -> tuple[Compared, Use | None] | None:
        """Return the comparison at which the test stopped, and any call that gave its value."""
        pairs = [pair for pair in self._pairs() if pair[0][1] != "-"]
        if not pairs:
            return None
        (left, op, _, left_text), (right, _, _, right_text) = pairs[-1]
        if op == "==" and type(left) is type(right) in (bool, int, float, str) and left == right:
            return None  # what failed came after it, as in `a == b and c`
        sides = [(left, left_text), (right, right_text)]
        is_reversed = bool(right_text) and (not left_text or bool(_EXPECTED.search(left_text)))
        if op in ("==", "is") and is_reversed:
            sides.reverse()
        (got, text), (expected, _) = sides
        plain = objects.snapshot(got, MAX_BYTES, _by_type)
        is_direct = op in ("==", "is") and re.fullmatch(r"\w+|.*\)", text, re.S)
        uses = (u for u in reversed(self.uses[-_MAX_STEPS:]) if is_direct and u.result == plain)
        use = next((u for u in uses if text.isidentifier() or text.startswith(u.text + "(")), None)
        shown = (objects.snapshot(value, MAX_BYTES, _by_repr) for value in (got, expected))
        return Compared(op, *shown, text), use  # type: ignore[call-arg, arg-type]

    def sides(self) -> tuple[str, str] | None:
        """Write what the test got and what it expected, if it stopped at an equality."""
        found = self.compared()
        if not (found and found[0].operator == "==" and found[0].got and found[0].expected):
            return None
        with suppress(WireError):
            return show_unequal(objects.decode(found[0].got), objects.decode(found[0].expected))
        return None

    def story(self, last: Use | None) -> list[str]:
        """Write the calls that led up to a use or, without one, to the present moment."""
        earlier = takewhile(lambda use: use is not last, self.uses)
        if last and last.name:
            return []
        return [written(use) for use in list(earlier)[-_MAX_STEPS:]]

    def _pairs(self) -> Iterator[tuple[Any, Any]]:
        waiting = []
        for operand in self._operands:
            if operand[2] == 0:
                waiting.append(operand)
            elif waiting:
                yield waiting.pop(), operand

    def _call(
        self, function: Any, place: Definition, text: str, /, *args: Any, **kwargs: Any
    ) -> Any:
        __tracebackhide__ = True
        use = Use(*place, text, objects.snapshot((args, kwargs), MAX_BYTES, _by_type))
        self.uses.append(use)
        if self.replay:
            function = self.replay.in_place_of(function, (self.test, use.name, use.arguments))
        self._depth, started = self._depth + 1, process_time()
        try:
            result = importing.call(function, use.name, args, kwargs)
        except BaseException as error:
            use.raised, self.raiser = type(error).__name__, (use, error)
            raise
        finally:
            self._depth, use.seconds = self._depth - 1, process_time() - started
            self._room -= max(len(use.arguments) or MAX_BYTES, MAX_BYTES // MAX_CALLS)
        use.result = objects.snapshot(result, MAX_BYTES, _by_type)
        self._room -= len(use.result) or MAX_BYTES
        if not objects.is_plain(use.result):
            self.audit.note(self.test, result, f"{text}(…)")
        return result


def written(use: Use) -> str:
    """Write a call as Python, with the values of its arguments."""
    try:
        args, kwargs = objects.decode(use.arguments)
    except WireError:  # too large or too deep
        args, kwargs = [...], {}
    return show_call(use.name or use.text, args, kwargs)


def _in_a_module(function: Any) -> Definition | None:
    owner = getattr(function, "__module__", None)
    for path, module in importing.modules.items():
        if module.__name__ == owner:
            names = (name for name, value in vars(module).items() if value is function)
            own = getattr(function, "__name__", "")
            name = own if vars(module).get(own) is function else next(names, "")
            return ("", "") if isinstance(function, type) or not name else (path, name)
    return None


def _by_type(item: object) -> Reduced:
    return objects.unsent(objects.label_of(item))


def _by_repr(item: object) -> Reduced:
    try:
        text = repr(item)
    except Exception:
        text = " at 0x"
    return objects.unsent(objects.label_of(item) if " at 0x" in text else text)


watcher = Watcher()
setattr(builtins, WATCHER, watcher)
