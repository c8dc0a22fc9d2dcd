"""The worker's half of a run: it runs the script and appends each block to a file at once.

The owner reads that file, so whatever was shown survives a worker that is killed. The owner
applies the limits again, since the script can rewrite all of this.
"""

import builtins
import faulthandler
import io
import os
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import msgspec
import numpy.random

from nearbayes.labs.data import Dataset
from nearbayes.labs.environment import Environment
from nearbayes.labs.output import Block, Paragraph, Printed, ScriptError
from nearbayes.labs.script import run_script
from nearbayes.locale import tr
from nearbayes.submission.ipython import repaired
from nearbayes.text import Language

OUTPUT_FILE, STACK_FILE = ".output", ".stack"
MAX_PRINTED = 50_000
MAX_BYTES = 4 * 2**20
MAX_MAGICS = 50
FAULTHANDLER_FRAMES = 100
CUT = tr("The rest of the output was left out.")

# This module is imported in the fork server, before a worker replaces these for grading.
_REAL_PRINT, _REAL_SLEEP = builtins.print, time.sleep


def pid_and_folder() -> list[Any]:
    """Return this process's id and folder. The owner asks before any untrusted code has run."""
    return [os.getpid(), str(Path.cwd())]


def record_script(
    source: str, filename: str, language: Language, datasets: dict[str, Dataset]
) -> None:
    recorder = _Recorder(_open_and_hide(OUTPUT_FILE), language)
    # These handlers are in C, so they give the line even inside a long call of a library.
    stack = _open_and_hide(STACK_FILE)
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, stack)
        signal.signal(signal.SIGUSR2, lambda _, frame: _write_outer_frames(stack, frame, filename))
    source = _without_magics(source, filename)
    _behave_like_python(source, filename, recorder)
    main = sys.modules["__main__"] = ModuleType("__main__")
    environment = Environment(language, datasets, recorder.show)
    run_script(source, filename, environment, "svg", vars(main))
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join()


class _Recorder(io.RawIOBase):
    """The script's standard output, and the place where its other blocks go."""

    def __init__(self, descriptor: int, language: Language) -> None:
        self._descriptor, self._language = descriptor, language
        self._printed = self._recorded = 0
        self._was_cut = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        text = bytes(data).decode(errors="replace")
        if kept := text[: MAX_PRINTED - self._printed]:
            self._printed += len(kept)
            self.show(Printed(kept))
        if kept != text:
            self._cut()
        return len(data)

    def show(self, block: Block) -> None:
        if isinstance(block, ScriptError):
            block.text = block.text.encode(errors="replace").decode()
        line = msgspec.json.encode(block) + b"\n"
        if self._recorded + len(line) > MAX_BYTES and not isinstance(block, ScriptError):
            self._cut()
        else:
            self._recorded += os.write(self._descriptor, line)

    def _cut(self) -> None:
        if not self._was_cut:
            self._was_cut = True
            os.write(self._descriptor, msgspec.json.encode(Paragraph(CUT[self._language])) + b"\n")


def _write_outer_frames(stack: int, innermost: FrameType | None, filename: str) -> None:
    """Add the script's frames that lie too far out for `faulthandler` to write them."""
    for frame, line in list(traceback.walk_stack(innermost))[FAULTHANDLER_FRAMES:]:
        if frame.f_code.co_filename == filename:
            os.write(stack, f'File "{filename}", line {line} '.encode("ascii", "backslashreplace"))


def _open_and_hide(name: str) -> int:
    """Open a file that the owner has open too, and take it out of the script's folder."""
    descriptor = os.open(name, os.O_WRONLY | os.O_APPEND)
    with suppress(PermissionError):  # Windows keeps a file that is open
        Path(name).unlink()
    return descriptor


def _behave_like_python(source: str, filename: str, output: io.RawIOBase) -> None:
    """Undo what a worker changes for grading, and set up what `python filename` would."""
    vars(builtins).update(print=_REAL_PRINT, display=_REAL_PRINT)
    vars(time).update(sleep=_REAL_SLEEP)
    random.seed()
    numpy.random.seed()
    warnings.resetwarnings()
    for quiet in (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning):
        warnings.simplefilter("ignore", quiet)
    stream: Any = output
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", "\n", write_through=True)
    if (folder := Path(filename).parent).parts:
        folder.mkdir(parents=True, exist_ok=True)
        sys.path.insert(0, str(folder.resolve()))
    Path(filename).write_text(source, encoding="utf-8")
    sys.argv = [filename]


def _without_magics(source: str, filename: str) -> str:
    """Blank the `%` and `!` lines that come with the code of an uploaded notebook."""
    lines = source.split("\n")
    for _ in range(MAX_MAGICS):
        try:
            compile("\n".join(lines), filename, "exec")
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if lines[index].lstrip().startswith(("%", "!")):
                lines[index] = repaired(lines[index])
                continue
        except (ValueError, RecursionError, MemoryError):
            pass  # running the script reports it
        break
    return "\n".join(lines)
