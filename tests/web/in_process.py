"""A class's site in the test's own process, and a browser for it that runs no script."""

from datetime import datetime

from classroom.kit import InstantGrader
from fastapi.testclient import TestClient
from web.served import soup

from nearbayes.classroom.folder import ClassFolder
from nearbayes.store import logins
from nearbayes.web.app import create_app
from nearbayes.web.server import make_parsing_thread_safe
from nearbayes.web.site import Site

TYPED = "input[name]:not([type=file])"

make_parsing_thread_safe()


class Client(TestClient):
    def __init__(self, app, token=None):
        super().__init__(app)
        self.token = token
        self.get(f"/signin?token={token}", follow_redirects=False)
        self.csrf = soup(self.get("/nowhere")).body["data-csrf"]

    def page(self, path):
        return soup(self.get(path).raise_for_status())

    def send_form(self, path, files=None, **fields):
        return self.post(path, data={"csrf": self.csrf, **fields}, files=files)

    def form(self, path, action):
        """Open a page, and return a function that sends its form with some fields edited."""
        form = self.page(path).select_one(f'form[method=post][action="{action}"]')
        shown = {field["name"]: field.get("value", "") for field in form.select(TYPED)}
        shown |= {area["name"]: area.text.removeprefix("\n") for area in form.select("textarea")}
        shown |= {s["name"]: s.select_one("[selected]")["value"] for s in form.select("select")}
        return lambda edits: self.send_form(action, **shown | edits)


class ClassSite:
    """Its queue and its mirror of nbgrader's files start once `TestClient(app)` is entered."""

    def __init__(self, root):
        from nearbayes.web.class_mode import ClassMode

        self.mode = ClassMode(ClassFolder(root))
        self.state = Site(self.mode, "http://testserver", "owner")
        self.state.lab_runner.warm_up = lambda source: None  # nobody here presses Run
        self.app = create_app(self.state)

    def enter(self, user, client=Client):
        """Sign in as this user or, given "", as the instructor."""
        with self.mode.open_database() as database:
            token = logins.issue(database, [user])[user] if user else "owner"
        return client(self.app, token)


def grade_instantly(monkeypatch):
    """Have the site and the commands use, in this process, a grader that takes no time."""
    grader = InstantGrader()
    for module in ("classroom.grading", "web.background.process"):
        monkeypatch.setattr(f"nearbayes.{module}.open_class_grader", lambda *_: grader)
    monkeypatch.setattr("nearbayes.grading.pool.available_cores", lambda: 1)
    monkeypatch.setattr("nearbayes.web.background.process.Pool", lambda graders, *_: graders)
    monkeypatch.setattr(
        "nearbayes.web.background.jobs.Jobs._run", lambda _, job, *arguments: job(*arguments)
    )
    return grader


class Clock(datetime):
    """Stands in for the record's clock, and moves only when a test moves it."""

    time = None

    @classmethod
    def now(cls, zone=None):
        return cls.time

    @classmethod
    def stop_at(cls, monkeypatch, time):
        cls.time = time
        monkeypatch.setattr("nearbayes.store.records.datetime", cls)
