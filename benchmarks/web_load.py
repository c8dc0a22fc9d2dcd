"""Puts a real server under the load of a class at its deadline, and counts what is lost.

    python benchmarks/web_load.py [--students 1000] [--seconds 60] [--killed 100] [--cold]
    python benchmarks/web_load.py --deadline [--students 1000] [--seconds 20]

`nearbayes serve` runs on loopback, on a synthetic class. The clients share its machine. Twelve
students submit beforehand, since at a deadline the grading processes have long been running. With
`--cold` all of those are right, so the rush is the first to need a diagnosis or a search.

1. Rush: each student opens the assignment and submits, at a random moment within `--seconds`, and
   then asks for what a browser would. Half of the work is wrong. A score's time runs from sending
   the form to holding the page that shows it. Meanwhile one student presses Run every second, and
   another drags the kNN lab's test point for one second in ten.
2. Kill: `--killed` students submit again at once, the server gets SIGKILL as soon as the last is
   acknowledged, and a new server must grade what was left.

With `--deadline`, it runs the last seconds of a graded quiz instead, as `deadline.py` describes.

It exits with 1 if a submission is lost or wrongly scored, or a target is missed.
"""

import argparse
import html
import json
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import deadline
from web.served import Server, make_class, solution

from nearbayes.adapters.nbgrader.mirror.sync import open_record
from nearbayes.course import Course
from nearbayes.store import attempts, logins

ASSIGNMENT = "knn"
PAGE = f"/assignments/{ASSIGNMENT}"
SCORE_TARGET, RUN_TARGET, DRAG_TARGET, REPLY_TARGET = 1.0, 1.0, 0.05, 0.3
RIGHT = solution(ASSIGNMENT)
FLAWS = [("X.std(axis=0)", "X.std(axis=0, ddof=1)"), ("1 / distances", "distances")]
WORK = [RIGHT, RIGHT, *(RIGHT.replace(*flaw) for flaw in FLAWS)]


class Student:
    """A signed-in client. It uses `http.client`, which takes little of the server's processor."""

    def __init__(self, url: str, token: str) -> None:
        self.host, self.headers = urlsplit(url).netloc, {"x-fetch": "1"}
        self.headers["cookie"] = self.send(f"/signin?token={token}")[0]["set-cookie"].split(";")[0]

    def send(self, path: str, body: str | None = None, kind: str = "x-www-form-urlencoded"):
        with closing(HTTPConnection(self.host, timeout=120)) as connection:
            headers = self.headers | {"content-type": f"application/{kind}"}
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            assert response.status < 400, f"{path}: {response.status} {response.read()}"
            return response.headers, response.read().decode()

    def open(self, path: str) -> None:
        self.headers["x-csrf"] = re.search(r'data-csrf="(\w+)"', self.send(path)[1])[1]

    def submit(self, code: str) -> str:
        """Return the address to which the server sends the browser."""
        return self.send(f"{PAGE}/submit", urlencode({"code": code}))[0]["location"]

    def follow(self, page: str, attribute: str, until: str | None = None) -> str:
        """Ask for the address in this attribute, as the page's script does, while there is one."""
        while not (until and until in page) and (at := re.search(f'{attribute}="(.*?)"', page)):
            page = self.send(html.unescape(at[1]))[1] or page
        return page


def submit_at(moment: float, student: Student, code: str, scores: list[float]) -> None:
    time.sleep(max(moment - time.perf_counter(), 0))
    student.open(PAGE)
    started = time.perf_counter()
    page = student.follow(student.send(student.submit(code))[1], "data-pending", 'id="score"')
    assert 'id="score"' in page
    scores.append(time.perf_counter() - started)
    with suppress(OSError):  # the server may be killed before it has found the mistake's line
        student.follow(page, "data-pending")


def press_run(student: Student) -> list[float]:
    started, form = time.perf_counter(), urlencode({"code": f"{RIGHT}\nprint(6 * 7)"})
    assert "42" in student.follow(student.send(f"{PAGE}/run", form)[1], "data-running")
    return [time.perf_counter() - started]


def drag(student: Student) -> list[float]:
    times = []
    for step in range(60):
        point = {"k": 5, "p": 2, "scaled": True, "age": 20 + step % 50, "income": 60_000}
        started = time.perf_counter()
        student.send("/labs/knn/vote", json.dumps(point), "json")
        times.append(time.perf_counter() - started)
        time.sleep(1 / 60)
    return times


def repeat(action: Callable, student: Student, pause: float, going: Callable) -> list[float]:
    times = []
    while going():
        times += action(student)
        time.sleep(pause)
    return times


def processor_times(server: Server) -> list[float]:
    """Return the processor time so far of the server, of all that it has started, and our own."""
    process, started = psutil.Process(server.process.pid), 0.0
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            started += sum(child.cpu_times()[:4])
    times = process.cpu_times()
    return [sum(times[:2]), started + sum(times[2:4]), time.process_time()]


def lost(folder, sent: dict[str, str]) -> int:
    """Count the students whose last work is not in the record, or is wrongly scored."""
    full, sound = Course().assignment(ASSIGNMENT).points, 0
    with open_record(folder) as book:
        results = book.results(ASSIGNMENT)
        for student, code in sent.items():
            for last in results[student].attempts[-1:]:
                score = sum(task.score for task in last.scores)
                if attempts.source(book.database, last) == code:
                    sound += score == full if code.startswith(RIGHT) else 0 < score < full
    return len(sent) - sound


def waiting(folder) -> int:
    with open_record(folder) as book:
        return sum(not (each.report or each.fault) for each in attempts.select(book.database))


def show(label: str, times: list[float]) -> float:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    figures = {"median": statistics.median(times), "p95": p95, "max": max(times)}
    print(f"{label:<24}", *(f"  {name} {value * 1e3:5.0f} ms" for name, value in figures.items()))
    return p95


def rush(
    server, pool, clients: dict[str, Student], work: dict[str, str], seconds: float, cold: bool
) -> bool:
    """Return whether the targets for time were met."""
    runner, dragger, *_ = clients.values()
    early = [RIGHT] * 12 if cold else WORK * 3
    list(pool.map(lambda client, code: submit_at(0, client, code, []), clients.values(), early))
    press_run(runner)
    show("drag, idle server", drag(dragger))
    show("Run, idle server", [*press_run(runner), *press_run(runner), *press_run(runner)])

    rng, before, started, scores = (
        random.Random(0),
        processor_times(server),
        time.perf_counter(),
        [],
    )
    sent = [
        pool.submit(submit_at, started + rng.uniform(0, seconds), clients[s], code, scores)
        for s, code in work.items()
    ]

    def going() -> bool:
        return len(scores) < len(sent) and not any(f.done() and f.exception() for f in sent)

    drags = pool.submit(repeat, drag, dragger, 9, going)
    runs = repeat(press_run, runner, 1, going)
    spent = [
        (b - a) / len(work) * 1e3 for a, b in zip(before, processor_times(server), strict=True)
    ]
    searching = sum(not future.done() for future in sent)
    for future in filter(Future.done, sent):
        future.result()
    met = show(f"score, {len(work)} in {seconds:g} s", scores) <= SCORE_TARGET
    met &= show("Run, during the rush", runs) <= RUN_TARGET
    met &= show("drag, during the rush", drags.result()) <= DRAG_TARGET
    line = "processor time for each: server {:.0f} ms, its workers {:.0f} ms, clients {:.0f} ms"
    print(line.format(*spent))
    print(f"still waiting for the line of their mistake at the last score: {searching}")
    return met


def run(root: Path, students: int, seconds: float, killed: int, cold: bool) -> bool:
    ids, due = [f"{n:05}" for n in range(students)], datetime.now(UTC) + timedelta(1)
    folder = make_class(root, dict.fromkeys(ids, ""), {ASSIGNMENT: due})
    with open_record(folder) as book:
        tokens = logins.issue(book.database, ids)
    first = {s: f"{WORK[n % 4]}mine = {n}\n" for n, s in enumerate(ids)}
    second = {s: f"{WORK[(n + 1) % 4]}again = {n}\n" for n, s in enumerate(ids[:killed])}
    with ThreadPoolExecutor(students + killed + 1) as pool, Server(root) as server:
        clients = {student: Student(server.url, token) for student, token in tokens.items()}
        met = rush(server, pool, clients, first, seconds, cold)
        print(f"lost in the rush: {(losses := lost(folder, first))} of {students}")
        started = time.perf_counter()
        list(pool.map(lambda student: clients[student].submit(second[student]), second))
        server.stop(signal.SIGKILL)
    print(f"all at once: {len(second)} acknowledged in {time.perf_counter() - started:.1f} s")
    left, started = waiting(folder), time.perf_counter()
    with Server(root):
        while waiting(folder) and time.perf_counter() - started < 300:
            time.sleep(0.5)
        print(f"killed with {left} waiting; graded {time.perf_counter() - started:.1f} s later")
    print(f"lost to the kill: {(after_kill := lost(folder, second))} of {len(second)}")
    return met and not (losses or after_kill)


def run_deadline(root: Path, students: int, seconds: float) -> bool:
    times, counted = deadline.run(root, students, seconds)
    slowest = {kind: show(kind, each) for kind, each in times.items()}
    for kind, count in counted.items():
        print(f"{kind}: {count} of {len(times[kind])} count")
    all_count = counted == {kind: len(each) for kind, each in times.items()}
    return all_count and slowest["quiz reply"] <= REPLY_TARGET


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--killed", type=int, default=100)
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--deadline", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, students = Path(scratch, "class"), options.students
        if options.deadline:
            met = run_deadline(root, students, options.seconds or 20)
        else:
            met = run(root, students, options.seconds or 60, options.killed, options.cold)
    sys.exit(0 if met else 1)
