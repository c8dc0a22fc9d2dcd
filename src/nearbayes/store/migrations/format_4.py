"""Adds categories, excused work, regrade requests, and the time from which a bank is practised."""

from collections.abc import Callable
from typing import Any

SCHEMA = """
CREATE TABLE categories (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE excuses (assignment TEXT NOT NULL, learner TEXT NOT NULL,
    PRIMARY KEY (assignment, learner));
CREATE TABLE requests (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, learner TEXT NOT NULL,
    value TEXT NOT NULL);
CREATE INDEX requests_by_learner ON requests (learner);
ALTER TABLE practice ADD COLUMN opens TEXT
"""


def migrate(run: Callable[..., list[Any]]) -> None:
    for statement in SCHEMA.split(";"):
        run(statement)
    for event, row in (("INSERT", "new"), ("DELETE", "old")):
        run(
            f"CREATE TRIGGER excuses_{event.lower()} AFTER {event} ON excuses BEGIN REPLACE INTO"
            f" revisions (assignment, learner) VALUES ({row}.assignment, {row}.learner); END"
        )
