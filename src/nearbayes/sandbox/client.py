"""Sends requests to a worker. The process that does this is the worker's owner."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn, Self

import msgspec
from msgspec.structs import astuple, replace

from nearbayes.locale import tr
from nearbayes.sandbox import exports, wire
from nearbayes.sandbox.callback_guard import kept_to
from nearbayes.sandbox.operations import perform
from nearbayes.sandbox.owner_link import OwnerLink, Pickled, pickled
from nearbayes.sandbox.processes import (
    POLL_SECONDS,
    Process,
    SandboxError,
    request,
)
from nearbayes.sandbox.protocol import (
    Answer,
    Call,
    Lend,
    Limit,
    Mode,
    Reply,
    Request,
    Run,
)
from nearbayes.sandbox.scratch import Scratch
from nearbayes.sandbox.watchdog import Watchdog

# Answers a borrowed call with a reply whose value is a pickle, which only the worker opens.
Lender = Callable[[str, list[Any], dict[str, Any]], Reply]

_START_SECONDS = 60.0
_SECONDS_PER_CALLBACK = 1e-4
_MAX_REQUEST_BYTES = 2**31


class Worker:
    """A process that runs untrusted code. `seconds` is processor time.

    Every request gets a `Reply`, whatever the code does. After one with a `limit`, it is dead.
    """

    def __init__(
        self,
        process: Process,
        scratch: Scratch,
        megabytes: int,
    ) -> None:
        self._process, self._scratch, self._megabytes = process, scratch, megabytes
        self.folder = Path(scratch.path)
        self._buffer = bytearray()
        self._lenders: dict[str, Lender] = {}
        self._watchdog: Watchdog | None = None
        self._next_look = 0.0
        self.link = OwnerLink()
        self.link.ask = _unattended
        self.alive = True
        if self._exchange(b"", _START_SECONDS).limit:
            raise SandboxError(tr("a worker could not start"))

    def run(
        self, source: str, *, seconds: float, line: int = 1, assigns: tuple[str, ...] = ()
    ) -> Reply:
        return self.ask(Run(seconds, source, line, assigns))

    def call(self, name: str, *args: object, seconds: float) -> Reply:
        return self.ask(Call(seconds, name, args))

    def lend(self, names: Iterable[str], lender: Lender) -> None:
        self._lenders = dict.fromkeys(names, lender)
        self.ask(Lend(_START_SECONDS, tuple(self._lenders)))

    def ask(self, message: Request) -> Reply:
        link, outer = self.link, self.link.mode
        if isinstance(message, Call):
            data = self._written(message)
            link.max_bytes, link.mode = message.max_bytes, message.mode
        else:
            data, link.mode = request(message), "values"
        try:
            return self._exchange(data, message.seconds)
        finally:
            link.mode = outer

    def close(self) -> int:
        """End the process, if it still runs, and return its exit code."""
        if not self.alive:
            return 0
        self.alive = False
        try:
            return self._process.end()
        finally:
            self._scratch.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _written(self, call: Call) -> bytes:
        """A call is sent as a tuple. If its arguments are all copies, that is only a pickle."""
        if call.mode != "shared" and call.owner is None:
            data, staying = pickled(astuple(call))
            if not staying:
                return wire.frame(data)
        operands = (call.owner, call.args, tuple(call.kwargs.items()))
        if call.mode == "shared":
            packed = self._packed(operands, "shared")
        else:
            packed = self._packed(Pickled(operands), "copies")
        return request(astuple(replace(call, owner=None, args=(), kwargs={}, packed=packed)))

    def _packed(self, value: object, mode: Mode) -> bytes:
        limit, self.link.max_bytes = self.link.max_bytes, _MAX_REQUEST_BYTES
        try:
            with self.link.using(mode):
                return self.link.encode(value)
        finally:
            self.link.max_bytes = limit

    def _exchange(self, data: bytes, seconds: float) -> Reply:
        if not self.alive:
            return Reply(limit="crash")
        self._watchdog = None
        self._next_look = time.monotonic() + POLL_SECONDS
        reply = self._send_and_wait(data, seconds)
        if reply.borrow or reply.callback:
            reply = self._answer_until_done(reply, seconds)
        elif reply.output:
            self.link.on_output(reply)
        if not reply.limit and self._scratch.is_full():
            reply = Reply(limit="disk")
        if reply.limit and self.close() >= 0 and reply.limit == "crash":
            reply.limit = "exit"
        return reply

    def _answer_until_done(self, reply: Reply, seconds: float) -> Reply:
        """Answer the worker's callbacks and borrowed calls, and return its final reply."""
        charged, callbacks, output = 0.0, 0, []
        while (reply.borrow or reply.callback) and not reply.limit:
            output += reply.output
            self.link.on_output(reply)
            callbacks += not reply.borrow
            watchdog = self._watchdog
            data, answer = self._lend(reply) if reply.borrow else self._call_back(reply)
            self._watchdog = watchdog
            charged += answer.seconds + _SECONDS_PER_CALLBACK
            if answer.limit or charged > seconds or not self.alive:
                reply = Reply(limit=answer.limit or "time")
            else:
                reply = self._send_and_wait(data, seconds)
        self.link.on_output(reply)
        reply.seconds += callbacks * _SECONDS_PER_CALLBACK
        reply.output = output + reply.output
        return reply

    def _lend(self, wanted: Reply) -> tuple[bytes, Reply]:
        lender = self._lenders.get(wanted.borrow or "")
        match wanted.value:
            case [list(args), dict(kwargs)] if lender and wanted.borrow:
                answer = lender(wanted.borrow, args, kwargs)
                return request((answer.value, answer.error)), answer
        return b"", Reply(limit="crash")

    def _call_back(self, wanted: Reply) -> tuple[bytes, Reply]:
        """Do what the worker asks with an object that a test gave it, if that is allowed."""
        __tracebackhide__ = True
        link, raised = self.link, False
        try:
            op, target, name, args, keywords = wanted.value
            if not (link.is_ours(target) and exports.allows(op, target, name, args)):
                raise AttributeError(f"{type(target).__name__!r} object has no attribute {name!r}")
            with kept_to(self.folder):
                value = perform(op, target, name, args, dict(keywords))
        except (Exception, SystemExit) as error:
            value, raised = error, True
        except BaseException:  # the test is over, and the worker would wait for ever
            self.close()
            raise
        return request(Answer(self._packed(value, wanted.callback or "copies"), raised)), Reply()

    def _parse(self, message: bytes) -> Reply:
        try:
            value, fields = self.link.decode(message)
            reply = msgspec.convert(fields, Reply)
        except wire.WireError:
            return Reply(limit="size")
        except msgspec.ValidationError:
            return Reply(limit="crash")
        reply.value, reply.size = value, len(message)
        if not reply.seconds >= 0:  # also NaN
            reply.seconds = 0.0
        return reply

    def _send_and_wait(self, data: bytes, seconds: float) -> Reply:
        try:
            self._process.send(data)
        except OSError:
            return Reply(limit="crash")
        buffer = self._buffer
        while True:
            if buffer:
                size = int.from_bytes(buffer[: wire.HEADER_BYTES], "big")
                if size > self.link.max_bytes:
                    return Reply(limit="crash")
                if len(buffer) >= (end := wire.HEADER_BYTES + size):
                    message = bytes(buffer[wire.HEADER_BYTES : end])
                    del buffer[:end]
                    return self._parse(message)
            chunk = self._process.receive()
            if chunk == b"":
                return Reply(limit="crash")
            buffer += chunk or b""
            if time.monotonic() >= self._next_look and (limit := self._look(seconds, not chunk)):
                return Reply(limit=limit)

    def _look(self, seconds: float, silent: bool) -> Limit | None:
        self._next_look = time.monotonic() + POLL_SECONDS
        if not self._watchdog:
            self._watchdog = Watchdog(self._process.pid, self._scratch, seconds, self._megabytes)
        return self._watchdog.exceeded(silent)


def _unattended(*request: object) -> NoReturn:
    raise AttributeError("only a check can use a student's object")
