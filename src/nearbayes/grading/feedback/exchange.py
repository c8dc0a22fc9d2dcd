"""One use of a student's code with its reply, written as Python for the feedback."""

from msgspec import Struct

from nearbayes.grading.notation import shortened_output, show, show_call, tidy
from nearbayes.report import Example
from nearbayes.sandbox.protocol import Call, Reply


class Exchange(Struct, frozen=True):
    """One call and its reply. The call has its arguments as they were beforehand.

    Unless it calls a top-level function, `text` tells what was done, and the call only names the
    definition that this began with. The reply to a line of a test has a value only if `has_value`.
    """

    call: Call
    reply: Reply
    text: str = ""
    has_value: bool = True

    def __str__(self) -> str:
        return self.text or show_call(self.call.name, self.call.args, self.call.kwargs)

    def example(self, got: str | None = None, expected: str | None = None) -> Example:
        raised = returned = None
        if self.reply.error and not self.reply.limit:
            raised = tidy(str(self.reply.error))
        elif (got or self.has_value) and not (self.reply.limit or self.reply.uncallable == ""):
            returned = got or show(self.reply.value)
        return Example(str(self), returned, raised, expected, shortened_output(self.reply.printed))

    @property
    def line(self) -> int | None:
        lines = self.reply.error.lines if self.reply.error else []
        return self.reply.line or (lines[-1] if lines else None)
