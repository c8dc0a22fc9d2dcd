"""The manual's `sh` blocks run as written, its links lead somewhere, and its counts are true."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from in_process import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["students/guide.md", "students/guide.zh.md", "authors/guide.md"])
def test_the_commands_run(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    steps = re.findall(r"^.*<<'END'\n(?s:.*?)^END\n|^.+\n", "".join(blocks), re.M)
    monkeypatch.chdir(tmp_path)
    for step in steps:
        program, *args = shlex.split(step.splitlines()[0], comments=True)
        if program == "nearbayes":
            result = run(*args)
            # `check` on a stub exits 1, as it should.
            assert (result.exit_code, result.stderr) == (int("check" in args), ""), step
        elif program == "cd":
            monkeypatch.chdir(*args)
        else:
            subprocess.run(["bash", "-ec", step], check=True)
    assert sum(step.startswith("nearbayes") for step in steps) >= 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_demo_class_scores_as_its_readme_says():
    result = run("grade", "knn", "examples/class", "--trust", "--jobs=1", cwd=ROOT)
    assert result.exit_code == 0
    rows = {line.split()[0]: line for line in result.stdout.splitlines()}
    assert all("10/10" in rows[student] for student in ("s01", "s03"))
    assert "sample-std, farthest-first" in rows["s02"]
    assert "returns-none, error, not-implemented" in rows["s04"]
    assert "timeout" in rows["s05"]
    assert "forbidden-library" in rows["s06"]


def test_the_readme_leads_from_a_repository_to_scores(tmp_path, monkeypatch):
    right = 'def fee(n):\n    """\n    >>> fee(10)\n    20\n    """\n    return 2 * n\n'
    files = {
        "repo/src/bank.py": right,
        "repo/pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]',
        "repo/tests/test_bank.py": "from bank import fee\ndef test_fee(): assert fee(3) == 6",
        "submissions/ann/src/bank.py": right,
        "submissions/bob/src/bank.py": "def fee(n): return n + 2",
        "stats.py": right,
    }
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    said = ""
    for block in re.findall(r"```sh\n(.*?)```", PAGES[0].read_text("utf-8"), re.S):
        for program, *args in map(shlex.split, block.splitlines()):
            if program == "nearbayes":
                said += run(*args).stdout
            else:
                subprocess.run([program, *args], check=True)
    assert re.search(r"ann .* 1/1", said) and re.search(r"bob .* 0/1", said)
    assert "✓ stats" in said
