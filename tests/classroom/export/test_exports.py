import csv
import json

import pytest
from classroom.kit import (
    FULL,
    POINTS,
    RIGHT,
    WITHOUT_MANHATTAN,
    written,
)
from openpyxl import Workbook, load_workbook

BOB = round(WITHOUT_MANHATTAN * 0.8, 2)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Distances (8),Final Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,5.00,{points},(read only)\r
"Lee, Ann",11,00429,alee,A,4.50,{ann},90\r
"Ray, Bob",12,,bob,A,N/A,{bob},80\r
张三,13,2021003,zs,A,,3,70\r
"Else, Someone",14,555,se,A,,,60\r
"""
MOODLE = """\
\ufeff标识符;全名;电子邮件地址;状态;成绩;最高分;反馈
参与人7;A. Lee;ANN@example.edu;已提交;{ann};100,00;好
参与人8;Bob Ray;b@example.edu;已提交;{bob};100,00;
"""


def fill(run, text, *options):
    sheet = written(run.root / "sheet.csv", text)
    output = run("export", "distances", "--into", sheet, *options)
    assert sheet.read_bytes() == text.encode()
    return (run.root / "sheet-filled.csv").read_bytes().decode(), output


def test_the_table_has_task_scores_and_status(graded):
    rows = graded.grades()
    statuses = {student: row["status"] for student, row in rows.items()}
    assert statuses == {"00429": "graded", "bob": "late", "2021003": "missing"}
    assert {task: float(rows["bob"][task]) for task in POINTS} == {**POINTS, "manhattan": 0}
    assert float(rows["bob"]["late_penalty"]) == pytest.approx(WITHOUT_MANHATTAN * 0.2)


def test_no_name_becomes_a_formula(graded):
    graded("roster", written(graded.root / "r.csv", 'id,name\n@me,"=1+1;-2"\n'))
    assert graded.grades()["'@me"]["name"] == "'=1+1;'-2"
    graded("export", "-o", graded.root / "g.xlsx")
    rows = {row[0].value: row for row in load_workbook(graded.root / "g.xlsx").active.rows}
    assert (rows["@me"][1].value, rows["@me"][1].data_type) == ("=1+1;-2", "s")
    assert rows["00429"][5].value == FULL


def test_a_canvas_sheet_changes_only_in_its_column(graded):
    filled, output = fill(graded, CANVAS.format(points=FULL, ann="", bob="1"))
    assert filled == CANVAS.format(points=FULL, ann=FULL, bob=BOB)
    assert "555 (Someone Else)" in output
    assert "2021003 (张三) as it was (missing)" in output


def test_scores_are_scaled_and_an_excused_student_stays_so(graded):
    filled, output = fill(graded, CANVAS.format(points="50.00", ann="", bob="EX"))
    assert filled == CANVAS.format(points="50.00", ann=50, bob="EX")
    assert "scaled" in output


@pytest.mark.parametrize(
    ("stated", "full"), [("100.000", "100"), ("１００", "100"), ('"1,000.00"', "1000")]
)
def test_the_maximum_however_it_is_written_and_wherever_its_label_is(graded, stated, full):
    sheet = "SIS User ID,Student, Distances （8） \n,Points Possible,{}\n00429,Ann,{}\n".format
    assert fill(graded, sheet(stated, ""))[0] == sheet(stated, full)


def test_a_maximum_that_is_no_number_stops_the_filling(graded):
    sheet = written(graded.root / "s.csv", CANVAS.format(points="about 5", ann="", bob=""))
    assert "'about 5'" in graded("export", "--into", sheet, exit_code=2)


def test_a_score_goes_to_neither_a_namesake_nor_a_coinciding_canvas_number(graded):
    sheet = 'Student,ID,SIS User ID,distances\nCy,00429,555,\n"Ray, Bob",1,556,\nRob,2,bob,{}\n'
    assert fill(graded, sheet.format(""))[0] == sheet.format(BOB)


def test_a_registrars_sheet_stays_readable_and_its_text_stays_text(graded):
    written(graded.root / "gbk.csv", "学号,姓名\n00429,李安,旁听\n".encode("gbk"))
    book = Workbook()
    for row in (["学号", "姓名"], ["00429", "@李安"]):
        book.active.append(row)
    book.save(graded.root / "book.xlsx")
    expected = {
        "gbk.csv": f"学号,姓名,,distances\n00429,李安,旁听,{FULL}\n".encode("gbk"),
        "book.xlsx": f"\ufeff学号,姓名,distances\r\n00429,'@李安,{FULL}\r\n".encode(),
    }
    for name, text in expected.items():
        graded("export", "--into", graded.root / name, "-o", graded.root / "out.csv")
        assert (graded.root / "out.csv").read_bytes() == text


def test_a_new_or_a_chosen_canvas_column(graded):
    sheet = CANVAS.format(points=FULL, ann="", bob="").replace("Distances", "HW 1")
    rows = list(csv.reader(fill(graded, sheet)[0].splitlines()))
    assert [row[-1] for row in rows] == ["distances", "", str(FULL), str(FULL), str(BOB), "", ""]
    assert [row[:-1] for row in rows] == list(csv.reader(sheet.splitlines()))
    expected = CANVAS.format(points=FULL, ann=FULL, bob=BOB).replace("Distances", "HW 1")
    assert fill(graded, sheet, "--column", "hw 1")[0] == expected
    into = "export", "--into", graded.root / "sheet.csv"
    assert "'HW 1 (8)'" in graded(*into, "--column", "HW 2", exit_code=2)
    assert "another name" in graded(*into, "-o", graded.root / "sheet.csv", exit_code=2)


def test_a_moodle_worksheet_keeps_its_language_and_format(graded):
    graded("mark", "distances", "00429", "euclidean", POINTS["euclidean"] - FULL / 40)
    filled, _ = fill(graded, MOODLE.format(ann="", bob=""))
    assert filled == MOODLE.format(ann="97,5", bob=f"{BOB / FULL * 100:g}".replace(".", ","))


def test_the_report(graded):
    no_root = "def euclidean(x, y):\n    return sum((a - b) ** 2 for a, b in zip(x, y))\n"
    graded("roster", written(graded.root / "r.csv", "id\ncy\ndi\n"))
    graded.hand_in("cy", RIGHT.partition("def ")[0] + no_root)
    graded("grade", "distances", "--student", "cy")
    graded.hand_in("di", RIGHT)

    figures = json.loads(graded("report", "distances", "--json"))
    assert (figures["scored"], figures["median"]) == (3, BOB)
    assert [tenth for tenth, count in enumerate(figures["distribution"]) if count] == [
        0,
        int(BOB / FULL * 10),
        9,
    ]
    assert figures["hardest_tasks"][0]["name"] == "manhattan"
    counts = {mistake["id"]: mistake["students"] for mistake in figures["mistakes"]}
    assert (counts["missing-root"], counts["not-implemented"]) == (1, 1)
    text = graded("report", "distances")
    for part in (
        next(m for m in figures["mistakes"] if m["id"] == "missing-root")["explanation"][:30],
        "bob (Bob Ray): 25.0 hours late",
        "Missing (1)\n  2021003 (张三)",
        "not graded (1)\n  di",
    ):
        assert part in text


def test_an_empty_class_has_a_report(empty):
    assert "0 of 0 students" in empty("report", "distances")
