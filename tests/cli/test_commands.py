"""`start`, `check`, `hint` and `grade`. They run as real processes where that may matter."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from homework import manhattan_that, nearbayes, needs_confinement, reports, script, write
from in_process import run

from nearbayes.cli.main import COMMANDS

WRONG = script(manhattan="def manhattan(x, y):\n    return sum(a - b for a, b in zip(x, y))")
NO_CONFINEMENT = (
    "import nearbayes.sandbox.confinement as c; c.why_unconfinable = lambda: 'it needs Linux'"
)


@pytest.fixture
def classroom(tmp_path):
    files = {"007/distances.py": script(), "张三/distances.py": WRONG, "empty/distances.ipynb": ""}
    return write(tmp_path / "class", files)


@pytest.mark.parametrize("options", [["start"], ["--lang", "zh", "start", "--notebook"]])
def test_start_lays_out_stubs_and_keeps_work(course, tmp_path, options):
    assert run(*options, cwd=tmp_path).exit_code == 0
    assert {path.stem for path in tmp_path.iterdir()} == set(course.assignments)
    (mine,) = tmp_path.glob("distances.*")
    assert ("欧氏距离" in mine.read_text(encoding="utf-8")) == ("zh" in options)
    (report,) = reports(run("check", mine, "--json")).values()
    assert {task["mistake"] for task in report["tasks"]} == {"not-implemented"}
    assert (report["score"], report["notes"]) == (0, [])
    mine.write_text("my work")
    assert run(*options, cwd=tmp_path).exit_code == 0
    assert mine.read_text() == "my work"


def test_check_exits_0_only_on_full_marks(tmp_path):
    write(tmp_path, {"distances.py": WRONG, "numpy.py": "raise SystemExit", "conftest.py": "1 / 0"})
    result = nearbayes("check", cwd=tmp_path, env={**os.environ, "PYTEST_ADDOPTS": "-k nothing"})
    assert result.returncode == 1
    assert "✗ manhattan  0/2" in result.stdout
    assert "Next: manhattan" in result.stdout
    assert run("check", "--task", "minkowski", cwd=tmp_path).exit_code == 0


@needs_confinement
def test_check_and_grade_agree_at_any_job_count_and_locale(classroom):
    ascii_locale = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    graded = reports(nearbayes("grade", "distances", classroom, "--json", "--jobs", "3"))
    assert {name: r["score"] for name, r in graded.items()} == {"007": 10, "empty": 0, "张三": 8}
    alone = nearbayes("grade", "distances", classroom, "--json", "--jobs", "1", env=ascii_locale)
    assert reports(alone) == graded
    checked = reports(run("check", classroom / "张三" / "distances.py", "--json"))
    assert checked["张三"] == graded["张三"]


@needs_confinement
def test_grade_ends_with_a_table_and_writes_pages(classroom, tmp_path):
    result = run("grade", "distances", classroom, "--feedback", tmp_path / "out", "--jobs=1")
    assert result.exit_code == 0
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["张三", "2", "0", "3", "3", "8/10", "missing-abs"] in rows
    assert {page.stem for page in (tmp_path / "out").iterdir()} == {"007", "empty", "张三"}
    assert "directions cancel" in (tmp_path / "out" / "张三.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["grade", "svm", "."], "Choose one of: distances"),
        (["grade", "knn", "nowhere"], "does not exist"),
        (["grade", "knn", "."], "holds no submissions"),
        (["check"], "nearbayes start"),
        (["check", "knn.py"], "does not exist"),
        (["hint", "cosine"], "no task"),
        (["--course", ".", "check"], "not a course"),
        (["--lang", "zh", "grade", "svm", "."], "没有名为"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, args, said):
    result = run(*args, cwd=tmp_path)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert said in result.stderr


def test_without_confinement_grade_needs_trust_but_check_works(classroom):
    refused = nearbayes("grade", "distances", classroom, before=NO_CONFINEMENT)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--trust" in refused.stderr
    trusting = ["grade", "distances", classroom, "--trust", "--jobs=1"]
    assert nearbayes(*trusting, before=NO_CONFINEMENT).returncode == 0
    assert nearbayes("check", classroom / "007", before=NO_CONFINEMENT).returncode == 0


def test_workers_can_be_spawned_instead_of_forked(classroom):
    write(
        classroom,
        {"exits/distances.py": script(manhattan=manhattan_that("import os; os._exit(1)"))},
    )
    no_fork = f"import os; del os.fork\n{NO_CONFINEMENT}"
    result = nearbayes("grade", "distances", classroom, "--json", "--trust", before=no_fork)
    scores = {name: report["score"] for name, report in reports(result).items()}
    assert scores == {"007": 10, "empty": 0, "exits": 8, "张三": 8}


def test_hints_come_in_turn():
    shown = [run("hint", "manhattan").stdout.count("Hint ") for _ in range(3)]
    assert shown == [1, 2, 2]


def test_watch_checks_again_on_save(tmp_path):
    write(tmp_path, {"distances.py": WRONG})
    command = [sys.executable, "-m", "nearbayes", "check", "--watch", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            for score in (8, 10):
                assert select.select([process.stdout], [], [], 60)[0]
                assert json.loads(process.stdout.readline())["score"] == score
                write(tmp_path, {"distances.py": script()})
        finally:
            process.terminate()


@needs_confinement
@pytest.mark.parametrize(
    ("jobs", "stop"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGKILL)]
)
def test_stopping_a_run_leaves_no_process(tmp_path, jobs, stop):
    slow = script(top="import threading; open('started', 'w'); threading.Event().wait(20)\n" * 5)
    write(tmp_path, {f"class/{n}/distances.py": slow for n in range(6)} | {"tmp/.keep": ""})
    command = [sys.executable, "-m", "nearbayes", "grade", "distances", "class", f"--jobs={jobs}"]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    with psutil.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as process:
        deadline = time.monotonic() + 60
        while len(list(tmp_path.rglob("started"))) < jobs and time.monotonic() < deadline:
            time.sleep(0.05)
        family = process.children(recursive=True)
        process.send_signal(stop)
        assert process.wait(10) == (130 if stop == signal.SIGINT else -stop)
        assert b"Traceback" not in process.stderr.read()
    assert len(family) >= 2 * jobs
    _, alive = psutil.wait_procs(family, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert not list(tmp_path.rglob("started"))


def test_plain_pytest_takes_a_submission(course, tmp_path):
    write(tmp_path, {"mine.py": WRONG, "conftest.py": "1 / 0"})
    command = [sys.executable, "-m", "pytest", "graders/", "--submission", tmp_path / "mine.py"]
    result = subprocess.run(
        [*command, "-q", "-p", "no:cacheprovider"], cwd=course.root, capture_output=True, text=True
    )
    failed = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert any("test_manhattan_worked_example" in line for line in failed)
    assert all("manhattan" in line for line in failed)


def test_the_list_of_commands_is_translated():
    listed = nearbayes("--lang", "zh", "--help").stdout.partition("命令:\n")[2]
    entries = re.split(r"(?m)^  (?=\S)", listed)[1:]
    assert len(entries) == len(COMMANDS)
    assert all(re.search("[\u4e00-\u9fff]", entry) for entry in entries)


def test_the_command_that_start_suggests_can_be_pasted(tmp_path):
    advice = run("start", "my work", cwd=tmp_path).stdout
    command = shlex.split(advice.partition("run: nearbayes ")[2])
    assert "distances.py  0/10" in run(*command, cwd=tmp_path).stdout


def test_check_takes_an_assignments_name(tmp_path):
    write(tmp_path, {"distances.py": script(), "knn.py": ""})
    assert run("check", "distances", cwd=tmp_path).exit_code == 0
    assert run("check", "kdtree", cwd=tmp_path).exit_code == 2
