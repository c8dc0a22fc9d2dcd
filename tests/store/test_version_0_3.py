"""What version 0.3 stored opens with nothing lost, and no score moves."""

import json
import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from classroom.kit import Instructor, without_new_columns, written
from web.in_process import ClassSite, Client
from web.served import words

from nearbayes.scoring import result, task_grades
from nearbayes.store import attempts
from nearbayes.store.database import Database
from nearbayes.store.migrations import APPLICATION_ID, MIGRATIONS
from nearbayes.store.records import Mark, Release


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "frozen/0.3.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_class_exports_the_same_sheet_before_and_after_regrading(old):
    run, sheet = Instructor(old / "class"), old / "now.csv"
    for _ in range(2):
        run("export", "--total", "-o", sheet)
        assert without_new_columns(sheet) == (old / "grades.csv").read_bytes()
        assert "moved" not in run("grade", "pair", "--force", "--jobs", 1)
    assert run.nbgrader_scores("pair") == {
        "ann": 6, "bob": 9, "cy": 12, "di": 4.5, "ed": 2, "gus": 10
    }  # fmt: skip
    assert "Score that counts" not in run("log")
    run("mark", "pair", "bob", "double", "--clear", "--attempt", 1)
    assert "bob (Bob B), pair: 10/13" in run("extend", "pair", "bob", "--days", 0)


def test_links_comments_papers_and_banks_are_kept(old):
    run, site = Instructor(old / "class"), ClassSite(old / "class")
    tokens = json.loads((old / "tokens.json").read_text())
    run("drop", "gus", "--undo"), run("staff", "uma")
    people = {
        person: Client(site.app, token) for person, token in tokens.items() if person != "uma"
    }
    ann, bob, cy, tia = (people[person] for person in ("ann", "bob", "cy", "tia"))
    assert all(person.get("/").is_success for person in people.values())
    assert ann.get(f"/signin?token={tokens['uma']}").status_code == 401
    assert "Explain it." in ann.page("/assignments/pair").text
    assert "Say more." in words(ann.page("/assignments/pair/answers/why"), "#versions")
    first = cy.page("/assignments/pair").select("#attempts a[href*=attempts]")[-2]["href"]
    assert "Look at the factor." in cy.page(first).text
    assert "Which two?" in tia.page("/class/marking/pair/answer?task=why&student=cy").text
    assert "2 of 3" in words(bob.page("/graded/exam"), "#saved")
    assert "0 of 3" in words(cy.page("/graded/exam"), "#saved")
    drill = (old / "course/quizzes/drill.yaml").read_text()
    written(old / "course/quizzes/final.yaml", drill.replace("id: drill", "id: final"))
    banks = [bob.get(f"/quizzes/{b}/pick?round=1&seed=1").status_code for b in ("drill", "final")]
    assert banks == [200, 404]
    run("release", "--quiz", "exam", "--closes", datetime.now(UTC).isoformat())
    assert words(bob.page("/graded/exam"), "#score") == "2 / 3"


def score_in_0_3(work, marks, number):
    """Apply the manual of 0.3 to one attempt. `marks` are attempts with scores, the newest last.

    A mark stays while the answer is unchanged. When staff lower a score, neither that answer nor
    an earlier attempt earns more than their mark.
    """
    day, answer, auto = work[number]
    marked, score = marks[-1]
    if score is not None and answer == work[marked][1]:
        return score
    caps = (
        score
        for marked, score in marks
        if score is not None and score < work[marked][2]
        if answer == work[marked][1] or (day, number) < (work[marked][0], marked)
    )
    return min([auto, *caps])


def test_every_attempt_scores_what_it_did_whatever_its_marks(tmp_path):
    rng, start, cases = random.Random(3), datetime(2026, 3, 1, tzinfo=UTC), {}
    policy = {"due": None, "closes": None, "sections": {}, "returned": None}
    release = {"name": "a", "points": {"f": 4}, "manual": [], "policy": policy}
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as old, old:
        for step in MIGRATIONS[:2]:
            step(lambda sql, *values: old.execute(sql, values).fetchall())
        old.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        old.execute("PRAGMA user_version = 2")
        old.execute("INSERT INTO releases VALUES ('a', ?)", [json.dumps(release)])
        for n in range(400):
            student, ids = str(n), range(10 * n + 1, 10 * n + rng.randint(2, 6))
            work = {i: (rng.randrange(5), rng.choice("abc"), rng.randrange(5)) for i in ids}
            for i, (day, answer, auto) in work.items():
                at = (start + timedelta(day)).isoformat()
                value = {"id": i, "learner": student, "assignment": "a", "origin": "site"}
                value |= {"at": at, "times": [at], "report": i}
                value["scores"] = [["f", auto, 4, "failed", None, answer, ""]]
                row = i, student, json.dumps(value)
                old.execute("INSERT INTO attempts VALUES (?, ?, 'a', '', ?)", row)
            given = {work[i][1]: (i, rng.randrange(5)) for i in rng.choices(ids, k=3)}
            *replaced, (last, score) = given.values()
            score = rng.choice([score, score, None])
            mark = {"learner": student, "task": "f", "attempt": last, "score": score}
            mark |= {"comment": "Why?", "replaced": [[*each, [], 0] for each in replaced]}
            old.execute("INSERT INTO marks VALUES ('a', ?, 'f', ?)", [student, json.dumps(mark)])
            cases[student] = work, [*replaced, (last, score)]
    with Database(path) as database:
        release = database.record(Release, "releases")
        for student, (work, given) in cases.items():
            own = attempts.select(database, learner=student)
            marks = database.records(Mark, "marks", learner=student)
            found = result(student, release, release.policy, own, marks)
            grades = {attempt.id: task_grades(found, attempt)[0] for attempt in own}
            expected = {number: score_in_0_3(work, given, number) for number in work}
            assert {number: grade.score for number, grade in grades.items()} == expected
            assert found.score == max(expected.values())
            assert grades[given[-1][0]].comment == "Why?"
