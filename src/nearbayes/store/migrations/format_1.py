"""Makes the tables of version 0.1."""

from collections.abc import Callable
from typing import Any

SCHEMA = """
CREATE TABLE answers (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, bank TEXT NOT NULL,
    question TEXT NOT NULL, round INTEGER NOT NULL, seed INTEGER NOT NULL, reply TEXT NOT NULL,
    correct INTEGER NOT NULL, at TEXT NOT NULL, UNIQUE (learner, bank, question, round, seed));
CREATE TABLE reviews (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, bank TEXT NOT NULL,
    item TEXT NOT NULL, due TEXT NOT NULL, state TEXT NOT NULL, at TEXT NOT NULL);
CREATE INDEX reviews_by_item ON reviews (learner, bank, item);
CREATE TABLE hints (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, task TEXT NOT NULL,
    at TEXT NOT NULL);
CREATE INDEX hints_by_task ON hints (learner, task);
CREATE TABLE bank_files (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, bank TEXT NOT NULL,
    path TEXT NOT NULL, at TEXT NOT NULL);
CREATE TABLE logins (learner TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE, at TEXT NOT NULL);
CREATE TABLE checks (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, assignment TEXT NOT NULL,
    report BLOB, source TEXT, at TEXT NOT NULL);
CREATE TABLE inbox (id INTEGER PRIMARY KEY, learner TEXT NOT NULL, assignment TEXT NOT NULL,
    filename TEXT, at TEXT NOT NULL, data BLOB);
CREATE TABLE task_marks (id INTEGER PRIMARY KEY)
"""


def migrate(run: Callable[..., list[Any]]) -> None:
    for statement in SCHEMA.split(";"):
        run(statement)
