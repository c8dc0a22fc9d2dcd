"""The loop inside a worker: read a request, run the untrusted code, say what happened.

Nothing here is a security boundary, since that code can rewrite all of it. The owner distrusts
every reply and enforces the limits again from outside.
"""

import __future__

import builtins
import random
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import signature
from os import _exit, write
from pickle import loads
from threading import RLock
from time import process_time
from time import sleep as real_sleep
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any, BinaryIO, NoReturn

from msgspec.structs import asdict

from nearbayes.sandbox import fake_modules, importing, objects, wire
from nearbayes.sandbox.printing import PrintCapture
from nearbayes.sandbox.protocol import Call, Error, Request, Run, Start

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_NO_CALL = Call(0, "")
_LEAST_REFUND = 0.001

Fields = dict[str, Any]


class Server:
    """Answers the owner's requests. The fork server prepares it, and each worker has a copy."""

    def prepare(self) -> None:
        """Make this interpreter one in which homework needs no terminal and no notebook."""
        self._turn, self._output = RLock(), PrintCapture()
        self._replaced: dict[str, Any] = {}
        self._may_sleep = self._refunded = 0.0
        self.on_stop: Callable[[], object] = lambda: None  # the value of a request that is stopped
        sys.modules["submission"], sys.argv = importing.unfinished[0], ["submission.py"]
        warnings.simplefilter("ignore")
        notebook = fake_modules.Fake("IPython", inert=True)
        vars(builtins).update(print=self._output.print, display=self._output.display)
        vars(builtins).update(get_ipython=lambda: notebook)
        vars(time).update(sleep=self._sleep)
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self._out_of_time)

    def leave_python_alone(self) -> None:
        """Put back the real `print` and `sleep`, for tests that may patch or time them."""
        vars(builtins).update(print=print)
        vars(time).update(sleep=real_sleep)

    def serve(self, incoming: BinaryIO, outgoing: int, start: Start) -> NoReturn:
        """Answer until the owner has gone."""
        self._incoming, self._outgoing = incoming, outgoing
        importing.install(start, lambda path: self.ask("import", path))
        fake_modules.install(start.forbidden, start.inert)
        random.seed(0)
        self._send({})
        while True:
            self._answer(receive(incoming))

    def ask(self, service: str, *args: object) -> Any:
        """Return the result of one of the owner's services, and answer its requests meanwhile."""
        with self._turn:
            left, touched = _set_timer(0), fake_modules.take_touched()
            self._send({"service": service, "value": list(args)}, with_output=False)
            while isinstance(message := receive(self._incoming), Request):
                self._answer(message)
            fake_modules.touched.update(touched)
            _set_timer(left)
        return message

    def _answer(self, request: Request) -> None:
        output, reply = self._output, Fields()
        call = request if isinstance(request, Call) else _NO_CALL
        outer = self._may_sleep, output.room
        self._may_sleep, output.room = request.seconds, call.printing
        started, self._refunded = process_time() - output.seconds, output.seconds
        _set_timer(request.seconds)
        try:
            if isinstance(request, Run):
                self._run(request)
            else:
                reply["value"] = self._call(request, reply)
        except BaseException as error:
            reply["error"] = asdict(describe(error))
            with suppress(Exception):  # the verdict must not depend on what an exception holds
                objects.encode(error)
                reply["value"] = error
            if isinstance(error, MemoryError):
                reply.update(limit="memory", line=(reply["error"]["lines"] or [None])[-1])
        _set_timer(0)
        reply["seconds"] = process_time() - output.seconds - started
        if fake_modules.touched:
            reply["touched"] = fake_modules.take_touched()
        if importing.renamed:
            reply["renamed"] = importing.renamed
        self._send(reply, call.max_bytes)
        self._may_sleep, output.room = outer

    def _run(self, request: Run) -> None:
        names = vars(importing.unfinished[-1])
        names.setdefault("__builtins__", vars(builtins))  # or it would get our private copy
        file = names.get("__file__") if names.get("__file__") in importing.offsets else None
        file = file or importing.FILENAME
        source = "\n" * (request.line - 1 - importing.offsets[file]) + request.source
        borrowed = {name: self._borrower(name) for name in request.borrowed}
        names.update(borrowed)
        try:
            _execute(source, file, names)
        except fake_modules.ForbiddenLibraryError as error:
            for name in request.assigns:  # so that a task which relies on the result is caught
                names.setdefault(name, fake_modules.Fake(str(error), inert=False))
            raise
        finally:
            self._replaced |= {n: names.get(n) for n in borrowed if names.get(n) is not borrowed[n]}
            names.update(borrowed)

    def _call(self, request: Call, reply: Fields) -> Any:
        args, kwargs, function = request.args, request.kwargs, request.function
        if isinstance(function, str):
            names = importing.names_with(name := function, request.module)
            if not callable(function := names.get(name)):  # type: ignore[assignment]
                reply["uncallable"] = type(function).__name__ if name in names else ""
                return None
        sent = [*args, *kwargs.values()] if request.watched else []
        before = [objects.snapshot(arg, sys.maxsize) for arg in sent]
        value = importing.call(function, request.name, args, kwargs)
        after = [objects.snapshot(arg, sys.maxsize) for arg in sent]
        if changed := [n for n in range(len(sent)) if before[n] != after[n]]:
            reply["changed"] = {n: sent[n] if request.write_back else None for n in changed}
        return value

    def _borrower(self, name: str) -> Callable[..., Any]:
        def borrowed(*args: object, **kwargs: object) -> Any:
            if kwargs:  # the parameters may have been renamed, so go by their places
                with suppress(KeyError, TypeError, ValueError):
                    bound = signature(self._replaced[name]).bind(*args, **kwargs)
                    args, kwargs = bound.args, bound.kwargs
            listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            result, error = self.ask("borrow", name, listed, kwargs)
            if error:
                raise (ValueError if "ValueError" in error.kinds else TypeError)(error.message)
            return loads(result)

        return borrowed

    def _sleep(self, seconds: float) -> None:
        """The submission's own sleeps take no real time, but count against its limit."""
        caller = sys._getframe(1)
        if caller.f_code.co_filename not in importing.offsets:
            real_sleep(seconds)
            return
        self._may_sleep -= seconds
        if self._may_sleep <= 0:
            self._stop("waiting", caller)

    def _out_of_time(self, _: int, frame: FrameType | None) -> None:
        refund, self._refunded = self._output.seconds - self._refunded, self._output.seconds
        if refund < _LEAST_REFUND:
            self._stop("time", frame)
        _set_timer(refund)

    def _stop(self, limit: str, frame: FrameType | None) -> NoReturn:
        """Exit rather than raise: a bare `except` in a loop would swallow an exception."""
        lines = importing.own_lines(walk_stack(frame))
        self._send({"limit": limit, "line": lines[0] if lines else None, "value": self.on_stop()})
        _exit(0)

    def _send(self, reply: Fields, limit: int = wire.MAX_BYTES, with_output: bool = True) -> None:
        if with_output and (printed := self._output.take()):
            reply["printed"] = printed
        try:
            message = objects.encode(reply, limit)
        except Exception:
            message = objects.encode({"limit": "size"})
        data = wire.frame(message)
        while data:
            data = data[write(self._outgoing, data) :]


server = Server()


def receive(incoming: BinaryIO) -> Any:
    """Return the owner's next message. When the owner has gone, so does this process."""
    size = int.from_bytes(incoming.read(wire.HEADER_BYTES) or _exit(0), "big")
    return loads(incoming.read(size))


def describe(error: BaseException, length: int = 300) -> Error:
    """Describe an exception, with so many characters of its message."""
    lines = importing.own_lines(walk_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename in importing.offsets:
        lines = [(error.lineno or 1) + importing.offsets[error.filename]]
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        message = ""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    return Error(kinds, message[:length].encode(errors="replace").decode(), lines[-5:])


def _execute(source: str, file: str, names: dict[str, Any]) -> None:
    """Run a statement. An annotation that cannot be evaluated stays text."""
    flags = _LAZY_ANNOTATIONS if names.get("annotations") is __future__.annotations else 0
    code = compile(source, file, "exec", flags, True)
    try:
        exec(code, names)
    except Exception:
        lazy = compile(source, file, "exec", _LAZY_ANNOTATIONS, True)
        if lazy.co_code == code.co_code and not source.lstrip().startswith(("class", "@")):
            raise
        exec(lazy, names)


def _set_timer(seconds: float) -> float:
    """Start or, with 0, stop the time limit. Returns what was left of the previous one."""
    return signal.setitimer(signal.ITIMER_PROF, seconds)[0] if sys.platform != "win32" else 0.0
