import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from nearbayes.course import Assignment, Task
from nearbayes.report import Example, Report, TaskResult
from nearbayes.store import attempts, database
from nearbayes.store.history import History, QuizAnswer
from nearbayes.store.learner import now, open_store, store_path
from nearbayes.study.progress import progress
from nearbayes.text import Text, UserError


def report(*tasks):
    example = Example("f(1)", returned="2", expected="3")
    results = (TaskResult(name, 1, 2, "failed", "slip", Text("e", "中"), example) for name in tasks)
    return Report("me", "sums", tuple(results))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_the_file_is_in_the_home_or_the_data_folder(home, monkeypatch):
    assert store_path() == home / "progress.db"
    monkeypatch.delenv("NEARBAYES_HOME")
    assert store_path().parent.name == "nearbayes"


def test_checks_are_kept_whole_and_the_same_code_is_one_attempt():
    with open_store() as store:
        for source in ("first", "second", "first"):
            store.record_check(report("f", "g"), source)
    with open_store() as store:
        made = store.attempts("sums")
        assert [attempts.source(store.database, attempt) for attempt in made] == ["second", "first"]
        assert attempts.report(store.database, made[0]) == report("f", "g")


def test_hints_count_up_for_each_task_of_each_assignment():
    with open_store() as store:
        asked = [store.next_hint(*task) for task in ("af", "af", "ag", "bf", "af")]
    assert asked == [0, 1, 0, 0, 2]


def test_a_task_of_one_name_in_two_assignments_is_two_tasks():
    tasks = (Task("mean", 2),)
    assignments = {name: Assignment(name, Text(name, name), tasks) for name in ("a", "b")}
    course = SimpleNamespace(assignments=assignments, assignment=assignments.get)
    with open_store() as store:
        store.record_check(Report("me", "a", (TaskResult("mean", 2, 2, "passed"),)), "code")
        assert [a.score for a in progress(course, [], store.history(), now()).assignments] == [2, 0]


def test_learners_share_a_file_but_no_rows(tmp_path):
    path = tmp_path / "class.db"
    with open_store(path, "ann") as ann, open_store(path, "o'b") as other:
        for store in (ann, other):
            store.record_answer(QuizAnswer("b", "q", 1, 7, "1", True, now()))
            store.record_check(report("f"), "source")
            assert store.next_hint("sums", "f") == 0
        ann.reset()
        assert ann.history() == History({}, {}, [], [])
        assert (ann.attempts("sums"), ann.hints_taken("sums", "f")) == ([], 0)
        assert (
            len(other.answers()),
            len(other.attempts("sums")),
            other.hints_taken("sums", "f"),
        ) == (
            1,
            1,
            1,
        )


def test_writers_that_race_to_create_the_file_lose_nothing():
    def write(_):
        with open_store() as store:
            return [store.next_hint("sums", "f") for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(n for counts in pool.map(write, range(4)) for n in counts) == [*range(20)]


def test_a_transaction_that_fails_leaves_no_half():
    with open_store() as store:
        with pytest.raises(KeyboardInterrupt), store.database.transaction():
            store.next_hint("sums", "f")
            raise KeyboardInterrupt
        assert store.next_hint("sums", "f") == 0


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda path: path.write_bytes(b"my notes\n" * 99), "move it elsewhere"),
        (lambda path: path.write_bytes(b"x"), "move it elsewhere"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "move it elsewhere"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"?" * 4096),
            "move it elsewhere",
        ),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "not ours"),
        (lambda path: sql(path, "DROP TABLE hints"), "move it elsewhere"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "Upgrade nearbayes"),
    ],
    ids=["text", "one byte", "cut short", "bad page", "foreign", "lost table", "newer"],
)
def test_a_damaged_or_newer_file_is_never_written(tmp_path, spoil, advice):
    with open_store() as store:
        store.next_hint("sums", "f")
    path = tmp_path / "copy.db"
    path.write_bytes(store_path().read_bytes())
    spoil(path)
    before = path.read_bytes()
    for write in (lambda store: store.next_hint("sums", "f"), lambda store: store.reset()):
        with pytest.raises(UserError, match=advice) as error, open_store(path) as store:
            write(store)
        assert str(path) in error.value.text.zh
    assert path.read_bytes() == before


def test_a_garbled_row_is_reported_as_damage():
    with open_store() as store:
        store.record_check(report("f"), "source")
        sql(store_path(), "UPDATE attempts SET value = 'soon'")
        with pytest.raises(UserError, match="damaged"):
            store.history()


def test_a_locked_or_unusable_file_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with (
        open_store() as one,
        open_store() as two,
        one.database.transaction(),
        pytest.raises(UserError, match="locked"),
    ):
        two.next_hint("sums", "f")
    for path in (tmp_path, store_path() / "inside" / "a.db"):
        with pytest.raises(UserError, match="NEARBAYES_HOME"), open_store(path):
            pass
