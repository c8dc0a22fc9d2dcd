"""Who gets in, what they can reach, and how much they can send."""

import ast
import gc
import http.client
import re
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from click.testing import CliRunner
from web.served import MARKUP, Server, User, in_class, solution, soup, words

from nearbayes.cli.main import nearbayes
from nearbayes.text import UserError
from nearbayes.web.request import signin
from nearbayes.web.request.auth import MAX_FILE_BYTES, MAX_FORM_BYTES
from nearbayes.web.request.rates import Rates
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.server import make_parsing_thread_safe
from nearbayes.web.student import assignments, home, labs, lessons, quizzes, run, submitting

pytest.importorskip("nbgrader")

from nearbayes.web.staff import people, teaching
from nearbayes.web.student import regrades


def routes(*modules):
    """Every method and path, with the path's parameters filled in."""
    for route in (route for module in modules for route in module.router.routes):
        yield *route.methods, re.sub(r"\{\w+\}", "1", route.path.replace("{name}", "knn"))


EVERY_ROUTE = list(routes(assignments, home, labs, lessons, people, quizzes, run, signin, teaching))
EVERY_ROUTE += routes(regrades, submitting)


def test_it_listens_on_loopback_alone(solo):
    connections = psutil.Process(solo.process.pid).net_connections()
    assert {c.laddr.ip for c in connections if c.status == "LISTEN"} == {"127.0.0.1"}


def test_a_stranger_gets_nothing(school):
    with httpx.Client(base_url=school.server.url, trust_env=False) as stranger:
        for method, path in EVERY_ROUTE:
            assert stranger.request(method, path, data={"token": "x"}).status_code == 401, path
        assert stranger.get(school.server.link[:-1]).status_code == 401
        assert stranger.get("/signin?token=链接").status_code == 401
        assert not stranger.cookies


def test_no_form_works_without_the_pages_token(school, student):
    posts = [path for method, path in EVERY_ROUTE if method == "POST"]
    assert len(posts) > 10
    for path in posts:
        for forged in ({}, {"csrf": student.csrf}, {"csrf": "令牌"}):
            response = school.instructor.post(path, data=forged)
            assert "came from another site" in response.text, path
    sound = {"url": "/assignments/knn/hints/k_nearest", "data": {"csrf": student.csrf}}
    assert student.post(**sound, headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert student.post(**sound).status_code == 200


def test_students_see_only_their_own_work(new_student):
    author, other = new_student(), new_student()
    attempt = author.submit("knn", "secret_idea = 1").select_one("#attempts a")["href"]
    assert "secret_idea" in author.get(attempt).text
    assert other.get(attempt).status_code == 404
    assert "secret_idea" not in other.get("/assignments/knn").text
    for method, path in routes(teaching, people):
        form = {"csrf": other.csrf, "student": author.id}
        assert other.request(method, path, data=form).status_code == 403, path


def test_an_unreleased_assignment_is_closed_to_students(school, student):
    assert "kdtree" not in student.get("/").text + student.get("/assignments").text
    assert student.get("/assignments/kdtree").status_code == 404
    assert student.get("/assignments/kdtree/stub.py").status_code == 404
    assert student.send_form("/assignments/kdtree/submit", code="x = 1").status_code == 404
    assert school.instructor.get("/assignments/kdtree/stub.py").status_code == 200


def test_tokens_are_stored_hashed(school):
    stored = b"".join(path.read_bytes() for path in school.folder.root.rglob("*.db*"))
    assert b"00059" in stored
    for link in (school.server.link, *school.links.values()):
        assert link.partition("=")[2].encode() not in stored


def test_a_new_link_ends_the_old_one_and_its_sessions(school, student):
    new = school.instructor.make_links(student=student.id)[student.id]
    assert student.get("/").status_code == student.get(student.link).status_code == 401
    assert student.get(new).status_code == 200


def test_a_classmates_link_asks_before_it_switches(new_student):
    me, other = new_student(), new_student()
    before = words(me.page("/"), "#who")
    token = me.page(other.link).select_one("[name=token]")["value"]
    assert words(me.page("/"), "#who") == before
    assert words(soup(me.send_form("/signin", token=token)), "#who") == f"Student {int(other.id)}"


def test_signing_out_ends_that_session_and_no_other(school, student):
    cookies = dict(student.cookies)
    assert student.link.partition("=")[2] not in cookies.values()
    with User(student.link) as on_a_phone:
        assert student.send_form("/signout").status_code == 401
        assert on_a_phone.get("/").status_code == 200
    assert httpx.get(school.server.url, cookies=cookies, trust_env=False).status_code == 401


def test_a_second_click_loses_no_link_and_a_revoked_student_gets_none(school, new_student):
    kept, revoked = new_student(), new_student()
    school.instructor.send_form("/students/revoke", student=revoked.id)
    shown = school.instructor.make_links()
    assert (shown[kept.id], revoked.id in shown) == (kept.link, False)
    assert (kept.get("/").status_code, revoked.get("/").status_code) == (200, 401)


def test_a_dropped_student_is_shut_out(school, student):
    in_class(school.folder, "drop", student.id)
    assert student.get("/").status_code == student.get(student.link).status_code == 401


def test_an_assistant_replaces_a_students_lost_link_and_no_other(school, new_student):
    lost, revoked = new_student(), new_student()
    school.instructor.send_form("/students/revoke", student=revoked.id)
    for name in ("tia", "uma"):
        in_class(school.folder, "staff", name)
    link = in_class(school.folder, "link", "tia", "--url", f"{school.server.url}/").strip()
    school.instructor.make_links(student="uma")
    with User(link) as assistant:
        assert "uma" not in assistant.page("/students").main.text
        with User(assistant.make_links(student=lost.id)[lost.id]) as again:
            assert words(again.page("/"), "#who") == f"Student {int(lost.id)}"
        assert lost.get("/").status_code == 401
        for other in ("uma", revoked.id, ""):
            assert assistant.send_form("/students/links", student=other).status_code in (403, 404)
        assert assistant.send_form("/students/revoke", student=lost.id).status_code == 403
    assert f"tia  {lost.id}  Link made" in in_class(school.folder, "log", "--student", lost.id)


def test_without_confinement_nothing_is_served_to_other_computers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("nearbayes.web.server.why_unconfinable", lambda: "it needs Linux")
    monkeypatch.setattr("nearbayes.web.server._listen", lambda *_: pytest.fail("it listened"))
    result = CliRunner().invoke(nearbayes, ["--lang", "en", "serve", "--host", "0.0.0.0"])
    assert (result.exit_code, "this computer only" in result.output) == (2, True)


def test_names_code_and_output_stay_text(school, new_student):
    odd = new_student("odd#1%")
    code = f"# </textarea>{MARKUP}\ndef euclidean(x, y): raise ValueError({MARKUP!r})"
    result = odd.submit("distances", code)
    assert result.select_one("textarea").text.strip() == code
    script = f"from nearbayes.labs.kit import *\nm = {MARKUP!r}\nsay(m, m); table(m, [m], [[m]])"
    grades = school.instructor.page("/class/grades/distances")
    pages = [
        result,
        odd.page(result.select_one("#attempts a")["href"]),
        soup(odd.send_form("/labs/code/spam", code=f"{script}\nprint(m)\nraise OSError(m)")),
        soup(odd.send_form("/quizzes/tiny/number?round=1&seed=1", reply=f'">{MARKUP}')),
        grades,
        school.instructor.page(grades.find("a", string=odd.id)["href"]),
        school.instructor.page("/students"),
    ]
    for page in pages:
        assert "onerror=alert(1)" in page.get_text()
        assert not page.select("[onerror]")
    assert "'=<img" in school.instructor.get("/class/export/distances").text
    assert "default-src 'self'" in odd.get("/").headers["content-security-policy"]


def test_lab_code_is_confined(school, student):
    for secret in (school.folder.seed_path, school.folder.course.solution_path("knn")):
        page = soup(student.send_form("/labs/code/spam", code=f"open({str(secret)!r}).read()"))
        assert "PermissionError" in words(page, "#output")


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        ("upload", {"content-length": MAX_FILE_BYTES + MAX_FORM_BYTES + 1}, 413),
        ("submit", {"content-length": MAX_FORM_BYTES + 1}, 413),
        ("upload", {"transfer-encoding": "chunked"}, 411),
    ],
)
def test_too_much_is_refused_before_it_is_read(school, student, path, header, status):
    connection = http.client.HTTPConnection(urlsplit(school.server.url).netloc, timeout=30)
    cookie = "; ".join(f"{name}={value}" for name, value in student.cookies.items())
    connection.request("POST", f"/assignments/knn/{path}", headers={"cookie": cookie, **header})
    assert connection.getresponse().status == status
    connection.close()


def test_a_flood_of_submissions_is_refused_and_spares_the_others(new_student):
    flooder, neighbour = new_student(), new_student()
    sends = (
        flooder.send_form("/assignments/knn/submit", follow=False, code=f"x = {n}")
        for n in range(25)
    )
    assert any(response.status_code == 429 for response in sends)
    assert words(neighbour.submit("distances", solution("distances")), "#score") == "10 / 10"


def test_rates_are_counted_per_person():
    rates = Rates()
    for _ in range(20):
        rates.count("submission", "one")
    with pytest.raises(Refusal, match="Try again in 1 min"):
        rates.count("submission", "one")
    rates.count("submission", "another")
    with pytest.raises(Refusal, match="Try again in 60 min"):
        rates.count("megabyte", "one", 501)


def test_the_wait_is_not_lengthened_by_rounding(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 1000.1)  # adding 3600 to it rounds up
    monkeypatch.setattr("nearbayes.web.request.rates.time", clock)
    with pytest.raises(Refusal, match="Try again in 60 min"):
        Rates().count("megabyte", "one", 501)


def test_a_rate_starts_afresh_when_its_window_ends(monkeypatch):
    rates, clock = Rates(), [0.0]
    monkeypatch.setattr(
        "nearbayes.web.request.rates.time", SimpleNamespace(monotonic=lambda: clock[0])
    )
    rates.count("submission", "early", 20)
    clock[0] = 30
    rates.count("submission", "late", 20)
    clock[0] = 60
    rates.count("submission", "early", 20)
    with pytest.raises(Refusal):
        rates.count("submission", "late")


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere",
        "/assignments/%00",
        "/assignments/knn?wait=-1",
        "/assignments/knn/stub.exe",
        f"/assignments/knn/attempts/{10**30}",
        "/quizzes/absent",
        "/quizzes/tiny/card?round=1&seed=1",
        f"/quizzes/tiny/pick?round=1&seed={10**30}",
        "/labs/knn.py",
        "/labs/code/..%2F..%2Fsolutions%2Fknn",
        "/static/..%2Fapp.py",
    ],
)
def test_a_bad_address_gets_a_page_that_says_so(school, path):
    response = school.instructor.get(path)
    assert response.status_code in (400, 404)
    assert words(soup(response), "h1") == "That did not work"


def test_no_class_is_served_without_confinement(school, monkeypatch):
    monkeypatch.chdir(school.folder.root)
    monkeypatch.setattr("nearbayes.web.server.why_unconfinable", lambda: "it needs Linux")
    monkeypatch.setattr("nearbayes.web.server.serve", lambda *_: pytest.fail("it served"))
    result = CliRunner().invoke(nearbayes, ["--lang", "en", "serve", "--port", "0"])
    assert result.exit_code == 2
    assert "only where homework can be confined" in result.output


def test_behind_https_links_use_that_address_and_the_cookie_is_secure(tmp_path):
    with Server(tmp_path, "--url", "https://knn.example.edu/") as server:
        assert server.link.startswith("https://knn.example.edu/signin?token=")
        (listener,) = psutil.Process(server.process.pid).net_connections()
        local = server.link.replace(server.url, f"http://127.0.0.1:{listener.laddr.port}")
        cookie = httpx.get(local, trust_env=False).headers["set-cookie"]
    assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))


@pytest.mark.parametrize("url", ["knn.example.edu", "https://example.edu/knn", "https://["])
def test_a_bad_public_address_is_explained(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(nearbayes, ["--lang", "en", "serve", "--port", "0", "--url", url])
    assert (result.exit_code, result.output[:10]) == (2, "--url must")


def test_a_busy_port_is_explained(solo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = str(urlsplit(solo.url).port)
    result = CliRunner().invoke(nearbayes, ["--lang", "en", "serve", "--port", port])
    assert result.exit_code == 2
    assert "Choose another with --port" in result.output


def test_two_requests_can_parse_code_at_once(monkeypatch):
    def parse(depth):
        return parse(depth - 1) if depth else len(ast.parse("x = [1]\n" * 1000).body)

    def let_another_thread_run(*_):
        time.sleep(0)

    monkeypatch.setattr(ast, "parse", ast.parse)  # which is put back afterwards
    make_parsing_thread_safe()
    gc.callbacks.append(let_another_thread_run)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(parse, range(12))) == {1000}
    finally:
        gc.callbacks.remove(let_another_thread_run)


@pytest.mark.parametrize(
    ("options", "is_served"),
    [
        ("--host 0.0.0.0", False),
        ("--url http://knn.example.edu", False),
        ("--host 0.0.0.0 --url http://localhost", False),
        ("--host 0.0.0.0 --insecure", True),
        ("--host 0.0.0.0 --url https://knn.example.edu", True),
        ("--url http://localhost:9000", True),
    ],
)
def test_a_class_is_not_served_over_plain_http(tmp_path, monkeypatch, options, is_served):
    def listen(*_):
        raise UserError("It would listen.")

    mode = SimpleNamespace(is_class=True, confined=True)
    monkeypatch.setattr("nearbayes.web.server.choose_mode", lambda *_: mode)
    monkeypatch.setattr("nearbayes.web.server._listen", listen)
    said = CliRunner().invoke(nearbayes, ["--lang", "en", "serve", *options.split()]).output
    assert ("It would listen" if is_served else "pass --insecure") in said
