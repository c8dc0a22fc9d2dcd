"""Writes a pytest file for the tests that are `>>>` examples: doctests, otter's and okpy's."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

import msgspec

from nearbayes.course.layout import Files, Layout, is_test_file
from nearbayes.course.ok_tests import OkCase, OkSettings, read_ok_settings, read_test
from nearbayes.files.text import decode

FILE = "test_examples_.py"

_OK_TEST = re.compile(rb"(?m)^OK_FORMAT *=|^test *= *\{")
_HEADER = """\
from importlib import import_module
from gradescope_utils.autograder_utils.decorators import visibility
from nearbayes.grading.checks import task
from nearbayes.grading.together.examples import run_case
"""
_TEST = """
homework_{number} = import_module({module!r})
@visibility({visibility!r})
@task({task!r}, weight={points!r})
def test_{number}():
    for case in {cases!r}:
        run_case(case, vars(homework_{number}))
"""
_Group = tuple[str, str, list[OkCase]]
"""A module's path, a task, and the cases that earn their points only if all of them pass."""


def with_example_tests(files: Files, layout: Layout) -> Files:
    """Replace otter's and okpy's files by a pytest file. With no test at all, doctests count."""
    folders = (layout.root / kind / layout.name for kind in ("graders", "assignments", "solutions"))
    ok = next(filter(None, map(read_ok_settings, folders)), None)
    theirs = [path for path in files if path.endswith(".py") and _OK_TEST.search(files[path])]
    theirs = [path for path in theirs if b"suites" in files[path] or b"OK_FORMAT" in files[path]]
    rest = {path: data for path, data in files.items() if path not in theirs}
    groups: list[_Group] = []
    for path in theirs:
        name, file = PurePosixPath(path).stem, layout.grader_folder / path
        question = read_test(name, decode(files[path]), file, ok)
        by_group = groupby(question.cases, lambda case: case.group)
        groups += [(layout.modules[0], name, list(cases)) for _, cases in by_group]
    if "doctest" in ok.tests.values() if ok else not (theirs or any(map(is_test_file, rest))):
        groups += (group for path in layout.modules for group in _doctests(path, layout, ok))
    if ok and ok.default_tests:
        groups = [group for group in groups if group[1] in ok.default_tests]
    tests = "".join(_test(number, *group) for number, group in enumerate(groups, 1))
    return rest | {FILE: (_HEADER + tests).encode()} if groups else rest


def _doctests(path: str, layout: Layout, ok: OkSettings | None) -> Iterator[_Group]:
    """Yield each docstring of the solution that has examples. okpy reads only top-level ones."""
    try:
        module = ast.parse(decode(layout.solution.get(path, b"")))
    except (SyntaxError, ValueError):
        return
    documented = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    for node in module.body if ok else [module, *module.body]:
        members = node.body if isinstance(node, ast.ClassDef) and not ok else []
        for each in (node, *members):
            text = ast.get_docstring(each) or "" if isinstance(each, documented) else ""
            if re.search(r"(?m)^\s*>>> ", text):
                case = OkCase(text, "ok" if ok else "doctest", points=1, group=0)
                yield path, getattr(node, "name", layout.name), [case]


def _test(number: int, path: str, task: str, cases: list[OkCase]) -> str:
    points = sum(case.points for case in cases)
    return _TEST.format(
        number=number,
        module=path.removesuffix(".py").removesuffix("/__init__").replace("/", "."),
        task=task,
        points=points,
        cases=msgspec.to_builtins(cases),
        visibility="hidden" if any(case.hidden for case in cases) else "visible",
    )
