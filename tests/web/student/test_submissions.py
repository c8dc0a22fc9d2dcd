"""What becomes of a submission: for one learner, in a class, and when things break."""

import json
import shutil
import signal
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner
from web.served import (
    Server,
    User,
    eventually,
    in_class,
    set_due,
    solution,
    soup,
    without_root,
    words,
)

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course
from nearbayes.store.learner import open_store


def result_of(school, assignment, student):
    figures = json.loads(in_class(school.folder, "report", assignment, "--json"))
    return SimpleNamespace(**next(s for s in figures["students"] if s["student"] == student.id))


def holds(school, student, name):
    """Wait for the server to put a file into nbgrader's `submitted/`, and return its path."""
    path = school.folder.submitted(student.id, "distances") / name
    return eventually(lambda: path.is_file() and path)


def test_one_learner_shares_progress_with_the_terminal(solo, tmp_path):
    def terminal(*arguments):
        environment = {"NEARBAYES_HOME": str(solo.folder / "home")}
        return CliRunner(env=environment).invoke(nearbayes, ["--lang", "en", *arguments])

    (path := tmp_path / "distances.py").write_text(without_root(), encoding="utf-8")
    assert terminal("check", str(path)).exit_code == 1
    terminal("hint", "euclidean")
    with User(solo.link) as learner:
        page = learner.page("/assignments/distances")
        assert words(page, "#score") == "8 / 10"
        assert page.select_one("textarea").text.lstrip() == without_root()
        assert len(page.select(".hint")) == 1
        learner.submit("distances", solution("distances"))
    assignments = json.loads(terminal("progress", "--json").stdout)["assignments"]
    assert [a["score"] for a in assignments if a["name"] == "distances"] == [10]

    terminal("start", str(tmp_path / "stubs"))
    terminal("check", str(tmp_path / "stubs/distances.py"))
    terminal("check", str(tmp_path / "stubs/distances.py"), "--task", "manhattan")
    with User(solo.link) as learner:
        page = learner.page("/assignments/distances")
    assert words(page, "#score") == "10 / 10"
    assert page.select_one("textarea").text.lstrip() == solution("distances")


def test_the_downloaded_notebook_can_be_filled_in_and_uploaded(school, student):
    notebook = json.loads(student.get("/assignments/distances/stub.ipynb").text)
    assert "SOLUTION" not in student.get("/assignments/distances/stub.py").text
    plots = [{"output_type": "display_data", "data": {"image/png": "A" * 30 * 2**20}}]
    notebook["cells"].append({"cell_type": "code", "source": without_root(), "outputs": plots})
    files = {"file": ("C:\\work\\../distances (1).ipynb", json.dumps(notebook))}
    student.send_form("/assignments/distances/upload", files=files).raise_for_status()
    assert words(student.page("/assignments/distances?wait=30"), "#score") == "8 / 10"
    assert holds(school, student, "distances.ipynb")


def test_a_wrong_or_empty_file_replaces_nothing(school, student):
    student.submit("distances", solution("distances"))
    for name, data, cause in (
        ("work.pdf", "%PDF", "Choose a .py"),
        ("work.py", " \n", "empty"),
        ("work.py", "\ufeff", "empty"),
        ("work.py", "%PDF-1.7", "not Python source"),
        ("work.ipynb", '{"cells": [{"cell_type": "co', "not a whole notebook"),
        ("distances.py", solution("knn"), "This looks like knn"),
    ):
        response = student.send_form("/assignments/distances/upload", files={"file": (name, data)})
        assert response.status_code == 400
        assert cause in response.text
    page = student.submit("distances", student.get("/assignments/distances/stub.py").text)
    assert words(page, "#score") == "10 / 10"
    assert result_of(school, "distances", student).score == 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_a_file_as_notepad_saves_it_is_taken(school, student, encoding):
    code = f"#  {'距离' * 2000}\n{without_root()}"
    files = {"file": ("distances.py.txt", code.encode(encoding))}
    student.send_form("/assignments/distances/upload", files=files).raise_for_status()
    assert words(student.page("/assignments/distances?wait=30"), "#score") == "8 / 10"
    assert holds(school, student, "distances.py")


def test_the_best_submission_is_in_nbgraders_folder_and_gradebook(school, student):
    from nbgrader.api import Gradebook

    slow = f"{solution('distances')}\nsum(range(10**7))\n"
    student.send_form("/assignments/distances/submit", follow=False, code=slow)
    page = student.submit("distances", without_root())
    assert words(page, "#attempts .badge") == "8/10 10/10"
    eventually(lambda: holds(school, student, "distances.py").read_text(encoding="utf-8") == slow)
    with Gradebook(f"sqlite:///{school.folder.gradebook_path}") as gradebook:
        assert gradebook.find_submission("distances", student.id).score == 10
    assert "0 graded, 1 unchanged" in in_class(
        school.folder, "grade", "distances", "--student", student.id
    )


def test_a_student_sees_a_mark_by_hand(school, student):
    student.submit("distances", without_root())
    in_class(school.folder, "mark", "distances", student.id, "euclidean", 1, "-m", "Nearly there")
    page = student.page("/assignments/distances")
    assert words(page, "#score") == "9 / 10"
    assert words(page, "#task-euclidean .badge") == "1/2"
    assert "Nearly there" in words(page, "#result")
    assert "9/10" in words(student.page("/"), ".progress-row")
    in_class(school.folder, "mark", "distances", student.id, "euclidean", 2)
    assert "euclidean" not in words(student.page("/"), ".next")


def test_only_replacing_timely_work_needs_consent(school, new_student):
    timely, excused, absent = new_student(), new_student(), new_student()
    code, path = solution("smoothing"), "/assignments/smoothing"
    set_due(school.folder, "smoothing", datetime.now(UTC) + timedelta(1))
    for user in (timely, excused):
        user.submit("smoothing", code)
    set_due(school.folder, "smoothing", datetime.now(UTC))
    in_class(school.folder, "extend", "smoothing", excused.id, "--days", 1)
    eventually(lambda: timely.page(path).select("[name=late]"))

    refused = timely.send_form(f"{path}/submit", code="unsent = 1")
    assert refused.status_code == 409
    assert words(soup(refused), "textarea") == "unsent = 1"
    assert result_of(school, "smoothing", timely).status == "graded"
    assert words(excused.submit("smoothing", code), "#score") == "10 / 10"
    for _ in range(2):
        assert words(absent.submit("smoothing", code), "#score") == "9 / 10"


def test_the_instructors_trial_stays_out_of_the_gradebook(school):
    page = school.instructor.submit("distances", without_root())
    assert words(page, "#score") == "8 / 10"
    assert not (school.folder.root / "submitted/distances").exists()


def test_an_acknowledged_submission_is_graded_once_after_a_kill(tmp_path):
    with Server(tmp_path) as first, User(first.link) as learner:
        ack = learner.send_form("/assignments/distances/submit", follow=False, code=without_root())
        children = psutil.Process(first.process.pid).children(recursive=True)
        first.stop(signal.SIGKILL)
    assert ack.status_code == 303
    with open_store(tmp_path / "home/progress.db") as store:
        assert [attempt.report for attempt in store.attempts()] == [0]
    with Server(tmp_path) as second, User(second.link) as learner:
        page = learner.page("/assignments/distances?wait=30")
        children += psutil.Process(second.process.pid).children(recursive=True)
    assert words(page, "#attempts .badge") == "8/10"
    assert second.process.returncode == 130
    eventually(lambda: not any(map(alive, children)))


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_grader_broken_by_an_edit_gives_no_score_and_a_repair_clears_it(tmp_path):
    for part in ("assignments", "graders", "solutions"):
        shutil.copytree(Course().root / part, tmp_path / "course" / part)
    grader = Course(tmp_path / "course").grader_path("distances")
    sound = grader.read_bytes()
    with Server(tmp_path, course=tmp_path / "course") as server, User(server.link) as learner:
        assert words(learner.submit("distances", without_root()), "#score") == "8 / 10"
        grader.write_text("raise RuntimeError('half edited')")
        page = learner.submit("distances", solution("distances"))
        assert "the grader broke" in words(page, "#result")
        assert not page.select("#score")
        grader.write_bytes(sound)
        learner.get("/assignments/distances")
        assert words(learner.page("/assignments/distances?wait=30"), "#score") == "10 / 10"
