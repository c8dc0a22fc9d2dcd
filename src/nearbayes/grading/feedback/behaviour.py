"""Sums up how a task fails, so that students whose code fails alike get the same value."""

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from hashlib import sha256

from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.feedback.mistake_matching import ProbeResult
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import show
from nearbayes.grading.scoring import TaskRun
from nearbayes.grading.suite import Suite

MAX_CALLS = 20


class Behaviours:
    """Uses only inputs that are the same for every student, which random checks' inputs are not."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._right = cache(self._solutions_outcomes)

    def of(
        self, task: str, run: TaskRun, answers: list[ProbeResult], loaded: LoadedSubmission
    ) -> str:
        """Return a digest of the wrong outputs, or "" if none is wrong on the shared inputs."""
        if any(answer.wrong for answer in answers):
            return _digest(_outcome(a.exchange) if a.wrong else "" for a in answers)
        fixed = [miss for miss in run.misses if not miss.check.draws]
        if fixed:
            return _digest(f"{miss.exchange} {_outcome(miss.exchange)}" for miss in fixed)
        if answers:
            return ""
        outcomes = self._outcomes(task, loaded)
        return _digest(outcomes) if outcomes != self._right(task) else ""

    def _outcomes(self, task: str, loaded: LoadedSubmission) -> list[str]:
        outcomes = []
        for case in self._suite.cases(task)[:MAX_CALLS]:
            outcomes.append(_outcome(exchange := case.ask(loaded)))
            if exchange.reply.limit:
                break
        return outcomes

    def _solutions_outcomes(self, task: str) -> list[str]:
        with closing(self._suite.load_solution()) as solution:
            return self._outcomes(task, solution)


def _outcome(exchange: Exchange) -> str:
    """An error counts by its class, since its message has the student's own names in it."""
    reply = exchange.reply
    return reply.limit or (str(reply.error.kinds[:1]) if reply.error else show(reply.value, 5))


def _digest(outcomes: Iterable[str]) -> str:
    return sha256(ascii(list(outcomes)).encode()).hexdigest()[:16]
