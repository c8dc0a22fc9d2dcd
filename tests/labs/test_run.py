"""Running a learner's code for the site. Every runaway script here ends by itself too."""

import time

import pytest

from nearbayes.course import Course
from nearbayes.labs.output import Figure, Printed, ScriptError
from nearbayes.labs.run import Script
from nearbayes.labs.runner import LabRunner
from nearbayes.sandbox.confinement import why_unconfinable

LOOP = "import time\nend = time.time() + 30\nprint('before')\nwhile time.time() < end: pass\n"
DEEP_IN_A_LIBRARY = """import time
exec('def f(n): f(n - 1) if n else time.sleep(30)')
print('before')
f(200)
"""


@pytest.fixture(scope="module")
def runner():
    runner = LabRunner(Course(), confined=why_unconfinable() is None)
    yield runner
    runner.close()


@pytest.fixture
def run(runner):
    def blocks_of(source, seconds=20, language="en", **options):
        job = runner.start("ann", Script(source, "作业.py", language, seconds, **options))
        job.done.result(120)
        return job.run.blocks()

    return blocks_of


def started(runner, learner, source):
    job = runner.start(learner, Script(source, "knn.py", "en", 30))
    while not (job.run.blocks() or job.done.done()):
        time.sleep(0.02)
    return job


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("if __name__ == '__main__':\n    print(1, 2, sep='-')", "1-2\n"),
        ("import sys\nprint('火', file=sys.stderr)\nsys.stdout.buffer.write(b'x')", "火\nx"),
        ("import pickle\nclass A: pass\nprint(pickle.loads(pickle.dumps(A)) is A)", "True\n"),
        ("import inspect\ndef f(): pass\nprint(inspect.getsource(f), end='')", "def f(): pass\n"),
        ("import helper\nprint(helper.X, open('data/a.txt').read())", "3 text\n"),
        ("import os\nprint(sorted(os.listdir()))", "['data', 'helper.py', '作业.py']\n"),
        ("import threading\nthreading.Timer(0.05, print, ['late']).start()", "late\n"),
        ("%matplotlib inline\n!ls\nprint(7\n% 4)", "3\n"),
        ("print('a\\ud800b')\nraise SystemExit", "a?b\n"),
        ("import sys\nprint({'sklearn', 'matplotlib'} & set(sys.modules))", "set()\n"),
    ],
)
def test_code_runs_as_under_python(run, source, printed):
    files = {"helper.py": b"X = 3", "data/a.txt": b"text"}
    assert run(source, files=files) == [Printed(printed)]


def test_a_warning_is_shown_with_its_line(run):
    (block,) = run("import numpy\nnumpy.log(0)")
    assert "作业.py:2: RuntimeWarning" in block.text


@pytest.mark.parametrize(
    ("source", "text", "lines"),
    [
        ("def f():\n    return 1 / 0\n\nf()", "ZeroDivisionError: division by zero", [2, 4]),
        ("def f():\n    f()\nf()", "RecursionError", [2, 3]),
        ("x = 1\nx = (", "SyntaxError: '(' was never closed", [2]),
        ("x ＝ 1", "Switch your input method", [1]),
        ("def f()\n    pass", "A colon is missing", [1]),
        ("def f():\nreturn 1", "The indentation does not fit", [2]),
        ("\nname = input()", "input() has nothing to read", [2]),
        ("\nx = bytearray(300 * 2**20)", "more memory than it may use", [2]),
        ("x = []\nwhile len(x) < 3e5: x.append(bytes(999))", "more memory than it may use", [2]),
        ("raise ValueError('{braces} \\ud800')", "ValueError: {braces} ?", [1]),
        ("import os\nos._exit(0)", "ended the interpreter", []),
    ],
)
def test_an_error_has_its_lines(run, source, text, lines):
    (failure,) = run(source, megabytes=100)
    assert text in failure.text
    assert failure.lines == lines


def test_a_syntax_error_is_explained_in_the_readers_language(run):
    (failure,) = run("def f()\n    pass", language="zh")
    assert "冒号" in failure.text


def test_an_error_that_quotes_a_traceback_starts_with_its_cause(run):
    frames = '  File "library.py", line 7, in fit\n    check()\n' * 99
    quoted = f"All fits failed.\n\nDetails:\nTraceback (most recent call last):\n{frames}Cause: 100"
    (failure,) = run(f"raise ValueError({quoted!r})")
    assert failure == ScriptError("Cause: 100\n\nValueError: All fits failed.", [1])


@pytest.mark.parametrize(
    "source",
    [
        LOOP,
        DEEP_IN_A_LIBRARY,
        "import time\n\nprint('before')\ntime.sleep(30)",
        "\n\nprint('before')\nsum(range(10**9))",  # one call, which never returns to Python
    ],
)
def test_a_timeout_keeps_the_output_and_gives_the_line(run, source):
    printed, failure = run(source, seconds=0.2)
    assert printed == Printed("before\n")
    assert "after 0.2 seconds" in failure.text
    assert failure.lines == [4]


def test_stopping_keeps_the_output_and_spares_other_learners(runner, run):
    job = started(runner, "bo", LOOP.replace("pass", "time.sleep(1)"))
    assert run("print(1)") == [Printed("1\n")]
    assert runner.job("ann", job.id) is None
    assert not job.done.done()
    runner.job("bo", job.id).stop()
    job.done.result(20)
    assert job.run.blocks() == [Printed("before\n"), ScriptError("You stopped it.", [4])]


def test_a_new_run_stops_the_learners_last(runner, run):
    job = started(runner, "ann", LOOP)
    assert run("print(2)") == [Printed("2\n")]
    job.done.result(20)
    assert job.run.blocks()[-1].text == "You stopped it."


def test_much_output_is_cut_and_the_error_still_shows(run):
    printed, cut, failure = run("for n in range(10**4): print('x' * 99)\nundefined", language="zh")
    assert (len(printed.text), failure.lines) == (50_000, [2])
    assert "输出" in cut.text


def test_a_log_axis_is_typeset_and_figures_keep_their_place(run):
    source = "import matplotlib.pyplot as plt\nplt.semilogy([1, 100])\nplt.show()\nprint(1)"
    figure, printed = run(source)
    assert isinstance(figure, Figure) and printed == Printed("1\n")
    assert b"mathdefault" not in b"".join(
        p.partition(b"-->")[2] for p in figure.image.split(b"<!--")
    )
    assert b"<tspan" in figure.image
