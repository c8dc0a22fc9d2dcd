"""Works out a notebook's examples, and what each catalogued mistake makes of them."""

import json
import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import msgspec

from nearbayes.catalogue import Catalogue
from nearbayes.course import Assignment, Course
from nearbayes.course.notebook_checks import KnownMistake, NotebookChecks, TaskChecks, source_digest
from nearbayes.grading.compare import same
from nearbayes.grading.feedback.mistake_matching import load_catalogue, rounded
from nearbayes.grading.notation import show_call

MIN_EXAMPLES, MAX_EXAMPLES, MAX_PATTERNS = 3, 5, 4
SHORT, LONGEST = 130, 400  # characters of a call and its result
ERROR = "error"
# A notebook compares to four decimals, so only a clearly larger gap counts as a difference.
_DECIMALS, _GAP = 4, 3e-4


def checks_file(course: Course, assignment: Assignment) -> bytes:
    """Return the contents of `graders/mistakes/NAME.checks.json`, with a line for each mistake."""
    catalogue = load_catalogue(course, assignment)
    tasks = {name: _task_checks(catalogue, name) for name in catalogue.probes_of}
    data = msgspec.json.encode(NotebookChecks(source_digest(course, assignment), tasks))
    return data.replace(b'{"id":', b'\n{"id":').replace(b'{"examples":', b'\n{"examples":') + b"\n"


def _task_checks(catalogue: Catalogue, task: str) -> TaskChecks:
    examples, inputs = [], []
    for args in catalogue.probes_of[task].inputs():
        call, result = show_call(task, args, {}), _result(getattr(catalogue.reference, task), args)
        if result != ERROR and "…" not in call and len(call + repr(result)) <= LONGEST:
            examples.append((call, result))
            inputs.append(args)
    rows = []
    for wrong in (wrong for wrong in catalogue.implementations if wrong.task == task):
        results = (_result(wrong.function, args) for args in inputs)
        pattern = {
            i: got for i, got in enumerate(results) if not same(got, examples[i][1], _GAP, 0)
        }
        rows.append((wrong.mistake.id, pattern))
    chosen = _most_telling(rows, [len(call + repr(result)) for call, result in examples])
    mistakes = [
        KnownMistake(mistake, explanation, patterns[:MAX_PATTERNS])
        for mistake, patterns in _recognisable(rows, chosen).items()
        if (explanation := catalogue.explanation(task, mistake))
    ]
    return TaskChecks([examples[i] for i in chosen], mistakes)


def _most_telling(rows: list[tuple[str, dict[int, object]]], lengths: list[int]) -> list[int]:
    """Choose examples one by one, each time the one that tells the most mistakes apart."""
    by_length = sorted(range(len(lengths)), key=lengths.__getitem__)
    options = [i for n, i in enumerate(by_length) if n < MIN_EXAMPLES or lengths[i] <= SHORT]
    chosen: list[int] = []

    def merit(index: int) -> tuple[int, int]:
        found = _recognisable(rows, [*chosen, index])
        return len(found), sum(map(len, found.values()))

    while options and len(chosen) < MAX_EXAMPLES:
        chosen.append(max(options, key=merit))
        options.remove(chosen[-1])
    return sorted(chosen, key=lengths.__getitem__)


def _recognisable(
    rows: list[tuple[str, dict[int, object]]], chosen: list[int]
) -> dict[str, list[dict[int, object]]]:
    """Return the patterns that have a wrong value in them and belong to one mistake only."""
    owners: dict[str, dict[str, dict[int, object]]] = {}
    for mistake, whole in rows:
        pattern = {number: whole[i] for number, i in enumerate(chosen) if i in whole}
        if any(result != ERROR for result in pattern.values()):
            owners.setdefault(repr(pattern), {})[mistake] = pattern
    found: dict[str, list[dict[int, object]]] = {}
    for owner in owners.values():
        for mistake, pattern in owner.items() if len(owner) == 1 else ():
            found.setdefault(mistake, []).append(pattern)
    return found


def _result(function: Callable[..., Any], args: tuple[Any, ...]) -> object:
    """Return a call's result as JSON would hold it, or `ERROR` if it raises or JSON cannot."""
    try:
        with warnings.catch_warnings(action="ignore"):
            value = rounded(function(*deepcopy(args)), _DECIMALS)
        stored = json.loads(json.dumps(value, allow_nan=False))
    except Exception:
        return ERROR
    return stored if stored == value else ERROR
