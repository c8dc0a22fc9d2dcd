import pytest
from classroom.kit import written
from openpyxl import Workbook

from nearbayes.adapters.nbgrader.mirror.sync import open_record
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.people import Person

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section
,,,,
    Points Possible,,,,
"Lee, Ann",11,00429,alee,A
"Ray, Bob",12,,bob,A
"Student, Test",13,,9f3c,A
"""


def load(run, text, *options, exit_code=0):
    return run("roster", written(run.root / "in.csv", text), *options, exit_code=exit_code)


def people(run):
    with open_record(ClassFolder(run.root)) as book:
        return list(book.people().values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "点名册\n\n序号;学号;姓名\n1;00429;张 三\n;合计;\n".encode("gbk"),
            Person("00429", "", "张三"),
        ),
        ('Surname,Given name,Student No.\nLee,Ann,"=""00429"""\n', Person("00429", "Ann", "Lee")),
        ("教师,王,邮箱,w@example.edu\n学号,姓名\n7,张三\n共1人,\n", Person("7", "", "张三")),
        ("id\n'00429\n00429\n", Person("00429")),
        ("ID,Student ID,Name\n1,４２９.0,Ann Lee\n2,,No Id\n", Person("429", "Ann", "Lee")),
        (
            "Identifier,Full name,Email address\nParticipant 7,Ann Lee,ann@example.edu\n",
            Person("ann", "Ann", "Lee", "ann@example.edu", "7"),
        ),
    ],
)
def test_sheets_as_they_come(empty, text, expected):
    load(empty, text)
    assert people(empty) == [expected]


def test_canvas_adds_its_numbers_and_keeps_what_was_known(enrolled):
    assert "0 added, 2 already" in load(enrolled, CANVAS)
    assert people(enrolled) == [
        Person("00429", "Ann", "Lee", "ann@example.edu", "11", "alee", "A"),
        Person("2021003", "", "张三"),
        Person("bob", "Bob", "Ray", "", "12", "bob", "A"),
    ]
    assert "2021003 (张三)" in enrolled("roster")


def test_unread_sheets_and_a_second_id_for_one_name_are_reported(enrolled):
    book = Workbook()
    for sheet, student in ((book.active, "alee"), (book.create_sheet(), "other")):
        sheet.append(["学号", "姓名"])
        sheet.append([student, "Ann Lee"])
    book.save(enrolled.root / "r.xlsx")
    output = enrolled("roster", enrolled.root / "r.xlsx")
    assert "1 more of its sheets" in output
    assert "alee (Ann Lee) was added, though 00429" in output


def test_the_id_column_can_be_chosen(empty):
    load(empty, CANVAS, "--id-column", "SIS Login ID")
    assert [person.id for person in people(empty)] == ["alee", "bob"]


def test_lookalikes_in_one_file_are_kept_apart_and_reported(empty):
    output = load(empty, "id\n00429\n429\nAbc\nabc\n")
    assert "00429 and 429 differ" in output
    assert "Abc and abc differ" in output
    assert len(people(empty)) == 4


def test_lookalikes_of_known_students_need_consent(enrolled):
    text = "id,name\n429,Ann Lee\nnew,New One\n"
    assert "429 (Ann Lee) and 00429 (Ann Lee)" in load(enrolled, text, exit_code=2)
    assert len(people(enrolled)) == 3
    load(enrolled, text, "--distinct")
    assert len(people(enrolled)) == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Ann\n2.02101E+11,Bob\n", "line 3: a spreadsheet has rounded"),
        ("id,name\n1,Ann\n1,Bob\n", "belongs to both"),
        ("学号,姓名,学号,姓名\n1,张三,2,李四\n", "more than one column headed '学号'"),
        ("name\nAnn\n", "no header row"),
        ("id,name\n", "no students"),
    ],
)
def test_a_bad_roster_changes_nothing(empty, text, cause):
    assert cause in load(empty, text, exit_code=2)
    assert people(empty) == []


def test_an_id_that_cannot_name_a_folder_is_reported(empty):
    output = load(empty, "id\n../up\na*\nfine\n---\n")
    assert "line 2" in output
    assert "line 3" in output
    assert people(empty) == [Person("fine")]
