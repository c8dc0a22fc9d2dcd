"""Each LMS from roster to download to filled sheet, through the commands.

Ann is right and on time. Bob lacks a task and, where the LMS gives a time, is 25 hours late.
"""

import json

import pytest
from classroom.export.test_sheets import BLACKBOARD, BRIGHTSPACE, CANVAS, WORKSHEET
from classroom.kit import FULL, NO_MANHATTAN, RIGHT, WITHOUT_MANHATTAN, written, zipped

ON_TIME, LATE = (f"{WITHOUT_MANHATTAN / FULL * percent:g}" for percent in (100, 80))
MOODLE = WORKSHEET.replace("Monday, 8 March 2027", "Friday, 1 March 2030").replace(
    ",-\n", ',"Wednesday, 6 March 2030, 1:00 PM"\n'
)
CYCLES = {
    "canvas": (CANVAS, "mullerann_11_1_{}", "raybob_12_2_{}", ON_TIME),
    "moodle": (
        MOODLE,
        "Ann Müller_1_assignsubmission_file/{}",
        "Team Red_1_assignsubmission_file/{}",
        LATE,
    ),
    "blackboard": (
        BLACKBOARD,
        "HW 1_amu_attempt_2030-03-01-09-00-00_{}",
        "HW 1_bray_attempt_2030-03-06-13-00-00_{}",
        LATE,
    ),
    "brightspace": (
        BRIGHTSPACE,
        "31-9 - Ann Müller - Mar 1, 2030 900 AM/{}",
        "32-9 - Bob Ray - Mar 6, 2030 100 PM/{}",
        LATE,
    ),
}


@pytest.mark.parametrize("system", CYCLES)
def test_from_roster_to_download_to_filled_sheet(empty, tmp_path, system):
    text, ann, bob, bobs_score = CYCLES[system]
    encoding, suffix = ("utf-16-le", "xls") if system == "blackboard" else ("utf-8", "csv")
    sheet = written(tmp_path / f"sheet.{suffix}", text.format("", "").encode(encoding))
    empty("release", "distances", "--due", "2030-03-05 12:00")
    assert "2 added" in empty("roster", sheet)
    files = {
        ann.format("distances.py"): f"import own\n{RIGHT}\nmanhattan = own.same(manhattan)\n",
        ann.format("own.py"): "def same(function):\n    return function\n",
        bob.format("distances.py"): NO_MANHATTAN,
    }
    assert "2 new" in empty("collect", "distances", written(tmp_path / "a.zip", zipped(files)))
    empty("grade", "distances", "--jobs", 1)
    log = empty("log")
    said = empty("export", "distances", "--into", sheet)
    assert (empty("log"), "hand-in times" in said) == (log, system == "moodle")
    if system == "moodle":
        assert "moved" in empty("collect", "distances", tmp_path / "a.zip", "--sheet", sheet)
        assert "hand-in times" not in empty("export", "distances", "--into", sheet)
    filled = tmp_path / f"sheet-filled.{suffix}"
    assert filled.read_bytes() == text.format(100, bobs_score).encode(encoding)
    assert filled.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("still_zipped", [0, 2])
def test_a_xuexitong_download_is_collected_with_each_students_zip_unzipped(
    empty, tmp_path, still_zipped
):
    roster = "学号,姓名\n00429,张三\n2021,李四\n2022,\n2027,王五\n2021-a,Ann\n"
    empty("roster", written(tmp_path / "roster.csv", roster))
    for name in ("00429-张三", "2021-李四", "2022-赵六", "2027-spring", "2021-a"):
        written(tmp_path / "all" / name / "作业.py", RIGHT)
    written(tmp_path / "all/00429-张三/timestamp.txt", "2020-01-01")  # the student's own
    for name in ("2021-李四", "2022-赵六")[:still_zipped]:
        written(tmp_path / "all" / f"{name}.zip", zipped({"作业.py": RIGHT}))
    said = empty("collect", "distances", tmp_path / "all")
    assert "4 new" in said and "2027-spring: not on the roster" in said
    folders = {path.parent.name for path in empty.root.glob("submitted/*/distances")}
    assert folders == {"00429", "2021", "2022", "2021-a"}
    assert "2020" not in str(empty.grades()["00429"])


def test_similar_lists_copies_of_a_classmate_and_of_the_model_answer(empty, tmp_path):
    own = "def manhattan(a, b):\n    t = 0\n    while a:\n        t += abs(a.pop() - b.pop())\n"
    files = {"ann.py": own, "bob.py": own.replace(" t ", " total "), "cy.py": RIGHT, "di.py": ""}
    assert "anything unusual" in empty("similar", "distances")
    empty("collect", "distances", written(tmp_path / "a.zip", zipped(files)))
    lines = empty("similar", "distances", "--json").splitlines()
    model, copy = map(json.loads, lines[:2])
    assert (model["students"], copy["students"]) == (["cy", "<model answer>"], ["ann", "bob"])
    assert copy["passages"] == [[{"file": f, "lines": [1, 4]} for f in ("ann.py", "bob.py")]]
    assert "ann and bob: 4 lines match, as at [ann.py:1 ~ bob.py:1]" in empty(
        "similar", "distances"
    )
