"""Reads the test files of otter and okpy, and shares out their points as each tool does."""

import ast
import doctest
import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from pprint import pformat
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import read_course_file
from nearbayes.locale import tr
from nearbayes.text import UserError

_UNREADABLE = tr("The tests in {path} cannot be read: {error}")
_UNSUPPORTED = tr("{path} has tests of the kind {kind!r}, which nearbayes does not run.")
_BAD_POINTS = tr("The points of the cases in {path} do not fit those of their question.")
_OTTER_FILES = ["tests/*.py", "tests/*.R"]
_KINDS = frozenset({"ok_test", "doctest"})
_QUIZZES = ("concept", "wwpp")  # they run no homework, and okpy passes them once they are unlocked
_SETTINGS = ("points", "all_or_nothing")


class OkCase(Struct, frozen=True, omit_defaults=True):
    """One case of a question. `examples.run_case` runs it.

    Its `code` has `>>>` examples, or in the "function" style a module that ends in the test. It
    earns its `points` if every case of its `group` passes. `key` is for okpy's locked answers.
    """

    code: str
    style: Literal["doctest", "ok", "function"]
    points: float
    group: int
    hidden: bool = False
    success_message: str | None = None
    failure_message: str | None = None
    setup: str = ""
    teardown: str = ""
    key: str = ""


class OkQuestion(Struct, frozen=True):
    """One test. `public` is the text or the dict that it was read from, without hidden cases."""

    name: str
    cases: tuple[OkCase, ...]
    public: str | dict[str, Any]

    @property
    def points(self) -> float:
        return round(sum(case.points for case in self.cases), 9)


class OkSettings(Struct, frozen=True):
    """The contents of an `.ok` file. `tests` maps each glob to "ok_test" or "doctest"."""

    name: str
    tests: dict[str, str]
    default_tests: tuple[str, ...] = ()
    src: tuple[str, ...] = ()


def read_ok_settings(folder: Path, kinds: Set[str] = _KINDS) -> OkSettings | None:
    """Read the folder's `.ok` file, if it has one. Tests of other `kinds` are refused."""
    for path in sorted(folder.glob("[!.]*.ok")):
        with reading(path):
            settings = msgspec.json.decode(path.read_bytes(), type=OkSettings)
        for kind in set(settings.tests.values()) - kinds:
            raise UserError(_UNSUPPORTED.format(path=path, kind=kind))
        return settings
    return None


def read_test_files(folder: Path, ok: OkSettings | None) -> dict[Path, OkQuestion]:
    """Read the files that okpy would score with these settings, or else otter's `tests/*.py`."""
    globs = [glob for glob in ok.tests if ok.tests[glob] == "ok_test"] if ok else _OTTER_FILES
    paths = (path for glob in globs for path in sorted(folder.glob(glob)))
    return {
        path: read_test(path.stem, read_course_file(path), path, ok)
        for path in paths
        if (path.stem in ok.default_tests if ok and ok.default_tests else path.stem[0] not in "._")
    }


def read_test(
    name: str, test: str | dict[str, Any], path: Path, ok: OkSettings | None = None
) -> OkQuestion:
    """Read a test file's text or its dict: by okpy's rules with `ok`, and else by otter's."""
    if path.suffix == ".R":
        raise UserError(_UNSUPPORTED.format(path=path, kind="R"))
    with reading(path):
        if isinstance(test, dict):
            cases = _okpy_cases(test, path, ok.name) if ok else _otter_cases(test, path)
            for case in cases:  # this raises if an example is malformed
                doctest.DocTestParser().get_examples(case.code)
            return OkQuestion(name, tuple(cases), _without_hidden(test, by_default=not ok))
        if re.search(r"(?m)^OK_FORMAT *= *False", test):
            return _function_question(name, ast.parse(test), path)
        names: dict[str, Any] = {}
        exec(test, names)
        question = read_test(name, dict(names["test"]), path, ok)
        return replace(question, public=f"OK_FORMAT = True\n\ntest = {pformat(question.public)}\n")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any error into a `UserError` that names the file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # a test file is the instructor's own Python
        cause = f"{type(error).__name__}: {error}"
        raise UserError(_UNREADABLE.format(path=path, error=cause)) from None


def _okpy_cases(test: dict[str, Any], path: Path, key: str) -> list[OkCase]:
    """Give each scored suite an equal share, which it earns only if all of its cases pass."""
    suites = [s for s in test["suites"] if s.get("scored", s["type"] not in _QUIZZES)]
    cases = []
    for group, suite in enumerate(suites):
        if suite["type"] not in ("doctest", *_QUIZZES):
            raise UserError(_UNSUPPORTED.format(path=path, kind=suite["type"]))
        own = (suite["type"] == "doctest" and suite["cases"]) or [{"code": ""}]
        shared = {"style": "ok", "points": test["points"] / len(suites) / len(own), "key": key}
        cases += [msgspec.convert(suite | c | shared | {"group": group}, OkCase) for c in own]
    return cases


def _otter_cases(test: dict[str, Any], path: Path) -> list[OkCase]:
    suite, *others = test["suites"]
    if (kind := suite.get("type", "doctest")) != "doctest":
        raise UserError(_UNSUPPORTED.format(path=path, kind=kind))
    if others or suite.get("setup") or suite.get("teardown"):
        problem = tr("{path} has several suites, a setup or a teardown, so it needs its .ok file.")
        raise UserError(problem.format(path=path))
    cases = [{"hidden": True, "style": "doctest"} | case for case in suite["cases"]]
    return _with_shares(cases, test, path)


def _function_question(name: str, module: ast.Module, path: Path) -> OkQuestion:
    """Read otter's exception-based format. Each case gets the module without the other cases."""
    names: dict[str, Any] = {"test_case": _test_case}
    shared, public, cases = [], [], {}
    for node in module.body:
        text = ast.unparse(node)
        if isinstance(node, ast.FunctionDef) and re.match(r"@[\w.]*test_case\(", text):
            decorator, function = text.split("\n", 1)
            cases[node.name] = eval(decorator[decorator.index("test_case(") :], names)
            cases[node.name]["code"] = function
            public += [] if cases[node.name]["hidden"] else [text]
            continue
        if "test_case(" in text:
            raise ValueError("test_case must be the first decorator of a top-level function")
        if isinstance(node, ast.Assign) and (
            text.split()[0] in _SETTINGS or isinstance(node.value, ast.Constant)
        ):
            exec(text, names)
        public.append(text)
        shared += [] if text.startswith("from otter") else [text]
    whole = [case | {"code": "\n".join([*shared, case["code"]])} for case in cases.values()]
    return OkQuestion(name, tuple(_with_shares(whole, names, path)), "\n\n".join(public) + "\n")


def _test_case(
    name: object = None, points: object = None, hidden: bool = False, **messages: str
) -> dict[str, Any]:
    return {"style": "function", "points": points, "hidden": hidden, **messages}


def _with_shares(cases: list[dict[str, Any]], test: dict[str, Any], path: Path) -> list[OkCase]:
    """Share what is left of a question's points among the cases that have none, as otter does."""
    total = test.get("points")
    stated = total if isinstance(total, list) else [case.get("points") for case in cases]
    used = sum(filter(None, stated))
    left = total - used if isinstance(total, int | float) else 0 if used else 1
    if left < 0 or len(stated) != len(cases) or isinstance(total, str | dict):
        raise UserError(_BAD_POINTS.format(path=path))
    made = []
    for number, (case, points) in enumerate(zip(cases, stated, strict=True)):
        share = left / stated.count(None) if points is None else points
        group = 0 if test.get("all_or_nothing") else number
        made.append(msgspec.convert(case | {"points": share, "group": group}, OkCase))
    return made


def _without_hidden(test: dict[str, Any], by_default: bool) -> dict[str, Any]:
    suites = [
        suite | {"cases": [case for case in suite["cases"] if not case.get("hidden", by_default)]}
        for suite in test["suites"]
    ]
    # A list has a value for each hidden case too. Students' checks show no points anyway.
    points = None if isinstance(test.get("points"), list) else test.get("points")
    return test | {"suites": suites, "points": points}
