"""Sends requests to a worker. The process that does this is the worker's owner."""

import time
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import cloudpickle
import msgspec
from numpy import ndarray

from nearbayes.locale import tr
from nearbayes.sandbox import objects, wire
from nearbayes.sandbox.processes import POLL_SECONDS, Process, SandboxError, request
from nearbayes.sandbox.protocol import Call, Limit, Reply, Request, Run
from nearbayes.sandbox.scratch import Scratch
from nearbayes.sandbox.watchdog import Watchdog

Service = Callable[[list[Any]], Reply]
"""Does something for a worker, which chooses the arguments.

The worker gets the reply's value and is charged its seconds. A limit ends the worker.
"""

_START_SECONDS = 60.0
_SECONDS_PER_SERVICE = 1e-4


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends a test's own function as its code, so that a worker never calls back into a test."""

    def reducer_override(self, item: Any) -> Any:
        """NumPy's own pickle of a small array takes several times as long to write and to read."""
        if type(item) is ndarray and item.dtype.kind in "biuf" and item.flags.carray and item.size:
            return ndarray, (item.shape, item.dtype.str, bytearray(item.data))
        is_ours = item is ndarray or item is Call or item is Run
        return NotImplemented if is_ours else super().reducer_override(item)


class Worker:
    """A process that runs untrusted code. `seconds` is processor time.

    Every request gets a `Reply`, whatever the code does. After one with a `limit`, it is dead.
    Its folder is removed with it, if it `owns` that.
    """

    def __init__(self, process: Process, scratch: Scratch, megabytes: int, owns: bool) -> None:
        self._process, self.scratch, self._megabytes, self._owns = process, scratch, megabytes, owns
        self.folder = Path(scratch.path)
        self.services: dict[str, Service] = {}
        self.alive, self.exit_code = True, 0
        self._buffer = bytearray()
        self._watch_afresh()
        if self._send_and_wait(b"", _START_SECONDS, wire.MAX_BYTES, None).limit:
            self.close()
            raise SandboxError(tr("a worker could not start"))

    def run(self, source: str, *, seconds: float) -> Reply:
        return self.ask(Run(seconds, source))

    def call(self, function: str | Callable[..., Any], *args: object, seconds: float) -> Reply:
        return self.ask(Call(seconds, function, args))

    def ask(self, message: Request, remote: Callable[..., Any] | None = None) -> Reply:
        """Return the reply to a request. `remote` makes what stands for the worker's objects."""
        if not self.alive:
            return Reply(limit="crash")
        seconds, charged = message.seconds, 0.0
        max_bytes = message.max_bytes if isinstance(message, Call) else wire.MAX_BYTES
        self._watch_afresh()
        _Pickler(data := BytesIO()).dump(message)
        reply = self._send_and_wait(wire.frame(data.getvalue()), seconds, max_bytes, remote)
        while reply.service and not reply.limit:
            service = self.services.get(reply.service)
            done = service(reply.value) if service and type(reply.value) is list else None
            charged += (done.seconds if done else 0) + _SECONDS_PER_SERVICE
            if not done or done.limit or charged > seconds:
                reply = Reply(limit=(done.limit or "time") if done else "crash")
            else:
                reply = self._send_and_wait(request(done.value), seconds, max_bytes, remote)
        if not reply.limit and self.scratch.has_filled():
            reply = Reply(limit="disk")
        if reply.limit and self.alive:
            self.close()
            reply.limit = "exit" if reply.limit == "crash" and self.exit_code >= 0 else reply.limit
        return reply

    def close(self) -> None:
        """End the process, if it still runs."""
        if not self.alive:
            return
        self.alive = False
        try:
            self.exit_code = self._process.end()
        finally:
            if self._owns:
                self.scratch.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _watch_afresh(self) -> None:
        self._watchdog: Watchdog | None = None
        self._next_look = time.monotonic() + POLL_SECONDS

    def _send_and_wait(
        self, data: bytes, seconds: float, max_bytes: int, remote: Callable[..., Any] | None
    ) -> Reply:
        try:
            self._process.send(data)
        except OSError:
            return Reply(limit="crash")
        buffer = self._buffer
        while True:
            if buffer:
                size = int.from_bytes(buffer[: wire.HEADER_BYTES], "big")
                if size > max_bytes:
                    return Reply(limit="crash")
                if len(buffer) >= (end := wire.HEADER_BYTES + size):
                    message = bytes(buffer[wire.HEADER_BYTES : end])
                    del buffer[:end]
                    return _parse(message, max_bytes, remote)
            chunk = self._process.receive()
            if chunk == b"":
                return Reply(limit="crash")
            buffer += chunk or b""
            if time.monotonic() >= self._next_look and (limit := self._look(seconds)):
                return Reply(limit=limit)

    def _look(self, seconds: float) -> Limit | None:
        self._next_look = time.monotonic() + POLL_SECONDS
        if not self._watchdog:
            self._watchdog = Watchdog(self._process.pid, self.scratch, seconds, self._megabytes)
        return self._watchdog.exceeded()


def _parse(message: bytes, max_bytes: int, remote: Callable[..., Any] | None) -> Reply:
    try:
        reply = msgspec.convert(objects.decode(message, max_bytes, remote), Reply)
    except wire.WireError:
        return Reply(limit="size")
    except (msgspec.ValidationError, UnicodeError):
        return Reply(limit="crash")
    reply.size = len(message)
    if not reply.seconds >= 0:  # also NaN
        reply.seconds = 0.0
    return reply
