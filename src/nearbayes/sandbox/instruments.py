"""Ways to observe code inside a worker: which nodes it reads, which library calls it makes."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from nearbayes.sandbox.protocol import FILENAME

MAX_TRACED = 30

read: set[int] = set()


class Watched(dict[str, Any]):
    """A dict that adds itself to `read` when its contents are looked at."""


def _noting(name: str) -> Callable[..., Any]:
    method = getattr(dict, name)

    def noted(self: Watched, *args: object) -> Any:
        read.add(id(self))
        return method(self, *args)

    return noted


# Overriding `__iter__` also turns off the shortcut that `dict(node)` and `**node` would take.
for _name in ("__getitem__", "__iter__", "get", "items", "values", "copy", "pop", "setdefault"):
    setattr(Watched, _name, _noting(_name))


def watched(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Watched({key: watched(item) for key, item in value.items()})


def own_line(frame: FrameType | None) -> int | None:
    """The line that the innermost frame of the submission is on."""
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else None


@contextmanager
def tracing(names: Collection[str], calls: list[dict[str, Any]]) -> Iterator[None]:
    """Collect the outermost calls of library methods so named, with their first argument."""
    outermost: FrameType | None = None

    def observe(frame: FrameType, event: str, _: object) -> None:
        nonlocal outermost
        code = frame.f_code
        if event == "return" and frame is outermost:
            outermost = None
        elif event == "call" and code.co_name in names and not outermost:
            line = own_line(frame)
            if line and code.co_filename != FILENAME and code.co_argcount > 1:
                outermost = frame
                owner, argument = (frame.f_locals[name] for name in code.co_varnames[:2])
                name = f"{type(owner).__name__}.{code.co_name}"
                if len(calls) < MAX_TRACED:
                    calls.append({"line": line, "name": name, "argument": argument})

    sys.setprofile(observe)
    try:
        yield
    finally:
        sys.setprofile(None)
