"""Gets the second opinion on a notebook.

The run without hidden tests is asked when its last cell has ended, which costs no further worker.
A later cell may have given a name another meaning, so a doubt is checked again at its own test.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property

from msgspec.structs import replace

from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.opinion import Opinion, SecondOpinion, of_audit
from nearbayes.grading.second_opinion.questions import Questions, Workers
from nearbayes.grading.together.cells.limits import Budget
from nearbayes.grading.together.cells.results import score_of
from nearbayes.grading.together.cells.session import Notebook, NotebookRun, Session
from nearbayes.report import TaskResult
from nearbayes.sandbox.client import Worker


class Confirmer:
    """Confirms the passes in copies of the notebook `source`, whose own run is the `model`."""

    def __init__(self, session: Session, source: Notebook, model: NotebookRun) -> None:
        self._session, self._source, self._model = session, source, model

    def opinions(
        self,
        work: Notebook,
        public: NotebookRun,
        scored: NotebookRun,
        results: Mapping[str, TaskResult],
    ) -> dict[str, Opinion]:
        """Return what is in doubt, by task. The `public` run must still have its worker."""
        if not public.worker:
            return {}
        places = _tests(work)
        earning = [task for task in places if results[task].score]
        passed = [task for task in earning if results[task].status == "passed"]
        stopped = [task for task, place in places.items() if scored.outcomes[place].limit]
        found = of_audit(scored.audited, self._model.audited, earning)
        budget = Budget(work.limits)
        with self._workers(work, budget, public.worker) as worker:
            opinions = self._second_opinion.of(worker, passed, stopped)
        for task in [t for t in opinions if opinions[t].evidence.en and t not in found]:
            so_far = replace(work, steps=work.steps[: places[task] + 1])
            with self._workers(so_far, budget) as worker:
                again = self._second_opinion.of(worker, passed, places.keys() - {task})
            opinions[task] = again.get(task, Opinion())
        return opinions | found

    @cached_property
    def _second_opinion(self) -> SecondOpinion:
        outcomes = ((task, self._model.outcomes[at]) for task, at in _tests(self._source).items())
        uses = {task: outcome.uses for task, outcome in outcomes if not outcome.has_failed}
        with self._workers(self._source, Budget(self._source.limits)) as worker:
            questions = Questions(uses, worker, self._source.limits.seconds)
        return SecondOpinion(questions, self._replay)

    @contextmanager
    def _workers(
        self, notebook: Notebook, budget: Budget, first: Worker | None = None
    ) -> Iterator[Workers]:
        """Yield a source of workers that have run the notebook without its hidden tests."""
        with ExitStack() as runs:

            def worker() -> Worker:
                nonlocal first
                if not (first and first.alive):
                    first = runs.enter_context(self._session.run(notebook, budget=budget)).worker
                assert first
                return first

            yield worker

    def _replay(self, replay: Replay) -> set[str]:
        """Return the tests that fail when the source's functions give these answers."""
        failing = set()
        with self._session.run(self._source, hidden=True, replay=replay) as run:
            for task, place in _tests(self._source).items():
                outcome, points = run.outcomes[place], self._source.steps[place].original.points
                is_short = score_of(outcome, self._model.outcomes[place], points) < points
                failing |= {task} if is_short and not outcome.is_undecided else set()
        return failing


def _tests(notebook: Notebook) -> dict[str, int]:
    """Return the position of each test, by its task."""
    originals = enumerate(step.original for step in notebook.steps)
    return {original.task: place for place, original in originals if original.is_test}
