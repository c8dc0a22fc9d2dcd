"""A queue of learners' requests, which a few processes serve in turn."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from nearbayes.web.background.process import GradingProcess

RUSH_REQUESTS, RUSH_SECONDS = 10, 2.0

QueuedWork = Callable[[GradingProcess, str, str], bool | None]
"""Does one piece of work for a learner and an assignment, and returns True if more is left."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Request:
    step: QueuedWork
    learner: str
    assignment: str
    done: Future[None] = field(default_factory=Future)


class ProcessQueue:
    """Serves requests in the order of their arrival, but only one of each learner's at a time.

    A request with more work left goes to the back, so nobody keeps a process while others wait.
    The process that was busy last is taken first, so a quiet site starts only one process.
    """

    def __init__(self, processes: list[GradingProcess]) -> None:
        self.processes, self.closed = processes, False
        self._idle, self._threads = list(processes), ThreadPoolExecutor(len(processes))
        self._lock = threading.Lock()
        self._waiting: list[_Request] = []
        self._running: dict[str, _Request] = {}
        self._arrivals: deque[float] = deque([-math.inf] * RUSH_REQUESTS, RUSH_REQUESTS)

    @property
    def is_busy(self) -> bool:
        """Whether every process is taken, or requests are coming in quickly."""
        return not self._idle or time.monotonic() - self._arrivals[0] < RUSH_SECONDS

    def add(self, step: QueuedWork, learner: str, assignment: str) -> None:
        """Queue a request, unless the same one is waiting already."""
        with self._lock:
            own = ((r.step, r.assignment) for r in self._waiting if r.learner == learner)
            if (step, assignment) not in own:
                self._waiting.append(_Request(step, learner, assignment))
                self._arrivals.append(time.monotonic())
                self._dispatch()

    def last_of(self, learner: str) -> Future[None] | None:
        """Return the end of the learner's last request, if they have any."""
        with self._lock:
            every = *self._running.values(), *self._waiting
            return next((r.done for r in reversed(every) if r.learner == learner), None)

    def close(self) -> None:
        """Stop the processes at once."""
        with self._lock:
            self.closed = True
        while True:  # a step that is running may start its process again
            was_idle = not self._running
            for process in self.processes:
                process.close()
            if was_idle:
                return self._threads.shutdown()
            time.sleep(0.05)

    def _dispatch(self) -> None:
        while self._idle and not self.closed:
            ready = next((r for r in self._waiting if r.learner not in self._running), None)
            if not ready:
                return
            self._waiting.remove(ready)
            self._running[ready.learner] = ready
            self._threads.submit(self._serve, self._idle.pop(), ready)

    def _serve(self, process: GradingProcess, request: _Request) -> None:
        try:
            has_more = request.step(process, request.learner, request.assignment)
        except Exception as error:
            has_more = False
            if not self.closed:
                log.error("%s", error)
        with self._lock:
            del self._running[request.learner]
            self._idle.append(process)
            if has_more:
                self._waiting.append(request)
            self._dispatch()
        if not has_more:
            request.done.set_result(None)
