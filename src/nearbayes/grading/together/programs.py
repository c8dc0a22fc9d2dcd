"""Lets a test start Python on the homework. Another confined worker runs it, in the same folder.

The program gets all of its input at once, when the test first waits for it or reads from it.
"""

import io
import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
import traceback
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from nearbayes.sandbox.worker import server

_REAL = subprocess.Popen
_PYTHON = re.compile(r"python[\d.]*|py")


class Popen:
    """Takes the place of `subprocess.Popen`. Any other program than Python is left to that."""

    def __new__(cls, args: Any, *more: Any, **options: Any) -> Any:
        words = _words(args, options.get("shell", False))
        return super().__new__(cls) if words else _REAL(args, *more, **options)

    def __init__(self, args: Any, **options: Any) -> None:
        self.args, self.pid, self._options = args, os.getpid(), options
        self.returncode: int | None = None
        self._is_text = any(map(options.get, ("text", "universal_newlines", "encoding", "errors")))
        self._folder = tempfile.TemporaryDirectory()
        self._files = [str(Path(self._folder.name, name)) for name in ("in", "out", "err")]
        for file in self._files:
            Path(file).touch()
        self._opened = ExitStack()
        self._readers: dict[int, IO[Any]] = {}
        self.stdin = self._open(0, "w") if options.get("stdin") == subprocess.PIPE else None

    @property
    def stdout(self) -> IO[Any] | None:
        return self._reader(1, "stdout")

    @property
    def stderr(self) -> IO[Any] | None:
        return self._reader(2, "stderr")

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        if input and self.stdin:
            self.stdin.write(input)
        self.wait()
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def wait(self, timeout: float | None = None) -> int:
        """Run the program, if it has not run. The test's own time limit holds for it."""
        if self.returncode is None:
            options, files = self._options, list(self._files)
            if self.stdin:
                self.stdin.close()
            elif (given := _descriptor(options.get("stdin"), 0)) is not None:
                Path(files[0]).write_bytes(io.FileIO(given, closefd=False).readall())
            if options.get("stderr") == subprocess.STDOUT:
                files[2] = files[1]
            words = _words(self.args, options.get("shell", False))
            folder = str(Path(options.get("cwd") or ".").absolute())
            environment = dict(options.get("env") or os.environ)
            if (code := server.ask("python", words, folder, environment, files)) is None:
                self.returncode = 1
                raise PermissionError("homework cannot start programs")
            self.returncode = int(code)
            for number, name in ((1, "stdout"), (2, "stderr")):
                if (given := _descriptor(options.get(name), number)) is not None:
                    os.write(given, Path(self._files[number]).read_bytes())
        return self.returncode

    poll = wait

    def kill(self) -> None:
        self.returncode = -9 if self.returncode is None else self.returncode

    terminate = kill

    def __enter__(self) -> "Popen":
        return self

    def __exit__(self, *exception: object) -> None:
        self.wait()
        self._opened.close()
        self._folder.cleanup()

    def _reader(self, number: int, name: str) -> IO[Any] | None:
        if self._options.get(name) == subprocess.PIPE and number not in self._readers:
            self.wait()
            self._readers[number] = self._open(number, "r")
        return self._readers.get(number)

    def _open(self, number: int, mode: str) -> IO[Any]:
        text: dict[str, Any] = {key: self._options.get(key) for key in ("encoding", "errors")}
        file = Path(self._files[number]).open(mode + "b" * (not self._is_text), **text)  # noqa: SIM115
        return self._opened.enter_context(file)


def run_python(words: list[str], folder: str, environment: dict[str, str], files: list[str]) -> int:
    """Do what `python` does with these arguments, in a new worker, and return its exit code."""
    for number, file in enumerate(files):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, encoding="utf-8", closefd=False)  # noqa: SIM115
        for number, mode in enumerate("rww")
    )
    server.leave_python_alone()
    os.chdir(folder)
    os.environ.update(environment)
    sys.path[:1] = [folder, *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    try:
        _run(words)
    except SystemExit as leaving:
        if not isinstance(leaving.code, int | None):
            print(leaving.code, file=sys.stderr)
        return (leaving.code or 0) % 256 if isinstance(leaving.code, int | None) else 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def _run(words: list[str]) -> None:
    while words[0].startswith("-") and not re.fullmatch(r"-\w*[cm]", words[0]):
        words = words[2 if words[0] in ("-W", "-X") else 1 :]
    if not words[0].startswith("-"):
        sys.argv, sys.path[0] = words, str(Path(words[0]).absolute().parent)
        runpy.run_path(words[0], run_name="__main__")
    elif words[0].endswith("m"):
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = ["-c", *words[2:]]
        exec(words[1], {"__name__": "__main__"})


def _words(args: Any, shell: bool) -> list[str]:
    """Return the arguments for Python, if the command starts it and needs no shell."""
    words = list(map(os.fsdecode, [args] if isinstance(args, str | os.PathLike) else args))
    words = shlex.split(words[0]) if shell else words
    if not words or (shell and re.search(r"[|<>;&`]", "".join(words))):
        return []
    if words[0].endswith(".py"):
        return words
    return words[1:] if words[0] == sys.executable or _PYTHON.fullmatch(Path(words[0]).name) else []


def _descriptor(stream: Any, own: int) -> int | None:
    """Return the descriptor that an argument of `Popen` names, if it names one."""
    number = own if stream is None else stream if isinstance(stream, int) else stream.fileno()
    return number if number >= 0 else None
