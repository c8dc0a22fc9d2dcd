"""The messages between a worker and its owner."""

from typing import Any, Literal

from msgspec import Struct

FILENAME = "<submission>"
FILE_BYTES = 16 * 2**20
SCRATCH_BYTES = 64 * 2**20
SCRATCH_ENTRIES = 1000
THREADS = 500  # more than the memory limit leaves room for, at the usual stack size

Limit = Literal["time", "waiting", "memory", "disk", "threads", "exit", "crash", "size"]


class Setup(Struct, frozen=True):
    """What every worker of one sandbox has in common."""

    preload: tuple[str, ...]
    confined: bool
    hidden: tuple[str, ...]
    scratch: str
    landlock_abi: int | None


class Start(Struct, frozen=True):
    """What is particular to one worker."""

    scratch: str
    megabytes: int
    forbidden: tuple[str, ...]
    inert: tuple[str, ...]


class Run(Struct, frozen=True):
    """Execute source at the top level. `assigns` are the names that it would bind."""

    seconds: float
    source: str
    line: int = 1
    assigns: tuple[str, ...] = ()


class Call(Struct, frozen=True):
    """Call a top-level name, or the method of that name on the remote object `owner`.

    `trace` names library functions whose calls are to be reported.
    """

    seconds: float
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}
    owner: int | None = None
    trace: tuple[str, ...] = ()
    pickled: bool = False


class Watch(Struct, frozen=True):
    """Keep nested dicts in the worker, counting how many of them each later call reads."""

    seconds: float
    value: dict[str, Any]


class Lend(Struct, frozen=True):
    """From now on, calls of these top-level names are answered by the owner."""

    seconds: float
    names: tuple[str, ...]


Request = Run | Call | Watch | Lend


class Error(Struct, frozen=True):
    """An exception. `kinds` names its class and bases; `lines` are the submission's own frames."""

    kinds: list[str]
    message: str
    lines: list[int]

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class LibraryCall(Struct, frozen=True):
    line: int
    name: str
    argument: Any


class Reply(Struct):
    """How a request ended: with a value, an error, a limit, or no callable of that name."""

    value: Any = None
    error: Error | None = None
    limit: Limit | None = None
    line: int | None = None
    uncallable: str | None = None
    seconds: float = 0.0
    changed: list[int] = []
    touched: list[str] = []
    reads: int = 0
    traced: list[LibraryCall] = []
    borrow: tuple[str, list[Any], dict[str, Any]] | None = None
