"""Writes a pytest file for the tests that are `>>>` examples: doctests, otter's and okpy's."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

import msgspec

from nearbayes.course import read_course_file
from nearbayes.course.layout import (
    EXAMPLES_FILE,
    SETTINGS_FILES,
    Files,
    Layout,
    is_test_file,
    python_text,
)
from nearbayes.course.ok_tests import OkCase, OkSettings, read_ok_settings, read_test
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.text import COMMA, UserError

_LACKING = tr(
    "The .ok file names {names}, but there is no such test in graders/{name}/, and no such doctest "
    "in the solution."
)
_LOADER = tr(
    "The tests in {path} define `load_tests`, which nearbayes does not run. Write its tests out, "
    "or remove it."
)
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
"""A module's path, a question's name, and cases that earn their points only if all of them pass."""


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
    for path in (path for path in rest if is_test_file(path, ["test*.txt"])):  # as pytest does
        text = read_course_file(layout.grader_folder / path)
        groups += _doctest(layout.modules[0], PurePosixPath(path).stem, text, None)
    is_untested = not (groups or theirs or any(map(is_test_file, rest)))
    if "doctest" in ok.tests.values() if ok else _asks_for_doctests(rest, layout) or is_untested:
        groups += (group for path in layout.modules for group in _doctests(path, layout, ok))
    if ok and ok.default_tests:
        groups = [group for group in groups if group[1] in ok.default_tests]
        found = {*(PurePosixPath(path).stem for path in theirs), *(group[1] for group in groups)}
        if lacking := [name for name in ok.default_tests if name not in found]:
            raise UserError(_LACKING.format(names=COMMA.join(lacking), name=layout.name))
    tests = "".join(_test(number, *group) for number, group in enumerate(groups, 1))
    return rest | {EXAMPLES_FILE: (_HEADER + tests).encode()} if groups else rest


def _asks_for_doctests(files: Files, layout: Layout) -> bool:
    """Whether pytest's settings or unittest's `load_tests` add the solution's doctests."""
    text = python_text(files)
    if (has_loader := "\ndef load_tests(" in text) and "DocTestSuite(" not in text:
        raise UserError(_LOADER.format(path=layout.grader_path))
    return has_loader or any(b"--doctest-modules" in files.get(n, b"") for n in SETTINGS_FILES)


def _doctests(path: str, layout: Layout, ok: OkSettings | None) -> Iterator[_Group]:
    """Yield each docstring of the solution that has examples. okpy leaves out the module's own."""
    try:
        module = ast.parse(decode(layout.solution.get(path, b"")))
    except (SyntaxError, ValueError):
        return
    yield from () if ok else _doctest(path, layout.name, ast.get_docstring(module) or "", ok)
    named = [(node, "") for node in module.body]
    for node, owner in named:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            if not ok and re.match("_[^_]", node.name):  # students may do without this helper
                continue
            yield from _doctest(path, owner + node.name, ast.get_docstring(node) or "", ok)
            members = node.body if isinstance(node, ast.ClassDef) else []
            named += [(member, f"{owner}{node.name}.") for member in members]


def _doctest(path: str, name: str, text: str, ok: OkSettings | None) -> list[_Group]:
    case = OkCase(text, "ok" if ok else "doctest", points=1, group=0)
    return [(path, name, [case])] if re.search(r"(?m)^\s*>>> (?!.*\+SKIP)", text) else []


def _test(number: int, path: str, name: str, cases: list[OkCase]) -> str:
    points = sum(case.points for case in cases)
    return _TEST.format(
        number=number,
        module=path.removesuffix(".py").removesuffix("/__init__").replace("/", "."),
        task=name.partition(".")[0],
        points=points,
        cases=msgspec.to_builtins(cases),
        visibility="hidden" if any(case.hidden for case in cases) else "visible",
    )
