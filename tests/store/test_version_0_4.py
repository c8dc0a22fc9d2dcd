"""What version 0.4 stored opens with nothing lost, and no score or total moves."""

import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from classroom.kit import Instructor
from web.in_process import ClassSite, Client
from web.served import words


def test_a_class_keeps_its_totals_papers_and_open_banks(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "frozen/0.4.zip") as archive:
        archive.extractall(tmp_path)
    run = Instructor(tmp_path / "class")
    run("export", "--total", "-o", tmp_path / "now.csv")
    assert (tmp_path / "now.csv").read_bytes() == (tmp_path / "grades.csv").read_bytes()
    assert "moved" not in run("grade", "quiz-exam")
    bob = Client(ClassSite(run.root).app, json.loads((tmp_path / "tokens.json").read_text())["bob"])
    assert bob.get("/quizzes/drill/pick?round=1&seed=1").is_success
    run("release", "quiz-exam", "--minutes", 0.001)  # nobody knows when this paper began
    assert "2 of 3" in words(bob.page("/graded/exam"), "#saved")
    run("release", "quiz-exam", "--closes", datetime.now(UTC).isoformat())
    assert words(bob.page("/graded/exam"), "#score") == "2 / 3"
    assert "Right: 1 of" in run("key", "quiz-exam", "pick") + run("key", "quiz-exam", "add")
