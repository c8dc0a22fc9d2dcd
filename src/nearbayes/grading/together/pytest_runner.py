"""Scores the tests that import the homework. The solution is run first, which sets their limits.

Hidden tests work as in a notebook: scores come from a run with them, and all else from one
without, so homework cannot copy a hidden test into its feedback.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from weakref import WeakKeyDictionary

from nearbayes.course.layout import Layout
from nearbayes.course.listing import Check, secret_file_advice
from nearbayes.course.pytest_session import CheckKey
from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Failure
from nearbayes.grading.feedback.exchange import Exchange
from nearbayes.grading.feedback.wording import limit_phrase
from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.notation import tidy
from nearbayes.grading.scoring import Miss, TaskRun
from nearbayes.grading.second_opinion.answers import Replay
from nearbayes.grading.second_opinion.interview import Interview
from nearbayes.grading.second_opinion.opinion import Opinion, SecondOpinion, of_audit
from nearbayes.grading.together.failures import explained
from nearbayes.grading.together.pytest_run import FilesRun, PytestFiles, Ran
from nearbayes.locale import tr
from nearbayes.sandbox.protocol import Call, Reply
from nearbayes.submission.reader import Module, Submission
from nearbayes.text import COMMA, SPACE, Text, UserError

_MAX_NAMED = 5
_SOLUTION_FAILS = tr(
    "Grading stopped, and nobody was marked down: the solution fails {test} in the sandbox. "
    "{cause} Any files that it needs belong in assignments/{name}/, and docs/authors/pytest.md "
    "lists what a test cannot do here."
)
_OTHERS_FAIL = tr("It also fails {tests}.")
_ALL_SKIPPED = tr(
    "Grading stopped: on the solution, every test of {tasks} skips itself, so everyone would pass. "
    "Install what those tests need, or mark them with @pytest.mark.skip."
)
_UNUSED = tr(
    "Grading stopped: {path} never uses the homework, so everyone would pass. It must import or "
    "run {file}."
)
_NOT_COLLECTED = tr("The tests cannot be imported with your code: {error}")


class PytestRunner:
    """Runs all the tests on a submission at once, and adds up those of each task."""

    def __init__(
        self, layout: Layout, tests: list[Check], seed: int, solution: LoadedSubmission, load: Load
    ) -> None:
        self._assignment, self._layout = solution.assignment, layout
        self._solution, self._load = solution.submission, load
        self._files = PytestFiles(solution.sandbox, layout, self._solution, tests, seed)
        self._apart_folder = solution.sandbox.folder()
        self._checks = {test.key: test for test in tests}
        # A test of no weight may still set a score, as a penalty does.
        self.checks = [test for test in tests if test.scoring.weight or not test.is_marked]
        self._runs: WeakKeyDictionary[LoadedSubmission, tuple[FilesRun, FilesRun]]
        self._runs = WeakKeyDictionary()

    def run(
        self, task: str, loaded: LoadedSubmission, run: TaskRun, model: Callable[[], TaskRun] | None
    ) -> None:
        """Add a task's tests to `run`, but not those that skip themselves on the solution."""
        is_model = loaded.submission is self._solution
        scored, public = (
            (self._model, self._model) if is_model else self._run_files(loaded, not model)
        )
        stops: list[Exchange] = []
        for check in (check for check in self.checks if check.scoring.task == task):
            key, weight = check.key, check.scoring.weight
            if self._model.tests[key].ended.is_skipped:
                run.leave_out(check)
                continue
            ran, earned = public.tests.get(key), self._earned(key, scored)
            if ran and not (is_model and check.hidden):
                run.used[check] = ran.used
                uses = ((Case.read(u.name, u.arguments, u.module), u) for u in ran.ended.uses)
                run.add_cases((case, bool(use.raised)) for case, use in uses if case)
                run.names |= {use.name or use.text.rpartition(".")[2] for use in ran.ended.uses}
                loaded.renamed |= ran.reply.renamed
            forbidden = [
                r.reply for r in (ran, scored.tests.get(key)) if r and loaded.forbidden_in(r.reply)
            ]
            if (earned >= weight or is_model) and not forbidden:
                run.add_pass(check, returned=True, weight=max(earned, weight))
                continue
            run.add_part(earned)
            if check.hidden or (self._earned(key, public) >= weight and not forbidden):
                run.fails_hidden = True
                stops += [
                    Exchange(Call(0, task), Reply(touched=r.touched), task) for r in forbidden
                ]
                continue
            exchange, failure = self._explained(key, ran, public)
            if exchange.reply.limit or forbidden:
                stops.append(exchange)
            else:
                run.misses.append(Miss(check, exchange, failure))
        if not run.passed and self._solution.bindings(task) and not loaded.defines(task):
            stops.append(Exchange(Call(0, task), Reply(uncallable=""), task))
        run.stop = run.stop or min(stops, key=lambda stop: bool(stop.reply.limit), default=None)

    def opinions(self, loaded: LoadedSubmission) -> Iterator[tuple[str, Opinion]]:
        """Yield the task of each test that has passed, with what the second opinion says of it."""
        scored, _ = self._run_files(loaded)
        earning = [key for key in scored.tests if self._earned(key, scored) > 0]
        passed = [key for key in earning if self._is_full(key, scored)]
        found = of_audit(scored.audited, self._model.audited, earning)
        stopped = [key for key, ran in scored.tests.items() if ran.reply.limit]
        with closing(self._interview(loaded)) as work:
            found = self._second_opinion.of(work, passed, stopped) | found
        for key, opinion in found.items():
            yield self._checks[key].scoring.task, opinion

    @cached_property
    def _model(self) -> FilesRun:
        """The solution's run. Raises `UserError` if the tests cannot judge others."""
        name = self._assignment.name
        loaded, keys = self._load(self._solution), list(self._checks)
        run = self._files.run(loaded, keys, None, recorded=True)
        failed = [key for key in keys if self._fails(key, run)]
        if failed or run.error:
            test, *others = (key[0] for key in (failed or keys[:1])[:_MAX_NAMED])
            more = [_OTHERS_FAIL.format(tests=COMMA.join(dict.fromkeys(others)))] if others else []
            cause = self._cause(run, (failed or keys)[0])
            advice = secret_file_advice(self._layout, cause.en)
            cause = SPACE.join(filter(None, [cause, *loaded.notes()[:1], advice, *more]))
            raise UserError(_SOLUTION_FAILS.format(test=test, cause=cause, name=name))
        passed = {c.scoring.task for c in self.checks if run.tests[c.key].ended.has_passed}
        if skipped := {c.scoring.task: 0 for c in self.checks if c.scoring.task not in passed}:
            raise UserError(_ALL_SKIPPED.format(tasks=COMMA.join(skipped)))
        if not loaded.is_imported and self._passes_with_nothing():
            path, file = self._layout.grader_path, self._assignment.file
            raise UserError(_UNUSED.format(path=path, file=file))
        return run

    def _passes_with_nothing(self) -> bool:
        nothing = Submission("", "", modules=(Module(self._assignment.file, "", ""),))
        run = self._files.run(self._load(nothing), list(self._checks), None)
        return not any(self._fails(key, run) for key in self._checks)

    def _fails(self, key: CheckKey, run: FilesRun) -> bool:
        if (ran := run.tests.get(key)) and ran.ended.has_passed:
            score = ran.ended.score
            return score is not None and score <= 0 < self._checks[key].scoring.weight
        return not (ran and ran.ended.is_skipped)

    def _cause(self, run: FilesRun, key: CheckKey) -> Text:
        ran = run.tests.get(key) or run.collecting
        if ran.reply.limit:
            return tr("It {did}.").format(did=limit_phrase(ran.reply.limit, self._assignment))
        if run.error:
            return Text.verbatim(f"{run.error}.")
        exchange, failure = self._explained(key, run.tests.get(key), run, model=run)
        example = exchange.example(failure.got, failure.expected)
        said = "; ".join(
            [example.call, *(f"{word.en} {value}" for word, value in example.outcomes() if value)]
        )
        return SPACE.join(filter(None, [failure.detail, Text.verbatim(f"{said}.")]))

    def _run_files(
        self, loaded: LoadedSubmission, recorded: bool = False
    ) -> tuple[FilesRun, FilesRun]:
        """Return a submission's runs with the hidden tests and without them."""
        if loaded not in self._runs:
            keys, model = self._model.passed, self._model
            visible = [key for key in keys if not self._checks[key].hidden]
            scored = public = self._files.run(
                loaded, visible, model, hidden=False, recorded=recorded
            )
            if visible != keys:
                scored = self._files.run(loaded.copy(), keys, model)
            self._runs[loaded] = scored, public
        return self._runs[loaded]

    def _earned(self, key: CheckKey, run: FilesRun) -> float:
        """Return a test's points. One that sets its own score may get what the solution gets."""
        ran, weight = run.tests.get(key), self._checks[key].scoring.weight
        if not ran or ran.ended.score is None:
            return weight * bool(ran and ran.ended.has_passed)
        most = max(weight, self._model.tests[key].ended.score or 0)
        return min(ran.ended.score, most) if math.isfinite(ran.ended.score) else 0

    def _is_full(self, key: CheckKey, run: FilesRun) -> bool:
        return self._earned(key, run) >= self._earned(key, self._model) > 0

    def _explained(
        self, key: CheckKey, ran: Ran | None, run: FilesRun, model: FilesRun | None = None
    ) -> tuple[Exchange, Failure]:
        name = key[0].rpartition("::")[2]
        if ran:
            right = (model or self._model).tests.get(key)
            uses = right.ended.uses if right else ()
            return explained(name, ran.ended, ran.reply, uses, self._checks[key].scoring.weight)
        reply = run.collecting.reply
        error = run.error or tidy(str(reply.error or "?"))
        exchange = Exchange(Call(0, ""), Reply(limit=reply.limit, line=reply.line), name, False)
        return exchange, Failure(_NOT_COLLECTED.format(error=error))

    @cached_property
    def _second_opinion(self) -> SecondOpinion:
        uses = {key: self._model.tests[key].ended.uses for key in self._model.passed}
        return SecondOpinion(uses, self._interview(self._load(self._solution)), self._replay)

    def _interview(self, loaded: LoadedSubmission) -> Interview:
        """Prepare workers that have the homework, and neither tests nor their files."""
        apart = loaded.copy()
        apart.names = {use.name for ran in self._model.tests.values() for use in ran.ended.uses}
        apart.folder = self._apart_folder
        return Interview(lambda: apart.worker, self._assignment.seconds)

    def _replay(self, replay: Replay) -> set[CheckKey]:
        """Return the tests that fail when the solution's functions give these answers."""
        solution, model = self._load(self._solution), self._model
        run = self._files.run(solution, model.passed, model, replay=replay)
        decided = (key for key, ran in run.tests.items() if not ran.ended.is_undecided)
        return {key for key in decided if not self._is_full(key, run)}
