"""Scores follow nbgrader's rules where those are right, and nbgrader reads them back."""

import base64
import io
import json

import msgspec
import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from notebook_samples import (
    FULL,
    RIGHT,
    answer,
    cell,
    edited,
    graded,
    hand_in,
    open_course,
    result,
    scores,
)
from PIL import Image

from nearbayes.grading.together.cells.markdown import safe_markdown

pytest.importorskip("nbgrader")

HIDDEN = "### BEGIN HIDDEN TESTS\nassert secret(7351) == 7352, 'unseen'\n### END HIDDEN TESTS"
SOURCE = [
    cell("import numpy as np, sys\nimport matplotlib.pyplot as plt"),
    answer("answers", "part = lambda: 2\nverdict = lambda: True\nchance = lambda: -3"),
    graded("part", "part()", 2),
    graded("verdict", "verdict()"),
    graded("chance", "chance()"),
    graded("free", "pass", 0),
]
SECRET = [
    answer("secret", "def secret(x): return x + 1"),
    graded("hidden", f"assert secret(1) == 2\n{HIDDEN}"),
    graded("later", "assert secret(2) == 3"),
]


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    config = "c.IgnorePattern.enabled = True\nc.IgnorePattern.pattern = 'harmless'"
    files = {"a.ipynb": SOURCE, "b.ipynb": SECRET}
    with open_course(tmp_path_factory.mktemp("course"), files, config) as opened:
        yield opened


def read_by_nbgrader(text):
    from nbgrader.nbgraderformat import reads
    from nbgrader.utils import determine_grade, is_grade

    nbformat.validate(json.loads(text))
    cells = filter(is_grade, reads(text, 4).cells)
    return {made.metadata.nbgrader.grade_id: determine_grade(made)[0] for made in cells}


@pytest.mark.parametrize(
    ("name", "value", "earned"),
    [
        ("part", "1.25", 1.25),
        ("part", "0", 0),
        ("part", "print('noise') or 2", 2),
        ("part", "print('oops', file=sys.stderr) or 2", 0),
        ("part", "print('harmless', file=sys.stderr) or 2", 2),
        ("part", "1 / 0", 0),
        ("chance", "-3", 1),
        ("chance", "'any text'", 1),
        ("verdict", "np.True_", 1),
        # nbgrader stops at the first of these, and gives full marks for the others.
        ("part", "2.0000001", 2),
        ("part", "np.float64(0.5)", 0.5),
        ("part", "-1", 0),
        ("part", "float('nan')", 0),
        ("part", "None", 0),
        ("verdict", "False", 0),
        ("verdict", "np.False_", 0),
    ],
)
def test_a_cells_result_gives_its_score(grader, name, value, earned):
    code = f"{SOURCE[1]['source']}\n{name} = lambda: {value}"
    report = hand_in(grader, {"a.ipynb": edited(SOURCE, answers=code)})
    expected = {"part": 2, "verdict": 1, "chance": 1, "free": 0} | {name: earned}
    assert scores(report) == {f"a/{n}": s for n, s in expected.items()} | {
        "b/hidden": 0,
        "b/later": 0,
    }
    assert read_by_nbgrader(report.notebooks["a.ipynb"]) == expected
    assert read_by_nbgrader(report.notebooks["b.ipynb"]) == {"hidden": 0, "later": 0}


@pytest.mark.parametrize(
    ("why", "score"), [("YOUR ANSWER HERE", 0), ("Because.", None), (None, None)]
)
def test_only_an_untouched_hand_marked_cell_gets_zero(grade, why, score):
    text = grade(edited(RIGHT, why=why)).notebooks["hw.ipynb"]
    assert read_by_nbgrader(text) == {"test_double": 1, "test_root": 2, "why": score}
    assert "One for names." in text
    assert "model answer" not in text


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def secret(x): return x + 1", (1, 1)),
        ("def secret(x): print(x); return x + (x < 9)", (0, 1)),
        ("def secret(x):\n    if x > 9: raise ValueError(x)\n    return x + 1", (0, 1)),
        (
            "def secret(x, s=[]):\n    s += [x]\n    assert x != 2, (s, In)\n    return x + 1",
            (1, 0),
        ),
        ("def secret(x):\n    if x > 9: __import__(f'm{x}')\n    return x + 1", (0, 1)),
    ],
)
def test_hidden_tests_count_and_never_show(grader, code, expected):
    cells = edited(SECRET, secret=code, hidden="assert secret(1) == 2")
    report = hand_in(grader, {"b.ipynb": [*cells, cell("print(In, globals())")]})
    assert (scores(report)["b/hidden"], scores(report)["b/later"]) == expected
    assert tuple(read_by_nbgrader(report.notebooks["b.ipynb"]).values()) == expected
    whole = msgspec.json.encode(report).decode()
    assert not any(part in whole for part in ("7351", "unseen", "HIDDEN"))
    assert expected[0] or "a hidden test does not" in result(report, "b/hidden").message("en")


def test_descriptors_and_the_skip_tag_get_a_kernels_verdicts(grade):
    def double_that(line):
        return edited(RIGHT, double=f"def double(x):\n    import os, sys; {line}\n    return 2 * x")

    assert scores(grade(double_that("os.write(sys.stdout.fileno(), b'x')"))) == FULL
    report = grade(double_that("os.write(2, b'oops')"))
    assert scores(report) == FULL | {"test_double": 0}
    assert "oops" in result(report, "test_double").message("en")
    skipped = cell("del double") | {"metadata": {"tags": ["skip-execution"]}}
    assert scores(grade([*RIGHT[:3], skipped, *RIGHT[3:]])) == FULL
    wrong = edited(RIGHT, double="double = abs")
    wrong[3]["metadata"]["tags"] = ["skip-execution"]  # a student cannot skip a test
    assert scores(grade(wrong)) == FULL | {"test_double": 0}


def test_nobody_is_told_to_install_colab(grade):
    added = [cell("from google.colab import drive"), cell("import no_such_package")]
    assert grade([*added, *RIGHT]).missing_packages == ("no_such_package",)


def test_printing_is_kept_up_to_a_limit(grade):
    text = grade([*RIGHT, cell("print('hello'); print('x' * 10**6)")]).notebooks["hw.ipynb"]
    (output,) = json.loads(text)["cells"][-1]["outputs"]
    assert (output["name"], output["text"]) == ("stdout", "hello\n".ljust(20_000, "x"))


def test_plots_are_kept_whole_and_html_is_not(grader):
    added = [
        "plt.imshow([[0, 1], [1, 0]]); plt.axis('off');",
        "plt.plot([0, 1], label='a long label ' * 9); plt.legend(bbox_to_anchor=(1, 1), loc=2);",
        "from IPython.display import *\ndisplay(HTML('<i>'), Javascript('run()'), SVG('<svg/>'))",
        "display({'image/png': '\"><i>', 'text/markdown': '<i>'}, raw=True)",
    ]
    text = hand_in(grader, {"a.ipynb": [*SOURCE, *map(cell, added)]}).notebooks["a.ipynb"]
    shown = [
        output["data"] for made in json.loads(text)["cells"][-4:] for output in made["outputs"]
    ]
    square, wide = (Image.open(io.BytesIO(base64.b64decode(d["image/png"]))) for d in shown[:2])
    assert abs(square.width - square.height) < 3
    assert wide.width > 3 * wide.height
    assert [set(data) for data in shown[2:5]] == [{"text/plain"}] * 3
    assert shown[5] == {"text/plain": "", "text/markdown": "< i>"}


def test_a_figure_made_without_pyplot_is_shown_alike(grader):
    line = "figure = {}(); figure.subplots().plot([0, 1])"
    added = [line.format("plt.figure") + ";", line.format("plt.Figure") + "; figure"]
    text = hand_in(grader, {"a.ipynb": [*SOURCE, *map(cell, added)]}).notebooks["a.ipynb"]
    usual, bare = (made["outputs"][0]["data"] for made in json.loads(text)["cells"][-2:])
    assert bare["image/png"] == usual["image/png"]


PIECES = [
    *'<>[]()!$`\\\n"#: ',
    *("<script>", "<img src=x onerror=y>", "<javascript:x>", "javascript:x", "&lt;", "](", "[a]"),
    *("[a](javascript:x)", "\n\n[a]: javascript:x\n\n", "![a](attachment:gone)", "```mermaid\n"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_students_markdown_gives_no_script_or_link(text):
    from nbconvert.filters import markdown2html

    page = BeautifulSoup(markdown2html(safe_markdown(text)), "html.parser")
    assert not page.find_all(["script", "img"])
    assert all(link["href"].startswith("#") for link in page.find_all("a"))


def test_ordinary_markdown_is_unchanged():
    text = r"**So** $\sum_i x_i < 1$, [see](https://example.org/a?b=1) ![it](attachment:a.png)"
    assert safe_markdown(text, ["a.png"]) == text
