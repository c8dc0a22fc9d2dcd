"""What running one cell produced. A worker reports it, so the grader distrusts all of it."""

from typing import Literal

from msgspec import Struct

from nearbayes.grading.together.watch import Use
from nearbayes.sandbox.protocol import Limit

MAX_TEXT = 20_000
MAX_OUTPUTS = 100
MAX_IMAGE_BYTES = 4 * 2**20


class Output(Struct):
    """One output of a cell. `image` is a PNG or JPEG file in base64."""

    kind: Literal["stdout", "stderr", "display", "result", "error"]
    text: str = ""
    markdown: str = ""
    image: str = ""


class Frame(Struct, frozen=True):
    """A line in a traceback. It is in the cell at `position`, or else in `file`."""

    position: int | None
    file: str
    line: int


class CellError(Struct, frozen=True):
    """An exception. `compared` holds both sides of the `assert a == b` that raised it.

    It `is_external` if it comes from the operating system, a database file or an import. For a
    question of otter or okpy, `call` is the example that failed and `advice` its author's message.
    """

    kind: str
    message: str = ""
    frames: tuple[Frame, ...] = ()
    missing_module: str = ""
    compared: tuple[str, str] | None = None
    is_external: bool = False
    call: str = ""
    advice: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.kind, self.message]))


class Outcome(Struct):
    """The outputs of a cell, and how it ended.

    `number` is the cell's result, if that is a number or a truth value. `skipped` says whether a
    shell line or a whole cell for another program was left out. `seconds` is processor time and
    time asleep. `megabytes` is the most memory that the worker has had so far. `earned` is
    what the cases of a question that passed are worth. The source's tests report their `uses` of
    the homework, and whether a replay left them undecided.
    """

    outputs: list[Output] = []
    failure: CellError | None = None
    limit: Limit | None = None
    number: float | None = None
    skipped: Literal["", "line", "cell"] = ""
    seconds: float = 0.0
    megabytes: int = 0
    earned: float = 0.0
    uses: list[Use] = []
    is_undecided: bool = False

    @property
    def deciding_output(self) -> Output | None:
        """The first error, result or text on stderr."""
        return next((o for o in self.outputs if o.kind in ("error", "result", "stderr")), None)

    @property
    def has_failed(self) -> bool:
        output = self.deciding_output
        return bool(self.failure or self.limit or (output and output.kind != "result"))
