"""Runs one notebook's cells in a confined worker, and carries on after a cell that kills it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from nearbayes.files.walk import listed
from nearbayes.grading.runners.cells.arrange import Step
from nearbayes.grading.runners.cells.outcome import Outcome
from nearbayes.locale import tr
from nearbayes.sandbox.client import Sandbox, Worker
from nearbayes.sandbox.processes import SandboxError

SHELL = "nearbayes.grading.runners.cells.shell"
PLOTS = "nearbayes.grading.runners.cells.plots"

# After this many full limits, each cell gets only the short limit. After twice as many, the cells
# that the student added are left out.
_PATIENCE = 3
_CRASHES_PER_LIMIT = 4
_GRACE_SECONDS = 1.0
_START_SECONDS = 60.0


class Limits(Struct, frozen=True):
    """The processor time for one cell, normally and once a notebook has wasted much of it."""

    seconds: float
    short_seconds: float
    megabytes: int


class Run(Struct, frozen=True):
    """An outcome for each step, and the folder's files afterwards if they were asked for."""

    outcomes: list[Outcome]
    files: dict[str, bytes]


class Session:
    """Runs notebooks in one sandbox. If it is `trusted`, the instructor's shell lines run too."""

    def __init__(self, sandbox: Sandbox, seed: int, trusted: bool) -> None:
        self._sandbox, self._seed, self._trusted = sandbox, seed, trusted

    def run(
        self,
        steps: Sequence[Step],
        files: dict[str, bytes],
        limits: Limits,
        *,
        hidden: bool,
        keeps_files: bool,
    ) -> Run:
        """Run the steps, with their `hidden` tests or as they were released.

        A cell that ends its worker is left out, and a new worker runs the earlier cells again.
        """
        outcomes = [Outcome() for _ in steps]
        pending = [i for i, step in enumerate(steps) if step.kind == "code" and step.text.strip()]
        spent, reached = 0.0, -1
        while pending and pending[-1] > reached:
            with self._worker(files, limits) as worker:
                for position in list(pending):
                    step, is_new = steps[position], position > reached
                    reached = max(reached, position)
                    if is_new and not step.original and spent > 2 * _PATIENCE * limits.seconds:
                        outcomes[position] = Outcome(limit="time")
                        pending.remove(position)
                        continue
                    hurried = is_new and spent > _PATIENCE * limits.seconds
                    seconds = limits.short_seconds if hurried else limits.seconds
                    if outcomes[position].limit == "time":  # interrupted before: stop as early
                        seconds = min(seconds, outcomes[position].seconds)
                    outcome = self._run_cell(worker, step, position, seconds, hidden)
                    spent += outcome.seconds if outcome.limit or not is_new else 0
                    if is_new:
                        outcomes[position] = outcome
                    if not worker.alive:
                        spent += limits.seconds / _CRASHES_PER_LIMIT
                        pending.remove(position)
                        break
                else:
                    files = files_in(Path(worker._scratch.name)) if keeps_files else files
        return Run(outcomes, files)

    def _worker(self, files: dict[str, bytes], limits: Limits) -> Worker:
        worker = self._sandbox.worker(megabytes=limits.megabytes, files=files)
        start = f"from {SHELL} import run_cell, start; start({self._seed})"
        reply = worker.run(start, seconds=_START_SECONDS)
        if reply.error or reply.limit:
            worker.close()
            cause = tr("IPython could not start ({error})")
            raise SandboxError(cause.format(error=reply.error or reply.limit))
        return worker

    def _run_cell(
        self, worker: Worker, step: Step, position: int, seconds: float, hidden: bool
    ) -> Outcome:
        has_shell = self._trusted and (
            step.is_locked or (step.is_untouched and not step.is_solution)
        )
        code = step.text if hidden else step.public
        arguments = code, position, seconds, step.is_test, has_shell
        reply = worker.call("run_cell", *arguments, seconds=seconds + _GRACE_SECONDS)
        if reply.limit:
            return Outcome(
                limit=reply.limit, seconds=seconds * (reply.limit in ("time", "waiting"))
            )
        try:
            return msgspec.convert(reply.value, Outcome)
        except msgspec.ValidationError:  # the homework has broken the shell
            worker.close()
            return Outcome(limit="crash")


def files_in(folder: Path) -> dict[str, bytes]:
    """What a notebook left in its folder, which the next notebook finds there as in nbgrader."""
    files = {}
    with listed(folder) as entries:
        for entry in entries:
            try:
                if entry.open:
                    with entry.open() as file:
                        files[entry.name] = file.read()
            except OSError:  # the homework may make files that nobody can read
                continue
    return files
