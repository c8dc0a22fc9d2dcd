"""Synthetic homework, downloads and a command runner for the classroom tests."""

import csv
import io
import json
import multiprocessing
import os
import re
import runpy
import sqlite3
import traceback
import warnings
import zipfile
from contextlib import closing
from importlib.util import find_spec

import nbformat
from click.testing import CliRunner
from traitlets.config import Config

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course
from nearbayes.report import GraderError, Report, TaskResult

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

    def report(self):
        figures = json.loads(self("report", "distances", "--json"))
        return {student["student"]: student for student in figures["students"]}

    def sql(self, statement, *values):
        """Run a statement on nbgrader's gradebook, as formgrader would."""
        with closing(sqlite3.connect(self.root / "gradebook.db")) as database, database:
            return database.execute(statement, values).fetchall()

    def nbgrader(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root}/gradebook.db")

    def nbgrader_scores(self, name="distances"):
        """Totals as nbgrader's own export computes them."""
        with self.nbgrader() as book:
            found = [s for s in book.assignment_submissions(name) if s.notebooks]
            return {s.student_id: round(s.score - s.late_submission_penalty, 2) for s in found}

    def edit_source(self, change):
        path = self.root / "source/distances/distances.ipynb"
        notebook = json.loads(path.read_text(encoding="utf-8"))
        change(notebook["cells"])
        written(path, json.dumps(notebook))


def cell(source, name, points=None, solution=False, kind="code"):
    flags = {"grade": points is not None, "solution": solution, "locked": False, "task": False}
    settings = {
        "grade_id": name,
        "schema_version": 3,
        **flags,
        **({"points": points} if points else {}),
    }
    new = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return new(source, metadata={"nbgrader": settings})


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    made = nbformat.v4.new_notebook(cells=list(cells), metadata={"kernelspec": kernel})
    return nbformat.writes(made)


def stock(root, command, name, student="*"):
    """Run what one of nbgrader's own commands runs, with the folder's own settings."""
    from nbgrader.apps import NbGraderAPI
    from nbgrader.converters import Autograde, GenerateFeedback

    config = Config()
    runpy.run_path(str(root / "nbgrader_config.py"), {"get_config": lambda: config})
    api = NbGraderAPI(config=config)
    api.coursedir.assignment_id, api.coursedir.student_id = name, student
    apps = {"autograde": Autograde, "generate_feedback": GenerateFeedback}
    apps.get(command, api.exchange.Collect)(coursedir=api.coursedir, parent=api).start()


def set_points(name, points):
    def change(cells):
        settings = (cell["metadata"].get("nbgrader", {}) for cell in cells)
        next(s for s in settings if s.get("grade_id") == name)["points"] = points

    return change


def add_essay(cells):
    flags = {"grade": True, "solution": True, "locked": False, "points": 5, "schema_version": 3}
    metadata = {"nbgrader": {**flags, "grade_id": "essay"}}
    cells.append({"cell_type": "markdown", "id": "why", "source": "Why?", "metadata": metadata})


def earning(*scores, remark=""):
    """Work to which `InstantGrader` gives these scores, task by task. None leaves a task out."""
    answered = (
        (task, score) for task, score in zip(POINTS, scores, strict=False) if score is not None
    )
    return "".join(f"def {task}(): return {score}\n" for task, score in answered) + f"# {remark}\n"


PERFECT = earning(*POINTS.values())


class InstantGrader:
    """Stands in for the engine where only the record is under test. It lists whom it grades."""

    def __init__(self):
        self.asked, self.factor, self.broken_on = [], 1, set()

    def grade(self, submission):
        self.asked.append(submission.student)
        if submission.student in self.broken_on:
            raise GraderError("the grader broke")
        earned = dict(re.findall(r"def (\w+)\(\): return ([\d.]+)", submission.source))
        tasks = []
        for name, points in POINTS.items():
            score = float(earned.get(name, 0)) * self.factor
            status = "missing" if name not in earned else "passed" if score == points else "failed"
            tasks.append(TaskResult(name, score, points, status, answer=earned.get(name, "")))
        lacking = [
            n for n in re.findall(r"import (absent\w*)", submission.source) if not find_spec(n)
        ]
        return Report(submission.student, "distances", (*tasks,), (), submission.file, (*lacking,))

    def locate(self, submission, report):
        return report

    def close(self):
        pass


def without_new_columns(export):
    """Return an export without `section` and `work_id`, which versions up to 0.3 lacked."""
    return re.sub(rb"(,[^,\r\n]*){2}(?=\r\n)", b"", export.read_bytes())


def as_account(uid, gid, action):
    """Run the action in a child with these ids, and return what it returns."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    with warnings.catch_warnings(action="ignore"):  # other tests may have left threads
        child = os.fork()
    if not child:
        try:
            os.setgroups([]), os.setgid(gid), os.setuid(uid), os.umask(0o022)
            sender.send(action())
        except BaseException:
            sender.send(AssertionError(traceback.format_exc()))
        finally:
            os._exit(0)
    answer = receiver.recv()
    os.waitpid(child, 0)
    if isinstance(answer, AssertionError):
        raise answer
    return answer
