"""Times a new process up to its first question, with no saved answers and with many.

    python benchmarks/quiz_start.py [--answers 100000] [--runs 11]

The saved answers are synthetic. The yardstick is a Python that only imports NumPy, which a
question computed by the reference solutions cannot do without. Exits 1 if a median is over 0.4 s.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from nearbayes.course import Course
from nearbayes.store.history import QuizAnswer
from nearbayes.store.learner import now, open_store
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.schedule import Recall, remember

LIMIT = 0.4
NEARBAYES = [sys.executable, "-m", "nearbayes", "--lang", "en"]
# What to run, and the output that ends the wait.
CASES = {
    "quiz, fixed question": (["quiz", "knn"], b"Choose one"),
    "quiz, computed question": (["quiz", "distances"], b"Type a number"),
    "review": (["review"], (b"Type a number", b"Choose", b"1) forgot")),
}


def fill(home, answers, course):
    """Save whole passes through the banks. Every fourth answer is a miss."""
    banks = Library(course).banks.values()
    keys = [(bank.id, question.id) for bank in banks for question in bank.questions]
    passes = -(-answers // len(keys))
    tries = ((key, round) for round in count(1) for key in keys)
    at = now()
    memory = remember(None, Recall.AGAIN, at.replace(year=at.year - 4))
    with open_store(home / "progress.db") as store, store.database.transaction():
        for n, (key, round) in enumerate(islice(tries, passes * len(keys))):
            store.record_answer(QuizAnswer(*key, round, n, "1", n % 4 != 0, at))
            if n % 4 == 0:
                store.record_memory(key, memory, at)
    return passes * len(keys)


def seconds_until(command, start, home):
    environment = os.environ | {"NEARBAYES_HOME": str(home), "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    began = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process:
        shown = any(line.startswith(start) for line in process.stdout)
        seconds = time.perf_counter() - began
        process.communicate()
    assert shown, f"{command} never printed {start}"
    return seconds


def median(command, start, home, runs):
    seconds_until(command, start, home)  # writes the bytecode
    return statistics.median(seconds_until(command, start, home) for _ in range(runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    slowest = 0
    for answers in (0, options.answers):
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            saved = fill(home, answers, Course())
            bare = [sys.executable, "-c", "import numpy; print('ready', flush=True)"]
            yardstick = median(bare, b"ready", home, options.runs)
            print(f"{saved:,} saved answers (importing NumPy takes {yardstick:.2f} s)")
            for name, (arguments, start) in CASES.items():
                seconds = median([*NEARBAYES, *arguments], start, home, options.runs)
                print(f"  {name:<25}{seconds:.2f} s  {seconds / yardstick:.1f} x NumPy")
                slowest = max(slowest, seconds)
    return slowest > LIMIT


if __name__ == "__main__":
    sys.exit(main())
