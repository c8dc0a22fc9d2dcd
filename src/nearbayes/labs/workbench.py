"""Runs a learner's code for the web labs, in a confined worker."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from queue import LifoQueue
from typing import Any

import msgspec

from nearbayes.course import Assignment, Course
from nearbayes.grading.program import Program
from nearbayes.labs.datasets import built_in_datasets
from nearbayes.labs.listing import Lab, script_labs
from nearbayes.labs.output import Block, Failure, Table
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
RUNNER = "nearbayes.labs.script"

TOO_SLOW = Text("It was stopped after {seconds} seconds.", "运行超过 {seconds} 秒，已被终止。")
ENDED = Text("It ended the interpreter, or crashed it.", "它退出了解释器，或导致解释器崩溃。")
LIMITS = {
    "time": TOO_SLOW,
    "waiting": TOO_SLOW,
    "memory": Text("It ran out of memory.", "内存用尽了。"),
    "disk": Text("It wrote too many or too large files.", "它写入的文件太多或太大。"),
    "threads": Text("It started too many threads.", "它启动的线程太多。"),
    "size": Text("Its output is too large to show.", "它的输出太大，无法显示。"),
}
NO_RESULT = Text("Your {task} gave no result. {cause}", "你的 {task} 没有给出结果。{cause}")
UNDEFINED = Text("Your last submission does not define it.", "你最近一次提交的代码里没有定义它。")
TOO_LONG = Text(
    "The lab runs submissions of up to {limit} characters.",
    "实验只能运行不超过 {limit} 个字符的提交。",
).format(limit=MAX_SOURCE)
UNWRITTEN = Text("It is not written yet.", "它还没有写完。")


class Workbench:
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
        with self._seat() as sandbox, closing(Program(sandbox, assignment, work)) as program:
            reply = program.worker.call(task, *arguments, seconds=CALL_SECONDS)
        if cause := _trouble(reply, CALL_SECONDS):
            raise UserError(NO_RESULT.format(task=task, cause=cause))
        return reply.value

    def close(self) -> None:
        for sandbox in self._opened:
            sandbox.close()

    def _open(self) -> Sandbox:
        libraries = [name for lab in script_labs(self._course).values() for name in lab.preload]
        sandbox = Sandbox([RUNNER, *libraries], confined=self._confined, hidden=[self._course.root])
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
