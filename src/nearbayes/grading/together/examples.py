"""Runs `>>>` examples and otter's test functions inside a worker, on the homework's names."""

import ast
import doctest
import hmac
import inspect
import io
import re
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from itertools import dropwhile
from textwrap import dedent
from typing import Any

from nearbayes.grading.together.hooks import Hooks
from nearbayes.grading.together.watch import watcher

Names = dict[str, Any]

_FILE, _FAILING = "<example>", ">>> 17\n41\n"
_OK_DEBUG = re.compile(r"^DEBUG[: ].*\n", re.M | re.I)
_OK_REMARK = re.compile(r"#\s*(locked\s*$|.+?:)")
_OK_LOCKED = re.compile(r"^#\s*locked\b", re.M)


class ExampleError(AssertionError):
    """An example's `source` gave `got` in place of `want`. What it raised is the `__cause__`."""

    def __init__(self, source: str, got: str, want: str) -> None:
        self.source, self.got, self.want = source.strip(), got.rstrip("\n"), want.rstrip("\n")
        super().__init__(f"{self.source}\nExpected: {self.want}\nGot: {self.got}")


def run_case(case: Mapping[str, Any], names: Names) -> None:
    """Run an `OkCase`, given as a dict, on a shallow copy of `names`.

    It raises `ExampleError` at the first failure. An exception that only ends a run, such as a
    time-out, passes through.
    """
    if case["style"] == "function":
        _run_function(case["code"], names)
        return
    names, style = dict(names), case["style"]
    watcher.audit.note_function(
        watcher.test, lambda *_: _run_each(_FAILING, {}, style, ""), "doctest"
    )
    _run_unchecked(case.get("setup", ""), names)
    _run_each(case["code"], names, style, case.get("key", ""))
    _run_unchecked(case.get("teardown", ""), names)


def _execute(source: str, names: Names, mode: str = "exec") -> None:
    """Compile and run a piece of a test. The code of every test passes through here."""
    tree = ast.fix_missing_locations(Hooks().visit(ast.parse(source, _FILE, mode)))
    watcher.audit.note_names(watcher.test, source, names)
    exec(compile(tree, _FILE, mode), names)


def _run_each(text: str, names: Names, style: str, key: str) -> None:
    for example in doctest.DocTestParser().get_examples(text):
        if style == "doctest" and example.options.get(doctest.SKIP):
            continue
        printed, raised = io.StringIO(), None
        hook, sys.displayhook = sys.displayhook, sys.__displayhook__
        try:
            with redirect_stdout(printed):
                is_shown = style == "doctest" or _is_expression(example.source)
                _execute(example.source, names, "single" if is_shown else "exec")
        except (Exception, SystemExit) as error:
            raised = error
        finally:
            sys.displayhook = hook
        got = _described(raised) if raised else printed.getvalue()
        if style == "ok":
            is_right = _ok_accepts(example, _OK_DEBUG.sub("", got), raised, key)
        else:
            is_right = _doctest_accepts(example, got, raised)
        if not is_right:
            raise ExampleError(example.source, got, example.exc_msg or example.want) from raised


def _is_expression(source: str) -> bool:
    return [type(statement) for statement in ast.parse(source).body] == [ast.Expr]


def _described(error: BaseException) -> str:
    """Return the end of a traceback, without the lines that quote a syntax error."""
    lines = traceback.format_exception_only(error)
    return "".join(dropwhile(lambda line: line.startswith(" "), lines))


def _doctest_accepts(example: doctest.Example, got: str, raised: BaseException | None) -> bool:
    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    want = example.exc_msg if raised else example.want
    if want is None:
        return False
    if raised and flags & doctest.IGNORE_EXCEPTION_DETAIL:
        want, got = (re.split("[:\n]", text)[0].rpartition(".")[2] + "\n" for text in (want, got))
    ending = "\n" if got and not got.endswith("\n") else ""
    return doctest.OutputChecker().check_output(want, got + ending, flags)


def _ok_accepts(example: doctest.Example, got: str, raised: BaseException | None, key: str) -> bool:
    name = type(raised).__name__
    if example.exc_msg:
        return bool(raised) and f"{name}: {raised}".splitlines() == example.exc_msg.splitlines()
    lines = [name] if raised else got.splitlines()
    if _OK_LOCKED.search(example.want):
        lines = [hmac.new(key.encode(), line.encode(), "md5").hexdigest() for line in lines]
    return lines == [line for line in example.want.splitlines() if not _OK_REMARK.match(line)]


def _run_unchecked(text: str, names: Names) -> None:
    """Run okpy's setup or teardown, which may show anything but must not raise."""
    source = re.sub(r"(?m)^(>>>|\.\.\.) ", "", dedent(text))
    try:
        with redirect_stdout(io.StringIO()):
            _execute(source, names)
    except (Exception, SystemExit) as error:
        raise ExampleError(source, _described(error), "") from error


def _run_function(code: str, names: Names) -> None:
    """Call the function that ends `code`. Each parameter gets the homework's value of its name."""
    module: Names = {}
    try:
        _execute(code, module)
        function = module[re.findall(r"(?m)^def (\w+)", code)[-1]]
        given = names | {"env": names}
        function(**{name: given.get(name) for name in inspect.signature(function).parameters})
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((each.lineno or 1 for each in reversed(frames) if each.filename == _FILE), 1)
        source = code.split("\n")[line - 1]
        is_own = type(error) is AssertionError and frames[-1].filename == _FILE
        if is_own and (sides := watcher.sides()):
            raise ExampleError(source, *sides) from None
        raise ExampleError(source, _described(error), "") from error
