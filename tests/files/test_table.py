import csv
import io

import pytest
from classroom.kit import written, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from nearbayes.files.table import read_table
from nearbayes.files.text import decode
from nearbayes.text import UserError

WANTED = {"id": ["Student ID", "学号"], "name": ["Name", "姓名"]}


def read(path):
    table = read_table(path, WANTED)
    return [(table.cell(row, "id"), table.cell(row, "name")) for row in table.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding_below_a_title(tmp_path, separator, encoding):
    text = (
        "机器学习, 2027\r\n\r\n序号/学号/姓名\r\n1/00429/张三\r\n//\r\n序号/学号/姓名\r\n2/7/李四"
    )
    path = written(tmp_path / "a.csv", text.replace("/", separator).encode(encoding))
    assert read(path) == [("00429", "张三"), ("7", "李四")]


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    book = Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [" student_id ", "NAME"], [429, "Ann"], [2021010203.0, "Bo"]):
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [("00429", "Ann"), ("2021010203", "Bo")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"who,what\n1,2\n", "Student ID / 学号"),
        (b'Student ID,Name\n1,"Ann\n2,Bo\n', "opened on line 2"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        (zipped({"a": "b"}), "not a sound .xlsx"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read(written(tmp_path / "a.csv", content))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('ab张,;|\t"\n ', max_size=8), max_size=4), st.sampled_from(",;\t|"))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, names, separator):
    rows = [(str(number), name) for number, name in enumerate(names)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Student ID", "Name"), *rows])
    path = written(tmp_path_factory.getbasetemp() / "round-trip.csv", text.getvalue())
    assert [row.cells for row in read_table(path, WANTED).rows] == rows


@pytest.mark.parametrize("name", ["方超", "王辉", "刘婷", "李洁"])
def test_letters_after_a_chinese_name_do_not_make_it_western(name):
    path = f"{name}_32_assignsubmission_file/knn.py"
    assert decode(path.encode("gbk")) == path


def test_a_formatted_cell_in_the_last_row_and_column_is_no_data(tmp_path):
    book = Workbook()
    for row in (["Student ID", "Name"], [7, "Ann"]):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [("7", "Ann")]
