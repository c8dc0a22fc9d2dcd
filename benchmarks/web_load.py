"""A class at its deadline: does the web app keep up, and does it lose anything?

    python benchmarks/web_load.py [--students 300] [--seconds 60]

A real `nearbayes serve` runs on loopback, on a synthetic class. The client shares its machine.

1. Drag: one student drags the kNN lab's test point on an idle server.
2. Rush: each student opens the assignment and submits, at a random moment within `--seconds`.
   A score's time runs from sending the form to holding the page that shows it. Meanwhile one
   student keeps dragging.
3. Kill: everyone submits again at once, the server gets SIGKILL as soon as the last is
   acknowledged, and a new server must grade what was left.

Exits 1 if a submission is lost or wrongly scored, or a target is missed.
"""

import argparse
import random
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from web.served import Server, User, make_class, solution

from nearbayes.adapters.nbgrader.sync import open_class
from nearbayes.course import Course
from nearbayes.store import attempts
from nearbayes.store.database import Database

ASSIGNMENT = "knn"
PAGE = f"/assignments/{ASSIGNMENT}"
SCORE_TARGET, DRAG_TARGET = 1.0, 0.05
RIGHT = solution(ASSIGNMENT)
FLAWS = [("X.std(axis=0)", "X.std(axis=0, ddof=1)"), ("1 / distances", "distances")]
# Half of the class is right. The rest each make a mistake, which takes longer to diagnose.
WORK = [RIGHT, RIGHT, *(RIGHT.replace(*flaw) for flaw in FLAWS)]


def drag(user: User, going: Callable[[int], bool]) -> list[float]:
    times: list[float] = []
    while going(len(times)):
        point = {"age": 20 + len(times) % 50, "income": 60_000}
        started = time.perf_counter()
        user.act("/labs/knn/vote", k=5, p=2, scaled=True, **point).raise_for_status()
        times.append(time.perf_counter() - started)
        time.sleep(1 / 60)
    return times


def submit_at(moment: float, user: User, code: str) -> float:
    time.sleep(max(moment - time.perf_counter(), 0))
    user.get(PAGE).raise_for_status()
    started = time.perf_counter()
    page = user.send_form(f"{PAGE}/submit", code=code).raise_for_status().text
    while "data-pending" in page:
        page = user.get(f"{PAGE}?wait=25").raise_for_status().text
    assert 'id="score"' in page
    return time.perf_counter() - started


def lost(folder, sent: dict[str, str]) -> int:
    """Count the students whose last work is not in the record, or is wrongly scored."""
    full, sound = Course().assignment(ASSIGNMENT).points, 0
    with open_class(folder, ASSIGNMENT) as book:
        for student, result in book.results(ASSIGNMENT).items():
            for last in result.attempts[-1:]:
                code, score = sent[student], sum(task.score for task in last.scores)
                if attempts.source(book.database, last) == code:
                    sound += score == full if code.startswith(RIGHT) else 0 < score < full
    return len(sent) - sound


def waiting(folder) -> int:
    with Database(folder.store_path) as database:
        return sum(not (attempt.report or attempt.fault) for attempt in attempts.select(database))


def show(label: str, times: list[float]) -> float:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    median, worst = statistics.median(times), max(times)
    figures = {"median": median, "p95": p95, "max": worst}
    print(f"{label:<24}", *(f"  {name} {value * 1e3:5.0f} ms" for name, value in figures.items()))
    return p95


def run(root: Path, students: int, seconds: float) -> bool:
    ids = [f"{n:05}" for n in range(students)]
    folder = make_class(
        root, dict.fromkeys(ids, ""), {ASSIGNMENT: datetime.now(UTC) + timedelta(1)}
    )
    first, second = (
        {s: f"{WORK[(n + shift) % 4]}# {s}\n" for n, s in enumerate(ids)} for shift in (0, 1)
    )
    with Server(root) as server, ThreadPoolExecutor(students) as pool:
        links = User(server.link).make_links()
        users = {student: User(link) for student, link in links.items()}
        dragger = User(links[ids[0]])
        idle = show("drag, idle server", drag(dragger, lambda done: done < 200))

        rng, started = random.Random(0), time.perf_counter()
        rush = [
            pool.submit(submit_at, started + rng.uniform(0, seconds), users[s], first[s])
            for s in ids
        ]
        busy = show(
            "drag, during the rush", drag(dragger, lambda _: not all(f.done() for f in rush))
        )
        score = show(f"score, {students} in {seconds:g} s", [future.result() for future in rush])
        losses = lost(folder, first)
        print(f"lost in the rush: {losses} of {students}")

        started = time.perf_counter()
        acks = pool.map(
            lambda s: users[s].send_form(f"{PAGE}/submit", follow=False, code=second[s]), ids
        )
        acknowledged = sum(ack.status_code == 303 for ack in acks)
        server.stop(signal.SIGKILL)
    print(f"all at once: {acknowledged} acknowledged in {time.perf_counter() - started:.1f} s")
    left, started = waiting(folder), time.perf_counter()
    with Server(root):
        while waiting(folder) and time.perf_counter() - started < 300:
            time.sleep(0.5)
        print(
            f"killed with {left} waiting; done in {time.perf_counter() - started:.1f} s on restart"
        )
    after_kill = lost(folder, second)
    print(f"lost to the kill: {after_kill} of {students}")
    return not (losses or after_kill) and score <= SCORE_TARGET and max(idle, busy) <= DRAG_TARGET


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if run(Path(scratch, "class"), options.students, options.seconds) else 1)
