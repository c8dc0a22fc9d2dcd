"""The whole cycle, with the real `nbgrader` command."""

import csv
import json
import os
import sys
from pathlib import Path

from adapters.nbgrader.command import run_nbgrader
from classroom.kit import (
    COURSE,
    FULL,
    POINTS,
    RIGHT,
    WITHOUT_MANHATTAN,
    Instructor,
    solved,
    written,
)


def answer(notebook, task):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == task)


def damaged_copies(release):
    """Each student's notebook text, and the score that it deserves."""
    duplicated, deleted, forged = (solved(release) for _ in range(3))
    duplicated["cells"] += duplicated["cells"][-2:]
    for cell in ("manhattan", "test_manhattan"):
        deleted["cells"].remove(answer(deleted, cell))
    answer(forged, "manhattan")["source"] = "def manhattan(x, y):\n    return -1.0"
    answer(forged, "test_manhattan").update(source="", metadata={"nbgrader": "rubbish"})
    return {
        "duplicated": (json.dumps(duplicated), FULL),
        "deleted": (json.dumps(deleted), WITHOUT_MANHATTAN),
        "forged": (json.dumps(forged), WITHOUT_MANHATTAN),
        "corrupt": (json.dumps(duplicated)[:500], 0),
    }


def test_stock_commands_from_release_to_export(tmp_path):
    root, home = tmp_path / "ml101", tmp_path / "student"
    ours = Instructor(root)
    ours("init", root, "--late-penalty", 10)
    scripts = Path(sys.executable).parent
    env = {
        **os.environ,
        "PATH": f"{scripts}:{os.defpath}",
        "JUPYTER_DATA_DIR": str(tmp_path / "jupyter"),
    }
    config = f"c.CourseDirectory.course_id = 'ml101'\nc.Exchange.root = {str(root / 'exchange')!r}"
    written(home / "nbgrader_config.py", config)

    def nbgrader(*arguments, cwd=root):
        return run_nbgrader(arguments, cwd, env)

    nbgrader("generate_assignment", "distances")
    nbgrader("release_assignment", "distances")
    nbgrader("fetch_assignment", "distances", cwd=home)
    own = home / "distances/distances.ipynb"
    notebook = solved(own)
    answer(notebook, "manhattan")["source"] = "def manhattan(x, y):\n    return -1.0"
    written(own, json.dumps(notebook))
    assert "VALIDATION FAILED ON 1 CELL" in nbgrader("validate", own, cwd=home)
    nbgrader("submit", "distances", "--student", "ann", cwd=home)
    nbgrader("collect", "distances")

    release = root / "release/distances/distances.ipynb"
    damaged = damaged_copies(release)
    for student, (text, _) in damaged.items():
        written(root / f"submitted/{student}/distances/distances.ipynb", text)
    # And these are late, one of them with an extension and a renamed notebook.
    ours("release", "distances", "--due", "2999-01-01 UTC")
    ours("roster", written(tmp_path / "roster.csv", "id\nlate\nrenamed"))
    ours("extend", "distances", "renamed", "--days", 1)
    for student, name in (("late", "distances.ipynb"), ("renamed", "distances (1).ipynb")):
        ours.hand_in(student, json.dumps(solved(release)), at="2999-01-02 12:00 UTC", name=name)

    ours("collect", "distances", written(tmp_path / "script.py", RIGHT), "--enrol")

    nbgrader("autograde", "distances")
    ours("mark", "distances", "ann", "manhattan", "-m", "See me")
    nbgrader("generate_feedback", "distances")
    nbgrader("release_feedback", "distances")
    nbgrader("fetch_feedback", "distances", "--student", "ann", cwd=home)
    nbgrader("export", "--to", "stock.csv")

    expected = {student: score for student, (_, score) in damaged.items()}
    expected |= {"ann": WITHOUT_MANHATTAN, "late": FULL * 0.9, "renamed": FULL, "script": FULL}
    with (root / "stock.csv").open() as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == expected
    [page] = home.glob("distances/feedback/*/distances.html")
    for part in (f"Score: {WITHOUT_MANHATTAN:.1f} / {FULL:.1f}", "returned</span> -1.0", "See me"):
        assert part in page.read_text(encoding="utf-8")

    assert "0 graded, 8 unchanged" in ours("grade", "distances")
    assert ours.scores() == expected
    assert "returned: 8" in ours("return", "distances")

    assert "_gaps" not in release.read_text()
    secrets = [(root / "private/seed.txt").read_text().strip(), "BEGIN SOLUTION"]
    graders = COURSE.grader_path("distances").read_text().splitlines()
    secrets += [
        line.removeprefix("def ").partition("(")[0]
        for line in graders
        if line.startswith("def test_")
    ]
    secrets = set(secrets) - {f"test_{task}" for task in POINTS}
    public = [
        page,
        *root.glob("release/**/*"),
        *root.glob("feedback/**/*"),
        *root.glob("exchange/**/*"),
    ]
    for path in filter(Path.is_file, public):
        text = path.read_text(encoding="utf-8")
        assert not [secret for secret in secrets if secret in text], path
