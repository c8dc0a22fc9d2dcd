"""What arrives in time counts, whatever holds the server up, and what is acknowledged is stored."""

import asyncio
import http.client
import json
import signal
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from classroom.kit import Instructor, written
from web.served import Server, User, make_class, soup
from written_class import make_course

from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.store.database import Database
from nearbayes.text import UserError

pytest.importorskip("nbgrader")

ANSWER = "/assignments/distances/answers/why"


@pytest.mark.skipif(bool(why_unconfinable()), reason="a class is served only with confinement")
def test_what_reached_a_frozen_server_in_time_counts_and_survives_a_kill(tmp_path):
    course = make_course(tmp_path / "course")
    questions = [{"id": id, "type": "number", "prompt": "1 + 1?", "answer": 2} for id in "abc"]
    written(
        course / "quizzes/q.yaml", json.dumps({"id": "q", "title": "T", "questions": questions})
    )
    run = Instructor(make_class(tmp_path / "c", {"ann": ""}, {"distances": None}, course).root)
    run("release", "--quiz", "q")
    with Server(run.root) as server, User(server.link) as instructor:
        ann = User(instructor.make_links()["ann"])

        def send(path, **fields):
            connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
            cookie = "; ".join(map("=".join, ann.cookies.items()))
            headers = {"content-type": "application/x-www-form-urlencoded", "cookie": cookie}
            connection.request("POST", path, urlencode({"csrf": ann.csrf, **fields}), headers)
            return connection

        def reply(id):
            return send("/graded/q/replies", paper=1, **{f"was/{id}": "", f"reply/{id}": "2"})

        ann.send_form("/graded/q/begin").raise_for_status()
        seen = soup(ann.get(ANSWER)).select_one("[name=seen]")["value"]
        closes = datetime.now(UTC) + timedelta(seconds=3)
        for name in ("distances", "quiz-q"):
            run("release", name, "--closes", closes.isoformat())
        server.process.send_signal(signal.SIGSTOP)
        try:
            timely = [reply("a"), reply("b"), send(f"{ANSWER}/upload", seen=seen, text="Because.")]
            time.sleep((closes - datetime.now(UTC)).total_seconds() + 0.3)
        finally:
            server.process.send_signal(signal.SIGCONT)
        assert [each.getresponse().status for each in timely] == [303] * 3
        time.sleep(1)
        late = reply("c")
        assert late.getresponse().status == 400
        server.stop(signal.SIGKILL)
        for each in (*timely, late, ann):
            each.close()
    assert json.loads(run("report", "quiz-q", "--json"))["students"][0]["score"] == 2
    assert "Because." in run("answers", "distances", "why")


def test_a_change_that_fails_in_a_shared_commit_is_undone_alone(tmp_path):
    from nearbayes.web.background.writer import Writer

    def change(key):
        def put(database):
            database.put("state", key=key, value="")
            if key == "b":
                raise UserError("refused")
            return key

        return put

    async def together():
        return await asyncio.gather(*map(writer.run, map(change, "abc")), return_exceptions=True)

    writer = Writer(lambda: Database(tmp_path / "a.db"), lambda database: database)
    assert list(map(str, asyncio.run(together()))) == ["a", "refused", "c"]
    writer.close()
    with Database(tmp_path / "a.db") as database:
        assert database.run("SELECT key FROM state ORDER BY key") == [("a",), ("c",)]
        # Below EXTRA, SQLite does not sync the removal of the journal, which is what commits.
        assert database.run("PRAGMA synchronous") == [(3,)]
