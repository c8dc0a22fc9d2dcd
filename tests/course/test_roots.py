import pytest

from nearbayes.course import Course
from nearbayes.text import Text, UserError


def own_course(root, name, title="Mine", hints="[]"):
    (root / "assignments").mkdir()
    settings = f"title: {title}\ntasks:\n- {{name: f, points: 1, hints: {hints}}}\n"
    (root / "assignments" / f"{name}.yaml").write_text(settings, encoding="utf-8")
    return root


def test_an_own_course_follows_the_built_in_one(tmp_path):
    course = Course(None, own_course(tmp_path, "extra"))
    assert list(course.assignments) == [*Course().assignments, "extra"]
    assert course.solution_path("extra") == tmp_path / "solutions/extra.py"
    assert course.solution_path("knn") == Course().solution_path("knn")


def test_the_later_folder_wins_and_pytest_wins_over_notebooks(tmp_path):
    (tmp_path / "source/kdtree").mkdir(parents=True)
    (tmp_path / "source/kdtree/kdtree.ipynb").write_text("{}")
    course = Course(None, own_course(tmp_path, "knn"))
    assert course.assignment("knn").task_names == ("f",)
    assert course.assignment("kdtree") == Course().assignment("kdtree")


def test_text_falls_back_to_what_there_is(tmp_path):
    own_course(tmp_path, "a", "{zh: 均值}", "[One, {en: Two}, {de: Drei}, {en: Four, zh: 四}]")
    assignment = Course(tmp_path).assignment("a")
    assert assignment.title == Text("均值", "均值")
    assert [hint.zh for hint in assignment.tasks[0].hints] == ["One", "Two", "Drei", "四"]


def test_a_key_that_is_no_language_is_refused(tmp_path):
    with pytest.raises(UserError, match="title"):
        Course(own_course(tmp_path, "a", "{en: Mean, median}")).assignment("a")


def test_handout_files_leave_out_what_tools_drop_there(tmp_path):
    folder = own_course(tmp_path, "a") / "assignments/a"
    for name in ("data/x.csv", "util.py", ".DS_Store", "__pycache__/util.pyc"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"1")
    assert Course(tmp_path).handout_files("a") == {"data/x.csv": b"1", "util.py": b"1"}
