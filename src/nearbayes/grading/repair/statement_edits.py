"""Edits that add, move or remove a statement. Each function yields whole new texts."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from nearbayes.grading.repair.code import Code
from nearbayes.grading.repair.expression_edits import EMPTY_VALUES

_LOOPS = (ast.For, ast.While)


def lost_results(code: Code) -> Iterator[str]:
    """Return or keep a value that is computed and dropped, and mend `=` for `+=`."""
    for node in code.find(ast.stmt):
        match node:
            case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
                yield code.replace(node, f"return {code.source(value)}")
            case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
                yield code.replace_between(left, right, "==", "=")
            case ast.Expr(value):
                yield code.replace(node, f"return {code.source(node)}")
                names = [n.id for n in ast.walk(value) if isinstance(n, ast.Name)]
                for name in (name for name in names if name in code.variables(node)):
                    yield code.replace(node, f"{name} = {code.source(node)}")
            case ast.Assign([target], value):
                yield code.replace_between(target, value, "=", "+=")
                if isinstance(target, ast.Subscript):
                    old = f"{code.source(target.value)}.get({code.source(target.slice)}, 0)"
                    yield code.replace(value, f"{old} + {code.source(value)}")
                if isinstance(value, ast.Call):  # a method such as `sort` returns None
                    yield code.replace(node, code.source(value))
            case ast.AugAssign(target, _, value):
                name, added = code.source(target), code.source(value)
                for new in (f"{name} = {added}", f"{name} += [{added}]", f"{name} += ({added},)"):
                    yield code.replace(node, new)
            case ast.Return(ast.Call(ast.Attribute(ast.Name(name))) as call):
                yield code.replace(node, f"{code.source(call)}\n{code.indent(node)}return {name}")


def missing_returns(code: Code) -> Iterator[str]:
    for function, block in code.blocks():
        if isinstance(function, ast.FunctionDef) and not isinstance(block[-1], ast.Return):
            end, indent = function.end_lineno or 0, code.indent(block[0])
            for value in _results(code, function):
                yield code.splice(end, end, [f"{indent}return {value}"])


def other_returns(code: Code) -> Iterator[str]:
    for node in code.find(ast.Return):
        values = _results(code, node)
        if node.value:
            values += [f"{code.operand(node.value)} {test}" for test in ("== 1", "> 0")]
        yield from (code.replace(node, f"return {value}") for value in values)


def moves(code: Code) -> Iterator[str]:
    """Move a statement out of a loop or a branch, into one, or past its neighbour."""
    for owner, block in code.blocks():
        first, last = block[0], block[-1]
        for outer in (owner, *code.ancestors(owner)):
            if not isinstance(outer, (*_LOOPS, ast.If)):
                break
            indent, start, end = code.indent(outer), outer.lineno - 1, outer.end_lineno or 0
            # A block that loses its only statement loses its `else:` too.
            gap = last.lineno - 1 - (len(block) == 1)
            rest = code.lines[last.end_lineno : end]
            yield code.splice(gap, end, rest + code.lines_of(last, last, indent))
            if isinstance(first, ast.Assign | ast.If) and isinstance(outer, _LOOPS):
                moved = code.lines_of(first, first, indent) + code.lines[start : first.lineno - 1]
                yield code.splice(start, first.end_lineno or 0, moved)
        for a, b in pairwise(block):
            start, end, indent = a.lineno - 1, b.end_lineno or 0, code.indent(a)
            yield code.splice(start, end, code.lines_of(b, b, indent) + code.lines_of(a, a, indent))
            if isinstance(a, (*_LOOPS, ast.If)):
                yield code.splice(b.lineno - 1, end, code.lines_of(b, b, code.indent(a.body[0])))
        for index, loop in enumerate(block):
            for a in block[:index] if isinstance(loop, _LOOPS) else ():
                body = loop.body[0]  # type: ignore[attr-defined]
                between = code.lines[a.end_lineno : body.lineno - 1]
                moved = between + code.lines_of(a, a, code.indent(body))
                yield code.splice(a.lineno - 1, body.lineno - 1, moved)


def deletions(code: Code) -> Iterator[str]:
    for owner, block in code.blocks():
        for node in block:
            if len(block) > 1:
                yield code.splice(node.lineno - 1, node.end_lineno or 0, [])
            elif owner is not code.tree:  # the line that opens the block goes too
                yield code.splice(node.lineno - 2, node.end_lineno or 0, [])
            if isinstance(node, ast.Break | ast.Continue | ast.Pass | ast.Return):
                yield from (code.replace(node, jump) for jump in ("break", "continue"))


def missing_statements(code: Code) -> Iterator[str]:
    """Give a variable its first value, step a loop's counter, or leave a loop."""
    for owner, block in code.blocks():
        indent, start, end = code.indent(block[0]), block[0].lineno - 1, block[-1].end_lineno or 0
        if isinstance(owner, ast.FunctionDef):
            for name in _read_before_set(code, owner):
                yield from (
                    code.splice(start, start, [f"{indent}{name} = {new}"]) for new in EMPTY_VALUES
                )
        elif isinstance(owner, ast.While):
            for name in (n.id for n in ast.walk(owner.test) if isinstance(n, ast.Name)):
                yield from (code.splice(end, end, [f"{indent}{name} {s}= 1"]) for s in "+-")
        elif any(isinstance(outer, _LOOPS) for outer in code.ancestors(owner)):
            yield code.splice(end, end, [f"{indent}break"])


def conditions(code: Code) -> Iterator[str]:
    for node in code.find(ast.If, ast.While):
        test, (start, _) = code.source(node.test), code.span(node)
        yield code.replace(node.test, f"not {code.operand(node.test)}")
        for old, new in ("if", "while"), ("while", "if"), ("elif", "if"), ("if", "elif"):
            if code.text.startswith(old, start):
                yield code.text[:start] + new + code.text[start + len(old) :]
        if code.text.startswith("elif", start) and not node.orelse:
            yield code.splice(node.lineno - 1, node.lineno, [f"{code.indent(node)}else:"])
        for name in _parameters(code, node):
            yield code.replace(node.test, f"len({name}) == 0 or {test}")
            if name in test:
                yield code.replace(node.test, f"len({name}) == 0")


def empty_inputs(code: Code) -> Iterator[str]:
    """Answer an empty argument at the top of the function."""
    for function, block in code.blocks():
        if isinstance(function, ast.FunctionDef):
            start, indent = block[0].lineno - 1, code.indent(block[0])
            deeper = indent + indent.removeprefix(code.indent(function))
            for name in _parameters(code, block[0]):
                for value in (*EMPTY_VALUES, "None"):
                    guard = [f"{indent}if len({name}) == 0:", f"{deeper}return {value}"]
                    yield code.splice(start, start, guard)


def _results(code: Code, node: ast.AST) -> list[str]:
    """Return what a function might have been meant to return."""
    names = code.variables(node)[::-1]
    return [*names, *EMPTY_VALUES, *(f"len({name})" for name in names)]


def _parameters(code: Code, node: ast.AST) -> list[str]:
    functions = [outer for outer in code.ancestors(node) if isinstance(outer, ast.FunctionDef)]
    return [parameter.arg for function in functions[:1] for parameter in function.args.args]


def _read_before_set(code: Code, function: ast.FunctionDef) -> list[str]:
    """Return the variables that are used in a function but never set at its top level."""
    assigned = [t for s in function.body if isinstance(s, ast.Assign) for t in s.targets]
    assigned += [loop.target for loop in code.find(ast.For, ast.comprehension)]
    ready = {n.id for target in assigned for n in ast.walk(target) if isinstance(n, ast.Name)}
    ready |= {parameter.arg for parameter in code.find(ast.arg)}
    undefined = [name.id for name in code.find(ast.Name) if code.is_undefined(name)]
    return [name for name in (*code.variables(function), *undefined) if name not in ready]
