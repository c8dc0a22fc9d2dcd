"""A real `nearbayes serve` on loopback, a synthetic class for it, and people who use it."""

import csv
import io
import os
import re
import signal
import subprocess
import sys
import time
from base64 import b64decode
from pathlib import Path

import httpx
from bs4 import BeautifulSoup
from click.testing import CliRunner

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course

MARKUP = "<img src=x onerror=alert(1)>"


class Server:
    def __init__(self, folder: Path, *options: str, course: Path | None = None) -> None:
        self.folder = folder
        before = ["--lang", "en", *(["--course", str(course)] if course else [])]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "nearbayes", *before, "serve", "--port", "0", *options],
            cwd=folder,
            env={**os.environ, "NEARBAYES_HOME": str(folder / "home")},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.link = next(line.strip() for line in self.process.stdout if "?token=" in line)
        self.url = self.link.partition("/signin")[0]

    def stop(self, how=signal.SIGINT) -> int:
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception) -> None:
        self.stop()


class User(httpx.Client):
    """Signed in by a link, without a browser."""

    def __init__(self, link: str) -> None:
        url = link.partition("/signin")[0]
        super().__init__(
            base_url=url, follow_redirects=True, timeout=60, trust_env=False, verify=False
        )
        self.csrf = re.search(r'data-csrf="(\w+)"', self.get(link).raise_for_status().text)[1]

    def __enter__(self):
        return self  # signing in has opened it

    def page(self, path: str) -> BeautifulSoup:
        return soup(self.get(path).raise_for_status())

    def send_form(self, path: str, files=None, follow=True, **fields) -> httpx.Response:
        return self.post(
            path, data={"csrf": self.csrf, **fields}, files=files, follow_redirects=follow
        )

    def act(self, path: str, **settings) -> httpx.Response:
        return self.post(path, json=settings, headers={"x-csrf": self.csrf, "x-fetch": "1"})

    def submit(self, assignment: str, code: str, **fields) -> BeautifulSoup:
        """Return the page once it has the result."""
        self.send_form(f"/assignments/{assignment}/submit", code=code, **fields).raise_for_status()
        return self.page(f"/assignments/{assignment}?wait=30")

    def make_links(self, **fields) -> dict[str, str]:
        """As the instructor: each student's new link, from the CSV that the page offers."""
        page = soup(self.send_form("/students/links", **fields).raise_for_status())
        sheet = b64decode(page.select_one("a[download]")["href"].partition(",")[2])
        rows = csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))
        links = {row["student_id"]: row["link"] for row in rows}
        return {student: links[student] for student in fields.values()} or links


def soup(response: httpx.Response) -> BeautifulSoup:
    return BeautifulSoup(response.text, "html.parser")


def words(page: BeautifulSoup, selector: str) -> str:
    return " ".join(" ".join(found.get_text(" ") for found in page.select(selector)).split())


def solution(assignment: str) -> str:
    return Course().solution_path(assignment).read_text(encoding="utf-8")


def without_root() -> str:
    """`distances`, with the mistake `missing-root` in `euclidean` alone."""
    wrong = "_sound = euclidean\n\n\ndef euclidean(x, y):\n    return _sound(x, y) ** 2\n"
    return f"{solution('distances')}\n\n{wrong}"


def make_class(root: Path, names: dict[str, str], dues: dict, course: Path | None = None):
    """A class folder with these students, and these assignments released."""
    from nearbayes.adapters.nbgrader.creation import init_class
    from nearbayes.adapters.nbgrader.mirror.sync import open_class
    from nearbayes.adapters.nbgrader.release import release
    from nearbayes.classroom.changes import enrol
    from nearbayes.classroom.people import Person, split_name

    folder = init_class(root, course, "en", late_percent=10)
    with open_class(folder, *dues) as book:
        enrol(book, [Person(student, *split_name(name)) for student, name in names.items()], "test")
        for assignment, due in dues.items():
            release(book, assignment, "test", due=due)
    return folder


def in_class(folder, *arguments) -> str:
    """Run a `class` command, as the instructor does while the server runs."""
    command = ["--lang", "en", "class", "-C", str(folder.root), *map(str, arguments)]
    result = CliRunner().invoke(nearbayes, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def set_due(folder, assignment: str, due, counts="last") -> None:
    in_class(folder, "release", assignment, "--due", due.isoformat(), "--counts", counts)


def eventually(condition, seconds: float = 30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result
