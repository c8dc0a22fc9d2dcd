"""Makes what students are given, stubs and notebooks, from an assignment's solution."""

import ast
import os
import re
import textwrap
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from nearbayes.course import Assignment, Course, Task, read_course_file
from nearbayes.course.blanks import (
    MARKER,
    YOUR_CODE,
    defined_names,
    is_script,
    line_range,
    outline,
    without_marked,
)
from nearbayes.course.layout import Files, Layout, is_test_file, python_text
from nearbayes.files.text import decode
from nearbayes.files.write import write_file
from nearbayes.locale import tr
from nearbayes.text import COMMA, Language, UserError

Json = dict[str, Any]

ANSWER_STUB = "YOUR ANSWER HERE"  # as in nbgrader

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HEADING = tr("## {number}. `{name}` ({points:g} pt)")
_HOW = tr(
    "Run the next two cells first. Then fill in each task and run the cell below it, which tries "
    "some examples and says nothing if all are right. The marks come from further checks of "
    "everything that the docstring says."
)
_IN_FILES = tr("Write your code in {files}, and hand in the whole folder. Code here is not graded.")
_YOUR_PROGRAM = tr("# Write your program here.")


class HandoutCell(Struct, frozen=True):
    """One cell of an assignment's notebook. The first `setup` cell defines the checks."""

    role: Literal["intro", "setup", "heading", "answer", "check", "written"]
    source: str
    task: str | None = None
    collapsed: bool = False

    @property
    def kind(self) -> str:
        return "markdown" if self.role in ("intro", "heading", "written") else "code"

    @property
    def metadata(self) -> Json:
        if self.role == "written":
            return {"nbgrader": {"grade_id": self.task}}
        return {"jupyter": {"source_hidden": True}} if self.collapsed else {}


def has_markers(course: Course, assignment: Assignment) -> bool:
    """Whether the solution marks its answers, so that the stub is always made from it."""
    return bool(MARKER.search(read_course_file(course.solution_path(assignment.name))))


def starter_files(course: Course, assignment: Assignment, language: Language) -> Files:
    """Return what a student starts from: each module's stub, and the files that are handed out."""
    layout = course.layout(assignment.name)
    blanked = (path for path in layout.modules if path not in layout.starters)
    stubs = {path: _stub(course, layout, assignment, path, language).encode() for path in blanked}
    return layout.handouts | layout.starters | stubs


def stub_source(course: Course, assignment: Assignment, language: Language) -> str:
    """Return the stub of the main module."""
    return _text(starter_files(course, assignment, language)[assignment.file])


def fits_a_notebook(course: Course, assignment: Assignment) -> bool:
    """Whether the homework can be written in a notebook's cells, as no folder or script can."""
    if assignment.runner == "cells" or assignment.modules:
        return False
    source = read_course_file(course.solution_path(assignment.name))
    return not is_script(source, assignment.task_names, _tested(course.layout(assignment.name)))


def task_docs(course: Course, assignment: Assignment, language: Language) -> dict[str, str]:
    """Return each task's docstring, which is its contract. A variable has none."""
    files, nodes = starter_files(course, assignment, language), dict[str, ast.stmt]()
    for path in assignment.modules or [assignment.file]:
        nodes = _definitions(_parsed(_text(files[path]))) | nodes
    return {name: _docstring(nodes.get(name)) for name in assignment.task_names}


def module_doc(stub: str) -> str:
    return _docstring(_parsed(stub))


def notebook_cells(course: Course, assignment: Assignment, language: Language) -> list[HandoutCell]:
    """Return the notebook. If the code is in files, it has only the points and the questions."""
    if fits_a_notebook(course, assignment):
        cells = _code_cells(course, assignment, language)
    else:
        how = _IN_FILES.format(
            files=COMMA.join(f"`{p}`" for p in assignment.modules or [assignment.file])
        )
        cells = [HandoutCell("intro", f"# {assignment.title[language]}\n\n{how[language]}")]
        cells += [HandoutCell("check", f"# {task}", task) for task in assignment.task_names]
    for number, task in enumerate(assignment.written, len(assignment.tasks) + 1):
        heading = _HEADING.format(number=number, name=task.name, points=task.points)[language]
        cells += [
            HandoutCell("heading", f"{heading}\n\n{task.prompt[language].strip()}", task.name),
            HandoutCell("written", ANSWER_STUB, task.name),
        ]
    return cells


def _code_cells(course: Course, assignment: Assignment, language: Language) -> list[HandoutCell]:
    # Importing doctest would slow down every command that only needs a stub.
    from nearbayes.course.notebook_checks import built_checks, check_source, checker_source

    source = stub_source(course, assignment, language)
    module, checks = _parsed(source), built_checks(course, assignment) or {}
    code, nodes = _code_by_task(source, module, assignment), _definitions(module)
    cells = [
        HandoutCell(
            "intro", f"# {assignment.title[language]}\n\n{_docstring(module)}\n\n{_HOW[language]}"
        ),
        HandoutCell("setup", checker_source(checks, language), collapsed=True),
        HandoutCell("setup", code.get(None, "")),
    ]
    for number, task in enumerate(assignment.tasks, 1):
        node = nodes.get(task.name)
        heading = _HEADING.format(number=number, name=task.name, points=task.points)[language]
        summary = _docstring(node).partition("\n\n")[0]
        docs = "\n\n".join(map(_docstring, ast.walk(node))) if node else ""
        try:
            check = check_source(docs, checks.get(task.name))
        except (SyntaxError, ValueError) as error:
            problem = tr("solutions/{name}.py: correct the `>>>` example of {task}: {cause}")
            said = problem.format(name=assignment.name, task=task.name, cause=error)
            raise UserError(said) from None
        cells += [
            HandoutCell("heading", f"{heading}\n\n{summary}".rstrip(), task.name),
            HandoutCell("answer", code.get(task.name, YOUR_CODE[language] + "\n"), task.name),
            HandoutCell("check", check, task.name),
        ]
    return cells


def notebook_source(course: Course, assignment: Assignment, language: Language) -> str:
    cells = notebook_cells(course, assignment, language)
    return notebook_bytes([new_cell(c.kind, c.source, c.metadata) for c in cells]).decode()


def new_cell(kind: str, source: str, metadata: Json | None = None) -> Json:
    cell = {"cell_type": kind, "metadata": metadata or {}, "source": source}
    return {**cell, "execution_count": None, "outputs": []} if kind == "code" else cell


def notebook_bytes(cells: list[Json], **metadata: object) -> bytes:
    notebook = {
        "cells": [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}, **metadata},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return msgspec.json.format(msgspec.json.encode(notebook), indent=1) + b"\n"


def lay_out(
    course: Course, folder: Path, language: Language, notebooks: bool
) -> list[tuple[Path, bool]]:
    """Write each stub, and each file that is handed out, unless it is there already.

    A solution that is a folder gets a folder of its own. Returns each path, the main modules
    first, and whether it is new.
    """
    stubs: dict[Path, bytes] = {}
    others: dict[Path, bytes] = {}
    for name, assignment in course.assignments.items():
        if assignment.runner != "pytest":
            continue  # nbgrader's notebooks are handed out by `class release`
        files = starter_files(course, assignment, language)
        own, stub = folder / name if assignment.modules else folder, files.pop(assignment.file)
        if notebooks and fits_a_notebook(course, assignment):
            stubs[own / f"{name}.ipynb"] = notebook_source(course, assignment, language).encode()
        else:
            stubs[own / assignment.file] = stub
        for path, data in files.items():
            if others.setdefault(own / path, data) != data:
                problem = tr("Two assignments hand out different files named {path}. Rename one.")
                raise UserError(problem.format(path=path))
    results = []
    for target, data in (stubs | {p: d for p, d in others.items() if p not in stubs}).items():
        if is_new := not os.path.lexists(target):
            write_file(target, data)
        results.append((target, is_new))
    return results


def _stub(
    course: Course, layout: Layout, assignment: Assignment, module: str, language: Language
) -> str:
    """Return a module of the solution with its answers taken out, and its docstrings in `language`.

    Without markers this is the author's own `assignments/NAME.py`, or else an outline.
    """
    path = layout.root / "solutions" / (layout.name if layout.is_folder else "") / module
    source, own, is_main = (
        read_course_file(path),
        course.stub_path(layout.name),
        module == assignment.file,
    )
    imports = re.findall(r"from +\S+ +import +(\([^)]*|.*)", python_text(layout.solution))
    shared = re.findall(r"\w+", " ".join(imports)) if layout.modules[1:] else []
    needed, tested = {*assignment.task_names, *shared}, _tested(layout)
    try:
        if MARKER.search(source):
            source = without_marked(source, assignment.task_names, language)
        elif is_main and own.is_file():
            path, source = own, read_course_file(own)
        elif is_script(source, needed, tested):
            source = ""
        else:
            source = outline(source, needed | tested, language)
        ast.parse(source)
    except SyntaxError as error:
        problem = tr("{path}: its stub is not valid Python: {cause}: {line}")
        line = (error.text or "").strip()
        raise UserError(problem.format(path=path, cause=error.msg, line=line)) from None
    if MARKER.search(source):
        problem = tr("{path}: each '### BEGIN SOLUTION' line needs its '### END SOLUTION'.")
        raise UserError(problem.format(path=path))
    source = (re.sub(r"\n{4,}", "\n\n\n", source).rstrip() or _YOUR_PROGRAM[language]) + "\n"
    if language == "zh":
        return _in_chinese(source, assignment.zh if is_main else "", assignment.tasks)
    return source


def _tested(layout: Layout) -> set[str]:
    """Return the words of the test files, among which are the names that they use."""
    texts = [decode(data) for path, data in layout.tests.items() if is_test_file(path)]
    return set(re.findall(r"\w+", "\n".join([*texts, *map(read_course_file, layout.checks)])))


def _text(data: bytes) -> str:
    return decode(data).replace("\r\n", "\n")


def _parsed(stub: str) -> ast.Module:
    """Parse a stub. An author's own may be invalid on purpose, and then counts as empty."""
    try:
        return ast.parse(stub)
    except SyntaxError:
        return ast.parse("")


def _definitions(module: ast.Module) -> dict[str, ast.stmt]:
    return {name: node for node in module.body for name in defined_names(node)}


def _docstring(node: ast.AST | None) -> str:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return ast.get_docstring(node) or ""
    return ""


def _code_by_task(source: str, module: ast.Module, assignment: Assignment) -> dict[str | None, str]:
    """Share a stub's statements out among the tasks. What comes under None is set up first.

    A statement takes the comments above it along. One that uses a task follows the last task.
    """
    lines, parts = source.split("\n"), dict[str | None, list[str]]()
    start, last = 0, None
    for node in module.body:
        own = [name for name in assignment.task_names if name in defined_names(node)]
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        last = own[0] if own else last
        owner = last if own or used.intersection(assignment.task_names) else None
        if not (node is module.body[0] and _docstring(module)):
            parts.setdefault(owner, []).extend(lines[start : line_range(node).stop])
        start = line_range(node).stop
    return {owner: "\n".join(part).strip() for owner, part in parts.items()}


def _in_chinese(source: str, about: str, tasks: tuple[Task, ...]) -> str:
    """Swap each docstring's prose for its translation. The worked example is shared."""
    module, lines = ast.parse(source), source.splitlines(keepends=True)
    nodes = _definitions(module)
    translated: list[tuple[Any, str]] = [(module, about)]
    translated += [(nodes.get(task.name), task.zh) for task in tasks]
    translated = [(node, zh) for node, zh in translated if zh and _docstring(node)]
    for node, chinese in sorted(translated, key=lambda pair: -pair[0].body[0].lineno):
        old = node.body[0]
        example = "".join(_docstring(node).partition(">>>")[1:])
        doc = f"{chinese.strip()}\n\n{example}".strip().replace("\\", "\\\\")
        new = textwrap.indent(f'"""{doc}\n"""\n', " " * old.col_offset)
        lines[old.lineno - 1 : old.end_lineno] = [new]
    return "".join(lines)
