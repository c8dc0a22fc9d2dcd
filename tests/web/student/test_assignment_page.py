"""The assignment page in a class with a two-file and a notebook assignment of its own."""

import io
import zipfile
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from classroom.kit import zipped
from notebook_samples import answer, graded, notebook
from own_courses import write
from web.served import Server, User, eventually, in_class, make_class, soup, words

from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.web.student.own_files import with_earlier_files

pytest.importorskip("nbgrader")

RIGHT = """def total(numbers):
    result = 0
    for n in numbers:
        result += n
    return result
"""
WRONG = RIGHT.replace("+=", "-=")
CHECK = """def test_total(student):
    assert student.total([3, 4]) == 7
    assert student.total([5]) == 5
"""
SOURCE = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
SUMS = ("sums", "late", "secret")


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    if reason := why_unconfinable():
        pytest.skip(reason)
    root = tmp_path_factory.mktemp("own")
    cells = [answer("double", SOURCE), graded("test_double", "assert double(2) == 4", 2)]
    files = {"source/hw/hw.ipynb": notebook(cells), "assignments/sums/numbers.txt": b"3 4"}
    for name in SUMS:
        files |= {f"solutions/{name}.py": RIGHT.encode(), f"graders/test_{name}.py": CHECK.encode()}
    for path, data in files.items():
        (root / "course" / path).parent.mkdir(parents=True, exist_ok=True)
        (root / "course" / path).write_bytes(data)
    names = {f"s{n}": f"Student {n}" for n in range(20)}
    dues = dict.fromkeys([*SUMS, "hw"], datetime.now(UTC) + timedelta(1))
    folder = make_class(root / "class", names, dues, root / "course")
    with Server(folder.root) as server, User(server.link) as instructor:
        yield SimpleNamespace(folder=folder, links=instructor.make_links(), unused=iter(names))


def upload(student, name, filename, data):
    student.send_form(f"/assignments/{name}/upload", {"file": (filename, data)}).raise_for_status()
    return student.page(f"/assignments/{name}?wait=30")


def editor_text(page):
    return page.select_one("textarea").text.removeprefix("\n")


def stated_cost(page):
    return page.select_one("[name=cost]")["value"]


def test_the_line_follows_the_score_and_the_last_hint_shows_the_change(student):
    assert words(student.submit("sums", WRONG), "#score") == "0 / 1"
    page = student.page("/assignments/sums?wait=30&locate=true")
    assert [place["data-line"] for place in page.select("[data-feedback] [data-line]")] == ["4"]
    assert "one small change" in words(page, "#result")
    assert "result += n" not in page.text
    hinted = soup(student.send_form(page.select_one("#tasks form")["action"]))
    assert "result += n" in words(hinted, ".hint")


def test_work_that_is_sent_twice_is_said_to_be_in_until_there_is_newer(student):
    student.submit("sums", WRONG)
    again = student.send_form("/assignments/sums/submit", code=WRONG)
    assert "already in" in words(soup(again), "#result")
    assert "already in" not in words(student.submit("sums", RIGHT), "#result")
    assert "already in" not in student.get(again.url).text


def test_any_attempt_is_reopened_and_downloaded_by_its_author_alone(student, new_student):
    cells = [answer("a", "x = 1"), answer("b", RIGHT)]
    assert editor_text(upload(student, "sums", "hw.ipynb", notebook(cells))) == f"x = 1\n{RIGHT}"
    page = student.submit("sums", WRONG)
    assert (editor_text(page), words(page, "#score")) == (WRONG, "1 / 1")
    assert "0/1" in words(page, "#latest")
    _, reopen, download = (link["href"] for link in page.select("#attempts li")[-1].select("a"))
    assert editor_text(student.page(reopen)) == f"x = 1\n{RIGHT}"
    assert student.get(download).content == notebook(cells)
    stub = student.get("/assignments/sums/stub.py").text
    assert editor_text(student.page("/assignments/sums?reopen=stub")) == stub
    other = new_student()
    assert [other.get(address).status_code for address in (reopen, download)] == [404, 404]


def test_run_and_the_download_have_the_handout_files(student):
    ran = student.send_form("/assignments/sums/run", code="print(open('numbers.txt').read())")
    assert words(soup(ran), "#output") == "3 4"
    archive = zipfile.ZipFile(io.BytesIO(student.get("/assignments/sums/stub.zip").content))
    assert {"sums/sums.py", "sums/numbers.txt"} <= set(archive.namelist())
    assert (
        "hw.py is empty"
        in student.send_form("/assignments/sums/upload", {"file": ("hw.py", b"")}).text
    )


def test_a_notebook_assignment_is_downloaded_and_uploaded(student):
    assert not student.page("/assignments/hw").select("textarea")
    released = student.get("/assignments/hw/stub.ipynb").text
    assert "2 * x" not in released
    done = released.replace("raise NotImplementedError()", "return x + x").encode()
    page = upload(student, "hw", "hw (1).ipynb", done)
    assert words(page, "#score") == "2 / 2"
    attempt = student.page(page.select_one("#attempts a")["href"])
    assert student.get(attempt.select_one("a[download]")["href"]).content == done


def test_a_renamed_notebook_takes_the_place_of_its_earlier_copy_alone(student):
    released = student.get("/assignments/hw/stub.ipynb").text

    def answered(code):
        return released.replace("raise NotImplementedError()", code)

    files = {"work/hw.ipynb": answered("return x"), "work/mine.py": "TWO = 2"}
    assert words(upload(student, "hw", "all.zip", zipped(files)), "#score") == "0 / 2"
    page = upload(student, "hw", "hw-final.ipynb", answered("import mine; return mine.TWO * x"))
    assert words(page, "#score") == "2 / 2"


def test_another_notebook_of_the_assignment_is_kept(tmp_path):
    one, two = (notebook([answer(name, SOURCE), graded(f"test_{name}", "")]) for name in "ab")
    write(tmp_path, {"source/hw/one.ipynb": one.decode(), "source/hw/two.ipynb": two.decode()})
    earlier = {"one.ipynb": one, "two.ipynb": two, "data.csv": b"1"}
    files = with_earlier_files(tmp_path / "source/hw", earlier, {"copy.ipynb": two})
    assert sorted(files) == ["copy.ipynb", "data.csv", "one.ipynb"]


def test_a_cost_that_the_page_did_not_state_is_never_charged(school, student):
    def move_due(days_ago, *options):
        due = datetime.now(UTC) - timedelta(days_ago)
        in_class(school.folder, "release", "late", "--due", due.isoformat(), *options)

    def send(code, **fields):
        return student.send_form("/assignments/late/submit", code=code, **fields)

    before = student.page("/assignments/late")
    assert "Your best attempt counts" in words(before, "#policy")
    assert "10% for each day" in words(before, "#policy")
    move_due(0.5, "--counts", "last", "--attempts", 2)
    refused = send(RIGHT, cost=stated_cost(before))
    assert (refused.status_code, editor_text(soup(refused))) == (409, RIGHT)
    assert "loses 10% of its points" in words(soup(refused), "#late")
    assert "Attempts left: 2 of 2" in words(soup(refused), "#policy")
    send(RIGHT, cost=stated_cost(soup(refused))).raise_for_status()
    page = student.page("/assignments/late?wait=30")
    assert words(page, "#score") == "0.9 / 1"
    assert "This is your last attempt. It replaces the one that counts" in words(page, "#late")


def test_a_later_day_needs_consent_to_replace_late_work():
    from nearbayes.scoring import outlook, result
    from nearbayes.scoring.policy import LateRule
    from nearbayes.store.records import Attempt, Policy, Release
    from nearbayes.web.student.hand_in import needs_consent

    due, rule = datetime(2027, 3, 1, tzinfo=UTC), LateRule(10)
    at = due + timedelta(hours=1)
    late = Attempt(1, "ann", "a", "site", at, (at,), report=1)
    found = result("ann", Release("a", {"t": 1}), Policy(due, counts="last"), [late], (), rule)
    ahead = [outlook(found, rule, due + timedelta(hours=hours)) for hours in (2, 25)]
    assert [needs_consent(found, each, rule) for each in ahead] == [False, True]


def test_withheld_feedback_is_on_no_page_and_in_no_hint(school, student):
    path = "/assignments/secret"
    student.submit("secret", WRONG)
    page = student.page(f"{path}?wait=30&locate=true")
    attempt, hint = page.select_one("#attempts a")["href"], page.select_one("#tasks form")["action"]

    def everything():
        answers = (student.send_form(hint), *map(student.get, (path, attempt, "/", "/assignments")))
        return " ".join(answer.text for answer in answers)

    secrets = ("[3, 4]", "small change", "result += n", "data-line")
    assert all(secret in everything() for secret in secrets)
    for level in ("score", "none"):
        in_class(school.folder, "release", "secret", "--feedback", level)
        eventually(lambda: "Until it closes" in words(student.page(path), "#policy"))
        shown = everything()
        assert [secret for secret in secrets if secret in shown] == []
        scores = words(student.page(path), "#score, .badge.bad")
        scores += words(student.page(attempt), ".large")
        assert bool(scores) == (level == "score")


USES_HELPER = "import mine\n\ndef total(numbers):\n    return mine.add(numbers)\n"


@pytest.mark.parametrize("kind", ["zip", "ipynb"])
def test_the_editor_keeps_the_modules_of_an_upload(student, kind):
    cells = [answer("a", "%%writefile mine.py\nadd = sum"), answer("b", USES_HELPER)]
    archive = zipped({"work/sums.py": USES_HELPER, "work/mine.py": "add = sum"})
    page = upload(student, "sums", f"sums.{kind}", archive if kind == "zip" else notebook(cells))
    code = editor_text(page) + "\nprint(total([1, 2]))\n"
    assert words(soup(student.send_form("/assignments/sums/run", code=code)), "#output") == "3"
    page = student.submit("sums", code)
    assert words(page, "#attempts .badge") == "1/1 1/1"


def test_every_attempt_is_listed(school, student):
    with Database(school.folder.store_path) as database:
        for n in range(25):
            files = {"sums.py": f"{RIGHT}# {n}".encode()}
            attempts.add(database, student.id, "sums", files, datetime.now(UTC), "site")
    links = student.page("/assignments/sums").select("#attempts a[download]")
    assert (len(links), student.get(links[-1]["href"]).text) == (25, f"{RIGHT}# 0")
