"""Calls of the homework's top-level functions that can be made again in any worker."""

import pickle
from typing import TYPE_CHECKING, Any, NamedTuple

from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.notation import PRINTED, show_call
from nearbayes.sandbox import objects
from nearbayes.sandbox.protocol import Call
from nearbayes.sandbox.wire import WireError

if TYPE_CHECKING:
    from nearbayes.grading.loading import LoadedSubmission


class Case(NamedTuple):
    """A call of a top-level function, with plain data for arguments. `module` is its file."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    module: str = ""

    @classmethod
    def of(cls, call: Call) -> "Case | None":
        """Copy a call, unless it involves a callback, or an object of a test's or a worker's."""
        return cls.read(call.name, objects.snapshot((call.args, call.kwargs)), call.module)

    @classmethod
    def read(cls, name: str, arguments: bytes, module: str = "") -> "Case | None":
        """Make a case of a snapshot of a call's arguments and keywords, if they are plain."""
        try:
            match name and objects.is_plain(arguments) and objects.decode(arguments):
                case (tuple(args), dict(kwargs)):
                    return cls(name, args, kwargs, module)
        except WireError:
            pass
        return None

    def __str__(self) -> str:
        return show_call(self.name, self.args, self.kwargs)

    def pickled(self) -> bytes:
        return pickle.dumps(tuple(self))

    def call(self, seconds: float) -> Call:
        return Call(seconds, self.name, self.args, self.kwargs, self.module, printing=PRINTED + 2)

    def ask(self, loaded: "LoadedSubmission") -> Exchange:
        call = self.call(loaded.assignment.seconds)
        return Exchange(call, loaded.worker.ask(call))
