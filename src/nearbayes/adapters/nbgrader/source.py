"""Makes a pytest assignment's source notebook: the students', with solutions and cell metadata."""

import ast
import re

from nearbayes.classroom.added_cells import CHECK_PREFIX
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import HandoutCell, Json, new_cell, notebook_bytes, notebook_cells
from nearbayes.text import Language

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
REGION = re.compile(rf"^(?P<indent>[ \t]*){BEGIN}\n(?P<code>.*?)^[ \t]*{END}$", re.M | re.S)
PLACEHOLDER = re.compile(r"^([ \t]*)#.*\n[ \t]*raise NotImplementedError$", re.M)


def source_notebook(course: Course, assignment: Assignment, language: Language) -> bytes:
    cells = notebook_cells(course, assignment, language)
    solved = _solved(read_course_file(course.solution_path(assignment.name)), cells)
    points = {task.name: task.points for task in (*assignment.tasks, *assignment.written)}
    made = []
    for cell in cells:
        task = cell.task or ""
        if cell.role == "answer" and BEGIN in solved[task]:  # or nbgrader would empty the cell
            made.append(new_cell("code", solved[task], _metadata(task, solution=True)))
        elif cell.role == "check":
            metadata = _metadata(CHECK_PREFIX + task, grade=True, locked=True, points=points[task])
            made.append(new_cell("code", cell.source, metadata))
        elif cell.role == "written":
            metadata = _metadata(task, grade=True, solution=True, points=points[task])
            made.append(new_cell(cell.kind, cell.source, metadata))
        else:
            made.append(new_cell(cell.kind, cell.source, cell.metadata))
    return notebook_bytes(made)


def _metadata(name: str, **flags: object) -> Json:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"nbgrader": {"schema_version": 3, "grade_id": name, **unset, **flags}}


def _solved(solution: str, cells: list[HandoutCell]) -> dict[str, str]:
    """Return each answer cell with the solution's marked regions in place of its placeholders."""
    body = ast.parse(solution).body
    starts = {n.lineno: n.name for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    answers = {cell.task or "": cell.source for cell in cells if cell.role == "answer"}
    helpers = ""
    for region in REGION.finditer(solution):
        line = solution.count("\n", 0, region.start()) + 1
        owner = starts.get(max((start for start in starts if start < line), default=0))
        if not region["indent"]:
            helpers += f"\n\n{region['code'].strip()}\n"
        elif owner in answers:
            answers[owner] = PLACEHOLDER.sub(
                region[0].replace("\\", r"\\"), answers[owner], count=1
            )
    # A region of their own would leave `raise NotImplementedError` at the top level of the
    # release, so the solution's helper functions extend the first region that ends a cell.
    for task, source in answers.items():
        if helpers and source.endswith(END):
            answers[task] = f"{source.removesuffix(END).rstrip()}\n{helpers}{END}"
            break
    empty_region = (
        rf"\1{BEGIN}\n\1raise NotImplementedError\n\1{END}"  # for a solution without markers
    )
    return {task: PLACEHOLDER.sub(empty_region, source) for task, source in answers.items()}
