"""The `examiner` fixture, which observes homework while a check calls it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from nearbayes.course import read_course_file
from nearbayes.grading.apart import instruments
from nearbayes.grading.apart.proxy import StudentProxy
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.sandbox.objects import Remote


class LibraryCall(NamedTuple):
    """A call that a line of the homework made, with its first argument."""

    line: int
    name: str
    argument: Any


class Examiner:
    """Calls the homework's functions by name, and tells what they did."""

    def __init__(self, proxy: StudentProxy) -> None:
        self._proxy, self.call = proxy, proxy.call
        self.traced: list[LibraryCall] = []
        self._reads: int | None = 0  # None once a call has been made, until the worker is asked

    @property
    def last(self) -> Exchange | None:
        """The last use of the homework."""
        return self._proxy.last

    def watch(self, tree: dict[Any, Any]) -> Any:
        """Put nested dicts in the worker. Pass the result as an argument, then look at `reads`."""
        self._reads, self._proxy.before_call = None, self._forget_reads
        number = self._proxy.quietly(instruments.watch, tree)
        return Remote(number if type(number) is int else 0, "<tree>", ("builtins", "dict"), tree)

    @property
    def reads(self) -> int:
        """How many watched dicts the last call read."""
        if self._reads is None:
            count = self._proxy.quietly(instruments.take_reads)
            self._reads = count if type(count) is int else 0
        return self._reads

    def trace(self, methods: Iterable[str], task: str, *args: object) -> list[LibraryCall]:
        """Call a task, and list its calls of library methods with these names.

        If the task raises, `traced` has the calls that it made until then.
        """
        self._proxy.quietly(instruments.start_tracing, tuple(methods))
        try:
            self.call(task, args, {})
        finally:
            calls = self._proxy.quietly(instruments.stop_tracing)
            self.traced = []
            for call in calls if type(calls) is list else ():
                match call:
                    case (int(line), str(name), argument) if not isinstance(line, Remote):
                        self.traced.append(LibraryCall(line, name, argument))
        return self.traced

    def run_helper(self, path: str, function: str, *args: object) -> Any:
        """Call a function of the grader's file `path` in the worker, where homework can read it."""
        helper: Callable[..., Any] = self._proxy.quietly(
            instruments.helper, read_course_file(Path(path)), function
        )
        return self._proxy.use(helper, args, {}, f"{function}(…)", "")

    def _forget_reads(self) -> None:
        if self._reads is None:
            self._proxy.quietly(instruments.take_reads)
        self._reads = None
