"""A bad cell costs only what depends on it, and reaches nothing outside its folder.

Every runaway here also ends by itself, after a bounded time or allocation.
"""

import os

import pytest
from homework import needs_confinement
from notebook_samples import FULL, RIGHT, cell, edited, notes, result, scores
from sandbox.test_confinement import ATTEMPTS, neighbours  # noqa: F401

SPIN = "for _ in range(2 * 10**9): pass"


def double_that(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return edited(RIGHT, double=f"def double(x):\n{body}    return 2 * x")


@pytest.mark.parametrize(
    ("lines", "status", "said"),
    [
        ([SPIN], "timeout", "cell 3, line 2"),
        (["for _ in range(99):", f"  try: exec({SPIN!r})", "  except: pass"], "timeout", "time"),
        (["sum(range(3 * 10**9))"], "timeout", "ran out of time"),
        (["for _ in range(10**8): print('x' * 100)"], "timeout", "ran out of time"),
        (["import time; time.sleep(30)"], "timeout", "sleeps"),
        (["import threading; threading.Event().wait(30)"], "timeout", "waits"),
        (["return double(x)"], "error", "RecursionError"),
        (["kept = bytearray(2 * 10**9)"], "error", "ran out of memory"),
        (["import os; os._exit(0)"], "error", "exit"),
        (["exit()"], "error", "SystemExit"),
        (["raise KeyboardInterrupt"], "error", "KeyboardInterrupt"),
        (["input()"], "error", "EOFError"),
        (["import ctypes; ctypes.string_at(0)"], "error", "crashed"),
        (["import os; os.closerange(0, 60)"], "error", "Python"),
        (["import os", "for fd in range(3, 9):", "  os.write(fd, b'junk')"], "error", ""),
        (["for n in range(9): open(str(n), 'wb').write(bytes(10**7))"], "error", "wrote more"),
        (["get_ipython().showtraceback = lambda **_: None", "1 / 0"], "error", "ZeroDivision"),
        (["raise ValueError('\\ud83d' + 'x' * 10**6)"], "error", "ValueError"),
        (["raise NotImplementedError"], "error", "Replace that line"),
        (["return 2 *"], "error", "cell 3, line 2 stopped: SyntaxError"),
        (["print('{\"score\": 10}'); return [x]"], "failed", "returned [2]   expected 4"),
        (["import warnings; warnings.warn('careful')"], "failed", "UserWarning: careful"),
    ],
)
def test_a_bad_answer_costs_only_its_task(grade, monkeypatch, lines, status, said):
    monkeypatch.setattr("nearbayes.grading.together.cells.session._GRACE_SECONDS", 0.3)
    monkeypatch.setattr("nearbayes.sandbox.watchdog._GRACE_SECONDS", 0.3)
    report = grade(double_that(*lines))
    assert scores(report) == FULL | {"test_double": 0}
    assert result(report, "test_double").status == status
    assert said in result(report, "test_double").message("en")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", ""),
        ("exit()", ""),
        ("def broken(", ""),
        (SPIN, "ran out of time"),
        ("import os; os._exit(3)", "exit"),
        (
            "!touch ran\nfiles = !ls\n%pip install numpy",
            "Skipped a shell command at hw.ipynb, cell 4",
        ),
        ("%%bash\ntouch ran", "Skipped a shell command"),
        ("import sys; sys.stdout = sys.stderr = None", ""),
        ("import builtins; builtins.print = None", ""),
    ],
)
def test_a_bad_added_cell_costs_nothing(grade, code, said):
    report = grade([*RIGHT[:3], cell(code), *RIGHT[3:]])
    assert scores(report) == FULL
    assert said in notes(report)


def test_an_interrupted_cell_keeps_what_it_defined(grade):
    assert scores(grade(edited(RIGHT, double=f"{RIGHT[2]['source']}\n{SPIN}"))) == FULL


def test_many_runaway_cells_give_a_short_report(grade):
    report = grade([*[cell(SPIN), cell("import os; os._exit(0)")] * 150, *RIGHT])
    assert scores(report) == FULL
    assert len(report.notes) == 9


@pytest.mark.parametrize(
    "lines",
    [
        ["print('x' * 10**6, '\\ud83d')"],
        ["for n in range(200): display(n)"],
        ["import time; time.sleep(0.01)"],
        ["open('log.txt', 'a').write('called')"],
        ["import os; assert os.environ['NBGRADER_EXECUTION'] == 'autograde'"],
        ["import inspect; assert 'inspect' in inspect.getsource(double) and 'BASE' in In[1]"],
        ["assert b'Homework' in open('hw.ipynb', 'rb').read()"],
        ["import pickle; pickle.loads(pickle.dumps(double))"],
        ["import sqlite3; sqlite3.connect('a.db').execute('CREATE TABLE IF NOT EXISTS t (x)')"],
        ["import shutil; shutil.copy2('hw.ipynb', 'copy')"],
        ["%load_ext autoreload", "%autoreload 2", "%store BASE", "%cd -q ."],
        ["%autosave 0", "%time x = x", "!echo hello"],
    ],
)
def test_what_works_in_a_kernel_works_here(grade, lines):
    assert scores(grade(double_that(*lines))) == FULL


def test_a_cell_can_await(grade):
    code = f"import asyncio\nawait asyncio.sleep(0.01)\n{RIGHT[2]['source']}"
    assert scores(grade(edited(RIGHT, double=code))) == FULL


def test_a_missing_package_is_named(grade):
    assert grade(double_that("import no_such_package.part")).missing_packages == (
        "no_such_package",
    )


@needs_confinement
@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_guard(grade, neighbours, course_root, tmp_path, attempt):  # noqa: F811
    """The same attempts succeed in an unconfined worker, which the engine's tests show."""
    victim = tmp_path / "grades.csv"
    victim.write_text("private")
    before = victim.stat()
    solution = str(course_root / "source/hw/hw.ipynb")
    names = {"victim": str(victim), "folder": str(tmp_path), "solution": solution}
    names |= neighbours | {"owner": os.getpid()}
    imports = "import ctypes, fcntl, os, resource, signal, socket, subprocess, sys"
    setup = f"{imports}\nglobals().update({names})"
    failed = result(grade([cell(setup), *double_that(ATTEMPTS[attempt])]), "test_double")
    assert failed.example.raised.startswith(("PermissionError", "KeyError", "AssertionError"))
    assert (list(tmp_path.iterdir()), victim.stat()) == ([victim], before)


def test_no_solution_is_in_the_workers_memory_or_folder(grade):
    search = """
import gc, pathlib
texts = [part for part in gc.get_referents(*gc.get_objects()) if type(part) is str]
texts += [path.read_text() for path in pathlib.Path().iterdir()]
found = lambda word: any(word[::-1] in text for text in texts)
assert found("ESAB * x") and not found("x * ESAB") and not found("rewsna ledom")
searched = True"""
    cells = edited(RIGHT, why=None, root="def root(x): return searched and x**0.5")
    assert scores(grade([*cells[:3], cell(search), *cells[3:]])) == FULL
