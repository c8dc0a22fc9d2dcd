"""The manual's `sh` blocks run as written, its links lead somewhere, and its counts are true."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["students.md", "students.zh.md", "authors.md"])
def test_the_commands_run(page, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    # `check` on a stub exits 1, as it should.
    script = re.sub(r"^(.* check [^#\n]*)", r"\1 || test $? = 1", "".join(blocks), flags=re.M)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-ec", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert script.count("nearbayes") >= 3
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_demo_class_scores_as_its_readme_says():
    command = [sys.executable, "-m", "nearbayes", "grade", "knn", "examples/class", "--trust"]
    table = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    rows = {line.split()[0]: line for line in table.splitlines()}
    assert all("10/10" in rows[student] for student in ("s01", "s03"))
    assert "sample-std, farthest-first" in rows["s02"]
    assert "returns-none, error, not-implemented" in rows["s04"]
    assert "timeout" in rows["s05"]
    assert "forbidden-library" in rows["s06"]
