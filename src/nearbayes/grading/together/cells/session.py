"""Runs one notebook's cells in a confined worker, and carries on after a cell that kills it."""

import re
from collections.abc import Sequence

import msgspec

from nearbayes.course.notebooks.source import Source
from nearbayes.files.walk import files_in
from nearbayes.grading.together.cells.limits import Budget, Limits
from nearbayes.grading.together.cells.outcome import NotebookRun, Outcome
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


class Session:
    """Runs notebooks in one sandbox. If it is `trusted`, the instructor's shell lines run too."""

    def __init__(self, sandbox: Sandbox, source: Source, seed: int, trusted: bool) -> None:
        self._sandbox, self._source, self._seed, self._trusted = sandbox, source, seed, trusted

    def run(
        self,
        name: str,
        steps: Sequence[Step],
        files: dict[str, bytes],
        limits: Limits,
        hidden: bool = False,
    ) -> NotebookRun:
        """Run a version of the source notebook `name`, with or without its `hidden` tests."""
        by_otter = bool(self._source.otter)
        texts = [(step.text if hidden else step.public) * step.is_run(by_otter) for step in steps]
        notebook = self._source.notebooks[name]
        if not notebook.is_python:
            from nearbayes.grading.together.cells.kernel import run_in_kernel

            run = run_in_kernel(notebook.kernel.get("name", ""), texts, files, limits.seconds)
        else:
            keeps_files = name != list(self._source.notebooks)[-1]
            run = self._run_in_workers(steps, texts, files, limits, keeps_files)
        harmless = self._source.settings.pattern
        for output in (output for outcome in run.outcomes for output in outcome.outputs):
            if output.kind == "stderr" and harmless and re.search(harmless, output.text):
                output.kind = "stdout"
        return run

    def _run_in_workers(
        self,
        steps: Sequence[Step],
        texts: list[str],
        files: dict[str, bytes],
        limits: Limits,
        keeps_files: bool,
    ) -> NotebookRun:
        """Run the cells. One that ends its worker is left out, and a new worker runs the rest."""
        outcomes: dict[int, Outcome] = {}
        pending = [position for position, text in enumerate(texts) if text.strip()]
        budget = Budget(limits)
        while pending and (keeps_files or pending[-1] not in outcomes):
            with self._worker(files, limits) as worker:
                for position in list(pending):
                    step, before = steps[position], outcomes.get(position)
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
                else:
                    if keeps_files:
                        files = files_in(worker.folder)
                    break
        return NotebookRun(
            [outcomes.get(position, Outcome()) for position in range(len(steps))], files
        )

    def _worker(self, files: dict[str, bytes], limits: Limits) -> Worker:
        worker = self._sandbox.worker(megabytes=limits.megabytes, files=files)
        options = self._seed, self._source.settings.stand_in, self._source.settings.prelude
        start = f"from {SHELL} import run_cell, start; start{options}"
        reply = worker.run(start, seconds=_START_SECONDS)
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
        arguments = text, position, seconds, step.original.is_test, has_shell
        reply = worker.call("run_cell", *arguments, seconds=seconds + _GRACE_SECONDS)
        if reply.limit:
            used = seconds if reply.limit in ("time", "waiting") else 0
            return Outcome(limit=reply.limit, seconds=used)
        try:
            return msgspec.convert(reply.value, Outcome)
        except msgspec.ValidationError:  # the homework has broken the shell
            worker.close()
            return Outcome(limit="crash")
