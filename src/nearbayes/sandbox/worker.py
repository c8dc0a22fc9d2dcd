"""The loop inside a worker: read a request, run the untrusted code, say what happened.

Nothing here is a security boundary, since that code can rewrite all of it. The owner distrusts
every reply and enforces the limits again from outside.
"""

import __future__

import builtins
import pickle
import random
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from inspect import signature
from os import _exit, read, write
from pickle import loads
from time import process_time
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any, NoReturn

from nearbayes.sandbox import fake_modules, instruments, wire
from nearbayes.sandbox.protocol import FILENAME, Call, Lend, Request, Run, Start, Watch

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_MESSAGE_LENGTH = 300

Fields = dict[str, Any]


class Server:
    def __init__(self, incoming: int, outgoing: int, start: Start) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._kept: dict[int, object] = {}
        self._numbers: dict[int, int] = {}
        self._lent: dict[str, Callable[..., Any]] = {}
        self._replaced: dict[str, Any] = {}
        self._may_sleep = 0.0
        sys.modules["submission"] = module = ModuleType("submission")
        self._names = vars(module)
        self._names.update(__file__="submission.py", __builtins__=builtins)
        self._prepare_interpreter(start)

    def serve(self) -> NoReturn:
        self._send({})
        while True:
            self._send(self._answer(self._receive()))

    def _prepare_interpreter(self, start: Start) -> None:
        fake_modules.install(start.forbidden, start.inert)
        random.seed(0)
        warnings.simplefilter("ignore")
        sys.argv = ["submission.py"]
        notebook = fake_modules.Fake("IPython", inert=True)
        vars(builtins).update(print=_print, display=_print, get_ipython=lambda: notebook)
        self._real_sleep = time.sleep
        vars(time).update(sleep=self._sleep)
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, lambda _, frame: self._stop("time", frame))

    def _answer(self, request: Request) -> Fields:
        fake_modules.touched.clear()
        self._may_sleep = request.seconds
        reply: Fields = {}
        started = process_time()
        _set_timer(request.seconds)
        try:
            match request:
                case Call():
                    self._call(request, reply)
                case Run():
                    self._run(request)
                case Watch():
                    reply["value"] = self._keep(instruments.watched(request.value)).number
                case Lend():
                    self._lent = {name: self._borrower(name) for name in request.names}
                    self._names.update(self._lent)
        except BaseException as error:
            reply["error"] = _describe(error)
            if isinstance(error, MemoryError):
                reply.update(limit="memory", line=(reply["error"]["lines"] or [None])[-1])
        _set_timer(0)
        reply["seconds"] = process_time() - started
        if fake_modules.touched:
            reply["touched"] = sorted(fake_modules.touched)
        return reply

    def _run(self, request: Run) -> None:
        source = "\n" * (request.line - 1) + request.source
        try:
            exec(compile(source, FILENAME, "exec", _LAZY_ANNOTATIONS, True), self._names)
        except fake_modules.ForbiddenLibraryError as error:
            for name in request.assigns:  # so that a task which relies on the result is caught
                self._names.setdefault(name, fake_modules.Fake(str(error), inert=False))
            raise
        finally:
            for name, borrowed in self._lent.items():
                if self._names.get(name) is not borrowed:
                    self._replaced[name] = self._names.get(name)
            self._names.update(self._lent)

    def _call(self, request: Call, reply: Fields) -> None:
        if request.owner is not None:
            function = getattr(self._kept[request.owner], request.name)
        elif not callable(function := self._names.get(request.name)):
            reply["uncallable"] = type(function).__name__ if request.name in self._names else ""
            return
        sent = [*request.args, *request.kwargs.values()]
        before = [self._snapshot(value) for value in sent]
        args = [self._kept[a.number] if isinstance(a, wire.Remote) else a for a in request.args]
        instruments.read.clear()
        traced: list[Fields] = reply.setdefault("traced", []) if request.trace else []
        with instruments.tracing(request.trace, traced) if request.trace else nullcontext():
            value = function(*args, **request.kwargs)
        reply["value"] = pickle.dumps(value) if request.pickled else value
        reply["reads"] = len(instruments.read)
        reply["changed"] = [i for i, old in enumerate(before) if old != self._snapshot(sent[i])]

    def _snapshot(self, value: object) -> bytes | None:
        if isinstance(value, (int, float, str)):
            return None
        try:
            return wire.encode(value, self._keep)
        except wire.WireError:
            return None

    def _keep(self, value: object) -> wire.Remote:
        number = self._numbers.setdefault(id(value), len(self._kept))
        self._kept[number] = value
        return wire.Remote(number, type(value).__name__)

    def _borrower(self, name: str) -> Callable[..., Any]:
        def borrowed(*args: object, **kwargs: object) -> Any:
            if kwargs:  # the parameters may have been renamed, so go by their places
                with suppress(KeyError, TypeError, ValueError):
                    bound = signature(self._replaced[name]).bind(*args, **kwargs)
                    args, kwargs = bound.args, bound.kwargs
            listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            self._send({"borrow": [name, listed, kwargs]})
            result, error = self._receive()
            if error:
                raise (ValueError if "ValueError" in error.kinds else TypeError)(error.message)
            return loads(result)

        return borrowed

    def _sleep(self, seconds: float) -> None:
        """The submission's own sleeps take no real time, but count against its limit."""
        caller = sys._getframe(1)
        if caller.f_code.co_filename != FILENAME:
            self._real_sleep(seconds)
            return
        self._may_sleep -= seconds
        if self._may_sleep <= 0:
            self._stop("waiting", caller)

    def _stop(self, limit: str, frame: FrameType | None) -> NoReturn:
        """Exit rather than raise: a bare `except` in a loop would swallow an exception."""
        self._send({"limit": limit, "line": instruments.own_line(frame)})
        _exit(0)

    def _send(self, reply: Fields) -> None:
        try:
            message = wire.encode(reply, self._keep)
        except Exception:
            message = wire.encode({"limit": "size"}, self._keep)
        data = wire.frame(message)
        while data:
            data = data[write(self._outgoing, data) :]

    def _receive(self) -> Any:
        return receive(self._incoming)


def receive(descriptor: int) -> Any:
    """The next request from the owner. When the owner has gone, so does this process."""

    def exactly(size: int) -> bytes:
        data = b""
        while len(data) < size:
            data += read(descriptor, size - len(data)) or _exit(0)
        return data

    return loads(exactly(int.from_bytes(exactly(wire.HEADER_BYTES), "big")))


def _print(*values: object, file: Any = None, **options: Any) -> None:
    """Nobody reads the output, and formatting an array would cost more than most tasks do."""
    if (file or sys.stdout) not in (sys.__stdout__, sys.__stderr__):
        print(*values, file=file, **options)


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _describe(error: BaseException) -> Fields:
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if line and frame.f_code.co_filename == FILENAME]
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        lines, message = [error.lineno or 1], error.msg
    else:
        try:
            message = str(error)
        except Exception:
            message = ""
    return {
        "kinds": [kind.__name__ for kind in type(error).__mro__],
        "message": message[:_MESSAGE_LENGTH],
        "lines": lines[-5:],
    }
