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
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from inspect import signature
from os import _exit, devnull, write
from pickle import loads
from threading import RLock
from time import process_time
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any, BinaryIO, NoReturn

from nearbayes.sandbox import fake_modules, values, wire
from nearbayes.sandbox.operations import perform, renamed_parameters
from nearbayes.sandbox.printing import Output
from nearbayes.sandbox.protocol import (
    FILENAME,
    Answer,
    Call,
    Lend,
    Operation,
    Request,
    Run,
    Start,
)
from nearbayes.sandbox.snapshots import snapshot
from nearbayes.sandbox.worker_link import WorkerLink

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_MESSAGE_LENGTH = 300
_NO_CALL = Call(0, "")
_LEAST_REFUND = 0.001

Fields = dict[str, Any]


class Server:
    """Answers the owner's requests. The fork server makes it, and each worker inherits a copy."""

    def __init__(self) -> None:
        self._new_link()
        self._turn = RLock()
        self._lent: dict[str, Callable[..., Any]] = {}
        self._replaced: dict[str, Any] = {}
        self._may_sleep = self._refunded = 0.0
        sys.modules["submission"] = self._module = ModuleType("submission")
        self._names = vars(self._module)
        self._names.update(__file__="submission.py", __builtins__=builtins)
        self._output = Output()
        self._prepare_interpreter()

    def serve(self, incoming: BinaryIO, outgoing: int, start: Start) -> NoReturn:
        """Answer until the owner has gone."""
        self._incoming, self._outgoing = incoming, outgoing
        fake_modules.install(start.forbidden, start.inert)
        random.seed(0)
        self._send(None, {})
        while True:
            self._answer(receive(incoming))

    def rehearse(self, requests: Iterable[Request]) -> None:
        """Answer requests of our own, and leave no name or shared object behind."""
        names = dict(self._names)
        with open(devnull, "wb") as nowhere:  # noqa: PTH123
            self._outgoing = nowhere.fileno()
            for request in requests:
                self._answer(loads(pickle.dumps(request)))
        self._names.clear()
        self._names.update(names)
        self._new_link()

    def _new_link(self) -> None:
        self._link = WorkerLink()
        self._link.ask = self._call_back

    def _prepare_interpreter(self) -> None:
        warnings.simplefilter("ignore")
        sys.argv = ["submission.py"]
        notebook = fake_modules.Fake("IPython", inert=True)
        output = self._output
        vars(builtins).update(print=output.print, display=output.display)
        vars(builtins).update(get_ipython=lambda: notebook)
        self._real_sleep = time.sleep
        vars(time).update(sleep=self._sleep)
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self._out_of_time)

    def _answer(self, message: Request | tuple[Any, ...]) -> None:
        """Carry out a request, which may have come during a callback of another, and reply."""
        request = Call(*message) if isinstance(message, tuple) else message
        fake_modules.touched.clear()
        link, output = self._link, self._output
        reply: Fields = {}
        value = None
        call = request if isinstance(request, Call) else _NO_CALL
        outer = (self._may_sleep, output.room, link.max_bytes, link.mode)
        self._may_sleep, output.room = request.seconds, call.printing
        link.max_bytes, link.mode = call.max_bytes, call.mode
        started, self._refunded = process_time() - output.seconds, output.seconds
        _set_timer(request.seconds)
        try:
            if call is request:
                value = self._call(call, reply)
            else:
                self._carry_out(request)
        except BaseException as error:
            reply["error"] = _describe(error)
            value = None if call.mode == "values" else error
            if isinstance(error, MemoryError):
                reply.update(limit="memory", line=(reply["error"]["lines"] or [None])[-1])
        _set_timer(0)
        reply["seconds"] = process_time() - output.seconds - started
        if fake_modules.touched:
            reply["touched"] = sorted(fake_modules.touched)
        self._send(value, reply)
        self._may_sleep, output.room, link.max_bytes, link.mode = outer

    def _carry_out(self, request: Request) -> None:
        match request:
            case Run():
                self._run(request)
            case Lend():
                self._lent = {name: self._borrower(name) for name in request.names}
                self._names.update(self._lent)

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

    def _call(self, request: Call, reply: Fields) -> Any:
        args: Any
        owner, args, pairs = None, request.args, request.kwargs
        if request.packed:
            with self._link.using("copies" if request.mode == "values" else request.mode):
                (owner, args, pairs), _ = self._link.decode(request.packed)
        if values.Remote in map(type, args):
            args = [self._link.objects[a.number] if type(a) is values.Remote else a for a in args]
        kwargs, name = dict(pairs), request.name
        if request.op == "keep":
            return values.Remote(
                self._link.keep(kept := perform("call", owner, name, args, kwargs)),
                type(kept).__name__,
            )
        if request.op != "call":
            return perform(request.op, self._module if owner is None else owner, name, args, kwargs)
        if owner is not None:
            function = getattr(owner, name) if name else owner
        elif not callable(function := self._names.get(name)):
            reply["uncallable"] = type(function).__name__ if name in self._names else ""
            return None
        if kwargs and (renamed := renamed_parameters(function, request.parameters, kwargs)):
            reply["renamed"] = renamed
            kwargs = {renamed.get(key, key): value for key, value in kwargs.items()}
        sent = [*args, *kwargs.values()]
        before = list(map(snapshot, sent)) if request.mode != "shared" else []
        value = function(*args, **kwargs)
        if before and before != (after := list(map(snapshot, sent))):
            reply["changed"] = [i for i, old in enumerate(before) if old != after[i]]
        return pickle.dumps(value) if request.pickled else value

    def _call_back(
        self, op: Operation, target: object, name: str = "", args: Any = (), kwargs: Any = None
    ) -> Any:
        """Have the owner do something with an object of its own, and answer it meanwhile."""
        link = self._link
        with self._turn, link.using("copies" if link.reading else link.mode):
            left, touched = _set_timer(0), set(fake_modules.touched)
            wanted = (op, target, name, tuple(args), tuple((kwargs or {}).items()))
            self._send(wanted, {"callback": link.mode})
            while not isinstance(message := receive(self._incoming), Answer):
                self._answer(message)
            value, _ = link.decode(message.packed)
            fake_modules.touched.update(touched)
            _set_timer(left)
        if message.raised:
            raise value
        return value

    def _borrower(self, name: str) -> Callable[..., Any]:
        def borrowed(*args: object, **kwargs: object) -> Any:
            if kwargs:  # the parameters may have been renamed, so go by their places
                with suppress(KeyError, TypeError, ValueError):
                    bound = signature(self._replaced[name]).bind(*args, **kwargs)
                    args, kwargs = bound.args, bound.kwargs
            listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            with self._link.using("values"):
                self._send([listed, kwargs], {"borrow": name})
            result, error = receive(self._incoming)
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

    def _out_of_time(self, _: int, frame: FrameType | None) -> None:
        refund, self._refunded = self._output.seconds - self._refunded, self._output.seconds
        if refund < _LEAST_REFUND:
            self._stop("time", frame)
        _set_timer(refund)

    def _stop(self, limit: str, frame: FrameType | None) -> NoReturn:
        """Exit rather than raise: a bare `except` in a loop would swallow an exception."""
        with self._link.using("values"):
            self._send(None, {"limit": limit, "line": _own_line(frame)})
        _exit(0)

    def _send(self, value: object, reply: Fields) -> None:
        if output := self._output.take():
            reply["output"] = output
        try:
            message = self._link.encode(value, reply)
        except Exception:
            with self._link.using("values"):
                message = self._link.encode(None, {"limit": "size"})
        data = wire.frame(message)
        while data:
            data = data[write(self._outgoing, data) :]


def receive(incoming: BinaryIO) -> Any:
    """Return the owner's next message. When the owner has gone, so does this process."""
    size = int.from_bytes(incoming.read(wire.HEADER_BYTES) or _exit(0), "big")
    return loads(incoming.read(size))


def _own_line(frame: FrameType | None) -> int | None:
    """The line that the innermost frame of the submission is on."""
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _set_timer(seconds: float) -> float:
    """Start or, with 0, stop the time limit. Returns what was left of the previous one."""
    return signal.setitimer(signal.ITIMER_PROF, seconds)[0] if sys.platform != "win32" else 0.0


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
        "message": message[:_MESSAGE_LENGTH].encode(errors="replace").decode(),
        "lines": lines[-5:],
    }
