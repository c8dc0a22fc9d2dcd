"""The messages between a worker and its owner."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

from nearbayes.sandbox.wire import MAX_BYTES

FILE_BYTES = 16 * 2**20
SCRATCH_BYTES = 64 * 2**20
SCRATCH_ENTRIES = 1000
THREADS = 500  # more than the memory limit leaves room for, at the usual stack size

Limit = Literal["time", "waiting", "memory", "disk", "threads", "exit", "crash", "size"]
Preparation = tuple[Callable[..., None], tuple[Any, ...]]
"""A function with its arguments. The fork server calls it once, for all the workers that ask."""


class Setup(Struct, frozen=True):
    """What every worker of one sandbox has in common."""

    preload: tuple[str, ...]
    confined: bool
    hidden: tuple[str, ...]
    scratch: str
    landlock_abi: int | None


class Start(Struct, frozen=True):
    """What is particular to one worker.

    `modules` has the path of each of the homework's modules, with the number of lines that come
    before it in the submission's source. `parameters` are the solution's, by function.
    `fake_modules` explains `forbidden` and `inert`.
    """

    scratch: str
    megabytes: int
    forbidden: Sequence[str] = ()
    inert: Sequence[str] = ()
    modules: dict[str, int] = {}
    parameters: dict[str, tuple[str, ...]] = {}
    preparation: Preparation | None = None


class Run(Struct, frozen=True):
    """Executes source at the top level of the module that is being imported, if there is one.

    `assigns` are the names that it would bind. The owner answers calls of the `borrowed` names.
    """

    seconds: float
    source: str
    line: int = 1
    assigns: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()


class Call(Struct, frozen=True):
    """Calls a function, or a top-level name of the homework, which is first sought in `module`.

    `printing` is how many bytes of output to keep. If the call is `watched`, the reply says which
    arguments were changed, and with `write_back` it has their new values.
    """

    seconds: float
    function: str | Callable[..., Any]
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}
    module: str = ""
    printing: int = 0
    max_bytes: int = MAX_BYTES
    watched: bool = False
    write_back: bool = False

    @property
    def name(self) -> str:
        """The top-level name that is called, or else nothing."""
        return self.function if type(self.function) is str else ""


Request = Run | Call


class Error(Struct, frozen=True):
    """An exception. `kinds` names its class and bases; `lines` are the submission's own frames."""

    kinds: list[str]
    message: str
    lines: list[int]

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class Reply(Struct):
    """How a request ended: with a value, an error, a limit, or no callable of that name.

    With an `error`, the value is the exception. `changed` goes by the arguments' places, and
    `importing` explains `renamed`. With `service`, the request has not ended: the worker waits for
    its owner to call that service with the arguments in `value`.
    """

    value: Any = None
    error: Error | None = None
    limit: Limit | None = None
    line: int | None = None
    uncallable: str | None = None
    seconds: float = 0.0
    changed: dict[int, Any] = {}
    touched: list[str] = []
    service: str | None = None
    renamed: dict[str, dict[str, str]] = {}
    printed: str = ""
    size: int = 0
