"""A grader's calls of a student's functions: sent to the worker, timed, and remembered."""

import builtins
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import show, show_call, tidy
from nearbayes.report import Example
from nearbayes.sandbox.protocol import Call, LibraryCall, Reply
from nearbayes.sandbox.wire import Remote

_LEAST_SECONDS = 0.01


class Exchange(Struct, frozen=True):
    """One call and its reply. `prefix` is how a method's object came about."""

    call: Call
    reply: Reply
    prefix: "Exchange | None" = None

    def __str__(self) -> str:
        text = show_call(self.call.name, self.call.args, self.call.kwargs)
        return f"{self.prefix}.{text}" if self.prefix else text

    def example(self, got: str | None = None, expected: str | None = None) -> Example:
        if self.reply.error and not self.reply.limit:
            return Example(str(self), raised=tidy(str(self.reply.error)), expected=expected)
        returned = None if self.reply.limit else got or show(self.reply.value)
        return Example(str(self), returned, expected=expected)

    @property
    def line(self) -> int | None:
        lines = self.reply.error.lines if self.reply.error else []
        return self.reply.line or (lines[-1] if lines else None)


class Raised(Exception):
    """The student's code raised. An instance is also of the built-in class that was raised."""


# Unicode errors are left out because they need more arguments; they arrive as ValueError.
_MIRRORS: dict[str, type[Raised]] = {
    name: type(name, (Raised, kind), {})
    for name, kind in vars(builtins).items()
    if name.endswith("Error") and not name.startswith("Unicode")
}


class Stopped(BaseException):
    """Nothing more can be learnt about this task. No `except Exception` in a grader may hide it."""


class RemoteObject:
    """An object that stays in the worker. Its methods can be called."""

    def __init__(self, examiner: "StudentProxy", remote: Remote, origin: Exchange) -> None:
        self._examiner, self._remote, self._origin = examiner, remote, origin

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name == "toarray":
            raise AttributeError(name)
        return lambda *args, **kwargs: self._examiner.call(name, args, kwargs, owner=self)

    def __repr__(self) -> str:
        return show(self._remote)


class StudentProxy:
    """The `examiner` fixture. Most checks need only `student`, which calls through it."""

    def __init__(self, loaded: LoadedSubmission, seconds: float) -> None:
        self._loaded, self._seconds = loaded, seconds
        self.last: Exchange | None = None
        self.mutation: Exchange | None = None
        self.returned = False

    def call(
        self,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        owner: RemoteObject | None = None,
        trace: tuple[str, ...] = (),
    ) -> Any:
        __tracebackhide__ = True
        seconds = max(self._seconds, _LEAST_SECONDS)
        call = Call(seconds, name, args, kwargs, owner._remote.number if owner else None, trace)
        reply = self._loaded.worker.ask(call)
        self._seconds -= reply.seconds
        self.last = Exchange(call, reply, owner._origin if owner else None)
        forbidden = not set(reply.touched).isdisjoint(self._loaded.assignment.forbidden)
        if reply.limit or reply.uncallable is not None or forbidden:
            raise Stopped(reply.limit or ("forbidden library" if forbidden else "no such function"))
        if reply.error:
            raise _raised_class(*reply.error.kinds[:10])(tidy(str(reply.error)))
        self.returned = True
        if reply.changed and not self.mutation:
            self.mutation = self.last
        is_object = isinstance(reply.value, Remote)
        return RemoteObject(self, reply.value, self.last) if is_object else reply.value

    def watch(self, tree: dict[str, Any]) -> Remote:
        """Put nested dicts in the worker. Pass the result as an argument, then look at `reads`."""
        reply = self._loaded.worker.watch(tree)
        if reply.limit or not isinstance(reply.value, int):
            self.last = Exchange(Call(0, "dict", (tree,)), Reply(limit=reply.limit or "crash"))
            raise Stopped(reply.limit)
        return Remote(reply.value, "tree")

    @property
    def reads(self) -> int:
        """How many watched dicts the last call read."""
        return self.last.reply.reads if self.last else 0

    def trace(self, methods: Iterable[str], name: str, *args: object) -> list[LibraryCall]:
        """Call a task, and list its calls of library methods with these names."""
        self.call(name, args, {}, trace=tuple(methods))
        return self.last.reply.traced if self.last else []


class Student:
    """The `student` fixture: `student.f(x)` runs `f` in the worker and returns plain data."""

    def __init__(self, examiner: StudentProxy) -> None:
        self._examiner = examiner

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: self._examiner.call(name, args, kwargs)


def _raised_class(*kinds: str) -> type[Raised]:
    """So that `pytest.raises(ValueError)` works across the wire."""
    return next((_MIRRORS[kind] for kind in kinds if kind in _MIRRORS), Raised)
