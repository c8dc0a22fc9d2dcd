"""One learner's rows: answers, reviews, checks and hints."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from nearbayes.report import Report
from nearbayes.store.database import Database
from nearbayes.store.history import Answer, History, Key, Memory, TaskMark
from nearbayes.store.schema import LEARNER_TABLES

T = TypeVar("T", bound=Struct)

ANSWER = "bank, question, round, seed, reply, correct, at"
TASK_MARK = "task, score, status, mistake, at"


class Check(Struct, frozen=True):
    """One graded attempt. A report from `check --task` holds only those tasks."""

    id: int
    report: Report
    source: str
    at: datetime


def store_path() -> Path:
    """The file of the person at this computer."""
    if home := os.environ.get("NEARBAYES_HOME"):
        return Path(home).expanduser() / "progress.db"
    from platformdirs import user_data_path

    return user_data_path("nearbayes", appauthor=False) / "progress.db"


@contextmanager
def open_store(path: Path | None = None, learner: str = "") -> Iterator["Store"]:
    """Open your own progress or, given a class's file and a student's id, that student's."""
    with Database(path or store_path()) as database:
        yield Store(database, learner)


def now() -> datetime:
    return datetime.now(UTC)


class Store:
    """Each method that writes has committed when it returns, unless a transaction is around it."""

    def __init__(self, database: Database, learner: str = "") -> None:
        self.database = database
        self.learner = learner

    def record_check(self, report: Report, source: str) -> int:
        """Keep an attempt, and return its id."""
        at = now()
        with self.database.transaction():
            for t in report.tasks:
                self._add("task_marks", TASK_MARK, t.name, t.score, t.status, t.mistake, at)
            values = (report.assignment, msgspec.json.encode(report), source, at)
            return self._add("checks", "assignment, report, source, at", *values)

    def checks(self, assignment: str, limit: int = 20) -> list[Check]:
        """The latest attempts, newest first."""
        rows = self._select(
            "id, report, source, at FROM checks",
            "AND assignment = ? ORDER BY id DESC LIMIT ?",
            assignment,
            limit,
        )
        with self.readable():
            return [
                Check(
                    id, msgspec.json.decode(report, type=Report), source, datetime.fromisoformat(at)
                )
                for id, report, source, at in rows
            ]

    def next_hint(self, task: str) -> int:
        """Record a request for a hint, and return how many came before it."""
        with self.database.transaction():
            earlier = self.hints_taken(task)
            self._add("hints", "task, at", task, now())
        return earlier

    def hints_taken(self, task: str) -> int:
        return int(self._select("count(*) FROM hints", "AND task = ?", task)[0][0])

    def record_answer(self, answer: Answer) -> None:
        self._add("answers", ANSWER, *msgspec.structs.astuple(answer))

    def reply(self, key: Key, round: int, seed: int) -> str | None:
        """What was replied to this very draw, if it has been answered."""
        where = "AND bank = ? AND question = ? AND round = ? AND seed = ?"
        rows = self._select("reply FROM answers", where, *key, round, seed)
        return str(rows[0][0]) if rows else None

    def answers(self) -> list[Answer]:
        """Every answer, oldest first."""
        return self._records(Answer, self._select(f"{ANSWER} FROM answers", "ORDER BY id"))

    def rounds(self, bank: str) -> dict[str, int]:
        """The last pass through the bank in which each question was answered."""
        where = "AND bank = ? GROUP BY question"
        return dict(self._select("question, max(round) FROM answers", where, bank))

    def record_memory(self, key: Key, memory: Memory, at: datetime) -> None:
        self._add("reviews", "bank, item, due, state, at", *key, memory.due, memory.state, at)

    def memory(self, key: Key) -> Memory | None:
        where = "AND bank = ? AND item = ? ORDER BY id DESC LIMIT 1"
        rows = self._select("due, state FROM reviews", where, *key)
        return next(iter(self._records(Memory, rows)), None)

    def history(self) -> History:
        answers = self._records(Answer, self._latest("answers", ANSWER, "bank, question"))
        reviews = self._latest("reviews", "bank, item, due, state", "bank, item")
        memories = self._records(Memory, [row[2:] for row in reviews])
        marks = self._records(TaskMark, self._latest("task_marks", TASK_MARK, "task, mistake"))
        return History(
            answers={(answer.bank, answer.question): answer for answer in answers},
            memories={row[:2]: memory for row, memory in zip(reviews, memories, strict=True)},
            tasks={mark.task: mark for mark in marks},
            mistakes=[mark for mark in marks if mark.mistake],
        )

    def record_bank_file(self, bank: str, path: Path) -> None:
        """Note where a bank from outside the course is, so that review can find it."""
        if path not in self.bank_files():
            self._add("bank_files", "bank, path, at", bank, str(path), now())

    def bank_files(self) -> list[Path]:
        return [Path(path) for (path,) in self._latest("bank_files", "path", "bank")]

    def reset(self) -> None:
        with self.database.transaction():
            for table in LEARNER_TABLES:
                self.database.run(f"DELETE FROM {table} WHERE learner = ?", self.learner)

    def _add(self, table: str, columns: str, *values: object) -> int:
        sql = f"INSERT INTO {table} (learner, {columns}) VALUES (?{', ?' * len(values)})"
        with self.database.transaction():
            self.database.run(sql, self.learner, *values)
            return int(self.database.run("SELECT last_insert_rowid()")[0][0])

    def _select(self, what: str, rest: str, *values: object) -> list[Any]:
        return self.database.run(f"SELECT {what} WHERE learner = ? {rest}", self.learner, *values)

    def _latest(self, table: str, columns: str, per: str) -> list[Any]:
        """The newest row of each group, oldest first."""
        newest = f"SELECT max(id) FROM {table} WHERE learner = ? GROUP BY {per}"
        sql = f"SELECT {columns} FROM {table} WHERE id IN ({newest}) ORDER BY id"
        return self.database.run(sql, self.learner)

    def _records(self, kind: type[T], rows: list[Any]) -> list[T]:
        fields = kind.__struct_fields__
        with self.readable():
            named = (dict(zip(fields, row, strict=True)) for row in rows)
            return [msgspec.convert(row, kind, strict=False) for row in named]

    @contextmanager
    def readable(self) -> Iterator[None]:
        """A saved value that cannot be decoded inside this block is reported as damage."""
        try:
            yield
        except (msgspec.MsgspecError, KeyError, ValueError) as error:
            raise self.database.damaged(error) from None
