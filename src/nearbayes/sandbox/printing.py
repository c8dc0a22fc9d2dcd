"""Collects what homework prints during a call, at no cost to its time limit."""

import builtins
import io
import sys
from contextlib import suppress
from time import process_time
from typing import Any

# A private copy for the functions below: the code under test may patch the real builtins.
globals()["__builtins__"] = dict(vars(builtins))


class PrintCapture:
    """Replaces the standard streams. It keeps the first `room` bytes, and drops the rest.

    `seconds` is the processor time that `print` has taken.
    """

    def __init__(self) -> None:
        self.room, self.seconds = 0, 0.0
        self._written = bytearray()
        self._streams = [
            io.TextIOWrapper(_Sink(self, name), "utf-8", "replace", "\n", write_through=True)
            for name in ("stdout", "stderr")
        ]
        sys.stdout, sys.stderr = self._streams

    def print(self, *values: object, file: Any = None, **options: Any) -> None:
        """Formats nothing that would be dropped: printing an array costs more than most tasks."""
        if (file or sys.stdout) not in (*self._streams, sys.__stdout__, sys.__stderr__):
            print(*values, file=file, **options)
        elif self.room > 0:
            started = process_time()
            try:
                print(*values, file=file, **options)
            finally:
                self.seconds += process_time() - started

    def display(self, *values: object, **options: Any) -> None:
        self.print(*values, sep="\n")

    def add(self, data: bytes) -> None:
        self._written += data[: max(self.room, 0)]
        self.room -= len(data)

    def take(self) -> str:
        """Return what has been printed, and start afresh."""
        if sys.stdout is not self._streams[0]:  # homework has wrapped it
            with suppress(Exception):
                sys.stdout.flush()
        written, self._written = self._written, bytearray()
        return written.decode(errors="replace")


class _Sink(io.RawIOBase):
    def __init__(self, output: PrintCapture, name: str) -> None:
        self._output, self.name = output, name

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._output.add(bytes(data))
        return len(data)

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        """Stay open for the next call."""
