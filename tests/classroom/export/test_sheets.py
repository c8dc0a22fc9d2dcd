"""Sheets as each LMS exports them, read as rosters and filled in. All the data is synthetic."""

import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from classroom.kit import DISTANCES, written, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.classroom.export.sheet import TOTAL, Scores, fill_sheet
from nearbayes.classroom.people import Person, Roster
from nearbayes.classroom.people.matching import match_deliveries
from nearbayes.classroom.people.roster import read_roster
from nearbayes.classroom.people.worksheet import hand_in_times
from nearbayes.text import UserError
from nearbayes.uploads.lms import opened_deliveries

ZONE = ZoneInfo("Asia/Shanghai")
BLACKBOARD = """\
\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"distances [Total Pts: 100 Score] |48"\r
"Müller"\t"Ann"\t"amu"\t"007"\t"2027-03-01 10:00:00"\t"{}"\r
"Ray"\t"Bob"\t"bray"\t""\t""\t"{}"\r
"""  # noqa: E501
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,distances Points Grade <Numeric MaxPoints:100 Weight:5>,End-of-Line Indicator
#007,#amu,Müller,Ann,{},#
#,#bray,Ray,Bob,{},#
"""  # noqa: E501
CANVAS = """\
Student,ID,Section,distances (77),Current Score
    Points Possible,,,100.00,(read only)
"Müller, Ann",11,Tuesday,{},
"Ray, Bob",12,Friday,{},
"Student, Test",13,Friday,,
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Group,Grade,"Maximum grade","Last modified (submission)"
"Participant 1","Ann Müller",amu@example.edu,Blue,{},100.00,"Monday, 8 March 2027, 3:05 PM"
"Participant 2","Bob Ray",bray@example.edu,"Team Red",{},100.00,-
"""  # noqa: E501
GRADEBOOK = """\
"First name","Last name","ID number","Email address","Assignment: distances (Real)","Course total (Real)"
Ann,Müller,,amu@example.edu,{},-
Bob,Ray,42,bray@example.edu,{},-
"""  # noqa: E501


def people(text, known=(), encoding="utf-8"):
    change = read_roster("s.csv", text.format("", "").encode(encoding), Roster(known))
    return change.added + change.known


def filled(text, *columns, encoding="utf-8", name="s.csv"):
    roster = Roster(people(text, encoding=encoding))
    columns = columns or [
        Scores("distances", 10, dict(zip(roster.people, (10, 7.25), strict=True)))
    ]
    return fill_sheet(name, text.format("", "").encode(encoding), roster, columns)


def matched(tmp_path, roster, names):
    path = written(tmp_path / "a.zip", zipped(dict.fromkeys(names, "")))
    with opened_deliveries(path, DISTANCES, ZONE) as deliveries:
        matches = match_deliveries(deliveries, Roster(roster), enrol=False)
    return [(person.id, d.time) for person, d in matches.found], set(matches.unmatched)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (BLACKBOARD, ["007", "bray"]),
        (BRIGHTSPACE, ["007", "bray"]),
        (CANVAS, ["11", "12"]),
        (WORKSHEET, ["amu", "bray"]),
        (GRADEBOOK, ["amu", "42"]),
    ],
    ids=["blackboard", "brightspace", "canvas", "worksheet", "gradebook"],
)
def test_each_systems_sheet_is_a_roster(text, ids):
    found = people(text)
    assert [(p.id, p.name) for p in found] == list(zip(ids, ["Ann Müller", "Bob Ray"], strict=True))
    assert people(text, found) == found


def test_a_sheet_without_student_ids_adds_to_the_students_who_are_known():
    known = [Person("007", "Ann", "Müller", group="Old"), Person("8", "Bob", "Ray", login="bray")]
    assert people(CANVAS, known) == [
        Person("007", "Ann", "Müller", "", "11", "", "Tuesday", "Old"),
        Person("8", "Bob", "Ray", "", "12", "bray", "Friday"),
    ]
    assert [(p.id, p.group) for p in people(WORKSHEET, known)] == [
        ("007", "Blue"),
        ("8", "Team Red"),
    ]
    assert [p.id for p in people(BRIGHTSPACE, known)] == ["007", "8"]


def test_namesakes_at_two_addresses_are_not_merged():
    with pytest.raises(UserError, match="belongs to both"):
        people("Name,Email\nAnn Lee,ann@a.example\nAnn Lee,ann@b.example\n")


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        (BLACKBOARD, "utf-16-le", "gc.xls"),
        (BRIGHTSPACE, "cp1252", "s.csv"),
        (CANVAS.replace(",", ";").replace('"', "").replace("; ", ", "), "utf-8", "s.csv"),
        (CANVAS.replace("Points Possible", "Mögliche Punkte"), "utf-8", "s.csv"),
        (WORKSHEET, "utf-8", "s.csv"),
    ],
    ids=["blackboard", "brightspace", "canvas", "german canvas", "worksheet"],
)
def test_only_the_scores_change_and_they_are_scaled(text, encoding, name):
    sheet = filled(text, encoding=encoding, name=name)
    assert sheet.data == text.format(100, 72.5).encode(encoding)
    assert (sheet.filled, sheet.suffix) == (2, name[-4:])


@pytest.mark.parametrize(
    "text", [GRADEBOOK, CANVAS.replace("100.00", "")], ids=["moodle", "canvas"]
)
def test_a_sheet_that_states_no_maximum_is_said_to(text):
    sheet = filled(text)
    assert sheet.data == text.format(10, 7.25).encode()
    assert "scores are out of 10" in sheet.notes[0].en


def test_new_columns_and_the_total_go_before_brightspaces_last():
    columns = Scores("knn", 10, {"007": 9}), Scores("distances", 10, {"007": 1})
    sheet = filled(BRIGHTSPACE, *columns, Scores(TOTAL, 100, {"007": 50, "bray": 0}))
    header, ann, bob = (row[4:] for row in csv.reader(sheet.data.decode().splitlines()))
    assert header[1:] == [
        "knn Points Grade <Numeric MaxPoints:10>",
        "nearbayes total Points Grade <Numeric MaxPoints:100>",
        "End-of-Line Indicator",
    ]
    assert (ann, bob) == (["10", "9", "50", "#"], ["", "", "0", "#"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WORKSHEET.replace("Maximum grade", "Scale"), "on a scale"),
        (BLACKBOARD.replace("Score]", "Letter]"), "does not hold points"),
        (BRIGHTSPACE.replace("Numeric", "PassFail"), "does not hold points"),
        (BLACKBOARD.replace("100 Score", "1,000 Score"), "'1,000'"),
    ],
    ids=["scale", "letter", "pass", "thousand"],
)
def test_a_column_that_cannot_take_scores_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        filled(text)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text('a张,;\t"\r\n {', max_size=6), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_filling_gives_what_csv_would_have_written(notes, separator, quoting, encoding):
    def sheet(score):
        text = io.StringIO()
        rows = [("Student ID", "a", "distances", "b"), ("1", notes[0], score, notes[1])]
        csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    columns = [Scores("distances", 10, {"1": 4.5})]
    assert fill_sheet("s", sheet(""), Roster([Person("1")]), columns).data == sheet("4.5")


@pytest.mark.parametrize(
    "time",
    ["Monday, 8 March 2027, 3:05 PM", "Monday, March 8, 2027, 15:05", "2027年03月8日 星期一 15:05"],
)
def test_the_worksheet_gives_hand_in_times(time):
    text = WORKSHEET.replace("Monday, 8 March 2027, 3:05 PM", time)
    times = hand_in_times("s", text.encode(), Roster(people(text)), ZONE)
    assert times == {"amu": datetime(2027, 3, 8, 15, 5, tzinfo=ZONE)}


@pytest.mark.parametrize("time", ["3/8/2027 15:05", "Montag, 8. März 2027, 15:05", "8 March 2027"])
def test_a_time_that_could_be_misread_is_refused(time):
    text = WORKSHEET.replace("Monday, 8 March 2027, 3:05 PM", time)
    with pytest.raises(UserError, match="line 2: cannot read the time"):
        hand_in_times("s", text.encode(), Roster(people(text)), ZONE)


def test_a_groups_folder_goes_to_its_members_and_never_to_the_participant_of_its_number(tmp_path):
    roster = [*people(WORKSHEET), Person("cy", group="Team Red, Lab 2")]
    names = [f"{group}_assignsubmission_file/distances.py" for group in ("Team Red_1", "Green_2")]
    found, unmatched = matched(tmp_path, roster, names)
    assert (found, unmatched) == ([("bray", None), ("cy", None)], {"Green_2_assignsubmission_file"})


def test_blind_marking_goes_by_the_participant_number(tmp_path):
    names = ["Participant_2_assignsubmission_file/distances.py"]
    assert matched(tmp_path, people(WORKSHEET), names) == ([("bray", None)], set())


@pytest.mark.parametrize("before_file", ["/", " - "])
def test_brightspace_gives_each_attempt_its_time(tmp_path, before_file):
    attempts = [
        "31-9 - Ann Müller - Mar 5, 2027 120 AM",
        "31-9 - Ann Müller - Mar 5, 2027 1205 PM",
        "32-9 - bray Bob Ray - 6 March, 2027 2359",
    ]
    names = [f"{attempt}{before_file}my - work.py" for attempt in attempts]
    found, unmatched = matched(tmp_path, people(BRIGHTSPACE), [*names, "index.html"])
    assert unmatched == {"index.html"}
    assert found == [
        ("007", datetime(2027, 3, 5, 1, 20, tzinfo=ZONE)),
        ("007", datetime(2027, 3, 5, 12, 5, tzinfo=ZONE)),
        ("bray", datetime(2027, 3, 6, 23, 59, tzinfo=ZONE)),
    ]


def test_blackboard_names_the_login_even_if_that_is_anothers_id(tmp_path):
    roster = [*people(BLACKBOARD), Person("amu", login="other")]
    found, _ = matched(tmp_path, roster, ["HW_amu_attempt_2027-03-05-09-05-00_distances.py"])
    assert found == [("007", datetime(2027, 3, 5, 9, 5, tzinfo=ZONE))]
