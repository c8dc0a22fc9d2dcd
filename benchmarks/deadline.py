"""The last seconds of a graded quiz, with written answers and code beside it, for `web_load.py`.

Each student has a paper open, and saves five replies at random moments before it closes. A fifth
of them also save a written answer, and another fifth submit code, half of it wrong. Both close with
the quiz, and are followed by the page that a browser would then ask for. A save's time runs from
the moment that the student chose. The server gets SIGKILL as soon as the last is acknowledged, and
what counts is then read from the record.
"""

import asyncio
import json
import random
import re
import signal
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from web.served import Server, in_class, make_class, solution, without_root
from written_class import make_course

from nearbayes.adapters.nbgrader.mirror.sync import open_record
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.store import logins

QUIZ, CODE = "/graded/sums", "/assignments/distances"
QUESTIONS = [f"q{n}" for n in range(5)]
MARGIN_SECONDS = 0.05  # for the last request to reach the server


class Browser:
    """One student's open connections. It parses little, to leave the processor to the server."""

    async def sign_in(self, url: str, token: str) -> None:
        self.address, self.idle = urlsplit(url), []
        self.headers = f"host: {self.address.netloc}\r\nx-fetch: 1\r\n"
        head, _ = await self.send(f"/signin?token={token}")
        self.headers += f"cookie: {re.search('set-cookie: (.*?);', head)[1]}\r\n"
        self.headers += f"x-csrf: {await self.find(QUIZ, 'data-csrf=')}\r\n"

    async def find(self, path: str, before: str) -> str:
        return re.search(f'{before}"(.*?)"', (await self.send(path))[1])[1]

    async def send(self, path: str, form: dict[str, str] | None = None) -> tuple[str, str]:
        body = urlencode(form or {})
        kind = f"content-type: application/x-www-form-urlencoded\r\ncontent-length: {len(body)}"
        start = f"{'GET' if form is None else 'POST'} {path} HTTP/1.1"
        host, port = self.address.hostname, self.address.port
        reader, writer = self.idle.pop() if self.idle else await asyncio.open_connection(host, port)
        writer.write(f"{start}\r\n{self.headers}{kind}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        length = re.search(r"content-length: (\d+)", head)
        page = await reader.readexactly(int(length[1]) if length else 0)
        self.idle.append((reader, writer))
        return head, page.decode()

    async def save(self, moment: float, path: str, form: dict[str, str], times: list) -> None:
        await asyncio.sleep(moment - time.time())
        head, _ = await self.send(path, form)
        times.append(time.time() - moment)
        if following := re.search(r"location: (\S+)", head):
            await self.send(following[1])


def reply_forms() -> list[dict[str, str]]:
    """Return the whole form after each reply, as the page's script sends it."""
    return [
        {"paper": "1"}
        | {f"was/{id}": "2" * (n < given) for n, id in enumerate(QUESTIONS)}
        | {f"reply/{id}": "2" * (n <= given) for n, id in enumerate(QUESTIONS)}
        for given in range(len(QUESTIONS))
    ]


async def last_seconds(folder, url: str, tokens: dict[str, str], seconds: float) -> dict[str, list]:
    """Return the times of each kind of save."""
    rng, work = random.Random(0), [solution("distances"), without_root()]
    papers, others = {}, {}
    for n, (student, token) in enumerate(tokens.items()):
        papers[student] = browser = Browser()
        await browser.sign_in(url, token)
        await browser.send(f"{QUIZ}/begin", {})
        if n % 5 < 2:
            tab = Browser()
            await tab.sign_in(url, token)
            if n % 5:
                seen = await tab.find(f"{CODE}/answers/why", 'name="seen" value=')
                form = {"seen": seen, "text": f"Because of the triangle inequality, {n}."}
                others[tab] = "written answer", f"{CODE}/answers/why/upload", form
            else:
                await tab.send(CODE)
                others[tab] = "code", f"{CODE}/submit", {"code": f"{work[n % 2]}mine = {n}\n"}
    start = time.time() + 5
    closes = datetime.fromtimestamp(start + seconds + MARGIN_SECONDS, UTC).isoformat()
    for name in ("distances", "quiz-sums"):
        in_class(folder, "release", name, "--closes", closes)
    times = {"quiz reply": [], "written answer": [], "code": []}

    def moment() -> float:
        return start + rng.uniform(0, seconds)

    await asyncio.gather(
        *(
            browser.save(at, f"{QUIZ}/replies", form, times["quiz reply"])
            for browser in papers.values()
            for at, form in zip(sorted(moment() for _ in QUESTIONS), reply_forms(), strict=True)
        ),
        *(
            tab.save(moment(), path, form, times[kind])
            for tab, (kind, path, form) in others.items()
        ),
    )
    return times


def run(root: Path, students: int, seconds: float) -> tuple[dict[str, list], dict[str, int]]:
    """Return the times of each kind of save, and how many of each count."""
    course, ids = make_course(root / "course"), [f"{n:05}" for n in range(students)]
    questions = [{"id": id, "type": "number", "prompt": "1 + 1?", "answer": 2} for id in QUESTIONS]
    (course / "quizzes").mkdir()
    bank = {"id": "sums", "title": "Sums", "questions": questions}
    (course / "quizzes/sums.yaml").write_text(json.dumps(bank))
    folder = make_class(root / "class", dict.fromkeys(ids, ""), {"distances": None}, course)
    in_class(folder, "release", "--quiz", "sums")
    with open_record(folder) as book:
        tokens = logins.issue(book.database, ids)
    with Server(folder.root) as server:
        times = asyncio.run(last_seconds(folder, server.url, tokens, seconds))
        server.stop(signal.SIGKILL)
    time.sleep(2 * MARGIN_SECONDS)
    with open_record(folder) as book:
        hand_in_closed(book)
        results = book.results("distances").values()
        return times, {
            "quiz reply": round(sum(each.score for each in book.results("quiz-sums").values())),
            "written answer": sum(len(each.answers) for each in results),
            "code": sum(each.work is not None for each in results),
        }
