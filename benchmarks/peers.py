"""Stock nbgrader, otter and plain pytest, each set up to grade the same class."""

import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from nearbayes.grading.pool import available_cores

BIN = Path(sys.executable).parent
HERE = Path(__file__).parent
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def timed(*command, cwd=None, check=True):
    started = time.perf_counter()
    result = subprocess.run(
        [BIN / command[0], *map(str, command[1:])], cwd=cwd, capture_output=True
    )
    if check and result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr.decode()[-2000:]}")
    return time.perf_counter() - started


def replay_line(task, names, recording):
    importing = f"import sys; sys.path.insert(0, {str(HERE)!r}); from replay import replay"
    return f"{importing}; replay({task!r}, {names}, {str(recording)!r})"


class Nbgrader:
    """A course with one answer cell, and one test cell per task."""

    def __init__(self, folder, assignment, recording):
        self.folder, self.name = folder, assignment.name
        self.submitted = folder / "submitted"

        def cell(source, name, **flags):
            metadata = {"schema_version": 3, "grade_id": name, "task": False, **flags}
            return new_code_cell(source, metadata={"nbgrader": metadata})

        answer = "### BEGIN SOLUTION\npass\n### END SOLUTION"
        cells = [cell(answer, "answer", solution=True, grade=False, locked=False)]
        for task in assignment.tasks:
            test = replay_line(task.name, "globals()", recording)
            cells += [
                cell(test, task.name, solution=False, grade=True, locked=True, points=task.points)
            ]
        source = folder / "source" / self.name / f"{self.name}.ipynb"
        source.parent.mkdir(parents=True)
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), source)
        (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'bench'\n")
        timed("nbgrader", "generate_assignment", self.name, cwd=folder)

    def hand_in(self, students):
        """Returns each student's notebook."""
        for stale in (self.submitted, self.folder / "autograded"):
            shutil.rmtree(stale, ignore_errors=True)
        released = self.folder / "release" / self.name / f"{self.name}.ipynb"
        paths = []
        for student, source in students:
            notebook = json.loads(released.read_text())
            notebook["cells"][0]["source"] = source
            paths.append(self.submitted / student / self.name / released.name)
            paths[-1].parent.mkdir(parents=True)
            paths[-1].write_text(json.dumps(notebook))
        return paths

    def grade(self, students):
        self.hand_in(students)
        return timed("nbgrader", "autograde", self.name, cwd=self.folder)

    def validate(self, student):
        return timed("nbgrader", "validate", *self.hand_in([student]), cwd=self.folder)


def plain_notebook(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source)], metadata=KERNEL), path)
    return path


def otter(folder, assignment, recording, students):
    """One `otter run` after another."""
    (folder / "tests").mkdir(parents=True)
    for task in assignment.tasks:
        (folder / "tests" / f"{task.name}.py").write_text(
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {task.name!r}\n"
            f"@test_case(points={task.points})\ndef test(env):\n"
            f"    {replay_line(task.name, 'env', recording)}\n"
        )
    timed("otter", "generate", "-o", "autograder.zip", cwd=folder)
    notebooks = [plain_notebook(folder / f"{name}.ipynb", source) for name, source in students]
    return sum(
        timed("otter", "run", "-a", "autograder.zip", path, cwd=folder) for path in notebooks
    )


def pytest_each(folder, assignment, recording, students):
    """One process per student, on every core, with no plugins."""
    tests = "import work\n" + "".join(
        f"def test_{name}():\n    {replay_line(name, 'vars(work)', recording)}\n"
        for name in assignment.task_names
    )
    for student, source in students:
        (folder / student).mkdir(parents=True)
        (folder / student / "work.py").write_text(source, encoding="utf-8")
        (folder / student / "test_work.py").write_text(tests)
    command = ("pytest", "-q", "--tb=line", "--disable-plugin-autoload", "-p", "no:cacheprovider")
    started = time.perf_counter()
    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(lambda s: timed(*command, cwd=folder / s[0], check=False), students))
    return time.perf_counter() - started
