"""Translates an otter or okpy notebook into nbgrader's answer cells and test cells."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from nearbayes.course.notebooks import SourceCell, SourceNotebook, read_points, read_source_notebook
from nearbayes.course.notebooks.otter_master import assigned, question_headers
from nearbayes.course.notebooks.settings import NotebookSettings
from nearbayes.course.ok_tests import (
    OkQuestion,
    OkSettings,
    read_ok_settings,
    read_test,
    read_test_files,
    reading,
)
from nearbayes.files.notebook import Cell
from nearbayes.locale import tr
from nearbayes.text import UserError

SOLUTION_TAG, ANSWER_TAG = "otter_assign_solution_cell", "otter_answer_cell"

_BEGIN_HIDDEN, _END_HIDDEN = "#<hidden case>", "#</hidden case>"
_PRIVATE = ("tests", "otter_config.json", "*autograder*.zip", "*-sol.pdf", "*-template.pdf")
_REFUSED = ("score_threshold", "grade_from_log", "plugins", "debug")
_USES_OTTER = re.compile(r"^(import|from) otter\b|\bottr::", re.M)
_STUBS = {
    r"^[ \t]*#+ BEGIN SOLUTION NO PROMPT(?s:.*?)(# END SOLUTION.*\n|\Z)": "",
    r"^([ \t]*)#+ BEGIN SOLUTION(?s:.*?)(# END SOLUTION.*|\Z)": r"\1...",
    r"^.*# (SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED)[ \t]*\n": "",
    r"^([ \t]*(?:[\w.]+(?:\[[^=\n]*\])*, *)*[\w.]+(?:\[[^=\n]*\])* *=).*# ?SOLUTION.*": r"\1 ...",
    r"^([ \t]*)[^\s#].*# ?SOLUTION.*": r"\1...",
}


class OtterNotebook(SourceNotebook, frozen=True):
    """A translated notebook, with the `settings` that replace those of the course.

    `tests` are by their file, or by their name if the notebook holds them. `handout` is the folder
    that otter has made for students, if the source is a master.
    """

    settings: NotebookSettings
    tests: dict[Any, OkQuestion]
    handout: Path | None


def is_otter(notebook: SourceNotebook) -> bool:
    """Whether it is a notebook of otter or okpy. This does not run otter."""
    folder = notebook.path.parent
    return not any(cell.task for cell in notebook.cells) and bool(
        question_headers(notebook)
        or _names_otter(notebook)
        or any(b"OK_FORMAT" in path.read_bytes() for path in folder.glob("tests/*.py"))
        or read_ok_settings(folder, kinds={"ok_test"})
    )


def _names_otter(notebook: SourceNotebook) -> bool:
    return "otter" in notebook.metadata or any(
        _USES_OTTER.search(c.cell.text) for c in notebook.cells
    )


def translated(notebook: SourceNotebook) -> SourceNotebook:
    """Translate the notebook if it is one of otter or okpy. Any other is returned as it is."""
    if not is_otter(notebook):
        return notebook
    original, handout = notebook.path, None
    if headers := question_headers(notebook):
        handout = assigned(original) / "student"
        notebook = read_source_notebook(handout.with_name("autograder") / original.name)
    cells, folder = [each.cell for each in notebook.cells], notebook.path.parent
    ok = None if _names_otter(notebook) else read_ok_settings(folder, kinds={"ok_test"})
    with reading(original):
        embedded = notebook.metadata.get("otter", {}).get("tests") or {}
        tests: dict[Any, OkQuestion] = read_test_files(folder, ok)
        tests = tests or {
            name: read_test(name, embedded[name], original, ok) for name in sorted(embedded)
        }
        config = _read_config(folder)
        questions = [question for question in tests.values() if question.cases]
        total = sum(question.points for question in questions)
        scale = config["points_possible"] / total if total and "points_possible" in config else 1
        made = _with_manual_tasks(_answer_cells(cells), list(map(yaml.safe_load, headers)))
    made += [_test_cell(question, scale) for question in questions]
    tasks = [cell.task for cell in made if cell.task]
    for name in (name for name in tasks if tasks.count(name) > 1):
        problem = tr("Two questions of {path} would be called {name}. Rename one of them.")
        raise UserError(problem.format(path=original, name=name))
    settings = _settings(config, ok)
    return OtterNotebook(notebook.path, made, notebook.metadata, settings, tests, handout)


def checked_questions(cell: Cell) -> list[str]:
    """Name the questions that a cell checks, by a call in its code or by its metadata."""
    code = re.sub(r"#.*", "", cell.text) if cell.cell_type == "code" else ""
    called = re.findall(r"""\.(?:check|grade)\(\s*(?:question *= *)?["'](.+?)["']""", code)
    listed = tests if isinstance(tests := cell.section("otter").get("tests"), list) else []
    return [] if is_ignored(cell) else [*called, *map(str, listed)]


def is_ignored(cell: Cell) -> bool:
    return cell.has_tag("otter_ignore") or bool(cell.section("otter").get("ignore"))


def _stub(code: str) -> str:
    """Replace or remove the lines that bear otter's markers, as `otter assign` does."""
    code += "\n"
    for marked, stub in _STUBS.items():
        code = re.sub(marked, stub, code, flags=re.M)
    return code.removesuffix("\n")


def marks_a_solution(cell: Cell) -> bool:
    has_marker = cell.cell_type == "code" and re.search(r"# ?(BEGIN |END )?SOLUTION", cell.text)
    return bool(has_marker) or cell.has_tag(SOLUTION_TAG)


def _read_config(folder: Path) -> dict[str, Any]:
    path = folder / "otter_config.json"
    with reading(path):
        config = json.loads(path.read_bytes()) if path.is_file() else {}
        for name in filter(config.get, _REFUSED):
            problem = tr("nearbayes does not follow otter's setting {name}. Remove it from {path}.")
            raise UserError(problem.format(name=name, path=path))
        return {name: value for name, value in config.items() if value is not None}


def _settings(config: dict[str, Any], ok: OkSettings | None) -> NotebookSettings:
    seed, variable = config.get("seed"), config.get("seed_variable")
    seeding = f"__import__('numpy').random.seed({seed}); __import__('random').seed({seed})"
    return NotebookSettings(
        ignore=(*_PRIVATE, *(ok.tests if ok else ())),
        begin_test_delimeter=_BEGIN_HIDDEN,
        end_test_delimeter=_END_HIDDEN,
        text_stub="_Type your answer here, replacing this text._",
        pattern="^",  # nothing on stderr fails a case
        stand_in="client.api.notebook" if ok else "otter",
        prelude="" if seed is None else f"{variable} = {seed}" if variable else seeding,
    )


def _answer_cells(cells: list[Cell]) -> list[SourceCell]:
    """Find the answers and their stubs. If none is marked, all editable code counts as one."""
    is_marked, made = any(map(marks_a_solution, cells)), []
    for cell in cells:
        is_code, is_answer, stub = cell.cell_type == "code", cell.has_tag(ANSWER_TAG), cell.text
        if marks_a_solution(cell) and not cell.has_tag("otter_include"):
            is_answer, stub = is_code, _stub(cell.text) if is_code else ""
        elif not is_marked and (is_answer or (is_code and cell.metadata.get("editable", True))):
            is_answer, stub = not cell.has_tag("raises-exception"), ""
        made.append(SourceCell(cell, solution=is_answer, solved=cell.text, restored=stub))
    return made


def _with_manual_tasks(cells: list[SourceCell], headers: list[dict[str, Any]]) -> list[SourceCell]:
    """Give a task to each question that otter sets apart for marking, unless it has tests.

    Only a master's `headers` have their names and points. The task is on the question's answer
    cell, or on its first cell if it has several answer cells or none.
    """
    starts = [i for i, cell in enumerate(cells) if "<!-- BEGIN QUESTION -->" in cell.solved]
    ends = [i for i, cell in enumerate(cells) if "<!-- END QUESTION -->" in cell.solved]
    exported = [header for header in headers if header.get("manual") or header.get("export")]
    numbered = [{"name": f"manual_{n + 1}", "manual": True} for n in range(len(starts))]
    for start, header in zip(starts, exported if headers else numbered, strict=True):
        places = range(start, min((end for end in ends if end > start), default=len(cells)))
        if not header.get("manual") or any(checked_questions(cells[i].cell) for i in places):
            continue
        answers = [i for i in places if cells[i].solution]
        place = answers[0] if len(answers) == 1 else start
        model = "\n\n".join(cells[i].solved for i in places if marks_a_solution(cells[i].cell))
        cell, name = cells[place], _cell_id(header["name"])
        cell = replace(cell, solved=model) if model and cell.kind != "code" else cell
        points = read_points(float(header.get("points") or 0))
        cells[place] = replace(cell, name=name, task=name, points=points, grade=cell.solution)
    return cells


def _test_cell(question: OkQuestion, scale: float) -> SourceCell:
    """Write a cell for the worker's `%%question`: the name, and then a line for each case."""
    lines = ["%%question", question.name]
    for case in question.cases:
        line = msgspec.json.encode(replace(case, points=case.points * scale)).decode()
        lines += [_BEGIN_HIDDEN, line, _END_HIDDEN] if case.hidden else [line]
    text, name = "\n".join(lines), _cell_id(question.name)
    points = read_points(round(question.points * scale, 9)) or 0
    cell = SourceCell(Cell("code", text), name, name, points, grade=True)
    return replace(cell, solved=text, restored=text, question=question.name)


def _cell_id(question: object) -> str:
    return re.sub(r"[^\w-]", "_", str(question), flags=re.A)
