"""Rewrites a test's code so that `watch` hears of its calls and of what it compares.

Each hook returns what it is given, so the test does what it did. Homework is never rewritten.
"""

import ast
import builtins
import marshal
import re
from collections.abc import Collection
from copy import deepcopy
from importlib.util import MAGIC_NUMBER
from typing import Any

WATCHER = "__nearbayes__"
"""The built-in name under which a worker keeps its `Watcher`."""

JUDGE = re.compile(r"(?i)_?assert|raises$|isclose$|allclose$|array_equal$|ok_$|eq_$")
"""The names of the functions by which a test may pass or fail."""

_OPERATORS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATORS |= {ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"}
_ASSERTIONS = {
    "(?i)not": "",
    "LessEqual": "<=",
    "GreaterEqual": ">=",
    "Less": "<",
    "Greater": ">",
    "In$": "in",
    "(?i)equal|close|eq_": "==",
}
_SCOPES = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_UNCHECKED_PYC = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # see PEP 552


class Hooks(ast.NodeTransformer):
    """Adds the hooks. `names` are the homework's functions, classes and methods, if known."""

    def __init__(self, names: Collection[str] | None = None) -> None:
        self._names, self._repeats = names, False

    def visit_Call(self, node: ast.Call) -> ast.Call:
        name, text = _name_of(node), _text(node.func)
        is_ours = isinstance(node.func, ast.Attribute) and _name_of(node.func.value) == WATCHER
        if self._names is not None and name in self._names:
            may_be_homework = True
        elif isinstance(node.func, ast.Name):
            may_be_homework = name not in vars(builtins)
        else:
            may_be_homework = self._names is None or not name
        self.generic_visit(node)
        if not is_ours and (may_be_homework or JUDGE.match(name)):
            node.func = _hook("judge" if JUDGE.match(name) else "callee", node.func, text)
        return node

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        bare = deepcopy(node) if self._repeats else None
        node.test = _with_operands(node.test)
        self.generic_visit(node)
        passed = ast.copy_location(ast.Expr(_hook("passed", ast.Constant(None))), node)
        return self._while_watching([node, passed], bare)

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        if not (isinstance(node.value, ast.Compare) or JUDGE.match(_name_of(node.value))):
            self.generic_visit(node)
            return [node]
        bare = deepcopy(node) if self._repeats else None
        node.value = _hook("passed", _with_operands(node.value))
        self.generic_visit(node)
        return self._while_watching([node], bare)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer = self._repeats
        self._repeats |= isinstance(node, ast.For | ast.While | ast.FunctionDef)
        super().generic_visit(node)
        self._repeats = outer
        return node

    def _while_watching(self, hooked: list[ast.stmt], bare: ast.stmt | None) -> list[ast.stmt]:
        """Let an assertion that may run a million times do without its hooks after a while."""
        if not bare:
            return hooked
        _CalleeHooks(self._names).generic_visit(bare)
        is_watching = ast.Attribute(ast.Name(WATCHER, ast.Load()), "assertions_left", ast.Load())
        return [ast.copy_location(ast.If(is_watching, hooked, [bare]), bare)]


class _CalleeHooks(Hooks):
    """Hooks only the calls of the homework, whose parameters may have been renamed."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        if node.keywords and not JUDGE.match(_name_of(node)):
            return super().visit_Call(node)
        self.generic_visit(node)
        return node


def compiled_tests(source: str, file: str, names: Collection[str]) -> bytes:
    """Return the `.pyc` file of one of the tests' modules, with hooks. Raises `SyntaxError`.

    A definition or an import that fails costs only the tests that use its name.
    """
    module = ast.parse(source, file)
    tests = [n for n in ast.walk(module) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    used = {test: {n.id for n in ast.walk(test) if isinstance(n, ast.Name)} for test in tests}
    Hooks(names).visit(module)
    for test in (test for test in tests if test.name.startswith("test")):
        begin = ast.Expr(_hook("begin", ast.Constant(file), tuple(sorted(used[test]))))
        test.body.insert(ast.get_docstring(test) is not None, ast.copy_location(begin, test))
    module.body = [guarded for node in module.body for guarded in _guarded(node, file)]
    code = compile(ast.fix_missing_locations(module), file, "exec", dont_inherit=True)
    return _UNCHECKED_PYC + marshal.dumps(code)


def _guarded(node: ast.stmt, file: str) -> list[ast.stmt]:
    if isinstance(node, ast.ImportFrom) and len(node.names) > 1:
        singles = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
        return [each for one in singles for each in _guarded(ast.copy_location(one, node), file)]
    if (
        isinstance(node, ast.ImportFrom | ast.Import)
        and getattr(node, "module", "") != "__future__"
    ):
        names = [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    elif isinstance(node, ast.FunctionDef | ast.ClassDef):
        names = [node.name]
    elif isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets):
        names = list(map(_name_of, node.targets))
    else:
        return [node]
    guard = ast.withitem(_hook("defining", ast.Constant(file), tuple(names)))
    return [ast.copy_location(ast.With([guard], [node], type_comment=None), node)]


def _with_operands(node: ast.expr) -> ast.expr:
    """Pass each side of the comparisons in an assertion through a hook."""
    if isinstance(node, _SCOPES):
        return node
    pair, operator = [], ""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        pair, operator = [node.left, *node.comparators], _OPERATORS[type(node.ops[0])]
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        pair, operator = [node.left, node.right], "-"
    elif isinstance(node, ast.Call) and JUDGE.match(name := _name_of(node)):
        operator = next((op for sign, op in _ASSERTIONS.items() if re.search(sign, name)), "")
        pair = node.args[:2] if operator else []
    texts = {id(side): (number, _text(side)) for number, side in enumerate(pair)}

    def rewritten(part: Any) -> Any:
        if not isinstance(part, ast.expr):
            return part
        side, new = texts.get(id(part)), _with_operands(part)
        if side is None or isinstance(part, ast.Starred):
            return new
        return _hook("operand", new, operator, *side)

    for field, value in ast.iter_fields(node):
        setattr(node, field, [*map(rewritten, value)] if type(value) is list else rewritten(value))
    return node


def _hook(name: str, value: ast.expr, *constants: Any) -> ast.expr:
    function = ast.Attribute(ast.Name(WATCHER, ast.Load()), name, ast.Load())
    call = ast.Call(function, [value, *map(ast.Constant, constants)], [])
    return ast.copy_location(call, value)


def _name_of(node: ast.AST) -> str:
    """Return the last name in a variable or an attribute, or in the function of a call."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _text(node: ast.expr) -> str:
    """Write an expression as Python. This is empty if it is only a literal."""
    return ast.unparse(node)[:200] if any(isinstance(n, ast.Name) for n in ast.walk(node)) else ""
