"""Gives a task any number of marks, papers a table, and an assignment one closing time.

In format 2, a task had one mark, which also capped the task's score in earlier attempts. Each
attempt that was capped gets a mark of its own, so that every attempt scores what it did.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

Run = Callable[..., list[Any]]
Json = dict[str, Any]

SCHEMA = """
ALTER TABLE marks RENAME TO old_marks;
CREATE TABLE marks (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, learner TEXT NOT NULL,
    task TEXT NOT NULL, value TEXT NOT NULL);
CREATE INDEX marks_by_assignment ON marks (assignment, learner);
CREATE TABLE choices (assignment TEXT NOT NULL, learner TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (assignment, learner));
CREATE TABLE papers (assignment TEXT NOT NULL, learner TEXT NOT NULL, state TEXT NOT NULL,
    value TEXT NOT NULL, PRIMARY KEY (assignment, learner));
CREATE INDEX papers_by_state ON papers (state, assignment);
CREATE TABLE practice (bank TEXT PRIMARY KEY);
CREATE TABLE revisions (id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL,
    learner TEXT NOT NULL, mirrored INTEGER NOT NULL DEFAULT 0, UNIQUE (assignment, learner))
"""

# By table, the assignment and the learner whose result a row bears on. Empty stands for all.
BEARS_ON = {
    **dict.fromkeys(
        ("attempts", "marks", "choices", "extensions", "written"),
        "{row}.assignment, {row}.learner WHERE {row}.learner != ''",
    ),
    "releases": "{row}.assignment, ''",
    "users": "'', {row}.learner",
}


def migrate(run: Run) -> None:
    for statement in SCHEMA.split(";"):
        run(statement)
    for table, key in BEARS_ON.items():
        for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
            run(
                f"CREATE TRIGGER {table}_{event.lower()} AFTER {event} ON {table} BEGIN"
                f" REPLACE INTO revisions (assignment, learner) SELECT {key.format(row=row)}; END"
            )
    for name, value in run("SELECT assignment, value FROM releases"):
        release = json.loads(value)
        release["returned"] = release["policy"].pop("returned", None)
        release["policy"]["closes"] = release["policy"]["closes"] or release["returned"]
        run("UPDATE releases SET value = ? WHERE assignment = ?", json.dumps(release), name)
    _move_marks(run)
    for key, value in run("SELECT key, value FROM state WHERE key GLOB 'paper/*'"):
        name, _, learner = key.removeprefix("paper/").rpartition("/")
        unsent = run("SELECT 1 FROM state WHERE key = ?", f"unsent/{name}/{learner}")
        state = "unsent" if unsent else "open"
        run("INSERT INTO papers VALUES (?, ?, ?, ?)", name, learner, state, value)
    run("DELETE FROM state WHERE key GLOB 'paper/*' OR key GLOB 'unsent/*'")
    # A class whose students have links shows them every bank. The course says which those are.
    run("INSERT INTO practice SELECT '*' FROM logins LIMIT 1")
    run(
        "DELETE FROM logins WHERE learner IN (SELECT learner FROM users"
        " WHERE json_extract(value, '$.role') = 'assistant' AND json_extract(value, '$.dropped'))"
    )


def _move_marks(run: Run) -> None:
    number = 0
    for name, learner, task, value in run("SELECT * FROM old_marks"):
        old = json.loads(value)
        release = _one(run, "releases WHERE assignment = ?", name)
        marks = [{field: old[field] for field in old if field != "replaced"}]
        if task in release.get("points", ()) and task not in release["manual"]:
            marks = _with_caps(marks[0], old.get("replaced", []), _work(run, release, old))
        for mark in marks:
            number += 1
            value = json.dumps(mark | {"id": number})
            run("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", number, name, learner, task, value)
    run("DROP TABLE old_marks")


def _with_caps(main: Json, replaced: list[list[Any]], work: dict[int, Json]) -> list[Json]:
    """Return the marks, oldest first, that give each attempt what format 2 gave it."""
    base = {"learner": main["learner"], "task": main["task"], "by": main.get("by", "")}
    fields = "attempt", "score", "items", "adjustment"
    earlier = [base | dict(zip(fields, each, strict=False)) for each in replaced]
    lowering = [
        mark
        for mark in (*earlier, main)
        if mark["score"] is not None and mark["attempt"] in work
        if mark["score"] < work[mark["attempt"]]["auto"]
    ]

    def answer(mark: Json) -> Any:
        return mark.get("answer") or work.get(mark["attempt"], {}).get("answer")

    def effect(mark: Json) -> tuple[Any, ...]:
        return mark.get("score"), mark.get("comment", ""), mark.get("extra", 0)

    def in_format_2(number: int) -> Json:
        this = work[number]
        mark = main if number == main["attempt"] or answer(main) == this["answer"] else base
        caps = [
            cap
            for cap in lowering
            if cap["score"] < this["auto"]
            if answer(cap) == this["answer"] or _is_earlier(this, work[cap["attempt"]])
        ]
        if mark.get("score") is not None or not caps:
            return {"score": None} | mark
        cap = min(caps, key=lambda cap: cap["score"])
        return mark | {field: cap[field] for field in fields[1:] if field in cap}

    wanted = {number: in_format_2(number) for number in work}
    kept = [mark for mark in lowering if mark is not main]
    newest = wanted.get(main["attempt"], main)
    for number, mark in wanted.items():
        newest_first = [newest, *reversed(kept)]
        own = [each for each in newest_first if each["attempt"] == number]
        inherited = [each for each in newest_first if answer(each) == work[number]["answer"]]
        if effect(mark) != effect([*own, *inherited, base][0]):
            # No answer has this digest, so no other attempt inherits the mark.
            kept.append(mark | {"attempt": number, "answer": "format 2"})
    return [*kept, newest]


def _is_earlier(attempt: Json, other: Json) -> bool:
    if not attempt["dated"] and attempt["id"] > other["id"]:
        return False
    return bool((attempt["at"], attempt["id"]) < (other["at"], other["id"]))


def _work(run: Run, release: Json, mark: Json) -> dict[int, Json]:
    """Return, by attempt, its time, and its answer and automatic score for the mark's task."""
    key, work = (release["name"], mark["learner"]), {}
    points, closes = release["points"][mark["task"]], _closes(run, release, mark["learner"])
    for (value,) in run("SELECT value FROM attempts WHERE assignment = ? AND learner = ?", *key):
        attempt, answer, auto = json.loads(value), None, 0
        times = [datetime.fromisoformat(time) for time in attempt.get("times", [])]
        timely = [time for time in times if not closes or time <= closes]
        for task, score, most, status, _, digest, *_ in attempt.get("scores", []):
            if task == mark["task"] and status != "missing":
                share = score / most if most else status == "passed"
                scaled = points if share >= 1 else round(share * points, 2)
                answer, auto = digest, score if points == most else scaled
        work[attempt["id"]] = {
            "id": attempt["id"],
            "at": max(timely, default=datetime.min.replace(tzinfo=UTC)),
            "dated": bool(times),
            "answer": answer,
            "auto": auto,
        }
    return work


def _closes(run: Run, release: Json, learner: str) -> datetime | None:
    """Return the student's closing time. Later hand-ins of the same files reorder no attempts."""
    policy, key = release["policy"], (release["name"], learner)
    person = _one(run, "users WHERE learner = ?", learner).get("person", {})
    dates = policy["sections"].get(person.get("section"), {})
    if not (closes := dates.get("closes") or policy["closes"]):
        return None
    extension = _one(run, "extensions WHERE assignment = ? AND learner = ?", *key)
    ends = map(datetime.fromisoformat, (closes, extension.get("until") or closes))
    due = datetime.fromisoformat(dates.get("due") or policy["due"] or closes)
    return max(*ends, due + timedelta(extension.get("days", 0)))


def _one(run: Run, rows: str, *key: str) -> Json:
    found: list[Json] = [json.loads(value) for (value,) in run(f"SELECT value FROM {rows}", *key)]
    return found[0] if found else {}
