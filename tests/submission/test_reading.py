import ast

import pytest
from homework import FUNCTIONS, notebook, script, write
from hypothesis import given
from hypothesis import strategies as st
from samples import submission

from nearbayes.course.handout import stub_source
from nearbayes.submission.statements import split
from nearbayes.uploads.folders import Upload, find_uploads, guess_assignment, read_upload

pieces = st.sampled_from(
    [
        *"\n\n ()[]:'\"\\#%!?@=;\t\f\0中",
        "def f",
        "'''",
        "    ",
        "if x",
        "else",
        "%%time",
        "import a",
    ]
)
code = st.lists(pieces).map("".join)


@given(st.binary() | code.map(str.encode), st.sampled_from([".py", ".ipynb"]))
def test_any_bytes_give_statements_or_a_reason(distances, data, suffix):
    work = submission(distances, data, suffix)
    assert not (work.problem and work.statements)
    assert all(work.place(statement.line).en for statement in work.statements)


@given(st.lists(code, max_size=3))
def test_any_cell_leaves_the_others_whole(distances, cells):
    work = submission(distances, notebook(*cells, FUNCTIONS["euclidean"]), ".ipynb")
    (found,) = work.bindings("euclidean")
    assert work.place(found.line).en.endswith(f"cell {len(cells) + 1}, line 1")


@given(st.data())
def test_damage_inside_one_function_spares_the_others(data):
    body = FUNCTIONS["manhattan"]
    at = data.draw(st.integers(len("def manhattan"), len(body) - 2))
    damaged = body[:at] + data.draw(st.sampled_from([*"()[]:'\"=$，", "'''"])) + body[at + 1 :]
    sound = {s.source + "\n" for s in split(script(manhattan=damaged)) if not s.syntax_error}
    assert sound >= set(FUNCTIONS.values()) - {body}


def test_statements_add_up_to_the_whole_program():
    source = "é = 'é'; b = [\n1]\n@f\n\n@g\nclass C: pass\nif a:\n  x = '''\n  \n'''\nelse: y\n"
    rejoined = "\n".join(statement.source for statement in split(source))
    assert ast.dump(ast.parse(rejoined)) == ast.dump(ast.parse(source))


def test_a_string_under_the_main_guard_keeps_its_spaces():
    (statement,) = split("if __name__ == '__main__':\n  x = ['''a\n  b''',\n  2]")
    exec(statement.source, names := {})
    assert names["x"] == ["a\n  b", 2]


@pytest.mark.parametrize(
    ("files", "picked", "noted"),
    [
        (["distances.py"], "distances.py", ""),
        (["distances (1).py"], "distances (1).py", "usual name"),
        (["hw/week 1/DISTANCES-final.PY"], "hw/week 1/DISTANCES-final.PY", "usual name"),
        (["作业.py"], "作业.py", "usual name"),
        (
            ["distances.py", "._distances.py", "__MACOSX/distances.py", "distances.py~"],
            "distances.py",
            "",
        ),
        (["distances.py", ".ipynb_checkpoints/distances.py"], "distances.py", ""),
        (["distances.py", "distances_old.py"], "distances.py", "not distances_old.py"),
        (["distances (2).py", "distances (10).py"], "distances (10).py", "not distances (2).py"),
    ],
)
def test_which_file_is_graded(distances, tmp_path, files, picked, noted):
    write(tmp_path, {**dict.fromkeys(files, script()), "notes.py": "x = 1"})
    work = read_upload(Upload("s", tmp_path), distances)
    assert work.file == picked
    assert noted in work.notes[0].en if noted else not work.notes


def test_work_beats_an_untouched_stub(course, distances, tmp_path):
    stub = stub_source(course, distances, "en")
    write(tmp_path, {"distances.py": stub, "mine.ipynb": notebook(script())})
    assert read_upload(Upload("s", tmp_path), distances).file == "mine.ipynb"


def test_a_file_that_only_imports_the_tasks_is_not_the_work(distances, tmp_path):
    imports = f"from mine import {', '.join(FUNCTIONS)}"
    write(tmp_path, {"distances.py": imports, "#1 mine.py.txt": script()})
    assert read_upload(Upload("s", tmp_path), distances).file == "#1 mine.py.txt"


@pytest.mark.parametrize(
    ("imports", "picked"),
    [
        ("from a import euclidean\nfrom parts.b import *", "distances.py"),
        ("from a import euclidean\nfrom parts.b import manhattan", "parts/b.py"),
    ],
)
def test_a_file_that_joins_the_most_tasks_is_the_work(distances, tmp_path, imports, picked):
    first, *rest = FUNCTIONS.values()
    files = {"distances.py": imports, "a.py": first, "parts/b.py": "".join(rest)}
    assert read_upload(Upload("s", write(tmp_path, files)), distances).file == picked


def test_a_loose_file_of_the_wrong_type_still_gets_a_report(distances, tmp_path):
    names = ("amy.py", "cat.docx", "dan.py.txt", "README.txt", "roster.csv")
    uploads = find_uploads(write(tmp_path, dict.fromkeys(names, script())), distances)
    readable = {u.student: not read_upload(u, distances).problem for u in uploads}
    assert readable == {"amy": True, "cat": False, "dan": True}


def test_a_link_to_the_solution_is_not_followed(course, distances, tmp_path):
    write(tmp_path, {"alice/distances.py": script(), "bob/essay.docx": ""})
    for link in ("bob/distances.py", "carol.py"):
        (tmp_path / link).symlink_to(course.solution_path("distances"))
    _, bob, carol = (read_upload(upload, distances) for upload in find_uploads(tmp_path, distances))
    assert "essay.docx" in bob.problem.en
    assert "a link" in carol.problem.en


def test_ids_stay_verbatim_and_distinct(distances, tmp_path):
    folders = ["00429", "429", "1e5", "张 三", "a.b", "env", "[red]x"]
    files = {f"{name}/distances.py": "" for name in folders}
    write(tmp_path, {**files, "429.py": "", "eve.py": "", ".DS_Store": "", ".git/x.py": ""})
    students = [upload.student for upload in find_uploads(tmp_path, distances)]
    assert students == sorted([*folders, "429.py", "eve"])


def test_a_files_assignment_is_told_by_its_tasks(course, tmp_path):
    write(tmp_path, {"homework.py": script(), "KNN (1).ipynb": ""})
    assert guess_assignment(tmp_path / "homework.py", course).name == "distances"
    assert guess_assignment(tmp_path / "KNN (1).ipynb", course).name == "knn"
