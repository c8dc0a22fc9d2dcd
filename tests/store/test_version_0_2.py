"""What version 0.2 stored opens with nothing lost."""

import json
import zipfile
from pathlib import Path

import pytest
from classroom.kit import Instructor, without_new_columns
from click.testing import CliRunner

from nearbayes.cli.main import nearbayes


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "frozen/0.2.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_class_exports_the_same_sheet_before_and_after_regrading(old):
    run, sheet = Instructor(old / "class"), old / "now.csv"
    for _ in range(2):
        run("export", "-o", sheet)
        assert without_new_columns(sheet) == (old / "grades.csv").read_bytes()
        assert "moved" not in run("grade", "sums", "--force", "--jobs", 1)
    assert "Explain it." in (run.root / "feedback/cy/sums/sums.html").read_text()


def test_a_learner_keeps_their_progress(old):
    command = ["--course", str(old / "course"), "progress", "--json"]
    result = CliRunner(env={"NEARBAYES_HOME": str(old / "home")}).invoke(nearbayes, command)
    before, now = json.loads((old / "progress.json").read_text()), json.loads(result.stdout)
    assert {key: now[key] for key in before} == before
