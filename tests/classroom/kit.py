"""Synthetic homework, downloads and a command runner for the classroom tests."""

import csv
import io
import json
import re
import zipfile

from click.testing import CliRunner

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course

COURSE = Course()
DISTANCES = COURSE.assignment("distances")
POINTS = {task.name: task.points for task in DISTANCES.tasks}
FULL = DISTANCES.points
RIGHT = re.sub(r"(?m)^ *### .*\n", "", COURSE.solution_path("distances").read_text())
NO_MANHATTAN = RIGHT + "\n\ndef manhattan(x, y):\n    raise NotImplementedError\n"
WITHOUT_MANHATTAN = FULL - POINTS["manhattan"]
DUE = "2030-03-05 12:00 UTC"
ROSTER = "Student ID,Name,Email\n00429,Ann Lee,ann@example.edu\nbob,Bob Ray,\n2021003,张三,\n"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def gbk_zipped(files):
    """As Chinese Windows writes a zip: GBK names, and no flag to say so."""
    names = {name: name.encode("gbk") for name in files}
    fakes = {name: f"Q{n}".ljust(len(names[name]), "Q") for n, name in enumerate(files)}
    data = zipped({fakes[name]: content for name, content in files.items()})
    for name in files:
        data = data.replace(fakes[name].encode(), names[name])
    return data


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def solved(notebook, source=RIGHT):
    """A released notebook with `source` typed into its answer cells."""
    notebook = json.loads(notebook.read_text(encoding="utf-8"))
    _, *functions = re.split(r"(?m)^(?=def )", source)
    named = {re.match(r"def (\w+)", function)[1]: function for function in functions}
    helpers = "".join(text for name, text in named.items() if name not in POINTS)
    for cell in notebook["cells"]:
        if (name := cell["metadata"].get("nbgrader", {}).get("grade_id")) in POINTS:
            cell["source"], helpers = named[name] + helpers, ""
    return notebook


class Instructor:
    """Runs `nearbayes class ...` in one class folder."""

    def __init__(self, root):
        self.root = root

    def __call__(self, *arguments, exit_code=0):
        command = ["--lang", "en", "class", "-C", str(self.root), *map(str, arguments)]
        result = CliRunner().invoke(nearbayes, command, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    def hand_in(self, student, source, at="2030-03-01 12:00 UTC", name="distances.py"):
        path = written(self.root.parent / "inbox" / name, source)
        return self("collect", "distances", path, "--student", student, "--at", at)

    def grades(self):
        self("export", "distances", "-o", self.root / "grades.csv")
        with (self.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def scores(self):
        return {s: float(row["score"]) for s, row in self.grades().items() if row["score"]}

    def feedback(self, student):
        page = self.root / "feedback" / student / "distances" / "distances.html"
        return page.read_text(encoding="utf-8")
