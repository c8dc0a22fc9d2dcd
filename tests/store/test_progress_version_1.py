"""What a released version stored opens, whole, in this one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from nearbayes.store import attempts
from nearbayes.store.learner import open_store


def test_format_1_opens(tmp_path):
    dump = (Path(__file__).parent / "progress-v1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / "progress.db")) as connection:
        connection.executescript(dump)
    with open_store(tmp_path / "progress.db") as store:
        (attempt,) = store.attempts("knn")
        report = attempts.report(store.database, attempt)
        assert (report.score, report.tasks[0].mistake) == (5, "sample-std")
        assert "ddof=1" in store.latest_source("knn")
        assert [answer.correct for answer in store.answers()] == [False] * 3
        assert store.memory(("bayes", "free-word"))
        assert store.hints_taken("knn", "k_nearest") == 1
