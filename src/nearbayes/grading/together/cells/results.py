"""Turns the outcomes of one notebook into the result of each of its tasks, with the reasons."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.grading.feedback.wording import HIDDEN_FAILS, limit_phrase
from nearbayes.grading.together.cells.outcome import CellError, Frame, Outcome
from nearbayes.grading.together.cells.session import NotebookRun
from nearbayes.locale import tr
from nearbayes.report import Example, Status, TaskResult
from nearbayes.submission.notebooks.arrange import Step
from nearbayes.text import EMPTY, SPACE, Text

_SHOWN = 400
_TRUE = ("True", "np.True_")
_SIMPLE = (ast.Assert, ast.Assign, ast.Expr, ast.Raise)

_NO_RESPONSE = tr("There is no answer yet.")
_BY_HAND = tr("This is marked by hand.")
_NOT_WRITTEN = tr("The answer still raises NotImplementedError. Replace that line with your code.")
_FAILS = tr("This line of the test fails.")
_RAISES = tr("The test stopped with an error.")
_HIDDEN_PARTLY = tr("The tests, some of which are hidden, do not give all the points.")
_BROKEN_TEST = tr(
    "The instructor's own solution fails this test in the same way, so staff need to mark it."
)
_RESULT = tr("The test's result is {result}.")
_STDERR = tr("A test fails if anything writes a warning or other text to stderr. This did: {text}")
_LIMIT = tr("The code {did}.")
_EARLIER = tr("Before this test, the code at {place} stopped: {cause}")
_CELL = tr("{file}, cell {cell}")
_LINE = tr("{file}, cell {cell}, line {line}")


class Executed(Struct, frozen=True):
    """A student's notebook after it has run.

    `scored` are the outcomes with the hidden tests, and only scores may come from them. `public`
    are from a run that never saw a hidden test, so homework cannot have copied one into them.
    """

    file: str
    steps: Sequence[Step]
    scored: Sequence[Outcome]
    public: Sequence[Outcome]

    def place(self, position: int, line: int | None = None) -> Text:
        number = self.steps[position].number
        if not number:
            return Text.verbatim(self.file)
        if line is None:
            return _CELL.format(file=self.file, cell=number)
        line += _blank_lines(self.steps[position].public)
        return _LINE.format(file=self.file, cell=number, line=line)

    def own_place(self, frames: Sequence[Frame]) -> Text:
        """Name the last line of a traceback that the student wrote."""
        own = [position for position, step in enumerate(self.steps) if not step.original.locked]
        for frame in reversed(frames):
            if frame.position is None:
                return Text.verbatim(f"{frame.file[:_SHOWN]}:{frame.line}")
            if frame.position in own:
                return self.place(frame.position, frame.line)
        return EMPTY


class CellScorer:
    """Scores copies of a source notebook, whose own run is the `model`."""

    def __init__(self, assignment: Assignment, model: NotebookRun) -> None:
        self._assignment = replace(assignment, megabytes=model.notebook.limits.megabytes)
        self._models = model.tests

    def results(self, notebook: Executed, modules: bytes) -> Iterator[TaskResult]:
        """Yield each task's result. Any test may depend on `modules`, the student's own files."""
        for position, related in _related(notebook.steps):
            step, source = notebook.steps[position], notebook.steps[position].original
            written = [
                notebook.steps[i].text.strip() for i in related if notebook.steps[i].is_written
            ]
            if step.original.is_test:
                result = self._test_result(notebook, position, related)
                if not (written or modules or result.score) and result.status != "passed":
                    result = replace(result, status="missing", explanation=_NO_RESPONSE)
            elif step.original.solution and step.is_untouched:
                result = TaskResult(source.task, 0, source.points, "missing", None, _NO_RESPONSE)
            else:
                result = TaskResult(source.task, 0, source.points, "unmarked", None, _BY_HAND)
            answer = ascii(written).encode() + modules * (not step.original.solution)
            yield replace(result, answer=sha256(answer).hexdigest()[:16])

    def cause(self, outcome: Outcome) -> Text:
        """Say why a cell did not run to its end."""
        if outcome.limit:
            return _LIMIT.format(did=limit_phrase(outcome.limit, self._assignment))
        return Text.verbatim(_short(str(outcome.failure)))

    def _test_result(self, notebook: Executed, position: int, related: list[int]) -> TaskResult:
        step = notebook.steps[position]
        scored, public = notebook.scored[position], notebook.public[position]
        task, points = step.original.task, step.original.points
        earned = score_of(scored, self._models[task], points)
        failed = scored.has_failed
        if earned == points and not failed:
            return TaskResult(task, points, points, "passed")
        result = TaskResult(task, earned, points, "failed", location=notebook.place(position))
        if failed and public.has_failed:
            result = self._explained(result, notebook, position)
        elif not failed and step.text == step.public:
            output = public.deciding_output
            shown = _short(output.text) if output else "None"
            result = replace(result, explanation=_RESULT.format(result=shown))
        else:
            status: Status = "timeout" if scored.limit in ("time", "waiting") else "failed"
            reason = HIDDEN_FAILS if failed else _HIDDEN_PARTLY
            result = replace(result, status=status, explanation=reason)
        if failed and _fails_alike(scored, self._models[task]):
            return replace(result, status="unmarked", explanation=_BROKEN_TEST)
        for earlier in related:
            outcome = notebook.public[earlier]
            if notebook.steps[earlier].original.solution and (outcome.failure or outcome.limit):
                frames = outcome.failure.frames if outcome.failure else ()
                place = notebook.own_place(frames) if frames else notebook.place(earlier)
                remark = _EARLIER.format(place=place, cause=self.cause(outcome))
                return replace(result, explanation=SPACE.join([result.explanation, remark]))
        return result

    def _explained(self, result: TaskResult, notebook: Executed, position: int) -> TaskResult:
        outcome = notebook.public[position]
        failure = outcome.failure or CellError("")
        line = next((f.line for f in failure.frames if f.position == position), None)
        call = _statement(notebook.steps[position].public, line) if line else _short(failure.call)
        place = notebook.own_place(failure.frames)
        result = replace(result, location=place if place.en else notebook.place(position, line))
        if outcome.limit:
            status: Status = "timeout" if outcome.limit in ("time", "waiting") else "error"
            example = Example(call) if call else None
            return replace(result, status=status, explanation=self.cause(outcome), example=example)
        if not outcome.failure:
            output = outcome.deciding_output
            text = re.sub(r"<cell \d+-\d+>:\d+: ", "", output.text if output else "")
            if output and output.kind == "error":  # as when a figure cannot be drawn
                error = Text.verbatim(_short(text))
                return replace(result, status="error", explanation=SPACE.join([_RAISES, error]))
            return replace(result, explanation=_STDERR.format(text=_short(text)))
        example = Example(call, raised=_short(str(failure)))
        if failure.kind == "NotImplementedError":
            return replace(
                result, status="error", mistake="not-implemented", explanation=_NOT_WRITTEN
            )
        advice = [_short(failure.advice)] if failure.advice else []
        if not (failure.compared or (failure.kind == "AssertionError" and call)):
            reason = SPACE.join([_RAISES, *advice])
            return replace(result, status="error", explanation=reason, example=example)
        if failure.compared:
            left, right = map(_short, failure.compared)
            example = Example(call, returned=left, expected=right)
        return replace(result, explanation=SPACE.join([_FAILS, *advice]), example=example)


def score_of(outcome: Outcome, model: Outcome, points: float) -> float:
    """Return a test's score. `model` is the outcome of the same cell in the source notebook.

    nbgrader gives full marks for any result but a plain number, even for `False`. That is right
    if the cell just happens to end in an expression. If the model's result is `True` or the
    cell's points, the result is meant as the verdict, and we read it as one.
    """
    if outcome.has_failed:
        return min(round(outcome.earned, 9), points) if outcome.earned > 0 else 0
    output, expected = outcome.deciding_output, model.deciding_output
    text, model_text = (each.text if each else None for each in (output, expected))
    with suppress(ValueError):
        if (plain := float(text or "")) >= 0:
            return min(plain, points)
    number = outcome.number or 0
    if text == model_text:
        return points
    if model_text in _TRUE:
        return points if number > 0 or text in _TRUE else 0
    if model.number is not None and abs(model.number - points) < 1e-9:
        return min(round(number, 9), points) if number > 0 else 0
    return points


def _fails_alike(outcome: Outcome, model: Outcome) -> bool:
    """Whether both fail for one reason, which is not that the source has no solution."""
    if outcome.limit or not model.has_failed:
        return False
    if not (outcome.failure and model.failure):
        return outcome.failure is model.failure
    return (
        str(outcome.failure) == str(model.failure) and model.failure.kind != "NotImplementedError"
    )


def _related(steps: Sequence[Step]) -> Iterator[tuple[int, list[int]]]:
    """Yield the position of each task's cell, and those of the cells that hold its answer.

    A test's are the code cells since the tests of the previous question. A hand-marked task with
    no answer cell may be about anything, so it has the whole notebook.
    """
    question: list[int] = []
    since_test: list[int] = []
    for position, step in enumerate(steps):
        if step.original.is_test:
            is_new = any(steps[index].original.solution for index in since_test)
            question, since_test = since_test if is_new else question + since_test, []
            yield position, question
        elif step.kind == "code":
            since_test.append(position)
        if step.original.is_manual:
            yield position, [position] if step.original.solution else list(range(len(steps)))


def _blank_lines(text: str) -> int:
    """IPython drops the blank lines at the start of a cell before it numbers the lines."""
    return text[: len(text) - len(text.lstrip())].count("\n")


def _statement(text: str, line: int) -> str:
    """Return a line of a cell, with the rest of its statement if that is a simple one."""
    line += _blank_lines(text)
    first = last = line
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, _SIMPLE) and node.lineno <= line <= (end := node.end_lineno or 0):
                first, last = node.lineno, end
    return _short("\n".join(text.split("\n")[first - 1 : last]))


def _short(text: str) -> str:
    text = text.strip().encode(errors="replace").decode()
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
