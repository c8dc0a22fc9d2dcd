"""Takes the place of otter or okpy inside the worker, and runs the cases of a question."""

import json
import sys
import traceback
from types import ModuleType
from typing import Any

from nearbayes.grading.together.examples import ExampleError, Names, run_case

checked: dict[str, Names] = {}
"""The notebook's names as they were at each check in the cell that ran last."""


class StandInNotebook:
    """Stands for `otter.Notebook` and okpy's `Notebook`. All but its checks do nothing."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def check(self, question: str, global_env: Names | None = None, **kwargs: object) -> None:
        checked[question] = dict(global_env or sys._getframe(1).f_globals)

    grade = check

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def install(name: str) -> None:
    """Let the notebook import this module, and the packages above it."""
    module, parts = ModuleType(name), name.split(".")
    vars(module).update(dict.fromkeys(parts, module), Notebook=StandInNotebook)
    sys.modules.update({".".join(parts[: depth + 1]): module for depth in range(len(parts))})


def run_question(text: str, names: Names) -> tuple[float, ExampleError | None, str]:
    """Run a `%%question` cell. Return the points earned, and the first failure with its message."""
    question, *lines = text.split("\n")
    cases = [json.loads(line) for line in lines if line.startswith("{")]
    failed: set[int] = set()
    first, advice = None, ""
    for number, case in enumerate(cases):
        try:
            run_case(case, checked.get(question, names))
        except ExampleError as error:
            traceback.clear_frames((error.__cause__ or error).__traceback__)  # to free their memory
            failed.add(case["group"])
            if not first:
                first, advice = error, case.get("failure_message", "")
        except BaseException as stop:  # the cell is out of time, so the later cases cannot run
            failed |= {each["group"] for each in cases[number:]}
            first = ExampleError(case["code"], "", "")
            first.__cause__ = stop
            break
    return sum(case["points"] for case in cases if case["group"] not in failed), first, advice
