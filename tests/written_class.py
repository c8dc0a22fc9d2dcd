"""A synthetic class whose `distances` has the written question `why`, worth 3 points."""

import base64
import json
import shutil
from functools import cache

from classroom.kit import COURSE, DUE, RIGHT, Instructor, solved, written

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
BUNDLE = {"image/png": base64.b64encode(PNG).decode()}
QUESTION = """\
  - name: why
    points: 3
    manual: true
    prompt:
      en: Why is $d_1 \\ge d_2$?
      zh: 为什么 $d_1 \\ge d_2$？
"""


def make_course(root, question=QUESTION):
    shutil.copytree(COURSE.root / "graders", root / "graders")
    for path in ("solutions/distances.py", "assignments/distances.py"):
        written(root / path, (COURSE.root / path).read_bytes())
    settings = COURSE.settings_path("distances").read_text(encoding="utf-8")
    written(root / "assignments/distances.yaml", settings + question)
    return root


def new_class(tmp_path_factory):
    return Instructor(
        shutil.copytree(
            _template(tmp_path_factory.getbasetemp() / "written"),
            tmp_path_factory.mktemp("c") / "c",
        )
    )


@cache
def _template(root):
    from nearbayes.adapters.nbgrader.creation import init_class

    run = Instructor(root / "class")
    init_class(run.root, make_course(root / "course"), "en", late_percent=10)
    roster = "Student ID,Name\nann,Ann Lee\nbob,Bob Ray\n00429,张三\n"
    run("roster", written(root / "roster.csv", roster))
    run("release", "distances", "--due", DUE)
    return run.root


def notebook_with(run, answer=None, code=RIGHT, below=(), **fields):
    """The released notebook with this answer, and with `code` in place of the stubs if given."""
    path = run.root / "release/distances/distances.ipynb"
    whole = solved(path, code) if code else json.loads(path.read_text(encoding="utf-8"))
    whole["cells"][-1] |= fields | ({"source": answer} if answer else {})
    whole["cells"] += below
    return json.dumps(whole)


def save_answer(run, student, text, *pictures):
    from nearbayes.adapters.nbgrader.mirror.sync import open_class
    from nearbayes.classroom import answers
    from nearbayes.classroom.folder import ClassFolder
    from nearbayes.store.records import now
    from nearbayes.submission.notebooks.answers import Written

    with open_class(ClassFolder(run.root), "distances") as book:
        answers.save_answer(book, "distances", student, "why", Written(text, pictures), now())
