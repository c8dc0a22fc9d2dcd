"""In every runner, homework is confined, and a fault costs only the task that it is in.

Every attempt is on files and listeners made here, and every runaway also ends by itself.
"""

import os

import pytest
from grading.runners import RIGHT, result
from homework import needs_confinement
from sandbox.test_confinement import ATTEMPTS, neighbours  # noqa: F401

SPIN = "for _ in range(2 * 10**9): pass"


def evens_that(line):
    return RIGHT["evens"].replace("\n", f"\n    {line}\n", 1)


def lost(report):
    return [task.name for task in report.tasks if task.score < task.max_score or task.is_held]


@pytest.mark.parametrize(
    "line",
    [
        SPIN,
        "evens(numbers)",
        "kept = bytearray(2 * 10**9)",
        "import os; os._exit(0)",
        "raise SystemExit",
        "raise KeyboardInterrupt",
        "input()",
        "import ctypes; ctypes.string_at(0)",
        "import os; [os.write(fd, b'junk') for fd in range(3, 9)]",
        "for n in range(9): open(str(n), 'wb').write(bytes(10**7))",
        "return range(10**6)",
    ],
)
def test_a_bad_function_costs_only_its_task(hand_in, line):
    report = hand_in(evens=evens_that(line))
    assert lost(report) == ["evens"] and not result(report, "evens").is_held


@pytest.mark.parametrize("statement", [SPIN, "1 / 0"])
def test_a_bad_statement_after_the_answer_costs_nothing(hand_in, statement):
    assert lost(hand_in(evens=f"{RIGHT['evens']}{statement}\n")) == []


def test_a_failure_shows_the_call_and_both_values(hand_in):
    example = result(hand_in(evens=evens_that("return numbers[:1]")), "evens").example
    assert "evens([1, 2, 3, 4])" in example.call
    assert (example.returned, example.expected) == ("[1]", "[2, 4]")


@needs_confinement
def test_every_attempt_to_leave_is_refused(hand_in, neighbours, tmp_path):  # noqa: F811
    """The same attempts succeed in an unconfined worker, which the engine's tests show."""
    victim = tmp_path / "grades.csv"
    victim.write_text("private")
    before = victim.stat()
    names = {"victim": str(victim), "folder": str(tmp_path), "solution": __file__}
    names |= neighbours | {"owner": os.getpid()}
    tries = f"""
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
def evens(numbers):
    refused = []
    for name, attempt in {ATTEMPTS}.items():
        try:
            exec(attempt, globals() | {names})
        except (PermissionError, KeyError, AssertionError):
            refused.append(name)
    return len(refused)
"""
    assert result(hand_in(evens=tries), "evens").example.returned == str(len(ATTEMPTS))
    assert (list(tmp_path.iterdir()), victim.stat()) == ([victim], before)
