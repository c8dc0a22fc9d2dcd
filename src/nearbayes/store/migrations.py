"""The numbered steps that make the tables, from an empty file to the present format.

Times are ISO 8601 in UTC. `learner` is a user's id, or empty for whoever owns the file. A
`value` column holds one record of `store.records` as JSON. Never change a step that has been
released: add another.
"""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

import msgspec

from nearbayes.report import Report
from nearbayes.store import attempts

if TYPE_CHECKING:
    from nearbayes.store.database import Database

APPLICATION_ID = 0x4E424159  # "NBAY"

_ID, _LEARNER, _AT = "id INTEGER PRIMARY KEY", "learner TEXT NOT NULL", "at TEXT NOT NULL"
_ASSIGNMENT, _VALUE = "assignment TEXT NOT NULL", "value TEXT NOT NULL"

_FORMAT_1 = f"""
CREATE TABLE answers ({_ID}, {_LEARNER}, bank TEXT NOT NULL, question TEXT NOT NULL,
    round INTEGER NOT NULL, seed INTEGER NOT NULL, reply TEXT NOT NULL, correct INTEGER NOT NULL,
    {_AT}, UNIQUE (learner, bank, question, round, seed));
CREATE TABLE reviews ({_ID}, {_LEARNER}, bank TEXT NOT NULL, item TEXT NOT NULL,
    due TEXT NOT NULL, state TEXT NOT NULL, {_AT});
CREATE INDEX reviews_by_item ON reviews (learner, bank, item);
CREATE TABLE hints ({_ID}, {_LEARNER}, task TEXT NOT NULL, {_AT});
CREATE INDEX hints_by_task ON hints (learner, task);
CREATE TABLE bank_files ({_ID}, {_LEARNER}, bank TEXT NOT NULL, path TEXT NOT NULL, {_AT});
CREATE TABLE logins (learner TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE, {_AT});
CREATE TABLE checks ({_ID}, {_LEARNER}, {_ASSIGNMENT}, report BLOB, source TEXT, {_AT});
CREATE TABLE inbox ({_ID}, {_LEARNER}, {_ASSIGNMENT}, filename TEXT, {_AT}, data BLOB);
CREATE TABLE task_marks ({_ID})
"""

_FORMAT_2 = f"""
CREATE TABLE attempts ({_ID} AUTOINCREMENT, {_LEARNER}, {_ASSIGNMENT}, digest TEXT NOT NULL,
    {_VALUE});
CREATE INDEX attempts_by_assignment ON attempts (assignment, learner);
CREATE INDEX attempts_by_learner ON attempts (learner, digest);
CREATE TABLE files (attempt INTEGER NOT NULL, path TEXT NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (attempt, path));
CREATE TABLE reports ({_ID}, attempt INTEGER NOT NULL, grader TEXT NOT NULL, {_AT},
    source TEXT NOT NULL, report BLOB NOT NULL);
CREATE TABLE users (learner TEXT PRIMARY KEY, {_VALUE});
CREATE TABLE releases (assignment TEXT PRIMARY KEY, {_VALUE});
CREATE TABLE marks ({_ASSIGNMENT}, {_LEARNER}, task TEXT NOT NULL, {_VALUE},
    PRIMARY KEY (assignment, learner, task));
CREATE TABLE rubrics ({_ASSIGNMENT}, task TEXT NOT NULL, {_VALUE}, PRIMARY KEY (assignment, task));
CREATE TABLE written ({_ID}, {_ASSIGNMENT}, {_LEARNER}, {_VALUE});
CREATE INDEX written_by_assignment ON written (assignment, learner);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE extensions ({_ASSIGNMENT}, {_LEARNER}, {_VALUE}, PRIMARY KEY (assignment, learner));
CREATE TABLE changes ({_ID}, {_ASSIGNMENT}, {_LEARNER}, {_VALUE});
CREATE TABLE mirror ({_ASSIGNMENT}, {_LEARNER}, {_VALUE}, PRIMARY KEY (assignment, learner));
CREATE TABLE state (key TEXT PRIMARY KEY, {_VALUE});
CREATE TABLE sessions (digest TEXT PRIMARY KEY, link TEXT NOT NULL, {_AT});
CREATE TABLE visits ({_LEARNER}, page TEXT NOT NULL, {_AT}, PRIMARY KEY (learner, page));
ALTER TABLE logins ADD COLUMN revoked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hints ADD COLUMN {_ASSIGNMENT} DEFAULT ''
"""


def _run_all(database: "Database", script: str) -> None:
    for statement in script.split(";"):
        database.run(statement)


def _format_1(database: "Database") -> None:
    _run_all(database, _FORMAT_1)


def _format_2(database: "Database") -> None:
    """Graded checks and waiting submissions become attempts, one for one."""
    _run_all(database, _FORMAT_2)
    checks = database.run("SELECT learner, assignment, report, source, at FROM checks ORDER BY id")
    latest: dict[tuple[str, str], Report] = {}
    for learner, name, data, source, at in checks:
        files, time = {f"{name}.py": source.encode()}, datetime.fromisoformat(at)
        attempt = attempts.insert(database, learner, name, files, time, "site")
        report = msgspec.json.decode(data, type=Report)
        latest[learner, name] = attempts.completed(report, latest.get((learner, name)))
        attempts.save_report(database, attempt, latest[learner, name], source, "format 1")
    waiting = database.run("SELECT learner, assignment, filename, data, at FROM inbox ORDER BY id")
    for learner, name, filename, data, at in waiting:
        time = datetime.fromisoformat(at)
        attempts.insert(database, learner, name, {filename: data}, time, "site")
    _run_all(database, "DROP TABLE checks; DROP TABLE inbox; DROP TABLE task_marks")


MIGRATIONS: tuple[Callable[["Database"], None], ...] = (_format_1, _format_2)
