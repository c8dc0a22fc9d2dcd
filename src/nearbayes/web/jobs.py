"""Runs staff's slow actions one after another, each in a process of its own.

nbgrader changes the working directory, and graders must never run in the server's process.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from nearbayes.store.records import now
from nearbayes.text import Text, UserError
from nearbayes.web.refusal import BROKEN

JOBS_KEPT = 5


@dataclass
class Job:
    """One action. Its `outcome` is what the function returned, or the error that it raised."""

    label: Text
    call: tuple[Any, ...]
    outcome: Future[Any]
    at: datetime = field(default_factory=now)

    @property
    def error(self) -> Text | None:
        if error := self.outcome.done() and self.outcome.exception():
            return error.text if isinstance(error, UserError) else BROKEN
        return None


class Jobs:
    def __init__(self) -> None:
        self._by_page: dict[str, list[Job]] = {}
        self._queue, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._process: BaseProcess | None = None

    def on(self, page: str) -> list[Job]:
        """Return the latest jobs that this page shows, newest first."""
        return self._by_page.get(page, [])

    def start(self, page: str, label: Text, function: Callable[..., Any], *arguments: Any) -> Job:
        """Queue a call, unless the same one is still waiting for its turn."""
        call = function, *arguments
        with self._lock:
            for job in self.on(page)[:1]:
                if job.call == call and not (job.outcome.running() or job.outcome.done()):
                    return job
            job = Job(label, call, self._queue.submit(self._run, *call))
            self._by_page[page] = [job, *self.on(page)][:JOBS_KEPT]
        return job

    def close(self) -> None:
        """Stop at once. Every action can be run again after an interruption."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.terminate()

    def _run(self, *call: Any) -> Any:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        with receiver:
            with sender:
                process = context.Process(target=_answer, args=(sender, *call))
                process.start()
            self._process = process
            try:
                outcome = receiver.recv()
            finally:
                process.join()
        if isinstance(outcome, UserError):
            raise outcome
        return outcome


def _answer(sender: Connection, function: Callable[..., Any], *arguments: Any) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as on Ctrl-C
    try:
        sender.send(function(*arguments))
    except UserError as error:
        sender.send(UserError(error.text))
    except KeyboardInterrupt:
        pass
