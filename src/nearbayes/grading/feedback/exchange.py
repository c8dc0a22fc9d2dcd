"""Records one use of a student's code, and writes it as Python for the feedback."""

from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.grading.notation import WIDTH, printable, show, show_call, tidy
from nearbayes.report import Example
from nearbayes.sandbox import values, wire
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.mirrors import contents_of, is_dunder, is_mirror
from nearbayes.sandbox.protocol import Call, Reply

_SYMBOLS = (
    "eq == ne != lt < le <= gt > ge >= add + sub - mul * matmul @ truediv / floordiv // mod %"
)
_OPERATORS = dict(zip(_SYMBOLS.split()[::2], _SYMBOLS.split()[1::2], strict=True))
_FUNCTIONS = ("len", "str", "repr", "iter", "next", "abs", "bool", "hash", "int", "float")
_MAX_STEPS = 8


class Exchange(Struct, frozen=True):
    """One call and its reply. The call has its arguments as they were beforehand.

    If it used an object, `prefix` is how that came about, and `text` is the whole story.
    """

    call: Call
    reply: Reply
    prefix: "Exchange | None" = None
    text: str = ""

    def __str__(self) -> str:
        return self.text or show_call(self.call.name, self.call.args, self.call.kwargs)

    def example(self, got: str | None = None, expected: str | None = None) -> Example:
        raised = returned = None
        if self.reply.error and not self.reply.limit:
            raised = tidy(str(self.reply.error))
        elif not (self.reply.limit or self.call.op == "import" or self.reply.uncallable == ""):
            returned = got or show(self.reply.value)
        return Example(str(self), returned, raised, expected, printable(self.reply.printed))

    @property
    def line(self) -> int | None:
        lines = self.reply.error.lines if self.reply.error else []
        return self.reply.line or (lines[-1] if lines else None)


class _Story(NamedTuple):
    origin: Exchange
    expression: str
    steps: list[str]


class History:
    """How each object of one worker came about, and what has been done with it since."""

    def __init__(self) -> None:
        self._stories: dict[int, _Story] = {}
        self.helpers: dict[str, object] = {}  # the graders' modules in the worker, by path
        self.rebound: set[str] = set()  # the top-level names that a test has replaced

    def origin(self, item: object) -> Exchange | None:
        story = self._stories.get(id(item))
        return story.origin if story else None

    def expression(self, item: object) -> str:
        story = self._stories.get(id(item))
        return story.expression if story else f"<{type(item).__name__}>"

    def record(self, call: Call, reply: Reply, text: str = "") -> Exchange:
        story = self._stories.get(id(call.owner))
        if call.owner is None:
            text = expression = text or (call.name if call.op != "call" else "")
        else:
            text = expression = _written(call, self.expression(call.owner))
            if story and story.steps:
                text = "; ".join([f"x = {story.expression}", *story.steps, _written(call, "x")])
        exchange = Exchange(call, reply, story.origin if story else None, text)
        if story and _may_change_it(call):
            story.steps.append(_written(call, "x"))
            if len(story.steps) > _MAX_STEPS:
                story.steps[:2] = ["…"]
        if is_mirror(reply.value) and not reply.error and id(reply.value) not in self._stories:
            expression = expression or str(exchange)
            if len(expression) > WIDTH:
                expression = f"<{type(reply.value).__name__}>"
            self._stories[id(reply.value)] = _Story(exchange, expression, [])
        return exchange


def history_of(worker: Worker) -> History:
    history: History = worker.link.history or History()
    worker.link.history = history
    return history


def is_fixed(function: object, origin: Exchange, history: History) -> bool:
    """Whether looking it up again would give the same."""
    if origin.call.owner is None:
        return origin.call.name not in history.rebound
    return type(function).__name__ == "method"


def is_written_by_a_test(call: Call, reply: Reply) -> bool:
    """Whether a test's author wrote this use, rather than pytest, NumPy or the link."""
    if call.op == "special":
        return call.name not in ("__repr__", "__hash__", "__length_hint__") and not (
            reply.error and "StopIteration" in reply.error.kinds
        )
    if call.op == "get":
        return not (call.name.startswith("_") and reply.error) and not is_dunder(call.name)
    return call.op in ("call", "set", "delete")


def as_it_is_now(call: Call) -> tuple[Call, str]:
    """A copy of a call whose arguments may be about to change or, failing that, its text."""
    if call.op != "call":
        return call, ""
    with suppress(wire.WireError):
        data = wire.encode([call.args, call.kwargs], values.reduce)  # type: ignore[arg-type]
        args, kwargs = wire.decode(data, values.BUILDERS)
        return replace(call, args=args, kwargs=kwargs), ""
    return call, show_call(call.name, call.args, call.kwargs)


def describe(worker: Worker, item: Any, as_argument: bool) -> str:
    """An argument is shown as the code that made it, and a result by its own `repr`."""
    history = history_of(worker)
    if as_argument and history.origin(item):
        return history.expression(item)
    if isinstance(item, type):
        return item.__name__
    if (contents := contents_of(item)) is not item:
        return f"{type(item).__name__}({show(contents)})"
    if worker.alive and any("__repr__" in vars(kind) for kind in type(item).__mro__[:-1]):
        text = worker.ask(Call(1.0, "__repr__", owner=item)).value
        if isinstance(text, str):
            return text
    return f"<{type(item).__name__}>"


def _may_change_it(call: Call) -> bool:
    if call.op == "special":
        return call.name in ("__setitem__", "__delitem__", "__next__", "__iadd__", "__call__")
    return call.op in ("set", "delete") or (call.op == "call" and bool(call.name))


def _written(call: Call, subject: str) -> str:
    def argument(value: Any) -> str:
        return show(value, 12, arrays=True)

    name, args = call.name, call.args
    if call.op == "set":
        return f"{subject}.{name} = {argument(args[0])}"
    if call.op == "special":
        word, args = name.strip("_"), args[1:]
        if word in _FUNCTIONS:
            return f"{word}({subject})"
        if args and word in _OPERATORS:
            return f"{subject} {_OPERATORS[word]} {argument(args[0])}"
        if args and word == "getitem":
            return f"{subject}[{argument(args[0])}]"
        if args and word == "contains":
            return f"{argument(args[0])} in {subject}"
        name = "" if word == "call" else name
    elif call.op != "call":
        return f"{subject}.{name}"
    return show_call(f"{subject}.{name}" if name else subject, args, call.kwargs)
