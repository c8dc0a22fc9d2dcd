"""Drafts an assignment's grader from its solution alone, and says what the draft leaves out."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from textwrap import indent, shorten
from time import process_time
from typing import Any
from unittest.mock import patch

from nearbayes.authoring.scaffold import PYTEST_INI
from nearbayes.authoring.stubs import build
from nearbayes.authoring.usages import UsageSource, usage_source
from nearbayes.authoring.verify import WRONG_EXAMPLE
from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.blanks import line_range, without_marked
from nearbayes.files.write import write_file
from nearbayes.grading.apart.reference import Reference, running
from nearbayes.grading.inputs import KINDS, Usage
from nearbayes.grading.notation import show, show_call
from nearbayes.locale import tr
from nearbayes.text import COMMA, EMPTY, Text, UserError

_HEADER = '''\
"""Drafted from the solution. Delete each check whose inputs the task's docstring does not allow."""

{libraries}from nearbayes.grading.checks import task
from nearbayes.grading.inputs import call, examples{fails}
'''
_LIBRARIES = {
    r"datetime\.": "import datetime",
    r"math\.": "import math",
    **{rf"{n}\(": f"from collections import {n}" for n in ("Counter", "OrderedDict", "deque")},
    r"Decimal\(": "from decimal import Decimal",
    r"Fraction\(": "from fractions import Fraction",
    r"islice\(": "from itertools import islice",
    r"nan\b": "from math import nan",
    r"np\.": "import numpy as np",
    r"pd\.": "import pandas as pd",
}
_CHECK = """

@task("{name}", weight={weight:g}{options})
def test_{name}_{label}(student, reference{rng}):
    # such as {sample}
    use_{name}.check("{kind}", student, reference{rng})
"""
_SLOW_SECONDS, _FEW = 0.005, 10

_NEEDS_EXAMPLE = tr(
    "{name} has no checks. Give its docstring a `>>>` example that runs and returns a value, the "
    "same one each time. If it only prints, write its tests yourself."
)
_MADE_UP = tr("{name} has no example, so its inputs are made up. Check that the task allows them.")
_FEW_INPUTS = tr("{name} has few different inputs, which a table could hold. Add other examples.")
_UNREACHED = tr("No check reaches these lines of {path}: {lines}. Add examples that do.")


def write_draft(course: Course, name: str) -> list[Text]:
    """Write `graders/test_NAME.py`, and return notes on what it does not check."""
    path, layout = course.solution_path(name), course.layout(name)
    if layout.is_folder or not layout.solution:
        problem = tr("A draft needs a solution in one file, and there is no {path}.")
        raise UserError(problem.format(path=course.root_of(name) / "solutions" / f"{name}.py"))
    if layout.grader_path.exists():
        problem = tr("{path} already exists, and is left as it is. Move it away to draft again.")
        raise UserError(problem.format(path=layout.grader_path))
    reference, source = Reference(course, Assignment(name, EMPTY, ())), read_course_file(path)
    text, notes, reached = "", [], set[int]()
    with patch("sys.stdin", StringIO()), running(reference) as solution:
        for node in _tasks(course, name, source):
            try:
                found = usage_source(node.name, node, vars(solution))
            except (SyntaxError, ValueError) as error:
                raise UserError(
                    WRONG_EXAMPLE.format(name=name, task=node.name, cause=error)
                ) from None
            written, usage = _checks(node, found, source, reference) if found else ("", None)
            if not usage:
                notes.append(_NEEDS_EXAMPLE.format(name=node.name))
                continue
            text, reached = text + written, reached | usage.reached
            if ">>>" not in ast.unparse(node):
                notes.append(_MADE_UP.format(name=node.name))
            if len(usage.inputs("ordinary", reference)) < min(_FEW, usage.count):
                notes.append(_FEW_INPUTS.format(name=node.name))
    if not text:
        nothing = tr("Nothing was written, since {path} has nothing that a draft can check.")
        raise UserError(Text.verbatim("\n").join([nothing.format(path=path), *notes]))
    write_file(layout.grader_path, (_header(text) + text).encode())
    if not (settings := layout.root / "graders" / "pytest.ini").exists():
        write_file(settings, PYTEST_INI.encode())
    build(Course(layout.root), name)
    if lines := sorted(set(_unreached(source, reached))):
        notes.append(
            _UNREACHED.format(path=f"solutions/{name}.py", lines=COMMA.join(map(str, lines)))
        )
    return notes


def _tasks(course: Course, name: str, source: str) -> list[ast.FunctionDef | ast.ClassDef]:
    """Return the definitions that the settings list, or else the public ones that students see."""
    shown = [
        getattr(node, "name", "_") for node in ast.parse(without_marked(source, (), "en")).body
    ]
    settings = course.settings_path(name)
    if settings.exists() and re.search("(?m)^tasks:", read_course_file(settings)):
        shown = list(course.assignment(name).task_names)
    return [
        node
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in shown
        if not re.fullmatch(r"_.*|main", node.name)
        if not re.match(r"class \w+\(\w*(Error|Exception)\)", ast.unparse(node))
    ]


def _checks(
    node: ast.FunctionDef | ast.ClassDef, found: UsageSource, source: str, reference: Reference
) -> tuple[str, Usage | None]:
    """Write a task's usage, and a check for each kind of input that its solution handles."""
    name, doc = node.name, ast.get_docstring(node) or ""
    options = [f"keep={modes}"] if (modes := _modes(node, source)) else []
    options += [f"atol={gap}" for gap in re.findall(r">>> abs\(.*\) *<=? *([\d.e-]+)", doc)[:1]]
    runs, seconds = [], []
    for _ in range(2):
        started = process_time()
        with suppress(NameError, SyntaxError, TypeError):  # an example is not valid as source
            runs.append(_load(_usage(name, found, options), name).inputs("examples", reference))
        seconds.append(process_time() - started)
    is_random = re.search(r"\brandom\.(?!seed|Random|default_rng)\w+\(", ast.unparse(node))
    if is_random or not (runs and runs[0]) or repr(runs[0]) != repr(runs[1]):
        return "", None
    options += ["count=12"] if min(seconds) > _SLOW_SECONDS * len(runs[0]) else []
    usage = _load(text := _usage(name, found, options), name)
    inputs = {kind: usage.inputs(kind, reference) for kind in KINDS}
    # Students are told only the docstring, which may promise an order and may not name an error.
    if re.search("sort|order|ascend|descend|creas", doc, re.I):
        inputs["shuffled"] = []
    if "raise " not in ast.unparse(node) and "Error" not in doc:
        inputs["errors"] = []
    if re.search(r"\b(np|pd)\.|ArrayLike", ast.unparse(node)) and not re.search(
        r"\b(empty|no)\b", doc, re.I
    ):
        inputs["empty"] = []  # NumPy makes something of an empty array only by accident
    kinds = [kind for kind in KINDS if inputs[kind]]
    weights = dict.fromkeys(kinds, 0.5) | {"examples": 1.0}
    weights["ordinary" if "ordinary" in kinds else "examples"] += 10 - sum(weights.values())
    for kind in kinds:
        case, _ = inputs[kind][0]
        is_constant = len({show(result) for _, result in inputs[kind]}) == 1
        text += _CHECK.format(
            name=name,
            weight=weights[kind],
            options=", property_only=True" * (is_constant and weights[kind] < 1)
            + ", may_mutate=True" * found.mutates,
            label=kind.replace(" ", "_"),
            kind=kind,
            rng=", rng" * (kind != "examples"),
            sample=shorten(show_call("call", case.args, case.kwargs), 86, placeholder=" ..."),
        )
    return text, usage


def _usage(name: str, found: UsageSource, options: list[str]) -> str:
    arguments = "".join(
        f"    {each},\n" for each in [*map("call({})".format, found.calls), *options]
    )
    heading = f"def use_{name}({', '.join(['code', *found.parameters])}):\n"
    return f"\n\n@examples(\n{arguments})\n{heading}" + indent(
        "\n".join(found.body) + "\n", " " * 4
    )


def _header(text: str) -> str:
    lines = (f"{line}\n" for sign, line in _LIBRARIES.items() if re.search(rf"\b{sign}", text))
    libraries, fails = "".join(lines), ", fails" * (" fails(" in text)
    return _HEADER.format(libraries=libraries and libraries + "\n", fails=fails)


def _load(text: str, name: str) -> Any:
    exec(_header(text) + text, names := dict[str, Any]())
    return names[f"use_{name}"]


def _modes(node: ast.AST, source: str) -> list[str]:
    """Name the parameters that the solution compares with a string, or that default to one."""
    own = ast.unparse(node.args) if isinstance(node, ast.FunctionDef) else ""
    signs = r"""\b{}(: Literal|(: str)? ?= ?['"]| [=!]= ['"]\w| in [(\[{{]['"])"""
    return [n for n in dict.fromkeys(re.findall(r"\w+", own)) if re.search(signs.format(n), source)]


def _unreached(source: str, reached: set[int]) -> Iterator[int]:
    """Yield the first line of each statement in a function of which no line has run."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    nodes = (node for each in functions for step in each.body for node in ast.walk(step))
    for node in (node for node in nodes if isinstance(node, ast.stmt)):
        is_code = not re.match(r"""['"]|global |nonlocal """, ast.unparse(node))
        if is_code and reached.isdisjoint(line + 1 for line in line_range(node)):
            yield node.lineno
