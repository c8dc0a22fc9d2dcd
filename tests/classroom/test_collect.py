from datetime import UTC, datetime

import pytest
from classroom.kit import gbk_zipped, written, zipped

from nearbayes.store import attempts
from nearbayes.store.database import Database


def collect(run, files, *options, pack=zipped):
    return run("collect", "distances", written(run.root / "in.zip", pack(files)), *options)


def submitted(run):
    found = run.root.glob("submitted/*/distances/distances.py")
    return {path.parents[1].name: path.read_text() for path in found}


def kept(run, student="bob"):
    """The text and the hand-in time of each attempt."""
    with Database(run.root / "private/nearbayes.db") as database:
        found = attempts.select(database, learner=student)
        return {attempts.files(database, a).get("distances.py", b"").decode(): a.at for a in found}


def to_exchange(run, student, day, source):
    stamp = f"2030-03-0{day} 10:00:00.000000 UTC"
    folder = run.root / "exchange/ml101/inbound" / f"{student}+distances+{stamp}+random"
    written(folder / "timestamp.txt", stamp)
    return written(folder / "distances.py", source)


@pytest.mark.parametrize(
    "names",
    [
        ("leeann_11_1_distances.py", "张三_13_2_distances.py", "who_14_3_distances.py"),
        [f"{n}_assignsubmission_file/distances.py" for n in ("Ann Lee_1", "三 张_2", "who_3")],
        [f"HW_{n}_attempt_2030-03-01-10-00-00_distances.py" for n in ("00429", "2021003", "who")],
        ("00429/distances.py", "2021003/distances.py", "who/distances.py"),
    ],
)
def test_work_goes_to_its_student_and_the_rest_is_listed(enrolled, names):
    output = collect(enrolled, {**dict(zip(names, "abc", strict=True)), "index.html": ""})
    assert submitted(enrolled) == {"00429": "a", "2021003": "b"}
    assert "Not collected (2)" in output
    assert "who" in output
    assert "index.html" in output


def test_xuexitong_never_takes_an_id_for_its_lookalike(enrolled):
    own = zipped({"distances.py": "a"})
    files = {"2021003-张三.zip": own, "429-李安.zip": own}
    output = collect(enrolled, files, "--enrol", pack=gbk_zipped)
    assert submitted(enrolled) == {"2021003": "a"}
    assert "429-李安.zip: not on the roster, but differs from 00429" in output


def test_namesakes_wait_for_the_sheet_that_tells_them_apart(enrolled):
    enrolled("roster", written(enrolled.root / "r.csv", "id,name,email\n7,Ann Lee,a2@example.edu"))
    files = {f"Ann Lee_{n}_assignsubmission_file/distances.py": str(n) for n in (51, 52)}
    assert "could be 00429 (Ann Lee) or 7 (Ann Lee)" in collect(enrolled, files)
    assert submitted(enrolled) == {}
    sheet = (
        "Identifier,Email address\nParticipant 51,a2@example.edu\nParticipant 52,ann@example.edu"
    )
    enrolled("roster", written(enrolled.root / "r.csv", sheet))
    collect(enrolled, files)
    assert submitted(enrolled) == {"7": "51", "00429": "52"}


def test_no_guess_from_a_coinciding_number_or_a_shared_name(enrolled):
    files = [f"{sender}_1_distances.py" for sender in ("other_2021003", "raybob_1", "raybob_2")]
    assert "Not collected (3)" in collect(enrolled, dict.fromkeys(files, "a"))
    assert submitted(enrolled) == {}


def test_a_moodle_number_overrules_no_name_and_is_no_id(enrolled):
    sheet = "Identifier,ID number,Full name\nParticipant 51,00429,Ann Lee\n,7,\n"
    enrolled("roster", written(enrolled.root / "r.csv", sheet))
    files = [f"{sender}_assignsubmission_file/distances.py" for sender in ("Bob Ray_51", "Cy_7")]
    assert "could be 00429 (Ann Lee) or bob" in collect(enrolled, dict.fromkeys(files, "a"))
    assert submitted(enrolled) == {}


def test_one_students_file_gets_the_same_checks(enrolled, tmp_path):
    own = "collect", "distances", written(tmp_path / "scan.pdf", "%PDF"), "--enrol", "--student"
    assert "differs from 00429" in enrolled(*own, "429", exit_code=2)
    assert "cannot use this name" in enrolled(*own, "a+b", exit_code=2)
    assert "cannot use this name" in enrolled(*own, "\udcba\udcc3", exit_code=2)
    output = enrolled(*own, "cy")
    assert "cy: there is no .py file" in output
    assert "No hand-in time for 1" in output
    assert "4 on the roster" in enrolled("roster")


def test_an_empty_roster_takes_everyone(empty):
    collect(empty, {"ann.py": "a", "bob/distances.py": "b"})
    assert "2 on the roster" in empty("roster")
    assert "1 new" in collect(empty, {"cy/distances.py": "c"}, "--enrol")


def test_nothing_is_destroyed_and_an_old_download_rolls_nothing_back(enrolled):
    first, second = ({"bob/distances.py": text} for text in ("first", "second"))
    assert "1 new" in collect(enrolled, first)
    assert "1 updated" in collect(enrolled, second)
    assert "1 collected before" in collect(enrolled, second)
    assert "1 collected before" in collect(enrolled, first)
    assert submitted(enrolled) == {"bob": "second"}
    assert list(kept(enrolled)) == ["first", "second"]


def test_blackboard_times_are_in_the_classs_zone(enrolled):
    written(enrolled.root / "nearbayes.toml", 'timezone = "Asia/Shanghai"')
    name = "HW_bob_attempt_2030-03-0{}-20-30-00_distances.py".format
    collect(enrolled, {name(5): "third", name(1): "first"})
    collect(enrolled, {name(2): "second"})
    days = {"first": 1, "second": 2, "third": 5}
    assert kept(enrolled) == {t: datetime(2030, 3, d, 12, 30, tzinfo=UTC) for t, d in days.items()}
    assert submitted(enrolled) == {"bob": "third"}
    stamp = enrolled.root / "submitted/bob/distances/timestamp.txt"
    assert stamp.read_text() == "2030-03-05 12:30:00.000000 UTC"


def test_canvas_lateness_is_shown_and_a_student_cannot_supply_a_time(enrolled):
    files = {"raybob_LATE_1_1_distances.py": "a", "raybob_LATE_1_2_timestamp.txt": "2020-01-01"}
    assert "Canvas says LATE" in collect(enrolled, files)
    assert kept(enrolled) == {"a": None}
    assert "bob (Bob Ray): late, says the LMS" in enrolled("report", "distances")


def test_the_exchange_with_resubmissions_strangers_and_rubbish(enrolled):
    to_exchange(enrolled, "bob", 1, "first")
    assert "1 new" in enrolled("collect", "distances")
    to_exchange(enrolled, "bob", 2, "second")
    to_exchange(enrolled, "guest", 1, "guest's")
    link = to_exchange(enrolled, "00429", 1, "")
    link.unlink()
    link.symlink_to(enrolled.root / "source/distances/distances.ipynb")
    (enrolled.root / "exchange/ml101/inbound/eve+distances+never+x").mkdir()
    output = enrolled("collect", "distances")
    assert submitted(enrolled) == {"bob": "second", "guest": "guest's"}
    assert list(kept(enrolled)) == ["first", "second"]
    for told in ("2 new, 1 updated", "guest: collected, though not", "a link", "eve+distances"):
        assert told in output
    assert "0 new, 0 updated, 3 collected before" in enrolled("collect", "distances")


def test_errors_name_their_cause(enrolled, tmp_path):
    assert "class release knn" in enrolled("collect", "knn", exit_code=2)
    assert "Choose one of" in enrolled("collect", "nope", exit_code=2)
    assert "no file or folder" in enrolled("collect", "distances", tmp_path / "x", exit_code=2)
    own = written(tmp_path / "a.py", "")
    assert "00429" in enrolled("collect", "distances", own, "--student", "429", exit_code=2)


def test_a_folder_from_nbgrader_keeps_its_times_and_others_are_said_to_have_none(enrolled):
    files = {"bob/distances/timestamp.txt": "2030-03-06 12:00:00 UTC", "00429/a.py": ""}
    assert "No hand-in time for 1" in collect(enrolled, files)
    assert "bob (Bob Ray): 24.0 hours late" in enrolled("report", "distances")


def test_a_moodle_worksheet_gives_groups_and_times(enrolled):
    sheet = written(
        enrolled.root / "worksheet.csv",
        "Identifier,ID number,Full name,Group,Grade,Last modified (submission)\n"
        'Participant 1,00429,Ann Lee,Team Red,,"Wednesday, 6 March 2030, 10:00 AM"\n'
        'Participant 2,bob,Bob Ray,Team Red,,"Wednesday, 6 March 2030, 10:00 AM"\n',
    )
    collect(enrolled, {"Team Red_9_assignsubmission_file/distances.py": "ours"}, "--sheet", sheet)
    for student in ("00429", "bob"):
        assert kept(enrolled, student) == {"ours": datetime(2030, 3, 6, 10, tzinfo=UTC)}


def test_a_write_that_fails_is_one_line_and_leaves_no_partial_folder(enrolled):
    blocker = written(enrolled.root / "submitted/bob", "a file, where the folder should be")
    download = written(enrolled.root / "in.zip", zipped({"bob/distances.py": "a"}))
    output = enrolled("collect", "distances", download)
    assert (output.count("Cannot write"), "1 new" in output) == (1, True)
    assert list(enrolled.root.glob("submitted/**/*")) == [blocker]
    blocker.unlink()
    enrolled("log")
    assert submitted(enrolled) == {"bob": "a"}
