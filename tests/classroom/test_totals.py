"""Categories, lowest scores and excused work, in the total and in an LMS's sheet."""

import json
import random
from fractions import Fraction

import pytest
from classroom.kit import FULL, earning, written
from web.in_process import ClassSite
from web.served import words

from nearbayes.scoring import Result, TaskGrade, course_total
from nearbayes.store.records import Category, Policy

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,distances (8),knn (9),nearbayes total (10)
    Points Possible,,,,,10.00,10.00,100.00
"Lee, Ann",11,00429,alee,A,{}
"Ray, Bob",12,bob,bob,A,{}
"""


def by_the_syllabus(work, categories):
    """Work out a total in fractions. `work` has a score out of 8, a weight and a category."""
    parts = [(Fraction(score, 8), weight) for score, weight, name in work if name not in categories]
    for name, (weight, drop) in categories.items():
        own = [(Fraction(score, 8), w) for score, w, category in work if category == name and w]
        for _ in range(drop):
            if len(own) > 1:
                lowest = min(share for share, _ in own)
                own.remove(max(each for each in own if each[0] == lowest))
        if own:
            parts.append((sum(s * w for s, w in own) / sum(w for _, w in own), weight))
    whole = sum(weight for _, weight in parts)
    return 100 * sum(share * weight for share, weight in parts) / whole if whole else None


@pytest.mark.parametrize("seed", range(5))
def test_any_total_is_the_syllabuses(seed):
    rng = random.Random(seed)
    for _ in range(200):
        categories = {c: (rng.randrange(4), rng.randrange(4)) for c in "ab" if rng.random() < 0.7}
        work = [(rng.randrange(10), rng.randrange(3), rng.choice("aab ")) for _ in range(7)]
        excused = {n for n in range(7) if rng.random() < 0.2}
        results = [
            Result(
                student="ann",
                assignment=str(n),
                status="ungraded" if n in excused else "graded",
                policy=Policy(weight=weight, category=category),
                tasks=(TaskGrade("task", 8),),
                raw_score=score,
                excused=n in excused,
            )
            for n, (score, weight, category) in enumerate(work)
        ]
        total = course_total(results, [Category(c, *rules) for c, rules in categories.items()])
        expected = by_the_syllabus([w for n, w in enumerate(work) if n not in excused], categories)
        assert total.percent == (expected and pytest.approx(float(expected), abs=0.00501))


@pytest.fixture
def term(run):
    """Ann has 3 of 10 in `distances`, and nobody has any `knn`."""
    assert FULL == 10
    run("release", "knn")
    run.hand_in("00429", earning(2, 1)), run.hand_in("bob", earning(1))
    run("grade", "distances")
    return run


def totals(run):
    return [json.loads(run("total", "--json"))[student] for student in ("00429", "bob")]


def test_categories_are_made_before_or_after_their_work(term):
    assert totals(term) == [15, 5]
    assert "has no weight yet" in term("release", "knn", "--category", "Lab work")
    assert totals(term) == [15, 5]
    assert "by its own weight: distances (1)" in term("category", "Lab work", "--weight", 3)
    assert totals(term) == [7.5, 2.5]
    term("release", "distances", "--category", "Lab work")
    term("category", "Lab work", "--drop", 5)
    assert totals(term) == [30, 10]
    page = ClassSite(term.root).enter("00429").page("/total")
    assert "30% × 100% = 30%" in words(page, "#part-distances")
    assert "Left out as one of the lowest" in words(page, "#part-knn")
    assert "Lab work: Lowest scores left out: 0 → 5" in term("log")
    term("category", "Lab work", "--remove")
    assert totals(term) == [15, 5]


@pytest.mark.parametrize(
    "options", [["--drop", 1], ["--weight", "nan"], ["--weight", 1, "--drop", -1]]
)
def test_a_bad_category_is_refused(term, options):
    term("category", "Exams", *options, exit_code=2)
    assert "There are no categories" in term("category")


def test_a_withheld_score_is_not_told_by_what_is_dropped(term):
    term("category", "c", "--weight", 1, "--drop", 1)
    term("release", "knn", "--category", "c")
    term("release", "distances", "--category", "c", "--feedback", "none")
    page = ClassSite(term.root).enter("00429").page("/total")
    assert (
        words(page, "#total") == "–"
        and "Left out as" not in page.text
        and "30" not in page.main.text
    )


def test_excused_work_keeps_its_score_but_is_in_no_total_or_export(term):
    term("excuse", "knn", "00429"), term("excuse", "distances", "bob")
    assert totals(term) == [30, 0]
    bob = term.grades()["bob"]
    assert (bob["status"], bob["score"], bob["raw_score"]) == ("excused", "", "1")
    assert "Excused (1)\n  00429" in term("report", "knn")
    term("excuse", "knn", "00429", "--undo")
    assert totals(term) == [15, 0]


def test_excused_work_is_written_to_and_read_from_a_canvas_sheet(term):
    term("excuse", "knn", "00429")
    sheet = written(term.root / "s.csv", CANVAS.format(",,", "N/A,ex,"))
    said = term("export", "--total", "--into", sheet)
    assert (term.root / "s-filled.csv").read_text() == CANVAS.format("3,EX,30", "N/A,ex,10")
    assert "the class does not: bob (knn)" in said
    assert totals(term) == [30, 5]
    for _ in range(2):
        assert "Excused in the sheet: 1." in term("excuse", "--sheet", sheet)
        assert totals(term) == [30, 10]


def test_a_sheet_with_no_sign_keeps_its_cell_and_staff_are_told(term):
    term("excuse", "distances", "bob")
    sheet = written(term.root / "s.csv", "id,distances\n00429,\nbob,\n")
    assert "has no sign for" in term("export", "distances", "--into", sheet)
    assert (term.root / "s-filled.csv").read_text() == "id,distances\n00429,3\nbob,\n"


def test_excuses_in_a_column_of_another_name_are_not_passed_over_in_silence(term):
    text = CANVAS.format(",EX,", ",,").replace("knn (9)", "HW 2 (9)")
    sheet = written(term.root / "s.csv", text)
    assert "'HW 2 (9)' also marks" in term("export", "distances", "--total", "--into", sheet)
    assert "'HW 2 (9)' also marks" in term("excuse", "--sheet", sheet)
    assert "sheet: 1." in term("excuse", "knn", "--sheet", sheet, "--column", "HW 2")


def test_a_worksheet_excuses_only_the_assignment_that_is_named(term):
    sheet = written(term.root / "w.csv", "Identifier,ID number,Grade\nParticipant 7,bob,EX\n")
    assert "Name the one assignment" in term("excuse", "--sheet", sheet, exit_code=2)
    assert "sheet: 1." in term("excuse", "knn", "--sheet", sheet)


def test_one_column_that_cannot_be_told_hides_no_other_excuse(term):
    text = CANVAS.format(",,EX,", ",,,").replace("distances (8)", "distances (7),distances (8)")
    sheet = written(term.root / "s.csv", text.replace(",,10.00", ",,10.00,10.00"))
    assert "the class does not: 00429 (knn)" in term("export", "--total", "knn", "--into", sheet)
