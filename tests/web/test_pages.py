"""Quizzes, labs and wording, without a browser."""

import re
from pathlib import Path
from string import Formatter

import pytest
from jinja2 import Environment, nodes
from web.served import User, eventually, in_class, solution, soup, words

import nearbayes.web
from nearbayes.course import Course
from nearbayes.study.quiz.library import Library

LOOPS = """
import sklearn.neighbors
print(input())

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    rows, answers = X_train.tolist(), []
    for a, b in X_test.tolist():
        gaps = [abs(x - a) ** p + abs(y - b) ** p for x, y in rows]
        votes = [y_train[i] for i in sorted(range(len(rows)), key=gaps.__getitem__)[:k]]
        answers.append(max(sorted(set(votes)), key=votes.count))
    return answers
"""
MODEL = {"k": 4, "p": 1, "scaled": True}


def test_the_key_stays_on_the_server_until_the_answer_is_in(student):
    before = student.get("/quizzes/tiny")
    labels = soup(before).select("label.choice")
    shapes = {re.sub(r"\b(A|B|Yes|No)\b", "", str(label)) for label in labels}
    assert (len(labels), len(shapes)) == (2, 1)
    after = student.send_form(str(before.url), reply="Yes")
    for secret in ("drops it first", "known word only", "vocabulary's columns"):
        assert secret not in soup(before).text
        assert secret in soup(after).text
    assert "underflow" not in student.get("/review?shown=another").text


def test_a_second_answer_to_one_draw_changes_nothing(student):
    address = "/quizzes/tiny/number?round=1&seed=5"
    assert student.send_form(address, reply="").status_code == 400
    for reply in ("0.3", "0.2"):
        assert words(soup(student.send_form(address, reply=reply)), "#verdict").startswith("Not")


def test_a_real_bank_can_be_finished_in_chinese(solo):
    library = Library(Course())
    bank = library.banks["smoothing"]
    with User(solo.link) as learner:
        learner.get("/quizzes?lang=zh")
        response = learner.get("/quizzes/smoothing")
        for question in bank.questions:
            asked = library.ask(bank, question, int(response.url.params["seed"]))
            page = soup(learner.send_form(str(response.url), reply=asked.solution))
            assert words(page, "#verdict") == "答对了。"
            assert "\\(" not in page.text
            response = learner.get(page.select_one("#next")["href"])
    assert words(soup(response), "#score") == f"{len(bank.questions)} / {len(bank.questions)}"


def test_sound_code_agrees_with_the_reference_and_a_wrong_tie_rule_does_not(student):
    student.submit("knn", LOOPS)
    for model in (MODEL, {"k": 7, "p": 2, "scaled": False}):
        assert student.act("/labs/knn/compare", **model).json()["wrong"] == []
    student.submit(
        "knn", solution("knn").replace("totals.argmax()", "len(totals) - 1 - totals[::-1].argmax()")
    )
    assert student.act("/labs/knn/compare", **MODEL).json()["wrong"]
    assert not student.act("/labs/knn/compare", **MODEL | {"k": 5}).json()["wrong"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1", "does not define it"),
        ("def knn_predict(*_): raise NotImplementedError", "not written yet"),
        ("def knn_predict(*_): return 1 / 0", "ZeroDivisionError"),
        ("def knn_predict(*_): return [0.5]", "one label, 0 or 1"),
        pytest.param("x = 1  #" + "." * 50_000, "up to 50000 characters", id="long"),
    ],
)
def test_code_that_draws_no_regions_says_why(student, code, cause):
    student.submit("knn", code)
    assert cause in student.act("/labs/knn/compare", **MODEL).json()["error"]


def test_the_lab_runs_own_code_only_while_feedback_is_shown(school, student):
    student.submit("knn", "def knn_predict(*_): return 1 / 0")

    def error():
        return student.act("/labs/knn/compare", **MODEL).json()["error"]

    in_class(school.folder, "release", "knn", "--feedback", "score")
    try:
        eventually(lambda: "has closed" in error())
    finally:
        in_class(school.folder, "release", "knn", "--feedback", "full")
    eventually(lambda: "ZeroDivisionError" in error())


def test_settings_out_of_range_are_refused(student):
    assert "<= 15" in student.act("/labs/knn/scene", **MODEL | {"k": 16}).json()["error"]
    assert student.act("/labs/knn/_customers").status_code == 404


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("print('first')\n\nundefined", "first Line 3: NameError"),
        ("print('first')\nraise SystemExit(3)", "first SystemExit: 3"),
        ("x = (", "Line 1: A bracket is opened"),
        ("import time\ntime.sleep(0)", "showed nothing"),
        ("import os\nos._exit(0)", "ended the interpreter"),
        ("x = bytearray(2 * 2**30)", "MemoryError"),
        ("print('x' * 10**6)", "left out"),
        ("print('a\\ud800b')", "a?b"),
        ("from nearbayes.labs.kit import table\ntable('', [], [[1]] * 50_000)", "too large"),
    ],
)
def test_a_misbehaving_script_is_explained(school, code, shown):
    response = school.instructor.send_form("/labs/code/spam", code=code).raise_for_status()
    assert shown in words(soup(response), "#output")
    assert len(response.text) < 100_000


def test_the_digits_lab_runs_confined(student):
    code = student.page("/labs/code/digits").select_one("textarea").text
    quicker = code.replace("KS = [1, 3, 5, 7, 9]", "KS = [5]")
    page = soup(student.send_form("/labs/code/digits", code=quicker))
    assert "5 uniform 97.49% 96.39%" in words(page, "#output table")
    assert page.select("#output img")


def test_the_topic_lab_runs_confined_on_chinese_posts(student):
    code = student.page("/labs/code/newsgroups?lang=zh").select_one("textarea").text
    page = soup(student.send_form("/labs/code/newsgroups", code=code))
    assert "探测器" in words(page, "#output table")
    assert len(page.select("#output img")) == 2


TEMPLATES = [
    *Path(nearbayes.web.__file__).parent.glob("templates/*.html"),
    *Course().root.glob("labs/interactive/*.html"),
]


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_a_template_speaks_both_languages_and_loads_nothing_from_elsewhere(path):
    source = path.read_text(encoding="utf-8")
    assert not re.search(r"https?://", source)
    calls = Environment().parse(source).find_all(nodes.Call)
    pairs = [call.args for call in calls if getattr(call.node, "name", "") == "t"]
    assert pairs or re.search(r"\btr\(", source)
    for english, chinese in pairs:
        assert re.search("[\u4e00-\u9fff]", chinese.value), english.value
        fields = [{f for _, f, *_ in Formatter().parse(t.value) if f} for t in (english, chinese)]
        assert fields[0] == fields[1], english.value
