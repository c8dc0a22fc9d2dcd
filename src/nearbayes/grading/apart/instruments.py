"""Observes homework inside the worker: which nodes it reads, and which library calls it makes."""

import sys
from collections.abc import Callable
from functools import cache
from traceback import walk_stack
from types import FrameType
from typing import Any

from nearbayes.sandbox.importing import offsets, own_lines
from nearbayes.sandbox.objects import keep

MAX_TRACED = 30

_read: set[int] = set()
_calls: list[tuple[int, str, object]] = []


class Watched(dict[Any, Any]):
    """A dict that adds itself to `_read` when its contents are looked at."""

    __slots__ = ()


def _noting(name: str) -> Callable[..., Any]:
    method = getattr(dict, name)

    def noted(self: Watched, *args: object) -> Any:
        _read.add(id(self))
        return method(self, *args)

    return noted


# Overriding `__iter__` also turns off the shortcut that `dict(node)` and `**node` would take.
for _name in ("__getitem__", "__iter__", "get", "items", "values", "copy", "pop", "setdefault"):
    setattr(Watched, _name, _noting(_name))


@cache
def _module(source: str) -> dict[str, Any]:
    names = {"__name__": "helper"}
    exec(source, names)
    return names


def helper(source: str, function: str) -> Any:
    """Return a function of a grader's file, which is run only once."""
    return _module(source)[function]


def watch(tree: Any) -> int:
    """Keep a watched copy of nested dicts here, and return its number."""
    return keep(_watched(tree))


def _watched(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Watched({key: _watched(item) for key, item in value.items()})


def take_reads() -> int:
    count = len(_read)
    _read.clear()
    return count


def start_tracing(names: tuple[str, ...]) -> None:
    """Collect the outermost calls of library methods so named, with their first argument."""
    outermost = None
    _calls.clear()

    def observe(frame: FrameType, event: str, _: object) -> None:
        nonlocal outermost
        code = frame.f_code
        if event == "return" and frame is outermost:
            outermost = None
        elif event == "call" and code.co_name in names and not outermost:
            lines = own_lines(walk_stack(frame))
            if lines and code.co_filename not in offsets and code.co_argcount > 1:
                outermost = frame
                owner, argument = (frame.f_locals[name] for name in code.co_varnames[:2])
                if len(_calls) < MAX_TRACED:
                    _calls.append((lines[0], f"{type(owner).__name__}.{code.co_name}", argument))

    sys.setprofile(observe)


def stop_tracing() -> list[tuple[int, str, object]]:
    sys.setprofile(None)
    return _calls
