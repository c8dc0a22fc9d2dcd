"""The messages between a worker and its owner."""

from typing import Any, Literal, get_args

from msgspec import Struct

from nearbayes.sandbox.wire import MAX_BYTES

FILENAME = "<submission>"
FILE_BYTES = 16 * 2**20
SCRATCH_BYTES = 64 * 2**20
SCRATCH_ENTRIES = 1000
THREADS = 500  # more than the memory limit leaves room for, at the usual stack size

Limit = Literal["time", "waiting", "memory", "disk", "threads", "exit", "crash", "size"]
Mode = Literal["values", "copies", "shared"]
Operation = Literal[
    "call",
    "quietly",
    "keep",
    "load",
    "get",
    "set",
    "swap",
    "delete",
    "member",
    "special",
    "contents",
    "copy",
    "import",
    "equals anything",
]
# What homework may do only where the solution does it too.
Permission = Literal["changes arguments", "meets plain values", "equals anything"]
EVERY_PERMISSION: tuple[Permission, ...] = get_args(Permission)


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
    """Call a top-level name or, with an `owner`, do `op` to that object of the worker's.

    `link` explains the modes. `parameters` are the solution's names for the function's parameters,
    and `printing` is how many bytes of output to keep.
    """

    seconds: float
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}
    owner: Any = None
    pickled: bool = False
    op: Operation = "call"
    mode: Mode = "values"
    parameters: tuple[str, ...] = ()
    printing: int = 0
    max_bytes: int = MAX_BYTES
    # On its way, this holds the owner and the arguments, as the owner's link wrote them.
    packed: bytes = b""


class Answer(Struct, frozen=True):
    """The result of a callback, or the exception that it `raised`."""

    packed: bytes
    raised: bool


class Lend(Struct, frozen=True):
    """From now on, calls of these top-level names are answered by the owner."""

    seconds: float
    names: tuple[str, ...]


Request = Run | Call | Lend


class Error(Struct, frozen=True):
    """An exception. `kinds` names its class and bases; `lines` are the submission's own frames."""

    kinds: list[str]
    message: str
    lines: list[int]

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class Reply(Struct):
    """How a request ended: with a value, an error, a limit, or no callable of that name.

    With an `error`, the value is the exception, unless only values were asked for. `renamed` pairs
    the solution's names for parameters with the student's. With `callback`, the request has not
    ended: the value says what the worker wants of one of the owner's objects.
    """

    value: Any = None
    error: Error | None = None
    limit: Limit | None = None
    line: int | None = None
    uncallable: str | None = None
    seconds: float = 0.0
    changed: list[int] = []
    touched: list[str] = []
    borrow: str | None = None
    callback: Mode | None = None
    renamed: dict[str, str] = {}
    output: list[tuple[Literal["stdout", "stderr"], str]] = []
    size: int = 0

    @property
    def printed(self) -> str:
        return "".join(text for _, text in self.output)
