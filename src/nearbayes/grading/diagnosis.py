"""Turns a failed run into one explanation and one small example. It never touches a score."""

import difflib
import re
from functools import cache, cached_property

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course
from nearbayes.grading.checks import Failure, Leak, expect
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.mistake_matching import BROKEN, Answer, MistakeMatcher, load_catalogue
from nearbayes.grading.notation import tidy
from nearbayes.grading.proxy import Exchange
from nearbayes.grading.scoring import Miss, TaskRun
from nearbayes.grading.wording import COMMON_MISTAKES, limit_phrase
from nearbayes.locale import tr
from nearbayes.report import Example, Status
from nearbayes.submission.statements import Statement
from nearbayes.text import COMMA, EMPTY, SPACE, Text

_WRONG = tr("The result is not the expected one.")
_RAISED = tr("Your code raised an error.")
_RECURSION = tr("Your code recurses without end. Does every call come closer to a base case?")
_CONFINED = tr("Homework cannot use other files, the network or other processes.")
_CHECK = tr("This check fails: {title}")
_LOST = tr("{name} could not be defined ({place}): {cause}.")
_IN_TEXT_CELL = tr(
    "Your {name} is in cell {cell}, which is a Markdown or raw cell. Change it to a code cell."
)
_REBOUND = tr(
    "The name {name} is rebound to something else at {place}, so your function is lost. "
    "Use another name there."
)
_NOT_A_FUNCTION = tr("{name} is not a function but a {kind}.")
_ABSENT = tr("There is no function named {name}.")
_NESTED = tr(
    "{name} is indented, so it is part of the code above it. Start its def in the first column."
)
_NEAR_NAME = tr("Is {other} meant to be it?")
_CHANGED = tr("Changed: argument {which}.")

# These are seen directly, so they say nothing about why another check fails.
_INDEPENDENT = ("missing-validation",)


class Finding(Struct, frozen=True):
    status: Status
    explanation: Text
    mistake: str | None = None
    example: Example | None = None
    line: int | None = None


class Diagnoser:
    """The catalogue is loaded on the first failure, so right work never pays for it."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._matcher = cache(lambda task: MistakeMatcher(self._catalogue, task))

    @cached_property
    def _catalogue(self) -> Catalogue:
        return load_catalogue(self._course, self._assignment)

    def diagnose(self, task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding:
        return (
            _about_the_definition(task, run, loaded)
            or self._about_a_stop(run)
            or self._about_a_leak(task, run)
            or self._about_the_values(task, run, loaded)
        )

    def _explain(self, task: str, mistake: str) -> Text:
        return self._catalogue.explanation(task, mistake) or COMMON_MISTAKES.get(mistake, EMPTY)

    def _about_a_stop(self, run: TaskRun) -> Finding | None:
        if not (stop := run.stop):
            return None
        if not stop.reply.limit:
            used = sorted(set(stop.reply.touched) & set(self._assignment.forbidden))
            explanation = COMMON_MISTAKES["forbidden-library"].format(library=COMMA.join(used))
            return Finding("failed", explanation, "forbidden-library", line=stop.line)
        did = limit_phrase(stop.reply.limit, self._assignment)
        explanation = tr("Your code {did}.").format(did=did)
        status: Status = "timeout" if stop.reply.limit in ("time", "waiting") else "error"
        return Finding(status, explanation, example=stop.example(), line=stop.line)

    def _about_a_leak(self, task: str, run: TaskRun) -> Finding | None:
        for miss in run.leaks:
            if isinstance(leak := miss.failure, Leak) and leak.mistake:
                explanation = _sentences(self._explain(task, leak.mistake), leak.detail)
                return Finding("failed", explanation, leak.mistake, line=leak.line)
        return None

    def _about_the_values(self, task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding:
        if run.mutation and not run.misses:
            which = COMMA.join(str(i + 1) for i in run.mutation.reply.changed[:9])
            explanation = _sentences(COMMON_MISTAKES["mutates-input"], _CHANGED.format(which=which))
            return Finding("failed", explanation, "mutates-input", Example(str(run.mutation)))
        matcher = self._matcher(task)
        answers = matcher.question(loaded)
        if match := matcher.identify(answers):
            mistake, evidence = match
            finding = min(map(_from_answer, evidence), key=_size)
            return replace(finding, explanation=self._explain(task, mistake), mistake=mistake)
        misses = [m for m in run.misses if m.blames not in _INDEPENDENT] or run.misses
        if _depends_on_earlier_calls(misses[0], loaded):
            state = COMMON_MISTAKES["keeps-state"]
            return replace(_from_miss(misses[0]), explanation=state, mistake="keeps-state")
        findings = [_from_miss(miss) for miss in misses]
        if len({miss.blames for miss in misses}) == 1 and (blamed := misses[0].blames):
            finding, miss = min(zip(findings, misses, strict=True), key=lambda f: _size(f[0]))
            detail = miss.failure.detail if miss.failure else None
            explanation = _sentences(self._explain(task, blamed), detail)
            return replace(finding, explanation=explanation, mistake=blamed)
        # A check that isolates a special case would suggest a cause that is not the only one.
        findings = [_from_miss(miss) for miss in misses if not miss.blames] or findings
        findings += [_from_answer(answer) for answer in answers if answer.wrong]
        return _with_cause(min(findings, key=_size), loaded)


def _about_the_definition(task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding | None:
    """The function is absent, unwritten or unreadable, or its name means something else."""
    submission = loaded.submission
    bindings = submission.bindings(task)
    last = bindings[-1] if bindings else None
    kind = run.stop.reply.uncallable if run.stop else None
    if last and last in loaded.skipped and (last.kind != "other" or kind == ""):
        line, cause = loaded.skipped[last]
        lost = _LOST.format(name=task, place=submission.place(line), cause=cause)
        return Finding("error", lost, line=line)
    unwritten = last is not None and last.kind == "stub"
    if (unwritten or kind == "") and (cell := submission.defined_in_text_cells.get(task)):
        return Finding("missing", _IN_TEXT_CELL.format(name=task, cell=cell))
    if unwritten or _reaches_its_placeholder(run, last):
        at = run.misses[0].exchange.line if run.misses else None
        return Finding("missing", COMMON_MISTAKES["not-implemented"], "not-implemented", line=at)
    written = any(statement.kind == "function" for statement in bindings[:-1])
    replaced = last and written and last.kind != "function" and last not in loaded.skipped
    if last and replaced and (kind or task not in loaded.reaches(task)):  # not merely wrapped
        rebound = _REBOUND.format(name=task, place=submission.place(last.line))
        return Finding("error", rebound, line=last.line)
    if kind:
        return Finding("error", _NOT_A_FUNCTION.format(name=task, kind=tidy(kind)))
    if kind == "" and (nested := re.search(rf"^[ \t]+def {task}\b", submission.source, re.M)):
        at = submission.source.count("\n", 0, nested.start()) + 1
        return Finding("missing", _NESTED.format(name=task), line=at)
    if kind == "":
        defined = {n for s in submission.statements if s.kind == "function" for n in s.assigns}
        others = sorted(defined - set(loaded.assignment.task_names))
        near = [_NEAR_NAME.format(other=n) for n in difflib.get_close_matches(task, others, 1, 0.7)]
        return Finding("missing", _sentences(_ABSENT.format(name=task), *near))
    return None


def _reaches_its_placeholder(run: TaskRun, definition: Statement | None) -> bool:
    """Some code was added, but every call still ends at `raise NotImplementedError`."""
    if not definition or run.right_value or not run.misses:
        return False
    exchange = run.misses[0].exchange
    if not (exchange.reply.error and exchange.line):
        return False
    own = definition.line <= exchange.line <= definition.last_line
    return own and "NotImplementedError" in exchange.reply.error.kinds


def _depends_on_earlier_calls(miss: Miss, loaded: LoadedSubmission) -> bool:
    """Whether the failed call gives the expected value when a fresh worker is asked it first."""
    exchange, failure = miss.exchange, miss.failure
    if not (failure and failure.accepts) or exchange.prefix:
        return False
    loaded.close()
    again = loaded.worker.ask(exchange.call)
    return not (again.error or again.limit) and failure.accepts(again.value)


def _from_miss(miss: Miss) -> Finding:
    failure = miss.failure or Failure()
    explanation = _sentences(_CHECK.format(title=miss.check.title), failure.detail)
    return _about_a_call(miss.exchange, explanation, failure)


def _from_answer(answer: Answer) -> Finding:
    failure = Failure(expected=answer.expected)
    if answer.value is not BROKEN:
        try:
            expect(answer.value, answer.expected)
        except Failure as mismatch:
            failure = mismatch
    explanation = _RAISED if answer.exchange.reply.error else failure.detail or _WRONG
    return _about_a_call(answer.exchange, explanation, failure)


def _about_a_call(exchange: Exchange, explanation: Text, failure: Failure) -> Finding:
    example = exchange.example(failure.got, failure.expected)
    crashed = exchange.reply.error and failure.mistake != "missing-validation"
    return Finding("error" if crashed else "failed", explanation, None, example, exchange.line)


def _with_cause(finding: Finding, loaded: LoadedSubmission) -> Finding:
    """Say what lies behind an error whose own message would not."""
    raised = (finding.example and finding.example.raised) or ""
    if raised.startswith("RecursionError"):
        return replace(finding, explanation=_RECURSION)
    if raised.startswith("PermissionError"):
        return replace(finding, explanation=_sentences(_RAISED, _CONFINED))
    if undefined := re.match(r"NameError: name '(\w+)'", raised):
        for statement in loaded.submission.bindings(undefined[1]):
            if statement in loaded.skipped:
                line, cause = loaded.skipped[statement]
                place = loaded.submission.place(line)
                lost = _LOST.format(name=undefined[1], place=place, cause=cause)
                return replace(finding, explanation=lost)
    return finding


def _size(finding: Finding) -> int:
    """Short results are round ones, so they count too."""
    example = finding.example
    return len(f"{example.call}{example.returned or ''}{example.expected or ''}") if example else 0


def _sentences(*texts: Text | None) -> Text:
    return SPACE.join(text for text in texts if text and text.en)
