"""The tables. Rows are only ever added, until their learner asks for a reset.

Times are ISO 8601 in UTC. `learner` is a student's id, or empty in one person's own file.
"""

APPLICATION_ID = 0x4E424159  # "NBAY"
VERSION = 1

LEARNER_TABLES = ("answers", "reviews", "task_marks", "checks", "hints", "bank_files")

SCHEMA = """
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    bank TEXT NOT NULL,
    question TEXT NOT NULL,
    round INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    reply TEXT NOT NULL,
    correct INTEGER NOT NULL,
    at TEXT NOT NULL,
    UNIQUE (learner, bank, question, round, seed)
);

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    bank TEXT NOT NULL,
    item TEXT NOT NULL,
    due TEXT NOT NULL,
    state TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX reviews_by_item ON reviews (learner, bank, item);

CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    assignment TEXT NOT NULL,
    report BLOB NOT NULL,
    source TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX checks_by_assignment ON checks (learner, assignment);

CREATE TABLE task_marks (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    task TEXT NOT NULL,
    score REAL NOT NULL,
    status TEXT NOT NULL,
    mistake TEXT,
    at TEXT NOT NULL
);
CREATE INDEX task_marks_by_task ON task_marks (learner, task, mistake);

CREATE TABLE hints (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    task TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX hints_by_task ON hints (learner, task);

CREATE TABLE bank_files (
    id INTEGER PRIMARY KEY,
    learner TEXT NOT NULL,
    bank TEXT NOT NULL,
    path TEXT NOT NULL,
    at TEXT NOT NULL
);

CREATE TABLE logins (
    learner TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    at TEXT NOT NULL
);

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    learner TEXT NOT NULL,
    assignment TEXT NOT NULL,
    filename TEXT NOT NULL,
    at TEXT NOT NULL,
    fault TEXT,
    data BLOB NOT NULL
);
"""
