"""Runs a learner's code for the web labs, in a confined worker."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from queue import LifoQueue
from typing import Any

import msgspec

from nearbayes.course import Assignment, Course
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.learning.labs.datasets import built_in_datasets
from nearbayes.learning.labs.listing import Lab, script_labs
from nearbayes.learning.labs.output import Block, Failure, Table
from nearbayes.locale import tr
from nearbayes.sandbox.client import Sandbox
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.protocol import Reply
from nearbayes.submission.reader import parse_submission
from nearbayes.text import Language, Text, UserError

SEATS = 2
SCRIPT_SECONDS = 30
CALL_SECONDS = 10
MAX_CELLS = 20_000
MAX_SOURCE = 50_000
RUNNER = "nearbayes.learning.labs.script"

TOO_SLOW = tr("It was stopped after {seconds} seconds.")
ENDED = tr("It ended the interpreter, or crashed it.")
LIMITS = {
    "time": TOO_SLOW,
    "waiting": TOO_SLOW,
    "memory": tr("It ran out of memory."),
    "disk": tr("It wrote too many or too large files."),
    "threads": tr("It started too many threads."),
    "size": tr("Its output is too large to show."),
}
NO_RESULT = tr("Your {task} gave no result. {cause}")
UNDEFINED = tr("Your last submission does not define it.")
TOO_LONG = tr("The lab runs submissions of up to {limit} characters.").format(limit=MAX_SOURCE)
UNWRITTEN = tr("It is not written yet.")


class LabRunner:
    """Safe to share among threads: each run takes one of `SEATS` sandboxes to itself."""

    def __init__(self, course: Course, confined: bool) -> None:
        self._course, self._confined = course, confined
        self._seats: LifoQueue[Sandbox | None] = LifoQueue()
        self._opened: list[Sandbox] = []
        for _ in range(SEATS):
            self._seats.put(None)

    def warm_up(self) -> None:
        """Start the slow imports now, in the background, if nothing has started them."""
        if not self._opened:
            with self._seat():
                pass

    def run_script(self, lab: Lab, source: str, language: Language) -> list[Block]:
        arguments = (source, lab.path.name, language, built_in_datasets(lab.data_folder, language))
        with self._seat() as sandbox, sandbox.worker() as worker:
            reply = worker.run(f"from {RUNNER} import record_script", seconds=SCRIPT_SECONDS)
            if not (reply.limit or reply.error):
                reply = worker.call("record_script", *arguments, seconds=SCRIPT_SECONDS)
        try:
            blocks = msgspec.convert(reply.value, list[Block])
        except msgspec.ValidationError:
            return [Failure((_trouble(reply, SCRIPT_SECONDS) or ENDED)[language])]
        rows = (row for b in blocks if isinstance(b, Table) for row in (b.header, *b.rows))
        too_large = len(blocks) + sum(1 + len(row) for row in rows) > MAX_CELLS
        return [Failure(LIMITS["size"][language])] if too_large else blocks

    def call(self, assignment: Assignment, source: str, task: str, *arguments: object) -> Any:
        """Call one function of a submission, which is loaded just as it is for grading."""
        if len(source) > MAX_SOURCE:  # it is parsed in the server, while others wait for pages
            raise UserError(NO_RESULT.format(task=task, cause=TOO_LONG))
        work = parse_submission(
            "", f"{assignment.name}.py", source.encode(errors="replace"), assignment
        )
        with (
            self._seat() as sandbox,
            closing(LoadedSubmission(sandbox, assignment, work)) as program,
        ):
            reply = program.worker.call(task, *arguments, seconds=CALL_SECONDS)
        if cause := _trouble(reply, CALL_SECONDS):
            raise UserError(NO_RESULT.format(task=task, cause=cause))
        return reply.value

    def close(self) -> None:
        for sandbox in self._opened:
            sandbox.close()

    def _open(self) -> Sandbox:
        libraries = [name for lab in script_labs(self._course).values() for name in lab.preload]
        sandbox = Sandbox(
            [RUNNER, "nearbayes.labs.kit", *libraries],
            confined=self._confined,
            hidden=[self._course.root],
        )
        self._opened.append(sandbox)
        return sandbox

    @contextmanager
    def _seat(self) -> Iterator[Sandbox]:
        sandbox = self._seats.get()
        try:
            sandbox = sandbox or self._open()
            yield sandbox
        except SandboxError:
            sandbox = None  # the next run gets a new one
            raise
        finally:
            self._seats.put(sandbox)


def _trouble(reply: Reply, seconds: float) -> Text | None:
    if reply.limit:
        return LIMITS.get(reply.limit, ENDED).format(seconds=seconds)
    if reply.error:
        unwritten = "NotImplementedError" in reply.error.kinds
        return UNWRITTEN if unwritten else Text.verbatim(str(reply.error))
    return None if reply.uncallable is None else UNDEFINED
