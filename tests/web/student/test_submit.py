"""`nearbayes submit` and the notebook's last cell, against a class's site on loopback."""

import io
import json
import shutil
import socket
import threading
import zipfile
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import uvicorn
from click.testing import CliRunner
from msgspec.structs import replace

pytest.importorskip("nbgrader")

import nbformat
from classroom.kit import DISTANCES, PERFECT, Instructor, earning, written
from jupyter_client.manager import start_new_kernel
from web.in_process import ClassSite, grade_instantly
from web.served import MARKUP, User, eventually, make_class, soup, words

from nearbayes.classroom import submit_client
from nearbayes.classroom.submit_cell import with_submit_cell
from nearbayes.cli.main import nearbayes
from nearbayes.files.notebook import read_notebook
from nearbayes.report import Example, Repair
from nearbayes.store import attempts, logins
from nearbayes.submission.reader import parse_submission
from nearbayes.text import Text

PAGE = "/assignments/distances"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    due = {"distances": datetime.now(UTC) + timedelta(1)}
    return make_class(tmp_path_factory.mktemp("template") / "c", {"bob": "Bob Ray"}, due).root


@pytest.fixture
def site(template, tmp_path, monkeypatch):
    """The site in a thread, with a grader that takes no time, and Bob's link and folder."""
    monkeypatch.setenv("NEARBAYES_HOME", str(tmp_path / "work/home"))
    grader = grade_instantly(monkeypatch)
    run = Instructor(shutil.copytree(template, tmp_path / "c"))
    served, listener = ClassSite(run.root), socket.create_server(("127.0.0.1", 0))
    served.state.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with served.mode.open_database() as database:
        token = logins.issue(database, ["bob"])["bob"]
    server = uvicorn.Server(uvicorn.Config(served.app, log_config=None, loop="asyncio", ws="none"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    eventually(lambda: server.started)
    link, folder = served.state.link(token), tmp_path / "work"

    def submit(code, *options, name="distances.py", link=link):
        path = folder / name if code is None else written(folder / name, code)
        command = ["--lang", "en", "submit", str(path), "--link", link, *options]
        result = CliRunner().invoke(nearbayes, command, catch_exceptions=False)
        assert token not in result.output
        return result

    def stored():
        with served.mode.open_database() as database:
            return [attempts.files(database, each) for each in attempts.select(database)]

    def stop():
        server.should_exit = True
        thread.join()

    yield SimpleNamespace(**locals())
    stop()


def test_the_command_prints_feedback_and_remembers_the_link(site):
    assert "No link is remembered" in site.submit(PERFECT, link="").output
    first = site.submit(earning(1))
    assert (first.exit_code, "as Bob Ray" in first.stderr) == (1, True)
    assert "1/10" in first.stdout and PAGE in first.stdout and "hint" not in first.stdout
    assert submit_client.links_file().stat().st_mode & 0o777 == 0o600
    second = site.submit(PERFECT, "--json", link="")
    assert (second.exit_code, json.loads(second.stdout)["score"]) == (0, 10)


def test_a_last_attempt_needs_consent_and_sending_it_again_uses_none(site):
    site.run("release", "distances", "--attempts", 1)
    warned = site.submit(earning(1))
    assert (warned.exit_code, site.stored()) == (2, [])
    assert "your last attempt" in warned.stderr and "--yes" in warned.stderr
    assert "Attempts left: 0 of 1" in site.submit(earning(1), "--yes").stderr
    again = site.submit(earning(1))
    assert "already in" in again.stderr and "1/10" in again.stdout
    assert "no attempts left" in site.submit(PERFECT, "--yes").stderr
    assert len(site.stored()) == 1


def test_late_work_needs_consent_and_shows_its_penalty(site):
    site.run("release", "distances", "--due", (datetime.now(UTC) - timedelta(hours=1)).isoformat())
    assert "loses 10%" in site.submit(PERFECT).stderr
    assert not site.stored()
    sent = site.submit(PERFECT, "--yes")
    assert "9/10" in sent.stdout and "Next" not in sent.stdout
    assert sent.exit_code == 0


def test_an_earlier_version_can_be_made_the_last(site):
    site.run("release", "distances", "--counts", "last")
    for code in (PERFECT, earning(1), PERFECT):
        site.submit(code)
    assert (site.run.scores()["bob"], len(site.stored())) == (10, 2)


def test_the_browser_can_send_a_form_again_after_a_lost_reply(site):
    site.run("release", "distances", "--attempts", 2)
    with User(site.link) as bob:
        cost = bob.page(PAGE).select_one("[name=cost]")["value"]
        for _ in range(2):
            page = soup(bob.send_form(f"{PAGE}/submit", code=PERFECT, cost=cost).raise_for_status())
    assert "Nothing was submitted" not in page.text
    assert (words(page, "#score"), len(site.stored())) == ("10 / 10", 1)


def test_withheld_feedback_is_the_same_for_right_and_wrong_work(site):
    site.run("release", "distances", "--feedback", "none")
    right, wrong = (site.submit(code, "--json") for code in (PERFECT, earning(1)))
    assert (right.exit_code, right.output) == (wrong.exit_code, wrong.output)
    assert json.loads(right.stdout)["score"] is None


def test_no_reply_holds_what_is_for_staff_or_for_the_last_hint(site, monkeypatch):
    grade, secret = site.grader.grade, Text.verbatim("SECRET")

    def with_secrets(submission):
        report = grade(submission)
        held, mended, *rest = report.tasks
        held = replace(held, status="unmarked", score=0, evidence=secret, claimed=1)
        repair = Repair((1,), (Text.verbatim(MARKUP),), "SECRET")
        mended = replace(mended, gaps=(Example("SECRET"),), repair=repair)
        return replace(report, tasks=(held, mended, *rest), repair="SECRET")

    monkeypatch.setattr(site.grader, "grade", with_secrets)
    assert site.submit(PERFECT).exit_code == 1
    with User(site.link) as bob:
        reply = bob.get("/submit/feedback?name=distances&number=1").raise_for_status()
    assert "SECRET" not in reply.text
    html = reply.json()["display"]["text/html"]
    assert "onerror" in html and MARKUP not in html


def test_the_assignment_is_told_only_among_those_that_are_open(site):
    tasks = "".join(f"def {task}(): pass\n" for task in DISTANCES.task_names)
    assert "Handed in distances" in site.submit(PERFECT + tasks, name="mine.py").stderr
    for options in ((), ("--assignment", "kdtree")):
        refused = site.submit("def euclidean(): pass", *options, name="kdtree.py")
        assert (refused.exit_code, "kdtree" in refused.output) == (2, False)
    assert "Choose a .py file" in site.submit("%PDF", name="work.pdf").stderr
    assert len(site.stored()) == 1


def test_what_the_work_uses_goes_along_and_nothing_private_does(site):
    others = [".env", "env/pyvenv.cfg", "env/lib.py", "data/.key", "data/a.csv", "diary.txt"]
    for name in others:
        written(site.folder / name, "text")
    written(site.folder / "helper.py", f"open('data/a.csv'), '.env', '../c', '{site.link}'")
    site.submit(PERFECT + "import helper, env\n")
    site.submit(None, "--assignment", "distances", name="")
    file, folder = site.stored()
    assert file.keys() == {"distances.py", "helper.py", "data/a.csv"}
    assert folder.keys() == {*file, "diary.txt"}
    assert site.token.encode() not in file["helper.py"]


def test_a_dead_server_keeps_the_link_and_a_revoked_one_is_forgotten(site):
    site.submit(PERFECT)
    assert "not a sign-in link" in site.submit(PERFECT, link="nonsense").stderr
    assert "revoked" in site.submit(PERFECT, link=site.link[:-1]).stderr
    assert submit_client.remembered() == [site.link]
    with site.served.mode.open_database() as database:
        logins.revoke(database, "bob")
    assert "revoked" in site.submit(PERFECT, link="").stderr
    assert not submit_client.remembered()
    submit_client.remember(site.served.state.url, site.link)
    site.stop()
    dead = site.submit(PERFECT, link="")
    assert (dead.exit_code, "Cannot reach the site" in dead.stderr) == (2, True)
    assert submit_client.remembered() == [site.link]


def test_the_token_opens_no_other_page_and_follows_no_redirect(site):
    with User(site.link) as bob:
        bob.cookies.clear()
        bob.headers["authorization"] = f"Bearer {site.token}"
        assert [bob.get(path).status_code for path in ("/submit/who", PAGE)] == [200, 401]
    asked = []

    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as other:
        threading.Thread(target=other.serve_forever, args=(0.05,)).start()
        result = site.submit(PERFECT, link=f"http://127.0.0.1:{other.server_port}/signin?token=t")
        other.shutdown()
    assert ("HTTP 302" in result.stderr, len(asked)) == (True, 1)


def test_a_notebook_is_read_as_if_it_lacked_the_cell(template):
    plain = (template / "release/distances/distances.ipynb").read_bytes()
    with_cell = with_submit_cell(plain, "http://site", "distances", [], "zh")
    nbformat.validate(nbformat.reads(with_cell.decode(), 4))
    assert len(json.loads(with_cell)["cells"]) == len(json.loads(plain)["cells"]) + 2
    assert read_notebook(with_cell) == read_notebook(plain)
    first, second = (parse_submission("", "a.ipynb", n, DISTANCES) for n in (plain, with_cell))
    assert first == second


def test_a_notebook_in_the_zip_has_the_cell(site):
    written(site.run.root / "release/distances/data.csv", "1,2")
    with User(site.link) as bob:
        archive = zipfile.ZipFile(io.BytesIO(bob.get(f"{PAGE}/stub.zip").content))
    assert (
        "run_cell" in json.loads(archive.read("distances/distances.ipynb"))["cells"][-1]["source"]
    )
    assert archive.read("distances/data.csv") == b"1,2"


def test_the_cell_in_a_real_kernel(site):
    site.run("release", "distances", "--attempts", 1)
    with User(site.link) as bob:
        notebook = bob.get(f"{PAGE}/stub.ipynb").json()
    cell, path = notebook["cells"][-1], site.folder / "distances (1).ipynb"
    written(site.folder / "distances.ipynb", json.dumps(notebook))
    written(path, json.dumps(notebook))
    notebook["cells"].insert(0, {"cell_type": "code", "source": earning(1)})  # not saved yet
    manager, kernel = start_new_kernel(cwd=site.folder)

    def run(*answers):
        """Run the cell as Jupyter does, and save the notebook when it asks."""
        waiting, shown = list(answers), []

        def output(message):
            shown.append(message["content"])
            if "Waiting for the notebook" in str(message["content"].get("text")):
                cell["outputs"] = shown
                written(path, json.dumps(notebook))

        reply = kernel.execute_interactive(
            cell["source"],
            allow_stdin=bool(answers),
            stdin_hook=lambda _: kernel.input(waiting.pop(0)),
            output_hook=output,
            timeout=30,
        )
        assert (reply["content"]["status"], waiting) == ("ok", [])
        return str([content for content in shown if "code" not in content])

    try:
        kernel.execute_interactive("open = list = print = input = None", timeout=30)
        assert "Nothing was submitted" in run()
        assert "your last attempt" in run(site.link, "n")
        assert "Nothing was submitted" in run() and not site.stored()
        shown = run("y", "y")
        assert "1/10" in shown and site.token not in shown + path.read_text()
        shown = run("y")
        assert "already in" in shown and "1/10" in shown
        run("c", "")
        assert not submit_client.remembered()
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert len(site.stored()) == 1
