import json
import resource
import signal

import pytest
from homework import script, write
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.files.notebook import read_notebook
from nearbayes.files.text import decode
from nearbayes.files.write import write_file
from nearbayes.submission.pick import read_files
from nearbayes.text import UserError
from nearbayes.uploads.folders import files_of_learner, find_uploads, read_upload

WESTERN = "Müller Noël Özil João Strauß Jääskeläinen O’Brien Peña Søren Hélène Çelik".split()  # noqa: SIM905
CHINESE = "张三 王珺 黄喆 孙玥 欧阳娜娜 陳大文 阿依古丽·买买提 刘䶮".split()  # noqa: SIM905


@pytest.mark.parametrize("rows", [0, 300])
def test_one_unusual_name_in_a_list_of_any_length(rows):
    plain = "7,Ann Lee\r\n" * rows
    for names, legacy in ((WESTERN, "cp1252"), (CHINESE, "gb18030")):
        for name in names:
            text = f"id,name\r\n{plain}1,{name}\r\n{plain * 2}"
            for encoding in (legacy, "utf-8", "utf-8-sig", "utf-16", "utf-32"):
                assert decode(text.encode(encoding)) == text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.binary())
def test_any_bytes_are_text(data):
    assert decode(b"id," + data).startswith("id,")


def test_a_notebook_keeps_its_metadata_and_may_hold_nan():
    output = {"output_type": "display_data", "data": {"application/json": [float("nan")]}}
    cells = [{"source": ["a\r\n", "b"], "metadata": {"k": 1}, "outputs": [output]}, {"metadata": 3}]
    notebook = read_notebook(json.dumps({"cells": cells, "metadata": {"m": 2}}).encode())
    assert [(cell.text, cell.metadata) for cell in notebook.cells] == [("a\nb", {"k": 1}), ("", {})]
    assert notebook.cells[0].outputs[0]["data"] == {"application/json": [None]}
    assert notebook.metadata == {"m": 2}


def test_nbformat_3():
    cells = [{"cell_type": "heading", "source": "T"}, {"cell_type": "code", "input": ["x = 1"]}]
    notebook = read_notebook(json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))
    assert [(c.cell_type, c.text) for c in notebook.cells] == [("markdown", "T"), ("code", "x = 1")]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cells": [', '{"worksheets": 3}', "[" * 10**5], ids=len
)
def test_anything_else_is_no_notebook(text):
    with pytest.raises(ValueError):
        read_notebook(text)


def test_a_write_that_is_cut_short_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "new" / "grades.csv"
    write_file(path, b"old")
    write_file(path, b"old", private=True)
    assert path.stat().st_mode & 0o777 == 0o600
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, before[1]))
    try:
        with pytest.raises(UserError, match=r"^Cannot write .*grades.csv: File too large.$"):
            write_file(path, b"much longer than the limit")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [(p, p.read_bytes()) for p in path.parent.iterdir()] == [(path, b"old")]


def test_files_come_along_by_safe_paths_from_the_graded_files_folder(distances):
    paths = ["hw/util.py", "hw/data/a.csv", "hw/util.py/x", "hw/../up.py", "hw//b", "other/c.py"]
    files = {"hw/distances.py": script().encode(), **dict.fromkeys(paths, b"")}
    work = read_files("ann", files, distances)
    assert (work.file, set(work.files)) == ("hw/distances.py", {"util.py", "data/a.csv"})


def test_a_lone_file_brings_its_own_modules_and_never_a_classmates_work(distances, tmp_path):
    named = "'data/a.csv', '../up.txt', 'cy/distances.py'"
    code = f"import util, bob, link\nFILES = {named}\n{script()}"
    others = ["deep/__init__.py", "unused.py", "data/a.csv", "data/b.csv"]
    folder = write(
        tmp_path / "class",
        {
            **dict.fromkeys(("distances.py", "ann.py"), code),
            **dict.fromkeys(("bob.py", "cy/distances.py"), script()),
            **dict.fromkeys(others, ""),
            "util.py": "from deep import x",
        },
    )
    (folder / "link.py").symlink_to(write(tmp_path, {"up.txt": ""}) / "up.txt")
    modules = {"util.py", "deep/__init__.py"}

    def beside(path, student):
        uploads = {upload.student: upload for upload in find_uploads(path, distances)}
        return set(read_upload(uploads[student], distances).files)

    assert set(files_of_learner(folder / "ann.py", distances)) == {"ann.py", "data/a.csv", *modules}
    assert beside(folder / "distances.py", "class") == modules
    assert beside(folder / "ann.py", "ann") == beside(folder, "ann") == set()
