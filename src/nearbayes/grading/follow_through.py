"""Runs a task so that the mistakes of earlier tasks are not charged to it again."""

from typing import NamedTuple

from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.runners.suite import Suite
from nearbayes.grading.scoring import TaskRun
from nearbayes.sandbox.client import Lender


class CountedRun(NamedTuple):
    """The run that counts, and the earlier tasks of which it was `lent` right versions."""

    run: TaskRun
    lent: tuple[str, ...] = ()


class FollowThrough:
    """A task loses marks only in a worker where no task has failed, and with right helpers."""

    def __init__(self, suite: Suite, lender: Lender) -> None:
        self._suite, self._lender = suite, lender

    def run(self, task: str, loaded: LoadedSubmission, failed: list[str]) -> CountedRun:
        """Run a task after those that have `failed`. The worker is left as that run had it."""
        if loaded.is_tainted:
            if passed := self._pass_in_the_same_worker(task, loaded, failed):
                return passed
            loaded.restart()
        run = self._suite.run(task, loaded)
        loaded.errors += filter(None, (miss.exchange.reply.error for miss in run.misses))
        if not (helpers := self._helpers(task, run, loaded, failed)):
            return CountedRun(run)
        loaded.restart((helpers, self._lender))
        retry = self._suite.run(task, loaded)
        # On a tie the retry shows the task's own mistake, unless our helper did not suit it.
        if (retry.share, not retry.raised) >= (run.share, not run.raised):
            return CountedRun(retry, helpers)
        loaded.restart()
        return CountedRun(run)

    def _pass_in_the_same_worker(
        self, task: str, loaded: LoadedSubmission, failed: list[str]
    ) -> CountedRun | None:
        """Most tasks pass whatever a wrong one has left behind, which saves a new worker."""
        if self._suite.is_ordinary:
            return None
        run = self._suite.run(task, loaded, until_a_fault=True)
        if run.flawless:
            return CountedRun(run)
        if run.stop or not (helpers := self._helpers(task, run, loaded, failed)):
            return None
        worker = loaded.worker
        worker.lend(helpers, self._lender)
        run = self._suite.run(task, loaded, until_a_fault=True)
        worker.lend((), self._lender)
        return CountedRun(run, helpers) if run.flawless else None

    def _helpers(
        self, task: str, run: TaskRun, loaded: LoadedSubmission, failed: list[str]
    ) -> tuple[str, ...]:
        """The failed tasks that this one calls, if right versions of them could mend its run."""
        if not failed or run.flawless or run.disqualified:
            return ()
        calls = loaded.reaches(task)
        lendable = (name for name in failed if name in calls and self._suite.is_lendable(name))
        return tuple(name for name in lendable if task not in loaded.reaches(name))
