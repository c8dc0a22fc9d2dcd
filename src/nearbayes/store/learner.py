"""One learner's rows: answers, reviews, attempts and hints."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from nearbayes.report import Report
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.history import History, ItemKey, Memory, NamedMistake, QuizAnswer
from nearbayes.store.records import OWNER, Attempt
from nearbayes.store.records import now as now

T = TypeVar("T", bound=Struct)

ANSWER = "bank, question, round, seed, reply, correct, at"
TABLES = ("answers", "reviews", "attempts", "hints", "bank_files", "visits")


def store_path() -> Path:
    """Return where the person at this computer keeps their progress."""
    if home := os.environ.get("NEARBAYES_HOME"):
        return Path(home).expanduser() / "progress.db"
    from platformdirs import user_data_path

    return user_data_path("nearbayes", appauthor=False) / "progress.db"


@contextmanager
def open_store(path: Path | None = None, learner: str = OWNER) -> Iterator["Store"]:
    """Open your own progress or, given a class's file and a student's id, that student's."""
    with Database(path or store_path()) as database:
        yield Store(database, learner)


class Store:
    """One learner's view of a database. A write has committed when its method returns.

    `history` leaves out the mistakes made in an assignment whose feedback is `withheld`.
    """

    def __init__(
        self,
        database: Database,
        learner: str = OWNER,
        withheld: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.database, self.learner, self.withheld = database, learner, withheld

    def record_check(
        self,
        report: Report,
        source: str,
        files: Mapping[str, bytes] = {},
        rest: Report | None = None,
    ) -> Attempt:
        """Keep work that has been graded already: its `files`, or else its one `source`.

        Tasks that the report leaves out keep their results from these files, or else from `rest`.
        """
        name = report.assignment
        code = {f"{name}.py": source.encode(errors="replace")} if source else {}
        with self.database.transaction():
            attempt, _ = attempts.add(
                self.database, self.learner, name, files or code, now(), "check"
            )
            answered = any(task.status != "missing" for task in report.tasks)
            earlier = attempts.report(self.database, attempt) or (rest if answered else None)
            report = attempts.completed(report, earlier)
            return attempts.save_report(self.database, attempt, report, source, "check")

    def attempts(self, assignment: str | None = None) -> list[Attempt]:
        """Return the attempts at one assignment or at all, in the order of their last hand-in."""
        found = attempts.select(self.database, learner=self.learner, assignment=assignment)
        return sorted(found, key=Attempt.position)

    def latest_source(self, assignment: str) -> str:
        """Return the code of the latest graded attempt, passing over untouched stubs."""
        found = sorted(self.attempts(assignment), key=lambda attempt: not attempt.is_blank)
        sources = (attempts.source(self.database, attempt) for attempt in reversed(found))
        return next(filter(None, sources), "")

    def next_hint(self, assignment: str, task: str) -> int:
        """Record a request for a hint, and return how many came before it."""
        with self.database.transaction():
            earlier = self.hints_taken(assignment, task)
            self._add("hints", "assignment, task, at", assignment, task, now())
        return earlier

    def hints_taken(self, assignment: str, task: str) -> int:
        where = "AND task = ? AND assignment IN (?, '')"  # format 1 kept no assignment
        return int(self._select("count(*) FROM hints", where, task, assignment)[0][0])

    def record_visit(self, page: str) -> None:
        if page not in self.visits():
            self.database.put("visits", learner=self.learner, page=page, at=now())

    def visits(self) -> set[str]:
        return {page for (page,) in self._select("page FROM visits", "")}

    def record_answer(self, answer: QuizAnswer) -> None:
        self._add("answers", ANSWER, *msgspec.structs.astuple(answer))

    def reply(self, key: ItemKey, round: int, seed: int) -> str | None:
        """Return what was replied to this very draw, if it has been answered."""
        where = "AND bank = ? AND question = ? AND round = ? AND seed = ?"
        rows = self._select("reply FROM answers", where, *key, round, seed)
        return str(rows[0][0]) if rows else None

    def answers(self) -> list[QuizAnswer]:
        """Return every answer, oldest first."""
        return self._records(QuizAnswer, self._select(f"{ANSWER} FROM answers", "ORDER BY id"))

    def rounds(self, bank: str) -> dict[str, int]:
        """Return the last pass through the bank in which each question was answered."""
        where = "AND bank = ? GROUP BY question"
        return dict(self._select("question, max(round) FROM answers", where, bank))

    def record_memory(self, key: ItemKey, memory: Memory, at: datetime) -> None:
        self._add("reviews", "bank, item, due, state, at", *key, memory.due, memory.state, at)

    def memory(self, key: ItemKey) -> Memory | None:
        where = "AND bank = ? AND item = ? ORDER BY id DESC LIMIT 1"
        rows = self._select("due, state FROM reviews", where, *key)
        return next(iter(self._records(Memory, rows)), None)

    def history(self) -> History:
        answers = self._records(QuizAnswer, self._latest("answers", ANSWER, "bank, question"))
        reviews = self._latest("reviews", "bank, item, due, state", "bank, item")
        memories = self._records(Memory, [row[2:] for row in reviews])
        made = self.attempts()
        mistakes = {
            (score.name, score.mistake): NamedMistake(score.name, score.mistake, attempt.times[-1])
            for attempt in made
            if attempt.times and not self.withheld(attempt.assignment)
            for score in attempt.scores
            if score.mistake
        }
        return History(
            answers={(answer.bank, answer.question): answer for answer in answers},
            memories={row[:2]: memory for row, memory in zip(reviews, memories, strict=True)},
            attempts=made,
            mistakes=sorted(mistakes.values(), key=lambda mistake: mistake.at),
        )

    def record_bank_file(self, bank: str, path: Path) -> None:
        """Note where a bank from outside the course is, so that review can find it."""
        if path not in self.bank_files():
            self._add("bank_files", "bank, path, at", bank, str(path), now())

    def bank_files(self) -> list[Path]:
        return [Path(path) for (path,) in self._latest("bank_files", "path", "bank")]

    def reset(self) -> None:
        with self.database.transaction():
            own = "attempt IN (SELECT id FROM attempts WHERE learner = ?)"
            for table in ("files", "reports"):
                self.database.run(f"DELETE FROM {table} WHERE {own}", self.learner)
            for table in TABLES:
                self.database.run(f"DELETE FROM {table} WHERE learner = ?", self.learner)

    def _add(self, table: str, columns: str, *values: object) -> None:
        named = dict(zip(columns.split(", "), values, strict=True))
        self.database.add(table, learner=self.learner, **named)

    def _select(self, what: str, rest: str, *values: object) -> list[Any]:
        return self.database.run(f"SELECT {what} WHERE learner = ? {rest}", self.learner, *values)

    def _latest(self, table: str, columns: str, per: str) -> list[Any]:
        """Return the newest row of each group, oldest first."""
        newest = f"SELECT max(id) FROM {table} WHERE learner = ? GROUP BY {per}"
        sql = f"SELECT {columns} FROM {table} WHERE id IN ({newest}) ORDER BY id"
        return self.database.run(sql, self.learner)

    def _records(self, kind: type[T], rows: list[Any]) -> list[T]:
        fields = kind.__struct_fields__
        with self.readable():
            named = (dict(zip(fields, row, strict=True)) for row in rows)
            return [msgspec.convert(row, kind, strict=False) for row in named]

    def readable(self) -> AbstractContextManager[None]:
        return self.database.readable()
