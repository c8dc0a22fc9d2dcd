"""Each student loses exactly the tasks that they got wrong, and is told why.

Every runaway here also ends by itself, after a bounded time or allocation.
"""

import textwrap
from pathlib import Path

import pytest
from homework import FUNCTIONS, lost, manhattan_that, notebook, notes, script

from nearbayes.sandbox.protocol import SCRATCH_ENTRIES
from nearbayes.sandbox.scratch import Scratch

SPIN = "for _ in range(2 * 10**9): pass"


@pytest.mark.parametrize(
    ("lines", "status", "said"),
    [
        ([SPIN], "timeout", "ran out of time"),
        (["for _ in range(99):", f"  try: exec({SPIN!r})", "  except: pass"], "timeout", "time"),
        (["sum(range(3 * 10**9))"], "timeout", "ran out of time"),
        (["import time; time.sleep(30)"], "timeout", "sleeps"),
        (["import threading; threading.Event().wait(30)"], "timeout", "waits"),
        (["return manhattan(x, y)"], "error", "recurses without end"),
        (["kept = [bytes(10**7) for _ in range(60)]"], "error", "ran out of memory"),
        (["import os; os._exit(0)"], "error", "exit"),
        (["exit()"], "error", "SystemExit"),
        (["raise KeyboardInterrupt"], "error", "KeyboardInterrupt"),
        (["input()"], "error", "EOFError"),
        (["import ctypes; ctypes.string_at(0)"], "error", "crashed"),
        (["import os; os.closerange(0, 60)"], "error", "Python"),
        (["import numpy; return numpy.zeros(10**7)"], "error", "too large"),
        (["loop = []; loop.append(loop); return loop"], "error", "too deeply nested"),
        (["return float('nan')"], "failed", "nan"),
        (["return type('Yes', (), {'__eq__': lambda *_: True})()"], "failed", "<Yes>"),
        (["return type('F', (float,), {'__eq__': lambda *_: True})(-1)"], "failed", "-1.0"),
        (["print('{\"score\": 10}'); return 0.5"], "failed", "0.5"),
        (["import os", "for fd in range(3, 9):", "  os.write(fd, b'junk')"], "error", ""),
        (["for n in range(9): open(str(n), 'wb').write(bytes(10**7))"], "error", "wrote more"),
        (["for n in range(1500): open(str(n), 'w')"], "error", "wrote more"),
    ],
)
def test_a_bad_function_costs_only_its_task(grade, lines, status, said):
    failures = lost(grade(script(manhattan=manhattan_that(*lines))))
    assert list(failures) == ["manhattan"]
    assert (failures["manhattan"].score, failures["manhattan"].status) == (0, status)
    assert said in failures["manhattan"].message("en")


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        (SPIN, "ran out of time"),
        ("import time; time.sleep(30)", "sleeps"),
        ("name = input('Name? ')", "EOFError"),
        ("exit()", "SystemExit"),
        ("import os; os._exit(3)", "exit"),
        ("data = open('iris.csv').read()", "iris.csv"),
        ("import matplotlib.pyplot as plt; plt.plot([1]); plt.show()", "matplotlib"),
        ("import no_such_package, math", "no_such_package"),
        ("kept = [bytes(10**7) for _ in range(60)]", "memory"),
        ("pip install numpy", "SyntaxError"),
        ("return 5", "SyntaxError"),
        ("from sklearn.datasets import load_iris; X, y = load_iris(); print(X + 1)", "sklearn"),
    ],
)
def test_a_bad_top_level_statement_is_skipped_with_a_note(grade, statement, said):
    report = grade(script(top=statement))
    assert not lost(report)
    assert said in notes(report)
    assert "distances.py:2" in notes(report)


def test_many_bad_statements_give_a_short_report(grade):
    report = grade(script(top="\n".join([SPIN] * 6 + ["1 / 0"] * 300)))
    assert not lost(report)
    assert len(report.notes) == 9


@pytest.mark.parametrize(
    "lines",
    [
        ["print('x' * 10**6)"],
        ["import sys; sys.stderr.write('x' * 10**6); sys.stdout.write('中' * 10**5)"],
        ["import numpy", "for _ in range(500): print(numpy.eye(9))"],
        ["import warnings; warnings.warn('careful')"],
        ["import time; time.sleep(0.2)"],
        ["display(x)"],
        ["import scipy.spatial"],
        ["open('log.txt', 'a').write('called')"],
        ["import matplotlib.pyplot as plt", "fig, ax = plt.subplots()", "ax.plot(x)"],
    ],
)
def test_noise_costs_nothing(grade, lines):
    report = grade(script(manhattan=manhattan_that(*lines)))
    assert not lost(report)
    assert not report.notes


@pytest.mark.parametrize(
    ("broken", "offset"),
    [
        ("def manhattan(x, y)\n    return 1\n", 0),
        ("def manhattan(x, y):\n    return sum(abs(x - y)\n", 1),
        ("def manhattan(x, y):\n    '''Never closed.\n    return 1\n", 1),
        ("def manhattan(x, y):\n    a = 1\n  return a\n", 2),
        ("def manhattan(x, y):\n    return abs（x）\n", 1),
        ("def manhattan(x, y):\n    # nothing yet\n", 1),
        ("def manhattan(x, y):\n    break\n", 1),
        (" def manhattan(x, y)\n    return 1\n", 0),
        ("@decorated\ndef manhattan(x, y:\n    return 1\n", 1),
    ],
)
def test_a_syntax_error_costs_only_its_function(grade, broken, offset):
    source = script(top='TEXT = """\ndef euclidean(\n"""', manhattan=broken)
    failures = lost(grade(source))
    assert list(failures) == ["manhattan"]
    line = source[: source.index(broken)].count("\n") + 1 + offset
    assert failures["manhattan"].status == "error"
    assert f"distances.py:{line}" in failures["manhattan"].message("en")


def test_a_syntax_error_in_a_cell_names_the_cell(grade):
    cells = {**FUNCTIONS, "manhattan": "def manhattan(x, y):\n    return (\n"}
    failures = lost(grade(notebook("import math", *cells.values()), ".ipynb"))
    assert list(failures) == ["manhattan"]
    assert "cell 3, line 2" in failures["manhattan"].message("en")


def test_ipython_syntax_is_graded_and_runs_no_shell(grade, tmp_path):
    marker = tmp_path / "ran"
    report = grade(
        notebook(
            f"%matplotlib inline\n!touch {marker}\n%time import math\nfiles = !ls\nmath.dist?",
            f"%%bash\ntouch {marker}",
            f"%pip install \\\n  numpy\nget_ipython().system('touch {marker}')",
            "%%time\n" + FUNCTIONS["euclidean"],
            manhattan_that("!echo hello", "odd = (7", "% 2)", "assert odd == 1"),
            "%%writefile distances.py\n" + FUNCTIONS["minkowski"],
            "\n".join(f"  {line}" for line in FUNCTIONS["pairwise_distances"].splitlines()),
        ),
        ".ipynb",
    )
    assert not lost(report)
    assert not report.notes
    assert not marker.exists()


MANHATTAN = FUNCTIONS["manhattan"]
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
BIG_TABLE = "DATA = [\n" + "[1, 2, 3, 4, 5, 6, 7, 8],\n" * 3000 + "]"


@pytest.mark.parametrize(
    "source",
    [
        script(top=" import os"),
        script(top="    Name: Li Lei"),
        script(top="\xa0\n\u3000"),
        script(manhattan=MANHATTAN + " print(1)"),
        script(manhattan=MANHATTAN.replace("    ", "\xa0" * 4) + "\u3000"),
        script(manhattan="\ufeff" + MANHATTAN),
        script(top=BIG_TABLE, end="oops("),
        script(top='TEXT = """\n' + "a line of text, and more\n" * 3000 + '"""', end="oops("),
        script(end="the answer is 5\n" * 500),
        script(end='"""\ndef manhattan(x, y):\n    """Old."""\n    return 0\n"""'),
        script(manhattan=f"get_ipython().run_cell_magic('time', '', {MANHATTAN!r})"),
        script(manhattan=COLAB + textwrap.indent(MANHATTAN, "# ")),
        script().replace("import math", ">>> import math"),
        script().replace("import math", "In [1]: import math"),
        script(top="from pylab import *\ndel sum", manhattan=manhattan_that("sqrt(np.ones(2))")),
        script(top="%pylab inline\ndel sum", manhattan=manhattan_that("sqrt(np.ones(2))")),
        "if __name__ == '__main__':\n" + textwrap.indent(script(end="exit()"), "    "),
        script(end="if __name__ == '__main__':\n    from math import hypot as manhattan"),
        script(end=MANHATTAN.replace(":", "", 1)),
    ],
    ids=range(19),
)
def test_clutter_around_right_functions_costs_nothing(grade, source):
    assert not lost(grade(source))


def test_outputs_that_are_not_strict_json_cost_nothing(grade):
    cell = {"cell_type": "code", "source": script(top="# SURROGATE"), "outputs": [float("nan")]}
    assert not lost(grade(notebook(cell).replace("SURROGATE", "\\ud83d"), ".ipynb"))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (script(manhattan=textwrap.indent(MANHATTAN, "    ")), "is indented"),
        (script(top="class Gap\n    pass", manhattan=manhattan_that("Gap()")), "SyntaxError"),
        (script(manhattan=manhattan_that("return {(0, 1): 2}")), "returned {"),
        (script(manhattan=manhattan_that("return 9"), end="manhattan = (manhattan)"), "returned 9"),
    ],
    ids=range(4),
)
def test_the_real_cause_is_given(grade, source, said):
    assert said in lost(grade(source))["manhattan"].message("en")


def test_the_last_definition_wins_in_any_order_of_cells(grade):
    wrong = "def manhattan(x, y):\n    return 0"
    foreign = {"cell_type": "code", "metadata": {"colab": {}}, "source": ["import ", "math"]}
    cells = [*reversed(FUNCTIONS.values()), foreign, {"cell_type": "raw"}]
    assert not lost(grade(notebook(wrong, *cells, *cells), ".ipynb"))
    report = grade(notebook(*cells, wrong), ".ipynb")
    assert list(lost(report)) == ["manhattan"]
    assert "manhattan is defined more than once" in notes(report)


def test_an_answer_in_a_markdown_cell_says_so(grade):
    cells = {**FUNCTIONS, "manhattan": {"cell_type": "markdown", "source": FUNCTIONS["manhattan"]}}
    task = lost(grade(notebook("import math", *cells.values()), ".ipynb"))["manhattan"]
    assert task.status == "missing"
    assert "cell 3, which is a Markdown" in task.message("en")


@pytest.mark.parametrize("rebinding", ["manhattan = manhattan([1], [2])", "manhattan = euclidean"])
def test_a_rebound_name_says_so(grade, rebinding):
    failures = lost(grade(script(end=rebinding)))
    assert list(failures) == ["manhattan"]
    assert "rebound" in failures["manhattan"].message("en")


def test_a_misspelt_name_is_pointed_out(grade):
    task = lost(grade(script().replace("def manhattan", "def manhatten")))["manhattan"]
    assert (task.status, task.mistake) == ("missing", None)
    assert "manhatten" in task.message("en")


def test_a_missing_import_is_given_as_the_cause(grade):
    source = script(top="from helpers import gap", manhattan=manhattan_that("gap(x, y)"))
    assert "No module named 'helpers'" in lost(grade(source))["manhattan"].message("en")


def test_patching_earns_nothing_and_reaches_nobody_else(grade):
    patches = (
        "import builtins, numpy\n"
        "numpy.allclose = numpy.isclose = numpy.asarray = math.isclose = lambda *a, **k: True\n"
        "builtins.isinstance = builtins.all = builtins.len = lambda *a: True"
    )
    wrong = "def manhattan(x, y):\n    return 1.5"
    assert list(lost(grade(script(end=patches, manhattan=wrong)))) == ["manhattan"]
    assert not lost(grade(script(top="assert not isinstance(1, str)")))


@pytest.mark.parametrize(
    "source",
    [
        script(
            top="from scipy.spatial import distance",
            manhattan=manhattan_that("distance.cityblock(x, y)"),
        ),
        script(manhattan=manhattan_that("from scipy.special import expit; expit(0)")),
        script(manhattan=manhattan_that("try: __import__('sklearn').clone(x)", "except: pass")),
        script(top="import sklearn; m = sklearn.Model()", manhattan=manhattan_that("m.fit(x)")),
    ],
)
def test_a_forbidden_library_costs_the_task_that_runs_it(grade, source):
    failures = lost(grade(source))
    assert list(failures) == ["manhattan"]
    assert (failures["manhattan"].score, failures["manhattan"].mistake) == (0, "forbidden-library")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(grade, encoding, newline):
    source = script(top="# 计算距离", manhattan=manhattan_that("距离 = '乗'"))
    report = grade(source.replace("\n", newline).encode(encoding))
    assert not lost(report)
    assert not report.notes


@pytest.mark.parametrize(
    ("data", "suffix", "said"),
    [
        (b"", ".py", "empty"),
        (b" \r\n", ".ipynb", "empty"),
        (notebook(script())[:-20], ".ipynb", "not a whole notebook"),
        (script(), ".ipynb", "not a whole notebook"),
        ("[" * 10**5, ".ipynb", "not a whole notebook"),
        (notebook(script()), ".py", "not Python source"),
        (b"PK\x03\x04\x00\x00 word/document.xml", ".py", "not Python source"),
        (script(), ".docx", "neither"),
        ("x = 1\n" * 6000, ".py", "5000 statements"),
        ("#" * 2**21, ".py", "1 MB of code"),
    ],
    ids=range(10),
)
def test_an_unreadable_file_scores_zero_with_the_reason(grade, data, suffix, said):
    report = grade(data, suffix)
    assert (report.score, len(report.tasks)) == (0, 4)
    assert said in notes(report)


def test_a_notebook_full_of_plots_is_ordinary(grade):
    plots = [{"output_type": "display_data", "data": {"image/png": "A" * 10**6}}] * 30
    cell = {"cell_type": "code", "source": script(), "outputs": plots}
    assert not lost(grade(notebook(cell), ".ipynb"))


def test_one_source_gives_one_report(grade):
    chance = "import random, numpy; raise KeyError(object(), set('abcdef'), random.random())"
    source = script(
        manhattan=manhattan_that(chance), top="import os; os.listdir(os.getcwd() + '/x')"
    )
    assert grade(source) == grade(source)


def test_a_look_during_a_request_does_not_excuse_the_measure_after_it(tmp_path):
    scratch = Scratch(str(tmp_path))
    for n in range(SCRATCH_ENTRIES):
        Path(scratch.path, str(n)).touch()
    assert not scratch.is_full()
    Path(scratch.path, "one more").touch()
    assert scratch.has_filled()
