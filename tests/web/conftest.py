"""Two servers for the whole run. A test gets a student of its own, so tests share no state."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from web.served import MARKUP, Server, User, in_class, make_class

from nearbayes.course import Course
from nearbayes.sandbox.confinement import why_unconfinable

BANK = r"""
id: tiny
title: {en: A tiny quiz, zh: 小测验}
questions:
  - id: pick
    type: single
    prompt: Does smoothing give weight to a word outside the vocabulary?
    choices:
      - {text: No, correct: true, why: The vectoriser drops it first.}
      - {text: Yes, why: That holds for a known word only.}
    explanation: Smoothing acts on the vocabulary's columns.
  - id: number
    type: number
    prompt: 'What is \(\frac{c + 1}{N + V}\) for c = 2, N = 10 and V = 5?'
    answer: 3/15
    mistakes: [{answer: 3/10, why: You left the total unsmoothed.}]
    explanation: Add 1 above and V below.
  - id: several
    type: multiple
    prompt: Which are distances?
    choices:
      - {text: Euclidean, correct: true}
      - {text: Manhattan, correct: true}
      - {text: Laplace, why: That is a kind of smoothing.}
cards:
  - {id: card, front: Why take logs?, back: Long products underflow.}
goals:
  - {text: Smooth a count, questions: [number]}
"""
# By default, most of Chromium's time goes to its own toolbar and to extra processes. This list of
# features replaces Playwright's, so it also has those that would call Chromium's makers.
CHROMIUM_OPTIONS = [
    *("--kiosk", "--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"),
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument,"
    "PaintHolding,AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,"
    "PreconnectToSearch",
]


@pytest.fixture(scope="session")
def solo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("solo")) as server:
        yield server


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    """`distances` and `knn` are due tomorrow. `smoothing` is for tests that move its date."""
    pytest.importorskip("nbgrader")
    if reason := why_unconfinable():
        pytest.skip(f"a class is served only with confinement: {reason}")
    root = tmp_path_factory.mktemp("school")
    for part in ("assignments", "graders", "labs", "solutions"):
        shutil.copytree(Course().root / part, root / "course" / part)
    (root / "course/quizzes").mkdir()
    (root / "course/quizzes/tiny.yaml").write_text(BANK, encoding="utf-8")
    names = {f"{n:05}": f"Student {n}" for n in range(100)} | {"odd#1%": f"={MARKUP}"}
    dues = dict.fromkeys(["distances", "knn", "smoothing"], datetime.now(UTC) + timedelta(1))
    folder = make_class(root / "class", names, dues, root / "course")
    in_class(folder, "release", "--quiz", "tiny", "--practice")
    with Server(folder.root) as server, User(server.link) as instructor:
        links = instructor.make_links()
        yield SimpleNamespace(
            server=server, folder=folder, instructor=instructor, links=links, unused=iter(names)
        )


@pytest.fixture
def new_student(school):
    users = []

    def enter(student=None):
        student = student or next(school.unused)
        users.append(user := User(school.links[student]))
        user.id, user.link = student, school.links[student]
        return user

    yield enter
    for user in users:
        user.close()


@pytest.fixture
def student(new_student):
    return new_student()


@pytest.fixture(scope="module")
def chromium():
    absent = pytest.fail if os.environ.get("NEARBAYES_REQUIRE_BROWSER") == "1" else pytest.skip
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        absent("there is no chromium on PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        absent("playwright is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def browse(chromium):
    """Open a sign-in link in a new browser. A script error or a blocked load fails the test."""
    contexts, errors = [], []

    def open_link(link, path="/", **options):
        options |= {"base_url": link.partition("/signin")[0], "reduced_motion": "reduce"}
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
        if path == "/":
            page.goto(link)
        else:
            page.request.get(link, max_redirects=0)
            page.goto(path)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not errors
