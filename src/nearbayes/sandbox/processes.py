"""Starts and ends worker processes: through a fork server or, without fork, by spawning."""

import os
import pickle
import queue
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from nearbayes.locale import tr
from nearbayes.sandbox import wire
from nearbayes.sandbox.protocol import Setup, Start
from nearbayes.text import Text, UserError

POLL_SECONDS = 0.05
_CHUNK = 2**16

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "KMP_AFFINITY": "disabled",  # or MKL's OpenMP aborts when it may not pin its thread
    "JOBLIB_MULTIPROCESSING": "0",  # so that `n_jobs` needs no new process
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the address-space limit
    "MPLBACKEND": "Agg",
}
# All that a confined worker learns of our environment: what Python and BLAS need to start.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "OPENBLAS_CORETYPE")


class SandboxError(UserError):
    """The sandbox itself failed, through no fault of the code in it."""

    def __init__(self, cause: str | Text) -> None:
        stopped = tr(
            "Grading stopped: {cause}. Check the machine's free memory and disk, and try again."
        )
        super().__init__(stopped.format(cause=cause))
        self.args = (cause,)  # so that it crosses between processes unchanged


class Process(Protocol):
    pid: int

    def send(self, data: bytes) -> None:
        """Raises `OSError` if the process has stopped reading."""

    def receive(self) -> bytes | None:
        """Some bytes; None if there were none for `POLL_SECONDS`; empty at the end."""

    def end(self) -> int:
        """Kill it, and return its exit code."""


def request(message: object) -> bytes:
    return wire.frame(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


def can_fork() -> bool:
    """Whether to fork. On macOS, forking after the system's BLAS has loaded is not safe."""
    return sys.platform == "linux" and hasattr(os, "fork")


def _launch(setup: Setup, *control: int, stdout: int) -> subprocess.Popen[bytes]:
    """Start `fork_server`, and send it the setup. Without a `control` socket it is a worker."""
    inherited = {k: v for k, v in os.environ.items() if k in _INHERITED or not setup.confined}
    # The current folder may hold homework that is named like a library.
    engine = str(Path(__file__).parents[2])
    search_path = [path for path in sys.path if path == engine or path not in ("", str(Path.cwd()))]
    search_path.append(engine)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "nearbayes.sandbox.fork_server", *map(str, control)],
        env={**inherited, **_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(search_path)},
        start_new_session=True,  # Ctrl-C is for the owner, who then closes the connection
        stdin=subprocess.PIPE,
        stdout=stdout,
        pass_fds=control,
    )
    assert process.stdin
    process.stdin.write(request(setup))
    return process


class ForkServer:
    """The owner's handle on a fork server, which imports its libraries in the background."""

    def __init__(self, setup: Setup) -> None:
        self._control, theirs = socket.socketpair()
        self._warm, self._lock = False, threading.Lock()
        with theirs:
            self._process = _launch(setup, theirs.fileno(), stdout=subprocess.DEVNULL)
        assert self._process.stdin
        self._process.stdin.close()

    def fork(self, start: Start) -> Process:
        ours, theirs = socket.socketpair()
        with theirs:
            return _Forked(self, self.ask(start, theirs.fileno()), ours)

    def ask(self, message: Start | int, *descriptors: int) -> int:
        try:
            with self._lock:
                socket.send_fds(self._control, [pickle.dumps(message)], descriptors)
                answer = self._control.recv(4)
            if answer:
                self._warm = True
                return int.from_bytes(answer, "big", signed=True)
        except OSError:
            pass
        raise SandboxError(tr("the process that starts workers has ended"))

    def close(self) -> None:
        if not self._warm:
            self._process.kill()
        with suppress(OSError), self._control:
            self._control.shutdown(socket.SHUT_RDWR)  # it then ends its workers, and itself
        self._process.wait()


class _Forked:
    def __init__(self, fork_server: ForkServer, pid: int, connection: socket.socket) -> None:
        self.pid = pid
        self._fork_server, self._connection = fork_server, connection
        # Python's own time-out would cost a `poll` before each read and each write.
        connection.setblocking(True)
        time_out = struct.pack("ll", 0, int(POLL_SECONDS * 1e6))
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            connection.setsockopt(socket.SOL_SOCKET, option, time_out)

    def send(self, data: bytes) -> None:
        patience = 600
        while data:
            try:
                data = data[self._connection.send(data) :]
            except BlockingIOError:
                if (patience := patience - 1) == 0:
                    raise

    def receive(self) -> bytes | None:
        try:
            return self._connection.recv(_CHUNK)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def end(self) -> int:
        with self._connection:
            return self._fork_server.ask(self.pid)


class Spawned:
    """A worker that was started as a new interpreter.

    A thread does the reading, because Windows cannot wait on a pipe with a timeout.
    """

    def __init__(self, setup: Setup, start: Start) -> None:
        self._process = _launch(setup, stdout=subprocess.PIPE)
        self.pid = self._process.pid
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=wire.MAX_BYTES // _CHUNK)
        threading.Thread(target=self._read, daemon=True).start()
        self.send(request(start))

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while chunk := os.read(pipe.fileno(), _CHUNK):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def send(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def receive(self) -> bytes | None:
        try:
            return self._chunks.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return None

    def end(self) -> int:
        assert self._process.stdin
        self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        return self._process.wait()
