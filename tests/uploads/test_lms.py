import io
import stat
import subprocess
import sys
import zipfile

import pytest
from classroom.kit import DISTANCES, gbk_zipped, written, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.files import walk
from nearbayes.text import UserError
from nearbayes.uploads import archive
from nearbayes.uploads.folders import read_upload
from nearbayes.uploads.lms import opened_uploads

A, B, OLD = (f"def euclidean(x, y):\n    return {n}\n" for n in (1, 2, 3))
ATTEMPT = "HW_1_{}_attempt_2030-03-0{}-10-00-00"
DOWNLOADS = {
    "canvas": (
        {
            "leeann_11_900_distances.py": OLD,
            "leeann_11_1000_distances-1.py": A,
            "raybob_LATE_12_901_my_work.py": B,
        },
        {"leeann_11": A, "raybob_12": B},
    ),
    "anonymous canvas": (
        {"anon_aB3x_900_distances.py": A, "LATE_anon_12_901_distances.py": B},
        {"anon_aB3x": A, "anon_12": B},
    ),
    "moodle": (
        {
            "Ann Lee_7_assignsubmission_file/distances.py": A,
            "Ann Lee_7_assignsubmission_onlinetext/onlinetext.html": "hello",
            "张三_8_assignsubmission_file_/work.zip": zipped({"hw/distances.py": B}),
        },
        {"Ann Lee_7": A, "张三_8": B},
    ),
    "flat moodle": (
        {
            "Participant_7_assignsubmission_file_distances.py": A,
            "Participant_8_assignsubmission_file_a_1_2_b.py": B,
        },
        {"Participant_7": A, "Participant_8": B},
    ),
    "blackboard": (
        {
            ATTEMPT.format("a_lee", 1) + "_distances.py": OLD,
            ATTEMPT.format("a_lee", 2) + "_distances.py": A,
            ATTEMPT.format("a_lee", 2) + ".txt": "receipt",
            ATTEMPT.format("00429", 1) + "_distances.py": B,
        },
        {"a_lee": A, "00429": B},
    ),
    "学习通": (
        {
            "00429-张三.zip": gbk_zipped({"作业.py": A}),
            "2021-李四.zip": zipped({"distances.py": B}),
        },
        {"00429": A, "2021": B},
    ),
    "plain": (
        {"00429/distances.py": A, "bob.py": B, "readme.txt": "", "__MACOSX/._bob.py": ""},
        {"00429": A, "bob": B},
    ),
    "plain, one odd name": (
        {"s_1_2_x.py": A, "bob.zip": zipped({"distances.py": B}), "2021-张三/distances.py": B},
        {"s_1_2_x": A, "bob": B, "2021-张三": B},
    ),
}


def opened(path):
    with opened_uploads(path, DISTANCES) as uploads:
        return {upload.student: read_upload(upload, DISTANCES) for upload in uploads}


def sources(path):
    return {student: submission.source for student, submission in opened(path).items()}


@pytest.mark.parametrize("system", DOWNLOADS)
def test_a_download_reads_alike_zipped_wrapped_and_unzipped(tmp_path, system):
    files, expected = DOWNLOADS[system]
    for name, content in files.items():
        written(tmp_path / "unzipped" / name, content)
    wrapped = {f"submissions/{name}": content for name, content in files.items()}
    assert sources(tmp_path / "unzipped") == expected
    assert sources(written(tmp_path / "a.zip", zipped(files))) == expected
    assert sources(written(tmp_path / "b.ZIP", gbk_zipped(wrapped))) == expected
    wrapped = {f"distances/{name}": content for name, content in files.items()}
    assert sources(written(tmp_path / "c.zip", zipped(wrapped))) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"distances.py": A},
        {"distances.py": A, "util.py": ""},
        {"distances.py": A, "mine/util.py": ""},
        {"distances.py": A, "data/points.csv": ""},
        {"distances/distances.py": A},
        {"ann/distances.py": A},
    ],
)
def test_one_students_zip_is_one_submission(tmp_path, files):
    assert sources(written(tmp_path / "ann.zip", zipped(files))) == {"ann": A}


@pytest.mark.parametrize(
    "files",
    [
        {"ann/ann_2027_1_distances.py": "ann"},
        {"ann/2021001-张三.zip": "ann"},
        {ATTEMPT.format("bob", 1) + "_x/distances.py": ATTEMPT.format("bob", 1) + "_x"},
        {f"cs_2027_{n}_distances.py": f"cs_2027_{n}_distances" for n in (101, 102)},
        {f"cs_2027_0{n}_{n}.py": f"cs_2027_0{n}_{n}" for n in (1, 2)},
        {f"{name}_2027_1_hw.py": f"{name}_2027_1_hw" for name in ("ann", "bob")},
        {f"{name}.zip": name for name in ("2027-ann", "2027-bob")},
        {f"{name}.zip": name for name in ("s1-final", "s2-final")},
    ],
)
def test_a_plain_folder_is_not_taken_for_a_download(tmp_path, files):
    for name in files:
        written(tmp_path / name, zipped({"distances.py": A}) if name.endswith(".zip") else A)
    assert sources(tmp_path) == dict.fromkeys(files.values(), A)


def test_one_students_zip_changes_nothing_for_the_others(tmp_path):
    for name in ("node_modules/distances.py", " a\\b: /distances.py", "bob.py", "bob/distances.py"):
        written(tmp_path / name, A)
    (tmp_path / "empty").mkdir()
    before = sources(tmp_path)
    assert before.keys() == {"node_modules", " a\\b: ", "bob.py", "bob", "empty"}
    written(tmp_path / "cy/work.zip", zipped({"distances.py": B}))
    assert sources(tmp_path) == {**before, "cy": B}


@pytest.mark.parametrize(
    "files",
    [
        {"ann/backup.zip": zipped({"distances.py": OLD}), "ann/distances.py": A},
        {"ann/v1.zip": zipped({"distances.py": OLD}), "ann/v2.zip": zipped({"distances.py": A})},
        {"ann_1_8_distances.py": OLD, "ann_1_9_distances-1.py": A},
    ],
)
def test_of_two_files_with_one_name_the_other_is_kept_and_named(tmp_path, files):
    work, _ = opened(written(tmp_path / "a.zip", zipped({**files, "bob_2_7_a.py": B}))).values()
    assert work.source == A
    assert ", not " in work.notes[0].en


def test_a_file_added_to_a_download_hides_nobodys_work(tmp_path):
    files = {"ann_1_8_a.py": A, "bob_2_9_a.py": A, "bob_2.py": B}
    found = sources(written(tmp_path / "a.zip", zipped(files)))
    assert found == {"ann_1": A, "bob_2_9_a.py": A, "bob_2.py": B}


def test_a_lone_file_and_a_plain_folder_are_read_in_place(tmp_path):
    file = written(tmp_path / "ann" / "distances.py", A)
    for path, place in ((file, file), (tmp_path, file.parent)):
        with opened_uploads(path, DISTANCES) as uploads:
            assert [(upload.student, upload.path) for upload in uploads] == [("ann", place)]


def test_a_bad_entry_costs_only_its_student(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 5000)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as zip_file:
        link = zipfile.ZipInfo("link/distances.py")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        zip_file.writestr(link, "../good/distances.py")
        zip_file.writestr("good/distances.py", A)
        zip_file.writestr("big/distances.py", "#" * 5001)
        zip_file.writestr("damaged/distances.py", "# checksummed")
        zip_file.writestr("odd/distances.py", B, zipfile.ZIP_BZIP2)
        zip_file.writestr("nested.zip", "not a zip")
        zip_file.writestr("climber/../../../escaped.py", B)
        zip_file.writestr("clash/distances.py", B)
        zip_file.writestr("clash/distances.py/inner.py", B)
        for number in range(archive.MAX_STUDENT_FILES + 20):
            zip_file.writestr(f"hoarder/{number}.csv", "")
        zip_file.writestr("hoarder/work/distances.py", B)
    found = opened(written(tmp_path / "a.zip", data.getvalue().replace(b"summed", b"SUMMED")))
    assert {s: work.source for s, work in found.items() if work.source} == {
        "good": A,
        "clash": B,
        "hoarder": B,
    }
    causes = {"link": "a link", "big": "larger", "damaged": "damaged", "nested": "damaged"}
    for student, cause in {
        **causes,
        "odd": "oddly",
        "climber": "not allowed",
        "hoarder": "200 files",
    }.items():
        assert cause in found[student].notes[0].en
    assert len(found["hoarder"].notes) < 10


def test_limits_on_a_whole_download(tmp_path, monkeypatch):
    path = written(tmp_path / "a.zip", zipped({"a.py": A, "b.py": B}))
    monkeypatch.setattr(archive, "MAX_CLASS_BYTES", len(A) + 1)
    with pytest.raises(UserError, match="unpack to more than"):
        opened(path)
    monkeypatch.setattr(walk, "MAX_ZIP_ENTRIES", 1)
    with pytest.raises(UserError, match="more than 1 files"):
        opened(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"<html>", "not a sound zip"), (zipped({"a.txt": ""}), "no submissions")],
)
def test_a_useless_zip_is_one_clear_error(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        opened(written(tmp_path / "a.zip", content))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["..", "/", "\\", "a", ".", " ", "C:", "b.py"]), max_size=6))
def test_no_name_leads_out_of_the_destination(tmp_path_factory, pieces):
    root = tmp_path_factory.mktemp("names")
    destination = root.joinpath(*"123456")
    with walk.listed(written(root / "a.zip", zipped({"".join(pieces) + "x": ""}))) as entries:
        archive.read_entries(entries).write(destination)
    outside = [p for p in root.rglob("*") if p.is_file() and not p.is_relative_to(destination)]
    assert outside == [root / "a.zip"]


def test_reading_downloads_and_showing_help_need_no_nbgrader(tmp_path):
    program = (
        "import sys; sys.modules['nbgrader'] = None\n"
        "import nearbayes.uploads.lms\n"
        "from nearbayes.classroom import folder\n"
        "from nearbayes.adapters import gradescope\n"
        "from nearbayes.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "--lang", "en", "class", "init", tmp_path / "new"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "pip install '.[nbgrader]'" in result.stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("names", "readable"),
    [
        (["a.py", "b.py.txt", "c.docx", "README.txt"], {"a": True, "b": True, "c": False}),
        (["a.py", "a.pdf", "b/distances.py", "marks.csv"], {"a": True, "b": True}),
        (["distances.py", "a.py", "b/distances.py"], {"distances": True, "a": True, "b": True}),
        (["distances.py", "distances_old.py", "report.pdf", "data/x.csv"], {"class": True}),
        (["a.py", "a/distances.py", "b.txt"], {"a.py": True, "a": True, "b": False}),
    ],
)
def test_a_flat_zip_reads_as_its_folder_does(tmp_path, names, readable):
    for name in names:
        written(tmp_path / "class" / name, A)
    found = opened(written(tmp_path / "class.zip", zipped(dict.fromkeys(names, A))))
    assert {student: not work.problem for student, work in found.items()} == readable
    assert found == opened(tmp_path / "class")
