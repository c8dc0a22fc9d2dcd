"""Adds the tables of a class. Graded checks and waiting submissions become attempts."""

import json
import secrets
from collections import defaultdict
from collections.abc import Callable
from hashlib import sha256
from typing import Any

Run = Callable[..., list[Any]]

SCHEMA = """
CREATE TABLE attempts (id INTEGER PRIMARY KEY AUTOINCREMENT, learner TEXT NOT NULL,
    assignment TEXT NOT NULL, digest TEXT NOT NULL, value TEXT NOT NULL);
CREATE INDEX attempts_by_assignment ON attempts (assignment, learner);
CREATE INDEX attempts_by_learner ON attempts (learner, digest);
CREATE TABLE files (attempt INTEGER NOT NULL, path TEXT NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (attempt, path));
CREATE TABLE reports (id INTEGER PRIMARY KEY, attempt INTEGER NOT NULL, grader TEXT NOT NULL,
    at TEXT NOT NULL, source TEXT NOT NULL, report BLOB NOT NULL);
CREATE TABLE users (learner TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE releases (assignment TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE marks (assignment TEXT NOT NULL, learner TEXT NOT NULL, task TEXT NOT NULL,
    value TEXT NOT NULL, PRIMARY KEY (assignment, learner, task));
CREATE TABLE rubrics (assignment TEXT NOT NULL, task TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (assignment, task));
CREATE TABLE written (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, learner TEXT NOT NULL,
    value TEXT NOT NULL);
CREATE INDEX written_by_assignment ON written (assignment, learner);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE extensions (assignment TEXT NOT NULL, learner TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (assignment, learner));
CREATE TABLE changes (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, learner TEXT NOT NULL,
    value TEXT NOT NULL);
CREATE TABLE mirror (assignment TEXT NOT NULL, learner TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (assignment, learner));
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sessions (digest TEXT PRIMARY KEY, link TEXT NOT NULL, at TEXT NOT NULL);
CREATE TABLE visits (learner TEXT NOT NULL, page TEXT NOT NULL, at TEXT NOT NULL,
    PRIMARY KEY (learner, page));
ALTER TABLE logins ADD COLUMN revoked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hints ADD COLUMN assignment TEXT NOT NULL DEFAULT ''
"""


def migrate(run: Run) -> None:
    for statement in SCHEMA.split(";"):
        run(statement)
    checks = run("SELECT learner, assignment, report, source, at FROM checks ORDER BY id")
    latest: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for number, (learner, name, data, source, at) in enumerate(checks, 1):
        report = json.loads(data)
        # A check of one task leaves the others as they were.
        latest[learner, name] |= {task["name"]: task for task in report["tasks"]}
        report["tasks"] = list(latest[learner, name].values())
        row = number, number, at, source, json.dumps(report).encode()
        run("INSERT INTO reports VALUES (?, ?, 'format 1', ?, ?, ?)", *row)
        attempt = _attempt(number, learner, name, at) | {
            "report": number,
            "grader": "format 1",
            "scores": list(map(_score, report["tasks"])),
            "missing_packages": report.get("missing_packages", []),
        }
        _insert(run, attempt, f"{name}.py", source.encode())
    waiting = run("SELECT learner, assignment, filename, data, at FROM inbox ORDER BY id")
    for number, (learner, name, filename, data, at) in enumerate(waiting, len(checks) + 1):
        _insert(run, _attempt(number, learner, name, at), filename, data)
    for table in ("checks", "inbox", "task_marks"):
        run(f"DROP TABLE {table}")


def _attempt(number: int, learner: str, name: str, at: str) -> dict[str, Any]:
    return {
        "id": number,
        "learner": learner,
        "assignment": name,
        "origin": "site",
        "at": at,
        "times": [at],
        "secret": secrets.token_hex(32),
    }


def _score(task: dict[str, Any]) -> list[Any]:
    required = [task[field] for field in ("name", "score", "max_score", "status")]
    return [*required, task.get("mistake"), task.get("answer", ""), task.get("behaviour", "")]


def _insert(run: Run, attempt: dict[str, Any], path: str, data: bytes) -> None:
    digest = sha256(ascii([(path, sha256(data).hexdigest())]).encode()).hexdigest()
    key = attempt["id"], attempt["learner"], attempt["assignment"]
    run("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", *key, digest, json.dumps(attempt))
    run("INSERT INTO files VALUES (?, ?, ?)", attempt["id"], path, data)
