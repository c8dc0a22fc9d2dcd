"""Adds confirmed repairs to a finished report. It never changes a score."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice

from msgspec.structs import replace

from nearbayes.grading.loading import Load, LoadedSubmission
from nearbayes.grading.repair.screening import Sample, Screen
from nearbayes.grading.repair.search import MAX_LINES, Search, Version, edits_of, size
from nearbayes.grading.repair.source import describe, edited_source, edited_submission, is_editable
from nearbayes.grading.repair.targets import Target, Targets
from nearbayes.grading.repair.trials import ENDLESS
from nearbayes.grading.scoring import TaskRun
from nearbayes.grading.suite import Suite
from nearbayes.report import GraderError, Repair, Report, TaskResult
from nearbayes.submission.reader import Submission
from nearbayes.submission.statements import Statement

# Counts end nearly every search, so that it repeats exactly. Processor time ends the slow ones.
TARGET_SECONDS, REPORT_SECONDS = 3.0, 10.0
MAX_CONFIRMATIONS, MAX_SLOW_VERSIONS, MAX_STATEMENT_LINES = 12, 200, 200
# An edit can make a loop endless or a list huge, and that should be found out soon.
TRIAL_SECONDS, TRIAL_MEGABYTES = 0.5, 200

EditSubmission = Callable[[Version], Submission]
"""Makes these edits of a submission, after those that have mended its earlier tasks."""


class Locator:
    """Searches for repairs of one assignment's submissions."""

    def __init__(self, suite: Suite, load: Load) -> None:
        self._suite, self._load = suite, load
        self._targets = Targets(suite)
        self._seconds = 0.0

    def locate(self, submission: Submission, report: Report) -> Report:
        """Return the report with a `repair` for each failed task that a small change makes pass."""
        failed = {t.name: t for t in report.tasks if t.needs_work and t.status != "missing"}
        targets = self._targets.all() if failed else []
        passing = [t.name for t in report.tasks if t.status == "passed" and not t.explanation.en]
        mended: Version = {}
        repairs: dict[str, Repair] = {}
        self._seconds = REPORT_SECONDS
        for target in targets:
            results = [failed[task] for task in target.tasks if task in failed]
            if not results or self._seconds <= 0:
                continue
            edit = partial(_edited, submission, mended)
            others = {name for other in targets for name in other.names} - target.names
            others |= {name for statement in mended for name in statement.assigns}
            version = self._mend(edit, target, others, results, passing)
            if version is None or not (version or mended):
                continue
            # With no edit of its own, it only needed the repairs of the functions that it calls.
            repair = describe(submission, version or mended)
            repairs |= {result.name: repair for result in results}
            mended |= version
            passing += target.tasks
        tasks = tuple(_with_repair(task, repairs.get(task.name)) for task in report.tasks)
        is_whole = (
            bool(repairs) and repairs.keys() == failed.keys() and len(submission.modules) == 1
        )
        source = edited_source(submission, mended) if is_whole else None
        return replace(report, tasks=tasks, repair=source)

    def _mend(
        self,
        edit: EditSubmission,
        target: Target,
        others: set[str],
        results: list[TaskResult],
        passing: list[str],
    ) -> Version | None:
        """Return edits with which the target's tasks pass, and no task in `passing` fails."""
        guarded = any(result.mistake == "mutates-input" for result in results)
        seen, unseen = self._targets.samples(target, guarded)
        started, allowed = time.process_time(), min(TARGET_SECONDS, self._seconds)
        with closing(self._load_for_trials(edit({}))) as loaded:
            screen = Screen(loaded, allowed, bool(self._suite.together), guarded)
            editable = _editable(loaded, target.names, others)
            try:
                versions = self._candidates(screen, edit, target, seen, editable, results)
                for version in islice(versions, MAX_CONFIRMATIONS):
                    row = screen.run([version], unseen)[0]
                    if row != [sample.expected for sample in unseen]:
                        continue
                    edited = {name for statement in version for name in statement.assigns}
                    users = [t for t in passing if edited & _reach(loaded, self._suite.names(t))]
                    users = passing if self._suite.together else users  # they all run anyway
                    tasks = list(dict.fromkeys([*target.tasks, *users]))
                    mended = self._load(edit(version))
                    if (runs := self._run(mended, tasks, screen)) and all(r.flawless for r in runs):
                        return version
            except (RecursionError, SyntaxError):  # code that is nested too deeply to edit
                pass
            finally:
                self._seconds -= allowed - screen.seconds + time.process_time() - started
        return None

    def _candidates(
        self,
        screen: Screen,
        edit: EditSubmission,
        target: Target,
        samples: list[Sample],
        editable: list[Statement],
        results: list[TaskResult],
    ) -> Iterator[Version]:
        """Yield likely repairs: from the sample calls if any fails, or else from one test."""
        (row,) = screen.run([{}], samples)
        pairs = list(zip(samples, row, strict=True))
        if not any(result.status == "timeout" for result in results):  # it is only long-winded
            pairs = [pair for pair in pairs if pair[1] != ENDLESS] or pairs
        if any(sample.expected != got for sample, got in pairs):
            search = Search(screen, [sample for sample, _ in pairs], editable, _known(edit({})))
            yield from search.repairs([got for _, got in pairs])
            return
        yield from self._candidates_by_one_test(screen, edit, target, editable, results[0].name)

    def _candidates_by_one_test(
        self,
        screen: Screen,
        edit: EditSubmission,
        target: Target,
        editable: list[Statement],
        task: str,
    ) -> Iterator[Version]:
        """Yield single edits that pass the first failed test, each tried in a new worker.

        The other tests are held back to confirm with, unless every edit meets new random inputs.
        """
        yield {}  # an earlier repair may have been enough
        checks = [check for name in target.tasks for check in self._suite.checks[name]]
        if len(checks) == 1 and not checks[0].is_fresh:
            return
        runs = self._run(self._load_for_trials(edit({})), [task], screen)
        failed = [miss.check for run in runs for miss in run.misses][:1]
        for version in islice(edits_of({}, editable, _known(edit({}))), MAX_SLOW_VERSIONS):
            if size(version) <= MAX_LINES:
                edited = self._load_for_trials(edit(version))
                for run in self._run(edited, [task], screen):
                    missed = [miss.check for miss in run.misses]
                    if run.flawless or (failed and not run.stop and failed[0] not in missed):
                        yield version

    def _run(self, edited: LoadedSubmission, tasks: list[str], screen: Screen) -> list[TaskRun]:
        """Run the real checks in a new worker, on the time that the screen has left, if any."""
        if screen.seconds <= 0:
            return []
        started = time.process_time()
        runs: list[TaskRun] = []
        with closing(edited), suppress(GraderError):  # the edit is ours, so that is no fault
            runs = [self._suite.run(task, edited) for task in tasks]
        used = sum(limits.seconds for run in runs for limits in run.used.values())
        stops = sum(TRIAL_SECONDS for run in runs if run.stop and run.stop.reply.limit)
        screen.seconds -= used + stops + time.process_time() - started
        return runs

    def _load_for_trials(self, submission: Submission) -> LoadedSubmission:
        loaded = self._load(submission)
        loaded.assignment = replace(
            loaded.assignment,
            seconds=min(loaded.assignment.seconds, TRIAL_SECONDS),
            megabytes=min(loaded.assignment.megabytes, TRIAL_MEGABYTES),
        )
        return loaded


def _edited(submission: Submission, mended: Version, version: Version) -> Submission:
    return edited_submission(submission, mended | version)


def _known(submission: Submission) -> frozenset[str]:
    return frozenset(name for statement in submission.statements for name in statement.assigns)


def _reach(loaded: LoadedSubmission, names: set[str] | frozenset[str]) -> set[str]:
    return set(names).union(*map(loaded.reaches, names))


def _editable(loaded: LoadedSubmission, names: frozenset[str], others: set[str]) -> list[Statement]:
    """Return the definitions of these names and of their helpers, but not those of other tasks."""
    submission = loaded.submission
    wanted = _reach(loaded, names) if names else set(_known(submission))
    last = {s for name in wanted - others for s in submission.bindings(name)[-1:]}
    last |= set() if names else {s for s in submission.statements if not s.assigns}  # a script's
    small = (s for s in last if s.last_line - s.line < MAX_STATEMENT_LINES)
    editable = (s for s in small if is_editable(s, submission))
    return sorted(editable, key=lambda s: (names.isdisjoint(s.assigns), s.line))


def _with_repair(task: TaskResult, repair: Repair | None) -> TaskResult:
    if not repair:
        return task
    return replace(task, repair=repair, line=repair.lines[0], location=repair.places[0])
