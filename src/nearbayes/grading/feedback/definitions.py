"""Explains a task that fails because of how its function is defined, or because it is not."""

import difflib
import re
from itertools import takewhile

from msgspec.structs import replace

from nearbayes.grading.feedback.findings import Finding, sentences
from nearbayes.grading.feedback.wording import COMMON_MISTAKES
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.grading.notation import tidy
from nearbayes.grading.scoring import TaskRun
from nearbayes.locale import tr
from nearbayes.submission.statements import Statement

_LOST = tr("{name} could not be defined: {cause}.")
_IN_TEXT_CELL = tr(
    "Your {name} is in cell {cell}, which is a Markdown or raw cell. Change it to a code cell."
)
_REBOUND = tr(
    "The name {name} is rebound to something else at {place}, so your function is lost. "
    "Use another name there."
)
_NOT_A_FUNCTION = tr("{name} is not a function but a {kind}.")
_ABSENT = tr("Your file does not define {name}.")
_NESTED = tr(
    "{name} is indented, so it is part of the code above it. Start its def in the first column."
)
_NEAR_NAME = tr("Is {other} meant to be it?")


def about_the_definition(task: str, run: TaskRun, loaded: LoadedSubmission) -> Finding | None:
    """Return a finding if the function is absent, unwritten, unreadable or rebound."""
    submission = loaded.submission
    bindings = submission.bindings(task)
    last = bindings[-1] if bindings else None
    kind = run.stop.reply.uncallable if run.stop else None
    if last and last in loaded.skipped and (last.kind != "other" or kind == ""):
        line, cause = loaded.skipped[last]
        return Finding("error", _LOST.format(name=task, cause=cause), line=line)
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
        return Finding("missing", sentences(_ABSENT.format(name=task), *near))
    return None


def with_stray_return(finding: Finding, task: str, loaded: LoadedSubmission) -> Finding:
    """Blame a `return` in the first column, if the function above it gives no result."""
    bindings, statements = loaded.submission.bindings(task), loaded.submission.statements
    if bindings and finding.mistake in ("not-implemented", "returns-none"):
        below = takewhile(
            lambda s: s.kind == "other", statements[statements.index(bindings[-1]) + 1 :]
        )
        for line, cause in (loaded.skipped[s] for s in below if s in loaded.skipped):
            if "'return' outside" in cause.en:
                return replace(finding, explanation=tr("{cause}.").format(cause=cause), line=line)
    return finding


def _reaches_its_placeholder(run: TaskRun, definition: Statement | None) -> bool:
    """Whether some code was added, but every call still ends at `raise NotImplementedError`."""
    if not definition or run.right_value or not run.misses:
        return False
    exchange = run.misses[0].exchange
    if not (exchange.reply.error and exchange.line):
        return False
    own = definition.line <= exchange.line <= definition.last_line
    return own and "NotImplementedError" in exchange.reply.error.kinds
