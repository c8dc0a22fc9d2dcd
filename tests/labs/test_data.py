"""Labelled texts as people save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.course import Course, run_module
from nearbayes.text import UserError

read_dataset = run_module(Course().root / "labs/data/posts.py").read

CLEAN = (["火箭 launch", "orbit", "goal, late", "进球"], ["space", "space", "sport", "sport"])


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (
            'text,target\n火箭 launch,space\norbit,space\n"goal, late",sport\n进球,sport',
            "utf-8-sig",
        ),
        (
            "Posts\r\n\r\nTarget;id;TEXT\r\nspace;1;火箭 launch\r\nＳpace ;2;ｏrbit\r\n;;\r\n"
            "sport;3;goal, late\r\nsport;4;\r\nsport;5;进球\r\n",
            "gbk",
        ),
        (
            "文本\t标签\n火箭 launch\tspace\norbit\tspace\ngoal, late\tsport\n进球\tsport\n",
            "utf-16",
        ),
    ],
)
def test_a_table(tmp_path, content, encoding):
    (path := tmp_path / "posts.csv").write_bytes(content.encode(encoding))
    assert read_dataset(path) == CLEAN


def test_a_folder_with_litter(tmp_path):
    files = {
        "space/1": "火箭 launch",
        "space/old/2.txt": "orbit",
        "sport/a": "goal, late",
        "sport/b": "进球",
    }
    files |= dict.fromkeys(["README", "space/.DS_Store", ".git/HEAD", "sport/Thumbs.db"], "litter")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode("gbk"))
    assert read_dataset(tmp_path) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,author\na,b\n", "no header row has these columns.*target"),
        ("text,target\na,x\nb,x\nc,lonely\n", "only one for 'lonely'"),
        ("text,target\na,x\nb,x\n", "at least two topics"),
        ("text,target\na,x\nb,\n", "line 3 has a text but no target"),
        ("text,target\nwell, well,x\n", "line 2 has more cells than the header"),
        ("text,target\n" + "".join(f"x,{n}\n" for n in range(201)), "swapped"),
    ],
    ids=range(6),
)
def test_unusable_data_names_the_cause(tmp_path, content, cause):
    (path := tmp_path / "posts.csv").write_text(content)
    with pytest.raises(UserError, match=cause):
        read_dataset(path)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text('ab,;"\n 火', min_size=1).map("<{}>".format), min_size=2, max_size=5))
def test_any_quoted_text_survives(tmp_path_factory, texts):
    rows, sheet = [(text, topic) for topic in "xy" for text in texts], io.StringIO()
    csv.writer(sheet).writerows([("text", "target"), *rows])
    (path := tmp_path_factory.getbasetemp() / "quoted.csv").write_bytes(sheet.getvalue().encode())
    assert list(zip(*read_dataset(path), strict=True)) == rows
