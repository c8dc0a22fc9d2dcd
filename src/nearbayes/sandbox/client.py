"""The owner's side of the sandbox: start workers, send them requests, distrust their replies."""

import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from nearbayes.sandbox import wire
from nearbayes.sandbox.processes import (
    POLL_SECONDS,
    ForkServer,
    Process,
    SandboxError,
    Spawned,
    can_fork,
    request,
)
from nearbayes.sandbox.protocol import Call, Lend, Limit, Reply, Request, Run, Setup, Start, Watch
from nearbayes.sandbox.watchdog import Watchdog, scratch_is_full

# Answers a borrowed call with a reply whose value is a pickle, which only the worker opens.
Lender = Callable[[str, list[Any], dict[str, Any]], Reply]

_START_SECONDS = 60.0
_SECONDS_PER_BORROWED_CALL = 1e-4


class Sandbox:
    """A source of workers that have the `preload` modules imported already.

    Confined workers can read Python and its packages and nothing else. `hidden` names files that
    must stay unreadable even if they lie among those.
    """

    def __init__(
        self,
        preload: Iterable[str] = (),
        *,
        confined: bool = True,
        hidden: Iterable[Path] = (),
        landlock_abi: int | None = None,
    ) -> None:
        secrets = tuple(str(path.resolve()) for path in hidden)
        self._scratch = _scratch_folder()
        self._setup = Setup(tuple(preload), confined, secrets, self._scratch.name, landlock_abi)
        self._fork_server = ForkServer(self._setup) if can_fork() else None

    def worker(
        self,
        *,
        megabytes: int = 1024,
        forbidden: Iterable[str] = (),
        inert: Iterable[str] = (),
        files: Mapping[str, bytes] | None = None,
    ) -> "Worker":
        """Start a worker, with `files` in its folder. Their paths must be safe and relative.

        See `fake_modules` for `forbidden` and `inert` libraries.
        """
        scratch = _scratch_folder(self._scratch.name)
        for name, data in (files or {}).items():
            path = Path(scratch.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        start = Start(scratch.name, megabytes, tuple(forbidden), tuple(inert))
        process = (
            self._fork_server.fork(start) if self._fork_server else Spawned(self._setup, start)
        )
        return Worker(process, scratch, megabytes)

    def close(self) -> None:
        if self._fork_server:
            self._fork_server.close()
        _remove(self._scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Worker:
    """Every request gets a `Reply`, whatever the code does. After one with a `limit`, it is dead.

    `seconds` is processor time.
    """

    def __init__(
        self, process: Process, scratch: tempfile.TemporaryDirectory[str], megabytes: int
    ) -> None:
        self._process, self._scratch, self._megabytes = process, scratch, megabytes
        self._buffer = bytearray()
        self._lenders: dict[str, Lender] = {}
        self._watchdog: Watchdog | None = None
        self._next_look = 0.0
        self.alive = True
        if self._exchange(b"", _START_SECONDS).limit:
            raise SandboxError("a worker could not start")

    def run(
        self, source: str, *, seconds: float, line: int = 1, assigns: tuple[str, ...] = ()
    ) -> Reply:
        return self.ask(Run(seconds, source, line, assigns))

    def call(self, name: str, *args: object, seconds: float) -> Reply:
        return self.ask(Call(seconds, name, args))

    def watch(self, value: dict[str, Any]) -> Reply:
        return self.ask(Watch(_START_SECONDS, value))

    def lend(self, names: Iterable[str], lender: Lender) -> None:
        self._lenders = dict.fromkeys(names, lender)
        self.ask(Lend(_START_SECONDS, tuple(self._lenders)))

    def ask(self, message: Request) -> Reply:
        return self._exchange(request(message), message.seconds)

    def close(self) -> int:
        """End the process, if it still runs, and return its exit code."""
        if not self.alive:
            return 0
        self.alive = False
        try:
            return self._process.end()
        finally:
            _remove(self._scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _exchange(self, data: bytes, seconds: float) -> Reply:
        if not self.alive:
            return Reply(limit="crash")
        self._watchdog = None
        self._next_look = time.monotonic() + POLL_SECONDS
        reply = self._send_and_wait(data, seconds)
        borrowed = 0.0
        while reply.borrow and not reply.limit:
            lender = self._lenders.get(reply.borrow[0])
            answer = lender(*reply.borrow) if lender else Reply(limit="crash")
            borrowed += answer.seconds + _SECONDS_PER_BORROWED_CALL
            if answer.limit or borrowed > seconds:
                reply = Reply(limit=answer.limit or "time")
            else:
                reply = self._send_and_wait(request((answer.value, answer.error)), seconds)
        if not reply.limit and scratch_is_full(self._scratch.name):
            reply = Reply(limit="disk")
        if reply.limit and self.close() >= 0 and reply.limit == "crash":
            reply.limit = "exit"
        return reply

    def _send_and_wait(self, data: bytes, seconds: float) -> Reply:
        try:
            self._process.send(data)
        except OSError:
            return Reply(limit="crash")
        while True:
            size = int.from_bytes(self._buffer[: wire.HEADER_BYTES], "big")
            if size > wire.MAX_BYTES:
                return Reply(limit="crash")
            if len(self._buffer) >= (end := wire.HEADER_BYTES + size):
                message = bytes(self._buffer[wire.HEADER_BYTES : end])
                del self._buffer[:end]
                return _parse(message)
            chunk = self._process.receive()
            if chunk == b"":
                return Reply(limit="crash")
            self._buffer += chunk or b""
            if time.monotonic() >= self._next_look and (limit := self._look(seconds, not chunk)):
                return Reply(limit=limit)

    def _look(self, seconds: float, silent: bool) -> Limit | None:
        self._next_look = time.monotonic() + POLL_SECONDS
        if not self._watchdog:
            pid, scratch = self._process.pid, self._scratch.name
            self._watchdog = Watchdog(pid, scratch, seconds, self._megabytes)
        return self._watchdog.exceeded(silent)


def _scratch_folder(parent: str | None = None) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="nearbayes-", dir=parent, ignore_cleanup_errors=True)


def _remove(scratch: tempfile.TemporaryDirectory[str]) -> None:
    with suppress(RecursionError):  # folders nested deeper than Python can follow
        scratch.cleanup()


def _parse(message: bytes) -> Reply:
    try:
        reply = msgspec.convert(wire.decode(message), Reply)
    except wire.WireError:
        return Reply(limit="size")
    except msgspec.ValidationError:
        return Reply(limit="crash")
    if not reply.seconds >= 0:  # also NaN
        reply.seconds = 0.0
    return reply
