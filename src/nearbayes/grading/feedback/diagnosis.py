"""Turns a failed run into one explanation and one small example. It never touches a score."""

import re
from contextlib import closing
from functools import cache, cached_property

from msgspec.structs import replace

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course
from nearbayes.grading.cases import Case
from nearbayes.grading.checks import Leak
from nearbayes.grading.feedback.behaviour import Behaviours
from nearbayes.grading.feedback.definitions import about_the_definition, with_stray_return
from nearbayes.grading.feedback.findings import (
    RAISED,
    Finding,
    copyable,
    from_answer,
    from_miss,
    from_shortest,
    is_plain_call,
    sentences,
)
from nearbayes.grading.feedback.mistake_matching import MistakeMatcher, ProbeResult, load_catalogue
from nearbayes.grading.feedback.shrinking import shrink
from nearbayes.grading.feedback.wording import COMMON_MISTAKES, HIDDEN_FAILS, limit_phrase
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.scoring import Miss, TaskRun
from nearbayes.grading.suite import Suite
from nearbayes.grading.variations import Contract
from nearbayes.locale import tr
from nearbayes.report import Example, Status
from nearbayes.text import COMMA, EMPTY, Text

# A call that is longer than this, in characters, is hard to work by hand.
HAND_SIZED = 100

_RECURSION = tr("Your code recurses without end. Does every call come closer to a base case?")
_CONFINED = tr("Homework cannot use other files, the network or other processes.")
_LOST = tr("{name} could not be defined ({place}): {cause}.")
_CHANGED = tr("Changed: argument {which}.")
_ANOTHER = tr("Fix this first. It does not explain every wrong result.")

# These are seen directly, so they say nothing about why another check fails.
_INDEPENDENT = ("missing-validation",)


class Diagnoser:
    """Explains failed tasks. It loads the catalogue, if there is one, on the first failure."""

    def __init__(self, course: Course, assignment: Assignment, suite: Suite) -> None:
        self._course, self._assignment, self._suite = course, assignment, suite
        self._behaviours = Behaviours(suite)
        self._matcher = cache(lambda task: MistakeMatcher(self._catalogue, task))
        self._contract = cache(self._infer_contract)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return load_catalogue(self._course, self._assignment)

    def diagnose(self, task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding:
        finding = (
            about_the_definition(task, run, loaded)
            or self._about_a_stop(run, loaded)
            or self._about_a_leak(task, run)
            or self._about_the_values(task, run, loaded)
        )
        return with_stray_return(finding, task, loaded)

    def _explain(self, task: str, mistake: str) -> Text:
        return self._catalogue.explanation(task, mistake) or COMMON_MISTAKES.get(mistake, EMPTY)

    def _about_a_stop(self, run: TaskRun, loaded: LoadedSubmission) -> Finding | None:
        if not (stop := run.stop):
            return None
        if not stop.reply.limit:
            used = loaded.forbidden_in(stop.reply)
            explanation = COMMON_MISTAKES["forbidden-library"].format(library=COMMA.join(used))
            return Finding("failed", explanation, "forbidden-library", line=stop.line)
        did = limit_phrase(stop.reply.limit, self._assignment)
        explanation = tr("Your code {did}.").format(did=did)
        status: Status = "timeout" if stop.reply.limit in ("time", "waiting") else "error"
        return Finding(status, explanation, example=stop.example(), line=stop.line)

    def _about_a_leak(self, task: str, run: TaskRun) -> Finding | None:
        for miss in run.leaks:
            if isinstance(leak := miss.failure, Leak) and leak.mistake:
                explanation = sentences(self._explain(task, leak.mistake), leak.detail)
                return Finding("failed", explanation, leak.mistake, line=leak.line)
        return None

    def _about_the_values(self, task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding:
        if run.mutation and not run.misses:
            which = COMMA.join(str(i + 1) for i in list(run.mutation.reply.changed)[:9])
            explanation = sentences(COMMON_MISTAKES["mutates-input"], _CHANGED.format(which=which))
            return Finding("failed", explanation, "mutates-input", Example(str(run.mutation)))
        if not run.misses:
            return Finding("failed", HIDDEN_FAILS)
        answers = self._matcher(task).question(loaded)
        behaviour = self._behaviours.of(task, run, answers, loaded)
        finding = self._named(task, run, answers, loaded)
        if not finding:
            # A check that isolates a special case would suggest a cause that is not the only one.
            misses = [miss for miss in run.misses if not miss.blames] or run.misses
            findings = [*map(from_miss, misses), *from_shortest(a for a in answers if a.wrong)]
            shortest = min(findings, key=lambda finding: finding.length)
            finding = _with_cause(self._shrunk(task, shortest, loaded), loaded)
        elif copyable(finding).length > 4 * HAND_SIZED and finding.mistake != "keeps-state":
            small = self._shrunk(task, finding, loaded)
            if small is not finding:
                explanation = self._explain(task, finding.mistake or "")
                finding = replace(small, explanation=explanation, mistake=finding.mistake)
        line = finding.line or _line_of_what_was_called(finding, loaded)
        return replace(copyable(finding), line=line, behaviour=behaviour)

    def _named(
        self, task: str, run: TaskRun, answers: list[ProbeResult], loaded: LoadedSubmission
    ) -> Finding | None:
        """Name the mistake by the probes, or else by the checks that fail."""
        matcher = self._matcher(task)
        if match := matcher.identify(answers):
            return self._from_match(task, *match)
        misses = [m for m in run.misses if m.blames not in _INDEPENDENT] or run.misses
        if _depends_on_earlier_calls(misses[0], loaded):
            state = COMMON_MISTAKES["keeps-state"]
            return replace(from_miss(misses[0]), explanation=state, mistake="keeps-state")
        if all(miss.blames for miss in misses) and (blamed := misses[0].blames):
            own = [miss for miss in misses if miss.blames == blamed]
            # Several special cases may fail for one cause, which wrong probes would hint at.
            if own == misses or not any(answer.wrong for answer in answers):
                miss = min(own, key=lambda miss: from_miss(miss).length)
                detail = miss.failure.detail if miss.failure else None
                explanation = sentences(self._explain(task, blamed), detail)
                return replace(from_miss(miss), explanation=explanation, mistake=blamed)
        if match := matcher.first_of_two(answers):
            finding = self._from_match(task, *match)
            return replace(finding, explanation=sentences(finding.explanation, _ANOTHER))
        return None

    def _from_match(self, task: str, mistake: str, evidence: list[ProbeResult]) -> Finding:
        finding = min(from_shortest(evidence), key=lambda finding: finding.length)
        return replace(finding, explanation=self._explain(task, mistake), mistake=mistake)

    def _shrunk(self, task: str, finding: Finding, loaded: LoadedSubmission) -> Finding:
        """Return the finding with a smaller example, if it needs one and there is one."""
        exchange = finding.exchange
        if not (exchange and finding.is_direct) or len(str(exchange)) <= HAND_SIZED:
            return finding
        with closing(self._suite.load_solution()) as solution:
            smaller = shrink(exchange, self._contract(task, exchange.call.name), loaded, solution)
        return from_answer(smaller) if smaller else finding

    def _infer_contract(self, task: str, name: str) -> Contract:
        probes = [Case(task, args, {}) for args in self._matcher(task).inputs]
        valid = probes or self._suite.cases(task, returning=True)
        return Contract(case for case in valid if case.name == name)


def _line_of_what_was_called(finding: Finding, loaded: LoadedSubmission) -> int | None:
    """A task may be named after its test, so the call tells which definition it is about."""
    exchange = finding.exchange
    definitions = loaded.submission.bindings(exchange.call.name) if exchange else []
    return definitions[-1].line if definitions else None


def _depends_on_earlier_calls(miss: Miss, loaded: LoadedSubmission) -> bool:
    """Whether the failed call gives the expected value when a fresh worker is asked it first."""
    exchange, failure = miss.exchange, miss.failure
    if not (failure and failure.accepts and is_plain_call(exchange)):
        return False
    if failure.accepts(exchange.reply.value):  # so what was compared is not the result
        return False
    loaded.close()
    again = loaded.worker.ask(replace(exchange.call, seconds=loaded.assignment.seconds))
    return not (again.error or again.limit) and failure.accepts(again.value)


def _with_cause(finding: Finding, loaded: LoadedSubmission) -> Finding:
    """Say what lies behind an error whose own message would not."""
    raised = (finding.example and finding.example.raised) or ""
    if raised.startswith("RecursionError"):
        return replace(finding, explanation=_RECURSION)
    if raised.startswith("PermissionError"):
        return replace(finding, explanation=sentences(RAISED, _CONFINED))
    if undefined := re.match(r"NameError: name '(\w+)'", raised):
        for statement in loaded.submission.bindings(undefined[1]):
            if statement in loaded.skipped:
                line, cause = loaded.skipped[statement]
                place = loaded.submission.place(line)
                lost = _LOST.format(name=undefined[1], place=place, cause=cause)
                return replace(finding, explanation=lost)
    return finding
