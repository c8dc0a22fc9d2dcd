"""However a student's copy was damaged, its answers meet the source's tests, each just once."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebook_samples import (
    FULL,
    RELEASED,
    RIGHT,
    cell,
    edited,
    graded,
    name_of,
    notebook,
    notes,
    result,
    scores,
)

WRONG = "def double(x):\n    return 5"


def stripped(cells):
    return [made | {"metadata": {}} for made in cells]


def test_right_answers_pass_and_written_ones_wait_for_staff(grade):
    report = grade(RIGHT)
    assert scores(report) == FULL
    assert [task.status for task in report.tasks] == ["passed", "passed", "unmarked", "unmarked"]
    assert (report.max_score, report.notes) == (7, ())


@pytest.mark.parametrize("files", [RELEASED, stripped(RELEASED), {}, {"hw.ipynb": b'{"cells": [{'}])
def test_without_any_work_every_task_is_missing(grade, files):
    assert {(task.status, task.score) for task in grade(files).tasks} == {("missing", 0)}


@settings(max_examples=40)
@given(
    right=st.booleans(),
    deleted=st.sets(st.sampled_from(["setup", "test_double", "test_root", "style", None])),
    twice=st.sets(st.integers(0, 8)),
    emptied=st.sets(st.sampled_from(["test_double", "test_root"])),
    strip=st.booleans(),
)
def test_damage_never_changes_the_score(grade, right, deleted, twice, emptied, strip):
    cells = edited(RIGHT, **dict.fromkeys(emptied, "pass"), **({} if right else {"double": WRONG}))
    cells = [
        copy
        for index, made in enumerate(cells)
        for copy in [made] * (1 + (index in twice))
        if name_of(made) not in deleted
    ]
    report = grade(stripped(cells) if strip else cells)
    assert scores(report) == FULL | {"test_double": int(right)}
    assert result(report, "why").status == "unmarked"


@pytest.mark.parametrize(
    "files",
    [
        {"hw (1).ipynb": RIGHT},
        {"hw.ipynb.json": notebook(RIGHT)},
        {"ann/hw/hw.ipynb": RIGHT},
        {"hw.ipynb": RELEASED, "hw-Copy1.ipynb": RIGHT},
        {"hw.ipynb": RIGHT, "a-try.ipynb": edited(RIGHT, double=WRONG)},
        {f"hw ({n}).ipynb": edited(RIGHT, double=WRONG) for n in (1, 2)} | {"hw (10).ipynb": RIGHT},
        {"hw.py": f"{RIGHT[2]['source']}\n{RIGHT[5]['source']}".encode()},
        [made | {"cell_type": "markdown"} for made in RIGHT],
        [*RIGHT[:3], RELEASED[2], *RIGHT[3:]],
        [*RIGHT[:2], *RIGHT[5:7], *RIGHT[2:5], *RIGHT[7:]],
        [*RIGHT[:2], cell(RIGHT[2]["source"]), *RIGHT[3:]],
        [*RIGHT, graded("bonus", "pass", 50)],
        [made | {"metadata": {"nbgrader": 5}, "id": []} for made in RIGHT],
        edited(RIGHT, setup="BASE = 3"),
    ],
    ids=range(14),
)
def test_right_answers_are_found(grade, files):
    assert scores(grade(files)) == FULL


def test_a_changed_copy_of_a_test_cell_is_the_students_own(grade):
    helper = graded("test_double", "def add(a, b): return a + b")
    cells = edited(RIGHT, root="def root(x): return add(x**0.5, 0)")
    assert scores(grade([*cells[:4], helper, *cells[4:]])) == FULL


def test_a_test_that_was_moved_above_its_answer_fails_as_in_nbgrader(grade):
    assert scores(grade([*RIGHT[:2], RIGHT[3], RIGHT[2], *RIGHT[4:]]))["test_double"] == 0


def test_the_student_is_told_what_was_mended(grade):
    said = notes(grade({"mine.ipynb": edited(RIGHT, test_root=None)}))
    assert "mine.ipynb was graded as hw.ipynb" in said
    assert "put back: test_root" in said


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ({"double": WRONG}, {"test_double", "style"}),
        ({"why": "No idea."}, {"why", "style"}),
        ({"test_root": "pass"}, set()),
    ],
)
def test_an_answer_digest_changes_only_with_its_own_task(grade, change, changed):
    pairs = zip(grade(RIGHT).tasks, grade(edited(RIGHT, **change)).tasks, strict=True)
    assert {before.name for before, after in pairs if before.answer != after.answer} == changed
