"""Observes homework for the checks: which nodes it reads, and which library calls it makes.

`Instruments` runs with the checks. The rest of this file runs in the worker, beside the homework,
so it imports only the standard library.
"""

import sys
from collections import namedtuple

HOMEWORK = "<submission>"
MAX_TRACED = 30

LibraryCall = namedtuple("LibraryCall", "line name argument")


class Instruments:
    """Its attributes are also those of the `examiner` fixture."""

    def __init__(self, examiner):
        self._examiner = examiner
        self.traced = []
        self._reads = 0  # None once a call has been made, until the worker is asked

    def watch(self, tree):
        """Put nested dicts in the worker. Pass the result as an argument, then look at `reads`."""
        self._reads = None
        self._examiner.before_call = self._forget_reads
        return self._in_worker("watched", tree, keep=True)

    @property
    def reads(self):
        """How many watched dicts the last call read."""
        if self._reads is None:
            count = self._in_worker("take_reads")
            self._reads = count if isinstance(count, int) else 0
        return self._reads

    def trace(self, methods, task, *args):
        """Call a task, and list its calls of library methods with these names.

        If the task raises, `traced` has the calls that it made until then.
        """
        self._in_worker("start_tracing", tuple(methods))
        try:
            self._examiner.call(task, args, {})
        finally:
            calls = self._in_worker("stop_tracing")
            self.traced = [LibraryCall(*call) for call in _well_formed(calls)]
        return self.traced

    def _forget_reads(self):
        if self._reads is None:
            self._in_worker("take_reads")
        self._reads = None

    def _in_worker(self, function, *args, keep=False):
        return self._examiner.run_helper(__file__, function, *args, keep=keep)


def _well_formed(calls):
    for call in calls if isinstance(calls, list) else ():
        match call:
            case (int(), str(), _):
                yield call


_read, _calls = set(), []


class Watched(dict):
    """A dict that adds itself to `_read` when its contents are looked at."""

    __slots__ = ()


def _noting(name):
    method = getattr(dict, name)

    def noted(self, *args):
        _read.add(id(self))
        return method(self, *args)

    return noted


# Overriding `__iter__` also turns off the shortcut that `dict(node)` and `**node` would take.
for _name in ("__getitem__", "__iter__", "get", "items", "values", "copy", "pop", "setdefault"):
    setattr(Watched, _name, _noting(_name))


def watched(value):
    if not isinstance(value, dict):
        return value
    copy = Watched(value)
    for key, item in value.items():
        if isinstance(item, dict):
            copy[key] = watched(item)
    return copy


def take_reads():
    count = len(_read)
    _read.clear()
    return count


def start_tracing(names):
    """Collect the outermost calls of library methods so named, with their first argument."""
    outermost = None
    _calls.clear()

    def observe(frame, event, _):
        nonlocal outermost
        code = frame.f_code
        if event == "return" and frame is outermost:
            outermost = None
        elif event == "call" and code.co_name in names and not outermost:
            line = _line_of_homework(frame)
            if line and code.co_filename != HOMEWORK and code.co_argcount > 1:
                outermost = frame
                owner, argument = (frame.f_locals[name] for name in code.co_varnames[:2])
                if len(_calls) < MAX_TRACED:
                    _calls.append((line, f"{type(owner).__name__}.{code.co_name}", argument))

    sys.setprofile(observe)


def stop_tracing():
    sys.setprofile(None)
    return _calls


def _line_of_homework(frame):
    while frame and frame.f_code.co_filename != HOMEWORK:
        frame = frame.f_back
    return frame.f_lineno if frame else None
