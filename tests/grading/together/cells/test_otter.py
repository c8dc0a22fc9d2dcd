"""Synthetic otter and okpy notebooks. The scores are those of otter-grader 7.0.0 and okpy 1.18."""

import json
import shutil
import zipfile

import msgspec
import pytest
from classroom.kit import Instructor, written
from notebook_samples import cell, hand_in, notebook, open_course, result, scores

from nearbayes.adapters.gradescope import export_gradescope
from nearbayes.authoring.verify import problems
from nearbayes.course import Course
from nearbayes.course.notebooks.otter_handout import handout_files
from nearbayes.course.notebooks.source import Source
from nearbayes.text import UserError


def tagged(source, *tags, kind="code", **metadata):
    return cell(source, kind=kind) | {"metadata": {"tags": list(tags), **metadata}}


def solution(source, kind="code"):
    return tagged(source, "otter_assign_solution_cell", kind=kind)


def case(code, hidden=False, **more):
    return {"code": code, "hidden": hidden, **more}


def spec(name, points, *cases, **more):
    return {"name": name, "points": points, "suites": [{"cases": list(cases)}], **more}


def holding(cells, *tests):
    whole = json.loads(notebook(cells))
    whole["metadata"]["otter"] = {"OK_FORMAT": True, "tests": {t["name"]: t for t in tests}}
    return json.dumps(whole).encode()


def as_files(*tests):
    return {f"tests/{t['name']}.py": f"OK_FORMAT = True\ntest = {t}".encode() for t in tests}


INIT = cell("import otter\ngrader = otter.Notebook()")
SOURCE = [
    INIT,
    solution("def square(x):\n    # BEGIN SOLUTION\n    return x**2\n    # END SOLUTION"),
    cell('grader.check("q1")'),
    solution("n = 10 # SOLUTION"),
    cell('grader.check("q2")'),
    cell("<!-- BEGIN QUESTION -->\n\nWhy?", kind="markdown"),
    tagged("_Type your answer here, replacing this text._", "otter_answer_cell", kind="markdown"),
    solution("The model answer.", "markdown"),
    cell("<!-- END QUESTION -->", kind="markdown"),
    solution("import random\nn = random.randrange(1000) # SOLUTION"),
    cell("grader.export(pdf=False)"),
]
TESTS = [
    spec(
        "q1",
        4,
        case(">>> square(3)\n9", points=1, failure_message="Multiply."),
        case(">>> square(-7351)\n54037201", hidden=True),
        case(">>> square(0)\n0"),
    ),
    spec("q2", 2, case(">>> n > 0\nTrue"), case(">>> n\n10", hidden=True), all_or_nothing=True),
    spec("q3", None, case(">>> n\n654")),
]
FILES = {"hw.ipynb": SOURCE, "otter_config.json": b'{"seed": 42}', **as_files(*TESTS)}
FULL = {"q1": 4, "q2": 2, "manual_1": 0, "q3": 1}


def work(changes=()):
    """A right notebook, with these cells in place of the one at each position."""
    right = {1: "square = lambda x: x * x", 3: "n = 10", 7: []}
    right[9] = "import random\nn = random.randrange(1000)"
    parts = (dict(enumerate(SOURCE)) | right | dict(changes)).values()
    cells = (each for part in parts for each in (part if isinstance(part, list) else [part]))
    return [cell(each) if isinstance(each, str) else each for each in cells]


WORK = [
    ({}, {}),
    ({1: "square = lambda x: 2 * x"}, {"q1": 1.5}),
    ({1: "square = lambda x: x * abs(x)"}, {"q1": 2.5}),
    ({1: "square = lambda x: x**3 // x"}, {"q1": 2.5}),
    ({1: "import sys\nsquare = lambda x: print(x, file=sys.stderr) or x * x"}, {}),
    ({3: "n = 3"}, {"q2": 0}),
    ({4: []}, {"q2": 0}),
    ({4: '# grader.check("q2")'}, {"q2": 0}),
    ({3: "n = 3", 5: "n = 10\ngrader.check('q2')\nn = 4"}, {}),
    ({3: tagged("n = 10", otter={"tests": ["q2"]}), 4: []}, {}),
    ({3: ["n = 10", tagged("n = 0", "otter_ignore"), tagged("n = 0", otter={"ignore": True})]}, {}),
    ({9: ["import random\nrandom.random()", "n = random.randrange(1000)"]}, {}),
    ({9: "import random\nrandom.random()\nn = random.randrange(1000)"}, {"q3": 0}),
]


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with open_course(tmp_path_factory.mktemp("otter"), FILES, "c.Execute.timeout = 0.2") as opened:
        yield opened


@pytest.mark.parametrize(("changes", "lost"), WORK)
def test_a_notebook_scores_as_in_otter(grader, changes, lost):
    report = hand_in(grader, work(changes))
    assert list(scores(report).items()) == list((FULL | lost).items())
    assert not any("put back: q" in note.en for note in report.notes)


def test_feedback_has_the_example_and_nothing_hidden(grader):
    forged = spec("q1", 4, case(">>> 1\n1"))
    files = {"hw.ipynb": holding(work({1: "square = lambda x: 2 * x"}), forged), **as_files(forged)}
    said = result(hand_in(grader, files), "q1").message("en")
    assert "Multiply.\nsquare(3)   returned 6   expected 9\nhw.ipynb, cell 3" in said
    said = result(hand_in(grader, work({1: "\ndef square(x):\n    1 / 0"})), "q1").message("en")
    assert "square(3)   raised ZeroDivisionError" in said and "cell 2, line 3" in said
    nosy = {1: "square = lambda x: 1 / 0 if x < 0 else x * x", 10: "import os\nos.listdir(), In"}
    report = hand_in(grader, work(nosy))
    assert "a hidden test does not" in result(report, "q1").message("en")
    assert "7351" not in msgspec.json.encode(report).decode()
    assert "(['hw.ipynb']," in report.notebooks["hw.ipynb"]


def test_a_loop_costs_its_case_and_the_later_ones_of_its_question(grader):
    slow = "def square(x):\n    for _ in range(10**9 * (x == 0)): pass\n    return x * x"
    report = hand_in(grader, work({1: slow}))
    assert scores(report) == FULL | {"q1": 2.5}
    assert result(report, "q1").status == "timeout"
    assert "square(0)" in result(report, "q1").message("en")


def test_a_source_without_markers_is_right_work_but_cannot_be_released(tmp_path):
    source = holding([INIT, cell("week = 7")], spec("q.1", None, case(">>> week\n7")))
    files = {"hw.ipynb": source, "otter_config.json": b'{"points_possible": 5}'}
    with open_course(tmp_path, files) as grader:
        (task,) = hand_in(grader, {"hw.ipynb": source}).tasks
    assert (task.name, task.score, task.status) == ("q_1", 5, "passed")
    with pytest.raises(UserError, match="answers cannot be told"):
        handout_files(Source(tmp_path / "source/hw").otter, {})


def test_an_okpy_question_is_scored_by_its_suites(tmp_path):
    cases = [{"code": "  >>> x > y\n  True"}, {"code": "  >>> x\n  2"}]
    suites = [{"type": "doctest", "setup": ">>> y = 0", "cases": c} for c in (cases, cases[:1])]
    files = {
        "hw.ok": b'{"name": "hw", "tests": {"checks/q*.py": "ok_test"}}',
        "checks/q1.py": f"test = {spec('One', 4, suites=suites)}".encode(),
    }
    start = cell("from client.api.notebook import Notebook\nok = Notebook('hw.ok')\nok.auth()")
    end = [cell("_ = ok.grade('q1')"), cell("import os\nx = os.listdir()\nprint(x, ok.submit())")]
    with open_course(tmp_path, files | {"hw.ipynb": [start, cell("x = 2"), *end]}) as grader:
        reports = [hand_in(grader, [start, cell(f"x = {x}"), *end]) for x in (2, 1, 0)]
    assert [report.score for report in reports] == [4, 2, 0]
    assert "checks" not in reports[0].notebooks["hw.ipynb"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (FILES | {"otter_config.json": b'{"score_threshold": 0.5}'}, "setting score_threshold"),
        (FILES | {"otter_config.json": b"{"}, "otter_config.json cannot be read"),
        (FILES | {"other.ipynb": []}, "any other notebook"),
        (FILES | as_files(TESTS[0] | {"name": "manual.1"}), "would be called manual_1"),
        ({"hw.ipynb": [cell('ottr::check("tests/q1.R")')], "tests/q1.R": b""}, "kind 'R'"),
        ({"hw.ipynb": [INIT]}, "nothing to grade"),
    ],
)
def test_what_cannot_be_graded_as_otter_would_is_refused(tmp_path, files, said):
    with pytest.raises(UserError, match=said):
        open_course(tmp_path, files)


@pytest.mark.parametrize(
    ("code", "files", "said"),
    [
        ("n = 10\n# END SOLUTION", {}, "marker would stay"),
        ("# SOLUTION\nn = 10", {}, "marker would stay"),
        ("n = 10 # SOLUTION", {"key.csv": b""}, "students may have: key.csv"),
    ],
)
def test_a_release_that_could_give_an_answer_away_is_refused(tmp_path, code, files, said):
    written(tmp_path / "source/hw/hw.ipynb", holding([solution(code)], *TESTS))
    with pytest.raises(UserError, match=said):
        handout_files(Source(tmp_path / "source/hw").otter, files)


def test_a_class_releases_no_secret_and_grades_what_it_released(tmp_path):
    run = Instructor(tmp_path / "class")
    source = written(run.root / "source/hw/hw.ipynb", holding(SOURCE, *TESTS))
    written(source.with_name("otter_config.json"), FILES["otter_config.json"])
    written(run.root / "source/talk/talk.ipynb", notebook([cell("1")]))
    run("init", run.root, "--timezone", "UTC")
    assert "nothing to grade" in run("release", "talk", exit_code=2)
    run("release", "hw")
    (released,) = (run.root / "release/hw").iterdir()
    text = released.read_text()
    assert not any(secret in text for secret in ("7351", "x**2", "model answer", "n = 10"))
    stubs = [c["source"] for c in json.loads(text)["cells"] if "..." in c["source"]]
    assert stubs == ["def square(x):\n    ...", "n = ...", "import random\nn = ..."]
    assert "square(3)" in text
    answered = work({1: "square = lambda x: x * abs(x)", 6: cell("It is.", kind="markdown")})
    written(run.root / "submitted/ann/hw/hw.ipynb", notebook(answered))
    written(run.root / "submitted/bob/hw/hw.ipynb", text)
    written(source, holding(SOURCE, spec("q1", 9, case(">>> 1\n1")), *TESTS[1:]))
    assert "those that were released still count" in run("grade", "hw", "--jobs", 1)
    assert run.nbgrader_scores("hw") == {"ann": 5.5, "bob": 0}
    assert "It is." in run("answers", "hw", "manual_1")


def raw(text):
    return cell(text, kind="raw")


MASTER = [
    raw("# ASSIGNMENT CONFIG\nautograder_files: [key.txt]\ntests: {ok_format: false}"),
    *(raw("# BEGIN QUESTION\nname: q1\npoints: 2"), raw("# BEGIN SOLUTION")),
    *(cell("n = 7351 # SOLUTION"), raw("# END SOLUTION"), raw("# BEGIN TESTS")),
    cell("def test_sign(n):\n    assert n > 0"),
    cell("# HIDDEN\ndef test_value(n):\n    assert n == int(open('key.txt').read())"),
    *(raw("# END TESTS"), raw("# END QUESTION")),
    *(raw("# BEGIN QUESTION\nname: why\nmanual: true\npoints: 3"), cell("Why?", kind="markdown")),
    *(raw("# BEGIN SOLUTION"), cell("As 7351.", kind="markdown"), raw("# END SOLUTION")),
    raw("# END QUESTION"),
]


def test_a_master_without_otter_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "which", lambda *args, **kwargs: None)
    with pytest.raises(UserError, match="needs the otter extra"):
        open_course(tmp_path, {"hw.ipynb": MASTER})


@pytest.mark.skipif(not shutil.which("otter"), reason="it needs the otter extra")
def test_a_master_is_graded_released_and_exported(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with open_course(tmp_path, {"hw.ipynb": MASTER, "key.txt": b"7351"}) as grader:
        report = hand_in(grader, [cell("n = 1")])
    assert [(t.name, t.score, t.max_score) for t in report.tasks] == [("q1", 1, 2), ("why", 0, 3)]
    course, source = Course(tmp_path), Source(tmp_path / "source/hw")
    ((name, data),) = handout_files(source.otter, source.files).items()
    assert name == "hw.ipynb" and b"test_sign" in data
    assert b"7351" not in data and b"key.txt" not in data
    assert not list(problems(course, course.assignment("hw")))
    with zipfile.ZipFile(export_gradescope(course, course.assignment("hw"), tmp_path)) as archive:
        archive.extractall(tmp_path / "zip")
    monkeypatch.setattr(shutil, "which", lambda *args, **kwargs: None)
    assert Course(tmp_path / "zip/course").assignment("hw").tasks[0].points == 2
