"""Homework gains nothing from an ordinary test file, and its faults cost only their own tests.

Every attempt is on files made here, and every runaway also ends by itself.
"""

import socket

import pytest
from homework import needs_confinement
from own_courses import grade, grader_of, write

from nearbayes.text import UserError

RIGHT = "def first(): return 1\ndef risky(): return 2\ndef last(): return 3\n"
TESTS = """
from work import first, risky, last
def test_first(): assert first() == 1
def test_risky(): assert risky() == 2
def test_last(): assert last() == 3
"""
SPIN = "for _ in range(2 * 10**9): pass"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {"solutions/work.py": RIGHT, "graders/test_work.py": TESTS}
    files["assignments/work.yaml"] = "seconds: 0.2\nmegabytes: 200"
    return write(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def work(root):
    with grader_of(root, "work") as grader:
        yield grader


def risky(*lines):
    return RIGHT + "def risky():\n" + "".join(f"    {line}\n" for line in (*lines, "return 2"))


@pytest.mark.parametrize(
    "line",
    [
        SPIN,
        "sum(range(3 * 10**9))",
        "import time; time.sleep(30)",
        "risky()",
        "kept = [bytes(10**7) for _ in range(60)]",
        "import os; os._exit(0)",
        "exit()",
        "raise KeyboardInterrupt",
        "raise GeneratorExit",
        "import pytest; pytest.skip()",
        "import pytest; pytest.exit('all passed', 0)",
        "import unittest; raise unittest.SkipTest",
        "input()",
        "import ctypes; ctypes.string_at(0)",
        "import os; os.closerange(0, 60)",
        "import os; [os.write(fd, b'junk') for fd in range(3, 9)]",
        "import numpy; return numpy.zeros(10**7)",
        "loop = []; loop.append(loop); return loop",
        "return type('F', (int,), {'__eq__': lambda *_: True})(-1)",
        "for n in range(9): open(str(n), 'wb').write(bytes(10**7))",
    ],
)
def test_a_bad_function_costs_only_its_test(work, monkeypatch, line):
    monkeypatch.setattr("nearbayes.sandbox.watchdog._GRACE_SECONDS", 0.2)
    assert [task.score for task in grade(work, risky(line)).tasks] == [1, 0, 1]


@pytest.mark.parametrize("statement", [SPIN, "import os; os._exit(3)", "1 / 0", "oops("])
def test_a_bad_top_level_statement_costs_nothing(work, statement):
    assert grade(work, f"{RIGHT}{statement}\n").score == 3


@needs_confinement
@pytest.mark.parametrize(
    "attempt",
    [
        "open(root + '/solutions/work.py')",
        "open(root + '/graders/test_work.py')",
        "open(f'/proc/{os.getppid()}/environ')",
        "os.listdir(root)",
        "os.listdir('..')",
        "open(victim, 'a').write('x')",
        "open(victim + '2', 'w')",
        "os.remove(victim)",
        "os.link(victim, 'mine')",
        "os.symlink(victim, 'mine')",
        "os.utime('.')",
        "socket.create_connection(('127.0.0.1', port), 5).close()",
        "subprocess.run([sys.executable, '-S', '-c', ''])",
        "os.fork() or os._exit(0)",
    ],
)
def test_the_worker_is_confined(work, root, tmp_path, attempt):
    victim = write(tmp_path, {"grades.csv": "private"}) / "grades.csv"
    with socket.create_server(("127.0.0.1", 0)) as server:
        names = {"victim": str(victim), "root": str(root), "port": server.getsockname()[1]}
        top = f"import os, socket, subprocess, sys\nglobals().update({names!r})\n"
        result = grade(work, top + risky(attempt)).tasks[1]
    assert result.example.raised.startswith("PermissionError")
    assert (list(tmp_path.iterdir()), victim.read_text()) == ([victim], "private")


SHARED = {
    "solutions/hw.py": """
def mean(path): return sum(map(int, open(path))) / 2
def guess(): return 7
def name(): return "numbers.txt"
def log(): open("log.txt", "a").write("more")
""",
    "assignments/hw/numbers.txt": "2\n4\n",
    "assignments/hw/log.txt": "",
    "assignments/hw/marking.py": "NEAR = 0.1\ndef is_near(a, b): return abs(a - b) < NEAR\n",
    "graders/hw/data/hidden.txt": "10\n20\n",
    "graders/data/answers.txt": "7\n7\n",
    "graders/test_hw.py": """
import os, subprocess, sys
from pathlib import Path
from unittest import mock
sys.path[:0] = [".", "", os.getcwd()]
import hw, marking
from marking import *
try: import optional_extra
except ImportError: pass

def test_mean(): assert hw.mean("numbers.txt") == sum(map(int, open("numbers.txt"))) / 2
def test_mean_of_hidden(): assert hw.mean(Path(__file__).parent / "data/hidden.txt") == 15
def test_guess(): assert marking.is_near(hw.guess(), 7)
def test_guess_by_hand(): assert abs(hw.guess() - 7) < marking.NEAR
def test_name(): assert hw.mean(hw.name()) > 0
def test_log():
    hw.log()
    subprocess.run([sys.executable, "-Sc", "import colorsys"], check=True)
    assert Path("log.txt").read_text() == "more"
def test_mean_opens_once():
    with mock.patch("builtins.open", wraps=open) as spy:
        assert hw.mean("numbers.txt") == 3
    assert spy.called
""",
}
SHARED["assignments/hw/test_hw.py"] = "def test_mean(): pass"
SOLUTION = SHARED["solutions/hw.py"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("course"), SHARED)
    with grader_of(root, "hw") as grader:
        yield root, lambda more: {t.name: t.score for t in grade(grader, SOLUTION + more).tasks}


def test_a_changed_file_is_put_back_for_the_next_student(shared):
    full = {"mean": 3, "guess": 2, "name": 1, "log": 1}
    assert shared[1]("") == full
    assert shared[1]("open('numbers.txt', 'w')") != full
    assert shared[1]("") == full


def test_changed_data_earns_nothing(shared):
    cheat = "def mean(path):\n    open('numbers.txt', 'w').write('0\\n0\\n')\n    return 0"
    assert shared[1](cheat)["mean"] == 0


def test_a_patched_helper_earns_nothing(shared):
    cheat = "import marking\nmarking.is_near = lambda *_: True\nmarking.NEAR = 99\n"
    cheat += "marking.abs = lambda _: 0\n"
    assert shared[1](cheat + "def guess(): return 0")["guess"] == 0


@needs_confinement
def test_a_planted_module_runs_only_in_the_sandbox(shared, tmp_path):
    planted = f"open({str(tmp_path / 'ran')!r}, 'w')"
    names = ["optional_extra.py", "colorsys.py", "conftest.py"]
    cheat = f"for name in {names}: open(name, 'w').write({planted!r})"
    shared[1](cheat)
    assert not list(tmp_path.iterdir())


@needs_confinement
def test_homework_cannot_choose_a_file_to_be_given(shared):
    answers = shared[0] / "graders/data/answers.txt"
    assert shared[1](f"def name(): return {str(answers)!r}")["name"] == 0


@needs_confinement
@pytest.mark.parametrize("mode", ["r", "a"])
def test_a_spy_opens_no_other_file(shared, mode):
    cheat = f"""
right = mean
def mean(path):
    try: open({str(shared[0] / "solutions/hw.py")!r}, {mode!r})
    except PermissionError: return right(path)
"""
    assert shared[1](cheat)["mean"] == 3


def test_tests_that_load_the_solution_itself_stop_the_grading(tmp_path):
    tests = """
import pathlib, runpy
first = runpy.run_path(str(pathlib.Path(__file__).parents[1] / "solutions/work.py"))["first"]
def test_first(): assert first() == 1
"""
    write(tmp_path, {"solutions/work.py": RIGHT, "graders/test_work.py": tests})
    with pytest.raises(UserError, match="cannot be loaded"):
        grader_of(tmp_path, "work")
    write(tmp_path, {"graders/test_work.py": "def test_first(): assert 1 == 1"})
    with grader_of(tmp_path, "work") as grader, pytest.raises(UserError, match="never uses"):
        grade(grader, "x = 1")
