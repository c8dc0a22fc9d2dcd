"""Gets the second opinion on a notebook.

The run without hidden tests is asked when its last cell has ended, which costs no further worker.
A later cell may have given a name another meaning, so a doubt is checked again at its own test.
"""

from collections.abc import Mapping
from contextlib import closing
from functools import cached_property

from msgspec.structs import replace

from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.interview import Interview
from nearbayes.grading.second_opinion.opinion import Opinion, SecondOpinion, of_audit
from nearbayes.grading.together.cells.limits import Budget
from nearbayes.grading.together.cells.results import score_of
from nearbayes.grading.together.cells.session import NotebookRun, NotebookRunner, PlannedNotebook
from nearbayes.report import TaskResult
from nearbayes.sandbox.client import Worker


class Confirmer:
    """Confirms the passes in copies of a source notebook, whose own run is the `model`."""

    def __init__(self, session: NotebookRunner, model: NotebookRun) -> None:
        self._session, self._model = session, model

    def opinions(
        self, public: NotebookRun, scored: NotebookRun, results: Mapping[str, TaskResult]
    ) -> dict[str, Opinion]:
        """Return what is in doubt, by task. The `public` run must still have its worker."""
        if not public.worker:
            return {}
        work, budget = public.notebook, Budget(public.notebook.limits)
        earning = [task for task in scored.tests if results[task].score]
        passed = [task for task in earning if results[task].status == "passed"]
        stopped = [task for task, outcome in scored.tests.items() if outcome.limit]
        found = of_audit(scored.audited, self._model.audited, earning)
        with closing(self._interview(work, budget, public.worker)) as whole:
            opinions = self._second_opinion.of(whole, passed, stopped)
        for task in [t for t in opinions if opinions[t].evidence.en and t not in found]:
            place = [step.original.task for step in work.steps].index(task)
            so_far = replace(work, steps=work.steps[: place + 1])
            with closing(self._interview(so_far, budget)) as part:
                again = self._second_opinion.of(part, passed, scored.tests.keys() - {task})
            opinions[task] = again.get(task, Opinion())
        return opinions | found

    @cached_property
    def _second_opinion(self) -> SecondOpinion:
        uses = {task: test.uses for task, test in self._model.tests.items() if not test.has_failed}
        source = self._model.notebook
        return SecondOpinion(uses, self._interview(source, Budget(source.limits)), self._replay)

    def _interview(
        self, notebook: PlannedNotebook, budget: Budget, first: Worker | None = None
    ) -> Interview:
        """Prepare workers that have run the notebook without its hidden tests."""

        def start() -> Worker:
            worker = self._session.run(notebook, budget=budget).worker
            assert worker
            return worker

        return Interview(start, notebook.limits.seconds, first)

    def _replay(self, replay: Replay) -> set[str]:
        """Return the tests that fail when the source's functions give these answers."""
        source, right = self._model.notebook, self._model.tests
        points = {step.original.task: step.original.points for step in source.steps}
        with closing(self._session.run(source, hidden=True, replay=replay)) as run:
            decided = ((task, test) for task, test in run.tests.items() if not test.is_undecided)
            return {t for t, test in decided if score_of(test, right[t], points[t]) < points[t]}
