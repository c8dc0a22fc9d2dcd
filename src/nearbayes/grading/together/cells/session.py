"""Runs one notebook's cells in a confined worker, and carries on after a cell that kills it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from nearbayes.course.notebooks import SourceCell
from nearbayes.course.notebooks.source import Source
from nearbayes.files.notebook import Cell
from nearbayes.files.walk import files_in
from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.audit import AUDIT_SECONDS, Audited
from nearbayes.grading.together.cells.limits import Budget, CellLimits
from nearbayes.grading.together.cells.outcome import Outcome
from nearbayes.locale import tr
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.processes import SandboxError
from nearbayes.sandbox.workers import Sandbox
from nearbayes.submission.notebooks.arrange import Step

SHELL = "nearbayes.grading.together.cells.shell"
PLOTS = "nearbayes.grading.together.cells.plots"

_GRACE_SECONDS = 1.0  # so that the shell's interrupt, which keeps the variables, comes first
_START_SECONDS = 60.0
_TIMEIT_MULTIPLE = 3  # `%timeit` repeats even the quickest code for up to 16 seconds
_DEFINITION = re.compile(r"(?m)^(?:def |class |(?=\w+ *[:=]))(\w+)")
_FAILING_CASE = {"code": ">>> 17\n41", "style": "doctest", "points": 1, "group": 0}
_DECOY = SourceCell(Cell("code"), task="decoy", grade=True)


class PlannedNotebook(msgspec.Struct, frozen=True):
    """A version of the source notebook `name`, and what it has to run with."""

    name: str
    steps: Sequence[Step]
    files: dict[str, bytes]
    limits: CellLimits


@dataclass
class NotebookRun:
    """One run of a notebook, with its last `worker`. The next notebook finds its `files`."""

    notebook: PlannedNotebook
    outcomes: list[Outcome]
    files: dict[str, bytes]
    worker: Worker | None = None
    audited: Audited = field(default_factory=Audited)

    @property
    def tests(self) -> dict[str, Outcome]:
        """The outcome of each test, by its task."""
        pairs = zip(self.notebook.steps, self.outcomes, strict=True)
        return {step.original.task: outcome for step, outcome in pairs if step.original.is_test}

    def close(self) -> None:
        if self.worker:
            self.worker.close()


class NotebookRunner:
    """Runs notebooks in one sandbox. If it is `trusted`, the instructor's shell lines run too."""

    def __init__(self, sandbox: Sandbox, source: Source, seed: int, trusted: bool) -> None:
        self._sandbox, self._source, self._trusted = sandbox, source, trusted
        answers = (c.solved for cells in source.cells.values() for c in cells if c.solution)
        homework = {name for text in answers for name in _DEFINITION.findall(text)}
        self._options = seed, source.settings.stand_in, source.settings.prelude, homework
        decoy = f"%%question\nq\n{json.dumps(_FAILING_CASE)}" if source.otter else "assert 17 == 41"
        self._decoy = Step("code", decoy, decoy, _DECOY)

    def run(
        self,
        notebook: PlannedNotebook,
        *,
        hidden: bool = False,
        recorded: bool = False,
        replay: Replay | None = None,
        budget: Budget | None = None,
    ) -> NotebookRun:
        """Run a notebook with or without its `hidden` tests. Close the run after use."""
        by_otter, steps = bool(self._source.otter), notebook.steps
        texts = [(step.text if hidden else step.public) * step.is_run(by_otter) for step in steps]
        source = self._source.notebooks[notebook.name]
        if source.is_python:
            budget = budget or Budget(notebook.limits)
            run = self._run_in_workers(notebook, texts, budget, (recorded, replay), hidden)
        else:
            from nearbayes.grading.together.cells.kernel import run_in_kernel

            kernel, seconds = source.kernel.get("name", ""), notebook.limits.seconds
            run = NotebookRun(notebook, *run_in_kernel(kernel, texts, notebook.files, seconds))
        harmless = self._source.settings.pattern
        for output in (output for outcome in run.outcomes for output in outcome.outputs):
            if output.kind == "stderr" and harmless and re.search(harmless, output.text):
                output.kind = "stdout"
        return run

    def _run_in_workers(
        self,
        notebook: PlannedNotebook,
        texts: list[str],
        budget: Budget,
        options: tuple[bool, Replay | None],
        with_decoy: bool,
    ) -> NotebookRun:
        """Run the cells. One that ends its worker is left out, and a new worker runs the rest."""
        outcomes: dict[int, Outcome] = {}
        pending = [position for position, text in enumerate(texts) if text.strip()]
        worker, limits = None, notebook.limits
        while not (worker and worker.alive):
            worker = self._worker(notebook, options)
            for position in list(pending):
                step, before = notebook.steps[position], outcomes.get(position)
                if not before and step.is_added and budget.is_spent:
                    outcomes[position] = Outcome(limit="time")
                    pending.remove(position)
                    continue
                seconds = limits.seconds if before and not before.limit else budget.seconds
                outcome = self._run_cell(worker, step, texts[position], position, seconds)
                outcomes.setdefault(position, outcome)
                budget.waste(outcome.seconds * bool(before or outcome.limit), not worker.alive)
                if not worker.alive:
                    pending.remove(position)
                    break
        is_last = notebook.name == list(self._source.notebooks)[-1]
        files = notebook.files if is_last else files_in(worker.folder)
        in_order = [outcomes.get(position, Outcome()) for position in range(len(texts))]
        decoy = self._decoy, self._decoy.text, len(texts), AUDIT_SECONDS
        decoy_passed = with_decoy and not self._run_cell(worker, *decoy).has_failed
        audited = Audited(worker.call("finish", seconds=AUDIT_SECONDS).value, decoy_passed)
        return NotebookRun(notebook, in_order, files, worker, audited)

    def _worker(self, notebook: PlannedNotebook, options: tuple[bool, Replay | None]) -> Worker:
        worker = self._sandbox.worker(megabytes=notebook.limits.megabytes, files=notebook.files)
        reply = worker.run(f"from {SHELL} import finish, run_cell, start", seconds=_START_SECONDS)
        if not (reply.error or reply.limit):
            reply = worker.call("start", *self._options, *options, seconds=_START_SECONDS)
        if reply.error or reply.limit:
            worker.close()
            cause = tr("IPython could not start ({error})")
            raise SandboxError(cause.format(error=reply.error or reply.limit))
        return worker

    def _run_cell(
        self, worker: Worker, step: Step, text: str, position: int, seconds: float
    ) -> Outcome:
        has_shell = self._trusted and not step.is_written and not step.original.solution
        seconds *= _TIMEIT_MULTIPLE if "%timeit" in text else 1
        arguments = text, position, seconds, step.original.task * step.original.is_test, has_shell
        reply = worker.call("run_cell", *arguments, seconds=seconds + _GRACE_SECONDS)
        if reply.limit:
            used = seconds if reply.limit in ("time", "waiting") else 0
            return Outcome(limit=reply.limit, seconds=used)
        try:
            return msgspec.convert(reply.value, Outcome)
        except msgspec.ValidationError:  # the homework has broken the shell
            worker.close()
            return Outcome(limit="crash")
