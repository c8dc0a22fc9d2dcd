"""Stops the grading if this machine keeps a source notebook from passing its own tests."""

from nearbayes.course import Assignment
from nearbayes.grading.runners.cells.outcome import Outcome
from nearbayes.grading.runners.cells.results import Executed
from nearbayes.grading.runners.cells.scores import has_failed
from nearbayes.grading.wording import limit_phrase
from nearbayes.locale import tr
from nearbayes.text import SPACE, Text, UserError

_FAILS = tr(
    "Nobody was graded: the source notebook does not pass its own test {test!r} on this machine. "
    "At {place}, {cause}."
)
_PACKAGE = tr("the package {name} is missing. Install it where nearbayes is installed")
_ERROR = tr("it stopped with {error}")
_SHELL = tr("a shell command was skipped")
_LIMIT = tr("the code {did}")
_CONFINED = tr(
    "A confined notebook cannot start programs, use the network or read outside its folder. If "
    "it must, and you trust every submission, pass --trust."
)


def check_source(notebook: Executed, assignment: Assignment, ignored: str) -> None:
    """Raise a `UserError` if a test fails after a fault of the machine or a refusal by the sandbox.

    A test that fails for any other reason would fail in nbgrader too, and does not stop the class.
    """
    for position, (step, outcome) in enumerate(zip(notebook.steps, notebook.scored, strict=True)):
        if step.is_test and (has_failed(outcome, ignored) or outcome.skipped == "cell"):
            for earlier in range(position, -1, -1):
                if fault := _machine_fault(notebook.scored[earlier], assignment):
                    cause, *advice = fault
                    place = notebook.place(earlier)
                    message = _FAILS.format(test=step.name, place=place, cause=cause)
                    raise UserError(SPACE.join([message, *advice]))


def _machine_fault(outcome: Outcome, assignment: Assignment) -> list[Text]:
    """The cause and any advice, or nothing if the machine is not to blame for this outcome."""
    failure = outcome.failure
    if outcome.limit:
        return [_LIMIT.format(did=limit_phrase(outcome.limit, assignment))]
    if failure and failure.missing_module:
        return [_PACKAGE.format(name=failure.missing_module)]
    if failure and failure.is_external:
        return [_ERROR.format(error=str(failure)), _CONFINED]
    return [_SHELL, _CONFINED] if outcome.skipped else []
