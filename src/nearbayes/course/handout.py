"""What students are given: stubs and notebooks, all made from an assignment's solution file."""

import ast
import doctest
import re
import textwrap
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.locale import tr
from nearbayes.text import Language, UserError

Json = dict[str, Any]

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?^[ \t]*### END SOLUTION\n?", re.M | re.S)
_YOUR_CODE = tr("# Replace the next line with your code.")
_HEADING = tr("## {number}. `{name}` ({points:g} pt)")
_HOW = tr(
    "Run the next cell first. Then fill in each function and run the cell below it, which tries "
    "the worked example. The marks come from further checks of everything that the docstring says."
)
_MATCHES = tr("Is the value that of the worked example?")
_DIFFERS = tr("expected {wanted}, got {got}")
_CHECKER = '''

def check_example(got, wanted):
    """{matches}"""
    def same(a, b):
        a = a.toarray() if hasattr(a, "toarray") else a
        a = a.tolist() if hasattr(a, "tolist") else a
        if isinstance(b, dict):
            return isinstance(a, dict) and all(k in a and same(a[k], b[k]) for k in b)
        if isinstance(b, (list, tuple)):
            return isinstance(a, (list, tuple)) and len(a) == len(b) and all(map(same, a, b))
        if isinstance(b, (int, float)):
            return isinstance(a, (int, float)) and a - 1e-4 <= b <= a + 1e-4
        return a == b

    assert same(got, wanted), f"{differs}"'''


class Cell(Struct, frozen=True):
    role: Literal["intro", "setup", "heading", "answer", "check"]
    source: str
    task: str | None = None

    @property
    def kind(self) -> str:
        return "markdown" if self.role in ("intro", "heading") else "code"


def stub_source(course: Course, assignment: Assignment, language: Language) -> str:
    """The solution with its marked parts taken out, and its docstrings in `language`."""
    path = course.solution_path(assignment.name)

    def placeholder(match: re.Match[str]) -> str:
        indent = match[1]
        return indent and f"{indent}{_YOUR_CODE[language]}\n{indent}raise NotImplementedError\n"

    source = _SOLUTION.sub(placeholder, read_course_file(path))
    if re.search(r"#+\s*(BEGIN|END) SOLUTION", source, re.I):
        raise UserError(f"{path}: each '### BEGIN SOLUTION' line needs its '### END SOLUTION'.")
    source = re.sub(r"\n{4,}", "\n\n\n", source).rstrip() + "\n"
    try:
        ast.parse(source)
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise UserError(f"{path}: its stub is not valid Python: {error.msg}: {line}") from None
    return _in_chinese(source, assignment) if language == "zh" else source


def task_docs(course: Course, assignment: Assignment, language: Language) -> dict[str, str]:
    """Each task's contract: its docstring."""
    functions = _tasks(ast.parse(stub_source(course, assignment, language)), assignment)
    return {name: ast.get_docstring(node) or "" for name, node in functions.items()}


def notebook_cells(course: Course, assignment: Assignment, language: Language) -> list[Cell]:
    source = stub_source(course, assignment, language)
    module, lines = ast.parse(source), source.splitlines()
    functions = _tasks(module, assignment)
    intro = ast.get_docstring(module) or ""
    setup = set(range((module.body[0].end_lineno or 0) if intro else 0, len(lines)))
    tasks: list[Cell] = []
    for number, task in enumerate(assignment.tasks, 1):
        node = functions[task.name]
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        own = range(first - 1, node.end_lineno or first)
        setup -= set(own)
        doc = ast.get_docstring(node) or ""
        heading = _HEADING.format(number=number, name=task.name, points=task.points)[language]
        summary = doc.partition("\n\n")[0]
        try:
            check = _visible_check(doc)
        except (SyntaxError, ValueError) as error:
            raise UserError(
                f"solutions/{assignment.name}.py: correct the `>>>` example of {task.name}: {error}"
            ) from None
        tasks += [
            Cell("heading", f"{heading}\n\n{summary}", task.name),
            Cell("answer", "\n".join(lines[i] for i in own), task.name),
            Cell("check", check, task.name),
        ]
    differs = _DIFFERS.format(wanted="{wanted!r}", got="{got!r}")[language]
    checker = _CHECKER.format(matches=_MATCHES[language], differs=differs)
    imports = "\n".join(lines[i] for i in sorted(setup)).strip()
    return [
        Cell("intro", f"# {assignment.title[language]}\n\n{intro}\n\n{_HOW[language]}"),
        Cell("setup", f"{imports}\n{checker}".lstrip()),
        *tasks,
    ]


def notebook_source(course: Course, assignment: Assignment, language: Language) -> str:
    cells = notebook_cells(course, assignment, language)
    return notebook_bytes([new_cell(cell.kind, cell.source) for cell in cells]).decode()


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
    """Write every stub that is not there yet. Returns each path, and whether it is new."""
    folder.mkdir(parents=True, exist_ok=True)
    render, suffix = (notebook_source, ".ipynb") if notebooks else (stub_source, ".py")
    results = []
    for assignment in course.assignments.values():
        path = folder / f"{assignment.name}{suffix}"
        source = render(course, assignment, language)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(source)
        except FileExistsError:
            results.append((path, False))
        else:
            results.append((path, True))
    return results


def _tasks(module: ast.Module, assignment: Assignment) -> dict[str, ast.FunctionDef]:
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    for name in assignment.task_names:
        if name not in functions:
            raise UserError(
                f"solutions/{assignment.name}.py must define {name} outside the solution markers."
            )
    return {name: functions[name] for name in assignment.task_names}


def _in_chinese(source: str, assignment: Assignment) -> str:
    """Swap each docstring's prose for its translation. The worked example is shared."""
    module, lines = ast.parse(source), source.splitlines(keepends=True)
    functions = _tasks(module, assignment)
    translated: list[tuple[ast.Module | ast.FunctionDef, str]] = [(module, assignment.zh)]
    translated += [(functions[task.name], task.zh) for task in assignment.tasks]
    translated = [(node, zh) for node, zh in translated if zh and ast.get_docstring(node)]
    for node, chinese in sorted(translated, key=lambda pair: -pair[0].body[0].lineno):
        old = node.body[0]
        example = "".join((ast.get_docstring(node) or "").partition(">>>")[1:])
        doc = f"{chinese.strip()}\n\n{example}".strip().replace("\\", "\\\\")
        new = textwrap.indent(f'"""{doc}\n"""\n', " " * old.col_offset)
        lines[old.lineno - 1 : old.end_lineno] = [new]
    return "".join(lines)


def _visible_check(doc: str) -> str:
    """The docstring's worked example, as code that raises if the answer is off."""
    steps = []
    for example in doctest.DocTestParser().get_examples(doc):
        code, wanted = ast.unparse(ast.parse(example.source)), " ".join(example.want.split())
        steps.append(f"check_example(\n    {code},\n    {wanted},\n)" if wanted else code)
    return "\n".join(steps)
