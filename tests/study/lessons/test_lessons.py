"""Lessons in any course: finding them, checking their links, and showing them."""

import re

import pytest
from bs4 import BeautifulSoup
from in_process import run

from nearbayes.cli import layout
from nearbayes.course import Course
from nearbayes.report import Report, TaskResult
from nearbayes.report.html import report_html
from nearbayes.study.lessons import Lessons, Link
from nearbayes.study.lessons.document import markdown, read_lesson, walk
from nearbayes.study.lessons.path import PathStep, current, next_step
from nearbayes.study.lessons.verify import problems
from nearbayes.text import EMPTY, has_chinese
from nearbayes.web.request.markdown import docstring_html, lesson_html

LESSON = """# Sums

It costs $5 or $6, and <b>$x^2$</b> is [below](#twice).

## Doubling {#twice}

$$\\frac{4}{2} = 2$$

### A detail

## Other things
"""
BANK = "id: b\ntitle: B\nquestions:\n- {id: q, type: number, prompt: P, answer: 1, lesson: '%s'}"


@pytest.fixture
def course_with(tmp_path, monkeypatch):
    """Write files into a course that has one task, `double`."""
    monkeypatch.setenv("NEARBAYES_HOME", str(tmp_path / "home"))

    def course_with(files):
        assignment = {"assignments/sums.yaml": "title: Sums\ntasks: [{name: double, points: 2}]"}
        for name, text in (assignment | files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return Course(tmp_path)

    return course_with


def test_a_course_needs_no_lessons(course_with):
    course = course_with({})
    assert (problems(course), Lessons(course).for_task("double", "returns-none")) == ([], None)
    assert "no lessons" in run("--lang", "en", "--course", course.root, "lesson").stdout


def test_one_file_in_one_language_is_a_lesson(course_with):
    lessons = Lessons(course_with({"lessons/sums.zh.md": "\ufeff# 求和\r\n\r\n一行，\r\n两行"}))
    document = read_lesson(lessons.named("sums"), "en")
    assert (document.title, lesson_html(document, "sums")) == ("求和", "<p>一行，两行</p>\n")
    assert lessons.for_task("double", "any") == Link("sums")


def test_the_closest_match_treats_a_mistake(course_with):
    files = {"lessons/sums.md": "", "lessons/a.md": ""}
    files["lessons/sums.yaml"] = "tasks: {task: [double]}\nmistakes: {own: [x, y]}"
    files["lessons/a.yaml"] = "mistakes: {exact: [double/x], other: [y, z]}"
    lessons = Lessons(course_with(files))
    sections = [lessons.for_task("double", mistake).section for mistake in ("x", "y", "z", "new")]
    assert sections == ["exact", "own", "other", "task"]


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        ("quizzes/b.yaml", BANK % "sums#thrice", "b.yaml:4: sums.md has no section 'thrice'"),
        ("quizzes/b.yaml", BANK % "sum", "b.yaml:4: the course has no lesson 'sum'"),
        ("lessons/a.md", "A\n\n[x](sums.md#no)", "a.md:3: sums.md has no section 'no'"),
        ("lessons/sums.zh.md", "[x](#twice)", "sums.zh.md has no section 'twice'"),
        ("lessons/a.md", "![x](../assignments/sums.yaml)", "has no image"),
        ("lessons/a.md", r"$\nosuch$", "cannot be shown"),
        ("lessons/sums.yaml", "mistakes: {no: [returns-none]}", "has no section 'no'"),
        ("lessons/sums.yaml", "mistakes: {twice: [typo]}", "`mistakes` names 'typo'"),
        ("lessons/sums.yaml", "quizzes: [typo]", "`quizzes` names 'typo'"),
    ],
)
def test_verify_reports_a_dead_link(course_with, file, text, problem):
    sound = {"lessons/sums.md": LESSON, "quizzes/b.yaml": BANK % "sums#twice"}
    assert problems(course_with(sound)) == []
    found = problems(course_with({file: text}))
    assert any(problem in text.en and has_chinese(text.zh) for text in found), found


def test_a_page_has_formulas_and_links_and_keeps_html_and_prices_as_text(course_with):
    lesson = Lessons(course_with({"lessons/sums.md": LESSON})).named("sums")
    page = BeautifulSoup(lesson_html(read_lesson(lesson, "en"), "sums"), "html.parser")
    assert "It costs $5 or $6, and <b>" in page.text
    assert [math["display"] for math in page.select("math")] == ["inline", "block"]
    assert page.a["href"] == "/lessons/sums#twice"
    assert [(h["id"], h.text) for h in page.select("h2")] == [
        ("twice", "Doubling"),
        ("other-things", "Other things"),
    ]


def test_the_terminal_prints_one_section_and_a_miss_names_it(course_with):
    root = course_with({"lessons/sums.md": LESSON, "quizzes/b.yaml": BANK % "sums#twice"}).root
    options = ("--lang", "en", "--course", root)
    assert f"--course {root} lesson sums twice" in run(*options, "quiz", "b", input="2\n").stdout
    assert " lesson " not in run(*options, "quiz", "b", input="1\n").stdout
    shown = run(*options, "lesson", "sums", "twice").stdout
    assert shown.split() == ["Sums", "Doubling", "4/2", "=", "2", "A", "detail"]
    for wrong in (["nope"], ["sums", "nope"]):
        result = run(*options, "lesson", *wrong)
        assert (result.exit_code, "Choose one of" in result.stderr) == (2, True)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_built_in_lesson_fits_a_narrow_terminal(course_with, language):
    shown = run("--lang", language, "lesson", "smoothing", columns=60).stdout
    assert "(2 + 1)/(10 + 1 × 5) = 3/15 = 0.2" in shown
    assert re.search("nearbayes (--lang zh )?check smoothing.py", shown)
    assert max(map(layout.width, shown.splitlines())) <= 60
    assert not set(shown) & set("\\$\x1f")


def test_the_path_prefers_begun_and_then_open_work():
    def unit(begun=False, closed=False):
        work = PathStep("assignment", "a", begun, False, closed)
        return [PathStep("lesson", "a", False, False), work, PathStep("quiz", "a", False, False)]

    path = {"unreleased": unit()[::2], "closed": unit(True, True), "open": unit()}
    assert current(path) == "open"
    assert current(path | {"begun": unit(True)}) == "begun"
    kinds = [next_step(steps).kind for steps in (unit(), unit(True), unit(True, True))]
    assert kinds == ["lesson", "assignment", "quiz"]


def test_a_docstring_keeps_its_code_and_its_stars():
    html = docstring_html("Take `p` <b>, a*b*c.\n\n    x = 1\n\n>>> f(1)\n2")
    assert html == (
        "<p>Take <code>p</code> &lt;b&gt;, a*b*c.</p>\n"
        "<pre><code>x = 1\n\n&gt;&gt;&gt; f(1)\n2\n</code></pre>\n"
    )


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$6 … x$y$", ["y"]),
        ("$6.50, or ($-x$) and $7", ["-x"]),
        ("售价$6，面积是$(a+b)^2$。", ["(a+b)^2"]),
        ("The $2$nd of $3 + 4$, the $3$-th ($k$), costs $5.", ["2", "3 + 4", "3", "k"]),
        ("有$3$个和$4 \\text{ or } 5$个，$2 ab$ 与 $c$", ["3", "4 \\text{ or } 5", "2 ab", "c"]),
    ],
)
def test_a_price_does_not_open_a_formula(text, formulas):
    tokens = walk(markdown().parse(text))
    assert [token.content for _, token in tokens if token.type == "math_inline"] == formulas


def test_progress_links_every_unmet_goal_and_starts_with_the_first_lesson():
    assert "nearbayes quiz distances" in run("progress").stdout
    lines = run("progress", "--goals").stdout.splitlines()
    assert len(lines) == 16 and all("nearbayes lesson " in line for line in lines)


def test_returned_feedback_says_where_a_named_mistake_is_treated():
    tasks = [
        TaskResult("smoothed_probability", 0, 3, "failed", "denominator-not-smoothed"),
        TaskResult("posterior", 0, 4, "missing", "not-implemented"),
    ]
    page = report_html(
        Report("ann", "smoothing", tuple(tasks)), EMPTY, "en", Lessons(Course()).advice
    )
    assert re.findall("nearbayes lesson [^<]*", page) == ["nearbayes lesson smoothing additive"]
