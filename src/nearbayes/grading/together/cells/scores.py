"""The score of a test cell: nbgrader's rule, except where that gives marks for a failure."""

import re
from contextlib import suppress

from nearbayes.grading.together.cells.outcome import Outcome, Output

_TRUE = ("True", "np.True_")


def deciding_output(outcome: Outcome, ignored: str) -> Output | None:
    """Return the first error, result or text on stderr that does not match `ignored`."""
    for output in outcome.outputs:
        if output.kind in ("error", "result") or (
            output.kind == "stderr" and not (ignored and re.search(ignored, output.text))
        ):
            return output
    return None


def has_failed(outcome: Outcome, ignored: str) -> bool:
    output = deciding_output(outcome, ignored)
    return bool(outcome.failure or outcome.limit or (output and output.kind != "result"))


def score(outcome: Outcome, model: Outcome, points: float, ignored: str) -> float:
    """Return a test's score. `model` is the outcome of the same cell in the source notebook.

    nbgrader gives full marks for any result but a plain number, even for `False`. That is right
    if the cell just happens to end in an expression. If the model's result is `True` or the
    cell's points, the result is meant as the verdict, and we read it as one.
    """
    if has_failed(outcome, ignored):
        return 0
    output, expected = deciding_output(outcome, ignored), deciding_output(model, ignored)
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
