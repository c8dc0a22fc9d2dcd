"""Runs the instructor's own notebooks first, to learn what right answers give and need."""

from collections.abc import Iterator
from contextlib import closing

from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.course.notebooks.source import Source
from nearbayes.grading.feedback.wording import limit_phrase
from nearbayes.grading.together.cells.limits import (
    MEMORY_MULTIPLE,
    source_limits,
    student_limits,
)
from nearbayes.grading.together.cells.outcome import Outcome
from nearbayes.grading.together.cells.results import Executed
from nearbayes.grading.together.cells.session import NotebookRun, NotebookRunner, PlannedNotebook
from nearbayes.locale import tr
from nearbayes.submission.notebooks.arrange import solved
from nearbayes.text import SPACE, Text, UserError

_KERNEL_SECONDS = 30.0  # nbgrader's default

_FAILS = tr(
    "Nobody was graded: the source notebook does not pass its own test {test!r} on this machine. "
    "At {place}, {cause}."
)
_OWN_FAILURE = tr("Your own solution fails the test {test} ({place}): {error}")
_PACKAGE = tr("the package {name} is missing. Install it where nearbayes is installed")
_ERROR = tr("it stopped with {error}")
_SHELL = tr("a shell command was skipped")
_LIMIT = tr("the code {did}")
_CONFINED = tr(
    "A confined notebook cannot start programs, use the network or read outside its folder. If "
    "it must, and you trust every submission, pass --trust."
)


def run_source(
    source: Source, session: NotebookRunner, assignment: Assignment
) -> tuple[dict[str, NotebookRun], list[Text]]:
    """Return each notebook's run, with the students' limits, and warnings of tests that it fails.

    Raises `UserError` if this machine or the sandbox makes it fail one.
    """
    timeout = max(source.settings.timeout or 0, 0)
    generous = source_limits(timeout)
    files = source.files | {name: n.path.read_bytes() for name, n in source.notebooks.items()}
    runs: dict[str, NotebookRun] = {}
    warnings: list[Text] = []
    for name, originals in source.cells.items():
        steps = solved(originals, len(source.shared_cells(source.settings.header)))
        solution = PlannedNotebook(name, steps, files, generous)
        with closing(session.run(solution, hidden=True, recorded=True)) as run:
            notebook = Executed(str(source.folder / name), steps, run.outcomes, run.outcomes)
        _stop_on_machine_fault(notebook, replace(assignment, megabytes=generous.megabytes))
        warnings += _failed_tests(notebook, assignment)
        runs[name], files = run, run.files
    peak = max((outcome.megabytes for run in runs.values() for outcome in run.outcomes), default=0)
    megabytes = max(assignment.megabytes, MEMORY_MULTIPLE * peak)
    for name, run in runs.items():
        chosen = timeout or (0 if source.notebooks[name].is_python else _KERNEL_SECONDS)
        run.notebook = replace(run.notebook, limits=student_limits(run.outcomes, chosen, megabytes))
    return runs, warnings


def _failed_tests(notebook: Executed, assignment: Assignment) -> Iterator[Text]:
    for position, (step, outcome) in enumerate(zip(notebook.steps, notebook.scored, strict=True)):
        task = step.original.task
        if step.original.is_test and task in assignment.task_names and outcome.has_failed:
            output = outcome.deciding_output
            error = str(outcome.failure or (output and output.text)).strip().partition("\n")[0]
            yield _OWN_FAILURE.format(test=task, place=notebook.place(position), error=error[:200])


def _stop_on_machine_fault(notebook: Executed, assignment: Assignment) -> None:
    """Raise if a test fails after a fault of the machine. Others would fail in nbgrader too."""
    for position, (step, outcome) in enumerate(zip(notebook.steps, notebook.scored, strict=True)):
        if step.original.is_test and (outcome.has_failed or outcome.skipped == "cell"):
            skipped = [_SHELL, _CONFINED] if outcome.skipped else []
            for earlier in range(position, -1, -1):
                if fault := _machine_fault(notebook.scored[earlier], assignment) or skipped:
                    cause, *advice = fault
                    place = notebook.place(earlier)
                    message = _FAILS.format(test=step.original.name, place=place, cause=cause)
                    raise UserError(SPACE.join([message, *advice]))


def _machine_fault(outcome: Outcome, assignment: Assignment) -> list[Text]:
    """Return the cause and any advice, or nothing if the machine is not to blame."""
    failure = outcome.failure
    if outcome.limit:
        return [_LIMIT.format(did=limit_phrase(outcome.limit, assignment))]
    if failure and failure.missing_module:
        return [_PACKAGE.format(name=failure.missing_module)]
    if failure and failure.is_external:
        return [_ERROR.format(error=str(failure)), _CONFINED]
    return []
