"""Sends a check's uses of the student's code to the worker, times them and remembers them."""

import marshal
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from threading import RLock
from typing import Any

from msgspec.structs import replace

from nearbayes.course import Course, read_course_file, run_module
from nearbayes.grading.apart.reference import Reference, is_function, parameters_of
from nearbayes.grading.feedback.exchange import (
    Exchange,
    History,
    as_it_is_now,
    describe,
    history_of,
    is_fixed,
    is_written_by_a_test,
)
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import PRINTED, tidy
from nearbayes.sandbox import wire
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.mirrors import is_dunder, is_mirror
from nearbayes.sandbox.protocol import Call, Limit, Operation, Permission, Reply

_LEAST_SECONDS = 0.01
# What a call and its reply cost the owner, so that an endless generator runs out of time too.
_SECONDS_PER_CALL, _SECONDS_PER_BYTE = 5e-5, 1e-8


class Raised(Exception):
    """The student's code raised. An instance is also of the class that it raised."""


class Stopped(BaseException):
    """The check cannot go on. No `except Exception` in a grader may hide this."""


class StudentProxy:
    """Sends a check's calls to the homework. The `student` and `examiner` fixtures use it.

    `allowed` are the permissions that the solution is known to need, and `needed` those that this
    code has needed. A check sees changes to its arguments only if they are allowed. An `ordinary`
    test also gets the student's own exceptions and output, of which `printing` bytes are kept.
    """

    def __init__(
        self,
        loaded: LoadedSubmission,
        seconds: float,
        reference: Reference | None = None,
        allowed: Collection[Permission] = (),
        ordinary: bool = False,
        max_bytes: int = wire.MAX_BYTES,
        printing: int = 10 * PRINTED,
    ) -> None:
        self._loaded, self._seconds, self.reference = loaded, seconds, reference
        self._allowed, self._ordinary, self._max_bytes = allowed, ordinary, max_bytes
        self._shared = ordinary or "changes arguments" in allowed
        self._printing = printing
        self._turn = RLock()
        self.last: Exchange | None = None
        self.recent: deque[Exchange] = deque(maxlen=12)
        self.mutation: Exchange | None = None
        self.stop: Exchange | None = None
        self.returned = False
        self.before_call: Callable[[], object] = lambda: None
        self.needed: set[Permission] = set()
        self.renamed: dict[str, dict[str, str]] = {}
        self.spent, self.largest, self.printed = 0.0, 0, 0

    def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a top-level name."""
        __tracebackhide__ = True
        self.before_call()
        return self.use(self.attach(), "call", None, name, args, kwargs)

    def get(self, name: str) -> Any:
        """Return the value of a top-level name, and stop the check if there is none."""
        __tracebackhide__ = True
        try:
            return self.use(self.attach(), "get", None, name)
        except AttributeError:
            return self.call(name, (), {})

    def attach(self) -> Worker:
        """Return the worker, and send what is done with its objects through this proxy."""
        worker = self._loaded.worker
        if (link := worker.link).may != self._may:
            link.ask, link.may = partial(self.use, worker), self._may
            link.describe = partial(describe, worker)
            link.on_output = _echo if self._ordinary else lambda reply: None
        return worker

    def use(
        self,
        worker: Worker,
        op: Operation,
        owner: Any,
        name: str = "",
        args: Iterable[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        """Do something with an object of the worker's, or with its module if `owner` is None."""
        __tracebackhide__ = True
        with self._turn:
            if self.stop and self.stop.reply.limit:
                if op in ("set", "delete"):  # a patch that is being undone, perhaps one of several
                    return None
                raise Stopped
            history = history_of(worker)
            call = self._request(worker, history, op, owner, name, tuple(args), kwargs or {})
            before, text = as_it_is_now(call) if self._shared else (call, "")
            reply = worker.ask(call)
            exchange = history.record(before, reply, text)
            self._account(
                exchange, is_shown=is_written_by_a_test(call, reply) and not worker.link.reading
            )
        if reply.error:
            raise self._exception(reply)
        return reply.value

    def give_up(self, limit: Limit) -> None:
        """Stop the check, because of what the student's results make the check itself do."""
        call = self.last or Exchange(Call(0, "import"), Reply(), text="import")
        self.stop = self.last = replace(call, reply=Reply(limit=limit))
        self._loaded.close()
        raise Stopped(limit)

    def run_helper(self, path: str, function: str, *args: object, keep: bool = False) -> Any:
        """Call a function of the grader's file `path` in the worker, where homework can read it.

        With `keep`, the result stays there, and what is returned stands for it as an argument.
        """
        if self.stop:
            raise Stopped
        worker = self.attach()
        helpers = history_of(worker).helpers
        if path not in helpers:
            source = read_course_file(Path(path))
            helpers[path] = self.use(worker, "load", None, Path(path).stem, (source,))
        return self.use(worker, "keep" if keep else "quietly", helpers[path], function, args)

    def __getattr__(self, name: str) -> Any:
        """The built-in course adds `watch`, `reads` and `trace`, for any course to use."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._instruments, name)

    @cached_property
    def _instruments(self) -> object:
        return _instruments_module().Instruments(self)

    def _request(
        self,
        worker: Worker,
        history: History,
        op: Operation,
        owner: Any,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Call:
        """Make a request. A function or method that was looked up earlier is called by name."""
        if (op, name) in (("special", "__call__"), ("call", "")):
            origin = history.origin(owner)
            if origin and origin.call.op == "get" and is_fixed(owner, origin, history):
                args = args[op == "special" :]
                op, owner, name = "call", origin.call.owner, origin.call.name
        elif op in ("set", "delete") and owner is None:
            history.rebound.add(name)
        elif op == "load":
            args = (_compiled(name, *args),)
        room = self._printing - self.printed
        parameters: tuple[str, ...] = ()
        if kwargs and op == "call" and self.reference:
            of_class = "" if owner is None else type(owner).__name__
            parameters = parameters_of(self.reference, name, of_class)
        return Call(
            max(self._seconds - self.spent, _LEAST_SECONDS),
            name,
            args,
            kwargs,
            owner,
            op=op,
            mode="shared" if self._shared and not worker.link.reading else "copies",
            parameters=parameters,
            printing=room if self._ordinary else min(room, PRINTED + 2),
            max_bytes=self._max_bytes,
        )

    def _account(self, exchange: Exchange, is_shown: bool) -> None:
        __tracebackhide__ = True
        reply = exchange.reply
        printed = len(reply.printed) if reply.output else 0
        size = max(reply.size - printed, 0)
        self.spent += reply.seconds + _SECONDS_PER_CALL + size * _SECONDS_PER_BYTE
        self.largest = max(self.largest, reply.size)
        self.printed += printed
        if self._ordinary and self.spent > self._seconds and not reply.limit:
            reply.limit = "time"
            self._loaded.close()
        forbidden = reply.touched and set(reply.touched) & set(self._loaded.assignment.forbidden)
        if reply.limit or reply.uncallable is not None or forbidden:
            self.stop = self.last = exchange
            raise Stopped(reply.limit or ("forbidden library" if forbidden else "no such function"))
        if is_shown or not self.last:
            self.last = exchange
            self.recent.append(exchange)
        self.returned |= is_shown and not reply.error
        if reply.renamed:
            self.renamed[exchange.call.name] = reply.renamed
        if reply.changed and not self.mutation:
            self.mutation = exchange
            self.needed.add("changes arguments")

    def _may(self, permission: Permission) -> bool:
        self.needed.add(permission)
        return permission in self._allowed

    def _exception(self, reply: Reply) -> BaseException:
        error = reply.value
        if not issubclass(type(error), BaseException):
            error = Exception(tidy(str(reply.error)))
        return error if self._ordinary else _like(error, reply)


class Student:
    """The `student` fixture: `student.f(x)` runs `f` in the worker and returns its result.

    A name that is a class or a variable in the solution is looked up at once.
    """

    def __init__(self, proxy: StudentProxy) -> None:
        self._proxy = proxy

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith("_"):
            raise AttributeError(name)
        reference = self._proxy.reference
        if (
            not reference
            or is_function(reference, name)
            or name not in vars(reference.__solution__)
        ):
            return lambda *args, **kwargs: self._proxy.call(name, args, kwargs)
        return self._proxy.get(name)


@lru_cache(maxsize=32)
def _compiled(name: str, source: str) -> bytes:
    """Compile a grader's module once, rather than in each worker."""
    return marshal.dumps(compile(source, f"<{name}>", "exec", dont_inherit=True))


@cache
def _instruments_module() -> Any:
    return run_module(Course().root / "graders" / "instruments.py")


def _like(error: Any, reply: Reply) -> BaseException:
    """Return a `Raised` that is also of the class of `error`, and has its arguments."""
    kind: Any = type(error)
    if not issubclass(kind, Exception):
        return Raised(tidy(str(reply.error)))
    try:
        both = _raised_class(kind) if not is_mirror(error) else _raised_class.__wrapped__(kind)
        builtin = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        raised: BaseException = builtin.__new__(both)
    except TypeError:  # an exception group
        return Raised(tidy(str(reply.error)))
    for name, value in {"args": error.args, "__original__": (error, reply.error)}.items():
        object.__setattr__(raised, name, value)
    return raised


@cache
def _raised_class(kind: Any) -> Any:
    def attribute(self: Any, name: str) -> Any:
        own = is_dunder(name) or name in ("add_note", "with_traceback")
        return object.__getattribute__(self, name) if own else getattr(self.__original__[0], name)

    names = {"__str__": lambda self: tidy(self.__original__[1].message)}
    return type(kind)(kind.__name__, (Raised, kind), {**names, "__getattribute__": attribute})


def _echo(reply: Reply) -> None:
    for stream, text in reply.output:
        getattr(sys, stream).write(text)
