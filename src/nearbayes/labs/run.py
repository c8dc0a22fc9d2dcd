"""One run of a script in a worker: its output so far, its time limit, and stopping it."""

import re
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import msgspec
import psutil

from nearbayes.labs import recording
from nearbayes.labs.data import Dataset
from nearbayes.labs.output import Block, Paragraph, Printed, ScriptError, ShownTable
from nearbayes.labs.script import MAX_ERROR, short_stack
from nearbayes.locale import tr
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.protocol import Reply
from nearbayes.sandbox.workers import Sandbox
from nearbayes.text import Language, Text

MAX_BLOCKS = 100
MAX_CELLS = 20_000
POLL_SECONDS = 0.05
SPARE_SECONDS = 5  # the sandbox's own limit comes later than ours, which knows the line

STOPPED = tr("You stopped it.")
TOO_SLOW = tr("It was stopped after {seconds:g} seconds. Look for a loop that never ends.")
ENDED = tr("It ended the interpreter, or crashed it.")
TOO_LARGE = tr("Its output is too large to show.")
LIMITS = {
    "time": TOO_SLOW,
    "waiting": TOO_SLOW,
    "memory": tr("It ran out of memory."),
    "disk": tr("It wrote too many or too large files."),
    "threads": tr("It started too many threads."),
    "size": TOO_LARGE,
}


@dataclass(frozen=True)
class Script:
    """The code to run, the `files` of its folder, and its limits."""

    source: str
    filename: str
    language: Language
    seconds: float
    megabytes: int = 1024
    files: dict[str, bytes] = field(default_factory=dict)
    datasets: dict[str, Dataset] = field(default_factory=dict)


class ScriptRun:
    """One thread calls `execute`. Any thread may call `blocks` and `stop` meanwhile."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.started = False
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._output: BinaryIO | None = None
        self._recorded = b""
        self._cause: Text | None = None
        self._lines: list[int] = []

    def stop(self) -> None:
        self._stopping.set()
        if not self.started:
            self._cause = STOPPED

    def blocks(self) -> list[Block]:
        """Return what the script has shown so far."""
        language = self.script.language
        blocks = _parse(self._read(), language)
        if self._cause:
            cause = self._cause.format(seconds=self.script.seconds)
            blocks.append(ScriptError(cause[language], self._lines))
        return blocks

    def execute(self, sandbox: Sandbox) -> None:
        script, names = self.script, (recording.OUTPUT_FILE, recording.STACK_FILE)
        files = script.files | dict.fromkeys(names, b"")
        with sandbox.worker(megabytes=script.megabytes, files=files) as worker:
            worker.run(f"from {recording.__name__} import *", seconds=SPARE_SECONDS)
            if not (place := worker.call("pid_and_folder", seconds=SPARE_SECONDS).value):
                raise SandboxError(tr("a worker could not start"))
            pid, folder = place
            with (
                Path(folder, names[0]).open("rb") as output,
                Path(folder, names[1]).open("rb") as stack,
            ):
                self._output, self.started = output, True
                finished = threading.Event()
                watcher = threading.Thread(
                    target=self._watch, args=(psutil.Process(pid), stack, finished)
                )
                watcher.start()
                try:
                    arguments = (script.source, script.filename, script.language, script.datasets)
                    seconds = script.seconds + SPARE_SECONDS
                    reply = worker.call("record_script", *arguments, seconds=seconds)
                finally:
                    finished.set()
                    watcher.join()
                    self._read(last=True)
                self._lines = _lines_in(stack, script.filename)
                self._cause = self._cause or why_it_failed(reply)

    def _read(self, last: bool = False) -> bytes:
        with self._lock:
            if self._output:
                self._recorded += self._output.read(2 * recording.MAX_BYTES - len(self._recorded))
            if last:
                self._output = None
            return self._recorded

    def _watch(self, process: psutil.Process, stack: BinaryIO, finished: threading.Event) -> None:
        """End the worker on `stop` or at the limit. Sleep counts; waiting for a core does not."""
        slept = used = 0.0
        with suppress(psutil.NoSuchProcess):
            while not finished.wait(POLL_SECONDS):
                before, used = used, sum(process.cpu_times()[:2])
                if used == before and (not psutil.LINUX or process.status() == "sleeping"):
                    slept += POLL_SECONDS
                if self._stopping.is_set() or used + slept > self.script.seconds:
                    self._cause = STOPPED if self._stopping.is_set() else TOO_SLOW
                    _request_stack(process, stack, self.script.filename)
                    process.kill()
                    return


def why_it_failed(reply: Reply) -> Text | None:
    """Return the limit or the error that ended a call. The text may have a `seconds` field."""
    if reply.limit:
        return LIMITS.get(reply.limit, ENDED)
    if reply.error:
        return Text.verbatim(str(reply.error).replace("{", "{{").replace("}", "}}"))
    return None


def _request_stack(process: psutil.Process, stack: BinaryIO, filename: str) -> None:
    """Have the worker write out its stack until that has a line. A loop's jump back has none."""
    if sys.platform == "win32":
        return
    for _ in range(10):
        for number in (signal.SIGUSR1, signal.SIGUSR2):
            process.send_signal(number)
            time.sleep(POLL_SECONDS)
        if _lines_in(stack, filename):
            return


def _lines_in(stack: BinaryIO, filename: str) -> list[int]:
    stack.seek(0)
    name = re.escape(filename.encode("ascii", "backslashreplace"))
    found = re.findall(rb'File "%s", line (\d{1,7}) ' % name, stack.read(2**16))
    return short_stack([int(line) for line in found])


def _parse(recorded: bytes, language: Language) -> list[Block]:
    """Decode the whole lines of a worker's output file, and cut them down to what a page holds."""
    try:
        records = msgspec.json.Decoder(Block).decode_lines(recorded.rpartition(b"\n")[0])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return [ScriptError(ENDED[language])]
    failures = [block for block in records if isinstance(block, ScriptError)]
    blocks: list[Block] = []
    for kind, group in groupby(records, type):
        if kind is Printed:
            blocks.append(Printed("".join(b.text for b in group if isinstance(b, Printed))))
        elif kind is not ScriptError:
            blocks += group
    if len(blocks) > MAX_BLOCKS:
        blocks[MAX_BLOCKS:] = [Paragraph(recording.CUT[language])]
    rows = (row for b in blocks if isinstance(b, ShownTable) for row in (b.header, *b.rows))
    if sum(1 + len(row) for row in rows) > MAX_CELLS:
        return [ScriptError(TOO_LARGE[language])]
    return [*blocks, *(ScriptError(f.text[:MAX_ERROR], short_stack(f.lines)) for f in failures[:1])]
