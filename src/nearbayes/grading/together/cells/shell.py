"""The IPython shell inside a worker. The fork server builds it once, on importing this module."""

# mypy: allow-untyped-calls

import builtins
import linecache
import os
import random
import re
import sqlite3
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import nullcontext, suppress
from types import FrameType
from typing import Any

import msgspec
import numpy
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from msgspec.structs import replace
from traitlets.config import Config

from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.together.cells import capture, stand_in
from nearbayes.grading.together.cells.capture import recorder
from nearbayes.grading.together.cells.outcome import MAX_TEXT, CellError, Frame, Outcome, Output
from nearbayes.grading.together.hooks import Hooks
from nearbayes.grading.together.watch import Definition, watcher
from nearbayes.sandbox import importing
from nearbayes.sandbox.interrupts import Interrupted, within
from nearbayes.sandbox.worker import describe

if sys.platform == "linux":
    import resource

_CELL = re.compile(r"<cell (\d+)-")
_SCRIPTS = ("script", "sh", "bash", "cmd", "perl", "ruby", "python", "python2", "python3", "pypy")
_IDLE_MAGICS = "autoreload aimport autosave clear less more man connect_info qtconsole"
_MAX_FRAMES = 12


class _Running:
    """The state of the cell that is running."""

    def __init__(self, position: int = 0, seconds: float = 0, has_shell: bool = False) -> None:
        self.position, self.seconds, self.has_shell = position, seconds, has_shell
        self.outcome = Outcome()


_running = _Running()
_homework: set[str] = set()
_is_recorded = False


class _Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {_running.position}-{hash(transformed_code) % 10**6}>"


class _Shell(InteractiveShell):
    """Differs from a kernel's shell in running no other program, and in its short tracebacks."""

    def init_display_formatter(self) -> None:
        self.display_formatter = capture.Formatter(parent=self)

    def init_virtualenv(self) -> None:
        pass

    def enable_gui(self, gui: object = None) -> None:
        pass

    def enable_matplotlib(self, gui: object = None) -> Any:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, cmd: str) -> None:
        if _may_run_program("line"):
            self.system_piped(cmd)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        if _may_run_program("line"):
            return super().getoutput(cmd, split, depth + 1)
        return SList() if split else ""

    def showtraceback(self, *args: object, **kwargs: object) -> None:
        if error := sys.exception():
            recorder.add(Output("error", _traceback(error)))

    showsyntaxerror = showindentationerror = showtraceback

    # IPython would keep a second, unlimited copy of all output, and format each traceback twice.
    def _tee(self, channel: str) -> Any:
        return nullcontext()

    def _format_exception_for_storage(self, *args: object, **kwargs: object) -> dict[str, Any]:
        return {}


def start(
    seed: int,
    stand_in_for: str,
    prelude: str,
    homework: set[str],
    is_recorded: bool,
    replay: Replay | None,
) -> None:
    """Make this worker like the kernel that `nbgrader autograde` or otter starts.

    `homework` has the names that the source's answers define.
    """
    global _homework, _is_recorded
    _homework, _is_recorded, watcher.replay, watcher.locate = homework, is_recorded, replay, _locate
    importing.modules.update({"": importing.unfinished[0], "__main__": _shell.user_module})
    if stand_in_for:
        stand_in.install(stand_in_for)
        _shell.register_magic_function(_question, "cell", "question")
        _shell.events.register("pre_run_cell", lambda info: _before_cell(info.raw_cell, prelude))
    recorder.watch_descriptor()
    vars(builtins).update(_BUILTINS)
    vars(time).update(sleep=_sleep)
    warnings.filters = [f for f in warnings.filters if f != ("ignore", None, Warning, None, 0)]
    warnings.filterwarnings("default", category=DeprecationWarning, module="__main__")
    sys.stdout, sys.stderr = capture.Stream("stdout"), capture.Stream("stderr")
    sys.path.remove(tempfile.gettempdir())  # in a kernel, it comes after the standard library
    packages = (index for index, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(packages, 0), tempfile.gettempdir())
    random.seed(seed)
    numpy.random.seed(seed % 2**32)


def run_cell(code: str, position: int, seconds: float, test: str, has_shell: bool) -> Any:
    """Run one cell, and return its `Outcome` as plain data. If it is a `test`, that is its task."""
    global _running
    _running = _Running(position, seconds, has_shell)
    outcome, started = _running.outcome, time.process_time()
    recorder.clear()
    watcher.start(test)
    hooks = Hooks(_homework)
    if test:
        _shell.ast_transformers.append(hooks)
    with within(seconds, _interrupt):
        result = _shell.run_cell(code, store_history=True)
    if hooks in _shell.ast_transformers:
        _shell.ast_transformers.remove(hooks)
    error = result.error_before_exec if result.error_in_exec is None else result.error_in_exec
    if error is not None:
        outcome.failure = _failure(error)
        if isinstance(error, MemoryError):
            outcome.limit = "memory"
            traceback.clear_frames(error.__traceback__)
    if test:
        _end_test(outcome, code, result.result)
    outcome.outputs = recorder.written_to_descriptor() + recorder.outputs
    outcome.seconds += time.process_time() - started
    if sys.platform == "linux":
        outcome.megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return msgspec.to_builtins(outcome, builtin_types=[bytes])


def finish() -> Any:
    """Return the audit's findings. From now on, the homework may be asked questions."""
    global _running
    _running = _Running()
    return watcher.audit.findings()


def warm_up(code: str) -> None:
    """Run a cell before the fork, for the sake of its imports and caches, and then forget it."""
    run_cell(code, 0, 0, test="", has_shell=False)
    _shell.reset(new_session=True)
    # pyplot would draw each figure after a cell, before the inline backend draws it for the output.
    for callback in list(_shell.events.callbacks["post_execute"]):
        if callback.__module__ == "matplotlib.pyplot":
            _shell.events.unregister("post_execute", callback)


def _end_test(outcome: Outcome, code: str, result: Any) -> None:
    if not isinstance(result, (str, bytes)):
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            outcome.number = float(result)
    outcome.uses = watcher.uses if _is_recorded else []
    outcome.is_undecided = bool(watcher.replay and watcher.replay.is_undecided)
    watcher.audit.note_builtins(watcher.test)
    watcher.audit.note_names(watcher.test, code, _shell.user_ns)


def _locate(function: Any) -> Definition | None:
    name = next((name for name in _homework if _shell.user_ns.get(name) is function), None)
    return None if name is None else ("", "") if isinstance(function, type) else ("__main__", name)


def _before_cell(code: str, prelude: str) -> None:
    if not (is_question := code.startswith("%%question")):
        stand_in.checked.clear()
    if is_question or not code.startswith("%%"):
        exec(prelude, _shell.user_ns)


def _question(line: str, text: str) -> None:
    outcome = _running.outcome
    outcome.earned, error, advice = stand_in.run_question(text, _shell.user_ns)
    if error:
        failure = _failure(error.__cause__ or error)
        compared = None if error.__cause__ else (error.got[:MAX_TEXT], error.want[:MAX_TEXT])
        outcome.failure = replace(failure, call=error.source, advice=advice, compared=compared)
        recorder.add(Output("error", _traceback(error)))


def _may_run_program(part: Any) -> bool:
    if not _running.has_shell:
        _running.outcome.skipped = part
    return _running.has_shell


def _script_magic(real: Any) -> Any:
    return lambda line, cell: real(line, cell) if _may_run_program("cell") else None


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Interrupt a cell's own code. If that fails, the worker's limit ends the worker."""
    if any(_CELL.match(caller.f_code.co_filename) for caller, _ in traceback.walk_stack(frame)):
        _running.outcome.limit = "time"
        raise Interrupted


def _sleep(seconds: float) -> None:
    """Count a sleep against the cell's time, and stop at once if it would exceed that."""
    if not _running.seconds:  # no cell is running, and a question need not wait
        return
    if _running.outcome.seconds + seconds > _running.seconds:
        _running.outcome.limit = "waiting"
        raise Interrupted
    _real_sleep(seconds)
    _running.outcome.seconds += seconds


def _frames(error: BaseException) -> list[tuple[str, int]]:
    """Return the traceback's lines that are in cells or in the modules beside the notebook."""
    lines = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((str(error.filename), error.lineno or 1))
    folder = tempfile.gettempdir() + os.sep
    own = [
        (file.removeprefix(folder), line or 1)
        for file, line in lines
        if _CELL.match(file) or file.startswith(folder)
    ]
    return own if len(own) <= _MAX_FRAMES else own[:2] + own[2 - _MAX_FRAMES :]


def _traceback(error: BaseException) -> str:
    lines = [f"{line:>4}  {linecache.getline(file, line).strip()}" for file, line in _frames(error)]
    return "\n".join([*lines, str(describe(error, MAX_TEXT))])


def _failure(error: BaseException) -> CellError:
    frames = tuple(
        Frame(int(cell[1]) if (cell := _CELL.match(file)) else None, file, line)
        for file, line in _frames(error)
    )
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    asserted = type(error) is AssertionError and frames and frames[-1].position == _running.position
    compared = watcher.sides() if asserted else None
    is_external = any(
        isinstance(each, (OSError, ImportError, sqlite3.OperationalError))
        for each in (error, error.__cause__, error.__context__)
    )
    if frames and "google.colab" in linecache.getline(frames[-1].file, frames[-1].line):
        missing, is_external = "", False  # it exists only on Colab, so nobody can install it
    kind, message = type(error).__name__, describe(error, MAX_TEXT).message
    return CellError(kind, message, frames, missing or "", compared, is_external)


def _build() -> _Shell:
    # Libraries such as tqdm look for the second key to learn that they are in a notebook.
    config = Config(HistoryManager=Config(enabled=False), IPKernelApp=Config())
    with tempfile.TemporaryDirectory() as folder:
        shell: _Shell = _Shell.instance(
            config=config,
            ipython_dir=folder,
            compiler_class=_Compiler,
            displayhook_class=capture.ResultHook,
            display_pub_class=capture.Publisher,
        )
    shell.db = {}  # what `%store` and `%cd` would keep in the profile's folder
    assert shell.extension_manager
    shell.extension_manager.load_extension("storemagic")
    shell.extension_manager.loaded.add("autoreload")  # it would read every module's source
    shell.set_hook("show_in_pager", lambda *args, **kwargs: None)
    for name in _IDLE_MAGICS.split():
        shell.register_magic_function(lambda line: None, magic_name=name)
    for name in _SCRIPTS:
        shell.register_magic_function(_script_magic(shell.find_cell_magic(name)), "cell", name)
    return shell


os.environ.update(
    MPLBACKEND="module://matplotlib_inline.backend_inline", NBGRADER_EXECUTION="autograde"
)
sys.setrecursionlimit(3000)  # as in a kernel, where the completer's library raises it
sys.stdout = capture.Stream("stdout")  # a preloaded library may print
_real_sleep = time.sleep
_shell = _build()
_BUILTINS = {
    "print": print,
    "display": vars(builtins)["display"],
    "get_ipython": _shell.get_ipython,
}
warm_up("%time x = [1]\nlen?\ndisplay(x)\nx")
warm_up("assert 0 == 1")
