"""Sends a check's uses of the student's code to the worker, times them and remembers them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import RLock
from typing import Any

from msgspec.structs import replace

from nearbayes.grading.apart.handles import Handle, named
from nearbayes.grading.apart.reference import Reference, is_function
from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Raised, builtin_class
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.limits import Limits, Permission
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import PRINTED, tidy
from nearbayes.sandbox import importing, values
from nearbayes.sandbox.protocol import Call, Reply

_LEAST_SECONDS = 0.01
# What a call and its reply cost the owner, so that an endless generator runs out of time too.
_SECONDS_PER_CALL, _SECONDS_PER_BYTE = 5e-5, 1e-8
_MAX_PRINTED = 10 * PRINTED


class Stopped(BaseException):
    """The check cannot go on. No `except Exception` in a grader may hide this."""


class StudentProxy:
    """Sends one check's calls to the homework. The `student` and `examiner` fixtures use it.

    A check sees changes to its arguments only if the limits permit them. If the proxy is
    `recording`, it keeps each call of a top-level function in `cases`, with whether it raised.
    """

    def __init__(self, loaded: LoadedSubmission, limits: Limits, recording: bool = False) -> None:
        self._loaded, self._limits = loaded, limits
        self._recording, self._turn = recording, RLock()
        self._handles: dict[int, Handle] = {}
        self._needed: set[Permission] = set()
        self._spent, self._largest, self._printed = 0.0, 0, 0
        self.last: Exchange | None = None
        self.recent: deque[Exchange] = deque(maxlen=12)
        self.mutation: Exchange | None = None
        self.stop: Exchange | None = None
        self.returned = False
        self.before_call: Callable[[], object] = lambda: None
        self.names: set[str] = set()
        self.cases: list[tuple[Case, bool]] = []

    @property
    def used(self) -> Limits:
        """What the code has needed so far."""
        return Limits(self._spent, max_bytes=self._largest, permissions=frozenset(self._needed))

    def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a top-level name."""
        __tracebackhide__ = True
        self.before_call()
        value = self.use(name, args, kwargs, "", name)
        return named(value, str(self.last), name) if isinstance(value, Handle) else value

    def get(self, name: str) -> Any:
        """Return the value of a top-level name, and stop the check if there is none."""
        __tracebackhide__ = True
        try:
            return named(self.use(importing.variable, (name,), {}, name, name), name, name)
        except KeyError:
            return self.call(name, (), {})

    def use(
        self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], text: str, name: str
    ) -> Any:
        """Do what a check wrote: call a top-level name or, as `text` tells, any other function.

        `name` is the definition that it is about.
        """
        __tracebackhide__ = True
        self.names.add(name)
        is_call = isinstance(function, str | Handle)
        write_back = "changes arguments" in self._limits.permissions
        call = self._request(function, args, kwargs)
        call = replace(call, watched=is_call, write_back=write_back)
        case = Case.of(call) if write_back or self._recording else None
        shown = replace(call, args=case.args, kwargs=case.kwargs) if case else call
        reply = self._ask(call, Exchange(Call(0, name) if text else shown, Reply(), text))
        if case and self._recording:
            self.cases.append((case, bool(reply.error)))
        self._loaded.renamed |= reply.renamed
        if reply.changed and not self.may("changes arguments"):
            self.mutation = self.mutation or self.last
        for place, argument in enumerate([*args, *kwargs.values()] if write_back else ()):
            if place in reply.changed:
                values.refill(argument, reply.changed[place])
        self.returned |= not reply.error
        return _result(reply)

    def quietly(self, function: Callable[..., Any], *args: object) -> Any:
        """Call a function in the worker for the engine's own sake. If it raises, this is None."""
        reply = self._ask(self._request(function, args, {}), None)
        return None if reply.error else reply.value

    def describe(self, handle: Handle) -> str:
        """Return an object's own `repr`, if it has one and its worker is still there."""
        with suppress(Stopped):
            if self._worker.alive and isinstance(text := self.quietly(repr, handle), str):
                return f"<{text[1:].split()[0].rpartition('.')[2]}>" if " at 0x" in text else text
        return handle._label

    def may(self, permission: Permission) -> bool:
        self._needed.add(permission)
        return permission in self._limits.permissions

    def _request(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        return Call(
            max(self._limits.seconds - self._spent, _LEAST_SECONDS),
            function,
            args,
            kwargs,
            printing=min(_MAX_PRINTED - self._printed, PRINTED + 2),
            max_bytes=self._limits.max_bytes,
        )

    def _ask(self, call: Call, shown: Exchange | None) -> Reply:
        """Send a request, and stop the check if that is the end of it. Feedback has `shown`."""
        __tracebackhide__ = True
        with self._turn:
            if self.stop and self.stop.reply.limit:
                raise Stopped
            self._worker = self._loaded.worker
            reply = self._worker.ask(call, self._handle)
        self._spent += reply.seconds + _SECONDS_PER_CALL
        self._spent += max(reply.size - len(reply.printed), 0) * _SECONDS_PER_BYTE
        self._largest = max(self._largest, reply.size)
        self._printed += len(reply.printed)
        if call.function is next and self._spent > self._limits.seconds:
            reply.limit = reply.limit or "time"
        exchange = replace(shown or self.last or Exchange(call, reply, "…"), reply=reply)
        if reply.limit or reply.uncallable is not None or self._loaded.forbidden_in(reply):
            self.stop = self.last = exchange
            raise Stopped(reply.limit or "no such function, or a forbidden library")
        is_end = call.function is next and reply.error and "StopIteration" in reply.error.kinds
        if shown and not is_end:
            self.last = exchange
            self.recent.append(exchange)
        return reply

    def _handle(self, number: int, *fields: Any) -> Handle:
        """Return the one handle of a worker's object, with what the object now holds."""
        new = Handle(number, *fields)
        handle = self._handles.setdefault(number, new)
        handle._proxy, handle._contents = self, new._contents
        return handle


class Student:
    """The `student` fixture: `student.f(x)` runs `f` in the worker and returns its result.

    A name that is a class or a variable in the solution is looked up at once.
    """

    def __init__(self, proxy: StudentProxy, reference: Reference) -> None:
        self._proxy, self._reference = proxy, reference

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("_"):
            raise AttributeError(name)
        if is_function(self._reference, name):
            return lambda *args, **kwargs: self._proxy.call(name, args, kwargs)
        return self._proxy.get(name)


def _result(reply: Reply) -> Any:
    """Return a reply's value, or raise its error as a `Raised` that is also of its own class."""
    __tracebackhide__ = True
    if not reply.error:
        return reply.value
    error: Any = reply.value if issubclass(type(reply.value), Exception) else Exception()
    raised = Raised()
    with suppress(TypeError):
        kind = _raised_class(error.__class__)
        raised = builtin_class(kind).__new__(kind)
    raised.args = error.args
    vars(raised).update(vars(error), _message=tidy(reply.error.message))
    raise raised


@cache
def _raised_class(kind: Any) -> Any:
    return type(kind.__name__, (Raised, kind), {"__str__": lambda self: self._message})
