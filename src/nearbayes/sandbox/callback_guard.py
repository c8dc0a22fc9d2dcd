"""Keeps a test's callback to the worker's own folder while homework is calling it.

A callback runs in the owner, which is not confined, with arguments that the homework chose. A spy
such as `patch("builtins.open", wraps=open)` would otherwise open any file for it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from nearbayes.sandbox.exports import is_library

# Python's audit events that name paths, each with how many of its first arguments do.
_WITH_PATHS = {
    **dict.fromkeys(["open", "sqlite3.connect", "os.listdir", "os.scandir", "os.mkdir"], 1),
    **dict.fromkeys(["os.remove", "os.rmdir", "os.truncate", "os.chmod", "os.chown"], 1),
    "os.rename": 2,
}
_NEVER = """
    os.system os.exec os.fork os.posix_spawn os.spawn os.kill os.killpg os.link os.symlink
    subprocess.Popen socket.connect socket.bind socket.sendto ctypes.dlopen compile
"""
_WATCHED = frozenset([*_WITH_PATHS, *_NEVER.split()])

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def kept_to(folder: Path) -> Iterator[None]:
    """In this block, what `operations.perform` calls may use no file outside `folder`."""
    _install()
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


@cache
def _install() -> None:
    """A hook cannot be removed and slows Python a little, so it waits for the first callback."""
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _WATCHED or not (folder := _folder.get()):
        return
    caller = sys._getframe(1)
    if event == "compile":  # libraries compile text of their own, as `namedtuple` does
        allowed = is_library(_module(caller)) and _module(caller) != "unittest.mock"
    else:
        paths = args[: _WITH_PATHS.get(event, 0)]
        allowed = bool(paths) and all(_is_inside(path, folder) for path in paths)
    if not allowed and _is_for_homework(caller):
        raise PermissionError(f"homework cannot have a test's code do this: {event}")


def _is_inside(path: Any, folder: Path) -> bool:
    if isinstance(path, int):  # a descriptor of the owner's
        return False
    return Path(os.fsdecode(path or ".")).resolve().is_relative_to(folder.resolve())


def _is_for_homework(frame: FrameType | None) -> bool:
    """Whether a callback itself does this, and not an import or a call back into the worker."""
    while frame and _module(frame) != "nearbayes.sandbox.operations":
        if _module(frame) in ("importlib._bootstrap", "nearbayes.sandbox.client"):
            return False
        frame = frame.f_back
    return True


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
